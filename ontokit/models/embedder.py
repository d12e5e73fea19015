"""Sentence embeddings, cached by model and text."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

from ontokit.arrays import Floats, unit
from ontokit.cache import DiskCache
from ontokit.models.hub import load_pretrained, loading
from ontokit.models.minilm import MiniLM, minilm_files
from ontokit.progress import track
from ontokit.settings import DEFAULT_EMBEDDER

_LONGEST_TEXT = 64  # tokens
_TEXTS_PER_STEP = 4096
_CACHE_VERSION = 2  # rises when the same model gives other numbers

Encode = Callable[[list[str]], Floats]


class Embedder:
    def __init__(self, model: str = DEFAULT_EMBEDDER) -> None:
        self.model = model

    def __call__(self, texts: Sequence[str]) -> Floats:
        """One unit-length float32 row per text."""
        keys = {text: f"{self._identity}\0{text}" for text in texts or [""]}
        disk = DiskCache("embeddings")
        stored = disk.get_many(keys.values())
        missing = sorted((text for text, key in keys.items() if key not in stored), key=len)
        for start in track(range(0, len(missing), _TEXTS_PER_STEP), "embedding"):
            step = missing[start : start + _TEXTS_PER_STEP]
            # Rounded before use, so that a cached run and a fresh one see the same numbers.
            vectors = self._encode([text.encode("utf-8", "replace").decode() for text in step]).astype(
                np.float16
            )
            fresh = {keys[text]: vector.tobytes() for text, vector in zip(step, vectors, strict=True)}
            disk.put_many(fresh)
            stored |= fresh
        width = len(next(iter(stored.values()))) // 2
        rows = np.frombuffer(b"".join(stored[keys[text]] for text in texts), np.float16)
        return rows.reshape(len(texts), width).astype(np.float32)

    def load(self) -> None:
        """Fail now if the model cannot be had."""
        if self.model == DEFAULT_EMBEDDER:
            minilm_files()
        else:
            self._encode([""])

    @cached_property
    def _identity(self) -> str:
        """A folder can be retrained in place, so its files' sizes and times are part of its name."""
        folder = Path(self.model)
        files = sorted(path for path in folder.rglob("*") if path.is_file()) if folder.is_dir() else []
        return repr(
            [
                _CACHE_VERSION,
                self.model,
                *((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files),
            ]
        )

    @cached_property
    def _encode(self) -> Encode:
        return _default_encoder() if self.model == DEFAULT_EMBEDDER else _torch_encoder(self.model)


@cache
def _default_encoder() -> Encode:
    return partial(MiniLM(_LONGEST_TEXT, {}), pool=lambda states: unit(states.mean(axis=1)))


@cache
def _torch_encoder(model: str) -> Encode:
    with loading(model):
        from sentence_transformers import SentenceTransformer

    encoder = load_pretrained(SentenceTransformer, model)
    return lambda texts: np.asarray(encoder.encode(texts, normalize_embeddings=True, show_progress_bar=False))
