// The curator's decisions: undo, keeping them across a reload, and the table to download.

const decisions = new Map(); // suggestion id -> "accept" | "reject"
const undoable = []; // for each step, the [id, word] pairs that it replaced
const STORAGE_KEY = `ontokit-${document.documentElement.dataset.report}`;
const STEPS_KEPT = 200;
let onlyInMemory = false;

const decisionOn = (suggestion) => decisions.get(suggestion?.id);
const isAccepted = (suggestion) => decisionOn(suggestion) === "accept";
const acceptedRivals = (suggestion) => suggestion.candidates.filter((other) => other !== suggestion && isAccepted(other));

/** A fallback goes by itself once a parent below it is accepted. */
const isReplaced = (suggestion) =>
  isFallback(suggestion) &&
  acceptedRivals(suggestion).some((other) => !isBlocked(other) && isUnder(other.object, suggestion.object));

/** Whether nothing is left to decide: what is asserted needs its own decision, the rest any answer. */
function isSettled(suggestion) {
  if (decisionOn(suggestion) || isReplaced(suggestion)) return true;
  if (acceptedRivals(suggestion).some((other) => !isFallback(other) && other.object === suggestion.object)) return true;
  const isAsserted = suggestion.status === "added" || isFallback(suggestion);
  return !isAsserted && acceptedRivals(suggestion).some((other) => !isFallback(other));
}

function decisionMark(suggestion) {
  let word = decisionOn(suggestion);
  if (word === "accept" && isBlocked(suggestion)) word = "withheld";
  else if (word !== "reject" && isReplaced(suggestion)) word = "replaced";
  const sign = { accept: "✓", reject: "✕", withheld: "!", replaced: "↓" }[word];
  return el("span", { class: `mark ${word ?? ""}`, role: word && "img", "aria-label": word, title: word }, sign);
}

function restoreDecisions() {
  try {
    const saved = JSON.parse(localStorage.getItem(STORAGE_KEY));
    for (const [id, word] of saved.decisions) decisions.set(suggestionById(id).id, word);
    undoable.splice(0, Infinity, ...saved.undoable);
  } catch {
    // Nothing is saved yet, or the browser keeps no storage for this page; recordDecisions notices that.
  }
}

function recordDecisions(changes) {
  for (const [id, word] of changes) word ? decisions.set(id, word) : decisions.delete(id);
  try {
    const saved = { decisions: [...decisions], undoable: undoable.slice(-STEPS_KEPT) };
    localStorage.setItem(STORAGE_KEY, JSON.stringify(saved));
  } catch {
    onlyInMemory = true;
  }
  document.dispatchEvent(new Event("decided"));
}

/** `changes` are [suggestion, word] pairs, and are undone together. No word clears the decision. */
function decide(changes) {
  undoable.push(changes.map(([suggestion]) => [suggestion.id, decisionOn(suggestion)]));
  recordDecisions(changes.map(([suggestion, word]) => [suggestion.id, word]));
}

function undo() {
  const changes = undoable.pop();
  if (!changes) return;
  const [first] = changes.map(([id]) => suggestionById(id));
  recordDecisions(changes);
  select(first);
}

/** The same cell as --suggestions writes: never a formula, and quoted where it must be. */
function cell(text) {
  const safe = /^'*\s*[=+\-@]/.test(text) ? `'${text}` : text;
  return /["\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function downloadDecisions() {
  const rows = suggestions.filter((s) => !s.isOwn || decisionOn(s)).map((s) => [
    s.subject.iri,
    s.subject.name,
    s.curie,
    s.object.iri,
    s.object.name,
    s.confidenceCell,
    s.status,
    s.evidence,
    s.action,
    decisionOn(s) ?? "",
  ]);
  const lines = [data.columns, ...rows].map((row) => `${row.map(cell).join("\t")}\n`);
  const file = new Blob(["\ufeff", lines.join("")], { type: "text/tab-separated-values" });
  const link = el("a", { href: URL.createObjectURL(file), download: "decisions.tsv" });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  onlyInMemory = false;
}

addEventListener("beforeunload", (event) => onlyInMemory && event.preventDefault());

// The same report, open in another tab, must not write over what was decided here.
addEventListener("storage", (event) => {
  if (event.key !== STORAGE_KEY || event.newValue === null) return;
  decisions.clear();
  restoreDecisions();
  document.dispatchEvent(new Event("decided"));
});
