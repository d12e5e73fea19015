"""Gradient-boosted trees, cross-fitted so that training rows get honest scores too."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ontokit.arrays import Flags, Floats, Ids
from ontokit.learning.table import Table


class Growth(NamedTuple):
    folds: int
    trees: int
    rate: float


@dataclass(frozen=True)
class Forest:
    boosters: Sequence[Any]

    def logits(self, table: Table, folds: Ids | None = None) -> Floats:
        """The boosters' mean or, given the rows' folds, the word of the booster that never saw each."""
        values = table.columns(self.boosters[0].feature_name())
        logits = np.zeros(len(values))
        for fold, booster in enumerate(self.boosters):
            rows = slice(None) if folds is None else folds == fold
            if len(logits[rows]):
                logits[rows] += booster.predict(values[rows], raw_score=True)
        return logits / len(self.boosters) if folds is None else logits

    def to_text(self) -> list[str]:
        return [booster.model_to_string() for booster in self.boosters]

    @classmethod
    def from_text(cls, texts: Sequence[str]) -> "Forest":
        import lightgbm

        return cls([lightgbm.Booster(model_str=text) for text in texts])


def grow(table: Table, correct: Flags, weights: Floats, folds: Ids, growth: Growth, seed: int) -> Forest:
    import lightgbm

    positives = len(np.unique(table.pairs[correct], axis=0))
    parameters = {
        "objective": "binary",
        "learning_rate": growth.rate,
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
    }
    names = list(table.names)
    data = lightgbm.Dataset(table.values, correct, weight=weights, feature_name=names, params=parameters)
    # A booster whose fold holds every row has nothing to set aside.
    kept = [(folds != fold) | (folds == fold).all() for fold in range(growth.folds)]
    return Forest(
        [
            lightgbm.train(parameters, data.subset(np.flatnonzero(rows).tolist()), growth.trees)
            for rows in kept
        ]
    )
