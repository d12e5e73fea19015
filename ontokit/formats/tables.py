"""CSV, TSV and xlsx as rows of text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.source import LARGEST_FILE, Place, empty, read_bytes, read_data, require_size, trimmed

EXTENSIONS = (".csv", ".tsv", ".xlsx")
HEADER_WITHIN = 30  # rows that hold something
MOST_CELLS = 20_000_000

# Maps a header cell to the column it names, or to None.
ColumnOf = Callable[[str], str | None]

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the second: .xls, or locked by a password
_MERGED_CELLS = re.compile(rb'mergeCell ref="(\w+:\w+)"')
_DELIMITERS = "\t,;|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_ACCENTED = re.compile(".[\u0300-\u036f\u3099\u309a]+")
FORMULA = re.compile(r"'*\s*[=+\-@]")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]  # trimmed, and without the empty ones at the end


class Sheet(NamedTuple):
    place: Place
    rows: list[Row]  # those that hold something

    def at(self, row: Row) -> Place:
        return self.place.within(f"row {row.number}")


def is_table(path: PathLike) -> bool:
    return Path(path).suffix.lower() in EXTENSIONS


def read_sheets(path: PathLike, column_of: ColumnOf, errors: str = "strict") -> list[Sheet]:
    """Every visible sheet that holds something. `column_of` helps to tell the delimiter."""
    is_workbook = read_bytes(path, 4) in _WORKBOOK_SIGNATURES
    sheets = _workbook(path, column_of) if is_workbook else [_delimited(path, column_of, errors)]
    if not any(sheet.rows for sheet in sheets):
        raise empty(path)
    return [sheet for sheet in sheets if sheet.rows]


def header_index(rows: Sequence[Row], column_of: ColumnOf) -> int | None:
    """The first of the top rows that names the most columns."""
    counts = [len(set(map(column_of, row.cells)) - {None}) for row in rows[:HEADER_WITHIN]]
    return counts.index(max(counts)) if any(counts) else None


def _row(number: int, cells: Iterable[str]) -> Row:
    kept = [_unguarded(trimmed(cell if cell.isascii() else _as_typed(cell))) for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return Row(number, kept)


def _as_typed(cell: str) -> str:
    """Undo what pasting does unseen, so that one name does not become two. The ohm sign stays an ohm sign."""
    composed = _ACCENTED.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), cell)
    return composed.replace("\xa0", " ")


def _delimited(path: PathLike, column_of: ColumnOf, errors: str) -> Sheet:
    csv.field_size_limit(LARGEST_FILE)
    text = read_data(path, errors)
    if stated := _SEPARATOR_LINE.match(text):
        text, delimiter = text[stated.end() :], stated[1]
    else:
        usual = "," if Path(path).suffix.lower() == ".csv" else "\t"
        delimiter = max(usual + _DELIMITERS, key=lambda option: _fit(text[:200_000], option, column_of))
    rows: list[Row] = []
    try:
        rows.extend(_parsed(text, delimiter, strict=True))
    except csv.Error as error:
        if delimiter != "\t":
            raise Place(path, f"row {rows[-1].number + 1 if rows else 1}").error(
                f"has a stray quotation mark ({error})",
                "Put the whole cell in quotation marks, and double those inside it.",
            ) from error
        # Plain TSV has no quoting: `"light" label` is a name.
        rows = list(_parsed(text, delimiter, quoting=csv.QUOTE_NONE))
    return Sheet(Place(path), rows)


def _parsed(text: str, delimiter: str, **dialect: Any) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, **dialect)
    return (row for number, cells in enumerate(reader, 1) if (row := _row(number, cells)).cells)


def _fit(text: str, delimiter: str, column_of: ColumnOf) -> tuple[int, bool, bool]:
    """How well a delimiter explains the top of a table; `csv.Sniffer` is misled by titles and by prose."""
    rows = list(islice(_parsed(text, delimiter), 1000))
    start = header_index(rows, column_of)
    if start is None:
        return 0, False, sum(len(row.cells) > 1 for row in rows) > 0.8 * len(rows)
    header = rows[start].cells
    fits = all(len(row.cells) <= len(header) for row in rows[start:])
    return len(set(map(column_of, header)) - {None}), fits, len(header) > 1


def _workbook(path: PathLike, column_of: ColumnOf) -> list[Sheet]:
    import openpyxl

    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive, warnings.catch_warnings(action="ignore"):
            require_size(sum(member.file_size for member in archive.infolist()), path)
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
            return [
                _sheet(path, sheet, column_of) for sheet in book.worksheets if sheet.sheet_state == "visible"
            ]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML layers raise
        problem = f"is not a readable .xlsx workbook ({error})"
        raise InputError(
            problem, "Save it again as .xlsx, without a password, or as .csv.", path=path
        ) from error


def _sheet(path: PathLike, sheet: Any, column_of: ColumnOf) -> Sheet:
    place, rows, count = Place(path, f"sheet {sheet.title!r}"), [], 0
    sheet.reset_dimensions()  # the stated ones are often wrong
    merged = _merged_downwards(sheet)
    repeated: dict[int, tuple[str, int]] = {}  # by column: a merged cell's text, and its last row
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if (count := count + max(len(values), max(repeated, default=0)) + 1) > MOST_CELLS:
            raise place.error(f"is past the limit of {MOST_CELLS:,} cells", "Delete the unused columns.")
        cells = list(map(_shown, values))
        for column, last in merged.get(number, ()):
            if column < len(cells) and not column_of(cells[column]):  # a tall header is no value
                repeated[column] = cells[column], last
        if any(cells):
            for column, (cell, last) in repeated.items():
                if number <= last:
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = cell
        if (row := _row(number, cells)).cells:
            rows.append(row)
    return Sheet(place, rows)


def _merged_downwards(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each merged cell. openpyxl's fast reader omits them."""
    from openpyxl.utils import range_boundaries

    merged: dict[int, list[Any]] = {}
    with sheet._get_source() as source:
        for cells in _MERGED_CELLS.findall(source.read()):
            left, top, _, bottom = range_boundaries(cells.decode())
            if top and left and bottom != top:
                merged.setdefault(top, []).append((left - 1, bottom))
    return merged


def _shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_", "")  # how Excel stores a carriage return


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell
