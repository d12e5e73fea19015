import itertools
import signal
import subprocess
import sys
import time

import psutil
import pytest
from rdflib import RDFS, Namespace

from ontokit.ontology.axioms import Axiom, Link
from ontokit.validation import Candidate, guard

ZOO = Namespace("https://example.org/zoo#")


@pytest.fixture
def pigeonholes(turtle):
    """Fourteen pigeons in thirteen holes: no tableau reasoner refutes it in a lifetime."""
    pigeons, holes = range(14), range(13)
    lines = [f":in{p}_{h} a owl:Class ." for p in pigeons for h in holes]
    for p in pigeons:
        choices = " ".join(f":in{p}_{h}" for h in holes)
        lines.append(f":Loft a owl:Class ; rdfs:subClassOf [ a owl:Class ; owl:unionOf ({choices}) ] .")
    for (p, q), h in itertools.product(itertools.combinations(pigeons, 2), holes):
        lines.append(f":in{p}_{h} owl:disjointWith :in{q}_{h} .")
    return turtle("\n".join(lines))


def saved(graph, tmp_path):
    graph.serialize(tmp_path / "zoo.ttl")
    return tmp_path / "zoo.ttl"


def workers(parent):
    return [child for child in parent.children() if "worker.py" in " ".join(child.cmdline())]


def test_pizza_has_two_unsatisfiable_classes(cli, shared_data, reasoners):
    result = cli("check", shared_data / "ontologies" / "pizza.owl")
    assert result.exit_code == 1
    assert "'IceCream' is unsatisfiable" in result.stdout
    assert "'CheesyVegetableTopping' SubClassOf 'VegetableTopping'" in result.stdout
    assert "Checks failed: consistent, 2 unsatisfiable classes" in result.stdout


def test_warnings_pass_and_missing_imports_are_named(cli, turtle, tmp_path):
    graph = turtle(r':o a owl:Ontology ; owl:imports :more . :A a owl:Class ; rdfs:label "a\u001b[2J" .')
    result = cli("check", saved(graph, tmp_path))
    assert result.exit_code == 0
    assert r"'a\x1b[2J' has no parent" in result.stdout
    assert "Import not found: https://example.org/zoo#more" in result.stdout
    assert "excludes 1 unresolved import" in result.stdout


def test_imports_are_reasoned_over(cli, turtle, tmp_path, reasoners):
    base = "<https://example.org/base.ttl>"
    turtle(f"{base} a owl:Ontology . :A a owl:Class ; owl:disjointWith :B . :B a owl:Class .").serialize(
        tmp_path / "base.ttl"
    )
    graph = turtle(f":o a owl:Ontology ; owl:imports {base} . :x a :A, :B .")
    result = cli("check", saved(graph, tmp_path))
    assert result.exit_code == 1
    assert "Checks failed: inconsistent, 1 violation" in result.stdout


def test_a_warning_that_a_decision_causes_is_not_the_input_s(cli, turtle, tmp_path):
    graph = turtle(""":Animal a owl:Class ; rdfs:label "animal" . :Mammal a owl:Class ; rdfs:label "mammal" .
        :Cow a owl:Class ; rdfs:label "cow" ; rdfs:subClassOf :Animal, :Mammal .""")
    (tmp_path / "decided.tsv").write_text(
        "subject\tsubject_label\tpredicate\tobject\tobject_label\tconfidence\tstatus\tevidence\tdecision\n"
        f"{ZOO.Mammal}\tmammal\trdfs:subClassOf\t{ZOO.Animal}\tanimal\t0.5\tproposed\t\taccept\n"
    )
    arguments = (saved(graph, tmp_path), "--decisions", tmp_path / "decided.tsv", "-o", tmp_path / "out.ttl")
    assert "Warning: redundant-parent (1)" in cli("learn", *arguments, "--effort", "fast").stdout


def test_missing_shapes_file_is_bad_usage(cli, turtle, tmp_path):
    result = cli("check", saved(turtle(":A a owl:Class ."), tmp_path), "--shapes", tmp_path / "absent.ttl")
    assert result.exit_code == 2
    assert "absent.ttl" in result.stderr


def test_reasoner_that_runs_out_of_time_is_ended(cli, pigeonholes, tmp_path):
    before = workers(psutil.Process())
    result = cli("check", saved(pigeonholes, tmp_path), "--timeout", 2)
    assert result.exit_code == 3
    assert "ran out of time" in result.stdout
    assert "consistent" not in result.stdout
    assert workers(psutil.Process()) == before


def test_guard_without_a_reasoner_still_withholds_told_clashes(pigeonholes):
    first, second = (Axiom(Link(ZOO.New, RDFS.subClassOf, parent)) for parent in (ZOO.in0_0, ZOO.in1_0))
    result = guard([pigeonholes], [[Candidate(first, 0.9), Candidate(second, 0.8)]], timeout=0.1)
    assert (result.asserted, list(result.withheld)) == ([first], [second])
    assert (result.logic.consistent, result.logic.verdict) == (None, "unchecked")


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_reasoner_ends_with_its_parent(pigeonholes, tmp_path, name):
    script = (
        "import signal, sys, ontokit; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "ontokit.check(ontokit.read(sys.argv[1]), timeout=30)"
    )
    with psutil.Popen(
        [sys.executable, "-c", script, saved(pigeonholes, tmp_path)], stderr=subprocess.DEVNULL
    ) as run:
        while not (found := [child for child in workers(run) if child.cpu_times().user > 1]):
            assert run.poll() is None
            time.sleep(0.1)
        run.send_signal(getattr(signal, name))
    for _ in range(300):
        try:
            if found[0].status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        time.sleep(0.1)
    found[0].kill()
    pytest.fail("the reasoner outlived its parent")


@pytest.mark.parametrize(
    "name", ["bfo.owl", "gistCore.ttl", "oeo-social.omn", "foodon-wine.ofn", "DO_cancer_slim.obo", "wine.rdf"]
)
def test_published_ontologies_pass(cli, shared_data, reasoners, name):
    result = cli("check", shared_data / "ontologies" / name)
    assert result.exit_code == 0
    assert "Checks passed: consistent, no unsatisfiable classes" in result.stdout


def test_documents_are_not_passed_off_as_a_sound_ontology(cli, tmp_path):
    (tmp_path / "notes.md").write_text("# Notes\nA cow is an animal.")
    result = cli("check", tmp_path)
    assert (result.exit_code, "not an ontology" in result.stderr) == (2, True)
