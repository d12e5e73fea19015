"""Predictions against a key, whose shape tells the task."""

from typing import Any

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
    expected = read_answers(key)
    tasks = [task for task in _TASKS if getattr(expected, task)]
    if not tasks:
        raise place_of(key).error("holds no answers", "Give the predictions first and the key second.")
    if not isinstance(predictions, list | dict) and is_table(predictions):
        return _placement(predictions, expected, key)
    found = read_answers(predictions)
    offered = [task for task in _TASKS if getattr(found, task)]
    if offered and not set(offered) & set(tasks):
        problem = f"holds {_TASKS[offered[0]]}, but the key holds {_TASKS[tasks[0]]}"
        raise place_of(predictions).error(problem, "Give the key of the same task.")
    known = None if train is None else read_answers(train).taxonomy
    scores = {task: _scores(task, found, expected, known) for task in tasks}
    return scores[tasks[0]] if len(tasks) == 1 else scores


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
