"""Hides classes from a hierarchy in the ways that real ones grow.

Random leaves are the easy case, since their siblings stay in sight. Curators also add whole branches, put new
classes between old ones, and work on topics that the ontology hardly had. So the folds take turns: leaves,
branches, the classes with the highest ids, and names from outside. Whatever stays is linked as if the rest
had never been there.
"""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Flags, Ids, Pairs
from ontokit.learning.sparse import DEEPEST, closure, matrix_of, pairs_of, scale_columns
from ontokit.ontology.names import newest_by_id

_TURNS = ("leaves", "branches", "newest", "leaves", "newest", "branches", "leaves", "outside")
# What becomes of the class at the top of a hidden branch. If it is absent, the right answer is missing.
_TOP_IS_ASKED, _TOP_IS_ABSENT = 0.55, 0.2


class Growth(NamedTuple):
    asked: Ids
    absent: Ids  # neither asked about nor an answer
    visible: Pairs
    hidden: Pairs

    @property
    def answerless(self) -> Ids:
        return np.setdiff1d(self.asked, self.hidden[:, 0])


def growth_steps(
    links: Pairs, iris: Sequence[str], size: int, random: np.random.Generator
) -> Iterator[Growth]:
    """Endless steps of growth, each by about `size` classes."""
    parents = matrix_of(links, len(iris))
    above = closure(parents, DEEPEST)
    below = csr_array(above.T)
    descendants = np.diff(below.indptr)
    placed = np.unique(links[:, 0])
    leaves = placed[descendants[placed] == 0]
    tops = np.flatnonzero((descendants > 0) & (descendants <= max(3, size // 3)))
    newest, steps_back = np.array(newest_by_id(iris, placed.tolist()), np.int64), cycle(range(4))
    for turn in cycle(_TURNS):
        is_asked, is_absent = np.zeros(len(iris), bool), np.zeros(len(iris), bool)
        if turn == "branches" and len(tops):
            for top, fate in zip(random.permutation(tops), random.random(len(tops)), strict=True):
                is_asked[below.indices[below.indptr[top] : below.indptr[top + 1]]] = True
                is_asked[top] |= fate < _TOP_IS_ASKED
                is_absent[top] = fate > 1 - _TOP_IS_ABSENT
                if is_asked.sum() >= size:
                    break
        elif turn == "newest" and 2 * len(newest) > len(placed):
            start = next(steps_back) * size % max(1, len(newest) // 2)
            is_absent[newest[:start]], is_asked[newest[start : start + size]] = True, True
        else:
            is_asked[random.permutation(leaves if turn == "leaves" and len(leaves) else placed)[:size]] = True
        if turn == "outside" and len(tops):
            # Names from a branch that is gone with all that is above it have no true answer.
            top = random.choice(tops, p=descendants[tops] / descendants[tops].sum())
            members = random.permutation(below[[top]].indices)
            is_absent[[top, *members, *above[[top]].indices]] = True
            is_absent[members[: 1 + size // 4]], is_asked[members[: 1 + size // 4]] = False, True
        is_asked &= ~is_absent
        is_gone = is_asked | is_absent
        visible, hidden = bypassing(parents, is_gone), bypassing(parents, is_absent)
        yield Growth(
            np.flatnonzero(is_asked),
            np.flatnonzero(is_absent),
            visible[~is_gone[visible[:, 0]]],
            hidden[is_asked[hidden[:, 0]]],
        )


def bypassing(parents: csr_array, is_gone: Flags) -> Pairs:
    """Each class's links to its nearest ancestors that are not gone."""
    kept, frontier = csr_array(parents.shape, dtype=np.float32), parents
    for _ in range(DEEPEST):
        kept = kept + scale_columns(frontier, ~is_gone)
        if not (frontier := scale_columns(frontier, is_gone) @ parents).nnz:
            break
    pairs = pairs_of(kept)
    return pairs[pairs[:, 0] != pairs[:, 1]]
