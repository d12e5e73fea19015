"""The IRIs that ontokit reads and writes. Its own are defined in ontologies/ontokit.ttl."""

from collections.abc import Iterable

from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, Graph, Namespace, URIRef
from rdflib.term import Node

OK = Namespace("https://w3id.org/ontokit#")
OBO = Namespace("http://purl.obolibrary.org/obo/")
OBO_IN_OWL = Namespace("http://www.geneontology.org/formats/oboInOwl#")

LABELS = (RDFS.label, SKOS.prefLabel)
DEFINITIONS = (SKOS.definition, OBO.IAO_0000115, DCTERMS.description, RDFS.comment)
EXACT_SYNONYMS = (SKOS.altLabel, OBO_IN_OWL.hasExactSynonym, OBO.IAO_0000118)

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


def new_graph() -> Graph:
    """An empty graph that binds no prefix which a user's file might use differently."""
    return Graph(bind_namespaces="core")


def declare_annotation_property(graph: Graph, iri: URIRef) -> None:
    if not is_reserved(iri):
        graph.add((iri, RDF.type, OWL.AnnotationProperty))


def deprecated_in(graphs: Iterable[Graph]) -> set[Node]:
    found: set[Node] = set()
    for graph in graphs:
        flags = graph.subject_objects(OWL.deprecated)
        found.update(node for node, flag in flags if str(flag).lower() in ("true", "1"))
        found.update(graph.subjects(RDF.type, OWL.DeprecatedClass))
    return found
