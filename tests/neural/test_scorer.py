from dataclasses import replace

import numpy as np
import pytest

from ontokit.arrays import among, as_pairs, ranks_within
from ontokit.learning import Shortlist
from ontokit.learning.scorers import cross_encoder
from ontokit.learning.scorers.cross_encoder import STANDARD, STEP_TOKENS, CrossEncoderScorer, PairTexts
from ontokit.learning.store import ModelStore
from ontokit.settings import Settings


def undecided(nature, subjects):
    pairs = as_pairs([(subject, kind) for subject in subjects for kind in nature.kinds])
    return Shortlist(pairs, np.full(len(pairs), 0.25))


def fitted(nature, settings, task=None, share=1.0):
    scorer, lessons = CrossEncoderScorer(settings), undecided(nature, nature.known[:, 0])
    scorer.share = share
    scorer.fit(nature.index, task or nature.taxonomy(), lessons, among(lessons.pairs, nature.known))
    return scorer


@pytest.fixture
def steps_taken(monkeypatch):
    """The texts of each training step, which is recorded instead of taken."""
    steps = []

    def record(classifier, tokens, batches, *_):
        steps[:] = [[tokens[row] for row in rows] for rows in batches]

    monkeypatch.setattr("ontokit.models.deberta.training.train", record)
    return steps


def test_the_real_model_learns_what_no_name_tells_and_answers_alike_when_saved(nature, tmp_path):
    # Each "red rock" belongs under another kind, so only fine-tuning can find it.
    shifted = dict(zip(nature.kinds, np.roll(nature.kinds, 1), strict=True))
    for links in (nature.known, nature.hidden):
        links[:, 1] = [shifted[kind] for kind in links[:, 1]]
    task, questions = nature.taxonomy(), undecided(nature, nature.hidden[:, 0])
    scorer = fitted(nature, Settings(), replace(task, known=np.tile(task.known, (2, 1))))
    opinions = scorer.score(nature.index, task, questions)
    best = opinions.pairs[ranks_within(opinions.pairs[:, 0], opinions.logits) == 0]
    assert among(best, nature.hidden).sum() >= 6

    store, loaded = ModelStore(), CrossEncoderScorer(Settings(effort="max"))
    scorer.save(store, "deberta")
    store.save(tmp_path)
    loaded = loaded.loaded(ModelStore.load(tmp_path), "deberta")
    assert loaded.score(nature.index, task, questions).logits.tobytes() == opinions.logits.tobytes()


def test_relations_share_a_budget_of_steps_and_max_has_none(nature, tiny, steps_taken, monkeypatch):
    budget = replace(STANDARD, most_steps=24, steps_per_example=9, epochs=9)
    monkeypatch.setattr(cross_encoder, "STANDARD", budget)
    fitted(nature, Settings(model=tiny), share=0.5)
    assert len(steps_taken) == 12
    assert sum(len(text) for step in steps_taken for text in step) == pytest.approx(
        12 * STEP_TOKENS, rel=0.03
    )
    fitted(nature, Settings(model=tiny, effort="max"), share=0.5)
    assert sum(map(len, steps_taken)) == 4 * len(nature.known) * len(nature.kinds)


def test_the_most_doubtful_questions_are_scored_first(nature, tiny, steps_taken):
    scorer, subjects = fitted(nature, Settings(model=tiny)), nature.hidden[:3, 0]
    confidence = np.array([[0.9, 0.05, 0.02, 0.01], [0.5, 0.4, 0.05, 0.001], [0.999, 0, 0, 0]]).ravel()
    shortlist = Shortlist(undecided(nature, subjects).pairs, confidence)
    asked = scorer.score(nature.index, nature.taxonomy(), shortlist).pairs[:, 0]
    assert asked.tolist() == [subjects[1]] * 3 + [subjects[0]] * 4
    scorer.scored_tokens = 80
    assert scorer.score(nature.index, nature.taxonomy(), shortlist).pairs[:, 0].tolist() == [subjects[1]] * 3
    assert not len(scorer.score(nature.index, nature.taxonomy(), Shortlist(as_pairs(), np.zeros(0))).pairs)


def test_a_candidate_is_shown_with_its_most_similar_members_but_never_the_question(nature):
    ids = nature.ids
    pairs = as_pairs(
        [(ids["small rock"], ids["tree"]), (ids["red rock"], ids["rock"]), (ids["rock"], ids["red tree"])]
    )
    assert PairTexts(nature.index, nature.known)(pairs) == [
        ("small rock", "tree like small tree, old tree"),
        ("red rock", "rock like old rock, blue rock"),
        ("rock", "red tree"),
    ]


def test_a_rejected_link_is_taught(nature, tiny, steps_taken):
    task = nature.taxonomy(rejected=as_pairs([(nature.ids["wet fish"], nature.ids["bird"])]))
    scorer = fitted(nature, Settings(model=tiny, effort="max"), task)
    rejected = scorer.classifier().tokens([("wet fish", "bird like old bird, red bird")])[0].tolist()
    assert rejected in [text.tolist() for step in steps_taken for text in step]


def test_without_a_right_answer_to_learn_from_it_has_no_opinion(nature, tiny):
    scorer, lessons = CrossEncoderScorer(Settings(model=tiny)), undecided(nature, nature.known[:, 0])
    scorer.fit(nature.index, nature.taxonomy(), lessons, np.zeros(len(lessons.pairs), bool))
    assert not len(scorer.score(nature.index, nature.taxonomy(), lessons).pairs)
