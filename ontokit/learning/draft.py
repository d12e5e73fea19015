"""A task's answers while scorers are still being heard."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ontokit.arrays import Flags, Floats, Pairs, among, unique_pairs
from ontokit.learning.table import Table
from ontokit.learning.task import Shortlist, Task
from ontokit.ontology.records import HeldOut


@dataclass(frozen=True)
class Quiz:
    """Rehearsed questions of one task, with their answers."""

    shortlist: Shortlist
    hidden: Pairs

    @property
    def correct(self) -> Flags:
        return among(self.shortlist.pairs, self.hidden)


@dataclass
class Tuning:
    """What held-out examples said about one task. Saved with a model."""

    cut: float
    held_out: HeldOut | None = None
    weights: dict[str, list[float]] = field(default_factory=dict)  # of the scorers that helped, by name


@dataclass
class Draft:
    task: Task
    shortlist: Shortlist
    features: Table
    tuning: Tuning
    methods: list[str]
    quizzes: Sequence[Quiz] = ()  # none without examples, or from a saved model
    notes: list[str] = field(default_factory=list)


def outcomes(quizzes: Sequence[tuple[Task, Quiz]]) -> tuple[Floats, Flags, int]:
    """Each candidate's confidence and whether it was right, and how many links there were to find."""
    hidden = (
        unique_pairs(np.sort(quiz.hidden, axis=1)) if task.symmetric else quiz.hidden
        for task, quiz in quizzes
    )
    return (
        np.concatenate([quiz.shortlist.confidence for _, quiz in quizzes]),
        np.concatenate([quiz.correct for _, quiz in quizzes]),
        sum(map(len, hidden)),
    )


def held_out_of(task: Task, quizzes: Sequence[Quiz], cut: float) -> HeldOut:
    confidence, correct, expected = outcomes([(task, quiz) for quiz in quizzes])
    shown = confidence >= 0.02
    return HeldOut(task.name, confidence[shown].round(3).tolist(), correct[shown].tolist(), expected, cut)
