"""Decide what becomes of each candidate: the cuts first, then the logic guard."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
from rdflib import OWL, Graph

from ontokit.arrays import Flags, Floats, Ids, Pairs, among, as_pairs, ranks_within
from ontokit.learning import Ranking, Task
from ontokit.ontology.axioms import Axiom, Link
from ontokit.ontology.forms import Forms
from ontokit.ontology.records import Status
from ontokit.pipeline.scope import EntityMasks
from ontokit.settings import Settings
from ontokit.validation import Candidate, Guarded, guard

SHOWN = 5  # candidates per question
CAUTIOUS_CUT = 0.9

# A wrong one of these merges entities, or breaks every class beneath them.
_HARMFUL = (OWL.equivalentClass, OWL.disjointWith, OWL.sameAs)
_SPARE = 5  # further candidates, in case the best are entailed
_NONE_OF_THEM = 0.05  # the least belief left for "no candidate is right"


@dataclass
class Answers:
    """One task's ranking, and what came of its rows. A row without a status is an alternative."""

    ranking: Ranking
    confidence: Floats  # as it is written
    cut: float
    statuses: dict[int, Status] = field(default_factory=dict)
    axioms: dict[int, Axiom] = field(default_factory=dict)  # of the rows that the guard saw
    remarks: dict[int, str] = field(default_factory=dict)
    entailed: set[int] = field(default_factory=set)

    def rows(self, status: Status) -> list[int]:
        return [row for row, found in self.statuses.items() if found is status]


def select(
    masks: EntityMasks,
    rankings: Sequence[Ranking],
    settings: Settings,
    original: Sequence[Graph] | None = None,
) -> tuple[list[Answers], Guarded]:
    """Only the faults of `original`, or with none of the whole ontology, count as the input's."""
    has_axioms = _has_axioms(masks)
    plans = [_Plan(ranking, masks, has_axioms, settings.min_confidence) for ranking in rankings]
    guarded = guard(
        masks.ontology.graphs,
        [question for plan in plans for question in plan.questions()],
        others=[axiom for plan in plans for axiom in plan.others()],
        original=original,
        timeout=settings.reasoner_timeout,
        language=settings.language,
    )
    asserted = set(guarded.asserted)
    return [plan.settled(guarded, asserted) for plan in plans], guarded


class _Plan:
    """Which of a ranking's rows to assert, to fall back on, to propose, and only to show."""

    def __init__(self, ranking: Ranking, masks: EntityMasks, has_axioms: Flags, least: float | None) -> None:
        index, forms = masks.index, Forms(masks.ontology.graphs)
        task, pairs = ranking.task, ranking.shortlist.pairs
        self.subjects = pairs[:, 0]
        confidence = np.round(ranking.shortlist.confidence.astype(float), 3)
        cut = round(float(ranking.threshold), 3) if least is None else least
        places = ranks_within(self.subjects, ranking.shortlist.confidence)
        is_harmful = masks.is_existing[pairs].all(axis=1) | (task.predicate in _HARMFUL)
        needed = np.where(is_harmful & (least is None), max(cut, CAUTIOUS_CUT), cut)
        if least is None:
            needed[among(pairs, _doubted(task))] = np.inf
        is_open = ~among(pairs, task.rejected) & ((places < SHOWN) | (not task.is_placement))

        self.is_wanted = is_open & (confidence >= needed)
        self.is_proposal = is_open & (confidence >= cut) & ~self.is_wanted
        self.if_last = _given_the_better_are_wrong(self.subjects, confidence)
        has_wanted = np.isin(self.subjects, self.subjects[self.is_wanted])
        is_spare = is_open & has_wanted & (confidence < cut) & task.is_placement
        self.is_fallback = is_spare & (self.if_last >= needed)
        # Nothing is entailed of, or clashes with, a name that stands in no axiom yet.
        self.is_other = (places < SHOWN + _SPARE) & has_axioms[self.subjects]
        self.is_other = (self.is_other | self.is_proposal) & ~self.is_wanted & ~self.is_fallback

        self.answers = Answers(ranking, confidence, cut)
        rows = np.flatnonzero(self.is_wanted | self.is_fallback | self.is_other)
        for row, (subject, target) in zip(rows.tolist(), pairs[rows].tolist(), strict=True):
            link = Link(index.iris[subject], task.predicate, index.iris[target])
            self.answers.axioms[row] = forms.axiom(link)

    def questions(self) -> list[list[Candidate]]:
        confidence = np.where(self.is_fallback, self.if_last, self.answers.confidence)
        rows = np.flatnonzero(self.is_wanted | self.is_fallback).tolist()
        return [
            [
                Candidate(self.answers.axioms[row], float(confidence[row]), bool(self.is_wanted[row]))
                for row in group
            ]
            for _, group in groupby(rows, self.subjects.__getitem__)
        ]

    def others(self) -> list[Axiom]:
        return [self.answers.axioms[row] for row in np.flatnonzero(self.is_other).tolist()]

    def settled(self, guarded: Guarded, asserted: set[Axiom]) -> Answers:
        answers = self.answers
        answered = {axiom.link.subject for axiom in answers.axioms.values() if axiom in asserted}
        for row, axiom in answers.axioms.items():
            if axiom in asserted:
                answers.statuses[row] = Status.ADDED
                if self.is_fallback[row]:
                    answers.confidence[row] = self.if_last[row]
                    answers.remarks[row] = "next best, once logic had ruled out the better ones"
            elif axiom in guarded.entailed:
                answers.entailed.add(row)
            elif axiom in guarded.withheld:
                answers.remarks[row] = str(guarded.withheld[axiom])
                # An alternative may clash only with the added answer, which a curator can swap for it.
                if self.is_wanted[row] or self.is_proposal[row] or axiom.link.subject not in answered:
                    answers.statuses[row] = Status.BLOCKED
            elif axiom in guarded.redundant:
                answers.remarks[row] = guarded.redundant[axiom]
            elif self.is_proposal[row]:
                answers.statuses[row] = Status.PROPOSED
        return answers


def _doubted(task: Task) -> Pairs:
    """What a text only may mean: a hedge, a figure of speech, a tangled sentence."""
    if not task.stated:
        return as_pairs()
    from ontokit.text import EXPLICIT

    return as_pairs([pair for pair, strength in task.stated.items() if strength < EXPLICIT])


def _given_the_better_are_wrong(subjects: Ids, confidence: Floats) -> Floats:
    """Each row's share of the belief that the rows before it in its question leave."""
    before = np.cumsum(confidence) - confidence
    is_first = np.diff(subjects, prepend=-1) != 0
    before -= before[np.maximum.accumulate(np.where(is_first, np.arange(len(subjects)), 0))]
    return np.round(confidence / np.maximum(1 - before, confidence + _NONE_OF_THEM), 3)


def _has_axioms(masks: EntityMasks) -> Flags:
    index, found = masks.index, ~masks.is_new
    for pairs in (*index.links.values(), *index.unreviewed.values()):
        found[pairs.ravel()] = True
    return found
