"""The user's own pairs of spellings: a JSON object, or a table with one pair a row."""

from collections.abc import Iterator, Mapping

from ontokit.files import PathLike
from ontokit.formats.source import Place, is_json, read_json
from ontokit.formats.tables import header_index, read_sheets
from ontokit.ontology.names import words

_SHAPES = 'Give {"TOC": "total organic carbon", ...}, or a table with one such pair a row.'
_HEADINGS = {"name", "term", "from", "to", "variant", "synonym", "acronym", "abbreviation", "expansion"}
_HEADINGS |= {"short", "long", "short form", "long form", "meaning", "spelling"}


def read_variant_map(source: PathLike | Mapping[str, str] | None) -> list[tuple[str, str]]:
    if source is None or isinstance(source, Mapping):
        return list((source or {}).items())
    pairs = []
    for place, cells in _json_rows(source) if is_json(source) else _table_rows(source):
        if len(cells) != 2 or not all(isinstance(cell, str) and cell.strip() for cell in cells):
            raise place.error("is not a pair of spellings", _SHAPES)
        pairs.append((cells[0], cells[1]))
    return pairs


def _json_rows(path: PathLike) -> Iterator[tuple[Place, list]]:
    pairs = read_json(path)
    if not isinstance(pairs, dict):
        raise Place(path).error("is not a JSON object", _SHAPES)
    return ((Place(path, repr(name)), [name, other]) for name, other in pairs.items())


def _table_rows(path: PathLike) -> Iterator[tuple[Place, list]]:
    for sheet in read_sheets(path, _heading):
        start = header_index(sheet.rows, _heading)
        has_header = start is not None and all(map(_heading, filter(None, sheet.rows[start].cells)))
        for row in sheet.rows[(start or 0) + 1 :] if has_header else sheet.rows:
            yield sheet.at(row), list(filter(None, row.cells))


def _heading(cell: str) -> str | None:
    heading = " ".join(words(cell))
    return heading if heading in _HEADINGS else None
