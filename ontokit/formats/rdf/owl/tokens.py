"""What functional and Manchester syntax share: a cursor over tokens, and their names and literals."""

import re
from collections import deque
from itertools import islice

from ontokit.formats.rdf.owl.structure import Construct, Part, construct
from ontokit.formats.rdf.syntax import Fault
from ontokit.formats.rdf.terms import RDF, Memo, Term, iri_term, language_suffix

_ESCAPE = re.compile(r"""\\(["'\\])""")


class Tokens:
    """The tokens of a text, read from first to last. Past the last comes the empty one."""

    comment_marks = "#"

    def __init__(self, text: str, token: str, prefixes: dict[str, str], base: str) -> None:
        self._text = text
        self._pattern = re.compile(
            rf'(?:\s++|[{self.comment_marks}][^\r\n]*+)*+({token}|".*|\S|\Z)', re.DOTALL
        )
        self.tokens: list[str] = [*self._pattern.findall(text), ""]
        self.position = 0
        self.prefixes = dict(prefixes)
        self.base = base
        self.iris = Memo(self.expand)

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.position + ahead]

    def take(self) -> str:
        token = self.tokens[self.position]
        self.position += 1
        if not token:
            raise Fault("the file ends too early")
        return token

    def accept(self, *words: str) -> bool:
        """Pass the next token if it is one of `words`, in any case."""
        found = self.tokens[self.position].lower() in words
        self.position += found
        return found

    def expect(self, word: str) -> None:
        if not self.accept(word):
            raise self.unexpected(repr(word), self.take())

    def unexpected(self, wanted: str, token: str) -> Fault:
        return Fault(f"{wanted} belongs where {token[:60]!r} stands")

    def line(self) -> int:
        """Of the token that was taken last."""
        last = deque(islice(self._pattern.finditer(self._text), max(self.position, 1)), maxlen=1)[0]
        return self._text.count("\n", 0, last.start(1)) + 1

    def declare_prefix(self) -> None:
        if not re.fullmatch(r"[\w.-]*:?", prefix := self.take()):
            raise self.unexpected("a prefix", prefix)
        self.accept("=")
        self.prefixes[prefix.removesuffix(":")] = self.reference()

    def reference(self) -> str:
        """An IRI as it is written, which may be relative."""
        token = self.take()
        return token[1:-1] if token[0] == "<" and token[-1] == ">" else self.iris[token][1:]

    def iri(self) -> Term:
        return self.iris[self.take()]

    def expand(self, token: str) -> Term:
        if token[0] == "<" and token[-1] == ">":
            return iri_term(token[1:-1], self.base)
        prefix, colon, name = token.partition(":")
        if not colon or token[0] == '"':
            raise self.unexpected("a name", token)
        if prefix not in self.prefixes:
            raise Fault(f"the prefix of {token[:60]!r} is not declared")
        return iri_term(self.prefixes[prefix] + name, self.base)

    def individual(self) -> Construct:
        if self.peek().startswith("_:"):
            return construct("AnonymousIndividual", self.take())
        return construct("NamedIndividual", self.iri())

    def annotation_value(self) -> Part:
        if self.peek().startswith('"'):
            return self.quoted_literal()
        return self.individual() if self.peek().startswith("_:") else self.iri()

    def quoted_literal(self) -> Term:
        literal = self.take()
        if literal[0] != '"' or not literal.endswith('"', 1):
            raise self.unexpected("a literal in closed quotes", literal)
        if "\\" in literal:
            literal = _ESCAPE.sub(r"\1", literal)
        if self.accept("@"):
            return literal + language_suffix(self.take())
        if not self.accept("^^"):
            return literal
        datatype = self.iri()
        if datatype == f"<{RDF}PlainLiteral" and (
            tagged := re.fullmatch(r'(.*)@([A-Za-z0-9-]*)"', literal, re.DOTALL)
        ):
            return f'{tagged[1]}"@{tagged[2]}'.removesuffix("@")
        return literal + datatype
