"""The told hierarchy: what follows from asserted parents and disjointness alone, without a reasoner.

It is kept up to date as axioms are added. Each node carries its ancestors that are disjoint with something,
and paths are sought from both ends, only in the levels between them.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from ontokit.validation.expressions import is_individual
from ontokit.validation.logical_axioms import SimpleAxiom
from ontokit.validation.reduction import targets_first

UPWARD = frozenset({"sub", "type", "broader", "defined", "inferred"})
_Edges = Mapping[str, Mapping[str, SimpleAxiom]]
_NO_ANCESTORS: frozenset[str] = frozenset()


class Conflict(NamedTuple):
    """`entity` would be unsatisfiable, or if there is none, there would be a cycle."""

    entity: str | None
    facts: list[SimpleAxiom]


class ToldHierarchy:
    def __init__(
        self,
        facts: Iterable[SimpleAxiom],
        groups: Iterable[Sequence[str]] = (),
        broken: Collection[str] = (),
        expected: Sequence[SimpleAxiom] = (),
    ) -> None:
        """`groups` are sets of disjoint classes; nothing can make the `broken` classes any worse.

        Adding a fact that is not `expected` can cost a pass over all the others.
        """
        self._expected = expected
        self._depths: dict[str, int] = {}  # no child's is less than its parent's; empty until needed
        self.up: dict[str, dict[str, SimpleAxiom]] = defaultdict(dict)
        self.down: dict[str, dict[str, SimpleAxiom]] = defaultdict(dict)
        self._restrictions: dict[str, list[SimpleAxiom]] = defaultdict(list)
        self._associated: dict[str, dict[str, SimpleAxiom]] = defaultdict(dict)  # by skos:related
        self._broken = broken
        self._groups: dict[str, set[int]] = defaultdict(set)
        self._group_count = 0
        self._disjoint_ancestors: dict[
            str, frozenset[str]
        ] = {}  # those of a node's ancestors that are in a group
        for group in groups:
            self._add_group(group)
        for fact in facts:
            self.add(fact)

    def add(self, fact: SimpleAxiom) -> None:
        if fact.kind == "disjoint":
            self._add_group((fact.subject, fact.object))
        elif fact.kind == "associated":
            self._associated[fact.subject][fact.object] = self._associated[fact.object][fact.subject] = fact
        elif fact.relation:
            self._restrictions[fact.subject].append(fact)
        for child, parent in _edges(fact):
            self.up[child].setdefault(parent, fact)
            self.down[parent].setdefault(child, fact)
            if self._depths and self._depths.get(child, -1) < self._depths.get(parent, math.inf):
                self._depths = {}
            if ancestors := self._disjoint_ancestors.get(parent):
                self._pass_down(child, ancestors)

    def path(self, low: str, high: str, without: SimpleAxiom | None = None) -> list[SimpleAxiom] | None:
        """Facts that lead up from `low` to `high`, sought from both ends and only in the levels between."""
        if low == high:
            return []
        if low not in self.up or high not in self.down:
            return None
        depths = self._depths = self._depths or _depths(self.up, self._expected)
        levels = range(depths[high], depths[low] + 1)
        if not levels:
            return None

        def is_open(node: str, fact: SimpleAxiom) -> bool:
            return depths[node] in levels and fact != without

        rising: dict[str, tuple[str, SimpleAxiom] | None] = {}
        falling: dict[str, tuple[str, SimpleAxiom] | None] = {}
        searches = _search(self.up, low, rising, is_open), _search(self.down, high, falling, is_open)
        for pair in zip(*searches, strict=False):
            for node in pair:
                if node in rising and node in falling:
                    return _trail(rising, node)[::-1] + _trail(falling, node)
        # The search that ended first has seen all there is.
        if high in rising:
            return _trail(rising, high)[::-1]
        return _trail(falling, low) if low in falling else None

    def detour(self, fact: SimpleAxiom) -> list[SimpleAxiom] | None:
        """Another way from its subject to its object, which makes it redundant."""
        return self.path(fact.subject, fact.object, without=fact) if len(self.up[fact.subject]) > 1 else None

    def remove_redundant(self, fact: SimpleAxiom) -> None:
        del self.up[fact.subject][fact.object], self.down[fact.object][fact.subject]

    def entails(self, fact: SimpleAxiom) -> bool:
        if fact.kind == "disjoint":
            ancestors = (
                self._disjoint_ancestors.get(end, _NO_ANCESTORS) for end in (fact.subject, fact.object)
            )
            return self._opposed(*ancestors) is not None
        if fact.kind == "associated":
            return fact.object in self._associated.get(fact.subject, ())
        if fact.relation:
            return any(
                stated.relation == fact.relation and self.path(stated.object, fact.object) is not None
                for node in (_search(self.up, fact.subject, {}) if self._restrictions else ())
                for stated in self._restrictions.get(node, ())
            )
        edges = _edges(fact)
        return bool(edges) and all(self.path(child, parent) is not None for child, parent in edges)

    def conflict(self, fact: SimpleAxiom) -> Conflict | None:
        """What adding it would break."""
        if fact.kind == "disjoint":
            return self._shared_member(fact.subject, fact.object)
        if fact.kind == "equivalent" and self.entails(fact):
            return None
        for child, parent in _edges(fact):
            if not is_individual(child) and (back := self.path(parent, child)) is not None:
                return Conflict(None, back)
        for child, parent in _edges(fact):
            if conflict := self._disjoint_parents(child, parent):
                return conflict
        return None

    def related_ancestor(self, fact: SimpleAxiom) -> list[SimpleAxiom] | None:
        """With these, it would make a concept skos:related to its ancestor, which SKOS forbids."""
        if fact.kind == "associated":
            return self.path(fact.subject, fact.object) or self.path(fact.object, fact.subject)
        for ancestor in (
            _search(self.up, fact.object, {}) if fact.kind == "broader" and self._associated else ()
        ):
            for other, link in self._associated.get(ancestor, {}).items():
                if (below := self.path(other, fact.subject)) is not None:
                    return [*below, *(self.path(fact.object, ancestor) or ()), link]
        return None

    def _add_group(self, members: Sequence[str]) -> None:
        self._group_count += 1
        for member in members:
            self._groups[member].add(self._group_count)
            self._pass_down(member, frozenset([member]))

    def _lacking(self, top: str, ancestors: frozenset[str]) -> list[str]:
        """`top` and its descendants, as far down as they lack some of these ancestors."""
        found = [] if ancestors <= self._disjoint_ancestors.get(top, _NO_ANCESTORS) else [top]
        seen = {top}
        for node in found:
            for child in self.down.get(node, ()):
                if child not in seen and not ancestors <= self._disjoint_ancestors.get(child, _NO_ANCESTORS):
                    seen.add(child)
                    found.append(child)
        return found

    def _pass_down(self, top: str, ancestors: frozenset[str]) -> None:
        unions = {_NO_ANCESTORS: ancestors}  # shared, as most nodes have their parent's
        for node in self._lacking(top, ancestors):
            old = self._disjoint_ancestors.get(node, _NO_ANCESTORS)
            if old not in unions:
                unions[old] = old | ancestors
            self._disjoint_ancestors[node] = unions[old]

    def _opposed(self, these: Collection[str], those: Collection[str]) -> tuple[str, str] | None:
        groups = self._groups
        pairs = ((a, b) for a in these for b in those if a != b and not groups[a].isdisjoint(groups[b]))
        return min(pairs, default=None)

    def _disjoint_parents(self, child: str, parent: str) -> Conflict | None:
        gained = self._disjoint_ancestors.get(parent, _NO_ANCESTORS)
        for node in self._lacking(child, gained):
            held = self._disjoint_ancestors.get(node, _NO_ANCESTORS)
            if node not in self._broken and (pair := self._opposed(gained - held, held)):
                paths = (self.path(node, child), self.path(parent, pair[0]), self.path(node, pair[1]))
                facts = [fact for path in paths for fact in path or ()]
                return Conflict(node, [*dict.fromkeys(facts), SimpleAxiom("disjoint", min(pair), max(pair))])
        return None

    def _shared_member(self, first: str, second: str) -> Conflict | None:
        """Only the smaller of the two subtrees, and what is above it, is visited."""
        sides = zip_longest(_search(self.down, first, {}), _search(self.down, second, {}))
        first_ends_sooner = next((one is None for one, other in sides if None in (one, other)), False)
        small, large = (first, second) if first_ends_sooner else (second, first)
        members = [node for node in _search(self.down, small, {}) if node not in self._broken]
        if large not in targets_first(members, lambda node: self.up.get(node, ())):
            return None
        entity = next(node for node in members if self.path(node, large) is not None)
        facts = [fact for end in (first, second) for fact in self.path(entity, end) or ()]
        return Conflict(entity, list(dict.fromkeys(facts)))


def _edges(fact: SimpleAxiom) -> list[tuple[str, str]]:
    if fact.kind in ("equivalent", "same"):
        return [(fact.subject, fact.object), (fact.object, fact.subject)]
    return [(fact.subject, fact.object)] if fact.kind in UPWARD else []


def loops(up: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """For each name, children first, one that stands for all that are both above and below it (Kosaraju)."""
    down = defaultdict(list)
    for child, parents in up.items():
        for parent in parents:
            down[parent].append(child)
    loop: dict[str, str] = {}

    def unplaced_children(name: str) -> Iterable[str]:
        return (child for child in down.get(name, ()) if child not in loop)

    for start in reversed(list(targets_first(up, lambda name: up.get(name, ())))):
        if start not in loop:
            loop.update(dict.fromkeys(targets_first([start], unplaced_children), start))
    return loop


def _depths(edges: _Edges, expected: Iterable[SimpleAxiom]) -> dict[str, int]:
    """The longest way down to each name, were all the expected facts added. A loop counts as one name."""
    up = {child: list(parents) for child, parents in edges.items()}
    for child, parent in (edge for fact in expected for edge in _edges(fact)):
        up.setdefault(child, []).append(parent)
    loop = loops(up)
    depths: dict[str, int] = defaultdict(int)
    for name, own in reversed(loop.items()):
        above = (depths[loop[parent]] + 1 for parent in up.get(name, ()) if loop[parent] != own)
        depths[own] = max([depths[own], *above])
    return {name: depths[own] for name, own in loop.items()}


def _search(
    edges: _Edges,
    start: str,
    came_from: dict[str, tuple[str, SimpleAxiom] | None],
    is_open: Callable[[str, SimpleAxiom], bool] | None = None,
) -> Iterator[str]:
    """Breadth first, one node at a time, recording how each was reached."""
    came_from[start] = None
    yield start
    order = [start]
    for node in order:
        for neighbour, fact in edges.get(node, {}).items():
            if neighbour not in came_from and (is_open is None or is_open(neighbour, fact)):
                came_from[neighbour] = (node, fact)
                order.append(neighbour)
                yield neighbour


def _trail(came_from: Mapping[str, tuple[str, SimpleAxiom] | None], node: str) -> list[SimpleAxiom]:
    facts = []
    while step := came_from[node]:
        node, fact = step
        facts.append(fact)
    return facts
