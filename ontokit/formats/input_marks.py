"""The annotations by which a graph that was read from lists remembers them.

`ontokit.read` returns a graph even for a list of names, and `learn` and `convert` must be able to tell it
from an ontology, with its questions, examples and documents. Only this module knows how that is recorded.
"""

import json
from collections.abc import Iterator

from rdflib import OWL, RDF, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.formats.rows import Dataset
from ontokit.formats.to_graph import ImportedRows, described_documents
from ontokit.ontology.axioms import Triple
from ontokit.ontology.exact_text import ExactTexts, recorded, text_triples
from ontokit.ontology.modelling import Modelling
from ontokit.ontology.names import Kind
from ontokit.ontology.vocabulary import OK, is_reserved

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


def marks_for(dataset: Dataset, imported: ImportedRows, *, is_alone: bool) -> list[Triple]:
    """The marks of rows that were imported, declared. `is_alone` unless they joined an ontology."""
    header = URIRef(dataset.base.removesuffix("#"))
    marks = list(_marks(dataset, imported, header))
    if is_alone:
        marks += header_of_lists(dataset.base)
        marks += [triple for layout in dataset.layout for triple in text_triples(header, OK.layout, layout)]
    used = {predicate for _, predicate, _ in marks if not is_reserved(URIRef(str(predicate)))}
    return marks + [(annotation, RDF.type, OWL.AnnotationProperty) for annotation in used]


def _marks(dataset: Dataset, imported: ImportedRows, header: URIRef) -> Iterator[Triple]:
    modelling = {name: way for half in dataset.halves()[::-1] for name, way in half.modelling.items()}
    yield from (
        (header, OK.relationModel, Literal(json.dumps({name: way}))) for name, way in modelling.items()
    )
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
