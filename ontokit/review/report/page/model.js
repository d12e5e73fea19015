// The embedded data, as objects that point at each other.

const data = JSON.parse(byId("data").textContent);

const entities = data.entities.map((entity, id) => ({ ...entity, id, up: [], down: [], suggestions: [] }));

const localName = (entity) => entity.iri.split(/[#/]/).pop();

function searchText(entity) {
  const id = localName(entity);
  entity.text ??= folded([entity.name, ...(entity.synonyms ?? []), id, id.replace(/_(?=\d+$)/, ":")].join(" "));
  return entity.text;
}

/** How well an entity that a search found fits it: the lower, the better. */
function searchRank(entity, query) {
  const wanted = searchWords(query).join(" ");
  const name = folded(entity.name);
  if (name === wanted || folded(localName(entity)) === wanted.replace(":", "_")) return 0;
  return entity.synonyms?.some((synonym) => folded(synonym) === wanted) ? 1 : 2 + name.length;
}

// A link is in the ontology. Its origin is "given", "learned", "fallback" or "reviewed";
// one that the curator has accepted here, and that is not in the ontology yet, is "accepted".
for (const predicate of data.predicates) {
  for (const [from, to, origin] of predicate.links) {
    const link = { subject: entities[from], predicate, object: entities[to], origin };
    link.subject.up.push(link);
    link.object.down.push(link);
  }
}

// A question is a subject and a predicate. Its candidates are suggestions: the most confident first, then any
// fallback, whose confidence is the chance of being true and not of being the direct link.
const questions = new Map();
const suggestions = [];

function addSuggestion(suggestion) {
  suggestions.push(suggestion);
  suggestion.candidates.push(suggestion);
  suggestion.subject.suggestions.push(suggestion);
  return suggestion;
}

for (const [id, row] of data.suggestions.entries()) {
  const [from, position, curie, to, confidenceCell, status, evidence, action, citations] = row;
  const key = `${from} ${position} ${action}`;
  if (!questions.has(key)) questions.set(key, []);
  addSuggestion({
    id,
    subject: entities[from],
    predicate: data.predicates[position],
    object: entities[to],
    confidence: Number(confidenceCell),
    candidates: questions.get(key),
    curie,
    confidenceCell,
    status,
    evidence,
    action,
    citations,
  });
}

/** The candidate that answers the question of `suggestion` with `object`, made if nothing suggested it. */
function candidateFor({ candidates }, object) {
  const [first] = candidates;
  const own = { confidence: 1, confidenceCell: "", status: "alternative", evidence: "", citations: [] };
  return (
    candidates.find((candidate) => candidate.object === object) ??
    addSuggestion({ ...first, ...own, id: `${first.id} ${object.id}`, object, isOwn: true, unplaced: false })
  );
}

function suggestionById(id) {
  const [first, object] = String(id).split(" ");
  return object ? candidateFor(suggestions[first], entities[object]) : suggestions[id];
}

const isFallback = (suggestion) => suggestion.status === "fallback";
const isBlocked = (suggestion) => suggestion.status === "blocked by logic";
const isAnswer = (suggestion) => ["added", "proposed", "fallback"].includes(suggestion.status);

for (const candidates of questions.values()) {
  candidates.sort((a, b) => isFallback(a) - isFallback(b) || b.confidence - a.confidence);
  const [best] = candidates;
  const isLinked = best.subject.up.some((link) => link.predicate === best.predicate);
  best.unplaced = best.predicate.inTree && !isLinked && !candidates.some(isAnswer);
}

// A fallback's link can also be a candidate for the direct one; in the ontology it is the fallback.
function suggestionFor({ subject, predicate, object }) {
  const same = subject.suggestions.filter((other) => other.predicate === predicate && other.object === object);
  return same.find(isFallback) ?? same[0];
}

function isUnder(entity, ancestor) {
  const reached = new Set([entity]);
  for (const each of reached) for (const link of each.up) if (link.predicate.inTree) reached.add(link.object);
  return entity !== ancestor && reached.has(ancestor);
}

/** Why logic withheld a link, and apart from that the evidence for it. */
function reasonAndEvidence(suggestion) {
  const [reason, ...rest] = suggestion.evidence.split(". Evidence: ");
  return isBlocked(suggestion) ? [reason, rest.join(". Evidence: ")] : ["", suggestion.evidence];
}

function statusTag({ status, unplaced, action, isOwn }) {
  if (action === "remove") return tag("remove", "blocked");
  if (isOwn) return tag("your own", "new");
  return unplaced && status === "alternative" ? tag("unplaced") : tag(status.split(" ")[0]);
}

function confidenceBar({ confidence, isOwn }) {
  if (isOwn) return el("span");
  const level = confidence >= 0.8 ? "high" : confidence >= 0.5 ? "middle" : "low";
  const fill = el("span", { class: level });
  fill.style.width = `${confidence * 100}%`;
  return el("span", { class: "confidence" }, el("span", { class: "bar" }, fill), confidence.toFixed(2));
}

// What the details show: a suggestion, or else an entity that has none.
const selection = { suggestion: null, entity: null };

function select(suggestion, entity = suggestion?.subject) {
  Object.assign(selection, { suggestion, entity });
  document.dispatchEvent(new Event("selected"));
}

const selectEntity = (entity) =>
  select(entity.suggestions.find(isAnswer) ?? entity.suggestions[0]?.candidates[0], entity);
