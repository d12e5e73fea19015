"""Prefixes, kept as a file had them, and the CURIEs that use them."""

import re
from collections.abc import Iterable, Sequence

from rdflib import Graph, URIRef

from ontokit.ontology.vocabulary import OBO


def bind_prefixes(graph: Graph, prefixes: Iterable[tuple[str, str]]) -> None:
    """Bind each (prefix, namespace), replacing what the prefix meant. Several may share a namespace."""
    pairs = [(prefix, URIRef(namespace)) for prefix, namespace in prefixes]
    table = getattr(graph.store, "_Memory__namespace", {})
    earlier = dict(table)
    for prefix, namespace in pairs:
        graph.store.bind(prefix, namespace, override=True)
    # rdflib allows one prefix per namespace, but Protégé's files often have both `:` and a named one.
    table.update(earlier | dict(pairs))


class Curies:
    """Reads what a curator may type for an IRI: a CURIE with one of the graphs' prefixes, or an OBO id."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        bound = {prefix: str(iri) for graph in reversed(graphs) for prefix, iri in graph.namespaces()}
        self._prefixes = {"obo": str(OBO), **bound}

    def readings(self, text: str) -> list[URIRef]:
        prefix, colon, local = text.partition(":")
        if not colon or re.search(r'[\s<>"{}|\\^`]', text):
            return [URIRef(text)] if isinstance(text, URIRef) else []
        expanded = [self._prefixes[prefix] + local] if prefix in self._prefixes else []
        return [URIRef(iri) for iri in (text, *expanded, f"{OBO}{prefix}_{local}")]
