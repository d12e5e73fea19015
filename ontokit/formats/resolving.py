"""Which entity each name of a dataset means: one that the ontology has, or a new one.

A name is looked up by the IRI or id that its row gives, then by label and exact synonym, and, if it only
stands as another row's parent, as an id. What is not found is minted. A name that could mean two entities,
and an id that leads nowhere, stop the run.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rdflib import OWL, RDF, Graph, URIRef

from ontokit.errors import InputError
from ontokit.formats.dataset import Dataset, Details, Entity
from ontokit.ontology.axioms import Triple
from ontokit.ontology.conventions import AnnotationConventions
from ontokit.ontology.curies import Curies
from ontokit.ontology.exact_text import RowId, text_triples, writable
from ontokit.ontology.forms import Forms
from ontokit.ontology.labels import Role
from ontokit.ontology.lookup import EntityLookup, Match
from ontokit.ontology.minting import Minter
from ontokit.ontology.modelling import USUAL_NAMES, Modelling, Relation, relation_named
from ontokit.ontology.names import Kind, folded, local_name, spaced
from ontokit.ontology.vocabulary import LOGICAL_RELATIONS, OBO, OK, is_reserved
from ontokit.progress import say

_FULL_IRI = re.compile(r'(?:[A-Za-z][A-Za-z0-9+.-]*://|urn:)[^\x00-\x20<>"{}|\\^`]+')
_OBO_ID = re.compile(r"[A-Za-z]\w*:\w*[0-9]")
# As curators paste them: "TL:0000002 ! saw", "saw (TL:0000002)", "TL:0000002 saw".
_LABELLED_IDS = (
    re.compile(r"(?P<id>[A-Za-z]+[:_]\d{4,}) (?:! ?)?(?P<label>.+)"),
    re.compile(r"(?P<label>.+) [(\[](?P<id>[A-Za-z]+[:_]\d{4,})[)\]]"),
)
_CONNECTIVE = re.compile(r"^not | (?:and|or) (?:not )?")
NO_DETAILS = Details()


@dataclass
class Target:
    """The ontology that rows are added to. A name that an earlier dataset introduced stays one entity."""

    graphs: Sequence[Graph]
    lookup: EntityLookup
    conventions: AnnotationConventions
    minter: Minter
    modelling: dict[str, Modelling]  # of relations, as the user chose
    new: dict[Entity, URIRef] = field(default_factory=dict)

    def text(self, iri: URIRef, role: Role, text: str, sources: Sequence[str] = ()) -> list[Triple]:
        """A label, definition or synonym in the ontology's way, which comes back exactly as it was given."""
        shown = writable(text)
        triples = self.conventions.annotate(iri, role, shown, sources)
        return triples if shown == text else triples + text_triples(iri, OK.exactText, text)[1:]


class NameResolver:
    """Resolves the names of one dataset, each on first use, so that new ids follow the rows' order.

    Rows that a program made are not `strict`: of two entities with their name, they get the first.
    """

    def __init__(self, target: Target, dataset: Dataset, *, strict: bool = True) -> None:
        self.iris: dict[Entity, URIRef] = {}
        self.matches: dict[Entity, Match] = {}
        self.relations: dict[str, Relation] = {}
        self.introduced: dict[URIRef, list[Triple]] = {}  # each new entity's declaration and label
        self._target, self._lookup, self._minter, self._strict = target, target.lookup, target.minter, strict
        self._curies = Curies(target.graphs)
        halves = dataset.halves()
        self._places = {name: place for half in halves[::-1] for name, place in half.places.items()}
        for head, relation, _, _ in (row for half in halves for row in half.links):
            if relation and head in self._places:
                self._places.setdefault(relation, self._places[head])
        self._classes, self._terms = dataset.names(Kind.CLASS), dataset.names(Kind.INDIVIDUAL)
        self._subjects, self._parents, self._linked = dataset.subjects(), dataset.parents(), dataset.linked()
        self._details = {
            self.described(entity): details for half in halves for entity, details in half.details.items()
        }
        named = {Kind.CLASS: self._classes, Kind.INDIVIDUAL: self._terms}
        self._labels = Counter((kind, self.label((kind, name))) for kind in named for name in named[kind])
        self._by_row_id = {str(row_id): name for (_, name), row_id in dataset.row_ids()}
        self._identified: dict[Entity, URIRef] = {}  # those whose rows give an id
        self._reserve_ids(dataset)

    def kind_of(self, name: str, usual: Kind = Kind.CLASS) -> Kind:
        """What the end of a relation is: as the rows have it, else as the ontology does, else `usual`."""
        kinds = [usual, Kind.INDIVIDUAL if usual is Kind.CLASS else Kind.CLASS]
        in_rows = (kind for kind in kinds if name in (self._classes if kind is Kind.CLASS else self._terms))
        return next(in_rows, None) or next((kind for kind in kinds if self._lookup.find(name, kind)), usual)

    def described(self, entity: Entity) -> Entity:
        """The head of a relation row is described before its kind is known."""
        kind, name = entity
        return (self.kind_of(name), name) if kind is Kind.CLASS else entity

    def cell(self, text: str, beside: str) -> Entity:
        """What a cell of a relation's column means, in the row of the name `beside`."""
        is_named = text in self._classes or text in self._terms
        name = text if is_named else self._by_row_id.get(text, text)
        entity = self.kind_of(name), name
        self._linked.update((name, beside))
        if beside in self._places:
            self._places.setdefault(name, self._places[beside])
        if not is_named and self._labels[entity] > 1:
            raise self._error(
                name, f"{name!r} could mean several rows", "Write the id of the one that you mean."
            )
        if not is_named and name == text and (_FULL_IRI.fullmatch(text) or _OBO_ID.fullmatch(text)):
            self._details.setdefault(entity, Details(is_reference=True))
        return entity

    def is_own_id(self, entity: Entity, row_id: RowId | None) -> bool:
        """Whether a row's id is the id that its entity has in the ontology, and so needs no record."""
        iri = self._identified.get(entity) if self._lookup.kinds else None
        return iri is not None and iri == self._expanded(str(row_id))

    def label(self, entity: Entity) -> str:
        return self._details.get(entity, NO_DETAILS).label or entity[1]

    def entity(self, kind: Kind, name: str) -> URIRef:
        if kind is Kind.RELATION:
            return self.relation(name).iri
        if (entity := (kind, name)) not in self.iris:
            if match := self._match(kind, name):
                self.matches[entity] = match
            self.iris[entity] = match.entity if match else self._new(kind, name)
        return self.iris[entity]

    def relation(self, name: str) -> Relation:
        """OWL's or OBO's relation of that name, else the ontology's, else a new one."""
        if name not in self.relations:
            self.relations[name] = self._relation(name)
        return self.relations[name]

    def _relation(self, name: str) -> Relation:
        _, iri, modelling = relation_named(name, "", self._target.modelling.get(name))
        entity, new = (Kind.RELATION, name), self._target.new
        if modelling in LOGICAL_RELATIONS or is_reserved(iri):
            return Relation(name, iri, modelling)
        match = self._match(*entity)
        iri = match.entity if match else self._identified.get(entity, iri)
        if iri in self._lookup.kinds or is_reserved(iri):
            is_plain = Forms(self._target.graphs).is_plain(iri)
            return Relation(name, iri, Modelling.ANNOTATION if is_plain else Modelling.PROPERTY)
        if entity not in new:
            self._referred_to(entity)
            iri = new[entity] = iri if iri in USUAL_NAMES else self._minted(entity)
            kind = OWL.ObjectProperty if modelling is Modelling.PROPERTY else OWL.AnnotationProperty
            label = self._target.text(iri, Role.LABEL, self.label(entity))
            self.introduced[iri] = [(iri, RDF.type, kind), *label]
        return Relation(name, new[entity], modelling)

    def _match(self, kind: Kind, name: str) -> Match | None:
        lookup, entity = self._lookup, (kind, name)
        if not lookup.kinds:
            return None
        label, details = self.label(entity), self._details.get(entity, NO_DETAILS)
        if entity in self._identified:
            match = lookup.find(self._identified[entity], kind)
            return match and Match(label, match.entity, match.label, "label", match.is_deprecated)
        match = lookup.find_id(name, kind) if details.is_reference else None
        if not match and self._labels[kind, label] > 1:
            return None  # namesakes, which the ontology's one entity cannot both be
        match = match or lookup.find(label, kind)
        if not match and name in self._linked and entity not in self._subjects:
            match = lookup.find_id(name, kind) or self._by_labelled_id(name, kind)
        if not match and kind is Kind.CLASS and name not in self._linked:
            match = lookup.find(label, Kind.INDIVIDUAL)
        if match and match.is_deprecated and match.by == "id":
            match = self._merged_into(match.entity, kind) or match
        if match and match.namesakes and name in self._linked and self._strict:
            fitting = " and ".join(f"<{iri}>" for iri in (match.entity, *match.namesakes[:4]))
            raise self._error(
                name, f"{name!r} could mean {fitting}", "Write the id of the one that you mean."
            )
        return match

    def _by_labelled_id(self, name: str, kind: Kind) -> Match | None:
        written = next(filter(None, (form.fullmatch(name) for form in _LABELLED_IDS)), None)
        if written is None:
            return None
        match = self._lookup.find_id(written["id"], kind)
        label = written["label"]
        if match and any(self._is_called(match.entity, (kind, each)) for each in (label, label[1:-1])):
            return match
        if not match and not self._minter.iri_of(written["id"]):
            return None  # a name such as "ISO:9001 audit"
        found = f"that id is {match.label!r}" if match else f"no {kind} has that id"
        raise self._error(name, f"names {name!r}, but {found}", "Write just the name or just the id.")

    def _merged_into(self, iri: URIRef, kind: Kind) -> Match | None:
        """An OBO `alt_id` is one more id of the entity that replaced it."""
        for graph in self._target.graphs:
            if (iri, OBO.IAO_0000231, OBO.IAO_0000227) in graph:
                return self._lookup.find(str(graph.value(iri, OBO.IAO_0100001)), kind)
        return None

    def _new(self, kind: Kind, name: str) -> URIRef:
        entity, target = (kind, name), self._target
        if iri := self._referred_to(entity):
            return iri
        if entity not in target.new:
            iri = target.new[entity] = self._minted(entity)
            label = target.text(iri, Role.LABEL, self.label(entity))
            self.introduced[iri] = [*target.conventions.declare(iri, kind), *label]
        return target.new[entity]

    def _referred_to(self, entity: Entity) -> URIRef | None:
        """A parent or a type may be written as the id of another row. No new class is called by an id."""
        kind, name = entity
        is_reference = self._details.get(entity, NO_DETAILS).is_reference
        if not is_reference and (name not in self._linked or entity in self._subjects):
            return None
        iri = self._minter.iri_of(name) or (self._expanded(name) if is_reference else None)
        if (
            iri
            and (holder := self._minter.holder(iri))
            and holder != name
            and (kind, holder) in self._identified
        ):
            return self.entity(kind, holder)
        if (iri or is_reference) and self._lookup.kinds:
            role = " as a parent or a type" if entity in self._parents else ""
            problem = f"names {name}{role}, but no {kind} has that id"
            raise self._error(name, problem, f"Correct it, or write the {kind}'s name.")
        operands = _CONNECTIVE.split(name)
        is_doubtful = self._strict and len(operands) > 1 and entity not in self._target.new
        if is_doubtful and all(self._lookup.find(each, kind) for each in operands if each):
            remedy = "Part several parents by |. If it is the name of a new class, give that its own row."
            raise self._error(name, f"{name!r} is no class, but an expression of classes", remedy)
        if is_reference and _FULL_IRI.fullmatch(name):
            # With no ontology to look in, the IRI is all that is known of it.
            self._identify(entity, URIRef(name), name)
            self._details[entity] = Details(spaced(local_name(name)))
        elif is_reference:
            say(str(self._error(name, f"no row has the id {name}, so it is read as a name", "")))
        return None

    def _minted(self, entity: Entity) -> URIRef:
        kind, name = entity
        if entity in self._identified:
            return self._identified[entity]
        # A namesake's name is its label and, in brackets, what tells it apart.
        return self._minter(name if self.label(entity) == name else re.sub(r"[()]", "", name), kind)

    def _reserve_ids(self, dataset: Dataset) -> None:
        """A name gets the IRI that its row gives, or the row's id if that fits the ontology's numbering."""
        for entity, details in self._details.items():
            if details.iri and not details.is_reference:
                if (iri := self._expanded(details.iri)) is None:
                    problem = f"{self.label(entity)!r} has the id {details.iri}, whose prefix is unknown"
                    raise self._error(entity[1], problem, "Write the full IRI.")
                self._claim(entity, iri, details.iri)
        for entity, row_id in dataset.row_ids():
            text = self._minter.iri_of(str(row_id))
            if text and entity not in self._identified:
                iri, label = URIRef(text), self.label(entity)
                is_namesake = self._labels[entity[0], label] > 1
                if is_namesake or self._is_called(iri, entity) or not self._lookup.has(label):
                    self._claim(entity, iri, str(row_id))

    def _claim(self, entity: Entity, iri: URIRef, written: str) -> None:
        kind, name = entity
        if self._lookup.kinds.get(iri) is kind and (name == written or self._is_called(iri, entity)):
            self._identified[entity] = iri
        else:
            self._identify(entity, iri, written)

    def _identify(self, entity: Entity, iri: URIRef, written: str) -> None:
        kind, name = entity
        if not is_reserved(iri) and not self._minter.reserve(name, str(iri)):
            remedy = "Give it a free id, or empty the cell to get the next one."
            raise self._error(name, f"{self.label(entity)!r} has the id {written}, which is in use", remedy)
        self._identified[entity] = iri if is_reserved(iri) else self._minter(name, kind)

    def _is_called(self, iri: URIRef, entity: Entity) -> bool:
        if iri not in self._lookup.kinds:
            return False
        match = self._lookup.find(label := self.label(entity), entity[0])
        is_found = match is not None and iri in (match.entity, *match.namesakes)
        return is_found or folded(self._lookup.labels[iri]) == folded(label)

    def _expanded(self, text: str) -> URIRef | None:
        """The IRI that a full IRI, a CURIE or an OBO id stands for."""
        if _FULL_IRI.fullmatch(text):
            return URIRef(text)
        readings = self._curies.readings(text)
        if known := next((iri for iri in readings if iri in self._lookup.kinds), self._minter.iri_of(text)):
            return URIRef(known)
        # After the text itself come its expansion, if the prefix is bound, and its reading as an OBO id.
        return readings[1] if len(readings) > 2 or (readings and _OBO_ID.fullmatch(text)) else None

    def _error(self, name: str, problem: str, remedy: str) -> InputError:
        place = self._places.get(name)
        return place.error(problem, remedy) if place else InputError(problem, remedy)
