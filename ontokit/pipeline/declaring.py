"""Declare what new triples use, as OWL 2 DL demands, and never as a second kind of property."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain

from rdflib import OWL, RDF, RDFS, SKOS, Graph, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import Triple
from ontokit.ontology.vocabulary import OBO_IN_OWL, declare_annotation_property, is_reserved

_TYPE = RDF.type
_LOGICAL_PROPERTIES = (OWL.ObjectProperty, OWL.DatatypeProperty)
_PROPERTIES = (*_LOGICAL_PROPERTIES, OWL.AnnotationProperty)
_SKOS_LINKS = (SKOS.broader, SKOS.related, SKOS.inScheme)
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


def declare_uses(target: Graph, triples: Iterable[Triple], known: Sequence[Graph]) -> None:
    """Declare in `target` the entities of `triples`, as the `known` graphs do or else as they are used."""
    used: dict[URIRef | None, set[Node]] = defaultdict(set)
    predicates = set()
    for subject, predicate, value in triples:
        predicates.add(predicate)
        if kinds := _USES.get(predicate):
            used[kinds[0]].add(subject)
            used[kinds[1]].add(value)
    used.pop(None, None)
    for predicate in predicates:
        declared = (kind for kind in _PROPERTIES if any((predicate, _TYPE, kind) in graph for graph in known))
        used[next(declared, OWL.ObjectProperty if predicate in _SKOS_LINKS else OWL.AnnotationProperty)].add(
            predicate
        )
    for kind, nodes in used.items():
        if rival := _RIVALS.get(kind):
            nodes.difference_update(node for graph in known for node in graph.subjects(_TYPE, rival))
        for node in nodes:
            if isinstance(node, URIRef) and not is_reserved(node) and kind:
                target.add((node, _TYPE, kind))


def avoid_punning(graph: Graph, given: Sequence[Graph]) -> None:
    """Move new annotations off any property that the `given` ontologies use in their logic."""

    def is_new(triple: Triple) -> bool:
        return not any(triple in source for source in given)

    for annotation in list(graph.subjects(_TYPE, OWL.AnnotationProperty)):
        declaration = (annotation, _TYPE, OWL.AnnotationProperty)
        if is_new(declaration) and not may_annotate(given, annotation):
            graph.remove(declaration)
            spare = OBO_IN_OWL.hasExactSynonym if annotation == SKOS.altLabel else RDFS.comment
            declare_annotation_property(graph, spare)
            uses = chain(
                graph.triples((None, annotation, None)),
                graph.triples((None, OWL.annotatedProperty, annotation)),
            )
            for subject, predicate, value in list(filter(is_new, uses)):
                graph.remove((subject, predicate, value))
                graph.add((subject, spare, value) if predicate == annotation else (subject, predicate, spare))
