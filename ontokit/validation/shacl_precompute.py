"""The `found:` triples that the shapes rely on: what SHACL cannot work out in linear time."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from rdflib import OWL, PROV, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import Axiom, Link, Triple
from ontokit.ontology.vocabulary import LABELS, OK, RESERVED, deprecated_in
from ontokit.validation.asserted_hierarchy import ToldHierarchy, loops
from ontokit.validation.expressions import iri_of
from ontokit.validation.logical_axioms import SimpleAxiom, simple_axiom
from ontokit.validation.reasoning import LabelRenderer

FOUND = Namespace("https://w3id.org/ontokit/found#")

# Vocabularies that files use without declaring them. SWRL's namespace also starts its built-ins'.
_KNOWN = (*RESERVED, str(SKOS), "http://www.w3.org/2003/11/swrl", "http://swrl.stanford.edu/")
_TRUE = Literal(True)
_LONGEST_CYCLE_SHOWN = 12


def survey(graph: Graph, label: LabelRenderer) -> Iterator[Triple]:
    classes = set(graph.subjects(RDF.type, OWL.Class))
    for mark, nodes in (
        (FOUND.usedAsClass, set(_used_as_classes(graph)) - classes),
        (FOUND.usedAsProperty, set(_used_as_properties(graph))),
        (FOUND.hasNoParent, classes - set(graph.subjects(RDFS.subClassOf))),
    ):
        yield from ((node, mark, _TRUE) for node in nodes if needs_describing(node))
    yield from _same_labels(graph, classes)
    yield from _shared_ids(graph)
    yield from _hierarchy(graph, label)


def needs_describing(node: Node) -> bool:
    return isinstance(node, URIRef) and not str.startswith(node, _KNOWN)


def _used_as_classes(graph: Graph) -> Iterator[Node]:
    for predicate in (RDFS.subClassOf, OWL.equivalentClass, OWL.disjointWith):
        for pair in graph.subject_objects(predicate):
            yield from pair
    for predicate in (RDF.type, OWL.someValuesFrom, OWL.allValuesFrom, OWL.onClass, OWL.complementOf):
        yield from graph.objects(None, predicate)
    for kind in (OWL.ObjectProperty, OWL.DatatypeProperty):
        for relation in graph.subjects(RDF.type, kind):
            yield from graph.objects(relation, RDFS.domain)
            yield from graph.objects(relation, RDFS.range)
    lists = [
        *(
            head
            for p in (OWL.intersectionOf, OWL.unionOf, OWL.disjointUnionOf)
            for head in graph.objects(None, p)
        ),
        *(
            head
            for n in graph.subjects(RDF.type, OWL.AllDisjointClasses)
            for head in graph.objects(n, OWL.members)
        ),
    ]
    for head in lists:
        with suppress(ValueError):  # a list that loops
            yield from graph.items(head)


def _used_as_properties(graph: Graph) -> Iterator[Node]:
    yield from graph.predicates()
    yield from graph.objects(None, OWL.onProperty)
    for predicate in (RDFS.domain, RDFS.range):
        yield from graph.subjects(predicate)
    for predicate in (RDFS.subPropertyOf, OWL.equivalentProperty, OWL.inverseOf):
        for pair in graph.subject_objects(predicate):
            yield from pair


def _same_labels(graph: Graph, classes: set[Node]) -> Iterator[Triple]:
    """Each is linked only to the first that has its label, not to all the others."""
    deprecated = deprecated_in([graph])
    kinds = [classes, *(set(graph.subjects(RDF.type, kind)) for kind in (OWL.NamedIndividual, SKOS.Concept))]
    for members in filter(None, kinds):
        holders = defaultdict(set)
        for predicate in LABELS:
            for node, text in graph.subject_objects(predicate):
                if isinstance(text, Literal) and node in members and node not in deprecated:
                    holders[str(text), (text.language or "").lower()].add(node)
        for nodes in holders.values():
            if len(nodes) > 1:
                first, *others = sorted(nodes, key=str)
                yield from ((other, FOUND.sameLabelAs, first) for other in others)


def _shared_ids(graph: Graph) -> Iterator[Triple]:
    """Two modules that were made apart can give one id to two names."""
    for run in set(graph.subjects(OK.software)):
        for node in graph.subjects(PROV.wasGeneratedBy, run):
            if isinstance(node, URIRef) and node[-1].isdigit():
                tags = [getattr(text, "language", None) for text in graph.objects(node, RDFS.label)]
                if len(set(tags)) < len(tags):
                    yield (node, FOUND.hasSharedId, _TRUE)


def _hierarchy(graph: Graph, label: LabelRenderer) -> Iterator[Triple]:
    links = [
        Link(subject, predicate, target)
        for predicate in (RDFS.subClassOf, OWL.equivalentClass, SKOS.broader, SKOS.narrower)
        for subject, target in graph.subject_objects(predicate)
        if isinstance(subject, URIRef) and isinstance(target, URIRef)
    ]
    narrower = SKOS.narrower
    links = [Link(o, SKOS.broader, s) if p == narrower else Link(s, p, o) for s, p, o in links]
    facts = sorted({fact for link in links if (fact := simple_axiom(Axiom(link), ()))})
    steps = [fact for fact in facts if fact.kind != "equivalent"]
    equivalences = [fact for fact in facts if fact.kind == "equivalent"]
    told = ToldHierarchy(facts)
    loop, synonym = loops(told.up), loops(ToldHierarchy(equivalences).up)
    plain_loop = loops(ToldHierarchy(steps).up) if equivalences else loop
    reported = set()
    for fact in steps:
        child, parent = fact.subject, fact.object
        if loop[child] != loop[parent]:
            if told.detour(fact):
                yield (URIRef(iri_of(child)), FOUND.redundantParent, URIRef(iri_of(parent)))
        elif plain_loop[child] != plain_loop[parent] and synonym.get(child, child) == synonym.get(
            parent, parent
        ):
            # It only repeats half of an equivalence.
            yield (URIRef(iri_of(child)), FOUND.redundantParent, URIRef(iri_of(parent)))
        elif loop[child] not in reported:
            reported.add(loop[child])
            yield (
                URIRef(iri_of(child)),
                FOUND.cycle,
                _spelled([fact, *(told.path(parent, child) or ())], label),
            )


def _spelled(cycle: list[SimpleAxiom], label: LabelRenderer) -> Literal:
    lines = [" ".join(fact.text(label).split()) for fact in cycle[:_LONGEST_CYCLE_SHOWN]]
    more = len(cycle) - len(lines)
    return Literal("\n".join([*lines, f"and {more} more"] if more else lines))
