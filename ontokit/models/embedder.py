"""Sentence embeddings, cached by model and text."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from itertools import groupby
from pathlib import Path

import numpy as np

from ontokit.arrays import Floats, unit
from ontokit.cache import DiskCache
from ontokit.cores import in_parallel, pieces
from ontokit.models.hub import fetch_file, load_pretrained, loading
from ontokit.progress import track
from ontokit.settings import DEFAULT_EMBEDDER

# The default model's weights for ONNX Runtime, which starts in a tenth of the time that torch takes.
_ONNX_EXPORT = "Xenova/all-MiniLM-L6-v2"
_LONGEST_TEXT = 64  # tokens
_BATCH_TOKENS = 512
_TEXTS_PER_STEP = 4096

Tokens = tuple[int, ...]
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
            _onnx_files()
        else:
            self._encode([""])

    @cached_property
    def _identity(self) -> str:
        """A folder can be retrained in place, so its files' sizes and times are part of its name."""
        folder = Path(self.model)
        files = sorted(path for path in folder.rglob("*") if path.is_file()) if folder.is_dir() else []
        return repr(
            [self.model, *((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files)]
        )

    @cached_property
    def _encode(self) -> Encode:
        return _onnx_encoder() if self.model == DEFAULT_EMBEDDER else _torch_encoder(self.model)


def _onnx_files() -> tuple[Path, Path]:
    return fetch_file(_ONNX_EXPORT, "onnx/model.onnx"), fetch_file(_ONNX_EXPORT, "tokenizer.json")


@cache
def _onnx_encoder() -> Encode:
    with loading(_ONNX_EXPORT):
        import onnxruntime
        from tokenizers import Tokenizer

    weights, vocabulary = _onnx_files()
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    options.intra_op_num_threads = 1  # a batch to each core is faster than each batch on all cores
    with loading(_ONNX_EXPORT):
        session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(vocabulary))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_LONGEST_TEXT)

    def encode_batch(batch: list[Tokens]) -> Floats:
        ids = np.array(batch, np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(session.run(None, feed)[0].mean(axis=1))

    def encode(texts: list[str]) -> Floats:
        tokens = [tuple(encoding.ids) for encoding in tokenizer.encode_batch_fast(texts)]
        distinct = sorted(dict.fromkeys(tokens), key=len, reverse=True)
        vectors = np.concatenate(in_parallel(encode_batch, _batches(distinct)))
        rows = {text: row for row, text in enumerate(distinct)}
        return vectors[[rows[text] for text in tokens]]

    return encode


def _batches(tokens: list[Tokens]) -> Iterator[list[Tokens]]:
    """Batches of one length need no padding, so a text's vector does not depend on its company."""
    for length, group in groupby(tokens, len):
        alike = list(group)
        yield from (alike[piece] for piece in pieces(len(alike), _BATCH_TOKENS // length))


@cache
def _torch_encoder(model: str) -> Encode:
    with loading(model):
        from sentence_transformers import SentenceTransformer

    encoder = load_pretrained(SentenceTransformer, model)
    return lambda texts: np.asarray(encoder.encode(texts, normalize_embeddings=True, show_progress_bar=False))
