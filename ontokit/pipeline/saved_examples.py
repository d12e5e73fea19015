"""The examples that a saved model keeps, since the ranker compares new names with them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef

from ontokit.files import PathLike
from ontokit.formats.list_graph import header_of_lists
from ontokit.learning import Task
from ontokit.learning.store import ModelStore, saved_recipe
from ontokit.ontology.axioms import Link
from ontokit.ontology.changes import ChangeSet
from ontokit.ontology.forms import Forms, kind_of
from ontokit.ontology.index import index_of
from ontokit.ontology.modelling import USUAL_NAMES
from ontokit.ontology.names import Kind
from ontokit.ontology.ontology import Ontology
from ontokit.ontology.vocabulary import is_reserved, new_graph
from ontokit.pipeline.inputs import Inputs, read_given
from ontokit.pipeline.scope import EntityMasks
from ontokit.settings import Recipe, Settings

_PART = "examples"


def examples_to_save(
    masks: EntityMasks, enriched: ChangeSet, base: str, tasks: Sequence[Task], settings: Settings
) -> ModelStore:
    """`enriched` holds the mined texts that may be written out. The learners' index may hold others."""
    ontology = masks.ontology.apply(enriched) if enriched else masks.ontology
    graph = _examples(ontology, masks.scope.hierarchy, tasks, settings.language)
    if not masks.scope.grows:
        graph += header_of_lists(base)
    parts = ModelStore()
    parts.put_text(_PART, "\n".join(sorted(graph.serialize(format="nt").split("\n"))).lstrip() + "\n")
    parts.put_json(f"{_PART}/use", {"may_link_to": not masks.scope.has_separate_examples})
    return parts


def _examples(ontology: Ontology, hierarchy: URIRef, tasks: Sequence[Task], language: str) -> Graph:
    graph, index, forms = new_graph(), index_of(ontology.graphs, language), Forms(ontology.graphs)
    predicates = [*(task.predicate for task in tasks), hierarchy]
    links = {predicate: index.known(predicate) for predicate in predicates}
    for predicate, pairs in links.items():
        for subject, target in pairs.tolist():
            graph += forms.axiom(Link(index.iris[subject], predicate, index.iris[target])).triples()
    for task in tasks:
        if not is_reserved(task.predicate) and kind_of(ontology.graphs, task.predicate) is Kind.RELATION:
            is_plain = ontology.declares(task.predicate, OWL.AnnotationProperty)
            graph.add((task.predicate, RDF.type, OWL.AnnotationProperty if is_plain else OWL.ObjectProperty))
            graph.add((task.predicate, RDFS.label, Literal(USUAL_NAMES.get(task.predicate, task.name))))
    entities = [pairs.ravel() for pairs in links.values()] + [t.objects for t in tasks if not t.links_peers]
    for entity in np.unique(np.concatenate(entities)).tolist():
        iri = index.iris[entity]
        graph.add((iri, RDF.type, OWL.Class if index.is_class[entity] else OWL.NamedIndividual))
        graph.add((iri, RDFS.label, Literal(index.names[entity])))
        if index.definitions[entity]:
            graph.add((iri, SKOS.definition, Literal(index.definitions[entity])))
        for synonym in index.synonyms[entity]:
            graph.add((iri, SKOS.altLabel, Literal(synonym)))
    return graph


def with_saved_recipe(folder: PathLike, settings: Settings) -> Settings:
    return replace(settings, recipe=cast(Recipe, saved_recipe(folder)))


def with_saved_examples(folder: PathLike, inputs: Inputs) -> Inputs:
    """Use the saved examples as --train, unless the run has examples of its own."""
    if inputs.train or inputs.extend:
        return inputs
    store = ModelStore.load(folder)
    with store.reading(_PART):
        graph = Graph(bind_namespaces="core").parse(data=store.text(_PART), format="nt")
        may_link = bool(store.json(f"{_PART}/use")["may_link_to"])
    return replace(inputs, train=read_given([graph]), is_train_saved=True, may_link_to_train=may_link)
