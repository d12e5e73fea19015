"""Chooses how each task is learned, and saves or loads what was trained."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from ontokit.errors import ModelError
from ontokit.graph.view import View
from ontokit.learning.deberta_scorer import DebertaScorer
from ontokit.learning.learner import Learner
from ontokit.learning.llm_judge import LlmJudge
from ontokit.learning.prior import rank_by_names
from ontokit.learning.profiles import Profiles
from ontokit.learning.store import ModelStore, require_savable, saved_recipe
from ontokit.learning.task import Ranking, Scorer, Task
from ontokit.models.deberta.loading import require_checkpoint
from ontokit.models.deberta.processes import is_main_process
from ontokit.models.embedder import Embedder
from ontokit.settings import Settings

if TYPE_CHECKING:
    from ontokit.models.llm import LlmClient

_FEWEST_EXAMPLES = 30
_DEFINED_QUESTIONS = 0.2  # the share below which examples' definitions would only mislead the rehearsals


def require_models(settings: Settings) -> None:
    """Fail now, not after long work, on a model that cannot be had or kept."""
    if settings.save_model:
        require_savable(settings.save_model)
    if settings.load_model:
        saved_recipe(settings.load_model)
    Embedder(settings.embedder).load()
    if not settings.load_model and (settings.effort != "fast" or settings.recipe == "iris"):
        require_checkpoint(settings.checkpoint)


def rank(view: View, tasks: Sequence[Task], settings: Settings, llm: "LlmClient | None" = None) -> list[Ranking]:
    """One ranking for each task that has questions and possible answers."""
    tasks = [task for task in tasks if len(task.subjects) and len(task.objects)]
    store = ModelStore.load(settings.load_model) if settings.load_model else ModelStore(settings.recipe)
    if store.recipe == "iris":
        from ontokit.learning.iris import rank_like_iris

        rankings = rank_like_iris(view, tasks, settings, store)
    else:
        rankings = _Run(view, tasks, settings, store, llm).rankings() if tasks else []
    if settings.save_model and is_main_process():
        store.save(settings.save_model)
    return rankings


class _Run:
    def __init__(
        self, view: View, tasks: Sequence[Task], settings: Settings, store: ModelStore, llm: "LlmClient | None"
    ) -> None:
        self.tasks, self.settings, self.store, self.llm = tasks, settings, store, llm
        self.embed = Embedder(settings.embedder)
        asked = np.unique(np.concatenate([task.subjects for task in tasks]))
        defined = np.mean([bool(view.definitions[entity]) for entity in asked]) >= _DEFINED_QUESTIONS
        if not settings.load_model:
            store.put_json("inputs", {"embedder": settings.embedder})
        elif (embedder := store.json("inputs")["embedder"]) != settings.embedder:
            problem = f"the model was trained with the embedder {embedder}"
            raise ModelError(problem, "Name that one with --embedder.", path=settings.load_model)
        variants = {entity: names for task in tasks for entity, names in task.variants.items()}
        self.profiles = Profiles(view, self.embed, with_definitions=bool(defined), variants=variants)

    def rankings(self) -> list[Ranking]:
        found = []
        for kind in dict.fromkeys(task.kind for task in self.tasks):
            group = [task for task in self.tasks if task.kind == kind]
            learner = self._learner(kind, group)
            taught = [task for task in group if learner and task.name in learner.tunings]
            if learner and taught:
                found += learner.answer(self.profiles, taught, lambda task, learner=learner: self._scorers(learner, task))
                learner.save(self.store, f"{kind}/ranker")
            untaught = [task for task in group if not learner or task.name not in learner.tunings]
            found += rank_by_names(self.profiles, untaught) if untaught else []
        order = {id(task): number for number, task in enumerate(self.tasks)}
        return sorted(found, key=lambda ranking: order[id(ranking.task)])

    def _learner(self, kind: str, group: list[Task]) -> Learner | None:
        if self.settings.load_model:
            return Learner.loaded(self.store, f"{kind}/ranker") if f"{kind}/ranker" in self.store else None
        examples = [task.known[task.known[:, 0] != task.known[:, 1]] for task in group]
        if len(np.unique(np.concatenate(examples)[:, 0])) < _FEWEST_EXAMPLES:
            return None
        taught = [task for task, pairs in zip(group, examples, strict=True) if len(pairs)]
        return Learner.trained(self.profiles, taught, self.settings.seed)

    def _scorers(self, learner: Learner, task: Task) -> list[Scorer]:
        part = f"{task.kind}/{task.name}/deberta"
        examples = sum(len(other.known) for other in self.tasks if other.kind == task.kind)
        deberta = DebertaScorer(self.settings, share=len(task.known) / max(examples, 1))
        scorers: list[Scorer] = []
        if self.settings.effort != "fast" and (not self.settings.load_model or deberta.name in learner.tunings[task.name].weights):
            scorers.append(deberta)
        if self.llm:
            place = next(number for number, other in enumerate(self.tasks) if other is task)
            scorers.append(LlmJudge(self.llm, self.embed, tasks_left=len(self.tasks) - place))
        if not self.settings.load_model:
            learner.examine(self.profiles, task, scorers)
            if self.settings.save_model and deberta.name in learner.tunings[task.name].weights:
                deberta.save(self.store, part)
        elif deberta in scorers:
            deberta.load(self.store, part)
        return scorers
