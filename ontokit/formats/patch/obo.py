"""OBO: a stanza for each entity, with a line for each axiom, written and sorted as Protégé does.

What OBO has no tag for goes where Protégé puts it: into the header's `owl-axioms`, in functional syntax.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from ontokit.formats.patch.axioms import Construct, Part, axiom_of
from ontokit.formats.patch.functional import FunctionalText, functional, namer
from ontokit.formats.patch.statements import Statement, Statements, text_of
from ontokit.formats.patch.text import Key, OntologyText, Order, Span
from ontokit.formats.rdf.prefixes import iris_in, lacking_prefixes
from ontokit.formats.rdf.terms import CORE_PREFIXES, OWL, RDFS, XSD, Term, literal_parts
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL

_LINE = re.compile(r"(?:\[(?P<stanza>\w+)\]|(?P<tag>[\w.-]+):[ \t]*(?P<value>[^\r\n]*)|\S)[^\r\n]*")
_STANZAS = {"Class": "Term", "ObjectProperty": "Typedef", "NamedIndividual": "Instance"}
_TAG_ORDER = """format-version data-version date saved-by auto-generated-by subsetdef synonymtypedef
    default-namespace namespace-id-rule idspace remark import ontology
    id is_anonymous name namespace alt_id def comment subset synonym xref builtin domain range
    is_reflexive is_symmetric is_asymmetric is_transitive is_functional is_inverse_functional
    instance_of is_a intersection_of union_of equivalent_to disjoint_from inverse_of relationship
    property_value is_obsolete replaced_by consider created_by creation_date owl-axioms""".split()  # noqa: SIM905
_IN_OWL = f"<{OBO_IN_OWL}"
_ID, _SHORTHAND, _NAMESPACE, _XREF = (_IN_OWL + n for n in ("id", "shorthand", "hasOBONamespace", "hasDbXref"))
_LABEL, _COMMENT, _DEFINITION = f"<{RDFS}label", f"<{RDFS}comment", f"<{OBO}IAO_0000115"
_TEXT_TAGS = {_LABEL: "name", _COMMENT: "comment", _NAMESPACE: "namespace", f"<{OWL}deprecated": "is_obsolete"}
_TEXT_TAGS |= {_IN_OWL + tag: tag for tag in ("created_by", "creation_date")}
_ID_TAGS = {_IN_OWL + "inSubset": "subset", _IN_OWL + "consider": "consider", f"<{OBO}IAO_0100001": "replaced_by"}
_SCOPES = {f"{_IN_OWL}has{scope}Synonym": scope.upper() for scope in ("Exact", "Broad", "Narrow", "Related")}
_AT_MOST_ONCE = {"def", *_TEXT_TAGS.values()}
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
    value: str


@dataclass
class _Stanza:
    kind: str  # empty for the header
    span: Span
    id: str = ""
    lines: list[_Line] = field(default_factory=list)


class _Clause(NamedTuple):
    tag: str
    value: str
    qualifiers: tuple[Construct, ...]
    comment: str = ""


class OboText(OntologyText):
    comment = r"![^\r\n]*"

    def scan(self) -> None:
        self.header = stanza = _Stanza("", Span(0, 0))
        self.stanzas: dict[str, list[_Stanza]] = defaultdict(list)
        for found in _LINE.finditer(self.text, self.text.startswith("\ufeff")):
            if found["stanza"]:
                stanza = _Stanza(found["stanza"], Span(*found.span()))
            elif found["tag"]:
                stanza.lines.append(_Line(Span(*found.span()), found["tag"], found["value"].strip()))
                stanza.span = Span(stanza.span.start, found.end())
                if found["tag"] == "id" and found["value"].strip():
                    stanza.id = re.sub(r"\\(.)", r"\1", found["value"].split()[0])
                    self.stanzas[stanza.id].append(stanza)
        said = {line.tag: line.value for line in self.header.lines}
        self.own_namespace = f"<{OBO}{said.get('ontology')}#"
        self.default_namespace = said.get("default-namespace", "").partition(" ")[0]
        spaces = (line.value.split() for line in self.header.lines if line.tag == "idspace")
        self.idspaces = CORE_PREFIXES | {words[0]: words[1] for words in spaces if len(words) > 1}
        # What the meaning of a line depends on.
        meaning = (line for line in self.header.lines if line.tag in ("ontology", "idspace", "synonymtypedef"))
        self.context = "format-version: 1.2\n" + "".join(self.slice(line.span) + "\n" for line in meaning)

    def id_of(self, iri: Term) -> str:
        own = (text_of(value) for link, value in self.wanted.pairs.get(iri, ()) if link in (_ID, _SHORTHAND))
        if known := [name for name in own if name in self.stanzas]:
            return min(known)
        if fitting := [(len(space), prefix) for prefix, space in self.idspaces.items() if iri.startswith(space, 1)]:
            length, prefix = max(fitting)
            return f"{prefix}:{iri[1 + length :]}"
        if iri.startswith(self.own_namespace):
            return iri.removeprefix(self.own_namespace)
        parts = re.fullmatch(rf"<{re.escape(str(OBO))}([A-Za-z]\w*)_([^_/#:]+|#\w*_\w*)", iri)
        return f"{parts[1]}:{parts[2].removeprefix('#')}" if parts else iri[1:]

    def is_implied(self, statement: Statement) -> bool:
        """A stanza gives its id and the default namespace, and Protégé labels the properties of tags."""
        subject, link, value, _ = statement
        return (
            statement.is_declaration
            or link in (_ID, _SHORTHAND)
            or (link, value) == (_NAMESPACE, f'"{self.default_namespace}"')
            or link == _IN_OWL + "hasOBOFormatVersion"
            or subject.startswith(_IN_OWL)
            or (link == _LABEL and subject.startswith(f"<{OBO}IAO_") and self.id_of(subject) not in self.stanzas)
        )

    def pieces(self, subject: Term) -> Iterator[tuple[Span, str]]:
        is_header = self.wanted.kind(subject) == "Ontology"
        for stanza in [self.header] if is_header else self.stanzas.get(self.id_of(subject), ()) if subject else ():
            for line in stanza.lines:
                if line.tag not in ("id", "owl-axioms"):
                    words = [stanza.id, *line.value.split()[:1]]
                    yield line.span, f"{self.context}{self._stub(stanza, line)}" + "".join(
                        self._stub(other, *(each for each in other.lines if each.tag in ("xref", "is_metadata_tag")))
                        for word in words
                        for other in self.stanzas.get(word, ())
                        if other.kind == "Typedef" and other is not stanza
                    )

    def _stub(self, stanza: _Stanza, *lines: _Line) -> str:
        opening = f"\n[{stanza.kind}]\nid: {_escaped(stanza.id, ' ')}\n" if stanza.kind else ""
        return opening + "".join(self.slice(line.span) + "\n" for line in lines)

    def stated_by(self, alone: str, subject: Term) -> set[Statement]:
        return {each for each in super().stated_by(alone, subject) if each.subject == subject}

    def erase(self, statements: set[Statement]) -> None:
        super().erase(statements)
        for subject in {statement.subject for statement in statements if statement.subject}:
            for stanza in self.stanzas.get(self.id_of(subject), ()):
                is_emptied = all(line.span in self.doomed or line.tag == "id" for line in stanza.lines)
                if is_emptied and (subject not in self.wanted.pairs):
                    self.delete_block(stanza.span)
        for line in self.header.lines:
            if line.tag == "owl-axioms":
                self._erase_in_owl_axioms(line, statements)

    def _erase_in_owl_axioms(self, line: _Line, statements: set[Statement]) -> None:
        def parse(text: str) -> Statements:
            return self.parse(f"{self.context}owl-axioms: {_escaped(text)}\n")

        text = re.sub(r"\\(.)", lambda c: {"n": "\n", "t": "\t", "W": " "}.get(c[1], c[1]), line.value)
        axioms = FunctionalText(text, parse, self.wanted, self.base)
        axioms.is_implied = self.is_implied  # type: ignore[method-assign]
        axioms.remove(statements)
        if len(axioms.doomed) == len(axioms.axioms):
            self.delete(line.span)
        elif axioms.doomed:
            self.replace(line.span, f"owl-axioms: {_escaped(axioms.result())}")

    def add(self, subjects: dict[Term, list[Statement]]) -> None:
        stanzas = sorted((each for same in self.stanzas.values() for each in same), key=lambda each: each.span)
        kinds = list(_STANZAS.values())
        order = Order(self.header.span, (((kinds.index(s.kind), (s.id,)), s.span) for s in stanzas if s.kind in kinds))
        # Protégé stops reading at an [Instance].
        usable = {"Term", "Typedef", *(stanza.kind for stanza in stanzas)}
        new, untranslatable = [], []
        for subject, statements in subjects.items():
            name, kind = self.id_of(subject), self.wanted.kind(subject)
            stanza = self.header if kind == "Ontology" else next(iter(self.stanzas.get(name, ())), None)
            taken = {line.tag for line in stanza.lines if line.span not in self.doomed} if stanza else set()
            lines = []
            for statement in statements:
                if self.is_implied(statement) and not statement.is_declaration:
                    continue
                axiom = axiom_of(statement, self.wanted)
                clause = self._clause(axiom) if stanza or _STANZAS.get(kind) in usable else None
                if clause is None or clause.tag in taken & _AT_MOST_ONCE:
                    untranslatable.append(statement)
                else:
                    taken.add(clause.tag)
                    lines.append((_key(clause.tag, clause.value), self._line(clause)))
            if stanza:
                self._insert_lines(stanza, lines)
            elif lines:
                opening = [f"[{_STANZAS[kind]}]", f"id: {_escaped(name, ' ')}"]
                new.append(((kinds.index(_STANZAS[kind]), (name,)), [*opening, *(t for _, t in sorted(lines))]))
        self._add_owl_axioms(untranslatable)
        for key, lines_of_stanza in sorted(new):
            self.insert_sorted(order, key, lines_of_stanza, self.gap)

    def _insert_lines(self, stanza: _Stanza, lines: list[tuple[Key, str]]) -> None:
        known = ((_key(line.tag, line.value), line.span) for line in stanza.lines if line.tag in _TAG_ORDER)
        order = Order(stanza.span, known)
        for key, line in sorted(lines):
            self.insert_sorted(order, key, [line])

    def _add_owl_axioms(self, statements: list[Statement]) -> None:
        """An entity that has a stanza or stands in a clause is declared by that."""
        statements = [
            each
            for each in statements
            if not each.is_declaration or self.wanted.kind(each.subject) not in ("Class", "ObjectProperty")
        ]
        if statements:
            prefixes = lacking_prefixes({}, iris_in(self.wanted.part(statements)))
            name = namer(prefixes)
            axioms = [functional(axiom_of(statement, self.wanted), name) for statement in statements]
            lines = [*(f"Prefix({prefix}:=<{iri}>)" for prefix, iri in prefixes.items()), "Ontology(", *axioms, ")"]
            line = "owl-axioms: " + _escaped("\n".join(lines))
            if self.header.lines:
                self.insert_after(self.header.span, [line])
            else:
                self.insert_before(min(each.span for same in self.stanzas.values() for each in same), [line, ""])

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
            case name, [Construct("ObjectProperty")] if name not in ("Declaration", "IrreflexiveObjectProperty"):
                trait = name.removesuffix("ObjectProperty").replace("Inverse", "Inverse_")
                return _Clause(f"is_{trait.lower()}", "true", notes)
        return None

    def _link(self, tag: str, notes: tuple[Construct, ...], *entities: Part) -> _Clause | None:
        iris = [str(each.parts[0]) for each in entities if isinstance(each, Construct) and each.is_entity]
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
            return _Clause(_TEXT_TAGS[link], _escaped(text, '"{}!'), notes)
        if link == _XREF and is_text:
            return _Clause("xref", _escaped(text, '" {}!'), notes)
        if not is_text or (link != _DEFINITION and link not in _SCOPES):
            return self._property_value(link, value, notes)
        xrefs = sorted((text_of(str(n.parts[1])) for n in notes if _property(n) == _XREF), key=str.lower)
        types = [n for n in notes if link in _SCOPES and _property(n) == _IN_OWL + "hasSynonymType"][:1]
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
        return _Clause("property_value", f"{self.id_of(link)} {spelled}", notes)

    def _line(self, clause: _Clause) -> str:
        keys = {_XREF: "xref", _COMMENT: "comment"}
        qualifiers = sorted(
            f"{keys.get(_property(note)) or _property(note).removeprefix(_IN_OWL).removeprefix('<')}="
            + _quoted(text_of(str(note.parts[1])))
            for note in clause.qualifiers
        )
        ending = [f"{{{', '.join(qualifiers)}}}"] * bool(qualifiers) + [f"! {clause.comment}"] * bool(clause.comment)
        return " ".join([f"{clause.tag}: {clause.value}", *ending])


def _key(tag: str, value: str) -> Key:
    return _TAG_ORDER.index(tag), (value.lower(),)


def _property(annotation: Construct) -> Term:
    link = annotation.parts[0]
    return link if isinstance(link, str) else str(link.parts[0])


def _quoted(text: str) -> str:
    return '"' + _escaped(text, '"') + '"'


def _escaped(text: str, characters: str = '"{}!') -> str:
    return re.sub(f"[{re.escape(characters)}\\\\]", r"\\\g<0>", text).replace("\n", "\\n")
