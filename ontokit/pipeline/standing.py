"""How each entity stands in a run: where it came from, and whether it still lacks a type or a place."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property

import numpy as np
from rdflib import OWL, RDF, RDFS, SKOS, URIRef
from rdflib.term import Node

from ontokit.arrays import Flags
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.vocabulary import OK, is_reserved
from ontokit.pipeline.matching import is_bookkeeping
from ontokit.pipeline.material import Material

# OWL 1 files put the operators on the named class itself.
_DEFINING = (
    OWL.equivalentClass,
    OWL.disjointUnionOf,
    OWL.intersectionOf,
    OWL.unionOf,
    OWL.complementOf,
    OWL.oneOf,
)


class Standing:
    """Each attribute holds a flag for every entity of the index."""

    def __init__(self, material: Material, index: OntologyIndex) -> None:
        self.material, self.index = material, index
        is_record = self._flags(self._subjects_of(OK.documentId, OK.software))
        self.is_entity = ~self._flags(iri for iri in index.iris if is_bookkeeping(iri)) & ~is_record
        self.is_live = self.is_entity & ~index.is_deprecated
        self.is_live_class = self.is_live & index.is_class
        self.is_named = self._flags(material.asked.names)  # in INPUT's lists and rows
        self.is_listed_class = self._flags(material.asked.listed) & index.is_class  # there, with no answer
        self.is_own = self._flags(material.asked.own)  # in INPUT's ontologies
        self.is_extended = self._flags(material.extended)
        self.is_new = self._flags(material.adopter.new.values())
        self.is_answer = self.is_live & ~self._flags(material.outsiders)

    @cached_property
    def is_untyped(self) -> Flags:
        """The terms to type."""
        is_open = self._flags(iri for _, _, iri in self.material.asked.term_rows)
        if self.is_own.any():
            is_open |= self.is_own & ~self._flags(self._typed())
        return self.is_live & self.index.is_individual & is_open

    @cached_property
    def is_root(self) -> Flags:
        has_parent, has_child = self._ends(self.material.adopter.hierarchy)
        return has_child & ~has_parent

    @cached_property
    def is_placeable(self) -> Flags:
        """Concepts in a SKOS vocabulary, and classes in any other ontology."""
        declared = (node for graph in self.material.graphs for node in graph.subjects(RDF.type, SKOS.Concept))
        is_concept = self._flags(declared) | self._is_in(SKOS.broader)
        if self.material.adopter.is_skos:
            return self.is_live_class & is_concept
        return self.is_live_class & (self._is_in(RDFS.subClassOf) | ~is_concept)

    @cached_property
    def is_unplaced(self) -> Flags:
        """Nothing says where these classes belong."""
        is_linked = self._is_in(RDFS.subClassOf) | self._is_in(SKOS.broader)
        return self.is_placeable & ~is_linked & ~self._flags(self._defined()) & ~self._flags(self._stubs())

    def _typed(self) -> Iterator[Node]:
        for graph in self.material.graphs:
            for node, kind in graph.subject_objects(RDF.type):
                if isinstance(kind, URIRef) and not is_reserved(kind):
                    yield node

    def _defined(self) -> Iterator[Node]:
        """Placed by a definition, or at the top of a scheme."""
        yield from self._subjects_of(*_DEFINING, SKOS.topConceptOf)
        for graph in self.material.graphs:
            yield from graph.objects(None, OWL.equivalentClass)
            yield from graph.objects(None, SKOS.hasTopConcept)
            for union in graph.objects(None, OWL.disjointUnionOf):
                with suppress(ValueError):  # a list that loops
                    yield from graph.items(union)

    def _stubs(self) -> Iterable[Node]:
        """Classes that are described elsewhere, and declared here only because they are mentioned."""
        adopter = self.material.adopter
        labelled = adopter.matcher.labels.all
        if not self.material.unresolved and 2 * len(labelled) < len(adopter.matcher.kinds):
            return ()  # it is usual here to have no label
        bare = (iri for iri in self.material.asked.own if iri not in labelled)
        return (iri for iri in bare if iri[-3:].isdigit() or not str.startswith(iri, adopter.minter.base))

    def _subjects_of(self, *predicates: URIRef) -> Iterator[Node]:
        return (node for graph in self.material.graphs for p in predicates for node in graph.subjects(p))

    def _flags(self, nodes: Iterable[Node]) -> Flags:
        ids: Mapping[Node, int] = self.index.ids  # type: ignore[assignment]
        flags = np.zeros(len(ids), bool)
        flags[[ids[node] for node in nodes if node in ids]] = True
        return flags

    def _ends(self, hierarchy: URIRef) -> tuple[Flags, Flags]:
        """Who has a parent, and who has a child."""
        pairs = self.index.stated(hierarchy)
        pairs = pairs[pairs[:, 0] != pairs[:, 1]]
        has_parent, has_child = (np.bincount(ends, minlength=len(self.index.iris)) > 0 for ends in pairs.T)
        return has_parent, has_child

    def _is_in(self, hierarchy: URIRef) -> Flags:
        return np.logical_or(*self._ends(hierarchy))
