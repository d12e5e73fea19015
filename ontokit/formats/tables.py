"""CSV, TSV and xlsx: the one table reader, and the one writer that is safe to open in a spreadsheet."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import filterfalse, islice
from pathlib import Path
from typing import Any, NamedTuple

from ontokit.errors import InputError, OutputError
from ontokit.files import PathLike, atomic
from ontokit.formats.source import LARGEST_FILE, Place, empty, read_bytes, read_data, require_size, trimmed
from ontokit.graph.lists import writable

EXTENSIONS = (".csv", ".tsv", ".xlsx")
ZIP_SIGNATURE = b"PK\x03\x04"
HEADER_WITHIN = 30  # rows that hold something
MOST_CELLS = 20_000_000

# Maps a header cell to the column it names, or to None.
ColumnOf = Callable[[str], str | None]

_DELIMITERS = "\t,;|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_ACCENTED = re.compile(".[\u0300-\u036f\u3099\u309a]+")
_FORMULA = re.compile(r"'*\s*[=+\-@]")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]  # trimmed, and without the empty ones at the end


class Sheet(NamedTuple):
    place: Place
    rows: list[Row]  # those that hold something

    def at(self, row: Row) -> Place:
        return self.place.within(f"row {row.number}")


class Record(NamedTuple):
    place: Place  # `.spot` is "row 7"; `.error(problem, remedy)` makes an InputError
    values: dict[str, str]  # every column asked for; "" where the table has nothing
    beyond: list[str]  # the cells past the header's last
    is_above_header: bool


def is_table(path: PathLike) -> bool:
    return Path(path).suffix.lower() in EXTENSIONS


def read_records(
    path: PathLike, columns: Sequence[str], required: Collection[str], errors: str = "strict"
) -> Iterator[Record]:
    """The rows of a table that has the `required` columns, in any order, spacing and letter case.

    A careless sort moves the header in among the rows, so those above it come too, titles included.
    """
    spellings = {_letters(column): column for column in columns}

    def column_of(cell: str) -> str | None:
        return spellings.get(_letters(cell))

    def is_header(row: Row) -> bool:
        return all(column in map(column_of, row.cells) for column in required)

    sheets = read_sheets(path, column_of, errors)
    headed = [(sheet, row) for sheet in sheets for row in islice(filter(is_header, sheet.rows), 1)]
    if not headed:
        seen = {column_of(cell) for row in sheets[0].rows[:HEADER_WITHIN] for cell in row.cells}
        missing = " or ".join(repr(column) for column in required if column not in seen)
        remedy = f"Give the table with its header row: {', '.join(columns)}."
        raise InputError(f"has no column {missing}" if missing else "has no header row", remedy, path=path)
    for sheet, header in headed:
        found = [column_of(cell) for cell in header.cells]
        if twice := [column for column in columns if found.count(column) > 1]:
            raise sheet.at(header).error(f"has two columns named {twice[0]!r}", "Rename or remove one.")
        for row in filterfalse(is_header, sheet.rows):
            values = dict.fromkeys(columns, "")
            values.update((column, cell) for column, cell in zip(found, row.cells, strict=False) if column)
            yield Record(sheet.at(row), values, row.cells[len(found) :], row.number < header.number)


def _letters(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell[:100].lower())


def read_sheets(path: PathLike, column_of: ColumnOf, errors: str = "strict") -> list[Sheet]:
    """Every visible sheet that holds something. `column_of` helps to tell the delimiter."""
    is_workbook = read_bytes(path, len(ZIP_SIGNATURE)) == ZIP_SIGNATURE
    sheets = _workbook(path) if is_workbook else [_delimited(path, column_of, errors)]
    if not any(sheet.rows for sheet in sheets):
        raise empty(path)
    return [sheet for sheet in sheets if sheet.rows]


def header_index(rows: Sequence[Row], column_of: ColumnOf) -> int | None:
    """The first of the top rows that names the most columns."""
    counts = [len(set(map(column_of, row.cells)) - {None}) for row in rows[:HEADER_WITHIN]]
    return counts.index(max(counts)) if any(counts) else None


def rows_under(sheet: Sheet, start: int) -> Iterator[Row]:
    """The rows below the header, without the copies of it that joining two tables leaves."""
    header = sheet.rows[start].cells
    for row in islice(sheet.rows, start + 1, None):
        if row.cells != header or len(header) == 1:
            yield row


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


def _workbook(path: PathLike) -> list[Sheet]:
    import openpyxl

    data = io.BytesIO(read_bytes(path))
    try:
        with zipfile.ZipFile(data) as archive, warnings.catch_warnings(action="ignore"):
            require_size(sum(member.file_size for member in archive.infolist()), path)
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
            return [_sheet(path, sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML layers raise
        problem = f"is not a readable .xlsx workbook ({error})"
        raise InputError(problem, "Save it again as .xlsx or .csv.", path=path) from error


def _sheet(path: PathLike, sheet: Any) -> Sheet:
    place, rows, count = Place(path, f"sheet {sheet.title!r}"), [], 0
    sheet.reset_dimensions()  # the stated ones are often wrong
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        if (count := count + len(values) + 1) > MOST_CELLS:
            raise place.error(f"is past the limit of {MOST_CELLS:,} cells", "Delete the unused columns.")
        if (row := _row(number, map(_shown, values))).cells:
            rows.append(row)
    return Sheet(place, rows)


def _shown(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def write_table(
    path: PathLike, header: Sequence[str], rows: Iterable[Sequence[object]], guard: str = "'"
) -> None:
    """Write .csv, .xlsx or (for any other extension) TSV, atomically, so that no cell is a formula."""
    suffix = Path(path).suffix.lower()
    with atomic(path) as scratch:
        if suffix == ".xlsx":
            _write_workbook(scratch, [header, *rows], path)
            return
        body = io.StringIO()
        writer = csv.writer(body, delimiter="," if suffix == ".csv" else "\t", lineterminator="\n")
        writer.writerows([guarded(writable(str(cell)), guard) for cell in row] for row in [header, *rows])
        text = body.getvalue()
        # Without the byte order mark, Excel garbles anything but ASCII.
        scratch.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def _write_workbook(scratch: Path, rows: Sequence[Sequence[object]], path: PathLike) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    if len(rows) > 2**20:
        raise OutputError("has more rows than a workbook holds", "Write a .tsv file.", path=path)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"

    def as_text(value: object) -> Any:
        cell = WriteOnlyCell(sheet, writable(str(value)))
        cell.data_type, cell.number_format = "s", "@"
        return cell

    for row in rows:
        sheet.append([cell if isinstance(cell, int | float) else as_text(cell) for cell in row])
    dated = io.BytesIO()
    book.save(dated)
    # Packed again without the clock, so that the same rows give the same bytes.
    with zipfile.ZipFile(dated) as source, zipfile.ZipFile(scratch, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            if name == "docProps/core.xml":
                data = re.sub(rb"<dcterms:(created|modified)\b.*?</dcterms:\1>", b"", data)
            target.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def guarded(cell: str, guard: str = "'") -> str:
    """The cell behind `guard` if a spreadsheet would take it for a formula. Reading undoes this."""
    return guard + cell if _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
