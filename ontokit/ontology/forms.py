"""What kind of entity an IRI is, and how an ontology spells a link between two of them."""

from collections.abc import Sequence

from rdflib import OWL, RDF, SKOS, Graph, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import Axiom, Form, Link
from ontokit.ontology.names import Kind
from ontokit.ontology.vocabulary import BETWEEN_CLASSES, CLASS_TYPES, INDIVIDUAL_TYPES, is_reserved

_TYPE = RDF.type
_RELATION_TYPES = {OWL.ObjectProperty, OWL.AnnotationProperty, RDF.Property}

FORMS_BY_KIND = {
    (Kind.CLASS, Kind.CLASS): Form.SOME,
    (Kind.CLASS, Kind.INDIVIDUAL): Form.VALUE,
    (Kind.INDIVIDUAL, Kind.CLASS): Form.MEMBER_SOME,
    (Kind.INDIVIDUAL, Kind.INDIVIDUAL): Form.PLAIN,
}


def kind_of(graphs: Sequence[Graph], node: Node) -> Kind | None:
    """None for what no link can hold, such as a data property or an ontology's header."""
    types = {kind for graph in graphs for kind in graph.objects(node, _TYPE)}
    if types.intersection(CLASS_TYPES):
        return Kind.CLASS
    if types & _RELATION_TYPES:
        return None if OWL.DatatypeProperty in types else Kind.RELATION
    if any(
        (node, up, None) in graph or (None, up, node) in graph for graph in graphs for up in BETWEEN_CLASSES
    ):
        return Kind.CLASS
    is_member = any(not isinstance(kind, URIRef) or not is_reserved(kind) for kind in types)
    return Kind.INDIVIDUAL if is_member or types.intersection(INDIVIDUAL_TYPES) else None


class Forms:
    """An object property takes the form that fits its two ends, unless the graphs use it otherwise."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        self._graphs = graphs
        self._plain: dict[URIRef, bool] = {}

    def axiom(self, link: Link) -> Axiom:
        if self.is_plain(link.predicate):
            return Axiom(link)
        subject, target = (kind_of(self._graphs, end) or Kind.CLASS for end in (link.subject, link.object))
        return Axiom(link, FORMS_BY_KIND.get((subject, target), Form.PLAIN))

    def is_plain(self, predicate: URIRef) -> bool:
        """Whether its links are single triples, even between classes."""
        if predicate not in self._plain:
            self._plain[predicate] = self._is_used_plainly(predicate)
        return self._plain[predicate]

    def _is_used_plainly(self, predicate: URIRef) -> bool:
        graphs = self._graphs
        if is_reserved(predicate) or str.startswith(predicate, str(SKOS)):
            return True
        restrictions = sum(1 for graph in graphs for _ in graph.subjects(OWL.onProperty, predicate))
        if not restrictions and not any((predicate, _TYPE, OWL.ObjectProperty) in graph for graph in graphs):
            return True
        heads = (head for graph in graphs for head in graph.subjects(predicate))
        return sum(kind_of(graphs, head) is Kind.CLASS for head in heads) > restrictions
