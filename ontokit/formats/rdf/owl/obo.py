"""OBO's clauses as the axioms that the OWL API, Protégé's parser, makes of them.

A clause that OWL has no axiom for, or a qualifier that doesn't shape one, becomes an annotation, so
nothing is dropped.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from rdflib import PROV

from ontokit.formats.rdf.owl.functional import parse_functional
from ontokit.formats.rdf.owl.obo_names import (
    LABELS,
    OBO,
    OBO_IN_OWL,
    OWN_LINKS,
    PROPERTIES,
    VIEW_RELATION,
    Names,
    tag_property,
)
from ontokit.formats.rdf.owl.obo_syntax import BOOLEAN_TAGS, Clause, Stanza, read_stanzas
from ontokit.formats.rdf.owl.structure import Construct, OwlDocument, Part, construct
from ontokit.formats.rdf.syntax import Fault
from ontokit.formats.rdf.terms import RDF, XSD, Memo, Term
from ontokit.ontology.vocabulary import OK

_KINDS = {"Term": "Class", "Typedef": "ObjectProperty", "Instance": "NamedIndividual"}
_TRAITS = ("transitive", "reflexive", "symmetric", "asymmetric", "functional", "inverse_functional")
_CHARACTERISTICS = {f"is_{trait}": trait.title().replace("_", "") + "ObjectProperty" for trait in _TRAITS}
# The axiom for a clause that names one entity, and the kind of that entity.
_LINKS = {
    ("Class", "is_a"): ("SubClassOf", "Class"),
    ("Class", "equivalent_to"): ("EquivalentClasses", "Class"),
    ("Class", "disjoint_from"): ("DisjointClasses", "Class"),
    ("ObjectProperty", "is_a"): ("SubObjectPropertyOf", "ObjectProperty"),
    ("ObjectProperty", "equivalent_to"): ("EquivalentObjectProperties", "ObjectProperty"),
    ("ObjectProperty", "disjoint_from"): ("DisjointObjectProperties", "ObjectProperty"),
    ("ObjectProperty", "inverse_of"): ("InverseObjectProperties", "ObjectProperty"),
    ("ObjectProperty", "domain"): ("ObjectPropertyDomain", "Class"),
    ("ObjectProperty", "range"): ("ObjectPropertyRange", "Class"),
    ("AnnotationProperty", "is_a"): ("SubAnnotationPropertyOf", "AnnotationProperty"),
}
_OPERATORS = {"intersection_of": "ObjectIntersectionOf", "union_of": "ObjectUnionOf"}
_BOUNDS = {"cardinality": "Exact", "minCardinality": "Min", "maxCardinality": "Max"}
_PLAIN = (f"<{XSD}string", f"<{RDF}langString", f"<{RDF}PlainLiteral")
_OWN_DATATYPES = {f"<{OK.confidence}": "decimal", f"<{OK.reviewed}": "boolean", f"<{OK.fallback}": "boolean"}
_OWN_DATATYPES[f"<{OK.seed}"] = "integer"
# OBO has no individuals that the OWL API keeps, so the record of a run is a remark.
RUN_REMARK = re.compile(r"(\S*run\.\d+); software: ontokit [^;]*(?:; (?:model|seed|setting): [^;]*)*")

Qualifiers = list[tuple[str, str]]


def parse_obo(text: str, base: str) -> OwlDocument:
    header, stanzas = read_stanzas(text)
    translator = _Translator(header, stanzas, base)
    try:
        for clause in header:
            translator.header_clause(clause)
        for stanza in stanzas:
            translator.stanza(stanza)
    except Fault as fault:
        fault.line = translator.line
        raise
    translator.label_properties()
    return translator.document


def _annotation(link: Term, value: Term, *notes: Construct) -> Construct:
    return Construct("Annotation", (construct("AnnotationProperty", link), value), notes)


def _pop(qualifiers: Qualifiers, key: str) -> str | None:
    """Take out a qualifier that shapes the axiom. Those that stay will annotate it."""
    at = next((at for at, (name, _) in enumerate(qualifiers) if name == key), None)
    return None if at is None else qualifiers.pop(at)[1]


class _Translator:
    def __init__(self, header: Sequence[Clause], stanzas: Sequence[Stanza], base: str) -> None:
        self.names = Names(header, stanzas, base)
        self.iris = self.names.iris
        self.document = OwlDocument(self.names.ontology(), prefixes=self.names.prefixes)
        self.properties = Memo[str, Construct](lambda tag: construct("AnnotationProperty", tag_property(tag)))
        self.defined = {stanza.id for stanza in stanzas}
        self.metadata = self.typedefs_that("is_metadata_tag", stanzas)
        self.class_level = self.typedefs_that("is_class_level", stanzas)
        self.settings = {clause.tag: clause.values[0] for clause in header}
        self.default_scopes: dict[str, str] = {}
        self.line = 0

    def typedefs_that(self, tag: str, stanzas: Sequence[Stanza]) -> set[Term]:
        typedefs = (stanza for stanza in stanzas if stanza.kind == "Typedef")
        return {
            self.iris[name]
            for _, name, clauses in typedefs
            if any(clause.tag == tag and clause.values[0] == "true" for clause in clauses)
        }

    def entity(self, kind: str, name: str) -> Construct:
        return Construct(kind, (self.iris[name],))

    def note(self, tag: str, value: Term, *notes: Construct) -> Construct:
        return Construct("Annotation", (self.properties[tag], value), notes)

    def add(self, name: str, *parts: Part, notes: Iterable[Construct] = ()) -> None:
        self.document.axioms.append(Construct(name, parts, tuple(notes)))

    def describe(self, subject: Term, annotation: Construct) -> None:
        _, (link, value), notes = annotation
        self.document.axioms.append(Construct("AnnotationAssertion", (link, subject, value), notes))

    def header_clause(self, clause: Clause) -> None:
        tag, values, self.line, qualifiers, _ = clause
        is_used_up = not qualifiers
        match tag, values:
            case "ontology", [self.names.ontology_id]:
                pass
            case "idspace", _:
                is_used_up &= len(values) == 2
            case "data-version", [version] if not self.document.version:
                self.document.version = self.names.version(version)
            case "import", [name]:
                self.add("Import", self.names.imported(name))
            case "subsetdef" | "synonymtypedef", [name, text, *scopes]:
                defined = self.entity("AnnotationProperty", name)
                notes = self.qualifier_notes(qualifiers)
                self.add("SubAnnotationPropertyOf", defined, self.properties[tag], notes=notes)
                self.describe(
                    self.iris[name], self.note("comment" if tag == "subsetdef" else "name", f'"{text}"')
                )
                for scope in scopes:
                    self.default_scopes[name] = scope.upper()
                    self.describe(self.iris[name], self.note("scope", tag_property(scope.upper())))
                return
            case "remark", [text] if is_used_up and RUN_REMARK.fullmatch(text):
                name, *facts = text.split("; ")
                activity = construct("Class", f"<{PROV.Activity}")
                self.add("ClassAssertion", activity, self.entity("NamedIndividual", name))
                for key, _, value in (fact.partition(": ") for fact in facts):
                    self.describe(self.iris[name], self.qualifier_note(OK + key, value))
            case "owl-axioms", [axioms]:
                try:
                    self.document.axioms += parse_functional(axioms, self.names.base).axioms
                except Fault as fault:
                    raise Fault(f"in owl-axioms, {fault.reason}") from None
            case _:
                is_used_up = False
        if not is_used_up:
            self.document.axioms.append(self.annotation(clause))

    def stanza(self, stanza: Stanza) -> None:
        self.line = stanza.clauses[0].line
        iri = self.iris[stanza.id]
        is_metadata = stanza.kind == "Typedef" and iri in self.metadata
        kind = "AnnotationProperty" if is_metadata else _KINDS[stanza.kind]
        subject = construct(kind, iri)
        self.add("Declaration", subject)
        operands = defaultdict(list)
        operand_notes = defaultdict[str, list[Construct]](list)
        for clause in stanza.clauses:
            tag, values, self.line, qualifiers, _ = clause
            left = list(qualifiers)
            if tag == "alt_id" and values[0] not in self.defined:
                self.retire(values[0], kind, iri)
            if kind == "Class" and tag in _OPERATORS:
                operands[tag].append(self.expression(values, left))
                operand_notes[tag] += self.qualifier_notes(left)
            elif axiom := self.logical_axiom(subject, tag, values, left):
                self.add(axiom.name, *axiom.parts, notes=(*axiom.annotations, *self.qualifier_notes(left)))
            else:
                self.describe(iri, self.annotation(clause))
        for tag, parts in operands.items():
            defined = construct(_OPERATORS[tag], *parts) if len(parts) > 1 else parts[0]
            if view := self.settings.get(VIEW_RELATION):
                defined = construct("ObjectSomeValuesFrom", self.entity("ObjectProperty", view), defined)
            self.add("EquivalentClasses", subject, defined, notes=operand_notes[tag])
        if ":" not in stanza.id and stanza.id in self.names.shorthands:
            self.describe(iri, self.note("shorthand", f'"{stanza.id}"'))
        namespace = self.settings.get("default-namespace")
        if namespace and all(clause.tag != "namespace" for clause in stanza.clauses):
            self.describe(iri, self.note("namespace", f'"{namespace}"'))

    def retire(self, name: str, kind: str, successor: Term) -> None:
        """An alt_id is the id of an entity that was merged into this one."""
        self.add("Declaration", self.entity(kind, name))
        self.describe(self.iris[name], self.note("is_obsolete", f'"true"<{XSD}boolean'))
        self.describe(self.iris[name], self.note("replaced_by", successor))
        self.describe(self.iris[name], _annotation(f"<{OBO}IAO_0000231", f"<{OBO}IAO_0000227"))

    def label_properties(self) -> None:
        for tag in [tag for tag in LABELS if tag in self.properties]:
            self.describe(tag_property(tag), self.note("name", f'"{LABELS[tag]}"'))

    def logical_axiom(
        self, subject: Construct, tag: str, values: Sequence[str], qualifiers: Qualifiers
    ) -> Construct | None:
        kind = subject.name
        if tag == "relationship" and self.iris[values[0]] in self.metadata:
            return None
        if kind == "Class" and qualifiers and {"gci_relation", "gci_filler"} <= dict(qualifiers).keys():
            condition = [_pop(qualifiers, key) or "" for key in ("gci_relation", "gci_filler")]
            subject = construct("ObjectIntersectionOf", subject, self.expression(condition, []))
        if (kind, tag) in _LINKS:
            name, target = _LINKS[kind, tag]
            return construct(name, subject, self.entity(target, values[0]))
        match kind, tag:
            case "Class", "relationship":
                return construct("SubClassOf", subject, self.expression(values, qualifiers))
            case "NamedIndividual", "instance_of" | "is_a":
                return construct("ClassAssertion", self.entity("Class", values[0]), subject)
            case "NamedIndividual", "relationship":
                link = self.entity("ObjectProperty", values[0])
                return construct("ObjectPropertyAssertion", link, subject, self.entity(kind, values[1]))
            case "AnnotationProperty", "domain" | "range":
                return construct(kind + tag.title(), subject, self.iris[values[0]])
            case "ObjectProperty", _ if tag in _CHARACTERISTICS and values[0] == "true":
                return construct(_CHARACTERISTICS[tag], subject)
            case "ObjectProperty", "transitive_over" | "holds_over_chain" | "equivalent_to_chain":
                links = [subject] * (tag == "transitive_over") + [self.entity(kind, name) for name in values]
                reversible = _annotation(f"<{OBO}IAO_isReversiblePropertyChain", '"true"')
                notes = (reversible,) * (tag == "equivalent_to_chain")
                return Construct(
                    "SubObjectPropertyOf", (construct("ObjectPropertyChain", *links), subject), notes
                )
        return None

    def expression(self, values: Sequence[str], qualifiers: Qualifiers) -> Construct:
        """A class, or a relation to a class."""
        filler = self.entity("Class", values[-1])
        if len(values) == 1:
            return filler
        link = self.entity("ObjectProperty", values[0])
        parts = []
        for key, bound in _BOUNDS.items():
            if (count := _pop(qualifiers, key)) is None:
                continue
            if not count.isdecimal():
                raise Fault(f"{key} is a whole number, not {count!r}")
            if int(count) == 0 and bound != "Min":
                return construct("ObjectAllValuesFrom", link, construct("ObjectComplementOf", filler))
            parts.append(construct(f"Object{bound}Cardinality", count, link, filler))
        for key, quantifier in (("all_some", "Some"), ("all_only", "All")):
            if (_pop(qualifiers, key) or "").lower() == "true":
                parts.append(construct(f"Object{quantifier}ValuesFrom", link, filler))
        if parts:
            return parts[0] if len(parts) == 1 else construct("ObjectIntersectionOf", *parts)
        if link.parts[0] in self.class_level:
            return construct("ObjectHasValue", link, self.entity("NamedIndividual", values[1]))
        return construct("ObjectSomeValuesFrom", link, filler)

    def annotation(self, clause: Clause) -> Construct:
        tag, values, _, qualifiers, xrefs = clause
        notes = [*map(self.annotation, xrefs), *self.qualifier_notes(qualifiers)]
        match tag, values:
            case "xref", [name, text] if text:
                return self.note(tag, f'"{name}"', self.note("name", f'"{text}"'), *notes)
            case "synonym", [text, scope, *types]:
                notes += [self.note("has_synonym_type", self.iris[name]) for name in types]
                scope = scope or self.default_scopes.get("".join(types), "RELATED")
                return self.note(scope, f'"{text}"', *notes)
            case "subset" | "replaced_by" | "consider", [name]:
                return self.note(tag, self.iris[name], *notes)
            case "property_value", [link, text, datatype]:
                suffix = "" if self.iris[datatype] in _PLAIN else self.iris[datatype]
                return _annotation(self.iris[link], f'"{text}"{suffix}', *notes)
            case "property_value" | "relationship", [link, name] if (
                tag == "property_value" or self.iris[link] in self.metadata
            ):
                return _annotation(self.iris[link], self.iris[name], *notes)
        suffix = f"<{XSD}boolean" if tag in BOOLEAN_TAGS else ""
        return self.note(tag, f'"{" ".join(filter(None, values))}"{suffix}', *notes)

    def qualifier_notes(self, qualifiers: Iterable[tuple[str, str]]) -> list[Construct]:
        return [self.qualifier_note(key, value) for key, value in qualifiers]

    def qualifier_note(self, key: str, value: str) -> Construct:
        if key in PROPERTIES or key in LABELS:
            return self.note(key, f'"{value}"')
        link = self.names.expand(key, OBO_IN_OWL)
        suffix = f"<{XSD}{_OWN_DATATYPES[link]}" if link in _OWN_DATATYPES else ""
        return _annotation(link, self.iris[value] if link in OWN_LINKS else f'"{value}"{suffix}')
