import pickle
from dataclasses import replace

import numpy as np
import pytest
from rdflib import OWL, RDF, URIRef

from ontokit.errors import ModelError
from ontokit.learning import Ranker, RelationTask, TypingTask, propose_classes
from ontokit.learning.store import ModelStore
from ontokit.pipeline.ranking import ranker_for, require_models, save_model
from ontokit.settings import Settings

FAST = Settings(effort="fast")


def rank(index, tasks, settings):
    ranker = ranker_for(tasks, settings).fit(index, tasks)
    save_model(ranker, ModelStore(), settings)
    return ranker.rank(index, tasks)


@pytest.fixture(scope="module")
def placing(world, links):
    asked = links[::5]
    return world.task([name for name, _ in asked], known=set(links) - set(asked)), set(asked)


def test_new_leaves_go_under_the_right_parents(world, placing):
    task, expected = placing
    [ranking] = rank(world.index, [task], FAST)
    assert ranking.method == "ranker"
    assert len(world.chosen(ranking) & expected) >= len(expected) - 1
    assert len(world.chosen(ranking) - expected) <= 1
    assert ranking.held_out.expected >= 0.9 * len(task.known)
    assert "has this parent" in ranking.evidence(0)


def test_examples_teach_what_names_cannot(world_of, links):
    shelves = {
        kind: f"shelf {letter}"
        for letter, kind in zip("QWXJZK", dict.fromkeys(k for _, k in links), strict=True)
    }
    typed = [(name, shelves[kind]) for name, kind in links]
    world, asked = world_of(name for link in typed for name in link), dict(typed[::5])
    task = world.task(
        asked, shelves.values(), set(typed) - set(asked.items()), kind=TypingTask, predicate=RDF.type
    )
    [ranking] = rank(world.index, [task], FAST)
    assert len(world.best(ranking).items() & asked.items()) >= len(asked) - 1


def test_a_rejected_link_never_returns(world, placing):
    task, expected = placing
    rejected = sorted(expected)[:3]
    [ranking] = rank(world.index, [replace(task, rejected=world.pairs(rejected))], FAST)
    assert not world.named(ranking.shortlist.pairs) & set(rejected)


def test_answers_are_new_allowed_and_the_same_each_time(world, links):
    inside = {name for link in links[::3] for name in link}
    task = world.task(inside, inside, links[1::3] + links[2::3] + links[:12:3])
    [first], [second] = (rank(world.index, [task], FAST) for _ in range(2))
    found = world.named(first.shortlist.pairs)
    assert found
    assert {name for link in found for name in link} <= inside
    assert not found & (world.named(task.known) | world.named(task.known[:, ::-1]))
    assert np.array_equal(first.shortlist.confidence, second.shortlist.confidence)


def test_a_bare_list_gets_broad_parents_that_share_no_word(world, links):
    [ranking] = rank(world.index, [world.task(world.index.names)], FAST)
    chosen = world.chosen(ranking)
    assert ranking.method == "prior"
    assert "no examples" in ranking.notes[0]
    assert len(chosen & set(links)) >= 0.85 * max(len(links), len(chosen))


def test_a_definition_names_the_parent(world_of):
    definitions = {
        "zorblat": "A zorblat is a pump for thick fluids.",
        "quimble": "A quimble is a valve that shuts.",
    }
    world = world_of([*definitions, "pump", "valve", "pipe", "fluid"], definitions)
    [ranking] = rank(world.index, [world.task(definitions, ["pump", "valve", "pipe", "fluid"])], FAST)
    assert world.best(ranking) == {"zorblat": "pump", "quimble": "valve"}


def test_units_are_typed_by_their_dimension(world_of):
    units = {"kg·m-1·s-2": "pressure unit", "km/h": "velocity unit", "kilowatt hour": "energy unit"}
    world = world_of([*units, *units.values(), "mass unit", "time unit", "power unit"])
    world.index.is_individual[world.ids(units)] = True
    types = set(world.index.names) - set(units)
    [ranking] = rank(world.index, [world.task(units, types, kind=TypingTask, predicate=RDF.type)], FAST)
    assert world.best(ranking) == units


def test_relations_work_from_their_names(world_of):
    names = ["car", "automobile", "doctor", "physician", "finger", "hand", "petal", "flower", "river"]
    world = world_of(names)
    same, part, whole = rank(
        world.index,
        [
            world.task(
                names,
                kind=RelationTask,
                predicate=OWL.equivalentClass,
                name="equivalentClass",
                symmetric=True,
            ),
            world.task(names, kind=RelationTask, predicate=URIRef("urn:part"), name="part of"),
            world.task(names, kind=RelationTask, predicate=URIRef("urn:whole"), name="hasPart"),
        ],
        FAST,
    )
    surest = same.shortlist.pairs[np.argsort(-same.shortlist.confidence)[:2]]
    assert world.named(surest) <= world.chosen(same)
    assert set(map(frozenset, world.named(surest))) == {frozenset(names[:2]), frozenset(names[2:4])}
    assert ("finger", "hand") in world.chosen(part)
    assert ("hand", "finger") in world.chosen(whole) - world.chosen(part)


def test_what_a_text_states_beats_a_guess(world):
    stated = {tuple(world.pairs([("pike", "tool")])[0].tolist()): 0.9}
    [ranking] = rank(world.index, [world.task(["pike"], stated=stated)], FAST)
    assert world.chosen(ranking) == {("pike", "tool")}
    assert ranking.evidence(0).startswith("the text says so")


@pytest.mark.parametrize("names", [["one"], ["", " "], ["?", "!", "\x00"], ["a" * 5000, "b " * 3000, "水"]])
def test_odd_lists_give_no_error(world_of, names):
    world = world_of(names)
    [ranking] = rank(world.index, [world.task(names)], FAST)
    assert ((ranking.shortlist.confidence > 0) & (ranking.shortlist.confidence < 1)).all()
    assert (ranking.shortlist.pairs[:, 0] != ranking.shortlist.pairs[:, 1]).all()


def test_a_model_saved_without_questions_answers_later_ones(world, placing, tmp_path):
    # A longer list would be validated on larger folds than a model without questions is.
    task = replace(placing[0], subjects=placing[0].subjects[:5])
    rank(
        world.index, [replace(task, subjects=task.subjects[:0])], replace(FAST, save_model=tmp_path / "model")
    )
    loading = replace(FAST, load_model=tmp_path / "model")
    [later], [direct] = rank(world.index, [task], loading), rank(world.index, [task], FAST)
    assert np.allclose(later.shortlist.confidence, direct.shortlist.confidence)
    with pytest.raises(ModelError, match="trained with the embedder"):
        rank(world.index, [task], replace(loading, embedder="another"))


def test_classes_are_proposed_for_terms_with_none():
    terms = ["sparrow", "robin", "finch", "Amazon River", "Congo River", "hammer", "chisel", "wrench"]
    classes = propose_classes(terms)
    assert "river" in classes
    assert any("tool" in name for name in classes)
    assert len(classes) <= 4
    assert propose_classes(["zzq", "xxj"]) == ["thing"]


def test_off_topic_names_stay_unplaced(world_of, links):
    # Most of the examples have one parent, which would otherwise be the answer to anything.
    known = [(name, "animal" if kind in ("bird", "fish") else kind) for name, kind in links[:34]]
    asked = ["hawk", "mortgage loan", "violin", "Tuesday", "carburettor"]
    world = world_of([*asked, *(name for link in known for name in link)])
    [ranking] = rank(world.index, [world.task(asked, known=known)], FAST)
    assert world.chosen(ranking) == {("hawk", "animal")}


def test_deberta_is_needed_only_with_examples_to_tune_it_on(world, placing, monkeypatch, tmp_path):
    monkeypatch.setattr("ontokit.settings.SMALL_DEBERTA", str(tmp_path))
    require_models(Settings())
    assert rank(world.index, [world.task(["sparrow"])], Settings())[0].method == "prior"
    with pytest.raises(ModelError, match="cannot be downloaded or loaded"):
        rank(world.index, [placing[0]], Settings())


def test_a_kept_ranker_answers_alike_after_pickling_and_does_not_train_again(world, placing, monkeypatch):
    tasks = [placing[0]]
    ranker = Ranker().fit(world.index, tasks)
    [first] = ranker.rank(world.index, tasks)
    monkeypatch.setattr("ontokit.learning.link_model.fit_cascade", lambda *_: pytest.fail("it trained"))
    [second] = pickle.loads(pickle.dumps(ranker)).fit(world.index, tasks).rank(world.index, tasks)
    assert np.array_equal(first.shortlist.confidence, second.shortlist.confidence)
    assert np.array_equal(first.truth, second.truth)


def test_a_model_that_cannot_beat_the_commonest_answer_says_so(world_of, links):
    shelves = np.random.default_rng(0).choice(
        ["shelf Q", "shelf W", "shelf X"], len(links), p=[0.7, 0.2, 0.1]
    )
    typed = [(name, str(shelf)) for (name, _), shelf in zip(links, shelves, strict=True)]
    world = world_of(name for link in typed for name in link)
    task = world.task(dict(typed[:5]), set(map(str, shelves)), typed[5:], kind=TypingTask, predicate=RDF.type)
    [ranking] = rank(world.index, [task], FAST)
    assert not ranking.is_informative
    assert "commonest answer" in ranking.notes[0]


def test_an_ancestor_is_likelier_true_than_any_candidate(world_of, links):
    above = [("bird", "animal"), ("fish", "animal"), ("tool", "artifact"), ("garment", "artifact")]
    world = world_of(["wolf", "hawk", "mortgage", *(name for link in [*links, *above] for name in link)])
    [ranking] = rank(world.index, [world.task(["wolf", "hawk", "mortgage"], known=links + above)], FAST)
    truth = {
        next(iter(world.named([pair]))): probability
        for pair, probability in zip(ranking.ancestors.pairs, ranking.ancestors.confidence, strict=True)
    }
    assert min(truth["hawk", "bird"], truth["hawk", "animal"]) > 0.85
    assert truth["wolf", "animal"] > max(truth.get(("wolf", kind), 0) for kind in ("bird", "fish"))
    assert all(probability < 0.5 for (name, _), probability in truth.items() if name == "mortgage")
