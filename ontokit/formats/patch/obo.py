"""OBO: a stanza for each entity, with a line for each axiom, written and sorted as Protégé does.

What OBO has no tag for goes where Protégé puts it: into the header's `owl-axioms`, in functional syntax.
Many projects forbid that line, so ontokit's own records avoid it. They are written with prefixed ids, since
the OWL API cuts an IRI down to what follows its `#` when it saves a file.
"""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from ontokit.formats.patch.axioms import axiom_of, is_entity
from ontokit.formats.patch.functional import FunctionalText, functional, namer
from ontokit.formats.patch.statements import Statement, Statements, text_of
from ontokit.formats.patch.text import Key, OntologyText, Order, Span
from ontokit.formats.rdf.owl.obo import RUN_REMARK
from ontokit.formats.rdf.owl.obo_names import (
    LABELS,
    OBO,
    OBO_IN_OWL,
    OWN_LINKS,
    OWN_PREFIXES,
    Names,
    tag_property,
)
from ontokit.formats.rdf.owl.obo_syntax import SCOPES, Clause, read_stanzas
from ontokit.formats.rdf.owl.structure import ENTITIES, Construct, Part
from ontokit.formats.rdf.prefixes import iris_in, lacking_prefixes
from ontokit.formats.rdf.reading import parse_document
from ontokit.formats.rdf.syntax import Syntax
from ontokit.formats.rdf.terms import TYPE, XSD, Term, literal_parts

_STANZAS = {"Class": "Term", "ObjectProperty": "Typedef", "NamedIndividual": "Instance"}
_TAG_ORDER = """format-version data-version date saved-by auto-generated-by subsetdef synonymtypedef
    default-namespace namespace-id-rule idspace remark import ontology
    id is_anonymous name namespace alt_id def comment subset synonym xref builtin domain range
    is_reflexive is_symmetric is_asymmetric is_transitive is_functional is_inverse_functional
    instance_of is_a intersection_of union_of equivalent_to disjoint_from inverse_of relationship
    property_value is_obsolete replaced_by consider created_by creation_date is_metadata_tag
    owl-axioms""".split()  # noqa: SIM905
_IN_OWL = f"<{OBO_IN_OWL}"
_ID, _SHORTHAND, _NAMESPACE, _XREF = map(tag_property, ("id", "shorthand", "namespace", "xref"))
_COMMENT, _DEFINITION, _SYNONYM_TYPE = map(tag_property, ("comment", "def", "has_synonym_type"))
_IS_METADATA, _OWN = tag_property("is_metadata_tag"), f"<{OWN_PREFIXES['ontokit']}"
_AT_MOST_ONCE = ("def", "name", "comment", "namespace", "is_obsolete", "created_by", "creation_date")
_TEXT_TAGS = {tag_property(tag): tag for tag in _AT_MOST_ONCE[1:]}
_ID_TAGS = {tag_property(tag): tag for tag in ("subset", "consider", "replaced_by")}
_SCOPES = {tag_property(scope): scope for scope in SCOPES}
_TAG_LABELS = {
    Statement(tag_property(tag), tag_property("name"), f'"{text}"') for tag, text in LABELS.items()
}
_SHAPING_TAGS = ("xref", "is_metadata_tag", "is_class_level")
_LINKS = {
    "SubClassOf": "is_a",
    "SubObjectPropertyOf": "is_a",
    "EquivalentClasses": "equivalent_to",
    "DisjointClasses": "disjoint_from",
    "InverseObjectProperties": "inverse_of",
    "ObjectPropertyDomain": "domain",
    "ObjectPropertyRange": "range",
}


class _Line(NamedTuple):
    span: Span
    tag: str
    values: Sequence[str]


@dataclass
class _Stanza:
    kind: str  # empty for the header
    id: str
    span: Span
    lines: list[_Line]


class _Clause(NamedTuple):
    tag: str
    value: str
    qualifiers: tuple[Construct, ...] = ()
    comment: str = ""


class OboText(OntologyText):
    comment = r"![^\r\n]*"

    def scan(self) -> None:
        header, stanzas = read_stanzas(self.text.removeprefix("\ufeff"))
        self.names = Names(header, stanzas, self.base)
        spans = [Span(*line.span(1)) for line in re.finditer(r"\ufeff?([^\r\n]*)(?:\r\n|\n|\r|$)", self.text)]
        openings = [number for number, span in enumerate(spans, 1) if self.slice(span).lstrip()[:1] == "["]

        def located(kind: str, name: str, opening: int, clauses: Iterable[Clause]) -> _Stanza:
            lines = [_Line(spans[clause.line - 1], clause.tag, clause.values) for clause in clauses]
            return _Stanza(
                kind, name, Span(spans[opening - 1].start, lines[-1].span.end if lines else 0), lines
            )

        self.header = located("", "", 1, header)
        self.stanzas: dict[Term, list[_Stanza]] = defaultdict(list)
        for kind, name, clauses in stanzas:
            for count, part in groupby(clauses, lambda clause: bisect(openings, clause.line)):
                self.stanzas[self.names.iris[name]].append(located(kind, name, openings[count - 1], part))
        self.prefixes = sorted((OWN_PREFIXES | self.names.prefixes).items(), key=lambda pair: -len(pair[1]))
        self.default_namespace = next((c.values[0] for c in header if c.tag == "default-namespace"), None)
        meaning = (
            line for line in self.header.lines if line.tag in ("ontology", "idspace", "synonymtypedef")
        )
        self.context = "".join(self.slice(line.span) + "\n" for line in meaning)

    def id_of(self, iri: Term) -> str:
        """The first spelling that the reader takes for this IRI."""
        if stanzas := self.stanzas.get(iri):
            return stanzas[0].id
        names = [re.sub(rf"^<{re.escape(OBO)}([A-Za-z]\w*?)(?:#_|_(?=[^_]+$))([^/#]+)$", r"\1:\2", iri)]
        names += [
            f"{prefix}:{iri[1 + len(space) :]}"
            for prefix, space in self.prefixes
            if iri.startswith(space, 1) and space not in (OBO, OBO_IN_OWL)
        ]
        names += [iri.rpartition("#")[2]]
        return next((name for name in names if name[:1] not in "<" and self.names.iris[name] == iri), iri[1:])

    def is_implied(self, statement: Statement) -> bool:
        """A stanza gives its id and the default namespace, and Protégé labels the properties of tags."""
        subject, link, value, _ = statement
        if link in (_ID, _SHORTHAND):
            return text_of(value) in (self.id_of(subject), self.names.shorthands.get(self.id_of(subject)))
        is_default = link == _NAMESPACE and text_of(value) == self.default_namespace
        declares = statement.is_declaration or (link == _IS_METADATA and statement not in self.wanted.nodes)
        return declares or is_default or statement in _TAG_LABELS

    def pieces(self, subject: Term) -> Iterator[tuple[Span, str]]:
        for stanza in (
            [self.header] if self.wanted.kind(subject) == "Ontology" else self.stanzas.get(subject, ())
        ):
            for line in stanza.lines:
                if line.tag not in ("id", "owl-axioms"):
                    yield line.span, self.context + self._text(stanza, [line]) + self._typedefs(stanza, line)

    def _typedefs(self, stanza: _Stanza, line: _Line) -> str:
        """What the meaning of the relations in a line depends on."""
        is_linking = line.tag in ("relationship", "property_value") or line.tag in _LINKS.values()
        iris = [self.names.iris[word] for word in line.values[:1] if is_linking]
        return "".join(
            self._text(other, [each for each in other.lines if each.tag in _SHAPING_TAGS])
            for iri in iris
            for other in self.stanzas.get(iri, ())
            if other.kind == "Typedef" and other is not stanza
        )

    def _text(self, stanza: _Stanza, lines: list[_Line]) -> str:
        opening = f"[{stanza.kind}]\nid: {_escaped(stanza.id, ' ')}\n" if stanza.kind else ""
        return opening + "".join(self.slice(line.span) + "\n" for line in lines)

    def stated_by(self, alone: str, subject: Term) -> set[Statement]:
        return {each for each in super().stated_by(alone, subject) if each.subject == subject}

    def erase(self, statements: set[Statement]) -> None:
        super().erase(statements)
        for subject in {statement.subject for statement in statements}.difference(self.wanted.pairs):
            for stanza in self.stanzas.get(subject, ()):
                self.delete_block(stanza.span)
        for line in self.header.lines:
            if line.tag == "owl-axioms":
                axioms = FunctionalText(line.values[0], _parse_owl_axioms, self.wanted, self.base)
                axioms.remove(statements)
                if axioms.doomed and len(axioms.doomed) == len(axioms.axioms):
                    self.delete(line.span)
                elif axioms.doomed:
                    self.replace(line.span, f"owl-axioms: {_escaped(axioms.result())}")

    def add(self, subjects: dict[Term, list[Statement]]) -> None:
        stanzas = sorted(chain.from_iterable(self.stanzas.values()), key=lambda each: each.span)
        order = Order(self.header.span, ((_stanza_key(each.kind, each.id), each.span) for each in stanzas))
        # Protégé stops reading at an [Instance], so only a file that has them gets more.
        usable = {"Term", "Typedef", *(stanza.kind for stanza in stanzas)}
        new = []
        written: dict[Statement, str] = {}  # each with its tag
        header = []
        for subject, statements in subjects.items():
            if remark := self._run_remark(subject, statements):
                header.append(remark)
                written |= dict.fromkeys(statements, "remark")
                continue
            kind = self.wanted.kind(subject)
            stanza = self.header if kind == "Ontology" else next(iter(self.stanzas.get(subject, ())), None)
            if stanza is None and _STANZAS.get(kind) not in usable:
                continue
            lines = [line for line in stanza.lines if line.span not in self.doomed] if stanza else []
            clauses = self._clauses(statements, {line.tag for line in lines})
            written |= {statement: clause.tag for statement, clause in clauses.items()}
            if stanza is self.header:
                header += clauses.values()
            elif stanza:
                self._extend(stanza, clauses.values())
            # Protégé takes a class's use for its declaration, but not a relation's.
            elif clauses or kind == "ObjectProperty":
                written |= {each: "id" for each in statements if each.is_declaration}
                new.append(self._stanza(_STANZAS[kind], subject, clauses.values()))
        for link in self._undeclared(written):
            clauses = self._clauses(statements := subjects.get(link, []), set())
            written |= {each: "id" for each in statements if each.is_declaration or each in clauses}
            new.append(self._stanza("Typedef", link, [*clauses.values(), _Clause("is_metadata_tag", "true")]))
        header += self._owl_axioms(list(chain.from_iterable(subjects.values())), written)
        header += self._idspaces(written)
        if header and not self.header.lines:
            self.insert_sorted(order, (-1, ()), [line for _, line in self._lines(header)], self.gap)
        else:
            self._extend(self.header, header)
        for key, text in sorted(new):
            self.insert_sorted(order, key, text, self.gap)

    def _undeclared(self, written: dict[Statement, str]) -> set[Term]:
        """The properties that get their first `property_value`, which for Protégé declares nothing."""
        links = {each.predicate for each, tag in written.items() if tag == "property_value"}
        stanzas = chain([self.header], *self.stanzas.values())
        used = {line.values[0] for each in stanzas for line in each.lines if line.tag == "property_value"}
        links.difference_update(self.stanzas, (self.names.iris[name] for name in used))
        return {link for link in links if self.wanted.kind(link) == "AnnotationProperty"}

    def _idspaces(self, written: Iterable[Statement]) -> list[_Clause]:
        """For ontokit's prefixes, unless that would change the meaning of an id in the file."""
        used = {self.id_of(iri).partition(":")[0] for iri in iris_in(self.wanted.part(written))}
        lacking = (
            each for each in OWN_PREFIXES if each not in self.names.prefixes and f"{each}:" not in self.text
        )
        return [_Clause("idspace", f"{each} {OWN_PREFIXES[each]}") for each in lacking if each in used]

    def _extend(self, stanza: _Stanza, clauses: Iterable[_Clause]) -> None:
        known = (line for line in stanza.lines if line.tag in _TAG_ORDER)
        within = Order(stanza.span, ((_key(each.tag, " ".join(each.values)), each.span) for each in known))
        for key, line in self._lines(clauses):
            self.insert_sorted(within, key, [line])

    def _stanza(self, kind: str, subject: Term, clauses: Iterable[_Clause]) -> tuple[Key, list[str]]:
        name = self.id_of(subject)
        lines = [line for _, line in self._lines(clauses)]
        return _stanza_key(kind, name), [f"[{kind}]", f"id: {_escaped(name, ' ')}", *lines]

    def _lines(self, clauses: Iterable[_Clause]) -> list[tuple[Key, str]]:
        return sorted((_key(each.tag, each.value), self._line(each)) for each in clauses)

    def _run_remark(self, subject: Term, statements: list[Statement]) -> _Clause | None:
        """The header line that holds the record of a run, if this is one."""
        facts = [
            f"{each.predicate.removeprefix(_OWN)}: {text_of(each.value)}"
            for each in statements
            if each.predicate != TYPE
        ]
        facts.sort(key=lambda fact: not fact.startswith("software"))
        text = "; ".join([self.id_of(subject), *facts])
        return _Clause("remark", _escaped(text, "{}!")) if RUN_REMARK.fullmatch(text) else None

    def _clauses(self, statements: list[Statement], tags: set[str]) -> dict[Statement, _Clause]:
        """For those that fit into a stanza that has `tags` already."""
        clauses = {}
        for statement in statements:
            clause = None if self.is_implied(statement) else self._clause(axiom_of(statement, self.wanted))
            if clause and not (clause.tag in tags and clause.tag in _AT_MOST_ONCE):
                clauses[statement] = clause
                tags.add(clause.tag)
        return clauses

    def _owl_axioms(self, statements: list[Statement], written: dict[Statement, str]) -> list[_Clause]:
        """The header line for those that no clause states. A clause declares most of what it mentions."""
        declared = {
            iri for iri in iris_in(self.wanted.part(written)) if self.wanted.kind(iri) != "NamedIndividual"
        }
        declared |= {statement.subject for statement in written}
        left = [
            each
            for each in statements
            if each not in written
            and not (each.subject in declared if each.is_declaration else self.is_implied(each))
        ]
        iris = iris_in(self.wanted.part(left))
        # Protégé declares the properties of qualifiers, but not when they are used here.
        used = {Statement(iri, TYPE, ENTITIES["AnnotationProperty"]) for iri in iris}
        left = [*sorted(each for each in used.difference(left) if each in self.wanted.nodes), *left]
        prefixes = lacking_prefixes({}, iris)
        name = namer(prefixes)
        axioms = "".join(functional(axiom_of(statement, self.wanted), name) + "\n" for statement in left)
        opening = "".join(f"Prefix({key}:=<{iri}>)\n" for key, iri in prefixes.items() if f"{key}:" in axioms)
        return [_Clause("owl-axioms", _escaped(f"{opening}Ontology(\n{axioms})"))] if left else []

    def _clause(self, axiom: Construct) -> _Clause | None:
        notes = axiom.annotations
        match axiom.name, axiom.parts:
            case "AnnotationAssertion", [Construct(_, [str(link)]), _, str(value)]:
                return self._annotation(link, value, notes)
            case "Annotation", [Construct(_, [str(link)]), str(value)]:
                return self._property_value(link, value, notes)
            case "Import", [str(iri)]:
                return _Clause("import", iri[1:], notes)
            case "SubClassOf", [_, Construct("ObjectSomeValuesFrom", [link, filler])]:
                return self._link("relationship", notes, link, filler)
            case "ObjectPropertyAssertion", [link, _, target]:
                return self._link("relationship", notes, link, target)
            case "ClassAssertion", [expression, _]:
                return self._link("instance_of", notes, expression)
            case name, [_, target] if name in _LINKS:
                return self._link(_LINKS[name], notes, target)
            case name, [Construct("ObjectProperty")] if name not in (
                "Declaration",
                "IrreflexiveObjectProperty",
            ):
                trait = name.removesuffix("ObjectProperty").replace("Inverse", "Inverse_")
                return _Clause(f"is_{trait.lower()}", "true", notes)
        return None

    def _link(self, tag: str, notes: tuple[Construct, ...], *entities: Part) -> _Clause | None:
        iris = [str(each.parts[0]) for each in entities if isinstance(each, Construct) and is_entity(each)]
        if len(iris) < len(entities):
            return None
        names = [self.id_of(iri) for iri in iris]
        # A relation such as part_of needs no comment.
        labels = [self.wanted.label(iri) for iri in (iris if ":" in names[0] else iris[-1:])]
        return _Clause(tag, " ".join(_escaped(name, " ") for name in names), notes, " ".join(labels).strip())

    def _annotation(self, link: Term, value: Term, notes: tuple[Construct, ...]) -> _Clause:
        text, is_text = text_of(value), value[0] == '"'
        if link in _ID_TAGS and not is_text:
            return _Clause(_ID_TAGS[link], _escaped(self.id_of(value), " "), notes)
        if link in _TEXT_TAGS and is_text:
            return _Clause(_TEXT_TAGS[link], re.sub("^ | $", r"\\W", _escaped(text)), notes)
        if link == _XREF and is_text:
            return _Clause("xref", _escaped(text, '" {}!'), notes)
        if not is_text or (link != _DEFINITION and link not in _SCOPES):
            return self._property_value(link, value, notes)
        xrefs = sorted((text_of(str(n.parts[1])) for n in notes if _property(n) == _XREF), key=str.lower)
        types = [n for n in notes if link in _SCOPES and _property(n) == _SYNONYM_TYPE][:1]
        words = [_quoted(text), *([_SCOPES[link]] if link in _SCOPES else [])]
        words += [self.id_of(str(each.parts[1])) for each in types]
        words.append("[" + ", ".join(_escaped(xref, '", ]{}!') for xref in xrefs) + "]")
        others = tuple(n for n in notes if _property(n) != _XREF and n not in types)
        return _Clause("def" if link == _DEFINITION else "synonym", " ".join(words), others)

    def _property_value(self, link: Term, value: Term, notes: tuple[Construct, ...]) -> _Clause:
        if value[0] == '"':
            text, suffix = literal_parts(value)
            spelled = f"{_quoted(text)} {self.id_of(suffix if suffix[:1] == '<' else f'<{XSD}string')}"
        else:
            spelled = _escaped(self.id_of(value), " {}!")
        return _Clause("property_value", f"{self.id_of(link)} {spelled}", notes, self.wanted.label(value))

    def _line(self, clause: _Clause) -> str:
        qualifiers = sorted(
            self._qualifier(_property(note), str(note.parts[1])) for note in clause.qualifiers
        )
        ending = [f"{{{', '.join(qualifiers)}}}"] * bool(qualifiers) + [f"! {clause.comment}"] * bool(
            clause.comment
        )
        return " ".join([f"{clause.tag}: {clause.value}", *ending])

    def _qualifier(self, link: Term, value: Term) -> str:
        name = self.id_of(link)
        key = link.removeprefix(_IN_OWL) if link.startswith(_IN_OWL) else name if ":" in name else link[1:]
        key = {_XREF: "xref", _COMMENT: "comment"}.get(link, key)
        return (
            f"{key}={_quoted(self.id_of(value) if link in OWN_LINKS and value[0] == '<' else text_of(value))}"
        )


def _parse_owl_axioms(text: str) -> Statements:
    return Statements(parse_document(text.encode(), Syntax.FUNCTIONAL, Path("owl-axioms")), as_text=True)


def _stanza_key(kind: str, name: str) -> Key:
    return list(_STANZAS.values()).index(kind), (name,)


def _key(tag: str, value: str) -> Key:
    return _TAG_ORDER.index(tag), (value.lstrip('"').lower(),)


def _property(annotation: Construct) -> Term:
    link = annotation.parts[0]
    return link if isinstance(link, str) else str(link.parts[0])


def _quoted(text: str) -> str:
    return '"' + _escaped(text, '"') + '"'


def _escaped(text: str, characters: str = '"{}!') -> str:
    return re.sub(f"[{re.escape(characters)}\\\\]", r"\\\g<0>", text).replace("\n", "\\n")
