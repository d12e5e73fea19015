"""Second opinions on the ranker's shortlist, each weighed by what it added on held-out examples."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import logit

from ontokit.arrays import Floats, among, as_pairs, ranks_within, unique_pairs
from ontokit.learning.calibration import correction, log_loss
from ontokit.learning.draft import Quiz
from ontokit.learning.shortlists import chance_of, rows_of, shortlist_of, widened
from ontokit.learning.sparse import group_max
from ontokit.learning.task import Opinions, Scorer, Shortlist, Task
from ontokit.ontology.index import OntologyIndex

_HELD_OUT_SHARE = 0.24
_FOLDS = 5
# With no examples, a scorer is tried on questions that the ranker is sure of.
_SURE, _FEWEST_TRIALS, _MOST_TRIALS, _AGREEMENT = 0.7, 5, 20, 0.8
_VOUCHED_WEIGHTS = np.array([0, -0.3, 0.8, 0, 0])


def merged(task: Task, quizzes: Sequence[Quiz]) -> Quiz:
    """One quiz of several, in which a subject's question comes from a quiz that hid its answer if any did."""
    owner: dict[int, int] = {}
    for number, quiz in enumerate(quizzes):
        owner |= {subject: owner.get(subject, number) for subject in quiz.hidden[:, 0].tolist()}
    pairs, confidence = [as_pairs()], [np.zeros(0)]
    for number, quiz in enumerate(quizzes):
        subjects = quiz.shortlist.pairs[:, 0].tolist()
        mine = np.array([owner.setdefault(subject, number) == number for subject in subjects], dtype=bool)
        pairs.append(quiz.shortlist.pairs[mine])
        confidence.append(quiz.shortlist.confidence[mine])
    hidden = unique_pairs(as_pairs(), *(quiz.hidden for quiz in quizzes))
    return Quiz(shortlist_of(task, np.concatenate(pairs), np.concatenate(confidence)), hidden)


def set_apart(task: Task, quizzes: Sequence[Quiz]) -> tuple[Task, Quiz, Quiz]:
    """The task without about a quarter of its examples, lessons that lack them too, and an exam on them."""
    hidden = np.cumsum([len(quiz.hidden) for quiz in quizzes])
    wanted = _HELD_OUT_SHARE * len(task.both_ways(task.known))
    count = min(int(np.searchsorted(hidden, wanted)) + 1, max(1, len(quizzes) // 2))
    exam = merged(task, quizzes[:count])
    return (
        replace(task, known=task.known[~among(task.known, exam.hidden)]),
        merged(task, quizzes[count:]),
        exam,
    )


def weigh(index: OntologyIndex, task: Task, scorer: Scorer, exam: Quiz) -> tuple[Floats | None, Quiz]:
    """The scorer's weights, or None if it does not help on questions that the weights were not fitted to."""
    opinions = scorer.score(index, task, exam.shortlist)
    trial = Quiz(widened(task, exam.shortlist, opinions.pairs), exam.hidden)
    features, offset = _features(task, trial.shortlist, opinions)
    correct, subjects = trial.correct, trial.shortlist.pairs[:, 0]
    logits = offset.copy()
    for fold in range(_FOLDS):
        out = subjects % _FOLDS == fold
        logits[out] += features[out] @ correction(features[~out], offset[~out], correct[~out])
    if log_loss(logits, correct).sum() >= log_loss(offset, correct).sum():
        return None, exam
    better = Quiz(shortlist_of(task, trial.shortlist.pairs, chance_of(logits)), exam.hidden)
    return correction(features, offset, correct), better


def vouch(index: OntologyIndex, task: Task, scorer: Scorer, shortlist: Shortlist) -> Floats | None:
    """Modest weights for a scorer that, without being shown the ranker's surest answers, finds them too."""
    subjects = shortlist.pairs[:, 0]
    is_best = ranks_within(subjects, shortlist.confidence) == 0
    surest = np.flatnonzero(is_best & (shortlist.confidence >= _SURE))
    answers = shortlist.pairs[surest[np.argsort(-shortlist.confidence[surest], kind="stable")[:_MOST_TRIALS]]]
    if len(answers) < _FEWEST_TRIALS:
        return None
    asked = shortlist.pairs[np.isin(subjects, answers[:, 0])]
    trial = Shortlist(asked, np.full(len(asked), 0.3))
    scorer.fit(index, task, Shortlist(as_pairs(), np.zeros(0)), np.zeros(0, bool))
    opinions = scorer.score(index, task, trial)
    chosen = opinions.pairs[opinions.logits > 0]
    agreed = among(chosen, answers).sum()
    needed = max(_FEWEST_TRIALS, _AGREEMENT * len(np.unique(opinions.pairs[:, 0])), len(chosen) / 2)
    return _VOUCHED_WEIGHTS if agreed >= needed else None


def blended(task: Task, shortlist: Shortlist, opinions: Opinions, weights: Floats) -> Shortlist:
    shortlist = widened(task, shortlist, opinions.pairs)
    features, offset = _features(task, shortlist, opinions)
    return shortlist_of(task, shortlist.pairs, chance_of(offset + features @ weights))


def _features(task: Task, shortlist: Shortlist, opinions: Opinions) -> tuple[Floats, Floats]:
    """Zeros for the pairs that the scorer skipped, whose confidence therefore stays."""
    rows = rows_of(task, shortlist.pairs, opinions.pairs)
    heard = rows >= 0
    offset = logit(shortlist.confidence)
    opinion = np.clip(opinions.logits[rows[heard]], -12, 12).astype(float)
    subjects = shortlist.pairs[heard, 0]
    # Its verdict among the question's candidates, and the same when it is added to the ranker's.
    columns = [np.ones(len(opinion)), offset[heard], opinion]
    for scores in (opinion, offset[heard]):
        relative = scores - group_max(subjects, scores)
        columns.append(relative - np.log(np.bincount(subjects, np.exp(relative))[subjects]))
    features = np.zeros((len(rows), len(columns)))
    features[heard] = np.column_stack(columns)
    return features, offset
