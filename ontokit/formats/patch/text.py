"""What patching has in common in every syntax: edits to a text, and where a new entry belongs."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ontokit.errors import InputError
from ontokit.formats.patch.statements import KIND_ORDER, Statement, Statements
from ontokit.formats.rdf.terms import Term

NEWLINE = re.compile(r"\r\n|\n|\r")
_BLANK_REST = re.compile(r"[ \t]*(?:\r\n|\n|\r|\Z)")
# A group that is less in order than this was arranged by hand, and gets its additions at the end.
_SORTED_SHARE = 0.8
# What may follow an item, by how much it ends.
_MARKS = [",", "", ";", "."]

# A group, such as the classes, and then the place within it.
Key = tuple[int, tuple[str, ...]]


class Span(NamedTuple):
    start: int
    end: int


class Item(NamedTuple):
    """A member of a list in Turtle or Manchester syntax, and the mark after it, which may be empty."""

    span: Span
    separator: Span


class Section(NamedTuple):
    """A predicate or keyword, and its list."""

    keyword: Span
    items: list[Item]


def iri_order(iri: Term) -> tuple[str, str]:
    """Protégé sorts by namespace, then by name."""
    at = max(iri.rfind("/"), iri.rfind("#")) + 1
    return iri[:at], iri[at:]


def reachable(starts: Iterable[str], neighbours: Callable[[str], Iterable[str]]) -> set[str]:
    found, pending = set(), list(starts)
    while pending:
        if (node := pending.pop()) not in found:
            found.add(node)
            pending += neighbours(node)
    return found


class Order:
    """Where a new entry belongs among `entries`, which come as they stand in the file, after `opening`."""

    def __init__(self, opening: Span | None, entries: Iterable[tuple[Key, Span]]) -> None:
        self.groups: dict[int, list[tuple[tuple[str, ...], Span]]] = defaultdict(list)
        for (group, key), span in entries:
            self.groups[group].append((key, span))
        self._last = {group: members[-1][1] for group, members in self.groups.items()}
        self._opening = opening
        self._sorted = {
            group: sorted(members)
            for group, members in self.groups.items()
            if sum(a[0] <= b[0] for a, b in pairwise(members)) >= _SORTED_SHARE * (len(members) - 1)
        }

    def neighbour(self, key: Key) -> tuple[Span | None, bool]:
        """The entry that it goes next to, if there is any, and whether it goes after it."""
        group, rest = key
        if members := self._sorted.get(group):
            at = bisect_right(members, rest, key=lambda member: member[0])
            return members[max(at - 1, 0)][1], at > 0
        if earlier := [each for each in self._last if each <= group]:
            return self._last[max(earlier)], True
        if self._opening and self._opening.end:
            return self._opening, True
        return min((members[0][1] for members in self.groups.values()), default=None), False


class OntologyText(ABC):
    """The text of an ontology file, and the edits that will make it state what is `wanted`.

    A subclass scans one syntax just far enough to know where things stand. What a piece of the text means
    is left to the real reader, `parse`.
    """

    holds_axioms = True  # or else triples
    comment = r"#[^\r\n]*"

    def __init__(self, text: str, parse: Callable[[str], Statements], wanted: Statements, base: str) -> None:
        self.text, self.parse, self.wanted, self.base = text, parse, wanted, base
        self.end = Span(len(text.rstrip()), len(text.rstrip()))
        self.gap = [""]  # the blank lines between entities
        self._last_on_line: dict[int, Span] = {}  # by the end of an earlier piece on its line
        self.doomed: set[Span] = set()  # the pieces that are to go
        self.newline = found[0] if (found := NEWLINE.search(text)) else "\n"
        self._rest_of_line = re.compile(rf"[ \t]*(?:{self.comment})?[ \t]*(\r\n|\n|\r|\Z)")
        self._insertions: list[tuple[int, int, str]] = []
        self._deletions: list[Span] = []
        self._opened: set[int] = set()
        self.scan()

    @abstractmethod
    def scan(self) -> None:
        """Find the entities and the pieces of text that state something about them."""

    @abstractmethod
    def pieces(self, subject: Term) -> Iterator[tuple[Span, str]]:
        """The pieces about `subject`, each with a document that holds it alone."""

    @abstractmethod
    def add(self, subjects: dict[Term, list[Statement]]) -> None:
        """Insert statements, which come by subject and in order."""

    def remove(self, statements: set[Statement]) -> None:
        """Delete the pieces that state these and nothing else."""
        for subject in {statement.subject for statement in statements} | {""}:
            for span, alone in self.pieces(subject):
                stated = self.stated_by(alone, subject)
                if stated and stated <= statements:
                    self.doomed.add(span)
        self.erase(statements)

    def stated_by(self, alone: str, subject: Term) -> set[Statement]:
        try:
            parsed = self.parse(alone)
        except InputError:  # it means nothing alone, like one member of a disjoint union
            return set()
        if not self.holds_axioms:
            return {each for each in parsed.nodes if each.subject == subject or not each.is_declaration}
        # The reader adds a header, and declares what is merely used.
        stated = {each for each in parsed.axioms() if not parsed.is_header(each)}
        return {each for each in stated if not self.is_implied(each)} or stated

    def erase(self, statements: set[Statement]) -> None:
        """Delete the doomed pieces, and whatever means nothing without them."""
        for span in self.doomed:
            self.delete(span)

    def is_implied(self, statement: Statement) -> bool:
        """Whether the reader may find `statement` in this syntax though no text states it."""
        return self.holds_axioms and statement.is_declaration

    def banner(self, kind: str) -> list[str]:
        """The lines that open the section of a kind of entity, if this file has such sections."""
        return []

    def key(self, subject: Term) -> Key:
        return KIND_ORDER.index(self.wanted.kind(subject)), iri_order(subject)

    def slice(self, span: Span) -> str:
        return self.text[span.start : span.end]

    def line_start(self, position: int) -> int | None:
        """The start of the line, if only blanks stand between it and `position`."""
        while position and self.text[position - 1] in " \t":
            position -= 1
        return position if not position or self.text[position - 1] in "\r\n" else None

    def indent_of(self, position: int) -> str:
        start = self.line_start(position)
        return "" if start is None else self.text[start:position]

    def ends_line(self, position: int) -> bool:
        return bool(self._rest_of_line.match(self.text, position))

    def blank_before(self, position: int) -> int:
        """The start of the white space before `position`."""
        while position and self.text[position - 1].isspace():
            position -= 1
        return position

    def blank_lines_before(self, position: int) -> list[str]:
        return NEWLINE.split(self.text[self.blank_before(position) : position])[1:-1]

    def usual_gap(self, entities: Iterable[Span]) -> list[str]:
        gaps = Counter(tuple(self.blank_lines_before(span.start)) for span in sorted(entities)[1:])
        return list(gaps.most_common(1)[0][0]) if gaps else [""]

    def keep_lines_whole(self, pieces: Iterable[Span]) -> None:
        """What goes after one of several `pieces` on a line will go after them all."""
        for piece, following in reversed(list(pairwise(pieces))):
            if not self.text[piece.end : following.start].strip(" \t"):
                self._last_on_line[piece.end] = self._last_on_line.get(following.end, following)

    def insert_after(self, span: Span, lines: Sequence[str]) -> None:
        span = self._last_on_line.get(span.end, span)
        rest = self._rest_of_line.match(self.text, span.end)
        if rest and rest[1]:
            self.replace(Span(rest.end(), rest.end()), "".join(line + self.newline for line in lines))
        else:
            at = rest.end() if rest else span.end
            self.replace(Span(at, at), "".join(self.newline + line for line in lines))

    def insert_before(self, span: Span, lines: Sequence[str]) -> None:
        at = self.line_start(span.start)
        if at is None:
            at, lines = span.start, ["", *lines]
        else:
            at = self._above_comments(at)
        self.replace(Span(at, at), "".join(line + self.newline for line in lines))

    def _above_comments(self, start: int) -> int:
        """A comment stays with the line below it."""
        while (above := self.text.rfind("\n", 0, max(start - 1, 0)) + 1) and self.text[above:start].strip():
            if not self._rest_of_line.fullmatch(self.text, above, start):
                break
            start = above
        return start

    def insert_sorted(self, order: Order, key: Key, lines: Sequence[str], gap: Sequence[str] = ()) -> None:
        span, is_after = order.neighbour(key)
        if span is None or is_after:
            self.insert_after(span or self.end, [*gap, *lines])
        else:
            self.insert_before(span, [*lines, *gap])

    def insert_entity(self, order: Order, subject: Term, lines: Sequence[str]) -> None:
        key = self.key(subject)
        if key[0] not in order.groups and key[0] not in self._opened:
            self._opened.add(key[0])
            lines = [*self.banner(KIND_ORDER[key[0]]), *lines]
        self.insert_sorted(order, key, lines, self.gap)

    def replace(self, span: Span, text: str) -> None:
        self._insertions.append((*span, text))

    def delete(self, span: Span) -> None:
        """Lines that this leaves empty go too."""
        if span.end > span.start:
            self._deletions.append(span)

    def delete_block(self, span: Span) -> None:
        """Also the blank lines that set it off."""
        breaks = list(NEWLINE.finditer(self.text, self.blank_before(span.start), span.start))
        self.delete(Span(breaks[-len(self.gap) - 1 :][0].end() if breaks else span.start, span.end))

    def delete_items(self, sections: Iterable[Section]) -> None:
        """Take items out of their lists, and leave the others properly separated."""
        kept, mark = None, ""
        marks: dict[Span, str] = {}
        for keyword, items in sections:
            is_emptied = all(item.span in self.doomed for item in items)
            if is_emptied and items:
                self.delete(keyword)
            for item in items:
                own = self.slice(item.separator)
                if item.span not in self.doomed:
                    kept, mark = item.separator, own
                    continue
                self.delete(item.span)
                self.delete(item.separator)
                # The end of a list or a statement moves up to the last item that is left.
                if kept and _MARKS.index(own) > _MARKS.index(mark):
                    is_spaced = self.text[item.separator.start - 1] == " " != self.text[kept.start - 1]
                    marks[kept], mark = " " * bool(own and is_spaced) + own, own
        for span, text in marks.items():
            self.replace(span, text)

    def result(self) -> str:
        deletions = ((*span, "") for span in self._widened())
        pieces, position = [], 0
        for start, end, text in sorted([*self._insertions, *deletions], key=lambda edit: edit[:2]):
            pieces += [self.text[position:start], text]
            position = max(position, end)
        return "".join([*pieces, self.text[position:]])

    def _widened(self) -> Iterator[Span]:
        merged: list[Span] = []
        for span in sorted(self._deletions):
            if merged and not self.text[merged[-1].end : span.start].strip(" \t"):
                merged[-1] = Span(merged[-1].start, max(span.end, merged[-1].end))
            else:
                merged.append(span)
        for start, end in merged:
            line, rest = self.line_start(start), _BLANK_REST.match(self.text, end)
            if line is not None and rest:
                yield Span(line, rest.end())
            elif line is not None:
                yield Span(start, end + (self.text[end] == " "))
            else:
                yield Span(start - (self.text[start - 1] == " "), end)
