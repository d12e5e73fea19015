// The embedded data, as objects that point at each other.

const data = JSON.parse(byId("data").textContent);

const entities = data.entities.map((entity, id) => ({ ...entity, id, up: [], down: [], suggestions: [] }));

const localName = (entity) => entity.iri.split(/[#/]/).pop();

function searchText(entity) {
  entity.text ??= folded([entity.name, ...(entity.synonyms ?? []), localName(entity)].join(" "));
  return entity.text;
}

// A link is in the ontology. Its origin is "given", "learned" or "reviewed".
for (const predicate of data.predicates) {
  for (const [from, to, origin] of predicate.links) {
    const link = { subject: entities[from], predicate, object: entities[to], origin };
    link.subject.up.push(link);
    link.object.down.push(link);
  }
}

// A question is a subject and a predicate. Its candidates are suggestions, the most confident first.
const questions = new Map();
const suggestions = data.suggestions.map((row, id) => {
  const [from, position, curie, to, confidenceCell, status, evidence, action, citations] = row;
  const key = `${from} ${position}`;
  if (!questions.has(key)) questions.set(key, []);
  const suggestion = {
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
  };
  suggestion.candidates.push(suggestion);
  suggestion.subject.suggestions.push(suggestion);
  return suggestion;
});

const isAnswer = (suggestion) => suggestion.status === "added" || suggestion.status === "proposed";

for (const candidates of questions.values()) {
  candidates.sort((a, b) => b.confidence - a.confidence);
  const [best] = candidates;
  const isLinked = best.subject.up.some((link) => link.predicate === best.predicate);
  best.unplaced = best.predicate.inTree && !isLinked && !candidates.some(isAnswer);
}

const suggestionFor = ({ subject, predicate, object }) =>
  subject.suggestions.find((other) => other.predicate === predicate && other.object === object);

const statusTag = ({ status, unplaced }) =>
  unplaced && status === "alternative" ? tag("unplaced") : tag(status.split(" ")[0]);

function confidenceBar({ confidence }) {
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
