"""The rows that a graph holds, in the order of their names.

`GraphRows` reads any graph as rows, for `convert`. `dataset_in` gives `learn` the very lists that a graph was
made from, with whatever was added to it since.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from rdflib import DCTERMS, OWL, PROV, RDF, RDFS, SKOS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.formats.dataset import ClassRow, Dataset, DocumentRow, Entity, LinkRow, OtherTriple, TermRow
from ontokit.formats.list_graph import INPUT_MARKS, InputMarks, is_made_from_names, marks_in
from ontokit.ontology.axioms import ROLES, Link, Triple, annotated_axioms, axiom_of
from ontokit.ontology.exact_text import ExactTexts, RowId, recorded
from ontokit.ontology.index import index_of
from ontokit.ontology.labels import (
    STAND_INS,
    Labels,
    Role,
    main_language,
    statements,
    text_properties,
    texts_of,
)
from ontokit.ontology.modelling import USUAL_NAMES
from ontokit.ontology.names import Kind, local_name, mint
from ontokit.ontology.ontology import base_of
from ontokit.ontology.vocabulary import (
    CLASS_TYPES,
    HIERARCHIES,
    INDIVIDUAL_TYPES,
    OK,
    SKOS_XL,
    is_reserved,
)

_DECLARATIONS = {
    *CLASS_TYPES,
    *INDIVIDUAL_TYPES,
    OWL.ObjectProperty,
    OWL.DatatypeProperty,
    OWL.AnnotationProperty,
    RDF.Property,
}
_LIST_DECLARATIONS = {OWL.Class, OWL.NamedIndividual, OWL.ObjectProperty, OWL.AnnotationProperty}
# What only restates the rows.
_OF_ROWS = {*INPUT_MARKS, OK.rowId, OK.rows, OK.exactText, OK.selfLink}
_HELD_ROLES = (Role.LABEL, Role.DEFINITION, Role.SYNONYM)


class GraphRows:
    """A graph as rows. One that was made from rows gives the same ones back."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.base = base_of(graph) or ""
        self.exact = ExactTexts(graph)
        language = main_language([graph])
        self.labels = Labels([graph], language)
        self.properties = {role: text_properties([graph], role) for role in _HELD_ROLES}
        self.properties[Role.DEFINITION] = [*self.properties[Role.DEFINITION], *STAND_INS[Role.DEFINITION]]
        self.index = index_of([graph], language)
        self.names = {iri: self.label(iri) for iri in self.index.iris}
        # A run's provenance declares prov:Activity, which is no class of the user's.
        of_runs = {kind for run in graph.subjects(OK.software) for kind in graph.objects(run, RDF.type)}
        kinds = list(zip(self.index.iris, self.index.is_class, strict=True))
        self.classes = [iri for iri, is_class in kinds if is_class and iri not in of_runs]
        self.terms = [iri for iri, is_class in kinds if not is_class]
        self.marks = InputMarks(graph)
        self.is_from_names = self.marks.is_made_from_names
        if self.is_from_names:
            self._tell_namesakes_apart()
        self.records = {node: _rows_in(value) for node, value in graph.subject_objects(OK.rows)}
        self.with_ids = set(graph.subjects(OK.rowId))
        self.annotated: dict[Link, set[Node]] = defaultdict(set)
        for annotation in (OK.rowId, OK.rows):
            for axiom, node in annotated_axioms(graph, annotation):
                self.annotated[axiom.link].add(node)

    def lists(self) -> Dataset:
        marks = self.marks
        lists = Dataset(layout=marks.layout, modelling=marks.modelling, relation_names=[*marks.relations])
        train = Dataset(relation_names=marks.train_relations)
        types: dict[Node, list[URIRef]] = defaultdict(list)
        linked: set[URIRef] = set()
        for link in self._links():
            linked.update((link.subject, link.object))
            if link.predicate == RDF.type:
                types[link.subject].append(link.object)
            else:
                lists.links += self._link_rows(link)
        lists.links.sort(key=lambda row: (row.head, row.relation or "", row.tail, str(row.id)))
        for term in self.terms:
            lists.terms += self._term_rows(term, types[term], term in linked)
        for node in self.classes:
            # An ontology's `types` are all its classes; a list's are those that it named.
            if node in self.marks.listed or not self.is_from_names or self._is_alone(node, linked):
                lists.classes += [ClassRow(self.names[node], row_id) for row_id in self.row_ids(node)]
        train.terms = [TermRow(self.names[node]) for node in self.terms if node in self.marks.listed_in_train]
        train.classes = [
            ClassRow(self.names[node]) for node in self.classes if node in self.marks.listed_in_train
        ]
        named = {*lists.relation_names, *train.relation_names}
        lists.relation_names += sorted(lists.modelling.keys() - named)
        self.add_documents(lists, train)
        self._add_texts(lists)
        train.modelling = lists.modelling
        lists.train = train if train.size() else None
        return lists

    def left_out(self) -> Counter[str]:
        """How many statements of each kind rows cannot hold; ontokit's own bookkeeping aside."""
        graph, found = self.graph, Counter[str]()
        aside = {
            node
            for kind in (OWL.Ontology, PROV.Activity, PROV.SoftwareAgent)
            for node in graph.subjects(RDF.type, kind)
        }
        aside.update(
            graph.subjects(OK.software), graph.subjects(OK.documentId), graph.subjects(SKOS_XL.literalForm)
        )
        for subject, predicate, target in graph:
            if str.startswith(predicate, OK) or (subject in aside and predicate != OWL.imports):  # type: ignore[arg-type]
                continue
            if not isinstance(subject, URIRef):
                if predicate == RDF.type and target in (OWL.AllDifferent, OWL.AllDisjointProperties):
                    found[local_name(str(target))] += 1
                elif predicate in (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith):
                    found["general class axiom"] += 1
            elif not self._is_held(subject, predicate, target):
                found[local_name(str(target if predicate == RDF.type else predicate))] += 1
        for nodes in (self.classes, self.terms):
            if shared := len(nodes) - len(set(map(self.label, nodes))):
                found["shared label"] += shared
        if self.is_from_names and (given := sum(map(self.has_given_iri, self.entities))):
            found["IRI"] = given
        return found

    @cached_property
    def entities(self) -> dict[Node, Entity]:
        """The kind and name of each class, term and labelled relation."""
        found: dict[Node, Entity] = {node: (Kind.CLASS, self.names[node]) for node in self.classes}
        found |= {node: (Kind.INDIVIDUAL, self.names[node]) for node in self.terms}
        for node in self.graph.subjects(RDFS.label):
            if node not in found and set(self.graph.objects(node, RDF.type)) & _DECLARATIONS:
                found[node] = (Kind.RELATION, self.label(node))
        return found

    def has_given_iri(self, node: Node) -> bool:
        """Whether an entity's IRI is one that its name alone would not bring back."""
        kind, name = self.entities[node]
        if name != self.label(node):  # a namesake, which is called after its IRI
            return not str(node).startswith(self.base)
        return node not in USUAL_NAMES and node != mint(self.base, name, kind)

    def _is_held(self, subject: URIRef, predicate: Node, target: Node) -> bool:
        if predicate in self.properties[Role.LABEL]:
            return self.labels[subject] in map(str, texts_of([self.graph], target))
        if predicate in self.properties[Role.DEFINITION] or predicate in self.properties[Role.SYNONYM]:
            return bool(texts_of([self.graph], target))
        if predicate == RDF.type and target in _DECLARATIONS:
            return True
        if predicate == RDFS.subClassOf and target == OWL.Thing:
            return True
        axiom = axiom_of(self.graph, subject, predicate, target)
        return bool(axiom and subject in self.names and axiom.link.object in self.names)

    def label(self, node: Node) -> str:
        return self.exact.of(node, self.labels[node])

    def _tell_namesakes_apart(self) -> None:
        """Rows would join two entities that have one label, so each is named after its IRI."""
        for nodes in (self.classes, self.terms):
            counts = Counter(self.names[node] for node in nodes)
            for node in (node for node in nodes if counts[self.names[node]] > 1):
                own = node.removeprefix(self.base).removeprefix("i.").replace("_", " ")
                self.names[node] = own if str.startswith(node, self.base) else str(node)

    def _is_alone(self, node: URIRef, linked: set[URIRef]) -> bool:
        is_loop = (node, OK.selfLink, None) in self.graph
        return node not in linked and node not in self.marks.listed_in_train and not is_loop

    def _links(self) -> Iterator[Link]:
        iris = self.index.iris
        for predicate in sorted(self.index.links.keys() | self.index.unreviewed.keys()):
            for subject, target in self.index.stated(predicate).tolist():
                yield Link(iris[subject], predicate, iris[target])
        for node, relation in self.graph.subject_objects(OK.selfLink):
            if isinstance(node, URIRef) and isinstance(relation, URIRef) and node in self.names:
                yield Link(node, OK.selfLink, relation)

    def row_ids(self, node: Node) -> list[RowId | None]:
        if rows := self.records.get(node):
            return [row.get("id") for row in rows]
        return [*self.exact.ids(node)] if node in self.with_ids else [None]

    def _link_rows(self, link: Link) -> Iterator[LinkRow]:
        head, predicate, tail = link
        if predicate == OK.selfLink:
            predicate, tail = tail, head
        relation = None if predicate in HIERARCHIES else self._relation_name(predicate)
        nodes = self.annotated.get(link)
        rows = [
            row
            for node in nodes or ()
            for row in self.records.get(node) or [{"id": row_id} for row_id in self.exact.ids(node)]
        ]
        for row in rows or [{}]:
            yield LinkRow(self.names[head], row.get("relation", relation), self.names[tail], row.get("id"))

    def _relation_name(self, predicate: URIRef) -> str:
        if predicate in USUAL_NAMES:
            return USUAL_NAMES[predicate]
        return local_name(predicate) if is_reserved(predicate) else self.label(predicate)

    def _term_rows(self, term: URIRef, types: list[URIRef], is_linked: bool) -> list[TermRow]:
        name, asserted = self.names[term], sorted({self.names[node] for node in types})
        given = self.records.get(term) or self._rows_by_id(term, types)
        rows = []
        for row in given:
            if row.get("types"):
                # What a curator has since removed stays removed.
                if kept := tuple(found for found in row["types"] if found in asserted):
                    rows.append(TermRow(name, kept, row.get("id")))
            elif term in self.marks.listed or not asserted:
                rows.append(TermRow(name, () if "types" in row else None, row.get("id")))
            else:  # a question that has been answered
                rows.append(TermRow(name, tuple(asserted), row.get("id")))
        if rest := sorted(set(asserted).difference(*(row.types or () for row in rows))):
            rows.append(TermRow(name, tuple(rest)))
        stood_elsewhere = self.is_from_names and (
            is_linked or term in self.marks.listed_in_train or (term, OK.selfLink, None) in self.graph
        )
        return rows if rows or stood_elsewhere else [TermRow(name)]

    def _rows_by_id(self, term: URIRef, types: list[URIRef]) -> list[dict[str, Any]]:
        by_id = defaultdict(list)
        for node in types:
            for record in self.annotated.get(Link(term, RDF.type, node), ()):
                for row_id in self.exact.ids(record):
                    by_id[row_id].append(self.names[node])
        asked = self.row_ids(term) if term in self.marks.listed or term in self.with_ids else []
        examples = [{"id": row_id, "types": sorted(by_id[row_id])} for row_id in sorted(by_id, key=str)]
        return [*({"id": row_id} for row_id in asked), *examples]

    def add_documents(self, lists: Dataset, train: Dataset) -> None:
        found = []
        for node, text in self.marks.document_texts.items():
            title = next(iter(self.exact.values(node, DCTERMS.title)), None)
            ids = self.row_ids(node) if self.records.get(node) else self.exact.ids(node, OK.documentId)
            order = (self.exact.values(node, OK.documentId), title or "", text)
            found += [(order, node, DocumentRow(text, title, row_id)) for row_id in ids or [None]]
        for _, node, row in sorted(found, key=lambda each: each[0]):
            (train if node in self.marks.train_only else lists).documents.append(row)

    def _add_texts(self, lists: Dataset) -> None:
        classes = set(self.classes)
        for texts, role in ((lists.definitions, Role.DEFINITION), (lists.synonyms, Role.SYNONYM)):
            for annotation in self.properties[role]:
                for node, text in statements([self.graph], annotation):
                    if isinstance(node, URIRef) and node in self.names:
                        key = Kind.CLASS if node in classes else Kind.INDIVIDUAL, self.names[node]
                        texts[key] = sorted({*texts.get(key, ()), self.exact.of(node, text)})


def _rows_in(value: Node) -> list[dict[str, Any]]:
    return [row for row in recorded(value, list) or () if isinstance(row, dict)]


def dataset_in(graph: Graph, default_base: str) -> Dataset | None:
    """The lists that a graph was made from, or those that joined an ontology; None if there were none."""
    if not marks_in(graph):
        return None
    rows = GraphRows(graph)
    dataset = _whole(rows) if is_made_from_names(graph) else _questions(rows)
    dataset.base = base_of(graph) or default_base
    return dataset if dataset.size() or dataset.modelling or is_made_from_names(graph) else None


def _questions(rows: GraphRows) -> Dataset:
    """The listed entities are in the ontology already, so the rows only point at them."""
    dataset = Dataset(relation_names=rows.marks.relations, modelling=rows.marks.modelling)
    rows.add_documents(dataset, dataset.training())
    dataset.train = dataset.train if dataset.training().size() else None
    for kind, nodes in ((Kind.CLASS, rows.classes), (Kind.INDIVIDUAL, rows.terms)):
        for node in (node for node in nodes if node in rows.marks.listed):
            details = dataset.describe(kind, str(node))
            details.label, details.is_reference = rows.names[node], True
            if kind is Kind.CLASS:
                dataset.classes += [ClassRow(str(node), row_id) for row_id in rows.row_ids(node)]
            else:
                dataset.terms += [TermRow(str(node), None, row_id) for row_id in rows.row_ids(node)]
    return dataset


def _whole(rows: GraphRows) -> Dataset:
    graph, dataset, entities = rows.graph, rows.lists(), rows.entities
    for node, (kind, name) in entities.items():
        if name != rows.label(node):
            dataset.describe(kind, name).label = rows.label(node)
        if rows.has_given_iri(node):
            dataset.describe(kind, name).iri = str(node)
    # Just after reading, the labels are in the order of the rows, which new ids follow.
    order = {rows.names.get(node): place for place, node in enumerate(graph.subjects(RDFS.label))}  # type: ignore[call-overload]
    dataset.classes.sort(key=lambda row: order.get(row.name, 0))
    dataset.terms.sort(key=lambda row: order.get(row.term, 0))
    dataset.links.sort(key=lambda row: max(order.get(row.head, 0), order.get(row.tail, 0)))
    _add_the_rest(dataset, rows, entities)
    _set_examples_apart(dataset, {entities[node] for node in rows.marks.train_only if node in entities})
    return dataset


def _add_the_rest(dataset: Dataset, rows: GraphRows, entities: dict[Node, Entity]) -> None:
    """Keep what an editor or `enrich` has added to the graph, since no row can hold it."""
    graph = rows.graph
    skipped = {*graph.subjects(RDF.type, OWL.Ontology), *rows.marks.document_texts}
    annotations: dict[Triple, list[tuple[URIRef, Node]]] = defaultdict(list)
    for record in graph.subjects(RDF.type, OWL.Axiom):
        skipped.add(record)
        triple: Triple = tuple(graph.value(record, role) for role in ROLES)  # type: ignore[assignment]
        annotations[triple] += [
            (name, value)
            for name, value in graph.predicate_objects(record)
            if isinstance(name, URIRef) and name not in (RDF.type, *ROLES) and name not in _OF_ROWS
        ]

    def is_row(subject: Node, predicate: Node, value: Node) -> bool:
        if annotations.get((subject, predicate, value)):
            return False
        if predicate == RDF.type and value in _LIST_DECLARATIONS:
            return subject in entities or value == OWL.AnnotationProperty
        if predicate == RDFS.label:
            return subject in entities and str(value) == rows.labels[subject]
        axiom = axiom_of(graph, subject, predicate, value)
        return bool(axiom and subject in rows.names and axiom.link.object in rows.names)

    triples = [triple for triple in graph if triple[0] not in skipped and triple[1] not in _OF_ROWS]
    restrictions = {triple[2] for triple in triples if isinstance(triple[2], BNode) and is_row(*triple)}
    texts = {SKOS.definition: dataset.definitions, SKOS.altLabel: dataset.synonyms}
    for known in texts.values():
        known.clear()
    for triple in sorted(
        triple for triple in triples if triple[0] not in restrictions and not is_row(*triple)
    ):
        subject, predicate, value = triple
        is_plain = isinstance(value, Literal) and not value.language and not annotations.get(triple)
        if is_plain and predicate in texts and subject in rows.names:
            texts[predicate].setdefault(entities[subject], []).append(rows.exact.of(subject, value))  # type: ignore[index]
        else:
            parts = tuple(entities.get(part, part) for part in triple)
            dataset.other_triples.append(OtherTriple(parts, tuple(annotations.get(triple, ()))))


def _set_examples_apart(dataset: Dataset, train_only: set[Entity]) -> None:
    """Move to the training half all that mentions what stood in a challenge folder's train/ alone."""
    if not train_only:
        return
    train, names = dataset.training(), {name for _, name in train_only}
    for row in dataset.terms:
        entities = {(Kind.INDIVIDUAL, row.term), *((Kind.CLASS, name) for name in row.types or ())}
        train.terms += [row] if entities & train_only else []
    moved = set(train.terms)
    dataset.terms = [row for row in dataset.terms if not (row.types and row in moved)]
    train.links = [row for row in dataset.links if {row.head, row.tail} & names]
    dataset.links = [row for row in dataset.links if not {row.head, row.tail} & names]
    for field in ("definitions", "synonyms", "details"):
        described = getattr(dataset, field)
        setattr(train, field, {entity: described.pop(entity) for entity in train_only & described.keys()})
