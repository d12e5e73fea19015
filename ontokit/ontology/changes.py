"""Changes to an ontology, as values.

Merging rows, learning and review each give a `ChangeSet`. `Ontology.apply` is the one function that applies
one, and every output is written from one.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from rdflib import Graph

from ontokit.ontology.axioms import Triple


@dataclass(frozen=True, slots=True)
class Change:
    """Triples that come and go together, such as an axiom, its annotations and the proposal it replaces.

    Args:
        added: The triples to add, the main one first.
        removed: The triples to remove, before those are added.
    """

    added: tuple[Triple, ...] = ()
    removed: tuple[Triple, ...] = ()

    @classmethod
    def of(cls, added: Iterable[Triple] = (), removed: Iterable[Triple] = ()) -> "Change":
        """A change from any collections of triples, graphs among them."""
        return cls(tuple(dict.fromkeys(added)), tuple(dict.fromkeys(removed)))


@dataclass(frozen=True, repr=False)
class ChangeSet:
    """Changes in the order that they apply. Iterate over it for the groups, and join two with `+`.

    Args:
        changes: The atomic groups.
        prefixes: Namespaces by prefix, to be bound where the ontology leaves the prefix free.

    >>> from rdflib import RDFS, URIRef
    >>> firn, ice, snow = (URIRef(f"urn:{name}") for name in ("firn", "ice", "snow"))
    >>> move = Change.of(added=[(firn, RDFS.subClassOf, snow)], removed=[(firn, RDFS.subClassOf, ice)])
    >>> ChangeSet.of([move])
    <ChangeSet of 1 changes: 1 triples added, 1 removed>
    """

    changes: tuple[Change, ...] = ()
    prefixes: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, changes: Iterable[Change], prefixes: Mapping[str, str] | None = None) -> "ChangeSet":
        """A change set of those `changes` that hold any triple."""
        return cls(tuple(change for change in changes if change.added or change.removed), prefixes or {})

    def __iter__(self) -> Iterator[Change]:
        return iter(self.changes)

    def __len__(self) -> int:
        return len(self.changes)

    def __add__(self, later: "ChangeSet") -> "ChangeSet":
        return ChangeSet(self.changes + later.changes, {**later.prefixes, **self.prefixes})

    def __repr__(self) -> str:
        counts = f"{len(self.added):,} triples added, {len(self.removed):,} removed"
        return f"<ChangeSet of {len(self):,} changes: {counts}>"

    @cached_property
    def added(self) -> tuple[Triple, ...]:
        """The triples that are there after all the changes, each once."""
        return tuple(triple for triple, is_there in self._outcome.items() if is_there)

    @cached_property
    def removed(self) -> tuple[Triple, ...]:
        """The triples that are gone after all the changes, each once."""
        return tuple(triple for triple, is_there in self._outcome.items() if not is_there)

    @cached_property
    def _outcome(self) -> dict[Triple, bool]:
        outcome: dict[Triple, bool] = {}
        for change in self:
            outcome.update(dict.fromkeys(change.removed, False))
            outcome.update(dict.fromkeys(change.added, True))
        return outcome

    def against(self, graph: Graph) -> "ChangeSet":
        """The same changes, without the triples that make no difference to `graph`."""
        added = {triple for triple in self.added if triple not in graph}
        removed = {triple for triple in self.removed if triple in graph}
        kept = (
            Change.of(filter(added.__contains__, change.added), filter(removed.__contains__, change.removed))
            for change in self
        )
        return ChangeSet.of(kept, self.prefixes)

    def rewritten(self, rewrite: Callable[[Triple], Triple | None]) -> "ChangeSet":
        """The same changes, with each added triple replaced by what `rewrite` makes of it, or by nothing."""
        changes = (Change.of(filter(None, map(rewrite, change.added)), change.removed) for change in self)
        return ChangeSet.of(changes, self.prefixes)
