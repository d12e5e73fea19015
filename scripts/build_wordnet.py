"""Rebuild ontokit/data/wordnet.npz from WordNet 3.0's database files (Debian's wordnet-base).

python scripts/build_wordnet.py /usr/share/wordnet
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ontokit.models.wordnet import TABLE, lemma_of

PARTS = {"noun": "n", "adj": "a", "verb": "v"}
# Hypernym, instance of; and for adjectives: the attribute measured, the head of the cluster, pertains to.
BROADER = {"n": {"@", "@i"}, "v": {"@"}, "a": {"=", "\\"}, "s": {"&", "\\"}}
RELATED = {"+": "derived", "!": "opposite", "#p": "whole", "#m": "whole", "#s": "whole"}


def records(path: Path) -> Iterator[list[str]]:
    for line in path.read_text("utf-8").splitlines():
        if not line.startswith(" "):
            yield line.partition("|")[0].split()


def main(folder: Path) -> None:
    synsets = {
        (part, row[0]): row for name, part in PARTS.items() for row in records(folder / f"data.{name}")
    }
    numbers = {key: number for number, key in enumerate(synsets)}
    senses = defaultdict(list)
    for name, part in PARTS.items():
        for row in records(folder / f"index.{name}"):
            senses[lemma_of(row[0])] += [numbers[part, offset] for offset in row[-int(row[2]) :]]
    lemmas = {lemma: number for number, lemma in enumerate(sorted(senses))}
    tables = defaultdict(list, senses=[list(dict.fromkeys(senses[lemma])) for lemma in lemmas])
    for row in synsets.values():
        count = int(row[3], 16)
        names = [lemma_of(re.sub(r"\(\w+\)$", "", word.lower())) for word in row[4 : 4 + 2 * count : 2]]
        links = {"lemmas": [lemmas[name] for name in names], "broader": []} | {
            r: [] for r in RELATED.values()
        }
        pointers = row[5 + 2 * count :][: 4 * int(row[4 + 2 * count])]
        for symbol, offset, part in zip(pointers[::4], pointers[1::4], pointers[2::4], strict=True):
            table = "broader" if symbol in BROADER[row[2]] else RELATED.get(symbol)
            if table and part != "r":
                links[table].append(numbers[part.replace("s", "a"), offset])
        for table, targets in links.items():
            tables[table].append(list(dict.fromkeys(targets)))
    arrays = {
        "text": np.frombuffer("\n".join(lemmas).encode(), np.uint8),
        "nouns": np.array(sum(part == "n" for part, _ in synsets)),
    }
    for table, rows in tables.items():
        arrays[f"{table}_counts"] = np.array([len(row) for row in rows], np.uint8)
        # Differences compress better than the numbers themselves.
        arrays[f"{table}_steps"] = np.diff([n for row in rows for n in row], prepend=0).astype(np.int32)
    np.savez_compressed(TABLE, **arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
