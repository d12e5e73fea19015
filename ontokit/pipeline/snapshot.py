"""A growing graph as it once was, without the cost of a copy."""

from collections.abc import Iterator
from typing import Any

from rdflib import Graph

from ontokit.ontology.axioms import Triple


class Snapshot(Graph):
    """Reads as `graph` did when this was made, as long as `graph` only grows."""

    def __init__(self, graph: Graph) -> None:
        super().__init__(bind_namespaces="none")
        self._graph = graph
        self._held = frozenset(graph)

    def triples(self, triple: Any) -> Any:
        return filter(self._held.__contains__, self._graph.triples(triple))

    def __len__(self) -> int:
        return len(self._held)

    def added(self) -> Iterator[Triple]:
        return (triple for triple in self._graph if triple not in self._held)

    def removed(self) -> Iterator[Triple]:
        return (triple for triple in self._held if triple not in self._graph)
