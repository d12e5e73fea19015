"""The logical axioms of some graphs, without annotations and imports."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from rdflib import OWL, RDF, RDFS, SKOS, XSD, BNode, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from ontokit.graph.axioms import Axiom, Form, Link, Triple, axiom_of
from ontokit.graph.vocabulary import RESERVED
from ontokit.validation.facts import Fact, fact_of

SWRL = Namespace("http://www.w3.org/2003/11/swrl#")
_BUILT_IN = (*RESERVED, str(SWRL))

# An IRI, a blank node's number, or a literal's text, datatype and language.
Term = str | int | tuple[str, str, str]

_CLASS_AXIOMS = (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith, OWL.sameAs, OWL.differentFrom)
_DEFINITIONS = (
    *(OWL.intersectionOf, OWL.unionOf, OWL.complementOf, OWL.oneOf),  # on a named class, as in OWL 1
    *(OWL.disjointUnionOf, OWL.hasKey),
)
_PROPERTY_AXIOMS = (RDFS.domain, RDFS.range, OWL.propertyChainAxiom)
_PROPERTY_PAIRS = (RDFS.subPropertyOf, OWL.equivalentProperty, OWL.inverseOf, OWL.propertyDisjointWith)
_HARMLESS_TRAITS = (OWL.TransitiveProperty, OWL.SymmetricProperty, OWL.ReflexiveProperty)
_TRAITS = {
    *_HARMLESS_TRAITS,
    *(OWL.FunctionalProperty, OWL.InverseFunctionalProperty, OWL.AsymmetricProperty, OWL.IrreflexiveProperty),
}
_STANDALONE = {
    *(OWL.AllDisjointClasses, OWL.AllDisjointProperties, OWL.AllDifferent, OWL.NegativePropertyAssertion),
    SWRL.Imp,
}
_ANNOTATIONS = {RDFS.label, RDFS.comment, RDFS.seeAlso, RDFS.isDefinedBy, OWL.deprecated, OWL.versionInfo}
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

# Axioms made of these alone are true of a world with one thing that is everything.
_HARMLESS = {
    str(term)
    for term in (
        *(
            RDF.type,
            RDF.first,
            RDF.rest,
            RDF.List,
            RDFS.subClassOf,
            RDFS.subPropertyOf,
            RDFS.domain,
            RDFS.range,
        ),
        *(OWL.equivalentClass, OWL.equivalentProperty, OWL.inverseOf, OWL.propertyChainAxiom, OWL.sameAs),
        *(OWL.intersectionOf, OWL.unionOf, OWL.someValuesFrom, OWL.allValuesFrom, OWL.onProperty, OWL.Thing),
        *(OWL.Class, OWL.Restriction, OWL.ObjectProperty, OWL.NamedIndividual, RDFS.Class, *_HARMLESS_TRAITS),
    )
}
# With these, what is true of one individual can bear on another that is not linked to it.
_FAR_REACHING = {str(term) for term in (OWL.oneOf, OWL.hasValue, OWL.hasKey, OWL.topObjectProperty, SWRL.Imp)}


class Theory:
    """`facts` for the axioms that are simple, and `triples` for the OWL API to parse into all the others."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        self.triples: list[tuple[Term, Term, Term]] = []
        self.constrained: set[str] = set()  # the properties that `triples` say something about
        self.disjoint_groups: list[list[str]] = []
        self._graphs = graphs
        self._kinds = _property_kinds(graphs)
        self._mentioned: set[URIRef] = set()
        self._blanks: dict[tuple[int, Node], int] = {}
        self._facts: set[Fact] = set()

        links = [axiom for graph in graphs for axiom in self._read_axioms(graph)]
        constrained = sorted(self._mentioned & self._kinds.keys())
        self.constrained = set(map(str, constrained))
        for graph in graphs:
            for relation in constrained:
                links.extend(self._read_assertions(graph, relation))
        self._declare()
        self._facts.update(fact for link in links if (fact := fact_of(link, self.constrained)))
        self.facts = sorted(self._facts)
        self.is_far_reaching = any(term in _FAR_REACHING for triple in self.triples for term in triple)
        self.can_clash = not all(map(_is_harmless, self.triples))

    def _read_axioms(self, graph: Graph) -> Iterator[Axiom]:
        for predicate in _CLASS_AXIOMS:
            for subject, target in graph.subject_objects(predicate):
                yield from self._read_class_axiom(graph, (subject, predicate, target))
        for predicate in (SKOS.broader, SKOS.narrower):
            for subject, target in graph.subject_objects(predicate):
                if axiom := axiom_of(graph, subject, predicate, target):
                    yield axiom
        for predicate in _DEFINITIONS:
            for subject, target in graph.subject_objects(predicate):
                if isinstance(subject, URIRef):
                    self._keep(graph, (subject, predicate, target))
                    self._note_defining_parents(graph, subject, subject)
        for predicate in (*_PROPERTY_AXIOMS, *_PROPERTY_PAIRS):
            for subject, target in graph.subject_objects(predicate):
                ends = (subject, target) if predicate in _PROPERTY_PAIRS else (subject,)
                is_inverse_expression = predicate == OWL.inverseOf and isinstance(subject, BNode)
                if not is_inverse_expression and all(isinstance(e, BNode) or e in self._kinds for e in ends):
                    self._keep(graph, (subject, predicate, target))
        for subject, kind in graph.subject_objects(RDF.type):
            if not _is_built_in(kind) or kind == _NOTHING:
                yield from self._read_class_axiom(graph, (_named(subject), _TYPE, kind))
            elif kind in _TRAITS and (subject in self._kinds or isinstance(subject, BNode)):
                self._keep(graph, (subject, _TYPE, kind))
            elif kind in _STANDALONE:
                self._keep(graph, *_description(graph, subject))
                if kind == OWL.AllDisjointClasses:
                    self.disjoint_groups.append(_named_members(graph, subject, OWL.members))

    def _read_class_axiom(self, graph: Graph, triple: Triple) -> Iterator[Axiom]:
        subject, predicate, target = triple
        if isinstance(target, Literal) or (target == _THING and predicate == RDFS.subClassOf):
            return
        axiom = axiom_of(graph, *triple)
        if (
            axiom
            and not (_is_built_in(subject) or _is_built_in(axiom.link.object))
            and (axiom.form is Form.PLAIN or self._kinds.get(axiom.link.predicate) == _OBJECT_PROPERTY)
        ):
            yield axiom
            return
        self._keep(graph, triple)
        if isinstance(subject, URIRef) and predicate in (RDFS.subClassOf, OWL.equivalentClass):
            self._note_defining_parents(graph, subject, target)

    def _read_assertions(self, graph: Graph, relation: URIRef) -> Iterator[Axiom]:
        takes_literals = self._kinds[relation] == OWL.DatatypeProperty
        for subject, target in graph.subject_objects(relation):
            if isinstance(target, Literal) and takes_literals:
                self._keep(graph, (_named(subject), relation, target))
            elif not isinstance(target, Literal) and not takes_literals:
                yield Axiom(Link(_named(subject), relation, _named(target)))

    def _note_defining_parents(self, graph: Graph, subject: URIRef, definition: Node) -> None:
        if isinstance(definition, BNode) or definition == subject:
            for parent in _named_members(graph, definition, OWL.intersectionOf):
                self._facts.add(Fact("defined", str(subject), parent))

    def _keep(self, graph: Graph, *triples: Triple) -> None:
        """Add triples, and all that describes the blank nodes in them."""
        waiting = list(triples)

        def term(node: Node) -> Term:
            if isinstance(node, Literal):
                return (str(node), str(node.datatype or ""), node.language or "")
            if isinstance(node, URIRef):
                self._mentioned.add(node)
                return str(node)
            if (id(graph), node) not in self._blanks:
                self._blanks[id(graph), node] = len(self._blanks)
                waiting.extend(_description(graph, node))
            return self._blanks[id(graph), node]

        while waiting:
            subject, predicate, target = waiting.pop()
            self.triples.append((term(subject), term(predicate), term(target)))

    def _declare(self) -> None:
        """The OWL API drops axioms about undeclared names. To declare an individual a class too is harmless."""
        datatypes = {node for graph in self._graphs for node in _datatypes(graph, self._kinds)}
        for node in sorted(node for node in self._mentioned if not _is_built_in(node)):
            stated = {kind for graph in self._graphs for kind in graph.objects(node, _TYPE)}
            kinds = [kind for kind in (OWL.Class, OWL.NamedIndividual, SWRL.Variable) if kind in stated]
            if node in self._kinds:
                kinds.append(self._kinds[node])
            elif node in datatypes and OWL.Class not in stated:
                kinds.append(RDFS.Datatype)
            elif SWRL.Variable not in stated:
                kinds.append(OWL.Class)
            self.triples.extend((str(node), str(_TYPE), str(kind)) for kind in dict.fromkeys(kinds))


# Looking a term up in an rdflib namespace is too slow to do for each triple.
_TYPE, _THING, _NOTHING, _OBJECT_PROPERTY = RDF.type, OWL.Thing, OWL.Nothing, OWL.ObjectProperty


def _property_kinds(graphs: Sequence[Graph]) -> dict[Node, URIRef]:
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
        for trait in _TRAITS:
            values.update({node: values[node] for node in graph.subjects(RDF.type, trait)})
        for predicate in (RDFS.domain, OWL.propertyChainAxiom):
            values.update({node: values[node] for node in graph.subjects(predicate)})
        for predicate in (OWL.inverseOf, OWL.propertyDisjointWith):
            values.update({node: values[node] for pair in graph.subject_objects(predicate) for node in pair})
        for predicate in (RDFS.subPropertyOf, OWL.equivalentProperty):
            pairs.extend(graph.subject_objects(predicate))

    def is_open(node: Node) -> bool:
        return isinstance(node, URIRef) and not (node in kinds or node in annotations or _is_built_in(node))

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


def _datatypes(graph: Graph, kinds: dict[Node, URIRef]) -> Iterator[Node]:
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


def _is_built_in(node: Node) -> bool:
    return isinstance(node, URIRef) and str.startswith(node, _BUILT_IN)


def _is_harmless(triple: tuple[Term, Term, Term]) -> bool:
    terms = triple[:2] if triple[1:] == (str(RDF.rest), str(RDF.nil)) else triple
    return all(
        isinstance(term, int)
        or (isinstance(term, str) and (term in _HARMLESS or not term.startswith(_BUILT_IN)))
        for term in terms
    )


def _named(node: Node) -> URIRef:
    """Naming an anonymous individual changes no verdict."""
    return node if isinstance(node, URIRef) else URIRef(f"anonymous:{node}")


def _description(graph: Graph, node: Node) -> list[Triple]:
    return [
        (node, predicate, value)
        for predicate, value in graph.predicate_objects(node)
        if _is_built_in(predicate) and predicate not in _ANNOTATIONS and predicate != OWL.imports
    ]


def _named_members(graph: Graph, node: Node, predicate: URIRef) -> list[str]:
    with suppress(ValueError):  # a list that loops
        members = (member for head in graph.objects(node, predicate) for member in graph.items(head))
        return [str(member) for member in members if isinstance(member, URIRef) and not _is_built_in(member)]
    return []
