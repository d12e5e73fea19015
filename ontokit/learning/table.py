"""Candidate links with their features, for a group of tasks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ontokit.arrays import Flags, Floats, Ids, Pairs
from ontokit.learning.candidates import candidates
from ontokit.learning.features import Columns
from ontokit.learning.features.examples import example_features
from ontokit.learning.features.names import name_features
from ontokit.learning.known import Known
from ontokit.learning.precedents import Precedents
from ontokit.learning.profiles import Profiles
from ontokit.learning.roles import role_of
from ontokit.learning.task import Task

_QUESTIONS_AT_ONCE = 8192


@dataclass(frozen=True)
class Table:
    pairs: Pairs
    tasks: Ids  # each row's place in the group of tasks
    names: tuple[str, ...]
    values: Floats

    def __getitem__(self, rows: Flags | Ids) -> "Table":
        return Table(self.pairs[rows], self.tasks[rows], self.names, self.values[rows])

    def column(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]

    def columns(self, names: Sequence[str]) -> Floats:
        is_all = tuple(names) == self.names
        return self.values if is_all else self.values[:, [self.names.index(name) for name in names]]

    def with_columns(self, columns: Columns) -> "Table":
        extra = np.array(list(columns.values()), np.float32).T
        return Table(self.pairs, self.tasks, (*self.names, *columns), np.hstack([self.values, extra]))


def joined(tables: Sequence[Table]) -> Table:
    pairs, tasks, values = (
        np.concatenate([getattr(table, part) for table in tables]) for part in ("pairs", "tasks", "values")
    )
    return Table(pairs, tasks, tables[0].names, values)


def tables_for(profiles: Profiles, tasks: Sequence[Task], numbers: Sequence[int] = ()) -> Iterator[Table]:
    """A few thousand questions at a time, to bound memory."""
    for number, task in enumerate(tasks):
        known = Known(profiles, task)
        for subjects in np.array_split(task.subjects, 1 + len(task.subjects) // _QUESTIONS_AT_ONCE):
            precedents = Precedents(profiles, known, subjects)
            pairs = candidates(known, subjects, precedents)
            rows = np.searchsorted(subjects, pairs[:, 0])
            label = np.full(len(pairs), numbers[number] if numbers else number)
            yield Table(
                pairs, np.full(len(pairs), number), (), np.empty((len(pairs), 0), np.float32)
            ).with_columns(
                {"task": label, "role": np.full(len(pairs), role_of(task))}
                | name_features(known, pairs)
                | example_features(known, precedents, rows, pairs)
            )
