"""The IRIS recipe's switches and hyperparameters. The defaults are the paper's, where it states one."""

import math
from dataclasses import dataclass
from typing import Literal

from ontokit.errors import InputError
from ontokit.files import PathLike

_RANGES: dict[str, tuple[float, float]] = {
    "epochs": (1, math.inf),
    "batch_size": (1, math.inf),
    "learning_rate": (1e-12, 1),
    "weight_decay": (0, 1),
    "warmup": (0, 1),
    "max_length": (16, 4096),
    "negatives": (1, math.inf),
    "positive_weight": (1e-6, 1e6),
    "neighbours": (1, math.inf),
    "dev_share": (0, 0.9),
    "checkpoint_seconds": (0, math.inf),
}


@dataclass(frozen=True)
class IrisSettings:
    """How `recipe="iris"` trains and scores.

    Args:
        augment: Also train on other spellings of each term.
        definitions: Put definitions after the names.
        filter: Take negatives and candidates from each name's neighbours, not from all names.
        epochs: Passes over the examples.
        batch_size: Texts in a step.
        learning_rate: AdamW's highest rate, which falls linearly to zero.
        weight_decay: AdamW's weight decay.
        warmup: The share of the steps in which the rate rises.
        max_length: Tokens in a text. By default 512 with definitions, else 128.
        negatives: Negatives for each example. By default 9 for parents and 19 for relations.
        positive_weight: A true link's weight in the loss. By default the number of negatives.
        type_weights: Whether a type's rarity weighs "both" terms of the typing loss, or only the "positives".
        neighbours: The neighbours of a name that the filter keeps.
        dev_share: The share of the examples that is held out to choose the threshold.
        thresholds: The thresholds to try. By default steps of 0.05, up to 0.5 for types and 0.95 for links.
        checkpoints: A folder for resuming an interrupted run. By default one in ontokit's cache.
        checkpoint_seconds: The time between checkpoints.

    Raises:
        InputError: A value is out of range.

    >>> IrisSettings(epochs=3, filter=False).learning_rate
    2e-05
    """

    augment: bool = True
    definitions: bool = True
    filter: bool = True
    epochs: int = 10
    batch_size: int = 16
    learning_rate: float = 2e-5
    weight_decay: float = 0.01
    warmup: float = 0.0
    max_length: int | None = None
    negatives: int | None = None
    positive_weight: float | None = None
    type_weights: Literal["both", "positives"] = "both"
    neighbours: int = 100
    dev_share: float = 0.1
    thresholds: tuple[float, ...] = ()
    checkpoints: PathLike | None = None
    checkpoint_seconds: float = 120.0

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            value = getattr(self, name)
            if value is not None and not least <= value <= most:
                allowed = f"at least {least:g}" if most == math.inf else f"from {least:g} to {most:g}"
                raise InputError(f"--iris-{name.replace('_', '-')} is {value}, but must be {allowed}")
        if not all(0 < threshold < 1 for threshold in self.thresholds):
            raise InputError("--iris-threshold must lie between 0 and 1")
        if self.type_weights not in ("both", "positives"):
            raise InputError(f"--iris-type-weights is {self.type_weights!r}, but must be both or positives")
