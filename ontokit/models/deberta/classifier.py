"""A DeBERTa checkpoint with a classification head."""

import hashlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from ontokit.arrays import Floats, Ids
from ontokit.errors import ModelError
from ontokit.models.deberta.forward import logits_of, mean_encodings, on_device
from ontokit.models.deberta.loading import load_network, load_tokenizer
from ontokit.models.deberta.long_runs import best_device, process_count, process_index, sum_over_processes
from ontokit.progress import track

Text = str | tuple[str, str]

# A batch should fit a CPU's cache, but fill a GPU.
_BATCH_TOKENS = {"cpu": 768, "mps": 4096, "cuda": 16384}


class Classifier:
    """`outputs` logits per text. With `entailment`, its one logit starts as the checkpoint's NLI verdict.

    The head reads the last layer's first token or, with `mean_pooling`, the mean of all tokens and layers.
    """

    def __init__(
        self,
        checkpoint: str,
        outputs: int,
        *,
        max_length: int = 128,
        entailment: bool = False,
        mean_pooling: bool = False,
        seed: int = 0,
    ) -> None:
        self.checkpoint, self.max_length, self.outputs = checkpoint, max_length, outputs
        self.mean_pooling = mean_pooling
        self.device = best_device()
        with self.computing(seed):
            self.network = load_network(checkpoint)
            self.network.classifier = _head(self.network, outputs, entailment)
        self.tokenizer = load_tokenizer(checkpoint)
        self.base = _fingerprint(self.network)
        self.network.to(self.device).eval().requires_grad_(False)
        self.trained_words: Ids = np.zeros(0, np.int64)
        self.trained_names: list[str] = []

    @property
    def words(self) -> nn.Embedding:
        return self.network.deberta.embeddings.word_embeddings

    def tokens(self, texts: Sequence[Text]) -> list[Ids]:
        self.tokenizer.enable_truncation(self.max_length)
        encodings = self.tokenizer.encode_batch_fast([_encodable(text) for text in texts])
        return [np.array(encoding.ids, np.int64) for encoding in encodings]

    def forward(self, tokens: Sequence[Ids]) -> Tensor:
        """The logits of one batch."""
        if self.mean_pooling:
            return self.network.classifier(mean_encodings(self.network, tokens))
        return logits_of(self.network, tokens)

    def logits(self, tokens: Sequence[Ids], step: str = "") -> Floats:
        """One row per text. `step` names the progress bar."""
        return self._in_batches(self.forward, self.outputs, tokens, step).cpu().numpy()

    def mean_encodings(self, tokens: Sequence[Ids]) -> Tensor:
        """What the head reads with `mean_pooling`, one row per text."""
        encode = partial(mean_encodings, self.network)
        return self._in_batches(encode, self.network.config.hidden_size, tokens, "encoding the examples")

    def _in_batches(
        self, compute: Callable[[Sequence[Ids]], Tensor], width: int, tokens: Sequence[Ids], step: str
    ) -> Tensor:
        batches = list(_by_length(tokens, _BATCH_TOKENS[self.device.type]))
        own = batches[process_index() :: process_count()]
        with self.computing(), torch.no_grad():
            values = torch.zeros(len(tokens), width, device=self.device)
            for rows in track(own, step) if step else own:
                values[on_device(rows, self.device)] = compute([tokens[row] for row in rows])
            sum_over_processes(values)
        return values

    def changes(self) -> dict[str, np.ndarray]:
        """What training changed, and a fingerprint of the checkpoint that it started from."""
        weights = {name: self.network.get_parameter(name) for name in self.trained_names}
        weights["word_vectors"] = self.words.weight[on_device(self.trained_words, self.device)]
        arrays = {name: weight.detach().cpu().numpy() for name, weight in weights.items()}
        return {**arrays, "word_ids": self.trained_words, "base": self.base}

    def apply(self, changes: Mapping[str, np.ndarray]) -> None:
        if not np.array_equal(changes["base"], self.base):
            raise ModelError(
                f"the saved model was not trained from the weights that {self.checkpoint} now has",
                "Give --model the checkpoint that it was trained from, or train it again.",
            )
        self.trained_words = changes["word_ids"].copy()
        self.trained_names = sorted(changes.keys() - {"base", "word_ids", "word_vectors"})
        for name in self.trained_names:
            self.network.get_parameter(name).copy_(torch.tensor(changes[name]))
        vectors = torch.tensor(changes["word_vectors"], device=self.device)
        self.words.weight[on_device(self.trained_words, self.device)] = vectors

    @contextmanager
    def computing(self, seed: int = 0) -> Iterator[None]:
        """Seed torch and use a GPU's matrix units, then give the caller's settings back."""
        precision = torch.get_float32_matmul_precision()
        devices = [] if self.device.type == "cpu" else [self.device]
        with torch.random.fork_rng(devices, device_type=self.device.type if devices else "cuda"):
            self.seed(seed)
            torch.set_float32_matmul_precision("high" if self.device.type == "cuda" else "highest")
            try:
                yield
            except torch.OutOfMemoryError as error:
                raise ModelError(
                    f"the model {self.checkpoint} does not fit in the memory of {self.device}",
                    "Choose a smaller --model or --iris-batch-size, or use several GPUs.",
                ) from error
            finally:
                torch.set_float32_matmul_precision(precision)

    def seed(self, seed: int) -> None:
        torch.default_generator.manual_seed(seed % 2**63)
        if self.device.type != "cpu":
            torch.get_device_module(self.device).manual_seed(seed % 2**63)


def _head(network: nn.Module, outputs: int, entailment: bool) -> nn.Linear:
    old, head = network.classifier, nn.Linear(network.classifier.in_features, outputs)
    nn.init.normal_(head.weight, std=network.config.initializer_range)
    nn.init.zeros_(head.bias)
    labels = {label.lower(): row for row, label in network.config.id2label.items()}
    if entailment and "entailment" in labels and len(labels) > 1:
        contrast = torch.full((outputs, len(labels)), -1 / (len(labels) - 1))
        contrast[:, labels["entailment"]] = 1
        head.load_state_dict({"weight": contrast @ old.weight, "bias": contrast @ old.bias})
    return head


def _fingerprint(network: nn.Module) -> np.ndarray:
    digest = hashlib.sha256()
    for _, weight in sorted(network.deberta.named_parameters()):
        digest.update(weight.detach().flatten()[:1024].numpy().tobytes())
    return np.frombuffer(digest.digest(), np.uint8)


def _encodable(text: Text) -> Text:
    """The tokenizer refuses lone surrogates."""
    if isinstance(text, str):
        return text.encode("utf-8", "replace").decode()
    return str(_encodable(text[0])), str(_encodable(text[1]))


def _by_length(tokens: Sequence[Ids], batch_tokens: int) -> Iterator[Ids]:
    order = np.argsort([-len(text) for text in tokens], kind="stable")
    start = 0
    while start < len(order):
        size = max(1, batch_tokens // len(tokens[order[start]]))
        yield order[start : start + size]
        start += size
