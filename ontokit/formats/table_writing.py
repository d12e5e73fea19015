"""Tables that are safe to open in a spreadsheet."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any

from ontokit.errors import OutputError
from ontokit.files import PathLike, atomic
from ontokit.formats.tables import FORMULA
from ontokit.ontology.exact_text import writable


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
        writer.writerows([_guarded(writable(str(cell)), guard) for cell in row] for row in [header, *rows])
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


def _guarded(cell: str, guard: str) -> str:
    """The cell behind `guard` if a spreadsheet would take it for a formula. Reading undoes this."""
    return guard + cell if FORMULA.match(cell) else cell
