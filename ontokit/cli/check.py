"""`ontokit check`."""

from pathlib import Path

import click

import ontokit
from ontokit.cli.verdict import exit_status, print_validation


@click.command("check")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--shapes",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Your own SHACL shapes, run besides ontokit's. Repeatable.",
)
@click.option(
    "--timeout",
    "--reasoner-timeout",
    metavar="SECONDS",
    type=click.FloatRange(min=0, min_open=True),
    default=120,
    show_default=True,
    help="End the reasoner after this long, and call the ontology unchecked.",
)
@click.option(
    "--language", metavar="TAG", default="en", show_default=True, help="Language of the labels shown."
)
@click.option(
    "--all", "everything", is_flag=True, help="List every finding, not only the first of each kind."
)
def command(file: Path, shapes: tuple[Path, ...], timeout: float, language: str, everything: bool) -> None:
    """Check any ontology with the rustdl and HermiT reasoners and SHACL shapes.

    \b
    Exit status: 0 passed; 1 a check failed;
    2 bad usage or input; 3 a check could not finish.
    """
    validation = ontokit.check(file, shapes=shapes, timeout=timeout, language=language)
    print_validation(validation, everything=everything)
    click.get_current_context().exit(exit_status(validation))
