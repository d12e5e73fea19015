"""Logistic regression over a table's features: smoother than trees where examples are few."""

from dataclasses import dataclass

import numpy as np

from ontokit.arrays import Flags, Floats, Ids
from ontokit.learning.calibration import correction
from ontokit.learning.table import Table

_PENALTY = 100
_BASE_LOG_ODDS = -3.0


@dataclass(frozen=True)
class Line:
    names: list[str]
    middle: list[float]
    spread: list[float]
    weights: list[list[float]]  # per fold; the last of each is the intercept

    def logits(self, table: Table, folds: Ids | None = None) -> Floats:
        logits = _BASE_LOG_ODDS + self._standard(table) @ np.array(self.weights, np.float32).T
        return logits.mean(axis=1) if folds is None else logits[np.arange(len(folds)), folds]

    def _standard(self, table: Table) -> Floats:
        middle, spread = np.array([self.middle, self.spread], np.float32)
        values = (_squashed(table.columns(self.names)) - middle) / spread
        # A large constant leaves the intercept all but free of the penalty.
        return np.column_stack([np.clip(values, -4, 4), np.full(len(values), 10, np.float32)])


def fit_line(table: Table, correct: Flags, folds: Ids, count: int) -> Line:
    values = _squashed(table.values)
    line = Line(list(table.names), values.mean(axis=0).tolist(), (values.std(axis=0) + 1e-3).tolist(), [])
    features, weights = line._standard(table), None
    for fold in range(count):
        rows = folds != fold
        weights = correction(
            features[rows], np.full(rows.sum(), _BASE_LOG_ODDS), correct[rows], _PENALTY, weights
        )
        line.weights.append(weights.tolist())
    return line


def _squashed(values: Floats) -> Floats:
    return np.sign(values) * np.log1p(np.abs(values))
