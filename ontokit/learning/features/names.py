"""What two names, their definitions and WordNet say of a link, with no examples."""

import numpy as np

from ontokit.arrays import Pairs
from ontokit.learning.features import Columns, with_gaps
from ontokit.learning.known import Known
from ontokit.learning.profiles import Profiles
from ontokit.learning.sparse import cells, dots

_WITH_GAPS = (
    "meaning",
    "described",
    "letters",
    "summed",
    "object_covered",
    "wordnet_above",
    "ends_with",
    "kind_of",
    "kind_of_specifically",
    "described_specifically",
)


def name_features(known: Known, pairs: Pairs) -> Columns:
    profiles = known.profiles
    columns = _likeness(profiles, pairs) | _wording(profiles, pairs) | _wordnet(profiles, pairs)
    return with_gaps(
        columns | _breadth(known, pairs, columns["meaning"], columns["described"]), pairs[:, 0], _WITH_GAPS
    )


def _likeness(profiles: Profiles, pairs: Pairs) -> Columns:
    s, o = pairs.T
    heads, keys, word, summed = profiles.heads, profiles.keys, profiles.word_meaning, profiles.summed_words
    return {
        "meaning": dots(profiles.meaning, s, profiles.meaning, o),
        "described": dots(profiles.described, s, profiles.described, o),
        "heads": dots(word, heads[s], word, heads[o]),
        "head_to_object": dots(word, heads[s], summed, o),
        "keys": dots(word, keys[s], word, keys[o]),
        "key_in_subject": dots(summed, s, word, keys[o]),
        "summed": dots(summed, s, summed, o),
        "letters": dots(profiles.letters, s, profiles.letters, o),
    }


def _wording(profiles: Profiles, pairs: Pairs) -> Columns:
    s, o = pairs.T
    shared = dots(profiles.weighted_words, s, profiles.words, o)
    weight = np.maximum(profiles.word_weight, 1e-6)
    length = np.diff(profiles.words.indptr)
    same = {f"same_{name}": values[s] == values[o] for name, values in profiles.traits.items()}
    measured = profiles.has_dimension
    return same | {
        "same_dimension": (measured[s] & measured[o]) * np.where(same["same_dimension"], 1, -1),
        "dimensions": measured[s] + 2 * measured[o],
        "object_covered": shared / weight[o],
        "subject_covered": shared / weight[s],
        "object_left": weight[o] - shared,
        "subject_length": length[s],
        "object_length": length[o],
        "contains": cells(profiles.contains, s, o),
        "contained": cells(profiles.contains, o, s),
        "ends_with": np.maximum(cells(profiles.ends_with, s, o), cells(profiles.core_ends_with, s, o)),
        "compound": cells(profiles.compounds, s, o),
        "compound_reversed": cells(profiles.compounds, o, s),
        "mentions": cells(profiles.mentions, s, o),
        "mentioned": cells(profiles.mentions, o, s),
        "object_in_description": dots(profiles.description_words, s, profiles.weighted_words, o) / weight[o],
    }


def _wordnet(profiles: Profiles, pairs: Pairs) -> Columns:
    s, o = pairs.T
    senses, keys = profiles.senses, profiles.key_senses
    above = dots(senses.above, s, senses.own, o)
    return {
        "wordnet_above": above * senses.is_entry[o],
        "wordnet_head_above": above,
        "wordnet_below": dots(senses.exact, s, senses.above, o),
        "wordnet_same": dots(senses.exact, s, senses.exact, o),
        "wordnet_family": dots(senses.family, s, senses.family, o),
        "wordnet_derived": dots(senses.derived, s, senses.own, o),
        "wordnet_opposite": dots(senses.opposite, s, senses.own, o),
        "wordnet_whole": dots(senses.whole, s, senses.own, o),
        "key_above": dots(keys.above, s, keys.own, o),
        "key_family": dots(keys.family, s, keys.family, o),
        "key_opposite": dots(keys.opposite, s, keys.own, o),
        "subject_senses": (senses.ambiguity * senses.is_entry)[s],
        "object_senses": (senses.ambiguity * senses.is_entry)[o],
    }


def _breadth(known: Known, pairs: Pairs, meaning: np.ndarray, described: np.ndarray) -> Columns:
    """How general each name looks, in itself and within this list."""
    profiles, (s, o) = known.profiles, pairs.T
    containers = np.bincount(profiles.contains.indices, minlength=profiles.size)
    endings = np.bincount(profiles.core_ends_with.indices, minlength=profiles.size)
    kind_of, reverse = dots(profiles.below, s, profiles.above, o), dots(profiles.below, o, profiles.above, s)
    centrality, breadth, like_relation = known.standing
    return {
        "kind_of": kind_of,
        "kind_of_lead": kind_of - reverse,
        "kind_of_specifically": kind_of - breadth[o],
        "object_breadth": breadth[o],
        "subject_breadth": breadth[s],
        "meaning_specifically": meaning - centrality[o],
        "described_specifically": described - centrality[o],
        "object_centrality": centrality[o],
        "centrality_lead": centrality[o] - centrality[s],
        "object_like_relation": like_relation[o],
        "relation_lead": like_relation[o] - like_relation[s],
        "object_containers": containers[o],
        "subject_containers": containers[s],
        "object_endings": endings[o],
        "choices": np.full(len(s), np.round(np.log2(len(known.task.objects)))),
    }
