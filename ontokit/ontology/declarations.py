"""Declare what changes use, as OWL 2 DL demands, and never as a second kind of property."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from rdflib import OWL, RDF, RDFS, SKOS, Graph, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import Triple
from ontokit.ontology.changes import ChangeSet
from ontokit.ontology.labels import hierarchy_properties
from ontokit.ontology.vocabulary import OBO_IN_OWL, is_reserved

_TYPE = RDF.type
_LOGICAL_PROPERTIES = (OWL.ObjectProperty, OWL.DatatypeProperty)
_PROPERTIES = (*_LOGICAL_PROPERTIES, OWL.AnnotationProperty)
_SKOS_LINKS = (SKOS.related, SKOS.inScheme)
# The triples of a merged ontology can restrict data as well.
_RIVALS: dict[URIRef | None, URIRef] = {OWL.Class: RDFS.Datatype, OWL.ObjectProperty: OWL.DatatypeProperty}
# What a predicate makes of its subject and of its object.
_USES: dict[Node, tuple[URIRef | None, URIRef]] = {
    _TYPE: (None, OWL.Class),
    RDFS.subClassOf: (OWL.Class, OWL.Class),
    OWL.equivalentClass: (OWL.Class, OWL.Class),
    OWL.disjointWith: (OWL.Class, OWL.Class),
    OWL.sameAs: (OWL.NamedIndividual, OWL.NamedIndividual),
    OWL.onProperty: (None, OWL.ObjectProperty),
    OWL.someValuesFrom: (None, OWL.Class),
    OWL.hasValue: (None, OWL.NamedIndividual),
}


def may_annotate(graphs: Sequence[Graph], annotation: Node) -> bool:
    """Not if the ontology has it as an object or data property, or as the parent of one."""
    kin = [
        annotation,
        *(child for graph in graphs for child in graph.subjects(RDFS.subPropertyOf, annotation)),
    ]
    return not any(
        (node, _TYPE, kind) in graph for node in kin for kind in _LOGICAL_PROPERTIES for graph in graphs
    )


def declarations_for(triples: Iterable[Triple], known: Sequence[Graph]) -> list[Triple]:
    """Declarations of the entities of `triples`, as the `known` graphs have them or else as they are used."""
    used: dict[URIRef | None, set[Node]] = defaultdict(set)
    predicates = set()
    for subject, predicate, value in triples:
        predicates.add(predicate)
        if kinds := _USES.get(predicate):
            used[kinds[0]].add(subject)
            used[kinds[1]].add(value)
    links = {*_SKOS_LINKS, *hierarchy_properties(known)}
    for predicate in predicates:
        declared = (kind for kind in _PROPERTIES if any((predicate, _TYPE, kind) in graph for graph in known))
        usual = OWL.ObjectProperty if predicate in links else OWL.AnnotationProperty
        used[next(declared, usual)].add(predicate)
    for kind, rival in _RIVALS.items():
        used[kind].difference_update(node for graph in known for node in graph.subjects(_TYPE, rival))
    found = (
        (node, _TYPE, kind)
        for kind, nodes in used.items()
        for node in nodes
        if kind and isinstance(node, URIRef) and not is_reserved(node)
    )
    return sorted(found, key=lambda triple: (str(triple[0]), str(triple[2])))


def without_punning(changes: ChangeSet, given: Sequence[Graph]) -> ChangeSet:
    """Move new annotations off any property that the `given` ontologies use in their logic."""

    def is_new(triple: Triple) -> bool:
        return not any(triple in graph for graph in given)

    declaration = (_TYPE, OWL.AnnotationProperty)
    declared = (triple for triple in changes.added if triple[1:] == declaration)
    spares: dict[Node, URIRef] = {
        triple[0]: OBO_IN_OWL.hasExactSynonym if triple[0] == SKOS.altLabel else RDFS.comment
        for triple in declared
        if is_new(triple) and not may_annotate(given, triple[0])
    }

    def moved(triple: Triple) -> Triple | None:
        if spares.keys().isdisjoint(triple) or not is_new(triple):
            return triple
        subject, predicate, value = (spares.get(part, part) for part in triple)
        return None if subject == RDFS.comment else (subject, predicate, value)

    return changes.rewritten(moved) if spares else changes
