"""WordNet's nouns, adjectives and verbs.

`Database` reads Princeton's files, where a machine has them. `WordNet` is version 3.0 without its glosses,
from a table that was made with that reader and ships with ontokit.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from ontokit.ontology.names import words
from ontokit.ontology.plurals import WORDNET_TABLE, singular, wordnet_lemmas

PARTS = ("noun", "adj", "verb")

Relation = Literal["broader", "derived", "opposite", "whole"]


def lemma_of(name: str) -> str:
    return " ".join(words(name))


class Synset(NamedTuple):
    offset: int
    kind: str  # n, v, a, or s for an adjective that is the satellite of another
    lemmas: tuple[str, ...]
    pointers: list[tuple[str, int, str]]  # each with its symbol, and its target's offset and kind
    gloss: str


class Database:
    """The index and data files in a folder, in the format of the manual page wndb(5)."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._data = {part: (folder / f"data.{part}").read_bytes() for part in PARTS}

    def index(self, part: str) -> dict[str, str]:
        """Each lemma in lower case, with its entry, which is parsed by `offsets_in` only if it is needed."""
        lines = (self._folder / f"index.{part}").read_text("utf-8").splitlines()
        return dict(line.split(" ", 1) for line in lines if not line.startswith(" "))

    def synsets(self, part: str) -> Iterator[Synset]:
        return (_synset(line) for line in self._data[part].splitlines() if not line.startswith(b" "))

    def synset(self, part: str, offset: int) -> Synset:
        data = self._data[part]
        return _synset(data[offset : data.index(b"\n", offset)])


def offsets_in(entry: str) -> list[int]:
    """Where a lemma's synsets are, the commonest first."""
    fields = entry.split()
    return [int(offset) for offset in fields[-int(fields[1]) :]]


def _synset(line: bytes) -> Synset:
    head, _, gloss = line.decode().partition(" | ")
    offset, _, kind, count, *rest = head.split()
    marked, (pointer_count, *rest) = rest[: 2 * int(count, 16) : 2], rest[2 * int(count, 16) :]
    lemmas = tuple(re.sub(r"\(\w+\)$", "", lemma).replace("_", " ") for lemma in marked)
    pointers = [(rest[at], int(rest[at + 1]), rest[at + 2]) for at in range(0, 4 * int(pointer_count), 4)]
    return Synset(int(offset), kind, lemmas, pointers, gloss)


class WordNet:
    """Senses are numbers; those below `nouns` are nouns."""

    def __init__(self) -> None:
        with np.load(WORDNET_TABLE) as arrays:
            self.nouns = int(arrays["nouns"])
            self._tables = {
                table: (
                    np.concatenate([[0], arrays[f"{table}_counts"].cumsum(dtype=np.int64)]),
                    arrays[f"{table}_steps"].cumsum(),
                )
                for table in ("senses", "lemmas", "broader", "derived", "opposite", "whole")
            }
        self.size = len(self._tables["lemmas"][0]) - 1
        self._numbers = wordnet_lemmas()
        self.lemmas = list(self._numbers)
        self._ancestors: dict[int, dict[int, int]] = {}

    def base_form(self, lemma: str) -> str | None:
        """The entry for a lower-case phrase, which may be a plural."""
        if lemma in self._numbers:
            return lemma
        front, space, last = lemma.rpartition(" ")
        form = front + space + singular(last)
        return form if len(form) > 2 and form in self._numbers else None

    def senses(self, lemma: str) -> list[int]:
        """Nouns, then adjectives, then verbs; the commonest of each first."""
        form = self.base_form(lemma)
        return self._row("senses", self._numbers[form]) if form else []

    def names(self, sense: int) -> list[str]:
        return [self.lemmas[number] for number in self._row("lemmas", sense)]

    def related(self, sense: int, relation: Relation) -> list[int]:
        return self._row(relation, sense)

    def ancestors(self, sense: int) -> dict[int, int]:
        """Every broader sense, with its distance."""
        if sense not in self._ancestors:
            found: dict[int, int] = {}
            level, distance = [sense], 0
            while level:
                distance += 1
                level = [up for below in level for up in self._row("broader", below) if up not in found]
                found.update(dict.fromkeys(level, distance))
            self._ancestors[sense] = found
        return self._ancestors[sense]

    def _row(self, table: str, number: int) -> list[int]:
        starts, values = self._tables[table]
        return values[starts[number] : starts[number + 1]].tolist()


@cache
def wordnet() -> WordNet:
    return WordNet()
