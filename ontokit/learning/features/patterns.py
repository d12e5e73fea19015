"""Features from the words in which two names differ.

They may contrast, as in *oral contract* and *written contract*, which counts against a link. Or they may
repeat a link, as in *repair of femur* and *repair of bone*, which counts for one.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Flags, Floats, Pairs, unit
from ontokit.cores import in_parallel, pieces
from ontokit.learning.features import Columns
from ontokit.learning.features.phrases import Phrase
from ontokit.learning.sparse import bags, cells, dots, matrix_from_rows, row_normalise, scale_rows
from ontokit.models.wordnet import wordnet

if TYPE_CHECKING:
    from ontokit.learning.features.entities import EntityFeatures
    from ontokit.learning.features.known_links import KnownLinks

# Too few examples hold a contrast for the estimators to learn how much it counts against is-a.
CONTRAST_PENALTY = 2.5  # log-odds

_NEGATIONS = ("non", "not", "no", "without", "anti")
_NEGATING_PREFIXES = ("un", "non", "in", "im", "ir", "il", "dis", "de", "anti", "ant", "a", "an", "ab")
_OPPOSED_PREFIXES = "hyper/hypo pre/post intra/extra intra/inter micro/macro endo/exo homo/hetero over/under"
_SHORTEST_STEM = 4
_SENSES = 3  # of each word
_PAIRS_AT_ONCE = 32768


def opposite_words(vocabulary: Sequence[str]) -> csr_array:
    """Which words are antonyms in WordNet, or differ by a prefix that negates or opposes."""
    lexicon, columns = wordnet(), {word: column for column, word in enumerate(vocabulary)}
    swaps = [(prefix, "") for prefix in _NEGATING_PREFIXES]
    swaps += [tuple(pair.split("/")) for pair in _OPPOSED_PREFIXES.split()]  # type: ignore[misc]
    own, opposed, by_prefix = [], [], []
    for word in vocabulary:
        senses = lexicon.senses(word)
        senses = senses[:_SENSES] + [sense for sense in senses if sense >= lexicon.nouns][:_SENSES]
        # Of a cluster of adjectives, only the head has antonyms.
        heads = [up for sense in senses for up in lexicon.related(sense, "broader") if up >= lexicon.nouns]
        own.append(dict.fromkeys(senses, 1.0))
        opposed.append(
            {other: 1.0 for sense in senses + heads for other in lexicon.related(sense, "opposite")}
        )
        stems = ((word.removeprefix(old), new) for old, new in swaps if word.startswith(old))
        others = (new + stem for stem, new in stems if len(stem) >= _SHORTEST_STEM)
        by_prefix.append({columns[other]: 1.0 for other in others if other in columns})
    found = matrix_from_rows(opposed, lexicon.size) @ matrix_from_rows(own, lexicon.size).T
    found = found + matrix_from_rows(by_prefix, len(vocabulary))
    return csr_array(found + found.T > 0, dtype=np.float32)


class Contrasts:
    """Tells which links run between opposites.

    An entity's descriptors are the words of its names and of its definition's first phrase, so that an
    adenoma, "a benign neoplasm", is opposed to cancer, also called "malignant neoplasm".
    """

    def __init__(self, names: Sequence[Phrase], descriptors: Sequence[Phrase]) -> None:
        negated = [[word for before, word in pairwise(name) if before in _NEGATIONS] for name in names]
        every, vocabulary = bags([*descriptors, *names, *negated])
        size = len(names)
        self.words, self._negated = every[:size], every[2 * size :]
        self._plain = every[size : 2 * size] - self._negated
        # What has both of two opposites, such as "benign or malignant tumour", is opposed to neither.
        self._opposed = csr_array(
            (self.words @ opposite_words(vocabulary) > 0) > self.words, dtype=np.float32
        )

    def between(self, pairs: Pairs) -> Flags:
        s, o = pairs.T
        is_opposed = self.against(pairs, self.words) & self.against(pairs[:, ::-1], self.words)
        return is_opposed | (
            dots(self._negated, s, self._plain, o) + dots(self._plain, s, self._negated, o) > 0
        )

    def against(self, pairs: Pairs, words: csr_array) -> Flags:
        """Whether the subject opposes any of the object's `words`."""
        return dots(self._opposed, pairs[:, 0], words, pairs[:, 1]) > 0


def pattern_features(known: "KnownLinks", pairs: Pairs) -> Columns:
    entities = known.entities
    dropped, brought = _differences(entities, known.pairs)
    substitutions = csr_array(scale_rows(dropped.T, 1 / (dropped.sum(axis=0) + 1)) @ row_normalise(brought))

    def features(piece: slice) -> Floats:
        s, o = pairs[piece].T
        own, other = _differences(entities, pairs[piece])
        other_share = row_normalise(other)
        own_child = row_normalise(own) @ entities.word_below
        parts = entities.parts[o]
        parts = parts - parts * (entities.contains[s] > 0)
        return np.column_stack(
            [
                own.sum(axis=1),
                other.sum(axis=1),
                (unit(own_child) * unit(other_share @ entities.word_below)).sum(axis=1),
                (own_child * (other_share @ entities.word_above)).sum(axis=1),
                ((own @ substitutions) * other_share).sum(axis=1),
                (known.above_parts[s] * parts).sum(axis=1),
            ]
        )

    names = ("own_words", "other_words", "swap_alike", "swap_kind_of", "swap_seen", "parts_linked")
    values = np.vstack(
        [np.zeros((0, len(names))), *in_parallel(features, pieces(len(pairs), _PAIRS_AT_ONCE))]
    )
    return dict(zip(names, values.T, strict=True)) | {
        # A nearer class has the same claim.
        "ends_with_descendant": cells(known.above_endings, *pairs.T),
        "genus_descendant": cells(known.above_genus, *pairs.T),
        "contrast": entities.contrasts.between(pairs),
        "contrast_above": entities.contrasts.against(pairs, known.inherited_words),
    }


def _differences(entities: "EntityFeatures", pairs: Pairs) -> tuple[csr_array, csr_array]:
    """For each pair, the words that only its subject has, and those that only its object has."""
    own, other = entities.words[pairs[:, 0]], entities.words[pairs[:, 1]]
    shared = own * other
    return own - shared, other - shared
