"""A small shipped network that reads from two embeddings whether one name is a kind of the other."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from ontokit.arrays import Floats

WEIGHTS = Path(__file__).parent.parent / "data" / "hypernymy.npz"
PROBE = "a kind of animal"


def hypernymy_vectors(meaning: Floats, embed: Callable[[Sequence[str]], Floats]) -> tuple[Floats, Floats]:
    """`below[i] @ above[j]` is high where i is a kind of j. Zeros for an embedder that it does not know."""
    with np.load(WEIGHTS) as stored:
        weights = {name: array.astype(np.float32) for name, array in stored.items()}
    probe = embed([PROBE])[0]
    if probe.shape != weights["probe"].shape or probe @ weights["probe"] < 0.99:
        return np.zeros((len(meaning), 1), np.float32), np.zeros((len(meaning), 1), np.float32)
    below, above = (
        np.maximum(meaning @ weights[f"{side}_in"] + weights[f"{side}_bias"], 0) @ weights[f"{side}_out"]
        + meaning @ weights[f"{side}_direct"]
        for side in ("below", "above")
    )
    return below, above
