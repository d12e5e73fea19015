"""Which sentence of which document an entity or an axiom comes from."""

from collections import defaultdict

from rdflib import OWL, Graph, Literal, URIRef

from ontokit.ontology.axioms import Link, Triple, annotated_axioms, annotation_triples
from ontokit.ontology.records import Citation
from ontokit.ontology.vocabulary import OK


def cite(citation: Citation) -> list[tuple[URIRef, Literal]]:
    """The annotations of an axiom that a sentence states."""
    return [(OK.citedDocument, Literal(citation.document)), (OK.citedSentence, Literal(citation.sentence))]


def cited_triples(triples: list[Triple], citation: Citation) -> list[Triple]:
    """The triples that give an entity a sentence, with the first annotated by the sentence's document."""
    return triples + annotation_triples(triples[0], [(OK.citedDocument, Literal(citation.document))])


def citations_of(graph: Graph) -> dict[URIRef | Link, list[Citation]]:
    found: dict[URIRef | Link, set[tuple[str, str]]] = defaultdict(set)
    for node in graph.subjects(OWL.annotatedProperty, OK.citedSentence):
        if isinstance(entity := graph.value(node, OWL.annotatedSource), URIRef):
            sentence = str(graph.value(node, OWL.annotatedTarget))
            found[entity].update((str(source), sentence) for source in graph.objects(node, OK.citedDocument))
    for axiom, node in annotated_axioms(graph, OK.citedSentence):
        link = axiom.link
        if isinstance(proposed := graph.value(node, OK.predicate), URIRef):
            link = link._replace(predicate=proposed)
        found[link].add((str(graph.value(node, OK.citedDocument)), str(graph.value(node, OK.citedSentence))))
    return {subject: [Citation(*row) for row in sorted(found[subject])] for subject in sorted(found, key=str)}
