"""A ranker fitted to the examples of a group of tasks of one kind, with its calibration and cuts."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field

import numpy as np

from ontokit.arrays import Floats, Ids
from ontokit.learning.calibration import bent, best_cut, calibrated, correction
from ontokit.learning.draft import Draft, Quiz, Tuning, held_out_of, outcomes
from ontokit.learning.prior import prior_for
from ontokit.learning.profiles import Profiles
from ontokit.learning.ranker import Ranker, Scored, train_ranker
from ontokit.learning.rehearsal import rehearsals
from ontokit.learning.shortlists import shortlist_of
from ontokit.learning.store import ModelStore
from ontokit.learning.task import Shortlist, Task
from ontokit.ontology.records import HeldOut

_FEWEST_EXAMPLES = 30  # subjects with a known answer
_EXAMPLES_FOR_OWN_CUT = 30


@dataclass
class Learner:
    ranker: Ranker
    curve: Floats
    tunings: dict[str, Tuning] = field(default_factory=dict)  # by task name, in the order of training
    quizzes: dict[str, list[Quiz]] = field(default_factory=dict)

    @classmethod
    def trained(
        cls, profiles: Profiles, tasks: Sequence[Task], seed: int, strangers: Ids
    ) -> "Learner | None":
        """Covers the tasks that have examples; None if there are too few in all."""
        examples = [task.known[task.known[:, 0] != task.known[:, 1]] for task in tasks]
        if len(np.unique(np.concatenate(examples)[:, 0])) < _FEWEST_EXAMPLES:
            return None
        tasks = [task for task, pairs in zip(tasks, examples, strict=True) if len(pairs)]
        lessons = [(profiles, rehearsal) for rehearsal in rehearsals(tasks, profiles.size, seed, strangers)]
        ranker, practice = train_ranker(lessons, prior_for(tasks[0].kind).ranker.first, seed)
        practice = [one.without(strangers) for one in practice]
        logits = np.concatenate([one.scored.logits for one in practice])
        learner = cls(
            ranker, correction(bent(logits), logits, np.concatenate([one.correct for one in practice]))
        )
        quizzes = [
            [
                (task, Quiz(learner._shortlist(number, task, one.scored), one.rehearsal.hidden[number]))
                for one in practice
            ]
            for number, task in enumerate(tasks)
        ]
        pooled_cut = best_cut(*outcomes([quiz for own in quizzes for quiz in own]))
        for task, own in zip(tasks, quizzes, strict=True):
            cut = best_cut(*outcomes(own)) if len(task.known) >= _EXAMPLES_FOR_OWN_CUT else pooled_cut
            once = [
                quiz for (_, quiz), one in zip(own, practice, strict=True) if one.rehearsal.is_first_round
            ]
            learner.quizzes[task.name] = once
            learner.tunings[task.name] = Tuning(cut, held_out_of(task, once, cut))
        return learner

    def drafts(self, profiles: Profiles, tasks: Sequence[Task]) -> list[Draft]:
        scored = self.ranker.score(profiles, tasks, [list(self.tunings).index(task.name) for task in tasks])
        return [
            Draft(
                task,
                self._shortlist(number, task, scored),
                scored.table[scored.table.tasks == number],
                self.tunings[task.name],
                ["ranker"],
                self.quizzes.get(task.name, ()),
            )
            for number, task in enumerate(tasks)
        ]

    def save(self, store: ModelStore, name: str) -> None:
        tunings = {task: asdict(tuning) for task, tuning in self.tunings.items()}
        store.put_json(
            name, {"curve": self.curve.tolist(), "tunings": tunings, "ranker": self.ranker.to_json()}
        )

    @classmethod
    def loaded(cls, store: ModelStore, name: str) -> "Learner | None":
        if name not in store:
            return None
        saved = store.json(name)
        with store.reading(name):
            tunings = {
                task: Tuning(tuning["cut"], HeldOut(**tuning["held_out"]), tuning["weights"])
                for task, tuning in saved["tunings"].items()
            }
            return cls(Ranker.from_json(saved["ranker"]), np.array(saved["curve"]), tunings)

    def _shortlist(self, number: int, task: Task, scored: Scored) -> Shortlist:
        rows = scored.table.tasks == number
        return shortlist_of(task, scored.table.pairs[rows], calibrated(scored.logits[rows], self.curve))
