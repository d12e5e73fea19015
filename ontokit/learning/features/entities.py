"""Everything about each entity that does not depend on the known links, computed once a run.

That is its words, the other names inside it, its WordNet senses and its embeddings.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Floats, Ids, unit
from ontokit.learning.features.candidate_index import CandidateIndex
from ontokit.learning.features.phrases import Phrase, PhraseIndex, core_of, phrase_of, shape_of
from ontokit.learning.features.wordnet import Senses
from ontokit.learning.sparse import bags, hash_project, idf, scale_columns, unit_rows
from ontokit.models.hypernymy import hypernymy_vectors
from ontokit.models.units import dimension_of
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.names import spaced

Embed = Callable[[Sequence[str]], Floats]

_LONGEST_NAME = 300  # characters that are read of a name
_DEFINITION_WORDS = 32
_OTHER_NAMES = 8


class EntityFeatures:
    """Arrays and matrices with a row per entity of the index."""

    def __init__(
        self,
        index: OntologyIndex,
        embed: Embed,
        *,
        with_definitions: bool = True,
        variants: Mapping[int, tuple[str, ...]] | None = None,
    ) -> None:
        self.index, self.embed, self.size = index, embed, len(index.names)
        self._names = [name[:_LONGEST_NAME] for name in index.names]
        self._others = [
            (*own, *(variants or {}).get(n, ()))[:_OTHER_NAMES] for n, own in enumerate(index.synonyms)
        ]
        self.phrases = [phrase_of(name) for name in self._names]
        self.cores = [core_of(name) for name in self._names]
        self._shapes = [shape_of(name) for name in self._names]
        self.senses = self.senses_of(self.phrases, self.cores)
        definitions = [
            " ".join(text.split()[: _DEFINITION_WORDS * with_definitions]) for text in index.definitions
        ]
        descriptions = [text or hint for text, hint in zip(definitions, self.senses.hints(), strict=True)]
        self.candidate_indexes: dict[bytes, CandidateIndex] = {}  # by the objects that they hold
        self._read_words(descriptions)
        self._find_names_in_names(definitions)
        self._tell_traits()
        self._embed(descriptions)

    def senses_of(self, phrases: Sequence[Phrase], cores: Sequence[Phrase]) -> Senses:
        return Senses(phrases, cores)

    def _read_words(self, descriptions: list[str]) -> None:
        self.words, vocabulary = bags(self.phrases)
        self.description_words = bags([vocabulary, *map(phrase_of, descriptions)])[0][1:, : len(vocabulary)]
        self.word_idf = idf(self.words)
        self.weighted_words = scale_columns(self.words, self.word_idf)
        self.word_weight = self.weighted_words.sum(axis=1)

        # The last row stands for no word.
        vectors = self.embed([*vocabulary, ""])
        self.word_meaning = unit(vectors - vectors.mean(axis=0))
        self.summed_words = unit(self.weighted_words @ self.word_meaning[:-1])
        columns = {word: column for column, word in enumerate(vocabulary)}
        self.heads = np.array([columns.get(core[-1], -1) if core else -1 for core in self.cores])
        # A name's rarest word is what sets it apart: "prepend" in PrependAction.
        keys = [
            max(phrase, key=lambda word: self.word_idf[columns[word]], default="") for phrase in self.phrases
        ]
        self.keys = np.array([columns.get(word, -1) for word in keys])
        self.key_senses = self.senses_of([(word,) for word in keys], [()] * self.size)

    def _find_names_in_names(self, definitions: list[str]) -> None:
        phrase_index = PhraseIndex(
            [[own, *map(phrase_of, more)] for own, more in zip(self.phrases, self._others, strict=True)]
        )
        self.contains = phrase_index.inside(self.phrases)
        self.ends_with = phrase_index.inside(self.phrases, at_end=True)
        self.core_ends_with = phrase_index.inside(self.cores, at_end=True)
        self.compounds = phrase_index.compounds(self.phrases)
        self.mentions = phrase_index.mentioned([phrase_of(text) for text in definitions], self.phrases)

    def _tell_traits(self) -> None:
        """Entities with the same value of a trait tend to have the same answers."""
        # Loading the unit registry takes half a second, which a list with no sign of units is spared.
        has_units = self.index.is_individual.any() or sum("per" in phrase for phrase in self.phrases) > 1
        dimensions = [dimension_of(name) if has_units else None for name in self._names]
        self.has_dimension = np.array([dimension is not None for dimension in dimensions])
        self.traits = {
            "head": _numbered(core[-1:] for core in self.cores),
            "first": _numbered(phrase[:1] for phrase in self.phrases),
            "last": _numbered(phrase[-1:] for phrase in self.phrases),
            "ending": _numbered(phrase[-1][-3:] if phrase else "" for phrase in self.phrases),
            "shape": _numbered(self._shapes),
            "digits": _numbered(tuple(re.findall(r"\d+", name)[-1:]) for name in self._names),
            "dimension": _numbered(dimensions),
        }

    def _embed(self, descriptions: list[str]) -> None:
        plain = [spaced(name) for name in self._names]
        self.name_embedding = self.embed(plain)
        self.definition_embedding = self.embed(
            [
                ", ".join([name, *more[:2]]) + (f": {text}" if text else "")
                for name, more, text in zip(plain, self._others, descriptions, strict=True)
            ]
        )
        self.below, self.above = hypernymy_vectors(self.name_embedding, self.embed)
        self.letters, grams = _weighted(map(_letter_grams, plain))
        self.spelling = hash_project(self.letters, grams, 256)
        forms, form_tokens = _weighted(map(_form_tokens, self._shapes, self.phrases, self.cores))
        senses = np.unique(self.senses.family.indices)
        parts = [
            (1.5, unit(self.name_embedding + 1.5 * self.definition_embedding)),
            (0.5, self.spelling),
            (0.4, hash_project(forms, form_tokens, 128)),
            (0.3, hash_project(self.senses.family[:, senses], senses.tolist(), 128)),
            (0.4, unit(self.below - self.below.mean(axis=0))),
        ]
        # One space in which entities with the same answers lie close together.
        self.joint_embedding = unit(np.hstack([np.float32(weight**0.5) * part for weight, part in parts]))


def _numbered(values: Iterable[object]) -> Ids:
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.int64)


def _weighted(rows: Iterable[list[str]]) -> tuple[csr_array, list]:
    bag, tokens = bags(rows)
    return unit_rows(scale_columns(bag, idf(bag))), tokens


def _letter_grams(name: str) -> list[str]:
    text = f" {name.lower()} "
    return [text[start : start + 3] for start in range(len(text) - 2)]


def _form_tokens(shape: str, phrase: Phrase, core: Phrase) -> list[str]:
    masked = re.sub(r"\d+", "0", " ".join(phrase))
    return [
        f"shape {shape}",
        f"shape^ {shape[:3]}",
        f"shape$ {shape[-2:]}",
        f"head {core[-1:]}",
        f"head2 {core[-2:]}",
        f"masked {masked}",
        *(f"^{masked[:length]}" for length in (2, 4)),
        *(f"{masked[-length:]}$" for length in (2, 3, 5)),
    ]
