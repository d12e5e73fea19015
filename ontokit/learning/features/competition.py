"""How a candidate's first score compares with its rivals', so that answers are chosen jointly."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Floats, Ids, Pairs, keys_of, ranks_within
from ontokit.learning.features import Columns
from ontokit.learning.profiles import Profiles
from ontokit.learning.sparse import cells, dots, group_max, matrix_of, shares
from ontokit.learning.task import Task
from ontokit.models.neighbours import Neighbours

_PEERS = 8


def peers_of(profiles: Profiles, tasks: Sequence[Task]) -> csr_array:
    """For each question, the other questions most like it, with weights that sum to one."""
    subjects = np.unique(np.concatenate([task.subjects for task in tasks]))
    index = Neighbours(profiles.likeness, subjects, len(subjects))
    similarity, peers = index.nearest_others(subjects, _PEERS)
    rows, places = np.nonzero(peers >= 0)
    pairs = np.column_stack([subjects[rows], peers[rows, places]])
    return shares(matrix_of(pairs, profiles.size, np.exp(8 * similarity[rows, places])))


def competition_features(pairs: Pairs, tasks: Ids, chance: Floats, peers: csr_array) -> Columns:
    """`tasks` numbers the task of each pair; a run's relations compete with each other."""
    columns: Columns = {}
    for task in np.union1d(tasks, [0]):
        mine = tasks == task
        for name, values in _within_task(pairs[mine], chance[mine], peers).items():
            columns.setdefault(name, np.zeros(len(pairs), np.float32))[mine] = values
    s, o = pairs.T
    pair = np.unique(keys_of(pairs), return_inverse=True)[1]
    involved = np.bincount(pairs.ravel(), np.repeat(chance, 2))
    return columns | {
        "other_relations": np.bincount(pair, chance)[pair] - chance,
        "subject_elsewhere": involved[s] - chance,
        "object_elsewhere": involved[o] - chance,
    }


def _within_task(pairs: Pairs, chance: Floats, peers: csr_array) -> Columns:
    s, o = pairs.T
    size = peers.shape[0]
    likely = matrix_of(pairs, size, chance)
    reverse = csr_array(likely.T)
    given, received = np.bincount(s, chance, size), np.bincount(o, chance, size)
    rank = ranks_within(s, chance)
    best = group_max(s, chance)
    runner_up = group_max(s, np.where(rank > 0, chance, 0))
    return {
        "first": np.log(chance / (1 - chance)),
        "rank": rank,
        "share": chance / given[s],
        "lead": np.log(chance / np.maximum(np.where(rank > 0, best, runner_up), 1e-6)),
        "subject_total": given[s],
        "object_rank": ranks_within(o, chance),
        "object_share": chance / received[o],
        "object_rivals": received[o] - chance,
        "reverse": cells(reverse, s, o),
        "reverse_share": cells(reverse, s, o) / np.maximum(given[o], 1e-6),
        "via_another": cells(likely @ likely, s, o),
        "below_a_rival": dots(likely, s, likely, o),
        "peers_agree": cells(peers @ likely, s, o),
    }
