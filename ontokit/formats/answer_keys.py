"""Submissions and keys, read for scoring: trimmed, and in lower case."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ontokit.files import PathLike
from ontokit.formats.json_rows import TYPINGS, fields_of
from ontokit.formats.text_files import Place, as_typed, is_json, read_json, read_lines
from ontokit.ontology.names import squeezed

Submission = PathLike | list[Any] | dict[str, Any]

_PARTS = ("terms", "types", TYPINGS, "taxonomy", "relations")
_SHAPES = "Give JSON: {terms, types}, or rows {id, types}, {parent, child} or {head, relation, tail}."


@dataclass
class Answers:
    extracted: dict[str, list[str]] = field(default_factory=dict)  # "terms" and "types"
    typings: list[tuple[str, str]] = field(default_factory=list)  # row id, type
    types_by_name: list[tuple[str, str]] = field(default_factory=list)  # term, type
    taxonomy: list[tuple[str, str]] = field(default_factory=list)  # child, parent
    relations: list[tuple[str, str, str]] = field(default_factory=list)


def read_answers(path: Submission) -> Answers:
    """A JSON submission or key, read or not, or a folder with task A's terms.txt and types.txt."""
    answers, place = Answers(), place_of(path)
    if isinstance(path, list | dict):
        return _answers_in(path, place)
    if Path(path).is_dir():
        for kind in ("terms", "types"):
            if names := [comparable(line) for _, line in read_lines(Path(path) / f"{kind}.txt")]:
                answers.extracted[kind] = names
        return answers
    if not is_json(path):
        raise place.error("is not JSON", _SHAPES)
    return _answers_in(read_json(path), place)


def place_of(source: Submission) -> Place:
    return Place("the given rows" if isinstance(source, list | dict) else source)


def _answers_in(value: Any, place: Place) -> Answers:
    answers = Answers()
    parts = {squeezed(key): rows for key, rows in value.items()} if isinstance(value, dict) else {}
    if parts.keys() & _PARTS and not parts.keys() & {"id", "term"}:
        for part in (part for part in parts if part in _PARTS):
            _add_part(answers, part, parts[part] or [], place.within(repr(part)))
    elif value != {}:
        _add_part(answers, "", value if isinstance(value, list) else [value], place)
    return answers


def _add_part(answers: Answers, part: str, entries: object, place: Place) -> None:
    if not isinstance(entries, list):
        raise place.error("is not a list", _SHAPES)
    for number, entry in enumerate(entries, 1):
        here = place.within(f"row {number}")
        if isinstance(entry, dict):
            _add_row(answers, fields_of(entry, here), here)
        elif part in ("terms", "types") and isinstance(entry, str | int | float):
            answers.extracted.setdefault(part, []).append(comparable(entry))
        else:
            raise here.error("is not a row", _SHAPES)


def _add_row(answers: Answers, row: dict[str, Any], place: Place) -> None:
    def name(key: str) -> str:
        if not isinstance(row.get(key), str | int | float):
            raise place.error(f"has no {key!r}", _SHAPES)
        return comparable(row[key])

    if "head" in row or "tail" in row:
        answers.relations.append((name("head"), name("relation"), name("tail")))
    elif "parent" in row or "child" in row:
        answers.taxonomy.append((name("child"), name("parent")))
    elif "types" in row:
        given = row["types"] or []
        row_id = name("term" if "id" not in row and "term" in row else "id")
        types = [comparable(found) for found in (given if isinstance(given, list) else [given])]
        answers.typings += [(row_id, found) for found in types]
        if "term" in row:
            answers.types_by_name += [(name("term"), found) for found in types]
    else:
        raise place.error("has no 'types', 'parent' or 'head'", _SHAPES)


def comparable(name: object) -> str:
    """A name as it is scored: spelled as a table's cell is read, and in lower case."""
    return as_typed(str(name)).strip().lower()
