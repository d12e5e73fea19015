"""Entries from a table that a person keeps, each cell read as its writer meant it.

The header gives each column a field. Cells are then split into names, cleared of placeholders such as "n/a",
and refused where a spreadsheet has garbled them. A DataFrame's records go the same way.
"""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import dropwhile, pairwise, zip_longest
from typing import Any

from ontokit.files import PathLike
from ontokit.formats.dataset import Dataset
from ontokit.formats.entries import Entry
from ontokit.formats.fields import SEVERAL
from ontokit.formats.references import dataset_of
from ontokit.formats.robot_templates import (
    Column,
    conjuncts,
    instruction_row,
    name_by_id,
    template_columns,
    unescaped,
)
from ontokit.formats.table_header import LEVEL, find_header, header_fields, heading_of, is_plain_header
from ontokit.formats.tables import QUOTING_REMEDY, UNCALCULATED, Row, Sheet, cell_text, read_sheets, row_of
from ontokit.formats.text_files import Place, empty, trimmed
from ontokit.formats.trees import arranged
from ontokit.ontology.names import squeezed
from ontokit.progress import say

_ADD_HEADER = (
    "Add a header row with the column name, and any of definition, synonyms, parent and type; "
    "or with parent, child; or with head, relation, tail; or with level 1, level 2 and so on. "
    "Names with commas can go in a .txt file."
)
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NAME\?|REF!|VALUE!|DIV/0!|NUM!|NULL!)")
_DITTO = ('"', "''", "”", "〃")
_PROSE = ("definition", "text", "title")
_PROSE_HEADER = re.compile(r"(?:comment|note|example)s?$", re.IGNORECASE)
_BETWEEN_NAMES = re.compile(r"[|;\n](?![^()]{,200}\))")

_SIGN = re.compile(r"[-–—?]+|(?i:n/a|\((?:n/a|none|unknown)\))")
_WORD = re.compile(r"NA|NaN|NULL|(?i:none|unknown)")
_NOT_YET = re.compile(r"(?i:tb[acd]|to ?do)")
_NEVER_EMPTY = ("name", "term", "child", "head", "relation", "tail", "text", "title", "modelling")
_PROPERTY = re.compile(r"(?:rdf|object|data|datatype|annotation)?property")


def read_table(path: PathLike, dataset: Dataset) -> None:
    """Add the rows of a .csv, .tsv or .xlsx file."""
    dataset.extend(_dataset(table_entries(path, unnamed=("name",)), path))


def read_row_dicts(rows: Iterable[Mapping[Any, Any]], name: str) -> Dataset:
    """Read mappings, such as a DataFrame's records, as the rows of a table whose header is their keys.

    None and NaN are empty cells, and a list holds several names. `name` stands for the file in messages.

    >>> read_row_dicts([{"ID": 1, "Label": "snow"}, {"Label": "firn", "Parent": 1.0}], "the rows").links
    [LinkRow(head='firn', relation=None, tail='snow', id=None)]
    """
    rows = list(rows)
    keys = list(dict.fromkeys(key for row in rows for key in row))
    header = Row(0, [trimmed(str(key)) for key in keys])
    body = [row_of(n, [_as_cell(row.get(key)) for key in keys]) for n, row in enumerate(rows, 1)]
    sheet = Sheet(Place(name), [header, *(row for row in body if row.cells)])
    if len(sheet.rows) == 1:
        raise empty(name)
    if find_header(Sheet(sheet.place, [header])) is None and header.cells != ["path"]:
        raise sheet.place.error(
            f"has no column of names among {', '.join(map(repr, keys))}", "Call one 'name'."
        )
    return _dataset([_under_header(sheet, 0)], name)


def _as_cell(value: object) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str):
        return repr([cell for cell in map(_as_cell, value) if cell])
    return "" if not isinstance(value, str) and str(value) in ("nan", "<NA>", "NaT") else cell_text(value)


def _dataset(sheets: list[list[Entry]], path: PathLike) -> Dataset:
    dataset = dataset_of([entry for entries in sheets for entry in arranged(entries)])
    if dataset.terms and not any(row.types for row in dataset.terms):
        say(f"{path}: read as individuals to type; a table of classes has the column 'name', and no 'type'")
    for (_, name), definitions in dataset.definitions.items():
        if len(set(definitions)) > 1:
            say(f"{path}: the rows for {name!r} differ in their definitions, but are read as one name")
    if with_comma := next(
        (name for names in dataset.synonyms.values() for name in names if ", " in name), None
    ):
        say(f"{path}: {with_comma!r} is read as one synonym; only | and ; part names")
    return dataset


def table_entries(path: PathLike, unnamed: tuple[str, ...]) -> list[list[Entry]]:
    """The rows of each sheet. A table without a header has the `unnamed` columns."""
    sheets = read_sheets(path, heading_of)
    templates = [instruction_row(sheet) for sheet in sheets]
    starts = [
        find_header(sheet) if row is None else row for sheet, row in zip(sheets, templates, strict=True)
    ]
    entries = []
    for sheet, start, template in zip(sheets, starts, templates, strict=True):
        _refuse_swallowed_rows(sheet)
        if start is not None:
            entries.append(_under_header(sheet, start, is_template=template is not None))
        elif any(other is not None for other in starts):
            say(f"{path}: skipped {sheet.place.spot}, which has no header for a column of names")
        elif len(sheets) > 1:
            raise Place(path).error("has several sheets, and none has a header row", _ADD_HEADER)
        else:
            entries.append(_without_header(sheet, unnamed))
    return entries


def _refuse_swallowed_rows(sheet: Sheet) -> None:
    """Two stray quotation marks, such as ditto marks, make one well-formed cell of the rows between them."""
    delimiter = sheet.delimiter
    spanning = [(row, cell) for row in sheet.rows for cell in row.spanning if delimiter]
    for row, cell in spanning:
        is_between_marks = cell[0] in "\n" + delimiter and cell[-1] == delimiter
        if is_between_marks or (delimiter == "\t" and "\t" in cell):
            remedy = f"If it is a ditto mark, write out what it stands for. {QUOTING_REMEDY}"
            raise sheet.at(row).error("has a quotation mark that takes in the rows below it", remedy)


def _under_header(sheet: Sheet, start: int, is_template: bool = False) -> list[Entry]:
    header, path = sheet.rows[start], sheet.place.path
    above = sheet.rows[start - 1].cells if start else []
    # Joining two tables leaves a copy of the header.
    copies = [header.cells, above] if is_template else [header.cells]
    rows = [row for row in sheet.rows[start + 1 :] if row.cells not in copies or len(row.cells) == 1]
    if is_template:
        titles, columns = header.cells, template_columns(above, header.cells)
    else:
        # In a header of two rows, some columns are named only in the upper one.
        is_tall = len(list(filter(None, above))) > 1 and sheet.rows[start - 1].number + 1 == header.number
        titles = [low or high for low, high in zip_longest(header.cells, above * is_tall, fillvalue="")]
        fields = header_fields(titles, rows, sheet.at(header))
        columns = [Column(*pair) for pair in zip(titles, fields, strict=True)]
    if start > is_template:
        number = sheet.rows[start - is_template].number
        say(f"{path}: the header is row {number}; what stands above it is not read")
    elif len(titles) == 1 and not is_plain_header(titles[0]):
        say(f"{path}: {titles[0]!r} is read as the header; if it is a name, put 'name' above it")
    cells = _Cells(columns, rows, is_template)
    if ignored := cells.ignored():
        say(f"{path}: ignored the columns {', '.join(map(repr, ignored))}")
    entries = [entry for row in rows if (entry := cells.entry(row, sheet.at(row)))]
    if cleared := sorted({cell for field, cell in cells.placeholders if field}):
        say(f"{path}: read {', '.join(map(repr, cleared))} as empty; a class so named needs its own row")
    if is_template:
        name_by_id(entries)
    return _without_kinds(entries, is_template)


class _Cells:
    """Reads the rows under one header."""

    def __init__(self, columns: list[Column], rows: Sequence[Row], is_template: bool) -> None:
        self.columns, self.is_template = columns, is_template
        self.fields = [column.field for column in columns]
        self.blank: dict[str, Any] = dict.fromkeys(filter(None, self.fields))
        self.levels = sorted((f for f in self.fields if f and f.startswith(LEVEL)), key=lambda f: (len(f), f))
        self.has_entities = bool(self.levels) or bool(
            {"name", "term", "child", "path", "iri"} & {*self.fields}
        )
        self.has_entities |= is_template
        self.name_column = next((n for n, field in enumerate(self.fields) if field in ("name", "term")), None)
        self.placeholders = _placeholders(rows, self.fields)
        # To a curator, a "term" is a class.
        self.is_term_a_class = "types" not in self.fields and {*self.fields} - {None} != {"id", "term"}

    def ignored(self) -> list[str]:
        """An entity's other columns are not among these: the ontology may have a relation of that name."""
        unread = ("unread",) if self.has_entities else ("unread", None)
        return [column.title for column in self.columns if column.title and column.field in unread]

    def entry(self, row: Row, place: Place) -> Entry | None:
        if len(row.cells) > len(self.columns):
            raise place.error(
                f"has {len(row.cells)} cells, but the header has {len(self.columns)}",
                "Name every column, and put quotation marks around a cell that holds the delimiter.",
            )
        values = self.blank.copy()
        others: dict[str, list[str]] = defaultdict(list)
        for column, cell in zip(self.columns, row.cells, strict=False):
            if not cell or (column.field, cell) in self.placeholders or column.field == "unread":
                continue
            if column.field:
                self._add(values, column, unescaped(cell) if self.is_template else cell, place)
            elif self.has_entities and column.title:
                parts = [cell] if _PROSE_HEADER.search(column.title) else _several(cell)
                others[column.title] += [" ".join(part.split()) for part in parts]
        # Ids are often filled in ahead of their rows.
        ids = ("id",) if self.name_column is None else ("id", "iri")
        if not any(value for field, value in values.items() if field not in ids):
            return None
        if values.get("class type") not in (None, "subclass"):
            raise place.error(
                f"has the CLASS_TYPE {values['class type']!r}", "State that axiom in the ontology."
            )
        values["links"] = values.get("links") or []
        if others:
            values["others"] = others
        return Entry(place, self._with_name(values, row))

    def _add(self, values: dict[str, Any], column: Column, cell: str, place: Place) -> None:
        field = str(column.field)
        if field not in SEVERAL and field != "links":
            values[field] = _value(field, cell, place)
            return
        if field == "parent" and "child" in self.fields:  # in a table of edges, a cell is one whole name
            values[field] = [*(values[field] or ()), _value(field, cell, place)]
            return
        parts = (
            filter(None, map(trimmed, cell.split(column.separator))) if column.separator else _several(cell)
        )
        for part in (_value(field, part, place) for part in parts):
            may_be_expression = field in ("parent", "links") or (field == "types" and self.is_template)
            for relation, name in conjuncts(part, place) if may_be_expression else [(None, part)]:
                if relation and field != "parent":
                    raise place.error(
                        f"has the class expression {part!r}, which rows cannot hold", "Write a name or an id."
                    )
                key = "links" if relation or column.relation else field
                values[key] = values.get(key) or []
                values[key].append((relation or column.relation, name) if key == "links" else name)

    def _with_name(self, values: dict[str, Any], row: Row) -> dict[str, Any]:
        if "term" in values and self.is_term_a_class:
            values["name"] = values.pop("term")
        if self.levels:
            values["levels"] = [values.pop(field) or "" for field in self.levels]
            values["is name last"] = (self.name_column or 0) > self.fields.index(self.levels[-1])
        elif (
            self.name_column is None and values.keys() & {"path", "iri"} and not values.keys() & _NEVER_EMPTY
        ):
            values["name"] = None if "path" in values else values["iri"]
        if row.indents and self.name_column is not None and self.name_column < len(row.indents):
            values["indent"] = row.indents[self.name_column]
        return values


def _without_kinds(entries: list[Entry], is_template: bool) -> list[Entry]:
    """Take out the types that only say what kind of entity a row is, as in a ROBOT template."""
    types = {name: squeezed(name) for entry in entries for name in entry.fields.get("types") or ()}
    kinds = {
        name
        for name, kind in types.items()
        if kind in ("class", "individual", "namedindividual") or _PROPERTY.fullmatch(kind)
    }
    if not (
        is_template
        or ("class" in types.values() and (kinds == types.keys() or "parent" in entries[0].fields))
    ):
        return entries
    kept = []
    for entry in entries:
        row = entry.fields
        stated = [types[name] for name in row.get("types") or () if name in kinds]
        if any(map(_PROPERTY.fullmatch, stated)):
            say(f"{entry.place}: skipped, as it declares a property")
            continue
        if "term" in row:
            row["name"] = row.pop("term")
        if others := [name for name in row.pop("types", None) or () if name not in kinds]:
            row["types"] = others
        elif stated and "class" not in stated:
            row["term"] = row.pop("name", None)
            if not row.get("parent"):
                row.pop("parent", None)
        kept.append(entry)
    if kinds and not is_template:
        say(f"{entries[0].place.path}: the names whose type is 'class' are read as classes")
    return kept


def _without_header(sheet: Sheet, unnamed: tuple[str, ...]) -> list[Entry]:
    rows = list(dropwhile(lambda row: row.cells[0].startswith("# "), sheet.rows))
    offsets = [next(n for n, cell in enumerate(row.cells) if cell) for row in rows]
    margin = min(offsets, default=0)
    is_staircase = len(set(offsets)) > 1 and [len(row.cells) - 1 for row in rows] == offsets
    is_staircase &= len(unnamed) == 1
    entries = []
    for row, offset in zip(rows, offsets, strict=True):
        first, place = offset if is_staircase else margin, sheet.at(row)
        if len(cells := row.cells[first:]) > len(unnamed):
            problem = f"has {len(cells)} columns, and no header that says which holds the names"
            raise place.error(problem, _ADD_HEADER)
        values: dict[str, Any] = {f: _value(f, cell, place) for f, cell in zip(unnamed, cells, strict=False)}
        if is_staircase:
            values["levels"] = [*row.cells[margin:-1], values.pop("name")]
        entries.append(Entry(place, values | {"indent": sum(row.indents[first : first + 1])}))
    gaps = [row for row, following in pairwise(rows) if following.number > row.number + 1]
    if len(rows) > 3 and gaps == rows[:1] and len(rows[0].cells) == margin + 1:
        raise sheet.at(rows[0]).error(
            f"{rows[0].cells[margin]!r} may be a title or the first {unnamed[0]}",
            f"Put the header {unnamed[0]!r} directly above the first {unnamed[0]}.",
        )
    if rows:
        say(f"{sheet.place.path}: no header row, so the first {unnamed[0]} is {rows[0].cells[offsets[0]]!r}")
    return entries


def _value(field: str, cell: str, place: Place) -> str:
    if cell == UNCALCULATED:
        remedy = (
            "Open the workbook in a spreadsheet program and save it, so that its formulas are calculated."
        )
        raise place.error("holds a formula that was saved without its value", remedy)
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise place.error(f"holds the spreadsheet error {cell}", "Type the value in again, as text.")
    if cell in _DITTO and field not in ("name", "term", "synonyms"):  # " is also the sign for an inch
        raise place.error("holds a ditto mark", "Write out what it stands for.")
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
    if cell[:1] == "[" and re.fullmatch(r"""\[\s*(["'].*["'])?\s*\]""", cell):  # as pandas writes a list
        try:
            return [str(value) for value in ast.literal_eval(cell)]
        except (ValueError, SyntaxError):
            return [cell]
    return [part for part in map(trimmed, _BETWEEN_NAMES.split(cell)) if part]


def _placeholders(rows: Sequence[Row], fields: Sequence[str | None]) -> set[tuple[str | None, str]]:
    """Each field with a cell that only says that there is nothing to say."""
    columns: dict[str | None, Counter[str]] = defaultdict(Counter)
    for number, field in enumerate(fields):
        columns[field].update(row.cells[number] if number < len(row.cells) else "" for row in rows)
    names = {*columns["name"], *columns["term"], *columns["child"]}

    def is_placeholder(field: str | None, cell: str) -> bool:
        if _SIGN.fullmatch(cell) or (
            field is None and (cell == UNCALCULATED or _SPREADSHEET_ERROR.fullmatch(cell))
        ):
            return True
        if field and field.endswith("synonyms"):
            # NA is also noradrenaline, and TBC tuberculosis. A filler would fill the other gaps too.
            return bool(_WORD.fullmatch(cell)) and (columns[field][cell] > 1 or not columns[field][""])
        if not (_WORD.fullmatch(cell) or _NOT_YET.fullmatch(cell)):
            return False
        if field in ("id", "parent id"):
            return columns["id"][cell] != 1
        return field == "definition" or cell not in names

    optional = [field for field in set(fields) if field not in _NEVER_EMPTY]
    return {(field, cell) for field in optional for cell in columns[field] if is_placeholder(field, cell)}
