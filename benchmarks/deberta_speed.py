"""Time ontokit's DeBERTa against stock transformers on the same pairs, and compare their logits.

    python benchmarks/deberta_speed.py PAIRS.json

PAIRS.json holds {child, parent} rows. Stock runs batches in the file's order, padded to their longest pair.
"""

import json
import time
from pathlib import Path

import click
import numpy as np
import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ontokit.learning.scorers.cross_encoder import STANDARD
from ontokit.models.deberta.classifier import Classifier
from ontokit.models.deberta.schedule import Schedule
from ontokit.models.deberta.training import train
from ontokit.settings import SMALL_DEBERTA

TRAINING_BATCH = 16
SCORING_BATCHES = (4, 16, 64)  # stock is timed at its best of these
LEARNING_RATE = 2e-5


@click.command(help=__doc__)
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--model", default=SMALL_DEBERTA, show_default=True)
@click.option("--steps", default=20, show_default=True, help="Training steps; twice their pairs are scored.")
@click.option("--cpu-time", is_flag=True, help="Count CPU seconds, for a machine that is busy.")
def main(file: Path, model: str, steps: int, cpu_time: bool) -> None:
    rows = json.loads(file.read_text("utf-8"))[: 2 * steps * TRAINING_BATCH]
    pairs = [(row["child"], row["parent"]) for row in rows]
    batches = np.arange(len(pairs) // 2 // TRAINING_BATCH * TRAINING_BATCH).reshape(-1, TRAINING_BATCH)
    tokenizer = AutoTokenizer.from_pretrained(model)
    stock = AutoModelForSequenceClassification.from_pretrained(model, dtype=torch.float32)
    ours = Classifier(model, stock.num_labels)
    ours.network.classifier.load_state_dict(stock.classifier.state_dict())
    stock.to(ours.device)
    labels = torch.arange(TRAINING_BATCH, device=ours.device) % stock.num_labels
    clock = time.process_time if cpu_time else time.perf_counter

    def timed(work, count):
        started = clock()
        result = work()
        if ours.device.type != "cpu":
            torch.accelerator.synchronize()
        return count / (clock() - started), result

    def stock_logits(chosen):
        texts = tokenizer([a for a, _ in chosen], [b for _, b in chosen], padding=True, return_tensors="pt")
        return stock(**texts.to(ours.device)).logits

    @torch.inference_mode()
    def stock_scoring(chosen, size):
        parts = [stock_logits(chosen[at : at + size]) for at in range(0, len(chosen), size)]
        return torch.cat(parts).cpu().numpy()

    def stock_training():
        optimiser = torch.optim.AdamW(stock.train().parameters(), LEARNING_RATE, fused=True)
        for batch in batches:
            cross_entropy(stock_logits([pairs[row] for row in batch]), labels).backward()
            torch.nn.utils.clip_grad_norm_(stock.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()

    def our_training(schedule):
        train(ours, ours.tokens(pairs), batches, lambda logits, _: cross_entropy(logits, labels), schedule)

    stock_scoring(pairs[:4], 4), ours.logits(ours.tokens(pairs[:4]))
    trials = [timed(lambda size=size: stock_scoring(pairs, size), len(pairs)) for size in SCORING_BATCHES]
    stock_rate, expected = max(trials, key=lambda trial: trial[0])
    our_rate, found = timed(lambda: ours.logits(ours.tokens(pairs)), len(pairs))
    table = [("Scoring", stock_rate, our_rate)]
    stock_rate = timed(stock_training, batches.size)[0]
    for name, schedule in {
        "Training every weight, as --recipe iris does": Schedule(LEARNING_RATE),
        "Training as standard effort does": STANDARD.schedule,
    }.items():
        table.append((name, stock_rate, timed(lambda s=schedule: our_training(s), batches.size)[0]))

    length = np.mean([len(text) for text in ours.tokens(pairs)])
    click.echo(
        f"{len(pairs)} pairs of {length:.1f} tokens on {ours.device}, {torch.get_num_threads()} threads"
    )
    click.echo(f"Largest difference between logits: {np.abs(expected - found).max():.1e}\n")
    click.echo("| Pairs per second | Stock | ontokit | Ratio |\n|---|---|---|---|")
    for name, slow, fast in table:
        click.echo(f"| {name} | {slow:.1f} | {fast:.1f} | {fast / slow:.1f}x |")


if __name__ == "__main__":
    main()
