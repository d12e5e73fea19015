"""How an ontology records what was learned, proposed and rejected, and the triples that each record holds.

A learned axiom has an `owl:Axiom` node with its confidence. A proposal or a rejection is an annotation from
subject to object, whose own `owl:Axiom` node names the predicate.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rdflib import OWL, RDF, RDFS, SKOS, BNode, Graph, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import ROLES, Axiom, Link, Triple, annotated_axioms, axiom_of
from ontokit.ontology.labels import Labels, hierarchy_properties
from ontokit.ontology.records import Status, Suggestion
from ontokit.ontology.vocabulary import OK, SYMMETRIC

STRUCTURE = (RDF.type, *ROLES)  # what an `owl:Axiom` node holds besides its annotations


def directions(link: Link) -> list[Link]:
    """Every way to write the same link, in an order that does not depend on the way given."""
    if link.predicate in SYMMETRIC:
        return sorted({link, Link(link.object, link.predicate, link.subject)})
    return [link]


def canonical(link: Link) -> Link:
    return directions(link)[0]


def learned_axioms(graph: Graph) -> Iterator[tuple[Axiom, Node]]:
    """The asserted axioms that ontokit added, each with its `owl:Axiom` node."""
    for axiom, node in annotated_axioms(graph, OK.confidence):
        if axiom.link.predicate not in OK:
            yield axiom, node


def _noted_links(graph: Graph, note: URIRef) -> Iterator[tuple[Link, Node]]:
    """Links that are not asserted, only noted as proposed or as rejected."""
    for (link, _), node in annotated_axioms(graph, OK.predicate):
        if link.predicate == note and isinstance(predicate := graph.value(node, OK.predicate), URIRef):
            yield link._replace(predicate=predicate), node


def rejected_links(graph: Graph) -> set[Link]:
    """What curators have rejected; a symmetric link in both directions."""
    return {way for link, _ in _noted_links(graph, OK.rejectedLink) for way in directions(link)}


def records_of(graph: Graph, triple: Triple) -> list[Node]:
    """The `owl:Axiom` nodes that annotate `triple`."""
    subject, predicate, target = triple
    return [
        node
        for node in graph.subjects(OWL.annotatedSource, subject)
        if (node, OWL.annotatedProperty, predicate) in graph and (node, OWL.annotatedTarget, target) in graph
    ]


def is_reviewed(graph: Graph, node: Node) -> bool:
    return (node, OK.reviewed, None) in graph


def suggestions_in(graph: Graph, *, imports: Sequence[Graph] = (), language: str = "en") -> list[Suggestion]:
    """The added, fallback and proposed links of a finished run that nobody has reviewed."""
    labels = Labels([graph, *imports], language)
    records = [
        (axiom.link, node, Status.FALLBACK if (node, OK.fallback, None) in graph else Status.ADDED)
        for axiom, node in learned_axioms(graph)
    ]
    records += [(link, node, Status.PROPOSED) for link, node in _noted_links(graph, OK.proposedLink)]
    found = [
        Suggestion(
            link.subject,
            labels[link.subject],
            link.predicate,
            link.object,
            labels[link.object],
            _number(graph.value(node, OK.confidence)),
            status,
            f"learned by {graph.value(node, OK.method) or 'an earlier run'}",
        )
        for link, node, status in records
        if not is_reviewed(graph, node)
    ]
    return sorted(found, key=lambda s: (s.subject_label, s.subject, s.predicate, -s.confidence, s.object))


def _number(literal: Node | None) -> float:
    try:
        return float(str(literal))
    except ValueError:  # edited by hand; the shapes report it
        return 0.0


class LinkRecords:
    """A graph's `owl:Axiom` nodes by canonical link, and the triples to remove if a link goes."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.learned = _by_link((axiom.link, node) for axiom, node in learned_axioms(graph))
        self.proposed = _by_link(_noted_links(graph, OK.proposedLink))
        self.rejected = _by_link(_noted_links(graph, OK.rejectedLink))
        self._upward = hierarchy_properties([graph])
        # Links can share a triple or a restriction, which goes with the last of them.
        self._gone: set[Triple] = set()

    def proposal_annotations(self, link: Link) -> list[tuple[URIRef, Node]]:
        """What a proposal says of its link, such as its confidence, method and citation."""
        return [
            (annotation, value)
            for node in self.proposed.get(canonical(link), [])[:1]
            for annotation, value in self.graph.predicate_objects(node)
            if isinstance(annotation, URIRef) and annotation not in (*STRUCTURE, OK.predicate)
        ]

    def statements(self, link: Link) -> list[Triple]:
        """The triples that state `link` and nothing else; not a definition or a list that implies it."""
        return [triple for triple in self._spellings(link) if triple in self.graph]

    def take_axiom(self, link: Link) -> list[Triple]:
        """The triples that assert `link`, and everything that is said of them."""
        taken = []
        for triple in self._spellings(link):
            if triple in self.graph:
                taken.append(triple)
            taken += (part for node in records_of(self.graph, triple) for part in self._record(node))
        self._gone.update(taken)
        for node in dict.fromkeys(value for _, _, value in taken if isinstance(value, BNode)):
            if self._gone.issuperset(self.graph.triples((None, None, node))):
                taken += self.graph.triples((node, None, None))
        return taken

    def take_notes(self, nodes: Sequence[Node]) -> list[Triple]:
        """The triples of these proposals or rejections."""
        taken = []
        for node in nodes:
            subject, note, target = (next(self.graph.objects(node, role)) for role in ROLES)
            record = self._record(node)
            self._gone.update(record)
            sharers = records_of(self.graph, (subject, note, target))
            if all((other, OWL.annotatedSource, subject) in self._gone for other in sharers):
                taken.append((subject, note, target))
            taken += record
        return taken

    def _spellings(self, link: Link) -> Iterator[Triple]:
        graph = self.graph
        yield from directions(link)
        for used, implied in self._upward.items():
            if implied == link.predicate != used:
                yield link.subject, used, link.object
            elif (implied, link.predicate) == (SKOS.narrower, SKOS.broader):
                yield link.object, used, link.subject
        # Some editors give the annotation its own copy of a restriction.
        records = graph.subjects(OWL.annotatedSource, link.subject)
        copies = [target for node in records for target in graph.objects(node, OWL.annotatedTarget)]
        for main in (RDFS.subClassOf, RDF.type):
            for target in dict.fromkeys([*graph.objects(link.subject, main), *copies]):
                axiom = isinstance(target, BNode) and axiom_of(graph, link.subject, main, target)
                if axiom and axiom.link == link:
                    yield link.subject, main, target

    def _record(self, node: Node) -> list[Triple]:
        """With the annotations of its annotations."""
        nodes = self.graph.transitive_subjects(OWL.annotatedSource, node)
        return [triple for each in nodes for triple in self.graph.triples((each, None, None))]


def _by_link(records: Iterator[tuple[Link, Node]]) -> dict[Link, list[Node]]:
    nodes = defaultdict(list)
    for link, node in records:
        nodes[canonical(link)].append(node)
    return dict(nodes)
