"""Scores a suggestions table: how high the right parent ranks, and how true and deep the asserted links are.

A growth key gives each new name its direct `parents` and all its `ancestors`. Each ancestor has a share:
the part of the name's ancestors that a link to it would entail. Calibration is measured as in Naeini,
Cooper and Hauskrecht (2015), "Obtaining well calibrated probabilities using Bayesian binning".
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ontokit.files import PathLike
from ontokit.formats.answer_keys import comparable
from ontokit.formats.tables import confidence_in, read_records
from ontokit.formats.text_files import Place

Scores = dict[str, float]

DIGITS = 4
PARENT_PREDICATES = ("rdfs:subClassOf", "skos:broader")
_REQUIRED = ("subject_label", "predicate", "object_label", "confidence")
_BINS = 10


class Row(NamedTuple):
    child: str
    parent: str
    confidence: float
    status: str


class Position(NamedTuple):
    """Where a name belongs."""

    parents: set[str]
    ancestors: dict[str, float]
    children: set[str]


def read_rows(table: PathLike, predicates: Sequence[str], *, needs_status: bool = False) -> list[Row]:
    """The links that a table would add, the most confident first. Ties go by the parent's name."""
    required = (*_REQUIRED, "status") if needs_status else _REQUIRED
    rows = [
        Row(
            comparable(record.values["subject_label"]),
            comparable(record.values["object_label"]),
            confidence_in(record),
            record.values["status"].lower(),
        )
        for record in read_records(table, (*_REQUIRED, "status", "action"), required)
        if record.values["predicate"] in predicates and record.values["action"].lower() != "remove"
    ]
    return sorted(rows, key=lambda row: (-row.confidence, row.parent))


def hit_scores(rows: Iterable[Row], links: Iterable[tuple[str, str]]) -> Scores:
    """The share of children with a right parent first, and among the first five."""
    parents = defaultdict(set)
    for child, parent in links:
        parents[child].add(parent)
    return _hits(_candidates(rows), parents)


def growth_scores(table: PathLike, key: Mapping[str, Any], place: Place) -> Scores:
    names = _positions(key, place)
    rows = read_rows(table, PARENT_PREDICATES, needs_status=True)
    if key.get("independent"):  # each name is placed in the base alone
        rows = [row for row in rows if not (row.child in names and row.parent in names)]
    candidates = _candidates(rows)
    asserted = [row for row in rows if row.child in names and row.status in ("added", "fallback")]
    depths: dict[str, float] = defaultdict(float)
    for row in asserted:
        depths[row.child] = max(depths[row.child], names[row.child].ancestors.get(row.parent, 0))
    scores = _hits(candidates, {name: position.parents for name, position in names.items()}) | {
        "true": _mean(row.parent in names[row.child].ancestors for row in asserted),
        "placed": _mean(name in depths for name in names),
        "depth": round(sum(depths.values()) / len(names), DIGITS),
    }
    best = {name: candidates[name][0] for name in names if name in candidates}
    if any(position.children for position in names.values()):
        scores |= _inner_class_scores(rows, best, names)
    outcomes = [(row.confidence, row.parent in names[name].parents) for name, row in best.items()]
    return scores | {"calibration_error": calibration_error(outcomes)}


def calibration_error(outcomes: Sequence[tuple[float, bool]]) -> float:
    """The gap between confidence and accuracy in ten bins of equal width, weighted by their counts.

    >>> calibration_error([(0.9, True), (0.9, False), (0.2, False), (1.0, True)])
    0.25
    """
    gaps = [0.0] * _BINS
    for confidence, is_right in outcomes:
        gaps[min(int(confidence * _BINS), _BINS - 1)] += confidence - is_right
    return round(sum(map(abs, gaps)) / max(1, len(outcomes)), DIGITS)


def _inner_class_scores(rows: list[Row], best: dict[str, Row], names: dict[str, Position]) -> Scores:
    """How well the classes that belong under a new one were found, alone and together with its parent."""
    below = [row for row in rows if row.parent in names and row.status in ("added", "proposed")]
    found = {(row.child, row.parent) for row in below}
    expected = {(child, name) for name, position in names.items() for child in position.children}
    first_child = {row.parent: row.child for row in reversed(below)}
    return {
        "children_f1": round(2 * len(found & expected) / (len(found) + len(expected)), DIGITS),
        "position": _mean(
            name in best
            and best[name].parent in parents
            and (first_child.get(name) in children if children else name not in first_child)
            for name, (parents, _, children) in names.items()
        ),
    }


def _positions(key: Mapping[str, Any], place: Place) -> dict[str, Position]:
    remedy = 'Give {"kind": "growth", "names": {NAME: {"parents": [NAME], "ancestors": {NAME: SHARE}}}}.'
    if not isinstance(key.get("names"), dict) or not key["names"]:
        raise place.error("has no names", remedy)
    positions = {}
    for name, row in key["names"].items():
        match row:
            case {"parents": list(parents), "ancestors": dict(shares)} if all(
                isinstance(share, int | float) for share in shares.values()
            ) and isinstance(children := row.get("children") or [], list):
                positions[comparable(name)] = Position(
                    set(map(comparable, parents)),
                    {comparable(ancestor): share for ancestor, share in shares.items()},
                    set(map(comparable, children)),
                )
            case _:
                raise place.within(repr(name)).error("does not say where the name belongs", remedy)
    return positions


def _candidates(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """By child. A fallback is no candidate: it does not claim to be the direct parent."""
    found = defaultdict(list)
    for row in rows:
        if row.status != "fallback":
            found[row.child].append(row)
    return dict(found)


def _hits(candidates: Mapping[str, list[Row]], parents: Mapping[str, set[str]]) -> Scores:
    return {
        f"hit@{k}": _mean(
            any(row.parent in right for row in candidates.get(name, [])[:k])
            for name, right in parents.items()
        )
        for k in (1, 5)
    }


def _mean(flags: Iterable[bool]) -> float:
    values = list(flags)
    return round(sum(values) / max(1, len(values)), DIGITS)
