"""What WordNet knows of each name."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from scipy.sparse import csr_array

from ontokit.learning.features.phrases import Phrase
from ontokit.learning.sparse import idf, matrix_from_rows, scale_columns, scale_rows, unit_rows
from ontokit.models.wordnet import Relation, wordnet

_SENSES_KEPT = 5
_DECAY = 0.85  # per step up the hierarchy


class Senses:
    """Rows are entities and columns WordNet's senses. A name that WordNet lacks is read by its head."""

    def __init__(self, phrases: Sequence[Phrase], cores: Sequence[Phrase]) -> None:
        lexicon = wordnet()
        entries = [_entry(phrase, core) for phrase, core in zip(phrases, cores, strict=True)]
        self.lemmas = [lemma for lemma, _ in entries]
        self.is_entry = np.array([whole for _, whole in entries], dtype=bool)
        self.ambiguity = np.array([len(lexicon.senses(lemma)) for lemma in self.lemmas], np.float32)
        self.own = matrix_from_rows([_weights(lemma) for lemma in self.lemmas], lexicon.size)
        self.exact = scale_rows(self.own, self.is_entry).sorted_indices()
        broader = matrix_from_rows([_broader(lemma) for lemma in self.lemmas], lexicon.size)
        # A red car is a car, so a head's own senses are broader than the whole name.
        self.above = broader.maximum(scale_rows(self.own, ~self.is_entry))
        family = broader.maximum(self.own)
        self.family = unit_rows(scale_columns(family, idf(family)))
        self.derived, self.opposite, self.whole = (
            self._linked(link) for link in ("derived", "opposite", "whole")
        )

    def hints(self) -> list[str]:
        """Stand-ins for definitions: synonyms and parents of the sense that suits the other names best."""
        lexicon = wordnet()
        popularity = np.bincount(self.family.indices, minlength=lexicon.size)

        def near(sense: int) -> list[int]:
            return [above for above, distance in lexicon.ancestors(sense).items() if distance <= 2]

        @cache
        def hint(lemma: str) -> str:
            weights = _weights(lemma)
            sense = max(weights, key=lambda s: weights[s] ** 0.5 * np.log1p(popularity[[s, *near(s)]].max()))
            synonyms = [name for name in lexicon.names(sense)[:3] if name != lemma]
            return ", ".join([*synonyms, *(lexicon.names(above)[0] for above in near(sense)[:3])])

        return [hint(lemma) if whole else "" for lemma, whole in zip(self.lemmas, self.is_entry, strict=True)]

    def _linked(self, relation: Relation) -> csr_array:
        return matrix_from_rows([_related(lemma, relation) for lemma in self.lemmas], wordnet().size)


def _entry(phrase: Phrase, core: Phrase) -> tuple[str, bool]:
    """The longest entry that ends the name's core, and whether that is the whole name."""
    for part in (phrase, *(core[start:] for start in range(max(0, len(core) - 4), len(core)))):
        for spelling in (" ".join(part), "".join(part)):
            if lemma := wordnet().base_form(spelling):
                return lemma, part == phrase
    return "", False


@cache
def _weights(lemma: str) -> dict[int, float]:
    return {sense: 1 / (1 + rank / 2) for rank, sense in enumerate(wordnet().senses(lemma)[:_SENSES_KEPT])}


@cache
def _broader(lemma: str) -> dict[int, float]:
    found: dict[int, float] = {}
    for sense, weight in _weights(lemma).items():
        for ancestor, distance in wordnet().ancestors(sense).items():
            found[ancestor] = max(found.get(ancestor, 0), weight * _DECAY**distance)
    return found


@cache
def _related(lemma: str, relation: Relation) -> dict[int, float]:
    senses = reversed(_weights(lemma).items())
    return {other: weight for sense, weight in senses for other in wordnet().related(sense, relation)}
