"""Trains the network of ontokit.models.hypernymy on WordNet's nouns and adjectives."""

import numpy as np
import torch
from sources import Barred, folded

from ontokit.models.embedder import Embedder
from ontokit.models.hypernymy import PROBE, WEIGHTS
from ontokit.models.wordnet import wordnet

HIDDEN, WIDTH, BATCH, STEPS = 384, 96, 512, 3000


def examples(set_aside: set[int], barred: Barred) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Names, (narrower, broader) pairs of them, and how often to draw each: near ancestors most."""
    lexicon = wordnet()
    numbers: dict[str, int] = {}
    pairs, weights = [], []
    for sense in range(lexicon.size):
        name = lexicon.names(sense)[0]
        if sense in set_aside or sense not in lexicon.senses(name)[:2]:
            continue
        for ancestor, distance in lexicon.ancestors(sense).items():
            for broader in lexicon.names(ancestor)[:2] if ancestor < lexicon.nouns else ():
                if frozenset((folded(name), folded(broader))) not in barred:
                    pairs.append([numbers.setdefault(text, len(numbers)) for text in (name, broader)])
                    weights.append(0.6**distance)
    return list(numbers), np.array(pairs), np.array(weights) / sum(weights)


def train(set_aside: set[int], barred: Barred) -> None:
    """`set_aside` are the senses that the trees learn from, which must be new to the network."""
    names, pairs, weights = examples(set_aside, barred)
    meaning = torch.from_numpy(Embedder()(names))
    popularity = torch.from_numpy(np.bincount(pairs[:, 1], weights, len(names))).float()
    torch.manual_seed(0)
    size = meaning.shape[1]
    start = torch.linalg.svd(meaning[::10], full_matrices=False)[2][:WIDTH].T * 3
    parts = {}
    for side in ("below", "above"):
        parts |= {
            f"{side}_in": torch.randn(size, HIDDEN) * 0.5,
            f"{side}_bias": torch.zeros(HIDDEN),
            f"{side}_out": torch.randn(HIDDEN, WIDTH) * 0.005,
            f"{side}_direct": start.clone(),
        }
    optimizer = torch.optim.AdamW([part.requires_grad_() for part in parts.values()], 6e-3, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 6e-3, total_steps=STEPS, pct_start=0.1)

    def project(side: str, ids: torch.Tensor) -> torch.Tensor:
        vectors = meaning[ids] + torch.randn(len(ids), size) * 0.015
        hidden = torch.relu(vectors @ parts[f"{side}_in"] + parts[f"{side}_bias"])
        return hidden @ parts[f"{side}_out"] + vectors @ parts[f"{side}_direct"]

    draws = torch.from_numpy(pairs[np.random.default_rng(0).choice(len(pairs), (STEPS, BATCH), p=weights)])
    for batch in draws:
        narrower, broader = batch.T
        # The narrower names are wrong answers too, which teaches direction.
        offered = torch.cat([broader, narrower[: BATCH // 2]])
        logits = project("below", narrower) @ project("above", offered).T
        logits = logits - 0.5 * torch.log(popularity[offered] + 0.5 / len(names))
        twins = (offered[None, :] == broader[:, None]) & ~torch.eye(*logits.shape, dtype=torch.bool)
        loss = torch.nn.functional.cross_entropy(logits.masked_fill(twins, -1e4), torch.arange(BATCH))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
    print(f"hypernymy: {len(names)} names, {len(pairs)} links, last loss {loss.item():.2f}")
    arrays = {name: part.detach().numpy() for name, part in parts.items()} | {"probe": Embedder()([PROBE])[0]}
    np.savez_compressed(WEIGHTS, **{name: array.astype(np.float16) for name, array in arrays.items()})
