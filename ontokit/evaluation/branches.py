"""Hides part of a hierarchy the way that ontologies really grow.

New terms come in branches, so that a term's parent is often new too, and sometimes the parent that a term
needs is still missing. Half of the hidden classes are the newest ones, where dates or serial ids tell which
those are; the rest are branches drawn by lot. A class is only ever hidden with all that is below it. Some
hidden parents are then left off the list of new names.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from rdflib import DC, DCTERMS, Graph

from ontokit.ontology.names import newest_by_id
from ontokit.ontology.vocabulary import OBO_IN_OWL

if TYPE_CHECKING:
    from ontokit.ontology.index import OntologyIndex

Edge = tuple[int, int]  # child, parent

_CREATED = (OBO_IN_OWL.creation_date, DCTERMS.created, DCTERMS.date, DC.date)

_LARGEST_BRANCH = 0.25  # of all that is hidden, so that no one branch decides the scores
_ORPHANS = 0.1  # the share of new names whose parent is missing


class Growth(NamedTuple):
    hidden: set[int]
    listed: set[int]  # those of them that are asked about


def newest_first(graph: Graph, index: "OntologyIndex", classes: Collection[int]) -> list[int]:
    """The classes that have a creation date, latest first; or if none has, those with the usual serial id."""
    dates = {
        node: date
        for node in classes
        for annotation in _CREATED
        for value in graph.objects(index.iris[node], annotation)
        if re.match(r"\d{4}-\d\d", date := str(value))
    }
    if dates:
        return sorted(dates, key=lambda node: (dates[node], index.iris[node]), reverse=True)
    return newest_by_id(index.iris, classes)


def hide_branches(edges: Iterable[Edge], drawn: Sequence[int], newest: Sequence[int], count: int) -> Growth:
    """Hide about `count` classes of `drawn`, which is all that can be asked about, in random order."""
    children, askable = defaultdict(set), set(drawn)
    for child, parent in edges:
        children[parent].add(child)
    largest = max(3, round(_LARGEST_BRANCH * count))
    hidden: set[int] = set()
    listed: set[int] = set()

    def hide(roots: Iterable[int], until: int) -> None:
        for root in roots:
            if len(listed) >= until:
                return
            branch = _reach(root, children, largest)
            if len(branch) <= largest and len(listed) + len((branch & askable) - listed) <= count:
                hidden.update(branch)
                listed.update(branch & askable)

    inner = [node for node in drawn if children[node] & askable]
    hide(newest, count // 2)
    hide(inner, len(listed) + count // 4)  # most classes are leaves, so lots alone may draw no branch
    hide(drawn, count)

    orphans: set[int] = set()
    for parent in (node for node in inner if node in listed and node not in orphans):
        more = children[parent] & listed
        if more and len(orphans) + len(more) <= max(1, _ORPHANS * count):
            orphans |= more
            listed.remove(parent)
    return Growth(hidden, listed)


def growth_key(edges: Iterable[Edge], listed: Collection[int], names: Sequence[str]) -> dict[str, Any]:
    """Each name's parents and ancestors. An ancestor's share counts itself and its own ancestors."""
    parents = defaultdict(set)
    for child, parent in edges:
        parents[child].add(parent)

    @cache
    def lineage(node: int) -> set[int]:
        return _reach(node, parents, len(names))

    def position(node: int) -> dict[str, Any]:
        ancestors = lineage(node) - {node}
        shares = sorted((len(lineage(each) - {node}) / len(ancestors), names[each]) for each in ancestors)
        return {
            "parents": sorted({names[parent] for parent in parents[node] - {node}}),
            "ancestors": {name: round(share, 3) for share, name in shares},
        }

    ordered = sorted(listed, key=names.__getitem__)
    return {"kind": "growth", "names": {names[node]: position(node) for node in ordered}}


def _reach(start: int, steps: Mapping[int, set[int]], limit: int) -> set[int]:
    """`start` and all that the steps lead to; the search ends once that is more than `limit`."""
    found, waiting = {start}, [start]
    while waiting and len(found) <= limit:
        more = steps.get(waiting.pop(), set()) - found
        found |= more
        waiting += more
    return found
