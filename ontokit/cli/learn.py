"""`ontokit learn`."""

from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

import ontokit
from ontokit.cli import echo
from ontokit.cli.check import exit_status, print_validation, printable
from ontokit.cli.options import AUGMENTATION, IRIS, LLM, MINING, Command, option, setting, take, under
from ontokit.progress import showing_progress
from ontokit.settings import Effort, EnrichmentSettings, IrisSettings, LlmSettings, Recipe, Settings, TaskName

_PATH = click.Path(path_type=Path, readable=False)  # reading it gives the better message
_file = partial(option, metavar="FILE")
_source = partial(_file, type=_PATH, multiple=True)
_setting = partial(setting, Settings)

_EVERYDAY = [
    _file(
        "-o",
        "--output",
        "ontology",
        required=True,
        text="The ontology: .owl, .ttl, .nt, .jsonld, or the syntax of the one that grows.",
    ),
    _source(
        "--extend",
        metavar="ONTOLOGY",
        text="Grow it: learn from it, link to it, keep all of it.",
    ),
    _file("--suggestions", metavar="FILE.tsv", text="The review table; .csv and .xlsx work too."),
    _file("--report", metavar="FILE.html", text="An offline page on which to review the suggestions."),
    _setting(
        "--effort",
        type=click.Choice(get_args(Effort), case_sensitive=False),
        text="fast: embeddings and a ranker; standard: also a small DeBERTa; max: a large one, for a GPU.",
    ),
    _setting(
        "--min-confidence",
        type=float,
        metavar="P",
        text="Assert from this confidence, not by the usual rules.",
    ),
]
_NEW_ENTITIES = under(
    "New entities",
    _setting(
        "--id-range",
        metavar="OWNER|LOW-HIGH",
        text="Number them from this range, or from an owner's in the *-idranges.owl beside the ontology.",
    ),
    _setting(
        "--creator", metavar="IRI", text="Name this person as their creator, in the ontology's own way."
    ),
    _setting("--base-iri", metavar="IRI", text="What their IRIs start with.  [default: the ontology's own]"),
    option("--language", metavar="TAG", text="Of the labels to read and write.  [default: the ontology's]"),
)
_INPUTS = under(
    "More input",
    _source("--train", text="Examples to learn from; classes are linked among INPUT's names only."),
    _source("--types", text="Candidate classes for terms, besides those of --train and --extend."),
    _source("--relations", text="Relations to look for, optionally with how each is modelled."),
    _file("--definitions", text="Name to definition: a JSON object or two columns."),
    _file(
        "--decisions",
        metavar="FILE.tsv",
        text="A review table, filled in. With an earlier output as INPUT, nothing is trained.",
    ),
)
_OUTPUTS = under(
    "More output",
    option("--only-new", is_flag=True, text="Write just the additions, as a module to import."),
    _file("--robot-template", metavar="FILE.tsv", text="The additions as a ROBOT template."),
    _file("--kgcl", text="The changes as KGCL commands."),
    _file("--predictions", metavar="FILE.json", text="The answers as a challenge submission."),
)
_CHECKS = under(
    "Checks",
    _source("--shapes", text="Your own SHACL shapes. Repeatable."),
    _setting(
        "--timeout",
        "--reasoner-timeout",
        "reasoner_timeout",
        type=float,
        metavar="SECONDS",
        text="End the reasoner after this long, and call the result unchecked.",
    ),
)
_LEARNING = under(
    "Tasks and models",
    option(
        "--task",
        "tasks",
        multiple=True,
        type=click.Choice(get_args(TaskName), case_sensitive=False),
        text="Repeatable.  [default: inferred from the input]",
    ),
    _setting("--model", metavar="NAME_OR_DIR", text="The DeBERTa checkpoint.  [default: by effort]"),
    _setting("--embedder", metavar="NAME_OR_DIR", text="A sentence-transformers model."),
    _setting("--save-model", metavar="DIR", text="Keep what was trained, with its examples."),
    _setting("--load-model", metavar="DIR", text="Predict with a saved model instead of training."),
    _setting("--seed", type=int, text="Of every random choice."),
    _setting(
        "--recipe", type=click.Choice(get_args(Recipe)), text="iris: the IRIS paper's method, as published."
    ),
)
_GROUPS = (_EVERYDAY, _NEW_ENTITIES, _INPUTS, _OUTPUTS, _CHECKS, _LEARNING, MINING, AUGMENTATION, LLM, IRIS)


@click.command("learn", cls=Command, params=[one for group in _GROUPS for one in group])
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True, type=_PATH)
@click.pass_context
def command(context: click.Context, /, inputs: tuple[Path, ...], **values: Any) -> None:
    """Type terms, place classes and find relations; check the result and write it as OWL.

    INPUT is told by its content: challenge JSON, a list of names, a table, documents, or an ontology.

    \b
      ontokit learn names.txt -o draft.ttl
      ontokit learn new.csv --extend my.owl -o my.owl --suggestions review.tsv
    """
    from ontokit.models.deberta.long_runs import is_main_process

    if not is_main_process():
        context.with_resource(showing_progress(False))
    if values["language"] is None:
        del values["language"]
    values["enrichment"] = take(EnrichmentSettings, values)
    values["llm"] = take(LlmSettings, values, "llm_")
    values["iris"] = take(IrisSettings, values, "iris_")
    outputs = take(ontokit.Outputs, values)
    result = ontokit.learn(inputs, outputs=outputs, **values)
    if is_main_process():
        echo("\n".join(map(printable, result.summary)))
        if result.settings.llm.dry_run:
            echo("This was a dry run: nothing was sent or written.")
            return
        print_validation(result.validation)
        context.exit(exit_status(result.validation))
