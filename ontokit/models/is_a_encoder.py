"""The is-a encoder: MiniLM, tuned on public ontologies by scripts/pretrain/encoder.py.

One pass over a text gives three vectors. The cosine of two similarity vectors is high for synonyms. One
name's child vector times another's parent vector says how likely the second is to be above the first: their
first `DIRECT` columns for a direct parent, and the others for any ancestor.
"""

import zlib
from collections.abc import Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from ontokit.arrays import Floats, unit
from ontokit.models.embedder import Embedder, Encode
from ontokit.models.minilm import WIDTH, MiniLM
from ontokit.settings import DEFAULT_EMBEDDER

WEIGHTS = Path(__file__).parent.parent / "data" / "is-a-encoder.npz"
DIRECT, ANCESTRAL = 96, 64
LONGEST = 40  # tokens


class Vectors(NamedTuple):
    similarity: Floats
    child: Floats
    parent: Floats


def encode(texts: Sequence[str], embedder: str = DEFAULT_EMBEDDER) -> Vectors:
    """An embedder of the user's choice knows nothing of is-a, so its child and parent vectors are zero."""
    if embedder != DEFAULT_EMBEDDER:
        nothing = np.zeros((len(texts), DIRECT + ANCESTRAL), np.float32)
        return Vectors(Embedder(embedder)(texts), nothing, nothing)
    parts = np.split(_IsAEmbedder()(texts), [WIDTH, WIDTH + DIRECT + ANCESTRAL], axis=1)
    return Vectors(*map(np.ascontiguousarray, parts))


class _IsAEmbedder(Embedder):
    @cached_property
    def _identity(self) -> str:
        return f"is-a {_checksum()}"

    @cached_property
    def _encode(self) -> Encode:
        return _encoder()


@cache
def _checksum() -> int:
    return zlib.crc32(WEIGHTS.read_bytes())


@cache
def _encoder() -> Encode:
    with np.load(WEIGHTS) as stored:
        weights = {
            name: stored[name] * stored[f"{name}.scale"][:, None]
            if f"{name}.scale" in stored
            else stored[name]
            for name in stored
            if not name.endswith(".scale")
        }
    changes = {
        name.removeprefix("bert."): array for name, array in weights.items() if name.startswith("bert.")
    }
    heads = {name: array.astype(float) for name, array in weights.items() if not name.startswith("bert.")}
    network = MiniLM(LONGEST, changes)

    # In double precision, since BLAS rounds a row differently in batches of different sizes.
    def linear(name: str, values: Floats) -> Floats:
        return values @ heads[f"{name}.weight"].T + heads.get(f"{name}.bias", 0)

    def pool(states: Floats) -> Floats:
        states = states.astype(float)
        mean = states.mean(axis=1)
        parts = [unit(linear("similarity", mean))]
        for side in ("child", "parent"):
            attention = softmax(states @ heads[f"{side}.attention"], axis=1)
            pooled = np.hstack([mean, np.einsum("tk,tkw->tw", attention, states)])
            hidden = np.maximum(linear(f"{side}.hidden", pooled), 0)
            parts.append(linear(f"{side}.out", hidden) + linear(f"{side}.direct", pooled))
        return np.hstack(parts)

    return lambda texts: network(texts, pool)
