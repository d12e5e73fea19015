"""Applies a curator's decisions, so that not even an accepted link can make the ontology incoherent.

`decide` turns decisions into guarded changes, for `learn` and for `apply`. `apply` is the whole job for an
ontology that needs no more learning: read, decide, check, and patch the file.
"""

from collections.abc import Collection, Sequence

from rdflib import Graph, URIRef

from ontokit.files import PathLike
from ontokit.ontology.axioms import Axiom, fallback_links
from ontokit.ontology.changes import ChangeSet
from ontokit.ontology.ontology import Ontology
from ontokit.ontology.records import Decision, Status, Suggestion
from ontokit.review import (
    Review,
    read_suggestions,
    rejected_links,
    review_decisions,
    suggestions_in,
)
from ontokit.settings import Settings
from ontokit.validation import Candidate, Guarded, guard


def decide(
    ontology: Ontology,
    decisions: Sequence[Decision],
    settings: Settings,
    *,
    new_entities: Collection[URIRef] = (),
    original: Sequence[Graph] | None = None,
) -> tuple[Review, Guarded | None]:
    """Also return the guard's verdict on the changed ontology, if any link had to be guarded.

    `new_entities` are all that this run minted, relations too. Only the faults of `original` are the input's.
    """
    confidence = {decision.suggestion.link: decision.suggestion.confidence for decision in decisions}
    verdicts = []

    def withheld(removals: ChangeSet, axioms: list[Axiom]) -> dict[Axiom, str]:
        questions = [[Candidate(axiom, confidence.get(axiom.link, 1.0))] for axiom in axioms]
        rest = ontology.apply(removals) if removals.removed else ontology
        verdicts.append(_guarded(rest, questions, settings, original))
        return {axiom: str(clash) for axiom, clash in verdicts[0].withheld.items()}

    review = review_decisions(
        ontology.graph,
        decisions,
        imports=[ontology.imports],
        language=settings.language,
        new_entities=new_entities,
        guard=withheld,
    )
    return review, next(iter(verdicts), None)


def still_open(ontology: Ontology, decisions_file: PathLike | None, language: str) -> list[Suggestion]:
    """What is left to review of a finished run, once its decisions are applied."""
    if decisions_file is None:
        return suggestions_in(ontology.graph, imports=[ontology.imports], language=language)
    rejected, fallbacks = rejected_links(ontology.graph), fallback_links(ontology.graph)
    return [
        row
        for row in read_suggestions(decisions_file)
        if row.link not in rejected and (row.status != Status.FALLBACK or row.link in fallbacks)
    ]


def _guarded(
    ontology: Ontology, questions: list[list[Candidate]], settings: Settings, original: Sequence[Graph] | None
) -> Guarded:
    timeout, language = settings.reasoner_timeout, settings.language
    return guard(ontology.graphs, questions, original=original, timeout=timeout, language=language)
