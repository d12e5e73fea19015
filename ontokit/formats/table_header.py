"""The header of a table that a person keeps: which row it is, and what each column holds."""

import re
from pathlib import Path

from ontokit.formats.fields import SEVERAL, field_of, refuse_slips
from ontokit.formats.source import Place, opening
from ontokit.formats.tables import HEADER_WITHIN, Row, Sheet, header_index
from ontokit.progress import say

_SUBJECTS = {"term", "name", "child", "head", "relation", "text"}
_PLAIN_HEADERS = ("name", "term", "relation")
# As in "Parent (if known)" and "label@en". A broad synonym is no exact one.
_REMARK = re.compile(r"[(\[@\n](?!\W*(?:broad|narrow|related)).*", re.IGNORECASE | re.DOTALL)


def column_of(cell: str) -> str | None:
    return field_of(cell) or field_of(_REMARK.sub("", cell[:80]))


def is_tabbed_table(path: Path) -> bool:
    """Excel calls its tab-delimited files .txt."""
    rows = [line.strip().split("\t") for line in opening(path).splitlines()[:HEADER_WITHIN] if line.strip()]
    has_header = any(len(set(map(column_of, cells)) - {None}) > 1 for cells in rows)
    return has_header or (len(rows) > 1 and all(len(cells) > 1 for cells in rows))


def find_header(sheet: Sheet) -> int | None:
    start = header_index(sheet.rows, column_of)
    if start is None:
        return None
    row, above = sheet.rows[start], sheet.rows[:start]
    found = set(map(column_of, row.cells)) - {None}
    if not found & _SUBJECTS and not (found == {"types"} and start == 0):
        return None
    if len(found) > 1:
        return start
    # One known word may be a header under a title, or merely a name in a list.
    width = len(list(filter(None, row.cells)))
    if width == 1 and found <= {"head", "child"}:  # no table has only that column
        return None
    is_under_title = all(map(_is_remark, above[1:] if is_plain_header(row.cells[-1]) else above))
    is_set_apart = is_under_title or row.number > above[-1].number + 1
    if all(len(other.cells) < width for other in above) or (width == 1 and is_set_apart):
        return start
    if width == 1 and found <= {"term", "name"}:
        raise sheet.at(row).error(
            f"{row.cells[-1]!r} may be the header or one of the names",
            "Put a blank row above it if it is the header; if not, put the header 'name' in the first row.",
        )
    return None


def is_plain_header(cell: str) -> bool:
    """Unlike "class", "concept" or "label", which may well be the name of a class."""
    return bool(field_of(cell)) and (" " in cell or cell.lower().removesuffix("s") in _PLAIN_HEADERS)


def _is_remark(row: Row) -> bool:
    return row.cells[0].startswith("# ") or ": " in row.cells[0]


def header_fields(header: list[str], place: Place) -> list[str | None]:
    """The field of each column, or None for one that is not read."""
    # "Definition (source)" gives way to a plain "Definition".
    plain = {_meaning(field_of(cell)) for cell in header}
    fields = [field_of(cell) if _meaning(column_of(cell)) in plain else column_of(cell) for cell in header]
    refuse_slips([cell for cell, field in zip(header, fields, strict=True) if not field], fields, place)
    if set(fields) - {None} == {"types"}:
        fields = ["name" if field else None for field in fields]
    role = _role_of_class(fields)
    fields = [
        role if cell.lower() in ("class", "classes") else field
        for cell, field in zip(header, fields, strict=True)
    ]
    unused = _unused(set(map(_meaning, fields)))
    fields = [None if field in unused else field for field in fields]
    if ignored := [cell for cell, field in zip(header, fields, strict=True) if cell and not field]:
        say(f"{place.path}: ignored the columns {', '.join(map(repr, ignored))}")
    meanings = list(map(_meaning, fields))
    for position, meaning in enumerate(meanings):
        if meaning and meaning not in SEVERAL and (first := meanings.index(meaning)) < position:
            problem = f"the columns {header[first]!r} and {header[position]!r} both give the {meaning}"
            raise place.error(problem, "Remove or rename one of them.")
    return fields


def _meaning(field: str | None) -> str | None:
    return "name" if field == "term" else field


def _role_of_class(fields: list[str | None]) -> str:
    """Beside another column of names, "class" says what each of those belongs to."""
    if list(map(_meaning, fields)).count("name") > 1:
        return "types"
    return "parent" if "child" in fields and "parent" not in fields else "name"


def _unused(meanings: set[str | None]) -> set[str]:
    """Columns that would mean something in another kind of table, such as a term's "subject"."""
    unused = {"parent id"} if "parent" in meanings else set()
    if "name" in meanings and not {"head", "tail"} <= meanings:
        unused |= {"head", "tail", "child", "title"}
    return unused
