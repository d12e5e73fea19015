"""Rows as OWL, in the IRIs, properties and forms of the ontology that they join.

This is the one place where a row becomes axioms, for `learn` as for `convert`. Where a row stood is not
recorded, so that one more row changes only a few lines.
"""

import json
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, Literal, URIRef
from rdflib.term import Node

from ontokit.formats.dataset import Dataset, Details, DocumentRow, Entity, LinkRow, OtherTriple, TermRow
from ontokit.formats.resolving import NO_DETAILS, NameResolver, Target
from ontokit.ontology.axioms import (
    Axiom,
    Form,
    Link,
    Triple,
    annotation_node,
    annotation_triples,
    stable_node,
)
from ontokit.ontology.changes import Change, ChangeSet
from ontokit.ontology.citations import cited_triples
from ontokit.ontology.curies import Curies
from ontokit.ontology.declarations import may_annotate
from ontokit.ontology.exact_text import RowId, text_triples
from ontokit.ontology.forms import FORMS_BY_KIND, kind_of
from ontokit.ontology.labels import STANDARD, Role
from ontokit.ontology.lookup import Match
from ontokit.ontology.minting import NumberingMinter
from ontokit.ontology.modelling import USUAL_NAMES, Modelling, Relation
from ontokit.ontology.names import Kind, mint, squeezed
from ontokit.ontology.records import Document
from ontokit.ontology.vocabulary import OBO_IN_OWL, OK, is_reserved
from ontokit.progress import say

# Looked up once: a namespace builds a new IRI on every access.
_TYPE, _ROW_ID = RDF.type, OK.rowId
# The properties that a list's own graph uses for these.
_ROLES: dict[Node, Role] = {STANDARD[role][0]: role for role in Role if role is not Role.LABEL}
_STANDARD_ANNOTATIONS = (str(RDFS), str(SKOS), str(DCTERMS), str(OBO_IN_OWL))
_XREF_HEADER = re.compile(r"(?:has)?(?:db|database)?(?:xref|crossreference)s?")


class ImportedRows(NamedTuple):
    """What a dataset's rows became."""

    groups: list[list[Triple]]  # each entity with its texts, each link with its record, and so on
    iris: dict[Entity, URIRef]  # of its classes and terms
    labels: dict[Entity, str]
    relations: dict[str, Relation]
    matches: dict[Entity, Match]  # the names that the ontology already had
    train_only: set[Entity]  # those that stand in a challenge folder's train/ alone
    in_columns: set[Entity]  # those that stand in a relation's column
    overruled: set[Node]  # those whose own definition or namespace was kept, and the row's left out

    @property
    def changes(self) -> ChangeSet:
        return ChangeSet.of(map(Change.of, self.groups))


def import_rows(dataset: Dataset, target: Target, *, is_users: bool = True) -> ImportedRows:
    """Rows that are not the user's own, such as those found in a text, leave known entities as they are."""
    return _RowImporter(dataset, target, is_users).run()


class _RowImporter:
    def __init__(self, dataset: Dataset, target: Target, is_users: bool) -> None:
        self.dataset, self.target, self.is_users = dataset, target, is_users
        self.names = NameResolver(target, dataset, strict=is_users)
        self.described: dict[Node, list[Triple]] = defaultdict(list)  # by the entity that they are about
        self.term_rows: dict[URIRef, list[TermRow]] = defaultdict(list)
        self.link_rows: dict[Axiom, list[LinkRow]] = defaultdict(list)
        self.in_columns: set[Entity] = set()
        self.overruled: set[Node] = set()

    def run(self) -> ImportedRows:
        dataset, names = self.dataset, self.names
        self._add_half(dataset)
        asked = set(names.iris)
        if dataset.train is not None:
            self._add_half(dataset.train)
        for term, term_rows in self.term_rows.items():
            self._add_term_ids(term, term_rows)
        for other in dataset.other_triples:
            self._add_other(other)
        if not self.is_users:
            for match in names.matches.values():
                self.described.pop(match.entity, None)
        groups = [
            *([*triples, *self.described.pop(iri, ())] for iri, triples in names.introduced.items()),
            *self.described.values(),
            *(self._link_triples(axiom, rows) for axiom, rows in self.link_rows.items()),
            *(triples for _, triples in described_documents(dataset.documents, dataset.base)),
        ]
        self._point_out_look_alikes()
        return ImportedRows(
            [*groups, self._declarations(groups)],
            names.iris,
            {entity: names.label(entity) for entity in names.iris},
            names.relations,
            names.matches,
            names.iris.keys() - asked,
            self.in_columns,
            self.overruled,
        )

    def _add_half(self, half: Dataset) -> None:
        names, is_train = self.names, half is not self.dataset
        if isinstance(self.target.minter, NumberingMinter):
            # In the order of the file, so that a row added at its end leaves the others' numbers alone.
            classes = half.names(Kind.CLASS)
            for name in filter(classes.__contains__, half.places):
                names.entity(Kind.CLASS, name)
        class_ids = defaultdict(list)
        for name, row_id in half.classes:
            class_ids[names.entity(Kind.CLASS, name)].append(self._id_to_keep(Kind.CLASS, name, row_id))
        for node, ids in class_ids.items():
            if not is_train and ids != [None]:
                self.described[node] += _ids(node, ids)
                if len(ids) > 1:
                    self.described[node].append(_record(node, [{"id": row_id} for row_id in ids]))
        for row in half.terms:
            term = names.entity(Kind.INDIVIDUAL, row.term)
            for name in row.types or ():
                self.link_rows.setdefault(Axiom(Link(term, _TYPE, names.entity(Kind.CLASS, name))), [])
            if row.types or not is_train:
                self.term_rows[term].append(
                    row._replace(id=self._id_to_keep(Kind.INDIVIDUAL, row.term, row.id))
                )
        for link in half.links:
            is_own = names.is_own_id((Kind.CLASS, link.head), link.id)
            self.link_rows[self._axiom(link)].append(link._replace(id=None) if is_own else link)
        for name in half.relation_names:
            names.relation(name)
        self._add_descriptions(half)

    def _id_to_keep(self, kind: Kind, name: str, row_id: RowId | None) -> RowId | None:
        return None if row_id is None or self.names.is_own_id((kind, name), row_id) else row_id

    def _add_descriptions(self, half: Dataset) -> None:
        headers = dict.fromkeys(header for details in half.details.values() for header in details.columns)
        properties = {header: self._property_named(header) for header in headers}
        if ignored := [header for header, found in properties.items() if found is None]:
            files = ", ".join(dict.fromkeys(str(place.path) for place in half.places.values()))
            say(f"{files or 'the rows'}: ignored the columns {', '.join(map(repr, ignored))}")
        for given in dict.fromkeys([*half.definitions, *half.synonyms, *half.details]):
            entity, details = self.names.described(given), half.details.get(given, NO_DETAILS)
            if details.is_reference and entity not in self.names.iris:
                continue
            iri = self.names.entity(*entity)
            texts = self._texts(iri, half.definitions.get(given, ()), half.synonyms.get(given, ()), details)
            self.described[iri] += texts
            for header, cells in details.columns.items():
                if relation := properties[header]:
                    self._add_cells(iri, entity[1], relation, cells)

    def _texts(
        self, iri: URIRef, definitions: Sequence[str], synonyms: Sequence[str], details: Details
    ) -> Iterator[Triple]:
        target, conventions = self.target, self.target.conventions
        for text in definitions:
            triples = target.text(iri, Role.DEFINITION, text, details.definition_sources)
            yield from self._unless_it_has_one(triples)
        for text in synonyms:
            yield from target.text(iri, Role.SYNONYM, text)
        for scope, text in details.scoped_synonyms:
            yield from target.text(iri, Role(f"{scope} synonym"), text)
        if details.namespace:
            yield from self._unless_it_has_one(conventions.namespace(iri, details.namespace))
        for creator in details.creators:
            yield from conventions.creator(iri, creator)
        for citation in details.citations:
            yield from cited_triples([(iri, OK.citedSentence, Literal(citation.sentence))], citation)
        if cited := details.cited_definition:
            yield from cited_triples(conventions.annotate(iri, Role.DEFINITION, cited.sentence), cited)

    def _unless_it_has_one(self, triples: list[Triple]) -> list[Triple]:
        """An entity has one definition and one namespace, and the ontology's own stays."""
        iri, annotation, value = triples[0]
        if iri in self.names.introduced:
            return triples
        languages = (None, getattr(value, "language", None))
        values = (own for graph in self.target.graphs for own in graph.objects(iri, annotation))
        own = [str(own) for own in values if getattr(own, "language", None) in languages]
        if own and str(value) not in own:
            self.overruled.add(iri)
            return []
        return triples

    def _property_named(self, header: str) -> URIRef | None:
        """The ontology's relation or annotation property that a column is named after."""
        if match := self.target.lookup.find(header, Kind.RELATION):
            return match.entity
        readings = Curies(self.target.graphs).readings(header)
        usual = OBO_IN_OWL.hasDbXref if _XREF_HEADER.fullmatch(squeezed(header)) else None
        return next((iri for iri in readings if str.startswith(iri, _STANDARD_ANNOTATIONS)), usual)

    def _add_cells(self, iri: URIRef, name: str, relation: URIRef, cells: list[str]) -> None:
        """An object property's cells are names. An annotation's are text, unless they are ids."""
        graphs, lookup = self.target.graphs, self.target.lookup
        if any((relation, _TYPE, OWL.ObjectProperty) in graph for graph in graphs):
            for cell in cells:
                tail = self.names.cell(cell, beside=name)
                self.link_rows.setdefault(self._axiom(LinkRow(name, str(relation), tail[1])), [])
                self.in_columns.add(tail)
            return
        for cell in cells:
            match = lookup.find(cell, Kind.CLASS) or lookup.find(cell, Kind.INDIVIDUAL)
            is_id = match and match.by == "id" and relation != OBO_IN_OWL.hasDbXref
            found = [(iri, relation, match.entity)] if match and is_id else text_triples(iri, relation, cell)
            self.described[iri] += found

    def _axiom(self, row: LinkRow) -> Axiom:
        names = self.names
        if row.relation is None:
            child, parent = names.entity(Kind.CLASS, row.head), names.entity(Kind.CLASS, row.tail)
            return Axiom(Link(child, self.target.conventions.hierarchy, parent))
        _, predicate, modelling = names.relation(row.relation)
        if modelling in (Modelling.EQUIVALENT, Modelling.DISJOINT):
            kinds = Kind.CLASS, Kind.CLASS
        else:
            usual = Kind.INDIVIDUAL if modelling is Modelling.SAME else Kind.CLASS
            kinds = names.kind_of(row.head, usual), names.kind_of(row.tail, usual)
        head, tail = names.entity(kinds[0], row.head), names.entity(kinds[1], row.tail)
        if modelling is Modelling.SAME:  # which makes a class an individual too
            for end in (end for end, kind in zip((head, tail), kinds, strict=True) if kind is Kind.CLASS):
                self.described[end].append((end, _TYPE, OWL.NamedIndividual))
        if head == tail and modelling not in (Modelling.PROPERTY, Modelling.ANNOTATION):
            # OWL 2 DL wants two different operands in these axioms.
            return Axiom(Link(head, OK.selfLink, predicate))
        form = FORMS_BY_KIND[kinds] if modelling is Modelling.PROPERTY else Form.PLAIN
        return Axiom(Link(head, predicate, tail), form)

    def _add_term_ids(self, term: URIRef, rows: list[TermRow]) -> None:
        """A question's id goes on its term, and an example's on each of its typings."""
        for _, types, row_id in rows:
            if not types:
                self.described[term] += _ids(term, [row_id])
            for name in types or () if row_id is not None else ():
                typing = (term, _TYPE, self.names.entity(Kind.CLASS, name))
                self.described[term] += annotation_triples(typing, ()) + _ids(
                    annotation_node(typing), [row_id]
                )
        types = rows[0].types
        if len(rows) > 1 or types == () or (types and list(types) != sorted(set(types))):
            self.described[term].append(_record(term, [{"id": row.id, "types": row.types} for row in rows]))

    def _link_triples(self, axiom: Axiom, rows: list[LinkRow]) -> list[Triple]:
        triples = axiom.triples()
        ids = [row.id for row in rows if row.id is not None]
        is_respelled = any(row.relation and self._is_respelled(row.relation) for row in rows)
        needs_record = is_respelled or (len(rows) > 1 and len(set(ids)) < len(rows))
        if ids or needs_record:
            annotation = annotation_triples(triples[0], ())
            node = annotation[0][0]
            triples += annotation + _ids(node, ids)
            if needs_record:
                triples.append(_record(node, [{"id": row.id, "relation": row.relation} for row in rows]))
        return triples

    def _is_respelled(self, name: str) -> bool:
        return USUAL_NAMES.get(self.names.relation(name).iri, name) != name

    def _add_other(self, other: OtherTriple) -> None:
        subject, predicate, value = (
            self.names.entity(*part) if isinstance(part, tuple) else part for part in other.triple
        )
        triples: list[Triple] = [(subject, predicate, value)]
        if predicate in _ROLES and isinstance(subject, URIRef) and isinstance(value, Literal):
            triples = list(self.target.conventions.annotate(subject, _ROLES[predicate], value))
        annotations = annotation_triples(triples[0], other.annotations) if other.annotations else []
        self.described[subject] += triples + annotations

    def _declarations(self, groups: list[list[Triple]]) -> list[Triple]:
        """Of the annotation properties that were used."""
        used = {predicate for triples in groups for _, predicate, _ in triples}
        used -= {SKOS.broader, SKOS.inScheme, *self.target.new.values()}
        named = sorted(iri for iri in used if isinstance(iri, URIRef) and not is_reserved(iri))
        own, relations = self.target.graphs[:1], self.target.lookup.kinds
        undeclared = (iri for iri in named if iri not in relations and kind_of(own, iri) is None)
        # A data or object property that the ontology itself gives texts by, as in SKOS-XL, stays one.
        in_use = {iri for iri in named if any((None, iri, None) in graph for graph in own)}
        fitting = (iri for iri in undeclared if iri not in in_use or may_annotate(self.target.graphs, iri))
        return [(iri, _TYPE, OWL.AnnotationProperty) for iri in fitting]

    def _point_out_look_alikes(self) -> None:
        """Names are kept exactly, so two that differ only in what cannot be seen stay two."""
        iris = self.names.iris
        for (kind, name), iri in iris.items():
            plain = unicodedata.normalize("NFC", " ".join(name.split()))
            if plain != name and iris.get((kind, plain), iri) != iri:
                say(f"{plain!a} and {name!a} look alike but are read as two names; respell one to join them")


def described_documents(
    rows: Sequence[DocumentRow], base: str, *, are_examples: bool = False
) -> Iterator[tuple[Document, list[Triple]]]:
    """Each distinct document, and the triples that name it. Its text is not among them."""
    counts = Counter(rows)
    id_counts = Counter(str(row.id) for row in counts)
    for row, count in counts.items():
        is_named = row.id is not None and id_counts[str(row.id)] == 1
        name = str(row.id) if is_named else str(stable_node(*map(repr, row)))[:17]
        node = mint(base + ("train." if are_examples else "") + "doc.", name, Kind.CLASS)
        shown = name if row.id is None else row.id
        triples = text_triples(node, OK.documentId, shown)
        if row.title is not None:
            triples += text_triples(node, DCTERMS.title, row.title)
        if count > 1 or row.id is None:
            triples.append(_record(node, [{"id": row.id}] * count))
        yield Document(str(shown), row.title or "", row.text, are_examples), triples


def _ids(node: Node, ids: Iterable[RowId | None]) -> list[Triple]:
    return [triple for row_id in ids if row_id is not None for triple in text_triples(node, _ROW_ID, row_id)]


def _record(node: Node, rows: Iterable[dict[str, Any]]) -> Triple:
    """Keep what the axioms and row ids cannot tell: repeats, the order of types, a spelling."""
    given = ({key: value for key, value in row.items() if value is not None} for row in rows)
    return node, OK.rows, Literal(json.dumps(sorted(given, key=json.dumps)))
