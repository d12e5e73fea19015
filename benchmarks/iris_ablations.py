"""Rerun the ablations of the IRIS paper (Tables 3 to 5) and print them beside its figures.

    python benchmarks/iris_ablations.py DATA --model cross-encoder/nli-deberta-v3-xsmall

DATA holds the challenge, keys/ and definitions/. A setting whose definitions are absent is skipped.
"""

import json
import multiprocessing
import random
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from rdflib import RDF, RDFS, URIRef
from sets import challenge_in

from ontokit.arrays import as_pairs, ranks_within, unique_pairs
from ontokit.cli.options import IRIS, take
from ontokit.enrichment import enrich_index
from ontokit.evaluation import evaluate
from ontokit.iris import IrisRanker
from ontokit.iris.augmentation import variants_of
from ontokit.learning import Ranking, RelationTask, TaxonomyTask, TypingTask
from ontokit.ontology.index import OntologyIndex
from ontokit.settings import IrisSettings, Settings

# The paper's F1 for Vanilla, Augmentation, Definitions, Random negatives and the Filter.
PAPER = {
    "B-OBI": {"V": 0.491, "A": 0.839, "D": 0.528, "A+D": 0.828},
    "B-MatOnto": {"V": 0.097, "A": 0.500, "D": 0.312, "A+D": 0.667},
    "B-SWEET": {"V": 0.543, "A": 0.557, "D": 0.645, "A+D": 0.653},
    "C-OBI": {"R": 0.006, "F": 0.333, "D": 0.006, "F+D": 0.397},
    "C-MatOnto": {"R": 0.020, "F": 0.447, "D": 0.025, "F+D": 0.396},
    "C-SWEET": {"R": 0.002, "F": 0.182, "D": 0.000, "F+D": 0.252},
    "D-SWEET": {"R": 0.058, "F": 0.391, "D": 0.000, "F+D": 0.532},
}
SYMMETRIC = {"equivalentClass", "disjointWith"}


def read(path: Path):
    text = path.read_text("utf-8")
    return json.loads(text) if path.suffix == ".json" else [line for line in text.splitlines() if line]


class Challenge:
    """One set as tasks. A test name is never the training entity of that name, so no link is copied."""

    def __init__(self, data: Path, name: str, sample: int | None) -> None:
        self.letter, ontology = name.split("-")
        folder = next(challenge_in(data).glob(f"Task{self.letter}-*")) / ontology
        self.train_file = next((folder / "train").glob("*.json"))
        self.key = read(data / "keys" / f"{name}.json")
        self.entities: dict[tuple[str, str], int] = {}
        rows = read(self.train_file)
        if self.letter == "B":
            self.questions = read(next((folder / "test").glob("*.json")))
            known = [(self.id("term", row["term"]), self.id("type", t)) for row in rows for t in row["types"]]
            known = unique_pairs(as_pairs(known))
            terms = np.unique([self.id("test", row["term"]) for row in self.questions])
            self.tasks = [TypingTask(RDF.type, "type", terms, np.unique(known[:, 1]), known)]
            return
        names = sorted(set(read(next((folder / "test").glob("*types.txt")))))
        objects = np.array([self.id("test", name) for name in names])
        asked = set(random.Random(0).sample(names, min(sample or len(names), len(names))))
        subjects = np.array([self.id("test", name) for name in sorted(asked)])
        if len(asked) < len(names):
            self.key = [row for row in self.key if row.get("child", row.get("head")) in asked]
        if self.letter == "C":
            known = self.links((row["child"], row["parent"]) for row in rows)
            self.tasks = [TaxonomyTask(RDFS.subClassOf, "parent", subjects, objects, known)]
            return
        sought = read(next((folder / "test").glob("*relations.txt")))
        self.tasks = [
            RelationTask(
                URIRef(f"urn:relation:{number}"),
                relation,
                subjects if relation in sought else subjects[:0],
                objects,
                self.links((row["head"], row["tail"]) for row in rows if row["relation"] == relation),
                symmetric=relation in SYMMETRIC,
            )
            for number, relation in enumerate(sorted({*sought, *(row["relation"] for row in rows)}))
        ]

    def id(self, role: str, name: str) -> int:
        return self.entities.setdefault((role, name), len(self.entities))

    def links(self, rows):
        return unique_pairs(as_pairs([(self.id("train", a), self.id("train", b)) for a, b in rows if a != b]))

    def index(self) -> OntologyIndex:
        count = len(self.entities)
        is_class = np.array([self.letter != "B" or role == "type" for role, _ in self.entities])
        iris = [URIRef(f"urn:entity:{number}") for number in range(count)]
        names = [name for _, name in self.entities]
        return OntologyIndex(
            iris, names, [""] * count, [()] * count, is_class, ~is_class, np.zeros(count, bool)
        )

    def predictions(self, names: list[str], rankings: list[Ranking]) -> list[dict]:
        links = []
        for ranking in rankings:
            pairs, confidence = ranking.shortlist.pairs, ranking.shortlist.confidence
            accepted = confidence >= ranking.threshold
            if self.letter == "B":
                accepted |= ranks_within(pairs[:, 0], confidence) == 0
            links += [(names[a], ranking.task.name, names[b]) for a, b in pairs[accepted]]
        if self.letter == "B":
            return [
                {"id": row["id"], "types": [kind for term, _, kind in links if term == row["term"]]}
                for row in self.questions
            ]
        if self.letter == "C":
            return [{"child": child, "parent": parent} for child, _, parent in links]
        return [{"head": head, "relation": relation, "tail": tail} for head, relation, tail in links]


def posed(data: Path, name: str, setting: str, settings: Settings, sample: int | None):
    switches = setting.split("+")
    iris = replace(
        settings.iris, augment="A" in switches, definitions="D" in switches, filter="F" in switches
    )
    settings = replace(settings, iris=iris)
    challenge = Challenge(data, name, sample)
    index, tasks = challenge.index(), challenge.tasks
    if iris.definitions:
        index = enrich_index(index, settings, read(data / "definitions" / f"{name}.json")).applied_to(index)
    if iris.augment:
        terms = np.unique(tasks[0].known[:, 0]).tolist()
        tasks = [replace(tasks[0], variants=variants_of(index, terms, settings))]
    return challenge, index, tasks, settings


def run(data: Path, name: str, setting: str, settings: Settings, sample: int | None) -> dict:
    started = time.perf_counter()
    challenge, index, tasks, settings = posed(data, name, setting, settings, sample)
    rankings = IrisRanker(settings).fit(index, tasks).rank(index, tasks)
    with tempfile.TemporaryDirectory() as folder:
        predictions, key = Path(folder, "predictions.json"), Path(folder, "key.json")
        predictions.write_text(json.dumps(challenge.predictions(index.names, rankings)))
        key.write_text(json.dumps(challenge.key))
        scores = evaluate(predictions, key, challenge.train_file if challenge.letter == "C" else None)
    seconds = round(time.perf_counter() - started)
    return {"set": name, "setting": setting, **scores, "threshold": rankings[0].threshold, "seconds": seconds}


@click.command(help=__doc__, params=[*IRIS])
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", help="The DeBERTa checkpoint.  [default: the paper's]")
@click.option("--set", "sets", type=click.Choice(list(PAPER)), multiple=True, help="[default: all]")
@click.option("--setting", "only", multiple=True, help="Such as F+D.  [default: all]")
@click.option("--sample", type=click.IntRange(1), help="Ask about only so many test classes.")
@click.option("--seed", default=0)
@click.option("--jobs", type=click.IntRange(1), default=1, help="Runs side by side.")
def main(data, model, sets, only, sample, seed, jobs, **values) -> None:
    settings = Settings(recipe="iris", model=model, seed=seed, iris=take(IrisSettings, values, "iris_"))
    runs = [
        (name, setting)
        for name in sets or PAPER
        for setting in PAPER[name]
        if (not only or setting in only)
        and ("D" not in setting or (data / "definitions" / f"{name}.json").exists())
    ]
    for key in (data / "keys" / f"{name}.json" for name, _ in runs):
        if not key.exists():
            raise click.ClickException(f"{key} is missing. docs/benchmarks.md says how the keys are made.")
    with ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn")) as pool:
        results = [pool.submit(run, data, name, setting, settings, sample) for name, setting in runs]
        for finished in as_completed(results):
            click.echo(json.dumps(finished.result()), err=True)
    click.echo("| Set | Setting | F1 | Precision | Recall | F1, new edges | Threshold | Paper's F1 |")
    click.echo("|---" * 8 + "|")
    for row in (result.result() for result in results):
        figures = [
            f"{row[name]:.3f}" if name in row else "" for name in ("f1", "precision", "recall", "new_f1")
        ]
        paper = f"{PAPER[row['set']][row['setting']]:.3f}"
        click.echo(f"| {' | '.join([row['set'], row['setting'], *figures, str(row['threshold']), paper])} |")


if __name__ == "__main__":
    main()
