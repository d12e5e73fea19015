"""The ontokit command with one part taken out: python benchmarks/ablated.py pretraining|tuning learn ..."""

import sys

import numpy as np

from ontokit.cli import main
from ontokit.learning import link_model
from ontokit.learning.cascade import fit_cascade
from ontokit.learning.features import entities
from ontokit.models.embedder import Embedder
from ontokit.models.is_a_encoder import DIRECT, Vectors

if sys.argv.pop(1) == "tuning":
    # The pretrained ranker answers, with the examples as features only.
    link_model.LinkModel.tuned = lambda *_: None
else:
    # The untuned MiniLM stands in for the encoder, and the trees start from nothing.
    link_model.fit_cascade = lambda folds, _, seed: fit_cascade(folds, None, seed)
    entities.encode = lambda texts, _: Vectors(Embedder()(texts), *[np.zeros((len(texts), DIRECT + 1))] * 2)
main()
