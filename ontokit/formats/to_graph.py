"""Rows as OWL. Where a row stood is not recorded, so that one more row changes only a few lines."""

import json
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.formats.rdf.terms import collector_paused
from ontokit.formats.rows import DocumentRow, LinkRow, Lists, TermRow
from ontokit.ontology.axioms import Axiom, Form, Link, Triple, annotate, stable_node
from ontokit.ontology.exact_text import RowId, text_triples
from ontokit.ontology.forms import FORMS_BY_KIND
from ontokit.ontology.modelling import USUAL_NAMES, Modelling, Relation, relation_named
from ontokit.ontology.names import Kind, mint
from ontokit.ontology.vocabulary import OK, declare_annotation_property, is_reserved, new_graph
from ontokit.progress import say

Entity = tuple[Kind, str]

_TRUE = Literal(True)
# Looked up once: a namespace builds a new IRI on every access.
_TYPE, _LABEL, _LISTED, _ROW_ID = RDF.type, RDFS.label, OK.listed, OK.rowId
_DECLARATIONS = {Kind.CLASS: OWL.Class, Kind.INDIVIDUAL: OWL.NamedIndividual}


def graph_of(lists: Lists, base: str) -> Graph:
    graph = new_graph()
    for prefix, namespace in (("", base), ("ontokit", OK), ("skos", SKOS), ("dcterms", DCTERMS)):
        graph.bind(prefix, namespace)
    header = URIRef(base.removesuffix("#"))
    graph.add((header, RDF.type, OWL.Ontology))
    builder = _Builder(graph, lists, base, {})
    builder.note(header, OK.madeFromNames, _TRUE)
    for layout in lists.layout:
        builder.text(header, OK.layout, layout)
    builder.build()
    return graph


def add_lists(graph: Graph, lists: Lists, base: str, known: Mapping[Entity, URIRef]) -> None:
    """Add rows to an ontology, in which the `known` names have their IRIs already."""
    _Builder(graph, lists, base, known).build()


class _Builder:
    def __init__(self, graph: Graph, lists: Lists, base: str, known: Mapping[Entity, URIRef]) -> None:
        self.graph, self.lists, self.base, self.known = graph, lists, base, known
        self.header = URIRef(base.removesuffix("#"))
        self.iris: dict[Entity, URIRef] = {}
        self.relations: dict[str, Relation] = {}
        self.annotations: set[URIRef] = set()
        self.in_train = False
        halves = lists.halves()
        self.modelling = {name: way for half in reversed(halves) for name, way in half.modelling.items()}
        self.term_names = {row.term for half in halves for row in half.terms}
        self.term_names.update(name for kind, name in known if kind is Kind.INDIVIDUAL)
        self.class_names = {name for half in halves for name in _class_names(half)}
        self.class_names.update(name for kind, name in known if kind is Kind.CLASS)
        self.term_rows: dict[URIRef, list[TermRow]] = defaultdict(list)
        self.link_rows: dict[Axiom, list[LinkRow]] = defaultdict(list)

    @collector_paused()
    def build(self) -> None:
        for half in self.lists.halves():
            self.in_train = half is not self.lists
            self._add_half(half)
        for term, term_rows in self.term_rows.items():
            self._add_term_rows(term, term_rows)
        for axiom, link_rows in self.link_rows.items():
            self._add_link_rows(axiom, link_rows)
        for name, way in self.modelling.items():
            self.note(self.header, OK.relationModel, Literal(json.dumps({name: way})))
        for annotation in self.annotations:
            declare_annotation_property(self.graph, annotation)
        self._point_out_look_alikes()

    def _point_out_look_alikes(self) -> None:
        """Names are kept exactly, so two that differ only in what cannot be seen stay two."""
        for kind, name in self.iris:
            plain = unicodedata.normalize("NFC", " ".join(name.split()))
            if plain != name and (kind, plain) in self.iris:
                say(f"{plain!a} and {name!a} look alike but are read as two names; respell one to join them")

    def note(self, node: Node, annotation: URIRef, value: Node) -> None:
        self.graph.add((node, annotation, value))
        self.annotations.add(annotation)

    def text(self, node: Node, annotation: URIRef, text: RowId) -> None:
        for _, predicate, value in text_triples(node, annotation, text):
            self.note(node, predicate, value)  # type: ignore[arg-type]

    def _entity(self, kind: Kind, name: str) -> URIRef:
        iri = self.iris.get((kind, name)) or self.known.get((kind, name))
        if iri is None:
            iri = self.iris[kind, name] = mint(self.base, name, kind)
            self.graph.add((iri, _TYPE, _DECLARATIONS[kind]))
            self.text(iri, _LABEL, name)
            if self.in_train:
                self.note(iri, OK.exampleOnly, _TRUE)
        return iri

    def _relation(self, name: str) -> Relation:
        if name not in self.relations:
            relation = self.relations[name] = relation_named(name, self.base, self.modelling.get(name))
            if not is_reserved(relation.iri):
                is_property = relation.modelling is Modelling.PROPERTY
                kind = OWL.ObjectProperty if is_property else OWL.AnnotationProperty
                self.graph.add((relation.iri, _TYPE, kind))
                self.text(relation.iri, _LABEL, name)
        return self.relations[name]

    def _add_half(self, half: Lists) -> None:
        self._add_classes(half)
        for row in half.terms:
            term = self._entity(Kind.INDIVIDUAL, row.term)
            for name in row.types or ():
                self.graph.add((term, _TYPE, self._entity(Kind.CLASS, name)))
            if self.in_train and not row.types:
                self.note(term, OK.listedInTrain, _TRUE)
            else:
                self.term_rows[term].append(row)
        for link in half.links:
            self.link_rows[self._axiom(link)].append(link)
        for name in half.relation_names:
            self._relation(name)
            self.text(self.header, OK.trainRelation if self.in_train else OK.listedRelation, name)
        for annotation, texts in ((SKOS.definition, half.definitions), (SKOS.altLabel, half.synonyms)):
            for (kind, name), values in texts.items():
                # The head of a relation row is described before its kind is known.
                node = self._entity(self._kind(name) if kind is Kind.CLASS else kind, name)
                for value in values:
                    self.text(node, annotation, value)
        self._add_documents(half.documents)

    def _add_classes(self, half: Lists) -> None:
        counts = Counter(row.name for row in half.classes)
        repeated = defaultdict(list)
        for name, row_id in half.classes:
            node = self._entity(Kind.CLASS, name)
            self.note(node, OK.listedInTrain if self.in_train else _LISTED, _TRUE)
            if not self.in_train:
                if row_id is not None:
                    self.text(node, _ROW_ID, row_id)
                if counts[name] > 1:
                    repeated[node].append({"id": row_id})
        for node, rows in repeated.items():
            self._record(node, rows)

    def _kind(self, name: str) -> Kind:
        return Kind.INDIVIDUAL if name in self.term_names and name not in self.class_names else Kind.CLASS

    def _axiom(self, row: LinkRow) -> Axiom:
        if row.relation is None:
            child, parent = self._entity(Kind.CLASS, row.head), self._entity(Kind.CLASS, row.tail)
            return Axiom(Link(child, RDFS.subClassOf, parent))
        _, predicate, modelling = self._relation(row.relation)
        form = Form.PLAIN
        if modelling is Modelling.SAME:
            head, tail = self._as_individual(row.head), self._as_individual(row.tail)
        elif modelling in (Modelling.EQUIVALENT, Modelling.DISJOINT):
            head, tail = self._entity(Kind.CLASS, row.head), self._entity(Kind.CLASS, row.tail)
        else:
            kinds = self._kind(row.head), self._kind(row.tail)
            head, tail = self._entity(kinds[0], row.head), self._entity(kinds[1], row.tail)
            form = FORMS_BY_KIND[kinds] if modelling is Modelling.PROPERTY else Form.PLAIN
        if head == tail and modelling not in (Modelling.PROPERTY, Modelling.ANNOTATION):
            # OWL 2 DL wants two different operands in these axioms.
            self.annotations.add(OK.selfLink)
            return Axiom(Link(head, OK.selfLink, predicate))
        return Axiom(Link(head, predicate, tail), form)

    def _as_individual(self, name: str) -> URIRef:
        if name in self.term_names or name not in self.class_names:
            return self._entity(Kind.INDIVIDUAL, name)
        punned = self._entity(Kind.CLASS, name)
        self.graph.add((punned, _TYPE, OWL.NamedIndividual))
        return punned

    def _add_term_rows(self, term: URIRef, rows: list[TermRow]) -> None:
        for _, types, row_id in rows:
            if not types:
                self.note(term, _LISTED, _TRUE)
            if row_id is not None:
                typings = [(term, _TYPE, self._entity(Kind.CLASS, name)) for name in types or ()]
                nodes: list[Node] = [annotate(self.graph, typing, ()) for typing in typings]
                for node in nodes or [term]:
                    self.text(node, _ROW_ID, row_id)
        types = rows[0].types
        if len(rows) > 1 or types == () or (types and list(types) != sorted(set(types))):
            self._record(term, [{"id": row.id, "types": row.types} for row in rows])

    def _add_link_rows(self, axiom: Axiom, rows: list[LinkRow]) -> None:
        triples: list[Triple] = axiom.triples()
        for triple in triples:
            self.graph.add(triple)
        ids = [row.id for row in rows if row.id is not None]
        is_respelled = any(row.relation and self._is_respelled(row.relation) for row in rows)
        needs_record = is_respelled or (len(rows) > 1 and len(set(ids)) < len(rows))
        if ids or needs_record:
            node = annotate(self.graph, triples[0], ())
            for row_id in ids:
                self.text(node, _ROW_ID, row_id)
            if needs_record:
                self._record(node, [{"id": row.id, "relation": row.relation} for row in rows])

    def _is_respelled(self, name: str) -> bool:
        return USUAL_NAMES.get(self.relations[name].iri, name) != name

    def _add_documents(self, rows: list[DocumentRow]) -> None:
        counts = Counter(rows)
        id_counts = Counter(str(row.id) for row in counts)
        for row, count in counts.items():
            is_named = row.id is not None and id_counts[str(row.id)] == 1
            name = str(row.id) if is_named else str(stable_node(*map(repr, row)))[:17]
            node = mint(self.base + ("train." if self.in_train else "") + "doc.", name, Kind.CLASS)
            self.text(node, OK.documentId, name if row.id is None else row.id)
            self.text(node, OK.documentText, row.text)
            if row.title is not None:
                self.text(node, DCTERMS.title, row.title)
            if self.in_train:
                self.note(node, OK.exampleOnly, _TRUE)
            if count > 1 or row.id is None:
                self._record(node, [{"id": row.id}] * count)

    def _record(self, node: Node, rows: Iterable[dict[str, Any]]) -> None:
        """Keep what the axioms and row ids cannot tell: repeats, the order of types, a spelling."""
        given = ({key: value for key, value in row.items() if value is not None} for row in rows)
        self.note(node, OK.rows, Literal(json.dumps(sorted(given, key=json.dumps))))


def _class_names(lists: Lists) -> Iterable[str]:
    yield from (row.name for row in lists.classes)
    yield from (name for row in lists.terms for name in row.types or ())
    yield from (name for row in lists.links if row.relation is None for name in (row.head, row.tail))
