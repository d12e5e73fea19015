// The list of suggestions to work through, and its filters.

const STATUS_FILTERS = {
  best: (s) => isAnswer(s) || s.unplaced || (s.status !== "alternative" && s === s.candidates[0]),
  unplaced: (s) => s.unplaced,
  all: () => true,
};
const ORDERS = {
  // What is not in the ontology comes last, its likeliest first: the faintest candidates are only noise.
  doubtful: (a, b) => isAnswer(b) - isAnswer(a) || (a.confidence - b.confidence) * (isAnswer(a) ? 1 : -1),
  confident: (a, b) => b.confidence - a.confidence,
  name: (a, b) => a.subject.id - b.subject.id || b.confidence - a.confidence,
};

const queue = new Rows(byId("queue"), 52, queueRow);
// The row being worked on. It stays while another candidate of its question is looked at.
let queuePosition = -1;

function queueRow(suggestion) {
  const { subject, predicate, object } = suggestion;
  const chosen = suggestion.candidates.find((other) => decisionOn(other) === "accept");
  const replacement = decisionOn(suggestion) === "reject" && chosen;
  return el(
    "div",
    {
      class: `row ${decisionOn(suggestion) ?? ""}`,
      role: "option",
      "aria-selected": suggestion === queue.items[queuePosition],
      onclick: () => select(suggestion),
    },
    decisionMark(suggestion),
    el("strong", { title: subject.name }, subject.name),
    confidenceBar(suggestion),
    el(
      "span",
      { class: "answer", title: object.name },
      `${predicate.phrase} `,
      el("b", {}, object.name),
      replacement && ` → ${chosen.object.name}`,
    ),
    statusTag(suggestion),
  );
}

function filterQueue() {
  const status = byId("status").value;
  const hasStatus = STATUS_FILTERS[status] ?? ((s) => s.status === status);
  const matches = searchFor(byId("search").value);
  const least = Number(byId("least").value);
  const undecidedOnly = byId("undecided").checked;
  const shown = suggestions.filter(
    (s) =>
      hasStatus(s) &&
      s.confidence >= least &&
      !(undecidedOnly && decisionOn(s)) &&
      (!matches || matches(`${searchText(s.subject)} ${searchText(s.object)} ${folded(s.predicate.phrase)}`)),
  );
  queue.show(
    shown.sort(ORDERS[byId("order").value]),
    suggestions.length ? "No suggestion fits these filters." : "There is nothing to review.",
  );
  byId("shown").textContent = number(shown.length);
  select(shown[0]);
  drawQueue();
}

function followSelectionInQueue() {
  const { suggestion } = selection;
  const exact = queue.items.indexOf(suggestion);
  const inQuestion = (other) => suggestion && other?.candidates === suggestion.candidates;
  if (exact >= 0) queuePosition = exact;
  else if (!inQuestion(queue.items[queuePosition])) queuePosition = queue.items.findIndex(inQuestion);
  if (queuePosition >= 0) queue.reveal(queuePosition);
  else queue.draw();
}

function moveInQueue(rows) {
  const position = Math.max(0, Math.min(queue.items.length - 1, queuePosition + rows));
  if (queue.items.length) select(queue.items[position]);
}

/** Decide on the selected suggestion. Deciding on the row itself moves on to the next. */
function decideSelected(word) {
  const { suggestion } = selection;
  if (!suggestion) return;
  decide([[suggestion, word]]);
  if (word && suggestion === queue.items[queuePosition]) moveInQueue(1);
}

/** The question's other answers, which accepting this one alone would reject. */
const rivalsOf = (suggestion) =>
  suggestion.candidates.filter((other) => other !== suggestion && (isAnswer(other) || decisionOn(other) === "accept"));

function acceptInstead() {
  const { suggestion } = selection;
  if (!suggestion) return;
  decide([[suggestion, "accept"], ...rivalsOf(suggestion).map((other) => [other, "reject"])]);
  if (queuePosition >= 0) moveInQueue(1);
}

// Alternatives and blocked links are never accepted unseen, nor an answer whose rival the curator chose.
const acceptableInBulk = () =>
  queue.items.filter(
    (s) => isAnswer(s) && !decisionOn(s) && s.candidates.every((c) => isAnswer(c) || decisionOn(c) !== "accept"),
  );

function drawQueue() {
  const count = acceptableInBulk().length;
  byId("accept-shown").textContent = `Accept the ${counted(count, "undecided answer")} shown`;
  byId("accept-shown").disabled = !count;
  queue.draw();
}

function startQueue() {
  for (const id of ["search", "status", "order", "least", "undecided"]) {
    byId(id).addEventListener("input", filterQueue);
  }
  byId("accept-shown").addEventListener("click", () => decide(acceptableInBulk().map((s) => [s, "accept"])));
  document.addEventListener("selected", followSelectionInQueue);
  document.addEventListener("decided", drawQueue);
  filterQueue();
}
