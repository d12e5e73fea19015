"""The IRIs that ontokit reads and writes. Its own are defined in ontologies/ontokit.ttl.

Those for labels, definitions and synonyms are in `labels`.
"""

from collections.abc import Iterator

from rdflib import DC, DCTERMS, OWL, PROV, RDF, RDFS, SKOS, Graph, IdentifiedNode, Namespace, URIRef
from rdflib.plugins.stores.memory import Memory

OK = Namespace("https://w3id.org/ontokit#")
OBO = Namespace("http://purl.obolibrary.org/obo/")
OBO_IN_OWL = Namespace("http://www.geneontology.org/formats/oboInOwl#")
SKOS_XL = Namespace("http://www.w3.org/2008/05/skos-xl#")

HIERARCHIES = (RDFS.subClassOf, SKOS.broader)
CLASS_TYPES = (OWL.Class, RDFS.Class, SKOS.Concept)
BETWEEN_CLASSES = (*HIERARCHIES, SKOS.narrower)  # whatever these link is a class, declared or not
INDIVIDUAL_TYPES = (OWL.NamedIndividual, OWL.Thing)
SYMMETRIC = (OWL.equivalentClass, OWL.disjointWith, OWL.sameAs, OWL.differentFrom, SKOS.related)

# Relation names, as users and the challenge spell them, that OWL itself defines.
LOGICAL_RELATIONS: dict[str, URIRef] = {
    "equivalentClass": OWL.equivalentClass,
    "disjointWith": OWL.disjointWith,
    "sameAs": OWL.sameAs,
}
# Links that OBO ontologies state as annotations.
ANNOTATION_RELATIONS: dict[str, URIRef] = {
    "seeAlso": RDFS.seeAlso,
    "term replaced by": OBO.IAO_0100001,
    "consider": OBO_IN_OWL.consider,
    "database_cross_reference": OBO_IN_OWL.hasDbXref,
    "has obsolescence reason": OBO.IAO_0000231,
    "never in taxon": OBO.RO_0002161,
    "present in taxon": OBO.RO_0002175,
}

# OWL 2 DL forbids declaring, or learning about, what these namespaces hold.
RESERVED = (str(OWL), str(RDF), str(RDFS), "http://www.w3.org/2001/XMLSchema#")


def is_reserved(iri: URIRef) -> bool:
    return str.startswith(iri, RESERVED)


_DESCRIBING = (*RESERVED, *map(str, (OK, SKOS, SKOS_XL, DC, DCTERMS, OBO_IN_OWL)))
_DESCRIBING_TERMS = {OBO.IAO_0000115, OBO.IAO_0000118, OBO.IAO_0000119, PROV.Activity, PROV.used}
_DESCRIBING_TERMS |= {PROV.wasAssociatedWith, PROV.wasGeneratedBy}
_ANNOTATION_LINKS = set(ANNOTATION_RELATIONS.values()) - {RDFS.seeAlso}


def is_bookkeeping(node: object) -> bool:
    """Whether it is a term for describing ontologies and runs, not a part of any ontology's subject.

    The links of `ANNOTATION_RELATIONS` are not, since they can be learned.
    """
    if not isinstance(node, URIRef) or node in _ANNOTATION_LINKS:
        return False
    return node in _DESCRIBING_TERMS or str.startswith(node, _DESCRIBING)


class _Store(Memory):
    """rdflib keeps one prefix for a namespace, but Protégé's files often have both `:` and a named one."""

    def __init__(self) -> None:
        super().__init__()
        self._bound: dict[str, URIRef] = {}

    def bind(self, prefix: str, namespace: URIRef, override: bool = True) -> None:
        if override or (prefix not in self._bound and self.prefix(namespace) is None):
            self._bound.pop(prefix, None)
            self._bound[prefix] = namespace

    def namespace(self, prefix: str) -> URIRef | None:
        return self._bound.get(prefix)

    def prefix(self, namespace: URIRef) -> str | None:
        return next((prefix for prefix, iri in reversed(self._bound.items()) if iri == namespace), None)

    def namespaces(self) -> Iterator[tuple[str, URIRef]]:
        return iter(list(self._bound.items()))


def new_graph(identifier: IdentifiedNode | None = None, base: str | None = None) -> Graph:
    """An empty graph that binds no prefix which a user's file might use differently."""
    return Graph(_Store(), identifier, base=base, bind_namespaces="core")
