"""Which entity a name means, if there is one already."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.exact_text import ExactTexts
from ontokit.ontology.forms import kind_of
from ontokit.ontology.labels import Labels, texts
from ontokit.ontology.names import Kind, local_name
from ontokit.ontology.prefixes import Curies
from ontokit.ontology.spelling import folded
from ontokit.ontology.vocabulary import EXACT_SYNONYMS, LABELS, OK, deprecated_in, is_reserved

_OBO_ID = re.compile(r"([A-Za-z]+)_(\d+)")
_LABEL, _SYNONYM, _ID = _WAYS = ("label", "synonym", "id")


@dataclass(frozen=True)
class Match:
    """A name that the ontology already has."""

    name: str
    entity: URIRef
    label: str
    by: str  # "label", "synonym" or "id"
    is_deprecated: bool = False
    namesakes: tuple[URIRef, ...] = ()  # other entities that fit as well


def entities_of(graphs: Sequence[Graph]) -> dict[URIRef, Kind]:
    nodes: set[Node] = set()
    for graph in graphs:
        nodes.update(graph.subjects(RDF.type))
        for hierarchy in (RDFS.subClassOf, SKOS.broader, SKOS.narrower):
            nodes.update(end for pair in graph.subject_objects(hierarchy) for end in pair)
        nodes.difference_update(graph.subjects(OK.software))
    named = (node for node in nodes if isinstance(node, URIRef) and not is_bookkeeping(node))
    return {node: kind for node in named if (kind := kind_of(graphs, node))}


_BOOKKEEPING = (str(OK), str(SKOS), str(DCTERMS))
_PROV = "http://www.w3.org/ns/prov#"
_RUN_TERMS = {_PROV + name for name in ("Activity", "used", "wasAssociatedWith", "wasGeneratedBy")}


def is_bookkeeping(iri: URIRef) -> bool:
    """Whether it belongs to a vocabulary that describes ontologies, not to the ontology's subject."""
    return is_reserved(iri) or str.startswith(iri, _BOOKKEEPING) or str(iri) in _RUN_TERMS


class Matcher:
    """Finds a name among labels, exact synonyms and ids: as spelled, or give or take case and spacing."""

    def __init__(self, graphs: Sequence[Graph], language: str) -> None:
        self.kinds = entities_of(graphs)
        self.labels = Labels(graphs, language)
        self._deprecated = deprecated_in(graphs)
        self._index: dict[str, list[tuple[str, str, URIRef]]] = defaultdict(list)
        synonyms = texts(graphs, EXACT_SYNONYMS, language)
        mined = _mined_texts(graphs)
        exact = [ExactTexts(graph) for graph in graphs]
        for iri in self.kinds:
            labels = self.labels.all.get(iri) or [self.labels[iri], *_labels_in_any_language(graphs, iri)]
            for label in {given.of(iri, label) for label in labels for given in exact}:
                self._index[folded(label)].append((label, _LABEL, iri))
            for synonym in synonyms.get(iri, ()):
                if (iri, synonym) not in mined:
                    self._index[folded(synonym)].append((synonym, _SYNONYM, iri))
        self._curies = Curies(graphs)
        self._by_id: dict[str, URIRef] = {}
        for iri in self.kinds:
            if found := _OBO_ID.fullmatch(local_name(iri)):
                self._by_id[found[0]] = self._by_id[f"{found[1]}:{found[2]}"] = iri

    def has(self, name: str) -> bool:
        return any(self.find(name, kind) for kind in (Kind.CLASS, Kind.INDIVIDUAL))

    def find(self, name: str, kind: Kind) -> Match | None:
        if not self.kinds:
            return None
        hits = self._index.get(folded(name), [])
        identified = (iri for iri in self._curies.readings(name) if iri in self.kinds)
        if entity := next(identified, self._by_id.get(name)):
            hits = [(name, _ID, entity)]
        ranked = sorted(
            ((iri in self._deprecated, text != name, _WAYS.index(way)), str(iri), iri)
            for text, way, iri in hits
            if self.kinds[iri] is kind
        )
        if not ranked:
            return None
        best, _, iri = ranked[0]
        namesakes = tuple(dict.fromkeys(other for rank, _, other in ranked if rank == best and other != iri))
        return Match(name, iri, self.labels[iri], _WAYS[best[2]], best[0], namesakes)


def _labels_in_any_language(graphs: Sequence[Graph], iri: URIRef) -> list[str]:
    values = (value for graph in graphs for label in LABELS for value in graph.objects(iri, label))
    return [str(value) for value in values if isinstance(value, Literal)]


def _mined_texts(graphs: Sequence[Graph]) -> set[tuple[Node | None, str]]:
    """What enrichment added, which no curator has called an exact synonym."""
    return {
        (graph.value(record, OWL.annotatedSource), str(graph.value(record, OWL.annotatedTarget)))
        for graph in graphs
        for record in graph.subjects(OK.sourceName)
    }
