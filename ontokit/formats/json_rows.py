"""JSON in and out: the challenge's row files, JSON Lines and all-in-one object, and nested hierarchies.

The challenge's rows are taken exactly as they stand, so that they come back unchanged. Classes that refer to
each other, by parents or by nesting, are read like the rows of a table.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from ontokit.errors import InputError
from ontokit.files import PathLike, atomic
from ontokit.formats.dataset import NAME_ARRAY, TERMS_AS_NAMES, Dataset
from ontokit.formats.entries import IRI, Entry, add_row
from ontokit.formats.fields import FIRST_COUNTS, field_of, refuse_slips
from ontokit.formats.references import dataset_of
from ontokit.formats.text_files import Place, checked_name, read_json_values, trimmed
from ontokit.ontology.exact_text import RowId
from ontokit.ontology.modelling import Modelling
from ontokit.ontology.names import Kind, squeezed
from ontokit.progress import say

ROW_PARTS = ("terms", "taxonomy", "relations", "documents")
PARTS = ("terms", "types", "taxonomy", "relations", "documents", "relation_names")
TRAIN = "train_"
TYPINGS = "typings"  # where predictions put typed terms when "terms" holds the extracted names
_KEYS = {squeezed(prefix + part): prefix + part for prefix in ("", TRAIN) for part in PARTS}
_KEYS[TYPINGS] = "terms"
_REFERRING = {"parent", "parent id", "children", "iri"}
_WAYS = {squeezed(way): way for way in Modelling} | {
    "property": Modelling.PROPERTY,
    "some": Modelling.PROPERTY,
    "restriction": Modelling.PROPERTY,
    "existential": Modelling.PROPERTY,
    "annotationproperty": Modelling.ANNOTATION,
}


def read_json_rows(path: PathLike, dataset: Dataset) -> None:
    values, loose = read_json_values(path), []
    for line, value in values:
        place = Place(path, f"line {line}" if len(values) > 1 else "")
        if isinstance(value, list):
            if value and all(isinstance(entry, str) for entry in value):
                dataset.layout.add(NAME_ARRAY)
            _add_part(dataset, "types", value, place)
        elif not isinstance(value, dict):
            raise _not_a_row(value, place)
        elif _is_all_in_one(value):
            add_object(dataset, value, place)
        elif len(values) == 1 and (not any(map(field_of, value)) or _is_keyed_by_name(value)):
            dataset.extend(dataset_of(_keyed_by_name(value, place)))
        else:
            loose.append(Entry(place, fields_of(value, place)))
    _add_entries(dataset, loose)


def _is_all_in_one(value: dict[str, Any]) -> bool:
    keys = {squeezed(key) for key in value}
    return bool(keys & _KEYS.keys()) and not keys & {"term", "text"} and not {"id", "types"} <= keys


def add_object(dataset: Dataset, value: dict[str, Any], place: Place) -> None:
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
        dataset.layout.add(key)
        if key == "terms" and entries and all(isinstance(entry, str) for entry in entries):
            dataset.layout.add(TERMS_AS_NAMES)
        _add_part(
            dataset if part == key else dataset.training(), part, entries or [], place.within(repr(given))
        )


def _add_part(dataset: Dataset, part: str, values: list[Any], place: Place) -> None:
    entries = []
    for number, value in enumerate(values, 1):
        here = place.within(f"row {number}")
        if isinstance(value, dict):
            entries.append(Entry(here, fields_of(value, here)))
        elif part == "taxonomy" or not isinstance(value, str | int | float):
            raise _not_a_row(value, here)
        else:
            field = {"types": "name", "terms": "term", "documents": "text"}.get(part, "relation")
            entries.append(Entry(here, {field: str(value) if field == "text" else value}))
    _add_entries(dataset, entries)


def _not_a_row(value: object, place: Place) -> InputError:
    return place.error(
        f"{json.dumps(value, default=str)[:60]} is not a row", 'Write it as {"key": "value", ...}.'
    )


def _add_entries(dataset: Dataset, entries: list[Entry]) -> None:
    if any(map(_refers, entries)):
        for entry in entries:
            if "term" in entry.fields and not entry.fields.get("types"):  # to a curator, a "term" is a class
                entry.fields["name"] = entry.fields.pop("term")
        dataset.extend(dataset_of(list(_unnested(entries))))
        return
    if entries and all(
        "name" in entry.fields and entry.fields.keys() & {"depth", "path"} for entry in entries
    ):
        say(f"{entries[0].place.path}: levels and paths are not read from JSON; give each row its parent")
    for entry in entries:
        row = entry.fields
        if "relation" in row and row.keys() <= {"relation", "modelling", "others"}:
            add_relation(dataset, row["relation"], row.get("modelling"), entry.place)
        else:
            add_row(dataset, row, entry.place)
    for entry in entries:
        if IRI.fullmatch(str(entry.fields.get("name") or entry.fields.get("child"))):
            say(f"{entry.place}: a name in JSON is a label, even if it looks like an IRI; give that as 'iri'")
            break


def _refers(entry: Entry) -> bool:
    """Whether it is a class's own row and speaks of other classes, unlike any of the challenge's rows."""
    keys = entry.fields.keys()
    if "term" in keys:
        return not keys.isdisjoint(("parent", "parent id", "children"))
    return "children" in keys or ("name" in keys and not keys.isdisjoint(_REFERRING))


def _unnested(entries: list[Entry]) -> Iterator[Entry]:
    """Each entry, followed by the rows among its children. A child that is only a name is a reference."""
    waiting = entries[::-1]
    while waiting:
        entry = waiting.pop()
        row = entry.fields
        if "children" in row and "parent" not in row and "name" not in row:
            row["name"] = row.pop("term", None) or row.pop("title", None) or row.pop("text", None)
        children = row.get("children") or []
        children = children if isinstance(children, list) else [children]
        if nested := [child for child in children if isinstance(child, dict)]:
            entry.in_tree = True
            row["children"] = [child for child in children if not isinstance(child, dict)]
            name = checked_name(row.get("name"), "name", entry.place)
            for number, child in reversed(list(enumerate(nested, 1))):
                place = Place(entry.place.path, f"child {number} of {name!r}")
                waiting.append(Entry(place, {"children": None} | fields_of(child, place), True, entry))
        if entry.in_tree:  # a class, whatever its "type" or "subject" says
            for field in row.keys() & {"types", "head", "tail"}:
                row.setdefault("others", {})[field] = [str(row.pop(field))]
            if "child" in row:
                raise entry.place.error("has a 'child'", "List its subclasses under 'children'.")
        yield entry


def _is_keyed_by_name(value: dict[str, Any]) -> bool:
    return (
        bool(value)
        and all(isinstance(inner, dict | list) for inner in value.values())
        and any(isinstance(inner, dict) for inner in value.values())
    )


def _keyed_by_name(tree: dict[str, Any], place: Place) -> list[Entry]:
    """The entries of such as {"tool": {"saw": ["hand saw"], "hammer": {}}}."""
    problem = f"has none of the keys {', '.join(PARTS[:5])}, and is no tree of names"
    refusal = place.error(problem, "Use one of them, or give a list of rows; see docs/inputs.md.")
    is_flat = all(
        isinstance(names, list) and all(isinstance(name, str) for name in names) for names in tree.values()
    )
    if is_flat and all(len(names) < 2 for names in tree.values()):  # each name's parent, as likely
        raise refusal
    entries: list[Entry] = []
    waiting: list[tuple[Entry | None, Any]] = [(None, tree)]
    for above, value in waiting:
        here = Place(place.path, f"under {above.fields['name']!r}") if above else place
        if isinstance(value, dict):
            if above and any(field_of(key) and isinstance(inner, str) for key, inner in value.items()):
                raise refusal  # rows under an unknown key
            for name, inner in value.items():
                if not isinstance(inner, dict | list | None):
                    raise refusal
                entries.append(Entry(here, {"name": name}, not is_flat, above))
                waiting.append((entries[-1], inner))
        elif isinstance(value, list):
            waiting += [(above, inner) for inner in value]
        elif is_flat and above:
            above.fields.setdefault("children", []).append(value)
        elif value is not None:
            entries.append(Entry(here, {"name": value}, True, above))
    if not is_flat and not any(entry.above for entry in entries):
        raise refusal
    say(f"{place.path}: read as a hierarchy, in which each key is the parent of what it holds")
    return entries


def fields_of(entry: dict[str, Any], place: Place) -> dict[str, Any]:
    """A JSON row keyed by field. What other keys say about an entity is kept as "others", if it is text."""
    row: dict[str, Any] = {}
    for key, value in entry.items():
        if field := field_of(key):
            if field in row and field in FIRST_COUNTS:
                continue
            if field in row and row[field] != value:
                raise place.error(f"gives the {field} twice, the second time as {key!r}", "Remove one.")
            row[field] = value
    if len(row) < len(entry):
        unknown = [key for key in entry if not field_of(key)]
        refuse_slips(unknown, row, place)
        given = {key: entry[key] if isinstance(entry[key], list) else [entry[key]] for key in unknown}
        if nested := next(
            (key for key in unknown if any(_is_class_row(inner) for inner in given[key])), None
        ):
            say(f"{place}: ignored the rows under {nested!r}; subclasses stand under 'children'")
        row["others"] = {
            k: v for k, v in given.items() if v and all(isinstance(t, str) and trimmed(t) for t in v)
        }
    return row


def _is_class_row(value: object) -> bool:
    return isinstance(value, dict) and "name" in map(field_of, value)


def is_modelling(way: str) -> bool:
    return squeezed(way) in _WAYS


def modelling_named(way: object, place: Place) -> Modelling:
    if found := _WAYS.get(squeezed(str(way))):
        return found
    raise place.error(f"{way!r} is not a way to model a relation", f"Use one of: {', '.join(Modelling)}.")


def add_relation(dataset: Dataset, name: object, way: object, place: Place) -> None:
    name = checked_name(name, "relation", place)
    dataset.relation_names.append(name)
    if way and dataset.modelling.setdefault(name, chosen := modelling_named(way, place)) != chosen:
        raise place.error(f"models {name!r} in a second way", "Keep one of them.")


def json_parts(dataset: Dataset) -> dict[str, list[Any]]:
    """The rows under each key of the all-in-one object, spelled as the challenge spells them."""
    described: set[tuple[Kind, str]] = set()

    def row(kind: Kind, subject: str, fields: dict[str, Any]) -> dict[str, Any]:
        if (key := (kind, subject)) not in described and (
            key in dataset.definitions or key in dataset.synonyms
        ):
            described.add(key)
            definitions = dataset.definitions.get(key)
            fields["definition"] = definitions[0] if definitions and len(definitions) == 1 else definitions
            fields["synonyms"] = dataset.synonyms.get(key)
        return _given(fields)

    def link(head: str, row_id: RowId | None, /, **fields: Any) -> dict[str, Any]:
        return row(Kind.CLASS, head, {"ID": row_id, **fields})

    terms = [
        row(Kind.INDIVIDUAL, term, {"id": row_id, "term": term, "types": None if types is None else [*types]})
        for term, types, row_id in dataset.terms
    ]
    classes = [row(Kind.CLASS, name, {"id": row_id, "name": name}) for name, row_id in dataset.classes]
    return {
        "terms": _bare(terms) if TERMS_AS_NAMES in dataset.layout else terms,
        "types": _bare(classes),
        "taxonomy": [link(h, i, parent=t, child=h) for h, r, t, i in dataset.links if r is None],
        "relations": [
            link(h, i, head=h, tail=t, relation=r) for h, r, t, i in dataset.links if r is not None
        ],
        "documents": [
            _given({"id": i, "title": title, "text": text}) for text, title, i in dataset.documents
        ],
        "relation_names": _bare(
            _given({"relation": name, "modelling": dataset.modelling.get(name)})
            for name in dataset.relation_names
        ),
    }


def _given(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}


def _bare(rows: Iterable[dict[str, Any]]) -> list[Any]:
    return [next(iter(row.values())) if len(row) == 1 else row for row in rows]


def as_json(dataset: Dataset) -> Any:
    """A row file for rows of one kind, unless they came in an all-in-one object; else such an object."""
    parts = json_parts(dataset)
    if dataset.train:
        parts |= {TRAIN + part: rows for part, rows in json_parts(dataset.train).items()}
    if "relations" in dataset.layout and "relation_names" not in dataset.layout and not parts["relations"]:
        parts["relations"], parts["relation_names"] = parts["relation_names"], []
    kept = {key: rows for key, rows in parts.items() if rows or key in dataset.layout}
    if len(kept) == 1 and not dataset.layout & kept.keys():
        [(key, rows)] = kept.items()
        if key in ROW_PARTS or (key == "types" and NAME_ARRAY in dataset.layout):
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
