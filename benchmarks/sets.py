"""The benchmark sets: what `ontokit learn` is given for each, and which key scores it."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ontokit


@dataclass(frozen=True)
class BenchmarkSet:
    arguments: tuple[str | Path, ...]
    key: Path
    train: Path | None = None  # task C's training pairs, which tell new edges from repeated ones
    is_placement: bool = False

    @property
    def missing(self) -> list[Path]:
        return [path for path in (*self.arguments, self.key) if isinstance(path, Path) and not path.exists()]


def challenge_in(data: Path) -> Path:
    """The folder of the 2025 tasks: in a clone of the challenge, beside the keys, or `data` itself."""
    for folder in (data / "llms4ol-2025", data / "2025", data):
        if any(folder.glob("Task[A-D]-*")):
            return folder
    raise SystemExit(
        f"{data} holds no files of the challenge. Clone sciknoworg/LLMs4OL-Challenge and name it."
    )


def keyed_sets(data: Path) -> dict[str, BenchmarkSet]:
    challenge, keys = challenge_in(data), data / "keys"
    sets = {}
    for name in ("OBI", "MatOnto", "SWEET"):
        folder, key = challenge / "TaskB-TermTyping" / name, keys / f"B-{name}.json"
        sets[f"B-{name}"] = BenchmarkSet((folder,), key)
        sets[f"B-{name}+definitions"] = BenchmarkSet(
            (folder, "--definitions", data / "definitions" / key.name), key
        )
    defined = sets["B-MatOnto+definitions"]
    classes = challenge / "TaskC-TaxonomyDiscovery/MatOnto/train/matonto_train_types.txt"
    sets["B-MatOnto+definitions+classes"] = BenchmarkSet(
        (*defined.arguments, "--types", classes), defined.key
    )
    for name in ("MatOnto", "SchemaOrg", "OBI", "SWEET", "DOID"):
        folder = challenge / "TaskC-TaxonomyDiscovery" / name
        train = folder / "train" / f"{name.lower()}_train_pairs.json"
        sets[f"C-{name}"] = BenchmarkSet((folder,), keys / f"C-{name}.json", train)
    for name in ("SWEET", "FoodOn"):
        sets[f"D-{name}"] = BenchmarkSet(
            (challenge / "TaskD-NonTaxonomicRE" / name,), keys / f"D-{name}.json"
        )
    for folder in sorted(data.glob("blind/*")):
        types = folder / "types.txt"
        arguments: tuple[str | Path, ...] = (types,)
        if (folder / "terms.json").exists():
            arguments = (folder / "terms.json", "--types", types)
        elif (folder / "relations.txt").exists():
            arguments = (types, "--relations", folder / "relations.txt")
        sets[folder.name] = BenchmarkSet(arguments, keys / f"{folder.name}.json")
    for folder in sorted(data.glob("placement/*")):
        arguments = (folder / "new.txt", "--extend", folder / "base.json")
        sets[f"place-{folder.name}"] = BenchmarkSet(
            arguments, keys / f"place-{folder.name}.json", is_placement=True
        )
    for group, new, base in (("growth", "new.csv", "base.obo"), ("completion", "new.json", "base.json")):
        for folder in sorted(data.glob(f"{group}/*")):
            name, arguments = f"{group}-{folder.name}", (folder / new, "--extend", folder / base)
            sets[name] = BenchmarkSet(arguments, keys / f"{name}.json", is_placement=True)
    for folder in sorted(challenge.glob("TaskA-Text2Onto/*/")):
        sets[f"A-{folder.name}"] = BenchmarkSet((folder, "--task", "text"), keys / f"A-{folder.name}.json")
    return sets


def held_out_sets(challenge: Path) -> dict[str, Callable[[Path], BenchmarkSet]]:
    """Sets that ask for part of the training rows, and so need no key. Each writes its files to a folder."""
    sets = {}
    for letter, hold_out in (("B", _held_out_types), ("C", _held_out_parents), ("D", _held_out_relations)):
        for train in sorted(challenge.glob(f"Task{letter}-*/*/train/*.json")):
            sets[f"held-{letter}-{train.parents[1].name}"] = partial(hold_out, train)
    return sets


def _held_out_types(train: Path, folder: Path) -> BenchmarkSet:
    asked = _quarter(train, folder)
    (folder / "terms.json").write_text(json.dumps([{"id": row["id"], "term": row["term"]} for row in asked]))
    return BenchmarkSet((folder / "terms.json", "--train", folder / "train.json"), folder / "key.json")


def _held_out_parents(train: Path, folder: Path) -> BenchmarkSet:
    made = ontokit.split(train, folder)
    return BenchmarkSet((made.test, "--train", made.train, "--task", "taxonomy"), made.key, made.train)


def _held_out_relations(train: Path, folder: Path) -> BenchmarkSet:
    asked = _quarter(train, folder)
    names, relations = folder / "names.txt", folder / "relations.txt"
    names.write_text("\n".join(sorted({row[end] for row in asked for end in ("head", "tail")})), "utf-8")
    relations.write_text("\n".join(sorted({row["relation"] for row in asked})), "utf-8")
    return BenchmarkSet(
        (names, "--train", folder / "train.json", "--relations", relations), folder / "key.json"
    )


def _quarter(train: Path, folder: Path) -> list[dict]:
    """Write a seeded quarter of the rows as the key and the rest as examples, and return that quarter."""
    rows = json.loads(train.read_bytes())
    random.Random(0).shuffle(rows)
    asked, shown = rows[: len(rows) // 4], rows[len(rows) // 4 :]
    (folder / "key.json").write_text(json.dumps(asked))
    (folder / "train.json").write_text(json.dumps(shown))
    return asked
