"""Everything about each entity that does not depend on the known links. Computed once a run."""

import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Floats
from ontokit.graph.names import spaced
from ontokit.graph.view import View
from ontokit.learning.phrases import PhraseIndex, core_of, phrase_of, shape_of
from ontokit.learning.senses import Senses
from ontokit.learning.sparse import bags, rarity, scale_columns, sketch, unit, unit_rows

Embed = Callable[[Sequence[str]], Floats]

_LONGEST_NAME = 300  # characters that are read of a name
_DEFINITION_WORDS = 32
import os
def P(name, default): return float(os.environ.get(name, default))


class Profiles:
    def __init__(
        self,
        view: View,
        embed: Embed,
        *,
        with_definitions: bool = True,
        variants: Mapping[int, tuple[str, ...]] | None = None,
    ) -> None:
        names = [name[:_LONGEST_NAME] for name in view.names]
        self.view = view
        self.size = len(names)
        self.phrases = [phrase_of(name) for name in names]
        self.cores = [core_of(name) for name in names]
        others = [(*view.synonyms[n], *(variants or {}).get(n, ()))[:8] for n in range(self.size)]
        self.senses = Senses(self.phrases, self.cores)
        definitions = [
            " ".join(text.split()[:_DEFINITION_WORDS]) if with_definitions else "" for text in view.definitions
        ]
        self._read_words(names, others, definitions)
        self._embed(names, others, definitions, embed)

    def _read_words(self, names: list[str], others: list[tuple[str, ...]], definitions: list[str]) -> None:
        defining = [phrase_of(text) for text in definitions]
        bag, _ = bags([*self.phrases, *defining])
        self.words, self.definition_words = bag[: self.size], bag[self.size :]
        self.word_rarity = rarity(self.words)
        self.weighted_words = scale_columns(self.words, self.word_rarity)
        self.word_weight = self.weighted_words.sum(axis=1)

        spellings = [[phrase, *map(phrase_of, more)] for phrase, more in zip(self.phrases, others, strict=True)]
        index = PhraseIndex(spellings)
        self.contains = index.inside(self.phrases)
        self.ends_with = index.inside(self.phrases, at_end=True)
        self.core_ends_with = index.inside(self.cores, at_end=True)
        self.compounds = index.compounds(self.phrases)
        self.mentions = index.mentioned(defining, self.phrases)

        # Entities with the same value of a trait tend to have the same answers.
        self.traits = {
            "head": _numbered([core[-1:] for core in self.cores]),
            "first": _numbered([phrase[:1] for phrase in self.phrases]),
            "last": _numbered([phrase[-1:] for phrase in self.phrases]),
            "ending": _numbered([phrase[-1][-3:] if phrase else "" for phrase in self.phrases]),
            "shape": _numbered([shape_of(name) for name in names]),
            "digits": _numbered([re.findall(r"\d+", name)[-1:].__repr__() for name in names]),
        }

    def _embed(self, names: list[str], others: list[tuple[str, ...]], definitions: list[str], embed: Embed) -> None:
        plain = [spaced(name) for name in names]
        described = [
            ", ".join([name, *more[:2]]) + (f": {text}" if text else "")
            for name, more, text in zip(plain, others, definitions, strict=True)
        ]
        self.is_described = described != plain
        self.meaning = embed(plain)
        self.described = embed(described) if self.is_described else self.meaning
        heads = [core[-1] if core else "" for core in self.cores]
        self.head_meaning = embed(list(dict.fromkeys(heads)))  # rows are the values of the "head" trait

        self.letters, grams = _weighted(_letter_grams(name) for name in plain)
        self.spelling = sketch(self.letters, grams, 256)
        forms, form_tokens = _weighted(
            _form_tokens(*parts) for parts in zip(names, self.phrases, self.cores, strict=True)
        )
        family = self.senses.family
        used = np.unique(family.indices)
        parts = [
            (P("WM", 1.0), self.meaning),
            (P("WS", 0.5), self.spelling),
            (P("WF", 0.4), sketch(forms, form_tokens, 128)),
            (P("WW", 0.3), sketch(family[:, used], used.tolist(), 128)),
        ]
        if self.is_described:
            parts.append((P("WD", 1.0), self.described))
        # One space in which entities with the same answers lie close together.
        self.likeness = unit(np.hstack([np.float32(weight**0.5) * part for weight, part in parts]))


def _numbered(values: Sequence[object]) -> np.ndarray:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.int64)


def _weighted(rows) -> tuple[csr_array, list]:
    bag, tokens = bags(rows)
    return unit_rows(scale_columns(bag, rarity(bag))), tokens


def _letter_grams(name: str) -> list[str]:
    text = f" {name.lower()} "
    return [text[start : start + 3] for start in range(len(text) - 2)]


def _form_tokens(name: str, phrase: tuple[str, ...], core: tuple[str, ...]) -> list[str]:
    shape = shape_of(name)
    masked = re.sub(r"\d+", "0", " ".join(phrase))
    head = core[-1] if core else ""
    return [
        f"shape {shape}",
        f"shape^ {shape[:3]}",
        f"shape$ {shape[-2:]}",
        f"head {head}",
        f"head2 {core[-2:]}",
        f"masked {masked}",
        *(f"^{masked[:length]}" for length in (2, 4)),
        *(f"{masked[-length:]}$" for length in (2, 3, 5)),
    ]
