"""A curator's decisions, applied to an ontology. Nothing here learns."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from rdflib import Graph, Literal, URIRef

from ontokit.ontology.axioms import Axiom, Link, add_axiom, confidence_literal
from ontokit.ontology.forms import Forms, kind_of
from ontokit.ontology.records import Decision, Suggestion
from ontokit.ontology.vocabulary import OK, declare_annotation_property
from ontokit.review.lookup import Lookup
from ontokit.review.marks import Marks, directions
from ontokit.review.table import by_link, described

# Given the axioms about to be asserted, says which to withhold and why.
Guard = Callable[[list[Axiom]], Mapping[Axiom, str]]


@dataclass
class Review:
    """What came of the decisions."""

    accepted: list[Link] = field(default_factory=list)
    rejected: list[Link] = field(default_factory=list)
    withheld: dict[Link, str] = field(default_factory=dict)  # accepted, but at odds with other axioms
    notes: list[str] = field(default_factory=list)  # each decision that was not carried out, and why

    @property
    def summary(self) -> str:
        skipped = f", {len(self.notes):,} not carried out" if self.notes else ""
        return f"Decisions: {len(self.accepted):,} accepted, {len(self.rejected):,} rejected{skipped}."

    def skip(self, decision: Decision, reason: str) -> None:
        where = f"{decision.place}: " if decision.place else ""
        self.notes.append(f"{where}{described(decision.suggestion)} {reason}")


def apply_decisions(
    graph: Graph,
    decisions: Iterable[Decision],
    *,
    imports: Sequence[Graph] = (),
    language: str = "en",
    new_entities: Collection[URIRef] = (),
    guard: Guard | None = None,
) -> Review:
    """Change `graph` in place; if any decision is unusable, raise InputError and change nothing.

    Names are also looked up in `imports`. The IRIs of `new_entities` were minted just now, and may
    differ from those of the run that wrote the table, so their labels identify them.
    """
    review = Review()
    if not (decisions := list(decisions)):
        return review
    lookup = Lookup([graph, *imports], language, set(new_entities))
    decided = by_link(map(lookup.resolved, decisions))
    marks, forms = Marks(graph), Forms(lookup.graphs)
    learned_elsewhere = {link for other in imports for link in Marks(other).learned}
    pending: dict[Axiom, Decision] = {}
    for key, decision in sorted(decided.items()):
        link = decision.suggestion.link
        if key not in marks.learned and any(map(lookup.is_stated, directions(link))):
            if key in learned_elsewhere:
                review.skip(decision, "is in another file. Apply the decisions to the file that holds it.")
            elif decision.accepted:
                review.accepted.append(link)
            else:
                review.skip(decision, "is a given axiom, and was kept. Remove it in your editor.")
        elif not decision.accepted:
            marks.remove_axiom(link)
            marks.remove_proposal(link)
            marks.remember_rejection(link)
            review.rejected.append(link)
        elif lookup.is_deprecated(link.object):
            review.skip(decision, "was accepted, but links to a deprecated entity. Choose another.")
        elif key in marks.learned:
            marks.mark_reviewed(link)
            review.accepted.append(link)
        else:
            pending[forms.axiom(link)] = decision

    # Only now, since a rejection may have removed what an accepted link clashed with.
    withheld = guard(list(pending)) if guard and pending else {}
    for axiom, decision in pending.items():
        if axiom in withheld:
            review.withheld[axiom.link] = withheld[axiom]
            review.skip(decision, f"was accepted, but is withheld: {withheld[axiom]}")
        else:
            _assert(axiom, decision.suggestion, marks, lookup)
            review.accepted.append(axiom.link)
    return review


def _assert(axiom: Axiom, row: Suggestion, marks: Marks, lookup: Lookup) -> None:
    link = axiom.link
    annotations = marks.proposal_annotations(link) or [
        (OK.confidence, confidence_literal(row.confidence)),
        (OK.method, Literal("review")),
    ]
    marks.remove_proposal(link)
    marks.forget_rejection(link)
    add_axiom(marks.graph, axiom, [*annotations, (OK.reviewed, Literal(True))])
    if not kind_of(lookup.graphs, link.predicate) and link.predicate not in lookup.index.forms:
        declare_annotation_property(marks.graph, link.predicate)
