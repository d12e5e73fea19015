"""Text and ids that come back exactly as they were given, from any RDF syntax."""

import json
import re
from typing import Any

from rdflib import RDFS, XSD, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import Triple
from ontokit.ontology.vocabulary import OK

RowId = str | int

# XML cannot hold these, or turns them into something else.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROL_PICTURES = 0x2400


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


def exact_labels(graph: Graph) -> dict[URIRef, str]:
    """The name that each labelled entity was given."""
    exact, labels = ExactTexts(graph), graph.subject_objects(RDFS.label)
    return {node: exact.of(node, label) for node, label in labels if isinstance(node, URIRef)}


def _is_integer(value: Node) -> bool:
    return isinstance(value, Literal) and value.datatype == XSD.integer and isinstance(value.value, int)
