"""The --definitions file: a JSON object from name to definition, or a two-column table."""

from collections.abc import Iterator, Mapping
from typing import Any

from ontokit.files import PathLike
from ontokit.formats.json_rows import fields_of
from ontokit.formats.source import Place, checked_name, is_json, read_json, trimmed
from ontokit.formats.table_rows import Fields, table_fields

_SHAPES = 'Give {"name": "definition", ...}, or a table with the columns name and definition.'


def definitions_from(source: PathLike | Mapping[str, str] | None) -> dict[str, str] | None:
    """From a file or a mapping. In one made from a data frame, None or NaN stands for no definition."""
    if isinstance(source, Mapping):
        return {name: text for name, text in source.items() if isinstance(text, str)}
    return None if source is None else read_definitions(source)


def read_definitions(path: PathLike) -> dict[str, str]:
    """Names without a definition are left out; a name with two different ones is refused."""
    found: dict[str, str] = {}
    rows = _json_fields(path) if is_json(path) else table_fields(path, unnamed=("name", "definition"))
    for place, row in rows:
        definition = row.get("definition") or row.get("text") or ""
        if not isinstance(definition, str):
            raise place.error("has a definition that is not text", _SHAPES)
        if definition := trimmed(definition):
            name = checked_name(row.get("name") or row.get("term") or row.get("child"), "name", place)
            if found.setdefault(name, definition) != definition:
                raise place.error(f"defines {name!r} a second time, differently", "Keep one definition.")
    if not found:
        raise Place(path).error("holds no definitions", _SHAPES)
    # Sentences on the left and no sentence on the right: a table without a header, the wrong way round.
    if not is_json(path) and all(
        name.endswith(".") and not text.endswith(".") for name, text in found.items()
    ):
        raise Place(path).error("seems to have its definitions before its names", _SHAPES)
    return found


def _json_fields(path: PathLike) -> Iterator[Fields]:
    value: Any = read_json(path)
    if isinstance(value, dict):
        for name, definition in value.items():
            yield Place(path, repr(name)), {"name": name, "definition": definition}
        return
    for number, row in enumerate(value if isinstance(value, list) else [value], 1):
        place = Place(path, f"row {number}")
        if not isinstance(row, dict):
            raise place.error("is not a name with its definition", _SHAPES)
        yield place, fields_of(row, place)
