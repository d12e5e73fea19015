"""What a source says about a name, and which of several meanings an ontology has in mind."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from ontokit.arrays import Floats
from ontokit.models.neighbours import nearest
from ontokit.ontology.spelling import folded

_CLOSEST_NAMES = 5
_HEAD_START = 0.06  # of the first sense, since dictionaries list the commonest first


@dataclass(frozen=True)
class Sense:
    """One meaning of a name, and where it comes from."""

    text: str
    source: str
    url: str = ""
    licence: str = ""
    synonyms: tuple[str, ...] = ()
    language: str | None = "en"
    llm: str = ""  # the model that wrote it
    may_be_written: bool = True
    is_excerpt: bool = False


Senses = dict[str, list[Sense]]  # by name, the likeliest first


class Source(Protocol):
    notes: list[str]  # what went wrong, for the summary

    def senses(self, names: Sequence[str]) -> Senses: ...


class SenseChooser:
    """Prefers the meaning whose text lies closest to some of the ontology's other names."""

    def __init__(self, names: Sequence[str], embed: Callable[[Sequence[str]], Floats]) -> None:
        self._names, self._embed = names, embed

    def choose(self, options: Senses, definitions: Mapping[str, str] | None = None) -> dict[str, Sense]:
        """One sense per name. A name's own definition, where known, counts too."""
        chosen = {name: senses[0] for name, senses in options.items() if senses}
        rows = [
            (name, *ranked) for name in chosen if options[name][1:] for ranked in enumerate(options[name])
        ]
        if not rows:
            return chosen
        vectors = self._embed([_without(name, sense.text) for name, _, sense in rows])
        scores = self._closeness([name for name, _, _ in rows], vectors)
        scores += [_HEAD_START / (1 + place) for _, place, _ in rows]
        own = [(definitions or {}).get(name, "") for name, _, _ in rows]
        if any(own):
            scores += (vectors * self._embed(own)).sum(axis=1) * [bool(text) for text in own]
        for row in np.lexsort((-np.arange(len(rows)), scores)):
            chosen[rows[row][0]] = rows[row][2]
        return chosen

    def _closeness(self, names: list[str], vectors: Floats) -> Floats:
        numbers, context = self._context
        similarities, neighbours = nearest(vectors, context, _CLOSEST_NAMES + 1)
        is_other = (neighbours >= 0) & (neighbours != np.array([[numbers[folded(name)]] for name in names]))
        is_other &= is_other.cumsum(axis=1) <= _CLOSEST_NAMES
        return np.where(is_other, similarities, 0).sum(axis=1) / np.maximum(is_other.sum(axis=1), 1)

    @cached_property
    def _context(self) -> tuple[dict[str, int], Floats]:
        distinct = sorted(set(map(folded, self._names)))
        return {name: number for number, name in enumerate(distinct)}, self._embed(distinct)


def _without(name: str, text: str) -> str:
    """A text that repeats the name would seem close to every compound of it, whatever it means."""
    return re.sub(rf"\b{re.escape(name)}s?\b", "it", text, flags=re.IGNORECASE)
