"""Which rows of a file are one class, and which class a cell refers to.

Whatever its layout, a file is first read as entries that give their parent by a name, by an id, or as the
entry above them in a tree. Each entry's identity is its name together with its id, or else with its place in
the tree. Each reference leads to one identity, or to none (it is left for the ontology), or is refused.
Namesakes enter the Dataset as "file (3)" and "file (4)", and both keep "file" as their label.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

from ontokit.formats.dataset import Dataset
from ontokit.formats.entries import CURIE, IRI, Entry, add_row, names_in
from ontokit.formats.text_files import Place, checked_name
from ontokit.ontology.exact_text import RowId
from ontokit.ontology.names import Kind, local_name, spaced
from ontokit.progress import say

Found = dict[str, Place]  # classes, each with its first row

_OBO = "http://purl.obolibrary.org/obo/"
_OBO_ID = re.compile(r"[A-Za-z]\w*:\d{5,}")
_NUMBER = re.compile(r"[\d.]+")
_NO_PARENT = ("0", "-1")  # as databases mark a root


def dataset_of(entries: Sequence[Entry]) -> Dataset:
    """The rows of one file, with ids, namesakes and places in a tree resolved."""
    dataset = Dataset()
    classes = _Classes([entry for entry in entries if is_class(entry.fields)], dataset)
    for entry in entries:
        row, place = dict(entry.fields), entry.place
        if entry in classes.names:
            name = row["name"] = classes.names[entry]
            row |= {"id": classes.ids[name], "parent": classes.parents(entry)}
            if not row.get("iri") and IRI.fullmatch(str(row["id"])):
                row["iri"] = row["id"]
        else:
            classes.resolve_ends(row, place)
        for child in names_in(row, "children", place):
            for parent in [row["name"]] if entry in classes.names else names_in(row, "parent", place):
                add_row(dataset, {"child": classes.meant(child, place), "parent": parent}, place)
        if row.keys() & {"name", "term"} or "children" not in row:
            add_row(dataset, row, place)
        for relation, tail in row.get("links", ()):
            link = {"head": row.get("name") or row.get("term"), "relation": relation}
            add_row(dataset, link | {"tail": classes.meant(tail, place)}, place)
            dataset.stated_relations.add(relation)
            if CURIE.fullmatch(relation) or IRI.fullmatch(relation):
                dataset.describe(Kind.RELATION, relation).is_reference = True
                dataset.places.setdefault(relation, place)
    for details in dataset.details.values():
        for cells in details.columns.values():  # any of them may turn out to be a relation
            cells[:] = map(classes.name_with_id, cells)
    if any(entry.fields.get("children") for entry in entries):
        placed = {row.head for row in dataset.links if row.relation is None}
        dataset.classes = [row for row in dataset.classes if row.name not in placed or row.id is not None]
    # A row that was pasted twice says nothing more.
    dataset.classes, dataset.links = list(dict.fromkeys(dataset.classes)), list(dict.fromkeys(dataset.links))
    _keep_iris(dataset)
    return dataset


def is_class(row: Mapping[str, Any]) -> bool:
    is_term = row.get("types") or ("types" in row and not row.keys() & {"parent", "parent id"})
    return "name" in row and not is_term and not row.keys() & {"head", "tail", "child"}


def _id_key(given: str) -> str:
    """One spelling for an id: pandas writes 1 as 1.0 in a column with gaps, and OBO has TL:1 and TL_1."""
    whole = given.removesuffix(".0")
    return whole if whole.lstrip("-").isdecimal() else given.removeprefix(_OBO).replace(":", "_")


def _shape(given: str) -> str:
    """What ids of one kind have in common, such as T.1 and T.2.3."""
    return _NUMBER.sub("0", _id_key(given))


class _Classes:
    """The classes that have rows of their own in one file, and which of them a cell means."""

    def __init__(self, entries: list[Entry], dataset: Dataset) -> None:
        self.dataset = dataset
        self.names: dict[Entry, str] = {}  # as the Dataset has them
        self.ids: dict[str, RowId | None] = {}
        self.by_label: dict[str, Found] = defaultdict(dict)
        self.by_id: dict[str, Found] = defaultdict(dict)
        self.by_id_key: dict[str, Found] = defaultdict(dict)  # second, since 1 and 1.0 may be two ids
        self.by_lower_case: dict[str, list[str]] = defaultdict(list)
        entities = _identities(entries)
        uses = Counter(entities.keys())
        for label, groups in entities.items():
            self.by_lower_case[label.lower()].append(label)
            for group in groups:
                self._add(self._namesake(label, group, uses) if len(groups) > 1 else label, label, group)
            if len(groups) > 1:
                found = f"{label!r} is read as {len(groups)} classes ({_spots(self.by_label[label])})"
                say(f"{entries[0].place.path}: {found}; if they are one, give them the same id")
        for alike in self.by_lower_case.values() if any(entry.in_tree for entry in entries) else ():
            if len(alike) > 1:  # an ancestor is often typed anew in each row
                places = {label: next(iter(self.by_label[label].values())) for label in alike}
                say(
                    f"{entries[0].place.path}: {alike} differ only in case, but stay apart ({_spots(places)})"
                )
        self.id_shapes = set(map(_shape, self.by_id))
        cells = {cell for entry in entries for cell in names_in(entry.fields, "parent", entry.place)}
        labels = cells & self.by_label.keys()
        like_ids = sum(_shape(cell) in self.id_shapes for cell in cells - labels) if self.by_id else 0
        self.are_parents_ids = like_ids > len(labels - self.by_id.keys())

    def _namesake(self, label: str, group: list[Entry], uses: Counter[str]) -> str:
        above = group[0].above
        name = (
            f"{label} ({next(filter(None, map(_given_id, group)), above.fields['name'] if above else 'top')})"
        )
        uses[name] += 1
        name += f" {uses[name]}" * (uses[name] > 1)
        self.dataset.describe(Kind.CLASS, name).label = label
        return name

    def _add(self, name: str, label: str, group: list[Entry]) -> None:
        place = self.by_label[label][name] = group[0].place
        self.names |= dict.fromkeys(group, name)
        self.ids[name] = next((entry.fields["id"] for entry in group if _has(entry, "id")), None)
        for given in (str(entry.fields[f]) for entry in group for f in ("id", "iri") if _has(entry, f)):
            self.by_id[given][name] = self.by_id_key[_id_key(given)][name] = place

    def _with_id(self, text: str) -> Found:
        return self.by_id.get(text) or (self.by_id_key.get(_id_key(text), {}) if self.by_id else {})

    def name_with_id(self, text: str) -> str:
        found = self._with_id(text)
        return next(iter(found)) if len(found) == 1 and text not in self.by_label else text

    def parents(self, entry: Entry) -> list[str]:
        own, place = self.names[entry], entry.place
        cells, ids = (names_in(entry.fields, field, place) for field in ("parent", "parent id"))
        is_id = self.are_parents_ids
        if ids and (not cells or all(map(self._with_id, ids))):
            self._require_agreement(cells, ids, place)
            cells, is_id = ids, True
        if is_id:  # a root has no parent, or itself, or an id that stands for none
            cells = [cell for cell in cells if _id_key(cell) not in _NO_PARENT or self._with_id(cell)]
            cells = [cell for cell in cells if self._with_id(cell).keys() != {own}]
        found = [self.meant(cell, place, own, is_id, must_be_id=bool(ids) and is_id) for cell in cells]
        return [self.names[entry.above], *found] if entry.above else found

    def _require_agreement(self, cells: list[str], ids: list[str], place: Place) -> None:
        identified = {name for given in ids for name in self._with_id(given)}
        for cell in cells:
            is_checkable = cell in self.by_label or len(ids) < len(cells)
            if is_checkable and identified.isdisjoint([*self.by_label.get(cell, ()), *self._with_id(cell)]):
                problem = f"has the parent {cell!r}, but the parent id {', '.join(ids)} of another class"
                raise place.error(problem, "Correct one of the two.")

    def resolve_ends(self, row: dict[str, Any], place: Place) -> None:
        """In a row that is not a class's own, put each class under the name that the Dataset has for it."""
        if row.get("parent id") and not row.get("parent"):
            row["parent"] = [
                self.meant(cell, place, must_be_id=True) for cell in names_in(row, "parent id", place)
            ]
        elif self.names:
            for field in row.keys() & {"types", "parent"}:
                row[field] = [self.meant(cell, place) for cell in names_in(row, field, place)] or None
            for field in row.keys() & {"child", "head", "tail"}:
                row[field] = self.meant(checked_name(row[field], field, place), place)

    def meant(
        self, text: str, place: Place, own: str = "", is_id: bool = False, must_be_id: bool = False
    ) -> str:
        """The class that `text` names or identifies, in the row of the class `own`."""
        named, identified = self.by_label.get(text, {}), self._with_id(text)
        found = (identified or named) if is_id or must_be_id else (named or identified)
        if len(found) == 2:
            found = {name: where for name, where in found.items() if name != own}
        if len(found) > 1:
            remedy = "Give each its own id." if text not in self.by_label else "Write the id of one of them."
            problem = f"has {text!r}, which could mean {len(found)} classes ({_spots(found)})"
            raise place.error(problem, remedy)
        if found:
            return next(iter(found))
        alike = self.by_lower_case.get(text.lower(), [])
        if must_be_id or _OBO_ID.fullmatch(text) or (is_id and _shape(text) in self.id_shapes):
            if _NUMBER.fullmatch(text):  # any other may be the ontology's
                problem = f"has the parent id {text}, which no row has"
                raise place.error(problem, "Correct it, or leave it empty.")
            self.dataset.describe(Kind.CLASS, text).is_reference = True
        elif len(alike) == 1 and own not in self.by_label[alike[0]]:
            say(f"{place}: {text!r} is read as {alike[0]!r}; if it is another class, give it its own row")
            return self.meant(alike[0], place, own)
        return text


def _has(entry: Entry, field: str) -> bool:
    return entry.fields.get(field) not in (None, "")


def _spots(places: Found) -> str:
    spots = [place.spot for place in islice(places.values(), 5)]
    return "; ".join(spots) + "; ..." * (len(places) > len(spots))


def _identities(entries: Iterable[Entry]) -> dict[str, list[list[Entry]]]:
    """By label, the entries of each entity. One without an id joins the others if that leaves no doubt."""
    numbers: dict[tuple[int | None, str], int] = {}  # of the positions in a tree: a name, under a position
    positions: dict[Entry | None, int | None] = defaultdict(lambda: None)
    ids_at: dict[int | None, set[str]] = defaultdict(set)
    by_label = defaultdict(list)
    for entry in entries:
        label = checked_name(entry.fields["name"], "name", entry.place)
        by_label[label].append(entry)
        if entry.in_tree:
            positions[entry] = numbers.setdefault((positions[entry.above], label), len(numbers))
            ids_at[positions[entry]].update(filter(None, [_given_id(entry)]))
    found = {}
    for label, namesakes in by_label.items():
        if len(namesakes) == 1:
            found[label] = [namesakes]
            continue
        groups: dict[Hashable, list[Entry]] = defaultdict(list)
        for entry in namesakes:
            ids = ids_at.get(positions[entry], ())
            groups[_given_id(entry) or (next(iter(ids)) if len(ids) == 1 else positions[entry])].append(entry)
        found[label] = [namesakes] if len(groups) == 2 and None in groups else list(groups.values())
    return found


def _given_id(entry: Entry) -> str | None:
    return next((str(entry.fields[field]) for field in ("iri", "id") if _has(entry, field)), None)


def _keep_iris(dataset: Dataset) -> None:
    """A name that is an IRI stays that IRI, and is labelled after its last part."""
    terms = {row.term for row in dataset.terms}
    described = {*terms, *(row.name for row in dataset.classes), *(row.head for row in dataset.links)}
    for name in filter(IRI.fullmatch, dataset.places):
        if (Kind.RELATION, name) in dataset.details:
            continue
        details = dataset.describe(Kind.INDIVIDUAL if name in terms else Kind.CLASS, name)
        details.iri = details.iri or name
        if name in described and not details.is_reference:
            details.label = details.label or spaced(local_name(name))
        else:
            details.is_reference = True
