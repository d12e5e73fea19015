"""The LLMs4OL metrics, on names that are already trimmed and in lower case."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Sequence

Scores = dict[str, float]
Edge = tuple[str, str]  # child, parent
Statement = tuple[str, str, str]  # head, relation, tail

SIMILAR_ENOUGH = 0.8
_SYMMETRIC = ("equivalentclass", "sameas", "disjointwith")
_DIGITS = 4


def f1_scores(correct: int, predicted: int, expected: int) -> Scores:
    """
    >>> f1_scores(1, 1, 2)
    {'f1': 0.6667, 'precision': 1.0, 'recall': 0.5}
    """
    shares = {
        "f1": (2 * correct, predicted + expected),
        "precision": (correct, predicted),
        "recall": (correct, expected),
    }
    return {name: round(part / whole, _DIGITS) if whole else 0.0 for name, (part, whole) in shares.items()}


def set_scores(predicted: Iterable[object], expected: Iterable[object]) -> Scores:
    found, wanted = set(predicted), set(expected)
    return f1_scores(len(found & wanted), len(found), len(wanted))


def taxonomy_scores(
    predicted: Sequence[Edge], expected: Sequence[Edge], known: Iterable[Edge] | None
) -> Scores:
    """The official F1 counts a repeated row against its file; `unique_f1` and `new_f1` do not."""
    found, wanted = set(predicted), set(expected)
    scores = f1_scores(len(found & wanted), len(predicted), len(expected))
    scores["unique_f1"] = set_scores(found, wanted)["f1"]
    if known is not None:
        given = set(known)
        scores["new_f1"] = set_scores(found - given, wanted - given)["f1"]
    return scores


def relation_scores(predicted: Iterable[Statement], expected: Iterable[Statement]) -> Scores:
    return set_scores(_both_ways(predicted), _both_ways(expected))


def _both_ways(statements: Iterable[Statement]) -> Iterable[Statement]:
    for head, relation, tail in statements:
        yield head, relation, tail
        if relation in _SYMMETRIC:
            yield tail, relation, head


def extraction_scores(predicted: Sequence[str], expected: Sequence[str]) -> Scores:
    """In turn, each prediction takes the free expected name whose words overlap most with its own."""
    free: dict[frozenset[str], deque[int]] = defaultdict(deque)
    for position, name in enumerate(expected):
        free[frozenset(name.split())].append(position)
    having = defaultdict(list)
    for bag in free:
        for word in bag:
            having[word].append(bag)
    correct = 0
    for name in predicted:
        bag = frozenset(name.split())
        options = [bag] if free.get(bag) else _near(bag, having)
        ranked = [(-_overlap(bag, other), free[other][0], other) for other in options if free[other]]
        if ranked and -(best := min(ranked))[0] >= SIMILAR_ENOUGH:
            free[best[2]].popleft()
            correct += 1
    return f1_scores(correct, len(predicted), len(expected))


def _near(bag: frozenset[str], having: dict[str, list[frozenset[str]]]) -> list[frozenset[str]]:
    if len(bag) < 4:  # one word more or less is already too many
        return []
    # A match lacks at most a fifth of the words, so it has one of any larger share: take the rarest.
    rarest = sorted(bag, key=lambda word: len(having.get(word, ())))[: len(bag) // 5 + 1]
    return list({other for word in rarest for other in having.get(word, ())})


def _overlap(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / max(1, len(first | second))


def placement_scores(suggested: Iterable[tuple[str, str, float]], expected: Collection[Edge]) -> Scores:
    """The share of children with a right parent first, and among the first five. Ties go by name."""
    ranked = defaultdict(list)
    for child, parent, _ in sorted(suggested, key=lambda row: (-row[2], row[1])):
        ranked[child].append(parent)
    right = defaultdict(set)
    for child, parent in expected:
        right[child].add(parent)
    hits = {
        k: sum(not parents.isdisjoint(ranked[child][:k]) for child, parents in right.items()) for k in (1, 5)
    }
    return {f"hit@{k}": round(count / max(1, len(right)), _DIGITS) for k, count in hits.items()}
