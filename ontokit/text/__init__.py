"""Documents become terms, types and the links that their sentences state."""

from ontokit.text.extraction import extract
from ontokit.text.records import EXPLICIT, IS_A, Entity, Extraction, Known, Statement

__all__ = ["EXPLICIT", "IS_A", "Entity", "Extraction", "Known", "Statement", "extract"]
