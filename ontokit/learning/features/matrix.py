"""Candidate links with their features, for a group of tasks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ontokit.arrays import Flags, Floats, Ids, Pairs
from ontokit.cores import pieces
from ontokit.learning.features import Columns
from ontokit.learning.features.candidates import candidates
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.examples import NeighbourVotes, example_features
from ontokit.learning.features.known_links import KnownLinks
from ontokit.learning.features.lexical import name_features, role_features
from ontokit.learning.features.patterns import pattern_features
from ontokit.learning.task import Task

_QUESTIONS_AT_ONCE = 8192
_ROWS_IN_CACHE = 2048


@dataclass(frozen=True)
class FeatureMatrix:
    pairs: Pairs
    tasks: Ids  # each row's place in the group of tasks
    names: tuple[str, ...]
    values: Floats

    def __getitem__(self, rows: Flags | Ids) -> "FeatureMatrix":
        return FeatureMatrix(self.pairs[rows], self.tasks[rows], self.names, self.values[rows])

    @property
    def questions(self) -> Ids:
        return self.tasks << 32 | self.pairs[:, 0]

    def column(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]

    def columns(self, names: Sequence[str]) -> Floats:
        if tuple(names) == self.names:
            return self.values
        return self.values.take([self.names.index(name) for name in names], axis=1)

    def only(self, names: Iterable[str]) -> "FeatureMatrix":
        return FeatureMatrix(self.pairs, self.tasks, tuple(names), self.columns(tuple(names)))

    def with_columns(self, columns: Columns) -> "FeatureMatrix":
        extra = _side_by_side(columns)
        return FeatureMatrix(self.pairs, self.tasks, (*self.names, *columns), np.hstack([self.values, extra]))


def matrix_from_columns(pairs: Pairs, columns: Columns, task: int = 0) -> FeatureMatrix:
    return FeatureMatrix(pairs, np.full(len(pairs), task), tuple(columns), _side_by_side(columns))


def joined(tables: Sequence[FeatureMatrix]) -> FeatureMatrix:
    pairs, tasks, values = (
        np.concatenate([getattr(table, part) for table in tables]) for part in ("pairs", "tasks", "values")
    )
    return FeatureMatrix(pairs, tasks, tables[0].names, values)


def feature_matrices(
    entities: EntityFeatures, tasks: Sequence[Task], numbers: Sequence[int] = (), only: Flags | None = None
) -> Iterator[FeatureMatrix]:
    """A few thousand questions at a time, to bound memory.

    `numbers` are the places that the tasks had in training, if those differ. `only` flags whom to ask.
    """
    for number, task in enumerate(tasks):
        known = KnownLinks(entities, task)
        asked = task.subjects if only is None else task.subjects[only[task.subjects]]
        for subjects in np.array_split(asked, 1 + len(asked) // _QUESTIONS_AT_ONCE):
            neighbours = NeighbourVotes(entities, known, subjects)
            pairs = candidates(known, subjects, neighbours)
            ones = np.ones(len(pairs), np.int64)
            columns: Columns = {
                "task": ones * (numbers[number] if numbers else number),
                "is_placement": ones * task.is_placement,
                "familiar": ones * entities.is_familiar,
                "role": ones * task.role,
            }
            columns |= name_features(known, pairs) | pattern_features(known, pairs)
            if not task.is_placement:
                columns |= role_features(task.role, columns)
            columns |= example_features(known, neighbours, np.searchsorted(subjects, pairs[:, 0]), pairs)
            yield matrix_from_columns(pairs, columns, number)


def _side_by_side(columns: Columns) -> Floats:
    values = list(columns.values())
    table = np.empty((len(values[0]), len(values)), np.float32)
    for rows in pieces(len(table), _ROWS_IN_CACHE):
        table[rows] = np.array([column[rows] for column in values], np.float32).T
    return table
