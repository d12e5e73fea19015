"""Predictions against a key, whose shape tells the task."""

from dataclasses import replace
from typing import Any, TypeGuard

from ontokit.evaluation import metrics
from ontokit.files import PathLike
from ontokit.formats.answers import Answers, Submission, place_of, read_answers, read_ranked
from ontokit.formats.tables import is_table

_TASKS = {
    "extracted": "extracted terms and types",
    "typings": "types of terms",
    "taxonomy": "parents and children",
    "relations": "relations",
}


def evaluate(predictions: Submission, key: Submission, train: Submission | None = None) -> dict[str, Any]:
    """Score a submission or a suggestions table. With `train`, a taxonomy also gets `new_f1`.

    Names are compared without regard to letter case and to spaces at their ends.
    A key that holds several tasks gives their scores under the tasks' names.
    """
    if _is_table(key):
        raise place_of(key).error("is a table", "Make a key of it: ontokit convert FILE -o key.json.")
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


def _known_edges(train: Submission) -> list[metrics.Edge]:
    examples = read_answers(train)
    if not examples.taxonomy and any(getattr(examples, task) for task in _TASKS):
        raise place_of(train).error("holds no parents and children", "--train is for a taxonomy only.")
    return examples.taxonomy


def _scores(task: str, found: Answers, expected: Answers, known: list[metrics.Edge] | None) -> metrics.Scores:
    if task == "extracted":
        return {
            f"{kind}_f1": metrics.extraction_scores(found.extracted.get(kind, []), names)["f1"]
            for kind, names in expected.extracted.items()
        }
    if task == "typings":
        return metrics.set_scores(found.typings, expected.typings)
    if task == "taxonomy":
        return metrics.taxonomy_scores(found.taxonomy, expected.taxonomy, known)
    return metrics.relation_scores(found.relations, expected.relations)


def _placement(table: PathLike, expected: Answers, key: Submission) -> metrics.Scores:
    if expected.taxonomy:
        return metrics.placement_scores(
            read_ranked(table, "rdfs:subClassOf", "skos:broader"), expected.taxonomy
        )
    if expected.types_by_name:
        return metrics.placement_scores(read_ranked(table, "rdf:type"), expected.types_by_name)
    remedy = "Score the --predictions file against this key instead."
    raise place_of(key).error("has no parents or types to score a suggestions table by", remedy)
