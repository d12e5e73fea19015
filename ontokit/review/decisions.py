"""Turns a curator's decisions into changes. Nothing here learns.

Removals are settled first, since one may take away what an accepted link clashes with. The guard then sees
the accepted links together. Last, each fallback that an accepted parent now implies is removed.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rdflib import OWL, RDF, Graph, Literal, URIRef

from ontokit.errors import InputError
from ontokit.ontology.axioms import (
    Axiom,
    Link,
    Triple,
    annotated_axioms,
    axiom_triples,
    confidence_literal,
    proposal_triples,
)
from ontokit.ontology.changes import Change, ChangeSet
from ontokit.ontology.forms import Forms, kind_of
from ontokit.ontology.records import Action, Decision, Status, Suggestion
from ontokit.ontology.vocabulary import HIERARCHIES, OK, is_reserved
from ontokit.review.annotations import LinkRecords, canonical, directions
from ontokit.review.resolve import Resolver
from ontokit.review.table import by_link, described, keeps_link

# Given the removals and the axioms about to be asserted after them, says which to withhold and why.
Guard = Callable[[ChangeSet, list[Axiom]], Mapping[Axiom, str]]

_UPWARD = (*HIERARCHIES, RDF.type)
_ELSEWHERE = "is in another file. Apply the decisions to the file that holds it."


@dataclass
class Review:
    """What comes of the decisions."""

    changes: ChangeSet = field(default_factory=ChangeSet)  # a group for each decision that changes anything
    accepted: list[Link] = field(default_factory=list)  # held to be right
    rejected: list[Link] = field(default_factory=list)  # held to be wrong
    withheld: dict[Link, str] = field(default_factory=dict)  # accepted, but at odds with other axioms
    notes: list[str] = field(default_factory=list)  # each decision that was not carried out, and why
    replaced: list[Link] = field(default_factory=list)  # the fallbacks that gave way to a nearer parent
    removed: list[Link] = field(default_factory=list)  # those of the rejected whose removal was accepted

    @property
    def summary(self) -> str:
        skipped = f", {len(self.notes):,} not carried out" if self.notes else ""
        replaced = f" Fallbacks replaced by a nearer parent: {len(self.replaced):,}." if self.replaced else ""
        counts = f"{len(self.accepted):,} accepted, {len(self.rejected):,} rejected"
        removed = f" Accepted removals, counted as rejected links: {len(self.removed):,}." * bool(
            self.removed
        )
        return f"Decisions: {counts}{skipped}.{removed}{replaced}"

    def skip(self, decision: Decision, reason: str) -> None:
        where = f"{decision.place}: " if decision.place else ""
        self.notes.append(f"{where}{described(decision.suggestion)} {reason}")


def review_decisions(
    graph: Graph,
    decisions: Iterable[Decision],
    *,
    imports: Sequence[Graph] = (),
    language: str = "en",
    new_entities: Collection[URIRef] = (),
    guard: Guard | None = None,
) -> Review:
    """Work out the changes that `decisions` make to `graph`, which is left as it is.

    Args:
        graph: The ontology that was reviewed.
        decisions: The verdicts, as `read_decisions` gives them.
        imports: Graphs in which names are also looked up.
        language: The language of the labels.
        new_entities: IRIs that were minted just now. They may differ from those of the run that wrote
            the table, so their labels identify them.
        guard: Says which accepted axioms to withhold.

    Raises:
        InputError: A decision names no entity for certain, or contradicts another.

    Example:
        >>> from rdflib import RDFS
        >>> graph = Graph().parse(data="<urn:firn> a <{0}> . <urn:snow> a <{0}> .".format(OWL.Class))
        >>> firn, snow = URIRef("urn:firn"), URIRef("urn:snow")
        >>> row = Suggestion(firn, "firn", RDFS.subClassOf, snow, "snow", 0.6, Status.ALTERNATIVE, "")
        >>> row.link in review_decisions(graph, [Decision(row, accepted=True)]).changes.added
        True
    """
    if not (decisions := list(decisions)):
        return Review()
    resolver = Resolver([graph, *imports], language, new_entities)
    resolved = [
        replace(each, suggestion=resolver.resolved(each.suggestion, each.place)) for each in decisions
    ]
    records = LinkRecords(graph)
    _require_same_run(zip(decisions, resolved, strict=True), resolver, records)
    return _Reviewer(resolver, records).review(by_link(resolved), guard)


def apply_decisions(
    graph: Graph,
    decisions: Iterable[Decision],
    *,
    imports: Sequence[Graph] = (),
    language: str = "en",
    new_entities: Collection[URIRef] = (),
) -> Review:
    """`review_decisions`, with the changes made to `graph` itself. No reasoner runs."""
    review = review_decisions(graph, decisions, imports=imports, language=language, new_entities=new_entities)
    graph -= review.changes.removed
    graph += review.changes.added
    return review


def _require_same_run(
    rows: Iterable[tuple[Decision, Decision]], resolver: Resolver, records: LinkRecords
) -> None:
    """Each run numbers its names afresh, so a bare id needs a label, or a link that the run noted."""
    confirmed: set[URIRef] = set()
    bare: dict[URIRef, str] = {}
    for given, resolved in rows:
        row, link = given.suggestion, resolved.suggestion.link
        is_noted = any(
            canonical(link) in kind for kind in (records.learned, records.proposed, records.rejected)
        )
        for iri, label in ((link.subject, row.subject_label), (link.object, row.object_label)):
            if label or is_noted:
                confirmed.add(iri)
            else:
                bare.setdefault(iri, given.place)
    for iri, place in bare.items():
        if iri not in confirmed and resolver.is_provisional(iri):
            name = resolver.index.names[resolver.index.ids[iri]]
            problem = (
                f"has only the id <{iri}>, which is {name!r} here, but may be another name in another run"
            )
            raise InputError(problem, "Write the label that you mean beside it.", place=place)


class _Reviewer:
    def __init__(self, resolver: Resolver, records: LinkRecords) -> None:
        self.graphs, self.index = resolver.graphs, resolver.index
        self.records = records
        self.imported = [LinkRecords(graph) for graph in self.graphs[1:]]
        self.forms = Forms(self.graphs)
        self.result = Review()
        self.groups: dict[Link, Change] = {}  # by the link that was decided on
        self._stated: dict[URIRef, set[Link]] = {}

    def review(self, decided: Mapping[Link, Decision], guard: Guard | None) -> Review:
        pending = {}
        for _, decision in sorted(decided.items()):
            if keeps_link(decision):
                if self._is_to_be_asserted(decision):
                    pending[self.forms.axiom(decision.suggestion.link)] = decision
            elif obstacle := self._obstacle_to_removing(decision.suggestion):
                self.result.skip(decision, obstacle)
            else:
                self._remove(decision.suggestion.link)
                if decision.accepted:
                    self.result.removed.append(decision.suggestion.link)
        withheld = guard(ChangeSet.of(self.groups.values()), list(pending)) if guard and pending else {}
        for axiom, decision in pending.items():
            if axiom in withheld:
                self.result.withheld[axiom.link] = withheld[axiom]
                self.result.skip(decision, f"was accepted, but is withheld: {withheld[axiom]}")
            else:
                self._assert(axiom, decision)
        self._replace_fallbacks(decided.values())
        # Rejections last: one may share its triple with an earlier rejection that is now forgotten.
        order = sorted(self.groups, key=set(self.result.rejected).__contains__)
        changes = ChangeSet.of(self.groups[link] for link in order)
        return replace(self.result, changes=changes.against(self.graphs[0]))

    def _obstacle_to_removing(self, row: Suggestion) -> str | None:
        link, key, is_removal = row.link, canonical(row.link), row.action == Action.REMOVE
        is_candidate = (
            row.status not in (Status.FALLBACK, Status.ADDED) and row.confidence < 1
        )  # not typed in
        if is_candidate and not is_removal and self._fallback_flags(link):
            return "is rejected as the direct link, but stays as a fallback. To remove it, reject that row."
        if key in self.records.learned or not self._is_stated(link):
            return None
        if any(key in other.learned or (is_removal and other.statements(link)) for other in self.imported):
            return _ELSEWHERE
        if not is_removal:
            return "is a given axiom, and was kept. To remove it, accept a row for it whose action is remove."
        return (
            None if self.records.statements(link) else "is part of a larger axiom. Change it in your editor."
        )

    def _remove(self, link: Link) -> None:
        key, records = canonical(link), self.records
        removed = records.take_axiom(link) + records.take_notes(records.proposed.get(key, []))
        added = [] if key in records.rejected else proposal_triples(link, [], OK.rejectedLink)
        self.groups[link] = Change.of(added, removed)
        self.result.rejected.append(link)

    def _is_to_be_asserted(self, decision: Decision) -> bool:
        """If not, the link is there already or cannot be, and the decision is settled here."""
        row = decision.suggestion
        link, key = row.link, canonical(row.link)
        if row.action == Action.ADD and link.subject == link.object:
            raise InputError(
                f"links {row.subject_label!r} to itself", "Correct the row.", place=decision.place
            )
        if key not in self.records.learned and self._is_stated(link):
            if any(key in other.learned for other in self.imported):
                self.result.skip(decision, _ELSEWHERE)
            else:
                self.result.accepted.append(link)
        elif row.action == Action.REMOVE and key not in self.records.learned:
            self.result.skip(decision, "is not in the ontology, so it cannot be kept. Add a row for it.")
        elif self.index.is_deprecated[self.index.ids[link.object]]:
            self.result.skip(decision, "was accepted, but links to a deprecated entity. Choose another.")
        elif key in self.records.learned:
            flags: list[Triple] = [(node, OK.reviewed, Literal(True)) for node in self.records.learned[key]]
            flags.append((OK.reviewed, RDF.type, OWL.AnnotationProperty))
            is_direct = row.status != Status.FALLBACK and row.action == Action.ADD
            outdated = self._fallback_flags(link) if is_direct else []
            # One run may have proposed what a later one asserted.
            outdated += self.records.take_notes(self.records.proposed.get(key, []))
            self.groups[link] = Change.of(flags, outdated)
            self.result.accepted.append(link)
        else:
            return True
        return False

    def _assert(self, axiom: Axiom, decision: Decision) -> None:
        link, row, records = axiom.link, decision.suggestion, self.records
        annotations = records.proposal_annotations(link) or [
            (OK.confidence, confidence_literal(row.confidence)),
            (OK.method, Literal("review")),
            *([(OK.fallback, Literal(True))] if row.status == Status.FALLBACK else []),
        ]
        added = axiom_triples(axiom, [*annotations, (OK.reviewed, Literal(True))])
        is_known = kind_of(self.graphs, link.predicate) or link.predicate in self.index.forms
        if not is_known and not is_reserved(link.predicate):
            added.append((link.predicate, RDF.type, OWL.AnnotationProperty))
        notes = [*records.proposed.get(canonical(link), []), *records.rejected.get(canonical(link), [])]
        self.groups[link] = Change.of(added, records.take_notes(notes))
        self.result.accepted.append(link)

    def _replace_fallbacks(self, decisions: Collection[Decision]) -> None:
        """A fallback goes in the same group as the accepted parent that implies it."""
        graph, accepted = self.graphs[0], set(self.result.accepted)
        stated = {axiom.link for axiom, _ in annotated_axioms(graph, OK.fallback)}
        restored = {d.suggestion.link for d in decisions if d.suggestion.status == Status.FALLBACK} & accepted
        # Those that were accepted as the direct link are fallbacks no longer.
        direct = {d.suggestion.link for d in decisions if keeps_link(d)} - restored
        fallbacks = stated.difference(self.result.rejected, direct) | (restored - self._links_up())
        if not fallbacks:
            return
        links = self._links_up().union(accepted).difference(self.result.rejected)
        above = defaultdict(list)
        for link in sorted(links):
            if link.predicate in _UPWARD:
                above[link.subject].append(link)
        approved = accepted | {axiom.link for axiom, _ in annotated_axioms(graph, OK.reviewed)}
        for fallback in sorted(fallbacks):
            rivals = [link for link in above[fallback.subject] if link in approved and link != fallback]
            nearer = next((link for link in rivals if _implies(link, fallback, above)), None)
            if nearer is None:
                continue
            above[fallback.subject].remove(fallback)
            own = self.groups.pop(fallback, Change())
            group = self.groups.get(nearer, Change())
            removed = [*group.removed, *own.removed, *self.records.take_axiom(fallback)]
            self.groups[nearer] = Change.of(group.added, removed)
            if fallback in stated:
                self.result.replaced.append(fallback)

    def _fallback_flags(self, link: Link) -> list[Triple]:
        nodes = self.records.learned.get(canonical(link), [])
        return [flag for node in nodes for flag in self.graphs[0].triples((node, OK.fallback, None))]

    def _links_up(self) -> set[Link]:
        return {link for predicate in _UPWARD for link in self._links(predicate)}

    def _is_stated(self, link: Link) -> bool:
        return not self._links(link.predicate).isdisjoint(directions(link))

    def _links(self, predicate: URIRef) -> set[Link]:
        if predicate not in self._stated:
            iris, pairs = self.index.iris, self.index.stated(predicate).tolist()
            self._stated[predicate] = {Link(iris[start], predicate, iris[end]) for start, end in pairs}
        return self._stated[predicate]


def _implies(link: Link, fallback: Link, above: Mapping[URIRef, list[Link]]) -> bool:
    """Whether the fallback's object is an ancestor of the link's, by another way than the fallback."""
    seen, waiting = {link.subject, link.object}, [link.object]
    while waiting and link.predicate == fallback.predicate:
        for _, predicate, parent in above.get(waiting.pop(), ()):
            if predicate in HIERARCHIES and parent not in seen:
                seen.add(parent)
                waiting.append(parent)
    return fallback.object in seen
