"""The --relations file: relation names, each optionally with how it is modelled."""

import re
from pathlib import Path

from ontokit.formats.fields import is_modelling
from ontokit.formats.json_rows import add_relation, read_json_rows
from ontokit.formats.rows import Lists
from ontokit.formats.source import Place, is_json, read_json, read_lines, trimmed
from ontokit.formats.table_rows import table_fields
from ontokit.formats.tables import is_table
from ontokit.ontology.names import squeezed

_LAST_PART = re.compile(r"(.+)(\t|:\s|=|,|;)(.+)")
_LISTING_KEYS = {"relations", "relationnames"}


def read_relations(path: Path, lists: Lists) -> None:
    if is_table(path):
        for place, row in table_fields(path, unnamed=("relation", "modelling")):
            name = row.get("relation") or row.get("name") or row.get("term")
            add_relation(lists, name, row.get("modelling") or next(iter(row.get("types") or ()), None), place)
    elif is_json(path):
        _read_json(path, lists)
    else:
        for number, line in read_lines(path):
            parts, place = _LAST_PART.fullmatch(line), Place(path, f"line {number}")
            # A name may hold a comma, but hardly a tab, colon or equals sign.
            if parts and (parts[2] not in ",;" or is_modelling(parts[3])):
                add_relation(lists, trimmed(parts[1]), trimmed(parts[3]), place)
            else:
                add_relation(lists, line, None, place)


def _read_json(path: Path, lists: Lists) -> None:
    value = read_json(path)
    if isinstance(value, dict) and not _LISTING_KEYS & set(map(squeezed, value)):
        for name, way in value.items():
            add_relation(lists, name, way, Place(path, repr(name)))
        return
    found = Lists()
    read_json_rows(path, found)
    bare = [] if isinstance(value, dict) else [row.name for row in found.classes]
    used = sorted({row.relation for row in found.links if row.relation})
    lists.relation_names += [*found.relation_names, *bare, *used]
    lists.modelling |= found.modelling
