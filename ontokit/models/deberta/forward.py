"""DeBERTa's forward pass over the modules of `transformers`, without the work that cannot change the logits.

Only the relative positions that occur are projected, padding skips the dense layers, and the last layer
computes the first token alone where the head reads no other.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from ontokit.arrays import Ids


def logits_of(model: nn.Module, texts: Sequence[Ids]) -> Tensor:
    """A row of logits for each list of token ids."""
    batch = _Batch(texts, model.classifier.weight.device)
    if not _has_fast_path(model):
        return model(input_ids=batch.ids, attention_mask=batch.is_token.long()).logits
    firsts = deque(_hidden_states(model, batch, ends_with_firsts=True), maxlen=1).pop()
    return model.classifier(model.dropout(model.pooler(firsts[:, None])))


def mean_encodings(model: nn.Module, texts: Sequence[Ids]) -> Tensor:
    """Each text's mean over its tokens and over all layers, the embeddings among them."""
    batch = _Batch(texts, model.classifier.weight.device)
    mask = batch.is_token
    if _has_fast_path(model):
        total = batch.padded(sum(_hidden_states(model, batch))).view(batch.size, batch.length, -1)
    else:
        total = sum(model.deberta(batch.ids, mask.long(), output_hidden_states=True).hidden_states)
    return (total * mask[..., None]).sum(1) / mask.sum(1, keepdim=True) / (model.config.num_hidden_layers + 1)


def _hidden_states(model: nn.Module, batch: "_Batch", *, ends_with_firsts: bool = False) -> Iterator[Tensor]:
    """The packed embeddings, then each layer's output."""
    encoder = model.deberta.encoder
    hidden = batch.packed(model.deberta.embeddings(input_ids=batch.ids))
    yield hidden
    rows = _position_rows(
        batch.length, encoder.position_buckets, encoder.max_relative_positions, hidden.device
    )
    positions = nn.functional.embedding(rows, encoder.get_rel_embedding())
    for layer in encoder.layer:
        is_last = ends_with_firsts and layer is encoder.layer[-1]
        asking = hidden.index_select(0, batch.firsts) if is_last else hidden
        context = _attend(layer.attention.self, asking, hidden, positions, batch)
        attended = layer.attention.output(context, asking)
        hidden = layer.output(layer.intermediate(attended), attended)
        yield hidden


def _has_fast_path(model: nn.Module) -> bool:
    """True of every DeBERTa-v3. The first DeBERTa, and v2 with its convolution, run as they are."""
    if model.config.model_type != "deberta-v2" or model.deberta.encoder.conv is not None:
        return False
    attention = model.deberta.encoder.layer[0].attention.self
    return (
        attention.relative_attention
        and attention.share_att_key
        and {"c2p", "p2c"} <= set(attention.pos_att_type)
    )


class _Batch:
    """Texts in two layouts: packed end to end for the dense layers, and padded for attention."""

    def __init__(self, texts: Sequence[Ids], device: torch.device) -> None:
        lengths = np.array([len(text) for text in texts])
        self.size, self.length = len(texts), int(lengths.max())
        is_token = np.arange(self.length) < lengths[:, None]
        ids = np.zeros(is_token.shape, np.int64)
        ids[is_token] = np.concatenate(texts)
        self.is_ragged = not is_token.all()
        self.ids, self.is_token = on_device(ids, device), on_device(is_token, device)
        self.firsts = on_device(np.cumsum(lengths) - lengths, device)
        self.padding = on_device(np.where(is_token, 0, -np.inf).astype(np.float32)[:, None], device)
        self._padded_slots = on_device(np.flatnonzero(is_token), device)
        self._packed_rows = on_device(np.cumsum(is_token) - 1, device)

    def packed(self, padded: Tensor) -> Tensor:
        rows = padded.reshape(self.size * self.length, -1)
        return rows.index_select(0, self._padded_slots) if self.is_ragged else rows

    def padded(self, packed: Tensor) -> Tensor:
        return packed.index_select(0, self._packed_rows) if self.is_ragged else packed


def on_device(array: np.ndarray, device: torch.device) -> Tensor:
    return torch.from_numpy(array).to(device, non_blocking=device.type == "cuda")


@cache
def _position_rows(length: int, buckets: int, farthest: int, device: torch.device) -> Tensor:
    """The position table's row for each distance from `length - 1` down to `1 - length`."""
    from transformers.models.deberta_v2.modeling_deberta_v2 import make_log_bucket_position

    distances = torch.arange(length - 1, -length, -1)
    span = buckets if buckets > 0 else farthest
    if buckets > 0:
        distances = make_log_bucket_position(distances, buckets, farthest).long()
    return (distances + span).clamp(0, 2 * span - 1).to(device)


def _attend(attention: nn.Module, asking: Tensor, hidden: Tensor, positions: Tensor, batch: _Batch) -> Tensor:
    """Disentangled attention of `asking`, which is every token or each text's first, over `hidden`."""
    heads, width = attention.num_attention_heads, attention.attention_head_size
    firsts_only = asking is not hidden

    def by_head(rows: Tensor) -> Tensor:
        return rows.view(-1, heads, width).transpose(0, 1).contiguous()

    def by_text(rows: Tensor) -> Tensor:
        return rows.view(heads, batch.size, -1, rows.shape[-1])

    query = attention.query_proj(asking)
    query = by_head(query if firsts_only else batch.padded(query))
    key = by_head(batch.padded(attention.key_proj(hidden)))
    value = by_head(batch.padded(attention.value_proj(hidden)))
    positions = attention.pos_dropout(positions)
    to_position = by_text(query @ by_head(attention.key_proj(positions)).mT)
    from_position = _by_token(by_text(key @ by_head(attention.query_proj(positions.flip(0))).mT)).mT
    if firsts_only:
        bias = to_position[..., batch.length - 1 :] + from_position[..., :1, :]
    else:
        bias = _by_token(to_position) + from_position
    scores = torch.add(batch.padding, by_text(query) @ by_text(key).mT + bias, alpha=(3 * width) ** -0.5)
    context = (attention.dropout(scores.softmax(-1)) @ by_text(value)).permute(1, 2, 0, 3)
    return context.reshape(batch.size, -1) if firsts_only else batch.packed(context)


def _by_token(by_distance: Tensor) -> Tensor:
    """Turn [token, distance] into [token, token] by shifting each row: a view, where the original gathers."""
    length = by_distance.shape[-2]
    shifted = by_distance.flatten(-2)[..., length - 1 : -1]
    return shifted.unflatten(-1, (length, 2 * length - 2))[..., :length]
