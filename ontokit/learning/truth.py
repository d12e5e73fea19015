"""The probability that a link is true, whether or not it is the direct one.

A name's candidates pass their confidence up to their ancestors, through other new names too. Pretrained trees
judge each class so reached, by that sum and by what the two names say of each other. A logistic model then
corrects their log-odds to the ontology at hand, on its cross-validation folds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array, eye_array
from scipy.special import logit

from ontokit.arrays import Flags, Floats, Pairs, ranks_within, unique_pairs
from ontokit.learning.calibration import fit_logistic_with_offset
from ontokit.learning.estimators import CrossFittedGbdt
from ontokit.learning.features import Columns
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.matrix import FeatureMatrix, joined, matrix_from_columns
from ontokit.learning.features.patterns import CONTRAST_PENALTY
from ontokit.learning.shortlist import Shortlist, probability_of, rows_of
from ontokit.learning.sparse import DEEPEST, cells, closure, dots, group_max, matrix_of, pairs_of, scale_rows
from ontokit.learning.task import Task

_FAINTEST = 0.05  # share of a question's confidence below which a class is not worth judging
_STEPS_THROUGH_NEW_NAMES = 4
_CORRECTED_BY = ("mass", "share", "direct", "ancestor", "object_is_new")
_PENALTY = 20


class Truth(NamedTuple):
    of_candidates: Floats  # by row of the shortlist
    ancestors: Shortlist  # each subject's likely ancestors, the deepest first


@dataclass(frozen=True)
class TruthModel:
    trees: CrossFittedGbdt
    correction: Floats | None = None

    def fit(self, tables: Sequence[FeatureMatrix], task: Task, size: int) -> "TruthModel":
        """`tables` hold the features of the task's folds."""
        table = joined(tables)
        logits = self.trees.logits(table)
        correct = is_true(true_links(task, size), table.pairs)
        return TruthModel(
            self.trees, fit_logistic_with_offset(_basis(table, logits), logits, correct, _PENALTY)
        )

    def judge(
        self, entities: EntityFeatures, task: Task, shortlist: Shortlist, signs: FeatureMatrix
    ) -> Truth:
        table = truth_features(entities, task, shortlist, signs)
        logits = self.trees.logits(table)
        if self.correction is not None:
            logits = logits + _basis(table, logits) @ self.correction
        probability = probability_of(logits - CONTRAST_PENALTY * table.column("contrast"))
        rows = rows_of(task, shortlist.pairs, table.pairs)
        order = np.lexsort((-probability, -table.column("depth"), table.pairs[:, 0]))
        return Truth(
            np.where(rows < 0, shortlist.confidence, np.append(probability, 0)[rows]),
            Shortlist(table.pairs[order], probability[order]),
        )

    def to_json(self) -> dict[str, Any]:
        correction = None if self.correction is None else self.correction.tolist()
        return {"trees": self.trees.to_text(), "correction": correction}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "TruthModel":
        correction = saved["correction"]
        return cls(CrossFittedGbdt.from_text(saved["trees"]), correction and np.array(correction))


def true_links(task: Task, size: int) -> csr_array:
    return closure(matrix_of(unique_pairs(task.known, task.ancestry), size), DEEPEST)


def is_true(links: csr_array, pairs: Pairs) -> Flags:
    return cells(links, *pairs.T) > 0


def truth_features(
    entities: EntityFeatures, task: Task, shortlist: Shortlist, signs: FeatureMatrix
) -> FeatureMatrix:
    """A row for each class that a question's candidates make likely. `signs` are the candidates' features."""
    size, confidence = entities.size, shortlist.confidence
    direct = matrix_of(shortlist.pairs, size, confidence)
    total = direct.sum(axis=1)
    known = closure(matrix_of(task.ancestry, size), DEEPEST)
    above = (
        _with_likely_links(known, scale_rows(direct, 1 / np.maximum(total, 1)))
        if task.is_transitive
        else known
    )
    upward = csr_array(above.maximum(eye_array(size, dtype=np.float32)))
    mass = csr_array(direct @ upward)
    pairs = pairs_of(scale_rows(mass, 1 / np.maximum(total, 1e-6)) >= _FAINTEST)
    pairs = pairs[task.allows(pairs)]
    s, o = pairs.T

    def passed_up(values: Floats | Flags) -> Floats:
        return cells(csr_array(matrix_of(shortlist.pairs, size, values * 1.0) @ upward), s, o)

    rows = rows_of(task, shortlist.pairs, signs.pairs)
    votes, nearest, centre = (
        np.append(signs.column(n), 0)[rows] for n in ("votes", "nearest_example", "centre")
    )
    is_best = ranks_within(shortlist.pairs[:, 0], confidence) == 0

    def of_best(values: Floats) -> Floats:
        return np.bincount(shortlist.pairs[is_best, 0], values[is_best], size)[s]

    depth = above.sum(axis=1)[o]
    columns: Columns = {
        "mass": _log_odds(cells(mass, s, o)),
        "share": _log_odds(cells(mass, s, o) / np.maximum(total[s], 1e-6)),
        "direct": _log_odds(cells(direct, s, o)),
        "total": total[s],
        "best": of_best(confidence),
        "above_best": passed_up(is_best),
        "candidates_below": passed_up(np.ones(len(confidence))),
        "votes_below": passed_up(votes),
        "nearest_example": of_best(nearest),
        "best_centre": of_best(centre),
        "base_rate": np.log((known.sum(axis=0)[o] + 1) / (len(np.unique(known.nonzero()[0])) + 1)),
        "depth": depth,
        "is_top": depth < 0.5,
        "examples": np.full(len(s), np.round(np.log2(1 + len(task.known)) / 2)),
        "object_is_new": np.isin(o, task.subjects),
        "contrast_above": entities.contrasts.against(pairs, csr_array(known @ entities.contrasts.words)),
    }
    return matrix_from_columns(pairs, columns | _name_features(entities, pairs))


def _name_features(entities: EntityFeatures, pairs: Pairs) -> Columns:
    (s, o), senses = pairs.T, entities.senses
    ancestor = dots(entities.far_below, s, entities.far_above, o)
    kind_of = dots(entities.below, s, entities.above, o)
    covered = dots(entities.weighted_words, s, entities.words, o) / np.maximum(entities.word_weight[o], 1e-6)
    return {
        "ancestor": ancestor,
        "ancestor_lead": ancestor - dots(entities.far_below, o, entities.far_above, s),
        "kind_of": kind_of,
        "kind_of_gap": group_max(s, kind_of) - kind_of,
        "described": dots(entities.definition_embedding, s, entities.definition_embedding, o),
        "object_covered": covered,
        "ends_with": np.maximum(cells(entities.ends_with, s, o), cells(entities.core_ends_with, s, o)),
        "mentions": cells(entities.mentions, s, o),
        "genus": cells(entities.genus, s, o),
        "best_genus": np.where(entities.is_defined[s], entities.genus.max(axis=1).toarray()[s], -1),
        "wordnet_above": dots(senses.above, s, senses.own, o) * senses.is_entry[o],
        "contrast": entities.contrasts.between(pairs),
    }


def _with_likely_links(known: csr_array, likely: csr_array) -> csr_array:
    """Each class's ancestors: for certain by the known links, and in probability by the likely ones."""
    above, itself = known, eye_array(known.shape[0], dtype=np.float32)
    for _ in range(_STEPS_THROUGH_NEW_NAMES):
        reached = csr_array(likely @ above.maximum(itself))
        reached = reached * (reached >= _FAINTEST)
        above = known.maximum(reached).maximum((known @ reached).minimum(1))
    return csr_array(above)


def _log_odds(probability: Floats) -> Floats:
    return logit(np.clip(probability, 0.005, 0.995))


def _basis(table: FeatureMatrix, logits: Floats) -> Floats:
    # A large constant leaves the intercept all but free of the penalty.
    return np.column_stack([np.full(len(logits), 3.0), logits, table.columns(_CORRECTED_BY)])
