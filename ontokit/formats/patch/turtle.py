"""Turtle and N-Triples. New entities copy the layout of the file's last class."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from ontokit.formats.patch.statements import SOURCE, Statement
from ontokit.formats.patch.text import Item, OntologyText, Order, Section, Span, reachable
from ontokit.formats.rdf.prefixes import iris_in, lacking_prefixes
from ontokit.formats.rdf.syntax import TURTLE_STRING
from ontokit.formats.rdf.terms import TYPE, Term, TripleSet, resolved
from ontokit.formats.rdf.turtle_writer import TurtleSpeller, n_triples

_IN_WORD = r"""[^\s<"'\[\](),;\#.\\\ufeff]|\\."""
_TOKEN = re.compile(
    rf"""(?P<comment>\#[^\r\n]*) | (?P<open>[(\[]) | (?P<close>[)\]])
        | (?P<word> <[^<>]*+> | {TURTLE_STRING} | @[\w-]++
            | (?:{_IN_WORD}|\.(?=\d))(?:{_IN_WORD}|\.++(?=[\w:%\\-]))*+ )
        | (?P<mark>[,;.])""",
    re.VERBOSE | re.DOTALL,
)
_RULE = "#" * 65
_TITLES = {
    "AnnotationProperty": "Annotation properties",
    "ObjectProperty": "Object Properties",
    "DataProperty": "Data properties",
    "Class": "Classes",
    "NamedIndividual": "Individuals",
}


@dataclass
class _Block:
    """All from a subject to its full stop."""

    span: Span  # with the comment above it, if that names the subject
    head: Span
    name: Term  # an IRI, a `_:label`, or nothing
    source: Term  # the entity that it annotates an axiom of
    labels: set[str]  # those of the blank nodes that it mentions
    directives: str
    sections: list[Section] = field(default_factory=list)


class TurtleText(OntologyText):
    holds_axioms = False

    def scan(self) -> None:
        self.blocks: list[_Block] = []
        self.prefixes: dict[str, str] = {}
        self.usable: dict[str, str] = {}  # the prefixes that mean the same throughout
        self.opening, self.directives = Span(0, 0), ""
        tokens: list[re.Match[str]] = []
        comment, depth = None, 0
        for token in _TOKEN.finditer(self.text):
            if token["comment"]:
                comment = comment if tokens else token
                continue
            tokens.append(token)
            depth += bool(token["open"]) - bool(token["close"])
            is_sparql = tokens[0][0].lower() in ("prefix", "base")
            if token[0][0] == "<" if is_sparql else token[0] == "." and not depth:
                if is_sparql or tokens[0][0] in ("@prefix", "@base"):
                    self._directive(tokens)
                else:
                    self.blocks.append(self._block(tokens, comment))
                tokens, comment = [], None
        self.named: dict[Term, list[_Block]] = defaultdict(list)
        for block in self.blocks:
            self.named[block.name].append(block)
        self.mentioned = {label for block in self.blocks for label in block.labels}
        # The blank nodes that nothing refers to, by the entity that they belong to.
        self.roots: dict[Term, list[list[_Block]]] = defaultdict(list)
        for name, blocks in self.named.items():
            if name[:1] != "<" and name not in self.mentioned:
                for root in [blocks] if name else [[block] for block in blocks]:
                    self.roots[max(block.source for block in root)].append(root)
        self.runs = self._runs()
        self.gap = self.usual_gap(self.runs.values())
        self.keep_lines_whole(block.span for block in self.blocks)

    def _directive(self, tokens: list[re.Match[str]]) -> None:
        span = Span(tokens[0].start(), tokens[-1].end())
        if tokens[0][0].lower().endswith("base"):
            self.base = self._iri(tokens[1][0])[1:]
        else:
            prefix, iri = tokens[1][0].removesuffix(":"), self._iri(tokens[2][0])[1:]
            if self.prefixes.get(prefix) == iri:
                return
            self.prefixes[prefix] = iri
            self.usable.pop(prefix, None)
            if not self.blocks:
                self.usable[prefix], self.opening = iri, span
        self.directives += self.slice(span) + "\n"

    def _iri(self, word: str) -> Term:
        """An IRI, or else the label of a blank node, or nothing."""
        if word[0] == "<":
            iri = re.sub(r"\\u(\w{4})|\\U(\w{8})", lambda code: chr(int(code[1] or code[2], 16)), word[1:-1])
            return "<" + resolved(iri, self.base)
        prefix, colon, local = word.partition(":")
        if colon and prefix in self.prefixes:
            return "<" + self.prefixes[prefix] + local.replace("\\", "")
        return word if word.startswith("_:") else ""

    def _block(self, tokens: list[re.Match[str]], comment: re.Match[str] | None) -> _Block:
        name = self._iri(tokens[0][0])
        is_headed = comment is not None and name[:1] == "<" and comment[0].split()[-1] == name[1:]
        start = comment.start() if comment and is_headed else tokens[0].start()
        words = [token[0] for token in tokens[1:]]
        sources = (b for a, b in pairwise(words) if "Source" in a and self._iri(a) == SOURCE)
        source = next((iri for iri in map(self._iri, sources) if iri[:1] == "<"), "")
        labels = {word for word in words if word.startswith("_:")}
        block = _Block(
            Span(start, tokens[-1].end()), Span(*tokens[0].span()), name, source, labels, self.directives
        )
        if name[:1] != "<":
            return block
        first, depth, opens_section = None, 0, True
        for before, token in pairwise(tokens):
            if token["mark"] and not depth:
                if first is not None:
                    block.sections[-1].items.append(Item(Span(first, before.end()), Span(*token.span())))
                first, opens_section = None, token[0] != ","
            elif opens_section:
                block.sections.append(Section(Span(*token.span()), []))
                opens_section = False
            else:
                first = token.start() if first is None else first
                depth += bool(token["open"]) - bool(token["close"])
        return block

    def _described(self, labels: set[str]) -> list[_Block]:
        """The blocks that describe these blank nodes, and those that they lead to."""
        found = reachable(
            labels, lambda label: (other for b in self.named.get(label, ()) for other in b.labels)
        )
        return [block for label in found for block in self.named.get(label, ())]

    def _pieces(self, subject: Term) -> Iterator[tuple[Span, str, list[_Block]]]:
        """Each with its own text, and the blocks that go with it."""
        for block in self.named.get(subject, ()) if subject else ():
            for keyword, items in block.sections:
                for item in items:
                    text = self.slice(item.span)
                    labels = {word[0] for word in _TOKEN.finditer(text) if word[0].startswith("_:")}
                    own = f"{block.directives}{self.slice(block.head)} {self.slice(keyword)} {text} ."
                    yield item.span, own, self._described(labels)
        for root in self.roots.get(subject, ()):
            yield (
                root[0].span,
                root[0].directives,
                root + self._described({x for b in root for x in b.labels}),
            )

    def pieces(self, subject: Term) -> Iterator[tuple[Span, str]]:
        for span, text, blocks in self._pieces(subject):
            yield span, "\n".join([text, *(self.slice(block.span) for block in blocks)])

    def erase(self, statements: set[Statement]) -> None:
        for subject in {statement.subject for statement in statements} | {""}:
            for span, _, blocks in self._pieces(subject):
                for block in blocks if span in self.doomed else ():
                    self.delete_block(block.span)
            for block in self.named.get(subject, ()) if subject else ():
                if self._kept(block):
                    self.delete_items(block.sections)
                else:
                    self.delete_block(block.span)

    def _kept(self, block: _Block) -> list[Item]:
        return [item for _, items in block.sections for item in items if item.span not in self.doomed]

    def _runs(self) -> dict[Term, Span]:
        """Where each entity is first described, with the blank nodes that follow it and belong to it."""
        runs, current = {}, ""
        for block in self.blocks:
            if block.name[:1] == "<" and block.name not in runs:
                current = block.name
                runs[current] = block.span
            elif current and (current in (block.name, block.source) or block.name in self.mentioned):
                runs[current] = Span(runs[current].start, block.span.end)
            else:
                current = ""
        return runs

    def add(self, subjects: dict[Term, list[Statement]]) -> None:
        parts = {subject: self.wanted.part(statements) for subject, statements in subjects.items()}
        prefixes = self.usable | self._declare_prefixes(
            {iri for part in parts.values() for iri in iris_in(part)}
        )
        runs, style, is_relative = self.runs, _Style(self), "<#" in self.text
        order = Order(self.opening, ((self.key(subject), span) for subject, span in runs.items()))
        for subject in sorted(parts, key=lambda subject: subject not in runs):
            part = TripleSet(parts[subject].statements, prefixes)
            speller = TurtleSpeller(part, style.step, style.a if "rdf" in prefixes else "a")
            for iri in iris_in(part) if is_relative else ():
                if iri.startswith(f"<{self.base}#") and speller.names[iri][0] == "<":
                    speller.names[iri] = f"<{iri[1 + len(self.base) :]}>"
            tops = sorted(style.block(speller, n) for n in part.statements if speller.layout.stands_apart(n))
            if subject in part.statements and not self._add_within(subject, speller):
                is_new = subject not in runs
                tops.insert(0, [*style.heading(subject) * is_new, *style.block(speller, subject)])
            lines = [line for top in tops for line in (*self.gap[:1], *top)]
            if subject in runs:
                self.insert_after(runs[subject], lines)
            elif subject:
                self.insert_entity(order, subject, lines[len(self.gap[:1]) :])
            else:
                self.insert_after(self.blocks[-1].span if self.blocks else self.end, lines)

    def _declare_prefixes(self, iris: set[Term]) -> dict[str, str]:
        if not self.opening.end:
            return {}
        # A namespace that the file spells out stays so.
        lacking = lacking_prefixes(self.prefixes, iris - {TYPE})
        lacking = {prefix: iri for prefix, iri in lacking.items() if f"<{iri}" not in self.text}
        form = "@prefix {}: <{}> ." if self.text[self.opening.start] == "@" else "PREFIX {}: <{}>"
        self.insert_after(self.opening, [form.format(*pair) for pair in lacking.items()])
        return lacking

    def _add_within(self, subject: Term, speller: TurtleSpeller) -> bool:
        """Lines fit into a description after one that ends in a semicolon."""
        for block in self.named.get(subject, ()):
            kept = self._kept(block)
            for item, following in pairwise(kept):
                if self.slice(item.separator) == ";" and self.ends_line(item.separator.end):
                    starts = (
                        each.keyword.start for each in block.sections if each.keyword.start > item.span.end
                    )
                    indent = self.indent_of(next(starts, following.span.start))
                    text = "".join(line + " ;\n" for line in speller.describe(subject, indent))
                    self.insert_after(item.separator, text.split("\n")[:-1])
                    return True
        return False

    def banner(self, kind: str) -> list[str]:
        is_usual = kind in _TITLES and f"{_RULE}{self.newline}#    " in self.text
        return [_RULE, f"#    {_TITLES[kind]}", _RULE, ""] if is_usual else []


class _Style:
    """How the file lays out an entity."""

    def __init__(self, file: TurtleText) -> None:
        self.indent, self.step, self.a, self.ending = "    ", "    ", "a", " ."
        self.is_subject_alone = self.is_aligned = self.is_headed = False
        blocks = [block for block in file.blocks if block.sections]
        if not blocks:
            return
        model = max(blocks, key=lambda b: (file.wanted.kind(b.name) == "Class", len(b.sections) > 1, b.span))
        self.is_headed = model.span.start < model.head.start
        first, *others = (section.keyword for section in model.sections)
        self.is_subject_alone = file.line_start(first.start) is not None
        self.a = (
            "rdf:type" if file.slice(first) == "rdf:type" and file.usable.get("rdf") == TYPE[1:-4] else "a"
        )
        self.indent = next(
            filter(None, (file.indent_of(each.start) for each in (first, *others))), self.indent
        )
        self.is_aligned = not self.is_subject_alone and len(self.indent) >= max(
            len(file.slice(model.head)), 5
        )
        self.step = "  " if self.is_aligned else self.indent
        if file.line_start(model.span.end - 1) is not None:
            self.ending = f" ;\n{file.indent_of(model.span.end - 1)}."

    def heading(self, subject: Term) -> list[str]:
        return [f"###  {subject[1:]}"] if self.is_headed else []

    def block(self, speller: TurtleSpeller, subject: Term) -> list[str]:
        name = speller.subject(subject)
        text = " ;\n".join(
            speller.describe(subject, " " * (len(name) + 1) if self.is_aligned else self.indent)
        )
        opening = f"{name}\n{text}" if self.is_subject_alone else f"{name} {text.lstrip()}"
        return (opening + self.ending).split("\n")


class NTriplesText(TurtleText):
    def add(self, subjects: dict[Term, list[Statement]]) -> None:
        """After the last line about the subject, or else at the end."""
        end = self.blocks[-1].span if self.blocks else self.end
        for subject, statements in subjects.items():
            lines = "".join(n_triples(self.wanted.part(statements))).split("\n")[:-1]
            self.insert_after(
                self.named[subject][-1].span if subject and self.named.get(subject) else end, lines
            )
