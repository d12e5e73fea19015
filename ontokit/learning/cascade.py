"""The cascade of estimators that scores candidate links.

The pretrained trees score every candidate. The first trees take that score with the other features, and keep
each question's top ten. The second trees and a logistic model then compare those with each other.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Flags, Floats, Ids, among, positions_in, ranks_within
from ontokit.learning.cross_validation import MaskedFold
from ontokit.learning.estimators import (
    CrossFittedGbdt,
    GbdtParams,
    LogisticModel,
    fit_gbdt,
    fit_logistic_model,
)
from ontokit.learning.explain import SIGNS
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.listwise import listwise_features, similar_questions
from ontokit.learning.features.matrix import FeatureMatrix, feature_matrices, joined
from ontokit.learning.shortlist import probability_of
from ontokit.learning.task import Task
from ontokit.progress import track

TrainingFolds = Sequence[tuple[EntityFeatures, MaskedFold]]

_TOP_K = 10
_HARD_NEGATIVES = 6  # per question; all of these are trained on, and a share of the rest
_EASY_NEGATIVES_KEPT = 0.1
_PARAMS = (GbdtParams(folds=3, trees=100, rate=0.12), GbdtParams(folds=3, trees=60, rate=0.1))


@dataclass(frozen=True)
class Scored:
    table: FeatureMatrix
    logits: Floats


@dataclass(frozen=True)
class OutOfFoldScores:
    """A fold's top candidates, scored by models that never saw their subjects."""

    masked: MaskedFold
    scored: Scored
    correct: Flags

    def without(self, subjects: Ids) -> "OutOfFoldScores":
        rows = ~np.isin(self.scored.table.pairs[:, 0], subjects)
        return OutOfFoldScores(
            self.masked, Scored(self.scored.table[rows], self.scored.logits[rows]), self.correct[rows]
        )


@dataclass(frozen=True)
class Cascade:
    prior: CrossFittedGbdt | None  # None in the prior itself
    first: CrossFittedGbdt
    second: CrossFittedGbdt
    line: LogisticModel

    def score(self, entities: EntityFeatures, tasks: Sequence[Task], numbers: Sequence[int] = ()) -> Scored:
        top_k = self.top_k(feature_matrices(entities, tasks, numbers))
        return self.compare(tasks, top_k, similar_questions(entities, tasks))

    def top_k(self, tables: Iterable[FeatureMatrix]) -> list[Scored]:
        tables = (_with_prior(table, self.prior) for table in track(tables, "ranking"))
        return [_top_k(table, self.first.logits(table)) for table in tables]

    def compare(self, tasks: Sequence[Task], top_k: Sequence[Scored], peers: csr_array) -> Scored:
        """Keeps only the features that explain an answer to a person, since there may be millions of rows."""
        parts = [Scored(table.only(SIGNS), self._final(table)) for table in _second_tables(top_k, peers)]
        table = joined([part.table for part in parts])
        return Scored(table, _agreed(table, tasks, np.concatenate([part.logits for part in parts])))

    def _final(self, table: FeatureMatrix, folds: Ids | None = None) -> Floats:
        return (self.second.logits(table, folds) + self.line.logits(table, folds)) / 2

    def to_json(self) -> dict[str, Any]:
        forests = {"prior": self.prior, "first": self.first, "second": self.second}
        return {name: forest and forest.to_text() for name, forest in forests.items()} | {
            "line": asdict(self.line)
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Cascade":
        prior, first, second = (
            saved[name] and CrossFittedGbdt.from_text(saved[name]) for name in ("prior", "first", "second")
        )
        return cls(prior, first, second, LogisticModel(**saved["line"]))


def fit_cascade(
    training: TrainingFolds,
    prior: CrossFittedGbdt | None,
    seed: int,
    params: tuple[GbdtParams, GbdtParams] = _PARAMS,
) -> tuple[Cascade, list[OutOfFoldScores]]:
    labelled = [
        _LabelledCandidates(
            masked,
            _with_prior(joined(list(feature_matrices(entities, masked.tasks))), prior),
            params[0].folds,
        )
        for entities, masked in track(training, "cross-validating")
    ]
    first = fit_gbdt(*_sample(labelled, np.random.default_rng(seed)), params[0], seed)
    for number, (entities, masked) in enumerate(training):
        top_k = _top_k(labelled[number].table, first.logits(labelled[number].table, labelled[number].folds))
        [table] = _second_tables([top_k], similar_questions(entities, masked.tasks))
        labelled[number] = _LabelledCandidates(masked, table, params[1].folds)
    table, correct, weights, folds = _sample(labelled, None)
    second = fit_gbdt(table, correct, weights, folds, params[1], seed)
    cascade = Cascade(prior, first, second, fit_logistic_model(table, correct, folds, params[1].folds))
    out_of_fold = []
    for fold in labelled:
        logits = _agreed(fold.table, fold.masked.tasks, cascade._final(fold.table, fold.folds))
        marked = OutOfFoldScores(fold.masked, Scored(fold.table, logits), fold.correct)
        out_of_fold.append(marked.without(fold.masked.unanswered))
    return cascade, out_of_fold


class _LabelledCandidates:
    """A fold's candidates, marked right or wrong."""

    def __init__(self, masked: MaskedFold, table: FeatureMatrix, folds: int) -> None:
        self.masked, self.table = masked, table
        found = [
            (table.tasks == task) & among(table.pairs, pairs) for task, pairs in enumerate(masked.hidden)
        ]
        self.correct = np.any(found, axis=0)
        self.is_judged = ~np.isin(table.pairs[:, 0], masked.unanswered)
        # By subject, so that no model is judged on a question that it was trained on.
        symmetric = np.array([task.symmetric for task in masked.tasks])[table.tasks]
        self.folds = np.where(symmetric, table.pairs.min(axis=1), table.pairs[:, 0]) % folds
        if masked.fold is not None:
            self.folds[:] = masked.fold


def _sample(
    labelled: Sequence[_LabelledCandidates], thinning: np.random.Generator | None
) -> tuple[FeatureMatrix, Flags, Floats, Ids]:
    """Training rows with their answers, weights and folds. Thinning keeps mistakes that look right."""
    parts = []
    for fold in labelled:
        table, rows, share = fold.table, fold.is_judged, np.ones(len(fold.correct))
        if thinning:
            looks = table.columns(["prior"] if "prior" in table.names else ["meaning", "votes"]).sum(axis=1)
            share[~fold.correct & (ranks_within(table.questions, looks) >= _HARD_NEGATIVES)] = (
                _EASY_NEGATIVES_KEPT
            )
            rows = rows & (thinning.random(len(share)) < share)
        parts.append((table[rows], fold.correct[rows], 1 / share[rows], fold.folds[rows]))
    tables, correct, weights, folds = zip(*parts, strict=True)
    return joined(tables), np.concatenate(correct), np.concatenate(weights), np.concatenate(folds)


def _with_prior(table: FeatureMatrix, prior: CrossFittedGbdt | None) -> FeatureMatrix:
    return table.with_columns({"prior": prior.logits(table)}) if prior else table


def _top_k(table: FeatureMatrix, logits: Floats) -> Scored:
    kept = ranks_within(table.questions, logits) < _TOP_K
    return Scored(table[kept], logits[kept])


def _second_tables(parts: Sequence[Scored], peers: csr_array) -> Iterator[FeatureMatrix]:
    every = joined([part.table.only(()) for part in parts])
    probability = probability_of(np.concatenate([part.logits for part in parts]))
    columns = listwise_features(every.pairs, every.tasks, probability, peers)
    ends = np.cumsum([0, *(len(part.logits) for part in parts)])
    for part, (start, end) in zip(parts, pairwise(ends), strict=True):
        yield part.table.with_columns({name: values[start:end] for name, values in columns.items()})


def _agreed(table: FeatureMatrix, tasks: Sequence[Task], logits: Floats) -> Floats:
    """Both directions of a symmetric link get their mean."""
    for number, task in enumerate(tasks):
        if task.symmetric:
            rows = np.flatnonzero(table.tasks == number)
            mirror = positions_in(table.pairs[rows, ::-1], table.pairs[rows])
            logits[rows] = (logits[rows] + logits[np.where(mirror >= 0, rows[mirror], rows)]) / 2
    return logits
