"""Features from the known links: the votes of the nearest examples, word statistics and structure."""

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Floats, Ids, Pairs, unit
from ontokit.cores import in_parallel, pieces
from ontokit.learning.features import Columns, with_gaps
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.known_links import KnownLinks
from ontokit.learning.sparse import cells, dots, row_normalise, scale_columns, unit_rows

_NEIGHBOURS = 32
_RIDGE = 0.3
_SHARPNESS = 1.5


class NeighbourVotes:
    """Each matrix has a row per question in `subjects`."""

    def __init__(self, entities: EntityFeatures, known: KnownLinks, subjects: Ids) -> None:
        similarity, self.examples = known.example_index.nearest_others(subjects, _NEIGHBOURS)
        self.similarity = np.where(self.examples >= 0, similarity, 0).astype(np.float32)
        self._size = entities.size
        ridge = self._spread(_ridge_weights(entities.joint_embedding, self.examples, self.similarity))
        soft = row_normalise(self._spread(np.exp(12 * (self.similarity - 1))))
        self.ridge = ridge @ (known.links - known.rejected)
        self.votes = soft @ known.links
        # A high power of the similarities makes their sum stand for the largest.
        self.nearest_member = (self._spread(np.maximum(self.similarity, 0.05) ** 16) @ known.links).power(
            1 / 16
        )
        self.broader_votes = self.ridge @ known.ancestors

        # The answer expected outright, and by analogy: as the example is to its answer, so is the question.
        answers = soft @ known.mean_links
        self.expected = unit((ridge @ known.mean_links) @ entities.name_embedding)
        self.analogy = unit(entities.name_embedding[subjects] + (answers - soft) @ entities.name_embedding)
        wording = entities.words[subjects] + (answers - soft) @ entities.words
        wording.data = np.where(wording.data > 0.05, np.minimum(wording.data, 1), 0)
        wording.eliminate_zeros()
        self.wording = unit_rows(scale_columns(wording, entities.word_idf))

    def _spread(self, weights: Floats) -> csr_array:
        rows, places = np.nonzero(self.examples >= 0)
        cells = (weights[rows, places].astype(np.float32), (rows, self.examples[rows, places]))
        return csr_array(cells, shape=(len(self.examples), self._size))


def _ridge_weights(space: Floats, examples: Ids, similarity: Floats) -> Floats:
    """Kernel ridge regression among each question's nearest examples: linear in their number, not cubic."""
    if not examples.size:
        return similarity

    def solve(rows: slice) -> Floats:
        present = examples[rows] >= 0
        vectors = space[examples[rows]]
        gram = _kernel(vectors @ vectors.transpose(0, 2, 1)) * (present[:, :, None] & present[:, None, :])
        gram += _RIDGE * np.eye(examples.shape[1], dtype=np.float32)
        return np.linalg.solve(gram, (_kernel(similarity[rows]) * present)[..., None])[..., 0]

    return np.concatenate(in_parallel(solve, pieces(len(examples), 32)))


def _kernel(cosines: Floats) -> Floats:
    return np.expm1(_SHARPNESS * cosines) / np.float32(np.expm1(_SHARPNESS))


_WITH_GAPS = (
    "ridge",
    "centre",
    "analogy",
    "wording",
    "expected",
    "nearest_member",
    "word_surprise",
    "members_words",
)


def example_features(known: KnownLinks, neighbours: NeighbourVotes, rows: Ids, pairs: Pairs) -> Columns:
    """`rows` are the pairs' subjects, as rows of `precedents`."""
    columns = _votes(known, neighbours, rows, pairs) | _co_occurrence(known, pairs) | _structure(known, pairs)
    return with_gaps(columns, rows, _WITH_GAPS)


def _votes(known: KnownLinks, neighbours: NeighbourVotes, rows: Ids, pairs: Pairs) -> Columns:
    entities, (s, o) = known.entities, pairs.T
    # Where a class ends the name, it is the nearer answer, and takes over the votes for its ancestors.
    is_nearest = cells(known.above_endings, s, o) == 0
    inherited = (cells(entities.core_ends_with, s, o) > 0) * dots(neighbours.votes, rows, known.ancestors, o)
    return {
        "votes_passed_down": is_nearest * (cells(neighbours.votes, rows, o) + inherited),
        "ridge": cells(neighbours.ridge, rows, o),
        "votes": cells(neighbours.votes, rows, o),
        "broader_votes": cells(neighbours.broader_votes, rows, o),
        "narrower_votes": dots(neighbours.votes, rows, known.hierarchy, o),
        "nearest_member": cells(neighbours.nearest_member, rows, o),
        "nearest_example": neighbours.similarity.max(axis=1, initial=0)[rows],
        "centre": dots(entities.joint_embedding, s, known.member_centres, known.centre_rows[o]),
        "expected": dots(neighbours.expected, rows, entities.name_embedding, o),
        "analogy": dots(neighbours.analogy, rows, entities.name_embedding, o),
        "wording": dots(neighbours.wording, rows, known.unit_words, o),
    }


def _co_occurrence(known: KnownLinks, pairs: Pairs) -> Columns:
    entities, (s, o) = known.entities, pairs.T
    columns = {}
    for name, (table, totals) in known.by_trait.items():
        values = entities.traits[name][s]
        count = cells(table, values, o)
        columns[f"{name}_predicts"] = count / (totals[values] + 1)
        if name in ("head", "shape", "ending"):
            columns[f"{name}_fits"] = (count + 0.1) / (known.member_count[o] + 0.5)
    dropping, bringing = known.word_surprise
    dropped = dropping.sum(axis=1)[s] - dots(dropping, s, entities.words, o)
    brought = bringing.sum(axis=1)[o] - dots(entities.words, s, bringing, o)
    # If the object's known subjects always have its words, one without them hardly belongs.
    unusual = dots(entities.words, s, known.unit_words, o) - known.usual_cover[o]
    return columns | {
        "dropped": dropped,
        "brought": brought,
        "word_surprise": -dropped - brought,
        "unusual": unusual,
        "members_words": dots(entities.all_words, s, known.member_words, o),
    }


def _structure(known: KnownLinks, pairs: Pairs) -> Columns:
    entities, (s, o) = known.entities, pairs.T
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
        "object_is_new": known.is_subject[o] * (known.answer_count[o] == 0),
        "object_depth": depth[o],
        "object_descendants": np.bincount(known.ancestors.indices, minlength=entities.size)[o],
        "reverse_known": cells(known.links, o, s),
        "already_above": cells(known.ancestors, s, o) + cells(own @ known.ancestors, rows, o),
        "shared_answer": dots(known.links, s, known.links, o),
        "shared_parent": dots(known.hierarchy, s, known.hierarchy, o),
        "below_own_answer": dots(known.links, s, known.ancestors, o),
        "companion": cells(own @ known.companions, rows, o),
        "shared_member": cells(known.companions, s, o),
        "like_own_answers": dots(own @ entities.name_embedding, rows, entities.name_embedding, o),
        "like_object_parents": dots(entities.name_embedding, s, known.parent_centres, o),
    }
