"""Predicates as CURIEs that can be read back from the table alone, whatever prefixes the ontology keeps."""

from rdflib import DCTERMS, OWL, PROV, RDF, RDFS, SKOS, XSD, URIRef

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
