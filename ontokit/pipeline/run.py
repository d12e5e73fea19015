"""The stages, composed."""

import threading
from dataclasses import replace
from itertools import filterfalse
from typing import Any

from rdflib import Graph

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.rdf import require_writable_as
from ontokit.formats.rdf.terms import collector_paused
from ontokit.models.deberta.processes import is_main_process
from ontokit.models.llm import open_llm
from ontokit.ontology.labels import main_language
from ontokit.ontology.lists import is_made_from_names
from ontokit.ontology.records import Validation
from ontokit.pipeline.asserting import assert_answers
from ontokit.pipeline.deciding import decide, still_open
from ontokit.pipeline.declaring import avoid_punning, declare_uses
from ontokit.pipeline.inputs import Decisions, Definitions, Inputs, Sources, as_list, load_inputs, paths_among
from ontokit.pipeline.material import Material
from ontokit.pipeline.merging import merge
from ontokit.pipeline.outputs import Outputs
from ontokit.pipeline.posing import pose
from ontokit.pipeline.predictions import Predictions
from ontokit.pipeline.provenance import describe_run
from ontokit.pipeline.ranking import ranker_for, save_model, worth_ranking
from ontokit.pipeline.result import Result
from ontokit.pipeline.saved_examples import examples_to_save, load_examples, with_saved_recipe
from ontokit.pipeline.selection import guard_growth, select
from ontokit.pipeline.snapshot import Snapshot
from ontokit.pipeline.suggestions import suggestions_of
from ontokit.pipeline.summary import summarise, unplaced_names
from ontokit.progress import say
from ontokit.settings import Settings
from ontokit.validation import Guarded, check_learned

# Threads take turns, as they would otherwise share torch's random generator and BLAS's settings.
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
    settings: Settings | None = None,
    **options: Any,
) -> Result:
    """Learn types, parents and relations for the questions in `graph`.

    Each input is an `rdflib.Graph`, a path, a dict of rows, or a list of them, and is never modified.
    `options` are the fields of `Settings`, such as `effort="fast"`. `outputs` are checked before the work
    and written after it.
    """
    settings = replace(settings or Settings(), **options)
    outputs = outputs if isinstance(outputs, Outputs) else Outputs(outputs)
    given = {"main": graph, "train": train, "extend": extend, "types": types, "relations": relations}
    sources = {role: as_list(source) for role, source in (given | {"shapes": shapes}).items()}
    files = {role: paths_among(each) for role, each in sources.items()}
    files |= {"definitions": paths_among(definitions), "decisions": paths_among(decisions)}
    outputs.check()
    outputs.require_apart(files)

    with collector_paused():
        inputs = load_inputs(sources, definitions, decisions, settings)
        if "language" not in options and settings.language == Settings.language:
            settings = replace(
                settings, language=main_language(filterfalse(is_made_from_names, inputs.graphs))
            )
        is_review = inputs.decisions is not None and inputs.is_finished_run and not settings.tasks
        if settings.load_model and not is_review:
            load_examples(settings.load_model, inputs)
            settings = with_saved_recipe(settings.load_model, settings)
        material = merge(inputs, settings, outputs)
    outputs.require_apart(files | {"imports": material.import_files})
    if outputs.ontology is not None and material.host is not None and not outputs.only_new:
        require_writable_as(material.graph, outputs.ontology)
    if is_review and outputs.predictions is not None:
        raise InputError("applying decisions makes no predictions", "Leave out --predictions, or add --task.")

    result = (_review if is_review else _learn)(material, inputs, settings)
    if is_main_process() and not settings.llm.dry_run:
        result.summary = [*result.summary, *result.write(outputs)]
    return result


def _review(material: Material, inputs: Inputs, settings: Settings) -> Result:
    """Apply decisions to a finished run. Nothing is trained."""
    before = material.original or [Snapshot(material.graph)]
    review, guarded = decide(material, inputs, settings)
    if guarded is None:
        guarded = guard_growth(material, [], settings)
    validation = _checked(material, before, guarded, inputs, settings)
    suggestions = still_open(material, inputs, settings.language)
    return Result(material, lambda: suggestions, list, settings, validation, [review.summary, *review.notes])


def _learn(material: Material, inputs: Inputs, settings: Settings) -> Result:
    llm = open_llm(settings.llm)
    with _MODELS:
        posed = pose(material, inputs, settings, llm)
        index, tasks = posed.index, posed.tasks
        ranked = worth_ranking(tasks, settings)
        ranker = ranker_for(ranked, settings, llm).fit(index, ranked)
        rankings = ranker.rank(index, ranked)
        if settings.save_model and not settings.llm.dry_run:
            save_model(ranker, examples_to_save(material, tasks, settings), settings)

    say("Checking the logic")
    with collector_paused():
        answers, guarded = select(posed.standing, rankings, settings)
        before = material.original or [Snapshot(material.graph)]
        methods = [ranking.method for ranking in rankings]
        run = describe_run(
            material.graphs,
            material.base,
            settings,
            posed.kinds,
            methods,
            is_from_lists=material.is_from_lists,
        )
        assert_answers(material, answers, run, posed.citations)
    validation = _checked(material, before, guarded, inputs, settings)

    unplaced = unplaced_names(index, tasks, answers)
    summary = list(summarise(material, index, posed.kinds, posed.notes, answers, unplaced))
    answered = [] if posed.is_text_only else tasks
    return Result(
        material,
        lambda: suggestions_of(index, answers, posed.citations),
        lambda: Predictions(material, index, answers).of(answered, posed.extracted),
        settings,
        validation,
        summary + (llm.summary() if llm else []),
        posed.kinds,
        unplaced,
        [ranking.held_out for ranking in rankings if ranking.held_out],
    )


def _checked(
    material: Material, before: list[Graph], guarded: Guarded, inputs: Inputs, settings: Settings
) -> Validation:
    graph, imports = material.graphs
    avoid_punning(graph, material.ontologies)
    declare_uses(graph, list(material.host.added()) if material.host is not None else graph, material.graphs)
    return check_learned(
        graph,
        guarded,
        given=before,
        imports=imports,
        unresolved=material.unresolved,
        shapes=inputs.shapes,
        language=settings.language,
    )
