"""Turn what INPUT holds into tasks: for each predicate, whom to ask about and what may be answered."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np
from rdflib import OWL, RDF, RDFS, SKOS, URIRef
from rdflib.term import Node

from ontokit.arrays import Flags, Pairs, as_pairs
from ontokit.errors import InputError
from ontokit.graph.forms import kind_of
from ontokit.graph.lists import USUAL_NAMES
from ontokit.graph.names import Kind
from ontokit.graph.view import View
from ontokit.graph.vocabulary import ANNOTATION_RELATIONS, HIERARCHIES, OK, SYMMETRIC, is_reserved
from ontokit.learning.task import Task
from ontokit.pipeline.matching import is_bookkeeping
from ontokit.pipeline.material import Material
from ontokit.review import rejected_links
from ontokit.settings import TaskName

# What documents state, by predicate and then by pair: how surely, from 0 to 1.
Stated = Mapping[URIRef, Mapping[tuple[int, int], float]]

_BETWEEN_CLASSES = (OWL.equivalentClass, OWL.disjointWith)
# OWL 1 files put the operators on the named class itself.
_DEFINING = (
    OWL.equivalentClass,
    OWL.disjointUnionOf,
    OWL.intersectionOf,
    OWL.unionOf,
    OWL.complementOf,
    OWL.oneOf,
)
_NOTHING_TO_ASK = {
    "types": ("terms to type", "Give rows with a term and no types."),
    "taxonomy": ("classes to place", "Give a list of class names."),
    "relations": ("relation to look for between its names", "Name some with --relations, or give examples."),
}


class Questions:
    def __init__(self, material: Material, view: View, stated: Stated) -> None:
        self.material, self.asked, self.view, self.stated = material, material.asked, view, stated
        self.hierarchy = material.adopter.hierarchy
        records = {node for mark in (OK.documentId, OK.software) for node in self._subjects_of(mark)}
        self.is_entity = np.array([not is_bookkeeping(iri) for iri in view.iris], bool) & ~self._flags(
            records
        )
        self.is_live = self.is_entity & ~view.is_deprecated
        self.is_named, self.is_listed = self._flags(self.asked.names), self._flags(self.asked.listed)
        self.is_own = self._flags(self.asked.own)
        self.is_answer = self.is_live & ~self._flags(material.outsiders)
        self.rejected = set().union(*map(rejected_links, material.graphs))

    def tasks(
        self, wanted: tuple[TaskName, ...], *, source: str | None = None, to_save: bool = False
    ) -> list[Task]:
        """The tasks named, or else those that the input calls for. A model `to_save` needs no questions."""
        kinds = [kind for kind in wanted if kind != "text"] if wanted else self._inferred()
        if to_save and not wanted and not kinds:
            kinds = [task.kind for task in (*self._typing(), *self._taxonomy()) if len(task.known)]
        tasks = []
        for kind in (kind for kind in _NOTHING_TO_ASK if kind in kinds):
            makers = {"types": self._typing, "taxonomy": self._taxonomy, "relations": self._relations}
            found = [self._completed(task) for task in makers[kind]()]
            has_material = self.asked.own or self.asked.matches or "text" in wanted or to_save
            if wanted and not has_material and not any(len(task.subjects) for task in found):
                missing, remedy = _NOTHING_TO_ASK[kind]
                raise InputError(f"--task {kind} finds no {missing}", remedy, path=source)
            tasks += found
        return tasks

    def _inferred(self) -> list[str]:
        asked, view = self.asked, self.view
        has_relations = bool(asked.listed_relations or asked.row_relations or self._stated_relations)
        has_terms = self.untyped.any()
        # A list of classes that comes with nothing but relations is there for those.
        has_hierarchy = len(view.known(self.hierarchy)) or self.stated
        is_for_relations = has_relations and not (has_terms or has_hierarchy)
        has_classes = (self.is_listed & view.is_class).any() and not is_for_relations
        has_rows = asked.has_taxonomy_rows and not asked.is_scoped and self.is_named.any()
        wanted = {
            "types": has_terms,
            "taxonomy": has_classes or has_rows or (self.is_own & self._is_unplaced).any(),
            "relations": has_relations,
        }
        return [kind for kind, is_wanted in wanted.items() if is_wanted]

    @cached_property
    def untyped(self) -> Flags:
        """The terms to type."""
        typed = (
            node
            for graph in self.material.graphs
            for node, kind in graph.subject_objects(RDF.type)
            if isinstance(kind, URIRef) and not is_reserved(kind)
        )
        is_open = self.is_own & ~self._flags(typed) if self.is_own.any() else self.is_own
        is_term = self._flags(iri for _, _, iri in self.asked.term_rows)
        return self.is_live & self.view.is_individual & (is_term | is_open)

    @property
    def types(self) -> Flags:
        return self.is_live & self.view.is_class

    def _typing(self) -> list[Task]:
        known = self.view.known(RDF.type)
        known = known[self.view.is_individual[known[:, 0]] & self.is_entity[known].all(axis=1)]
        return [
            Task("types", RDF.type, "type", np.flatnonzero(self.untyped), np.flatnonzero(self.types), known)
        ]

    @cached_property
    def _is_root(self) -> Flags:
        """Whether a class has children and no parent."""
        has_parent, has_child = self._ends(self.view.stated(self.hierarchy))
        return has_child & ~has_parent

    @cached_property
    def _is_unplaced(self) -> Flags:
        """Whether nothing says where a class belongs."""
        placed = [node for link in (*_DEFINING, SKOS.topConceptOf) for node in self._subjects_of(link)]
        for graph in self.material.graphs:
            placed += [*graph.objects(None, OWL.equivalentClass), *graph.objects(None, SKOS.hasTopConcept)]
            for union in graph.objects(None, OWL.disjointUnionOf):
                placed += graph.items(union)
        is_linked = np.any(
            [end for link in HIERARCHIES for end in self._ends(self.view.stated(link))], axis=0
        )
        return self._is_placeable & ~is_linked & ~self._flags(placed) & ~self._is_stub

    @cached_property
    def _is_placeable(self) -> Flags:
        is_concept = self._flags(n for g in self.material.graphs for n in g.subjects(RDF.type, SKOS.Concept))
        is_concept |= np.any(self._ends(self.view.stated(SKOS.broader)), axis=0)
        is_class = np.any(self._ends(self.view.stated(RDFS.subClassOf)), axis=0)
        return self.types & (is_concept if self.material.adopter.is_skos else is_class | ~is_concept)

    @property
    def _is_stub(self) -> Flags:
        """A class that is described elsewhere, and declared here only because it is mentioned."""
        adopter = self.material.adopter
        labelled = adopter.matcher.labels.all
        if not self.material.unresolved and 2 * len(labelled) < len(adopter.matcher.kinds):
            return self._flags(())
        bare = (iri for iri in self.asked.own if iri not in labelled)
        return self._flags(
            iri for iri in bare if iri[-3:].isdigit() or not str.startswith(iri, adopter.minter.base)
        )

    def _taxonomy(self) -> list[Task]:
        asked = self.asked
        is_listed = self.is_listed & self.view.is_class
        if self.material.host is not None:
            # A new branch needs a place in the ontology as much as a new leaf does.
            is_subject = is_listed | (self.is_named & self._is_root)
        else:
            is_subject = is_listed if is_listed.any() else self.is_named
            is_subject = is_subject if asked.is_scoped else is_subject & ~self._is_root
        # What the ontology had is only asked about if it has no place yet.
        is_subject = is_subject & ~self._flags(self.material.extended) & ~self.is_own
        is_subject |= (self.is_named | self.is_own) & self._is_unplaced
        subjects, objects = (
            np.flatnonzero(self._is_placeable & flags) for flags in (is_subject, self.is_answer)
        )
        return [
            Task("taxonomy", self.hierarchy, "parent", subjects, objects, self.view.known(self.hierarchy))
        ]

    @property
    def _stated_relations(self) -> list[URIRef]:
        return [predicate for predicate in self.stated if predicate not in (RDF.type, self.hierarchy)]

    def _relations(self) -> list[Task]:
        asked, labels = self.asked, self.material.adopter.matcher.labels
        names = dict(asked.listed_relations or asked.row_relations)
        if not names and not self._stated_relations:
            names = {
                link: USUAL_NAMES.get(link) or labels[link]
                for link in self.view.links
                if self._is_relation(link)
            }
        tasks = [self._relation(predicate, name) for predicate, name in sorted(names.items(), key=_by_name)]
        if not asked.listed_relations:
            # With nothing but a few sentences to go by, only the names in them are asked about.
            nobody = np.flatnonzero([])
            given_names = {
                iri: name for (kind, name), iri in self.material.adopter.new.items() if kind is Kind.RELATION
            }
            for predicate in (link for link in self._stated_relations if link not in names):
                name = given_names.get(predicate) or USUAL_NAMES.get(predicate) or labels[predicate]
                tasks.append(replace(self._relation(predicate, name), subjects=nobody, objects=nobody))
        repeated = [task.name for task in tasks]
        return [
            t if repeated.count(t.name) == 1 else replace(t, name=f"{t.name} <{t.predicate}>") for t in tasks
        ]

    def _is_relation(self, predicate: URIRef) -> bool:
        if predicate in USUAL_NAMES or predicate == SKOS.related:
            return True
        return not is_bookkeeping(predicate) and kind_of(self.material.graphs, predicate) is Kind.RELATION

    def _relation(self, predicate: URIRef, name: str) -> Task:
        view, graphs = self.view, self.material.graphs
        known = view.known(predicate)
        is_annotation = predicate in ANNOTATION_RELATIONS.values() or any(
            (predicate, RDF.type, OWL.AnnotationProperty) in graph for graph in graphs
        )
        is_subject = (self.is_named | self.is_own) & (self.is_entity if is_annotation else self.is_live)
        subjects = np.flatnonzero(is_subject & self._is_like(known[:, 0], predicate, is_subject))
        objects = np.flatnonzero(self.is_answer & self._is_like(known[:, 1], predicate, self.is_answer))
        # `some` restrictions do not inherit a property's symmetry.
        is_symmetric = predicate in SYMMETRIC or (
            any((predicate, RDF.type, OWL.SymmetricProperty) in graph for graph in graphs)
            and not view.is_class[subjects].any()
        )
        return Task("relations", predicate, name, subjects, objects, known, is_symmetric)

    def _is_like(self, examples: np.ndarray, predicate: URIRef, among: Flags) -> Flags:
        """Classes or individuals, whichever the examples have at that end."""
        is_class = self.view.is_class
        if predicate in _BETWEEN_CLASSES:
            return is_class
        if len(examples):
            return np.isin(is_class, is_class[examples])
        if predicate == OWL.sameAs or (self.untyped.any() and not (self.is_listed & is_class).any()):
            return ~is_class if (among & ~is_class).any() else is_class
        return is_class if (among & is_class).any() else ~is_class

    def _completed(self, task: Task) -> Task:
        """Add what every task has: the hierarchy, a curator's rejections, and what documents state."""
        ids = self.view.ids
        rejected = sorted(
            (ids[link.subject], ids[link.object])
            for link in self.rejected
            if link.predicate == task.predicate and link.subject in ids and link.object in ids
        )
        stated = self.stated.get(task.predicate, {})
        ends = as_pairs(list(stated))
        return replace(
            task,
            subjects=np.union1d(task.subjects, ends[:, 0]),
            objects=np.union1d(task.objects, ends[:, 1]),
            hierarchy=self.view.known(self.hierarchy),
            rejected=as_pairs(rejected),
            stated=stated,
        )

    def _subjects_of(self, predicate: URIRef) -> Iterable[Node]:
        return (node for graph in self.material.graphs for node in graph.subjects(predicate))

    def _flags(self, nodes: Iterable[Node]) -> Flags:
        ids: Mapping[Node, int] = self.view.ids  # type: ignore[assignment]
        flags = np.zeros(len(ids), bool)
        flags[[ids[node] for node in nodes if node in ids]] = True
        return flags

    def _ends(self, pairs: Pairs) -> tuple[Flags, Flags]:
        pairs = pairs[pairs[:, 0] != pairs[:, 1]]
        first, second = (np.bincount(ends, minlength=len(self.view.iris)) > 0 for ends in pairs.T)
        return first, second


def _by_name(relation: tuple[URIRef, str]) -> tuple[str, str]:
    return relation[1], str(relation[0])
