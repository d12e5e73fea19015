"""All that is learned for one kind of task: the cascade, its calibration, thresholds and the truth model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.special import expit

from ontokit.arrays import Floats, Ids, among, ranks_within
from ontokit.learning.calibration import (
    beats_baseline,
    best_threshold,
    fit_logistic_with_offset,
    hinge_basis,
)
from ontokit.learning.cascade import Cascade, OutOfFoldScores, Scored, fit_cascade
from ontokit.learning.cross_validation import masked_folds
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.matrix import FeatureMatrix
from ontokit.learning.shortlist import LabelledShortlist, Shortlist, outcomes, probability_of, shortlist_of
from ontokit.learning.task import Task
from ontokit.learning.truth import TruthModel, truth_features

FEWEST_EXAMPLES = 30  # to train on, or to give a task its own threshold

Folds = dict[str, list[LabelledShortlist]]  # by task name


@dataclass(frozen=True)
class LinkModel:
    cascade: Cascade
    curve: Floats
    threshold: float  # for a task that has none of its own
    truth: TruthModel | None  # None for relations, which are true only as they stand
    thresholds: dict[str, float] = field(default_factory=dict)  # of the tasks that it was tuned to, in order
    uninformative: tuple[str, ...] = ()  # those of them for which the commonest answer did as well

    def shortlists(
        self, entities: EntityFeatures, tasks: Sequence[Task]
    ) -> Iterator[tuple[Shortlist, FeatureMatrix]]:
        """Each task's candidates, and the features that explain them."""
        numbers = [list(self.thresholds).index(task.name) for task in tasks] if self.thresholds else []
        is_turned = [task.runs_from_the_whole and not self.thresholds for task in tasks]
        posed = [task.reversed() if turned else task for task, turned in zip(tasks, is_turned, strict=True)]
        scored = self.cascade.score(entities, posed, numbers)
        confidence = _calibrated(scored, self.curve)
        for number, task in enumerate(tasks):
            rows = scored.table.tasks == number
            pairs = scored.table.pairs[rows, :: -1 if is_turned[number] else 1]
            yield shortlist_of(task, pairs, confidence[rows]), scored.table[rows]

    def tuned(
        self, entities: EntityFeatures, tasks: Sequence[Task], seed: int, distractors: Ids
    ) -> tuple["LinkModel", Folds] | None:
        """This model tuned to the examples, and its out-of-fold shortlists; None if they are too few."""
        examples = [task.known[task.known[:, 0] != task.known[:, 1]] for task in tasks]
        if len(np.unique(np.concatenate(examples)[:, 0])) < FEWEST_EXAMPLES:
            return None
        tasks = [task for task, pairs in zip(tasks, examples, strict=True) if len(pairs)]
        folds = [(entities, masked) for masked in masked_folds(tasks, entities.index, seed, distractors)]
        cascade, with_answerless = fit_cascade(folds, self.cascade, seed)
        out_of_fold = [fold.without(fold.masked.answerless) for fold in with_answerless]
        curve = calibration_curve(out_of_fold)
        labelled = list(zip(*(labelled_shortlists(fold, curve) for fold in out_of_fold), strict=True))
        pooled = best_threshold(
            *outcomes([(t, one) for t, own in zip(tasks, labelled, strict=True) for one in own])
        )
        thresholds, first_round, uninformative = {}, {}, []
        for number, (task, own) in enumerate(zip(tasks, labelled, strict=True)):
            has_enough = len(task.known) >= FEWEST_EXAMPLES
            thresholds[task.name] = (
                best_threshold(*outcomes([(task, one) for one in own])) if has_enough else pooled
            )
            rounds = [
                (one, f.masked) for one, f in zip(own, out_of_fold, strict=True) if f.masked.is_first_round
            ]
            first_round[task.name] = [one for one, _ in rounds]
            if has_enough and not _beats_commonest([(masked.tasks[number], one) for one, masked in rounds]):
                uninformative.append(task.name)
        truth = self.truth and self.truth.fit(
            [truth_features_of(entities, fold, curve) for fold in with_answerless], tasks[0], entities.size
        )
        return LinkModel(cascade, curve, pooled, truth, thresholds, tuple(uninformative)), first_round

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "cascade": self.cascade.to_json(),
            "curve": self.curve.tolist(),
            "truth": self.truth and self.truth.to_json(),
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "LinkModel":
        return cls(
            Cascade.from_json(saved["cascade"]),
            np.array(saved["curve"]),
            saved["threshold"],
            saved["truth"] and TruthModel.from_json(saved["truth"]),
            saved["thresholds"],
            tuple(saved["uninformative"]),
        )


def calibration_curve(folds: Sequence[OutOfFoldScores]) -> Floats:
    logits = np.concatenate([fold.scored.logits for fold in folds])
    correct = np.concatenate([fold.correct for fold in folds])
    return fit_logistic_with_offset(
        np.vstack([_calibration_basis(fold.scored) for fold in folds]), logits, correct
    )


def _calibrated(scored: Scored, curve: Floats) -> Floats:
    return probability_of(scored.logits + _calibration_basis(scored) @ curve)


def _calibration_basis(scored: Scored) -> Floats:
    """The same log-odds can mean less in a list that opens new topics than in one of familiar names."""
    novelty, of_list = (scored.table.column(name) for name in ("novelty", "list_novelty"))
    is_best = ranks_within(scored.table.questions, scored.logits) == 0
    likely = expit(scored.logits)
    return np.column_stack(
        [hinge_basis(scored.logits), is_best, of_list, 2 * of_list * likely, 5 * novelty * likely]
    )


def labelled_shortlists(fold: OutOfFoldScores, curve: Floats) -> list[LabelledShortlist]:
    """One for each of the fold's tasks."""
    table, confidence = fold.scored.table, _calibrated(fold.scored, curve)
    labelled = []
    for number, (task, hidden) in enumerate(zip(fold.masked.tasks, fold.masked.hidden, strict=True)):
        rows = table.tasks == number
        labelled.append(LabelledShortlist(shortlist_of(task, table.pairs[rows], confidence[rows]), hidden))
    return labelled


def truth_features_of(entities: EntityFeatures, fold: OutOfFoldScores, curve: Floats) -> FeatureMatrix:
    shortlist = labelled_shortlists(fold, curve)[0].shortlist
    return truth_features(entities, fold.masked.tasks[0], shortlist, fold.scored.table)


def _beats_commonest(folds: Sequence[tuple[Task, LabelledShortlist]]) -> bool:
    by_model, by_commonest = [], []
    for task, fold in folds:
        pairs, hidden = fold.shortlist.pairs, task.both_ways(fold.hidden)
        best = pairs[ranks_within(pairs[:, 0], fold.shortlist.confidence) == 0]
        right = best[among(best, hidden), 0]
        counts = np.bincount(task.both_ways(task.known)[:, 1], minlength=task.objects.max(initial=0) + 1)
        commonest = task.objects[counts[task.objects].argmax()] if len(task.objects) else -1
        by_model.append(np.isin(np.unique(hidden[:, 0]), right))
        by_commonest.append(np.isin(np.unique(hidden[:, 0]), hidden[hidden[:, 1] == commonest, 0]))
    return beats_baseline(np.concatenate(by_model), np.concatenate(by_commonest))
