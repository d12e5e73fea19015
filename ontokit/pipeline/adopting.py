"""Restate graphs that were made from lists in an ontology's own IRIs, properties and forms."""

from collections.abc import Iterator, Mapping, Sequence

from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.errors import InputError
from ontokit.ontology.axioms import ROLES, Link, Triple, annotate, axiom_of
from ontokit.ontology.exact_text import text_triples
from ontokit.ontology.forms import Forms, kind_of
from ontokit.ontology.lists import INPUT_MARKS, base_of, listed_relations, names_of
from ontokit.ontology.modelling import USUAL_NAMES, Modelling, relation_named
from ontokit.ontology.names import Kind
from ontokit.ontology.vocabulary import LOGICAL_RELATIONS, OK, declare_annotation_property, is_reserved
from ontokit.pipeline.habits import LabelHabit, Minter, NumberingMinter, is_skos
from ontokit.pipeline.matching import Match, Matcher
from ontokit.pipeline.numbering import reserve_for_rows

# Looked up once: a namespace builds a new IRI on every access.
_TYPE, _LABEL, _SUBCLASS, _AXIOM = RDF.type, RDFS.label, RDFS.subClassOf, OWL.Axiom
DECLARATIONS = {Kind.CLASS: OWL.Class, Kind.INDIVIDUAL: OWL.NamedIndividual}
_KINDS = {
    OWL.NamedIndividual: Kind.INDIVIDUAL,
    OWL.ObjectProperty: Kind.RELATION,
    OWL.AnnotationProperty: Kind.RELATION,
    OWL.Class: Kind.CLASS,  # last, so that it wins for a class that `sameAs` made an individual too
}
_NOT_COPIED = {*INPUT_MARKS, _LABEL}
_EXACT_TEXT = OK.exactText


class Adopter:
    """Adds lists to `graph`. A name that `graphs` or an earlier list has is that entity; any other is new."""

    def __init__(
        self,
        graph: Graph,
        imports: Graph,
        matcher: Matcher,
        minter: Minter,
        modelling: Mapping[str, Modelling],
        language: str,
    ) -> None:
        self.graph, self.graphs = graph, [graph, imports]
        self.matcher, self.minter, self.modelling = matcher, minter, modelling
        self.habit = LabelHabit(self.graphs, language)
        self.is_skos = is_skos(self.graphs)
        self.hierarchy = SKOS.broader if self.is_skos else _SUBCLASS
        schemes = set(graph.objects(None, SKOS.inScheme)) or set(graph.subjects(_TYPE, SKOS.ConceptScheme))
        self._scheme = schemes.pop() if len(schemes) == 1 else None
        self.forms = Forms(self.graphs)
        self.new: dict[tuple[Kind, str], URIRef] = {}
        self.matches: dict[tuple[int, Node], Match] = {}  # by a list's id and its IRI for the name
        self._annotations: set[Node] = set()

    def adopt(
        self, lists: Graph, *, as_terms: bool = False, describes_known: bool = True
    ) -> dict[URIRef, URIRef]:
        """Return what each entity of `lists` became. `as_terms` makes individuals of bare names."""
        iris = self._resolve(lists, as_terms)
        known = set() if describes_known else {node for node in iris if (id(lists), node) in self.matches}
        records = {record for node in known for record in lists.subjects(OWL.annotatedSource, node)}
        for subject in set(lists.subjects()) - known - records:
            if isinstance(subject, BNode):
                self._add_blank(lists, subject, iris)
            elif not _is_scaffolding(lists, subject):
                for annotation, value in lists.predicate_objects(subject):
                    for triple in self._restated(lists, (subject, annotation, value), iris):
                        self.graph.add(triple)
        self._declare_annotations()
        return iris

    def add_classes(self, names: Sequence[str]) -> list[URIRef]:
        classes = [self._entity(name, Kind.CLASS) for name in names]
        self._declare_annotations()
        return classes

    def relation(self, name: str) -> URIRef:
        """OWL's or OBO's relation of that name, else the ontology's, else a new one."""
        _, iri, modelling = relation_named(name, "", self.modelling.get(name))
        if modelling in LOGICAL_RELATIONS or is_reserved(iri):
            return iri
        if match := self.matcher.find(name, Kind.RELATION):
            return match.entity
        if (Kind.RELATION, name) not in self.new and iri not in self.matcher.kinds:
            iri = iri if iri in USUAL_NAMES else self.minter(name, Kind.RELATION)
            kind = OWL.ObjectProperty if modelling is Modelling.PROPERTY else OWL.AnnotationProperty
            self._introduce(iri, name, Kind.RELATION, kind)
        return self.new.get((Kind.RELATION, name), iri)

    def _resolve(self, lists: Graph, as_terms: bool) -> dict[URIRef, URIRef]:
        kinds = {node: kind for type_, kind in _KINDS.items() for node in lists.subjects(_TYPE, type_)}
        base, names = base_of(lists) or "", names_of(lists)
        spelled = set(names.values())
        if isinstance(self.minter, NumberingMinter):
            reserve_for_rows(self.minter, lists, self.matcher)
        iris = {iri: self.relation(name) for iri, name in USUAL_NAMES.items() if (None, iri, None) in lists}
        # In the order of the list, so that a name added at its end leaves the others' numbers alone.
        for node, name in names.items():
            kind = kinds.get(node)
            if kind is Kind.RELATION and (node in USUAL_NAMES or str.startswith(node, base)):
                iris[node] = self.relation(name)
            elif kind and str.startswith(node, base):
                is_bare = (
                    kind is Kind.CLASS and bool(as_terms or self.matcher.kinds) and _is_bare(lists, node)
                )
                kind = Kind.INDIVIDUAL if is_bare and as_terms else kind
                match = self.matcher.find(name, kind)
                if is_bare and not match and not as_terms:
                    match = self.matcher.find(name, Kind.INDIVIDUAL)
                if match:
                    self.matches[id(lists), node] = match
                elif (None, _SUBCLASS, node) in lists or (None, _TYPE, node) in lists:
                    name = self._name_behind(name, spelled)
                iris[node] = match.entity if match else self._entity(name, kind)
        iris.update((relation.iri, self.relation(relation.name)) for relation in listed_relations(lists))
        return iris

    def _name_behind(self, text: str, names: set[str]) -> str:
        """A parent or a type may be written as the id of another row. No new class is called by an id."""
        if not isinstance(self.minter, NumberingMinter) or (iri := self.minter.iri_of(text)) is None:
            return text
        name = self.minter.holder(iri)
        if name is None or name not in names:
            problem = f"names {text} as a parent or a type, but no class has that id"
            raise InputError(problem, "Correct it, or write the class's name.")
        return name

    def _entity(self, name: str, kind: Kind) -> URIRef:
        if (kind, name) not in self.new:
            is_concept = self.is_skos and kind is Kind.CLASS
            iri = self.minter(name, kind)
            self._introduce(iri, name, kind, SKOS.Concept if is_concept else DECLARATIONS[kind])
            if is_concept and self._scheme:
                self.graph.add((iri, SKOS.inScheme, self._scheme))
        return self.new[kind, name]

    def _introduce(self, iri: URIRef, name: str, kind: Kind, declaration: URIRef) -> None:
        self.new[kind, name] = iri
        self.graph.add((iri, _TYPE, declaration))
        for _, annotation, text in text_triples(iri, _LABEL, name):
            for triple in self._texts(iri, annotation, text):  # type: ignore[arg-type]
                self.graph.add(triple)

    def _texts(self, node: Node, annotation: Node, text: Literal) -> Iterator[Triple]:
        for habitual, tagged in self.habit.restated(annotation, text):
            self._annotations.add(habitual)
            yield node, habitual, tagged

    def _restated(self, lists: Graph, triple: Triple, iris: dict) -> list[Triple]:
        """The triples that say the same in the ontology, the main one first."""
        subject, predicate, value = triple
        if subject in iris and (predicate in _NOT_COPIED or (predicate == _TYPE and value in _KINDS)):
            return []
        if isinstance(value, Literal):
            is_text = predicate == _EXACT_TEXT and (subject, OK.documentText, None) in lists
            is_mark = predicate in INPUT_MARKS or is_text
            return [] if is_mark else list(self._texts(iris.get(subject, subject), predicate, value))
        axiom = axiom_of(lists, *triple)
        if axiom is None:
            return [(iris.get(subject, subject), predicate, value)]
        link = Link(*(iris.get(part, part) for part in axiom.link))
        if link.predicate == _SUBCLASS:
            return [(link.subject, self.hierarchy, link.object)]
        if link.predicate == _TYPE:
            return [link]
        if link.subject == link.object and link.predicate in LOGICAL_RELATIONS.values():
            # Two names of one entity. OWL 2 DL wants two different operands in these axioms.
            link = Link(link.subject, OK.selfLink, link.predicate)
        if link.predicate in OK:
            self._annotations.add(link.predicate)
            return [link]
        return self.forms.axiom(link).triples()

    def _add_blank(self, lists: Graph, node: BNode, iris: dict) -> None:
        pairs = list(lists.predicate_objects(node))
        if (_TYPE, _AXIOM) in pairs:
            annotated: Triple = tuple(lists.value(node, role) for role in ROLES)  # type: ignore[assignment]
            notes = [(name, value) for name, value in pairs if name != _TYPE and name not in ROLES]
            for triple in self._restated(lists, annotated, iris)[:1]:
                annotate(self.graph, triple, notes)  # type: ignore[arg-type]
        elif not any(axiom_of(lists, owner, link, node) for owner, link in lists.subject_predicates(node)):
            for predicate, value in pairs:
                self.graph.add((node, predicate, iris.get(value, value)))

    def _declare_annotations(self) -> None:
        for annotation in self._annotations:
            if isinstance(annotation, URIRef) and kind_of([self.graph], annotation) is None:
                declare_annotation_property(self.graph, annotation)


def _is_bare(lists: Graph, node: URIRef) -> bool:
    """Whether a name stands in no row."""
    values = (value for name, value in lists.predicate_objects(node) if name != _TYPE)
    return all(isinstance(value, Literal) for value in values) and (None, None, node) not in lists


def _is_scaffolding(lists: Graph, node: Node) -> bool:
    """The header, the declarations of marks, and documents that only served as examples."""
    is_example_document = (node, OK.documentId, None) in lists and (node, OK.exampleOnly, None) in lists
    is_property = (node, _TYPE, OWL.AnnotationProperty) in lists and (node, _LABEL, None) not in lists
    return is_example_document or is_property or (node, OK.madeFromNames, None) in lists
