"""Chooses a run's ranker and its scorers from the settings, and loads or saves it."""

from collections.abc import Sequence
from dataclasses import replace

from ontokit.errors import InputError
from ontokit.iris import IrisRanker
from ontokit.learning import Ranker, Scorer, Task
from ontokit.learning.link_model import FEWEST_EXAMPLES
from ontokit.learning.scorers.cross_encoder import CrossEncoderScorer
from ontokit.learning.scorers.llm import LlmScorer
from ontokit.learning.store import ModelStore, require_savable, saved_recipe
from ontokit.models.deberta.loading import require_checkpoint
from ontokit.models.deberta.long_runs import is_main_process
from ontokit.models.embedder import Embedder
from ontokit.models.llm import LlmClient
from ontokit.settings import DEFAULT_EMBEDDER, Settings


def require_scorers(scorers: Sequence[Scorer]) -> None:
    """Weights are kept by name, so each scorer needs its own."""
    taken = {CrossEncoderScorer.name, LlmScorer.name}
    for scorer in scorers:
        if not isinstance(scorer, Scorer):
            raise InputError(f"{scorer!r} is no scorer", "Give instances of a subclass of ontokit.Scorer.")
        if not (name := getattr(scorer, "name", "")) or name in taken:
            problem = f"the scorer {type(scorer).__name__} has no name of its own"
            raise InputError(problem, f"Set its `name` to none of: {', '.join(sorted(taken))}.")
        taken.add(name)


def with_kept_ranker(kept: Ranker | IrisRanker, settings: Settings) -> Settings:
    """The settings of a run that uses an earlier run's ranker, whose trees fit only its own embedder."""
    if not isinstance(kept, Ranker | IrisRanker):
        raise InputError(f"a {type(kept).__name__} is no ranker", "Give an earlier result's `ranker`.")
    if settings.load_model:
        raise InputError("both a ranker and a saved model were given", "Leave out one of them.")
    if isinstance(kept, IrisRanker):
        return settings
    if settings.recipe == "iris":
        raise InputError("the ranker is of the default recipe", 'Leave out recipe="iris", or the ranker.')
    if settings.embedder not in (DEFAULT_EMBEDDER, kept.embedder):
        raise InputError(f"the ranker was fitted with the embedder {kept.embedder}", "Leave out `embedder`.")
    return replace(settings, embedder=kept.embedder)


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


def worth_ranking(tasks: Sequence[Task], settings: Settings) -> list[Task]:
    """A task without questions is only worth learning for a model that is saved."""
    return [task for task in tasks if len(task.subjects) or settings.save_model]


def ranker_for(
    tasks: Sequence[Task],
    settings: Settings,
    llm: LlmClient | None = None,
    own_scorers: Sequence[Scorer] = (),
    kept: Ranker | IrisRanker | None = None,
) -> Ranker | IrisRanker:
    """`kept` is the ranker of an earlier run."""
    if isinstance(kept, IrisRanker):
        return replace(kept, settings=settings)
    store = ModelStore.load(settings.load_model) if settings.load_model else ModelStore(settings.recipe)
    if store.recipe == "iris":
        return IrisRanker(settings, store)
    scorers = [*own_scorers]
    if settings.effort != "fast" and not settings.llm.dry_run:
        scorers.append(CrossEncoderScorer(settings))
        if not (settings.load_model or kept) and any(len(task.known) >= FEWEST_EXAMPLES for task in tasks):
            require_checkpoint(settings.checkpoint)
    if llm:
        scorers.append(LlmScorer(llm, Embedder(settings.embedder)))
    if kept:
        names = {scorer.name for scorer in scorers}
        earlier = [scorer for scorer in kept.scorers if scorer.outlives_run and scorer.name not in names]
        return kept.with_scorers([*earlier, *scorers])
    ranker = Ranker(scorers, settings.embedder, settings.seed)
    return ranker.loaded(store) if settings.load_model else ranker


def save_model(ranker: Ranker | IrisRanker, examples: ModelStore, settings: Settings) -> None:
    if settings.save_model and is_main_process():
        store = ModelStore.load(settings.load_model) if settings.load_model else ModelStore(settings.recipe)
        store.update(examples)
        ranker.save(store)
        store.save(settings.save_model)
