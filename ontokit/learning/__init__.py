"""Predicting missing links: candidates, scorers, calibration."""

from ontokit.learning.new_classes import propose_classes
from ontokit.learning.recipes import rank, require_models

__all__ = ["propose_classes", "rank", "require_models"]
