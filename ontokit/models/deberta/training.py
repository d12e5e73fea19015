"""Fine-tuning a classifier with AdamW. The same batches and seed give the same weights."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn

from ontokit.arrays import Ids
from ontokit.errors import ModelError
from ontokit.models.deberta.classifier import Classifier
from ontokit.models.deberta.forward import on_device
from ontokit.models.deberta.long_runs import Checkpoint, process_count, process_index, sum_over_processes
from ontokit.models.deberta.schedule import Schedule
from ontokit.progress import say, track

Loss = Callable[[Tensor, Ids], Tensor]  # of a batch's logits and its rows

_LARGEST_GRADIENT = 1.0
_PROBE_PENALTY = 0.03
_PROBE_STEPS = 200


def fit_head(classifier: Classifier, tokens: Sequence[Ids], loss: Loss) -> None:
    """Fit a mean-pooling head to the frozen encoder's encodings, as a start for `train`.

    A few hundred steps at a fine-tuning rate hardly move a random head, and bend the encoder instead
    (Kumar et al. 2022, "Fine-Tuning can Distort Pretrained Features and Underperform Out-of-Distribution").
    """
    head, encodings = classifier.network.classifier, classifier.mean_encodings(tokens)
    centre = encodings.mean(0)
    scale = (encodings - centre).norm(dim=1).mean().clamp(min=1e-3)
    features, rows = (encodings - centre) / scale, np.arange(len(tokens))
    weight, bias = (torch.zeros_like(start, requires_grad=True) for start in (head.weight, head.bias))
    optimiser = torch.optim.LBFGS(
        [weight, bias], max_iter=_PROBE_STEPS, history_size=10, line_search_fn="strong_wolfe"
    )

    def penalised_loss() -> Tensor:
        optimiser.zero_grad()
        value = loss(features @ weight.T + bias, rows) + _PROBE_PENALTY * weight.square().sum() / len(rows)
        value.backward()
        return value

    with classifier.computing():
        optimiser.step(penalised_loss)
    with torch.no_grad():
        head.weight.copy_(weight / scale)
        head.bias.copy_(bias - head.weight @ centre)


def train(
    classifier: Classifier,
    tokens: Sequence[Ids],
    batches: Sequence[Ids],
    loss: Loss,
    schedule: Schedule,
    checkpoint: Checkpoint | None = None,
) -> None:
    """Take one step for each batch, which holds rows of `tokens`."""
    with classifier.computing(), torch.enable_grad(), _learning(classifier, tokens, schedule) as texts:
        weights = [weight for weight in classifier.network.parameters() if weight.requires_grad]
        optimiser = torch.optim.AdamW(weights, weight_decay=schedule.weight_decay, fused=True)
        done = 0
        if checkpoint and (state := checkpoint.load()):
            done = _restore(optimiser, state)
            say(f"Resuming after step {done:,} of {len(batches):,}")
        for step in track(range(done, len(batches)), "training DeBERTa"):
            # Seeded by the step, so that a resumed run drops the same units.
            classifier.seed((schedule.seed * 1_000_003 + step) * process_count() + process_index())
            _backpropagate(classifier, texts, batches[step], loss, weights)
            nn.utils.clip_grad_norm_(weights, _LARGEST_GRADIENT, foreach=classifier.device.type != "mps")
            optimiser.param_groups[0]["lr"] = schedule.rate(step, len(batches))
            optimiser.step()
            optimiser.zero_grad()
            if checkpoint and checkpoint.is_due(finished=step + 1 == len(batches)):
                checkpoint.save(_state(optimiser, step + 1))
        if not all(weight.isfinite().all() for weight in weights):
            raise ModelError("DeBERTa's training diverged", "Lower --iris-learning-rate, or change --seed.")


def _backpropagate(
    classifier: Classifier, texts: Sequence[Ids], rows: Ids, loss: Loss, weights: list[Tensor]
) -> None:
    if process_count() == 1:
        loss(classifier.forward([texts[row] for row in rows]), rows).backward()
        return
    # Each process reads its share of the batch, but a loss may compare logits across the whole of it.
    share = slice(process_index(), None, process_count())
    logits = torch.zeros(len(rows), classifier.outputs, device=classifier.device)
    own = classifier.forward([texts[row] for row in rows[share]]) if len(rows[share]) else None
    if own is not None:
        logits[share] = own.detach()
    sum_over_processes(logits)
    if own is not None:
        logits[share] = own
        loss(logits, rows).backward()
    for weight in weights:
        weight.grad = torch.zeros_like(weight) if weight.grad is None else weight.grad
    sum_over_processes(*(weight.grad for weight in weights))


@contextmanager
def _learning(classifier: Classifier, tokens: Sequence[Ids], schedule: Schedule) -> Iterator[Sequence[Ids]]:
    """Unfreeze what learns, and yield the texts as the network now numbers its words."""
    network, vocabulary = classifier.network, classifier.words
    layers = network.deberta.encoder.layer
    top = layers[max(0, len(layers) - (schedule.layers or 0)) :]
    for module in [network] if schedule.layers is None else [*top, network.pooler, network.classifier]:
        module.requires_grad_(True).train(schedule.dropout)
    vocabulary.requires_grad_(False)
    classifier.trained_names = [name for name, weight in network.named_parameters() if weight.requires_grad]
    if schedule.layers is None:
        # Most of the weights are vectors of words that never occur and so get no gradient: leave them out.
        classifier.trained_words = np.unique(np.concatenate([[0], *tokens]))
        tokens = [np.searchsorted(classifier.trained_words, text) for text in tokens]
        used = on_device(classifier.trained_words, classifier.device)
        network.set_input_embeddings(nn.Embedding.from_pretrained(vocabulary.weight[used], freeze=False))
    try:
        yield tokens
    finally:
        network.eval().requires_grad_(False)
        if schedule.layers is None:
            vocabulary.weight[used] = classifier.words.weight
            network.set_input_embeddings(vocabulary)


def _state(optimiser: torch.optim.Optimizer, done: int) -> dict[str, np.ndarray]:
    state = {"done": np.array(done)}
    for number, weight in enumerate(optimiser.param_groups[0]["params"]):
        for name, tensor in {"weight": weight, **optimiser.state[weight]}.items():
            state[f"{number}.{name}"] = tensor.detach().cpu().numpy()
    return state


def _restore(optimiser: torch.optim.Optimizer, state: Mapping[str, np.ndarray]) -> int:
    for number, weight in enumerate(optimiser.param_groups[0]["params"]):
        weight.data.copy_(torch.tensor(state[f"{number}.weight"]))
        for name in ("step", "exp_avg", "exp_avg_sq"):
            if f"{number}.{name}" in state:
                optimiser.state[weight][name] = torch.tensor(state[f"{number}.{name}"], device=weight.device)
    return int(state["done"])
