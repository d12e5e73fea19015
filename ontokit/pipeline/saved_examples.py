"""The examples that a saved model keeps, since the ranker compares new names with them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef

from ontokit.files import PathLike
from ontokit.learning import Task
from ontokit.learning.store import ModelStore, saved_recipe
from ontokit.ontology.axioms import Link, add_axiom
from ontokit.ontology.forms import kind_of
from ontokit.ontology.index import index_of
from ontokit.ontology.modelling import USUAL_NAMES
from ontokit.ontology.names import Kind
from ontokit.ontology.vocabulary import OK, is_reserved, new_graph
from ontokit.pipeline.inputs import Inputs
from ontokit.pipeline.material import Material
from ontokit.settings import Recipe, Settings

_PART = "examples"


def examples_to_save(material: Material, tasks: Sequence[Task], settings: Settings) -> ModelStore:
    parts = ModelStore()
    parts.put_text(_PART, _examples(material, tasks, settings.language))
    parts.put_json(f"{_PART}/use", {"may_link_to": not material.asked.is_scoped})
    return parts


def _examples(material: Material, tasks: Sequence[Task], language: str) -> str:
    # Indexed afresh, as the learners' index may hold mined text that must not be stored.
    index = index_of(material.graphs, language)
    graph = new_graph()
    if material.is_from_lists:
        header = URIRef(material.base.removesuffix("#"))
        graph.add((header, RDF.type, OWL.Ontology))
        graph.add((header, OK.madeFromNames, Literal(True)))
    links = {task.predicate: index.known(task.predicate) for task in tasks}
    links.setdefault(material.adopter.hierarchy, index.known(material.adopter.hierarchy))
    for predicate, pairs in links.items():
        for subject, target in pairs.tolist():
            add_axiom(
                graph, material.adopter.forms.axiom(Link(index.iris[subject], predicate, index.iris[target]))
            )
    for task in tasks:
        if not is_reserved(task.predicate) and kind_of(material.graphs, task.predicate) is Kind.RELATION:
            is_plain = material.declares(task.predicate, OWL.AnnotationProperty)
            graph.add((task.predicate, RDF.type, OWL.AnnotationProperty if is_plain else OWL.ObjectProperty))
            graph.add((task.predicate, RDFS.label, Literal(USUAL_NAMES.get(task.predicate, task.name))))
    entities = [pairs.ravel() for pairs in links.values()] + [t.objects for t in tasks if t.kind == "types"]
    for entity in np.unique(np.concatenate(entities)).tolist():
        iri = index.iris[entity]
        graph.add((iri, RDF.type, OWL.Class if index.is_class[entity] else OWL.NamedIndividual))
        graph.add((iri, RDFS.label, Literal(index.names[entity])))
        if index.definitions[entity]:
            graph.add((iri, SKOS.definition, Literal(index.definitions[entity])))
        for synonym in index.synonyms[entity]:
            graph.add((iri, SKOS.altLabel, Literal(synonym)))
    return "\n".join(sorted(graph.serialize(format="nt").split("\n"))).lstrip() + "\n"


def with_saved_recipe(folder: PathLike, settings: Settings) -> Settings:
    return replace(settings, recipe=cast(Recipe, saved_recipe(folder)))


def load_examples(folder: PathLike, inputs: Inputs) -> None:
    """Use the saved examples as --train, unless the run has examples of its own."""
    if inputs.train or inputs.extend:
        return
    store = ModelStore.load(folder)
    with store.reading(_PART):
        inputs.train = [Graph(bind_namespaces="core").parse(data=store.text(_PART), format="nt")]
        inputs.may_link_to_train = bool(store.json(f"{_PART}/use")["may_link_to"])
