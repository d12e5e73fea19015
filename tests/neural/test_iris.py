import pickle
from collections import Counter
from dataclasses import replace

import click
import numpy as np
import pytest
import torch
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from ontokit.arrays import among, as_pairs, ranks_within
from ontokit.cli.options import IRIS, take
from ontokit.errors import InputError
from ontokit.iris import IrisRanker
from ontokit.iris.job import best_threshold, development_split
from ontokit.iris.links import LinkJob
from ontokit.iris.terms import TypingJob
from ontokit.learning.store import ModelStore
from ontokit.models.deberta.classifier import Classifier
from ontokit.models.embedder import Embedder
from ontokit.progress import showing_progress
from ontokit.settings import Settings
from ontokit.settings.iris import IrisSettings


def settings(model=None, **iris):
    return Settings(recipe="iris", model=model, iris=IrisSettings(**{"filter": False, **iris}))


def job(kind, nature, *tasks, **iris):
    return kind(nature.index, list(tasks), settings(**iris), ModelStore())


def rank_like_iris(index, tasks, settings):
    return IrisRanker(settings).fit(index, tasks).rank(index, tasks)


def best(ranking):
    pairs = ranking.shortlist.pairs
    return pairs[ranks_within(pairs[:, 0], ranking.shortlist.confidence) == 0]


def same(first, second):
    return first.threshold == second.threshold and all(
        np.array_equal(getattr(first.shortlist, name), getattr(second.shortlist, name))
        for name in ("pairs", "confidence")
    )


def parsed(*words):
    command = click.Command(
        "iris", params=IRIS, callback=lambda **values: take(IrisSettings, values, "iris_")
    )
    return CliRunner().invoke(command, words, standalone_mode=False, catch_exceptions=False).return_value


def test_the_defaults_are_the_papers_and_options_override_them(nature):
    iris = parsed()
    assert iris == IrisSettings()
    assert (iris.epochs, iris.batch_size, iris.learning_rate, iris.neighbours) == (10, 16, 2e-5, 100)
    card = job(TypingJob, nature, nature.typing()).card
    assert (card.checkpoint, card.max_length) == ("microsoft/deberta-v3-large", 128)
    changed = parsed("--no-iris-filter", "--iris-epochs", "2", "--iris-threshold", "0.3")
    assert changed == IrisSettings(filter=False, epochs=2, thresholds=(0.3,))


@pytest.mark.parametrize("words", ["--iris-epochs=0", "--iris-learning-rate=nan", "--iris-threshold=2"])
def test_impossible_settings_are_named(words):
    with pytest.raises(InputError, match=words.split("=")[0]):
        parsed(words)


@given(st.lists(st.integers(0, 6), max_size=200), st.integers(0, 99))
def test_the_development_split_holds_a_tenth_of_every_type(strata, seed):
    held = development_split(strata, 0.1, np.random.default_rng(seed))
    counts = Counter(np.array(strata)[held].tolist())
    assert abs(held.sum() - len(strata) / 10) <= 1
    assert all(abs(counts[kind] - count / 10) <= 1 for kind, count in Counter(strata).items())


def test_the_threshold_maximises_f1():
    probability, correct = np.array([0.9, 0.22, 0.17, 0.1]), np.array([True, True, False, False])
    assert best_threshold(probability, correct, [step / 20 for step in range(1, 11)]) == 0.2


def test_variants_stay_on_their_terms_side_and_share_its_definition(nature):
    names = nature.index.names
    nature.index.definitions = [f"Meaning {number}." for number in range(len(names))]
    task = nature.typing(variants={term: (name.upper(), "shared") for term, name in enumerate(names)})
    typing = job(TypingJob, nature, task)
    meanings = [
        {text.split("[DEF]")[1] for text in texts} for texts in (typing.train_texts, typing.dev_texts)
    ]
    assert (len(meanings[0]), len(meanings[1]), meanings[0] & meanings[1]) == (36, 4, set())
    assert len(typing.train_texts) == 72 and typing.card.max_length == 512
    term = names.index(typing.train_texts[0].split(" [DEF]")[0].removeprefix("[TERM] "))
    assert typing.train_texts[1] == f"[TERM] {names[term].upper()} [DEF] Meaning {term}."
    plain = job(TypingJob, nature, task, augment=False, definitions=False)
    assert len(plain.train_texts) == 36 and set(plain.train_texts) < set(names)


@pytest.mark.parametrize(("type_weights", "total"), [("both", 4 * 3), ("positives", 3 + 3)])
def test_the_typing_loss_weighs_types_by_rarity(nature, type_weights, total):
    typing = job(TypingJob, nature, nature.typing(), type_weights=type_weights)
    assert typing.loss(torch.zeros(2, 4), np.arange(2)).item() == pytest.approx(total * np.log(2))


def test_a_parent_gets_nine_negatives_that_are_no_ancestors(nature):
    ids = nature.ids
    task = nature.taxonomy(hierarchy=as_pairs([(ids["rock"], ids["tree"])]))
    links = job(LinkJob, nature, task)
    assert (len(links.train_texts), len(links.dev_texts)) == (360, 40)
    texts = [text for text in links.train_texts + links.dev_texts if " rock [PARENT]" in text]
    parents = Counter(text.split("[PARENT] ")[1] for text in texts)
    assert "[CHILD] red rock [PARENT] rock" in texts
    assert (parents["rock"], parents["tree"]) == (10, 0)
    assert not any("dark" in parent or "wet" in parent for parent in parents)
    assert links.loss(torch.zeros(10, 2), np.arange(10)).item() == pytest.approx(1.8 * np.log(2))


def test_a_relation_gets_nineteen_negatives_with_one_slot_changed(nature):
    tasks = [nature.relation("part of", nature.known), nature.relation("eats", as_pairs())]
    links = job(LinkJob, nature, *tasks)
    texts = [text for text in links.train_texts + links.dev_texts if text.startswith("[HEAD] red rock ")]
    assert len(set(texts)) == 20 and texts[0] == "[HEAD] red rock [RELATION] part of [TAIL] rock"
    assert [text for text in texts if "eats" in text] == ["[HEAD] red rock [RELATION] eats [TAIL] rock"]


def test_the_filter_keeps_negatives_and_candidates_among_neighbours(nature, tiny):
    names, task = nature.index.names, nature.taxonomy()
    vectors = Embedder()(names)

    def neighbours(entity, pool):
        pool = pool[pool != entity]
        return set(pool[np.argsort(-vectors[pool] @ vectors[entity])[:4]].tolist())

    links = job(LinkJob, nature, task, filter=True, neighbours=4)
    for text in links.train_texts:
        child, parent = (nature.ids[name] for name in text.removeprefix("[CHILD] ").split(" [PARENT] "))
        assert among(as_pairs([child, parent]), task.known) or parent in neighbours(
            child, np.unique(task.known)
        )
    (ranking,) = rank_like_iris(nature.index, [task], settings(tiny, filter=True, neighbours=4, epochs=1))
    expected = {(child, near) for child in task.subjects.tolist() for near in neighbours(child, task.objects)}
    assert set(map(tuple, ranking.shortlist.pairs.tolist())) == expected


def test_it_learns_types_prints_its_cost_first_and_answers_alike_when_saved(nature, tiny, tmp_path, capsys):
    chosen = replace(settings(tiny, learning_rate=5e-3, epochs=25), save_model=tmp_path)
    with showing_progress():
        ranker = IrisRanker(chosen).fit(nature.index, [nature.typing()])
    (ranking,) = ranker.rank(nature.index, [nature.typing()])
    assert capsys.readouterr().err.startswith("IRIS types: 75 training steps on 36 texts, then 8 texts")
    assert best(ranking).tolist() == nature.hidden.tolist()
    assert ranking.threshold <= 0.5 and ranking.held_out.expected == 4
    ranker.store.save(tmp_path)
    later = replace(nature.typing(), known=as_pairs())
    loading = Settings(recipe="iris", load_model=tmp_path)
    loaded = IrisRanker(loading, ModelStore.load(tmp_path)).fit(nature.index, [later])
    assert same(ranking, *loaded.rank(nature.index, [later]))


def test_at_the_papers_rate_a_few_steps_tell_the_types_apart(nature, tiny):
    (ranking,) = rank_like_iris(nature.index, [nature.typing()], settings(tiny, epochs=1))
    assert best(ranking).tolist() == nature.hidden.tolist()


def test_a_classifier_that_does_not_beat_the_commonest_answer_says_so(nature, tiny):
    shuffled = np.column_stack([nature.known[:, 0], np.random.default_rng(0).permutation(nature.known[:, 1])])
    chosen = settings(tiny, epochs=1, dev_share=0.4)
    learned, guessed, linked = (
        rank_like_iris(nature.index, [task], chosen)[0]
        for task in (nature.typing(), replace(nature.typing(), known=shuffled), nature.taxonomy())
    )
    assert [ranking.is_informative for ranking in (learned, guessed, linked)] == [True, False, False]
    assert "no better" in guessed.notes[0]


def test_a_typing_model_that_was_saved_without_mean_pooling_still_reads_the_first_token(nature, tiny):
    store = ModelStore("iris")
    card = {
        "checkpoint": tiny,
        "definitions": False,
        "max_length": 128,
        "neighbours": None,
        "threshold": 1e-9,
    }
    kinds = [nature.index.names[kind] for kind in nature.kinds]
    store.put_json("iris-types", card | {"types": kinds})
    classifier = Classifier(tiny, len(kinds))
    store.put_arrays("iris-types-weights", classifier.changes())
    (ranking,) = IrisRanker(Settings(), store).rank(nature.index, [nature.typing()])
    logits = classifier.logits(classifier.tokens([nature.index.names[term] for term in nature.hidden[:, 0]]))
    np.testing.assert_allclose(
        np.sort(ranking.shortlist.confidence), np.sort(expit(logits).ravel()), atol=1e-5
    )


def test_a_kept_ranker_pickles_and_keeps_the_filter_that_it_was_trained_with(nature, tiny):
    tasks = [nature.taxonomy()]
    ranker = IrisRanker(settings(tiny, filter=True, neighbours=3, epochs=1)).fit(nature.index, tasks)
    kept = replace(pickle.loads(pickle.dumps(ranker)), settings=Settings()).fit(nature.index, tasks)
    assert same(*ranker.rank(nature.index, tasks), *kept.rank(nature.index, tasks))


def test_it_learns_parents_over_all_pairs(nature, tiny):
    (ranking,) = rank_like_iris(
        nature.index, [nature.taxonomy()], settings(tiny, learning_rate=3e-3, epochs=3)
    )
    assert np.isin(best(ranking)[:, 1], nature.kinds).all()


def test_known_rejected_and_mirrored_links_are_not_suggested(nature, tiny):
    task = nature.relation("near", nature.known, symmetric=True, rejected=nature.hidden[:1])
    task = replace(task, subjects=nature.everything)
    chosen = settings(tiny, epochs=1, negatives=1, thresholds=(1e-9,))
    pairs = rank_like_iris(nature.index, [task], chosen)[0].shortlist.pairs
    assert len(pairs) == 52 * 51 // 2 - len(nature.known) - 1
    assert not among(pairs[:, ::-1], np.concatenate([pairs, task.known, task.rejected])).any()


def test_an_interrupted_run_resumes_its_scoring(nature, tiny, tmp_path, monkeypatch, capsys):
    chosen = settings(tiny, epochs=1, negatives=1, checkpoints=tmp_path, checkpoint_seconds=0)
    monkeypatch.setattr("ontokit.iris.job._BLOCK", 110)
    (whole,) = rank_like_iris(nature.index, [nature.taxonomy()], chosen)
    score, calls = LinkJob.score, []

    def interrupted_once(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return score(*arguments)

    monkeypatch.setattr(LinkJob, "score", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        rank_like_iris(nature.index, [nature.taxonomy()], chosen)
    with showing_progress():
        assert same(whole, *rank_like_iris(nature.index, [nature.taxonomy()], chosen))
    assert "Resuming after step 5 of 5\nResuming after question 4 of 8" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_it_needs_examples(nature, tiny):
    empty = replace(nature.taxonomy(), known=as_pairs())
    with pytest.raises(InputError, match="no examples for taxonomy"):
        rank_like_iris(nature.index, [empty], settings(tiny))
    one = replace(nature.typing(), known=nature.known[:1])
    skipped, typed = rank_like_iris(nature.index, [empty, one], settings(tiny, epochs=1))
    assert "needs examples" in skipped.notes[0] and len(best(typed)) == 8
