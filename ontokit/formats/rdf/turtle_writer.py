"""Turtle and N-Triples, one statement to a line."""

import re
from collections.abc import Callable, Iterator

from ontokit.formats.rdf.layout import HEADER, Layout, headers_in_order, label_blank_nodes
from ontokit.formats.rdf.prefixes import abbreviator
from ontokit.formats.rdf.terms import TYPE, Memo, Term, TripleSet, literal_parts

_INDENT = "    "
# Beyond what the grammar demands: whatever some tool takes for the end of a line.
_ESCAPED = re.compile(r'["\\\x00-\x1f\x7f\x85\u2028\u2029\ufffe\uffff]')
_SHORT_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def _escape(match: re.Match[str]) -> str:
    return _SHORT_ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04X}"


def _literal(term: Term, name: Callable[[Term], str]) -> str:
    text, suffix = literal_parts(term)
    return f'"{_ESCAPED.sub(_escape, text)}"{"^^" + name(suffix) if suffix[:1] == "<" else suffix}'


def n_triples(document: TripleSet) -> Iterator[str]:
    blank = {term for subject, _, value in document.triples() for term in (subject, value) if term[0] == "_"}
    labels = label_blank_nodes(document, blank)

    def spell(term: Term) -> str:
        if term[0] == "<":
            return term + ">"
        return "_:" + labels[term] if term[0] == "_" else _literal(term, spell)

    headers = [
        subject for subject, pairs in document.statements.items() if subject[0] == "<" and HEADER in pairs
    ]
    others = sorted(document.statements.keys() - headers, key=spell)
    for subject in headers_in_order(document.statements, headers) + others:
        name, pairs = spell(subject), document.statements[subject]
        yield "".join(sorted([f"{name} {predicate}> {spell(value)} .\n" for predicate, value in pairs]))


def turtle(document: TripleSet) -> Iterator[str]:
    speller = TurtleSpeller(document)

    def block(subject: Term) -> str:
        description = " ;\n".join(speller.describe(subject, _INDENT))
        return f"\n{speller.subject(subject)}\n{description} .\n"

    yield from (f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in document.prefixes.items())
    for title, blocks in speller.layout.sections(block):
        if title:
            yield f"\n{'#' * 65}\n#    {title}\n{'#' * 65}\n"
        yield from blocks


class TurtleSpeller:
    """The parts of a document in Turtle. `step` indents what is nested, and `a` spells `rdf:type`."""

    def __init__(self, document: TripleSet, step: str = _INDENT, a: str = "a") -> None:
        self.layout, self.step, self.a = Layout(document), step, a
        abbreviate = abbreviator(document.prefixes)
        self.names = Memo[Term, str](lambda iri: abbreviate(iri[1:]) or iri + ">")

    def subject(self, term: Term) -> str:
        return self.spell(term, "") if term[0] == "<" or term in self.layout.labels else "[]"

    def describe(self, subject: Term, indent: str) -> list[str]:
        """Each predicate with its object, in order."""
        order, names = self.layout.order, self.names
        lines = [
            (order[link], f"{indent}{self.a if link == TYPE else names[link]} {self.spell(value, indent)}")
            for link, value in self.layout.statements[subject]
        ]
        return [line for _, line in sorted(lines)]

    def spell(self, term: Term, indent: str) -> str:
        if term[0] == "<":
            return self.names[term]
        if term[0] == '"':
            return _literal(term, self.names.__getitem__)
        if term in self.layout.labels:
            return "_:" + self.layout.labels[term]
        inner = indent + self.step
        if members := self.layout.members(term):
            return "(\n" + "".join([f"{inner}{self.spell(each, inner)}\n" for each in members]) + indent + ")"
        if term not in self.layout.statements:
            return "[]"
        return "[\n" + " ;\n".join(self.describe(term, inner)) + f"\n{indent}]"
