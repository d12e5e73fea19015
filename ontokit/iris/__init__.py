"""The recipe of Latipov, Holenderski and Meratnia (IRIS at LLMs4OL 2025), as the paper's text gives it.

One DeBERTa classifier is fine-tuned for each kind of task: `terms` has the one for types, `links` the one for
parents and relations, and `job` what they share. `augmentation` makes other spellings to train on.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from ontokit.errors import InputError
from ontokit.learning import Ranking, Task
from ontokit.learning.store import ModelStore
from ontokit.learning.task import by_kind
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.records import HeldOut
from ontokit.progress import say
from ontokit.settings import Settings

if TYPE_CHECKING:
    from ontokit.iris.job import Job
    from ontokit.models.deberta.long_runs import Checkpoint


@dataclass(frozen=True, repr=False, eq=False)
class IrisRanker:
    """Ranks candidate links by the IRIS recipe. `store` holds the classifiers that have been trained."""

    settings: Settings
    store: ModelStore = field(default_factory=lambda: ModelStore("iris"))
    _held_out: dict[str, HeldOut | None] = field(default_factory=dict)  # by kind of task
    # Training's checkpoints stay until there are answers, so that interrupted scoring need not train again.
    _checkpoints: list["Checkpoint"] = field(default_factory=list)

    def fit(self, index: OntologyIndex, tasks: Sequence[Task]) -> "IrisRanker":
        """A ranker that also has a classifier for each kind of task with examples, unless it was loaded."""
        groups, is_loaded = by_kind(tasks), bool(self.settings.load_model)
        jobs = [
            self._job(index, group)
            for kind, group in groups.items()
            if f"iris-{kind}" in self.store or (not is_loaded and any(len(task.known) for task in group))
        ]
        if groups and not jobs:
            lacking = "saved model" if is_loaded else "examples"
            raise InputError(
                f"the IRIS recipe has no {lacking} for {' or '.join(groups)}",
                "Give examples with --train, or leave out --recipe iris: the default recipe needs none.",
            )
        for job in jobs:
            say(job.expected_cost())
        store = ModelStore("iris")
        self.save(store)
        held_out = {job.kind: job.train_into(store) for job in jobs if job.part not in store}
        checkpoints = [checkpoint for job in jobs for checkpoint in job.checkpoints]
        return IrisRanker(
            self.settings, store if held_out else self.store, self._held_out | held_out, checkpoints
        )

    def rank(self, index: OntologyIndex, tasks: Sequence[Task]) -> list[Ranking]:
        """A ranking for each task that has possible answers."""
        from ontokit.iris.job import unanswered

        rankings = {}
        for kind, group in by_kind(tasks).items():
            answers = [unanswered(task) for task in group]
            if f"iris-{kind}" in self.store:
                job = self._job(index, group)
                first, *others = job.rank(self.store)
                answers = [replace(first, held_out=self._held_out.get(kind)), *others]
                self._checkpoints.extend(job.checkpoints)
            rankings[kind] = iter(answers)
        while self._checkpoints:
            self._checkpoints.pop().remove()
        return [next(rankings[task.kind]) for task in tasks if len(task.objects)]

    def save(self, store: ModelStore) -> None:
        store.update(self.store)

    def _job(self, index: OntologyIndex, tasks: list[Task]) -> "Job":
        from ontokit.iris.links import LinkJob
        from ontokit.iris.terms import TypingJob

        return (LinkJob if tasks[0].links_peers else TypingJob)(index, tasks, self.settings, self.store)
