"""OWL functional syntax: declarations first, then each entity's axioms under a comment that names it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ontokit.formats.patch.axioms import (
    AXIOM_ORDER,
    DECLARATION_ORDER,
    axiom_of,
    is_entity,
    subject_position,
)
from ontokit.formats.patch.statements import ENTITY_KINDS, Statement
from ontokit.formats.patch.text import Key, OntologyText, Order, Span, iri_order
from ontokit.formats.rdf.owl.structure import Construct, Part
from ontokit.formats.rdf.prefixes import abbreviator
from ontokit.formats.rdf.syntax import STRING
from ontokit.formats.rdf.terms import CORE_PREFIXES, Term, literal_parts

_TOKEN = re.compile(
    rf"""\#[^\r\n]* | (?P<open>\w+)\s*\( | (?P<bracket>\() | (?P<close>\))
        | (?P<word>{STRING} | <[^<>]*+> | [^\s()<"=\ufeff]++)""",
    re.VERBOSE | re.DOTALL,
)
_TITLES = {
    "AnnotationProperty": ("Annotation Property", "Annotation Properties"),
    "Datatype": ("Datatype", "Datatypes"),
    "ObjectProperty": ("Object Property", "Object Properties"),
    "DataProperty": ("Data Property", "Data Properties"),
    "Class": ("Class", "Classes"),
    "NamedIndividual": ("Individual", "Named Individuals"),
}
_HEADING_START = f"# (?:{'|'.join(one for one, _ in _TITLES.values())}): "
_HEADING = re.compile(rf"{_HEADING_START}(\S+)")
_RULE = "#" * 28
_COMPLEX = "~"  # stands for an expression, which is sorted after any name
_WITH_PROPERTY = ("Annotation", "AnnotationAssertion", "ObjectPropertyAssertion", "DataPropertyAssertion")
_HEADER = ("Import", "Annotation")


def functional(part: Part, name: Callable[[Term], str]) -> str:
    """An axiom or a part of one. `name` spells an IRI."""
    if isinstance(part, str):
        return name(part) if part[0] == "<" else quoted(part, name)
    if is_entity(part):
        return name(str(part.parts[0]))
    inner = [functional(each, name) for each in (*part.annotations, *part.parts)]
    if isinstance(entity := part.parts[0], Construct) and part.name == "Declaration":
        inner[-1] = f"{entity.name}({inner[-1]})"
    return f"{part.name}({' '.join(inner)})"


def quoted(literal: Term, name: Callable[[Term], str]) -> str:
    """A literal in functional or Manchester syntax."""
    text, suffix = literal_parts(literal)
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{escaped}"{"^^" + name(suffix) if suffix[:1] == "<" else suffix}'


def namer(prefixes: dict[str, str]) -> Callable[[Term], str]:
    """From an IRI to its shortest spelling. As in Protégé, a name that opens with a digit is left whole."""
    abbreviate = abbreviator(prefixes)

    def name(iri: Term) -> str:
        short = abbreviate(iri[1:])
        return short if short and not short.partition(":")[2][0].isdigit() else iri + ">"

    return name


def expanded(word: str, prefixes: dict[str, str]) -> Term:
    """The IRI that a word stands for; empty if it is none."""
    if word.startswith("<"):
        return word[:-1]
    prefix, _, local = word.partition(":") if ":" in word else ("", "", word)
    namespace = prefixes.get(prefix, CORE_PREFIXES.get(prefix))
    return "" if namespace is None or word[:1] in ("", '"', _COMPLEX) else f"<{namespace}{local}"


class _Axiom(NamedTuple):
    span: Span
    name: str
    subject: Term
    key: Key
    heading: Span | None  # the comment above it that names an entity


class FunctionalText(OntologyText):
    def scan(self) -> None:
        self.prefixes: dict[str, str] = {}
        self.axioms: list[_Axiom] = []
        self.opening = Span(0, 0)
        self.ontology = ""
        stack: list[tuple[str, int, list[str]]] = []
        heading = None
        for token in _TOKEN.finditer(self.text):
            if token["open"] or token["bracket"]:
                stack.append((token["open"] or "", token.start(), []))
                self.opening = Span(*token.span()) if token["open"] == "Ontology" else self.opening
            elif token["word"] and stack:
                stack[-1][2].append(token["word"])
                if stack[-1][0] == "Ontology":
                    self.opening = Span(self.opening.start, token.end())
                    self.ontology = self.ontology or expanded(token["word"], self.prefixes)
            elif token["close"]:
                name, start, words = stack.pop()
                if name == "Prefix":
                    self.prefixes[words[0].removesuffix(":")] = words[1][1:-1]
                elif len(stack) == 1:
                    self.axioms.append(self._axiom(Span(start, token.end()), name, words, heading))
                    heading = None
                elif stack and name != "Annotation":
                    stack[-1][2].extend([name, *words] if stack[-1][0] == "Declaration" else [_COMPLEX])
            elif _HEADING.match(token[0]):
                heading = Span(*token.span())
        self.name = namer(self.prefixes)
        self.about: dict[Term, list[_Axiom]] = defaultdict(list)
        for axiom in self.axioms:
            self.about[axiom.subject].append(axiom)
        self.heading = next((self.slice(axiom.heading) for axiom in self.axioms if axiom.heading), "")
        # Some versions of Protégé spell out the IRI there, whatever the prefixes.
        self.is_headed_in_full = not re.search(rf"{_HEADING_START}[^<]", self.text)
        names = [axiom.name for axiom in self.axioms if axiom.name not in _HEADER]
        count = names.count("Declaration")
        # Older files declare each entity where its axioms are.
        is_declared_first = self.heading or 2 * names[:count].count("Declaration") >= count
        self.preamble = (*_HEADER, "Declaration") if is_declared_first else _HEADER
        self.blocks = self._blocks()
        self.spans = {
            subject: Span((block[0].heading or block[0].span).start, block[-1].span.end)
            for subject, block in self.blocks.items()
        }
        self.gap = self.usual_gap(self.spans.values())
        self.keep_lines_whole(axiom.span for axiom in self.axioms)

    def _axiom(self, span: Span, name: str, words: list[str], heading: Span | None) -> _Axiom:
        if name == "Declaration":
            subject = expanded(words[1], self.prefixes)
            return _Axiom(span, name, subject, _key(name, subject, [words[0]]), heading)
        parts = [expanded(word, self.prefixes) or word for word in words[:3]] + ["", ""]
        subject = self.ontology if name in _HEADER else parts.pop(subject_position(name))
        return _Axiom(span, name, subject * subject.startswith("<"), _key(name, subject, parts), heading)

    def pieces(self, subject: Term) -> Iterator[tuple[Span, str]]:
        prefixes = "".join(f"Prefix({prefix}:=<{iri}>)\n" for prefix, iri in self.prefixes.items())
        for axiom in self.about.get(subject, ()):
            yield axiom.span, f"{prefixes}{self.slice(self.opening)}\n{self.slice(axiom.span)}\n)"

    def erase(self, statements: set[Statement]) -> None:
        super().erase(statements)
        described = {statement.subject for statement in self.wanted.nodes if not statement.is_declaration}
        for subject, block in self.blocks.items():
            if block[0].heading and subject not in described and all(a.span in self.doomed for a in block):
                self.delete_block(self.spans[subject])

    def _blocks(self) -> dict[Term, list[_Axiom]]:
        """The axioms that stand together under each entity."""
        blocks: dict[Term, list[_Axiom]] = {}
        block: list[_Axiom] = []
        for axiom in self.axioms:
            if axiom.name in self.preamble:
                continue
            if axiom.heading and (named := _HEADING.match(self.slice(axiom.heading))):
                block = blocks[expanded(named[1], self.prefixes)] = []
            elif self.heading:
                block = [] if self.blank_lines_before(axiom.span.start) else block
            elif axiom.subject and axiom.subject not in blocks:
                block = blocks[axiom.subject] = []
            elif block and block[0].subject != axiom.subject:
                block = []
            block.append(axiom)
        return blocks

    def add(self, subjects: dict[Term, list[Statement]]) -> None:
        indent = self.indent_of(self.axioms[-1].span.start) if self.axioms else ""
        # By subject, with the preamble's under no subject.
        lines: dict[Term, list[tuple[Key, str]]] = defaultdict(list)
        for subject, statements in subjects.items():
            for statement in statements:
                axiom = axiom_of(statement, self.wanted)
                value = _COMPLEX if statement.value[0] == "_" else statement.value
                parts = [statement.predicate, value] if axiom.name in _WITH_PROPERTY else [value]
                parts = [ENTITY_KINDS[value]] if axiom.name == "Declaration" else parts
                line = (_key(axiom.name, subject, parts), indent + functional(axiom, self.name))
                lines["" if axiom.name in self.preamble else subject].append(line)
        for keyed in lines.values():
            keyed.sort(key=lambda line: line[0])

        preamble = [axiom for axiom in self.axioms if axiom.name in self.preamble]
        self._insert_among(self.opening, preamble, lines.pop("", []))
        for subject in lines.keys() & self.blocks.keys():
            self._insert_among(None, self.blocks[subject], lines.pop(subject))
        entities = Order(
            max((axiom.span for axiom in preamble), default=self.opening),
            ((self.key(subject), span) for subject, span in self.spans.items()),
        )
        for subject, keyed in lines.items():
            self.insert_entity(entities, subject, [*self._heading(subject), *(line for _, line in keyed)])

    def _insert_among(self, opening: Span | None, axioms: list[_Axiom], lines: list[tuple[Key, str]]) -> None:
        order = Order(opening, ((each.key, each.span) for each in axioms))
        for key, line in lines:
            self.insert_sorted(order, key, [line])

    def _heading(self, subject: Term) -> list[str]:
        if not self.heading or (kind := self.wanted.kind(subject)) not in _TITLES:
            return []
        name = subject + ">" if self.is_headed_in_full else self.name(subject)
        return [f"# {_TITLES[kind][0]}: {name} ({self.wanted.label(subject) or name})", ""]

    def banner(self, kind: str) -> list[str]:
        is_usual = kind in _TITLES and _RULE in self.text
        return ["", _RULE, f"#   {_TITLES[kind][1]}", _RULE, ""] if is_usual else []


def _key(name: str, subject: Term, parts: list[str]) -> Key:
    """`parts` are those besides the subject. Within an entity's block, annotations come first."""
    if name == "Declaration":
        return len(_HEADER) + DECLARATION_ORDER.index(parts[0]), iri_order(subject)
    rest = tuple(
        half for part in parts[:2] if part for half in (iri_order(part) if part[0] == "<" else [part])
    )
    if name in _HEADER:
        return _HEADER.index(name), rest
    names = ["AnnotationAssertion", *AXIOM_ORDER, name]
    return len(_HEADER) + len(DECLARATION_ORDER) + names.index(name), rest
