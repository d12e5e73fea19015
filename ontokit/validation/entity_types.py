"""Which names are object properties, data properties and datatypes: as declared, or else as they are used."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from rdflib import OWL, RDF, RDFS, XSD, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from ontokit.ontology.vocabulary import RESERVED

SWRL = Namespace("http://www.w3.org/2003/11/swrl#")
_BUILT_IN = (*RESERVED, str(SWRL))

# As the functional syntax spells them in its constructors.
OBJECT, DATA = "Object", "Data"
PUNNED = "both"  # which OWL 2 DL forbids

CHARACTERISTICS: dict[Node, str] = {
    OWL[f"{name}Property"]: name
    for name in (
        *("Functional", "InverseFunctional", "Transitive", "Symmetric"),
        *("Asymmetric", "Reflexive", "Irreflexive"),
    )
}
EXTREME_PROPERTIES = {
    OWL.topObjectProperty: OBJECT,
    OWL.bottomObjectProperty: OBJECT,
    OWL.topDataProperty: DATA,
    OWL.bottomDataProperty: DATA,
}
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
_XSD = str(XSD)


def is_built_in(node: Node) -> bool:
    return isinstance(node, URIRef) and str.startswith(node, _BUILT_IN)


class EntityTypes:
    def __init__(self, graphs: Sequence[Graph]) -> None:
        def declared(kind: URIRef) -> set[Node]:
            return {node for graph in graphs for node in graph.subjects(RDF.type, kind)}

        self.classes = declared(OWL.Class)
        self.annotations = declared(OWL.AnnotationProperty)
        self.variables = declared(SWRL.Variable)
        self._datatypes = _DATATYPES | declared(RDFS.Datatype) | declared(OWL.DataRange)
        for graph in graphs:
            self._datatypes.update(graph.subjects(OWL.onDatatype))
        objects, data = declared(OWL.ObjectProperty), declared(OWL.DatatypeProperty)
        # Only those that have a logical meaning.
        self.properties: dict[Node, str] = {
            **dict.fromkeys(objects, OBJECT),
            **dict.fromkeys(data, DATA),
            **dict.fromkeys(objects & data, PUNNED),
        }
        self.properties.update(EXTREME_PROPERTIES.items())
        self._add_by_use(graphs)
        self._add_by_kinship(graphs)

    def is_datatype(self, node: Node) -> bool:
        return node in self._datatypes or (isinstance(node, URIRef) and str.startswith(node, _XSD))

    def _is_undeclared(self, node: Node) -> bool:
        is_known = node in self.properties or node in self.annotations or is_built_in(node)
        return isinstance(node, URIRef) and not is_known

    def _add_by_use(self, graphs: Sequence[Graph]) -> None:
        fillers: dict[Node, list[Node]] = defaultdict(list)
        for graph in graphs:
            for restriction, node in graph.subject_objects(OWL.onProperty):
                if self._is_undeclared(node):
                    fillers[node] += [v for filler in _FILLERS for v in graph.objects(restriction, filler)]
            for node, value in graph.subject_objects(RDFS.range):
                fillers[node].append(value)
            used = [
                *(node for kind in CHARACTERISTICS for node in graph.subjects(RDF.type, kind)),
                *graph.subjects(RDFS.domain),
                *graph.subjects(OWL.propertyChainAxiom),
                *graph.objects(None, OWL.assertionProperty),
                *graph.objects(None, SWRL.propertyPredicate),
            ]
            for predicate in (OWL.inverseOf, OWL.propertyDisjointWith):
                used += [node for pair in graph.subject_objects(predicate) for node in pair]
            groups = graph.subjects(RDF.type, OWL.AllDisjointProperties)
            lists = [head for group in groups for head in graph.objects(group, OWL.members)]
            for head in (
                *lists,
                *graph.objects(None, OWL.hasKey),
                *graph.objects(None, OWL.propertyChainAxiom),
            ):
                with suppress(ValueError):  # a list that loops
                    used += graph.items(head)
            fillers.update({node: fillers[node] for node in used})
        for node in filter(self._is_undeclared, fillers):
            seen = fillers[node] or [value for graph in graphs for value in graph.objects(None, node)]
            is_data = any(isinstance(value, Literal) or self.is_datatype(value) for value in seen)
            self.properties[node] = DATA if is_data else OBJECT

    def _add_by_kinship(self, graphs: Sequence[Graph]) -> None:
        neighbours = defaultdict(list)
        links = (RDFS.subPropertyOf, OWL.equivalentProperty)
        for first, second in sorted(
            (pair for g in graphs for p in links for pair in g.subject_objects(p)), key=str
        ):
            neighbours[first].append(second)
            neighbours[second].append(first)
        reached = [node for node in neighbours if node in self.properties]
        for node in reached:
            for other in filter(self._is_undeclared, neighbours[node]):
                self.properties[other] = self.properties[node]
                reached.append(other)
