"""Rows from a table that a person keeps, each cell read as its writer meant it."""

import ast
import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise
from typing import Any

from ontokit.files import PathLike
from ontokit.formats.fields import SEVERAL, add_row
from ontokit.formats.placeholders import placeholders_in
from ontokit.formats.rows import Lists
from ontokit.formats.source import Place, trimmed
from ontokit.formats.table_header import column_of, find_header, header_fields, is_plain_header
from ontokit.formats.tables import Row, Sheet, read_sheets
from ontokit.progress import say

_ADD_HEADER = (
    "Add a header row with the column name, and any of definition, synonyms, parent and type; "
    "or with parent, child; or with head, relation, tail. Names with commas can go in a .txt file."
)
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!)")
_PROSE = ("definition", "text", "title")
_BETWEEN_NAMES = re.compile(r"[|;\n](?![^()]{,200}\))")

Fields = tuple[Place, dict[str, Any]]


def read_table(path: PathLike, lists: Lists) -> None:
    rows = list(table_fields(path, unnamed=("name",)))
    names_by_id = {row["id"]: row.get("name") or row.get("term") for _, row in rows if row.get("id")}
    types = {name.lower() for _, row in rows for name in row.get("types") or ()}
    found = Lists()
    if is_kind_of_entity := types in ({"class"}, {"owl:class"}):  # as in a ROBOT template
        say(f"{path}: every type is 'class', so the names are read as classes")
    for place, row in rows:
        if is_kind_of_entity:
            row.pop("types", None)
        if "parent id" in row:
            row["parent"] = [_parent_with(given, names_by_id, place) for given in row["parent id"] or ()]
        if "term" in row and "types" not in row and row.keys() != {"id", "term"}:
            row["name"] = row.pop("term")  # to a curator, a "term" is a class
        add_row(found, row, place)
    if found.terms and not types:
        say(f"{path}: read as individuals to type; a table of classes has the column 'name', and no 'type'")
    for (_, name), definitions in found.definitions.items():
        if len(set(definitions)) > 1:
            say(f"{path}: the rows for {name!r} differ in their definitions, but are read as one name")
    if with_comma := next(
        (name for _, row in rows for name in row.get("synonyms") or () if ", " in name), None
    ):
        say(f"{path}: {with_comma!r} is read as one synonym; only | and ; part names")
    # A row that was pasted twice says nothing more.
    found.classes, found.links = list(dict.fromkeys(found.classes)), list(dict.fromkeys(found.links))
    lists.extend(found)


def _parent_with(parent_id: str, names_by_id: dict[str, Any], place: Place) -> str:
    if name := names_by_id.get(parent_id):
        return name
    if parent_id.isdigit():
        raise place.error(
            f"has the parent id {parent_id}, which no row has", "Correct it, or leave it empty."
        )
    return parent_id


def table_fields(path: PathLike, unnamed: tuple[str, ...]) -> Iterator[Fields]:
    """Each row by field. A table without a header has the `unnamed` columns."""
    sheets = [(sheet, find_header(sheet)) for sheet in read_sheets(path, column_of)]
    any_header = any(start is not None for _, start in sheets)
    for sheet, start in sheets:
        if start is not None:
            yield from _under_header(sheet, start)
        elif any_header:
            say(f"{path}: skipped {sheet.place.spot}, which has no header for a column of names")
        elif len(sheets) > 1:
            raise Place(path).error("has several sheets, and none has a header row", _ADD_HEADER)
        else:
            yield from _without_header(sheet, unnamed)


def _under_header(sheet: Sheet, start: int) -> Iterator[Fields]:
    header, path = sheet.rows[start], sheet.place.path
    fields = header_fields(header.cells, sheet.at(header))
    if start:
        say(f"{path}: the header is row {header.number}; what stands above it is not read")
    elif len(header.cells) == 1 and not is_plain_header(header.cells[0]):
        say(f"{path}: {header.cells[0]!r} is read as the header; if it is a name, put 'name' above it")
    # Joining two tables leaves a copy of the header.
    rows = [row for row in sheet.rows[start + 1 :] if row.cells != header.cells or len(row.cells) == 1]
    if rows and _is_robot_instructions(rows[0]):
        del rows[0]
    placeholders = placeholders_in(rows, fields)
    for row in rows:
        place = sheet.at(row)
        if len(row.cells) > len(fields):
            raise place.error(
                f"has {len(row.cells)} cells, but the header has {len(fields)}",
                "Name every column, and put quotation marks around a cell that holds the delimiter.",
            )
        values: dict[str, Any] = {field: [] if field in SEVERAL else None for field in fields if field}
        for field, cell in zip(fields, row.cells, strict=False):
            if not field or not cell or (field, cell) in placeholders:
                continue
            if field not in SEVERAL:
                values[field] = _value(field, cell, place)
            elif field == "parent" and "child" in fields:  # in a table of edges, a cell is one whole name
                values[field].append(_value(field, cell, place))
            else:
                values[field] += [_value(field, name, place) for name in _several(cell)]
        # Ids are often filled in ahead of their rows.
        if any(value for field, value in values.items() if field != "id"):
            yield place, {field: value or None for field, value in values.items()}
    if placeholders:
        cells = sorted({cell for _, cell in placeholders})
        say(f"{path}: read {', '.join(map(repr, cells))} as empty; a class so named needs its own row")


def _is_robot_instructions(row: Row) -> bool:
    return "ID" in row.cells and any(re.match("LABEL$|AL? rdfs:label", cell) for cell in row.cells)


def _without_header(sheet: Sheet, unnamed: tuple[str, ...]) -> Iterator[Fields]:
    rows = list(dropwhile(lambda row: row.cells[0].startswith("# "), sheet.rows))
    indent = min((next(n for n, cell in enumerate(row.cells) if cell) for row in rows), default=0)
    if rows and all(len(row.cells) <= indent + len(unnamed) for row in rows):
        gaps = [row for row, following in pairwise(rows) if following.number > row.number + 1]
        if gaps == rows[:1] and len(rows) > 3 and len(rows[0].cells) == indent + 1:
            raise sheet.at(rows[0]).error(
                f"{rows[0].cells[indent]!r} may be a title or the first {unnamed[0]}",
                f"Put the header {unnamed[0]!r} directly above the first {unnamed[0]}.",
            )
        say(f"{sheet.place.path}: no header row, so the first {unnamed[0]} is {rows[0].cells[indent]!r}")
    for row in rows:
        cells = row.cells[indent:]
        if len(cells) > len(unnamed):
            raise sheet.at(row).error(
                f"has {len(cells)} columns, and no header that says which holds the names", _ADD_HEADER
            )
        pairs = zip(unnamed, cells, strict=False)
        yield sheet.at(row), {field: _value(field, cell, sheet.at(row)) for field, cell in pairs}


def _value(field: str, cell: str, place: Place) -> str:
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise place.error(f"holds the spreadsheet error {cell}", "Type the value in again, as text.")
    if cell.endswith(" 00:00:00"):
        remedy = (
            "A spreadsheet turns names such as MARCH1 into dates: format the cell as text, and retype it."
        )
        raise place.error(f"holds the date {cell[:10]}", remedy)
    return cell if field in _PROSE else " ".join(cell.split())


def _several(cell: str) -> list[str]:
    """
    >>> _several("ice;snow (wet; dry)|1,2-diol"), _several("['a; b', 'c']")
    (['ice', 'snow (wet; dry)', '1,2-diol'], ['a; b', 'c'])
    """
    if re.fullmatch(r"""\[\s*(["'].*["'])?\s*\]""", cell):  # as pandas writes a list
        try:
            return [str(value) for value in ast.literal_eval(cell)]
        except (ValueError, SyntaxError):
            return [cell]
    return [part for part in map(trimmed, _BETWEEN_NAMES.split(cell)) if part]
