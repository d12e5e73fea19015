"""Pairs of spellings that mean the same, swapped wherever one stands in a name as whole words."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ontokit.ontology.spelling import folded

_LONGEST_PHRASE = 10  # words
_REPEAT = re.compile(r"\b([^()]{2,80}) \(\1\)", re.IGNORECASE)  # "FCS (FCS)"


class Swaps:
    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._others = defaultdict(list)
        for first, second in pairs:
            self._others[folded(first)].append(second.strip())
            self._others[folded(second)].append(first.strip())

    def __call__(self, name: str) -> Iterator[str]:
        if not self._others:
            return
        spans = [match.span() for match in re.finditer(r"[^\s(),]+", name)]
        phrases = [
            (start, end) for n, (start, _) in enumerate(spans) for _, end in spans[n : n + _LONGEST_PHRASE]
        ]
        for start, end in dict.fromkeys([(0, len(name)), *phrases]):
            others = set(self._others.get(folded(name[start:end]), ()))
            # A spelling with two partners could mean either.
            if len(others) == 1:
                swapped = name[:start] + others.pop() + name[end:]
                yield _REPEAT.sub(r"\1", swapped)
