"""Learn a checked OWL ontology from names and text, or grow one that exists."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ontokit.errors import InputError as InputError
    from ontokit.errors import ModelError as ModelError
    from ontokit.errors import OntokitError as OntokitError
    from ontokit.errors import OutputError as OutputError
    from ontokit.evaluation import evaluate as evaluate
    from ontokit.evaluation import split as split
    from ontokit.formats import convert as convert
    from ontokit.formats import read as read
    from ontokit.formats import write as write
    from ontokit.learning import Ranker as Ranker
    from ontokit.learning import Scorer as Scorer
    from ontokit.learning import Scores as Scores
    from ontokit.ontology.changes import Change as Change
    from ontokit.ontology.changes import ChangeSet as ChangeSet
    from ontokit.ontology.lookup import Match as Match
    from ontokit.ontology.records import Action as Action
    from ontokit.ontology.records import Decision as Decision
    from ontokit.ontology.records import Finding as Finding
    from ontokit.ontology.records import Status as Status
    from ontokit.ontology.records import Suggestion as Suggestion
    from ontokit.ontology.records import Validation as Validation
    from ontokit.ontology.records import Verdict as Verdict
    from ontokit.ontology.vocabulary import OK as OK
    from ontokit.pipeline.apply import apply as apply
    from ontokit.pipeline.enriching import enrich as enrich
    from ontokit.pipeline.learn import learn as learn
    from ontokit.pipeline.outputs import Outputs as Outputs
    from ontokit.pipeline.result import Result as Result
    from ontokit.progress import showing_progress as showing_progress
    from ontokit.settings import EnrichmentSettings as EnrichmentSettings
    from ontokit.settings import IrisSettings as IrisSettings
    from ontokit.settings import LlmSettings as LlmSettings
    from ontokit.settings import Settings as Settings
    from ontokit.validation import check as check

__version__ = "0.2.0"

# Imported on first use, so that `ontokit --help` does not wait for rdflib.
_HOMES = {
    "Action": "ontokit.ontology.records",
    "Change": "ontokit.ontology.changes",
    "ChangeSet": "ontokit.ontology.changes",
    "Decision": "ontokit.ontology.records",
    "EnrichmentSettings": "ontokit.settings",
    "Finding": "ontokit.ontology.records",
    "InputError": "ontokit.errors",
    "IrisSettings": "ontokit.settings",
    "LlmSettings": "ontokit.settings",
    "Match": "ontokit.ontology.lookup",
    "ModelError": "ontokit.errors",
    "OK": "ontokit.ontology.vocabulary",
    "OntokitError": "ontokit.errors",
    "OutputError": "ontokit.errors",
    "Outputs": "ontokit.pipeline.outputs",
    "Ranker": "ontokit.learning",
    "Result": "ontokit.pipeline.result",
    "Scorer": "ontokit.learning",
    "Scores": "ontokit.learning",
    "Settings": "ontokit.settings",
    "Status": "ontokit.ontology.records",
    "Suggestion": "ontokit.ontology.records",
    "Validation": "ontokit.ontology.records",
    "Verdict": "ontokit.ontology.records",
    "apply": "ontokit.pipeline.apply",
    "check": "ontokit.validation",
    "convert": "ontokit.formats",
    "enrich": "ontokit.pipeline.enriching",
    "evaluate": "ontokit.evaluation",
    "learn": "ontokit.pipeline.learn",
    "read": "ontokit.formats",
    "showing_progress": "ontokit.progress",
    "split": "ontokit.evaluation",
    "write": "ontokit.formats",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ontokit' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return [*_HOMES, "__version__"]
