"""What a learner is asked, and what it answers. Ids are those of an `OntologyIndex`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, Protocol

import numpy as np
from rdflib import URIRef

from ontokit.arrays import Flags, Floats, Ids, Pairs, among, as_pairs, unique_pairs
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.records import HeldOut


@dataclass(frozen=True)
class Task:
    """Find the missing `subject predicate object` links of one predicate."""

    kind: Literal["types", "taxonomy", "relations"]
    predicate: URIRef
    name: str  # "type", "parent", or the relation's label
    subjects: Ids  # the questions, sorted
    objects: Ids  # the answers allowed, sorted
    known: Pairs  # the examples; they may reach beyond `subjects` and `objects`
    symmetric: bool = False
    hierarchy: Pairs = field(default_factory=as_pairs)  # known (child, parent) links, as context
    rejected: Pairs = field(default_factory=as_pairs)  # a curator's: negatives, and never suggested
    stated: Mapping[tuple[int, int], float] = field(default_factory=dict)  # how surely a text says so, 0..1
    variants: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # other spellings, to train on

    def both_ways(self, pairs: Pairs) -> Pairs:
        return unique_pairs(pairs, pairs[:, ::-1]) if self.symmetric else pairs

    def allows(self, pairs: Pairs) -> Flags:
        """Whether each link may be suggested: it leads to another, allowed name, and is not yet settled."""
        is_settled = among(pairs, self._settled)
        return (pairs[:, 0] != pairs[:, 1]) & np.isin(pairs[:, 1], self.objects) & ~is_settled

    @cached_property
    def _settled(self) -> Pairs:
        return self.both_ways(unique_pairs(self.known, self.rejected))


@dataclass(frozen=True)
class Shortlist:
    """Candidate links, grouped by subject, the most confident of each first."""

    pairs: Pairs
    confidence: Floats


@dataclass(frozen=True)
class Opinions:
    """A scorer's log-odds. It may skip pairs of the shortlist, and add pairs that the shortlist missed."""

    pairs: Pairs
    logits: Floats


class Scorer(Protocol):
    """A second opinion on the ranker's shortlist. Held-out examples decide how much it counts."""

    name: str

    def fit(self, index: OntologyIndex, task: Task, lessons: Shortlist, correct: Flags) -> None:
        """Learn from `task.known` and from rehearsed questions. Neither holds a held-out link."""

    def score(self, index: OntologyIndex, task: Task, shortlist: Shortlist) -> Opinions:
        """Called for the held-out questions, then for the real ones; each call bounds its own cost."""


@dataclass(frozen=True)
class Ranking:
    """A task's answers: new links only, a symmetric one in one direction."""

    task: Task
    shortlist: Shortlist
    cut: float  # the confidence that gave the best F1 on held-out examples
    method: str  # such as "ranker+deberta"
    evidence: Callable[[int], str]  # why, in words, for a row of the shortlist
    held_out: HeldOut | None = None
    notes: tuple[str, ...] = ()  # for the summary, such as "too few examples: used names alone"
