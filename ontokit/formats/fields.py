"""What a column or a JSON key means, and what a row with those fields says."""

import difflib
import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from typing import Any

from ontokit.formats.rows import ClassRow, DocumentRow, LinkRow, Lists, TermRow
from ontokit.formats.source import Place, checked_name, trimmed
from ontokit.ontology.exact_text import RowId
from ontokit.ontology.modelling import Modelling
from ontokit.ontology.names import Kind, squeezed, words

_SPELLINGS = {
    "id": "id identifier termid rowid classid docid documentid",
    "term": "term individual instance",
    "name": "name label preflabel class classes concept",
    "types": "type instanceof rdftype",
    "parent": "parent parentclass parentterm superclass superclasses subclassof broader broaderterm isa",
    "parent id": "parentid parentiri parenturi parentcurie parenttermid parentclassid superclassid",
    "child": "child children childclass childterm subclass subclasses",
    "head": "head subject",
    "relation": "relation relationship predicate",
    "tail": "tail object",
    "definition": "definition def description textdefinition textualdefinition",
    "synonyms": "synonym exactsynonym altlabel alternativelabel alternativeterm alias aliases",
    "text": "text",
    "title": "title",
    "modelling": "modelling modeling model modelledas modeledas as how",
}
_FIELDS = {spelling: field for field, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_FILLERS = {"new", "preferred", "proposed", "suggested", "optional", "required", "s", "rdfs", "skos"}
_WAYS = {squeezed(way): way for way in Modelling} | {
    "property": Modelling.PROPERTY,
    "some": Modelling.PROPERTY,
    "restriction": Modelling.PROPERTY,
    "existential": Modelling.PROPERTY,
    "annotationproperty": Modelling.ANNOTATION,
}

SEVERAL = ("types", "parent", "parent id", "synonyms")  # fields that may hold a list
_SHAPES = (
    "Rows are {id, term, types}, {parent, child}, {head, relation, tail}, {name} or {id, title, text}; "
    "see docs/inputs.md."
)


@lru_cache(maxsize=4096)
def field_of(key: str) -> str | None:
    """
    >>> [field_of(key) for key in ("ID", "Parent class", "Synonym(s)", "New term name", "notes")]
    ['id', 'parent', 'synonyms', 'term', None]
    """
    parts = [word for word in words(key[:80]) if word not in _FILLERS]
    if len(parts) > 1 and parts[-1] in ("name", "names", "label", "labels"):
        return _spelled(parts) or _spelled(parts[:-1])
    numbered = _spelled([re.sub(r"\d+$", "", "".join(parts))])
    return _spelled(parts) or (numbered if numbered in SEVERAL else None)


def _spelled(parts: list[str]) -> str | None:
    joined = "".join(parts)
    return _FIELDS.get(joined) or _FIELDS.get(joined.removesuffix("s"))


@lru_cache(maxsize=4096)
def misspelled(key: str) -> str | None:
    """The field that an unknown key is a slip for. To ignore it would turn examples into questions."""
    close = difflib.get_close_matches(squeezed(key), ("types", "parent", "definition", "synonyms"), 1, 0.8)
    return close[0] if close and not squeezed(key).startswith(close[0]) else None


def refuse_slips(unknown: Collection[str], present: Collection[str | None], place: Place) -> None:
    for key in unknown:
        if (meant := misspelled(key)) and meant not in present:
            raise place.error(f"has {key!r}, which looks like a slip for {meant!r}", "Correct or rename it.")


def is_modelling(way: str) -> bool:
    return squeezed(way) in _WAYS


def modelling_named(way: object, place: Place) -> Modelling:
    if found := _WAYS.get(squeezed(str(way))):
        return found
    raise place.error(f"{way!r} is not a way to model a relation", f"Use one of: {', '.join(Modelling)}.")


def add_row(lists: Lists, row: Mapping[str, Any], place: Place) -> None:
    """Add what `row`, keyed by field, says."""
    row_id = _row_id(row.get("id"), place)

    def name(field: str) -> str:
        if field not in row:
            raise place.error(f"has no {field!r}", _SHAPES)
        return checked_name(row[field], field, place)

    if "head" in row or "tail" in row:
        subject = Kind.CLASS, name("head")
        lists.links.append(LinkRow(subject[1], name("relation"), name("tail"), row_id))
    elif "child" in row:
        subject = Kind.CLASS, name("child")
        if "parent" not in row:
            raise place.error("has no 'parent'", _SHAPES)
        _add_class(lists, subject[1], _names(row, "parent", place), row_id)
    elif "term" in row or "name" in row:
        given = name("term" if "term" in row else "name")
        parents, types = _names(row, "parent", place), _names(row, "types", place)
        if parents and types:
            remedy = "A class has parents and a term has types: keep one of the two."
            raise place.error(f"gives {given!r} both a parent and a type", remedy)
        if types or ("parent" not in row and ("term" in row or "types" in row)):
            subject = Kind.INDIVIDUAL, given
            lists.terms.append(TermRow(given, None if row.get("types") is None else tuple(types), row_id))
        else:
            subject = Kind.CLASS, given
            _add_class(lists, given, parents, row_id)
    elif "text" in row:
        title = None if row.get("title") is None else str(row["title"])
        if not isinstance(row["text"], str):
            raise place.error("has a 'text' that is not text", "Give the document as one string.")
        lists.documents.append(DocumentRow(row["text"], title, row_id))
        return
    else:
        lacking = {"parent": "child", "relation": "head", "types": "term", "title": "text"}
        wanted = next((lacking[field] for field in lacking if field in row), "term")
        raise place.error(f"has no {wanted!r}", _SHAPES)
    if definitions := _texts(row, "definition", place):
        lists.definitions.setdefault(subject, []).extend(definitions)
    if synonyms := _names(row, "synonyms", place):
        lists.synonyms.setdefault(subject, []).extend(synonyms)


def _add_class(lists: Lists, name: str, parents: list[str], row_id: RowId | None) -> None:
    lists.links += [LinkRow(name, None, parent, row_id) for parent in parents]
    if not parents:
        lists.classes.append(ClassRow(name, row_id))


def _row_id(value: object, place: Place) -> RowId | None:
    if value is None or value == "":
        return None
    return value if type(value) is int else checked_name(value, "id", place)


def _values(row: Mapping[str, Any], field: str) -> list[Any]:
    found = row.get(field)
    if found is None:
        return []
    values = found if isinstance(found, list) else [found]
    return [value for value in values if not isinstance(value, str) or trimmed(value)]


def _names(row: Mapping[str, Any], field: str, place: Place) -> list[str]:
    return [checked_name(value, field, place) for value in _values(row, field)]


def _texts(row: Mapping[str, Any], field: str, place: Place) -> list[str]:
    return [v if isinstance(v, str) else checked_name(v, field, place) for v in _values(row, field)]
