"""A task's known links as matrices and indexes."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Floats, unit
from ontokit.learning.profiles import Profiles
from ontokit.learning.shelf import Shelf
from ontokit.learning.sparse import closure, dots, matrix_of, scale_columns, shares, unit_rows
from ontokit.learning.task import Task
from ontokit.models.neighbours import Neighbours
from ontokit.ontology.names import spaced

_DEEPEST = 16  # steps of a hierarchy that are followed


class Known:
    def __init__(self, profiles: Profiles, task: Task) -> None:
        self.profiles, self.task = profiles, task
        pairs = task.both_ways(task.known)
        self.pairs = pairs[pairs[:, 0] != pairs[:, 1]]
        self.links = matrix_of(self.pairs, profiles.size)
        self.reverse = csr_array(self.links.T)
        self.mean_links = shares(self.links)
        self.hierarchy = self.links if task.kind == "taxonomy" else matrix_of(task.hierarchy, profiles.size)
        self.ancestors = closure(self.hierarchy, _DEEPEST, decay=0.8)
        self.is_object = np.zeros(profiles.size, np.float32)
        self.is_object[task.objects] = 1
        self.is_subject = np.zeros(profiles.size, np.float32)
        self.is_subject[task.subjects] = 1
        self.answer_count = self.links.sum(axis=1)
        self.member_count = self.reverse.sum(axis=1)
        self.rejected = matrix_of(task.both_ways(task.rejected), profiles.size)
        self.examples = np.flatnonzero(self.answer_count + self.rejected.sum(axis=1))
        self.used_objects = np.flatnonzero(self.member_count * self.is_object)

    @cached_property
    def example_index(self) -> Neighbours:
        return Neighbours(self.profiles.likeness, self.examples, len(self.task.subjects))

    @cached_property
    def shelf(self) -> Shelf:
        shelves, task = self.profiles.shelves, self.task
        if (key := task.objects.tobytes()) not in shelves:
            shelves[key] = Shelf(self.profiles, task.objects, len(task.subjects))
        shelves[key].search_for(task.subjects)
        return shelves[key]

    @cached_property
    def standing(self) -> tuple[Floats, Floats, Floats]:
        """How near each name is to the questions' middle, how far above it, and how near the relation."""
        profiles = self.profiles
        asked = self.is_subject / max(len(self.task.subjects), 1)
        middle = unit(asked[None] @ profiles.meaning)[0]
        relation = profiles.embed([spaced(self.task.name)])[0] * (self.task.kind == "relations")
        return (
            profiles.meaning @ middle,
            profiles.above @ (asked @ profiles.below),
            profiles.meaning @ relation,
        )

    @cached_property
    def member_centres(self) -> Floats:
        """The middle of each used object's known subjects; a last row of zeros is for the other objects."""
        centres = unit(self.reverse[self.used_objects] @ self.profiles.likeness)
        return np.vstack([centres, np.zeros((1, centres.shape[1]), np.float32)])

    @cached_property
    def centre_rows(self) -> np.ndarray:
        rows = np.full(self.profiles.size, -1)
        rows[self.used_objects] = np.arange(len(self.used_objects))
        return rows

    @cached_property
    def centre_index(self) -> Neighbours:
        return Neighbours(self.member_centres, np.arange(len(self.used_objects)), len(self.task.subjects))

    @cached_property
    def parent_centres(self) -> Floats:
        """The mean meaning of each name's parents."""
        return shares(self.hierarchy) @ self.profiles.meaning

    @cached_property
    def companions(self) -> csr_array:
        """For each object, the other objects that its subjects have too, as a share of them."""
        return csr_array(shares(self.reverse) @ self.links)

    @cached_property
    def by_trait(self) -> dict[str, tuple[csr_array, np.ndarray]]:
        """Per trait: how many examples with each value have each answer, and how many have the value."""
        tables = {}
        for name, values in self.profiles.traits.items():
            pairs = np.column_stack([values[self.pairs[:, 0]], self.pairs[:, 1]])
            totals = np.bincount(values[self.examples], minlength=self.profiles.size)
            tables[name] = matrix_of(pairs, self.profiles.size), totals
        return tables

    @cached_property
    def word_habits(self) -> tuple[csr_array, csr_array]:
        """Each name's words, by how surprising it is that an answer drops the word, or brings it in."""
        words = self.profiles.words
        asked, answered = words[self.pairs[:, 0]], words[self.pairs[:, 1]]
        kept = (asked * answered).sum(axis=0)
        keeps = (kept + 0.4) / (asked.sum(axis=0) + 1)
        inherits = (kept + 0.6) / (answered.sum(axis=0) + 1)
        return scale_columns(words, -np.log1p(-keeps)), scale_columns(words, -np.log1p(-inherits))

    @cached_property
    def unit_words(self) -> csr_array:
        return unit_rows(self.profiles.weighted_words)

    @cached_property
    def usual_cover(self) -> Floats:
        """How much of each object's name its known subjects have, on average."""
        subjects, objects = self.pairs.T
        covered = dots(self.profiles.words, subjects, self.unit_words, objects)
        return np.bincount(objects, covered, self.profiles.size) / np.maximum(self.member_count, 1)

    def allowed(self, matrix: csr_array) -> csr_array:
        """The matrix without the columns of entities that may not be answers."""
        return scale_columns(csr_array(matrix), self.is_object)
