// The curator's decisions: undo, keeping them across a reload, and the table to download.

const decisions = new Map(); // suggestion id -> "accept" | "reject"
const undoable = [];
const STORAGE_KEY = `ontokit-${document.documentElement.dataset.report}`;
let onlyInMemory = false;

const decisionOn = (suggestion) => decisions.get(suggestion?.id);

const decisionMark = (suggestion) => {
  const word = decisionOn(suggestion);
  const sign = { accept: "✓", reject: "✕" }[word];
  return el("span", { class: `mark ${word ?? ""}`, role: word && "img", "aria-label": word }, sign);
};

function restoreDecisions() {
  try {
    for (const [id, word] of JSON.parse(localStorage.getItem(STORAGE_KEY)) ?? []) decisions.set(id, word);
  } catch {
    // The browser keeps no storage for this page; recordDecisions notices that too.
  }
}

function recordDecisions(changes) {
  for (const [{ id }, word] of changes) word ? decisions.set(id, word) : decisions.delete(id);
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify([...decisions]));
  } catch {
    onlyInMemory = true;
  }
  document.dispatchEvent(new Event("decided"));
}

/** `changes` are [suggestion, word] pairs, and are undone together. No word clears the decision. */
function decide(changes) {
  undoable.push(changes.map(([suggestion]) => [suggestion, decisionOn(suggestion)]));
  recordDecisions(changes);
}

function undo() {
  const changes = undoable.pop();
  if (!changes) return;
  recordDecisions(changes);
  select(changes[0][0]);
}

/** The same cell as --suggestions writes: never a formula, and quoted where it must be. */
function cell(text) {
  const safe = /^'*\s*[=+\-@]/.test(text) ? `'${text}` : text;
  return /["\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

function downloadDecisions() {
  const rows = suggestions.map((s) => [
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
