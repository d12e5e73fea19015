"""Graphs laid over others, which spare pySHACL a copy of the ontology and make its look-ups cheap."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from rdflib import Graph
from rdflib.plugins.stores.memory import Memory


class _UnionStore(Memory):
    """Reads from several graphs, and keeps to itself what is added."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        super().__init__()
        self.graph = Graph(self, bind_namespaces="core")
        self._parts = parts = [graph for graph in graphs if len(graph)]
        self._parts_with = cache(
            lambda predicate: [part for part in parts if (None, predicate, None) in part]
        )

    def triples(self, triple_pattern: Any, context: Any = None) -> Any:
        parts = self._parts if triple_pattern[1] is None else self._parts_with(triple_pattern[1])
        for number, part in enumerate(parts):
            for found in part.triples(triple_pattern):
                if not number or not any(found in earlier for earlier in parts[:number]):
                    yield found, iter([self.graph])
        yield from super().triples(triple_pattern, context)

    def __len__(self, context: Any = None) -> int:
        return super().__len__(context) + sum(map(len, self._parts))


def union_of(graphs: Sequence[Graph]) -> Graph:
    return _UnionStore(graphs).graph


class CachedShapes(Graph):
    """A copy of some shapes that looks each value up once: pySHACL reads a path anew for every node."""

    def __init__(self, shapes: Graph) -> None:
        super().__init__(namespace_manager=shapes.namespace_manager)
        self._values = cache(lambda *pattern: tuple(Graph.objects(self, *pattern)))
        self._members = cache(lambda head: tuple(Graph.items(self, head)))
        self += shapes

    def add(self, triple: Any) -> Any:
        self._values.cache_clear()
        self._members.cache_clear()
        return super().add(triple)

    def objects(self, subject: Any = None, predicate: Any = None, unique: bool = False) -> Any:
        return iter(self._values(subject, predicate, unique))

    def items(self, list: Any) -> Any:
        return iter(self._members(list))
