"""What the known links say of a candidate."""

import numpy as np

from ontokit.arrays import Ids, Pairs
from ontokit.learning.features import Columns, with_gaps
from ontokit.learning.known import Known
from ontokit.learning.precedents import Precedents
from ontokit.learning.sparse import cells, dots

_WITH_GAPS = ("ridge", "centre", "analogy", "wording", "expected", "nearest_member", "word_surprise")


def example_features(known: Known, precedents: Precedents, rows: Ids, pairs: Pairs) -> Columns:
    """`rows` are the pairs' subjects, as rows of `precedents`."""
    columns = _votes(known, precedents, rows, pairs) | _habits(known, pairs) | _structure(known, pairs)
    return with_gaps(columns, rows, _WITH_GAPS)


def _votes(known: Known, precedents: Precedents, rows: Ids, pairs: Pairs) -> Columns:
    profiles, (s, o) = known.profiles, pairs.T
    return {
        "ridge": cells(precedents.ridge, rows, o),
        "votes": cells(precedents.votes, rows, o),
        "broader_votes": cells(precedents.broader_votes, rows, o),
        "narrower_votes": dots(precedents.votes, rows, known.hierarchy, o),
        "nearest_member": cells(precedents.nearest_member, rows, o),
        "nearest_example": precedents.similarity.max(axis=1, initial=0)[rows],
        "centre": dots(profiles.likeness, s, known.member_centres, known.centre_rows[o]),
        "expected": dots(precedents.expected, rows, profiles.meaning, o),
        "analogy": dots(precedents.analogy, rows, profiles.meaning, o),
        "wording": dots(precedents.wording, rows, known.unit_words, o),
    }


def _habits(known: Known, pairs: Pairs) -> Columns:
    profiles, (s, o) = known.profiles, pairs.T
    columns = {}
    for name, (table, totals) in known.by_trait.items():
        values = profiles.traits[name][s]
        count = cells(table, values, o)
        columns[f"{name}_predicts"] = count / (totals[values] + 1)
        if name in ("head", "shape", "ending"):
            columns[f"{name}_fits"] = (count + 0.1) / (known.member_count[o] + 0.5)
    dropping, bringing = known.word_habits
    dropped = dropping.sum(axis=1)[s] - dots(dropping, s, profiles.words, o)
    brought = bringing.sum(axis=1)[o] - dots(profiles.words, s, bringing, o)
    # If the object's known subjects always have its words, one without them is a stranger.
    unusual = dots(profiles.words, s, known.unit_words, o) - known.usual_cover[o]
    return columns | {
        "dropped": dropped,
        "brought": brought,
        "word_surprise": -dropped - brought,
        "unusual": unusual,
    }


def _structure(known: Known, pairs: Pairs) -> Columns:
    profiles, (s, o) = known.profiles, pairs.T
    asked, rows = np.unique(s, return_inverse=True)
    answers_here, members_here = known.links @ known.is_object, known.reverse @ known.is_subject
    depth = np.diff(known.ancestors.indptr)
    own = known.mean_links[asked]
    return {
        "examples": np.full(len(s), np.round(np.log2(1 + len(known.pairs)) / 2)),
        "subject_answers": known.answer_count[s],
        "subject_answers_here": answers_here[s],
        "subject_members": known.member_count[s],
        "subject_members_here": members_here[s],
        "object_answers": known.answer_count[o],
        "object_answers_here": answers_here[o],
        "object_members": known.member_count[o],
        "object_members_here": members_here[o],
        "object_depth": depth[o],
        "object_descendants": np.bincount(known.ancestors.indices, minlength=profiles.size)[o],
        "reverse_known": cells(known.links, o, s),
        "already_above": cells(known.ancestors, s, o) + cells(own @ known.ancestors, rows, o),
        "shared_answer": dots(known.links, s, known.links, o),
        "shared_parent": dots(known.hierarchy, s, known.hierarchy, o),
        "below_own_answer": dots(known.links, s, known.ancestors, o),
        "companion": cells(own @ known.companions, rows, o),
        "shared_member": cells(known.companions, s, o),
        "like_own_answers": dots(own @ profiles.meaning, rows, profiles.meaning, o),
        "like_object_parents": dots(profiles.meaning, s, known.parent_centres, o),
    }
