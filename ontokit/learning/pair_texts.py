"""How DeBERTa reads a candidate link: the subject, then the object with its most similar known members."""

from collections import defaultdict
from functools import cache

from ontokit.arrays import Pairs
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.names import spaced, words

_SHOWN = 2
_MOST_PER_WORD = 50  # so that a parent of thousands costs no more than any other


class PairTexts:
    """Makes pairs such as ("Add Action", "Assess Action like Ignore Action, Review Action")."""

    def __init__(self, index: OntologyIndex, known: Pairs) -> None:
        self._name = cache(lambda entity: spaced(index.names[entity]))
        self._words = cache(lambda entity: frozenset(words(index.names[entity])))
        # An object's members by word, and under "" all of them; the shortest names first.
        self._members: dict[tuple[int, str], list[int]] = defaultdict(list)
        for member, target in sorted(known.tolist(), key=lambda pair: len(index.names[pair[0]])):
            for word in ("", *self._words(member)):
                self._members[target, word].append(member)

    def __call__(self, pairs: Pairs) -> list[tuple[str, str]]:
        return [(self._name(subject), self._described(subject, target)) for subject, target in pairs.tolist()]

    def _described(self, subject: int, target: int) -> str:
        own = self._words(subject)
        lists = (self._members.get((target, word), [])[:_MOST_PER_WORD] for word in ("", *own))
        # Never the subject itself: in a lesson, that would give the answer away.
        members = {member for found in lists for member in found} - {subject}

        def likeness(member: int) -> tuple[float, int, int]:
            other = self._words(member)
            return -len(own & other) / (1 + len(own | other)), len(self._name(member)), member

        shown = ", ".join(map(self._name, sorted(members, key=likeness)[:_SHOWN]))
        return f"{self._name(target)} like {shown}" if shown else self._name(target)
