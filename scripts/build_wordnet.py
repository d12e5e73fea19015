"""Rebuild ontokit/data/wordnet.npz from WordNet 3.0's database files (Debian's wordnet-base).

python scripts/build_wordnet.py /usr/share/wordnet
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

from ontokit.models.wordnet import Database, lemma_of, offsets_in
from ontokit.ontology.plurals import WORDNET_TABLE

PARTS = {"noun": "n", "adj": "a", "verb": "v"}
# Hypernym, instance of; and for adjectives: the attribute measured, the head of the cluster, pertains to.
BROADER = {"n": {"@", "@i"}, "v": {"@"}, "a": {"=", "\\"}, "s": {"&", "\\"}}
RELATED = {"+": "derived", "!": "opposite", "#p": "whole", "#m": "whole", "#s": "whole"}


def main(folder: Path) -> None:
    database = Database(folder)
    synsets = {(part, one.offset): one for name, part in PARTS.items() for one in database.synsets(name)}
    numbers = {key: number for number, key in enumerate(synsets)}
    senses = defaultdict(list)
    for name, part in PARTS.items():
        for lemma, entry in database.index(name).items():
            senses[lemma_of(lemma)] += [numbers[part, offset] for offset in offsets_in(entry)]
    lemmas = {lemma: number for number, lemma in enumerate(sorted(senses))}
    tables = defaultdict(list, senses=[list(dict.fromkeys(senses[lemma])) for lemma in lemmas])
    for synset in synsets.values():
        names = [lemma_of(word.lower()) for word in synset.lemmas]
        links = {"lemmas": [lemmas[name] for name in names], "broader": []} | {
            r: [] for r in RELATED.values()
        }
        for symbol, offset, part in synset.pointers:
            table = "broader" if symbol in BROADER[synset.kind] else RELATED.get(symbol)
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
    np.savez_compressed(WORDNET_TABLE, **arrays)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
