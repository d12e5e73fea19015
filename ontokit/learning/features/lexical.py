"""Features that need no examples: what two names, their definitions and WordNet say of a link."""

import numpy as np

from ontokit.arrays import Pairs
from ontokit.learning.features import Columns, with_gaps
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.known_links import KnownLinks
from ontokit.learning.sparse import cells, dots
from ontokit.learning.task import Role

_WITH_GAPS = (
    "meaning",
    "described",
    "letters",
    "summed",
    "object_covered",
    "wordnet_above",
    "ends_with",
    "kind_of",
    "kind_of_by_name",
    "ancestor",
    "fits_lineage",
    "genus",
    "object_explained",
    "mentions",
    "kind_of_specifically",
    "described_specifically",
)


def name_features(known: KnownLinks, pairs: Pairs) -> Columns:
    entities = known.entities
    columns = _likeness(entities, pairs) | _wording(entities, pairs) | _wordnet(entities, pairs)
    return with_gaps(
        columns | _breadth(known, pairs, columns["meaning"], columns["described"]), pairs[:, 0], _WITH_GAPS
    )


def _likeness(entities: EntityFeatures, pairs: Pairs) -> Columns:
    s, o = pairs.T
    heads, keys, word, summed = entities.heads, entities.keys, entities.word_meaning, entities.summed_words
    return {
        "meaning": dots(entities.name_embedding, s, entities.name_embedding, o),
        "described": dots(entities.definition_embedding, s, entities.definition_embedding, o),
        "heads": dots(word, heads[s], word, heads[o]),
        "head_to_object": dots(word, heads[s], summed, o),
        "keys": dots(word, keys[s], word, keys[o]),
        "key_in_subject": dots(summed, s, word, keys[o]),
        "summed": dots(summed, s, summed, o),
        "letters": dots(entities.letters, s, entities.letters, o),
    }


def _wording(entities: EntityFeatures, pairs: Pairs) -> Columns:
    s, o = pairs.T
    shared = dots(entities.weighted_words, s, entities.words, o)
    weight = np.maximum(entities.word_weight, 1e-6)
    explained = dots(entities.all_words, s, entities.weighted_words, o)
    length = np.diff(entities.words.indptr)
    same = {f"same_{name}": values[s] == values[o] for name, values in entities.traits.items()}
    measured = entities.has_dimension
    return same | {
        "same_dimension": (measured[s] & measured[o]) * np.where(same["same_dimension"], 1, -1),
        "dimensions": measured[s] + 2 * measured[o],
        "object_covered": shared / weight[o],
        "subject_covered": shared / weight[s],
        "object_left": weight[o] - shared,
        "object_unexplained": weight[o] - explained,
        "object_explained": explained,
        "subject_length": length[s],
        "object_length": length[o],
        "contains": cells(entities.contains, s, o),
        "contained": cells(entities.contains, o, s),
        "ends_with": np.maximum(cells(entities.ends_with, s, o), cells(entities.core_ends_with, s, o)),
        "compound": cells(entities.compounds, s, o),
        "compound_reversed": cells(entities.compounds, o, s),
        "mentions": cells(entities.mentions, s, o),
        "genus": cells(entities.genus, s, o),
        "cited": cells(entities.cited, s, o),
        "defined": entities.is_defined[s],
        "mentioned": cells(entities.mentions, o, s),
        "object_in_description": dots(entities.description_words, s, entities.weighted_words, o) / weight[o],
    }


def _wordnet(entities: EntityFeatures, pairs: Pairs) -> Columns:
    s, o = pairs.T
    senses, keys = entities.senses, entities.key_senses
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


def _breadth(known: KnownLinks, pairs: Pairs, meaning: np.ndarray, described: np.ndarray) -> Columns:
    """How general each name looks, in itself and within this list."""
    entities, (s, o) = known.entities, pairs.T
    containers = np.bincount(entities.contains.indices, minlength=entities.size)
    endings = np.bincount(entities.core_ends_with.indices, minlength=entities.size)
    kind_of, reverse = dots(entities.below, s, entities.above, o), dots(entities.below, o, entities.above, s)
    ancestor = dots(entities.far_below, s, entities.far_above, o)
    centrality, breadth, like_relation = known.centrality
    return {
        "kind_of": kind_of,
        "kind_of_by_name": dots(entities.name_below, s, entities.name_above, o),
        "ancestor": ancestor,
        "ancestor_lead": ancestor - dots(entities.far_below, o, entities.far_above, s),
        "fits_lineage": dots(entities.far_below, s, known.lineage, o),
        "sibling": dots(entities.sibling_embedding, s, entities.sibling_embedding, o),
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


def role_features(role: Role, columns: Columns) -> Columns:
    of: dict[str, np.ndarray] = {name: values.astype(np.float32) for name, values in columns.items()}
    is_acronym = np.float32(1) * ((of["compound"] > 1) | (of["compound_reversed"] > 1))
    is_nested = np.maximum(of["contains"], of["contained"]) > 0
    signs = {
        Role.SAME: np.max(
            [of["wordnet_same"], of["wordnet_derived"], is_acronym, of["letters"] ** 4],
            axis=0,
        ),
        Role.APART: np.max(
            [of["wordnet_opposite"], of["key_opposite"], of["same_head"] * ~is_nested / 2], axis=0
        ),
        Role.PART: np.maximum(of["wordnet_whole"], (of["contains"] > 0) * (of["ends_with"] == 0) / 2),
        Role.OTHER: of["object_like_relation"],
    }
    rivals = [sign for other, sign in signs.items() if other not in (role, Role.OTHER)]
    # A linear model cannot tell the roles apart unless each has its own copy of a measure.
    measures = ("meaning", "meaning_gap", "kind_of_lead", "centrality_lead", "wordnet_family")
    own = {f"{name}_{other.name.lower()}": of[name] * (other is role) for other in Role for name in measures}
    return own | {"suits_role": signs[role], "suits_another_role": np.max(rivals, axis=0)}
