"""Held-out splits, and that they give nothing away."""

import csv
import json
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import DCTERMS, OWL, RDFS, SKOS, Graph, Literal, Namespace

import ontokit
from ontokit.errors import InputError, OutputError

X = Namespace("http://x.org/o#")
PREFIXES = """@prefix : <http://x.org/o#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""
ICE = f"""{PREFIXES}
<http://x.org/o> a owl:Ontology ; owl:imports <http://x.org/upper> .
:near a owl:ObjectProperty .
:Ice a owl:Class ; rdfs:subClassOf :Solid ,
    [ a owl:Restriction ; owl:onProperty :near ; owl:someValuesFrom :Snow ] .
:Snow a owl:Class ; rdfs:subClassOf :Solid ,
    [ a owl:Restriction ; owl:onProperty :near ;
      owl:allValuesFrom [ a owl:Class ; owl:unionOf (:Firn :Rime) ] ] .
:Firn a owl:Class ; rdfs:subClassOf :Snow ; rdfs:comment "Old." ; owl:disjointWith :Ice .
:Rime a owl:Class ; owl:equivalentClass [ a owl:Class ; owl:intersectionOf (:Ice :Solid) ] ;
    rdfs:subClassOf :Ice .
:Hail a owl:Class ; rdfs:subClassOf :Ice .
:Twin1 a owl:Class ; rdfs:label "twin" ; rdfs:subClassOf :Ice .
:Twin2 a owl:Class ; rdfs:label "Twin" ; rdfs:subClassOf :Ice .
:Old a owl:Class ; owl:deprecated true ; rdfs:subClassOf :Ice .
:stone a owl:NamedIndividual, :Hail .
[] a owl:Axiom ; owl:annotatedSource :Hail ; owl:annotatedProperty rdfs:subClassOf ;
    owl:annotatedTarget :Ice ; rdfs:comment "Seen." .
[] a owl:AllDisjointClasses ; owl:members (:Hail :Twin1 :Firn :Twin2 :Old) .
"""
UPPER = f"""{PREFIXES}<http://x.org/upper> a owl:Ontology .
:Solid a owl:Class . :Rock a owl:Class ; rdfs:subClassOf :Solid ."""


@pytest.fixture
def ice(tmp_path):
    (tmp_path / "upper.ttl").write_text(UPPER)
    (tmp_path / "ice.ttl").write_text(ICE)
    return tmp_path / "ice.ttl"


def edges_in(path):
    return {(row["child"].lower(), row["parent"].lower()) for row in json.loads(path.read_text())}


def ancestors(node, edges):
    found = {node}
    while more := {parent for child, parent in edges if child in found} - found:
        found |= more
    return found


@given(st.sets(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=14), st.integers(0, 9))
def test_no_held_out_edge_follows_from_the_training_edges(tmp_path, pairs, seed):
    graph = Graph()
    for child, parent in pairs | {(8, 0), (9, 0)}:
        graph.add((X[f"c{child}"], RDFS.subClassOf, X[f"c{parent}"]))
    graph.add((X.c7, RDFS.label, Literal("C6")))  # two classes that scoring cannot tell apart
    made = ontokit.split(graph, tmp_path, fraction=0.5, seed=seed)
    train, key = edges_in(made.train), edges_in(made.key)
    assert key and not any(parent in ancestors(child, train) for child, parent in key)
    every = {(f"c{min(c, 6) if c == 7 else c}", f"c{min(p, 6) if p == 7 else p}") for c, p in pairs}
    assert train | key == {(c, p) for c, p in every if c != p} | {("c8", "c0"), ("c9", "c0")}
    assert set(made.test.read_text().lower().split()) == {name for edge in key for name in edge}


def test_held_out_leaves_leave_no_trace_and_valid_owl(ice, tmp_path, owlapi_findings):
    drawn, trains = set(), []
    for seed in range(4):
        made = ontokit.split(ice, tmp_path / str(seed), by="leaves", fraction=0.6, seed=seed)
        names = made.test.read_text().split()
        assert (len(names), made.eligible) == (2, 3)
        assert not any(name in made.train.read_text() for name in names)
        assert {child for child, _ in edges_in(made.key)} == {name.lower() for name in names}
        rest = ontokit.read(made.train)
        assert (X.Rock, RDFS.subClassOf, X.Solid) in rest and (None, OWL.someValuesFrom, X.Snow) in rest
        assert {X.Twin1, X.Twin2, X.Old} <= set(rest.items(next(rest.objects(None, OWL.members))))
        drawn.update(names)
        trains.append(made.train)
    assert drawn == {"Firn", "Hail", "Rime"}
    assert owlapi_findings(*trains) == [[]] * len(trains)


def test_a_split_is_the_same_every_time_and_leaves_the_graph_alone(ice, tmp_path):
    graph = ontokit.read(ice)
    before = set(graph)
    for folder, source in (("a", graph), ("b", ice)):
        ontokit.split(source, tmp_path / folder, by="leaves")
    assert set(graph) == before
    for file in (tmp_path / "a").iterdir():
        assert file.read_bytes() == (tmp_path / "b" / file.name).read_bytes()


@pytest.mark.parametrize(("by", "measure"), [("edges", "new_f1"), ("leaves", "hit@5"), ("branches", "true")])
def test_the_printed_commands_measure_ontokit(tmp_path, cli, by, measure):
    kinds, words = ("ice", "snow", "rock", "wind"), ("old", "wet", "dry", "polar", "coastal", "alpine")
    rows = [{"parent": kind, "child": f"{word} {kind}"} for kind in kinds for word in words]
    (tmp_path / "rows.json").write_text(json.dumps(rows))
    printed = cli("split", tmp_path / "rows.json", "-o", tmp_path / "my split", "--by", by).stdout
    learn, evaluate = (shlex.split(line)[1:] for line in printed.splitlines()[-2:])
    assert cli(*learn, "--effort", "fast").exit_code == 0
    assert json.loads(cli(*evaluate).stdout)[measure] > 0.5


def test_what_cannot_be_split_safely_is_refused(ice, tmp_path):
    with pytest.raises(InputError, match="too few edges"):
        ontokit.split(tmp_path / "upper.ttl", tmp_path / "out")
    made = ontokit.split(ice, tmp_path / "out")
    with pytest.raises(OutputError, match="another kind of split"):
        ontokit.split(ice, tmp_path / "out", by="leaves")
    with pytest.raises(OutputError, match="also an input"):
        ontokit.split(made.train, tmp_path / "out")


def tree_of(size):
    """Class n is under class n // 3, so the highest numbers are leaves."""
    graph = Graph()
    for number in range(1, size):
        node = X[f"T_{number:04}"]
        graph.add((node, RDFS.subClassOf, X[f"T_{number // 3:04}"]))
        graph.add((node, RDFS.label, Literal(f"kind {number}")))
        graph.add((node, SKOS.definition, Literal(f'=The "kind", number {number}.')))
    return graph


@pytest.mark.parametrize("seed", range(3))
def test_branches_are_hidden_as_an_ontology_grows(tmp_path, seed):
    made = ontokit.split(tree_of(300), tmp_path, by="branches", seed=seed)
    key = json.loads(made.key.read_text())["names"]
    rest = ontokit.read(made.train)
    kept = set(map(str, rest.objects(None, RDFS.label)))
    assert 50 <= len(key) == made.held_out <= 60 and kept.isdisjoint(key)
    assert len(list(rest.subjects(RDFS.subClassOf))) == len(kept)  # nothing left behind lost its parent
    assert {f"kind {number}" for number in range(275, 300)} <= key.keys()
    parents = [row["parents"][0] for row in key.values()]
    assert sum(parent in key for parent in parents) >= 5
    assert 1 <= sum(parent not in key and parent not in kept for parent in parents) <= 6
    assert list(key["kind 299"]["ancestors"].items())[-2:] == [("kind 33", 0.833), ("kind 99", 1)]
    assert [row["name"] for row in csv.DictReader(made.test.read_text().splitlines())] == list(key)
    assert (None, None, Literal('=The "kind", number 299.')) in ontokit.read(made.test)


def test_a_creation_date_tells_the_newest_classes_better_than_an_id(tmp_path):
    graph = tree_of(300)
    for number in range(100, 300):
        graph.add((X[f"T_{number:04}"], DCTERMS.created, Literal(f"{2300 - number}-01-01")))
    key = json.loads(ontokit.split(graph, tmp_path, by="branches").key.read_text())["names"]
    assert {f"kind {number}" for number in range(100, 130)} <= key.keys()
