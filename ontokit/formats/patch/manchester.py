"""Manchester syntax: a frame for each entity, whose sections list its axioms."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ontokit.formats.patch.axioms import axiom_of, is_entity, subject_position
from ontokit.formats.patch.functional import expanded, namer, quoted
from ontokit.formats.patch.statements import ENTITY_KINDS, KIND_ORDER, Statement, UnpatchableError
from ontokit.formats.patch.text import Item, OntologyText, Order, Section, Span, iri_order
from ontokit.formats.rdf.owl.structure import Construct, Part
from ontokit.formats.rdf.syntax import STRING
from ontokit.formats.rdf.terms import CORE_PREFIXES, XSD, Term

_FRAMES = {f"{kind.removeprefix('Named')}:": kind for kind in ("Ontology", *ENTITY_KINDS.values())}
_GENERAL = """Prefix EquivalentClasses DisjointClasses EquivalentProperties DisjointProperties SameIndividual
    DifferentIndividuals Rule"""
# In Protégé's order, each with the axioms that it lists.
_SECTIONS = {
    "Import:": "Import",
    "Annotations:": "Annotation(Assertion)?",
    "EquivalentTo:": "Equivalent.*",
    "SubClassOf:": "SubClassOf",
    "SubPropertyOf:": "Sub.*PropertyOf",
    "DisjointWith:": "Disjoint.*",
    "Characteristics:": ".*Property",
    "Domain:": ".*Domain",
    "Range:": ".*Range",
    "InverseOf:": "InverseObjectProperties",
    "Types:": "ClassAssertion",
    "Facts:": ".*PropertyAssertion",
    "SameAs:": "SameIndividual",
    "DifferentFrom:": "DifferentIndividuals",
    **dict.fromkeys(("DisjointUnionOf:", "HasKey:", "SubPropertyChain:", "SuperClassOf:"), ""),
}
_TOKEN = re.compile(
    rf"""\#[^\r\n]* | (?P<frame>{"|".join([*_FRAMES, *(f"{word}:" for word in _GENERAL.split())])})(?!\w)
        | (?P<section>{"|".join(_SECTIONS)})(?!\w) | (?P<comma>,) | (?P<open>[(\[{{]) | (?P<close>[)\]}}])
        | (?P<word>{STRING}(?:@[\w-]+|\^\^(?:<[^<>]*>|[\w:.-]+))?
            | <[^<>\s]*+> | [^\s",()\[\]{{}}\ufeff][^\s",()\[\]{{}}<]*+)""",
    re.VERBOSE | re.DOTALL,
)
_OPERATORS = {"SomeValuesFrom": "some", "AllValuesFrom": "only", "HasValue": "value"}
_OPERATORS |= {"IntersectionOf": "and", "UnionOf": "or"}
_BARE_LITERAL = re.compile(rf'"(\d+\.\d+)"<{XSD}decimal|"(\d+)"<{XSD}integer|"(true|false)"<{XSD}boolean')
_INDENT = "    "


@dataclass
class _Frame:
    kind: str  # empty for axioms that stand outside any entity's frame
    subject: Term
    head: Span
    end: int
    sections: list[Section] = field(default_factory=list)

    @property
    def span(self) -> Span:
        return Span(self.head.start, self.end)


class ManchesterText(OntologyText):
    def scan(self) -> None:
        self.tokens = [token for token in _TOKEN.finditer(self.text) if token.lastgroup]
        self.prefixes: dict[str, str] = {}
        self.frames: dict[Term, list[_Frame]] = defaultdict(list)
        self.preamble, self.opening = "", Span(0, 0)
        at = 0
        while at < len(self.tokens):
            start, at = at, self._skip(at + 1, ("frame", "section"))
            keyword, *words = (token[0] for token in self.tokens[start:at])
            head = self._span(start, at)
            if keyword in ("Prefix:", "Ontology:"):
                self.preamble += self.slice(head) + "\n"
            if keyword == "Prefix:":
                self.prefixes["".join(words[:-1]).rstrip(":=")], self.opening = words[-1][1:-1], head
                continue
            kind = _FRAMES.get(keyword, "")
            frame = _Frame(kind, expanded(words[0], self.prefixes) if kind and words else "", head, head.end)
            while self._kind(at) == "section":
                at = self._section(at, frame)
            frame.end = self.tokens[at - 1].end()
            self.frames[frame.subject].append(frame)
        self.gap = self.usual_gap(frame.span for frames in self.frames.values() for frame in frames)
        self.name = namer(CORE_PREFIXES | self.prefixes)
        # Protégé leaves out the colon of the empty prefix.
        self.is_colon_kept = bool(re.search(r"(?:Class|Individual):\s+:", self.text))

    def _kind(self, at: int) -> str | None:
        return self.tokens[at].lastgroup if at < len(self.tokens) else None

    def _span(self, start: int, end: int) -> Span:
        return Span(self.tokens[start].start(), self.tokens[end - 1].end())

    def _skip(self, at: int, ends: tuple[str, ...]) -> int:
        depth = 0
        while (kind := self._kind(at)) and (depth or kind not in ends):
            depth += (kind == "open") - (kind == "close")
            at += 1
        return at

    def _skip_annotations(self, at: int) -> int:
        """Past the annotations of an item, each of which may have its own."""
        has_more = at < len(self.tokens) and self.tokens[at][0] == "Annotations:"
        while has_more:
            at = min(self._skip_annotations(at + 1) + 2, len(self.tokens))
            has_more = self._kind(at) == "comma"
        return at

    def _section(self, at: int, frame: _Frame) -> int:
        section = Section(self._span(at, at + 1), [])
        has_more, at = True, at + 1
        while (
            has_more and (end := self._skip(self._skip_annotations(at), ("frame", "section", "comma"))) > at
        ):
            span, has_more = self._span(at, end), self._kind(end) == "comma"
            section.items.append(
                Item(span, self._span(end, end + 1) if has_more else Span(span.end, span.end))
            )
            at = end + has_more
        frame.sections.append(section)
        return at

    def pieces(self, subject: Term) -> Iterator[tuple[Span, str]]:
        for frame in self.frames.get(subject, ()):
            if not frame.kind:
                yield frame.span, self.preamble + self.slice(frame.span)
                continue
            head = self.preamble + ("" if frame.kind == "Ontology" else self.slice(frame.head))
            for keyword, items in frame.sections:
                for item in items:
                    yield item.span, f"{head}\n{self.slice(keyword)} {self.slice(item.span)}\n"

    def erase(self, statements: set[Statement]) -> None:
        undeclared = {(each.subject, ENTITY_KINDS[each.value]) for each in statements if each.is_declaration}
        for frame in (frame for frames in self.frames.values() for frame in frames):
            is_emptied = not any(map(self._kept, frame.sections))
            if frame.span in self.doomed or ((frame.subject, frame.kind) in undeclared and is_emptied):
                self.delete_block(frame.span)
                continue
            self.delete_items(frame.sections)
            for section in frame.sections:
                spans = [item.span for item in section.items if item.span in self.doomed]
                for span in [*spans, *[section.keyword] * bool(spans and not self._kept(section))]:
                    self.delete_block(span)

    def _kept(self, section: Section) -> bool:
        return any(item.span not in self.doomed for item in section.items)

    def add(self, subjects: dict[Term, list[Statement]]) -> None:
        frames = sorted((frame for each in self.frames.values() for frame in each), key=lambda f: f.head)
        known = {(frame.kind, frame.subject): frame for frame in reversed(frames)}
        entries = (((KIND_ORDER.index(f.kind), iri_order(f.subject)), f.span) for f in frames)
        order = Order(self.opening, entries)
        wanted: dict[tuple[str, Term], dict[str, list[list[str]]]] = defaultdict(lambda: defaultdict(list))
        for subject, statements in subjects.items():
            for statement in statements:
                axiom = axiom_of(statement, self.wanted)
                kind = self._frame_kind(subject, axiom)
                is_framed = kind != "Ontology" or (kind, subject) in known
                if not is_framed or (axiom.name == "Declaration" and axiom.annotations):
                    raise UnpatchableError(f"Manchester syntax has no frame for {statement}")
                sections = wanted[kind, subject]
                if axiom.name != "Declaration":
                    keyword = next(
                        word for word, names in _SECTIONS.items() if re.fullmatch(names, axiom.name)
                    )
                    sections[keyword].append(self._item(axiom))
        for entity in sorted(wanted, key=lambda entity: entity not in known):
            sections = {
                keyword: wanted[entity][keyword] for keyword in _SECTIONS if keyword in wanted[entity]
            }
            if entity in known:
                self._add_to(known[entity], sections)
                continue
            kind, subject = entity
            lines = [f"{kind.removeprefix('Named')}: {self._spell(Construct(kind, (subject,)))}"]
            for number, section in enumerate(sections.items()):
                lines += [_INDENT if number else "", *_section_lines(*section)]
            self.insert_sorted(order, (KIND_ORDER.index(kind), iri_order(subject)), lines, self.gap)

    def _frame_kind(self, subject: Term, axiom: Construct) -> str:
        about = axiom.parts[subject_position(axiom.name)]
        if isinstance(about, Construct) and about.parts == (subject,):
            return about.name
        # Annotations need a frame, even those of something that is no entity, such as a cited document.
        return self.wanted.kind(subject) or "NamedIndividual"

    def _add_to(self, frame: _Frame, sections: dict[str, list[list[str]]]) -> None:
        """An item goes first in its list, where it needs no comma on another's line."""
        ranks = list(_SECTIONS)
        for keyword, items in sections.items():
            own = (each for each in frame.sections if self.slice(each.keyword) == keyword != "Import:")
            section = next(
                (each for each in own if self._kept(each) and self.ends_line(each.keyword.end)), None
            )
            if section:
                lines = _item_lines(items, 2 * self.indent_of(section.keyword.start) or _INDENT)
                self.insert_after(section.keyword, [*lines[:-1], lines[-1] + ","])
                continue
            earlier = [
                each.items[-1].span
                for each in frame.sections
                if each.items and ranks.index(self.slice(each.keyword)) <= ranks.index(keyword)
            ]
            anchor = max(earlier, default=frame.head)
            lines = [_INDENT if earlier else "", *_section_lines(keyword, items)]
            if keyword == "Import:":
                lines = [f"Import: {item[0]}" for item in items]
            self.insert_after(anchor if self.ends_line(anchor.end) else frame.span, lines)

    def _item(self, axiom: Construct) -> list[str]:
        """Its lines, annotations first."""
        parts = list(axiom.parts)
        if axiom.name == "Import":
            return [f"{parts[0]}>"]
        if axiom.name != "Annotation":
            del parts[subject_position(axiom.name)]
        text = " ".join(map(self._spell, parts)) or re.sub("(Object|Data)Property", "", axiom.name)
        notes = [" ".join(map(self._spell, note.parts)) for note in axiom.annotations]
        lines = [
            _INDENT + ("" if at else "Annotations:").ljust(13) + note + ", " * (at < len(notes) - 1)
            for at, note in enumerate(notes)
        ]
        return ["", *lines, text] if notes else [text]

    def _spell(self, part: Part, *, is_nested: bool = False) -> str:
        if isinstance(part, str) and part[0] == '"':
            bare = _BARE_LITERAL.fullmatch(part)
            return bare[bare.lastindex or 0] if bare else quoted(part, self.name)
        if isinstance(part, str):
            return part + ">"  # Protégé takes a short name only for a declared entity
        if is_entity(part):
            # Protégé knows an entity only as its frame spells it.
            if frames := self.frames.get(str(part.parts[0])):
                return self.slice(frames[0].head).partition(":")[2].strip()
            name = self.name(str(part.parts[0]))
            # A plain word could be a keyword.
            return name if self.is_colon_kept or name[1:].isalpha() else name.removeprefix(":")
        operands = [self._spell(each, is_nested=True) for each in part.parts]
        operator = _OPERATORS.get(part.name.removeprefix("Object").removeprefix("Data"))
        text = f" {operator} ".join(operands) if operator else f"not {operands[0]}"
        return f"({text})" if is_nested else text


def _item_lines(items: list[list[str]], indent: str) -> list[str]:
    lines: list[str] = []
    for item in items:
        if lines:
            lines[-1] += ","
        lines += [indent + line for line in item]
    return lines


def _section_lines(keyword: str, items: list[list[str]]) -> list[str]:
    return [f"{_INDENT}{keyword} ", *_item_lines(items, 2 * _INDENT)]
