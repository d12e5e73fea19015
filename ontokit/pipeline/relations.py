"""Which relations to look for, and between which entities."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from rdflib import OWL, SKOS, URIRef

from ontokit.arrays import Flags, Ids
from ontokit.learning import RelationTask, Task
from ontokit.ontology.forms import kind_of
from ontokit.ontology.modelling import USUAL_NAMES
from ontokit.ontology.names import Kind
from ontokit.ontology.vocabulary import ANNOTATION_RELATIONS, SYMMETRIC
from ontokit.pipeline.matching import is_bookkeeping
from ontokit.pipeline.material import Material
from ontokit.pipeline.standing import Standing


def relation_tasks(standing: Standing, in_documents: Sequence[URIRef]) -> list[Task]:
    """For the listed relations; else for those of the rows and documents; else for the ontology's."""
    material, asked = standing.material, standing.material.asked
    names = asked.listed_relations or asked.row_relations
    if not names and not in_documents:
        names = {link: _name(material, link) for link in standing.index.links if _is_relation(material, link)}
    tasks = [_task(standing, link, names[link]) for link in sorted(names, key=lambda p: (names[p], str(p)))]
    if not asked.listed_relations:
        new_names = {iri: name for (kind, name), iri in material.adopter.new.items() if kind is Kind.RELATION}
        # With nothing but a few sentences to go by, only the names in them are asked about.
        nobody = np.flatnonzero([])
        for link in (link for link in in_documents if link not in names):
            task = _task(standing, link, new_names.get(link) or _name(material, link))
            tasks.append(replace(task, subjects=nobody, objects=nobody))
    uses = Counter(task.name for task in tasks)
    return [t if uses[t.name] == 1 else replace(t, name=f"{t.name} <{t.predicate}>") for t in tasks]


def _name(material: Material, predicate: URIRef) -> str:
    return USUAL_NAMES.get(predicate) or material.adopter.matcher.labels[predicate]


def _is_relation(material: Material, predicate: URIRef) -> bool:
    if predicate in USUAL_NAMES or predicate == SKOS.related:
        return True
    return not is_bookkeeping(predicate) and kind_of(material.graphs, predicate) is Kind.RELATION


def _task(standing: Standing, predicate: URIRef, name: str) -> Task:
    material, index = standing.material, standing.index
    known = index.known(predicate)
    # Only an annotation, such as `term replaced by`, may start at a deprecated entity.
    is_annotation = predicate in ANNOTATION_RELATIONS.values() or material.declares(
        predicate, OWL.AnnotationProperty
    )
    may_start = standing.is_entity if is_annotation else standing.is_live
    subjects = _fitting(standing, (standing.is_named | standing.is_own) & may_start, predicate, known[:, 0])
    objects = _fitting(standing, standing.is_answer, predicate, known[:, 1])
    # `some` restrictions do not inherit a property's symmetry.
    is_symmetric = predicate in SYMMETRIC or (
        material.declares(predicate, OWL.SymmetricProperty) and not index.is_class[subjects].any()
    )
    return RelationTask(predicate, name, subjects, objects, known, is_symmetric)


def _fitting(standing: Standing, among: Flags, predicate: URIRef, examples: Ids) -> Ids:
    """The classes or the individuals `among` these, whichever the examples have at that end."""
    is_class = standing.index.is_class
    if predicate in (OWL.equivalentClass, OWL.disjointWith):
        return np.flatnonzero(among & is_class)
    if len(examples):
        return np.flatnonzero(among & np.isin(is_class, is_class[examples]))
    is_about_terms = standing.is_untyped.any() and not standing.is_listed_class.any()
    preferred = among & (~is_class if predicate == OWL.sameAs or is_about_terms else is_class)
    return np.flatnonzero(preferred if preferred.any() else among)
