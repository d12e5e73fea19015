"""CSV, TSV and xlsx as rows of text or as records by column, read and written.

The delimiter is the one under which the top of the file has a header. A cell that a spreadsheet would run as
a formula is written behind an apostrophe, which reading takes off again.
"""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import filterfalse, islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from ontokit.errors import InputError, OutputError
from ontokit.files import PathLike, atomic
from ontokit.formats.text_files import (
    LARGEST_FILE,
    Place,
    as_typed,
    empty,
    indent_of,
    read_bytes,
    read_data,
    require_size,
)
from ontokit.ontology.exact_text import writable

EXTENSIONS = (".csv", ".tsv", ".xlsx")
HEADER_WITHIN = 30  # rows that hold something
DECIMALS = 4  # of a confidence
MOST_CELLS = 20_000_000
UNCALCULATED = "#UNCALCULATED!"  # stands for a formula that was saved without its value

QUOTING_REMEDY = "Put the whole cell in quotation marks and double those inside it, or save it as .xlsx."

# Maps a header cell to the column it names, or to None.
ColumnOf = Callable[[str], str | None]

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # the second: .xls, or locked by a password
_MERGED_CELLS = re.compile(rb'mergeCell ref="(\w+:\w+)"')
# A formula's cell, whether it gives text, and its saved value.
_FORMULA_CELL = re.compile(
    rb'<c r="(\w+)"(?: t="(str)"| \w+="\w*")*><f[^<>]*>(?:[^<]*</f>)?(?:<v[^<>]*>([^<]*))?'
)
_DELIMITERS = "\t,;|"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_FORMULA = re.compile(r"'*\s*[=+\-@]")


class Row(NamedTuple):
    number: int  # as a spreadsheet shows it
    cells: list[str]  # trimmed, and without the empty ones at the end
    indents: tuple[int, ...] = ()  # the spaces before each cell's text, if any cell has some
    spanning: tuple[str, ...] = ()  # the cells that span lines, untrimmed


class Sheet(NamedTuple):
    place: Place
    rows: list[Row]  # those that hold something
    delimiter: str = ""

    def at(self, row: Row) -> Place:
        return self.place.within(f"row {row.number}")


class Record(NamedTuple):
    place: Place  # `.spot` is "row 7"; `.error(problem, remedy)` makes an InputError
    values: dict[str, str]  # every column asked for; "" where the table has nothing
    others: dict[str, str]  # what the other columns hold, by header; without one, by "column 12"
    is_above_header: bool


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


def row_of(number: int, cells: Sequence[str]) -> Row:
    kept = [_unguarded(as_typed(cell)) for cell in cells]
    is_plain = kept == cells and "\n" not in "".join(cells)
    while kept and not kept[-1]:
        kept.pop()
    if is_plain:
        return Row(number, kept)
    indents = tuple(map(indent_of, cells)) if any(cell[:1].isspace() for cell in cells) else ()
    return Row(number, kept, indents, tuple(cell for cell in cells if "\n" in cell))


def cell_text(value: object) -> str:
    """A value as a spreadsheet shows it."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value).replace("_x000D_", "")  # how Excel stores a carriage return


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


def _delimited(path: PathLike, column_of: ColumnOf, errors: str) -> Sheet:
    text = read_data(path, errors)
    if len(text) > csv.field_size_limit():  # a cell may hold a whole document
        csv.field_size_limit(LARGEST_FILE)
    if stated := _SEPARATOR_LINE.match(text):
        text, delimiter = text[stated.end() :], stated[1]
    else:
        usual = "," if Path(path).suffix.lower() == ".csv" else "\t"
        top, options = text[:200_000], dict.fromkeys(usual + _DELIMITERS)
        for alike in [option for option in options if option not in top][1:]:  # all give one column
            del options[alike]
        delimiter = max(options, key=lambda option: _fit(top, option, column_of))
    rows: list[Row] = []
    try:
        rows.extend(_parsed(text, delimiter, strict=True))
    except csv.Error as error:
        place = Place(path, f"row {rows[-1].number + 1 if rows else 1}")
        raise place.error("has a stray quotation mark", QUOTING_REMEDY) from error
    return Sheet(Place(path), rows, delimiter)


def _parsed(text: str, delimiter: str, strict: bool = False) -> Iterator[Row]:
    # Spaces before a cell may be an outline's indentation, so they are skipped only to reach a quote.
    is_padded = ' "' in text and bool(re.search(f'(?:^|[\n{re.escape(delimiter)}]) +"', text))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=is_padded, strict=strict)
    return (row for number, cells in enumerate(reader, 1) if (row := row_of(number, cells)).cells)


def _fit(text: str, delimiter: str, column_of: ColumnOf) -> tuple[int, bool, bool]:
    """How well a delimiter explains the top of a table; `csv.Sniffer` is misled by titles and by prose."""
    rows = list(islice(_parsed(text, delimiter), 1000))
    start = header_index(rows, column_of)
    if start is None:
        is_staircase = sum(not row.cells[0] for row in rows) > 0.3 * len(rows)
        return 0, False, is_staircase or sum(len(row.cells) > 1 for row in rows) > 0.8 * len(rows)
    header = rows[start].cells
    fits = all(len(row.cells) <= len(header) for row in rows[start:])
    return len(set(map(column_of, header)) - {None}), fits, len(header) > 1


def _workbook(path: PathLike, column_of: ColumnOf) -> list[Sheet]:
    from openpyxl.reader.excel import ExcelReader

    try:
        reader = ExcelReader(io.BytesIO(read_bytes(path)), read_only=True, data_only=True)
        with reader.archive as archive, warnings.catch_warnings(action="ignore"):
            require_size(sum(member.file_size for member in archive.infolist()), path)
            reader.read()
            parts = {sheet.name: part.target for sheet, part in reader.parser.find_sheets()}
            # A program that writes formulas without calculating them asks for that to be done on opening.
            is_stale = b'fullCalcOnLoad="1"' in archive.read(reader.parser.workbook_part_name)
            return [
                _sheet(path, sheet, archive.read(parts[sheet.title]), is_stale, column_of)
                for sheet in reader.wb.worksheets
                if sheet.sheet_state == "visible"
            ]
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML layers raise
        remedy = "Save it again as .xlsx, without a password, or as .csv."
        raise InputError(f"is not a readable .xlsx workbook ({error})", remedy, path=path) from error


def _sheet(path: PathLike, sheet: Any, xml: bytes, is_stale: bool, column_of: ColumnOf) -> Sheet:
    place, rows, count = Place(path, f"sheet {sheet.title!r}"), [], 0
    sheet.reset_dimensions()  # the stated ones are often wrong
    merged, uncalculated = _merged_downwards(xml), _uncalculated(xml, is_stale)
    repeated: dict[int, tuple[str, int]] = {}  # by column: a merged cell's text, and its last row
    for number, found in enumerate(sheet.iter_rows(), 1):
        if (count := count + max(len(found), max(repeated, default=0)) + 1) > MOST_CELLS:
            raise place.error(f"is past the limit of {MOST_CELLS:,} cells", "Delete the unused columns.")
        cells = ["" if cell.value is None else _indentation(cell) + cell_text(cell.value) for cell in found]
        for column in uncalculated.get(number, ()):
            cells[column] = UNCALCULATED
        for column, last in merged.get(number, ()):
            if column < len(cells) and not column_of(cells[column]):  # a tall header is no value
                repeated[column] = cells[column], last
        if any(cells):
            for column, (cell, last) in repeated.items():
                if number <= last:
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = cell
        if (row := row_of(number, cells)).cells:
            rows.append(row)
    return Sheet(place, rows)


def _indentation(cell: Any) -> str:
    return "  " * int(cell.alignment.indent) if cell.has_style else ""


def _merged_downwards(xml: bytes) -> dict[int, list[tuple[int, int]]]:
    """By first row, the column and last row of each merged cell.

    openpyxl's streaming reader omits them, and its other reader fills in every cell of a range, however vast.
    """
    from openpyxl.utils import range_boundaries

    merged: dict[int, list[Any]] = {}
    for cells in _MERGED_CELLS.findall(xml):
        left, top, _, bottom = range_boundaries(cells.decode())
        if top and left and bottom != top:
            merged.setdefault(top, []).append((left - 1, bottom))
    return merged


def _uncalculated(xml: bytes, is_stale: bool) -> dict[int, list[int]]:
    """By row, the columns of formulas without a value, which openpyxl gives as empty cells."""
    from openpyxl.utils import coordinate_to_tuple

    found: dict[int, list[int]] = {}
    for cell, is_text, value in _FORMULA_CELL.findall(xml):
        if not (value or is_text) or (is_stale and value == b"0"):
            row, column = coordinate_to_tuple(cell.decode())
            found.setdefault(row, []).append(column - 1)
    return found


def _unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell


def write_table(path: PathLike, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write .csv, .xlsx or (for any other extension) TSV, atomically, so that no cell is a formula."""
    suffix = Path(path).suffix.lower()
    with atomic(path) as scratch:
        if suffix == ".xlsx":
            _write_workbook(scratch, [header, *rows], path)
            return
        body = io.StringIO()
        writer = csv.writer(body, delimiter="," if suffix == ".csv" else "\t", lineterminator="\n")
        writer.writerows([_guarded(writable(str(cell))) for cell in row] for row in [header, *rows])
        text = body.getvalue()
        # Without the byte order mark, Excel garbles anything but ASCII.
        scratch.write_bytes(text.encode("ascii" if text.isascii() else "utf-8-sig"))


def _write_workbook(scratch: Path, rows: Sequence[Sequence[object]], path: PathLike) -> None:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    if len(rows) > 2**20:
        raise OutputError("has more rows than a workbook holds", "Write a .tsv file.", path=path)
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"
    for number, column in enumerate(zip_longest(*rows[:100], fillvalue=""), 1):
        widest = max(len(str(cell)) for cell in column)
        sheet.column_dimensions[get_column_letter(number)].width = min(widest + 2, 32)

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


def _guarded(cell: str) -> str:
    """The cell behind an apostrophe if a spreadsheet would take it for a formula. Reading undoes this."""
    return "'" + cell if _FORMULA.match(cell) else cell
