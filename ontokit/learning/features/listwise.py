"""How a candidate's first score compares with its rivals', so that answers are chosen jointly."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Floats, Ids, Pairs, keys_of, ranks_within
from ontokit.learning.features import Columns
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.sparse import cells, dots, group_max, matrix_of, row_normalise
from ontokit.learning.task import Task
from ontokit.models.neighbours import Neighbours

_PEERS = 8


def similar_questions(entities: EntityFeatures, tasks: Sequence[Task]) -> csr_array:
    """For each question, the other questions most like it, with weights that sum to one."""
    subjects = np.unique(np.concatenate([task.subjects for task in tasks]))
    index = Neighbours(entities.joint_embedding, subjects, len(subjects))
    similarity, peers = index.nearest_others(subjects, _PEERS)
    rows, places = np.nonzero(peers >= 0)
    pairs = np.column_stack([subjects[rows], peers[rows, places]])
    return row_normalise(matrix_of(pairs, entities.size, np.exp(8 * similarity[rows, places])))


def listwise_features(pairs: Pairs, tasks: Ids, probability: Floats, peers: csr_array) -> Columns:
    """`tasks` numbers the task of each pair; a run's relations compete with each other."""
    columns: Columns = {}
    for task in np.union1d(tasks, [0]):
        mine = tasks == task
        for name, values in _within_task(pairs[mine], probability[mine], peers).items():
            columns.setdefault(name, np.zeros(len(pairs), np.float32))[mine] = values
    s, o = pairs.T
    pair = np.unique(keys_of(pairs), return_inverse=True)[1]
    involved = np.bincount(pairs.ravel(), np.repeat(probability, 2))
    return columns | {
        "other_relations": np.bincount(pair, probability)[pair] - probability,
        "subject_elsewhere": involved[s] - probability,
        "object_elsewhere": involved[o] - probability,
    }


def _within_task(pairs: Pairs, probability: Floats, peers: csr_array) -> Columns:
    s, o = pairs.T
    size = peers.shape[0]
    likely = matrix_of(pairs, size, probability)
    reverse = csr_array(likely.T)
    given, received = np.bincount(s, probability, size), np.bincount(o, probability, size)
    rank = ranks_within(s, probability)
    best = group_max(s, probability)
    runner_up = group_max(s, np.where(rank > 0, probability, 0))
    return {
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
