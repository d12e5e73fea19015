"""A cascade tuned to the user's examples, with the calibration and thresholds that cross-validation gave."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ontokit.arrays import Floats, Ids
from ontokit.learning.calibration import best_threshold, calibrated, fit_logistic_with_offset, hinge_basis
from ontokit.learning.cascade import Cascade, Scored, fit_cascade
from ontokit.learning.cross_validation import masked_folds
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.matrix import FeatureMatrix
from ontokit.learning.pretrained import pretrained_ranker
from ontokit.learning.shortlist import LabelledShortlist, Shortlist, outcomes, shortlist_of
from ontokit.learning.task import Task

FEWEST_EXAMPLES = 30  # to train on, or to give a task its own threshold

Folds = dict[str, list[LabelledShortlist]]  # by task name; each link is hidden in at most one


@dataclass(frozen=True)
class TunedModel:
    """Serves the tasks of one kind that had examples."""

    cascade: Cascade
    curve: Floats
    thresholds: dict[str, float]  # by task name, in the order of training

    def shortlists(
        self, entities: EntityFeatures, tasks: Sequence[Task]
    ) -> list[tuple[Shortlist, FeatureMatrix]]:
        """Each task's candidates, and the features that explain them."""
        scored = self.cascade.score(entities, tasks, [list(self.thresholds).index(t.name) for t in tasks])
        return [
            (_shortlist(number, task, scored, self.curve), scored.table[scored.table.tasks == number])
            for number, task in enumerate(tasks)
        ]

    def to_json(self) -> dict[str, Any]:
        return {"curve": self.curve.tolist(), "ranker": self.cascade.to_json()}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "TunedModel":
        thresholds = {task: tuning["cut"] for task, tuning in saved["tunings"].items()}
        return cls(Cascade.from_json(saved["ranker"]), np.array(saved["curve"]), thresholds)


def tune(
    entities: EntityFeatures, tasks: Sequence[Task], seed: int, distractors: Ids
) -> tuple[TunedModel, Folds] | None:
    """The model and its out-of-fold shortlists, unless the tasks have too few examples in all."""
    examples = [task.known[task.known[:, 0] != task.known[:, 1]] for task in tasks]
    if len(np.unique(np.concatenate(examples)[:, 0])) < FEWEST_EXAMPLES:
        return None
    tasks = [task for task, pairs in zip(tasks, examples, strict=True) if len(pairs)]
    folds = [(entities, masked) for masked in masked_folds(tasks, entities.size, seed, distractors)]
    cascade, out_of_fold = fit_cascade(folds, pretrained_ranker(tasks[0].kind).cascade.first, seed)
    out_of_fold = [fold.without(distractors) for fold in out_of_fold]
    logits = np.concatenate([fold.scored.logits for fold in out_of_fold])
    correct = np.concatenate([fold.correct for fold in out_of_fold])
    curve = fit_logistic_with_offset(hinge_basis(logits), logits, correct)
    labelled = [
        [
            (
                task,
                LabelledShortlist(_shortlist(number, task, fold.scored, curve), fold.masked.hidden[number]),
            )
            for fold in out_of_fold
        ]
        for number, task in enumerate(tasks)
    ]
    pooled = best_threshold(*outcomes([fold for own in labelled for fold in own]))
    thresholds, first_round = {}, {}
    for task, own in zip(tasks, labelled, strict=True):
        thresholds[task.name] = (
            best_threshold(*outcomes(own)) if len(task.known) >= FEWEST_EXAMPLES else pooled
        )
        first_round[task.name] = [
            one for (_, one), fold in zip(own, out_of_fold, strict=True) if fold.masked.is_first_round
        ]
    return TunedModel(cascade, curve, thresholds), first_round


def _shortlist(number: int, task: Task, scored: Scored, curve: Floats) -> Shortlist:
    rows = scored.table.tasks == number
    return shortlist_of(task, scored.table.pairs[rows], calibrated(scored.logits[rows], curve))
