"""Small inputs for the stages that take a View."""

from rdflib import OWL, RDF, RDFS, SKOS, Literal

from ontokit.graph.names import Kind, mint
from ontokit.graph.view import view_of
from ontokit.graph.vocabulary import new_graph


def iri(name):
    return mint("https://example.org/t#", name, Kind.CLASS)


def graph_with(*names, definitions=None, synonyms=None):
    graph = new_graph()
    for name in names:
        graph.add((iri(name), RDF.type, OWL.Class))
        graph.add((iri(name), RDFS.label, Literal(name)))
    for annotation, texts in ((SKOS.definition, definitions), (SKOS.altLabel, synonyms)):
        for name, text in (texts or {}).items():
            graph.add((iri(name), annotation, Literal(text)))
    return graph


def view_with(*names, **texts):
    return view_of([graph_with(*names, **texts)])
