"""The ontokit command with one part taken out: python benchmarks/ablated.py prior|ranker learn ..."""

import sys
from types import SimpleNamespace

import numpy as np

from ontokit.cli import main
from ontokit.learning import learner, profiles

part = sys.argv.pop(1)
if part == "ranker":
    # The shipped prior answers, with the examples as features only.
    learner.Learner.trained = lambda *_: None
else:
    learner.prior_for = lambda _: SimpleNamespace(ranker=SimpleNamespace(first=None))
    profiles.hypernymy_vectors = lambda meaning, _: (np.zeros((len(meaning), 1), np.float32),) * 2
main()
