"""Learn a checked OWL ontology from names and text, or grow one that exists."""

import importlib
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that `ontokit --help` does not wait for rdflib.
_HOMES = {
    "check": "ontokit.validation",
    "enrich": "ontokit.pipeline.enriching",
    "convert": "ontokit.formats",
    "evaluate": "ontokit.evaluation",
    "split": "ontokit.evaluation",
    "read": "ontokit.formats",
    "write": "ontokit.formats",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'ontokit' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)
