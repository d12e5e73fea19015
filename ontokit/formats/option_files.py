"""The files that options name: definitions, relations, and pairs of spellings.

Each is a JSON object or a table of two columns, whose header may be left out.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

from ontokit.files import PathLike
from ontokit.formats.dataset import Dataset
from ontokit.formats.entries import Entry
from ontokit.formats.json_rows import add_relation, fields_of, is_modelling, read_json_rows
from ontokit.formats.table_rows import table_entries
from ontokit.formats.tables import header_index, is_table, read_sheets
from ontokit.formats.text_files import Place, checked_name, is_json, read_json, read_lines, trimmed
from ontokit.ontology.names import squeezed, words

_DEFINITIONS = 'Give {"name": "definition", ...}, or a table with the columns name and definition.'
_PAIRS = 'Give {"TOC": "total organic carbon", ...}, or a table with one such pair a row.'
_LAST_PART = re.compile(r"(.+)(\t|:\s|=|,|;)(.+)")
_LISTING_KEYS = {"relations", "relationnames"}
_HEADINGS = {"name", "term", "from", "to", "variant", "synonym", "acronym", "abbreviation", "expansion"}
_HEADINGS |= {"short", "long", "short form", "long form", "meaning", "spelling"}


def definitions_from(source: PathLike | Mapping[str, str] | None) -> dict[str, str] | None:
    """From a file or a mapping. In one made from a data frame, None or NaN stands for no definition."""
    if isinstance(source, Mapping):
        return {name: text for name, text in source.items() if isinstance(text, str)}
    return None if source is None else read_definitions(source)


def read_definitions(path: PathLike) -> dict[str, str]:
    """Names without a definition are left out; a name with two different ones is refused."""
    found: dict[str, str] = {}
    rows = _json_fields(path) if is_json(path) else chain(*table_entries(path, ("name", "definition")))
    for entry in rows:
        place, row = entry.place, entry.fields
        definition = row.get("definition") or row.get("text") or ""
        if not isinstance(definition, str):
            raise place.error("has a definition that is not text", _DEFINITIONS)
        if definition := trimmed(definition):
            name = checked_name(row.get("name") or row.get("term") or row.get("child"), "name", place)
            if found.setdefault(name, definition) != definition:
                raise place.error(f"defines {name!r} a second time, differently", "Keep one definition.")
    if not found:
        raise Place(path).error("holds no definitions", _DEFINITIONS)
    # Sentences on the left and no sentence on the right: a table without a header, the wrong way round.
    if not is_json(path) and all(
        name.endswith(".") and not text.endswith(".") for name, text in found.items()
    ):
        raise Place(path).error("seems to have its definitions before its names", _DEFINITIONS)
    return found


def _json_fields(path: PathLike) -> Iterator[Entry]:
    value: Any = read_json(path)
    if isinstance(value, dict):
        for name, definition in value.items():
            yield Entry(Place(path, repr(name)), {"name": name, "definition": definition})
        return
    for number, row in enumerate(value if isinstance(value, list) else [value], 1):
        place = Place(path, f"row {number}")
        if not isinstance(row, dict):
            raise place.error("is not a name with its definition", _DEFINITIONS)
        yield Entry(place, fields_of(row, place))


def read_relations(path: Path, dataset: Dataset) -> None:
    if is_table(path):
        for entry in chain(*table_entries(path, unnamed=("relation", "modelling"))):
            place, row = entry.place, entry.fields
            name = row.get("relation") or row.get("name") or row.get("term")
            add_relation(
                dataset, name, row.get("modelling") or next(iter(row.get("types") or ()), None), place
            )
    elif is_json(path):
        _read_json_relations(path, dataset)
    else:
        for number, line in read_lines(path):
            parts, place = _LAST_PART.fullmatch(line), Place(path, f"line {number}")
            # A name may hold a comma, but hardly a tab, colon or equals sign.
            if parts and (parts[2] not in ",;" or is_modelling(parts[3])):
                add_relation(dataset, trimmed(parts[1]), trimmed(parts[3]), place)
            else:
                add_relation(dataset, line, None, place)


def _read_json_relations(path: Path, dataset: Dataset) -> None:
    value = read_json(path)
    if isinstance(value, dict) and not _LISTING_KEYS & set(map(squeezed, value)):
        for name, way in value.items():
            add_relation(dataset, name, way, Place(path, repr(name)))
        return
    found = Dataset()
    read_json_rows(path, found)
    bare = [] if isinstance(value, dict) else [row.name for row in found.classes]
    used = sorted({row.relation for row in found.links if row.relation})
    dataset.relation_names += [*found.relation_names, *bare, *used]
    dataset.modelling |= found.modelling


def read_variant_map(source: PathLike | Mapping[str, str] | None) -> list[tuple[str, str]]:
    """The user's own pairs of spellings."""
    if source is None or isinstance(source, Mapping):
        return list((source or {}).items())
    pairs = []
    for place, cells in _json_pairs(source) if is_json(source) else _table_pairs(source):
        if len(cells) != 2 or not all(isinstance(cell, str) and cell.strip() for cell in cells):
            raise place.error("is not a pair of spellings", _PAIRS)
        pairs.append((cells[0], cells[1]))
    return pairs


def _json_pairs(path: PathLike) -> Iterator[tuple[Place, list]]:
    pairs = read_json(path)
    if not isinstance(pairs, dict):
        raise Place(path).error("is not a JSON object", _PAIRS)
    return ((Place(path, repr(name)), [name, other]) for name, other in pairs.items())


def _table_pairs(path: PathLike) -> Iterator[tuple[Place, list]]:
    for sheet in read_sheets(path, _heading):
        start = header_index(sheet.rows, _heading)
        has_header = start is not None and all(map(_heading, filter(None, sheet.rows[start].cells)))
        for row in sheet.rows[(start or 0) + 1 :] if has_header else sheet.rows:
            yield sheet.at(row), list(filter(None, row.cells))


def _heading(cell: str) -> str | None:
    heading = " ".join(words(cell))
    return heading if heading in _HEADINGS else None
