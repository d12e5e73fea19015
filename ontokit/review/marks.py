"""How an ontology records what was learned, proposed, accepted and rejected."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rdflib import OWL, RDF, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import ROLES, Axiom, Link, Triple, annotate, annotated_axioms, axiom_of
from ontokit.ontology.labels import Labels
from ontokit.ontology.records import Status, Suggestion
from ontokit.ontology.vocabulary import OK, SYMMETRIC, declare_annotation_property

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
    """The added and proposed links of a finished run that nobody has reviewed."""
    labels = Labels([graph, *imports], language)
    records = [(axiom.link, node, Status.ADDED) for axiom, node in learned_axioms(graph)]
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


class Marks:
    """A graph's `owl:Axiom` nodes by canonical link, as they were when this was made, and edits to them."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.learned = _by_link((axiom.link, node) for axiom, node in learned_axioms(graph))
        self.proposed = _by_link(_noted_links(graph, OK.proposedLink))
        self.rejected = _by_link(_noted_links(graph, OK.rejectedLink))

    def mark_reviewed(self, link: Link) -> None:
        for node in self.learned[canonical(link)]:
            self.graph.add((node, OK.reviewed, Literal(True)))
            declare_annotation_property(self.graph, OK.reviewed)

    def remember_rejection(self, link: Link) -> None:
        if canonical(link) not in self.rejected:
            triple = (link.subject, OK.rejectedLink, link.object)
            self.graph.add(triple)
            declare_annotation_property(self.graph, OK.rejectedLink)
            annotate(self.graph, triple, [(OK.predicate, link.predicate)], tag=link.predicate)

    def proposal_annotations(self, link: Link) -> list[tuple[URIRef, Node]]:
        """What a proposal says of its link, such as its confidence, method and citation."""
        return [
            (annotation, value)
            for node in self.proposed.get(canonical(link), [])[:1]
            for annotation, value in self.graph.predicate_objects(node)
            if isinstance(annotation, URIRef) and annotation not in (*STRUCTURE, OK.predicate)
        ]

    def remove_axiom(self, link: Link) -> None:
        """Remove a learned axiom and everything that is said of it."""
        graph = self.graph
        for node in self.learned.pop(canonical(link), ()):
            if (node, None, None) not in graph:
                continue
            subject, predicate, target = self._triple(node)
            targets = {target}
            if (subject, predicate, target) not in graph:
                # Some editors give the annotation its own copy of a restriction.
                axiom = axiom_of(graph, subject, predicate, target)
                others = graph.objects(subject, predicate)
                targets |= {other for other in others if axiom_of(graph, subject, predicate, other) == axiom}
            for target in targets:
                graph.remove((subject, predicate, target))
                for record in records_of(self.graph, (subject, predicate, target)):
                    self._remove_record(record)
                if isinstance(target, BNode) and (None, None, target) not in graph:
                    graph.remove((target, None, None))

    def remove_proposal(self, link: Link) -> None:
        self._remove_notes(self.proposed.pop(canonical(link), []))

    def forget_rejection(self, link: Link) -> None:
        self._remove_notes(self.rejected.pop(canonical(link), []))

    def _remove_notes(self, nodes: list[Node]) -> None:
        for node in nodes:
            triple = self._triple(node)
            self._remove_record(node)
            # Two relations between the same pair share the one triple.
            if not records_of(self.graph, triple):
                self.graph.remove(triple)

    def _triple(self, node: Node) -> Triple:
        subject, predicate, target = (next(self.graph.objects(node, role)) for role in ROLES)
        return subject, predicate, target

    def _remove_record(self, node: Node) -> None:
        for nested in list(self.graph.subjects(OWL.annotatedSource, node)):
            self._remove_record(nested)
        self.graph.remove((node, None, None))


def _by_link(records: Iterator[tuple[Link, Node]]) -> dict[Link, list[Node]]:
    nodes = defaultdict(list)
    for link, node in records:
        nodes[canonical(link)].append(node)
    return dict(nodes)
