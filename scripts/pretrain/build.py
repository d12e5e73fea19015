"""Rebuild the prior in ontokit/data/. ontokit/data/README.md lists the ontologies to give it.

python scripts/prior/build.py KEYS_FOLDER ONTOLOGY...
"""

import argparse
import json
import lzma
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import exercises
import hypernymy
import numpy as np
import sources
from rdflib import RDFS

from ontokit.learning.calibration import best_threshold
from ontokit.learning.cascade import Cascade, fit_cascade
from ontokit.learning.estimators import CrossFittedGbdt, GbdtParams
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.phrases import Phrase
from ontokit.learning.features.wordnet import Senses
from ontokit.learning.pretrained import pretrained_file
from ontokit.learning.shortlist import probability_of
from ontokit.models.embedder import Embedder

BRANCHES = 60
# Sources are dealt into three folds, so that scores and cuts are those of unseen ontologies.
# The fourth fold is empty: its models see everything, and are the ones that ship.
PARAMS = (GbdtParams(folds=4, trees=150, rate=0.1), GbdtParams(folds=4, trees=120, rate=0.06))
# Large real taxonomies are harder than the exercises, and did best with a higher cut.
LOWEST_CUTS = {"taxonomy": 0.3}
KINDS = {"taxonomy": exercises.taxonomy, "types": exercises.types, "relations": exercises.relations}


class MostlyUnlisted(EntityFeatures):
    """For WordNet's own branches. Were all their names looked up, the trees would learn nothing else."""

    def senses_of(self, phrases: Sequence[Phrase], cores: Sequence[Phrase]) -> Senses:
        listed = [zlib.crc32(repr(phrase).encode()) % 100 < 55 for phrase in phrases]
        return Senses(
            *(
                [part if kept else () for part, kept in zip(parts, listed, strict=True)]
                for parts in (phrases, cores)
            )
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("keys", type=Path, help="answer keys, whose links are left out of training")
    parser.add_argument("ontologies", type=Path, nargs="+")
    parser.add_argument("--only", nargs="+", default=["hypernymy", *KINDS], help="the parts to rebuild")
    arguments = parser.parse_args()
    barred, random, embed = sources.barred_links(arguments.keys), np.random.default_rng(0), Embedder()
    branches = list(sources.wordnet_branches(random, BRANCHES))
    if "hypernymy" in arguments.only:
        hypernymy.train({sense for branch in branches for sense in branch}, barred)

    material = []
    for number, branch in enumerate(branches):
        index = sources.without(sources.wordnet_view(branch, random), barred)
        material.append((MostlyUnlisted(index, embed), {}, 1, number))
    for number in range(6):
        material.append(
            (EntityFeatures(sources.without(sources.units_view(random), barred), embed), {}, 1, number)
        )
    for number, path in enumerate(arguments.ontologies):
        index, labels = sources.ontology(path)
        index = sources.without(index, barred)
        rounds = int(np.clip(len(index.known(RDFS.subClassOf)) ** 0.5 / 4, 4, 10))
        material.append((EntityFeatures(index, embed, with_definitions=False), labels, rounds, number))
        if any(index.definitions):
            material.append((EntityFeatures(index, embed), labels, rounds // 2, number))

    for kind in (kind for kind in KINDS if kind in arguments.only):
        random = np.random.default_rng(0)
        lessons = [
            (entities, replace(exercise, fold=number % 3))
            for entities, labels, rounds, number in material
            if kind == "types" or len(entities.index.known(RDFS.subClassOf))
            for _ in range(rounds)
            for exercise in KINDS[kind](entities.index, labels, random)
        ]
        ranker, out_of_fold = fit_cascade(lessons, None, 0, PARAMS)
        unaided = [one for one in out_of_fold if not any(len(task.known) for task in one.masked.tasks)]
        confidence = probability_of(np.concatenate([one.scored.logits for one in unaided]))
        correct = np.concatenate([one.correct for one in unaided])
        expected = sum(len(pairs) for one in unaided for pairs in one.masked.hidden)
        cut = max(best_threshold(confidence, correct, expected), LOWEST_CUTS.get(kind, 0))
        first, second = (CrossFittedGbdt(forest.boosters[-1:]) for forest in (ranker.first, ranker.second))
        line = replace(ranker.line, weights=ranker.line.weights[-1:])
        saved = {"cut": cut, "ranker": Cascade(None, first, second, line).to_json()}
        pretrained_file(kind).write_bytes(lzma.compress(json.dumps(saved).encode()))
        print(f"{kind}: {len(lessons)} exercises, cut {cut}", flush=True)


if __name__ == "__main__":
    main()
