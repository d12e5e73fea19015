"""Nearest neighbours by inner product, through FAISS: exact for few, and in linear time for many."""

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Floats, Ids, unit
from ontokit.cores import in_parallel, pieces

# Exact search is quadratic, so past this many comparisons only the nearest cells are searched.
_EXACT_COMPARISONS = 2 * 10**8
_CELL_SIZE = 96
_FULLEST_CELL = 4096  # only items that are all but equal fill one further
_CELLS_PROBED = 12
_ROUNDS, _SAMPLES_PER_CELL = 4, 24  # of k-means

Found = tuple[Floats, Ids]


class Neighbours:
    """An index over some rows of `space`, made for about `queries` searches."""

    def __init__(self, space: Floats, members: Ids, queries: int) -> None:
        self._space, self._members = space, np.append(members, -1)
        self._index = _index_of(np.asarray(space[members], np.float32), queries)

    def search(self, queries: Floats, count: int) -> Found:
        """Each query's best members, best first: their similarities and rows, or -1 for want of more."""
        count = min(count, len(self._members) - 1)
        if not count or not len(queries):
            return np.zeros((len(queries), count), np.float32), np.zeros((len(queries), count), np.int64)
        similarity, places = _search(self._index, np.ascontiguousarray(queries, np.float32), count)
        return similarity, self._members[places]

    def nearest_others(self, rows: Ids, count: int) -> Found:
        """The same for rows of the space, none of which is its own neighbour."""
        similarity, found = self.search(self._space[rows], count + 1)
        return similarity, np.where(found == rows[:, None], -1, found)


def nearest(queries: Floats, items: Floats, count: int) -> Found:
    return Neighbours(items, np.arange(len(items)), len(queries)).search(queries, count)


class _Exact:
    queries_at_once = 512

    def __init__(self, items: Floats) -> None:
        self._items = items

    def search(self, queries: Floats, count: int) -> Found:
        import faiss

        return faiss.knn(queries, self._items, count, faiss.METRIC_INNER_PRODUCT)


class _Cells:
    """An inverted index with cells of a fixed size, whose centres have an index of their own.

    Unlike FAISS's, it takes all the queries of a cell in one matrix product, which is several times as fast.
    """

    queries_at_once = 4096

    def __init__(self, items: Floats, queries: int) -> None:
        centres = _centres_of(items)
        self._centres = _index_of(centres, queries + len(items))
        self._cells = _rows_by_cell(_search(self._centres, items, 1)[1], len(centres))
        self._items = items[self._cells.indices]

    def search(self, queries: Floats, count: int) -> Found:
        import faiss

        asking = _rows_by_cell(self._centres.search(queries, _CELLS_PROBED)[1], self._cells.shape[0])
        best = faiss.ResultHeap(len(queries), count, keep_max=True)
        for cell in np.flatnonzero(np.diff(asking.indptr) * np.diff(self._cells.indptr)).tolist():
            rows = asking.indices[asking.indptr[cell] : asking.indptr[cell + 1]]
            start, end = self._cells.indptr[cell : cell + 2]
            held = slice(start, min(end, start + _FULLEST_CELL))
            best.add_result_subset(rows, queries[rows] @ self._items[held].T, self._cells.indices[held])
        best.finalize()
        return best.D, best.I


def _index_of(items: Floats, queries: int) -> _Exact | _Cells:
    is_large = queries * len(items) > _EXACT_COMPARISONS and len(items) > 2 * _CELLS_PROBED * _CELL_SIZE
    return _Cells(items, queries) if is_large else _Exact(items)


def _search(index: _Exact | _Cells, queries: Floats, count: int) -> Found:
    import faiss

    def search(rows: slice) -> Found:
        faiss.omp_set_num_threads(1)  # for this worker only
        return index.search(queries[rows], count)

    similarities, places = zip(*in_parallel(search, pieces(len(queries), index.queries_at_once)), strict=True)
    return np.concatenate(similarities), np.concatenate(places)


def _centres_of(items: Floats) -> Floats:
    """Spherical k-means on a sample."""
    count = len(items) // _CELL_SIZE
    sample = items[np.random.default_rng(0).permutation(len(items))[: count * _SAMPLES_PER_CELL]]
    centres = sample[:count]
    for _ in range(_ROUNDS):
        sums = _rows_by_cell(nearest(sample, unit(centres), 1)[1], count) @ sample
        centres = np.where(sums.any(axis=1, keepdims=True), sums, centres)
    return unit(centres)


def _rows_by_cell(cells: Ids, count: int) -> csr_array:
    rows, places = np.nonzero(cells >= 0)
    return csr_array((np.ones(len(rows), np.float32), (cells[rows, places], rows)), shape=(count, len(cells)))
