"""Nearest neighbours by inner product, through FAISS: exact for few, and in linear time for many."""

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Floats, Ids, unit
from ontokit.cores import in_parallel, pieces

# Exact search is quadratic, so past this many comparisons only the nearest cells are searched.
_EXACT_COMPARISONS = 2 * 10**8
_CELL_SIZE = 96
_FULLEST_CELL = 4096  # only members that are all but equal fill one further
_CELLS_PROBED = 12
_CELLS_PROBED_FOR_CENTRES = 4
_ROUNDS, _SAMPLES_PER_CELL = 4, 24  # of k-means

Found = tuple[Floats, Ids]


class Neighbours:
    """An index over some rows of `space`, made for about `queries` searches."""

    def __init__(self, space: Floats, members: Ids, queries: int, probes: int = _CELLS_PROBED) -> None:
        self._space, self._size = np.asarray(space, np.float32), len(members)
        is_large = queries * self._size > _EXACT_COMPARISONS and self._size > 2 * probes * _CELL_SIZE
        self._index = _Cells(self._space, members, probes) if is_large else _Exact(self._space, members)

    def search(self, queries: Floats, count: int, rows: Ids | None = None) -> Found:
        """Each query's best members, best first: their similarities and rows, or -1 for want of more.

        With `rows`, only those queries are asked.
        """
        import faiss

        asked, count = np.arange(len(queries)) if rows is None else rows, min(count, self._size)
        if not count or not len(asked):
            return np.zeros((len(asked), count), np.float32), np.zeros((len(asked), count), np.int64)

        def search(piece: slice) -> Found:
            faiss.omp_set_num_threads(1)  # for this worker only
            return self._index.search(np.asarray(queries[asked[piece]], np.float32), count)

        found = in_parallel(search, self._index.pieces(len(asked)))
        return np.concatenate([part[0] for part in found]), np.concatenate([part[1] for part in found])

    def nearest_others(self, rows: Ids, count: int) -> Found:
        """The same for rows of the space, none of which is its own neighbour."""
        similarity, found = self.search(self._space, count + 1, rows)
        return similarity, np.where(found == rows[:, None], -1, found)


def nearest(queries: Floats, items: Floats, count: int) -> Found:
    return Neighbours(items, np.arange(len(items)), len(queries)).search(queries, count)


class _Exact:
    def __init__(self, space: Floats, members: Ids) -> None:
        self._items, self._members = space[members], np.append(members, -1)

    def pieces(self, queries: int) -> list[slice]:
        return pieces(queries, 512)

    def search(self, queries: Floats, count: int) -> Found:
        import faiss

        similarity, places = faiss.knn(queries, self._items, count, faiss.METRIC_INNER_PRODUCT)
        return similarity, self._members[places]


class _Cells:
    """An inverted index with cells of a fixed size, whose centres have an index of their own.

    Unlike FAISS's, it keeps no copy of the vectors, and takes a cell's queries in one matrix product.
    """

    def __init__(self, space: Floats, members: Ids, probes: int) -> None:
        centres = _centres_of(space, members)
        self._space, self._probes, self._centres = space, probes, _index_of_centres(centres)
        cells = _rows_by_cell(self._centres.search(space, 1, members)[1], len(centres))
        self._cells = [cell[:_FULLEST_CELL] for cell in np.split(members[cells.indices], cells.indptr[1:-1])]

    def pieces(self, queries: int) -> list[slice]:
        """Few and large, since each reads nearly every cell."""
        return pieces(queries, int(np.clip(queries // 8, 4096, 16384)))

    def search(self, queries: Floats, count: int) -> Found:
        import faiss

        asking = _rows_by_cell(self._centres.search(queries, self._probes)[1], len(self._cells))
        best = faiss.ResultHeap(len(queries), count, keep_max=True)
        for rows, cell in zip(np.split(asking.indices, asking.indptr[1:-1]), self._cells, strict=True):
            if len(rows) and len(cell):
                best.add_result_subset(rows, queries.take(rows, 0) @ self._space.take(cell, 0).T, cell)
        best.finalize()
        return best.D, best.I


def _index_of_centres(centres: Floats) -> Neighbours:
    return Neighbours(centres, np.arange(len(centres)), _EXACT_COMPARISONS, _CELLS_PROBED_FOR_CENTRES)


def _centres_of(space: Floats, members: Ids) -> Floats:
    """Spherical k-means on a sample."""
    count = len(members) // _CELL_SIZE
    sample = space[np.random.default_rng(0).permutation(members)[: count * _SAMPLES_PER_CELL]]
    centres = sample[:count]
    for _ in range(_ROUNDS):
        sums = _rows_by_cell(_index_of_centres(unit(centres)).search(sample, 1)[1], count) @ sample
        centres = np.where(sums.any(axis=1, keepdims=True), sums, centres)
    return unit(centres)


def _rows_by_cell(cells: Ids, count: int) -> csr_array:
    rows, places = np.nonzero(cells >= 0)
    return csr_array((np.ones(len(rows), np.float32), (cells[rows, places], rows)), shape=(count, len(cells)))
