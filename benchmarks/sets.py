"""The benchmark sets: what `ontokit learn` is given for each, and which key scores it."""

import json
import random
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class BenchmarkSet:
    arguments: tuple[str | Path, ...]
    key: Path
    train: Path | None = None  # task C's training pairs, which tell new edges from repeated ones
    is_placement: bool = False


def benchmark_sets(data: Path) -> dict[str, BenchmarkSet]:
    challenge, keys = data / "llms4ol-2025", data / "keys"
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
    for folder in sorted((data / "blind").iterdir()):
        types = folder / "types.txt"
        arguments: tuple[str | Path, ...] = (types,)
        if (folder / "terms.json").exists():
            arguments = (folder / "terms.json", "--types", types)
        elif (folder / "relations.txt").exists():
            arguments = (types, "--relations", folder / "relations.txt")
        sets[folder.name] = BenchmarkSet(arguments, keys / f"{folder.name}.json")
    for folder in sorted((data / "placement").iterdir()):
        arguments = (folder / "new.txt", "--extend", folder / "base.json")
        sets[f"place-{folder.name}"] = BenchmarkSet(
            arguments, keys / f"place-{folder.name}.json", is_placement=True
        )
    for folder in sorted((challenge / "TaskA-Text2Onto").iterdir()):
        sets[f"A-{folder.name}"] = BenchmarkSet((folder, "--task", "text"), keys / f"A-{folder.name}.json")
    return sets


def split_of_go(data: Path, folder: Path) -> BenchmarkSet:
    """D-GO has no key, so a seeded quarter of its training rows is asked for, as the challenge would."""
    rows = json.loads(
        (data / "llms4ol-2025/TaskD-NonTaxonomicRE/GO/train/go_train_re_pairs.json").read_bytes()
    )
    random.Random(0).shuffle(rows)
    asked, shown = rows[: len(rows) // 4], rows[len(rows) // 4 :]
    files = {
        "names.txt": "\n".join(sorted({row[end] for row in asked for end in ("head", "tail")})),
        "relations.txt": "\n".join(sorted({row["relation"] for row in asked})),
        "train.json": json.dumps(shown),
        "key.json": json.dumps(asked),
    }
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    arguments = (
        folder / "names.txt",
        "--train",
        folder / "train.json",
        "--relations",
        folder / "relations.txt",
    )
    return BenchmarkSet(arguments, folder / "key.json")
