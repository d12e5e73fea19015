// Everything that is known about the selected suggestion or entity.

const STATUS_MEANINGS = {
  added: "Asserted in the ontology. Reject it to remove it for good.",
  fallback: "Asserted because no nearer parent was safe. It goes when you accept one below it.",
  proposed: "Noted in the ontology, but not asserted until you accept it.",
  alternative: "Not in the ontology. Accept it to assert it.",
  "blocked by logic": "Withheld, because it clashes with other axioms. It stays withheld until you reject those.",
  remove: "In the ontology, and likely wrong. Accept to remove it.",
};

const section = (title, ...content) => el("section", {}, el("h3", {}, title), content);

const chip = (entity, kind = "") =>
  el("button", { class: `chip ${kind}`, title: entity.definition, onclick: () => selectEntity(entity) }, entity.name);

function chips(links, end, whenEmpty) {
  if (!links.length) return el("p", { class: "quiet" }, whenEmpty);
  const render = (link) => chip(link[end], isAddition(link) ? "addition" : "");
  return el("div", { class: "chips" }, firstOf(links, 12, render));
}

function definitionOf(entity) {
  return el(
    "div",
    { class: "definition" },
    el("strong", {}, entity.name),
    el("p", { class: entity.definition ? "" : "quiet" }, entity.definition ?? "No definition."),
    entity.synonyms && el("p", { class: "quiet" }, `Also: ${entity.synonyms.join("; ")}`),
    el("code", { title: entity.iri }, localName(entity)),
  );
}

function quotations(title, citations = []) {
  const render = ([source, sentence]) => el("blockquote", {}, el("p", {}, sentence), el("cite", {}, source));
  return citations.length > 0 && section(title, firstOf(citations, 2, render));
}

function ancestry(entity) {
  const path = [];
  for (let above = entity; above && !above.isGroup; above = above.home?.object) path.push(above.name);
  const shown = path.length > 5 ? [...path.slice(0, 5), "…"] : path;
  return path.length > 1 && el("p", { class: "quiet" }, shown.reverse().join(" › "));
}

function candidateRow(candidate, position) {
  return el(
    "button",
    { class: "candidate", "aria-current": candidate === selection.suggestion, onclick: () => select(candidate) },
    el("kbd", {}, String(position + 1)),
    el("span", { class: "name", title: candidate.object.definition }, candidate.object.name),
    decisionMark(candidate),
    statusTag({ ...candidate, unplaced: false }),
    confidenceBar(candidate),
  );
}

function actions(suggestion) {
  const button = (label, key, action, attributes = {}) =>
    el("button", { ...attributes, onclick: onSingleClick(action) }, label, el("kbd", {}, key));
  const verdict = (word, label) =>
    button(label, label[0], () => decideSelected(word), { class: word, "aria-pressed": decisionOn(suggestion) === word });
  const rivals = rivalsOf(suggestion).map((other) => other.object.name + (isAccepted(other) ? " (accepted)" : ""));
  return [
    el(
      "div",
      { class: "actions" },
      el("p", { class: "deciding" }, `${suggestion.subject.name} ${suggestion.predicate.phrase} ${suggestion.object.name}`),
      verdict("accept", "Accept"),
      verdict("reject", "Reject"),
      rivals.length > 0 && button(`Accept instead of ${rivals.join(" and ")}`, "I", acceptInstead),
      suggestion.action === "add" && button("Choose another", "P", startPicking),
    ),
    el("p", { class: "meaning" }, STATUS_MEANINGS[suggestion.action === "add" ? suggestion.status : "remove"]),
  ];
}

function fallbackNote(suggestion) {
  const fallback = suggestion.candidates.find((other) => isFallback(other) && decisionOn(other) !== "reject");
  if (!fallback || fallback === suggestion) return false;
  let outcome = "This link does not lead there, so accepting it leaves both.";
  if (suggestion.object === fallback.object) outcome = "Accept this to make it the direct link; rejecting it keeps the fallback.";
  else if (isUnder(suggestion.object, fallback.object)) outcome = "Accepting this link replaces that one.";
  const text = `For now, ${fallback.subject.name} ${fallback.predicate.phrase} ${fallback.object.name}. ${outcome}`;
  return el("p", { class: "notice fallback" }, tag("fallback"), " ", text);
}

function suggestionDetail(suggestion) {
  const { subject, predicate, object } = suggestion;
  const peers = object.down.filter((link) => link.predicate === predicate && link.subject !== subject);
  const others = subject.up.filter((link) => link.predicate === predicate && !suggestionFor(link));
  const [reason, evidence] = reasonAndEvidence(suggestion);
  const warning = isAccepted(suggestion) ? "Accepted, but still withheld: " : "Withheld: ";
  return [
    el("div", { class: "standing" }, statusTag(suggestion), confidenceBar(suggestion)),
    el("h2", {}, subject.name, el("span", { title: suggestion.curie }, ` ${predicate.phrase} `), object.name),
    ancestry(object),
    ...actions(suggestion),
    fallbackNote(suggestion),
    isBlocked(suggestion) && el("p", { class: "notice blocked" }, el("strong", {}, warning), reason),
    section("Evidence", el("p", { class: "evidence" }, evidence || "None was recorded.")),
    quotations("Stated in the text", suggestion.citations),
    section("Candidates", suggestion.candidates.map(candidateRow)),
    section(
      predicate.inTree ? "Would-be siblings" : `Others with the same link to ${object.name}`,
      chips(peers, "subject", "None: it would be the first."),
    ),
    others.length > 0 && section(`It already ${predicate.phrase}`, chips(others, "object")),
    section("Definitions", el("div", { class: "pair" }, definitionOf(subject), definitionOf(object))),
    quotations(`Where the text mentions ${subject.name}`, subject.citations),
  ];
}

function entityDetail(entity) {
  const kinds = [entity.individual ? "individual" : "class", entity.new && "new", entity.deprecated && "deprecated"];
  return [
    el("div", { class: "standing" }, kinds.filter(Boolean).map((kind) => tag(kind, kind === "new" ? kind : ""))),
    el("h2", {}, entity.name),
    ancestry(entity),
    section("Definition", definitionOf(entity)),
    section(entity.individual ? "Types" : "Parents", chips(entity.up.filter(inTree), "object", "None.")),
    !entity.individual && section("Below it", chips(entity.down.filter(inTree), "subject", "Nothing.")),
    quotations("In the text", entity.citations),
  ];
}

function drawDetail() {
  const { suggestion, entity } = selection;
  const parts = suggestion
    ? suggestionDetail(suggestion)
    : entity
      ? entityDetail(entity)
      : [empty("Choose a suggestion or a class.")];
  byId("detail").replaceChildren(...parts.filter(Boolean));
}

function startDetail() {
  const draw = oncePerFrame(drawDetail);
  document.addEventListener("decided", draw);
  document.addEventListener("selected", () => {
    draw();
    byId("detail").scrollTop = 0;
  });
}
