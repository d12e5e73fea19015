"""One row, keyed by field, and what it adds to a Dataset: a class, a term, a link or a document."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ontokit.formats.dataset import ClassRow, Dataset, Details, DocumentRow, Entity, LinkRow, TermRow
from ontokit.formats.fields import SCOPED_SYNONYMS
from ontokit.formats.text_files import Place, checked_name, trimmed
from ontokit.ontology.exact_text import RowId
from ontokit.ontology.names import Kind

IRI = re.compile(r'(?:https?://|urn:)[^\x00-\x20<>"{}|\\^`]+')
CURIE = re.compile(r"[A-Za-z][\w.-]*:\w[\w.-]*")

_LINKING_FIELDS = {"id", "name", "term", "types", "parent", "child", "head", "relation", "tail"}
_DETAIL_FIELDS = {
    "iri",
    "is reference",
    "definition sources",
    *SCOPED_SYNONYMS,
    "namespace",
    "creators",
    "others",
}
_SHAPES = (
    "Rows are {id, term, types}, {parent, child}, {head, relation, tail}, {name} or {id, title, text}; "
    "see docs/inputs.md."
)


@dataclass(eq=False, slots=True)
class Entry:
    """A row by field, in any layout.

    Readers add three fields that are no column's: "links" (pairs of a relation and a name), "others" (the
    cells of unknown columns, by header) and "is reference" (the name is the id of an existing entity).
    """

    place: Place
    fields: dict[str, Any]
    in_tree: bool = False  # whether where it stands says what it is
    above: "Entry | None" = None  # its parent there, which comes earlier


def add_row(dataset: Dataset, row: Mapping[str, Any], place: Place) -> None:
    """Add what `row` says, taking each name as it stands."""
    row_id = _row_id(row.get("id"), place)

    def name(field: str) -> str:
        if field not in row:
            raise place.error(f"has no {field!r}", _SHAPES)
        return checked_name(row[field], field, place)

    if "head" in row or "tail" in row:
        subject, ends = (Kind.CLASS, name("head")), [name("tail")]
        dataset.links.append(LinkRow(subject[1], name("relation"), ends[0], row_id))
    elif "child" in row:
        subject, ends = (Kind.CLASS, name("child")), names_in(row, "parent", place)
        if "parent" not in row:
            raise place.error("has no 'parent'", _SHAPES)
        _add_class(dataset, subject[1], ends, row_id)
    elif "term" in row or "name" in row:
        given = name("term" if "term" in row else "name")
        parents, types = names_in(row, "parent", place), names_in(row, "types", place)
        if parents and types:
            remedy = "A class has parents and a term has types: keep one of the two."
            raise place.error(f"gives {given!r} both a parent and a type", remedy)
        if types or ("parent" not in row and ("term" in row or "types" in row)):
            subject, ends = (Kind.INDIVIDUAL, given), types
            dataset.terms.append(TermRow(given, None if row.get("types") is None else tuple(types), row_id))
        else:
            subject, ends = (Kind.CLASS, given), parents
            _add_class(dataset, given, parents, row_id)
    elif "text" in row:
        title = None if row.get("title") is None else str(row["title"])
        if not isinstance(row["text"], str):
            raise place.error("has a 'text' that is not text", "Give the document as one string.")
        dataset.documents.append(DocumentRow(row["text"], title, row_id))
        return
    else:
        lacking = {"parent": "child", "relation": "head", "types": "term", "title": "text"}
        wanted = next((lacking[field] for field in lacking if field in row), "term")
        raise place.error(f"has no {wanted!r}", _SHAPES)
    for mentioned in (subject[1], *ends):
        dataset.places.setdefault(mentioned, place)
    if not _LINKING_FIELDS.issuperset(row):
        _describe(dataset, subject, row, place)


def _describe(dataset: Dataset, subject: Entity, row: Mapping[str, Any], place: Place) -> None:
    texts = _values(row, "definition")
    if texts := [
        text if isinstance(text, str) else checked_name(text, "definition", place) for text in texts
    ]:
        dataset.definitions.setdefault(subject, []).extend(texts)
    if synonyms := names_in(row, "synonyms", place):
        dataset.synonyms.setdefault(subject, []).extend(synonyms)
    if _DETAIL_FIELDS.isdisjoint(row):
        return
    details = Details(
        iri=_iri(row, place),
        is_reference=bool(row.get("is reference")),
        definition_sources=names_in(row, "definition sources", place),
        scoped_synonyms=[
            (scope, text) for field, scope in SCOPED_SYNONYMS.items() for text in names_in(row, field, place)
        ],
        namespace=next(iter(names_in(row, "namespace", place)), None),
        creators=names_in(row, "creators", place),
        columns=row.get("others") or {},
    )
    if details != Details():
        dataset.describe(*subject).update(details)


def _iri(row: Mapping[str, Any], place: Place) -> str | None:
    for iri in names_in(row, "iri", place):
        if not (IRI.fullmatch(iri) or CURIE.fullmatch(iri)):
            raise place.error(f"has {iri!r} as its IRI", "Write a whole IRI or a CURIE, without spaces.")
        return iri
    return None


def _add_class(dataset: Dataset, name: str, parents: list[str], row_id: RowId | None) -> None:
    dataset.links += [LinkRow(name, None, parent, row_id) for parent in parents]
    if not parents:
        dataset.classes.append(ClassRow(name, row_id))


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


def names_in(row: Mapping[str, Any], field: str, place: Place) -> list[str]:
    if row.get(field) is None:
        return []
    return [checked_name(value, field, place) for value in _values(row, field)]
