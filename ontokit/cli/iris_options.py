"""The options of `learn --recipe iris`."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from ontokit.cli.options import stacked
from ontokit.settings.iris import IrisSettings

_SWITCHES = {
    "augment": "Also train on other spellings of each term.",
    "definitions": "Put definitions after the names.",
    "filter": "Take negatives and candidates from each name's neighbours, not from all names.",
}
_VALUES: dict[str, tuple[Any, str]] = {
    "epochs": (int, "Passes over the examples."),
    "batch_size": (int, "Texts in a step."),
    "learning_rate": (float, "AdamW's highest rate; it falls linearly to zero."),
    "weight_decay": (float, "AdamW's weight decay."),
    "warmup": (float, "Share of the steps in which the rate rises."),
    "max_length": (int, "Tokens in a text.  [default: 512 with definitions, else 128]"),
    "negatives": (int, "Negatives per example.  [default: 9 for parents, 19 for relations]"),
    "positive_weight": (float, "A true link's weight in the loss.  [default: the number of negatives]"),
    "type_weights": (click.Choice(["both", "positives"]), "Terms of the typing loss that rarity weighs."),
    "neighbours": (int, "Neighbours of a name that the filter keeps."),
    "dev_share": (float, "Share of the examples held out to choose the threshold."),
    "checkpoints": (
        click.Path(file_okay=False, path_type=Path),
        "Folder for resuming an interrupted run.  [default: in the cache]",
    ),
    "checkpoint_seconds": (float, "Time between checkpoints."),
}


options = stacked(
    *(
        click.option(f"--iris-{name}/--no-iris-{name}", default=True, show_default=True, help=text)
        for name, text in _SWITCHES.items()
    ),
    *(
        click.option(
            f"--iris-{name.replace('_', '-')}",
            type=kind,
            default=getattr(IrisSettings, name),
            show_default=True,
            help=text,
        )
        for name, (kind, text) in _VALUES.items()
    ),
    click.option(
        "--iris-threshold",
        "iris_thresholds",
        type=float,
        multiple=True,
        help="A threshold to try, instead of the paper's grid. Repeatable.",
    ),
)


def settings_from(values: dict[str, Any]) -> IrisSettings:
    return IrisSettings(**{field.name: values.pop(f"iris_{field.name}") for field in fields(IrisSettings)})
