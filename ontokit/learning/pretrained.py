"""The ranker that ships with ontokit, trained on other ontologies: all there is without examples."""

import json
import lzma
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ontokit.arrays import positions_in, ranks_within, unique_pairs
from ontokit.learning.cascade import Cascade, Scored
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.listwise import similar_questions
from ontokit.learning.features.matrix import FeatureMatrix, feature_matrices
from ontokit.learning.shortlist import Shortlist, probability_of, shortlist_of
from ontokit.learning.task import Task

_SURE = 0.6
_THRESHOLD_BESIDE_TEXT = 0.5  # a text leaves many roots, for which a guessed parent is usually wrong
_FOLDS = 3
_UNLISTED_LOG_ODDS = -6


class PretrainedRanker(NamedTuple):
    cascade: Cascade
    threshold: float


def pretrained_file(kind: str) -> Path:
    return Path(__file__).parent.parent / "data" / f"prior-{kind}.json.xz"


@cache
def pretrained_ranker(kind: str) -> PretrainedRanker:
    saved = json.loads(lzma.decompress(pretrained_file(kind).read_bytes()))
    return PretrainedRanker(Cascade.from_json(saved["ranker"]), saved["cut"])


def pretrained_threshold(task: Task) -> float:
    return max(pretrained_ranker(task.kind).threshold, _THRESHOLD_BESIDE_TEXT if task.stated else 0)


def pretrained_shortlists(
    entities: EntityFeatures, tasks: Sequence[Task]
) -> Iterator[tuple[Shortlist, FeatureMatrix]]:
    """For tasks of one kind: the candidates, and the features that explain them."""
    posed = [task.reversed() if task.runs_from_the_whole else task for task in tasks]
    scored = _self_trained(pretrained_ranker(tasks[0].kind).cascade, entities, posed)
    for number, task in enumerate(tasks):
        rows = scored.table.tasks == number
        table = scored.table[rows]
        pairs = table.pairs[:, ::-1] if task.runs_from_the_whole else table.pairs
        yield shortlist_of(task, pairs, probability_of(scored.logits[rows])), table


def _self_trained(cascade: Cascade, entities: EntityFeatures, tasks: Sequence[Task]) -> Scored:
    """Ask, ask again with the other questions' surest answers as examples, and average the two scores."""
    peers = similar_questions(entities, tasks)
    scored = cascade.compare(tasks, cascade.top_k(feature_matrices(entities, tasks)), peers)
    table = scored.table
    sure = table[
        (ranks_within(table.questions, scored.logits) == 0) & (probability_of(scored.logits) >= _SURE)
    ]
    if not len(sure.pairs):
        return scored
    top_k = []
    for fold in range(_FOLDS):
        is_asked = np.arange(entities.size) % _FOLDS == fold
        taught = []
        for number, task in enumerate(tasks):
            own = sure.pairs[sure.tasks == number]
            others = own[~is_asked[own[:, : 1 + task.symmetric]].any(axis=1)]
            taught.append(replace(task, known=unique_pairs(task.known, others)))
        top_k += cascade.top_k(feature_matrices(entities, taught, only=is_asked))
    again = cascade.compare(tasks, top_k, peers)
    earlier = positions_in(
        *(
            np.column_stack([t.tasks * entities.size + t.pairs[:, 0], t.pairs[:, 1]])
            for t in (again.table, table)
        )
    )
    return Scored(again.table, (again.logits + np.append(scored.logits, _UNLISTED_LOG_ODDS)[earlier]) / 2)
