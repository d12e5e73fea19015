"""Chooses how each task is learned, and saves or loads what was trained."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from rdflib import OWL
from threadpoolctl import threadpool_limits

from ontokit.arrays import Ids
from ontokit.errors import ModelError
from ontokit.learning.draft import Draft
from ontokit.learning.evidence import Evidence
from ontokit.learning.learner import Learner
from ontokit.learning.panel import Panel, will_fine_tune
from ontokit.learning.prior import prior_drafts
from ontokit.learning.profiles import Profiles
from ontokit.learning.shortlists import with_statements, yielding_to
from ontokit.learning.store import ModelStore, require_savable, saved_recipe
from ontokit.learning.strangers import with_strangers
from ontokit.learning.task import Ranking, Task
from ontokit.models.deberta.loading import require_checkpoint
from ontokit.models.deberta.processes import is_main_process
from ontokit.models.embedder import Embedder
from ontokit.ontology.index import OntologyIndex
from ontokit.settings import Settings

if TYPE_CHECKING:
    from ontokit.models.llm import LlmClient

_DEFINED_QUESTIONS = 0.2  # the share below which the examples' definitions would only mislead the rehearsals


def require_models(settings: Settings) -> None:
    """Fail now, not after long work, on a model that cannot be had or kept."""
    if settings.save_model:
        require_savable(settings.save_model)
    if settings.load_model:
        saved_recipe(settings.load_model)
    Embedder(settings.embedder).load()
    # The default checkpoint waits until there are examples to fine-tune it on.
    is_named = settings.model is not None and settings.effort != "fast"
    if not settings.load_model and (is_named or settings.recipe == "iris"):
        require_checkpoint(settings.checkpoint)


def rank(
    index: OntologyIndex,
    tasks: Sequence[Task],
    settings: Settings,
    llm: "LlmClient | None" = None,
) -> list[Ranking]:
    """A ranking for each task with possible answers, and questions or a model to save for later ones."""
    tasks = [task for task in tasks if len(task.objects) and (len(task.subjects) or settings.save_model)]
    store = ModelStore.load(settings.load_model) if settings.load_model else ModelStore(settings.recipe)
    if store.recipe == "iris":
        from ontokit.iris import rank_like_iris

        rankings = rank_like_iris(index, tasks, settings, store)
    else:
        _require_same_embedder(settings, store)
        rankings = _rank_by_default(index, tasks, settings, store, llm) if tasks else []
    if settings.save_model and is_main_process():
        store.save(settings.save_model)
    return rankings


def _rank_by_default(
    index: OntologyIndex,
    tasks: Sequence[Task],
    settings: Settings,
    store: ModelStore,
    llm: "LlmClient | None",
) -> list[Ranking]:
    if not (settings.model or settings.load_model) and will_fine_tune(tasks, settings):
        require_checkpoint(settings.checkpoint)
    asked = np.unique(np.concatenate([task.subjects for task in tasks]))
    defined = sum(bool(index.definitions[entity]) for entity in asked)
    index, strangers = with_strangers(index)
    # BLAS rounds differently with each number of threads, so `in_parallel` shares out the work instead.
    with threadpool_limits(1, "blas"):
        profiles = Profiles(
            index,
            Embedder(settings.embedder),
            with_definitions=defined >= _DEFINED_QUESTIONS * len(asked),
            variants={entity: names for task in tasks for entity, names in task.variants.items()},
        )
        drafts, learners = _drafts(profiles, tasks, settings, store, strangers)
    profiles.shelves.clear()
    Panel(profiles, settings, store, llm).hear(drafts)
    _settle_contradictions(drafts)
    for part, learner in learners.items() if settings.save_model else ():
        learner.save(store, part)
    return [_finished(profiles, draft) for draft in drafts]


def _drafts(
    profiles: Profiles, tasks: Sequence[Task], settings: Settings, store: ModelStore, strangers: Ids
) -> tuple[list[Draft], dict[str, Learner]]:
    """The tasks' first answers, and the learners that gave them, by their names in a saved model."""
    drafts: list[Draft] = []
    learners = {}
    for kind in dict.fromkeys(task.kind for task in tasks):
        group, part = [task for task in tasks if task.kind == kind], f"{kind}/ranker"
        learner = Learner.loaded(store, part) if settings.load_model else None
        learner = learner or Learner.trained(profiles, group, settings.seed, strangers)
        if learner:
            learners[part] = learner
            taught = [task for task in group if task.name in learner.tunings]
            drafts += learner.drafts(profiles, taught) if taught else []
        untaught = [task for task in group if not learner or task.name not in learner.tunings]
        drafts += prior_drafts(profiles, untaught) if untaught else []
    return drafts, learners


def _settle_contradictions(drafts: Sequence[Draft]) -> None:
    """Two classes cannot be both equivalent and disjoint."""
    rivals = [draft for draft in drafts if draft.task.predicate in (OWL.equivalentClass, OWL.disjointWith)]
    if len(rivals) == 2:
        for draft, rival in zip(rivals, [draft.shortlist for draft in reversed(rivals)], strict=True):
            draft.shortlist = yielding_to(draft.task, draft.shortlist, rival)


def _finished(profiles: Profiles, draft: Draft) -> Ranking:
    task, tuning = draft.task, draft.tuning
    shortlist = with_statements(task, draft.shortlist)
    evidence = Evidence(profiles, task, shortlist, draft.features)
    return Ranking(
        task, shortlist, tuning.cut, "+".join(draft.methods), evidence, tuning.held_out, tuple(draft.notes)
    )


def _require_same_embedder(settings: Settings, store: ModelStore) -> None:
    if not settings.load_model:
        store.put_json("inputs", {"embedder": settings.embedder})
    elif (embedder := store.json("inputs")["embedder"]) != settings.embedder:
        problem = f"the model was trained with the embedder {embedder}"
        raise ModelError(problem, "Name that one with --embedder.", path=settings.load_model)
