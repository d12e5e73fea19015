"""The header of a table that a person keeps: which row it is, and what each column holds.

The header is the top row that names the most columns. A word such as "class", "term" or "level" means
different things in different tables, so its field is settled by the other columns and by the cells below it.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from ontokit.formats.fields import ANNOTATIONS, SEVERAL, field_of, refuse_slips
from ontokit.formats.source import Place, opening
from ontokit.formats.tables import HEADER_WITHIN, Row, Sheet
from ontokit.formats.trees import path_separator
from ontokit.ontology.names import local_name, squeezed, words

LEVEL = "level "  # followed by a number from 0: the field of a level column

_SUBJECTS = {"term", "name", "child", "head", "relation", "text"}
_PLAIN_HEADERS = ("name", "term", "relation")
# As in "Parent (if known)" and "label@en". A broad synonym is no exact one.
_REMARK = re.compile(r"[(\[@\n](?!\W*(?:broad|narrow|related)).*", re.IGNORECASE | re.DOTALL)
# Such as "Tier 2", "Sub-subclass" and "Category level 3 name", with the spaces taken out.
_LEVEL = re.compile(
    r"(?:main|top)?(?P<steps>super|(?:sub)*)(?:level|lvl|l)?(?P<before>\d*)"
    r"(?P<noun>class|categor|cat|group|topic|domain|heading|theme|tier|term|concept|type|)(?:y|ies|es|s)?"
    r"(?:level|lvl|l)?(?P<after>\d*)(?:name|label)?"
)
_RANKS = (
    ("domain", "kingdom", "phylum", "division", "class", "order", "family", "tribe", "genus", "species"),
    ("greatgrandparent", "grandparent", "parent", "child", "grandchild", "greatgrandchild"),
)


def column_of(cell: str) -> str | None:
    return field_of(cell) or field_of(_REMARK.sub("", cell[:80]))


def heading_of(cell: str) -> str | None:
    """Like `column_of`, but also for what may head a level column."""
    return LEVEL + cell if _level_of(cell) else column_of(cell)


@lru_cache(maxsize=4096)
def _level_of(cell: str) -> tuple[str, int, int] | None:
    """The noun of a header that may be one of several levels, how many steps below it, and its number."""
    text = "".join(words(_REMARK.sub("", cell[:80])))
    if not (found := _LEVEL.fullmatch(text)):
        return None
    number = found["before"] or found["after"]
    if not (found["noun"] or (number and text[0] == "l")):
        return None
    return found["noun"], -1 if found["steps"] == "super" else len(found["steps"]) // 3, int(number or 0)


def level_columns(header: Sequence[str]) -> list[int]:
    """The columns that hold a row's ancestors, from the top level down."""
    for ranks in _RANKS:
        ranked = {ranks.index(cell.lower()): n for n, cell in enumerate(header) if cell.lower() in ranks}
        if len(ranked) > 2:
            return [ranked[rank] for rank in sorted(ranked)]
    by_noun: dict[str, dict[tuple[int, int], int]] = defaultdict(dict)
    for number, cell in enumerate(header):
        if level := _level_of(cell):
            by_noun[level[0]][level[1:]] = number
    for noun, columns in by_noun.items():
        steps = [step for step, _ in columns]
        has_name = any(
            _meaning(column_of(c)) == "name" for n, c in enumerate(header) if n not in columns.values()
        )
        is_list = steps.count(-1) > 1 or (noun in ("term", "concept", "type") and max(steps) < 1)
        is_about_name = has_name and (-1 in steps or noun == "type")
        if len(columns) > 1 and not is_list and not is_about_name:
            return [columns[level] for level in sorted(columns)]
    return []


def is_tabbed_table(path: Path) -> bool:
    """Excel calls its tab-delimited files .txt."""
    rows = [line.strip().split("\t") for line in opening(path).splitlines()[:HEADER_WITHIN] if line.strip()]
    has_header = any(len(_named(cells)) > 1 for cells in rows)
    return has_header or (len(rows) > 1 and all(len(cells) > 1 for cells in rows))


def _named(cells: list[str]) -> set[str]:
    """The fields that a row would name, were it the header."""
    levels = level_columns(cells)
    return set(filter(None, (f"{LEVEL}{n}" if n in levels else column_of(c) for n, c in enumerate(cells))))


def find_header(sheet: Sheet) -> int | None:
    named = [_named(row.cells) for row in sheet.rows[:HEADER_WITHIN]]
    # A name such as "depth" or "creator" is no header on its own.
    counts = [len(found) if len(found) > 1 or found & {*_SUBJECTS, "types", "path"} else 0 for found in named]
    start = counts.index(max(counts))
    row, above, found = sheet.rows[start], sheet.rows[:start], named[start]
    if found in ({"types"}, {"path"}) and start == 0:
        is_list = found == {"path"} and not any(
            path_separator([r.cells[0]]) in r.cells[0] for r in sheet.rows
        )
        return None if is_list else 0
    has_subject = found & {*_SUBJECTS, "path", "iri"} or {"parent", "children"} <= found
    if not counts[start] or not (has_subject or level_columns(row.cells)):
        return None
    if len(found) > 1:
        return start
    # One known word may be a header under a title, or merely a name in a list.
    width = len(list(filter(None, row.cells)))
    if width == 1 and found <= {"head", "child", "path"}:  # no table has only that column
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


def header_fields(header: list[str], rows: Sequence[Row], place: Place) -> list[str | None]:
    """The field of each column, or None for one that has none here."""

    def cells(column: int) -> list[str]:
        return [row.cells[column] if column < len(row.cells) else "" for row in rows]

    # "Definition (English)" gives way to a plain "Definition".
    plain = {_meaning(field_of(cell)) for cell in header}
    fields = [field_of(cell) if _meaning(column_of(cell)) in plain else column_of(cell) for cell in header]
    levels = level_columns(header)
    beside = {field for number, field in enumerate(fields) if number not in levels}
    if len(levels) == 2 and all(fields[number] for number in levels) and not beside & {"name", "term"}:
        # "Class, Subclass" are edges, unless blank cells stand for those above.
        upper, lower = cells(levels[0]), cells(levels[1])
        levels = levels if "" in upper and upper[0] and set(upper) & set(lower) <= {""} else []
    if beside & {"parent", "parent id", "types"}:
        levels = []
    for depth, number in enumerate(levels):
        fields[number] = f"{LEVEL}{depth}"
    refuse_slips([cell for cell, field in zip(header, fields, strict=True) if not field], fields, place)
    if set(fields) - {None, *ANNOTATIONS[1:]} == {"types"} and "synonyms" not in fields:
        fields[fields.index("types")] = "name"
    names = [number for number, field in enumerate(fields) if _meaning(field) == "name"]
    labels = [number for number in names if "label" in header[number].lower()]
    if len(names) == 2 and len(labels) == 1:
        [other] = set(names) - set(labels)
        if "iri" in fields or _are_ids(cells(other), cells(labels[0])):
            fields[other], fields[labels[0]] = None if "id" in fields else "id", "name"
    if "id" not in fields and "parent id" in fields:  # what "parent code" refers to
        codes = [
            number for number, cell in enumerate(header) if squeezed(cell) in ("code", "key", "notation")
        ]
        for number in codes[:1]:
            fields[number] = "id"
    role = _role_of_class(fields)
    for number, field in enumerate(fields):
        if field == "name" and header[number].lower() in ("class", "classes"):
            fields[number] = role
    unused = _unused(set(map(_meaning, fields)), has_levels=bool(levels))
    if "depth" in fields and not _are_depths(cells(fields.index("depth"))):
        unused.add("depth")
    if (
        "path" in fields
        and names
        and not _are_paths(
            cells(fields.index("path")),
            [cells(n) for n, f in enumerate(fields) if f in ("id", "name", "term")],
        )
    ):
        unused.add("path")
    fields = [None if field in unused else field for field in fields]
    return _without_repeats(fields, header, place)


def _without_repeats(fields: list[str | None], header: list[str], place: Place) -> list[str | None]:
    first: dict[str | None, int] = {}
    for number, meaning in enumerate(map(_meaning, fields)):
        if meaning and meaning not in SEVERAL and first.setdefault(meaning, number) < number:
            problem = f"the columns {header[first[meaning]]!r} and {header[number]!r} both give the {meaning}"
            raise place.error(problem, "Remove or rename one of them.")
    return fields


def _meaning(field: str | None) -> str | None:
    return "name" if field == "term" else field


def _are_ids(cells: list[str], labels: list[str]) -> bool:
    """Whether a column of names beside one of labels holds such as HandSaw or TL:0000002."""
    fitting = sum(
        " " not in cell and (bool(re.search(r"[:\d]", cell)) or squeezed(local_name(cell)) == squeezed(label))
        for cell, label in zip(cells, labels, strict=True)
    )
    return 2 * fitting > len(cells)


def _are_depths(cells: list[str]) -> bool:
    """A "level" may also be a grade, or a depth in metres."""
    depths = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 4]
    return 2 * len(depths) > len(cells) and depths[0] == min(depths) <= 1 and depths[0] + 1 in depths


def _are_paths(cells: list[str], own: list[list[str]]) -> bool:
    """Whether they run through the table's own names or ids, unlike the paths of files."""
    separator, known = path_separator(cells), {cell for column in own for cell in column}
    ends = [cell.strip(separator).rpartition(separator)[2].strip() for cell in cells if cell]
    return separator.startswith(" ") or 2 * sum(end in known for end in ends) > len(ends)


def _role_of_class(fields: list[str | None]) -> str:
    """Beside another column of names, "class" says what each of those belongs to."""
    if list(map(_meaning, fields)).count("name") > 1:
        return "types"
    return "parent" if {"child", "children"} & set(fields) and "parent" not in fields else "name"


def _unused(meanings: set[str | None], has_levels: bool) -> set[str]:
    """Columns that would mean something in another kind of table, such as a term's "subject"."""
    unused = set()
    if (has_levels or meanings & {"name", "path"}) and not {"head", "tail"} <= meanings:
        unused |= {"head", "tail", "child", "title"} | (
            {"children"} if meanings & {"parent", "parent id"} else set()
        )
    if has_levels or meanings & {"parent", "parent id", "types", "head", "child", "text", "relation"}:
        unused |= {"depth", "path"}
    return unused | ({"depth"} if "path" in meanings and "name" not in meanings else set())
