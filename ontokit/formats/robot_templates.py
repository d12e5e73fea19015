"""ROBOT templates as input (https://robot.obolibrary.org/template), and class expressions in parent cells.

A template's second row says what each column means, whatever its header. Of Manchester syntax, rows can
hold `A and (R some B)`; any other expression is refused, so that it never becomes a class's name.
"""

import re
from typing import NamedTuple

from ontokit.formats.entries import CURIE, IRI, Entry
from ontokit.formats.fields import ANNOTATIONS, field_of
from ontokit.formats.table_header import column_of
from ontokit.formats.tables import HEADER_WITHIN, Sheet
from ontokit.formats.text_files import Place, checked_name
from ontokit.ontology.names import local_name

_INSTRUCTION = re.compile(r"[A-Z_]{2,}(?: SPLIT=.+)?|>*(?:A[LTI]?|[SED][CPI]|TI|[ICP][IP]?) .+")
_KEYWORDS = {"ID": "id", "LABEL": "name", "TYPE": "types", "CLASS_TYPE": "class type"}
_KEYWORDS |= {"TI %": "types", "SC %": "parent", "C %": "parent"}
_OPERAND = r"(?:'(?:\\.|[^'\\])+'|<[^<>\s]+>|[^\s()']+)"
_OPERATOR = r"(?:and|or|that|some|only|value|(?:min|max|exactly) \d+)"
_NEGATED = rf"(?:not[\s(]++)?{_OPERAND}"
_EXPRESSION = re.compile(rf"[\s(]*+{_NEGATED}(?:[\s)]++{_OPERATOR}[\s(]++{_NEGATED})*+[\s)]*")
_CONJUNCT = re.compile(rf"\(?\s*(?:({_OPERAND})\s+some\s+)?({_OPERAND})\s*\)?(?:\s+(?:and|that)\s+|$)")


class Column(NamedTuple):
    title: str
    field: str | None  # None: its cells are kept under the title
    relation: str | None = None  # of the field "links"
    separator: str | None = None  # between several values, where it is not the usual


def instruction_row(sheet: Sheet) -> int | None:
    """Which row holds a template's instructions, if this is one."""
    for index, row in enumerate(sheet.rows[:HEADER_WITHIN]):
        cells = list(filter(None, row.cells))
        keywords, given = {"ID", "LABEL"}.intersection(cells), list(filter(_INSTRUCTION.fullmatch, cells))
        # "ID, LABEL" alone is a plain header, unless it stands under one.
        is_under_header = index > 0 and len(sheet.rows[index - 1].cells) >= len(row.cells)
        is_certain = any(re.search(r"%|\w:\w", cell) for cell in given) or (
            len(keywords) > 1 and is_under_header
        )
        if keywords and is_certain and 2 * len(given) > len(cells):
            return index
    return None


def template_columns(header: list[str], instructions: list[str]) -> list[Column]:
    """A column without an instruction is read by its header, if no other has that field."""
    columns: list[Column] = []
    annotated = None  # the field that a ">A" column is about
    for number in range(max(len(header), len(instructions))):
        given, _, separator = "".join(instructions[number : number + 1]).partition(" SPLIT=")
        title = "".join(header[number : number + 1]) or given
        if given.startswith(">"):
            column = Column(
                title, "definition sources" if annotated == "definition" and _is_source(given) else None
            )
        else:
            column = _column(title, given)
            annotated = column.field
        if column.field == "name" and any(other.field == "name" for other in columns):
            column = Column(title, None)  # a label in another language
        columns.append(column._replace(separator=separator or None))
    for number, column in enumerate(columns):
        field = column_of(column.title)
        field = "name" if field == "term" else field
        is_free = field in ("name", "parent", *ANNOTATIONS) and all(other.field != field for other in columns)
        if is_free and not any(instructions[number : number + 1]):
            columns[number] = column._replace(field=field)
    return columns


def _is_source(instruction: str) -> bool:
    return bool(re.search("xref|cross.reference|source|IAO.0000119", instruction, re.IGNORECASE))


def _column(title: str, instruction: str) -> Column:
    kind, _, rest = instruction.partition(" ")
    if instruction in _KEYWORDS:
        return Column(title, _KEYWORDS[instruction])
    if instruction == "DC %":
        return Column(title, "links", "disjointWith")
    if kind in ("SC", "C") and (found := re.fullmatch(r"\(?(.+?) some \(?%\)?\)?", rest)):
        return Column(title, "links", unquoted(found[1]))
    if kind == "I":
        return Column(title, "links", unquoted(rest))
    if kind in ("A", "AL", "AT", "AI"):
        annotation = unquoted(re.split(r"@|\^\^", rest)[0])
        fields = [
            field_of(local_name(annotation) if IRI.fullmatch(annotation) else annotation),
            column_of(title),
        ]
        wanted = ("name", *ANNOTATIONS) if fields[0] == "name" else ANNOTATIONS
        return Column(title, next((field for field in fields if field in wanted), None))
    return Column(title, "unread")


def name_by_id(entries: list[Entry]) -> None:
    """A row without a label says more about the entity with its id: another row's, or else the ontology's."""
    rows = [entry.fields for entry in entries]
    names = {row.get("id"): row["name"] for row in rows if row.get("name")}
    for row in rows:
        if not row.get("name") and (given := row.get("id")):
            if given in names:
                row["name"] = names[given]
            elif CURIE.fullmatch(given) or IRI.fullmatch(given):
                row |= {"name": given, "id": None, "is reference": True}


def unescaped(cell: str) -> str:
    """ROBOT takes a backslash for an escape. Before an apostrophe it is left for `unquoted`."""
    return re.sub(r"\\([\\=+\-@])", r"\1", cell)


def unquoted(operand: str) -> str:
    if re.fullmatch(r"'(?:\\.|[^'\\])+'|<[^<>\s]+>", operand):
        return re.sub(r"\\(.)", r"\1", operand[1:-1])
    return operand


def conjuncts(cell: str, place: Place) -> list[tuple[str | None, str]]:
    """The relation, or None for a parent, and the class of each part of a cell.

    >>> conjuncts("'band saw' and ('part of' some TL:01)", Place("a.tsv"))
    [(None, 'band saw'), ('part of', 'TL:01')]
    >>> conjuncts("read only memory", Place("a.tsv"))
    [(None, 'read only memory')]
    """
    operands = (
        re.findall(_OPERAND, cell)
        if " " in checked_name(cell, "parent", place) and _EXPRESSION.fullmatch(cell)
        else []
    )
    is_bracketed = len(operands) > 1 and cell[0] + cell[-1] == "()"  # as ROBOT asks of an expression
    if not is_bracketed and not any(
        word == "some" or word != unquoted(word) or CURIE.fullmatch(word) for word in operands
    ):
        return [(None, unquoted(cell))]
    inner = cell[1:-1] if is_bracketed and cell.count("(") == 1 else cell
    parts = list(_CONJUNCT.finditer(inner))
    if "".join(part[0] for part in parts) != inner or any(p[0].count("(") != p[0].count(")") for p in parts):
        remedy = "Write a name, an id, or the form A and (R some B); state anything else in the ontology."
        raise place.error(f"has the class expression {cell!r}, which rows cannot hold", remedy)
    return [(part[1] and unquoted(part[1]), unquoted(part[2])) for part in parts]
