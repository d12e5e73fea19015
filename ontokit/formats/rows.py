"""Names, rows and documents: what lies between a list file and a graph."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ontokit.ontology.exact_text import RowId
from ontokit.ontology.modelling import Modelling
from ontokit.ontology.names import Kind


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


# Values of `Lists.layout`, besides the keys of an all-in-one object and the files of a challenge folder.
PLAIN_LIST = "plain list"
NAME_ARRAY = "array of names"
TERMS_AS_NAMES = "terms as names"


@dataclass
class Lists:
    terms: list[TermRow] = field(default_factory=list)
    classes: list[ClassRow] = field(default_factory=list)
    links: list[LinkRow] = field(default_factory=list)
    documents: list[DocumentRow] = field(default_factory=list)
    relation_names: list[str] = field(default_factory=list)
    modelling: dict[str, Modelling] = field(default_factory=dict)
    definitions: dict[tuple[Kind, str], list[str]] = field(default_factory=dict)
    synonyms: dict[tuple[Kind, str], list[str]] = field(default_factory=dict)
    layout: set[str] = field(default_factory=set)  # the shape of the files, to write them alike
    train: "Lists | None" = None  # a challenge folder's train/

    def training(self) -> "Lists":
        if self.train is None:
            self.train = Lists()
        return self.train

    def extend(self, other: "Lists") -> None:
        self.terms += other.terms
        self.classes += other.classes
        self.links += other.links
        self.documents += other.documents
        self.relation_names += other.relation_names
        self.modelling |= other.modelling
        for mine, theirs in ((self.definitions, other.definitions), (self.synonyms, other.synonyms)):
            for entity, texts in theirs.items():
                mine.setdefault(entity, []).extend(texts)

    def halves(self) -> list["Lists"]:
        return [self] if self.train is None else [self, self.train]

    def size(self) -> int:
        return sum(
            len(rows)
            for half in self.halves()
            for rows in (half.terms, half.classes, half.links, half.documents, half.relation_names)
        )
