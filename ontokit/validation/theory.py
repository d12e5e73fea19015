"""The logical axioms of some graphs, without annotations and imports."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import Axiom, Form, Link, Triple, axiom_of
from ontokit.validation.facts import Fact, fact_of
from ontokit.validation.kinds import (
    BUILT_IN,
    HARMLESS_TRAITS,
    SWRL,
    TRAITS,
    datatypes_in,
    is_built_in,
    property_kinds,
)

# An IRI, a blank node's number, or a literal's text, datatype and language.
Term = str | int | tuple[str, str, str]

_CLASS_AXIOMS = (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith, OWL.sameAs, OWL.differentFrom)
_DEFINITIONS = (
    *(OWL.intersectionOf, OWL.unionOf, OWL.complementOf, OWL.oneOf),  # on a named class, as in OWL 1
    *(OWL.disjointUnionOf, OWL.hasKey),
)
_PROPERTY_AXIOMS = (RDFS.domain, RDFS.range, OWL.propertyChainAxiom)
_PROPERTY_PAIRS = (RDFS.subPropertyOf, OWL.equivalentProperty, OWL.inverseOf, OWL.propertyDisjointWith)
_STANDALONE = {
    *(OWL.AllDisjointClasses, OWL.AllDisjointProperties, OWL.AllDifferent, OWL.NegativePropertyAssertion),
    SWRL.Imp,
}
_ANNOTATIONS = {RDFS.label, RDFS.comment, RDFS.seeAlso, RDFS.isDefinedBy, OWL.deprecated, OWL.versionInfo}

# Axioms made of these alone are true of a world with one thing that is everything.
_HARMLESS = {
    str(term)
    for term in (
        *(
            RDF.type,
            RDF.first,
            RDF.rest,
            RDF.List,
            RDFS.subClassOf,
            RDFS.subPropertyOf,
            RDFS.domain,
            RDFS.range,
        ),
        *(OWL.equivalentClass, OWL.equivalentProperty, OWL.inverseOf, OWL.propertyChainAxiom, OWL.sameAs),
        *(OWL.intersectionOf, OWL.unionOf, OWL.someValuesFrom, OWL.allValuesFrom, OWL.onProperty, OWL.Thing),
        *(OWL.Class, OWL.Restriction, OWL.ObjectProperty, OWL.NamedIndividual, RDFS.Class, *HARMLESS_TRAITS),
    )
}
# With these, what is true of one individual can bear on another that is not linked to it.
_FAR_REACHING = {str(term) for term in (OWL.oneOf, OWL.hasValue, OWL.hasKey, OWL.topObjectProperty, SWRL.Imp)}


class Theory:
    """`facts` for the axioms that are simple, and `triples` for the OWL API to parse into all the others."""

    def __init__(self, graphs: Sequence[Graph]) -> None:
        self.triples: list[tuple[Term, Term, Term]] = []
        self.constrained: set[str] = set()  # the properties that `triples` say something about
        self.disjoint_groups: list[list[str]] = []
        self._graphs = graphs
        self._kinds = property_kinds(graphs)
        self._mentioned: set[URIRef] = set()
        self._blanks: dict[tuple[int, Node], int] = {}
        self._facts: set[Fact] = set()

        links = [axiom for graph in graphs for axiom in self._read_axioms(graph)]
        constrained = sorted(self._mentioned & self._kinds.keys())
        self.constrained = set(map(str, constrained))
        for graph in graphs:
            for relation in constrained:
                links.extend(self._read_assertions(graph, relation))
        self._declare()
        self.inert: set[Axiom] = set()  # stated, but without consequences
        for link in links:
            if fact := fact_of(link, self.constrained):
                self._facts.add(fact)
            else:
                self.inert.add(link)
        self.facts = sorted(self._facts)
        self.is_far_reaching = any(term in _FAR_REACHING for triple in self.triples for term in triple)
        self.can_clash = not all(map(_is_harmless, self.triples))

    def _read_axioms(self, graph: Graph) -> Iterator[Axiom]:
        for predicate in _CLASS_AXIOMS:
            for subject, target in graph.subject_objects(predicate):
                yield from self._read_class_axiom(graph, (subject, predicate, target))
        for predicate in (SKOS.broader, SKOS.narrower):
            for subject, target in graph.subject_objects(predicate):
                if axiom := axiom_of(graph, subject, predicate, target):
                    yield axiom
        for predicate in _DEFINITIONS:
            for subject, target in graph.subject_objects(predicate):
                if isinstance(subject, URIRef):
                    self._keep(graph, (subject, predicate, target))
                    self._note_defining_parents(graph, subject, subject)
        for predicate in (*_PROPERTY_AXIOMS, *_PROPERTY_PAIRS):
            for subject, target in graph.subject_objects(predicate):
                ends = (subject, target) if predicate in _PROPERTY_PAIRS else (subject,)
                is_inverse_expression = predicate == OWL.inverseOf and isinstance(subject, BNode)
                if not is_inverse_expression and all(isinstance(e, BNode) or e in self._kinds for e in ends):
                    self._keep(graph, (subject, predicate, target))
        for subject, kind in graph.subject_objects(RDF.type):
            if not is_built_in(kind) or kind == _NOTHING:
                yield from self._read_class_axiom(graph, (_named(subject), _TYPE, kind))
            elif kind in TRAITS and (subject in self._kinds or isinstance(subject, BNode)):
                self._keep(graph, (subject, _TYPE, kind))
            elif kind in _STANDALONE:
                self._keep(graph, *_description(graph, subject))
                if kind == OWL.AllDisjointClasses:
                    self.disjoint_groups.append(_named_members(graph, subject, OWL.members))

    def _read_class_axiom(self, graph: Graph, triple: Triple) -> Iterator[Axiom]:
        subject, predicate, target = triple
        if isinstance(target, Literal) or (target == _THING and predicate == RDFS.subClassOf):
            return
        axiom = axiom_of(graph, *triple)
        if axiom and self._is_simple(axiom):
            yield axiom
            return
        self._keep(graph, triple)
        if isinstance(subject, URIRef) and predicate in (RDFS.subClassOf, OWL.equivalentClass):
            self._note_defining_parents(graph, subject, target)

    def _is_simple(self, axiom: Axiom) -> bool:
        subject, predicate, target = axiom.link
        if is_built_in(subject) or is_built_in(target):
            return False
        is_relation = self._kinds.get(predicate) == _OBJECT_PROPERTY and not is_built_in(predicate)
        return axiom.form is Form.PLAIN or is_relation

    def _read_assertions(self, graph: Graph, relation: URIRef) -> Iterator[Axiom]:
        takes_literals = self._kinds[relation] == OWL.DatatypeProperty
        for subject, target in graph.subject_objects(relation):
            if isinstance(target, Literal) and takes_literals:
                self._keep(graph, (_named(subject), relation, target))
            elif not isinstance(target, Literal) and not takes_literals:
                yield Axiom(Link(_named(subject), relation, _named(target)))

    def _note_defining_parents(self, graph: Graph, subject: URIRef, definition: Node) -> None:
        if isinstance(definition, BNode) or definition == subject:
            for parent in _named_members(graph, definition, OWL.intersectionOf):
                self._facts.add(Fact("defined", str(subject), parent))

    def _keep(self, graph: Graph, *triples: Triple) -> None:
        """Add triples, and all that describes the blank nodes in them."""
        waiting = list(triples)

        def term(node: Node) -> Term:
            if isinstance(node, Literal):
                return (str(node), str(node.datatype or ""), node.language or "")
            if isinstance(node, URIRef):
                self._mentioned.add(node)
                return str(node)
            if (id(graph), node) not in self._blanks:
                self._blanks[id(graph), node] = len(self._blanks)
                waiting.extend(_description(graph, node))
            return self._blanks[id(graph), node]

        while waiting:
            subject, predicate, target = waiting.pop()
            self.triples.append((term(subject), term(predicate), term(target)))

    def _declare(self) -> None:
        """The OWL API drops axioms about undeclared names. Calling an individual a class too is harmless."""
        datatypes = {node for graph in self._graphs for node in datatypes_in(graph, self._kinds)}
        for node in sorted(node for node in self._mentioned if not is_built_in(node)):
            stated = {kind for graph in self._graphs for kind in graph.objects(node, _TYPE)}
            kinds = [kind for kind in (OWL.Class, OWL.NamedIndividual, SWRL.Variable) if kind in stated]
            if node in self._kinds:
                kinds.append(self._kinds[node])
            elif node in datatypes and OWL.Class not in stated:
                kinds.append(RDFS.Datatype)
            elif SWRL.Variable not in stated:
                kinds.append(OWL.Class)
            self.triples.extend((str(node), str(_TYPE), str(kind)) for kind in dict.fromkeys(kinds))


# Looking a term up in an rdflib namespace is too slow to do for each triple.
_TYPE, _THING, _NOTHING, _OBJECT_PROPERTY = RDF.type, OWL.Thing, OWL.Nothing, OWL.ObjectProperty


def _is_harmless(triple: tuple[Term, Term, Term]) -> bool:
    terms = triple[:2] if triple[1:] == (str(RDF.rest), str(RDF.nil)) else triple
    return all(
        isinstance(term, int)
        or (isinstance(term, str) and (term in _HARMLESS or not term.startswith(BUILT_IN)))
        for term in terms
    )


def _named(node: Node) -> URIRef:
    """Naming an anonymous individual changes no verdict."""
    return node if isinstance(node, URIRef) else URIRef(f"anonymous:{node}")


def _description(graph: Graph, node: Node) -> list[Triple]:
    return [
        (node, predicate, value)
        for predicate, value in graph.predicate_objects(node)
        if is_built_in(predicate) and predicate not in _ANNOTATIONS and predicate != OWL.imports
    ]


def _named_members(graph: Graph, node: Node, predicate: URIRef) -> list[str]:
    with suppress(ValueError):  # a list that loops
        members = (member for head in graph.objects(node, predicate) for member in graph.items(head))
        return [str(member) for member in members if isinstance(member, URIRef) and not is_built_in(member)]
    return []
