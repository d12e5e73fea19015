"""Which entity a name or an id means, if there is one already.

An id wins over a label, and a label over an exact synonym. A name is found as it is spelled, or else give or
take letter case and spacing. An obsolete entity is found only where no other fits.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from rdflib import OWL, RDF, Graph, URIRef
from rdflib.term import Node

from ontokit.ontology.curies import Curies, obo_id
from ontokit.ontology.exact_text import ExactTexts
from ontokit.ontology.forms import kind_of
from ontokit.ontology.labels import Labels, Role, all_labels, hierarchy_properties, texts
from ontokit.ontology.names import Kind, folded, local_name
from ontokit.ontology.obsolete import deprecated_in
from ontokit.ontology.vocabulary import OK, SKOS_XL, is_bookkeeping

_LABEL, _SYNONYM, _ID = _WAYS = ("label", "synonym", "id")

_Hit = tuple[str, str, URIRef]  # a text, the way in which it names the entity, and the entity


@dataclass(frozen=True)
class Match:
    """A listed name that the ontology already has.

    Attributes:
        name: As it was listed.
        entity, label: The ontology's entity of that name.
        by: "label", "synonym" or "id".
        is_deprecated: Whether the entity is obsolete.
        namesakes: Other entities that fit as well.
    """

    name: str
    entity: URIRef
    label: str
    by: str
    is_deprecated: bool = False
    namesakes: tuple[URIRef, ...] = ()


def entities_of(graphs: Sequence[Graph]) -> dict[URIRef, Kind]:
    """The classes, individuals and relations that `graphs` are about."""
    upward = hierarchy_properties(graphs)
    linked = {end for graph in graphs for up in upward for pair in graph.subject_objects(up) for end in pair}
    nodes = linked.union(*(graph.subjects(RDF.type) for graph in graphs))
    nodes.difference_update(*(graph.subjects(mark) for graph in graphs for mark in _NO_ENTITY))
    named = (node for node in nodes if isinstance(node, URIRef) and not is_bookkeeping(node))
    kinds = ((node, kind_of(graphs, node) or (Kind.CLASS if node in linked else None)) for node in named)
    return {node: kind for node, kind in kinds if kind}


_NO_ENTITY = (OK.software, SKOS_XL.literalForm)  # the record of a run, and a label


class EntityLookup:
    """Finds the entities of `graphs` by their labels and exact synonyms in `language`, and by their ids.

    >>> graph = Graph().parse(data="<x:DateOfBirth> a <http://www.w3.org/2002/07/owl#Class> .")
    >>> str(EntityLookup([graph], "en").find("date of birth", Kind.CLASS).entity)
    'x:DateOfBirth'
    """

    def __init__(self, graphs: Sequence[Graph], language: str) -> None:
        self.kinds = entities_of(graphs)
        self.labels = Labels(graphs, language)
        self.deprecated = deprecated_in(graphs)
        self._index: dict[str, list[_Hit]] = defaultdict(list)
        synonyms = texts(graphs, Role.SYNONYM, language)
        mined = _mined_texts(graphs)
        exact = [ExactTexts(graph) for graph in graphs]
        foreign = defaultdict(list)
        for node, text in all_labels(graphs):
            if node not in self.labels.all:
                foreign[node].append(str(text))
        for iri in self.kinds:
            labels = self.labels.all.get(iri) or [self.labels[iri], *foreign[iri]]
            for label in {given.of(iri, label) for label in labels for given in exact}:
                self._index[folded(label)].append((label, _LABEL, iri))
            for synonym in synonyms.get(iri, ()):
                if (iri, synonym) not in mined:
                    self._index[folded(synonym)].append((synonym, _SYNONYM, iri))
        self._curies = Curies(graphs)

    def has(self, name: str) -> bool:
        """Whether a class or an individual has the name."""
        return any(self.find(name, kind) for kind in (Kind.CLASS, Kind.INDIVIDUAL))

    def find(self, name: str, kind: Kind) -> Match | None:
        """By IRI, CURIE or OBO id, else by label or exact synonym."""
        if not self.kinds:
            return None
        identified = self._identified(name) or [iri for iri in self._by_id.get(name, ()) if obo_id(iri)]
        hits = [(name, _ID, iri) for iri in identified] or self._index.get(folded(name), [])
        return self._best(name, kind, hits)

    def find_id(self, text: str, kind: Kind) -> Match | None:
        """For text that is known to be an id: it may also be the last part of an IRI, such as C2."""
        identified = self._identified(text) or self._by_id.get(text, [])
        return self._best(text, kind, [(text, _ID, iri) for iri in identified])

    def _identified(self, text: str) -> list[URIRef]:
        return [iri for iri in self._curies.readings(text) if iri in self.kinds][:1]

    @cached_property
    def _by_id(self) -> dict[str, list[URIRef]]:
        found = defaultdict(list)
        for iri in self.kinds:
            for short in filter(None, (local_name(iri), obo_id(iri))):
                found[short].append(iri)
        return found

    def _best(self, name: str, kind: Kind, hits: Iterable[_Hit]) -> Match | None:
        ranked = sorted(
            ((iri in self.deprecated, text != name, _WAYS.index(way)), str(iri), iri)
            for text, way, iri in hits
            if self.kinds[iri] is kind
        )
        if not ranked:
            return None
        best, _, iri = ranked[0]
        namesakes = tuple(dict.fromkeys(other for rank, _, other in ranked if rank == best and other != iri))
        return Match(name, iri, self.labels[iri], _WAYS[best[2]], best[0], namesakes)


def _mined_texts(graphs: Sequence[Graph]) -> set[tuple[Node | None, str]]:
    """What enrichment added, which no curator has called an exact synonym."""
    return {
        (graph.value(record, OWL.annotatedSource), str(graph.value(record, OWL.annotatedTarget)))
        for graph in graphs
        for record in graph.subjects(OK.sourceName)
    }
