"""From triples to OWL 2 axioms, after "OWL 2 Mapping to RDF Graphs" (W3C, 2012).

It forgives what has only one reading, such as a union that lacks `a owl:Class`. Whatever else looks logical
but is not OWL 2 DL is kept as an `Unreadable`, of the smallest part that is at fault, and is never dropped.
"""

from collections import defaultdict
from contextlib import suppress

from rdflib import OWL, RDF, RDFS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import Triple
from ontokit.validation.entity_types import CHARACTERISTICS, DATA, OBJECT, SWRL, EntityTypes, is_built_in
from ontokit.validation.expressions import (
    ANONYMOUS,
    INDIVIDUAL,
    NOTHING,
    THING,
    Expression,
    Keyword,
    Unreadable,
    Value,
)

_BOOLEANS: dict[Node, str] = {OWL.intersectionOf: "IntersectionOf", OWL.unionOf: "UnionOf"}
_QUANTIFIERS: dict[Node, str] = {OWL.someValuesFrom: "SomeValuesFrom", OWL.allValuesFrom: "AllValuesFrom"}
_COUNTS: dict[Node, str] = {OWL.minCardinality: "Min", OWL.maxCardinality: "Max", OWL.cardinality: "Exact"}
_QUALIFIED_COUNTS: dict[Node, str] = {
    OWL.minQualifiedCardinality: "Min",
    OWL.maxQualifiedCardinality: "Max",
    OWL.qualifiedCardinality: "Exact",
}
# One of these says what a node stands for. On a named node, as in OWL 1, it is a definition.
CONSTRUCTORS = (
    *_BOOLEANS,
    OWL.complementOf,
    OWL.oneOf,
    OWL.onProperty,
    OWL.onDatatype,
    OWL.datatypeComplementOf,
)
_DETAILS = {
    *(*_QUANTIFIERS, *_COUNTS, *_QUALIFIED_COUNTS, OWL.hasValue, OWL.hasSelf),
    *(OWL.onClass, OWL.onDataRange, OWL.onProperties, OWL.withRestrictions),
}
_ANNOTATIONS = {RDFS.label, RDFS.comment, RDFS.seeAlso, RDFS.isDefinedBy, OWL.deprecated, OWL.versionInfo}
_PAIRS: dict[Node, str] = {
    RDFS.subClassOf: "SubClassOf",
    OWL.equivalentClass: "EquivalentClasses",
    OWL.disjointWith: "DisjointClasses",
}
PROPERTY_PAIRS: dict[Node, str] = {
    RDFS.subPropertyOf: "Sub{}PropertyOf",
    OWL.equivalentProperty: "Equivalent{}Properties",
    OWL.propertyDisjointWith: "Disjoint{}Properties",
    OWL.inverseOf: "Inverse{}Properties",
}
_IDENTITIES: dict[Node, str] = {OWL.sameAs: "SameIndividual", OWL.differentFrom: "DifferentIndividuals"}
_ATOMS = {
    SWRL.SameIndividualAtom: "SameIndividualAtom",
    SWRL.DifferentIndividualsAtom: "DifferentIndividualsAtom",
}
# Blank nodes can loop, or be shared so that a small file spells out a huge expression.
_DEEPEST, _LARGEST = 60, 200_000
_LONGEST_QUOTE = 8


class _Malformed(Exception):
    pass


class _Endless(Exception):
    pass


class AxiomReader:
    def __init__(self, graph: Graph, types: EntityTypes) -> None:
        self._graph, self._types = graph, types
        self._depth = self._size = 0

    def axiom(self, triple: Triple) -> Expression:
        """The axiom of which this is the main triple."""
        self._depth = self._size = 0
        try:
            return self._axiom(*triple)
        except (_Malformed, _Endless):
            return self.unreadable(triple)

    def unreadable(self, triple: Triple) -> Unreadable:
        subject, predicate, target = triple
        if isinstance(subject, BNode) and (subject, predicate, target) in self._graph:
            return Unreadable(self._quoted(subject).parts)
        return Unreadable((self._quoted(subject), Keyword(str(predicate)), self._quoted(target)))

    def _axiom(self, subject: Node, predicate: Node, target: Node) -> Expression:
        if predicate == OWL.equivalentClass and any(map(self._types.is_datatype, (subject, target))):
            is_reversed = is_built_in(subject) or not isinstance(subject, URIRef)
            name, definition = (target, subject) if is_reversed else (subject, target)
            return self._datatype_definition(name, self._range(definition))
        if predicate in _PAIRS:
            return (_PAIRS[predicate], self._class(subject), self._class(target))
        if predicate in CONSTRUCTORS:
            if self._types.is_datatype(subject):
                return self._datatype_definition(subject, self._constructed(subject, predicate, target, DATA))
            return (
                "EquivalentClasses",
                self._class(subject),
                self._constructed(subject, predicate, target, OBJECT),
            )
        if predicate in PROPERTY_PAIRS:
            kind, ends = self._properties([subject, target])
            _require(kind == OBJECT or predicate != OWL.inverseOf)
            return (PROPERTY_PAIRS[predicate].format(kind), *ends)
        if predicate in _IDENTITIES:
            return (_IDENTITIES[predicate], _individual(subject), _individual(target))
        if predicate == RDF.type:
            return self._typing(subject, target)
        if predicate == OWL.disjointUnionOf:
            return ("DisjointUnion", self._class(subject), *map(self._class, self._items(target)))
        if predicate == OWL.hasKey:
            keys = [self._property(key) for key in self._items(target)]
            lists = (("", *(key for kind, key in keys if kind == wanted)) for wanted in (OBJECT, DATA))
            return ("HasKey", self._class(subject), *lists)
        if predicate == OWL.propertyChainAxiom:
            kind, (whole, *links) = self._properties([subject, *self._items(target)])
            _require(kind == OBJECT and links)
            return ("SubObjectPropertyOf", ("ObjectPropertyChain", *links) if links[1:] else links[0], whole)
        if predicate in (RDFS.domain, RDFS.range):
            kind, relation = self._property(subject)
            if predicate == RDFS.domain:
                return (f"{kind}PropertyDomain", relation, self._class(target))
            return (f"{kind}PropertyRange", relation, self._filler(target, kind))
        if predicate in (OWL.members, OWL.distinctMembers):
            return self._group(subject, predicate, self._items(target))
        if predicate == OWL.assertionProperty:
            kind, relation = self._property(target)
            source = _individual(self._one(subject, OWL.sourceIndividual))
            value = _member(
                self._one(subject, OWL.targetValue if kind == DATA else OWL.targetIndividual), kind
            )
            return (f"Negative{kind}PropertyAssertion", relation, source, value)
        if predicate == SWRL.head:
            body = map(self._atom, self._items(self._one(subject, SWRL.body)))
            return ("DLSafeRule", ("Body", *body), ("Head", *map(self._atom, self._items(target))))
        kind, relation = self._property(predicate)
        return (f"{kind}PropertyAssertion", relation, _individual(subject), _member(target, kind))

    def _typing(self, subject: Node, target: Node) -> Expression:
        if target not in CHARACTERISTICS:
            return ("ClassAssertion", self._class(target), _individual(subject))
        kind, relation = self._property(subject)
        _require(kind == OBJECT or target == OWL.FunctionalProperty)
        return (f"{CHARACTERISTICS[target]}{kind}Property", relation)

    def _datatype_definition(self, name: Node, definition: Expression) -> Expression:
        _require(isinstance(name, URIRef) and not is_built_in(name) and name not in self._types.classes)
        return ("DatatypeDefinition", str(name), definition)

    def _group(self, node: Node, predicate: Node, members: list[Node]) -> Expression:
        types = set(self._graph.objects(node, RDF.type))
        if OWL.AllDifferent in types or predicate == OWL.distinctMembers:
            return ("AllDifferent", *map(_individual, members))
        if OWL.AllDisjointClasses in types:
            return ("AllDisjoint", *map(self._class, members))
        _require(OWL.AllDisjointProperties in types and members[1:])
        kind, relations = self._properties(members)
        return (f"Disjoint{kind}Properties", *relations)

    def _atom(self, node: Node) -> Expression:
        def argument(term: Node) -> Expression:
            if term in self._types.variables:
                return ("Variable", Keyword(str(term)))
            return _member(term, DATA if isinstance(term, Literal) else OBJECT)

        about = dict(self._graph.predicate_objects(node))
        if SWRL.builtin in about:
            arguments = map(argument, self._items(self._one(node, SWRL.arguments)))
            return ("BuiltInAtom", Keyword(str(about[SWRL.builtin])), *arguments)
        first = argument(self._one(node, SWRL.argument1))
        if SWRL.classPredicate in about:
            return ("ClassAtom", self._class(about[SWRL.classPredicate]), first)
        if SWRL.dataRange in about:
            return ("DataRangeAtom", self._range(about[SWRL.dataRange]), first)
        second = argument(self._one(node, SWRL.argument2))
        if SWRL.propertyPredicate in about:
            kind, relation = self._property(about[SWRL.propertyPredicate])
            return (f"{kind}PropertyAtom", relation, first, second)
        constructors = [name for kind, name in _ATOMS.items() if (node, RDF.type, kind) in self._graph]
        _require(constructors)
        return (constructors[0], first, second)

    def _property(self, node: Node) -> tuple[str, Expression]:
        kind, (relation,) = self._properties([node])
        return kind, relation

    def _properties(self, nodes: list[Node]) -> tuple[str, list[Expression]]:
        """They must all be of one kind."""
        kinds, relations = set(), []
        for node in nodes:
            name = self._one(node, OWL.inverseOf) if isinstance(node, BNode) else node
            _require(isinstance(name, URIRef))
            _require(
                name in self._types.properties or not (is_built_in(name) or name in self._types.annotations)
            )
            kinds.add(self._types.properties.get(name, OBJECT))
            if name != node:
                kinds.add(OBJECT)
            relations.append(str(name) if name == node else ("ObjectInverseOf", str(name)))
        _require(kinds in ({OBJECT}, {DATA}))
        return kinds.pop(), relations

    def _class(self, node: Node) -> Expression:
        return self._filler(node, OBJECT)

    def _range(self, node: Node) -> Expression:
        return self._filler(node, DATA)

    def _filler(self, node: Node, kind: str) -> Expression:
        """A class expression or a data range."""
        self._size += 1
        if self._size > _LARGEST or self._depth > _DEEPEST:
            raise _Endless
        if isinstance(node, URIRef):
            is_class, is_datatype = (
                node in self._types.classes or str(node) == THING,
                self._types.is_datatype(node),
            )
            is_misplaced = (
                is_datatype if kind == OBJECT else (is_class and not is_built_in(node)) or str(node) == THING
            )
            return Unreadable((str(node),), kind) if is_misplaced else str(node)
        about = self._description(node)
        constructors = [
            (predicate, value) for predicate in CONSTRUCTORS for value in about.get(predicate, ())
        ]
        is_bare = about.keys() <= {RDF.type, *_PAIRS} and OWL.Restriction not in about.get(RDF.type, ())
        if isinstance(node, BNode) and is_bare and kind == OBJECT:
            return f"{ANONYMOUS}{node}"
        self._depth += 1
        try:
            _require(len(constructors) == 1)
            return self._constructed(node, *constructors[0], kind)
        except _Malformed:
            return self._quoted(node)
        finally:
            self._depth -= 1

    def _constructed(self, node: Node, predicate: Node, value: Node, kind: str) -> Expression:
        if predicate == OWL.unionOf and value == RDF.nil and kind == OBJECT:
            return NOTHING
        if predicate in _BOOLEANS:
            return (kind + _BOOLEANS[predicate], *(self._filler(item, kind) for item in self._items(value)))
        if predicate == OWL.oneOf:
            return (f"{kind}OneOf", *(_member(item, kind) for item in self._items(value)))
        if predicate in (OWL.complementOf, OWL.datatypeComplementOf):
            return (f"{kind}ComplementOf", self._filler(value, kind))
        _require((kind == DATA) == (predicate == OWL.onDatatype))
        if kind == OBJECT:
            return self._restriction(node, value)
        facets = [
            ("Facet", Keyword(str(facet)), _member(bound, DATA))
            for item in self._items(self._one(node, OWL.withRestrictions))
            for facet, bound in sorted(self._graph.predicate_objects(item))
            if facet != RDF.type and facet not in _ANNOTATIONS
        ]
        _require(isinstance(value, URIRef))
        return ("DatatypeRestriction", str(value), *facets) if facets else str(value)

    def _restriction(self, node: Node, on_property: Node) -> Expression:
        kind, relation = self._property(on_property)
        details = [(p, value) for p, value in self._graph.predicate_objects(node) if p in _DETAILS]
        qualifiers = [value for p, value in details if p in (OWL.onClass, OWL.onDataRange)]
        main = [(p, value) for p, value in details if p not in (OWL.onClass, OWL.onDataRange)]
        _require(len(main) == 1)
        ((predicate, value),) = main
        _require(len(qualifiers) == (predicate in _QUALIFIED_COUNTS))
        if predicate in _QUANTIFIERS:
            return (kind + _QUANTIFIERS[predicate], relation, self._filler(value, kind))
        if predicate == OWL.hasValue:
            return (f"{kind}HasValue", relation, _member(value, kind))
        if predicate == OWL.hasSelf:
            _require(kind == OBJECT and str(value) in ("true", "1"))
            return ("ObjectHasSelf", relation)
        bound, count = (
            _COUNTS.get(predicate) or _QUALIFIED_COUNTS.get(predicate),
            str(value).strip().lstrip("+"),
        )
        _require(bound and count.isdecimal() and len(count) < 10)
        filler = (
            self._filler(qualifiers[0], kind)
            if qualifiers
            else THING
            if kind == OBJECT
            else str(RDFS.Literal)
        )
        return (f"{kind}{bound}Cardinality", int(count), relation, filler)

    def _one(self, node: Node, predicate: URIRef) -> Node:
        values = list(self._graph.objects(node, predicate))
        _require(len(values) == 1)
        return values[0]

    def _items(self, head: Node) -> list[Node]:
        items, seen = [], set()
        while head != RDF.nil:
            _require(head not in seen)
            seen.add(head)
            items.append(self._one(head, RDF.first))
            head = self._one(head, RDF.rest)
        return items

    def _description(self, node: Node) -> dict[Node, list[Node]]:
        about = defaultdict(list)
        for predicate, value in self._graph.predicate_objects(node):
            if is_built_in(predicate) and predicate not in _ANNOTATIONS:
                about[predicate].append(value)
        return about

    def _quoted(self, node: Node, levels: int = 3) -> Unreadable:
        """A term as it was written, to show to the user."""
        if not isinstance(node, BNode):
            return Unreadable((_member(node, DATA) if isinstance(node, Literal) else str(node),))
        if not levels:
            return Unreadable((), str(node))
        if (node, RDF.first, None) in self._graph:
            with suppress(_Malformed):
                items = self._items(node)[:_LONGEST_QUOTE]
                return Unreadable(tuple(self._quoted(item, levels - 1) for item in items), str(node))
        pairs = [
            (Keyword(str(predicate)), self._quoted(value, levels - 1))
            for predicate, value in sorted(self._graph.predicate_objects(node))[:_LONGEST_QUOTE]
            if predicate not in _ANNOTATIONS
        ]
        return Unreadable(tuple(part for pair in pairs for part in pair), str(node))


def _require(condition: object) -> None:
    if not condition:
        raise _Malformed


def named(node: Node) -> URIRef:
    """An anonymous individual is given a name, which HermiT takes in any place."""
    return node if isinstance(node, URIRef) else URIRef(f"{ANONYMOUS}{node}")


def _individual(node: Node) -> str:
    return _member(node, OBJECT)


def _member(node: Node, kind: str) -> Expression:
    _require(isinstance(node, Literal) == (kind == DATA))
    if isinstance(node, Literal):
        return Value(str(node), str(node.datatype or ""), node.language or "")
    return f"{INDIVIDUAL}{named(node)}"
