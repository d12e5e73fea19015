"""An ontology as integer ids and arrays, for the learners."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, URIRef
from rdflib.term import Node

from ontokit.arrays import Flags, Pairs, as_pairs, unique_pairs
from ontokit.ontology.axioms import Axiom, Form, Link, axiom_of, unreviewed_links
from ontokit.ontology.labels import Labels, Role, hierarchy_properties, texts
from ontokit.ontology.obsolete import deprecated_in
from ontokit.ontology.vocabulary import CLASS_TYPES, INDIVIDUAL_TYPES, OK, SKOS_XL, is_reserved


@dataclass
class OntologyIndex:
    """Classes (SKOS concepts among them) and individuals, numbered in the order of their names."""

    iris: list[URIRef]
    names: list[str]
    definitions: list[str]  # "" where there is none
    synonyms: list[tuple[str, ...]]
    is_class: Flags
    is_individual: Flags
    is_deprecated: Flags
    links: dict[URIRef, Pairs] = field(default_factory=dict)  # by predicate: given or reviewed
    unreviewed: dict[URIRef, Pairs] = field(default_factory=dict)  # an earlier run's, unreviewed
    forms: dict[URIRef, set[Form]] = field(default_factory=dict)  # how the ontology spells each predicate

    @cached_property
    def ids(self) -> dict[URIRef, int]:
        return {iri: number for number, iri in enumerate(self.iris)}

    def known(self, predicate: URIRef) -> Pairs:
        return self.links.get(predicate, as_pairs())

    def stated(self, predicate: URIRef) -> Pairs:
        return unique_pairs(self.known(predicate), self.unreviewed.get(predicate, as_pairs()))


def index_of(graphs: Sequence[Graph], language: str = "en") -> OntologyIndex:
    """Index the union of `graphs`."""
    upward = hierarchy_properties(graphs)
    classes = {node for graph in graphs for node in _classes(graph, upward) if _is_named(node)}
    individuals = {node for graph in graphs for node in _individuals(graph, classes) if _is_named(node)}
    labels = Labels(graphs, language)
    # By name, not by IRI, so that what is learned does not depend on the base IRI.
    iris = sorted(
        (node for node in classes | individuals if isinstance(node, URIRef)),
        key=lambda iri: (labels[iri], iri in classes, str(iri)),
    )
    definitions = texts(graphs, Role.DEFINITION, language)
    synonyms = texts(graphs, Role.SYNONYM, language)
    deprecated = deprecated_in(graphs)
    index = OntologyIndex(
        iris=iris,
        names=[labels[iri] for iri in iris],
        definitions=[definitions.get(iri, [""])[0] for iri in iris],
        synonyms=[(*labels.all.get(iri, ())[1:], *synonyms.get(iri, ())) for iri in iris],
        is_class=np.array([iri in classes for iri in iris], dtype=bool),
        is_individual=np.array([iri in individuals for iri in iris], dtype=bool),
        is_deprecated=np.array([iri in deprecated for iri in iris], dtype=bool),
    )
    _index_links(index, graphs, upward)
    return index


def _index_links(index: OntologyIndex, graphs: Sequence[Graph], upward: Mapping[URIRef, URIRef]) -> None:
    ids = index.ids
    unreviewed = set().union(*map(unreviewed_links, graphs))
    links: dict[URIRef, list[tuple[int, int]]] = defaultdict(list)
    guesses: dict[URIRef, list[tuple[int, int]]] = defaultdict(list)
    for graph in graphs:
        for asserted, form in _axioms(graph):
            link = implied_link(asserted, upward) if form is Form.PLAIN else asserted
            if link.subject in ids and link.object in ids and link.predicate not in OK:
                pair = (ids[link.subject], ids[link.object])
                (guesses if link in unreviewed or asserted in unreviewed else links)[link.predicate].append(
                    pair
                )
                index.forms.setdefault(link.predicate, set()).add(form)
    index.links = {predicate: unique_pairs(as_pairs(rows)) for predicate, rows in sorted(links.items())}
    index.unreviewed = {
        predicate: unique_pairs(as_pairs(rows)) for predicate, rows in sorted(guesses.items())
    }


def implied_link(link: Link, upward: Mapping[URIRef, URIRef]) -> Link:
    """A link by one of `hierarchy_properties`, as rdfs:subClassOf or skos:broader; any other as it is."""
    if (implied := upward.get(link.predicate)) is None:
        return link
    if implied == SKOS.narrower:
        return Link(link.object, SKOS.broader, link.subject)
    return Link(link.subject, implied, link.object)


def _axioms(graph: Graph) -> Iterator[Axiom]:
    for subject, predicate, target in graph:
        if axiom := axiom_of(graph, subject, predicate, target):
            yield axiom
        elif isinstance(target, BNode) and isinstance(subject, URIRef) and predicate in _DEFINING:
            # `A EquivalentTo B and (r some C)` entails A's parent and its relation.
            members = target if predicate == OWL.intersectionOf else graph.value(target, OWL.intersectionOf)
            for member in _members(graph, members):
                if axiom := axiom_of(graph, subject, RDFS.subClassOf, member):
                    yield axiom
        elif predicate == OWL.members and (subject, RDF.type, OWL.AllDisjointClasses) in graph:
            named = sorted(member for member in _members(graph, target) if isinstance(member, URIRef))
            for position, first in enumerate(named):
                for second in named[position + 1 : position + _DISJOINT_NEIGHBOURS]:
                    yield Axiom(Link(first, OWL.disjointWith, second))


def _members(graph: Graph, head: Node | None) -> list[Node]:
    try:
        return list(graph.items(head)) if head else []
    except ValueError:  # a list that loops states nothing
        return []


_DEFINING = {OWL.equivalentClass, RDFS.subClassOf, OWL.intersectionOf}  # OWL 1 put the last on the class
# A long list of disjoint classes would otherwise make quadratically many examples.
_DISJOINT_NEIGHBOURS = 100


def _is_named(node: Node) -> bool:
    return isinstance(node, URIRef) and not is_reserved(node)


def _classes(graph: Graph, upward: Iterable[URIRef]) -> Iterator[Node]:
    for kind in CLASS_TYPES:
        yield from graph.subjects(RDF.type, kind)
    for predicate in upward:
        for pair in graph.subject_objects(predicate):
            yield from pair


def _individuals(graph: Graph, classes: set[Node]) -> Iterator[Node]:
    # The record of a run, a document and a SKOS-XL label are typed too.
    others = classes.union(*map(graph.subjects, (OK.software, OK.documentText, SKOS_XL.literalForm)))
    for node, kind in graph.subject_objects(RDF.type):
        if (kind in classes or kind in INDIVIDUAL_TYPES) and node not in others:
            yield node
