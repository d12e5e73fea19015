"""Three passes: the shipped prior, this ontology's trees, then each question's best few as rivals."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Flags, Floats, Ids, among, positions_in, ranks_within
from ontokit.learning.evidence import SIGNS
from ontokit.learning.features.competition import competition_features, peers_of
from ontokit.learning.forest import Forest, Growth, grow
from ontokit.learning.linear import Line, fit_line
from ontokit.learning.profiles import Profiles
from ontokit.learning.rehearsal import Rehearsal
from ontokit.learning.shortlists import chance_of
from ontokit.learning.table import Table, joined, tables_for
from ontokit.learning.task import Task
from ontokit.progress import track

Lessons = Sequence[tuple[Profiles, Rehearsal]]

_FINALISTS = 10
_HARD_NEGATIVES = 6  # per question; all of these are trained on, and a share of the rest
_EASY_NEGATIVES_KEPT = 0.1
_GROWTHS = (Growth(folds=3, trees=100, rate=0.12), Growth(folds=3, trees=60, rate=0.1))


@dataclass(frozen=True)
class Scored:
    table: Table
    logits: Floats


@dataclass(frozen=True)
class Practice:
    """A rehearsal's finalists, scored by models that never saw their subjects."""

    rehearsal: Rehearsal
    scored: Scored
    correct: Flags

    def without(self, subjects: Ids) -> "Practice":
        rows = ~np.isin(self.scored.table.pairs[:, 0], subjects)
        return Practice(
            self.rehearsal, Scored(self.scored.table[rows], self.scored.logits[rows]), self.correct[rows]
        )


@dataclass(frozen=True)
class Ranker:
    prior: Forest | None  # None in the prior itself
    first: Forest
    second: Forest
    line: Line

    def score(self, profiles: Profiles, tasks: Sequence[Task], numbers: Sequence[int] = ()) -> Scored:
        finalists = self.finalists(tables_for(profiles, tasks, numbers))
        return self.compare(tasks, finalists, peers_of(profiles, tasks))

    def finalists(self, tables: Iterable[Table]) -> list[Scored]:
        tables = (_with_prior(table, self.prior) for table in track(tables, "ranking"))
        return [_finalists(table, self.first.logits(table)) for table in tables]

    def compare(self, tasks: Sequence[Task], finalists: Sequence[Scored], peers: csr_array) -> Scored:
        """Keeps only the features that explain an answer to a person, since there may be millions of rows."""
        parts = [Scored(table.only(SIGNS), self._final(table)) for table in _second_tables(finalists, peers)]
        table = joined([part.table for part in parts])
        return Scored(table, _agreed(table, tasks, np.concatenate([part.logits for part in parts])))

    def _final(self, table: Table, folds: Ids | None = None) -> Floats:
        return (self.second.logits(table, folds) + self.line.logits(table, folds)) / 2

    def to_json(self) -> dict[str, Any]:
        forests = {"prior": self.prior, "first": self.first, "second": self.second}
        return {name: forest and forest.to_text() for name, forest in forests.items()} | {
            "line": asdict(self.line)
        }

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> "Ranker":
        prior, first, second = (
            saved[name] and Forest.from_text(saved[name]) for name in ("prior", "first", "second")
        )
        return cls(prior, first, second, Line(**saved["line"]))


def train_ranker(
    lessons: Lessons, prior: Forest | None, seed: int, growths: tuple[Growth, Growth] = _GROWTHS
) -> tuple[Ranker, list[Practice]]:
    sheets = [
        _Sheet(
            rehearsal,
            _with_prior(joined(list(tables_for(profiles, rehearsal.tasks))), prior),
            growths[0].folds,
        )
        for profiles, rehearsal in track(lessons, "rehearsing")
    ]
    first = grow(*_sample(sheets, np.random.default_rng(seed)), growths[0], seed)
    for number, (profiles, rehearsal) in enumerate(lessons):
        finalists = _finalists(sheets[number].table, first.logits(sheets[number].table, sheets[number].folds))
        [table] = _second_tables([finalists], peers_of(profiles, rehearsal.tasks))
        sheets[number] = _Sheet(rehearsal, table, growths[1].folds)
    table, correct, weights, folds = _sample(sheets, None)
    second = grow(table, correct, weights, folds, growths[1], seed)
    ranker = Ranker(prior, first, second, fit_line(table, correct, folds, growths[1].folds))
    practice = []
    for sheet in sheets:
        logits = _agreed(sheet.table, sheet.rehearsal.tasks, ranker._final(sheet.table, sheet.folds))
        marked = Practice(sheet.rehearsal, Scored(sheet.table, logits), sheet.correct)
        practice.append(marked.without(sheet.rehearsal.unanswered))
    return ranker, practice


class _Sheet:
    """A rehearsal's candidates, marked."""

    def __init__(self, rehearsal: Rehearsal, table: Table, folds: int) -> None:
        self.rehearsal, self.table = rehearsal, table
        found = [
            (table.tasks == task) & among(table.pairs, pairs) for task, pairs in enumerate(rehearsal.hidden)
        ]
        self.correct = np.any(found, axis=0)
        self.is_judged = ~np.isin(table.pairs[:, 0], rehearsal.unanswered)
        # By subject, so that no model is judged on a question that it was trained on.
        symmetric = np.array([task.symmetric for task in rehearsal.tasks])[table.tasks]
        self.folds = np.where(symmetric, table.pairs.min(axis=1), table.pairs[:, 0]) % folds
        if rehearsal.fold is not None:
            self.folds[:] = rehearsal.fold


def _sample(
    sheets: Sequence[_Sheet], thinning: np.random.Generator | None
) -> tuple[Table, Flags, Floats, Ids]:
    """Training rows with their answers, weights and folds. Thinning keeps mistakes that look right."""
    parts = []
    for sheet in sheets:
        table, rows, share = sheet.table, sheet.is_judged, np.ones(len(sheet.correct))
        if thinning:
            looks = table.columns(["prior"] if "prior" in table.names else ["meaning", "votes"]).sum(axis=1)
            share[~sheet.correct & (ranks_within(table.questions, looks) >= _HARD_NEGATIVES)] = (
                _EASY_NEGATIVES_KEPT
            )
            rows = rows & (thinning.random(len(share)) < share)
        parts.append((table[rows], sheet.correct[rows], 1 / share[rows], sheet.folds[rows]))
    tables, correct, weights, folds = zip(*parts, strict=True)
    return joined(tables), np.concatenate(correct), np.concatenate(weights), np.concatenate(folds)


def _with_prior(table: Table, prior: Forest | None) -> Table:
    return table.with_columns({"prior": prior.logits(table)}) if prior else table


def _finalists(table: Table, logits: Floats) -> Scored:
    kept = ranks_within(table.questions, logits) < _FINALISTS
    return Scored(table[kept], logits[kept])


def _second_tables(parts: Sequence[Scored], peers: csr_array) -> Iterator[Table]:
    every = joined([part.table.only(()) for part in parts])
    chance = chance_of(np.concatenate([part.logits for part in parts]))
    columns = competition_features(every.pairs, every.tasks, chance, peers)
    ends = np.cumsum([0, *(len(part.logits) for part in parts)])
    for part, (start, end) in zip(parts, pairwise(ends), strict=True):
        yield part.table.with_columns({name: values[start:end] for name, values in columns.items()})


def _agreed(table: Table, tasks: Sequence[Task], logits: Floats) -> Floats:
    """Both directions of a symmetric link get their mean."""
    for number, task in enumerate(tasks):
        if task.symmetric:
            rows = np.flatnonzero(table.tasks == number)
            mirror = positions_in(table.pairs[rows, ::-1], table.pairs[rows])
            logits[rows] = (logits[rows] + logits[np.where(mirror >= 0, rows[mirror], rows)]) / 2
    return logits
