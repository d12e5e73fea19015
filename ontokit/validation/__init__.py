"""The reasoners, the SHACL shapes, and the guard that keeps learned axioms from breaking either."""

from ontokit.validation.checks import check, check_learned
from ontokit.validation.guarding import Candidate, Clash, Guarded, guard
from ontokit.validation.shacl import read_shapes

__all__ = ["Candidate", "Clash", "Guarded", "check", "check_learned", "guard", "read_shapes"]
