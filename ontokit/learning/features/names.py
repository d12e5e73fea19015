"""What two names, their definitions and WordNet say of a link, with no examples."""

import numpy as np

from ontokit.arrays import Pairs
from ontokit.learning.features import Columns
from ontokit.learning.profiles import Profiles
from ontokit.learning.sparse import cells, dots, group_max


def name_features(profiles: Profiles, pairs: Pairs) -> Columns:
    columns = _likeness(profiles, pairs) | _wording(profiles, pairs) | _wordnet(profiles, pairs)
    for name in ("meaning", "described", "letters", "object_covered", "wordnet_above", "ends_with"):
        columns[f"{name}_gap"] = group_max(pairs[:, 0], columns[name]) - columns[name]
    return columns


def _likeness(profiles: Profiles, pairs: Pairs) -> Columns:
    s, o = pairs.T
    heads = profiles.traits["head"]
    meaning = dots(profiles.meaning, s, profiles.meaning, o)
    described = profiles.is_described
    return {
        "meaning": meaning,
        "described": dots(profiles.described, s, profiles.described, o) if described else meaning,
        "heads": dots(profiles.head_meaning, heads[s], profiles.head_meaning, heads[o]),
        "head_to_object": dots(profiles.head_meaning, heads[s], profiles.meaning, o),
        "letters": dots(profiles.letters, s, profiles.letters, o),
    }


def _wording(profiles: Profiles, pairs: Pairs) -> Columns:
    s, o = pairs.T
    shared = dots(profiles.weighted_words, s, profiles.words, o)
    weight = np.maximum(profiles.word_weight, 1e-6)
    length = np.diff(profiles.words.indptr)
    containers = np.bincount(profiles.contains.indices, minlength=profiles.size)
    endings = np.bincount(profiles.core_ends_with.indices, minlength=profiles.size)
    return {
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
        "object_in_definition": dots(profiles.definition_words, s, profiles.weighted_words, o) / weight[o],
        "object_containers": containers[o],
        "subject_containers": containers[s],
        "object_endings": endings[o],
        **{f"same_{name}": values[s] == values[o] for name, values in profiles.traits.items()},
    }


def _wordnet(profiles: Profiles, pairs: Pairs) -> Columns:
    s, o = pairs.T
    senses = profiles.senses
    return {
        "wordnet_above": dots(senses.above, s, senses.own, o),
        "wordnet_below": dots(senses.own, s, senses.above, o),
        "wordnet_same": dots(senses.own, s, senses.own, o),
        "wordnet_family": dots(senses.family, s, senses.family, o),
        "wordnet_derived": dots(senses.derived, s, senses.own, o),
        "wordnet_opposite": dots(senses.opposite, s, senses.own, o),
        "wordnet_whole": dots(senses.whole, s, senses.own, o),
        "subject_senses": (senses.ambiguity * senses.is_entry)[s],
        "object_senses": (senses.ambiguity * senses.is_entry)[o],
    }
