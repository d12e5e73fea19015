"""What a graph remembers of the lists, rows and documents that it was made from."""

import json
import re
from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from rdflib import DCTERMS, OWL, RDF, RDFS, XSD, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.graph.axioms import Triple
from ontokit.graph.names import Kind, mint, words
from ontokit.graph.vocabulary import ANNOTATION_RELATIONS, LOGICAL_RELATIONS, OK

RowId = str | int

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

# XML cannot hold these, or turns them into something else.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROL_PICTURES = 0x2400


class Document(NamedTuple):
    id: str
    title: str
    text: str
    is_example: bool = False
    node: URIRef | None = None


class Modelling(StrEnum):
    """How a relation is stated in OWL."""

    PROPERTY = "object property"
    ANNOTATION = "annotation"
    EQUIVALENT = "equivalentClass"
    DISJOINT = "disjointWith"
    SAME = "sameAs"


class Relation(NamedTuple):
    name: str  # as the user spelled it
    iri: URIRef
    modelling: Modelling


def squeezed(name: str) -> str:
    """A keyword without its prefix, letter case and spacing.

    >>> squeezed("owl:equivalentClass") == squeezed("Equivalent class")
    True
    """
    return "".join(words(re.sub(r"^\s*(?:owl|rdfs|skos|oboInOwl):", "", name)))


USUAL_NAMES = {iri: name for name, iri in (LOGICAL_RELATIONS | ANNOTATION_RELATIONS).items()}
_KNOWN = {
    **{squeezed(name): (iri, Modelling(name)) for name, iri in LOGICAL_RELATIONS.items()},
    **{squeezed(name): (iri, Modelling.ANNOTATION) for name, iri in ANNOTATION_RELATIONS.items()},
}


def relation_named(name: str, base: str, modelling: Modelling | None = None) -> Relation:
    """The relation that `name` means: one of OWL's or OBO's, else a property under `base`."""
    known = _KNOWN.get(squeezed(name))
    if known and modelling in (None, known[1]):
        return Relation(name, *known)
    if modelling and modelling in LOGICAL_RELATIONS:
        return Relation(name, LOGICAL_RELATIONS[modelling], modelling)
    return Relation(name, mint(base, name, Kind.RELATION), modelling or Modelling.PROPERTY)


def writable(text: str) -> str:
    r"""`text` with a visible stand-in for each character that some RDF syntax cannot hold.

    >>> writable("bell\x07")
    'bell␇'
    """
    return _UNWRITABLE.sub(lambda c: chr(_CONTROL_PICTURES + ord(c[0])) if c[0] < " " else "\ufffd", text)


def text_triples(node: Node, annotation: URIRef, text: RowId) -> list[Triple]:
    """State `text` so that every syntax holds it, and `ExactTexts` gets it back."""
    if isinstance(text, int) or not _UNWRITABLE.search(text):
        return [(node, annotation, Literal(text))]
    return [(node, annotation, Literal(writable(text))), (node, OK.exactText, Literal(json.dumps(text)))]


def recorded(value: Node | None, kind: type) -> Any:
    """The JSON in one of ontokit's annotations, or None if an editor has damaged it."""
    try:
        found = json.loads(str(value))
    except ValueError:
        return None
    return found if isinstance(found, kind) else None


class ExactTexts:
    """Names, ids and texts as they were given, control characters included."""

    def __init__(self, graph: Graph) -> None:
        self._graph = graph
        texts = ((node, recorded(value, str)) for node, value in graph.subject_objects(OK.exactText))
        self._exact = {(node, writable(text)): text for node, text in texts if text}

    def of(self, node: Node, shown: object) -> str:
        """What `shown`, a label or another value on `node`, stands for."""
        return self._exact.get((node, str(shown)), str(shown))

    def values(self, node: Node, annotation: URIRef) -> list[str]:
        return sorted(self.of(node, value) for value in self._graph.objects(node, annotation))

    def ids(self, node: Node, annotation: URIRef = OK.rowId) -> list[RowId]:
        """The ids of the rows that `node` stood in; a JSON number stays a number."""
        return [
            value.value if _is_integer(value) else self.of(node, value)  # type: ignore[attr-defined]
            for value in sorted(self._graph.objects(node, annotation), key=str)
        ]


def _is_integer(value: Node) -> bool:
    return isinstance(value, Literal) and value.datatype == XSD.integer and isinstance(value.value, int)


def is_made_from_names(graph: Graph) -> bool:
    return (None, OK.madeFromNames, None) in graph


def base_of(graph: Graph) -> str | None:
    """What the IRIs minted for this graph's names start with."""
    header = min(map(str, graph.subjects(RDF.type, OWL.Ontology, unique=True)), default="")
    if ":" not in header:
        return None
    return header if header.endswith(("/", "#")) else header + "#"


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
            node=node,
        )
        for node, text in graph.subject_objects(OK.documentText)
        if isinstance(node, URIRef)
    ]
    return sorted(found)


def _of_kind(graph: Graph, nodes: Iterable[Node], kind: Kind) -> list[URIRef]:
    # Told by class alone, since `sameAs` can make a class an individual too.
    classes, wanted = set(graph.subjects(RDF.type, OWL.Class)), kind is Kind.CLASS
    return [node for node in nodes if isinstance(node, URIRef) and (node in classes) == wanted]
