"""Nearest neighbours of unit vectors, through FAISS."""

from typing import Any

import numpy as np

from ontokit.arrays import Floats, Ids

# Exact search is quadratic, so past this many comparisons an inverted index takes over.
_EXACT_COMPARISONS = 2 * 10**8
_CELLS_PROBED = 12


class Neighbours:
    """An index over some rows of `space`, made for about `queries` searches."""

    def __init__(self, space: Floats, members: Ids, queries: int) -> None:
        import faiss

        self._space, self._members = space, np.append(members, -1)
        items = np.ascontiguousarray(space[members], np.float32)
        width, cells = space.shape[1], int(2 * len(members) ** 0.5)
        self._index: Any = faiss.IndexFlatIP(width)
        if queries * len(members) > _EXACT_COMPARISONS and len(members) > 40 * cells:
            self._index = faiss.IndexIVFFlat(self._index, width, cells, faiss.METRIC_INNER_PRODUCT)
            self._index.cp.niter, self._index.cp.max_points_per_centroid = 5, 40
            self._index.nprobe = _CELLS_PROBED
            self._index.train(items)
        self._index.add(items)

    def search(self, queries: Floats, count: int) -> tuple[Floats, Ids]:
        """Each query's best members, best first: their similarities and rows, or -1 for want of more."""
        count = min(count, self._index.ntotal)
        if not count or not len(queries):
            return np.zeros((len(queries), count), np.float32), np.zeros((len(queries), count), np.int64)
        similarity, places = self._index.search(np.ascontiguousarray(queries, np.float32), count)
        return similarity, self._members[places]

    def nearest_others(self, rows: Ids, count: int) -> tuple[Floats, Ids]:
        """The same for rows of the space, none of which is its own neighbour."""
        similarity, found = self.search(self._space[rows], count + 1)
        return similarity, np.where(found == rows[:, None], -1, found)


def nearest(queries: Floats, items: Floats, count: int) -> tuple[Floats, Ids]:
    return Neighbours(items, np.arange(len(items)), len(queries)).search(queries, count)
