"""Turn what INPUT holds into tasks: for each predicate, whom to ask about and what may be answered."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from rdflib import RDF, URIRef

from ontokit.arrays import as_pairs
from ontokit.errors import InputError
from ontokit.learning import Task, TaxonomyTask, TypingTask
from ontokit.pipeline.relations import relation_tasks
from ontokit.pipeline.standing import Standing
from ontokit.review import rejected_links
from ontokit.settings import TaskName

# What documents state, by predicate and then by pair: how surely, from 0 to 1.
Stated = Mapping[URIRef, Mapping[tuple[int, int], float]]

_NOTHING_TO_ASK = {
    "types": ("terms to type", "Give rows with a term and no types."),
    "taxonomy": ("classes to place", "Give a list of class names."),
    "relations": ("relation to look for between its names", "Name some with --relations, or give examples."),
}


class Questions:
    def __init__(self, standing: Standing, stated: Stated) -> None:
        self._standing, self._stated = standing, stated
        self._index, self._asked = standing.index, standing.material.asked
        self._hierarchy = standing.material.adopter.hierarchy
        self._stated_relations = [link for link in stated if link not in (RDF.type, self._hierarchy)]
        self._rejected = set().union(*map(rejected_links, standing.material.graphs))

    def tasks(
        self, wanted: tuple[TaskName, ...], *, source: str | None = None, to_save: bool = False
    ) -> list[Task]:
        """The tasks named, or else those that the input calls for. A model `to_save` needs no questions."""
        kinds = wanted or self._inferred()
        if to_save and not kinds:
            kinds = [task.kind for task in (*self._typing(), *self._taxonomy()) if len(task.known)]
        # An ontology or a text may simply have nothing left to ask about.
        needs_questions = wanted and not (
            self._asked.own or self._asked.matches or "text" in wanted or to_save
        )
        makers = {"types": self._typing, "taxonomy": self._taxonomy, "relations": self._relations}
        tasks = []
        for kind in (kind for kind in makers if kind in kinds):
            found = [self._completed(task) for task in makers[kind]()]
            if needs_questions and not any(len(task.subjects) for task in found):
                missing, remedy = _NOTHING_TO_ASK[kind]
                raise InputError(f"--task {kind} finds no {missing}", remedy, path=source)
            tasks += found
        return tasks

    def _inferred(self) -> list[str]:
        asked, standing = self._asked, self._standing
        has_terms = standing.is_untyped.any()
        has_relations = bool(asked.listed_relations or asked.row_relations or self._stated_relations)
        has_hierarchy = len(self._index.known(self._hierarchy)) or self._stated
        # A list of classes that comes with nothing but relations is there for those.
        is_for_relations = has_relations and not (has_terms or has_hierarchy)
        has_classes = (
            (standing.is_listed_class.any() and not is_for_relations)
            or (asked.has_taxonomy_rows and not asked.is_scoped and standing.is_named.any())
            or (standing.is_own & standing.is_unplaced).any()
        )
        wanted = {"types": has_terms, "taxonomy": has_classes, "relations": has_relations}
        return [kind for kind, is_wanted in wanted.items() if is_wanted]

    def _typing(self) -> list[Task]:
        standing, known = self._standing, self._index.known(RDF.type)
        known = known[self._index.is_individual[known[:, 0]] & standing.is_entity[known].all(axis=1)]
        subjects, objects = np.flatnonzero(standing.is_untyped), np.flatnonzero(standing.is_live_class)
        return [TypingTask(RDF.type, "type", subjects, objects, known)]

    def _taxonomy(self) -> list[Task]:
        standing = self._standing
        if standing.material.host is not None:
            # A new branch needs a place in the ontology as much as a new leaf does.
            is_asked = standing.is_listed_class | (standing.is_named & standing.is_root)
        else:
            is_asked = standing.is_listed_class if standing.is_listed_class.any() else standing.is_named
            is_asked = is_asked if self._asked.is_scoped else is_asked & ~standing.is_root
        # What the ontology had is only asked about if it has no place yet.
        is_asked = is_asked & ~standing.is_extended & ~standing.is_own
        is_asked |= (standing.is_named | standing.is_own) & standing.is_unplaced
        subjects = np.flatnonzero(standing.is_placeable & is_asked)
        objects = np.flatnonzero(standing.is_placeable & standing.is_answer)
        known = self._index.known(self._hierarchy)
        return [TaxonomyTask(self._hierarchy, "parent", subjects, objects, known)]

    def _relations(self) -> list[Task]:
        return relation_tasks(self._standing, self._stated_relations)

    def _completed(self, task: Task) -> Task:
        """Add what every task has: the hierarchy, a curator's rejections, and what documents state."""
        ids = self._index.ids
        rejected = sorted(
            (ids[link.subject], ids[link.object])
            for link in self._rejected
            if link.predicate == task.predicate and link.subject in ids and link.object in ids
        )
        stated = self._stated.get(task.predicate, {})
        ends = as_pairs(list(stated))
        return replace(
            task,
            subjects=np.union1d(task.subjects, ends[:, 0]),
            objects=np.union1d(task.objects, ends[:, 1]),
            hierarchy=self._index.known(self._hierarchy),
            rejected=as_pairs(rejected),
            stated=stated,
        )
