"""Runs all-MiniLM-L6-v2, with or without changes to its weights, in int8 under ONNX Runtime.

That starts in a tenth of the time that torch takes. The graph ships with ontokit; the weights come from the
hub. Texts are batched by length and tokens are quantised one by one, so no vector depends on its batch.
"""

from collections.abc import Callable, Iterator, Mapping
from itertools import groupby
from pathlib import Path

import numpy as np

from ontokit.arrays import Floats
from ontokit.cores import in_parallel, pieces
from ontokit.models.hub import fetch_file, loading
from ontokit.settings import DEFAULT_EMBEDDER

GRAPH = Path(__file__).parent.parent / "data" / "minilm.onnx"
WIDTH = 384

_BATCH_TOKENS = 512

Tokens = tuple[int, ...]


def minilm_files() -> tuple[Path, Path]:
    return fetch_file(DEFAULT_EMBEDDER, "model.safetensors"), fetch_file(DEFAULT_EMBEDDER, "tokenizer.json")


class MiniLM:
    """`changes` are added to the weights of the same names. `longest` is in tokens."""

    def __init__(self, longest: int, changes: Mapping[str, Floats]) -> None:
        weights_file, vocabulary = minilm_files()
        with loading(DEFAULT_EMBEDDER):
            import onnxruntime
            from safetensors.numpy import load_file
            from tokenizers import Tokenizer

            onnxruntime.disable_telemetry_events()
            weights = load_file(weights_file)
            self._words = weights["embeddings.word_embeddings.weight"]
            self._positions = weights["embeddings.position_embeddings.weight"][:longest]
            self._positions = self._positions + weights["embeddings.token_type_embeddings.weight"][0]
            # The session reads these arrays in place, so they must live as long as it does.
            self._layers = {
                name: onnxruntime.OrtValue.ortvalue_from_numpy(array)
                for name, array in _quantised_layers(weights, changes)
            }
            options = onnxruntime.SessionOptions()
            options.log_severity_level = 3
            options.intra_op_num_threads = 1  # a batch to each core is faster than each batch on all cores
            # The fused operator is several times slower than its parts.
            options.add_session_config_entry(
                "optimization.disable_specified_optimizers", "SkipLayerNormFusion"
            )
            options.add_external_initializers(list(self._layers), list(self._layers.values()))
            self._session = onnxruntime.InferenceSession(GRAPH, options, providers=["CPUExecutionProvider"])
            self._tokenizer = Tokenizer.from_file(str(vocabulary))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(longest)

    def __call__(self, texts: list[str], pool: Callable[[Floats], Floats]) -> Floats:
        """`pool` turns a batch's states, by text and token, into a row for each text."""

        def encode(batch: list[Tokens]) -> Floats:
            embedded = self._words[np.array(batch)] + self._positions[: len(batch[0])]
            return pool(self._session.run(None, {"embedded": embedded})[0])

        tokens = [tuple(encoding.ids) for encoding in self._tokenizer.encode_batch_fast(texts)]
        distinct = sorted(dict.fromkeys(tokens), key=len, reverse=True)
        vectors = np.concatenate(in_parallel(encode, _batches(distinct)))
        rows = {text: row for row, text in enumerate(distinct)}
        return vectors[[rows[text] for text in tokens]]


def quantised(matrix: Floats, levels: int = 127) -> tuple[np.ndarray, Floats]:
    """Whole numbers up to `levels`, and the scale of each row."""
    scales = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / np.float32(levels)
    return np.rint(matrix / scales[:, None]).astype(np.int8), scales


def _quantised_layers(
    weights: Mapping[str, Floats], changes: Mapping[str, Floats]
) -> Iterator[tuple[str, np.ndarray]]:
    for name, array in weights.items():
        if name.startswith(("encoder.", "embeddings.LayerNorm.")):
            array = array + changes[name] if name in changes else array
            if array.ndim == 2:
                array, scales = quantised(array)
                yield f"{name}.scale", scales
            yield name, np.ascontiguousarray(array.T)


def _batches(tokens: list[Tokens]) -> Iterator[list[Tokens]]:
    for length, group in groupby(tokens, len):
        alike = list(group)
        yield from (alike[piece] for piece in pieces(len(alike), _BATCH_TOKENS // length))
