"""Rows by column, from a table that ontokit wrote and a spreadsheet may since have saved."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import filterfalse, islice, zip_longest
from typing import NamedTuple

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.source import Place
from ontokit.formats.tables import HEADER_WITHIN, Row, read_sheets

DECIMALS = 4  # of a confidence


class Record(NamedTuple):
    place: Place  # `.spot` is "row 7"; `.error(problem, remedy)` makes an InputError
    values: dict[str, str]  # every column asked for; "" where the table has nothing
    others: dict[str, str]  # what the other columns hold, by header; without one, by "column 12"
    is_above_header: bool


def read_records(
    path: PathLike, columns: Sequence[str], required: Collection[str], errors: str = "strict"
) -> Iterator[Record]:
    """The rows of a table that has the `required` columns, in any order, spacing and letter case.

    A column of labels, such as `subject_label`, stands in for its own.
    A careless sort moves the header in among the rows, so those above it come too, titles included.
    """
    spellings = {_letters(column): column for column in columns}

    def column_of(cell: str) -> str | None:
        return spellings.get(_letters(cell))

    def lacking(cells: Iterable[str]) -> list[str]:
        seen = set(map(column_of, cells))
        return [column for column in required if seen.isdisjoint((column, f"{column}_label"))]

    def is_header(row: Row) -> bool:
        return not lacking(row.cells)

    sheets = read_sheets(path, column_of, errors)
    headed = [(sheet, row) for sheet in sheets for row in islice(filter(is_header, sheet.rows), 1)]
    if not headed:
        top = (cell for row in sheets[0].rows[:HEADER_WITHIN] for cell in row.cells)
        missing = " or ".join(map(repr, lacking(top)))
        remedy = f"Give the table with its header row: {', '.join(columns)}."
        raise InputError(f"has no column {missing}" if missing else "has no header row", remedy, path=path)
    for sheet, header in headed:
        found = [column_of(cell) for cell in header.cells]
        if twice := [column for column in columns if found.count(column) > 1]:
            raise sheet.at(header).error(f"has two columns named {twice[0]!r}", "Rename or remove one.")
        for row in filterfalse(is_header, sheet.rows):
            values = dict.fromkeys(columns, "")
            others = {}
            for number, (column, title, cell) in enumerate(zip_longest(found, header.cells, row.cells), 1):
                if cell and column:
                    values[column] = cell
                elif cell:
                    others[title if title and title not in others else f"column {number}"] = cell
            yield Record(sheet.at(row), values, others, row.number < header.number)


def confidence_in(record: Record) -> float:
    """A row that a curator added has none, and is certain."""
    cell = record.values["confidence"]
    try:
        number = float(re.sub(r"[\s%]", "", cell).replace(",", ".") or 1) / (100 if "%" in cell else 1)
    except ValueError:
        number = -1
    if not 0 <= number <= 1:
        remedy = (
            "Write a number from 0 to 1, or nothing. If a spreadsheet dropped the decimal points, "
            "delete the column, or work on an .xlsx table."
        )
        raise record.place.error(f"has the confidence {cell!r}", remedy)
    return number


def _letters(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell[:100].lower())
