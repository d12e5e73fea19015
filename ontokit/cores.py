"""Work on several cores, in pieces that do not depend on their number, so that results do not either."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

Piece = TypeVar("Piece")
Outcome = TypeVar("Outcome")


def core_count() -> int:
    if (wanted := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(wanted):
        return int(wanted)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def pieces(length: int, most: int) -> list[slice]:
    """One slice or more, of about equal length.

    >>> pieces(10, 4)
    [slice(0, 3, None), slice(3, 6, None), slice(6, 10, None)]
    """
    count = max(1, -(-length // most))
    return [slice(*ends) for ends in pairwise(length * number // count for number in range(count + 1))]


def in_parallel(work: Callable[[Piece], Outcome], parts: Iterable[Piece]) -> list[Outcome]:
    """The outcomes in order. It pays only for work that leaves Python, as array code does."""
    with ThreadPoolExecutor(core_count()) as pool:
        return list(pool.map(work, parts))
