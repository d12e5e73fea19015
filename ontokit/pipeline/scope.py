"""Which entities a run asks about, which it may answer with, and which only teach.

`Scope` says where each entity came from. `EntityMasks` joins that with what the axioms say of it.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rdflib import OWL, RDF, RDFS, SKOS, URIRef
from rdflib.term import Node

from ontokit.arrays import Flags, Pairs, among, as_pairs
from ontokit.ontology.axioms import fallback_links
from ontokit.ontology.exact_text import RowId
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.lookup import Match
from ontokit.ontology.names import Kind
from ontokit.ontology.ontology import Ontology
from ontokit.ontology.vocabulary import OK, is_bookkeeping, is_reserved

# OWL 1 files put the operators on the named class itself.
_DEFINING = (
    OWL.equivalentClass,
    OWL.disjointUnionOf,
    OWL.intersectionOf,
    OWL.unionOf,
    OWL.complementOf,
    OWL.oneOf,
)
# The object of each is put to use. A list holds the operands of a union, a disjointness or the like.
_USING = (
    RDF.type,
    RDFS.domain,
    RDFS.range,
    OWL.someValuesFrom,
    OWL.allValuesFrom,
    OWL.hasValue,
    OWL.onClass,
    OWL.complementOf,
    OWL.disjointWith,
    RDF.first,
)
_BETWEEN_ENTITIES = (
    RDFS.subClassOf,
    SKOS.broader,
    SKOS.narrower,
    SKOS.related,
    OWL.sameAs,
    OWL.differentFrom,
)


@dataclass(frozen=True)
class Scope:
    """What INPUT holds and what came beside it, in the merged ontology's IRIs."""

    grows: bool  # an ontology was given to grow; else one is drafted from lists or text
    hierarchy: URIRef  # what links a class to its parent
    is_skos: bool
    names: Mapping[URIRef, str]  # of INPUT's lists and rows, as they were spelled
    listed: Set[URIRef]  # those of them that stood without an answer
    term_rows: Sequence[tuple[RowId | None, str, URIRef]]  # the terms to type
    matches: Sequence[Match]  # the names with rows of their own that the ontology already had
    new: Mapping[URIRef, Kind]  # what the rows introduced
    own: Set[URIRef]  # the entities of INPUT's ontologies, imported ones aside
    stubs: Set[URIRef]  # those of them that are described elsewhere
    extended: Set[URIRef]  # what --extend and its imports already had
    training_only: Set[URIRef]  # examples and --types, to which no class is linked
    listed_relations: Mapping[URIRef, str]
    row_relations: Mapping[URIRef, str]  # those that have example rows
    has_taxonomy_rows: bool
    has_separate_examples: bool  # to which INPUT's classes are not linked


class EntityMasks:
    """Each `is_` attribute holds a flag for every entity of the index."""

    def __init__(self, ontology: Ontology, scope: Scope, index: OntologyIndex) -> None:
        self.ontology, self.scope, self.index = ontology, scope, index
        is_record = self._flags(self._subjects_of(OK.documentId, OK.software))
        self.is_entity = ~self._flags(filter(is_bookkeeping, index.iris)) & ~is_record
        self.is_live = self.is_entity & ~index.is_deprecated
        self.is_live_class = self.is_live & index.is_class
        self.is_named = self._flags(scope.names)  # in INPUT's lists and rows
        self.is_listed_class = self._flags(scope.listed) & index.is_class  # there, with no answer
        self.is_own = self._flags(scope.own)  # in INPUT's ontologies
        self.is_extended = self._flags(scope.extended)
        self.is_new = self._flags(scope.new)
        self.is_answer = self.is_live & ~self._flags(scope.training_only)
        self._fallbacks = set().union(*map(fallback_links, ontology.graphs))

    @cached_property
    def is_existing(self) -> Flags:
        """What the growing ontology already had, however it was given.

        An entity of INPUT that no logical axiom mentions counts as a new name: that is how a graph asks.
        """
        is_existing = ~self.is_new & self.scope.grows
        if self.is_own.any():
            is_existing &= ~self.is_own | self.is_extended | self._flags(self._mentioned())
        return is_existing

    @cached_property
    def is_untyped(self) -> Flags:
        """The terms to type. A fallback is no answer."""
        is_open = self._flags(iri for _, _, iri in self.scope.term_rows)
        if self.is_own.any():
            typed = (node for node, kind in self._typings() if (node, RDF.type, kind) not in self._fallbacks)
            is_open |= self.is_own & ~self._flags(typed)
        return self.is_live & self.index.is_individual & is_open

    @cached_property
    def is_root(self) -> Flags:
        has_parent, has_child = self._ends(self.index.stated(self.scope.hierarchy))
        return has_child & ~has_parent

    @cached_property
    def is_placeable(self) -> Flags:
        """Concepts in a SKOS vocabulary, and classes in any other ontology."""
        declared = (node for graph in self.ontology.graphs for node in graph.subjects(RDF.type, SKOS.Concept))
        is_concept = self._flags(declared) | self._is_in(SKOS.broader)
        if self.scope.is_skos:
            return self.is_live_class & is_concept
        return self.is_live_class & (self._is_in(RDFS.subClassOf) | ~is_concept)

    @cached_property
    def is_unplaced(self) -> Flags:
        """Nothing says where these classes belong, or only a fallback does.

        A class without a parent that the ontology puts to use is a top class on purpose.
        """
        is_linked = self._is_in(RDFS.subClassOf) | self._is_in(SKOS.broader)
        # A class that is listed in the ontology's own graph was put there to be asked about.
        is_given = self.is_extended | (self.is_own & ~self.is_listed_class)
        is_top = is_given & self._flags(self._used())
        is_open = (~is_linked & ~is_top) | self._has_only_fallbacks()
        return self.is_placeable & is_open & ~self._flags(self._defined()) & ~self._flags(self.scope.stubs)

    def _has_only_fallbacks(self) -> Flags:
        ids, hierarchy = self.index.ids, self.scope.hierarchy
        links = (link for link in self._fallbacks if link.predicate == hierarchy)
        fallbacks = as_pairs([(ids[child], ids[up]) for child, _, up in links if child in ids and up in ids])
        stated = self.index.stated(hierarchy)
        return self._ends(fallbacks)[0] & ~self._ends(stated[~among(stated, fallbacks)])[0]

    def _typings(self) -> Iterator[tuple[Node, URIRef]]:
        for graph in self.ontology.graphs:
            for node, kind in graph.subject_objects(RDF.type):
                if isinstance(kind, URIRef) and not is_reserved(kind):
                    yield node, kind

    def _used(self) -> Iterator[Node]:
        """What has members, or stands in a domain, a range, a restriction or a disjointness."""
        yield from self._subjects_of(OWL.disjointWith)
        for graph in self.ontology.graphs:
            for predicate in _USING:
                yield from graph.objects(None, predicate)
            for node, parent in graph.subject_objects(RDFS.subClassOf):
                if not isinstance(parent, URIRef):
                    yield node

    def _defined(self) -> Iterator[Node]:
        """Placed by a definition, or at the top of a scheme."""
        yield from self._subjects_of(*_DEFINING, SKOS.topConceptOf)
        for graph in self.ontology.graphs:
            yield from graph.objects(None, OWL.equivalentClass)
            yield from graph.objects(None, SKOS.hasTopConcept)
            for union in graph.objects(None, OWL.disjointUnionOf):
                with suppress(ValueError):  # a list that loops
                    yield from graph.items(union)

    def _mentioned(self) -> Iterator[Node]:
        """What any logical axiom mentions. To be under `owl:Thing`, or to be a concept, says nothing."""
        yield from self._used()
        yield from self._defined()
        yield from (node for node, kind in self._typings() if not is_bookkeeping(kind))
        graphs, kinds = self.ontology.graphs, (OWL.ObjectProperty, OWL.DatatypeProperty)
        properties = {node for graph in graphs for kind in kinds for node in graph.subjects(RDF.type, kind)}
        for predicate in properties.union(_BETWEEN_ENTITIES):
            pairs = (pair for graph in graphs for pair in graph.subject_objects(predicate))
            yield from (end for pair in pairs if pair[1] != OWL.Thing for end in pair)

    def _subjects_of(self, *predicates: URIRef) -> Iterator[Node]:
        return (node for graph in self.ontology.graphs for p in predicates for node in graph.subjects(p))

    def _flags(self, nodes: Iterable[Node]) -> Flags:
        ids: Mapping[Node, int] = self.index.ids  # type: ignore[assignment]
        flags = np.zeros(len(ids), bool)
        flags[[ids[node] for node in nodes if node in ids]] = True
        return flags

    def _ends(self, pairs: Pairs) -> tuple[Flags, Flags]:
        """Who has a parent among these links, and who has a child."""
        pairs = pairs[pairs[:, 0] != pairs[:, 1]]
        has_parent, has_child = (np.bincount(ends, minlength=len(self.index.iris)) > 0 for ends in pairs.T)
        return has_parent, has_child

    def _is_in(self, hierarchy: URIRef) -> Flags:
        return np.logical_or(*self._ends(self.index.stated(hierarchy)))
