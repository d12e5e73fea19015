"""A dataset as a graph of its own, which `ontokit.read` returns, and that graph as a dataset again."""

from collections import defaultdict

from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.formats.from_graph import GraphRows
from ontokit.formats.input_marks import INPUT_MARKS, is_made_from_names, marks_for, marks_in
from ontokit.formats.resolving import Target
from ontokit.formats.rows import ClassRow, Dataset, Entity, OtherTriple, TermRow
from ontokit.formats.to_graph import import_rows
from ontokit.ontology.axioms import ROLES, Triple, add_triples, axiom_of
from ontokit.ontology.conventions import AnnotationConventions
from ontokit.ontology.curies import bind_prefixes
from ontokit.ontology.labels import main_language
from ontokit.ontology.lookup import EntityLookup
from ontokit.ontology.minting import Minter, texts_in
from ontokit.ontology.names import Kind
from ontokit.ontology.ontology import base_of
from ontokit.ontology.vocabulary import OK, new_graph

# What only restates the rows.
_OF_ROWS = {*INPUT_MARKS, OK.rowId, OK.rows, OK.exactText, OK.selfLink}
_DECLARATIONS = {OWL.Class, OWL.NamedIndividual, OWL.ObjectProperty, OWL.AnnotationProperty}


def list_prefixes(base: str) -> dict[str, str]:
    """The prefixes of an ontology that is made from lists."""
    return {"": base, "ontokit": str(OK), "skos": str(SKOS), "dcterms": str(DCTERMS)}


def graph_of(dataset: Dataset, ontology: Graph | None = None) -> Graph:
    """The rows as a new graph, or added to `ontology`, which is then changed and returned."""
    graph = new_graph() if ontology is None else ontology
    if ontology is None:
        bind_prefixes(graph, list_prefixes(dataset.base).items())
    language = main_language([graph])
    lookup, conventions = EntityLookup([graph], language), AnnotationConventions([graph], language)
    target = Target(
        [graph], lookup, conventions, Minter(dataset.base, texts_in([graph])), dataset.all_modelling()
    )
    imported = import_rows(dataset, target)
    add_triples(graph, (triple for change in imported.changes for triple in change.added))
    add_triples(graph, marks_for(dataset, imported, is_alone=ontology is None))
    return graph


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
        if predicate == RDF.type and value in _DECLARATIONS:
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
