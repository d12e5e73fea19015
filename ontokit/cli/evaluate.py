"""`ontokit evaluate`."""

import json

import click

import ontokit
from ontokit.cli import echo


@click.command("evaluate", short_help="Score predictions or suggestions against a key.")
@click.argument("predictions")
@click.argument("key")
@click.option(
    "--train", metavar="FILE", help="A taxonomy's training rows; adds new_f1, the F1 on other edges."
)
def command(predictions: str, key: str, train: str | None) -> None:
    """Print the scores of PREDICTIONS as one JSON object. KEY's shape tells the task.

    PREDICTIONS is what `learn --predictions` wrote, or a `--suggestions` table, which gets hit@1 and hit@5.
    Against the key of `split --by branches`, a table also gets true, placed, depth and calibration_error.
    """
    echo(json.dumps(ontokit.evaluate(predictions, key, train)))
