"""Triples back to OWL axioms: the W3C's "OWL 2 Mapping to RDF Graphs" in reverse, for what a run can add."""

from ontokit.formats.patch.statements import (
    BUILT_IN,
    ENTITY_KINDS,
    ROLES,
    Statement,
    Statements,
    UnpatchableError,
)
from ontokit.formats.rdf.owl.structure import ENTITIES, TRAITS, Construct, Part, construct
from ontokit.formats.rdf.terms import FIRST, NIL, OWL, RDFS, REST, TYPE, XSD, Term

_O, _R = f"<{OWL}", f"<{RDFS}"
_CHARACTERISTICS = {f"{_O}{trait}Property": trait for trait in TRAITS}
_BETWEEN_CLASSES = {
    _R + "subClassOf": "SubClassOf",
    _O + "equivalentClass": "EquivalentClasses",
    _O + "disjointWith": "DisjointClasses",
}
_BETWEEN_INDIVIDUALS = {_O + "sameAs": "SameIndividual", _O + "differentFrom": "DifferentIndividuals"}
_BETWEEN_PROPERTIES = {
    _R + "subPropertyOf": "Sub{}PropertyOf",
    _O + "equivalentProperty": "Equivalent{}Properties",
    _O + "inverseOf": "Inverse{}Properties",
    _O + "propertyDisjointWith": "Disjoint{}Properties",
}
_ANNOTATIONS = {
    *(_R + name for name in ("label", "comment", "seeAlso", "isDefinedBy")),
    *(_O + name for name in ("deprecated", "versionInfo", "priorVersion")),
}
# As Protégé sorts them.
AXIOM_ORDER = [
    *("Import", "Annotation", "Declaration", "EquivalentClasses", "SubClassOf", "DisjointClasses"),
    *("DisjointUnion", "ClassAssertion", *_BETWEEN_INDIVIDUALS.values(), "ObjectPropertyAssertion"),
    *(
        "DataPropertyAssertion",
        "EquivalentObjectProperties",
        "SubObjectPropertyOf",
        "InverseObjectProperties",
    ),
    *(f"{trait}ObjectProperty" for trait in TRAITS),
    *("ObjectPropertyDomain", "ObjectPropertyRange", "DisjointObjectProperties", "EquivalentDataProperties"),
    *("SubDataPropertyOf", "FunctionalDataProperty", "DataPropertyDomain", "DataPropertyRange"),
    *("DisjointDataProperties", "AnnotationAssertion", "SubAnnotationPropertyOf", "AnnotationPropertyRange"),
    "AnnotationPropertyDomain",
]
DECLARATION_ORDER = [
    "Class",
    "ObjectProperty",
    "DataProperty",
    "NamedIndividual",
    "AnnotationProperty",
    "Datatype",
]


def is_entity(part: Part) -> bool:
    return isinstance(part, Construct) and part.name in ENTITIES


def subject_position(name: str) -> int:
    """Which part of an axiom names the entity that it is about."""
    return int(name.endswith("Assertion"))


def axiom_of(statement: Statement, statements: Statements) -> Construct:
    """One of `statements` as an axiom."""
    if not statement.subject or statement.bare not in statements.nodes:
        raise UnpatchableError(f"ontokit cannot write {statement} in this syntax")
    return _Mapper(statement, statements).axiom()


class _Mapper:
    def __init__(self, statement: Statement, statements: Statements) -> None:
        self.statement, self.statements = statement, statements

    def unknown(self) -> UnpatchableError:
        return UnpatchableError(f"ontokit cannot write {self.statement} in this syntax")

    def axiom(self) -> Construct:
        subject, link, _, record = self.statement
        axiom = self.bare(subject, link, self.statements.nodes[self.statement.bare])
        if axiom.name not in AXIOM_ORDER:
            raise self.unknown()
        pairs = self.statements.pairs[self.statements.nodes[self.statement]] if record else []
        notes = (self.annotation(*pair) for pair in sorted(pairs) if pair[0] not in (TYPE, *ROLES))
        return axiom._replace(annotations=tuple(notes))

    def annotation(self, link: Term, value: Term) -> Construct:
        return construct("Annotation", self.entity("AnnotationProperty", link), self.named(value))

    def named(self, term: Term) -> Term:
        if term[0] == "_":
            raise self.unknown()
        return term

    def entity(self, kind: str, term: Term) -> Construct:
        if term[0] != "<":
            raise self.unknown()
        return construct(kind, term)

    def property_kind(self, link: Term, default: str | None = None) -> str:
        """ "Object", "Data" or "Annotation"."""
        kinds = [ENTITY_KINDS.get(each, "") for each in self.statements.types(link)]
        kind = next((kind.removesuffix("Property") for kind in kinds if kind.endswith("Property")), default)
        if kind is None:
            raise UnpatchableError(f"{link}> is not declared as one kind of property or another")
        return kind

    def bare(self, subject: Term, link: Term, value: Term) -> Construct:
        if link == TYPE and value in ENTITY_KINDS:
            return construct("Declaration", construct(ENTITY_KINDS[value], subject))
        if link == TYPE and value in _CHARACTERISTICS:
            kind = self.property_kind(subject, "Object") + "Property"
            return construct(_CHARACTERISTICS[value] + kind, construct(kind, subject))
        if link == TYPE and (value == _O + "Thing" or not value.startswith(BUILT_IN)):
            return construct("ClassAssertion", self.expression(value), construct("NamedIndividual", subject))
        if link in _BETWEEN_CLASSES:
            return construct(_BETWEEN_CLASSES[link], self.expression(subject), self.expression(value))
        if link in _BETWEEN_INDIVIDUALS:
            ends = (self.entity("NamedIndividual", end) for end in (subject, value))
            return construct(_BETWEEN_INDIVIDUALS[link], *ends)
        if link in _BETWEEN_PROPERTIES:
            kind = self.property_kind(subject)
            ends = (self.entity(f"{kind}Property", end) for end in (subject, value))
            return construct(_BETWEEN_PROPERTIES[link].format(kind), *ends)
        if link in (_R + "domain", _R + "range"):
            return self.domain_or_range(subject, link.removeprefix(_R).title(), value)
        if link == _O + "imports":
            return construct("Import", self.named(value))
        if link.startswith(BUILT_IN) and link not in _ANNOTATIONS:
            raise self.unknown()
        return self.assertion(subject, link, value)

    def domain_or_range(self, subject: Term, end: str, value: Term) -> Construct:
        kind = self.property_kind(subject) + "Property"
        if kind == "AnnotationProperty":
            return construct(kind + end, construct(kind, subject), self.named(value))
        filler = (
            self.entity("Datatype", value) if kind + end == "DataPropertyRange" else self.expression(value)
        )
        return construct(kind + end, construct(kind, subject), filler)

    def assertion(self, subject: Term, link: Term, value: Term) -> Construct:
        if self.statements.kind(subject) == "Ontology":
            return self.annotation(link, value)
        kind = self.property_kind(link, "Annotation" if value[0] == '"' or link in _ANNOTATIONS else None)
        if kind == "Annotation":
            return construct(
                "AnnotationAssertion", construct("AnnotationProperty", link), subject, self.named(value)
            )
        target = self.entity("NamedIndividual", value) if kind == "Object" else self.named(value)
        ends = (construct(f"{kind}Property", link), construct("NamedIndividual", subject), target)
        return construct(f"{kind}PropertyAssertion", *ends)

    def expression(self, node: Term) -> Construct:
        if node[0] != "_":
            return self.entity("Class", node)
        said = {link.removeprefix(_O): value for link, value in self.statements.pairs.get(node, ())}
        match said:
            case {"intersectionOf": members}:
                return construct("ObjectIntersectionOf", *map(self.expression, self.members(members)))
            case {"unionOf": members}:
                return construct("ObjectUnionOf", *map(self.expression, self.members(members)))
            case {"complementOf": other}:
                return construct("ObjectComplementOf", self.expression(other))
            case {"onProperty": link, "someValuesFrom": filler}:
                return self.restriction("SomeValuesFrom", link, filler)
            case {"onProperty": link, "allValuesFrom": filler}:
                return self.restriction("AllValuesFrom", link, filler)
            case {"onProperty": link, "hasValue": filler}:
                return self.restriction("HasValue", link, filler)
        raise self.unknown()

    def restriction(self, name: str, link: Term, filler: Term) -> Construct:
        kind = self.property_kind(link, "Data" if filler.startswith(('"', f"<{XSD}")) else "Object")
        if kind == "Data":
            target = self.named(filler) if name == "HasValue" else self.entity("Datatype", filler)
            return construct(kind + name, self.entity("DataProperty", link), target)
        target = self.entity("NamedIndividual", filler) if name == "HasValue" else self.expression(filler)
        return construct("Object" + name, self.entity("ObjectProperty", link), target)

    def members(self, node: Term) -> list[Term]:
        cells: dict[Term, Term] = {}
        while node != NIL:
            cell = dict(self.statements.pairs.get(node, ()))
            if node in cells or not {FIRST, REST} <= cell.keys():
                raise self.unknown()
            cells[node], node = cell[FIRST], cell[REST]
        return list(cells.values())
