"""`ontokit apply`, and decisions that come back to `learn` after the ids have shifted."""

import re
import shutil

import pytest
from rdflib import RDF, RDFS, SKOS, Graph, Literal, Namespace

import ontokit

INS = Namespace("https://example.org/instruments/")
HEADER = "subject_label\tpredicate\tobject_label\taction\tdecision\n"
MOVE = "sampler\tis a\tsynthesizer\tadd\taccept\nsampler\tis a\telectronic instrument\tremove\taccept\n"


@pytest.fixture
def folder(root, tmp_path, monkeypatch):
    shutil.copy(root / "ontologies/instruments.ttl", tmp_path / "base.ttl")
    (tmp_path / "move.tsv").write_text(HEADER + MOVE)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def parents(graph, label):
    [node] = (node for node, text in graph.subject_objects(RDFS.label) if str(text) == label)
    return {str(graph.value(parent, RDFS.label)) for parent in graph.objects(node, RDFS.subClassOf)}


def test_decisions_are_applied_in_place_and_a_clash_is_withheld(folder, cli):
    (folder / "d.tsv").write_text(HEADER + MOVE + "violin\tis a\tdrum\t\taccept\n")
    run = cli("apply", "base.ttl", "d.tsv", "--kgcl", "c.kgcl")
    assert (
        run.exit_code == 0
        and "row 4: 'violin' rdfs:subClassOf 'drum' was accepted, but is withheld" in run.stdout
    )
    assert "Accepted removals, counted as rejected links: 1." in run.stdout
    graph = ontokit.read("base.ttl")
    assert (parents(graph, "sampler"), parents(graph, "violin")) == (
        {"synthesizer"},
        {"bowed string instrument"},
    )
    assert [line.split()[0] for line in (folder / "c.kgcl").read_text().splitlines()] == ["delete", "create"]
    once = (folder / "base.ttl").read_bytes()
    assert "needs no change" in cli("apply", "base.ttl", "move.tsv").stdout
    assert (folder / "base.ttl").read_bytes() == once


def test_a_graph_and_a_file_with_an_output_are_left_alone(folder):
    before, graph = (folder / "base.ttl").read_bytes(), ontokit.read("base.ttl")
    assert parents(ontokit.apply(graph, "move.tsv").graph, "sampler") == {"synthesizer"}
    assert parents(graph, "sampler") == {"electronic instrument"}
    ontokit.apply("base.ttl", "move.tsv", "out.owl")
    assert parents(ontokit.read("out.owl"), "sampler") == {"synthesizer"}
    assert (folder / "base.ttl").read_bytes() == before


def test_a_result_that_fails_a_check_does_not_replace_the_ontology(folder, cli):
    (folder / "shapes.ttl").write_text(
        f"""@prefix sh: <http://www.w3.org/ns/shacl#> .
        <urn:shape> a sh:NodeShape ; sh:targetNode <{INS.INS_0000094}> ;
            sh:property [ sh:path <{RDFS.subClassOf}> ; sh:hasValue <{INS.INS_0000005}> ] ."""
    )
    before = (folder / "base.ttl").read_bytes()
    run = cli("apply", "base.ttl", "move.tsv", "--shapes", "shapes.ttl")
    assert run.exit_code == 1 and "nothing was written" in run.stdout
    assert (folder / "base.ttl").read_bytes() == before


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (
            ["base.ttl", "new.tsv"],
            "row 2: has the subject 'sackbut' <.*>, which is not in the ontology. Apply the",
        ),
        (["base.ttl", "move.tsv", "--kgcl", "move.tsv"], "also an input"),
        (["move.tsv", "base.ttl"], "move.tsv"),
    ],
)
def test_what_cannot_be_applied_changes_nothing(folder, cli, words, message):
    row = f"{INS.INS_0000097}\tsackbut\trdfs:subClassOf\ttrombone\taccept\n"
    (folder / "new.tsv").write_text("subject\tsubject_label\tpredicate\tobject_label\tdecision\n" + row)
    before = {file: file.read_bytes() for file in folder.iterdir()}
    run = cli("apply", *words)
    assert run.exit_code == 2 and re.search(message, run.stderr)
    assert {file: file.read_bytes() for file in folder.iterdir()} == before


def test_a_decision_follows_its_name_when_the_list_has_grown(folder, cli):
    (folder / "names.txt").write_text("baritone saxophone\nbass trombone\n")
    learn = ["learn", "names.txt", "--extend", "base.ttl", "--effort", "fast", "-o", "out.ttl"]
    table = "subject\tsubject_label\tpredicate\tobject\tdecision\n{}\t{}\trdfs:subClassOf\t{}\taccept\n"
    (folder / "d.tsv").write_text(table.format(INS.INS_0000097, "", INS.INS_0000062))
    refused = cli(*learn, "--decisions", "d.tsv")
    assert refused.exit_code == 2 and "does not say which subject" in refused.stderr

    (folder / "d.tsv").write_text(table.format(INS.INS_0000097, "bass trombone", INS.INS_0000062))
    outputs = ["--suggestions", "d.tsv", "--kgcl", "c.kgcl", "--robot-template", "t.tsv"]
    assert cli(*learn, "--decisions", "d.tsv", *outputs).exit_code == 0
    assert cli("apply", "out.ttl", "d.tsv").exit_code == 0
    graph = ontokit.read("out.ttl")
    assert parents(graph, "bass trombone") == {"trombone"}
    assert "trombone" not in parents(graph, "baritone saxophone")
    assert f"create node <{INS.INS_0000098}> 'bass trombone'@en" in (folder / "c.kgcl").read_text()
    assert f"{INS.INS_0000098}\towl:Class\tbass trombone\ttrombone" in (folder / "t.tsv").read_text()


def test_a_concept_moves_in_both_of_the_directions_that_its_vocabulary_states(folder):
    graph = Graph()
    for child, parent in (("sampler", "electronic instrument"), ("synthesizer", "electronic instrument")):
        below, above = INS[child], INS.electronic
        graph += [(below, SKOS.broader, above), (above, SKOS.narrower, below)]
        for node, label in ((below, child), (above, parent)):
            graph += [(node, RDF.type, SKOS.Concept), (node, SKOS.prefLabel, Literal(label))]
    moved = ontokit.apply(graph, "move.tsv", kgcl="c.kgcl").graph
    assert list(moved.objects(INS.sampler, SKOS.broader)) == [INS.synthesizer]
    assert list(moved.subjects(SKOS.narrower, INS.sampler)) == [INS.synthesizer]
    assert (folder / "c.kgcl").read_text().count("skos:narrower") == 2


def test_an_obo_file_is_patched_and_keeps_its_other_lines(folder):
    terms = [
        ("electronic instrument", ""),
        ("synthesizer", "is_a: INS:1\n"),
        ("sampler", "is_a: INS:1 ! old\n"),
    ]
    stanzas = (f"\n[Term]\nid: INS:{n}\nname: {name}\n{up}" for n, (name, up) in enumerate(terms, 1))
    before = "format-version: 1.2\nontology: ins\n! A comment.\n" + "".join(stanzas)
    (folder / "ins.obo").write_text(before)
    ontokit.apply("ins.obo", "move.tsv")
    after = (folder / "ins.obo").read_text().splitlines()
    assert [line for line in before.splitlines() if line not in after] == ["is_a: INS:1 ! old"]
    assert parents(ontokit.read("ins.obo"), "sampler") == {"synthesizer"}
