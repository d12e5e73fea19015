// Answering a question with any class, by a click in the tree or by its search.

let picking = null; // a suggestion of the question that waits for a class

function setPicking(suggestion) {
  picking = suggestion;
  byId("picking").hidden = !picking;
  if (picking) byId("picking-text").textContent = `Choose a class: ${picking.subject.name} ${picking.predicate.phrase} …`;
}

function startPicking() {
  if (selection.suggestion?.action !== "add") return;
  setPicking(selection.suggestion);
  byId("tree-search").focus();
  byId("tree-search").select();
}

/** The class becomes the selected candidate, to be looked at and accepted like any other. */
function pick(entity) {
  const { subject, predicate } = picking;
  const isLoop = entity === subject || (predicate.inTree && isUnder(entity, subject));
  if (entity.isGroup || entity.deprecated || isLoop || (predicate.inTree && entity.individual)) {
    byId("picking-text").textContent = `${entity.name} cannot be that. Choose another class for ${subject.name}.`;
    return;
  }
  select(candidateFor(picking, entity));
  byId("detail").scrollIntoView({ block: "nearest" });
}

byId("stop-picking").addEventListener("click", () => setPicking(null));
document.addEventListener("selected", () => setPicking(null));
