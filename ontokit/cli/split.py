"""`ontokit split`."""

from typing import Any

import click

import ontokit
from ontokit.cli import echo
from ontokit.cli.check import printable


@click.command("split", short_help="Make train, test and key files, to measure ontokit on an ontology.")
@click.argument("ontology")
@click.option("-o", "--output", "folder", required=True, metavar="DIR", help="Where the three files go.")
@click.option(
    "--by",
    type=click.Choice(["edges", "leaves", "branches"]),
    default="edges",
    show_default=True,
    help="Hold out subclass edges, leaf classes, or the newest classes and whole branches.",
)
@click.option(
    "--fraction",
    type=click.FloatRange(0, 1, min_open=True, max_open=True),
    default=0.2,
    show_default=True,
    help="The share to hold out.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Another seed draws another split.")
@click.option("--language", default="en", show_default=True, help="The language of the labels to use.")
def command(ontology: str, folder: str, **options: Any) -> None:
    """Hold out part of ONTOLOGY's hierarchy, and print the commands that learn and score it."""
    made = ontokit.split(ontology, folder, **options)
    what = "classes" if made.by == "branches" else made.by
    echo(f"Held out {made.held_out} of {made.eligible} {what}: {made.train}, {made.test}, {made.key}")
    for iri in made.unresolved_imports:
        echo(f"Not included, as it was not found on disk: the import {printable(iri)}")
    echo("To measure:")
    for line in made.commands:
        echo(f"  {line}")
