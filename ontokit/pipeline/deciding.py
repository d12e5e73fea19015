"""Apply a curator's decisions, so that not even an accepted link can make the ontology incoherent."""

from ontokit.ontology.axioms import Axiom
from ontokit.ontology.records import Suggestion
from ontokit.pipeline.inputs import Inputs
from ontokit.pipeline.material import Material
from ontokit.pipeline.module import require_separable
from ontokit.pipeline.selection import guard_growth
from ontokit.review import Review, apply_decisions, read_suggestions, rejected_links, suggestions_in
from ontokit.settings import Settings
from ontokit.validation import Candidate, Guarded


def decide(material: Material, inputs: Inputs, settings: Settings) -> tuple[Review, Guarded | None]:
    """Also return the guard's verdict on the result, if it was asked."""
    decisions = inputs.decisions or []
    confidence = {decision.suggestion.link: decision.suggestion.confidence for decision in decisions}
    verdicts = []

    def withheld(axioms: list[Axiom]) -> dict[Axiom, str]:
        questions = [[Candidate(axiom, confidence.get(axiom.link, 1.0))] for axiom in axioms]
        verdict = guard_growth(material, questions, settings)
        verdicts.append(verdict)
        return {axiom: str(clash) for axiom, clash in verdict.withheld.items()}

    review = apply_decisions(
        material.graph,
        decisions,
        imports=[material.imports],
        language=settings.language,
        guard=withheld,
        new_entities=set(material.adopter.new.values()),
    )
    if material.is_module:
        require_separable(material)
    return review, next(iter(verdicts), None)


def still_open(material: Material, inputs: Inputs, language: str) -> list[Suggestion]:
    """What is left to review of a finished run."""
    if inputs.decisions_file is None:
        return suggestions_in(material.graph, imports=[material.imports], language=language)
    rejected = rejected_links(material.graph)
    return [row for row in read_suggestions(inputs.decisions_file) if row.link not in rejected]
