"""What the learners are told besides the axioms: statements in documents, definitions and variants."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from rdflib import RDF, Graph, URIRef

from ontokit.enrichment import enrich_index
from ontokit.errors import InputError
from ontokit.iris.augmentation import variants_of
from ontokit.learning import Task
from ontokit.models.llm import LlmClient
from ontokit.ontology.axioms import Link
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.lists import documents
from ontokit.ontology.records import Citation
from ontokit.pipeline.inputs import Inputs
from ontokit.pipeline.matching import is_bookkeeping
from ontokit.pipeline.material import Material
from ontokit.settings import Settings

if TYPE_CHECKING:
    from ontokit.pipeline.documents import Reading


@dataclass
class Statements:
    """What documents say, by predicate and by link."""

    strengths: dict[URIRef, dict[tuple[int, int], float]] = field(default_factory=dict)
    citations: dict[Link, Citation] = field(default_factory=dict)


def with_documents(inputs: Inputs, settings: Settings) -> Graph | None:
    """The graph whose documents are to be read, if this run reads any."""
    if settings.tasks and "text" not in settings.tasks:
        return None
    found = [graph for graph in inputs.main if not all(text.is_example for text in documents(graph))]
    if len(found) > 1:
        raise InputError("the documents are in several graphs", "Read them into one with ontokit.read.")
    if settings.tasks and not found:
        remedy = "Give JSON Lines, or .txt and .md files."
        raise InputError("--task text finds no documents", remedy, path=inputs.name)
    return next(iter(found), None)


def read_text(
    source: Graph, material: Material, inputs: Inputs, settings: Settings, llm: LlmClient | None
) -> "Reading":
    """Add the documents' entities to the material, as if the user had listed them."""
    from ontokit.pipeline.documents import read_documents

    asked = material.asked
    context = [*(graph for graph in inputs.graphs if graph is not source), material.imports]
    reading = read_documents(
        source, context, settings, relations=list(asked.listed_relations.values()), llm=llm
    )
    if not (reading.terms or reading.types or reading.statements or asked.listed or material.extended):
        remedy = "Give longer texts in English, or examples of what to find with --train or --extend."
        raise InputError("no term or type was found in the documents", remedy, path=inputs.name)
    material.take_questions(reading.graph, is_mined=True)
    return reading


def statements_in(reading: "Reading | None", material: Material, index: OntologyIndex) -> Statements:
    found = Statements()
    if reading is None:
        return found
    from ontokit.text import IS_A

    adopter, listed = material.adopter, material.asked.listed_relations
    # Statements use the documents' spelling of a name, not the ontology's.
    spelled = [material.asked.names.get(iri, name) for iri, name in zip(index.iris, index.names, strict=True)]
    as_written = replace(index, names=spelled)
    for relation in (IS_A, *(name for name in reading.relations if not listed or name in listed.values())):
        for (subject, target), statement in reading.stated(as_written, relation).items():
            if subject != target:
                is_a = adopter.hierarchy if index.is_class[subject] else RDF.type
                predicate = is_a if relation == IS_A else adopter.relation(relation)
                found.strengths.setdefault(predicate, {})[subject, target] = statement.strength
                found.citations[Link(index.iris[subject], predicate, index.iris[target])] = statement.citation
    return found


def enriched(
    index: OntologyIndex,
    material: Material,
    definitions: Mapping[str, str] | None,
    settings: Settings,
    llm: LlmClient | None,
) -> tuple[OntologyIndex, list[str]]:
    """Mine definitions and synonyms, and write them on the entities that this run introduces."""
    imported = set(material.imports.subjects(RDF.type)) - material.asked.names.keys()
    only = [
        number for number, iri in enumerate(index.iris) if iri not in imported and not is_bookkeeping(iri)
    ]
    found = enrich_index(index, settings, definitions, llm=llm, only=only)
    found.write(material.graph, skip=material.extended)
    return found.applied_to(index), found.notes


def with_variants(tasks: Sequence[Task], index: OntologyIndex, settings: Settings) -> list[Task]:
    is_iris = settings.recipe == "iris"
    if not (settings.iris.augment if is_iris else settings.enrichment.asks_for_variants):
        return list(tasks)

    def varied(task: Task) -> Task:
        if is_iris and task.kind != "types":
            return task
        names = np.unique(task.known[:, 0]) if is_iris else np.union1d(task.known[:, 0], task.subjects)
        return replace(task, variants=variants_of(index, names.tolist(), settings))

    return [varied(task) for task in tasks]
