"""The --predictions file: answers in the form that the challenge takes."""

from collections.abc import Iterable
from typing import Any

from ontokit.formats.json_rows import TYPINGS
from ontokit.ontology.exact_text import RowId


def submission(
    *,
    extracted: tuple[Iterable[str], Iterable[str]] | None = None,
    typings: Iterable[tuple[RowId | None, str, Iterable[str]]] | None = None,
    taxonomy: Iterable[tuple[str, str]] | None = None,
    relations: Iterable[tuple[str, str, str]] | None = None,
) -> Any:
    """One task's answers as the challenge takes them; several tasks' as one object.

    `extracted` is (terms, types); rows are (id, term, types), (child, parent) and (head, relation, tail).
    A term whose row had no id is answered under its name.

    >>> submission(taxonomy=[("sleet", "precipitation")] * 2)
    [{'parent': 'precipitation', 'child': 'sleet'}]
    """
    parts: dict[str, list[Any]] = {}
    if extracted is not None:
        parts["terms"], parts["types"] = (list(dict.fromkeys(names)) for names in extracted)
    if typings is not None:
        parts["terms" if extracted is None else TYPINGS] = [
            ({"id": term, "term": term} if row_id is None else {"id": row_id}) | {"types": list(types)}
            for row_id, term, types in typings
        ]
    if taxonomy is not None:
        parts["taxonomy"] = [{"parent": parent, "child": child} for child, parent in dict.fromkeys(taxonomy)]
    if relations is not None:
        parts["relations"] = [{"head": h, "relation": r, "tail": t} for h, r, t in dict.fromkeys(relations)]
    return next(iter(parts.values())) if len(parts) == 1 else parts
