"""The IRIS recipe's development splits, negatives and thresholds."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence

import numpy as np

from ontokit.arrays import Flags, Floats, Ids

DEFAULT_THRESHOLD = 0.5


def development_split(strata: Sequence[Hashable], share: float, random: np.random.Generator) -> Flags:
    """Hold out `share` of each stratum, to within one item; rare strata are held out by chance."""
    members = defaultdict(list)
    for row in random.permutation(len(strata)):
        members[strata[row]].append(row)
    order = np.array([row for rows in members.values() for row in rows], dtype=np.int64)
    marks = np.floor(np.arange(len(order) + 1) * share + random.random())
    held = np.zeros(len(order), bool)
    held[order] = np.diff(marks) > 0
    return held if not held.all() else ~held


def best_threshold(probability: Floats, correct: Flags, grid: Sequence[float]) -> float:
    """The threshold with the highest F1; of equals, the one nearest to the default."""

    def f1(threshold: float) -> float:
        chosen = probability >= threshold
        return 2 * (chosen & correct).sum() / max(1, chosen.sum() + correct.sum())

    return max(grid, key=lambda threshold: (f1(threshold), -abs(threshold - DEFAULT_THRESHOLD)))


def ancestors_of(child: int, parents: Mapping[int, Collection[int]]) -> set[int]:
    found: set[int] = set()
    waiting = [child]
    while waiting:
        fresh = set(parents.get(waiting.pop(), ())) - found
        found |= fresh
        waiting.extend(fresh)
    return found


def draw(pool: Ids, count: int, barred: Collection[int], random: np.random.Generator) -> list[int]:
    """Up to `count` different members of `pool` that are not barred."""
    drawn = random.choice(pool, min(len(pool), count + len(barred)), replace=False)
    return [member for member in drawn.tolist() if member not in barred][:count]


def shuffled_batches(count: int, size: int, epochs: int, random: np.random.Generator) -> list[Ids]:
    orders = (random.permutation(count) for _ in range(epochs))
    return [order[start : start + size] for order in orders for start in range(0, count, size)]
