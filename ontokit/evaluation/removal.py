"""An ontology from which some classes have gone without a trace."""

from collections.abc import Collection, Iterable

from rdflib import OWL, RDF, BNode, Graph, URIRef
from rdflib.term import Node

from ontokit.formats import rdf
from ontokit.ontology.lists import INPUT_MARKS
from ontokit.ontology.vocabulary import new_graph


def without(graph: Graph, imports: rdf.Imports, classes: Collection[URIRef]) -> Graph:
    """A copy that has its imports merged in, and no axiom that mentions one of `classes`."""
    copy = new_graph()
    copy += graph
    headers = set(imports.graph.subjects(RDF.type, OWL.Ontology)) - set(
        graph.subjects(RDF.type, OWL.Ontology)
    )
    copy += imports.graph
    rdf.carry_over(graph, copy)
    # A module that could be imported again would bring the classes back.
    copy.remove((None, OWL.imports, None))
    for mark in INPUT_MARKS:
        copy.remove((None, mark, None))
        copy.remove((mark, None, None))
    for header in headers:
        _remove(copy, {header, *_blank_parts(copy, copy.objects(header))}, mentions=False)
    _drop_from_disjoint_lists(copy, classes)
    mentions = [
        node
        for gone in classes
        for node in (*copy.subjects(None, gone), *copy.objects(gone))
        if isinstance(node, BNode)
    ]
    _remove(copy, {*classes, *_blank_parts(copy, mentions)}, mentions=True)
    return copy


def _drop_from_disjoint_lists(graph: Graph, classes: Collection[URIRef]) -> None:
    """The other members of such a list are still disjoint."""
    for axiom in list(graph.subjects(RDF.type, OWL.AllDisjointClasses)):
        cells, cell = {}, graph.value(axiom, OWL.members)
        while isinstance(cell, BNode) and cell not in cells:
            cells[cell], cell = graph.value(cell, RDF.first), graph.value(cell, RDF.rest)
        kept = [cell for cell, member in cells.items() if member not in classes]
        if 2 <= len(kept) < len(cells):
            for cell in cells.keys() - set(kept):
                graph.remove((cell, None, None))
            graph.set((axiom, OWL.members, kept[0]))
            for cell, following in zip(kept, [*kept[1:], RDF.nil], strict=True):
                graph.set((cell, RDF.rest, following))


def _blank_parts(graph: Graph, nodes: Iterable[Node]) -> set[Node]:
    """The blank nodes that hang together with those among `nodes`: expressions and their annotations."""
    found: set[Node] = {node for node in nodes if isinstance(node, BNode)}
    waiting = list(found)
    while waiting:
        node = waiting.pop()
        for other in (*graph.objects(node), *graph.subjects(None, node)):
            if isinstance(other, BNode) and other not in found:
                found.add(other)
                waiting.append(other)
    return found


def _remove(graph: Graph, nodes: set[Node], mentions: bool) -> None:
    for node in nodes:
        graph.remove((node, None, None))
        if mentions:
            graph.remove((None, None, node))
