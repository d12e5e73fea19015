"""From a name's features to its probability of being a term, and of being a type."""

from collections.abc import Callable

import numpy as np

from ontokit.arrays import Flags, Floats
from ontokit.models.boosting import using_lightgbm
from ontokit.text.features import Table

# A few dozen documents are soon memorised, so the trees are randomised and given these directions.
_RAISING = (
    "best score", "total score", "mean score", "weighted score", "lead on longer", "lead on shorter",
    "best unrivalled", "whole phrases", "is whole phrase", "in heading", "quoted", "as child", "as parent",
    "as kind", "set off", "score of mates", "known mates",
)  # fmt: skip
_LOWERING = (
    "longer rival", "inside set off", "inside known", "often inside known", "rank in passage", "vague",
    "verbs inside", "joints inside", "determiners inside", "vague inside",
)  # fmt: skip
# What tells terms from types even under a parent that no example has.
_GENERAL_SIGNS = (
    "kind words in sentence", "kind words in passage", "example words in sentence",
    "example words in passage", "spelling", "spelling of passage", "as kind", "as parent", "in heading",
)  # fmt: skip
_TREES = {
    "objective": "binary",
    "learning_rate": 0.1,
    "extra_trees": True,
    "num_leaves": 15,
    "min_data_in_leaf": 15,
    "feature_fraction": 0.4,
    "lambda_l2": 5.0,
    "max_bin": 63,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "verbosity": -1,
}

Predict = Callable[[Table], Floats]


def rows_of(table: Table, rows: Flags) -> Table:
    return {name: column[rows] for name, column in table.items()}


class NameModel:
    """First "is it a name?", then for each column of `truth` "is that name of this kind?"."""

    def __init__(self, table: Table, truth: Flags, seed: int) -> None:
        is_name = truth.sum(axis=1) > 0
        directions = [(name in _RAISING) - (name in _LOWERING) for name in table]
        self._is_name = _trees(table, is_name, 150, seed=seed, monotone_constraints=directions)
        names = rows_of(table, is_name)
        # The fifty names of one list are not fifty independent examples of their kind.
        weights = 1 / (1 + names["names in passage"])
        self._kinds = [
            (_trees(names, kind, 80, weights / weights.mean(), seed=seed), _linear(names, kind, weights))
            for kind in truth[is_name].T
        ]

    def __call__(self, table: Table) -> Floats:
        if not len(table["mentions"]):
            return np.zeros((0, len(self._kinds)))
        kinds = np.column_stack([(trees(table) + linear(table)) / 2 for trees, linear in self._kinds])
        # Few names are both, so the less likely kind gives way to the other.
        lead = kinds / np.maximum(kinds.max(axis=1, keepdims=True), 1e-9)
        return self._is_name(table)[:, None] * kinds * lead


def _trees(
    table: Table, labels: Flags, rounds: int, weights: Floats | None = None, **settings: object
) -> Predict:
    def matrix(rows: Table) -> Floats:
        return np.column_stack(list(rows.values()))

    with using_lightgbm() as lightgbm:
        examples = lightgbm.Dataset(matrix(table), labels, weight=weights)
        model = lightgbm.train(_TREES | settings, examples, rounds)
    return lambda rows: np.asarray(model.predict(matrix(rows), num_threads=1))


def _linear(table: Table, labels: Flags, weights: Floats) -> Predict:
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    def matrix(rows: Table) -> Floats:
        return np.arcsinh(np.column_stack([rows[name] for name in _GENERAL_SIGNS]))

    if len(set(labels)) < 2:
        return lambda rows: np.full(len(rows["mentions"]), float(labels.any()))
    weights = np.sqrt(weights)
    scaler = StandardScaler().fit(matrix(table))
    model = LogisticRegression(C=0.1).fit(scaler.transform(matrix(table)), labels, weights / weights.mean())
    return lambda rows: model.predict_proba(scaler.transform(matrix(rows)))[:, 1]
