"""Array types, and operations on vectors and on rows of (subject, object) pairs."""

import numpy as np
from numpy.typing import NDArray

Ids = NDArray[np.int64]
Pairs = NDArray[np.int64]  # shape (n, 2)
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]


def as_pairs(rows: object = ()) -> Pairs:
    return np.array(rows, dtype=np.int64).reshape(-1, 2)


def keys_of(pairs: Pairs) -> Ids:
    """One integer per pair, which sorts as the pairs do."""
    return (pairs[:, 0] << 32) | pairs[:, 1]


def unique_pairs(*parts: Pairs) -> Pairs:
    keys = np.sort(keys_of(np.concatenate(parts)))
    keys = keys[np.diff(keys, prepend=-1) != 0]
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])


def positions_in(pairs: Pairs, table: Pairs) -> Ids:
    """Each pair's row in `table`, or -1."""
    if not len(table):
        return np.full(len(pairs), -1)
    keys, wanted = keys_of(table), keys_of(pairs)
    order = np.argsort(keys, kind="stable")
    rows = order[np.minimum(np.searchsorted(keys[order], wanted), len(keys) - 1)]
    return np.where(keys[rows] == wanted, rows, -1)


def among(pairs: Pairs, table: Pairs) -> Flags:
    return positions_in(pairs, table) >= 0


def ranks_within(groups: Ids, scores: Floats) -> Ids:
    """0 for the best score of each group, 1 for the next, and so on."""
    order = np.lexsort((-scores, groups))
    ranks = np.empty(len(order), dtype=np.int64)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks


def unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-6)
