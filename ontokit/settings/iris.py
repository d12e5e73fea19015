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
    augment: bool = True
    definitions: bool = True
    filter: bool = True
    epochs: int = 10
    batch_size: int = 16
    learning_rate: float = 2e-5
    weight_decay: float = 0.01
    warmup: float = 0.0  # share of the steps
    max_length: int | None = None  # None: 512 tokens with definitions, else 128
    negatives: int | None = None  # per example; None: 9 for parents, 19 for relations
    positive_weight: float | None = None  # None: the number of negatives
    type_weights: Literal["both", "positives"] = "both"  # which terms of the typing loss are weighted
    neighbours: int = 100
    dev_share: float = 0.1
    thresholds: tuple[float, ...] = ()  # empty: steps of 0.05, up to 0.5 for types and 0.95 for links
    checkpoints: PathLike | None = None  # None: in ontokit's cache folder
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
