"""From scores to confidences that mean what they say, and the threshold that gives the best F1."""

import numpy as np
from scipy.special import expit

from ontokit.arrays import Flags, Floats

_THRESHOLDS = np.arange(5, 91) / 100
_EXAMPLES_TO_TRUST = 300
_PLATEAU = 0.005  # F1 within this of the best counts as the best


def fit_logistic_with_offset(
    features: Floats, offset: Floats, correct: Flags, penalty: float = 2.0, start: Floats | None = None
) -> Floats:
    """Logistic regression on top of `offset` log-odds, drawn toward leaving them as they are."""
    weights = np.zeros(features.shape[1], features.dtype) if start is None else start

    def cost(trial: Floats) -> float:
        return float(log_loss(offset + features @ trial, correct).sum() + penalty * trial @ trial / 2)

    # Newton's method, since importing scikit-learn takes longer than a small run's whole training.
    for _ in range(30):
        probability = expit(offset + features @ weights).astype(features.dtype)
        scaled = features * np.sqrt(probability * (1 - probability))[:, None]
        slope = (correct - probability) @ features - penalty * weights
        step = np.linalg.solve(scaled.T @ scaled + penalty * np.eye(len(weights)), slope).astype(
            features.dtype
        )
        before = cost(weights)
        while (after := cost(weights + step)) > before and np.abs(step).max() > 1e-6:
            step /= 2
        weights = weights + step
        if before - after <= 1e-3 * before:
            break
    return weights


def log_loss(logits: Floats, correct: Flags) -> Floats:
    return np.logaddexp(0, np.where(correct, -logits, logits))


def hinge_basis(logits: Floats) -> Floats:
    """A basis for a calibration curve with its own slope above even odds."""
    return np.column_stack([np.ones(len(logits)), logits, np.maximum(logits, 0)])


def best_threshold(confidence: Floats, correct: Flags, expected: int) -> float:
    """The middle of the thresholds with about the best F1: a lone peak would be noise."""
    if not correct.any():
        return 0.5
    right, every = np.sort(confidence[correct]), np.sort(confidence)
    found, kept = (len(values) - np.searchsorted(values, _THRESHOLDS) for values in (right, every))
    f1 = 2 * found / (kept + expected)
    # For calibrated confidences the best threshold is half the best F1, which few examples tell surely.
    trust = expected / (expected + _EXAMPLES_TO_TRUST)
    return round(
        float(trust * np.median(_THRESHOLDS[f1 >= f1.max() - _PLATEAU]) + (1 - trust) * f1.max() / 2), 2
    )


def beats_baseline(model_is_right: Flags, baseline_is_right: Flags) -> bool:
    """A sign test, on the questions that only one of the two gets right."""
    wins, losses = (model_is_right & ~baseline_is_right).sum(), (baseline_is_right & ~model_is_right).sum()
    return bool(wins - losses > 1.5 * np.sqrt(wins + losses))
