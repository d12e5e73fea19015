"""CURIEs: the short forms of IRIs.

The suggestions table uses a fixed set of prefixes (`shorten`, `expand`), so that it can be read back whatever
prefixes the ontology keeps. What a curator types is read with the ontology's prefixes as well (`Curies`).
"""

import re
from collections.abc import Iterable, Sequence

from rdflib import DCTERMS, OWL, PROV, RDF, RDFS, SKOS, XSD, Graph, URIRef

from ontokit.ontology.names import namespace_of
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL

# Part of the table's format: add to it, never change it.
PREFIXES = {
    "rdf": str(RDF),
    "rdfs": str(RDFS),
    "owl": str(OWL),
    "xsd": str(XSD),
    "skos": str(SKOS),
    "dcterms": str(DCTERMS),
    "prov": str(PROV),
    "obo": str(OBO),
    "oboInOwl": str(OBO_IN_OWL),
}


def shorten(iri: URIRef, subject: str = "") -> str:
    """The empty prefix stands for the namespace of `subject`. An IRI that fits no prefix stays whole.

    >>> shorten(RDFS.subClassOf), shorten(URIRef("http://x.org/o#part_of"), "http://x.org/o#wheel")
    ('rdfs:subClassOf', ':part_of')
    """
    namespace = namespace_of(iri)
    for prefix, known in (*PREFIXES.items(), ("", namespace_of(subject))):
        if namespace and known == namespace:
            return f"{prefix}:{iri[len(namespace) :]}"
    return str(iri)


def expand(text: str, subject: str = "") -> str:
    """
    >>> expand(":part_of", "http://x.org/o#wheel"), expand("<urn:x:y>")
    ('http://x.org/o#part_of', 'urn:x:y')
    """
    if text.startswith("<") and text.endswith(">"):
        return text[1:-1]
    prefix, colon, local = text.partition(":")
    if colon and not prefix:
        return namespace_of(subject) + local if subject else text
    # Spreadsheets capitalise the first letter of what is typed.
    known = PREFIXES.get(prefix[:1].lower() + prefix[1:])
    return known + local if known and colon else text


def obo_id(iri: str) -> str | None:
    """The id by which OBO files and curators call an IRI such as obo:GO_0008150.

    >>> obo_id("http://purl.obolibrary.org/obo/GO_0008150"), obo_id("http://x.org/o#wheel")
    ('GO:0008150', None)
    """
    found = re.fullmatch(r"([A-Za-z][A-Za-z0-9_]*)_([0-9]+)", iri[len(namespace_of(iri)) :])
    return f"{found[1]}:{found[2]}" if found else None


def bind_prefixes(graph: Graph, prefixes: Iterable[tuple[str, str]]) -> None:
    """Bind each (prefix, namespace), replacing what the prefix meant."""
    for prefix, namespace in prefixes:
        graph.store.bind(prefix, URIRef(namespace), override=True)


class Curies:
    """Reads what a curator may type for an IRI: a CURIE with one of the graphs' prefixes, or an OBO id."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        bound = {prefix: str(iri) for graph in reversed(graphs) for prefix, iri in graph.namespaces()}
        self._prefixes = PREFIXES | bound

    def readings(self, text: str) -> list[URIRef]:
        prefix, colon, local = text.partition(":")
        if not colon or re.search(r'[\s<>"{}|\\^`]', text):
            return [URIRef(text)] if isinstance(text, URIRef) else []
        expanded = [self._prefixes[prefix] + local] if prefix in self._prefixes else []
        return [URIRef(iri) for iri in (text, *expanded, f"{OBO}{prefix}_{local}")]
