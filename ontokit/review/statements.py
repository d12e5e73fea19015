"""Reads the triples of a change set as statements about entities, for formats that are not RDF.

ontokit's record of its own work is no such statement: proposals, rejections, runs and cited documents.
"""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rdflib import OWL, PROV, RDF, RDFS, SKOS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import ROLES, Axiom, Link, Triple, axiom_of
from ontokit.ontology.changes import Change, ChangeSet
from ontokit.ontology.vocabulary import OK, SYMMETRIC, is_bookkeeping, is_reserved
from ontokit.review.annotations import learned_axioms

KINDS = (OWL.Class, OWL.ObjectProperty, OWL.AnnotationProperty, SKOS.Concept, OWL.NamedIndividual)
_PLAIN = {RDF.type, RDFS.subClassOf, *SYMMETRIC, RDFS.label, RDFS.comment, RDFS.seeAlso, RDFS.isDefinedBy}
_RECORDS = (str(OK), str(PROV))


class Statements(NamedTuple):
    declared: list[URIRef]
    texts: list[tuple[URIRef, URIRef, Literal]]  # labels, definitions and other annotations
    links: dict[Triple, Axiom]  # by the main triple
    others: int  # how many are none of these, such as a property's domain


def statements_in(triples: Collection[Triple], graph: Graph) -> Statements:
    """`graph` is the ontology after the changes, whether `triples` were added to it or removed."""
    blank = Graph()
    blank += (triple for triple in triples if isinstance(triple[0], BNode))
    skipped = {*graph.subjects(OK.software), *graph.subjects(OK.documentText)}
    skipped.update(graph.subjects(RDF.type, OWL.Ontology))
    declared, texts, links, others = set(), [], {}, 0
    for triple in sorted(triples):
        subject, predicate, value = triple
        if not isinstance(subject, URIRef) or not isinstance(predicate, URIRef):
            continue
        if subject in skipped or is_bookkeeping(subject) or str(predicate).startswith(_RECORDS):
            continue
        is_plain = predicate in _PLAIN or not is_reserved(predicate)
        axiom = axiom_of(blank, *triple) or axiom_of(graph, *triple)
        if isinstance(value, URIRef):  # as it is spelled: skos:narrower stays that
            axiom = Axiom(Link(subject, predicate, value))
        if predicate == RDF.type and value in KINDS:
            declared.add(subject)
        elif (
            is_plain
            and isinstance(value, Literal)
            and (predicate, RDF.type, OWL.DatatypeProperty) not in graph
        ):
            texts.append((subject, predicate, value))
        elif is_plain and axiom and not (predicate == RDF.type and is_reserved(axiom.link.object)):
            links[triple] = axiom
        else:
            others += 1
    return Statements(sorted(declared), texts, links, others)


def additions_in(graph: Graph, new_entities: Collection[URIRef] = ()) -> ChangeSet:
    """What finished runs added to `graph`: the learned axioms, and all that is said of `new_entities`."""

    def triples() -> Iterator[Triple]:
        for axiom, node in learned_axioms(graph):
            source, predicate, target = (next(graph.objects(node, role)) for role in ROLES)
            yield source, predicate, target
            # Any of these may be new too, and restating a label does no harm.
            for iri in [axiom.link.predicate] if new_entities else axiom.link:
                yield from graph.triples((iri, RDFS.label, None))
        for entity in new_entities:
            yield from graph.triples((entity, None, None))

    return ChangeSet.of([Change.of(triples())])


def kind_in(graphs: Sequence[Graph], iri: Node) -> URIRef:
    return next(
        (kind for kind in KINDS if any((iri, RDF.type, kind) in graph for graph in graphs)), OWL.Class
    )


def left_out(count: int, what: str, path: object) -> list[str]:
    """The line that tells the user, if there is anything to tell."""
    return [f"{path} leaves out {what}: {count:,}"] if count else []
