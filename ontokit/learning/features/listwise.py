"""How a candidate's first score compares with its rivals', so that answers are chosen jointly."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Floats, Pairs, keys_of, ranks_within
from ontokit.learning.features import Columns
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.matrix import FeatureMatrix
from ontokit.learning.sparse import cells, dots, group_max, matrix_of, row_normalise
from ontokit.learning.task import Task
from ontokit.models.neighbours import Neighbours

_PEERS = 8


def _similar_questions(entities: EntityFeatures, tasks: Sequence[Task]) -> csr_array:
    """For each question, the similarities of the other questions most like it."""
    subjects = np.unique(np.concatenate([task.subjects for task in tasks]))
    index = Neighbours(entities.joint_embedding, subjects, len(subjects))
    similarity, peers = index.nearest_others(subjects, _PEERS)
    rows, places = np.nonzero(peers >= 0)
    pairs = np.column_stack([subjects[rows], peers[rows, places]])
    return matrix_of(pairs, entities.size, similarity[rows, places])


def listwise_features(
    entities: EntityFeatures, tasks: Sequence[Task], table: FeatureMatrix, probability: Floats
) -> Columns:
    """A run's relations compete with each other."""
    pairs, numbers, similar = table.pairs, table.tasks, _similar_questions(entities, tasks)
    peers = similar.copy()
    peers.data = np.exp(8 * peers.data)
    peers = row_normalise(peers)
    columns: Columns = {}
    for number, task in enumerate(tasks):
        mine = numbers == number
        for name, values in _within_task(task, pairs[mine], probability[mine], peers).items():
            columns.setdefault(name, np.zeros(len(pairs), np.float32))[mine] = values
    s, o = pairs.T
    pair = np.unique(keys_of(pairs), return_inverse=True)[1]
    involved = np.bincount(pairs.ravel(), np.repeat(probability, 2))
    # Names that are more like each other than like any example open a new topic, where answers are less sure.
    novelty = np.maximum(similar.max(axis=1).toarray()[s] - table.column("nearest_example"), -0.2)
    return columns | {
        "novelty": novelty,
        "list_novelty": np.full(len(s), (novelty > 0).sum() / max(len(s), 1)),
        "other_relations": np.bincount(pair, probability)[pair] - probability,
        "subject_elsewhere": involved[s] - probability,
        "object_elsewhere": involved[o] - probability,
    }


def _within_task(task: Task, pairs: Pairs, probability: Floats, peers: csr_array) -> Columns:
    s, o = pairs.T
    size = peers.shape[0]
    likely = matrix_of(pairs, size, probability)
    reverse = csr_array(likely.T)
    given, received = np.bincount(s, probability, size), np.bincount(o, probability, size)
    rank = ranks_within(s, probability)
    best = group_max(s, probability)
    runner_up = group_max(s, np.where(rank > 0, probability, 0))
    parents = matrix_of(task.ancestry, size)
    to_parents = csr_array(likely @ parents)
    is_new = np.isin(o, task.subjects)
    return {
        "on_children": cells(to_parents, s, o),
        "on_parents": dots(likely, s, parents, o),
        "on_siblings": dots(to_parents, s, parents, o) - probability * np.diff(parents.indptr)[o],
        # In some lists the new names form branches, and in others they are all leaves.
        "new_parents": is_new * (probability @ is_new) / max(probability.sum(), 1e-6),
        "first": np.log(probability / (1 - probability)),
        "rank": rank,
        "share": probability / given[s],
        "lead": np.log(probability / np.maximum(np.where(rank > 0, best, runner_up), 1e-6)),
        "subject_total": given[s],
        "object_rank": ranks_within(o, probability),
        "object_share": probability / received[o],
        "object_rivals": received[o] - probability,
        "reverse": cells(reverse, s, o),
        "reverse_share": cells(reverse, s, o) / np.maximum(given[o], 1e-6),
        "via_another": cells(likely @ likely, s, o),
        "below_a_rival": dots(likely, s, likely, o),
        "peers_agree": cells(peers @ likely, s, o),
    }
