"""Nearest neighbours by inner product, through FAISS: exact for few, and in nearly linear time for many."""

import numpy as np

from ontokit.arrays import Floats, Ids, unit
from ontokit.cores import in_parallel, pieces

# Exact search is quadratic, so past this many comparisons only the nearest cells are searched.
_EXACT_COMPARISONS = 2 * 10**8
_CELL_SIZE = 96
_FULLEST_CELL = 2048  # around a centre, only members that are all but equal would fill one further
_CELLS_PROBED = 12
_CELLS_PROBED_FOR_CENTRES = 4
_ROUNDS, _SAMPLES_PER_CELL = 4, 24  # of k-means

Found = tuple[Floats, Ids]


class Neighbours:
    """An index over some rows of `space`, made for about `queries` searches.

    The members lie in cells. A small index searches them all, and a large one those with the nearest centres.
    FAISS keeps the best matches; its own indexes copy the vectors, and are several times slower here because
    they compare one query at a time.
    """

    def __init__(self, space: Floats, members: Ids, queries: int, probes: int = _CELLS_PROBED) -> None:
        self._space, self._size, self._probes = np.asarray(space, np.float32), len(members), probes
        self._centres: Neighbours | None = None
        self._cells = [members[piece] for piece in pieces(len(members), _FULLEST_CELL)]
        if queries * len(members) > _EXACT_COMPARISONS and len(members) > 2 * probes * _CELL_SIZE:
            centres = _centres_of(self._space, members)
            self._centres = _index_of_centres(centres)
            cells = _rows_of_each(self._centres.search(self._space, 1, members)[1], len(centres))
            self._cells = [members[rows[:_FULLEST_CELL]] for rows in cells]

    def search(self, queries: Floats, count: int, rows: Ids | None = None) -> Found:
        """Each query's best members, best first: their similarities and rows, or -1 for want of more.

        With `rows`, only those queries are asked.
        """
        asked, count = np.arange(len(queries)) if rows is None else rows, min(count, self._size)
        if not count or not len(asked):
            return np.zeros((len(asked), count), np.float32), np.zeros((len(asked), count), np.int64)
        # A large index needs large pieces, to have several queries for each cell.
        most = int(np.clip(len(asked) // 8, 4096, 16384)) if self._centres else 256
        found = in_parallel(lambda piece: self._best(queries[asked[piece]], count), pieces(len(asked), most))
        return np.concatenate([part[0] for part in found]), np.concatenate([part[1] for part in found])

    def nearest_others(self, rows: Ids, count: int) -> Found:
        """The same for rows of the space, none of which is its own neighbour."""
        similarity, found = self.search(self._space, count + 1, rows)
        return similarity, np.where(found == rows[:, None], -1, found)

    def _best(self, queries: Floats, count: int) -> Found:
        import faiss

        faiss.omp_set_num_threads(1)  # for this worker only
        askers = [np.arange(len(queries))] * len(self._cells)
        if self._centres:
            askers = _rows_of_each(self._centres.search(queries, self._probes)[1], len(self._cells))
        best = faiss.ResultHeap(len(queries), count, keep_max=True)
        for rows, cell in zip(askers, self._cells, strict=True):
            if len(rows) and len(cell):
                best.add_result_subset(rows, queries.take(rows, 0) @ self._space.take(cell, 0).T, cell)
        best.finalize()
        return best.D, best.I


def nearest(queries: Floats, items: Floats, count: int) -> Found:
    return Neighbours(items, np.arange(len(items)), len(queries)).search(queries, count)


def _index_of_centres(centres: Floats) -> Neighbours:
    return Neighbours(centres, np.arange(len(centres)), _EXACT_COMPARISONS, _CELLS_PROBED_FOR_CENTRES)


def _centres_of(space: Floats, members: Ids) -> Floats:
    """Spherical k-means on a sample."""
    count = len(members) // _CELL_SIZE
    sample = space[np.random.default_rng(0).permutation(members)[: count * _SAMPLES_PER_CELL]]
    centres = sample[:count]
    for _ in range(_ROUNDS):
        cells = _rows_of_each(_index_of_centres(unit(centres)).search(sample, 1)[1], count)
        sums = np.array([sample[rows].sum(axis=0) for rows in cells])
        centres = np.where(sums.any(axis=1, keepdims=True), sums, centres)
    return unit(centres)


def _rows_of_each(cells: Ids, count: int) -> list[Ids]:
    """For each cell, the rows of the table that name it."""
    rows, places = np.nonzero(cells >= 0)
    named = cells[rows, places]
    return np.split(rows[np.argsort(named, kind="stable")], np.bincount(named, minlength=count).cumsum()[:-1])
