"""The header of a table that a person keeps: which row it is, and what each column holds.

The header is the top row that names the most columns. A word such as "class", "term" or "level" means
different things in different tables, so its field is settled by the other columns and by the cells below it.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ontokit.formats.fields import FIRST_COUNTS, SEVERAL, field_of, refuse_slips
from ontokit.formats.tables import HEADER_WITHIN, Row, Sheet
from ontokit.formats.text_files import Place, opening
from ontokit.formats.trees import path_separator
from ontokit.ontology.names import squeezed, words

Fields = list[str | None]
Columns = list[list[str]]  # the cells below each header

LEVEL = "level "  # followed by a number from 0: the field of a level column

_SUBJECTS = {"term", "name", "child", "head", "relation", "text"}
_PARENTS = {"parent", "parent id"}
_LABEL = re.compile(r"label|(?:parent|child)\W?_?name", re.IGNORECASE)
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
    fields = _spelled_fields(cells)
    return set(filter(None, (f"{LEVEL}{n}" if n in levels else field for n, field in enumerate(fields))))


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


def header_fields(header: list[str], rows: Sequence[Row], place: Place) -> Fields:
    """The field of each column, or None for one that has none here."""
    columns = [[row.cells[n] if n < len(row.cells) else "" for row in rows] for n in range(len(header))]
    fields = _spelled_fields(header)
    for depth, number in enumerate(_levels_in_use(header, fields, columns)):
        fields[number] = f"{LEVEL}{depth}"
    refuse_slips([cell for cell, field in zip(header, fields, strict=True) if not field], fields, place)
    if set(fields) - {None} == {"types"}:
        fields[fields.index("types")] = "name"
    _tell_ids_from_labels(header, fields, columns)
    _find_what_parents_refer_to(fields, columns)
    role = _role_of_class(fields)
    for number, field in enumerate(fields):
        if field == "name" and header[number].lower() in ("class", "classes"):
            fields[number] = role
    unused = _unused(fields, columns)
    return _without_repeats([None if field in unused else field for field in fields], header, place)


def _spelled_fields(header: list[str]) -> Fields:
    # "Definition (English)" gives way to a plain "Definition".
    plain = {_meaning(field_of(cell)) for cell in header}
    fields = [field_of(cell) if _meaning(column_of(cell)) in plain else column_of(cell) for cell in header]
    if _PARENTS.intersection(fields) and _SUBJECTS.isdisjoint(fields):
        # As in "Title, Parent ID" and "Category, Parent category".
        names = (
            n for n, cell in enumerate(header) if fields[n] == "title" or (not fields[n] and _level_of(cell))
        )
        for number in islice(names, 1):
            fields[number] = "name"
    return fields


def _levels_in_use(header: list[str], fields: Fields, columns: Columns) -> list[int]:
    levels = level_columns(header)
    beside = {_meaning(field) for number, field in enumerate(fields) if number not in levels}
    if beside & {*_PARENTS, "tail"} or beside & {"types" if "name" in beside else "text"}:
        return []
    if len(levels) == 2 and all(fields[number] for number in levels) and "name" not in beside:
        # "Class, Subclass" are edges, unless blank cells stand for those above.
        upper, lower = columns[levels[0]], columns[levels[1]]
        return levels if "" in upper and upper[0] and set(upper) & set(lower) <= {""} else []
    return levels


def _tell_ids_from_labels(header: list[str], fields: Fields, columns: Columns) -> None:
    """Of such as "term, label" or "parent, parent label", the first may hold HandSaw or TL:0000002."""
    for meaning, id_field in (("name", "id"), ("child", "id"), ("parent", "parent id")):
        pair = [number for number, field in enumerate(fields) if _meaning(field) == meaning]
        pair.sort(key=lambda number: _LABEL.search(header[number]) is None)
        if len(pair) == 2 and _LABEL.search(header[pair[0]]) and not _LABEL.search(header[pair[1]]):
            labels, others = pair
            if (meaning == "name" and "iri" in fields) or _are_ids(columns[others], columns[labels]):
                fields[labels], fields[others] = meaning, None if id_field in fields else id_field


def _find_what_parents_refer_to(fields: Fields, columns: Columns) -> None:
    """A column that holds most of the parents is the rows' ids, even if it is headed "Code" or "No."."""

    def cells(wanted: Collection[str]) -> set[str]:
        found = (column for column, field in zip(columns, fields, strict=True) if field in wanted)
        return {cell.removesuffix(".0") for column in found for cell in column if cell}

    parents = cells(_PARENTS) - cells(_SUBJECTS)
    for number in (
        number for number, field in enumerate(fields) if field == ("id" if "id" in fields else None)
    ):
        ids = [cell for cell in columns[number] if cell]
        if 2 * len(parents.intersection(ids)) > len(parents) and (
            "id" in fields or _may_be_ids(columns[number])
        ):
            fields[number] = "id"
            if "child" in fields and _SUBJECTS.intersection(fields) == {"child"}:
                fields[fields.index("child")] = "name"  # these rows are classes, not edges
            return


def _may_be_ids(cells: list[str]) -> bool:
    return len(set(cells)) == len(cells) > 1 and all(re.fullmatch(r"[A-Z]+|\S*\d\S*", cell) for cell in cells)


def _without_repeats(fields: Fields, header: list[str], place: Place) -> Fields:
    first: dict[str | None, int] = {}
    for number, meaning in enumerate(map(_meaning, fields)):
        if not meaning or meaning in SEVERAL or first.setdefault(meaning, number) == number:
            continue
        if meaning not in FIRST_COUNTS:
            problem = f"the columns {header[first[meaning]]!r} and {header[number]!r} both give the {meaning}"
            raise place.error(problem, "Remove or rename one of them.")
        fields[number] = None
    return fields


def _meaning(field: str | None) -> str | None:
    return "name" if field == "term" else field


def _are_ids(cells: list[str], labels: list[str]) -> bool:
    pairs = [(cell, label) for cell, label in zip(cells, labels, strict=True) if cell]
    fitting = sum(
        " " not in cell and (bool(re.search(r"[:\d]", cell)) or squeezed(cell) == squeezed(label))
        for cell, label in pairs
    )
    return 2 * fitting > len(pairs)


def _are_depths(cells: list[str]) -> bool:
    """A "level" may also be a grade, or a depth in metres."""
    depths = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 4]
    return 2 * len(depths) > len(cells) and depths[0] == min(depths) <= 1 and depths[0] + 1 in depths


def _are_paths(cells: list[str], own: set[str]) -> bool:
    """Whether they run through the table's own names or ids, unlike the paths of files."""
    separator = path_separator(cells)
    ends = [cell.strip(separator).rpartition(separator)[2].strip() for cell in cells if cell]
    return separator.startswith(" ") or 2 * sum(end in own for end in ends) > len(ends)


def _role_of_class(fields: Fields) -> str:
    """Beside another column of names, "class" says what each of those belongs to."""
    if list(map(_meaning, fields)).count("name") > 1:
        return "types"
    return "parent" if {"child", "children"} & set(fields) and "parent" not in fields else "name"


def _unused(fields: Fields, columns: Columns) -> set[str]:
    """Fields that would mean something in another kind of table, such as a term's "subject"."""
    meanings, unused = set(map(_meaning, fields)), set()
    has_levels = f"{LEVEL}0" in meanings
    if (has_levels or "name" in meanings) and not {"head", "tail"} <= meanings:
        unused |= {"head", "tail", "child", "title"} | ({"children"} if meanings & _PARENTS else set())
    if has_levels or meanings & {*_PARENTS, "types"} or ("name" not in meanings and meanings & _SUBJECTS):
        return unused | {"depth", "path"}
    if "depth" in fields and not _are_depths(columns[fields.index("depth")]):
        unused.add("depth")
    own = {cell for n, field in enumerate(fields) if field in ("id", "name", "term") for cell in columns[n]}
    if {"name", "path"} <= meanings and not _are_paths(columns[fields.index("path")], own):
        unused.add("path")
    return unused
