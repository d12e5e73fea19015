"""Apply a curator's decisions, so that not even an accepted link can make the ontology incoherent."""

from ontokit.ontology.ontology import Ontology
from ontokit.ontology.records import Suggestion
from ontokit.pipeline import apply
from ontokit.pipeline.inputs import Inputs
from ontokit.pipeline.material import Material
from ontokit.pipeline.module import require_separable
from ontokit.review import Review
from ontokit.settings import Settings
from ontokit.validation import Guarded


def decide(material: Material, inputs: Inputs, settings: Settings) -> tuple[Review, Guarded | None]:
    """Also return the guard's verdict on the result, if it was asked."""
    review, guarded = apply.decide(
        Ontology(material.graph, material.imports),
        inputs.decisions or [],
        settings,
        new_entities=set(material.adopter.new.values()),
        original=material.original,
    )
    material.graph -= review.changes.removed
    material.graph += review.changes.added
    if material.is_module:
        require_separable(material)
    return review, guarded


def still_open(material: Material, inputs: Inputs, language: str) -> list[Suggestion]:
    """What is left to review of a finished run."""
    return apply.still_open(Ontology(material.graph, material.imports), inputs.decisions_file, language)
