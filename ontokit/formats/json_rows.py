"""The challenge's JSON: row files, JSON Lines and the all-in-one object, in and out."""

import json
from collections.abc import Iterable
from typing import Any

from ontokit.files import PathLike, atomic
from ontokit.formats.fields import add_row, field_of, modelling_named, refuse_slips
from ontokit.formats.rows import NAME_ARRAY, TERMS_AS_NAMES, ClassRow, DocumentRow, Lists, TermRow
from ontokit.formats.source import Place, checked_name, read_json_values
from ontokit.ontology.exact_text import RowId
from ontokit.ontology.names import Kind, squeezed

ROW_PARTS = ("terms", "taxonomy", "relations", "documents")
PARTS = ("terms", "types", "taxonomy", "relations", "documents", "relation_names")
TRAIN = "train_"
TYPINGS = "typings"  # where predictions put typed terms when "terms" holds the extracted names
_KEYS = {squeezed(prefix + part): prefix + part for prefix in ("", TRAIN) for part in PARTS}
_KEYS[TYPINGS] = "terms"


def read_json_rows(path: PathLike, lists: Lists) -> None:
    values = read_json_values(path)
    for line, value in values:
        place = Place(path, f"line {line}" if len(values) > 1 else "")
        if isinstance(value, list):
            if value and all(isinstance(entry, str) for entry in value):
                lists.layout.add(NAME_ARRAY)
            _add_part(lists, "types", value, place)
        elif isinstance(value, dict) and _is_all_in_one(value):
            add_object(lists, value, place)
        elif isinstance(value, dict) and len(values) == 1 and not any(map(field_of, value)):
            problem = f"has none of the keys {', '.join(PARTS[:5])}"
            raise place.error(problem, "Use one of them, or give a list of rows; see docs/inputs.md.")
        else:
            _add_part(lists, "types", [value], place, numbered=False)


def _is_all_in_one(value: dict[str, Any]) -> bool:
    keys = {squeezed(key) for key in value}
    return bool(keys & _KEYS.keys()) and not keys & {"term", "text"} and not {"id", "types"} <= keys


def add_object(lists: Lists, value: dict[str, Any], place: Place) -> None:
    for given, entries in value.items():
        key = _KEYS.get(squeezed(given))
        if key is None:
            if entries and isinstance(entries, list):  # not a title or a version: rows would be lost
                raise place.error(f"has the unknown key {given!r}", f"The keys are {', '.join(PARTS)}.")
            continue
        if isinstance(entries, dict):
            entries = [entries]
        if not isinstance(entries, list | None):
            raise place.error(f"{given!r} is not a list", "Put its entries between [ and ].")
        part = key.removeprefix(TRAIN)
        lists.layout.add(key)
        if key == "terms" and entries and all(isinstance(entry, str) for entry in entries):
            lists.layout.add(TERMS_AS_NAMES)
        _add_part(lists if part == key else lists.training(), part, entries or [], place.within(repr(given)))


def _add_part(lists: Lists, part: str, entries: list[Any], place: Place, numbered: bool = True) -> None:
    for number, entry in enumerate(entries, 1):
        here = place.within(f"row {number}") if numbered else place
        if isinstance(entry, dict):
            row = fields_of(entry, here)
            if "relation" in row and row.keys() <= {"relation", "modelling"}:
                add_relation(lists, row["relation"], row.get("modelling"), here)
            else:
                add_row(lists, row, here)
        elif part == "taxonomy" or not numbered or not isinstance(entry, str | int | float):
            raise here.error(f"{json.dumps(entry)[:60]} is not a row", 'Write it as {"key": "value", ...}.')
        elif part == "types":
            lists.classes.append(ClassRow(checked_name(entry, "name", here)))
        elif part == "terms":
            lists.terms.append(TermRow(checked_name(entry, "term", here)))
        elif part == "documents":
            lists.documents.append(DocumentRow(str(entry)))
        else:
            add_relation(lists, entry, None, here)


def fields_of(entry: dict[str, Any], place: Place) -> dict[str, Any]:
    """A JSON row keyed by field, without the keys that mean nothing here."""
    row: dict[str, Any] = {}
    for key, value in entry.items():
        if field := field_of(key):
            if field in row and row[field] != value:
                raise place.error(f"gives the {field} twice, the second time as {key!r}", "Remove one.")
            row[field] = value
    if len(row) < len(entry):
        refuse_slips([key for key in entry if not field_of(key)], row, place)
    return row


def add_relation(lists: Lists, name: object, way: object, place: Place) -> None:
    name = checked_name(name, "relation", place)
    lists.relation_names.append(name)
    if way and lists.modelling.setdefault(name, chosen := modelling_named(way, place)) != chosen:
        raise place.error(f"models {name!r} in a second way", "Keep one of them.")


def json_parts(lists: Lists) -> dict[str, list[Any]]:
    """The rows under each key of the all-in-one object, spelled as the challenge spells them."""
    described: set[tuple[Kind, str]] = set()

    def row(kind: Kind, subject: str, fields: dict[str, Any]) -> dict[str, Any]:
        if (key := (kind, subject)) not in described and (key in lists.definitions or key in lists.synonyms):
            described.add(key)
            definitions = lists.definitions.get(key)
            fields["definition"] = definitions[0] if definitions and len(definitions) == 1 else definitions
            fields["synonyms"] = lists.synonyms.get(key)
        return _given(fields)

    def link(head: str, row_id: RowId | None, /, **fields: Any) -> dict[str, Any]:
        return row(Kind.CLASS, head, {"ID": row_id, **fields})

    terms = [
        row(Kind.INDIVIDUAL, term, {"id": row_id, "term": term, "types": None if types is None else [*types]})
        for term, types, row_id in lists.terms
    ]
    classes = [row(Kind.CLASS, name, {"id": row_id, "name": name}) for name, row_id in lists.classes]
    return {
        "terms": _bare(terms) if TERMS_AS_NAMES in lists.layout else terms,
        "types": _bare(classes),
        "taxonomy": [link(h, i, parent=t, child=h) for h, r, t, i in lists.links if r is None],
        "relations": [link(h, i, head=h, tail=t, relation=r) for h, r, t, i in lists.links if r is not None],
        "documents": [_given({"id": i, "title": title, "text": text}) for text, title, i in lists.documents],
        "relation_names": _bare(
            _given({"relation": name, "modelling": lists.modelling.get(name)})
            for name in lists.relation_names
        ),
    }


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def _bare(rows: Iterable[dict[str, Any]]) -> list[Any]:
    return [next(iter(row.values())) if len(row) == 1 else row for row in rows]


def as_json(lists: Lists) -> Any:
    """A row file for rows of one kind, unless they came in an all-in-one object; else such an object."""
    parts = json_parts(lists)
    if lists.train:
        parts |= {TRAIN + part: rows for part, rows in json_parts(lists.train).items()}
    if "relations" in lists.layout and "relation_names" not in lists.layout and not parts["relations"]:
        parts["relations"], parts["relation_names"] = parts["relation_names"], []
    kept = {key: rows for key, rows in parts.items() if rows or key in lists.layout}
    if len(kept) == 1 and not lists.layout & kept.keys():
        [(key, rows)] = kept.items()
        if key in ROW_PARTS or (key == "types" and NAME_ARRAY in lists.layout):
            return rows
    return kept


def submission(
    *,
    extracted: tuple[Iterable[str], Iterable[str]] | None = None,
    typings: Iterable[tuple[RowId | None, str, Iterable[str]]] | None = None,
    taxonomy: Iterable[tuple[str, str]] | None = None,
    relations: Iterable[tuple[str, str, str]] | None = None,
) -> Any:
    """One task's answers as the challenge takes them; several tasks' as one object.

    `extracted` is (terms, types); rows are (id, term, types), (child, parent) and (head, relation, tail).
    A term whose row had no id is answered under its name.

    >>> submission(taxonomy=[("sleet", "precipitation")] * 2)
    [{'parent': 'precipitation', 'child': 'sleet'}]
    """
    parts: dict[str, list[Any]] = {}
    if extracted is not None:
        parts["terms"], parts["types"] = (list(dict.fromkeys(names)) for names in extracted)
    if typings is not None:
        parts["terms" if extracted is None else TYPINGS] = [
            ({"id": term, "term": term} if row_id is None else {"id": row_id}) | {"types": list(types)}
            for row_id, term, types in typings
        ]
    if taxonomy is not None:
        parts["taxonomy"] = [{"parent": parent, "child": child} for child, parent in dict.fromkeys(taxonomy)]
    if relations is not None:
        parts["relations"] = [{"head": h, "relation": r, "tail": t} for h, r, t in dict.fromkeys(relations)]
    return next(iter(parts.values())) if len(parts) == 1 else parts


def encoded(value: Any, indent: int | None = 2) -> bytes:
    # A lone surrogate has no UTF-8 form; "backslashreplace" writes it as JSON's own escape.
    return (json.dumps(value, ensure_ascii=False, indent=indent) + "\n").encode("utf-8", "backslashreplace")


def write_json(value: Any, path: PathLike) -> None:
    with atomic(path) as scratch:
        scratch.write_bytes(encoded(value))
