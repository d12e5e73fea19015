"""Two passes of trees: each candidate on its own, then the best few against their rivals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontokit.arrays import Flags, Floats, Ids, among, positions_in, ranks_within
from ontokit.learning.features.competition import competition_features, peers_of
from ontokit.learning.forest import Forest, grow
from ontokit.learning.shortlists import chance_of
from ontokit.learning.profiles import P, Profiles
from ontokit.learning.rehearsal import Rehearsal
from ontokit.learning.table import Table, joined, tables_for
from ontokit.learning.task import Task
from ontokit.progress import track

_FINALISTS = 10
_FIRST_FOLDS, _SECOND_FOLDS = int(P("F1", 3)), int(P("F2", 3))
_EASY_NEGATIVES_KEPT = P("NEG", 0.15)


@dataclass(frozen=True)
class Scored:
    table: Table
    logits: Floats


@dataclass(frozen=True)
class Practice:
    """A rehearsal's finalists, scored by trees that never saw their subjects."""

    rehearsal: Rehearsal
    scored: Scored
    correct: Flags


@dataclass(frozen=True)
class Ranker:
    first: Forest
    second: Forest

    def score(self, profiles: Profiles, tasks: Sequence[Task], numbers: Sequence[int] = ()) -> Scored:
        """`numbers` are the places that the tasks had in training, if those differ."""
        tables = track(tables_for(profiles, tasks, numbers), "ranking")
        table = _second_table(profiles, tasks, [_finalists(table, self.first.logits(table)) for table in tables])
        return Scored(table, _agreed(table, tasks, self.second.logits(table)))


def train_ranker(lessons: Sequence[tuple[Profiles, Rehearsal]], seed: int) -> tuple[Ranker, list[Practice]]:
    rehearsals = [rehearsal for _, rehearsal in lessons]
    tables = [joined(list(tables_for(profiles, r.tasks))) for profiles, r in track(lessons, "rehearsing")]
    first = _fit(tables, rehearsals, seed, count=_FIRST_FOLDS, trees=int(P("T1", 100)), rate=P("R1", 0.12), thinned=True)
    for number, (profiles, rehearsal) in enumerate(lessons):
        logits = first.logits(tables[number], _folds(tables[number], rehearsal.tasks, _FIRST_FOLDS))
        tables[number] = _second_table(profiles, rehearsal.tasks, [_finalists(tables[number], logits)])
    second = _fit(tables, rehearsals, seed, count=_SECOND_FOLDS, trees=int(P("T2", 100)), rate=P("R2", 0.06), thinned=False)
    practice = []
    for table, rehearsal in zip(tables, rehearsals, strict=True):
        logits = _agreed(table, rehearsal.tasks, second.logits(table, _folds(table, rehearsal.tasks, _SECOND_FOLDS)))
        judged = ~np.isin(table.pairs[:, 0], rehearsal.unanswered)
        practice.append(Practice(rehearsal, Scored(table[judged], logits[judged]), _correct(table, rehearsal)[judged]))
    return Ranker(first, second), practice


def _fit(
    tables: list[Table], rehearsals: list[Rehearsal], seed: int, *, count: int, trees: int, rate: float, thinned: bool
) -> Forest:
    random = np.random.default_rng(seed)
    parts = []
    for table, rehearsal in zip(tables, rehearsals, strict=True):
        correct = _correct(table, rehearsal)
        kept = np.where(correct | _is_hard(table), 1, _EASY_NEGATIVES_KEPT) if thinned else np.ones(len(correct))
        rows = (random.random(len(kept)) < kept) & ~np.isin(table.pairs[:, 0], rehearsal.unanswered)
        parts.append((table[rows], correct[rows], 1 / kept[rows], _folds(table, rehearsal.tasks, count)[rows]))
    chosen, *columns = zip(*parts, strict=True)
    return grow(joined(chosen), *map(np.concatenate, columns), count=count, trees=trees, rate=rate, seed=seed)


def _is_hard(table: Table) -> Flags:
    """Wrong answers that look right by some measure teach the most, so none is left out."""
    questions = _questions(table)
    tops = [ranks_within(questions, table.column(name)) < 2 for name in ("meaning", "ridge", "wording")]
    return np.any(tops, axis=0)


def _correct(table: Table, rehearsal: Rehearsal) -> Flags:
    hidden = enumerate(rehearsal.hidden)
    return np.any([(table.tasks == number) & among(table.pairs, pairs) for number, pairs in hidden], axis=0)


def _folds(table: Table, tasks: Sequence[Task], count: int) -> Ids:
    """By subject, so that no tree is judged on a question that it was trained on."""
    symmetric = np.array([task.symmetric for task in tasks])[table.tasks]
    return np.where(symmetric, table.pairs.min(axis=1), table.pairs[:, 0]) % count


def _questions(table: Table) -> Ids:
    return table.tasks << 32 | table.pairs[:, 0]


def _finalists(table: Table, logits: Floats) -> Scored:
    kept = ranks_within(_questions(table), logits) < _FINALISTS
    return Scored(table[kept], logits[kept])


def _second_table(profiles: Profiles, tasks: Sequence[Task], parts: Sequence[Scored]) -> Table:
    table = joined([part.table for part in parts])
    chance = chance_of(np.concatenate([part.logits for part in parts]))
    peers = peers_of(profiles, np.unique(np.concatenate([task.subjects for task in tasks])))
    return table.with_columns(competition_features(table.pairs, table.tasks, chance, peers))


def _agreed(table: Table, tasks: Sequence[Task], logits: Floats) -> Floats:
    """Both directions of a symmetric link get their mean."""
    for number, task in enumerate(tasks):
        if task.symmetric:
            rows = np.flatnonzero(table.tasks == number)
            mirror = positions_in(table.pairs[rows, ::-1], table.pairs[rows])
            logits[rows] = (logits[rows] + logits[np.where(mirror >= 0, rows[mirror], rows)]) / 2
    return logits
