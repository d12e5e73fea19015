"""Links between named entities, and the OWL axioms that state them."""

import hashlib
from collections.abc import Iterable, Iterator
from decimal import Decimal
from enum import StrEnum
from typing import NamedTuple

from rdflib import OWL, RDF, RDFS, SKOS, XSD, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.vocabulary import OK, is_reserved

Triple = tuple[Node, Node, Node]
Annotations = Iterable[tuple[URIRef, Node]]

# By these an `owl:Axiom` node names the triple that it annotates.
ROLES = (OWL.annotatedSource, OWL.annotatedProperty, OWL.annotatedTarget)
# Looked up once: a namespace builds a new IRI on every access.
_TYPE, _AXIOM, _ANNOTATION_PROPERTY = RDF.type, OWL.Axiom, OWL.AnnotationProperty


class Link(NamedTuple):
    """`subject predicate object`, however OWL spells it."""

    subject: URIRef
    predicate: URIRef
    object: URIRef


class Form(StrEnum):
    """How a link is spelled."""

    PLAIN = "plain"  # the triple itself: a type, parent, property assertion or annotation
    SOME = "some"  # subject SubClassOf predicate some object
    VALUE = "value"  # subject SubClassOf predicate value object
    MEMBER_SOME = "member-some"  # subject Type predicate some object


_RESTRICTIONS = {
    Form.SOME: (RDFS.subClassOf, OWL.someValuesFrom),
    Form.VALUE: (RDFS.subClassOf, OWL.hasValue),
    Form.MEMBER_SOME: (RDF.type, OWL.someValuesFrom),
}


class Axiom(NamedTuple):
    link: Link
    form: Form = Form.PLAIN

    def triples(self) -> list[Triple]:
        """The triples that state it, the main one first."""
        subject, predicate, target = self.link
        if self.form is Form.PLAIN:
            return [(subject, predicate, target)]
        main, filler = _RESTRICTIONS[self.form]
        node = stable_node("restriction", *self.link, self.form)
        return [
            (subject, main, node),
            (node, RDF.type, OWL.Restriction),
            (node, OWL.onProperty, predicate),
            (node, filler, target),
        ]


def add_triples(graph: Graph, triples: Iterable[Triple]) -> None:
    """As `graph += triples`, without the check of each term that takes a quarter of its time."""
    add = graph.store.add
    for triple in triples:
        add(triple, graph)


def stable_node(*parts: object) -> BNode:
    """A blank node that is the same in every run."""
    text = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return BNode("b" + hashlib.blake2b(text, digest_size=12).hexdigest())


def confidence_literal(confidence: float) -> Literal:
    return Literal(Decimal(f"{confidence:.3f}"), datatype=XSD.decimal)


def annotation_node(triple: Triple, tag: str = "") -> BNode:
    """The `owl:Axiom` node that annotates `triple`. `tag` keeps two such nodes apart."""
    return stable_node("axiom", *(part.n3() if isinstance(part, Literal) else part for part in triple), tag)


def annotation_triples(triple: Triple, annotations: Annotations, *, tag: str = "") -> list[Triple]:
    """The triples that annotate `triple`, and that declare the properties used."""
    node = annotation_node(triple, tag)
    found: list[Triple] = [(node, _TYPE, _AXIOM), *zip((node,) * 3, ROLES, triple, strict=True)]
    for annotation, value in annotations:
        found.append((node, annotation, value))
        if not is_reserved(annotation):
            found.append((annotation, _TYPE, _ANNOTATION_PROPERTY))
    return found


def axiom_triples(axiom: Axiom, annotations: Annotations = ()) -> list[Triple]:
    """The triples that assert and annotate `axiom`, the main one first."""
    triples, annotations = axiom.triples(), list(annotations)
    return triples + annotation_triples(triples[0], annotations) if annotations else triples


def proposal_triples(link: Link, annotations: Annotations, note: URIRef = OK.proposedLink) -> list[Triple]:
    """The triples that record a link as an annotation, which a reasoner ignores."""
    triple = (link.subject, note, link.object)
    annotated = annotation_triples(triple, [(OK.predicate, link.predicate), *annotations], tag=link.predicate)
    return [triple, (note, _TYPE, _ANNOTATION_PROPERTY), *annotated]


def axiom_of(graph: Graph, subject: Node | None, predicate: Node | None, target: Node | None) -> Axiom | None:
    """The link that a triple states, if it states one."""
    if not isinstance(subject, URIRef) or not isinstance(predicate, URIRef):
        return None
    if isinstance(target, URIRef):
        if predicate == SKOS.narrower:
            return Axiom(Link(target, SKOS.broader, subject))
        return Axiom(Link(subject, predicate, target))
    if isinstance(target, BNode):
        for form, (main, filler) in _RESTRICTIONS.items():
            if predicate == main and isinstance(value := graph.value(target, filler), URIRef):
                relation = graph.value(target, OWL.onProperty)
                return Axiom(Link(subject, relation, value), form) if isinstance(relation, URIRef) else None
    return None


def annotated_by(graph: Graph, node: Node) -> Axiom | None:
    """The link that an `owl:Axiom` node is about."""
    return axiom_of(graph, *(graph.value(node, role) for role in ROLES))


def annotated_axioms(graph: Graph, annotation: URIRef) -> Iterator[tuple[Axiom, Node]]:
    """Links that carry `annotation`, each with its `owl:Axiom` node."""
    for node in set(graph.subjects(annotation)):
        if axiom := annotated_by(graph, node):
            yield axiom, node


def unreviewed_links(graph: Graph) -> set[Link]:
    """What an earlier run asserted and no curator has accepted."""
    reviewed = {axiom.link for axiom, _ in annotated_axioms(graph, OK.reviewed)}
    return {axiom.link for axiom, _ in annotated_axioms(graph, OK.confidence)} - reviewed


def fallback_links(graph: Graph) -> set[Link]:
    """The ancestors that an earlier run asserted for want of a safe parent, and no curator has accepted."""
    reviewed = {axiom.link for axiom, _ in annotated_axioms(graph, OK.reviewed)}
    return {axiom.link for axiom, _ in annotated_axioms(graph, OK.fallback)} - reviewed
