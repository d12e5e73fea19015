"""What is asserted, proposed, shown and predicted, given a ranking with known confidences."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from rdflib import OWL, RDFS, Namespace, URIRef

from ontokit import OK, Settings
from ontokit.arrays import as_pairs
from ontokit.learning import Ranking, Shortlist
from ontokit.pipeline.predictions import Predictions
from ontokit.pipeline.provenance import recorded_answers
from ontokit.pipeline.selection import select
from ontokit.pipeline.suggestions import suggestions_of

ZOO = Namespace("https://example.org/zoo#")


def settle(run, task, rows, ancestors=(), is_informative=True, **options):
    """`rows` are (subject, object, confidence), and the probability of being true if that differs.

    The threshold is 0.4.
    """

    def shortlist(rows):
        pairs = as_pairs([[run.index.names.index(name) for name in row[:2]] for row in rows])
        return Shortlist(pairs, np.array([row[2] for row in rows]))

    ranking = Ranking(run.tasks[task], shortlist(rows), 0.4, "ranker", lambda row: "")
    truth = np.array([row[-1] for row in rows])
    ranking = replace(ranking, truth=truth, ancestors=shortlist(ancestors), is_informative=is_informative)
    answers, _ = select(run.masks, [ranking], Settings(**options))
    run.predictions = Predictions(run.masks, answers).of([run.tasks[task]], None)
    run.graph = run.masks.ontology.apply(recorded_answers(answers, run.masks, URIRef("urn:run"), {})).graph
    run.suggestions = suggestions_of(run.index, answers, {})
    return {(row.subject_label, row.object_label): str(row.status) for row in run.suggestions}


@pytest.fixture
def names(save):
    return save("new.txt", "auk\nlion\n")


def test_a_safe_parent_is_asserted_with_its_confidence(merged, save, zoo):
    run = merged(save("new.txt", "auk\n"), extend=zoo)
    rows = [("auk", "sea bird", 0.4, 0.9), ("auk", "gull", 0.39)]
    assert list(settle(run, "parent", rows, [("auk", "animal", 0.99)]).values()) == ["added", "alternative"]
    (record,) = run.graph.subjects(OK.confidence)
    assert run.graph.value(record, OWL.annotatedTarget) == ZOO.SeaBird
    assert run.graph.value(record, OK.confidence).value == Decimal("0.4")
    assert str(run.graph.value(record, OK.method)) == "ranker"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ["added", "proposed"]),
        ({"min_confidence": 0.5}, ["added", "added"]),
        ({"min_confidence": 0.95}, ["alternative", "alternative"]),
    ],
)
def test_equivalence_waits_for_a_high_confidence(options, expected, merged, save):
    run = merged(save("n.txt", "auk\nalcid\nlion\nleo\n"), relations=save("r.txt", "equivalentClass\n"))
    statuses = settle(run, "equivalentClass", [("alcid", "auk", 0.9), ("leo", "lion", 0.89)], **options)
    assert list(statuses.values()) == expected
    assert len(list(run.graph.subjects(OWL.equivalentClass))) == expected.count("added")
    assert len(list(run.graph.subjects(OK.proposedLink))) == expected.count("proposed")
    assert [row["head"] for row in run.predictions] == ["alcid", "leo"]


def test_a_link_between_old_entities_waits_too(merged, names, turtle, zoo_text):
    run = merged(names, extend=turtle(zoo_text + ':Lion a owl:Class ; rdfs:label "lion"@en .'))
    statuses = settle(run, "parent", [("auk", "sea bird", 0.88), ("lion", "big cat", 0.88)])
    assert list(statuses.values()) == ["added", "proposed"]
    assert (ZOO.Lion, RDFS.subClassOf, None) not in run.graph


def test_the_next_best_follows_a_blocked_parent(merged, save, turtle, zoo_text):
    rows = save("new.json", {"types": ["auk"], "taxonomy": [{"parent": "sea bird", "child": "auk"}]})
    run = merged(rows, extend=turtle(zoo_text + ":SeaBird owl:disjointWith :BigCat ."))
    statuses = settle(
        run,
        "parent",
        [("auk", "tiger", 0.7), ("auk", "gull", 0.2), ("auk", "animal", 0.05)],
        min_confidence=0.4,
    )
    assert statuses == {("auk", "tiger"): "blocked by logic", ("auk", "gull"): "added"}
    assert "'big cat'" in run.suggestions[0].evidence
    assert run.suggestions[1].confidence == pytest.approx(0.2 / 0.3, abs=0.001)


def test_five_candidates_are_shown(merged, names, zoo):
    parents = ["sea bird", "gull", "animal", "big cat", "tiger", "lion"]
    rows = [("auk", parent, 0.3 - place / 100) for place, parent in enumerate(parents)]
    assert [parent for _, parent in settle(merged(names, extend=zoo), "parent", rows)] == parents[:5]


def test_predictions_hold_the_given_links_among_the_names_once(merged, save):
    pairs = [{"parent": "bird", "child": "gull"}] * 2 + [{"parent": "animal", "child": "bird"}]
    run = merged(save("n.txt", "bird\ngull\nauk\n"), train=save("train.json", pairs))
    settle(run, "parent", [("auk", "bird", 0.5), ("auk", "gull", 0.1)])
    assert run.predictions == [{"parent": "bird", "child": "auk"}, {"parent": "bird", "child": "gull"}]


def test_every_question_row_gets_a_type(merged, save):
    train = [{"term": term, "types": ["gull"]} for term in ("Jon", "Kirk")] + [
        {"term": "Al", "types": ["auk"]}
    ]
    rows = [{"id": n, "term": term} for n, term in enumerate(["Jon", "Kirk", "Bo", "Bo"])]
    run = merged(save("terms.json", rows), train=save("train.json", train))
    settle(run, "type", [("Bo", "auk", 0.2), ("Bo", "gull", 0.1), ("Jon", "auk", 0.6), ("Kirk", "auk", 0.1)])
    assert run.predictions == [{"id": n, "types": [t]} for n, t in enumerate(["auk", "gull", "auk", "auk"])]


def test_a_likely_grandparent_is_predicted_but_not_asserted(merged, names, zoo):
    run = merged(names, extend=zoo)
    statuses = settle(run, "parent", [("auk", "sea bird", 0.6, 0.99), ("auk", "gull", 0.4, 0.9)])
    assert list(statuses.values()) == ["alternative", "added"]
    assert {row["parent"] for row in run.predictions} == {"sea bird", "gull"}


UNSURE = [("auk", "gull", 0.5), ("auk", "sea bird", 0.3, 0.9), ("lion", "tiger", 0.05)]
ABOVE = [("auk", "gull", 0.5), ("auk", "sea bird", 0.9), ("auk", "animal", 0.99), ("lion", "animal", 0.7)]


def test_an_unsafe_parent_is_proposed_and_the_deepest_safe_ancestor_asserted(merged, names, zoo):
    run = merged(names, extend=zoo)
    settle(run, "parent", UNSURE, ABOVE)
    assert [(row.object_label, row.confidence, row.status) for row in run.suggestions] == [
        ("gull", 0.5, "proposed"),
        ("sea bird", 0.3, "alternative"),
        ("sea bird", 0.9, "fallback"),
        ("tiger", 0.05, "proposed"),
    ]
    auk, lion = run.suggestions[0].subject, run.suggestions[-1].subject
    assert list(run.graph.objects(auk, RDFS.subClassOf)) == [ZOO.SeaBird]
    assert (lion, RDFS.subClassOf, None) not in run.graph
    assert run.graph.value(next(run.graph.subjects(OK.fallback)), OWL.annotatedTarget) == ZOO.SeaBird
    assert run.predictions == [{"parent": "gull", "child": "auk"}]


def test_a_lowest_confidence_replaces_fallbacks_and_proposals(merged, names, zoo):
    statuses = settle(merged(names, extend=zoo), "parent", UNSURE, ABOVE, min_confidence=0.4)
    assert list(statuses.values()) == ["added", "alternative", "alternative"]


def test_a_draft_asserts_what_is_likelier_true_than_false(merged, save):
    run = merged(save("n.txt", "auk\nbird\ncat\nlion\n"))
    rows = [("auk", "bird", 0.3, 0.55), ("cat", "lion", 0.05), ("lion", "cat", 0.45)]
    statuses = settle(run, "parent", rows, [("lion", "bird", 0.99)])
    assert list(statuses.values()) == ["added", "alternative", "proposed"]


def test_a_model_no_better_than_the_commonest_answer_asserts_nothing(merged, names, zoo):
    rows = [("auk", "gull", 0.99)]
    statuses = settle(merged(names, extend=zoo), "parent", rows, ABOVE, is_informative=False)
    assert statuses == {("auk", "gull"): "proposed"}
