"""The ranker that ships with ontokit, trained on other ontologies: all there is without examples."""

import json
import lzma
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ontokit.arrays import positions_in, ranks_within, unique_pairs
from ontokit.learning.draft import Draft, Tuning
from ontokit.learning.features.competition import peers_of
from ontokit.learning.profiles import Profiles
from ontokit.learning.ranker import Ranker, Scored
from ontokit.learning.roles import runs_from_the_whole
from ontokit.learning.shortlists import chance_of, shortlist_of
from ontokit.learning.table import tables_for
from ontokit.learning.task import Task

_SURE = 0.6
_CUT_BESIDE_TEXT = 0.5  # a text leaves many roots, for which a guessed parent is usually wrong
_FOLDS = 3
_UNLISTED_LOG_ODDS = -6


class Prior(NamedTuple):
    ranker: Ranker
    cut: float


def prior_file(kind: str) -> Path:
    return Path(__file__).parent.parent / "data" / f"prior-{kind}.json.xz"


@cache
def prior_for(kind: str) -> Prior:
    saved = json.loads(lzma.decompress(prior_file(kind).read_bytes()))
    return Prior(Ranker.from_json(saved["ranker"]), saved["cut"])


def prior_drafts(profiles: Profiles, tasks: Sequence[Task]) -> list[Draft]:
    """For tasks of one kind. A few examples still help, as features."""
    prior = prior_for(tasks[0].kind)
    posed = [_turned(task) if runs_from_the_whole(task) else task for task in tasks]
    scored = _self_taught(prior.ranker, profiles, posed)
    drafts = []
    for number, task in enumerate(tasks):
        rows = scored.table.tasks == number
        table = scored.table[rows]
        pairs = table.pairs[:, ::-1] if runs_from_the_whole(task) else table.pairs
        shortlist = shortlist_of(task, pairs, chance_of(scored.logits[rows]))
        count = (
            f"too few examples to train on ({len(task.known)})"
            if len(task.known)
            else "no examples to train on"
        )
        note = f"{task.name}: {count}, so the answers come from names alone, and their confidences are rough"
        cut = max(prior.cut, _CUT_BESIDE_TEXT) if task.stated else prior.cut
        drafts.append(Draft(task, shortlist, table, Tuning(cut), ["prior"], notes=[note]))
    return drafts


def _self_taught(ranker: Ranker, profiles: Profiles, tasks: Sequence[Task]) -> Scored:
    """Ask, ask again with the other questions' surest answers as examples, and average the two opinions."""
    peers = peers_of(profiles, tasks)
    scored = ranker.compare(tasks, ranker.finalists(tables_for(profiles, tasks)), peers)
    table = scored.table
    sure = table[(ranks_within(table.questions, scored.logits) == 0) & (chance_of(scored.logits) >= _SURE)]
    if not len(sure.pairs):
        return scored
    finalists = []
    for fold in range(_FOLDS):
        is_asked = np.arange(profiles.size) % _FOLDS == fold
        taught = []
        for number, task in enumerate(tasks):
            own = sure.pairs[sure.tasks == number]
            others = own[~is_asked[own[:, : 1 + task.symmetric]].any(axis=1)]
            taught.append(replace(task, known=unique_pairs(task.known, others)))
        finalists += ranker.finalists(tables_for(profiles, taught, only=is_asked))
    again = ranker.compare(tasks, finalists, peers)
    earlier = positions_in(
        *(
            np.column_stack([t.tasks * profiles.size + t.pairs[:, 0], t.pairs[:, 1]])
            for t in (again.table, table)
        )
    )
    return Scored(again.table, (again.logits + np.append(scored.logits, _UNLISTED_LOG_ODDS)[earlier]) / 2)


def _turned(task: Task) -> Task:
    known, rejected = task.known[:, ::-1], task.rejected[:, ::-1]
    return replace(task, subjects=task.objects, objects=task.subjects, known=known, rejected=rejected)
