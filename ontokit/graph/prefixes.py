"""Prefixes, kept as a file had them."""

from collections.abc import Iterable

from rdflib import Graph, URIRef


def bind_prefixes(graph: Graph, prefixes: Iterable[tuple[str, str]]) -> None:
    """Bind each (prefix, namespace), replacing what the prefix meant. Several may share a namespace."""
    pairs = [(prefix, URIRef(namespace)) for prefix, namespace in prefixes]
    table = getattr(graph.store, "_Memory__namespace", {})
    earlier = dict(table)
    for prefix, namespace in pairs:
        graph.store.bind(prefix, namespace, override=True)
    # rdflib allows one prefix per namespace, but Protégé's files often have both `:` and a named one.
    table.update(earlier | dict(pairs))
