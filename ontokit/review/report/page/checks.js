// What the reasoner and the shapes found, the links that were withheld, and the run's summary.

const VERDICTS = {
  passed: "The checks passed",
  failed: "A check failed",
  unchecked: "Unchecked: a check could not finish",
};

function reasonerSentence({ consistent }) {
  if (consistent === null) return "The reasoner gave no answer, so the ontology is not known to be consistent.";
  return `The reasoner found the ontology ${consistent ? "consistent" : "inconsistent"}.`;
}

function showInReview(choose) {
  const onclick = () => {
    showTab("review");
    choose();
  };
  return el("button", { class: "link", onclick }, "Show");
}

function findingCard(finding, entitiesByIri) {
  const entity = entitiesByIri.get(finding.subject);
  return el(
    "article",
    { class: "finding" },
    tag(finding.check, finding.violation ? "failed" : "unchecked"),
    el("p", {}, finding.message),
    entity && showInReview(() => selectEntity(entity)),
    finding.explanation.length > 0 && el("ul", {}, finding.explanation.map((axiom) => el("li", {}, axiom))),
  );
}

function withheldCard(suggestion) {
  const { subject, predicate, object } = suggestion;
  const [reason] = reasonAndEvidence(suggestion);
  return el(
    "article",
    { class: "finding" },
    tag("blocked"),
    el("p", {}, `${subject.name} ${predicate.phrase} ${object.name}`),
    showInReview(() => select(suggestion)),
    el("ul", {}, el("li", {}, reason)),
  );
}

function startChecks() {
  const { checks, notes } = data;
  const entitiesByIri = new Map(checks.findings.length ? entities.map((entity) => [entity.iri, entity]) : []);
  const group = (title, items, render) =>
    items.length > 0 && section(`${title} (${number(items.length)})`, firstOf(items, 20, render));
  const findings = (title, test) => group(title, checks.findings.filter(test), (f) => findingCard(f, entitiesByIri));
  const line = (text) => el("p", { class: "line" }, text);
  filled(byId("verdict"), { class: `tag ${checks.verdict}` }, [checks.verdict]);
  filled(byId("checks"), {}, [
    el(
      "div",
      { class: `verdict ${checks.verdict}` },
      el("h2", {}, VERDICTS[checks.verdict]),
      el("p", {}, reasonerSentence(checks)),
      checks.unfinished.map((reason) => el("p", {}, reason)),
    ),
    group("Imports that were not found, which the verdict excludes", checks.unresolvedImports, line),
    findings("Violations", (f) => f.violation && !f.inInput),
    group("Withheld by logic", suggestions.filter(isBlocked), withheldCard),
    findings("Warnings", (f) => !f.violation && !f.inInput),
    findings("Already in the input", (f) => f.inInput),
    notes.length > 0 && section("About this run", notes.map(line)),
  ]);
}
