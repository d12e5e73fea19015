"""The stages, composed."""

from dataclasses import replace
from typing import Unpack

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.rdf import require_writable_as, sniff
from ontokit.graph.records import Validation
from ontokit.graph.view import view_of
from ontokit.models.llm import open_llm
from ontokit.pipeline import evidence
from ontokit.pipeline.asserting import assert_answers
from ontokit.pipeline.deciding import decide, still_open
from ontokit.pipeline.declaring import declare_uses, undo_punning
from ontokit.pipeline.inputs import Decisions, Definitions, Inputs, Sources, as_list, load_inputs, paths_among
from ontokit.pipeline.merging import Material, merge
from ontokit.pipeline.module import require_separable
from ontokit.pipeline.outputs import Outputs
from ontokit.pipeline.predictions import Predictions
from ontokit.pipeline.provenance import describe_run
from ontokit.pipeline.questions import Questions
from ontokit.pipeline.result import Result
from ontokit.pipeline.saved_examples import load_examples, save_examples
from ontokit.pipeline.selection import select
from ontokit.pipeline.snapshot import Snapshot
from ontokit.pipeline.suggestions import suggestions_of
from ontokit.pipeline.summary import remarks_on_input, summarise, unplaced_names
from ontokit.progress import say
from ontokit.settings import Options, Settings
from ontokit.validation import Guarded, check_learned, guard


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
    outputs: Outputs | None = None,
    settings: Settings | None = None,
    **options: Unpack[Options],
) -> Result:
    """Learn types, parents and relations for the questions in `graph`.

    Each input is an `rdflib.Graph`, a path, or a list of them, and is never modified. `options` are the
    fields of `Settings`, such as `effort="fast"`. `outputs` are checked before the work and written after it.
    """
    from ontokit.models.deberta.processes import is_main_process

    settings, outputs = replace(settings or Settings(), **options), outputs or Outputs()
    given = {"main": graph, "train": train, "extend": extend, "types": types, "relations": relations}
    sources = {role: as_list(source) for role, source in (given | {"shapes": shapes}).items()}
    outputs.check()
    # An ontology may be replaced by its grown self, and a table by one that keeps its decisions.
    grown = paths_among(sources["main"], [] if outputs.only_new else sources["extend"])
    grown = [path for path in grown if sniff(path) and (sources["extend"] or not outputs.only_new)]
    harmless = [
        *(("ontology", path) for path in grown),
        *(("suggestions", p) for p in paths_among(decisions)),
    ]
    outputs.require_apart(paths_among(*sources.values(), definitions, decisions), but=harmless)

    inputs = load_inputs(sources, definitions, decisions, settings)
    is_review = inputs.decisions is not None and inputs.is_finished_run and not settings.tasks
    if settings.load_model and not is_review:
        settings = _as_saved(settings.load_model, settings)
        load_examples(settings.load_model, inputs)
    material = merge(inputs, settings)
    outputs.require_apart(material.import_files, but=harmless, role="a file that the ontology imports")
    if outputs.ontology is not None and material.host is not None and not outputs.only_new:
        require_writable_as(material.graph, outputs.ontology)

    result = (_review if is_review else _learn)(material, inputs, settings, outputs)
    if is_main_process() and not settings.llm.dry_run:
        result.summary = [*result.summary, *result.write(outputs)]
    return result


def _as_saved(folder: PathLike, settings: Settings) -> Settings:
    from ontokit.learning.store import saved_recipe

    return replace(settings, recipe=saved_recipe(folder))  # type: ignore[arg-type]


def _review(material: Material, inputs: Inputs, settings: Settings, outputs: Outputs) -> Result:
    """Apply decisions to a finished run. Nothing is trained."""
    if outputs.predictions is not None:
        raise InputError("applying decisions makes no predictions", "Leave out --predictions, or add --task.")
    before = Snapshot(material.graph)
    review, guarded = decide(material, inputs.decisions or (), settings)
    if outputs.only_new:
        require_separable(material)
    guarded = guarded or guard(
        material.graphs, [], timeout=settings.reasoner_timeout, language=settings.language
    )
    validation = _checked(material, before, guarded, inputs, settings)
    suggestions = still_open(material, inputs, settings.language)
    return Result(material, lambda: suggestions, list, settings, validation, [review.summary, *review.notes])


def _learn(material: Material, inputs: Inputs, settings: Settings, outputs: Outputs) -> Result:
    from ontokit.enrichment import check_settings
    from ontokit.learning import propose_classes, rank, require_models
    from ontokit.models.deberta.processes import is_main_process

    llm = open_llm(settings.llm)
    check_settings(settings, llm)
    documents = evidence.with_documents(inputs, settings)
    require_models(settings)
    notes = list(remarks_on_input(material, settings.language))
    reading = evidence.read_text(documents, material, inputs, settings, llm) if documents else None
    notes += reading.notes if reading else ()
    view = view_of(material.graphs, settings.language)
    questions = Questions(material, view, {})
    if not questions.is_entity.any():
        raise InputError("the input has no classes or individuals", "Give it some names.", path=inputs.name)
    if needs_classes := questions.untyped.any() and not questions.types.any():
        terms = [name for name, is_term in zip(view.names, questions.untyped, strict=True) if is_term]
        classes = material.adopter.add_classes(propose_classes(terms))
        notes.append(f"The terms had no types to choose from, so {len(classes):,} classes were proposed.")
    if inputs.decisions:
        review, _ = decide(material, inputs.decisions, settings)
        notes += [review.summary, *review.notes]
        if outputs.only_new:
            require_separable(material)
    if needs_classes or inputs.decisions:
        view = view_of(material.graphs, settings.language)

    statements = evidence.statements_in(reading, material, view)
    wanted = () if settings.tasks == ("text",) and inputs.is_single_text else settings.tasks
    tasks = Questions(material, view, statements.strengths).tasks(wanted, source=inputs.name)
    kinds = [*(["text"] if reading else []), *dict.fromkeys(task.kind for task in tasks)]
    say(f"Tasks: {', '.join(kinds) or 'none'}")
    view, mined = evidence.enriched(view, material, inputs.definitions, settings, llm)
    rankings = rank(view, evidence.with_variants(tasks, view, settings), settings, llm=llm)
    if settings.save_model and is_main_process():
        save_examples(settings.save_model, material, tasks, settings.language)

    say("Checking the logic")
    answers, guarded = select(material, view, rankings, settings)
    before = Snapshot(material.graph)
    run = describe_run(material.graphs, material.base, settings, kinds, [r.method for r in rankings])
    assert_answers(material, answers, run, statements.citations)
    validation = _checked(material, before, guarded, inputs, settings)

    unplaced = unplaced_names(view, tasks, answers)
    heading = (
        f"Tasks: {', '.join(kinds)}" if kinds else "No tasks: the input has no untyped term or unplaced class"
    )
    summary = [
        heading,
        *notes,
        *mined,
        *summarise(material, view, answers, unplaced),
        *(llm.summary() if llm else ()),
    ]
    extracted = (reading.terms, reading.types) if reading else None
    # Documents alone ask for their terms and types; the rest is answered when it is asked for.
    answered = tasks if not reading or len(settings.tasks) > 1 else []
    return Result(
        material,
        lambda: suggestions_of(view, answers, statements.citations),
        lambda: Predictions(material, view, answers).of(answered, extracted),
        settings,
        validation,
        summary,
        kinds,
        unplaced,
        [ranking.held_out for ranking in rankings if ranking.held_out],
    )


def _checked(
    material: Material, before: Snapshot, guarded: Guarded, inputs: Inputs, settings: Settings
) -> Validation:
    graph, imports = material.graphs
    declare_uses(graph, list(material.host.added()) if material.host is not None else graph, material.graphs)
    undo_punning(graph, material.host, imports)
    return check_learned(
        graph,
        guarded,
        given=[before],
        imports=imports,
        unresolved=material.unresolved,
        shapes=inputs.shapes,
        language=settings.language,
    )
