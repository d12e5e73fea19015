"""Tunes MiniLM into the is-a encoder: one pass over a text gives its similarity, child and parent vectors.

A batch is a walk through one ontology, so each name in it is both a question and a wrong answer to the
others: siblings, grandparents and names that share a rare word are the hard negatives. The losses are a
softmax for the direct parent, a logistic one for "is an ancestor", a softmax for synonyms, and the distance
from the untuned model's vector, which keeps what it knows of words that the corpus lacks.
"""

import copy
import time
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from corpus import Source, folded
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel, AutoTokenizer

from ontokit.arrays import unique_pairs
from ontokit.learning.sparse import DEEPEST, closure, matrix_of
from ontokit.models.is_a_encoder import ANCESTRAL, DIRECT, LONGEST, WEIGHTS
from ontokit.models.minilm import WIDTH, quantised
from ontokit.ontology.names import spaced
from ontokit.settings import DEFAULT_EMBEDDER

STEPS, BATCH, RATE, HEAD_RATE = 4800, 128, 1.5e-4, 1.5e-3
DESCRIBED, RENAMED, WITH_SYNONYM = 0.3, 0.15, 0.2  # shares of the names that have a definition or synonym
SCALE = 20.0  # of cosines, before a softmax
# Its names are run together, and many of its links are no is-a.
SOURCE_WEIGHTS = {"kbpedia": 0.6, "physh": 0.6, "rxno": 0.5, "eco": 0.6, "oewn": 1.6}


class Head(nn.Module):
    """Pools the tokens by its own attention, which can pick out a head noun or a genus."""

    def __init__(self, start: Tensor) -> None:
        super().__init__()
        self.attention = nn.Parameter(torch.zeros(WIDTH))
        self.hidden, self.out = nn.Linear(2 * WIDTH, WIDTH), nn.Linear(WIDTH, len(start))
        self.direct = nn.Linear(2 * WIDTH, len(start), bias=False)
        with torch.no_grad():
            self.out.weight *= 0.1
            self.direct.weight.copy_(torch.cat([start, start], 1) / 2)

    def forward(self, tokens: Tensor, mask: Tensor, mean: Tensor) -> Tensor:
        weights = (tokens @ self.attention).masked_fill(~mask, -1e4).softmax(1)
        pooled = torch.cat([mean, (weights[..., None] * tokens).sum(1)], 1)
        return self.out(torch.relu(self.hidden(pooled))) + self.direct(pooled)


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bert = AutoModel.from_pretrained(DEFAULT_EMBEDDER, add_pooling_layer=False).eval()  # no dropout
        self.bert.embeddings.requires_grad_(False)
        start = torch.linalg.qr(torch.randn(WIDTH, DIRECT + ANCESTRAL))[0].T
        self.child, self.parent = Head(start), Head(start)
        self.similarity = nn.Linear(WIDTH, WIDTH)
        with torch.no_grad():
            self.similarity.weight.copy_(torch.eye(WIDTH))
            self.similarity.bias.zero_()

    def forward(self, ids: Tensor) -> Tensor:
        tokens, mean = _states(self.bert, ids)
        similarity = functional.normalize(self.similarity(mean))
        return torch.cat(
            [similarity, *(head(tokens, ids > 0, mean) for head in (self.child, self.parent))], 1
        )


def _states(bert: nn.Module, ids: Tensor) -> tuple[Tensor, Tensor]:
    mask = ids > 0
    with torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported()):
        tokens = bert(input_ids=ids, attention_mask=mask).last_hidden_state.float()
    return tokens, (tokens * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)


def _by_length(function, texts: list[list[int]]) -> Tensor:
    """Texts of about one length go together, so that little is spent on padding."""
    groups = defaultdict(list)
    for row, text in enumerate(texts):
        groups[int(np.searchsorted([4, 6, 9, 14, 20, 28], len(text)))].append(row)
    padded = (
        nn.utils.rnn.pad_sequence([torch.tensor(texts[row]) for row in rows], batch_first=True)
        for rows in groups.values()
    )
    order = torch.tensor([row for rows in groups.values() for row in rows])
    return torch.cat([function(ids) for ids in padded])[order.argsort()]


@dataclass
class Batch:
    texts: list[str]  # one for each entity, then the synonyms
    steps_up: Tensor  # [child, ancestor]; 0 where it is none
    is_unjudged: Tensor  # the same name twice, or an ancestor's namesake
    synonym_of: list[int]


class Walker:
    def __init__(self, source: Source) -> None:
        self.source, size = source, len(source.names)
        self.links = unique_pairs(source.parents, source.types)
        self.up, self.down = (
            matrix_of(pairs, size).tolil().rows for pairs in (self.links, self.links[:, ::-1])
        )
        self.ancestors = closure(matrix_of(self.links, size), DEEPEST, decay=0.5)
        self.keys = [folded(name) for name in source.names]
        self.by_word = defaultdict(list)
        for entity, key in enumerate(self.keys):
            for word in key.split():
                self.by_word[word].append(entity)

    def batch(self, random: np.random.Generator) -> Batch:
        def pick(options: list):
            return options[random.integers(len(options))] if len(options) else None

        chosen: dict[int, None] = {}
        entity = None
        while len(chosen) < BATCH:
            entity = int(pick(self.links)[0]) if entity is None else entity
            chosen |= dict.fromkeys([entity, *self.up[entity][:2]])
            move, parent = random.random(), pick(self.up[entity])
            if move < 0.06:
                entity = None
            elif move < 0.42:
                entity = pick(self.by_word[pick(self.keys[entity].split()) or ""])
            else:
                entity = parent if move < 0.66 or parent is None else pick(self.down[parent])
        entities, source = list(chosen), self.source
        texts, synonyms, synonym_of = [], [], []
        for row, entity in enumerate(entities):
            names = [source.names[entity], *source.synonyms[entity]]
            if random.random() < RENAMED:
                random.shuffle(names)
            is_described = source.definitions[entity] and random.random() < DESCRIBED
            text = ", ".join(map(spaced, names[: 1 + random.integers(3) if is_described else 1]))
            texts.append(f"{text}: {source.definitions[entity]}" if is_described else text)
            if len(names) > 1 and not is_described and random.random() < WITH_SYNONYM:
                synonyms.append(spaced(pick(names[1:])))
                synonym_of.append(row)
        nearness = torch.from_numpy(self.ancestors[entities][:, entities].toarray())
        steps_up = torch.where(nearness > 0, 1 - nearness.log2().round(), 0)
        numbers = torch.from_numpy(
            np.unique([self.keys[entity] for entity in entities], return_inverse=True)[1]
        )
        is_namesake = numbers[:, None] == numbers
        is_unjudged = is_namesake | ((nearness @ is_namesake.float() > 0) & (nearness == 0))
        return Batch([*texts, *synonyms], steps_up, is_unjudged, synonym_of)


def _losses(vectors: Tensor, batch: Batch) -> list[Tensor]:
    size, steps_up = len(batch.steps_up), batch.steps_up
    similarity, child, parent = vectors.split([WIDTH, DIRECT + ANCESTRAL, DIRECT + ANCESTRAL], 1)
    asked = (steps_up == 1).any(1)
    logits = (child[:size, :DIRECT] @ parent[:size, :DIRECT].T).masked_fill(batch.is_unjudged, -1e4)
    wanted = torch.where((steps_up > 0) & ~batch.is_unjudged, 0.1**steps_up, 0)[asked]
    direct = functional.cross_entropy(logits[asked], wanted / wanted.sum(1, keepdim=True).clamp(min=1e-9))
    logits = child[:size, DIRECT:] @ parent[:size, DIRECT:].T - 5
    errors = functional.binary_cross_entropy_with_logits(logits, (steps_up > 0).float(), reduction="none")
    ancestral = (errors * ~batch.is_unjudged)[asked].sum(1).mean() / 8
    same = vectors.new_zeros(())
    if batch.synonym_of:
        logits = SCALE * similarity[size:] @ similarity[:size].T
        same = functional.cross_entropy(logits, torch.tensor(batch.synonym_of), reduction="sum") / 40
    return [direct, ancestral, same]


def train_encoder(sources: list[Source], work: Path) -> Encoder:
    """Goes on from the checkpoint in `work`, if there is one."""
    torch.manual_seed(0)
    encoder, tokenizer = Encoder(), AutoTokenizer.from_pretrained(DEFAULT_EMBEDDER)
    untuned = copy.deepcopy(encoder.bert).requires_grad_(False)
    groups = [
        {"params": list(encoder.bert.encoder.parameters()), "lr": RATE},
        {"params": [*encoder.child.parameters(), *encoder.parent.parameters()], "lr": HEAD_RATE},
        {"params": list(encoder.similarity.parameters()), "lr": RATE},
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    rates, checkpoint, done = [group["lr"] for group in groups], work / "encoder.pt", 0
    if checkpoint.exists():
        done, weights, moments = torch.load(checkpoint)
        encoder.load_state_dict(weights)
        optimizer.load_state_dict(moments)
    if done == STEPS:
        return encoder
    walkers = [Walker(source) for source in sources if not source.is_held_out]
    shares = np.array([len(w.links) ** 0.6 * SOURCE_WEIGHTS.get(w.source.name, 1) for w in walkers])
    history = []
    for step in range(done, STEPS):
        random = np.random.default_rng(step)
        batch = walkers[random.choice(len(walkers), p=shares / shares.sum())].batch(random)
        texts = tokenizer(batch.texts, truncation=True, max_length=LONGEST)["input_ids"]
        vectors = _by_length(encoder, texts)
        kept = random.permutation(len(texts))[:20]
        before = _by_length(lambda ids: _states(untuned, ids)[1], [texts[row] for row in kept])
        drift = 1 - functional.cosine_similarity(vectors[kept, :WIDTH], before).mean()
        losses = [*_losses(vectors, batch), 4 * drift]
        for group, rate in zip(optimizer.param_groups, rates, strict=True):
            group["lr"] = rate * min((step + 1) / 100, 1, 1.5 * (STEPS - step) / STEPS)
        optimizer.zero_grad()
        sum(losses).backward()
        nn.utils.clip_grad_norm_(encoder.parameters(), 2.0)
        optimizer.step()
        history.append([loss.item() for loss in losses])
        if (step + 1) % 20 == 0:
            print(
                f"step {step + 1}: {np.mean(history[-100:], 0).round(3)} {time.process_time():.0f} s",
                flush=True,
            )
        if (step + 1) % 200 == 0 or step + 1 == STEPS:
            torch.save([step + 1, encoder.state_dict(), optimizer.state_dict()], work / "encoder.part")
            (work / "encoder.part").replace(checkpoint)
    return encoder


def export_encoder(encoder: Encoder) -> None:
    """Ships what training changed, each matrix in whole numbers that compress well."""
    untuned, arrays = Encoder().state_dict(), {}
    for name, weight in encoder.state_dict().items():
        is_change = name.startswith("bert.")
        array = (weight - untuned[name] if is_change else weight).numpy()
        if array.ndim == 2 and array.any():
            arrays[name], arrays[f"{name}.scale"] = quantised(array, 15 if is_change else 127)
        elif array.any():
            arrays[name] = array
    np.savez_compressed(WEIGHTS, **arrays)
