"""What a graph remembers of the lists, rows and documents that it was made from."""

from collections.abc import Iterable

from rdflib import DCTERMS, OWL, RDF, RDFS, Graph, URIRef
from rdflib.term import Node

from ontokit.ontology.exact_text import ExactTexts, recorded
from ontokit.ontology.modelling import Modelling, Relation, relation_named
from ontokit.ontology.names import Kind
from ontokit.ontology.ontology import base_of as base_of
from ontokit.ontology.records import Document as Document
from ontokit.ontology.vocabulary import OK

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


def is_made_from_names(graph: Graph) -> bool:
    return (None, OK.madeFromNames, None) in graph


def names_of(graph: Graph) -> dict[URIRef, str]:
    """The exact name of each entity of a graph made from names."""
    exact = ExactTexts(graph)
    return {n: exact.of(n, label) for n, label in graph.subject_objects(RDFS.label) if isinstance(n, URIRef)}


def listed_classes(graph: Graph) -> list[URIRef]:
    """The classes that stood in a list of names; just after reading, in its order."""
    return _of_kind(graph, graph.subjects(OK.listed), Kind.CLASS)


def listed_terms(graph: Graph) -> list[URIRef]:
    """The terms that stood in a row without types."""
    return _of_kind(graph, graph.subjects(OK.listed), Kind.INDIVIDUAL)


def example_only(graph: Graph) -> set[URIRef]:
    """What occurs only in a challenge folder's train/."""
    return {node for node in graph.subjects(OK.exampleOnly) if isinstance(node, URIRef)}


def chosen_modelling(graph: Graph) -> dict[str, Modelling]:
    """The relations whose modelling the user chose."""
    chosen: dict[str, Modelling] = {}
    for value in sorted(graph.objects(None, OK.relationModel), key=str):
        pairs = (recorded(value, dict) or {}).items()
        chosen.update({name: Modelling(way) for name, way in pairs if way in list(Modelling)})
    return chosen


def listed_relations(graph: Graph, mark: URIRef = OK.listedRelation) -> list[Relation]:
    """The relations that stood in a list of relation names."""
    exact, chosen, base = ExactTexts(graph), chosen_modelling(graph), base_of(graph) or ""
    names = sorted({exact.of(node, name) for node, name in graph.subject_objects(mark)})
    return [relation_named(name, base, chosen.get(name)) for name in names]


def documents(graph: Graph) -> list[Document]:
    exact = ExactTexts(graph)
    found = [
        Document(
            id=next(iter(exact.values(node, OK.documentId)), ""),
            title=next(iter(exact.values(node, DCTERMS.title)), ""),
            text=exact.of(node, text),
            is_example=(node, OK.exampleOnly, None) in graph,
        )
        for node, text in graph.subject_objects(OK.documentText)
        if isinstance(node, URIRef)
    ]
    return sorted(found)


def _of_kind(graph: Graph, nodes: Iterable[Node], kind: Kind) -> list[URIRef]:
    # Told by class alone, since `sameAs` can make a class an individual too.
    classes, wanted = set(graph.subjects(RDF.type, OWL.Class)), kind is Kind.CLASS
    return [node for node in nodes if isinstance(node, URIRef) and (node in classes) == wanted]
