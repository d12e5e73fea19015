"""A task's answers: candidate links in order of confidence, and ways to weigh other evidence into them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from ontokit.arrays import Flags, Floats, Pairs, among, as_pairs, keys_of, positions_in, unique_pairs
from ontokit.learning.sparse import group_max
from ontokit.learning.task import Task
from ontokit.ontology.records import HeldOut

UNINFORMATIVE = (
    "the model did no better on held-out examples than the commonest answer, "
    "so its guesses are asserted only with --min-confidence"
)

_SUREST = 0.999
_UNLISTED = 0.01  # the confidence in a pair that the ranker did not shortlist


@dataclass(frozen=True)
class Shortlist:
    """Candidate links, grouped by subject, the most confident of each first."""

    pairs: Pairs
    confidence: Floats


@dataclass(frozen=True)
class LabelledShortlist:
    """The candidates for one task's hidden links, with the answers."""

    shortlist: Shortlist
    hidden: Pairs

    @property
    def correct(self) -> Flags:
        return among(self.shortlist.pairs, self.hidden)


@dataclass(frozen=True)
class Ranking:
    """A task's answers: new links only, a symmetric one in one direction."""

    task: Task
    shortlist: Shortlist
    threshold: float  # the confidence that gave the best F1 on held-out examples
    method: str  # such as "ranker+deberta"
    evidence: Callable[[int], str]  # why, in words, for a row of the shortlist
    held_out: HeldOut | None = None
    notes: tuple[str, ...] = ()  # for the summary, such as "too few examples: used names alone"
    truth: Floats | None = None  # by row: the probability that the link holds, directly or not
    ancestors: Shortlist | None = None  # each subject's likely ones, the deepest first, with that probability
    is_informative: bool = True  # False if it did no better on held-out examples than the commonest answer


def probability_of(logits: Floats) -> Floats:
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


def outcomes(folds: Sequence[tuple[Task, LabelledShortlist]]) -> tuple[Floats, Flags, int]:
    """Each candidate's confidence and whether it was right, and how many links there were to find."""
    hidden = (
        unique_pairs(np.sort(fold.hidden, axis=1)) if task.symmetric else fold.hidden for task, fold in folds
    )
    return (
        np.concatenate([fold.shortlist.confidence for _, fold in folds]),
        np.concatenate([fold.correct for _, fold in folds]),
        sum(map(len, hidden)),
    )


def held_out_of(task: Task, folds: Sequence[LabelledShortlist], threshold: float) -> HeldOut:
    confidence, correct, expected = outcomes([(task, fold) for fold in folds])
    shown = confidence >= 0.02
    return HeldOut(
        task.name, confidence[shown].round(3).tolist(), correct[shown].tolist(), expected, threshold
    )
