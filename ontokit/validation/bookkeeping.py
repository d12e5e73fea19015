"""What ontokit adds to describe its own work. A rule for "every class" is not meant for that."""

from collections.abc import Collection

from rdflib import DCTERMS, OWL, PROV, RDF, SKOS, Graph
from rdflib.term import Node

from ontokit.ontology.vocabulary import ANNOTATION_RELATIONS, DEFINITIONS, EXACT_SYNONYMS, OBO_IN_OWL, OK

_VOCABULARIES = tuple(map(str, (OK, PROV, SKOS, DCTERMS, OBO_IN_OWL)))
_TERMS = {*DEFINITIONS, *EXACT_SYNONYMS, *ANNOTATION_RELATIONS.values()}


def is_bookkeeping(node: Node, graph: Graph, aims: Collection[Node]) -> bool:
    """Whether it is a run, or a term that ontokit only declared. `aims` are what a shape's targets name."""
    if node in aims or not (str(node).startswith(OK) or (None, OK.software, None) in graph):
        return False
    if (node, OK.software, None) in graph:
        return not any(aim == PROV.Activity or str(aim).startswith(OK) for aim in aims)
    is_term = node == PROV.Activity or (node, RDF.type, OWL.AnnotationProperty) in graph
    is_borrowed = node in _TERMS or str(node).startswith(_VOCABULARIES)
    return is_term and is_borrowed and set(graph.predicates(node)) == {RDF.type}
