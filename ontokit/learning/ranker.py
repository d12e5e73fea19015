"""The ranker: `fit` learns from the tasks' examples, and `rank` answers their questions.

A task with examples is answered by a model tuned to them, any other by the pretrained ranker. The scorers
then rerank the best few candidates, each with the weight that stacking gave it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
from rdflib import OWL
from threadpoolctl import threadpool_limits

from ontokit.arrays import Floats, Ids, among, as_pairs
from ontokit.errors import ModelError
from ontokit.learning.cross_validation import with_distractors
from ontokit.learning.explain import Evidence
from ontokit.learning.features import FEATURES_VERSION
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.matrix import FeatureMatrix
from ontokit.learning.link_model import FEWEST_EXAMPLES, Folds, LinkModel
from ontokit.learning.pretrained import pretrained_model
from ontokit.learning.scorers import Scorer
from ontokit.learning.shortlist import (
    UNINFORMATIVE,
    LabelledShortlist,
    Ranking,
    Shortlist,
    held_out_of,
    with_statements,
    yielding_to,
)
from ontokit.learning.stacking import agreement_test, fit_weights, rescored, train_validation_split
from ontokit.learning.store import ModelStore
from ontokit.learning.task import Task, by_kind
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.records import HeldOut
from ontokit.progress import say
from ontokit.settings import DEFAULT_EMBEDDER

_DEFINED_QUESTIONS = 0.2  # the share below which the questions count as having no definitions
_THRESHOLD_BESIDE_TEXT = 0.5  # a text leaves many roots, for which a guessed parent is usually wrong


@dataclass(frozen=True)
class _Stack:
    """What held-out examples said of the scorers, for one task."""

    held_out: HeldOut | None = None
    weights: dict[str, Floats | None] = field(default_factory=dict)  # by name; None if it did not help
    fitted: dict[str, Scorer] = field(default_factory=dict)  # those that helped
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Prepared:
    index: OntologyIndex
    tasks: Sequence[Task]
    entities: EntityFeatures
    distractors: Ids


@dataclass(frozen=True, repr=False, eq=False)
class Ranker:
    """Ranks candidate links. `ontokit.learn` returns the fitted one as `Result.ranker`, and takes it back.

    Args:
        scorers: Models that rerank each question's best candidates.
        embedder: The sentence-embedding model, by name or folder.
        seed: For the folds and the trees.

    >>> import ontokit
    >>> options = {"extend": "ontologies/instruments.ttl", "effort": "fast"}
    >>> ranker = ontokit.learn(["bass trombone"], **options).ranker
    >>> ontokit.learn(["baroque flute"], ranker=ranker, **options).suggestions[0].object_label
    'flute'
    """

    scorers: Sequence[Scorer] = ()
    embedder: str = DEFAULT_EMBEDDER
    seed: int = 0
    _models: dict[str, LinkModel] = field(default_factory=dict)  # by kind of task
    _stacks: dict[tuple[str, str], _Stack] = field(default_factory=dict)  # by kind and name of task
    # Embedding is the dearest step, so `fit` leaves its features for the `rank` that follows.
    _prepared: list[_Prepared] = field(default_factory=list)

    def fit(self, index: OntologyIndex, tasks: Sequence[Task]) -> "Ranker":
        """A ranker that has also learned each kind of task that this one has not."""
        if not (answerable := [task for task in tasks if len(task.objects)]):
            return self
        prepared = self._prepare(index, tasks)
        models, stacks = dict(self._models), dict(self._stacks)
        folds: dict[str, Folds] = {}
        for kind, group in by_kind(tasks).items():
            if kind not in models:
                with _one_blas_thread():
                    tuned = pretrained_model(kind).tuned(
                        prepared.entities, group, self.seed, prepared.distractors
                    )
                if tuned:
                    models[kind], folds[kind] = tuned
        for task in answerable:
            if own := folds.get(task.kind, {}).get(task.name):
                threshold = models[task.kind].thresholds[task.name]
                stacks[task.kind, task.name] = self._fit_stack(index, task, answerable, own, threshold)
        return replace(self, _models=models, _stacks=stacks, _prepared=[prepared])

    def rank(self, index: OntologyIndex, tasks: Sequence[Task]) -> list[Ranking]:
        """A ranking for each task that has possible answers."""
        left = self._prepared.pop() if self._prepared else None
        if not (answerable := [task for task in tasks if len(task.objects)]):
            return []
        is_same = left and left.index is index and left.tasks is tasks
        entities = (left if left and is_same else self._prepare(index, tasks)).entities
        with _one_blas_thread():
            drafts = [draft for group in by_kind(tasks).values() for draft in self._drafts(entities, group)]
        entities.candidate_indexes.clear()
        rankings = [self._reranked(index, ranking, answerable) for ranking, _ in drafts]
        pairs = zip(_without_contradictions(rankings), drafts, strict=True)
        return [self._finished(entities, ranking, signs) for ranking, (_, signs) in pairs]

    def with_scorers(self, scorers: Sequence[Scorer]) -> "Ranker":
        """The same ranker in a run with these scorers. Those that it has fitted keep their weights."""
        return replace(self, scorers=scorers, _stacks=self._lasting_stacks(), _prepared=[])

    def save(self, store: ModelStore) -> None:
        store.put_json("inputs", {"embedder": self.embedder})
        stacks: dict[str, dict[str, Any]] = {kind: {} for kind in self._models}
        for (kind, name), stack in self._lasting_stacks().items():
            stacks[kind][name] = {
                "held_out": stack.held_out and asdict(stack.held_out),
                "weights": {scorer: np.asarray(stack.weights[scorer]).tolist() for scorer in stack.fitted},
            }
            for scorer in stack.fitted.values():
                scorer.save(store, f"{kind}/{name}/{scorer.name}")
        for kind, model in self._models.items():
            saved = model.to_json() | {"features": FEATURES_VERSION, "stacks": stacks[kind]}
            store.put_json(f"{kind}/ranker", saved)

    def loaded(self, store: ModelStore) -> "Ranker":
        """This ranker, with what a saved one had learned. `fit` redoes a model of older features."""
        if (embedder := store.json("inputs")["embedder"]) != self.embedder:
            problem = f"the model was trained with the embedder {embedder}"
            raise ModelError(problem, "Name that one with --embedder.", path=store.folder)
        models, stacks = {}, {}
        for part in (part for part in store if part.count("/") == 1 and part.endswith("/ranker")):
            kind, saved = part.removesuffix("/ranker"), store.json(part)
            with store.reading(part):
                if saved.get("features") != FEATURES_VERSION:
                    say(f"Refitting the saved model for {kind}, which an earlier release trained")
                    continue
                models[kind] = LinkModel.from_json(saved)
                for name, tuning in saved["stacks"].items():
                    fitted = {
                        scorer.name: scorer.loaded(store, f"{kind}/{name}/{scorer.name}")
                        for scorer in self.scorers
                        if scorer.outlives_run and scorer.name in tuning["weights"]
                    }
                    weights = {scorer: np.array(tuning["weights"][scorer]) for scorer in fitted}
                    stacks[kind, name] = _Stack(HeldOut(**tuning["held_out"]), dict(weights), fitted)
        return replace(self, _models=models, _stacks=stacks)

    def __reduce__(self) -> tuple[Any, ...]:
        scorers = [scorer for scorer in self.scorers if scorer.outlives_run]
        return Ranker, (scorers, self.embedder, self.seed, self._models, self._lasting_stacks())

    def __repr__(self) -> str:
        return f"<Ranker fitted for {list(self._models)}, with {[scorer.name for scorer in self.scorers]}>"

    def _lasting_stacks(self) -> dict[tuple[str, str], _Stack]:
        passing = {scorer.name for scorer in self.scorers if not scorer.outlives_run}
        return {
            task: _Stack(
                stack.held_out,
                {name: weights for name, weights in stack.weights.items() if name not in passing},
                {name: scorer for name, scorer in stack.fitted.items() if name not in passing},
            )
            for task, stack in self._stacks.items()
        }

    def _prepare(self, index: OntologyIndex, tasks: Sequence[Task]) -> _Prepared:
        asked = np.unique(np.concatenate([task.subjects for task in tasks]))
        defined = sum(bool(index.definitions[entity]) for entity in asked)
        wider, distractors = with_distractors(index)
        with _one_blas_thread():
            entities = EntityFeatures(
                wider,
                self.embedder,
                with_definitions=defined >= _DEFINED_QUESTIONS * len(asked),
                variants={entity: names for task in tasks for entity, names in task.variants.items()},
            )
        return _Prepared(index, tasks, entities, distractors)

    def _fit_stack(
        self,
        index: OntologyIndex,
        task: Task,
        tasks: Sequence[Task],
        folds: Sequence[LabelledShortlist],
        threshold: float,
    ) -> _Stack:
        held_out = held_out_of(task, folds, threshold)
        if len(task.known) < FEWEST_EXAMPLES or not self.scorers:
            unfit = (scorer.name for scorer in self.scorers if scorer.needs_examples)
            return _Stack(
                held_out, notes=tuple(f"too few examples ({len(task.known)}) to tune {n}" for n in unfit)
            )
        visible, train, validation = train_validation_split(task, folds)
        weights, fitted, notes = {}, {}, []
        for scorer in (scorer.for_task(task, tasks) for scorer in self.scorers):
            scorer.fit(index, visible, train.shortlist, train.correct)
            weights[scorer.name], validation = fit_weights(index, visible, scorer, validation)
            if weights[scorer.name] is not None:
                fitted[scorer.name], held_out = scorer, held_out_of(task, [validation], threshold)
            elif not scorer.is_dry_run:
                notes.append(_no_say(scorer, "held-out examples"))
        return _Stack(held_out, weights, fitted, tuple(notes))

    def _model_for(self, task: Task) -> LinkModel:
        tuned = self._models.get(task.kind)
        return tuned if tuned and task.name in tuned.thresholds else pretrained_model(task.kind)

    def _drafts(self, entities: EntityFeatures, tasks: list[Task]) -> Iterator[tuple[Ranking, FeatureMatrix]]:
        """The answers to tasks of one kind, before the scorers."""
        for is_tuned in (True, False):
            if group := [task for task in tasks if bool(self._model_for(task).thresholds) == is_tuned]:
                model = self._model_for(group[0])
                for task, (shortlist, signs) in zip(group, model.shortlists(entities, group), strict=True):
                    draft = self._tuned_draft if is_tuned else self._pretrained_draft
                    yield draft(model, task, shortlist), signs

    def _tuned_draft(self, model: LinkModel, task: Task, shortlist: Shortlist) -> Ranking:
        stack, is_informative = self._stacks[task.kind, task.name], task.name not in model.uninformative
        notes = stack.notes if is_informative else (UNINFORMATIVE, *stack.notes)
        ranking = Ranking(task, shortlist, model.thresholds[task.name], "ranker", str, stack.held_out, notes)
        return replace(ranking, is_informative=is_informative)

    def _pretrained_draft(self, model: LinkModel, task: Task, shortlist: Shortlist) -> Ranking:
        if not len(task.known):
            reason = "no examples to train on"
        elif task.kind in self._models:
            reason = "the ranker was fitted in an earlier run, for other relations"
        else:
            reason = f"too few examples to train on ({len(task.known)})"
        source = "the text and the names" if task.stated else "names alone"
        note = f"{reason}, so the answers come from {source}, and their confidences are rough"
        threshold = max(model.threshold, _THRESHOLD_BESIDE_TEXT if task.stated else 0)
        return Ranking(task, shortlist, threshold, "prior", str, None, (note,))

    def _finished(self, entities: EntityFeatures, ranking: Ranking, signs: FeatureMatrix) -> Ranking:
        task = ranking.task
        shortlist = with_statements(task, ranking.shortlist)
        ranking = replace(ranking, shortlist=shortlist, evidence=Evidence(entities, task, shortlist, signs))
        if not (model := self._model_for(task).truth):
            return ranking
        with _one_blas_thread():
            truth, ancestors = model.judge(entities, task, shortlist, signs)
        # The truth model knows nothing of what a text states.
        is_stated = among(shortlist.pairs, as_pairs(list(task.stated)))
        return replace(
            ranking, truth=np.maximum(truth, shortlist.confidence * is_stated), ancestors=ancestors
        )

    def _reranked(self, index: OntologyIndex, ranking: Ranking, tasks: Sequence[Task]) -> Ranking:
        task, shortlist, methods, notes = ranking.task, ranking.shortlist, [ranking.method], [*ranking.notes]
        stack = self._stacks.get((task.kind, task.name), _Stack())
        for scorer in self.scorers:
            scorer = stack.fitted.get(scorer.name) or scorer.for_task(task, tasks)
            weights = stack.weights.get(scorer.name)
            if scorer.name not in stack.weights and not scorer.needs_examples:
                weights = agreement_test(index, task, scorer, ranking.shortlist)
                notes += [_no_say(scorer, "the surest answers")] * (weights is None and not scorer.is_dry_run)
            if weights is not None or scorer.is_dry_run:
                scores = scorer.score(index, task, shortlist)
                if weights is not None and len(scores.pairs):
                    shortlist = rescored(task, shortlist, scores, weights)
                    methods.append(scorer.name)
        return replace(ranking, shortlist=shortlist, method="+".join(methods), notes=tuple(notes))


def _no_say(scorer: Scorer, test: str) -> str:
    return f"nothing on {test} showed that {scorer.name} helps, so it has no say"


def _one_blas_thread() -> Any:
    """BLAS rounds differently with each number of threads, so `in_parallel` shares out the work instead."""
    return threadpool_limits(1, "blas")


def _without_contradictions(rankings: list[Ranking]) -> Iterator[Ranking]:
    """Two classes cannot be both equivalent and disjoint."""
    shortlists: dict[Any, Shortlist] = {ranking.task.predicate: ranking.shortlist for ranking in rankings}
    opposites = {OWL.equivalentClass: OWL.disjointWith, OWL.disjointWith: OWL.equivalentClass}
    for ranking in rankings:
        rival = shortlists.get(opposites.get(ranking.task.predicate))
        yield (
            replace(ranking, shortlist=yielding_to(ranking.task, ranking.shortlist, rival))
            if rival
            else ranking
        )
