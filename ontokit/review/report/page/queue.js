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
  name: (a, b) => a.subject.id - b.subject.id || isFallback(a) - isFallback(b) || b.confidence - a.confidence,
};

const queue = new Rows(byId("queue"), 52, queueRow);
// The row being worked on. It stays while another candidate of its question is looked at.
let queuePosition = -1;

function queueRow(suggestion) {
  const { subject, predicate, object } = suggestion;
  const chosen = acceptedRivals(suggestion).filter((other) => !isFallback(other));
  const others = chosen.map((other) => other.object.name).join(", ");
  const addition = others && `${isAccepted(suggestion) ? " and" : " →"} ${others}`;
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
      { class: "answer", title: object.name + addition },
      `${predicate.phrase} `,
      el("b", {}, object.name),
      addition,
    ),
    statusTag(suggestion),
  );
}

function listQueue() {
  const status = byId("status").value;
  const hasStatus = STATUS_FILTERS[status] ?? ((s) => s.status === status);
  const matches = searchFor(byId("search").value);
  const least = Number(byId("least").value);
  const task = data.predicates[byId("task").value];
  const undecidedOnly = byId("undecided").checked;
  const shown = suggestions.filter(
    (s) =>
      hasStatus(s) &&
      s.confidence >= least &&
      (!task || s.predicate === task) &&
      !(undecidedOnly && isSettled(s)) &&
      (!matches || matches(`${searchText(s.subject)} ${searchText(s.object)} ${folded(s.predicate.phrase)}`)),
  );
  queue.show(
    shown.sort(ORDERS[byId("order").value]),
    suggestions.length ? "No suggestion fits these filters." : "There is nothing to review.",
  );
  byId("shown").textContent = number(shown.length);
}

function filterQueue() {
  listQueue();
  select(queue.items.find((s) => !isSettled(s)) ?? queue.items[0]);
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

/** Decide, and go to the next row. A decision can take rows off the list, its own among them. */
function decideAndMoveOn(changes) {
  const later = queuePosition >= 0 ? queue.items.slice(queuePosition + 1) : [];
  decide(changes);
  const listed = new Set(queue.items);
  const next = later.find((s) => listed.has(s) && !isReplaced(s));
  if (next) select(next);
}

/** Decide on the selected suggestion. Deciding on the row itself moves on, unless logic withholds the link. */
function decideSelected(word) {
  const { suggestion } = selection;
  if (!suggestion) return;
  const isDone = word && !(word === "accept" && isBlocked(suggestion)) && suggestion === queue.items[queuePosition];
  (isDone ? decideAndMoveOn : decide)([[suggestion, word]]);
}

/** The question's other answers, which accepting this one alone would undo. Not a fallback that it implies. */
const rivalsOf = (suggestion) =>
  suggestion.candidates.filter(
    (other) =>
      other.object !== suggestion.object &&
      (isAccepted(other) || (isAnswer(other) && !decisionOn(other))) &&
      !(isFallback(other) && isUnder(suggestion.object, other.object)),
  );

/** A rejection is remembered for good, so a link that was only chosen here is cleared, not rejected. */
function acceptInstead() {
  const { suggestion } = selection;
  if (!suggestion) return;
  const undone = rivalsOf(suggestion).map((other) => [other, isAnswer(other) ? "reject" : undefined]);
  decideAndMoveOn([[suggestion, "accept"], ...undone]);
}

// Only added and proposed links are ever accepted unseen, and none whose rival the curator chose.
const acceptableInBulk = () =>
  queue.items.filter(
    (s) => isAnswer(s) && !isFallback(s) && s.action === "add" && !decisionOn(s) && acceptedRivals(s).every(isAnswer),
  );

function drawQueue() {
  const acceptable = acceptableInBulk();
  // A threshold that is safe for one task need not be for another.
  const mixesTasks = Number(byId("least").value) > 0 && acceptable.some((s) => s.predicate !== acceptable[0].predicate);
  byId("accept-shown").textContent = mixesTasks
    ? "To accept from a threshold, choose one kind of link"
    : `Accept the ${counted(acceptable.length, "undecided answer")} shown`;
  byId("accept-shown").disabled = !acceptable.length || mixesTasks;
  queue.draw();
}

function followDecisionsInQueue() {
  if (byId("undecided").checked) {
    listQueue();
    followSelectionInQueue();
  }
  drawQueue();
}

function startQueue() {
  const tasks = [...new Set(suggestions.map((s) => s.predicate))];
  const option = (task) => el("option", { value: data.predicates.indexOf(task) }, task.phrase);
  filled(byId("task"), { hidden: tasks.length < 2 ? "" : undefined }, tasks.map(option));
  for (const id of ["search", "status", "task", "order", "least", "undecided"]) {
    byId(id).addEventListener("input", filterQueue);
  }
  byId("accept-shown").addEventListener("click", () => decide(acceptableInBulk().map((s) => [s, "accept"])));
  document.addEventListener("selected", followSelectionInQueue);
  document.addEventListener("decided", followDecisionsInQueue);
  filterQueue();
}
