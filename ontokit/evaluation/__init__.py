"""Measuring ontokit: the challenge's metrics, and held-out splits of any ontology."""

from ontokit.evaluation.metrics import evaluate
from ontokit.evaluation.splits import Split, split

__all__ = ["Split", "evaluate", "split"]
