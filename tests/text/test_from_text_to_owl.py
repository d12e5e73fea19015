"""`ontokit learn` on documents, from the files to the ontology."""

import json
import os
import subprocess
import sys

import pytest
from rdflib import OWL, RDF, RDFS, SKOS, Graph

import ontokit
from ontokit.ontology.axioms import Link, annotated_axioms
from ontokit.ontology.citations import citations_of
from ontokit.ontology.records import Citation
from ontokit.ontology.vocabulary import OK
from tests.text.ledger import ledger


def load(path):
    graph = Graph().parse(path, format="xml" if path.suffix == ".owl" else "turtle")
    return graph, {str(label): iri for iri, label in graph.subject_objects(RDFS.label)}


def learned(graph):
    def name(iri):
        return str(graph.value(iri, RDFS.label) or graph.qname(iri).partition(":")[2])

    return {tuple(map(name, axiom.link)) for axiom, _ in annotated_axioms(graph, OK.confidence)}


@pytest.fixture(scope="module")
def prose(cli, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("prose")
    result = cli(
        "learn",
        root / "examples/prose",
        "--effort",
        "fast",
        "-o",
        folder / "out.owl",
        "--report",
        folder / "out.html",
    )
    assert result.exit_code == 0, result.output
    return folder


def test_the_example_gives_the_ontology_that_its_pages_describe(prose):
    links = learned(load(prose / "out.owl")[0])
    parents = {
        "honey bee": "bee",
        "queen": "honey bee",
        "bee": "insect",
        "skep": "hive",
        "extractor": "machine",
        "lavender": "flowering plant",
        "tree": "plant",
        "hornet": "wasp",
        "American foulbrood": "foulbrood",
        "varroa mite": "parasite",
    }
    assert links >= {(child, "subClassOf", parent) for child, parent in parents.items()}
    assert links >= {
        ("Thornfield Meadow", "type", "apiary"),
        ("brood box", "part of", "Langstroth hive"),
        ("varroa mite", "causes", "varroosis"),
        ("honeycomb", "made of", "beeswax"),
    }
    assert not links & {("hornet", "subClassOf", "bee"), ("hive", "subClassOf", "pest")}


def test_entities_and_stated_axioms_cite_their_sentences(prose, root):
    graph, iris = load(prose / "out.owl")
    cited = citations_of(graph)
    for name, iri in iris.items():
        if (iri, RDF.type, OWL.Class) in graph and "example.org" in iri:
            assert cited[iri], name
            assert all((root / "examples/prose" / c.document).exists() for c in cited[iri])
    sentence = "A skep is made of straw."
    assert cited[Link(iris["skep"], iris["made of"], iris["straw"])] == [Citation("hive.md", sentence)]
    assert str(graph.value(iris["hive"], SKOS.definition)) == "A hive is a container in which a colony lives."
    assert sentence in (prose / "out.html").read_text("utf-8")


def test_protege_reads_it_as_owl_2_dl(prose, owlapi_findings):
    assert owlapi_findings(prose / "out.owl") == [[]]


def test_extraction_does_not_depend_on_the_hash_seed(root):
    script = (
        "from tests.text.ledger import ledger; from ontokit.text import extract;"
        "from pathlib import Path; from ontokit.ontology.records import Document;"
        "files = sorted(Path('examples/prose').iterdir());"
        "prose = [Document(file.name, '', file.read_text('utf-8')) for file in files];"
        "print(ascii([extract(prose), extract(*ledger()[:2])]))"
    )
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=root, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    }
    assert len(outputs) == 1


def test_text_grows_an_ontology_without_repeating_its_classes(cli, tmp_path):
    (tmp_path / "tools.ttl").write_text(
        "@prefix : <https://example.org/tools#> . @prefix owl: <http://www.w3.org/2002/07/owl#> "
        ".\n@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . <https://example.org/tools> a "
        "owl:Ontology .\n"
        ':Tool a owl:Class ; rdfs:label "Tool" .\n'
        ':HandTool a owl:Class ; rdfs:label "Hand tool" ; rdfs:subClassOf :Tool .'
    )
    (tmp_path / "notes.txt").write_text("Chisels and rasps are hand tools. A whetstone sharpens chisels.")
    (tmp_path / "relations.txt").write_text("sharpens\n")
    tasks = [word for task in ("text", "taxonomy", "relations") for word in ("--task", task)]
    options = [
        "--extend",
        tmp_path / "tools.ttl",
        "--relations",
        tmp_path / "relations.txt",
        "--effort",
        "fast",
    ]
    result = cli("learn", tmp_path / "notes.txt", *tasks, *options, "-o", tmp_path / "out.ttl")
    assert result.exit_code == 0, result.output
    graph, iris = load(tmp_path / "out.ttl")
    assert learned(graph) >= {("chisel", "subClassOf", "Hand tool"), ("whetstone", "sharpens", "chisel")}
    assert str(iris["Hand tool"]).endswith("#HandTool")
    assert "hand tool" not in iris


def test_a_challenge_folder_gives_its_new_terms_and_types(cli, tmp_path):
    documents, known, terms, types = ledger()
    for part, is_example in (("train", True), ("test", False)):
        rows = [{"id": d.id, "title": "", "text": d.text} for d in documents if d.is_example == is_example]
        (tmp_path / "set" / part).mkdir(parents=True)
        (tmp_path / "set" / part / "documents.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (tmp_path / "set/train/terms.txt").write_text("\n".join(known.terms))
    (tmp_path / "set/train/types.txt").write_text("\n".join(known.types))
    outputs = ["-o", tmp_path / "out.ttl", "--predictions", tmp_path / "answers.json"]
    result = cli("learn", tmp_path / "set", "--task", "text", "--effort", "fast", *outputs)
    assert result.exit_code == 0, result.output
    assert json.loads((tmp_path / "answers.json").read_text()) == {"terms": terms, "types": types}


def test_an_acronym_becomes_a_synonym(cli, tmp_path):
    (tmp_path / "note.md").write_text("We have a power distribution unit (PDU). PDUs are devices.")
    result = cli("learn", tmp_path / "note.md", "--effort", "fast", "-o", tmp_path / "out.ttl")
    assert result.exit_code == 0, result.output
    graph, iris = load(tmp_path / "out.ttl")
    assert str(graph.value(iris["power distribution unit"], SKOS.altLabel)) == "PDU"
    assert learned(graph) == {("power distribution unit", "subClassOf", "device")}


def test_text_that_names_nothing_is_a_clear_error(cli, tmp_path):
    (tmp_path / "note.md").write_text("It was late, so we left.")
    result = cli("learn", tmp_path / "note.md", "--effort", "fast", "-o", tmp_path / "out.ttl")
    assert result.exit_code == 2
    assert "no term or type was found" in result.stderr


def test_a_figure_of_speech_is_only_proposed(tmp_path):
    (tmp_path / "note.md").write_text("Erosion is a sculptor. Opal is probably a mineral. Basalt is a rock.")
    result = ontokit.learn(ontokit.read(tmp_path / "note.md"), effort="fast")
    status = {(row.subject_label, row.object_label): row.status for row in result.suggestions}
    links = [("erosion", "sculptor"), ("opal", "mineral"), ("basalt", "rock")]
    assert [status[link] for link in links] == ["proposed", "proposed", "added"]
