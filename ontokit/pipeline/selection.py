"""Decides whether each candidate is asserted, proposed or only shown. The logic guard has the last word.

A false axiom costs its owner more than a missing one, so what counts is the probability that a link is true.
When an ontology grows, that must be high; a new name with no safe parent gets the deepest safe ancestor as a
fallback. A draft made from lists or text asserts whatever is likelier true than false.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from rdflib import OWL, Graph

from ontokit.arrays import Flags, Floats, Ids, Pairs, among, as_pairs, ranks_within
from ontokit.learning import Ranking, Shortlist, Task
from ontokit.ontology.axioms import Axiom, Link
from ontokit.ontology.forms import Forms
from ontokit.ontology.records import Status
from ontokit.pipeline.scope import EntityMasks
from ontokit.settings import Settings
from ontokit.validation import Candidate, Guarded, guard

SHOWN = 5  # candidates per question
# The probability of being true from which a link is asserted when an ontology grows. Most such links are far
# surer, so that about nine in ten are true.
SAFE = 0.75
LIKELY = 0.5  # the same in a draft
CAUTIOUS = 0.9  # the confidence needed between existing entities, and for the relations below

# A wrong one of these merges entities, or breaks every class beneath them.
_HARMFUL = (OWL.equivalentClass, OWL.disjointWith, OWL.sameAs)
_SPARE = 5  # further candidates, in case the best are entailed
_SPARE_FALLBACKS = 3  # in case logic rules out the deepest
_WORTH_PROPOSING = 0.1
_NONE_OF_THEM = 0.05  # the least belief left for "no candidate is right"


@dataclass
class Answers:
    """One task's ranking, and what came of its rows. A row without a status is an alternative."""

    ranking: Ranking
    pairs: Pairs  # the shortlist's, then the possible fallbacks
    confidence: Floats  # as it is written
    threshold: float
    statuses: dict[int, Status] = field(default_factory=dict)
    axioms: dict[int, Axiom] = field(default_factory=dict)  # of the rows that the guard saw
    remarks: dict[int, str] = field(default_factory=dict)
    entailed: set[int] = field(default_factory=set)

    def rows(self, *statuses: Status) -> list[int]:
        return [row for row, found in self.statuses.items() if found in statuses]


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
    """Flags a ranking's rows: which to assert, which to try if logic rules those out, which to propose."""

    def __init__(self, ranking: Ranking, masks: EntityMasks, has_axioms: Flags, least: float | None) -> None:
        task, pairs = ranking.task, ranking.shortlist.pairs
        subjects = pairs[:, 0]
        confidence = np.round(ranking.shortlist.confidence.astype(float), 3)
        threshold = round(float(ranking.threshold), 3) if least is None else least
        places = ranks_within(subjects, ranking.shortlist.confidence)
        is_open = ~among(pairs, task.rejected) & ((places < SHOWN) | (not task.is_placement))
        self.if_last = _given_the_better_are_wrong(subjects, confidence)
        self.is_proposal = is_open & (confidence >= threshold)
        fallbacks = Shortlist(as_pairs(), np.zeros(0))
        if least is None:
            # Every name has a parent or a type, so its best candidate counts however weak it is.
            is_unanswered = ~np.isin(subjects, task.known[:, 0]) & task.is_placement
            is_best = is_open & is_unanswered & (places == 0)
            is_new = ~masks.is_existing[subjects] & masks.scope.grows
            truth = confidence if ranking.truth is None else ranking.truth
            self.is_wanted = (self.is_proposal | is_best) & _is_safe(ranking, masks, confidence, truth)
            self.is_wanted &= ~is_unanswered | np.isin(subjects, subjects[self.is_wanted & is_best])
            would_do = _is_safe(ranking, masks, self.if_last, self.if_last)
            self.may_stand_in = is_open & is_unanswered & (is_new | (confidence >= _WORTH_PROPOSING))
            fallbacks = _fallbacks(ranking, subjects[is_best & is_new]) or fallbacks
        else:
            self.is_wanted, would_do = self.is_proposal, self.if_last >= least
            self.may_stand_in = np.zeros(len(pairs), bool)
        has_wanted = np.isin(subjects, subjects[self.is_wanted])
        self.is_next_best = is_open & has_wanted & would_do & ~self.is_wanted & task.is_placement
        # Nothing is entailed of, or clashes with, a name that stands in no axiom yet.
        is_judged = (places < SHOWN + _SPARE) & has_axioms[subjects]
        is_judged |= (
            self.is_proposal | self.is_wanted | self.is_next_best | (self.may_stand_in & (places == 0))
        )

        every = np.concatenate([pairs, fallbacks.pairs])
        self.answers = Answers(
            ranking, every, np.append(confidence, fallbacks.confidence.round(3)), threshold
        )
        self.fallback_rows = range(len(pairs), len(every))
        iris, forms = masks.index.iris, Forms(masks.ontology.graphs)
        for row in [*np.flatnonzero(is_judged).tolist(), *self.fallback_rows]:
            subject, target = every[row]
            self.answers.axioms[row] = forms.axiom(Link(iris[subject], task.predicate, iris[target]))

    def questions(self) -> list[list[Candidate]]:
        """Each subject's candidates for the guard, which tries an unwanted one only if all before it fail."""
        answers = self.answers
        questions: dict[int, dict[Axiom, Candidate]] = defaultdict(dict)
        for row in [*np.flatnonzero(self.is_wanted | self.is_next_best).tolist(), *self.fallback_rows]:
            question, axiom = questions[answers.pairs[row, 0]], answers.axioms[row]
            if row in self.fallback_rows:
                candidate = Candidate(axiom, float(answers.confidence[row]), not question)
            elif self.is_wanted[row]:
                candidate = Candidate(axiom, float(answers.confidence[row]))
            else:
                candidate = Candidate(axiom, float(self.if_last[row]), False)
            question.setdefault(axiom, candidate)
        return [list(question.values()) for question in questions.values()]

    def others(self) -> list[Axiom]:
        is_other = ~self.is_wanted & ~self.is_next_best
        return [axiom for row, axiom in self.answers.axioms.items() if row < len(is_other) and is_other[row]]

    def settled(self, guarded: Guarded, asserted: set[Axiom]) -> Answers:
        answers = self.answers
        rows = {row: axiom for row, axiom in answers.axioms.items() if row not in self.fallback_rows}
        added = {
            axiom
            for row, axiom in rows.items()
            if axiom in asserted and (self.is_wanted[row] or self.is_next_best[row])
        }
        answered = {axiom.link.subject for axiom in added}
        for row, axiom in rows.items():
            if axiom in added:
                answers.statuses[row] = Status.ADDED
                if self.is_next_best[row]:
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
            elif axiom not in asserted and (
                self.is_proposal[row] or (self.may_stand_in[row] and axiom.link.subject not in answered)
            ):
                answers.statuses[row] = Status.PROPOSED
                answered.add(axiom.link.subject)
        for row in self.fallback_rows:
            if answers.axioms[row] in asserted and answers.axioms[row] not in added:
                answers.statuses[row] = Status.FALLBACK
        return answers


def _is_safe(ranking: Ranking, masks: EntityMasks, confidence: Floats, truth: Floats) -> Flags:
    task, pairs = ranking.task, ranking.shortlist.pairs
    is_harmful = masks.is_existing[pairs].all(axis=1) | (task.predicate in _HARMFUL)
    is_safe = truth >= (SAFE if masks.scope.grows else LIKELY)
    is_safe &= ~is_harmful | (np.minimum(confidence, truth) >= CAUTIOUS)
    # What a text states outright does not rest on the model.
    is_trusted = ranking.is_informative | among(pairs, as_pairs(list(task.stated)))
    return is_safe & is_trusted & ~among(pairs, _doubted(task))


def _fallbacks(ranking: Ranking, subjects: Ids) -> Shortlist | None:
    """The deepest few safe ancestors of each of these subjects."""
    if ranking.ancestors is None or not ranking.is_informative:
        return None
    pairs, truth = ranking.ancestors.pairs, ranking.ancestors.confidence
    rows = np.flatnonzero(
        (truth >= SAFE) & np.isin(pairs[:, 0], subjects) & ~among(pairs, _doubted(ranking.task))
    )
    rows = rows[ranks_within(pairs[rows, 0], -rows.astype(float)) <= _SPARE_FALLBACKS]
    return Shortlist(pairs[rows], truth[rows])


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
