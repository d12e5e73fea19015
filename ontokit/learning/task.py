"""What a ranker is asked: one small class for each kind of task. Ids are those of an `OntologyIndex`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import ClassVar, Literal, Self

import numpy as np
from rdflib import URIRef

from ontokit.arrays import Flags, Ids, Pairs, among, as_pairs, unique_pairs
from ontokit.ontology.names import words


class Role(IntEnum):
    """What a relation's name says about how to find it."""

    OTHER = 0
    SAME = 1
    APART = 2
    PART = 3


_CUES = {
    Role.SAME: r"equivalent|same|synonym|exact|close match|replaced|alias|identical|cross reference",
    Role.APART: r"disjoint|different|opposite|antonym|distinct",
    Role.PART: r"\b(part|member|component) of\b|\b(located|contained) in\b|\bbelongs to\b",
}
_FROM_THE_WHOLE = re.compile(r"^(has (\w+ )?(part|member|component)s?|contains|consists of)$")


@dataclass(frozen=True)
class Task:
    """Find the missing `subject predicate object` links of one predicate. Tasks of one kind share a model."""

    kind: ClassVar[Literal["types", "taxonomy", "relations"]]  # as --task and saved models name it
    goal: ClassVar[str]  # what is sought for each name, in words
    is_placement: ClassVar[bool] = True  # every subject has an answer, and what is above that is true too
    is_transitive: ClassVar[bool] = False  # the links themselves are the hierarchy
    links_peers: ClassVar[bool] = True  # subjects and objects are the same kind of entity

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

    @property
    def title(self) -> str:
        """What the summary calls it."""
        return self.kind

    @property
    def role(self) -> Role:
        name = " ".join(words(self.name))
        if self.runs_from_the_whole:
            return Role.PART
        return next((role for role, cue in _CUES.items() if re.search(cue, name)), Role.OTHER)

    @property
    def runs_from_the_whole(self) -> bool:
        """The pretrained ranker knows "part of"; "has part" is the same, read backward."""
        return bool(_FROM_THE_WHOLE.search(" ".join(words(self.name))))

    @property
    def ancestry(self) -> Pairs:
        """The known (child, parent) links."""
        return self.known if self.is_transitive else self.hierarchy

    def reversed(self) -> Self:
        known, rejected = self.known[:, ::-1], self.rejected[:, ::-1]
        return replace(self, subjects=self.objects, objects=self.subjects, known=known, rejected=rejected)

    def both_ways(self, pairs: Pairs) -> Pairs:
        return unique_pairs(pairs, pairs[:, ::-1]) if self.symmetric else pairs

    def allows(self, pairs: Pairs) -> Flags:
        """Whether each link may be suggested: it leads to another, allowed name, and is not yet settled."""
        is_settled = among(pairs, self._settled)
        return (pairs[:, 0] != pairs[:, 1]) & np.isin(pairs[:, 1], self.objects) & ~is_settled

    @cached_property
    def _settled(self) -> Pairs:
        return self.both_ways(unique_pairs(self.known, self.rejected))


class TypingTask(Task):
    """Which class is each individual a member of?"""

    kind = "types"
    goal = "the most specific classes of which it is an instance"
    links_peers = False


class TaxonomyTask(Task):
    """Which class is each class directly under?"""

    kind = "taxonomy"
    goal = "its direct parents: the most specific classes of which it is a kind"
    is_transitive = True


class RelationTask(Task):
    """To what, if anything, does each entity stand in one relation?"""

    kind = "relations"
    goal = 'each X for which "name {relation} X" holds'
    is_placement = False

    @property
    def title(self) -> str:
        return self.name


def by_kind(tasks: Iterable[Task]) -> dict[str, list[Task]]:
    """The tasks that have possible answers, in the groups that share a model."""
    groups: dict[str, list[Task]] = {}
    for task in tasks:
        if len(task.objects):
            groups.setdefault(task.kind, []).append(task)
    return groups
