"""The default recipe for a group of tasks of one kind: rehearse, rank, calibrate, ask for second opinions."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field

import numpy as np

from ontokit.arrays import Floats, unique_pairs
from ontokit.graph.records import HeldOut
from ontokit.learning.calibration import bent, best_cut, correction
from ontokit.learning.evidence import Evidence
from ontokit.learning.forest import Forest
from ontokit.learning.opinions import Quiz, blended, set_apart, weigh
from ontokit.learning.profiles import Profiles
from ontokit.learning.ranker import Practice, Ranker, Scored, train_ranker
from ontokit.learning.rehearsal import rehearsals
from ontokit.learning.shortlists import chance_of, shortlist_of, with_statements
from ontokit.learning.store import ModelStore
from ontokit.learning.task import Ranking, Scorer, Shortlist, Task

_EXAMPLES_FOR_OWN_CUT = 30
_EXAMPLES_FOR_SECOND_OPINION = 40


@dataclass
class Tuning:
    """What held-out examples said about one task."""

    cut: float
    held_out: HeldOut
    weights: dict[str, list[float]] = field(default_factory=dict)  # of the scorers that helped, by name
    notes: list[str] = field(default_factory=list)


@dataclass
class Learner:
    ranker: Ranker
    curve: Floats
    tunings: dict[str, Tuning]  # by task name, in the order of the tasks that it was trained on
    quizzes: dict[str, list[Quiz]] = field(default_factory=dict)  # absent once saved

    @classmethod
    def trained(cls, profiles: Profiles, tasks: Sequence[Task], seed: int) -> "Learner":
        ranker, practice = train_ranker([(profiles, one) for one in rehearsals(tasks, profiles.size, seed)], seed)
        logits = np.concatenate([one.scored.logits for one in practice])
        learner = cls(ranker, correction(bent(logits), logits, np.concatenate([one.correct for one in practice])), {})
        quizzes = [[learner._quiz(number, task, one) for one in practice] for number, task in enumerate(tasks)]
        pooled = [(task, quiz) for task, own in zip(tasks, quizzes, strict=True) for quiz in own]
        for task, own in zip(tasks, quizzes, strict=True):
            has_own_cut = len(task.known) >= _EXAMPLES_FOR_OWN_CUT
            cut = best_cut(*_outcomes([(task, quiz) for quiz in own] if has_own_cut else pooled))
            once = [quiz for quiz, one in zip(own, practice, strict=True) if one.rehearsal.is_first_round]
            learner.quizzes[task.name] = once
            learner.tunings[task.name] = Tuning(cut, _held_out(task, once, cut))
        return learner

    def examine(self, profiles: Profiles, task: Task, scorers: Sequence[Scorer]) -> None:
        """Train each scorer on most of the examples, and let the rest decide how much it counts."""
        tuning = self.tunings[task.name]
        if scorers and len(task.known) < _EXAMPLES_FOR_SECOND_OPINION:
            names = " or ".join(scorer.name for scorer in scorers)
            tuning.notes.append(f"{task.name}: too few examples ({len(task.known)}) to train and weigh {names}")
            return
        taught, lessons, exam = set_apart(task, self.quizzes[task.name])
        for scorer in scorers:
            scorer.fit(profiles.view, taught, lessons.shortlist, lessons.correct)
            weights, exam = weigh(profiles.view, taught, scorer, exam)
            if weights is None:
                tuning.notes.append(f"{task.name}: {scorer.name} added nothing on held-out examples, so it has no say")
            else:
                tuning.weights[scorer.name] = weights.tolist()
                tuning.held_out = _held_out(task, [exam], tuning.cut)

    def answer(
        self, profiles: Profiles, tasks: Sequence[Task], scorers_for: Callable[[Task], Sequence[Scorer]]
    ) -> list[Ranking]:
        numbers = [list(self.tunings).index(task.name) for task in tasks]
        scored = self.ranker.score(profiles, tasks, numbers)
        rankings = []
        for number, task in enumerate(tasks):
            shortlist = self._shortlist(number, task, scored)
            scorers, tuning = scorers_for(task), self.tunings[task.name]
            heard = [scorer for scorer in scorers if scorer.name in tuning.weights]
            for scorer in heard:
                opinions = scorer.score(profiles.view, task, shortlist)
                shortlist = blended(task, shortlist, opinions, np.array(tuning.weights[scorer.name]))
            shortlist = with_statements(task, shortlist)
            method = "+".join(["ranker", *(scorer.name for scorer in heard)])
            evidence = Evidence(profiles, task, shortlist, scored.table[scored.table.tasks == number])
            rankings.append(Ranking(task, shortlist, tuning.cut, method, evidence, tuning.held_out, tuple(tuning.notes)))
        return rankings

    def save(self, store: ModelStore, name: str) -> None:
        tunings = {task: asdict(tuning) for task, tuning in self.tunings.items()}
        trees = {"first": self.ranker.first.to_text(), "second": self.ranker.second.to_text()}
        store.put_json(name, {"curve": self.curve.tolist(), "tunings": tunings, "trees": trees})

    @classmethod
    def loaded(cls, store: ModelStore, name: str) -> "Learner":
        saved = store.json(name)
        with store.reading(name):
            ranker = Ranker(*(Forest.from_text(saved["trees"][part]) for part in ("first", "second")))
            tunings = {
                task: Tuning(**tuning | {"held_out": HeldOut(**tuning["held_out"])})
                for task, tuning in saved["tunings"].items()
            }
            return cls(ranker, np.array(saved["curve"]), tunings)

    def _shortlist(self, number: int, task: Task, scored: Scored) -> Shortlist:
        rows = scored.table.tasks == number
        logits = scored.logits[rows]
        return shortlist_of(task, scored.table.pairs[rows], chance_of(logits + bent(logits) @ self.curve))

    def _quiz(self, number: int, task: Task, practice: Practice) -> Quiz:
        return Quiz(self._shortlist(number, task, practice.scored), practice.rehearsal.hidden[number])


def _outcomes(quizzes: Sequence[tuple[Task, Quiz]]) -> tuple[Floats, np.ndarray, int]:
    """Each candidate's confidence and whether it was right, and how many links there were to find."""
    hidden = (unique_pairs(np.sort(quiz.hidden, axis=1)) if task.symmetric else quiz.hidden for task, quiz in quizzes)
    return (
        np.concatenate([quiz.shortlist.confidence for _, quiz in quizzes]),
        np.concatenate([quiz.correct for _, quiz in quizzes]),
        sum(map(len, hidden)),
    )


def _held_out(task: Task, quizzes: Sequence[Quiz], cut: float) -> HeldOut:
    confidence, correct, expected = _outcomes([(task, quiz) for quiz in quizzes])
    shown = confidence >= 0.02
    return HeldOut(task.name, confidence[shown].round(3).tolist(), correct[shown].tolist(), expected, cut)
