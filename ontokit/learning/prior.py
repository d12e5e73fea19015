"""The ranker that ships with ontokit, trained on other ontologies: the start for every task, and all there is without examples."""

import json
import lzma
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ontokit.learning.draft import Draft, Tuning
from ontokit.learning.profiles import Profiles
from ontokit.learning.ranker import Ranker
from ontokit.learning.roles import runs_from_the_whole
from ontokit.learning.shortlists import chance_of, shortlist_of
from ontokit.learning.task import Task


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
    scored = prior.ranker.score(
        profiles, [_turned(task) if runs_from_the_whole(task) else task for task in tasks]
    )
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
        drafts.append(Draft(task, shortlist, table, Tuning(prior.cut), ["prior"], notes=[note]))
    return drafts


def _turned(task: Task) -> Task:
    turned = {"known": task.known[:, ::-1], "rejected": task.rejected[:, ::-1]}
    return replace(task, subjects=task.objects, objects=task.subjects, **turned)
