"""Answers from names alone, for tasks with too few examples to train on."""

from collections.abc import Sequence

import numpy as np

from ontokit.graph.names import words
from ontokit.learning.evidence import Evidence
from ontokit.learning.phrases import core_of
from ontokit.learning.profiles import Profiles
from ontokit.learning.shortlists import chance_of, shortlist_of, with_statements
from ontokit.learning.table import joined, tables_for
from ontokit.learning.task import Ranking, Task


def rank_by_names(profiles: Profiles, tasks: Sequence[Task]) -> list[Ranking]:
    rankings = []
    for task in tasks:
        table = joined(list(tables_for(profiles, [task])))
        column = table.column
        logits = -4 + 2 * column("meaning") - 6 * column("meaning_gap") + column("wordnet_above") * 3
        logits += (column("ends_with") > 0) * (3.5 - 8 * column("ends_with_gap")) + 3 * column("ridge")
        shortlist = with_statements(task, shortlist_of(task, table.pairs, chance_of(logits)))
        note = f"{task.name}: too few examples to train on ({len(task.known)}), so names alone were used"
        rankings.append(Ranking(task, shortlist, 0.3, "prior", Evidence(profiles, task, shortlist, table), notes=(note,)))
    return rankings


def propose_classes(names: Sequence[str]) -> list[str]:
    return sorted({core[-1] for name in names if (core := core_of(name))})
