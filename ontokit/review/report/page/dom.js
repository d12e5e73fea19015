// Building elements. Strings always become text nodes, never markup.

const byId = (id) => document.getElementById(id);

/** `attributes` whose names start with "on" are listeners. Empty children are left out. */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child) element.append(child);
  return element;
}

const el = (name, attributes = {}, ...children) => filled(document.createElement(name), attributes, children);

const svg = (name, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

const tag = (text, kind = text) => el("span", { class: `tag ${kind}` }, text);
const empty = (text) => el("p", { class: "empty" }, text);
const number = (value) => value.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;

/** The first `limit` of `items`, and a button that shows more. */
function firstOf(items, limit, render) {
  const more = el(
    "button",
    { class: "link more", onclick: () => more.replaceWith(...firstOf(items.slice(limit), 200, render)) },
    `${number(items.length - limit)} more`,
  );
  return [...items.slice(0, limit).map(render), ...(items.length > limit ? [more] : [])];
}

/** `draw`, made to run once before the next frame however often it is asked for. */
function oncePerFrame(draw) {
  let request = 0;
  return () => {
    cancelAnimationFrame(request);
    request = requestAnimationFrame(draw);
  };
}

/** Text as searches compare it: without case or accents. */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** A full IRI is sought by its last part. */
const searchWords = (query) =>
  folded(query.replace(/<?\w+:\/\/\S*[#/]([^\s>]*)>?/g, "$1")).split(/\s+/).filter(Boolean);

function searchFor(query) {
  const words = searchWords(query);
  return words.length ? (text) => words.every((word) => text.includes(word)) : null;
}

/** A click listener that ignores the second click of a double click, which would hit what came next. */
const onSingleClick = (action) => (event) => event.detail < 2 && action();
