"""`ontokit learn`."""

import sys
from dataclasses import fields
from typing import Any, get_args

import click

import ontokit
from ontokit.cli import enrichment_options, iris_options, llm_options
from ontokit.cli.verdict import exit_status, print_validation, printable
from ontokit.progress import showing_progress
from ontokit.settings import Effort, Recipe, Settings, TaskName


def _file(*flags: str, text: str, **more: Any) -> Any:
    return click.option(*flags, help=text, **{"metavar": "FILE", **more})


def _setting(*flags: str, text: str, **more: Any) -> Any:
    default = getattr(Settings, flags[-1].removeprefix("--").replace("-", "_"))
    return click.option(*flags, help=text, default=default, show_default=True, **more)


@click.command("learn")
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@_file("-o", "--output", "ontology", required=True, text="The ontology: .owl, .rdf, .ttl, .nt or .jsonld.")
@_file("--train", multiple=True, text="Examples to learn from; classes are linked among INPUT's names only.")
@_file(
    "--extend", multiple=True, metavar="ONTOLOGY", text="Grow it: learn from it, link to it, keep all of it."
)
@_file("--types", multiple=True, text="Candidate classes for terms, besides those of --train and --extend.")
@_file("--relations", multiple=True, text="Relations to look for, optionally with how each is modelled.")
@_file("--definitions", text="Name to definition: a JSON object or two columns.")
@click.option(
    "--task",
    "tasks",
    multiple=True,
    type=click.Choice(get_args(TaskName), case_sensitive=False),
    help="Repeatable.  [default: inferred from the input]",
)
@_setting(
    "--effort",
    type=click.Choice(get_args(Effort), case_sensitive=False),
    text="fast: embeddings and a ranker; standard: also a small DeBERTa; max: a large one, for a GPU.",
)
@_setting(
    "--min-confidence", type=float, metavar="P", text="Assert from this confidence, not the learned cuts."
)
@click.option("--only-new", is_flag=True, help="Write just the additions, as a module to import.")
@_file("--predictions", metavar="FILE.json", text="The answers as a challenge submission.")
@_file("--suggestions", metavar="FILE.tsv", text="The review table; .csv and .xlsx work too.")
@_file(
    "--decisions",
    metavar="FILE.tsv",
    text="That table, filled in. With an earlier output as INPUT, nothing is trained.",
)
@_file("--report", metavar="FILE.html", text="An offline page on which to review the suggestions.")
@_file("--robot-template", metavar="FILE.tsv", text="The additions as a ROBOT template.")
@_file("--shapes", multiple=True, text="Your own SHACL shapes. Repeatable.")
@_setting("--base-iri", metavar="IRI", text="What new IRIs start with.  [default: the ontology's own]")
@_setting("--id-range", metavar="OWNER|LOW-HIGH", text="Where new ids' numbers come from.")
@_setting("--creator", metavar="IRI", text="Stamped on new entities, in the ontology's own way.")
@click.option("--language", metavar="TAG", help="Of the labels to read and write.  [default: the ontology's]")
@_setting("--model", metavar="NAME_OR_DIR", text="The DeBERTa checkpoint.  [default: by effort]")
@_setting("--embedder", metavar="NAME_OR_DIR", text="A sentence-transformers model.")
@_setting("--save-model", metavar="DIR", text="Keep what was trained, with its examples.")
@_setting("--load-model", metavar="DIR", text="Predict with a saved model instead of training.")
@_setting("--seed", type=int, text="Of every random choice.")
@_setting(
    "--timeout",
    "--reasoner-timeout",
    "reasoner_timeout",
    type=float,
    metavar="SECONDS",
    text="End the reasoner after this long, and call the result unchecked.",
)
@_setting(
    "--recipe", type=click.Choice(get_args(Recipe)), text="iris: the IRIS paper's method, as published."
)
@enrichment_options.options
@llm_options.options
@iris_options.options
@click.pass_context
def command(context: click.Context, /, inputs: tuple[str, ...], **values: Any) -> None:
    """Type terms, place classes and find relations; check the result and write it as OWL.

    INPUT is told by its content: challenge JSON, a list of names, a table, documents, or an ontology.
    """
    from ontokit.models.deberta.processes import is_main_process

    if not is_main_process():
        context.with_resource(showing_progress(False))
    groups: dict[str, Any] = {
        "enrichment": enrichment_options.settings_from(values),
        "llm": llm_options.settings_from(values),
        "iris": iris_options.settings_from(values),
    }
    if values["language"] is None:
        del values["language"]
    outputs = ontokit.Outputs(**{field.name: values.pop(field.name) for field in fields(ontokit.Outputs)})
    _import_lightgbm_alone()
    result = ontokit.learn(inputs, outputs=outputs, **groups, **values)
    if is_main_process():
        click.echo("\n".join(map(printable, result.summary)))
        if result.settings.llm.dry_run:
            click.echo("This was a dry run: nothing was sent or written.")
            return
        print_validation(result.validation)
        context.exit(exit_status(result.validation))


def _import_lightgbm_alone() -> None:
    """It takes a second to import scikit-learn and pandas if it finds them, for parts that go unused here."""
    hidden = [name for name in ("sklearn", "pandas") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        import lightgbm  # noqa: F401
    finally:
        for name in hidden:
            del sys.modules[name]
