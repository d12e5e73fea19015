"""`ontokit apply`."""

from pathlib import Path
from typing import Any

import click

import ontokit
from ontokit.cli import echo
from ontokit.cli.check import SHAPES, TIMEOUT, exit_status, print_validation, printable

_PATH = click.Path(path_type=Path, readable=False)  # reading it gives the better message


@click.command("apply", short_help="Apply a filled-in review table to an ontology.")
@click.argument("ontology", type=_PATH)
@click.argument("decisions", type=_PATH)
@click.option("-o", "--output", metavar="FILE", help="Write here, and leave ONTOLOGY as it is.")
@click.option("--kgcl", metavar="FILE", help="Also write the changes as KGCL commands.")
@SHAPES
@click.option("--language", metavar="TAG", help="Of the labels in the table.  [default: the ontology's]")
@TIMEOUT
def command(ontology: Path, decisions: Path, timeout: float, **options: Any) -> None:
    """Apply DECISIONS, a review table, to ONTOLOGY, in place unless -o is given. Nothing is trained.

    An accepted link that clashes with other axioms is withheld. If the result fails a check, ONTOLOGY is
    not changed.
    """
    applied = ontokit.apply(ontology, decisions, reasoner_timeout=timeout, **options)
    echo("\n".join(map(printable, applied.summary)))
    print_validation(applied.validation)
    click.get_current_context().exit(exit_status(applied.validation))
