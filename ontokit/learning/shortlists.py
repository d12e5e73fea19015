"""Putting scored pairs in order, and weighing other evidence into them."""

import numpy as np
from scipy.special import expit, logit

from ontokit.arrays import Floats, Pairs, as_pairs, keys_of, positions_in
from ontokit.learning.sparse import group_max
from ontokit.learning.task import Shortlist, Task

_SUREST = 0.999
_UNLISTED = 0.01  # the confidence in a pair that the ranker did not shortlist


def chance_of(logits: Floats) -> Floats:
    return expit(np.clip(logits, -13, logit(_SUREST)))


def shortlist_of(task: Task, pairs: Pairs, confidence: Floats) -> Shortlist:
    """Each link once, at its highest confidence; a symmetric one in one direction."""
    keys = keys_of(np.sort(pairs, axis=1) if task.symmetric else pairs)
    order = np.lexsort((pairs[:, 0], -confidence, keys))
    kept = order[np.diff(keys[order], prepend=-1) != 0]
    kept = kept[np.lexsort((pairs[kept, 1], -confidence[kept], pairs[kept, 0]))]
    return Shortlist(pairs[kept], confidence[kept])


def rows_of(task: Task, pairs: Pairs, table: Pairs) -> np.ndarray:
    """Each pair's row in `table`, in either direction if the link is symmetric; else -1."""
    rows = positions_in(pairs, table)
    return np.where(rows < 0, positions_in(pairs[:, ::-1], table), rows) if task.symmetric else rows


def widened(task: Task, shortlist: Shortlist, pairs: Pairs) -> Shortlist:
    """With those of `pairs` that it lacks, if the task allows them."""
    new = (rows_of(task, pairs, shortlist.pairs) < 0) & task.allows(pairs)
    confidence = np.concatenate([shortlist.confidence, np.full(new.sum(), _UNLISTED)])
    return shortlist_of(task, np.concatenate([shortlist.pairs, pairs[new]]), confidence)


def yielding_to(task: Task, shortlist: Shortlist, rival: Shortlist) -> Shortlist:
    """With the links of which a contradicting relation is surer made doubtful."""
    against = np.append(rival.confidence, 0)[rows_of(task, shortlist.pairs, rival.pairs)]
    doubt = np.where(against > shortlist.confidence, (1 - against) / 2, 1)
    return shortlist_of(task, shortlist.pairs, shortlist.confidence * doubt)


def with_statements(task: Task, shortlist: Shortlist) -> Shortlist:
    """What a text states is at least as likely as the text is sure, and outweighs guesses that rival it."""
    if not task.stated:
        return shortlist
    stated = as_pairs(list(task.stated))
    shortlist = widened(task, shortlist, stated)
    strength = np.append(list(task.stated.values()), 0)[rows_of(task, shortlist.pairs, stated)]
    rival = group_max(shortlist.pairs[:, 0], strength)
    guess = shortlist.confidence * (1 - rival + strength)
    return shortlist_of(task, shortlist.pairs, np.minimum(1 - (1 - guess) * (1 - strength), _SUREST))
