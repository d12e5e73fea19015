"""What kind of thing a name is, also where an ontology does not declare it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rdflib import OWL, RDF, RDFS, XSD, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from ontokit.ontology.vocabulary import RESERVED

SWRL = Namespace("http://www.w3.org/2003/11/swrl#")
BUILT_IN = (*RESERVED, str(SWRL))

HARMLESS_TRAITS = (OWL.TransitiveProperty, OWL.SymmetricProperty, OWL.ReflexiveProperty)
TRAITS = {
    *HARMLESS_TRAITS,
    *(OWL.FunctionalProperty, OWL.InverseFunctionalProperty, OWL.AsymmetricProperty, OWL.IrreflexiveProperty),
}
_EXTREMES = {OWL.topObjectProperty, OWL.bottomObjectProperty, OWL.topDataProperty, OWL.bottomDataProperty}
_DATATYPES = {
    RDFS.Literal,
    RDF.PlainLiteral,
    RDF.langString,
    RDF.XMLLiteral,
    RDF.HTML,
    OWL.real,
    OWL.rational,
}
_FILLERS = (OWL.someValuesFrom, OWL.allValuesFrom, OWL.hasValue, OWL.onDataRange)


def is_built_in(node: Node) -> bool:
    return isinstance(node, URIRef) and str.startswith(node, BUILT_IN)


def property_kinds(graphs: Sequence[Graph]) -> dict[Node, URIRef]:
    """Object or data, for each property with a logical meaning: as declared, or else as it is used."""
    kinds: dict[Node, URIRef] = {
        node: OWL.DatatypeProperty if "Data" in node else OWL.ObjectProperty for node in _EXTREMES
    }
    annotations: set[Node] = set()
    values: dict[Node, list[tuple[Graph, Node]]] = defaultdict(list)
    pairs: list[tuple[Node, Node]] = []
    for graph in graphs:
        annotations.update(graph.subjects(RDF.type, OWL.AnnotationProperty))
        for kind in (OWL.DatatypeProperty, OWL.ObjectProperty):
            kinds.update(dict.fromkeys(graph.subjects(RDF.type, kind), kind))
    for graph in graphs:
        for restriction, node in graph.subject_objects(OWL.onProperty):
            if node not in kinds:
                values[node] += [
                    (graph, v) for filler in _FILLERS for v in graph.objects(restriction, filler)
                ]
        for node, value in graph.subject_objects(RDFS.range):
            values[node].append((graph, value))
        for trait in TRAITS:
            values.update({node: values[node] for node in graph.subjects(RDF.type, trait)})
        for predicate in (RDFS.domain, OWL.propertyChainAxiom):
            values.update({node: values[node] for node in graph.subjects(predicate)})
        for predicate in (OWL.inverseOf, OWL.propertyDisjointWith):
            values.update({node: values[node] for pair in graph.subject_objects(predicate) for node in pair})
        for predicate in (RDFS.subPropertyOf, OWL.equivalentProperty):
            pairs.extend(graph.subject_objects(predicate))

    def is_open(node: Node) -> bool:
        return isinstance(node, URIRef) and not (node in kinds or node in annotations or is_built_in(node))

    for node in filter(is_open, values):
        seen = values[node] or [(graph, value) for graph in graphs for value in graph.objects(None, node)]
        kinds[node] = OWL.DatatypeProperty if any(_is_data(*pair) for pair in seen) else OWL.ObjectProperty
    neighbours = defaultdict(list)
    for first, second in sorted(pairs, key=str):
        neighbours[first].append(second)
        neighbours[second].append(first)
    reached = [node for node in neighbours if node in kinds]
    for node in reached:
        for other in filter(is_open, neighbours[node]):
            kinds[other] = kinds[node]
            reached.append(other)
    return kinds


def datatypes_in(graph: Graph, kinds: dict[Node, URIRef]) -> Iterator[Node]:
    yield from graph.subjects(RDF.type, RDFS.Datatype)
    for relation in (node for node, kind in kinds.items() if kind == OWL.DatatypeProperty):
        yield from graph.objects(relation, RDFS.range)
        for restriction in graph.subjects(OWL.onProperty, relation):
            yield from (value for filler in _FILLERS for value in graph.objects(restriction, filler))


def _is_data(graph: Graph, node: Node) -> bool:
    return (
        isinstance(node, Literal)
        or node in _DATATYPES
        or str(node).startswith(str(XSD))
        or (node, RDF.type, RDFS.Datatype) in graph
    )
