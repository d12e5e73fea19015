"""Candidate links with their features, for a group of tasks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ontokit.arrays import Flags, Floats, Ids, Pairs
from ontokit.cores import pieces
from ontokit.learning.candidates import candidates
from ontokit.learning.features import Columns
from ontokit.learning.features.examples import example_features
from ontokit.learning.features.names import name_features
from ontokit.learning.features.roles import role_features
from ontokit.learning.known import Known
from ontokit.learning.precedents import Precedents
from ontokit.learning.profiles import Profiles
from ontokit.learning.roles import role_of
from ontokit.learning.task import Task

_QUESTIONS_AT_ONCE = 8192
_ROWS_IN_CACHE = 2048


@dataclass(frozen=True)
class Table:
    pairs: Pairs
    tasks: Ids  # each row's place in the group of tasks
    names: tuple[str, ...]
    values: Floats

    def __getitem__(self, rows: Flags | Ids) -> "Table":
        return Table(self.pairs[rows], self.tasks[rows], self.names, self.values[rows])

    @property
    def questions(self) -> Ids:
        return self.tasks << 32 | self.pairs[:, 0]

    def column(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]

    def columns(self, names: Sequence[str]) -> Floats:
        if tuple(names) == self.names:
            return self.values
        return self.values.take([self.names.index(name) for name in names], axis=1)

    def only(self, names: Iterable[str]) -> "Table":
        return Table(self.pairs, self.tasks, tuple(names), self.columns(tuple(names)))

    def with_columns(self, columns: Columns) -> "Table":
        extra = _side_by_side(columns)
        return Table(self.pairs, self.tasks, (*self.names, *columns), np.hstack([self.values, extra]))


def joined(tables: Sequence[Table]) -> Table:
    pairs, tasks, values = (
        np.concatenate([getattr(table, part) for table in tables]) for part in ("pairs", "tasks", "values")
    )
    return Table(pairs, tasks, tables[0].names, values)


def tables_for(
    profiles: Profiles, tasks: Sequence[Task], numbers: Sequence[int] = (), only: Flags | None = None
) -> Iterator[Table]:
    """A few thousand questions at a time, to bound memory.

    `numbers` are the places that the tasks had in training, if those differ. `only` flags whom to ask.
    """
    for number, task in enumerate(tasks):
        known = Known(profiles, task)
        asked = task.subjects if only is None else task.subjects[only[task.subjects]]
        for subjects in np.array_split(asked, 1 + len(asked) // _QUESTIONS_AT_ONCE):
            precedents = Precedents(profiles, known, subjects)
            pairs = candidates(known, subjects, precedents)
            ones = np.ones(len(pairs), np.int64)
            columns: Columns = {
                "task": ones * (numbers[number] if numbers else number),
                "role": ones * role_of(task),
            }
            columns |= name_features(known, pairs)
            if task.kind == "relations":
                columns |= role_features(role_of(task), columns)
            columns |= example_features(known, precedents, np.searchsorted(subjects, pairs[:, 0]), pairs)
            yield Table(pairs, ones * number, tuple(columns), _side_by_side(columns))


def _side_by_side(columns: Columns) -> Floats:
    values = list(columns.values())
    table = np.empty((len(values[0]), len(values)), np.float32)
    for rows in pieces(len(table), _ROWS_IN_CACHE):
        table[rows] = np.array([column[rows] for column in values], np.float32).T
    return table
