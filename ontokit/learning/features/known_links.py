"""A task's known links as matrices and indexes."""

from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Floats, unit
from ontokit.learning.features.candidate_index import CandidateIndex
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.sparse import (
    DEEPEST,
    closure,
    dots,
    idf,
    matrix_of,
    row_normalise,
    scale_columns,
    unit_rows,
)
from ontokit.learning.task import Task
from ontokit.models.neighbours import Neighbours
from ontokit.ontology.names import spaced

_USUAL_WORD = 0.2  # share of the subjects


class KnownLinks:
    def __init__(self, entities: EntityFeatures, task: Task) -> None:
        self.entities, self.task = entities, task
        pairs = task.both_ways(task.known)
        self.pairs = pairs[pairs[:, 0] != pairs[:, 1]]
        self.links = matrix_of(self.pairs, entities.size)
        self.reverse = csr_array(self.links.T)
        self.mean_links = row_normalise(self.links)
        self.hierarchy = self.links if task.is_transitive else matrix_of(task.hierarchy, entities.size)
        self.ancestors = closure(self.hierarchy, DEEPEST, decay=0.8)
        self.is_object = np.zeros(entities.size, np.float32)
        self.is_object[task.objects] = 1
        self.is_subject = np.zeros(entities.size, np.float32)
        self.is_subject[task.subjects] = 1
        self.answer_count = self.links.sum(axis=1)
        self.member_count = self.reverse.sum(axis=1)
        self.rejected = matrix_of(task.both_ways(task.rejected), entities.size)
        self.examples = np.flatnonzero(self.answer_count + self.rejected.sum(axis=1))
        self.used_objects = np.flatnonzero(self.member_count * self.is_object)

    @cached_property
    def example_index(self) -> Neighbours:
        return Neighbours(self.entities.joint_embedding, self.examples, len(self.task.subjects))

    @cached_property
    def candidate_index(self) -> CandidateIndex:
        candidate_indexes, task = self.entities.candidate_indexes, self.task
        if (key := task.objects.tobytes()) not in candidate_indexes:
            candidate_indexes[key] = CandidateIndex(self.entities, task.objects, len(task.subjects))
        candidate_indexes[key].search_for(task.subjects)
        return candidate_indexes[key]

    @cached_property
    def centrality(self) -> tuple[Floats, Floats, Floats]:
        """How near each name is to the questions' middle, how far above it, and how near the relation."""
        entities = self.entities
        asked = self.is_subject / max(len(self.task.subjects), 1)
        middle = unit(asked[None] @ entities.name_embedding)[0]
        relation = entities.embed([spaced(self.task.name)])[0] * (not self.task.is_placement)
        return (
            entities.name_embedding @ middle,
            entities.above @ (asked @ entities.below),
            entities.name_embedding @ relation,
        )

    @cached_property
    def member_centres(self) -> Floats:
        """The middle of each used object's known subjects; a last row of zeros is for the other objects."""
        centres = unit(self.reverse[self.used_objects] @ self.entities.joint_embedding)
        return np.vstack([centres, np.zeros((1, centres.shape[1]), np.float32)])

    @cached_property
    def centre_rows(self) -> np.ndarray:
        rows = np.full(self.entities.size, -1)
        rows[self.used_objects] = np.arange(len(self.used_objects))
        return rows

    @cached_property
    def centre_index(self) -> Neighbours:
        return Neighbours(self.member_centres, np.arange(len(self.used_objects)), len(self.task.subjects))

    @cached_property
    def parent_centres(self) -> Floats:
        """The mean meaning of each name's parents."""
        return row_normalise(self.hierarchy) @ self.entities.name_embedding

    @cached_property
    def companions(self) -> csr_array:
        """For each object, the other objects that its subjects have too, as a share of them."""
        return csr_array(row_normalise(self.reverse) @ self.links)

    @cached_property
    def by_trait(self) -> dict[str, tuple[csr_array, np.ndarray]]:
        """Per trait: how many examples with each value have each answer, and how many have the value."""
        tables = {}
        for name, values in self.entities.traits.items():
            pairs = np.column_stack([values[self.pairs[:, 0]], self.pairs[:, 1]])
            totals = np.bincount(values[self.examples], minlength=self.entities.size)
            tables[name] = matrix_of(pairs, self.entities.size), totals
        return tables

    @cached_property
    def word_surprise(self) -> tuple[csr_array, csr_array]:
        """Each name's words, by how surprising it is that an answer drops the word, or brings it in."""
        words = self.entities.words
        asked, answered = words[self.pairs[:, 0]], words[self.pairs[:, 1]]
        kept = (asked * answered).sum(axis=0)
        keeps = (kept + 0.4) / (asked.sum(axis=0) + 1)
        inherits = (kept + 0.6) / (answered.sum(axis=0) + 1)
        return scale_columns(words, -np.log1p(-keeps)), scale_columns(words, -np.log1p(-inherits))

    @cached_property
    def unit_words(self) -> csr_array:
        return unit_rows(self.entities.weighted_words)

    @cached_property
    def usual_cover(self) -> Floats:
        """How much of each object's name its known subjects have, on average."""
        subjects, objects = self.pairs.T
        covered = dots(self.entities.words, subjects, self.unit_words, objects)
        return np.bincount(objects, covered, self.entities.size) / np.maximum(self.member_count, 1)

    @cached_property
    def above_parts(self) -> csr_array:
        """The ancestors of the names that stand inside each name."""
        return csr_array((self.entities.parts > 0) @ self.ancestors)

    @cached_property
    def inherited_words(self) -> csr_array:
        return csr_array(self.ancestors @ self.entities.contrasts.words)

    @cached_property
    def above_endings(self) -> csr_array:
        return csr_array((self.entities.core_ends_with * (self.entities.parts > 0)) @ self.ancestors)

    @cached_property
    def above_genus(self) -> csr_array:
        return csr_array(self.entities.genus @ self.ancestors)

    @cached_property
    def lineage(self) -> Floats:
        """The mean parent vector of each class's ancestors, the near ones counting most."""
        return row_normalise(self.ancestors) @ self.entities.far_above

    @cached_property
    def member_words(self) -> csr_array:
        """The words that set each object's known subjects apart, in their names and definitions."""
        words = self.entities.all_words
        usual = row_normalise(self.reverse) @ words
        usual = usual * (usual >= _USUAL_WORD)
        return unit_rows(scale_columns(usual, idf(words)))

    def allowed(self, matrix: csr_array) -> csr_array:
        """The matrix without the columns of entities that may not be answers."""
        return scale_columns(csr_array(matrix), self.is_object)
