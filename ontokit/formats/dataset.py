"""Names, rows and documents, as they were given: what lies between a list file and an ontology.

Rows refer to an entity by its *name*, which identifies it within the dataset. The name is also its label,
unless `Details.label` says otherwise: that is how two entities can have one label.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from rdflib import URIRef
from rdflib.term import Node

from ontokit.formats.text_files import Place
from ontokit.ontology.exact_text import RowId
from ontokit.ontology.modelling import Modelling
from ontokit.ontology.names import Kind

if TYPE_CHECKING:
    from ontokit.ontology.records import Citation

Entity = tuple[Kind, str]  # a class and a term may share a name


class TermRow(NamedTuple):
    term: str
    types: tuple[str, ...] | None = None  # none or empty: a question
    id: RowId | None = None


class ClassRow(NamedTuple):
    name: str
    id: RowId | None = None


class LinkRow(NamedTuple):
    head: str
    relation: str | None  # None: the head is a child of the tail
    tail: str
    id: RowId | None = None


class DocumentRow(NamedTuple):
    text: str
    title: str | None = None
    id: RowId | None = None


class OtherTriple(NamedTuple):
    """What a graph of rows says besides them, with entities in place of their IRIs."""

    triple: tuple[Entity | Node, ...]
    annotations: tuple[tuple[URIRef, Node], ...] = ()


@dataclass
class Details:
    """What rows say of an entity besides its links, definitions and exact synonyms."""

    label: str | None = None  # where it is not the name
    iri: str | None = None  # the IRI, CURIE or OBO id that it must have
    is_reference: bool = False  # the name is an id, which must lead to an entity and is never a label
    definition_sources: list[str] = field(default_factory=list)  # such as PMID:123
    scoped_synonyms: list[tuple[str, str]] = field(default_factory=list)  # "broad"/"narrow"/"related", text
    namespace: str | None = None
    creators: list[str] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)  # other cells by header, such as "part of"
    citations: list["Citation"] = field(default_factory=list)  # the sentences that mention it
    cited_definition: "Citation | None" = None

    def update(self, other: "Details") -> None:
        self.label = self.label or other.label
        self.iri = self.iri or other.iri
        self.is_reference |= other.is_reference
        self.definition_sources += other.definition_sources
        self.scoped_synonyms += other.scoped_synonyms
        self.namespace = self.namespace or other.namespace
        self.creators += other.creators
        self.citations += other.citations
        self.cited_definition = self.cited_definition or other.cited_definition
        for header, cells in other.columns.items():
            self.columns.setdefault(header, []).extend(cells)


# Values of `Dataset.layout`, besides the keys of an all-in-one object and the files of a challenge folder.
PLAIN_LIST = "plain list"
NAME_ARRAY = "array of names"
TERMS_AS_NAMES = "terms as names"


@dataclass
class Dataset:
    """The rows of one or more lists, tables or documents."""

    terms: list[TermRow] = field(default_factory=list)
    classes: list[ClassRow] = field(default_factory=list)
    links: list[LinkRow] = field(default_factory=list)
    documents: list[DocumentRow] = field(default_factory=list)
    relation_names: list[str] = field(default_factory=list)
    stated_relations: set[str] = field(default_factory=set)  # only in classes' own rows, so not to be learned
    modelling: dict[str, Modelling] = field(default_factory=dict)
    definitions: dict[Entity, list[str]] = field(default_factory=dict)
    synonyms: dict[Entity, list[str]] = field(default_factory=dict)  # the exact ones
    details: dict[Entity, Details] = field(default_factory=dict)
    places: dict[str, Place] = field(default_factory=dict)  # where each name first stands, for messages
    other_triples: list[OtherTriple] = field(default_factory=list)
    base: str = "https://example.org/ontology#"  # what its IRIs start with, if it joins no ontology
    layout: set[str] = field(default_factory=set)  # the shape of the files, to write them alike
    train: "Dataset | None" = None  # a challenge folder's train/

    def training(self) -> "Dataset":
        if self.train is None:
            self.train = Dataset()
        return self.train

    def describe(self, kind: Kind, name: str) -> Details:
        """The details of an entity, to be filled in."""
        return self.details.setdefault((kind, name), Details())

    def extend(self, other: "Dataset") -> None:
        self.terms += other.terms
        self.classes += other.classes
        self.links += other.links
        self.documents += other.documents
        self.relation_names += other.relation_names
        self.other_triples += other.other_triples
        self.stated_relations |= other.stated_relations
        self.modelling |= other.modelling
        for mine, theirs in ((self.definitions, other.definitions), (self.synonyms, other.synonyms)):
            for entity, texts in theirs.items():
                mine.setdefault(entity, []).extend(texts)
        for entity, details in other.details.items():
            self.describe(*entity).update(details)
        for name, place in other.places.items():
            self.places.setdefault(name, place)

    def move_descriptions(self, names: set[str], old: Kind, new: Kind | None) -> None:
        """Say of the `new` kind of entity, or of none, what was said of the `old` one with these names."""
        described: tuple[dict[Entity, Any], ...] = (self.definitions, self.synonyms, self.details)
        for known in described:
            moved = {name: known.pop((old, name)) for name in sorted(names) if (old, name) in known}
            known.update({(new, name): value for name, value in moved.items()} if new else {})

    def halves(self) -> list["Dataset"]:
        return [self] if self.train is None else [self, self.train]

    def size(self) -> int:
        return sum(
            len(rows)
            for half in self.halves()
            for rows in (half.terms, half.classes, half.links, half.documents, half.relation_names)
        )

    def all_modelling(self) -> dict[str, Modelling]:
        return {name: way for half in self.halves()[::-1] for name, way in half.modelling.items()}

    def names(self, kind: Kind) -> set[str]:
        """Those that the rows show to be classes, or terms. A relation's ends could be either."""
        if kind is Kind.INDIVIDUAL:
            return {row.term for half in self.halves() for row in half.terms}
        listed = {row.name for half in self.halves() for row in half.classes}
        return listed | {name for _, name in self.parents()} | {row.head for row in self._taxonomy()}

    def parents(self) -> set[Entity]:
        """The classes that a row names as a parent or a type."""
        types = (name for half in self.halves() for row in half.terms for name in row.types or ())
        return {(Kind.CLASS, name) for name in (*types, *(row.tail for row in self._taxonomy()))}

    def subjects(self) -> set[Entity]:
        """What has a row of its own, as a class or a term."""
        return {entity for entity, _ in self._rows()}

    def linked(self) -> set[str]:
        """The names that stand in a link or a typing."""
        ends = (end for half in self.halves() for row in half.links for end in (row.head, row.tail))
        typed = (row.term for half in self.halves() for row in half.terms if row.types)
        return {*ends, *typed, *(name for _, name in self.parents())}

    def row_ids(self) -> list[tuple[Entity, RowId]]:
        """Each class or term with the id of its row."""
        return [(entity, row_id) for entity, row_id in self._rows() if row_id is not None]

    def _rows(self) -> Iterator[tuple[Entity, RowId | None]]:
        for half in self.halves():
            yield from (((Kind.CLASS, row.name), row.id) for row in half.classes)
            yield from (((Kind.INDIVIDUAL, row.term), row.id) for row in half.terms)
        yield from (((Kind.CLASS, row.head), row.id) for row in self._taxonomy())

    def _taxonomy(self) -> Iterator[LinkRow]:
        return (row for half in self.halves() for row in half.links if row.relation is None)
