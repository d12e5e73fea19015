"""Declare what new triples use, as OWL 2 DL demands, and never as a second kind of property."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from rdflib import OWL, RDF, RDFS, SKOS, Graph, URIRef
from rdflib.term import Node

from ontokit.graph.axioms import Triple
from ontokit.graph.vocabulary import is_reserved

_TYPE = RDF.type
_LOGICAL_PROPERTIES = (OWL.ObjectProperty, OWL.DatatypeProperty)
_PROPERTIES = (*_LOGICAL_PROPERTIES, OWL.AnnotationProperty)
_SKOS_LINKS = (SKOS.broader, SKOS.related, SKOS.inScheme)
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
    return not any((annotation, _TYPE, kind) in graph for graph in graphs for kind in _LOGICAL_PROPERTIES)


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
        for node in nodes:
            if isinstance(node, URIRef) and not is_reserved(node) and kind and _fits(node, kind, known):
                target.add((node, _TYPE, kind))


def _fits(node: URIRef, kind: URIRef, known: Sequence[Graph]) -> bool:
    """The triples of a merged ontology can restrict data as well."""
    rival = {OWL.Class: RDFS.Datatype, OWL.ObjectProperty: OWL.DatatypeProperty}.get(kind)
    return not rival or not any((node, _TYPE, rival) in graph for graph in known)


def undo_punning(graph: Graph, given: Graph | None, imports: Graph) -> None:
    """Withdraw ontokit's declaration of an annotation property that the ontology has as another kind."""
    for annotation in list(graph.subjects(_TYPE, OWL.AnnotationProperty)):
        declaration = (annotation, _TYPE, OWL.AnnotationProperty)
        if not may_annotate([graph, imports], annotation) and (given is None or declaration not in given):
            graph.remove(declaration)
