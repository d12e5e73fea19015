import numpy as np
import pytest
from rdflib import RDF
from scipy.special import expit

from ontokit.arrays import among, as_pairs
from ontokit.learning import Scorer, Scores, Shortlist, TypingTask
from ontokit.learning.calibration import best_threshold, fit_logistic_with_offset, hinge_basis
from ontokit.learning.shortlist import LabelledShortlist, shortlist_of
from ontokit.learning.stacking import agreement_test, fit_weights, rescored, train_validation_split

SUBJECTS, OBJECTS = np.arange(200), np.arange(200, 204)
TRUTH = np.column_stack([SUBJECTS, OBJECTS[SUBJECTS * 7 // 3 % 4]])
PAIRS = as_pairs([(subject, target) for subject in SUBJECTS for target in OBJECTS])
TASK = TypingTask(RDF.type, "type", SUBJECTS, OBJECTS, as_pairs())


class Oracle(Scorer):
    """Knows the answers, to the degree given."""

    name = "oracle"

    def __init__(self, insight):
        self.insight = insight

    def score(self, index, task, shortlist):
        noise = np.random.default_rng(1).normal(size=len(shortlist.pairs))
        return Scores(shortlist.pairs, noise + self.insight * (among(shortlist.pairs, TRUTH) - 0.5))


@pytest.fixture
def exam():
    return LabelledShortlist(shortlist_of(TASK, PAIRS, np.full(len(PAIRS), 0.25)), TRUTH)


def test_a_helpful_scorer_moves_the_right_answers_up(exam):
    weights, _ = fit_weights(None, TASK, Oracle(6), exam)
    revised = rescored(TASK, exam.shortlist, Oracle(6).score(None, TASK, exam.shortlist), weights)
    assert (among(revised.pairs, TRUTH) == (revised.confidence > 0.5)).mean() > 0.99


def test_a_scorer_that_guesses_has_no_say(exam):
    assert fit_weights(None, TASK, Oracle(0), exam) == (None, exam)


def test_without_examples_a_scorer_must_find_the_surest_answers():
    sure = shortlist_of(TASK, PAIRS, np.where(among(PAIRS, TRUTH), 0.95, 0.02))
    assert agreement_test(None, TASK, Oracle(8), sure) is not None
    assert agreement_test(None, TASK, Oracle(0), sure) is None


def test_a_scorer_is_never_taught_what_it_is_examined_on():
    task = TypingTask(RDF.type, "type", SUBJECTS[:0], OBJECTS, TRUTH)
    quizzes = [
        LabelledShortlist(Shortlist(PAIRS[PAIRS[:, 0] % 8 == fold], np.full(100, 0.25)), TRUTH[fold::8])
        for fold in range(8)
    ]
    taught, lessons, exam = train_validation_split(task, quizzes)
    assert (len(exam.hidden), len(taught.known)) == (50, 150)
    assert not among(np.concatenate([taught.known, lessons.shortlist.pairs]), exam.hidden).any()


def test_calibration_undoes_overconfidence():
    random = np.random.default_rng(0)
    honest = random.normal(size=20_000) * 2
    correct, boasted = random.random(len(honest)) < expit(honest), honest * 3 + 1
    mended = boasted + hinge_basis(boasted) @ fit_logistic_with_offset(hinge_basis(boasted), boasted, correct)
    assert np.abs(expit(mended) - expit(honest)).max() < 0.03


def test_the_cut_falls_between_right_and_wrong():
    confidence = np.array([0.9, 0.8, 0.7, 0.3, 0.2])
    assert best_threshold(confidence, confidence > 0.5, expected=3) == pytest.approx(0.5, abs=0.02)
