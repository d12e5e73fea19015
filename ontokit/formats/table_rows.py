"""Rows from a table that a person keeps: its header found, its columns told by name."""

import ast
import re
from collections.abc import Iterator
from itertools import dropwhile, pairwise
from typing import Any

from ontokit.files import PathLike
from ontokit.formats.fields import SEVERAL, add_row, field_of, refuse_slips
from ontokit.formats.rows import Lists
from ontokit.formats.source import Place, trimmed
from ontokit.formats.tables import Row, Sheet, header_index, read_sheets, rows_under
from ontokit.progress import say

_SUBJECTS = {"term", "name", "child", "head", "relation", "text"}
_ADD_HEADER = (
    "Add a header row with the column name, and any of definition, synonyms, parent and type; "
    "or with parent, child; or with head, relation, tail. Names with commas can go in a .txt file."
)
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!)")

Fields = tuple[Place, dict[str, Any]]


def read_table(path: PathLike, lists: Lists) -> None:
    for place, row in table_fields(path, unnamed=("name",)):
        if "term" in row and not {"id", "types"} & row.keys():
            row["name"] = row.pop("term")  # to a curator, a "term" on its own is a class
        add_row(lists, row, place)


def table_fields(path: PathLike, unnamed: tuple[str, ...]) -> Iterator[Fields]:
    """Each row by field. A table without a header has the `unnamed` columns."""
    sheets = [(sheet, _header(sheet)) for sheet in read_sheets(path, field_of)]
    any_header = any(start is not None for _, start in sheets)
    for sheet, start in sheets:
        if start is not None:
            yield from _under_header(sheet, start)
        elif any_header:
            say(f"{path}: skipped {sheet.place.spot}, which has no header row")
        elif len(sheets) > 1:
            raise Place(path).error("has several sheets, and none has a header row", _ADD_HEADER)
        else:
            yield from _without_header(sheet, unnamed)


def _header(sheet: Sheet) -> int | None:
    start = header_index(sheet.rows, field_of)
    if start is None:
        return None
    row, above = sheet.rows[start], sheet.rows[:start]
    found = set(map(field_of, row.cells)) - {None}
    if len(found) > 1:
        return start
    if not found & _SUBJECTS and not (found == {"types"} and start == 0):
        return None
    # One known word may be a header under a title, or merely a name in a list.
    width = len(list(filter(None, row.cells)))
    is_set_apart = start < 2 or row.number > above[-1].number + 1 or all(map(_is_remark, above[1:]))
    if all(len(other.cells) < width for other in above) or (width == 1 and is_set_apart):
        return start
    if width == 1 and found <= {"term", "name"}:
        raise sheet.at(row).error(
            f"{row.cells[-1]!r} may be the header or one of the names",
            "Put a blank row above it if it is the header; if not, put the header 'name' in the first row.",
        )
    return None


def _is_remark(row: Row) -> bool:
    return row.cells[0].startswith("# ") or ": " in row.cells[0]


def _under_header(sheet: Sheet, start: int) -> Iterator[Fields]:
    header = sheet.rows[start]
    fields = _fields(header.cells, sheet.at(header))
    if start:
        say(f"{sheet.place.path}: the header is row {header.number}; what stands above it is not read")
    for row in rows_under(sheet, start):
        place = sheet.at(row)
        if len(row.cells) > len(fields):
            raise place.error(
                f"has {len(row.cells)} cells, but the header has {len(fields)}",
                "Name every column, and put quotation marks around a cell that holds the delimiter.",
            )
        values: dict[str, Any] = {field: [] if field in SEVERAL else None for field in fields if field}
        for field, cell in zip(fields, row.cells, strict=False):
            if field and cell:
                _refuse_spreadsheet_error(cell, place)
                if field not in SEVERAL:
                    values[field] = cell
                else:
                    # In a table of edges, each cell is one whole name.
                    values[field] += [cell] if field == "parent" and "child" in fields else _several(cell)
        if any(values.values()):
            yield place, {field: value or None for field, value in values.items()}


def _fields(header: list[str], place: Place) -> list[str | None]:
    fields = [field_of(cell) for cell in header]
    unknown = [cell for cell, field in zip(header, fields, strict=True) if cell and not field]
    refuse_slips(unknown, fields, place)
    if unknown:
        say(f"{place.path}: ignored the columns {', '.join(map(repr, unknown))}")
    if set(fields) - {None} == {"types"}:
        return ["name" if field else None for field in fields]
    # Beside a column of names, "class" says what each belongs to.
    if sum(field in ("term", "name") for field in fields) > 1:
        fields = [
            "types" if cell.lower() in ("class", "classes") else field
            for cell, field in zip(header, fields, strict=True)
        ]
    meanings = ["name" if field == "term" else field for field in fields]
    for position, meaning in enumerate(meanings):
        if meaning and meaning not in SEVERAL and (first := meanings.index(meaning)) < position:
            problem = f"the columns {header[first]!r} and {header[position]!r} both give the {meaning}"
            raise place.error(problem, "Remove or rename one of them.")
    return fields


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
            raise sheet.at(row).error(f"has {len(cells)} columns, and no header that names them", _ADD_HEADER)
        _refuse_spreadsheet_error(cells[0], sheet.at(row))
        yield sheet.at(row), dict(zip(unnamed, cells, strict=False))


def _refuse_spreadsheet_error(cell: str, place: Place) -> None:
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise place.error(f"holds the spreadsheet error {cell}", "Type the value in again, as text.")
    if cell.endswith(" 00:00:00"):
        remedy = (
            "A spreadsheet turns names such as MARCH1 into dates: format the cell as text, and retype it."
        )
        raise place.error(f"holds the date {cell[:10]}", remedy)


def _several(cell: str) -> list[str]:
    """
    >>> _several("ice; snow | 1,2-diol"), _several("['a; b', 'c']")
    (['ice', 'snow', '1,2-diol'], ['a; b', 'c'])
    """
    if re.fullmatch(r"""\[\s*(["'].*["'])?\s*\]""", cell):  # as pandas writes a list
        try:
            return [str(value) for value in ast.literal_eval(cell)]
        except (ValueError, SyntaxError):
            return [cell]
    return [part for part in map(trimmed, re.split(r"[|;\n](?![^(]*\))", cell)) if part]
