"""Accuracy, calibration, time and peak memory of `ontokit learn` on the benchmark sets.

python benchmarks/accuracy.py DATA [--sets 'C-*' ...] [--without pretraining|tuning] [-- --effort fast ...]

DATA is a clone of sciknoworg/LLMs4OL-Challenge. The sets named held-* need nothing else: they hold out part
of its training rows. The others need keys/ in DATA, and some need definitions/, blind/, placement/,
growth/ or completion/.
"""

import argparse
import csv
import fnmatch
import json
import sys
import tempfile
from pathlib import Path

import numpy as np
from measuring import ONTOKIT, measure, print_table
from sets import BenchmarkSet, challenge_in, held_out_sets, keyed_sets

import ontokit

HEADER = (
    "Set",
    "Score",
    "Added",
    "Calibration error",
    "From 0.9: count, precision",
    "At 90%",
    "Seconds",
    "CPU seconds",
    "GB",
    "Exit",
)
SHOWN = (
    "terms_f1",
    "types_f1",
    "f1",
    "new_f1",
    "hit@1",
    "hit@5",
    "true",
    "placed",
    "depth",
    "calibration_error",
)


def run(name: str, case: BenchmarkSet, command: tuple, options: list[str], folder: Path) -> tuple:
    predictions, suggestions = folder / "predictions.json", folder / "suggestions.tsv"
    outputs = ("-o", folder / "out.owl", "--predictions", predictions, "--suggestions", suggestions)
    cost = measure([*command, "learn", *case.arguments, *outputs, *options])
    scores = ontokit.evaluate(suggestions if case.is_placement else predictions, case.key, case.train)
    score = " / ".join(f"{scores[metric]:.3f}" for metric in SHOWN if metric in scores)
    return (
        name,
        score,
        *calibration(suggestions, case.key),
        f"{cost.seconds:.0f}",
        f"{cost.cpu_seconds:.0f}",
        f"{cost.gigabytes:.1f}",
        cost.status,
    )


def calibration(suggestions: Path, key: Path) -> tuple:
    """Of the axioms added or proposed: their number, their expected calibration error over ten bins, those
    marked 0.9 or more, and how many of the most confident can be taken before precision falls below 90%."""
    rows = json.loads(key.read_bytes())
    with suggestions.open(encoding="utf-8-sig", newline="") as table:
        added = [
            row for row in csv.DictReader(table, delimiter="\t") if row["status"] in ("added", "proposed")
        ]
    if not isinstance(rows, list) or not added:
        return len(added), "", "", ""
    right = {pair for row in rows for pair in pairs_of(row)}
    added.sort(key=lambda row: -float(row["confidence"]))
    confidence = np.array([float(row["confidence"]) for row in added])
    correct = np.array(
        [(row["subject_label"].lower(), row["object_label"].lower()) in right for row in added]
    )
    error = np.abs(np.bincount(np.minimum(confidence * 10, 9).astype(int), confidence - correct)).sum() / len(
        added
    )
    sure = correct[confidence >= 0.9]
    precise = np.flatnonzero(correct.cumsum() >= 0.9 * np.arange(1, len(added) + 1))
    from_nine = f"{len(sure)}, {sure.mean():.2f}" if len(sure) else "0"
    return len(added), f"{error:.3f}", from_nine, precise.max(initial=-1) + 1


def pairs_of(row: dict) -> list[tuple[str, str]]:
    if "types" in row:
        pairs = [(row["term"], name) for name in row["types"]]
    elif "child" in row:
        pairs = [(row["child"], row["parent"])]
    else:
        both_ways = row["relation"] in ("equivalentClass", "disjointWith", "sameAs")
        pairs = [(row["head"], row["tail"]), (row["tail"], row["head"])][: 1 + both_ways]
    return [(first.strip().lower(), second.strip().lower()) for first, second in pairs]


def chosen_sets(data: Path, patterns: list[str], scratch: Path) -> dict[str, BenchmarkSet]:
    """Those that the patterns name and that have their files; the others are reported."""
    keyed, held_out = keyed_sets(data), held_out_sets(challenge_in(data))
    sets = {}
    for pattern in patterns:
        if not (names := fnmatch.filter([*keyed, *held_out], pattern)):
            sys.exit(f"No set is called {pattern}. {data} has {', '.join([*keyed, *held_out])}.")
        for name in names:
            if name in held_out:
                sets[name] = held_out[name](Path(tempfile.mkdtemp(dir=scratch)))
            elif missing := keyed[name].missing:
                print(f"Skipped {name}: it needs {', '.join(map(str, missing))}", file=sys.stderr)
            else:
                sets[name] = keyed[name]
    if not sets:
        sys.exit(f"Nothing could be run. These sets need no key: {', '.join(held_out)}.")
    return sets


def main() -> None:
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sets", nargs="+", default=["*"], help="names or patterns")
    parser.add_argument("--without", choices=["pretraining", "tuning"])
    arguments = parser.parse_args(words[:end])
    ablated = (sys.executable, Path(__file__).with_name("ablated.py"), arguments.without)
    with tempfile.TemporaryDirectory() as scratch:
        sets = chosen_sets(arguments.data, arguments.sets, Path(scratch))
        command = ablated if arguments.without else ONTOKIT
        print_table(
            HEADER, (run(name, sets[name], command, words[end + 1 :], Path(scratch)) for name in sets)
        )


if __name__ == "__main__":
    main()
