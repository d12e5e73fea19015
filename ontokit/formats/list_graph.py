"""Lists as a graph of their own, with the annotations by which it remembers them.

`ontokit.read` returns a graph even for a list of names, and `learn` and `convert` must be able to tell it
from an ontology, with its questions, examples and documents. Only this module knows how that is recorded.
"""

import json
from collections.abc import Iterator
from itertools import chain

from rdflib import DCTERMS, OWL, RDF, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.formats.dataset import Dataset
from ontokit.formats.resolving import Target
from ontokit.formats.to_graph import ImportedRows, described_documents, import_rows
from ontokit.ontology.axioms import Triple, add_triples
from ontokit.ontology.conventions import AnnotationConventions
from ontokit.ontology.curies import bind_prefixes
from ontokit.ontology.exact_text import ExactTexts, recorded, text_triples
from ontokit.ontology.labels import main_language
from ontokit.ontology.lookup import EntityLookup
from ontokit.ontology.minting import Minter, texts_in
from ontokit.ontology.modelling import Modelling
from ontokit.ontology.names import Kind
from ontokit.ontology.vocabulary import OK, new_graph

# What is true of an input only, and has no place in a learned ontology.
INPUT_MARKS = (
    OK.madeFromNames,
    OK.layout,
    OK.listed,
    OK.listedInTrain,
    OK.exampleOnly,
    OK.listedRelation,
    OK.trainRelation,
    OK.relationModel,
    OK.documentText,
)
_TRUE = Literal(True)


def graph_of(dataset: Dataset, ontology: Graph | None = None) -> Graph:
    """The rows as a new graph, or added to `ontology`, which is then changed and returned."""
    graph = empty_graph(dataset.base) if ontology is None else ontology
    add_triples(graph, triples_of(dataset, graph, is_alone=ontology is None))
    return graph


def empty_graph(base: str) -> Graph:
    """With the prefixes of an ontology that is made from lists."""
    graph = new_graph()
    bind_prefixes(graph, list_prefixes(base).items())
    return graph


def list_prefixes(base: str) -> dict[str, str]:
    return {"": base, "ontokit": str(OK), "skos": str(SKOS), "dcterms": str(DCTERMS)}


def triples_of(dataset: Dataset, graph: Graph, *, is_alone: bool = True) -> Iterator[Triple]:
    """What the rows and their marks add to `graph`, with repeats. `is_alone` unless it is an ontology."""
    language = main_language([graph])
    lookup, conventions = EntityLookup([graph], language), AnnotationConventions([graph], language)
    minter = Minter(dataset.base, texts_in([graph]))
    imported = import_rows(dataset, Target([graph], lookup, conventions, minter, dataset.all_modelling()))
    header = URIRef(dataset.base.removesuffix("#"))
    marks = list(_marks(dataset, imported, header))
    if is_alone:
        marks += header_of_lists(dataset.base)
        marks += [triple for layout in dataset.layout for triple in text_triples(header, OK.layout, layout)]
    used = {predicate for _, predicate, _ in marks} - {RDF.type}
    return chain(*imported.groups, marks, ((mark, RDF.type, OWL.AnnotationProperty) for mark in used))


def is_made_from_names(graph: Graph) -> bool:
    return (None, OK.madeFromNames, None) in graph


def holds_only_documents(graph: Graph) -> bool:
    has_documents = is_made_from_names(graph) and (None, OK.documentText, None) in graph
    return has_documents and (None, RDF.type, OWL.Class) not in graph


def marks_in(graph: Graph) -> list[Triple]:
    """All its marks, and their declarations."""
    patterns = (each for mark in INPUT_MARKS for each in ((None, mark, None), (mark, RDF.type, None)))
    return [triple for pattern in patterns for triple in graph.triples(pattern)]


def header_of_lists(base: str) -> list[Triple]:
    """What makes a graph count as lists, whose entities are known by name."""
    header = URIRef(base.removesuffix("#"))
    return [(header, RDF.type, OWL.Ontology), (header, OK.madeFromNames, _TRUE)]


def _marks(dataset: Dataset, imported: ImportedRows, header: URIRef) -> Iterator[Triple]:
    for name, way in dataset.all_modelling().items():
        yield header, OK.relationModel, Literal(json.dumps({name: way}))
    only_in_train = imported.train_only - imported.matches.keys()
    yield from ((imported.iris[entity], OK.exampleOnly, _TRUE) for entity in only_in_train)
    for half in dataset.halves():
        is_train = half is not dataset
        listed = OK.listedInTrain if is_train else OK.listed
        yield from ((imported.iris[Kind.CLASS, row.name], listed, _TRUE) for row in half.classes)
        terms = (row.term for row in half.terms if not row.types)
        yield from ((imported.iris[Kind.INDIVIDUAL, term], listed, _TRUE) for term in terms)
        for name in half.relation_names:
            yield from text_triples(header, OK.trainRelation if is_train else OK.listedRelation, name)
        for document, naming in described_documents(half.documents, dataset.base, are_examples=is_train):
            node = naming[0][0]
            yield from text_triples(node, OK.documentText, document.text)
            if is_train:
                yield from [*naming, (node, OK.exampleOnly, _TRUE)]


class InputMarks:
    """What a graph remembers of its lists."""

    def __init__(self, graph: Graph) -> None:
        exact = ExactTexts(graph)

        def texts(mark: URIRef) -> dict[tuple[Node, str], None]:
            return {(node, exact.of(node, text)): None for node, text in graph.subject_objects(mark)}

        self.is_made_from_names = is_made_from_names(graph)
        self.listed = set(graph.subjects(OK.listed))  # what stood without an answer
        self.listed_in_train = set(graph.subjects(OK.listedInTrain))
        self.train_only = set(graph.subjects(OK.exampleOnly))
        self.layout = {text for _, text in texts(OK.layout)}
        self.relations = sorted({name for _, name in texts(OK.listedRelation)})
        self.train_relations = sorted({name for _, name in texts(OK.trainRelation)})
        self.document_texts = dict(texts(OK.documentText).keys())
        self.modelling: dict[str, Modelling] = {}
        for value in sorted(graph.objects(None, OK.relationModel), key=str):
            pairs = (recorded(value, dict) or {}).items()
            self.modelling.update({name: Modelling(way) for name, way in pairs if way in list(Modelling)})
