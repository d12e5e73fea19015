"""Stacking: each scorer's log-odds are added to the ranker's, with weights fitted on held-out examples.

A scorer trains on three quarters of the examples. On the rest, a logistic model learns its weights, and the
scorer counts only if that lowers the cross-validated log loss. Without examples, it must pass an
agreement test.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logit

from ontokit.arrays import Floats, among, as_pairs, ranks_within, unique_pairs
from ontokit.learning.calibration import fit_logistic_with_offset, log_loss
from ontokit.learning.scorers import Scorer, Scores
from ontokit.learning.shortlist import (
    LabelledShortlist,
    Shortlist,
    probability_of,
    rows_of,
    shortlist_of,
    widened,
)
from ontokit.learning.sparse import group_max
from ontokit.learning.task import Task
from ontokit.ontology.index import OntologyIndex

_HELD_OUT_SHARE = 0.24
_FOLDS = 5
_SURE, _FEWEST_TRIALS, _MOST_TRIALS, _AGREEMENT = 0.7, 5, 20, 0.8
_AGREED_WEIGHTS = np.array([0, -0.3, 0.8, 0, 0])  # of the columns of `_features`


def _merged(task: Task, folds: Sequence[LabelledShortlist]) -> LabelledShortlist:
    """A subject's question comes from a fold that hid its answer, if any did."""
    owner: dict[int, int] = {}
    for number, fold in enumerate(folds):
        owner |= {subject: owner.get(subject, number) for subject in fold.hidden[:, 0].tolist()}
    pairs, confidence = [as_pairs()], [np.zeros(0)]
    for number, fold in enumerate(folds):
        subjects = fold.shortlist.pairs[:, 0].tolist()
        mine = np.array([owner.setdefault(subject, number) == number for subject in subjects], dtype=bool)
        pairs.append(fold.shortlist.pairs[mine])
        confidence.append(fold.shortlist.confidence[mine])
    hidden = unique_pairs(as_pairs(), *(fold.hidden for fold in folds))
    return LabelledShortlist(shortlist_of(task, np.concatenate(pairs), np.concatenate(confidence)), hidden)


def train_validation_split(
    task: Task, folds: Sequence[LabelledShortlist]
) -> tuple[Task, LabelledShortlist, LabelledShortlist]:
    """The task without about a quarter of its examples, candidates to train on, and those of that quarter."""
    hidden = np.cumsum([len(fold.hidden) for fold in folds])
    wanted = _HELD_OUT_SHARE * len(task.both_ways(task.known))
    count = min(int(np.searchsorted(hidden, wanted)) + 1, max(1, len(folds) // 2))
    validation = _merged(task, folds[:count])
    visible = replace(task, known=task.known[~among(task.known, validation.hidden)])
    train = _merged(task, folds[count:])
    # Folds of growth overlap, so a held-out link may be hidden in a training fold as well.
    held_out = among(train.hidden, validation.hidden)
    rows = ~np.isin(train.shortlist.pairs[:, 0], train.hidden[held_out, 0])
    shortlist = Shortlist(train.shortlist.pairs[rows], train.shortlist.confidence[rows])
    return visible, LabelledShortlist(shortlist, train.hidden[~held_out]), validation


def fit_weights(
    index: OntologyIndex, task: Task, scorer: Scorer, validation: LabelledShortlist
) -> tuple[Floats | None, LabelledShortlist]:
    """The scorer's weights and the validation set as it rescored it; no weights if it does not help."""
    scores = scorer.score_held_out(index, task, validation.shortlist)
    trial = LabelledShortlist(widened(task, validation.shortlist, scores.pairs), validation.hidden)
    features, offset = _features(task, trial.shortlist, scores)
    correct, subjects = trial.correct, trial.shortlist.pairs[:, 0]
    logits = offset.copy()
    for fold in range(_FOLDS):
        out = subjects % _FOLDS == fold
        logits[out] += features[out] @ fit_logistic_with_offset(features[~out], offset[~out], correct[~out])
    if log_loss(logits, correct).sum() >= log_loss(offset, correct).sum():
        return None, validation
    better = replace(validation, shortlist=shortlist_of(task, trial.shortlist.pairs, probability_of(logits)))
    return fit_logistic_with_offset(features, offset, correct), better


def agreement_test(index: OntologyIndex, task: Task, scorer: Scorer, shortlist: Shortlist) -> Floats | None:
    """Modest weights for a scorer that, without being shown the ranker's surest answers, finds them too."""
    subjects = shortlist.pairs[:, 0]
    is_best = ranks_within(subjects, shortlist.confidence) == 0
    surest = np.flatnonzero(is_best & (shortlist.confidence >= _SURE))
    answers = shortlist.pairs[surest[np.argsort(-shortlist.confidence[surest], kind="stable")[:_MOST_TRIALS]]]
    if len(answers) < _FEWEST_TRIALS:
        return None
    asked = shortlist.pairs[np.isin(subjects, answers[:, 0])]
    scores = scorer.score_held_out(index, task, Shortlist(asked, np.full(len(asked), 0.3)))
    chosen = scores.pairs[scores.logits > 0]
    agreed = among(chosen, answers).sum()
    needed = max(_FEWEST_TRIALS, _AGREEMENT * len(np.unique(scores.pairs[:, 0])), len(chosen) / 2)
    return _AGREED_WEIGHTS if agreed >= needed else None


def rescored(task: Task, shortlist: Shortlist, scores: Scores, weights: Floats) -> Shortlist:
    shortlist = widened(task, shortlist, scores.pairs)
    features, offset = _features(task, shortlist, scores)
    return shortlist_of(task, shortlist.pairs, probability_of(offset + features @ weights))


def _features(task: Task, shortlist: Shortlist, scores: Scores) -> tuple[Floats, Floats]:
    """Zeros for the pairs that the scorer skipped, whose confidence therefore stays."""
    rows = rows_of(task, shortlist.pairs, scores.pairs)
    is_scored = rows >= 0
    offset = logit(shortlist.confidence)
    own = np.clip(scores.logits[rows[is_scored]], -12, 12)
    subjects = shortlist.pairs[is_scored, 0]
    columns = [np.ones(len(own)), offset[is_scored], own]
    for logits in (own, offset[is_scored]):  # each as a log-softmax over its question
        relative = logits - group_max(subjects, logits)
        columns.append(relative - np.log(np.bincount(subjects, np.exp(relative))[subjects]))
    features = np.zeros((len(rows), len(columns)))
    features[is_scored] = np.column_stack(columns)
    return features, offset
