"""`ontokit.learn`: the whole flow. Each step takes values and returns new ones; no graph is edited."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rdflib import RDF

from ontokit.enrichment import Enrichment, check_settings, enrich_index
from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.learning import Ranker, Scorer
from ontokit.models.deberta.long_runs import is_main_process
from ontokit.models.llm import LlmClient, open_llm
from ontokit.ontology.changes import ChangeSet
from ontokit.ontology.index import index_of
from ontokit.ontology.labels import main_language
from ontokit.ontology.vocabulary import is_bookkeeping
from ontokit.pipeline import documents
from ontokit.pipeline.apply import decide, still_open
from ontokit.pipeline.finishing import finish
from ontokit.pipeline.inputs import Decisions, Definitions, Inputs, Sources, as_list, read_inputs
from ontokit.pipeline.merge import Merged, merge
from ontokit.pipeline.module import require_separable
from ontokit.pipeline.outputs import Outputs, input_files
from ontokit.pipeline.predictions import Predictions
from ontokit.pipeline.provenance import describe_run, recorded_answers
from ontokit.pipeline.ranking import (
    ranker_for,
    require_models,
    require_scorers,
    save_model,
    with_kept_ranker,
    worth_ranking,
)
from ontokit.pipeline.result import Result
from ontokit.pipeline.saved_examples import examples_to_save, with_saved_examples, with_saved_recipe
from ontokit.pipeline.scope import EntityMasks
from ontokit.pipeline.selection import select
from ontokit.pipeline.suggestions import suggestions_of
from ontokit.pipeline.summary import summarise, unplaced_names
from ontokit.pipeline.tasks import build_tasks, with_variants
from ontokit.progress import say
from ontokit.settings import Settings
from ontokit.validation import Guarded, guard

# Threads take turns with the models, as they would else share torch's generator and BLAS's settings.
_MODELS = threading.Lock()


def learn(
    graph: Sources,
    *,
    train: Sources | None = None,
    extend: Sources | None = None,
    types: Sources | None = None,
    relations: Sources | None = None,
    definitions: Definitions | None = None,
    decisions: Decisions | None = None,
    shapes: Sources | None = None,
    outputs: Outputs | PathLike | None = None,
    scorers: Sequence[Scorer] = (),
    ranker: Ranker | None = None,
    settings: Settings | None = None,
    **options: Any,
) -> Result:
    """Learn types, parents and relations for the questions in `graph`.

    A source is an `rdflib.Graph`, a path, a list of names, a list of row dicts, a data frame, a dict of rows
    as in an input.json, or a list of sources. None is ever modified.

    Args:
        graph: The source of the questions: names to place, terms to type, documents, or an ontology.
        train: A source of examples, to which nothing is linked.
        extend: The ontology to grow.
        types: A source of classes for the terms to choose from.
        relations: A source of the names of relations to look for.
        definitions: A path, or a mapping from name to definition.
        decisions: A filled-in table of suggestions, or `Decision` objects.
        shapes: Your own SHACL shapes, as graphs or paths.
        outputs: The ontology's path, or an `Outputs`. They are checked before the work, and written after it.
        scorers: Scorers of your own, which rescore the best candidates.
        ranker: An earlier result's ranker, to use without training again.
        settings: How to learn.
        options: Fields of `Settings`, such as `effort="fast"`, which override it.

    Returns:
        The grown ontology, its changes and suggestions, and the checks' verdict. A failed check is no error.

    Raises:
        InputError: If a source, a setting, a scorer or the ranker cannot be used.
        OutputError: If an output cannot be written, or would replace an input.
        ModelError: If a model cannot be loaded.

    >>> rows = [{"name": "bass trombone"}, {"name": "sousaphone", "parent": "tuba"}]
    >>> result = learn(rows, extend="ontologies/instruments.ttl", effort="fast")
    >>> result.suggestions[0].subject_label, result.suggestions[0].object_label
    ('bass trombone', 'trombone')
    """
    settings = replace(settings or Settings(), **options)
    require_scorers(scorers)
    if ranker is not None:
        settings = with_kept_ranker(ranker, settings)
    outputs = outputs if isinstance(outputs, Outputs) else Outputs(outputs)
    given = {"main": graph, "train": train, "extend": extend, "types": types, "relations": relations}
    sources = {role: as_list(source) for role, source in given.items()} | {"shapes": as_list(shapes, False)}
    files = input_files(sources | {"definitions": [definitions], "decisions": [decisions]}, settings)
    outputs.check(files, settings.save_model)

    inputs = read_inputs(sources, definitions, decisions, settings)
    files.add("imports", [file for ontology in inputs.ontologies for file in ontology.import_files])
    outputs.check(files, settings.save_model)
    for grown in (inputs.extend.ontologies or inputs.main.ontologies)[:1]:
        outputs.check_ontology(grown.graph, files)
    if "language" not in options and settings.language == Settings.language:
        settings = replace(settings, language=main_language([each.graph for each in inputs.ontologies]))

    if inputs.decisions is not None and inputs.is_finished_run and not settings.tasks:
        result = _review(inputs, settings, outputs)
    else:
        if settings.load_model:
            inputs = with_saved_examples(settings.load_model, inputs)
            settings = with_saved_recipe(settings.load_model, settings)
        llm = open_llm(settings.llm)
        check_settings(settings, llm)
        result = _learn(inputs, settings, outputs, llm, scorers, ranker)
    result.input_files = files
    if is_main_process() and not settings.llm.dry_run:
        result.summary += result.write(outputs)
    return result


def _learn(
    inputs: Inputs,
    settings: Settings,
    outputs: Outputs,
    llm: LlmClient | None,
    scorers: Sequence[Scorer],
    kept: Ranker | None,
) -> Result:
    # Documents become rows, rows become axioms, and a curator's decisions settle some links.
    with _MODELS:
        require_models(settings)
        text = documents.read_documents(inputs, settings, llm)
    inputs = replace(inputs, from_text=documents.rows_of(text, inputs)) if text else inputs
    merged = merge(inputs, settings, outputs)
    decided, review_notes, _ = _decided(merged, inputs, settings, outputs)
    ontology = merged.ontology.apply(decided) if decided else merged.ontology

    # What is still open becomes tasks.
    masks = EntityMasks(ontology, merged.scope, index_of(ontology.graphs, settings.language))
    stated = documents.statements_in(text, merged, masks.index)
    tasks = build_tasks(masks, stated.strengths, inputs, settings)
    kinds = [*(["text"] if text else []), *dict.fromkeys(task.kind for task in tasks)]
    say(f"Learning: {', '.join(kinds) or 'nothing'}")

    # The ranker answers them, and the answers that are safe become changes.
    with _MODELS:
        mined = _mined(masks, inputs, settings, llm)
        index, enriched = mined.applied_to(masks.index), mined.changes(ontology.graph, merged.scope.extended)
        ranked = worth_ranking(with_variants(tasks, index, settings), settings)
        ranker = ranker_for(ranked, settings, llm, scorers, kept).fit(index, ranked)
        rankings = ranker.rank(index, ranked)
        if settings.save_model and not settings.llm.dry_run:
            save_model(ranker, examples_to_save(masks, enriched, merged.base, tasks, settings), settings)
    say("Checking the logic")
    answers, guarded = select(masks, rankings, settings, merged.baseline if merged.scope.grows else None)
    run, described = describe_run(masks, merged.base, settings, kinds, [each.method for each in rankings])
    changes = decided + enriched + described + recorded_answers(answers, masks, run, stated.citations)

    notes = [*merged.notes, *(documents.notes_on(text) if text else ()), *review_notes, *mined.notes]
    unplaced = unplaced_names(index, tasks, answers)
    predictions, extracted = Predictions(masks, answers), (text.terms, text.types) if text else None
    # Where the other tasks only follow from the documents, the predictions leave them out.
    is_text_only = text and len(settings.tasks) < 2 and not documents.has_listed_names(inputs)
    return finish(
        merged,
        changes,
        guarded,
        inputs,
        settings,
        make_suggestions=lambda: suggestions_of(index, answers, stated.citations),
        make_predictions=lambda: predictions.of([] if is_text_only else tasks, extracted),
        summary=[*summarise(masks, kinds, notes, answers, unplaced), *(llm.summary() if llm else ())],
        tasks=kinds,
        unplaced=unplaced,
        held_out=[ranking.held_out for ranking in rankings if ranking.held_out],
        ranker=ranker,
    )


def _review(inputs: Inputs, settings: Settings, outputs: Outputs) -> Result:
    """Apply decisions to a finished run. Nothing is trained."""
    if outputs.predictions is not None:
        raise InputError("applying decisions makes no predictions", "Leave out --predictions, or add --task.")
    merged = merge(inputs, settings, outputs)
    changes, notes, guarded = _decided(merged, inputs, settings, outputs)
    if guarded is None:
        timeout, language = settings.reasoner_timeout, settings.language
        graphs = merged.ontology.apply(changes).graphs
        guarded = guard(graphs, [], original=merged.baseline, timeout=timeout, language=language)
    result = finish(merged, changes, guarded, inputs, settings, summary=notes)
    # Now, since the table may be written over.
    result.suggestions = still_open(result.ontology, inputs.decisions_file, settings.language)
    return result


def _decided(
    merged: Merged, inputs: Inputs, settings: Settings, outputs: Outputs
) -> tuple[ChangeSet, list[str], Guarded | None]:
    """The decisions' changes, the lines about them, and the guard's verdict."""
    if inputs.decisions is None:
        return ChangeSet(), [], None
    review, guarded = decide(
        merged.ontology, inputs.decisions, settings, new_entities=merged.scope.new, original=merged.baseline
    )
    if outputs.only_new and merged.scope.grows:
        require_separable(review.changes, merged.original.graph)
    return review.changes, [review.summary, *review.notes], guarded


def _mined(masks: EntityMasks, inputs: Inputs, settings: Settings, llm: LlmClient | None) -> Enrichment:
    """Definitions and synonyms, for all but the imported entities."""
    imported = set(masks.ontology.imports.subjects(RDF.type)) - masks.scope.names.keys()
    iris = enumerate(masks.index.iris)
    only = [number for number, iri in iris if iri not in imported and not is_bookkeeping(iri)]
    return enrich_index(masks.index, settings, inputs.definitions, llm=llm, only=only)
