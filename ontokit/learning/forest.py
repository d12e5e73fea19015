"""Gradient-boosted trees, cross-fitted so that every training row also gets an honest score."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ontokit.arrays import Flags, Floats, Ids
from ontokit.learning.profiles import P
from ontokit.learning.table import Table


@dataclass(frozen=True)
class Forest:
    boosters: Sequence[Any]

    def logits(self, table: Table, folds: Ids | None = None) -> Floats:
        """The boosters' mean or, given the rows' folds, the word of the booster that never saw each."""
        wanted = self.boosters[0].feature_name()
        values = table.values if list(table.names) == wanted else table.values[:, [table.names.index(n) for n in wanted]]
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


def grow(table: Table, correct: Flags, weights: Floats, folds: Ids, *, count: int, trees: int, rate: float, seed: int) -> Forest:
    import lightgbm

    positives = len(np.unique(table.pairs[correct], axis=0))
    parameters = {
        "objective": "binary",
        "learning_rate": rate,
        "num_leaves": int(np.clip(positives**0.5 * P("LV", 0.6), 6, 31)),
        "min_data_in_leaf": 10,
        "min_sum_hessian_in_leaf": P("MH", 1),
        "lambda_l2": P("L2", 10),
        "max_delta_step": 3,
        "feature_fraction": P("FF", 0.3),
        "extra_trees": bool(P("ET", 0)),
        "max_bin": 63,
        "bin_construct_sample_cnt": 20000,
        "feature_pre_filter": False,
        "force_col_wise": True,
        "deterministic": True,
        "seed": seed,
        "verbosity": -1,
    }
    data = lightgbm.Dataset(table.values, correct, weight=weights, feature_name=list(table.names), params=parameters)
    subsets = [data.subset(np.flatnonzero(folds != fold)) for fold in range(count)]
    return Forest([lightgbm.train(parameters, subset, trees) for subset in subsets])
