"""`learn` takes what a program holds, and gives back values that it can keep."""

import pickle
from dataclasses import replace

import pytest
from rdflib import RDFS, Namespace

import ontokit
from ontokit import Change, ChangeSet, Decision
from ontokit.ontology.axioms import proposal_triples
from ontokit.pipeline.ranking import with_kept_ranker

ZOO = Namespace("https://example.org/zoo#")
ROWS = [{"name": "little gull", "parent": None}, {"name": "lion", "parent": "big cat"}]


@pytest.mark.parametrize("holder", [list, tuple, set, iter])
def test_names_are_taken_in_any_collection(holder, merged, save, zoo):
    expected = merged(save("new.txt", "auk\nlittle gull\n"), extend=zoo).graph
    assert set(merged(holder(["auk", " little gull"]), extend=zoo).graph) == set(expected)


def test_row_dicts_are_read_as_a_table_is(merged, save, zoo):
    expected = merged(save("new.csv", "name,parent\nlittle gull,\nlion,big cat\n"), extend=zoo).graph
    assert set(merged(ROWS, extend=zoo).graph) == set(expected)


def test_a_data_frame_is_its_rows_and_a_column_its_names(merged, zoo):
    frame = pytest.importorskip("pandas").DataFrame(ROWS)
    assert set(merged(frame, extend=zoo).graph) == set(merged(ROWS, extend=zoo).graph)
    assert list(merged(frame["parent"]).new) == ["big cat"]


def test_types_and_relations_are_taken_as_names(merged):
    run = merged(["Jon"], types=["gull", "auk"])
    assert run.names(run.tasks["type"].objects) == {"gull", "auk"}
    assert list(merged(["wing", "bird"], relations=["part of"]).tasks) == ["part of"]


def test_a_missing_file_is_never_taken_for_a_name(merged, save, cli, tmp_path):
    there = str(save("new.txt", "auk\n"))
    for paths, message in ([["absent.csv"], "absent.csv"], [[there, "absent"], "'absent', which is no file"]):
        with pytest.raises(ontokit.InputError, match=message):
            merged(paths)
    assert cli("learn", "absent", "-o", tmp_path / "out.ttl").exit_code == 2


@pytest.fixture(scope="module")
def result(turtle, zoo_text):
    return ontokit.learn(ROWS, extend=turtle(zoo_text), effort="fast", min_confidence=0.5)


def test_the_changes_turn_the_original_into_the_result(result, turtle, zoo_text):
    assert set(result.original.graph) == set(turtle(zoo_text))
    assert set(result.graph) - set(result.original.graph) == set(result.changes.added)
    (learned,) = (
        each for each in result.changes if (ZOO.LittleGull, RDFS.subClassOf, ZOO.Gull) in each.added
    )
    assert ontokit.OK.confidence in {predicate for _, predicate, _ in learned.added}


def test_a_result_can_be_pickled_and_its_ranker_used_again(result, turtle, zoo_text, tmp_path):
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.suggestions, copy.predictions) == (result.suggestions, result.predictions)
    assert set(copy.additions) == set(result.additions)
    copy.write(tmp_path / "copy.ttl")
    assert len(ontokit.read(tmp_path / "copy.ttl")) == len(result.graph)
    again = ontokit.learn(
        ROWS, extend=turtle(zoo_text), effort="fast", min_confidence=0.5, ranker=copy.ranker
    )
    assert again.suggestions == result.suggestions


def test_a_kept_ranker_brings_its_embedder(result):
    kept = replace(result.ranker, embedder="mine")
    assert with_kept_ranker(kept, ontokit.Settings()).embedder == "mine"
    with pytest.raises(ontokit.InputError, match="fitted with the embedder mine"):
        with_kept_ranker(kept, ontokit.Settings(embedder="another"))


def test_a_ranker_that_would_go_unused_is_refused(result):
    with pytest.raises(ontokit.InputError, match="a Result is no ranker"):
        ontokit.learn(ROWS, ranker=result)
    with pytest.raises(ontokit.InputError, match="a ranker and a saved model"):
        ontokit.learn(ROWS, ranker=result.ranker, load_model="model")
    with pytest.raises(ontokit.InputError, match="of the default recipe"):
        ontokit.learn(ROWS, ranker=result.ranker, recipe="iris")


def test_a_faulty_scorer_is_told_what_is_wrong():
    class Nameless(ontokit.Scorer):
        def score(self, index, task, shortlist):
            return ontokit.Scores([], [])

    class Named(Nameless):
        name = "mine"

    for scorers, message in ([Named], "is no scorer"), ([Nameless()], "no name"), ([Named()] * 2, "no name"):
        with pytest.raises(ontokit.InputError, match=message):
            ontokit.learn(ROWS, scorers=scorers)
    for logits, message in ([1.0, 2.0], "for 1 pairs"), ([float("nan")], "NaN"):
        with pytest.raises(ontokit.ModelError, match=message):
            ontokit.Scores([(0, 1)], logits)


def test_accepting_a_link_ends_an_earlier_runs_proposal_of_it(turtle, zoo_text):
    first = ontokit.learn(["little gull"], extend=turtle(zoo_text), effort="fast", min_confidence=0.5)
    graph, row = first.graph, first.suggestions[0]
    graph += proposal_triples(row.link, [])
    reviewed = ontokit.apply(graph, [Decision(row, True)]).graph
    assert row.link in reviewed
    assert (None, ontokit.OK.proposedLink, None) not in reviewed


def test_the_last_change_to_a_triple_wins(result):
    old, new = (ZOO.Gull, RDFS.subClassOf, ZOO.SeaBird), (ZOO.Gull, RDFS.subClassOf, ZOO.Animal)
    changes = ChangeSet.of([Change.of([new], [old]), Change.of(removed=[new])])
    assert (changes.added, set(changes.removed)) == ((), {old, new})
    assert changes.against(result.original.graph).removed == (old,)
    assert set(result.original.graph) - set(result.original.apply(changes).graph) == {old}
