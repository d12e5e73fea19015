"""Nearest neighbours of unit vectors, through FAISS."""

import numpy as np

from ontokit.arrays import Floats, Ids

# Exact search is quadratic, so past this many comparisons an inverted index takes over.
_EXACT_COMPARISONS = 2 * 10**8
_CELL_SIZE = 256
_CELLS_PROBED = 12


def nearest(queries: Floats, items: Floats, count: int) -> tuple[Floats, Ids]:
    """For each query the similarities and rows of its best items, best first; -1 where there are too few."""
    import faiss

    count = min(count, len(items))
    if not count or not len(queries):
        return np.zeros((len(queries), count), np.float32), np.zeros((len(queries), count), np.int64)
    queries, items = np.ascontiguousarray(queries, np.float32), np.ascontiguousarray(items, np.float32)
    width, cells = items.shape[1], len(items) // _CELL_SIZE
    if len(queries) * len(items) <= _EXACT_COMPARISONS or cells <= 2 * _CELLS_PROBED:
        return faiss.knn(queries, items, count, metric=faiss.METRIC_INNER_PRODUCT)
    index = faiss.IndexIVFFlat(faiss.IndexFlatIP(width), width, cells, faiss.METRIC_INNER_PRODUCT)
    index.cp.niter, index.cp.max_points_per_centroid, index.nprobe = 5, 40, _CELLS_PROBED
    index.train(items)
    index.add(items)
    return index.search(queries, count)
