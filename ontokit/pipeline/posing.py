"""From the merged ontology to the learners' tasks: documents, decisions, questions and enrichment."""

from dataclasses import dataclass
from itertools import compress

from ontokit.enrichment import check_settings
from ontokit.errors import InputError
from ontokit.learning import Task, propose_classes
from ontokit.models.llm import LlmClient
from ontokit.ontology.axioms import Link
from ontokit.ontology.index import OntologyIndex, index_of
from ontokit.ontology.lists import is_made_from_names
from ontokit.ontology.records import Citation
from ontokit.pipeline import evidence
from ontokit.pipeline.deciding import decide
from ontokit.pipeline.inputs import Inputs
from ontokit.pipeline.material import Material
from ontokit.pipeline.questions import Questions
from ontokit.pipeline.ranking import require_models
from ontokit.pipeline.standing import Standing
from ontokit.pipeline.summary import remarks_on_input
from ontokit.progress import say
from ontokit.settings import Settings


@dataclass(frozen=True)
class Posed:
    standing: Standing
    index: OntologyIndex  # with what enrichment found
    tasks: list[Task]
    kinds: list[str]  # of the tasks, after "text" if documents were read
    notes: list[str]
    citations: dict[Link, Citation]
    extracted: tuple[list[str], list[str]] | None  # the terms and the types found in documents
    is_text_only: bool  # the other tasks only follow from the documents, so predictions leave them out


def pose(material: Material, inputs: Inputs, settings: Settings, llm: LlmClient | None) -> Posed:
    check_settings(settings, llm)
    documents = evidence.with_documents(inputs, settings)
    require_models(settings)

    notes = list(remarks_on_input(material, settings.language))
    is_text_only = documents is not None and len(settings.tasks) < 2 and not material.asked.listed
    reading = None
    if documents is not None:
        reading = evidence.read_text(documents, material, inputs, settings, llm)
        notes += reading.notes
    standing = Standing(material, index_of(material.graphs, settings.language))
    _require_names(standing, inputs)
    changes = _offer_classes(standing, inputs)
    if inputs.decisions:
        review, _ = decide(material, inputs, settings)
        changes += [review.summary, *review.notes]
    if changes:
        standing = Standing(material, index_of(material.graphs, settings.language))

    index = standing.index
    statements = evidence.statements_in(reading, material, index)
    wanted = () if settings.tasks == ("text",) and inputs.is_single_text else settings.tasks
    questions = Questions(standing, statements.strengths)
    tasks = questions.tasks(wanted, source=inputs.name, to_save=bool(settings.save_model))
    kinds = [*(["text"] if reading else []), *dict.fromkeys(task.kind for task in tasks)]
    say(f"Learning: {', '.join(kinds) or 'nothing'}")
    index, mined = evidence.enriched(index, material, inputs.definitions, settings, llm)
    return Posed(
        standing,
        index,
        evidence.with_variants(tasks, index, settings),
        kinds,
        [*notes, *changes, *mined],
        statements.citations,
        (reading.terms, reading.types) if reading else None,
        is_text_only,
    )


def _require_names(standing: Standing, inputs: Inputs) -> None:
    is_ontology = not any(map(is_made_from_names, inputs.main))
    is_idle = inputs.extend and is_ontology and not standing.material.asked.own
    if is_idle or not standing.is_entity.any():
        remedy = "Give each an IRI and a type: owl:Class, skos:Concept or owl:NamedIndividual."
        raise InputError(
            "the input has no classes or individuals",
            remedy if is_ontology else "Give it some names.",
            path=inputs.name,
        )


def _offer_classes(standing: Standing, inputs: Inputs) -> list[str]:
    """Give terms some classes to choose from if they have none, and say so."""
    if standing.is_live_class.any() or not standing.is_untyped.any():
        return []
    terms = list(compress(standing.index.names, standing.is_untyped))
    if not (classes := standing.material.adopter.add_classes(propose_classes(terms))):
        remedy = "List some classes with --types, or give examples with --train."
        raise InputError("the terms have no types to choose from, and suggest none", remedy, path=inputs.name)
    return [f"The terms had no types to choose from, so {len(classes):,} classes were proposed."]
