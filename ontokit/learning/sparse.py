"""Sparse-matrix operations on links and bags of tokens."""

import zlib
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array

from ontokit.arrays import Flags, Floats, Ids, Pairs, ranks_within, unique_pairs, unit
from ontokit.cores import in_parallel, pieces

DEEPEST = 16  # steps of a hierarchy that are followed

_DENSE_ROWS_AT_ONCE, _SPARSE_ROWS_AT_ONCE = 2048, 32768
_PRODUCT_PAYS = 24  # cells of a whole matrix product that cost as much as one cell picked out


def matrix_of(pairs: Pairs, size: int, values: Floats | None = None) -> csr_array:
    data = np.ones(len(pairs)) if values is None else values
    return csr_array((data.astype(np.float32), (pairs[:, 0], pairs[:, 1])), shape=(size, size))


def pairs_of(matrix: csr_array) -> Pairs:
    """The places of its non-zero cells, in order."""
    return unique_pairs(np.column_stack(matrix.nonzero()).astype(np.int64))


def matrix_from_rows(rows: Sequence[Mapping[int, float]], width: int) -> csr_array:
    starts = np.cumsum([0, *map(len, rows)])
    columns = np.fromiter((column for row in rows for column in row), np.int32, starts[-1])
    values = np.fromiter((value for row in rows for value in row.values()), np.float32, starts[-1])
    return csr_array((values, columns, starts), shape=(len(rows), width)).sorted_indices()


def bags(rows: Iterable[Iterable[Hashable]]) -> tuple[csr_array, list]:
    """Which rows hold which tokens, and the token of each column."""
    numbers: dict[Hashable, int] = {}
    columns: list[int] = []
    starts = [0]
    for row in rows:
        columns += sorted({numbers.setdefault(token, len(numbers)) for token in row})
        starts.append(len(columns))
    data = (np.ones(len(columns), np.float32), np.array(columns, np.int32), starts)
    return csr_array(data, shape=(len(starts) - 1, len(numbers))), list(numbers)


def idf(bag: csr_array) -> Floats:
    """Each column's inverse document frequency."""
    counts = np.bincount(bag.indices, minlength=bag.shape[1])
    return np.log((bag.shape[0] + 2) / (counts + 1)).astype(np.float32)


def scale_rows(matrix: csr_array, factors: Floats | Flags) -> csr_array:
    return csr_array(diags_array(factors.astype(np.float32)) @ matrix)


def scale_columns(matrix: csr_array, factors: Floats | Flags) -> csr_array:
    return csr_array(
        (matrix.data * factors[matrix.indices], matrix.indices, matrix.indptr), shape=matrix.shape
    )


def unit_rows(matrix: csr_array) -> csr_array:
    return scale_rows(matrix, 1 / np.maximum(np.sqrt(matrix.power(2).sum(axis=1)), 1e-6)).sorted_indices()


def row_normalise(matrix: csr_array) -> csr_array:
    return scale_rows(matrix, 1 / np.maximum(matrix.sum(axis=1), 1e-6))


def hash_project(matrix: csr_array, tokens: Sequence[object], width: int) -> Floats:
    """Dense unit rows with about the same cosines, by signed hashing, so that they can be searched."""
    hashes = np.array([zlib.crc32(ascii(token).encode()) for token in tokens], np.int64)
    signs = np.where(hashes >> 20 & 1, 1, -1).astype(np.float32)
    projection = csr_array((signs, hashes % width, np.arange(len(tokens) + 1)), shape=(len(tokens), width))
    return unit((matrix @ projection).toarray())


def cells(matrix: csr_array, rows: Ids, columns: Ids) -> Floats:
    if not len(rows):
        return np.zeros(0, np.float32)
    matrix.sum_duplicates()  # sorts each row, so that look-ups can bisect
    return np.asarray(matrix[rows, columns])


def dots(left: csr_array | Floats, rows: Ids, right: csr_array | Floats, others: Ids) -> Floats:
    """`left[rows[i]] · right[others[i]]` for each i."""
    if isinstance(left, np.ndarray):
        is_asked, is_offered = np.zeros(len(left), bool), np.zeros(len(right), bool)
        is_asked[rows] = is_offered[others] = True
        if is_asked.sum() * is_offered.sum() < _PRODUCT_PAYS * len(rows):
            (asked, row), (offered, column) = (np.unique(ids, return_inverse=True) for ids in (rows, others))
            return (left[asked] @ right[offered].T)[row, column]

    def products(piece: slice) -> Floats:
        if isinstance(left, np.ndarray):
            return np.einsum("ij,ij->i", left.take(rows[piece], 0), right.take(others[piece], 0))
        return (left[rows[piece]] * right[others[piece]]).sum(axis=1)

    most = _DENSE_ROWS_AT_ONCE if isinstance(left, np.ndarray) else _SPARSE_ROWS_AT_ONCE
    return np.concatenate(in_parallel(products, pieces(len(rows), most)), dtype=np.float32)


def best_cells(matrix: csr_array, count: int) -> Pairs:
    """The places of each row's largest positive values."""
    table = matrix.tocoo()
    keep = (ranks_within(table.row, table.data) < count) & (table.data > 0)
    return np.column_stack([table.row[keep], table.col[keep]]).astype(np.int64)


def group_max(groups: Ids, values: Floats) -> Floats:
    """For each value, the largest of its group."""
    best = np.full(groups.max(initial=0) + 1, -np.inf, values.dtype)
    np.maximum.at(best, groups, values)
    return best[groups]


def closure(links: csr_array, steps: int, decay: float = 1.0) -> csr_array:
    """What `steps` links or fewer reach; each step after the first multiplies the value by `decay`."""
    reached = frontier = csr_array(links > 0, dtype=np.float32)
    for step in range(1, steps):
        frontier = csr_array((frontier @ links > 0) > (reached > 0), dtype=np.float32)
        if not frontier.nnz:
            break
        reached = reached + frontier * np.float32(decay**step)
    return reached
