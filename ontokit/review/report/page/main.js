// The header, the keyboard, and start-up.

function showTab(name) {
  for (const button of document.querySelectorAll("[data-tab]")) {
    button.setAttribute("aria-current", button.dataset.tab === name);
    byId(button.dataset.tab).hidden = button.dataset.tab !== name;
  }
}

function drawTotals() {
  const withStatus = (status) => suggestions.filter((s) => s.status === status).length;
  const totals = [
    [withStatus("added"), "added"],
    [withStatus("proposed"), "proposed"],
    [suggestions.filter((s) => s.unplaced).length, "unplaced"],
    [withStatus("blocked by logic"), "blocked by logic"],
  ];
  const individuals = entities.filter((entity) => entity.individual).length;
  byId("totals").textContent = [
    counted(entities.filter((entity) => !entity.individual && !entity.provenance).length, "class", "classes"),
    ...(individuals ? [counted(individuals, "individual")] : []),
    ...totals.filter(([count]) => count).map(([count, word]) => `${number(count)} ${word}`),
  ].join(" · ");
}

function drawProgress() {
  const accepted = [...decisions.values()].filter((word) => word === "accept").length;
  byId("progress").textContent = `${number(accepted)} accepted · ${number(decisions.size - accepted)} rejected`;
}

const KEYS = {
  j: () => moveInQueue(1),
  k: () => moveInQueue(-1),
  arrowdown: () => moveInQueue(1),
  arrowup: () => moveInQueue(-1),
  pagedown: () => moveInQueue(10),
  pageup: () => moveInQueue(-10),
  home: () => moveInQueue(-Infinity),
  end: () => moveInQueue(Infinity),
  a: () => decideSelected("accept"),
  r: () => decideSelected("reject"),
  c: () => decideSelected(undefined),
  i: acceptInstead,
  u: undo,
  d: downloadDecisions,
  "/": () => byId("search").focus(),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("review").hidden) return;
  if (event.target.matches("input:not([type=checkbox])")) {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    event.target.closest(".pane").querySelector(".rows").focus();
    return;
  }
  // A menu keeps its arrow keys, but letters go on deciding after a choice from it.
  if (event.target.matches("select") && event.key.length > 1) return;
  const candidate = selection.suggestion?.candidates[event.key - 1];
  const action = candidate ? () => select(candidate) : KEYS[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

restoreDecisions();
startTree();
startDetail();
startQueue();
startChecks();
startPlots();
drawTotals();
drawProgress();
document.addEventListener("decided", drawProgress);
document.addEventListener("keydown", onKey);
byId("download").addEventListener("click", downloadDecisions);
for (const button of document.querySelectorAll("[data-tab]")) {
  button.addEventListener("click", () => showTab(button.dataset.tab));
}
