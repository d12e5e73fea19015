"""Turn what INPUT holds into tasks: for each predicate, whom to ask about and what may be answered."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from rdflib import OWL, RDF, SKOS, URIRef

from ontokit.arrays import Flags, Ids, as_pairs
from ontokit.errors import InputError
from ontokit.iris.augmentation import variants_of
from ontokit.learning import RelationTask, Task, TaxonomyTask, TypingTask
from ontokit.ontology.axioms import Link
from ontokit.ontology.forms import kind_of
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.labels import Labels
from ontokit.ontology.modelling import USUAL_NAMES
from ontokit.ontology.names import Kind
from ontokit.ontology.vocabulary import ANNOTATION_RELATIONS, SYMMETRIC, is_bookkeeping
from ontokit.pipeline.inputs import Inputs
from ontokit.pipeline.scope import EntityMasks
from ontokit.review import rejected_links
from ontokit.settings import Settings

# What documents state, by predicate and then by pair: how surely, from 0 to 1.
Stated = Mapping[URIRef, Mapping[tuple[int, int], float]]

_NOTHING_TO_ASK = {
    TypingTask.kind: ("terms to type", "Give rows with a term and no types."),
    TaxonomyTask.kind: ("classes to place", "Give a list of class names."),
    RelationTask.kind: (
        "relation to look for between its names",
        "Name some with --relations, or give examples.",
    ),
}


def build_tasks(masks: EntityMasks, stated: Stated, inputs: Inputs, settings: Settings) -> list[Task]:
    """The tasks that the settings name, or else those that the input calls for.

    Raises InputError if the input has no names, or none for a task that was named.
    """
    _require_names(masks, inputs)
    scope = masks.scope
    wanted = () if settings.tasks == ("text",) and inputs.is_single_text else settings.tasks
    kinds = wanted or _inferred(masks, stated)
    if settings.save_model and not kinds:  # a model that is saved needs no questions
        kinds = [task.kind for task in (_typing(masks), _taxonomy(masks)) if len(task.known)]
    # An ontology or a text may simply have nothing left to ask about.
    may_be_idle = scope.own or scope.matches or "text" in wanted or settings.save_model
    makers = {
        TypingTask.kind: lambda: [_typing(masks)],
        TaxonomyTask.kind: lambda: [_taxonomy(masks)],
        RelationTask.kind: lambda: _relations(masks, _stated_relations(masks, stated), settings.language),
    }
    rejected = sorted(set().union(*map(rejected_links, masks.ontology.graphs)))
    tasks = []
    for kind in (kind for kind in makers if kind in kinds):
        found = [_completed(task, masks, stated, rejected) for task in makers[kind]()]
        if wanted and not may_be_idle and not any(len(task.subjects) for task in found):
            missing, remedy = _NOTHING_TO_ASK[kind]
            raise InputError(f"--task {kind} finds no {missing}", remedy, path=inputs.name)
        tasks += found
    return tasks


def with_variants(tasks: Sequence[Task], index: OntologyIndex, settings: Settings) -> list[Task]:
    """Add other spellings of the names to train on, if the settings ask for them."""
    is_iris = settings.recipe == "iris"
    if not (settings.iris.augment if is_iris else settings.enrichment.asks_for_variants):
        return list(tasks)

    def varied(task: Task) -> Task:
        if is_iris and not isinstance(task, TypingTask):
            return task
        names = np.unique(task.known[:, 0]) if is_iris else np.union1d(task.known[:, 0], task.subjects)
        return replace(task, variants=variants_of(index, names.tolist(), settings))

    return [varied(task) for task in tasks]


def _require_names(masks: EntityMasks, inputs: Inputs) -> None:
    is_ontology = not inputs.main.datasets
    if (inputs.extend and is_ontology and not masks.scope.own) or not masks.is_entity.any():
        remedy = "Give each an IRI and a type: owl:Class, skos:Concept or owl:NamedIndividual."
        problem = "the input has no classes or individuals"
        raise InputError(problem, remedy if is_ontology else "Give it some names.", path=inputs.name)


def _stated_relations(masks: EntityMasks, stated: Stated) -> list[URIRef]:
    return [predicate for predicate in stated if predicate not in (RDF.type, masks.scope.hierarchy)]


def _inferred(masks: EntityMasks, stated: Stated) -> list[str]:
    scope = masks.scope
    has_terms = masks.is_untyped.any()
    has_relations = bool(scope.listed_relations or scope.row_relations or _stated_relations(masks, stated))
    has_hierarchy = len(masks.index.known(scope.hierarchy)) or stated
    # A list of classes that comes with nothing but relations is there for those.
    is_for_relations = has_relations and not (has_terms or has_hierarchy)
    has_classes = (
        (masks.is_listed_class.any() and not is_for_relations)
        or (scope.has_taxonomy_rows and not scope.has_separate_examples and masks.is_named.any())
        or (masks.is_own & masks.is_unplaced).any()
    )
    wanted = {TypingTask.kind: has_terms, TaxonomyTask.kind: has_classes, RelationTask.kind: has_relations}
    return [kind for kind, is_wanted in wanted.items() if is_wanted]


def _typing(masks: EntityMasks) -> Task:
    known = masks.index.known(RDF.type)
    known = known[masks.index.is_individual[known[:, 0]] & masks.is_entity[known].all(axis=1)]
    subjects, objects = np.flatnonzero(masks.is_untyped), np.flatnonzero(masks.is_live_class)
    return TypingTask(RDF.type, "type", subjects, objects, known)


def _taxonomy(masks: EntityMasks) -> Task:
    scope = masks.scope
    if scope.grows:
        # A new branch needs a place in the ontology as much as a new leaf does.
        is_asked = masks.is_listed_class | (masks.is_named & masks.is_root)
    else:
        is_asked = masks.is_listed_class if masks.is_listed_class.any() else masks.is_named
        is_asked = is_asked if scope.has_separate_examples else is_asked & ~masks.is_root
    # What the ontology had is only asked about if it has no place yet.
    is_asked = is_asked & ~masks.is_extended & ~masks.is_own
    is_asked |= (masks.is_named | masks.is_own) & masks.is_unplaced
    subjects = np.flatnonzero(masks.is_placeable & is_asked)
    objects = np.flatnonzero(masks.is_placeable & masks.is_answer)
    return TaxonomyTask(scope.hierarchy, "parent", subjects, objects, masks.index.known(scope.hierarchy))


def _relations(masks: EntityMasks, in_documents: Sequence[URIRef], language: str) -> list[Task]:
    """For the listed relations; else for those of the rows and documents; else for the ontology's."""
    scope, graphs = masks.scope, masks.ontology.graphs
    labels = Labels(graphs, language)

    def is_relation(link: URIRef) -> bool:
        is_usual = link in USUAL_NAMES or link == SKOS.related
        return is_usual or (not is_bookkeeping(link) and kind_of(graphs, link) is Kind.RELATION)

    names = scope.listed_relations or scope.row_relations
    if not names and not in_documents:
        names = {
            link: USUAL_NAMES.get(link) or labels[link] for link in masks.index.links if is_relation(link)
        }
    tasks = [_relation(masks, link, names[link]) for link in sorted(names, key=lambda p: (names[p], str(p)))]
    # With nothing but a few sentences to go by, only the names in them are asked about.
    nobody = np.flatnonzero([])
    for link in (link for link in in_documents if link not in names and not scope.listed_relations):
        task = _relation(masks, link, USUAL_NAMES.get(link) or labels[link])
        tasks.append(replace(task, subjects=nobody, objects=nobody))
    uses = Counter(task.name for task in tasks)
    return [t if uses[t.name] == 1 else replace(t, name=f"{t.name} <{t.predicate}>") for t in tasks]


def _relation(masks: EntityMasks, predicate: URIRef, name: str) -> Task:
    declares, known = masks.ontology.declares, masks.index.known(predicate)
    # Only an annotation, such as `term replaced by`, may start at a deprecated entity.
    is_annotation = predicate in ANNOTATION_RELATIONS.values() or declares(predicate, OWL.AnnotationProperty)
    may_start = masks.is_entity if is_annotation else masks.is_live
    subjects = _fitting(masks, (masks.is_named | masks.is_own) & may_start, predicate, known[:, 0])
    objects = _fitting(masks, masks.is_answer, predicate, known[:, 1])
    # `some` restrictions do not inherit a property's symmetry.
    is_symmetric = predicate in SYMMETRIC or (
        declares(predicate, OWL.SymmetricProperty) and not masks.index.is_class[subjects].any()
    )
    return RelationTask(predicate, name, subjects, objects, known, is_symmetric)


def _fitting(masks: EntityMasks, among: Flags, predicate: URIRef, examples: Ids) -> Ids:
    """The classes or the individuals `among` these, whichever the examples have at that end."""
    is_class = masks.index.is_class
    if predicate in (OWL.equivalentClass, OWL.disjointWith):
        return np.flatnonzero(among & is_class)
    if len(examples):
        return np.flatnonzero(among & np.isin(is_class, is_class[examples]))
    is_about_terms = masks.is_untyped.any() and not masks.is_listed_class.any()
    preferred = among & (~is_class if predicate == OWL.sameAs or is_about_terms else is_class)
    return np.flatnonzero(preferred if preferred.any() else among)


def _completed(task: Task, masks: EntityMasks, stated: Stated, rejected: Sequence[Link]) -> Task:
    """Add what every task has: the hierarchy, a curator's rejections, and what documents state."""
    ids = masks.index.ids
    refused = sorted(
        (ids[link.subject], ids[link.object])
        for link in rejected
        if link.predicate == task.predicate and link.subject in ids and link.object in ids
    )
    strengths = stated.get(task.predicate, {})
    ends = as_pairs(list(strengths))
    return replace(
        task,
        subjects=np.union1d(task.subjects, ends[:, 0]),
        objects=np.union1d(task.objects, ends[:, 1]),
        hierarchy=masks.index.known(masks.scope.hierarchy),
        rejected=as_pairs(refused),
        stated=strengths,
    )
