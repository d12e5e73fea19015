"""Generated documents that mark their names in ways that no built-in pattern knows."""

import random

from ontokit.ontology.records import Document
from ontokit.text import Known

HEADS = ["valve", "pump", "filter", "gauge", "bracket", "nozzle"]
FILLER = ["The {} window was open.", "Someone moved the {} ladder.", "It rained on the {} roof."]


def ledger(count=60, asked=12):
    """Documents, the known names, and the new terms and types."""
    chance = random.Random(0)
    syllables = [first + second for first in "bdfgkmptvz" for second in "aiou"]
    words = iter(chance.sample([a + b + "n" for a in syllables for b in syllables], 5 * count))
    documents, terms, types = [], [], []
    for number in range(count):
        types.append(f"{next(words)} {chance.choice(HEADS)}")
        terms.append(next(words))
        lines = [f"We catalogued the {types[-1]} today.", f"The clerk stamped {terms[-1]} on its tag."]
        lines += [line.format(next(words)) for line in FILLER]
        chance.shuffle(lines)
        documents.append(Document(f"day {number:03}", "", " ".join(lines), number >= asked))
    return documents, Known(terms[asked:], types[asked:]), sorted(terms[:asked]), sorted(types[:asked])
