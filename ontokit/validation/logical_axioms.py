"""The logical axioms of some graphs, without annotations and imports.

Simple axioms, between named entities, are the bulk of any ontology and all that is ever learned. They are
kept as flat tuples, which the told hierarchy and the reduction work on. All others are complex axioms.
"""

import sys
from collections.abc import Callable, Container, Iterator, Sequence
from typing import NamedTuple

from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import Axiom, Form, Link, Triple, axiom_of
from ontokit.ontology.index import implied_link
from ontokit.ontology.labels import hierarchy_properties
from ontokit.validation.entity_types import (
    CHARACTERISTICS,
    OBJECT,
    SWRL,
    EntityTypes,
    is_built_in,
)
from ontokit.validation.expressions import (
    CONCEPT,
    INDIVIDUAL,
    NOTHING,
    THING,
    Expression,
    Unreadable,
    is_individual,
    manchester,
    names_in,
    walk,
)
from ontokit.validation.rdf_mapping import CONSTRUCTORS, PROPERTY_PAIRS, AxiomReader, named

SYMMETRIC = frozenset({"equivalent", "disjoint", "same", "different", "associated"})
NEGATIVE = frozenset({"disjoint", "different"})
ONLY_TOLD = frozenset({"broader", "associated", "defined", "inferred"})  # not for the reasoners
_CONSTRUCTORS = {
    "sub": "SubClassOf",
    "equivalent": "EquivalentClasses",
    "disjoint": "DisjointClasses",
    "same": "SameIndividual",
    "different": "DifferentIndividuals",
    **{kind: kind.title() for kind in ONLY_TOLD},
}


class SimpleAxiom(NamedTuple):
    kind: str
    subject: str
    object: str
    relation: str = ""

    @property
    def names(self) -> list[str]:
        return [self.subject, self.object]

    @property
    def expression(self) -> Expression:
        kind, subject, target, relation = self
        if kind in _CONSTRUCTORS:
            return (_CONSTRUCTORS[kind], subject, target)
        if kind == "related":
            return ("ObjectPropertyAssertion", relation, subject, target)
        if kind in ("type", "member-some"):
            return ("ClassAssertion", self.target, subject)
        return ("SubClassOf", subject, self.target)

    @property
    def target(self) -> Expression:
        """The class that it puts its subject in."""
        if not self.relation:
            return self.object
        constructor = "ObjectHasValue" if self.kind in ("value", "related") else "ObjectSomeValuesFrom"
        return (constructor, self.relation, self.object)

    def text(self, label: Callable[[str], str]) -> str:
        return manchester(self.expression, label)


class ComplexAxiom:
    def __init__(self, expression: Expression) -> None:
        self.expression = expression
        self.names = names_in(expression)
        self.constructors = {part[0] for part in walk(expression) if isinstance(part, tuple)}

    @property
    def about(self) -> list[str]:
        """The names whose members it constrains."""
        constructor, *operands = self.expression
        if constructor == "EquivalentClasses":
            return [operand for operand in operands if isinstance(operand, str)] or self.names
        if constructor.endswith("Assertion"):
            return list(filter(is_individual, self.names))
        is_directed = constructor.startswith("Sub") or constructor.endswith(("Domain", "Range", "Definition"))
        return names_in(operands[0]) if is_directed else self.names


# The kind of axiom, and the marks on its subject and object.
_BY_PREDICATE = {
    RDFS.subClassOf: ("sub", "", ""),
    OWL.equivalentClass: ("equivalent", "", ""),
    OWL.disjointWith: ("disjoint", "", ""),
    RDF.type: ("type", INDIVIDUAL, ""),
    OWL.sameAs: ("same", INDIVIDUAL, INDIVIDUAL),
    OWL.differentFrom: ("different", INDIVIDUAL, INDIVIDUAL),
    SKOS.broader: ("broader", CONCEPT, CONCEPT),
    SKOS.related: ("associated", CONCEPT, CONCEPT),
}
_BY_FORM = {
    Form.SOME: ("some", "", ""),
    Form.VALUE: ("value", "", INDIVIDUAL),
    Form.MEMBER_SOME: ("member-some", INDIVIDUAL, ""),
    Form.PLAIN: ("related", INDIVIDUAL, INDIVIDUAL),
}


def simple_axiom(axiom: Axiom, constrained: Container[str]) -> SimpleAxiom | None:
    """None if it has no consequences: an annotation, or a value of a property that is not `constrained`."""
    subject, predicate, target = axiom.link
    relation = ""
    if axiom.form is Form.PLAIN and predicate in _BY_PREDICATE:
        kind, subject_mark, object_mark = _BY_PREDICATE[predicate]
    else:
        kind, subject_mark, object_mark = _BY_FORM[axiom.form]
        relation = sys.intern(str(predicate))
        if object_mark and relation not in constrained:
            return None
    first, second = sys.intern(f"{subject_mark}{subject}"), sys.intern(f"{object_mark}{target}")
    if kind in SYMMETRIC and second < first:
        first, second = second, first
    return SimpleAxiom(kind, first, second, relation)


_CLASS_AXIOMS = (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith, OWL.sameAs, OWL.differentFrom)
_OTHER_AXIOMS = (
    *(OWL.disjointUnionOf, OWL.hasKey, OWL.propertyChainAxiom),
    *(OWL.members, OWL.distinctMembers, OWL.assertionProperty, SWRL.head),
)
# Looking a term up in an rdflib namespace is too slow to do for each triple.
_TYPE, _THING, _NOTHING, _SUBCLASS_OF = RDF.type, OWL.Thing, OWL.Nothing, RDFS.subClassOf
_OWL_AND_RDFS = {*dir(OWL), *dir(RDFS)}
_TOP_PROPERTIES = (OWL.topObjectProperty, OWL.topDataProperty)


class LogicalAxioms:
    def __init__(self, graphs: Sequence[Graph]) -> None:
        self.inert: set[Axiom] = set()  # stated, but without consequences
        self._types = EntityTypes(graphs)
        self._expressions: set[Expression] = set()
        self._links: list[Axiom] = []
        readers = [(graph, AxiomReader(graph, self._types)) for graph in graphs]
        for graph, reader in readers:
            for triple in self._main_triples(graph):
                self._read(graph, reader, triple)
        self._links += map(Axiom, concept_links(graphs))
        mentioned = {name for expression in self._expressions for name in names_in(expression)}
        # The properties that a complex axiom says something about. Only their values matter.
        self.constrained = mentioned & set(map(str, self._types.properties))
        for graph, reader in readers:
            for relation in map(URIRef, self.constrained):
                for subject, target in graph.subject_objects(relation):
                    self._read_assertion(reader, (named(subject), relation, target))

        expressions = sorted(self._expressions, key=repr)
        self.unreadable = [expression for expression in expressions if isinstance(expression, Unreadable)]
        self.complex = [
            ComplexAxiom(expression) for expression in expressions if isinstance(expression, tuple)
        ]
        self.disjoint_groups = [_classes(each) for each in expressions if _is_made_by("AllDisjoint", each)]
        simple = {axiom for each in self.complex for axiom in _defining_parents(each.expression)}
        for link in self._links:
            if axiom := simple_axiom(link, self.constrained):
                simple.add(axiom)
            else:
                self.inert.add(link)
        self.simple = sorted(simple)

    def _main_triples(self, graph: Graph) -> Iterator[Triple]:
        properties = self._types.properties
        predicate: Node
        for predicate in (*_CLASS_AXIOMS, *_OTHER_AXIOMS):
            for subject, target in graph.subject_objects(predicate):
                if target != _THING or predicate != _SUBCLASS_OF:
                    yield subject, predicate, target
        for constructor in CONSTRUCTORS:
            yield from (t for t in graph.triples((None, constructor, None)) if isinstance(t[0], URIRef))
        for predicate in (RDFS.domain, RDFS.range, *PROPERTY_PAIRS):
            for subject, target in graph.subject_objects(predicate):
                is_inverse_expression = predicate == OWL.inverseOf and isinstance(subject, BNode)
                ends = (subject, target) if predicate in PROPERTY_PAIRS else (subject,)
                is_logical = all(isinstance(end, BNode) or end in properties for end in ends)
                is_trivial = predicate == RDFS.subPropertyOf and target in _TOP_PROPERTIES
                if is_logical and not is_inverse_expression and not is_trivial:
                    yield subject, predicate, target
        for subject, kind in graph.subject_objects(_TYPE):
            if not is_built_in(kind) or kind == _NOTHING:
                yield named(subject), _TYPE, kind
            elif kind in CHARACTERISTICS:
                yield subject, _TYPE, kind
        yield from (t for link in (RDF.first, RDF.rest) for t in graph.triples((RDF.nil, link, None)))
        for misspelt in filter(_is_misspelt, set(graph.predicates())):
            yield from (t for t in graph.triples((None, misspelt, None)) if not isinstance(t[2], Literal))

    def _read(self, graph: Graph, reader: AxiomReader, triple: Triple) -> None:
        subject, predicate, target = triple
        is_between_names = isinstance(subject, URIRef) and isinstance(target, URIRef)
        if (
            is_between_names
            and predicate in _BY_PREDICATE
            and self._is_plain(subject)
            and self._is_plain(target)
        ):
            self._links.append(Axiom(Link(subject, predicate, target)))  # type: ignore[arg-type]
            return
        expression = reader.axiom(triple)
        match expression:
            case ("SubClassOf", str(), ("ObjectSomeValuesFrom" | "ObjectHasValue", str(), str())) | (
                "ClassAssertion",
                ("ObjectSomeValuesFrom", str(), str()),
                str(),
            ) if (axiom := axiom_of(graph, *triple)) and all(map(self._is_plain, axiom.link)):
                self._links.append(axiom)
            case _:
                self._expressions.add(expression)

    def _is_plain(self, node: Node) -> bool:
        return not is_built_in(node) and not self._types.is_datatype(node)

    def _read_assertion(self, reader: AxiomReader, triple: Triple) -> None:
        subject, relation, target = triple
        if self._types.properties[relation] == OBJECT and not isinstance(target, Literal):
            self._links.append(Axiom(Link(named(subject), named(relation), named(target))))
            return
        expression = reader.axiom(triple)
        if not isinstance(expression, Unreadable) or relation not in self._types.annotations:
            self._expressions.add(expression)


def concept_links(graphs: Sequence[Graph]) -> Iterator[Link]:
    """The links of a thesaurus, by skos:related and by skos:broader, however the ontology spells that."""
    upward = hierarchy_properties(graphs)
    for predicate in (SKOS.related, *(iri for iri, meaning in upward.items() if meaning != _SUBCLASS_OF)):
        for subject, target in (pair for graph in graphs for pair in graph.subject_objects(predicate)):
            if isinstance(subject, URIRef) and isinstance(target, URIRef):
                yield implied_link(Link(subject, predicate, target), upward)


def _is_misspelt(predicate: Node) -> bool:
    """Such as `owl:disjointwith` or `owl:subClassOf`."""
    return str(predicate).startswith((str(OWL), str(RDFS))) and predicate not in _OWL_AND_RDFS


def _is_made_by(constructor: str, expression: Expression) -> bool:
    return isinstance(expression, tuple) and expression[0] == constructor


def _classes(expression: Expression) -> list[str]:
    return [part for part in expression[1:] if isinstance(part, str) and part not in (THING, NOTHING)]


def _defining_parents(expression: Expression) -> Iterator[SimpleAxiom]:
    match expression:
        case ("SubClassOf" | "EquivalentClasses", str() as name, ("ObjectIntersectionOf", *_) as definition):
            yield from (SimpleAxiom("defined", name, parent) for parent in _classes(definition))
