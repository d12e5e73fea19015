"""Everything about each entity that does not depend on the known links, computed once a run.

That is its words, the other names inside it, its WordNet senses and its embeddings.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Floats, Ids, unit
from ontokit.learning.features.candidate_index import CandidateIndex
from ontokit.learning.features.patterns import Contrasts
from ontokit.learning.features.phrases import (
    Phrase,
    PhraseIndex,
    core_of,
    definiens,
    phrase_ends,
    phrase_of,
    shape_of,
)
from ontokit.learning.features.wordnet import Senses
from ontokit.learning.sparse import bags, hash_project, idf, matrix_from_rows, scale_columns, unit_rows
from ontokit.models.is_a_encoder import DIRECT, Vectors, encode
from ontokit.models.units import dimension_of
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.names import local_name, spaced

_LONGEST_NAME = 300  # characters that are read of a name
_DEFINITION_WORDS = 32
_OTHER_NAMES = 8
_RARE_WORD_NAMES = 30
_DEFINITION_SHARE = np.float32(0.6)  # of the child and parent vectors; the rest is the bare name's
_ID = re.compile(r"\b([A-Za-z]+)[:_](\d{3,})\b")


class EntityFeatures:
    """Arrays and matrices with a row per entity of the index.

    Unless `with_definitions`, a definition describes an entity only as a parent. That is for questions that
    have none, since examples that are better described than the questions would mislead the training.
    """

    is_familiar = False  # True only in pretraining, for the ontologies that the encoder was trained on

    def __init__(
        self,
        index: OntologyIndex,
        embedder: str,
        *,
        with_definitions: bool = True,
        variants: Mapping[int, tuple[str, ...]] | None = None,
    ) -> None:
        self.index, self.embedder, self.size = index, embedder, len(index.names)
        self._names = [name[:_LONGEST_NAME] for name in index.names]
        self._others = [
            (*own, *(variants or {}).get(n, ()))[:_OTHER_NAMES] for n, own in enumerate(index.synonyms)
        ]
        self.phrases = [phrase_of(name) for name in self._names]
        self.cores = [core_of(name) for name in self._names]
        self._shapes = [shape_of(name) for name in self._names]
        self.senses = self.senses_of(self.phrases, self.cores)
        self._definitions = [" ".join(text.split()[:_DEFINITION_WORDS]) for text in index.definitions]
        definitions = self._definitions if with_definitions else [""] * self.size
        self.is_defined = np.array([bool(text) for text in definitions])
        self.cited = _cited(index.iris, index.definitions if with_definitions else definitions)
        descriptions = [text or hint for text, hint in zip(definitions, self.senses.hints(), strict=True)]
        self.candidate_indexes: dict[bytes, CandidateIndex] = {}  # by the objects that they hold
        self._read_words(descriptions)
        self._find_names_in_names(definitions)
        self._tell_traits()
        self._embed(descriptions)

    def embed(self, texts: Sequence[str]) -> Floats:
        return encode(texts, self.embedder).similarity

    def senses_of(self, phrases: Sequence[Phrase], cores: Sequence[Phrase]) -> Senses:
        return Senses(phrases, cores)

    def _read_words(self, descriptions: list[str]) -> None:
        self.words, vocabulary = bags(self.phrases)
        self.description_words = bags([vocabulary, *map(phrase_of, descriptions)])[0][1:, : len(vocabulary)]
        self.word_idf = idf(self.words)
        self.weighted_words = scale_columns(self.words, self.word_idf)
        self.word_weight = self.weighted_words.sum(axis=1)

        self.all_words = self.words.maximum(self.description_words)
        # A rare word, such as a maker's name, ties a definition to a class that it does not name in full.
        is_rare = np.bincount(self.words.indices, minlength=len(vocabulary)) <= _RARE_WORD_NAMES
        self.by_rare_word = csr_array(scale_columns(unit_rows(self.weighted_words), is_rare).T)
        self.by_rare_word.eliminate_zeros()

        # The last row stands for no word.
        vectors = encode([*vocabulary, ""], self.embedder)
        self.word_meaning = unit(vectors.similarity - vectors.similarity.mean(axis=0))
        self.word_below, self.word_above = vectors.child[:-1, :DIRECT], vectors.parent[:-1, :DIRECT]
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
        spellings = [
            [own, *map(phrase_of, more)] for own, more in zip(self.phrases, self._others, strict=True)
        ]
        phrase_index, texts = PhraseIndex(spellings), [definiens(phrase_of(text)) for text in definitions]
        openings = (text[: phrase_ends(text)[0]] for text in texts)
        descriptors = [sum(own, opening) for own, opening in zip(spellings, openings, strict=True)]
        self.contrasts = Contrasts(self.phrases, descriptors)
        self.contains = phrase_index.inside(self.phrases)
        self.ends_with = phrase_index.inside(self.phrases, at_end=True)
        self.core_ends_with = phrase_index.inside(self.cores, at_end=True)
        self.compounds = phrase_index.compounds(self.phrases)
        self.parts = self.contains - self.contains * (self.contains >= 1)
        self.mentions, self.genus = phrase_index.in_definitions(texts, self.phrases)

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
        listed = [", ".join([name, *more[:2]]) for name, more in zip(plain, self._others, strict=True)]

        def described(texts: Iterable[str]) -> Vectors:
            pairs = zip(listed, texts, strict=True)
            return encode([f"{names}: {text}" if text else names for names, text in pairs], self.embedder)

        bare, full = encode(plain, self.embedder), described(descriptions)
        as_parents = [own or text for own, text in zip(self._definitions, descriptions, strict=True)]
        parent = full.parent if as_parents == descriptions else described(as_parents).parent
        self.name_embedding, self.definition_embedding = bare.similarity, full.similarity
        self.name_below, self.name_above = _direct_and_far(bare.child)[0], _direct_and_far(bare.parent)[0]
        self.below, self.far_below = _direct_and_far(
            bare.child + _DEFINITION_SHARE * (full.child - bare.child)
        )
        self.above, self.far_above = _direct_and_far(bare.parent + _DEFINITION_SHARE * (parent - bare.parent))
        self.sibling_embedding = unit(self.below - self.below.mean(axis=0))
        self.letters, grams = _weighted(map(_letter_grams, plain))
        self.spelling = hash_project(self.letters, grams, 256)
        forms, form_tokens = _weighted(map(_form_tokens, self._shapes, self.phrases, self.cores))
        senses = np.unique(self.senses.family.indices)
        parts = [
            (1.5, unit(self.name_embedding + 1.5 * self.definition_embedding)),
            (0.5, self.spelling),
            (0.4, hash_project(forms, form_tokens, 128)),
            (0.3, hash_project(self.senses.family[:, senses], senses.tolist(), 128)),
            (0.7, self.sibling_embedding),
        ]
        # One space in which entities with the same answers lie close together.
        self.joint_embedding = unit(np.hstack([np.float32(weight**0.5) * part for weight, part in parts]))


def _direct_and_far(vectors: Floats) -> tuple[Floats, Floats]:
    return vectors[:, :DIRECT].copy(), vectors[:, DIRECT:].copy()


def _cited(iris: Sequence[str], definitions: Sequence[str]) -> csr_array:
    """The entities whose ids each definition gives, as in "a hammer (TL:0000004) that"; the first highest."""
    ids = [_ID.findall(text) for text in definitions]
    found = (_ID.fullmatch(local_name(iri)) for iri in iris) if any(ids) else ()
    entities = {match.groups(): entity for entity, match in enumerate(found) if match}
    rows = [{entities[one]: 1 / (1 + n) for n, one in enumerate(own) if one in entities} for own in ids]
    return matrix_from_rows(rows, len(iris))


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
