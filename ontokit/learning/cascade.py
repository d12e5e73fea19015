"""The cascade of estimators that scores candidate links.

The pretrained trees score every candidate. The first trees correct that score to the examples, and keep
each question's top ten. The second trees and a logistic model then compare those with each other, as do the
pretrained ones, and the two answers are blended.
"""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from ontokit.arrays import Flags, Floats, Ids, among, positions_in, ranks_within
from ontokit.learning.calibration import fit_logistic_with_offset, hinge_basis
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
from ontokit.learning.features.listwise import listwise_features
from ontokit.learning.features.matrix import FeatureMatrix, feature_matrices, joined
from ontokit.learning.features.patterns import CONTRAST_PENALTY
from ontokit.learning.shortlist import probability_of
from ontokit.learning.task import Task
from ontokit.progress import track

TrainingFolds = Sequence[tuple[EntityFeatures, MaskedFold]]

_TOP_K = 10
_KEPT = (*SIGNS, "votes", "nearest_example", "centre", "novelty", "list_novelty")
_SHARE_PENALTY = 30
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
    pretrained: "Cascade | None"  # None in the pretrained one itself
    first: CrossFittedGbdt
    second: CrossFittedGbdt
    logistic: LogisticModel
    pretrained_share: float = 0.0  # of the final log-odds

    def score(self, entities: EntityFeatures, tasks: Sequence[Task], numbers: Sequence[int] = ()) -> Scored:
        """Keeps only the features that later steps read, since there may be millions of rows."""
        matrices = track(feature_matrices(entities, tasks, numbers), "ranking")
        tables = (_with_pretrained(table, self.pretrained) for table in matrices)
        top_k = [_top_k(table, self.first.logits(table)) for table in tables]
        parts = [
            Scored(table.only(_KEPT), self._blended(table, *self._last_stage(table)))
            for table in _with_listwise(entities, tasks, top_k)
        ]
        table = joined([part.table for part in parts])
        return Scored(table, _agreed(table, tasks, np.concatenate([part.logits for part in parts])))

    def _last_stage(self, table: FeatureMatrix, folds: Ids | None = None) -> tuple[Floats, Floats]:
        """The log-odds of this cascade's own estimators, and of the pretrained ones."""
        own = (self.second.logits(table, folds) + self.logistic.logits(table, folds)) / 2
        return own, self.pretrained._last_stage(table)[0] if self.pretrained else own

    def _blended(self, table: FeatureMatrix, own: Floats, pretrained: Floats) -> Floats:
        return own + self.pretrained_share * (pretrained - own) - _penalty(table)

    def to_json(self) -> dict[str, Any]:
        return {
            "pretrained": self.pretrained and self.pretrained.to_json(),
            "first": self.first.to_text(),
            "second": self.second.to_text(),
            "logistic": asdict(self.logistic),
            "pretrained_share": self.pretrained_share,
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Cascade":
        return cls(
            saved["pretrained"] and cls.from_json(saved["pretrained"]),
            CrossFittedGbdt.from_text(saved["first"], saved["pretrained"] and "pretrained"),
            CrossFittedGbdt.from_text(saved["second"]),
            LogisticModel(**saved["logistic"]),
            saved["pretrained_share"],
        )


def fit_cascade(
    training: TrainingFolds,
    pretrained: Cascade | None,
    seed: int,
    params: tuple[GbdtParams, GbdtParams] = _PARAMS,
) -> tuple[Cascade, list[OutOfFoldScores]]:
    labelled = [
        _LabelledCandidates(
            masked,
            _with_pretrained(joined(list(feature_matrices(entities, masked.tasks))), pretrained),
            params[0].folds,
        )
        for entities, masked in track(training, "cross-validating")
    ]
    offset = "pretrained" if pretrained else None
    first = fit_gbdt(*_sample(labelled, np.random.default_rng(seed)), params[0], seed, offset)
    for number, (entities, masked) in enumerate(training):
        top_k = _top_k(labelled[number].table, first.logits(labelled[number].table, labelled[number].folds))
        [table] = _with_listwise(entities, masked.tasks, [top_k])
        labelled[number] = _LabelledCandidates(masked, table, params[1].folds)
    table, correct, weights, folds = _sample(labelled, None)
    second = fit_gbdt(table, correct, weights, folds, params[1], seed)
    cascade = Cascade(pretrained, first, second, fit_logistic_model(table, correct, folds, params[1].folds))
    stages = [cascade._last_stage(fold.table, fold.folds) for fold in labelled]
    if pretrained:
        is_judged = np.concatenate([fold.is_judged for fold in labelled])
        own, shipped = np.hstack(stages)[:, is_judged]
        cascade = replace(cascade, pretrained_share=_best_share(own, shipped, correct))
    out_of_fold = []
    for fold, logits in zip(labelled, stages, strict=True):
        final = _agreed(fold.table, fold.masked.tasks, cascade._blended(fold.table, *logits))
        marked = OutOfFoldScores(fold.masked, Scored(fold.table.only(_KEPT), final), fold.correct)
        out_of_fold.append(marked.without(fold.masked.unanswered))
    return cascade, out_of_fold


def _best_share(own: Floats, pretrained: Floats, correct: Flags) -> float:
    """Drawn toward a half, since the real questions are less like the examples than the folds are."""
    even = (own + pretrained) / 2
    features = np.column_stack([pretrained - own, 10 * hinge_basis(even)])
    penalty = _SHARE_PENALTY + 0.03 * correct.sum()
    return float(np.clip(0.5 + fit_logistic_with_offset(features, even, correct, penalty)[0], 0, 1))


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
        if masked.groups is not None:
            self.folds = masked.groups[table.pairs[:, 0]] % folds


def _sample(
    labelled: Sequence[_LabelledCandidates], thinning: np.random.Generator | None
) -> tuple[FeatureMatrix, Flags, Floats, Ids]:
    """Training rows with their answers, weights and folds. Thinning keeps mistakes that look right."""
    parts = []
    for fold in labelled:
        table, rows, share = fold.table, fold.is_judged, np.ones(len(fold.correct))
        if thinning:
            looks = table.columns(["pretrained" if "pretrained" in table.names else "kind_of"])[:, 0]
            share[~fold.correct & (ranks_within(table.questions, looks) >= _HARD_NEGATIVES)] = (
                _EASY_NEGATIVES_KEPT
            )
            rows = rows & (thinning.random(len(share)) < share)
        parts.append((table[rows], fold.correct[rows], 1 / share[rows], fold.folds[rows]))
    tables, correct, weights, folds = zip(*parts, strict=True)
    return joined(tables), np.concatenate(correct), np.concatenate(weights), np.concatenate(folds)


def _with_pretrained(table: FeatureMatrix, pretrained: Cascade | None) -> FeatureMatrix:
    return table.with_columns({"pretrained": pretrained.first.logits(table)}) if pretrained else table


def _penalty(table: FeatureMatrix) -> Floats:
    return CONTRAST_PENALTY * table.column("contrast") * table.column("is_placement")


def _top_k(table: FeatureMatrix, logits: Floats) -> Scored:
    logits = logits - _penalty(table)
    kept = ranks_within(table.questions, logits) < _TOP_K
    return Scored(table[kept], logits[kept])


def _with_listwise(
    entities: EntityFeatures, tasks: Sequence[Task], parts: Sequence[Scored]
) -> Iterator[FeatureMatrix]:
    every = joined([part.table.only(["nearest_example"]) for part in parts])
    probability = probability_of(np.concatenate([part.logits for part in parts]))
    columns = listwise_features(entities, tasks, every, probability)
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
