"""Axioms to triples, as in the W3C's "OWL 2 Mapping to RDF Graphs"."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ontokit.formats.rdf.owl.structure import ENTITIES, TRAITS, Construct, OwlDocument, Part
from ontokit.formats.rdf.syntax import Fault
from ontokit.formats.rdf.terms import FIRST, NIL, OWL, RDF, RDFS, REST, TYPE, XSD, Memo, Term, TripleSet

_O, _R, _S = f"<{OWL}", f"<{RDFS}", "<http://www.w3.org/2003/11/swrl#"
_BUILT_IN = (_O, _R, f"<{RDF}", f"<{XSD}")

_OPERATORS = {"IntersectionOf": "intersectionOf", "UnionOf": "unionOf", "OneOf": "oneOf"}
_RESTRICTIONS = {"SomeValuesFrom": "someValuesFrom", "AllValuesFrom": "allValuesFrom", "HasValue": "hasValue"}
_CARDINALITIES = {
    "MinCardinality": ("minCardinality", "minQualifiedCardinality"),
    "MaxCardinality": ("maxCardinality", "maxQualifiedCardinality"),
    "ExactCardinality": ("cardinality", "qualifiedCardinality"),
}
_ONE_TRIPLE = {
    "SubClassOf": _R + "subClassOf",
    "InverseObjectProperties": _O + "inverseOf",
    "DatatypeDefinition": _O + "equivalentClass",
    **{f"Sub{kind}PropertyOf": _R + "subPropertyOf" for kind in ("Object", "Data", "Annotation")},
    **{f"{kind}PropertyDomain": _R + "domain" for kind in ("Object", "Data", "Annotation")},
    **{f"{kind}PropertyRange": _R + "range" for kind in ("Object", "Data", "Annotation")},
}
_EQUIVALENCES = {
    "EquivalentClasses": "equivalentClass",
    "EquivalentObjectProperties": "equivalentProperty",
    "EquivalentDataProperties": "equivalentProperty",
    "SameIndividual": "sameAs",
}
# The predicate for two, and the type for more.
_DIFFERENCES = {
    "DisjointClasses": ("disjointWith", "AllDisjointClasses"),
    "DisjointObjectProperties": ("propertyDisjointWith", "AllDisjointProperties"),
    "DisjointDataProperties": ("propertyDisjointWith", "AllDisjointProperties"),
    "DifferentIndividuals": ("differentFrom", "AllDifferent"),
}
_CHARACTERISTICS = {f"{trait}ObjectProperty": f"{_O}{trait}Property" for trait in TRAITS}
_CHARACTERISTICS["FunctionalDataProperty"] = _O + "FunctionalProperty"
_ATOMS = {
    "ClassAtom": ("ClassAtom", "classPredicate", "argument1"),
    "DataRangeAtom": ("DataRangeAtom", "dataRange", "argument1"),
    "ObjectPropertyAtom": ("IndividualPropertyAtom", "propertyPredicate", "argument1", "argument2"),
    "DataPropertyAtom": ("DatavaluedPropertyAtom", "propertyPredicate", "argument1", "argument2"),
    "SameIndividualAtom": ("SameIndividualAtom", "argument1", "argument2"),
    "DifferentIndividualsAtom": ("DifferentIndividualsAtom", "argument1", "argument2"),
}


def to_document(ontology: OwlDocument, blank_nodes: Iterator[Term]) -> TripleSet:
    mapper = _Mapper(ontology, blank_nodes)
    for axiom in ontology.axioms:
        mapper.axiom(axiom)
    return TripleSet.without_repeats(mapper.statements, dict(sorted(ontology.prefixes.items())))


def _unknown(construct: Construct) -> Fault:
    return Fault(f"OWL 2 has no {construct.name} with {len(construct.parts)} such parts, so it would be lost")


class _Mapper:
    def __init__(self, ontology: OwlDocument, blank_nodes: Iterator[Term]) -> None:
        self.statements: dict[Term, list[tuple[Term, Term]]] = defaultdict(list)
        self.blank_nodes = blank_nodes
        self.anonymous = Memo[Term, Term](lambda _: next(blank_nodes))
        self.entities = Memo(self.entity)
        self.header = ontology.iri or next(blank_nodes)
        self.statements[self.header].append((TYPE, _O + "Ontology"))
        if ontology.version:
            self.statements[self.header].append((_O + "versionIRI", ontology.version))

    def node(self, *pairs: tuple[Term, Term]) -> Term:
        node = next(self.blank_nodes)
        self.statements[node] += pairs
        return node

    def sequence(self, parts: Sequence[Part], *extra: tuple[Term, Term]) -> Term:
        rest = NIL
        for part in reversed(parts):
            rest = self.node((FIRST, self.term(part)), (REST, rest), *extra)
        return rest

    def state(
        self, subject: Part, link: Part, value: Part, notes: Sequence[Construct], kind: str = "Axiom"
    ) -> None:
        subject, link, value = self.term(subject), self.term(link), self.term(value)
        if subject[0] == '"' or link[0] != "<":
            raise Fault(f"{subject} {link.lstrip('<')} stands where an entity and a property belong")
        self.statements[subject].append((link, value))
        if notes:
            roles = (_O + "annotatedSource", _O + "annotatedProperty", _O + "annotatedTarget")
            self.annotate(
                self.node((TYPE, _O + kind), *zip(roles, (subject, link, value), strict=True)), notes
            )

    def annotate(self, node: Term, notes: Sequence[Construct]) -> None:
        for note in notes:
            if len(note.parts) != 2:
                raise _unknown(note)
            self.state(node, note.parts[0], note.parts[1], note.annotations, "Annotation")

    def entity(self, entity: Construct) -> Term:
        """Declare what is merely used, as Protégé does: in RDF nothing else tells an entity's kind."""
        iri = self.term(entity.parts[0])
        if not iri.startswith(_BUILT_IN):
            self.statements[iri].append((TYPE, ENTITIES[entity.name]))
        return iri

    def term(self, part: Part) -> Term:
        if isinstance(part, str):
            return part
        if part.name in ENTITIES:
            return self.entities[part]
        operator = part.name.removeprefix("Object").removeprefix("Data")
        is_data = part.name.startswith("Data")
        restriction = (TYPE, _O + "Restriction")
        match operator, part.parts:
            case "AnonymousIndividual", [str(label)]:
                return self.anonymous[label]
            case "InverseOf", [link]:
                return self.node((_O + "inverseOf", self.term(link)))
            case _, [link, filler] if operator in _RESTRICTIONS:
                on = (_O + "onProperty", self.term(link))
                return self.node(restriction, on, (_O + _RESTRICTIONS[operator], self.term(filler)))
            case "HasSelf", [link]:
                on = (_O + "onProperty", self.term(link))
                return self.node(restriction, on, (_O + "hasSelf", f'"true"<{XSD}boolean'))
            case _, [count, link, *fillers] if operator in _CARDINALITIES and len(fillers) < 2:
                filler = self.term(fillers[0]) if fillers else _O + "Thing"
                qualified = filler not in (_O + "Thing", _R + "Literal")
                bound = (_O + _CARDINALITIES[operator][qualified], f'"{count}"<{XSD}nonNegativeInteger')
                within = [(_O + ("onDataRange" if is_data else "onClass"), filler)] * qualified
                return self.node(restriction, (_O + "onProperty", self.term(link)), bound, *within)
            case _, members if operator in _OPERATORS:
                kind = ENTITIES["Datatype" if is_data else "Class"]
                return self.node((TYPE, kind), (_O + _OPERATORS[operator], self.sequence(members)))
            case "ComplementOf", [other] if is_data:
                return self.node((TYPE, _R + "Datatype"), (_O + "datatypeComplementOf", self.term(other)))
            case "ComplementOf", [other]:
                return self.node((TYPE, _O + "Class"), (_O + "complementOf", self.term(other)))
            case "typeRestriction", [datatype, *facets]:
                on = (_O + "onDatatype", self.term(datatype))
                return self.node(
                    (TYPE, _R + "Datatype"), on, (_O + "withRestrictions", self.sequence(facets))
                )
            case "FacetRestriction", [str(facet), str(value)]:
                return self.node((facet, value))
        return self.rule_part(part)

    def rule_part(self, part: Construct) -> Term:
        match part.name, part.parts:
            case "Variable", [str(iri)]:
                self.statements[iri].append((TYPE, _S + "Variable"))
                return iri
            case "Body" | "Head", atoms:
                return self.sequence(atoms, (TYPE, _S + "AtomList"))
            case "BuiltInAtom", [str(iri), *arguments]:
                listed = (_S + "arguments", self.sequence(arguments))
                return self.node((TYPE, _S + "BuiltinAtom"), (_S + "builtin", iri), listed)
            case name, parts if name in _ATOMS and len(parts) == len(_ATOMS[name]) - 1:
                kind, *roles = (_S + word for word in _ATOMS[name])
                return self.node((TYPE, kind), *zip(roles, map(self.term, parts), strict=True))
        raise _unknown(part)

    def axiom(self, axiom: Construct) -> None:
        name, parts, notes = axiom
        match name, parts:
            case "ObjectPropertyAssertion", [Construct("ObjectInverseOf", [link]), source, target]:
                self.state(target, link, source, notes)
            case "AnnotationAssertion" | "ObjectPropertyAssertion" | "DataPropertyAssertion", [
                link,
                source,
                target,
            ]:
                self.state(source, link, target, notes)
            case "Declaration", [Construct(kind, [iri])] if kind in ENTITIES:
                self.state(iri, TYPE, ENTITIES[kind], notes)
            case "SubObjectPropertyOf", [Construct("ObjectPropertyChain", links), implied]:
                self.state(implied, _O + "propertyChainAxiom", self.sequence(links), notes)
            case _, [subject, value] if name in _ONE_TRIPLE:
                self.state(subject, _ONE_TRIPLE[name], value, notes)
            case "ClassAssertion", [expression, individual]:
                self.state(individual, TYPE, expression, notes)
            case _, [link] if name in _CHARACTERISTICS:
                self.state(link, TYPE, _CHARACTERISTICS[name], notes)
            case _, [_, *_] if name in _EQUIVALENCES:
                for one, other in pairwise(parts if len(parts) > 1 else parts * 2):
                    self.state(one, _O + _EQUIVALENCES[name], other, notes)
            case _, [one, other] if name in _DIFFERENCES:
                self.state(one, _O + _DIFFERENCES[name][0], other, notes)
            case _, _ if name in _DIFFERENCES:
                members = _O + ("distinctMembers" if name == "DifferentIndividuals" else "members")
                self.annotate(
                    self.node((TYPE, _O + _DIFFERENCES[name][1]), (members, self.sequence(parts))), notes
                )
            case "DisjointUnion" | "HasKey", [whole, *rest]:
                self.state(
                    whole,
                    _O + ("hasKey" if name == "HasKey" else "disjointUnionOf"),
                    self.sequence(rest),
                    notes,
                )
            case "NegativeObjectPropertyAssertion" | "NegativeDataPropertyAssertion", [_, _, target]:
                role = "targetValue" if isinstance(target, str) else "targetIndividual"
                roles = (_O + "assertionProperty", _O + "sourceIndividual", _O + role)
                pairs = zip(roles, map(self.term, parts), strict=True)
                self.annotate(self.node((TYPE, _O + "NegativePropertyAssertion"), *pairs), notes)
            case "DLSafeRule", [body, head]:
                rule = self.node(
                    (TYPE, _S + "Imp"), (_S + "body", self.term(body)), (_S + "head", self.term(head))
                )
                self.annotate(rule, notes)
            case "Import", [imported]:
                self.state(self.header, _O + "imports", imported, notes)
            case "Annotation", _:
                self.annotate(self.header, [axiom])
            case _:
                raise _unknown(axiom)
