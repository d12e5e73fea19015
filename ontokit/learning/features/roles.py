"""For relations: the signs that suit what the relation's name says, and those that suit another kind."""

import numpy as np

from ontokit.learning.features import Columns
from ontokit.learning.roles import Role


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
