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
    [withStatus("fallback"), "with a fallback"],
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
  const left = suggestions.filter((s) => STATUS_FILTERS.best(s) && !isSettled(s)).length;
  const counts = [[accepted, "accepted"], [decisions.size - accepted, "rejected"], [left, "left"]];
  byId("progress").textContent = counts.map(([count, word]) => `${number(count)} ${word}`).join(" · ");
  byId("undo").disabled = !undoable.length;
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
  p: startPicking,
  u: undo,
  d: downloadDecisions,
  "/": () => byId("search").focus(),
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || byId("review").hidden) return;
  if (event.key === "Escape") setPicking(null);
  if (event.target.matches("input:not([type=checkbox])")) {
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    event.target.closest(".pane").querySelector(".rows").focus();
    return;
  }
  // Letters typed in a menu choose from it, and a key held down would decide what nobody has seen.
  if (event.target.matches("select") || (event.repeat && /^[ari]$/i.test(event.key))) return;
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
byId("undo").addEventListener("click", undo);
byId("download").addEventListener("click", downloadDecisions);
for (const button of document.querySelectorAll("[data-tab]")) {
  button.addEventListener("click", () => showTab(button.dataset.tab));
}
