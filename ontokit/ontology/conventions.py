"""How an ontology annotates its entities, so that new ones look like their neighbours.

Each choice is made by counting: of the properties that can play a role, the one that the ontology's own file
uses most, then the one that its imports use most, then the usual one.
"""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeVar

from rdflib import DC, DCTERMS, OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import Triple, annotation_triples
from ontokit.ontology.changes import Change, ChangeSet
from ontokit.ontology.curies import obo_id
from ontokit.ontology.labels import (
    STAND_INS,
    Role,
    all_labels,
    hierarchy_properties,
    main_tag,
    text_roles,
)
from ontokit.ontology.names import Kind, namespace_of
from ontokit.ontology.vocabulary import CLASS_TYPES, HIERARCHIES, OBO, OBO_IN_OWL, SKOS_XL, is_reserved

Parents = Mapping[URIRef, Sequence[URIRef]]  # each new entity's parents or types, the best first
_Value = TypeVar("_Value")

_DEFINITION_SOURCE, _TERM_EDITOR = OBO.IAO_0000119, OBO.IAO_0000117
_SOURCES = (DCTERMS.source, OBO_IN_OWL.hasDbXref, _DEFINITION_SOURCE, DC.source)
_CREATORS = (
    DCTERMS.creator,
    DCTERMS.contributor,
    OBO_IN_OWL.created_by,
    DC.creator,
    DC.contributor,
    _TERM_EDITOR,
    URIRef("http://purl.org/pav/createdBy"),
)
# These say which part of the ontology an entity is in, so a child has its parent's.
_MEMBERSHIPS = (OBO_IN_OWL.hasOBONamespace, SKOS.inScheme, RDFS.isDefinedBy)
_NEARLY_ALL = 0.9


def inherited(parents: Parents, value_of: Callable[[URIRef], _Value | None]) -> dict[URIRef, _Value | None]:
    """For each new entity, the first value that it or its line of best parents has."""
    found: dict[URIRef, _Value | None] = {}
    for node in parents:
        line = []
        while node not in found and not value_of(node) and parents.get(node):
            line.append(node)
            found[node] = None  # ends a cycle
            node = parents[node][0]
        found.update(dict.fromkeys([*line, node], found.get(node) or value_of(node)))
    return {node: found[node] for node in parents}


class AnnotationConventions:
    """Writes the triples of new entities as the ontology would.

    Args:
        graphs: The ontology's own graph, then its imports. With none, the usual properties are used.
        language: Tags new texts, if the ontology tags its labels with it.

    >>> conventions = AnnotationConventions()
    >>> [str(p) for _, p, _ in conventions.annotate(URIRef("x:saw"), Role.DEFINITION, "A toothed blade.")]
    ['http://www.w3.org/2004/02/skos/core#definition']
    """

    def __init__(self, graphs: Sequence[Graph] = (), language: str = "en") -> None:
        self._graphs = list(graphs)
        self.tags = Counter(main_tag(label.language) for _, label in all_labels(self._graphs))
        self._tag = language if self.tags[main_tag(language)] > self.tags[""] else None
        self._classes = {node for graph in graphs[:1] for node in _members(graph, *CLASS_TYPES)}
        self._headers = {node for graph in graphs for node in _members(graph, OWL.Ontology)}
        self._is_obo = any(self._uses(OBO_IN_OWL.id))
        self.is_skos = is_skos(graphs)
        self.hierarchy = SKOS.broader if self.is_skos else RDFS.subClassOf
        self._properties = {role: self._chosen(role, choices) for role, choices in text_roles(graphs).items()}
        self._text_nodes = {p: self._text_node(p) for chosen in self._properties.values() for p in chosen}
        schemes = {scheme for graph in graphs[:1] for scheme in graph.objects(None, SKOS.inScheme)}
        schemes = schemes or {node for graph in graphs[:1] for node in _members(graph, SKOS.ConceptScheme)}
        self._scheme = schemes.pop() if len(schemes) == 1 else None

    def declare(self, iri: URIRef, kind: Kind) -> list[Triple]:
        """What makes `iri` a class, or a concept of the ontology's scheme, or an individual."""
        if kind is not Kind.CLASS:
            return [(iri, RDF.type, OWL.NamedIndividual if kind is Kind.INDIVIDUAL else OWL.ObjectProperty)]
        if not self.is_skos:
            return [(iri, RDF.type, OWL.Class)]
        return [
            (iri, RDF.type, SKOS.Concept),
            *([(iri, SKOS.inScheme, self._scheme)] if self._scheme else []),
        ]

    def annotate(self, iri: Node, role: Role, text: str, sources: Iterable[str] = ()) -> list[Triple]:
        """The triples that give `iri` a text, the main one first. `sources` say where the text is from."""
        literal = text if isinstance(text, Literal) else Literal(text)
        if self._tag and not (literal.language or literal.datatype):
            literal = Literal(str(text), lang=self._tag)
        triples: list[Triple] = []
        for annotation in self._properties[role]:
            if (namespace := self._text_nodes[annotation]) is None:
                triples.append((iri, annotation, literal))
            else:
                digest = hashlib.sha256(f"{iri} {annotation} {literal.n3()}".encode()).hexdigest()[:12]
                node = URIRef(f"{namespace}xl_{digest}")
                triples += [(iri, annotation, node), (node, RDF.type, SKOS_XL.Label)]
                triples.append((node, SKOS_XL.literalForm, literal))
        if cited := [Literal(source) for source in sources]:
            source, is_on_entity = self._citing
            if is_on_entity:
                return triples + [triple for value in cited for triple in self._stating(iri, source, value)]
            triples += annotation_triples(triples[0], [(source, value) for value in cited])
        return triples

    def namespace(self, iri: URIRef, name: str) -> list[Triple]:
        """The triples that put `iri` in an OBO namespace."""
        return self._stating(iri, OBO_IN_OWL.hasOBONamespace, Literal(name))

    def creator(self, iri: URIRef, person: str) -> list[Triple]:
        """The triples that name a creator: as an IRI or as text, whichever the ontology has."""
        annotation, takes_iris = self._crediting
        is_iri = person.startswith(("http://", "https://", "mailto:", "urn:")) and not set(person) & set(
            ' <>"'
        )
        return self._stating(iri, annotation, URIRef(person) if takes_iris and is_iri else Literal(person))

    def stamp(self, parents: Parents, creator: str | None = None, graph: Graph | None = None) -> list[Triple]:
        """What new entities get once they are placed: an OBO id, their parent's namespace, and a creator.

        What `graph`, the ontology with the new entities in it, says of them already is left as it is.
        """
        graphs = self._graphs[:1] if graph is None else [graph]

        def values(node: URIRef, annotation: URIRef) -> list[Node]:
            return sorted((value for graph in graphs for value in graph.objects(node, annotation)), key=str)

        triples: list[Triple] = []
        for iri in parents:
            if self._has_ids and (short := obo_id(iri)) and not values(iri, OBO_IN_OWL.id):
                triples += self._stating(iri, OBO_IN_OWL.id, Literal(short))
            if creator and not values(iri, self._crediting[0]):
                triples += self.creator(iri, creator)
        spaces = {_id_space(iri) for iri in parents}
        for annotation in filter(self._is_usual, _MEMBERSHIPS):
            usual = self._usual_value(annotation, spaces)

            def own_values(node: URIRef, annotation: URIRef = annotation) -> list[Node]:
                # A parent that is borrowed from another ontology is in that one's namespace.
                return values(node, annotation) if _id_space(node) in spaces else []

            for iri, found in inherited(parents, own_values).items():
                is_concept = SKOS.Concept in values(iri, RDF.type)
                if not values(iri, annotation) and (annotation != SKOS.inScheme or is_concept):
                    triples += [(iri, annotation, value) for value in found or usual]
        return list(dict.fromkeys(triples))

    def _uses(self, annotation: URIRef) -> list[int]:
        """How often each graph has it, outside the headers."""
        return [
            sum(node not in self._headers for node in graph.subjects(annotation)) for graph in self._graphs
        ]

    def _is_usual(self, annotation: URIRef) -> bool:
        holders = {node for graph in self._graphs[:1] for node in graph.subjects(annotation)}
        return 2 * len(holders & self._classes) > len(self._classes)

    def _chosen(self, role: Role, choices: list[URIRef]) -> list[URIRef]:
        if self._is_obo:  # with nothing to go by, the properties that the OBO format has
            choices.sort(key=lambda iri: iri in SKOS)
        commonest = max(choices, key=self._uses)
        if not self._is_obo and not any(self._uses(commonest)[:1]):
            commonest = next(filter(self._is_usual, STAND_INS.get(role, ())), commonest)
        if role is not Role.LABEL:
            return [commonest]
        # The name is always an rdfs:label too, which is what editors show.
        labels = [RDFS.label, *[SKOS.prefLabel][: self.is_skos], commonest, *filter(self._is_usual, choices)]
        return list(dict.fromkeys(labels))

    def _text_node(self, annotation: URIRef) -> str | None:
        """The namespace of the nodes that hold its texts, if it has SKOS-XL labels as values."""
        for graph in self._graphs:
            for node, value in graph.subject_objects(annotation):
                if isinstance(value, Literal) or (value, SKOS_XL.literalForm, None) not in graph:
                    return None
                return namespace_of(str(value if isinstance(value, URIRef) else node))
        return None

    @cached_property
    def _has_ids(self) -> bool:
        return self._is_usual(OBO_IN_OWL.id)

    @cached_property
    def _citing(self) -> tuple[URIRef, bool]:
        """The property for a definition's source, and whether it stands on the entity or on the axiom."""
        uses: Counter[tuple[URIRef, bool]] = Counter()
        for graph in self._graphs[:1]:
            records = set(graph.subjects(OWL.annotatedProperty, self._properties[Role.DEFINITION][0]))
            for source in _SOURCES:
                uses[source, False] = sum(node in records for node in graph.subjects(source))
                if source != OBO_IN_OWL.hasDbXref:  # on an entity, that is a mapping
                    uses[source, True] = sum(node in self._classes for node in graph.subjects(source))
        is_obo = self._is_obo or self._properties[Role.DEFINITION] == [OBO.IAO_0000115]
        usual = (OBO_IN_OWL.hasDbXref, False) if is_obo else (DCTERMS.source, self.is_skos)
        return max([usual, *uses], key=uses.__getitem__)

    @cached_property
    def _crediting(self) -> tuple[URIRef, bool]:
        """The property for an entity's creator, and whether its values are IRIs."""
        uses = Counter(
            (annotation, isinstance(person, URIRef))
            for graph in self._graphs[:1]
            for annotation in _CREATORS
            for node, person in graph.subject_objects(annotation)
            if isinstance(node, URIRef) and node not in self._headers
        )
        return max([(DCTERMS.creator, True), *sorted(uses)], key=uses.__getitem__)

    def _usual_value(self, annotation: URIRef, spaces: set[str]) -> list[Node]:
        """The value that nearly all have, if there is one: all that is known of an entity with no parent."""
        pairs = self._graphs[0].subject_objects(annotation)
        counts = Counter(value for node, value in pairs if _id_space(node) in spaces)
        return [value for value, count in counts.items() if count >= _NEARLY_ALL * counts.total()]

    def _stating(self, iri: Node, annotation: URIRef, value: Node) -> list[Triple]:
        is_declared = is_reserved(annotation) or any((annotation, RDF.type, None) in g for g in self._graphs)
        declaration = (annotation, RDF.type, OWL.AnnotationProperty)
        return [(iri, annotation, value), *([] if is_declared else [declaration])]


def _id_space(node: Node) -> str:
    iri = str(node)
    return iri.rstrip("0123456789") if iri.startswith(OBO) else namespace_of(iri)


def _members(graph: Graph, *kinds: URIRef) -> Iterator[Node]:
    return (node for kind in kinds for node in graph.subjects(RDF.type, kind) if isinstance(node, URIRef))


def is_skos(graphs: Sequence[Graph]) -> bool:
    """Whether the ontology is a vocabulary of concepts rather than of classes."""
    upward = [iri for iri, implied in hierarchy_properties(graphs).items() if implied == SKOS.broader]
    concepts = {node for graph in graphs for node in _members(graph, SKOS.Concept)}
    concepts.update(node for graph in graphs for up in upward for node in graph.subjects(up))
    return len(concepts) > len({node for graph in graphs for node in _members(graph, OWL.Class, RDFS.Class)})


def with_usual_links(changes: ChangeSet, graphs: Sequence[Graph]) -> ChangeSet:
    """`changes`, with each link to a parent also stated in the ways that nearly all of the ontology's are.

    Those are `skos:narrower`, and subproperties such as "broader generic". The plain link stays, since few
    tools infer it.
    """
    upward = hierarchy_properties(graphs)
    # Each of its properties, with the plain one and whether it points down.
    ways = {iri: (SKOS.broader, True) if up == SKOS.narrower else (up, False) for iri, up in upward.items()}
    others = [iri for iri in ways if iri not in HIERARCHIES and (None, iri, None) in graphs[0]]
    if not others:
        return changes
    links = {
        iri: {pair[:: -1 if ways[iri][1] else 1] for pair in graphs[0].subject_objects(iri)} for iri in ways
    }
    totals = {up: len(set().union(*(links[iri] for iri in ways if ways[iri][0] == up))) for up in HIERARCHIES}
    usual = [iri for iri in others if len(links[iri]) >= _NEARLY_ALL * totals[ways[iri][0]]]

    def restated(triples: Sequence[Triple]) -> list[Triple]:
        return [
            (parent, iri, child) if ways[iri][1] else (child, iri, parent)
            for child, predicate, parent in triples
            for iri in usual
            if predicate == ways[iri][0] and isinstance(parent, URIRef)
        ]

    groups = (
        Change.of(
            [*change.added, *restated(change.added)],
            [*change.removed, *(triple for triple in restated(change.removed) if triple in graphs[0])],
        )
        for change in changes
    )
    return ChangeSet.of(groups, changes.prefixes)
