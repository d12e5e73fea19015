"""Files that releases wrote. They are never regenerated: every later release must open them whole."""

import shutil
from pathlib import Path

from rdflib import RDFS, Literal

import ontokit
from ontokit.ontology.axioms import annotated_axioms, unreviewed_links
from ontokit.ontology.vocabulary import OK
from ontokit.review import rejected_links

HERE = Path(__file__).parent


def labels(graph, links):
    return {
        (str(graph.value(link.subject, RDFS.label)), str(graph.value(link.object, RDFS.label)))
        for link in links
    }


def test_a_learned_ontology_takes_its_decisions_table():
    stored = ontokit.read(HERE / "learned.ttl")
    assert len(unreviewed_links(stored)) == 2
    graph = ontokit.learn(stored, decisions=HERE / "decisions.tsv").graph
    accepted = [axiom.link for axiom, _ in annotated_axioms(graph, OK.reviewed)]
    assert labels(graph, accepted) == {("hot gas giant", "gas giant")}
    assert labels(graph, rejected_links(graph)) == {("metallic asteroid belt object", "metallic asteroid")}


def test_a_saved_model_places_new_names(tmp_path):
    shutil.unpack_archive(HERE / "model-format-1.tar.xz", tmp_path / "model")
    (tmp_path / "names.txt").write_text("cold gas giant\n")
    result = ontokit.learn(tmp_path / "names.txt", load_model=tmp_path / "model", effort="fast")
    assert {suggestion.object_label for suggestion in result.suggestions[:2]} == {"gas giant", "giant planet"}
    # It is refitted, from all the examples that it holds.
    assert "(70 examples, ranker)" in result.summary[1]


def test_a_model_of_format_2_places_new_names(tmp_path):
    shutil.unpack_archive(HERE / "model-format-2.tar.xz", tmp_path / "model")
    result = ontokit.learn(["cold gas giant"], load_model=tmp_path / "model", effort="fast")
    assert result.suggestions[0].object_label == "gas giant"


def test_a_stored_fallback_gives_way_to_an_accepted_parent():
    graph = ontokit.learn(HERE / "fallback.ttl", decisions=HERE / "fallback-decisions.tsv").graph
    cub = graph.value(None, RDFS.label, Literal("Bengal cub"))
    assert [str(graph.value(parent, RDFS.label)) for parent in graph.objects(cub, RDFS.subClassOf)] == [
        "big cat"
    ]
