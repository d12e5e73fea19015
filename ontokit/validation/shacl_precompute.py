"""The `found:` triples that the shapes rely on: what SHACL cannot work out in linear time."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from rdflib import OWL, PROV, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import Axiom, Link, Triple
from ontokit.ontology.labels import Role, all_labels, statements, texts
from ontokit.ontology.obsolete import deprecated_in
from ontokit.ontology.vocabulary import OK, RESERVED, SKOS_XL
from ontokit.validation.asserted_hierarchy import ToldHierarchy, loops
from ontokit.validation.expressions import iri_of
from ontokit.validation.logical_axioms import SimpleAxiom, concept_links, simple_axiom
from ontokit.validation.reasoning import LabelRenderer

FOUND = Namespace("https://w3id.org/ontokit/found#")

# Vocabularies that files use without declaring them. SWRL's namespace also starts its built-ins'.
_KNOWN = (*RESERVED, str(SKOS), "http://www.w3.org/2003/11/swrl", "http://swrl.stanford.edu/")
_TRUE = Literal(True)
_LONGEST_CYCLE_SHOWN = 12


def precompute(graph: Graph, label: LabelRenderer) -> Iterator[Triple]:
    classes, obsolete = set(graph.subjects(RDF.type, OWL.Class)), deprecated_in([graph])
    labels = list(all_labels([graph]))
    named = {node for node, _ in labels} | texts([graph], Role.LABEL, "en").keys()
    yield from ((node, FOUND.isObsolete, _TRUE) for node in obsolete)
    for node in named - {*graph.subjects(RDFS.label), *graph.subjects(SKOS.prefLabel)}:
        yield (node, FOUND.hasOtherLabel, _TRUE)
    for mark, nodes in (
        (FOUND.usedAsClass, set(_used_as_classes(graph)) - classes),
        (FOUND.usedAsProperty, set(_used_as_properties(graph))),
        (FOUND.hasNoParent, classes - set(graph.subjects(RDFS.subClassOf))),
    ):
        yield from ((node, mark, _TRUE) for node in nodes if needs_describing(node))
    yield from _same_labels(graph, classes, [pair for pair in labels if pair[0] not in obsolete])
    yield from _shared_ids(graph)
    yield from _skos_labels(graph)
    yield from _contradicted_matches(graph)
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


def _same_labels(graph: Graph, classes: set[Node], labels: list[tuple[Node, Literal]]) -> Iterator[Triple]:
    """Each is linked only to the first that has its label, not to all the others."""
    kinds = [classes, *(set(graph.subjects(RDF.type, kind)) for kind in (OWL.NamedIndividual, SKOS.Concept))]
    for members in filter(None, kinds):
        holders = defaultdict(set)
        for node, text in labels:
            if node in members:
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


def _skos_labels(graph: Graph) -> Iterator[Triple]:
    """A SKOS-XL label counts as the SKOS label that it implies."""
    seen, languages = set(), set()
    for role in ("prefLabel", "altLabel", "hiddenLabel"):
        pairs = (pair for names in (SKOS, SKOS_XL) for pair in statements([graph], names[role]))
        for node, language, text in sorted({(n, (t.language or "").lower(), str(t)) for n, t in pairs}):
            if (node, language, text) in seen:
                yield (node, FOUND.labelInTwoRoles, Literal(text))
            elif role == "prefLabel" and (node, language) in languages:
                yield (node, FOUND.secondPreferredLabel, Literal(text))
            seen.add((node, language, text))
            languages.add((node, language))


def _contradicted_matches(graph: Graph) -> Iterator[Triple]:
    """skos:exactMatch is symmetric and transitive, so concepts are grouped by it first."""
    exact = defaultdict(list)
    for first, second in graph.subject_objects(SKOS.exactMatch):
        exact[first.n3()].append(second.n3())
        exact[second.n3()].append(first.n3())
    group = loops(exact)
    for predicate in (SKOS.broadMatch, SKOS.narrowMatch, SKOS.relatedMatch) if exact else ():
        for first, second in graph.subject_objects(predicate):
            if first.n3() in group and group[first.n3()] == group.get(second.n3()):
                yield (first, FOUND.exactAndOtherMatch, second)


def _hierarchy(graph: Graph, label: LabelRenderer) -> Iterator[Triple]:
    links = [
        Link(subject, predicate, target)
        for predicate in (RDFS.subClassOf, OWL.equivalentClass)
        for subject, target in graph.subject_objects(predicate)
        if isinstance(subject, URIRef) and isinstance(target, URIRef)
    ]
    links += concept_links([graph])
    facts = sorted({fact for link in links if (fact := simple_axiom(Axiom(link), ()))})
    steps = [fact for fact in facts if fact.kind in ("sub", "broader")]
    equivalences = [fact for fact in facts if fact.kind == "equivalent"]
    told = ToldHierarchy(facts)
    loop, synonym = loops(told.up), loops(ToldHierarchy(equivalences).up)
    plain_loop = loops(ToldHierarchy(steps).up) if equivalences else loop
    for fact in facts:
        if fact.kind == "associated" and told.related_ancestor(fact):
            ends = fact.names if told.path(fact.subject, fact.object) else fact.names[::-1]
            yield (URIRef(iri_of(ends[0])), FOUND.relatedAncestor, URIRef(iri_of(ends[1])))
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
