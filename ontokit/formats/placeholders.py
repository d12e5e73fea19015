"""Cells that only say that there is nothing to say, told from names that look the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import zip_longest

from ontokit.formats.tables import Row

_SIGN = re.compile(r"[-–—?]+|(?i:n/a|\((?:n/a|none|unknown)\))")
_WORD = re.compile(r"NA|NaN|NULL|(?i:none|unknown)")
_NOT_YET = re.compile(r"(?i:tb[acd]|to ?do)")
_OPTIONAL = ("id", "definition", "parent", "parent id", "types", "synonyms")


def placeholders_in(rows: Sequence[Row], fields: Sequence[str | None]) -> set[tuple[str, str]]:
    """Each field with a cell that stands for nothing in it."""
    columns: dict[str | None, Counter[str]] = defaultdict(Counter)
    for row in rows:
        for field, cell in zip_longest(fields, row.cells, fillvalue=""):
            columns[field][cell] += 1
    names = {*columns["name"], *columns["term"], *columns["child"]}

    def is_placeholder(field: str, cell: str) -> bool:
        if _SIGN.fullmatch(cell):
            return True
        if field == "synonyms":
            # NA is also noradrenaline, and TBC tuberculosis. A filler would fill the other gaps too.
            return bool(_WORD.fullmatch(cell)) and (columns[field][cell] > 1 or not columns[field][""])
        if not (_WORD.fullmatch(cell) or _NOT_YET.fullmatch(cell)):
            return False
        if field in ("id", "parent id"):
            return columns["id"][cell] != 1
        return field == "definition" or cell not in names

    return {(field, cell) for field in _OPTIONAL for cell in columns[field] if is_placeholder(field, cell)}
