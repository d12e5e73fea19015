"""The answers as a challenge submission: thresholded for the best F1, with names as they were given."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from rdflib import RDF, URIRef

from ontokit.arrays import Pairs, among, unique_pairs
from ontokit.formats.json_rows import submission
from ontokit.learning import Task, TaxonomyTask, TypingTask
from ontokit.ontology.exact_text import ExactTexts, RowId
from ontokit.ontology.records import Status
from ontokit.pipeline.scope import EntityMasks
from ontokit.pipeline.selection import Answers


class Predictions:
    def __init__(self, masks: EntityMasks, answers: Sequence[Answers]) -> None:
        self._scope, self._index = masks.scope, masks.index
        self._exact = ExactTexts(masks.ontology.graph)
        self._answers = {found.ranking.task.predicate: found for found in answers}
        inside = {*self._scope.names, *self._scope.own}
        self._is_inside = np.array([iri in inside for iri in masks.index.iris], bool)

    def of(self, tasks: Sequence[Task], extracted: tuple[list[str], list[str]] | None) -> Any:
        parts: dict[str, Any] = {}
        for task in tasks:
            if isinstance(task, TypingTask):
                parts["typings"] = list(self._typings(task))
            elif isinstance(task, TaxonomyTask):
                parts["taxonomy"] = self._links(task)
            else:
                parts.setdefault("relations", []).extend((a, task.name, b) for a, b in self._links(task))
        return submission(extracted=extracted, **parts) if parts or extracted else []

    def _name(self, entity: int) -> str:
        iri = self._index.iris[entity]
        return self._scope.names.get(iri) or self._exact.of(iri, self._index.names[entity])

    def _learned(self, predicate: URIRef) -> Pairs:
        if (found := self._answers.get(predicate)) is None:
            return self._index.known(predicate)[:0]
        ranking = found.ranking
        is_chosen = ranking.shortlist.confidence >= ranking.threshold
        is_chosen[found.rows(Status.BLOCKED)] = False
        pairs = ranking.shortlist.pairs
        return pairs[is_chosen & ~among(pairs, ranking.task.rejected)]

    def _links(self, task: Task) -> list[tuple[str, str]]:
        given = self._index.stated(task.predicate)
        pairs = unique_pairs(given[self._is_inside[given].all(axis=1)], self._learned(task.predicate))
        if task.symmetric:
            pairs = pairs[(pairs[:, 0] <= pairs[:, 1]) | ~among(pairs[:, ::-1], pairs)]
        return [(self._name(subject), self._name(target)) for subject, target in pairs.tolist()]

    def _typings(self, task: Task) -> Iterator[tuple[RowId | None, str, list[str]]]:
        index = self._index
        choices = [
            _by_subject(self._learned(RDF.type)),
            _by_subject(index.stated(RDF.type)),
            self._best_types(),
        ]
        rows = list(self._scope.term_rows)
        named = {iri for _, _, iri in rows}
        unnamed = (entity for entity in task.subjects.tolist() if index.iris[entity] not in named)
        rows += [(None, self._name(entity), index.iris[entity]) for entity in unnamed]
        for row_id, name, iri in sorted(rows, key=lambda row: (len(str(row[0])), str(row[0]), row[1])):
            types = next((found[index.ids[iri]] for found in choices if index.ids[iri] in found), [])
            yield row_id, name, [self._name(entity) for entity in types]

    def _best_types(self) -> dict[int, list[int]]:
        if (found := self._answers.get(RDF.type)) is None:
            return {}
        pairs = found.ranking.shortlist.pairs
        is_blocked = np.isin(np.arange(len(pairs)), found.rows(Status.BLOCKED))
        pairs = pairs[np.argsort(is_blocked, kind="stable")]
        return _by_subject(pairs[np.unique(pairs[:, 0], return_index=True)[1]])


def _by_subject(pairs: Pairs) -> dict[int, list[int]]:
    found = defaultdict(list)
    for subject, target in pairs.tolist():
        found[subject].append(target)
    return found
