"""Why a link was suggested, in words that a curator can verify."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ontokit.arrays import Ids
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.matrix import FeatureMatrix
from ontokit.learning.features.phrases import phrase_of
from ontokit.learning.shortlist import Shortlist, rows_of
from ontokit.learning.sparse import matrix_of
from ontokit.learning.task import Task

_MEMBERS_COMPARED = 200
_REASONS_GIVEN = 3
SIGNS = {
    "contrast": "against it: its name and “{object}” hold opposites",
    "ends_with": "its name {has} “{object}”",
    "contains": "its name {has} “{object}”",
    "genus": "its definition calls it a kind of “{object}”",
    "cited": "its definition cites the id of “{object}”",
    "mentions": "its definition mentions “{object}”",
    "same_dimension": "both have the same physical dimension",
    "wordnet_same": "WordNet gives them a sense in common",
    "wordnet_above": "WordNet has {entry} as a kind of “{object}”",
}


class Evidence:
    def __init__(
        self, entities: EntityFeatures, task: Task, shortlist: Shortlist, table: FeatureMatrix
    ) -> None:
        self._task, self._pairs = task, shortlist.pairs
        # Not all the features, so that most of their memory is free while the ontology is built.
        self._names, self._likeness, self._meaning = (
            entities.index.names,
            entities.joint_embedding,
            entities.name_embedding,
        )
        self._lemmas, self._is_entry = entities.senses.lemmas, entities.senses.is_entry
        rows = rows_of(task, shortlist.pairs, table.pairs)
        self._signs = {name: np.append(table.column(name), 0)[rows] > 0.2 for name in SIGNS}

    def __call__(self, row: int) -> str:
        return "; ".join(list(self._reasons(row))[:_REASONS_GIVEN])

    def _reasons(self, row: int) -> Iterator[str]:
        names, likeness, meaning = self._names, self._likeness, self._meaning
        subject, target = self._pairs[row].tolist()
        if (subject, target) in self._task.stated:
            yield "the text says so"
        yield from self._signs_in_words(row, subject, target)
        starts, members = self._members
        if len(known := members[starts[target] : starts[target + 1]][:_MEMBERS_COMPARED]):
            likest = known[np.argmax(likeness[known] @ likeness[subject])]
            others = starts[target + 1] - starts[target] - 1
            yield f"“{names[likest]}” has this {self._noun}" + (f", like {others} more" if others else "")
        yield f"names are {float(meaning[subject] @ meaning[target]):.2f} alike"

    def _signs_in_words(self, row: int, subject: int, target: int) -> list[str]:
        signs = [name for name, flags in self._signs.items() if flags[row]]
        if "ends_with" in signs and "contains" in signs:
            signs.remove("contains")
        if "genus" in signs and "mentions" in signs:
            signs.remove("mentions")
        # A name that WordNet lacks was looked up by its head, which may be the answer itself.
        if "wordnet_above" in signs and self._lemmas[subject] == self._lemmas[target]:
            signs.remove("wordnet_above")
        if not signs:
            return []
        answer = self._names[target]
        has = _how_it_holds(self._names[subject], answer)
        entry = "it" if self._is_entry[subject] else f"“{self._lemmas[subject]}”"
        shown = signs[: _REASONS_GIVEN - 1]
        return [SIGNS[name].format(object=answer, entry=entry, has=has) for name in shown]

    @property
    def _noun(self) -> str:
        return self._task.name if self._task.is_placement else "link"

    @cached_property
    def _members(self) -> tuple[Ids, Ids]:
        members = matrix_of(self._task.both_ways(self._task.known)[:, ::-1], len(self._names))
        return members.indptr, members.indices


def _how_it_holds(name: str, answer: str) -> str:
    """The features also count an answer that ends the name's main part, and an answer's other names."""
    outer, inner = (f" {' '.join(phrase_of(text))} " for text in (name, answer))
    return "ends with" if outer.endswith(inner) else "contains" if inner in outer else "contains a synonym of"
