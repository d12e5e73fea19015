"""Small inputs for the stages that take an OntologyIndex."""

from rdflib import OWL, RDF, RDFS, SKOS, Literal

from ontokit.ontology.index import index_of
from ontokit.ontology.names import Kind, mint
from ontokit.ontology.vocabulary import new_graph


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
    return index_of([graph_with(*names, **texts)])
