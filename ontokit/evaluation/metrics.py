"""Scores predictions against a key, whose shape tells the task.

Submissions get the metrics of the LLMs4OL challenge, on names that are trimmed and in lower case.
Suggestions tables are scored in `placement`.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeGuard

from ontokit.evaluation.placement import (
    DIGITS,
    PARENT_PREDICATES,
    Scores,
    growth_scores,
    hit_scores,
    read_rows,
)
from ontokit.files import PathLike
from ontokit.formats.answer_keys import Answers, Submission, place_of, read_answers
from ontokit.formats.tables import is_table
from ontokit.formats.text_files import is_json, read_json

Edge = tuple[str, str]  # child, parent
Statement = tuple[str, str, str]  # head, relation, tail

_SIMILAR_ENOUGH = 0.8
_SYMMETRIC = ("equivalentclass", "sameas", "disjointwith")
_TASKS = {
    "extracted": "extracted terms and types",
    "typings": "types of terms",
    "taxonomy": "parents and children",
    "relations": "relations",
}


def evaluate(predictions: Submission, key: Submission, train: Submission | None = None) -> dict[str, Any]:
    """Score a submission or a suggestions table against a key, whose shape tells the task.

    Names are compared without regard to letter case and to spaces at their ends.

    Args:
        predictions: A submission, as a JSON file or as rows such as `Result.predictions`, or the path of
            a suggestions table.
        key: The right answers, as a JSON file or as its rows. `split` makes one.
        train: A taxonomy's training rows. With them `new_f1` is added, the F1 on the other edges.

    Returns:
        `f1`, `precision` and `recall` for a submission; under each task's name if the key holds several.
        `hit@1` and `hit@5` for a table, and against a growth key also `true`, `placed`, `depth` and
        `calibration_error`.

    Raises:
        InputError: A file cannot be read, or the predictions and the key are of different tasks.

    Example:
        >>> key = [{"child": "oboe", "parent": "woodwind"}, {"child": "tuba", "parent": "brass"}]
        >>> evaluate([{"child": "Oboe", "parent": "woodwind"}], key)
        {'f1': 0.6667, 'precision': 1.0, 'recall': 0.5, 'unique_f1': 0.6667}
    """
    if _is_table(key):
        raise place_of(key).error("is a table", "Make a key of it: ontokit convert FILE -o key.json.")
    if growth := _growth_key(key):
        if not _is_table(predictions):
            problem = "is not a suggestions table, which a growth key needs"
            raise place_of(predictions).error(problem, "Give the table that `learn --suggestions` wrote.")
        return growth_scores(predictions, growth, place_of(key))
    expected = read_answers(key)
    tasks = [task for task in _TASKS if getattr(expected, task)]
    if not tasks:
        raise place_of(key).error("holds no answers", "Give the predictions first and the key second.")
    if _is_table(predictions):
        return _placement(predictions, expected, key)
    found = read_answers(predictions)
    offered = [task for task in _TASKS if getattr(found, task)]
    if offered and not set(offered) & set(tasks):
        problem = f"holds {_TASKS[offered[0]]}, but the key holds {_TASKS[tasks[0]]}"
        raise place_of(predictions).error(problem, "Give the key of the same task.")
    if "typings" in tasks:
        found, expected = _with_rows_matched(found, expected, predictions)
    known = None if train is None else _known_edges(train)
    scores = {task: _scores(task, found, expected, known) for task in tasks}
    return scores[tasks[0]] if len(tasks) == 1 else scores


def _is_table(source: Submission) -> TypeGuard[PathLike]:
    return not isinstance(source, list | dict) and is_table(source)


def _growth_key(key: Submission) -> dict[str, Any] | None:
    is_file = not isinstance(key, list | dict) and not Path(key).is_dir() and is_json(key)
    value = read_json(key) if is_file else key  # type: ignore[arg-type]
    if not isinstance(value, dict) or "kind" not in value:
        return None
    if value["kind"] != "growth":
        raise place_of(key).error(f"is a key of the kind {value['kind']!r}", "Only 'growth' can be scored.")
    return value


def _with_rows_matched(found: Answers, expected: Answers, predictions: Submission) -> tuple[Answers, Answers]:
    """Where only one side has row ids, the terms say which rows belong together."""
    sides = (found, expected)
    lacks_ids = any(side.typings and side.typings == side.types_by_name for side in sides)
    if not (lacks_ids and found.typings) or dict(found.typings).keys() & dict(expected.typings).keys():
        return sides
    if not all(side.types_by_name for side in sides):
        problem = "cannot be matched with the key: one has only row ids, and the other only terms"
        raise place_of(predictions).error(problem, "Give the key the ids of the rows that were asked.")
    return replace(found, typings=found.types_by_name), replace(expected, typings=expected.types_by_name)


def _known_edges(train: Submission) -> list[Edge]:
    examples = read_answers(train)
    if not examples.taxonomy and any(getattr(examples, task) for task in _TASKS):
        raise place_of(train).error("holds no parents and children", "--train is for a taxonomy only.")
    return examples.taxonomy


def _scores(task: str, found: Answers, expected: Answers, known: list[Edge] | None) -> Scores:
    if task == "extracted":
        return {
            f"{kind}_f1": extraction_scores(found.extracted.get(kind, []), names)["f1"]
            for kind, names in expected.extracted.items()
        }
    if task == "typings":
        return set_scores(found.typings, expected.typings)
    if task == "taxonomy":
        return taxonomy_scores(found.taxonomy, expected.taxonomy, known)
    return relation_scores(found.relations, expected.relations)


def _placement(table: PathLike, expected: Answers, key: Submission) -> Scores:
    if expected.taxonomy:
        return hit_scores(read_rows(table, PARENT_PREDICATES), expected.taxonomy)
    if expected.types_by_name:
        return hit_scores(read_rows(table, ["rdf:type"]), expected.types_by_name)
    remedy = "Score the --predictions file against this key instead."
    raise place_of(key).error("has no parents or types to score a suggestions table by", remedy)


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
    return {name: round(part / whole, DIGITS) if whole else 0.0 for name, (part, whole) in shares.items()}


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
        if ranked and -(best := min(ranked))[0] >= _SIMILAR_ENOUGH:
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
