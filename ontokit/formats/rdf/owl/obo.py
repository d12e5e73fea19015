"""OBO, parsed by fastobo and given the meaning that Protégé gives it.

The ready-made translations lose axioms: Horned-OWL's drops chains and cardinalities, and fastobo's own
turns a conditional `is_a` into an unconditional one.
"""

import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from ontokit.formats.rdf.owl.horned import parse_functional
from ontokit.formats.rdf.owl.obo_annotations import (
    LABELS,
    annotation,
    label,
    note,
    property_of,
    qualifier,
    target,
)
from ontokit.formats.rdf.owl.obo_names import Names, unescaped
from ontokit.formats.rdf.owl.obo_tidy import tidy
from ontokit.formats.rdf.owl.structure import Construct, Ontology, Part, construct, fault
from ontokit.formats.rdf.terms import XSD, Term
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL

_KINDS = {"Term": "Class", "Typedef": "ObjectProperty", "Instance": "NamedIndividual"}
_TRAITS = ("transitive", "reflexive", "symmetric", "asymmetric", "functional", "inverse_functional")
_CHARACTERISTICS = {f"is_{trait}": trait.title().replace("_", "") + "ObjectProperty" for trait in _TRAITS}
_LINKS = {
    ("Class", "equivalent_to"): "EquivalentClasses",
    ("Class", "disjoint_from"): "DisjointClasses",
    ("ObjectProperty", "is_a"): "SubObjectPropertyOf",
    ("ObjectProperty", "equivalent_to"): "EquivalentObjectProperties",
    ("ObjectProperty", "disjoint_from"): "DisjointObjectProperties",
    ("ObjectProperty", "inverse_of"): "InverseObjectProperties",
    ("AnnotationProperty", "is_a"): "SubAnnotationPropertyOf",
}
_MERGED = f"<{OBO}IAO_0000227"
_BOUNDS = {"cardinality": "Exact", "minCardinality": "Min", "maxCardinality": "Max"}
_LOGICAL_QUALIFIERS = {*_BOUNDS, "all_only", "all_some", "gci_relation", "gci_filler"}


def parse(text: str, path: Path) -> Ontology:
    import fastobo

    try:
        document = fastobo.loads(tidy(text), threads=1)
    except ValueError as error:
        raise fault(str(error)) from None
    translator = _Translator(Names(document, path))
    for clause in document.header:
        translator.header(clause, path)
    stanzas = re.findall(r"(?:^|[\r\n])[ \t]*\[(Term|Typedef|Instance)\]", text)
    for frame, stanza in zip(document, stanzas, strict=True):
        translator.frame(frame, _KINDS[stanza])
    translator.label_properties()
    return translator.ontology


class _Translator:
    def __init__(self, names: Names) -> None:
        self.names = names
        self.ontology = Ontology(names.ontology(names.ontology_id), prefixes=dict(names.prefixes))
        self.namespace: list[Construct] = []

    def add(self, name: str, *parts: Part, notes: tuple[Construct, ...] = ()) -> None:
        self.ontology.axioms.append(Construct(name, parts, notes))

    def describe(self, subject: Term, each: Construct, notes: tuple[Construct, ...] = ()) -> None:
        self.add("AnnotationAssertion", each.parts[0], subject, each.parts[1], notes=each.annotations + notes)

    def header(self, clause: Any, path: Path) -> None:
        match clause.raw_tag():
            case "ontology" | "idspace":
                pass
            case "data-version":
                self.ontology.version = self.names.version(clause.version)
            case "import":
                self.add("Import", self.names.ontology(str(clause.reference)))
            case "subsetdef":
                self.define(clause.subset, "SubsetProperty", note("comment", f'"{clause.description}"'))
            case "synonymtypedef":
                scope = (
                    [note("hasScope", f"<{OBO_IN_OWL}has{clause.scope.title()}Synonym")]
                    if clause.scope
                    else []
                )
                self.define(clause.typedef, "SynonymTypeProperty", *label(clause.description), *scope)
            case "owl-axioms":
                try:
                    self.ontology.axioms += parse_functional(clause.axioms, path).axioms
                except SyntaxError as error:
                    raise fault(f"in owl-axioms, {error.msg}") from None
            case tag:
                self.ontology.axioms.append(annotation(self.names, clause))
                if tag == "default-namespace":
                    self.namespace = [note("namespace", f'"{unescaped(clause.namespace)}"')]

    def define(self, identifier: Any, parent: str, *notes: Construct) -> None:
        self.add(
            "SubAnnotationPropertyOf",
            self.names.entity("AnnotationProperty", identifier),
            property_of(parent),
        )
        for each in notes:
            self.describe(self.names.iri(identifier), each)

    def frame(self, frame: Any, kind: str) -> None:
        name, iri = unescaped(frame.id), self.names.iri(frame.id)
        kind = "AnnotationProperty" if name in self.names.metadata else kind
        subject = construct(kind, iri)
        self.add("Declaration", subject)
        implied = [note("id", f'"{name}"')]
        if name in self.names.shorthands:
            implied.append(note("shorthand", f'"{name}"'))
        operands, operand_notes = defaultdict(list), defaultdict[str, tuple[Construct, ...]](tuple)
        clauses = [(clause.raw_tag(), clause) for clause in frame]
        for tag, clause in clauses:
            qualifiers = [(each.key, each.value) for each in clause.qualifiers or ()]
            logic = {str(key): value for key, value in qualifiers if str(key) in _LOGICAL_QUALIFIERS}
            notes = tuple(qualifier(self.names, *each) for each in qualifiers if str(each[0]) not in logic)
            if tag == "alt_id" and unescaped(clause.alt_id) not in self.names.defined:
                self.retire(clause.alt_id, kind, iri)
            if kind == "Class" and tag in ("intersection_of", "union_of"):
                operands[tag].append(self.expression(clause, logic))
                operand_notes[tag] += notes
            elif axiom := self.logical_axiom(subject, tag, clause, logic):
                self.add(axiom.name, *axiom.parts, notes=axiom.annotations + notes)
            else:
                self.describe(
                    iri,
                    annotation(self.names, clause),
                    tuple(qualifier(self.names, *each) for each in qualifiers),
                )
        for tag, parts in operands.items():
            operator = "ObjectUnionOf" if tag == "union_of" else "ObjectIntersectionOf"
            defined = construct(operator, *parts) if len(parts) > 1 else parts[0]
            self.add("EquivalentClasses", subject, defined, notes=operand_notes[tag])
        for each in implied + ([] if any(tag == "namespace" for tag, _ in clauses) else self.namespace):
            self.describe(iri, each)

    def retire(self, identifier: Any, kind: str, successor: Term) -> None:
        """An alt_id is the id of an entity that was merged into this one."""
        merged = self.names.entity(kind, identifier)
        self.add("Declaration", merged)
        facts = {
            "is_obsolete": f'"true"<{XSD}boolean',
            "replaced_by": successor,
            "obsolescence reason": _MERGED,
        }
        for tag, value in facts.items():
            self.describe(self.names.iri(identifier), note(tag, value))

    def label_properties(self) -> None:
        axioms = self.ontology.axioms
        used = {part for axiom in axioms for each in (axiom, *axiom.annotations) for part in each.parts[:2]}
        for tag, text in LABELS.items():
            if property_of(tag) in used:
                self.describe(str(property_of(tag).parts[0]), label(text)[0])

    def logical_axiom(
        self, subject: Construct, tag: str, clause: Any, logic: dict[str, str]
    ) -> Construct | None:
        kind = subject.name
        if tag == "relationship" and (
            (kind != "Class" and kind != "NamedIndividual")
            or unescaped(clause.typedef) in self.names.metadata
        ):
            return None
        if kind == "Class" and "gci_relation" in logic and "gci_filler" in logic:
            link, filler = (
                self.names.entity("ObjectProperty", logic["gci_relation"]),
                self.names.entity(kind, logic["gci_filler"]),
            )
            subject = construct(
                "ObjectIntersectionOf", subject, construct("ObjectSomeValuesFrom", link, filler)
            )
        if (kind, tag) in _LINKS:
            return construct(_LINKS[kind, tag], subject, self.names.entity(kind, target(clause)))
        match kind, tag:
            case "Class", "is_a" | "relationship":
                return construct("SubClassOf", subject, self.expression(clause, logic))
            case "NamedIndividual", "is_a":
                return construct("ClassAssertion", self.names.entity("Class", target(clause)), subject)
            case "NamedIndividual", "relationship":
                link = self.names.entity("ObjectProperty", clause.typedef)
                return construct(
                    "ObjectPropertyAssertion", link, subject, self.names.entity(kind, target(clause))
                )
            case "ObjectProperty" | "AnnotationProperty", "domain" | "range":
                return construct(
                    kind + tag.title(),
                    subject,
                    self.names.entity("Class", getattr(clause, tag))
                    if kind == "ObjectProperty"
                    else self.names.iri(getattr(clause, tag)),
                )
            case "ObjectProperty", _ if tag in _CHARACTERISTICS and clause.raw_value() == "true":
                return construct(_CHARACTERISTICS[tag], subject)
            case "ObjectProperty", "transitive_over":
                chain = construct("ObjectPropertyChain", subject, self.names.entity(kind, clause.typedef))
                return construct("SubObjectPropertyOf", chain, subject)
            case "ObjectProperty", "holds_over_chain" | "equivalent_to_chain":
                chain = construct(
                    "ObjectPropertyChain",
                    self.names.entity(kind, clause.first),
                    self.names.entity(kind, clause.last),
                )
                reversible = construct("AnnotationProperty", f"<{OBO}IAO_isReversiblePropertyChain")
                notes = (construct("Annotation", reversible, '"true"'),) * (tag == "equivalent_to_chain")
                return Construct("SubObjectPropertyOf", (chain, subject), notes)
        return None

    def expression(self, clause: Any, logic: dict[str, str]) -> Construct:
        filler = self.names.entity("Class", clause.term)
        if getattr(clause, "typedef", None) is None:
            return filler
        link = self.names.entity("ObjectProperty", clause.typedef)
        if "0" in (logic.get("cardinality"), logic.get("maxCardinality")):
            return construct("ObjectAllValuesFrom", link, construct("ObjectComplementOf", filler))
        parts = [
            construct(f"Object{bound}Cardinality", logic[key], link, filler)
            for key, bound in _BOUNDS.items()
            if key in logic
        ]
        only = logic.get("all_only") == "true"
        if logic.get("all_some") == "true" or not (parts or only):
            parts.append(construct("ObjectSomeValuesFrom", link, filler))
        parts += [construct("ObjectAllValuesFrom", link, filler)] * only
        return parts[0] if len(parts) == 1 else construct("ObjectIntersectionOf", *parts)
