"""From scores to confidences that mean what they say, and the cut that gives the best F1."""

import numpy as np
from scipy.special import expit

from ontokit.arrays import Flags, Floats

_CUTS = np.arange(5, 91) / 100
_PLATEAU = 0.005  # F1 within this of the best counts as the best


def correction(features: Floats, offset: Floats, correct: Flags, penalty: float = 2.0) -> Floats:
    """Logistic regression on top of `offset` log-odds, drawn toward leaving them as they are."""
    weights = np.zeros(features.shape[1])
    ridge = penalty * np.eye(len(weights))

    def cost(trial: Floats) -> float:
        return log_loss(offset + features @ trial, correct).sum() + penalty * trial @ trial / 2

    for _ in range(30):
        chance = expit(offset + features @ weights)
        curvature = (features.T * (chance * (1 - chance))) @ features + ridge
        step = np.linalg.solve(curvature, features.T @ (correct - chance) - penalty * weights)
        while cost(weights + step) > cost(weights) and np.abs(step).max() > 1e-6:
            step /= 2
        weights = weights + step
        if np.abs(step).max() < 1e-5:
            break
    return weights


def log_loss(logits: Floats, correct: Flags) -> Floats:
    return np.logaddexp(0, np.where(correct, -logits, logits))


def bent(logits: Floats) -> Floats:
    """A basis for a calibration curve with its own slope above even odds."""
    return np.column_stack([np.ones(len(logits)), logits, np.maximum(logits, 0)])


def best_cut(confidence: Floats, correct: Flags, expected: int) -> float:
    """The middle of the cuts with about the best F1: a lone peak would be noise."""
    if not correct.any():
        return 0.5
    right, every = np.sort(confidence[correct]), np.sort(confidence)
    found, kept = (len(values) - np.searchsorted(values, _CUTS) for values in (right, every))
    f1 = 2 * found / (kept + expected)
    return round(float(np.median(_CUTS[f1 >= f1.max() - _PLATEAU])), 2)
