"""The two estimators: gradient-boosted trees, and a logistic model that is smoother with few examples.

Both are cross-fitted, with one model for each fold, so that training rows get out-of-fold scores.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ontokit.arrays import Flags, Floats, Ids
from ontokit.learning.calibration import fit_logistic_with_offset
from ontokit.learning.features.matrix import FeatureMatrix
from ontokit.models.boosting import using_lightgbm

# Features that can only count for a link, or only against it. Few examples could otherwise teach the reverse.
_DIRECTIONS = dict.fromkeys(("pretrained", "first", "mass", "ends_with", "genus", "cited", "ancestor"), 1)
_DIRECTIONS |= dict.fromkeys(("contrast", "contrast_above", "ends_with_descendant", "genus_descendant"), -1)

_PENALTY = 100
_BASE_LOG_ODDS = -3.0


class GbdtParams(NamedTuple):
    folds: int
    trees: int
    rate: float


@dataclass(frozen=True)
class CrossFittedGbdt:
    boosters: Sequence[Any]
    offset: str | None = None  # the feature whose log-odds the trees correct

    def logits(self, table: FeatureMatrix, folds: Ids | None = None) -> Floats:
        """The boosters' mean or, given the rows' folds, the word of the booster that never saw each."""
        values = table.columns(self.boosters[0].feature_name())
        logits = np.zeros(len(values))
        with using_lightgbm():
            for fold, booster in enumerate(self.boosters):
                rows = slice(None) if folds is None else folds == fold
                if len(logits[rows]):
                    logits[rows] += booster.predict(values[rows], raw_score=True)
        logits = logits / len(self.boosters) if folds is None else logits
        return logits + table.column(self.offset) if self.offset else logits

    def to_text(self) -> list[str]:
        return [booster.model_to_string() for booster in self.boosters]

    @classmethod
    def from_text(cls, texts: Sequence[str], offset: str | None = None) -> "CrossFittedGbdt":
        with using_lightgbm() as lightgbm:
            return cls([lightgbm.Booster(model_str=text) for text in texts], offset)


def fit_gbdt(
    table: FeatureMatrix,
    correct: Flags,
    weights: Floats,
    folds: Ids,
    params: GbdtParams,
    seed: int,
    offset: str | None = None,
) -> CrossFittedGbdt:
    positives = len(np.unique(table.pairs[correct], axis=0))
    parameters = {
        "objective": "binary",
        "learning_rate": params.rate,
        "num_leaves": int(np.clip(positives**0.5 * 0.6, 4, 31)),
        "min_data_in_leaf": 10,
        "min_sum_hessian_in_leaf": 1,
        "lambda_l2": 10,
        "max_delta_step": 3,
        "feature_fraction": 0.3,
        "max_bin": 63,
        "bin_construct_sample_cnt": 20000,
        "feature_pre_filter": False,
        "force_col_wise": True,
        "deterministic": True,
        "seed": seed,
        "verbosity": -1,
        "monotone_constraints": [_DIRECTIONS.get(name, 0) for name in table.names],
    }
    names, start = list(table.names), table.column(offset) if offset else None
    # A booster whose fold holds every row has nothing to set aside.
    kept = [np.flatnonzero((folds != fold) | (folds == fold).all()) for fold in range(params.folds)]
    with using_lightgbm() as lightgbm:
        data = lightgbm.Dataset(
            table.values, correct, weight=weights, feature_name=names, init_score=start, params=parameters
        )
        boosters = [lightgbm.train(parameters, data.subset(rows.tolist()), params.trees) for rows in kept]
    return CrossFittedGbdt(boosters, offset)


@dataclass(frozen=True)
class LogisticModel:
    names: list[str]
    middle: list[float]
    spread: list[float]
    weights: list[list[float]]  # per fold; the last of each is the intercept

    def logits(self, table: FeatureMatrix, folds: Ids | None = None) -> Floats:
        logits = _BASE_LOG_ODDS + self._standard(table) @ np.array(self.weights, np.float32).T
        return logits.mean(axis=1) if folds is None else logits[np.arange(len(folds)), folds]

    def _standard(self, table: FeatureMatrix) -> Floats:
        middle, spread = np.array([self.middle, self.spread], np.float32)
        values = (_squashed(table.columns(self.names)) - middle) / spread
        # A large constant leaves the intercept all but free of the penalty.
        return np.column_stack([np.clip(values, -4, 4), np.full(len(values), 10, np.float32)])


def fit_logistic_model(table: FeatureMatrix, correct: Flags, folds: Ids, count: int) -> LogisticModel:
    values = _squashed(table.values)
    line = LogisticModel(
        list(table.names), values.mean(axis=0).tolist(), (values.std(axis=0) + 1e-3).tolist(), []
    )
    features, weights = line._standard(table), None
    for fold in range(count):
        rows = folds != fold
        weights = fit_logistic_with_offset(
            features[rows], np.full(rows.sum(), _BASE_LOG_ODDS), correct[rows], _PENALTY, weights
        )
        line.weights.append(weights.tolist())
    return line


def _squashed(values: Floats) -> Floats:
    return np.sign(values) * np.log1p(np.abs(values))
