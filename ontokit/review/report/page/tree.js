// The class tree. An entity stands under each of its parents, so a node is one place of an entity.
// Nodes are made as they are opened: an ontology can have exponentially many paths, and cycles.

const tree = new Rows(byId("tree"), 26, treeRow);
const inTree = (link) => link.predicate.inTree && link.subject !== link.object;
const isAddition = (link) => link.origin !== "given";
// Stands for the entities with neither parents nor children, which would bury the real roots.
const UNLINKED = { name: "Not linked", iri: "", up: [], down: [], suggestions: [], isGroup: true };

let wholeTree = [];
let shownTree = [];
let treeCursor = null;
// While a filter is on: the links that lead to what it found.
let filteredLinks = null;
let bestFind = null;
const acceptedLinks = new Map(); // by suggestion
// Opened only to show the selection, and closed again when it moves on.
const openedForSelection = [];

/** Give each entity its `home`, the link on its shortest path to a root, and count the additions below it. */
function rootLinks() {
  const hasParent = (entity) => entity.up.some(inTree);
  const roots = [];
  const reached = [];
  const descendFrom = (starts) => {
    let next = reached.length;
    for (const subject of starts) {
      subject.home = { subject, origin: "given" };
      roots.push(subject.home);
      reached.push(subject);
    }
    for (; next < reached.length; next++) {
      for (const link of reached[next].down) {
        if (!inTree(link) || link.subject.home) continue;
        link.subject.home = link;
        reached.push(link.subject);
      }
    }
  };
  const hasChild = (entity) => entity.down.some(inTree);
  descendFrom(entities.filter((entity) => !hasParent(entity) && hasChild(entity)));
  for (const entity of entities) if (!entity.home && hasChild(entity)) descendFrom([entity]); // a cycle
  UNLINKED.down = entities
    .filter((entity) => !entity.home && !entity.provenance)
    .map((subject) => ({ subject, predicate: { inTree: true }, object: UNLINKED, origin: "given" }));
  if (UNLINKED.down.length) descendFrom([UNLINKED]);
  for (const entity of reached.reverse()) {
    const below = entity.down.filter(inTree).map((l) => isAddition(l) + (l.subject.home === l ? l.subject.added : 0));
    entity.added = below.reduce((sum, count) => sum + count, 0);
  }
  return roots;
}

const leadsToFinds = (link) => link.subject.home === link && link.subject.down.some((other) => filteredLinks.has(other));

const nodeFor = (link, parent) => ({
  link,
  parent,
  depth: parent ? parent.depth + 1 : 0,
  open: Boolean(filteredLinks) && (link === bestFind?.home || leadsToFinds(link)),
});

/** A filter narrows the way to what it found, but hides nothing below that. */
function linksBelow({ link }) {
  if (!filteredLinks?.has(link) || link.subject.found) return link.subject.down.filter(inTree);
  return link.subject.home === link ? link.subject.down.filter((other) => filteredLinks.has(other)) : [];
}

function childrenOf(node) {
  const { down } = node.link.subject;
  if (node.madeFrom !== down) {
    const made = new Map(node.children?.map((child) => [child.link, child]));
    node.children = linksBelow(node).map((link) => made.get(link) ?? nodeFor(link, node));
    node.madeFrom = down;
  }
  return node.children;
}

/** Draw the links that the curator has accepted, and that the ontology does not have yet. */
function followDecisionsInTree() {
  const isDrawn = (s) => isAccepted(s) && s.action === "add" && !isBlocked(s);
  for (const [suggestion, link] of acceptedLinks) {
    if (isDrawn(suggestion)) continue;
    acceptedLinks.delete(suggestion);
    link.subject.up = link.subject.up.filter((other) => other !== link);
    link.object.down = link.object.down.filter((other) => other !== link);
  }
  for (const suggestion of [...decisions.keys()].map(suggestionById).filter(isDrawn)) {
    const { subject, predicate, object } = suggestion;
    if (subject.up.some((link) => link.predicate === predicate && link.object === object)) continue;
    const link = { subject, predicate, object, origin: "accepted" };
    acceptedLinks.set(suggestion, link);
    subject.up.push(link);
    object.down = [...object.down, link]; // a new array, which tells childrenOf
  }
  layOutTree();
}

function layOutTree() {
  const rows = [];
  const stack = shownTree.toReversed();
  while (stack.length) {
    const node = stack.pop();
    rows.push(node);
    if (node.open) for (const child of childrenOf(node).toReversed()) stack.push(child);
  }
  tree.show(rows, entities.length ? "No class fits this search." : "The ontology has no classes.");
}

function filterTree() {
  const matches = searchFor(byId("tree-search").value);
  const additionsOnly = byId("tree-additions").checked;
  filteredLinks = matches || additionsOnly ? new Set() : null;
  bestFind = null;
  let bestRank = Infinity;
  for (const entity of filteredLinks ? entities : []) {
    entity.found = Boolean(matches?.(searchText(entity)));
    if (matches && !entity.found) continue;
    const rank = entity.found ? searchRank(entity, byId("tree-search").value) : Infinity;
    if (rank < bestRank) [bestFind, bestRank] = [entity, rank];
    const added = entity.up.filter((link) => inTree(link) && isAddition(link));
    const wanted = additionsOnly && (added.length || !entity.new) ? added : [entity.home];
    for (let link of wanted) {
      for (; link && !filteredLinks.has(link); link = link.object?.home) filteredLinks.add(link);
    }
  }
  shownTree = filteredLinks
    ? wholeTree.filter(({ link }) => filteredLinks.has(link)).map(({ link }) => nodeFor(link))
    : wholeTree;
  byId("tree").scrollTop = 0;
  layOutTree();
  if (!filteredLinks) followSelectionInTree();
  else if (bestNode()) tree.reveal(tree.items.indexOf(bestNode()), 6);
}

const bestNode = () => tree.items.find((node) => node.link.subject === bestFind);

function goToBestFind(event) {
  if (event.key === "Enter" && !event.isComposing && bestNode()) chooseNode(bestNode());
}

/** A click or Enter on a class answers the question that waits for one, if any does. */
const chooseNode = (node) => (picking ? pick(node.link.subject) : selectNode(node));

function toggleNode(node, open = !node.open) {
  node.open = open;
  openedForSelection.length = 0;
  layOutTree();
}

function selectNode(node) {
  const { link } = node;
  treeCursor = node;
  if (picking) tree.draw();
  else if (link.subject.isGroup) select(null, null);
  else if (suggestionFor(link)) select(suggestionFor(link));
  else selectEntity(link.subject);
  tree.reveal(tree.items.indexOf(node));
}

function originTag({ origin, subject }) {
  if (origin === "fallback") return tag(origin);
  if (origin === "reviewed" || origin === "accepted") return tag(origin, "added");
  return subject.new ? tag("new") : origin === "learned" && tag("added");
}

function treeRow(node) {
  const { link } = node;
  const entity = link.subject;
  const suggestion = isAddition(link) ? suggestionFor(link) : undefined;
  const canOpen = childrenOf(node).length > 0;
  const toggle = (event) => {
    event.stopPropagation();
    toggleNode(node);
  };
  const looks = [isAddition(link) && "addition", entity.deprecated && "deprecated", decisionOn(suggestion)];
  if (suggestion && isReplaced(suggestion)) looks.push("reject");
  const row = el(
    "div",
    {
      class: ["node", ...looks, filteredLinks && entity.found && "found"].filter(Boolean).join(" "),
      role: "treeitem",
      "aria-level": node.depth + 1,
      "aria-expanded": canOpen ? node.open : undefined,
      "aria-selected": node === treeCursor,
      onclick: (event) => (entity.isGroup || event.detail === 2 ? toggleNode(node) : chooseNode(node)),
    },
    el("span", canOpen ? { class: "twist", onclick: toggle } : { class: "twist" }),
    el("span", { class: `glyph ${entity.isGroup ? "group" : entity.individual ? "individual" : ""}` }),
    el("span", { class: "name", title: entity.name }, entity.name),
    entity.isGroup && el("span", { class: "count" }, number(entity.down.length)),
    originTag(link),
    suggestion && decisionMark(suggestion),
    !node.open && entity.added > 0 && el("span", { class: "count added", title: "Additions below" }, `+${number(entity.added)}`),
  );
  // Deep levels are indented less, so that names stay in sight.
  row.style.paddingLeft = `${6 + 14 * Math.min(node.depth, 8) + 5 * Math.min(Math.max(node.depth - 8, 0), 12)}px`;
  return row;
}

/** Show the selected link in its place, or else the parent that it would have. */
function followSelectionInTree() {
  const { suggestion, entity } = selection;
  if (!entity || (document.activeElement === byId("tree") && treeCursor?.link.subject === entity)) return;
  const parent = suggestion?.predicate.inTree && suggestion.object;
  const stated = entity.up.find((link) => inTree(link) && link.object === parent);
  const path = [];
  for (let link = stated ?? (parent || entity).home; link; link = link.object?.home) path.push(link);
  for (const node of openedForSelection.splice(0)) node.open = false;
  treeCursor = null;
  for (const link of path.reverse()) {
    const node = (treeCursor ? childrenOf(treeCursor) : shownTree).find((other) => other.link === link);
    if (node && treeCursor && !treeCursor.open) {
      treeCursor.open = true;
      openedForSelection.push(treeCursor);
    }
    treeCursor = node;
    if (!node) break;
  }
  layOutTree();
  if (treeCursor) tree.reveal(tree.items.indexOf(treeCursor), 6);
}

function moveInTree(event) {
  const position = tree.items.indexOf(treeCursor);
  const step = (rows) => tree.items[position + rows] && selectNode(tree.items[position + rows]);
  const isOpen = treeCursor?.open && childrenOf(treeCursor).length > 0;
  const action = {
    Enter: () => treeCursor && chooseNode(treeCursor),
    ArrowDown: () => step(1),
    ArrowUp: () => step(-1),
    ArrowRight: () => (isOpen || !treeCursor ? step(1) : toggleNode(treeCursor, true)),
    ArrowLeft: () => (isOpen ? toggleNode(treeCursor, false) : treeCursor?.parent && selectNode(treeCursor.parent)),
  }[event.key];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

function startTree() {
  shownTree = wholeTree = rootLinks().map((link) => nodeFor(link));
  for (const node of wholeTree) node.open = wholeTree.length <= 3 && !node.link.subject.isGroup;
  for (const id of ["tree-search", "tree-additions"]) byId(id).addEventListener("input", filterTree);
  byId("tree").addEventListener("keydown", moveInTree);
  document.addEventListener("selected", followSelectionInTree);
  byId("tree-search").addEventListener("keydown", goToBestFind);
  document.addEventListener("decided", followDecisionsInTree);
  filterTree();
  followDecisionsInTree();
}
