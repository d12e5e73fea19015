"""No command replaces what it reads, or changes a file's syntax, and its outputs go in place together."""

import gzip
import os
import re
import shutil
from pathlib import Path

import pytest

import ontokit
from ontokit import OutputError, Outputs
from ontokit.files import InputFiles, atomic
from ontokit.formats.rdf import imports_of, sniff

OWL = "@prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
CATALOG = """<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">
<uri name="urn:core" uri="core.ttl"/></catalog>"""
FAST = ("--effort", "fast")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, root):
    monkeypatch.chdir(tmp_path)
    Path("docs").mkdir()
    texts = {
        "main.ttl": OWL + "<urn:main> a owl:Ontology ; owl:imports <urn:core> . <urn:A> a owl:Class .",
        "core.ttl": OWL + "<urn:core> a owl:Ontology . <urn:B> a owl:Class .",
        "shapes.ttl": OWL
        + "<urn:shapes> owl:imports <urn:core> ; a <http://www.w3.org/ns/shacl#NodeShape> .",
        "catalog-v001.xml": CATALOG,
        "other.owl": '<Ontology xmlns="http://www.w3.org/2002/07/owl#" ontologyIRI="urn:other"></Ontology>',
        "a.csv": "name,parent\nsleet,precipitation\n",
        "terms.txt": "hail\n",
        "none.csv": "subject,predicate,object,decision\n",
        "meanings.json": '{"hail": "Falling ice."}',
        "docs/types.txt": "ice\n",
    }
    for name, text in texts.items():
        Path(name).write_text(text)
    Path("link.ttl").symlink_to("core.ttl")
    Path("catalog.rdf").symlink_to("catalog-v001.xml")
    os.link("meanings.json", "hard.json")
    shutil.copy(root / "ontologies" / "instruments.ttl", "grown.ttl")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("convert a.csv terms.txt -o ./", "terms.txt: is also an input"),
        ("convert main.ttl -o core.ttl", "imports"),
        ("convert main.ttl a.csv -o link.ttl", "imports"),
        ("convert main.ttl -o catalog.rdf", "imports"),
        ("convert a.csv --relations terms.txt -o terms.txt", "also an input"),
        ("convert docs a.csv -o docs/", "in the input folder"),
        ("convert a.csv -o other.owl", "holds OWL/XML, and would become RDF/XML"),
        ("enrich main.ttl --definitions meanings.json -o core.ttl", "imports"),
        ("enrich a.csv --definitions meanings.json -o other.owl", "holds OWL/XML"),
        ("learn terms.txt --extend main.ttl -o link.ttl", "imports"),
        ("learn terms.txt --train main.ttl -o core.ttl", "imports"),
        ("learn terms.txt --shapes shapes.ttl -o core.ttl", "imports"),
        ("apply grown.ttl none.csv --shapes shapes.ttl -o core.ttl", "imports"),
        ("learn terms.txt --extend main.ttl --only-new -o main.ttl", "also an input"),
        ("learn terms.txt --extend main.ttl -o other.owl", "holds OWL/XML"),
        ("learn terms.txt --definitions meanings.json -o out.ttl --predictions hard.json", "also an input"),
        (
            "learn terms.txt --variant-map meanings.json -o out.ttl --predictions meanings.json",
            "also an input",
        ),
        ("learn a.csv -o out.ttl --robot-template a.csv", "also an input"),
        ("learn a.csv -o out.ttl --save-model out.ttl", "two outputs"),
        ("learn a.csv -o out.ttl --save-model docs --predictions docs/ontokit-model.json", "two outputs"),
    ],
)
def test_what_would_be_lost_is_refused(cli, line, message):
    before = contents()
    result = cli(*line.split())
    assert (result.exit_code, message in result.output) == (2, True), result.output
    assert contents() == before


def test_the_python_twins_refuse_too():
    result = ontokit.learn("terms.txt", extend="main.ttl", definitions="meanings.json", effort="fast")
    before = contents()
    for attempt in (
        lambda: result.write("core.ttl"),
        lambda: result.write(Outputs(predictions="meanings.json")),
        lambda: ontokit.write(ontokit.read("main.ttl"), "core.ttl"),
    ):
        with pytest.raises(OutputError, match="would be lost"):
            attempt()
    assert contents() == before


def test_the_later_of_two_runs_on_one_file_refuses():
    first, second = (
        ontokit.learn([name], extend="grown.ttl", effort="fast") for name in ("alto viol", "bass tuba")
    )
    first.write("grown.ttl")
    first.write("grown.ttl")
    before = contents()
    with pytest.raises(OutputError, match=r"grown\.ttl: changed while ontokit was running"):
        second.write(Outputs("grown.ttl", suggestions="review.tsv"))
    assert contents() == before
    assert b"alto viol" in before[Path("grown.ttl")]


def test_a_file_that_is_saved_while_the_outputs_are_written_is_left_alone():
    inputs = InputFiles(main=["meanings.json"], extend=["hard.json"])

    def write_slowly():
        with atomic("meanings.json") as scratch:
            scratch.write_text("ours")
        Path("meanings.json").write_text("theirs")

    with pytest.raises(OutputError, match="changed while"), inputs.writing(in_place=["meanings.json"]):
        write_slowly()
    assert Path("meanings.json").read_text() == "theirs"


def test_owl_xml_grows_in_place_as_owl_xml(cli):
    assert cli("learn", "a.csv", "--extend", "other.owl", "-o", "other.owl", *FAST).exit_code == 0
    assert sniff("other.owl") == "OWL/XML"
    assert "sleet" in Path("other.owl").read_text()


@pytest.mark.parametrize("failing", ["writing", "renaming"])
def test_if_one_output_fails_none_is_replaced(failing):
    before, names = contents(), ["terms.txt", "new.txt", "a.csv", "last.txt"]

    def write_all():
        for name in names:
            with atomic(name) as scratch:
                scratch.write_text("new")
                if name == names[-1] and failing == "writing":
                    raise OSError(28, "No space left on device")
        Path(names[-1]).mkdir()

    with pytest.raises(OutputError, match=r"last\.txt: cannot be written"), InputFiles().writing(*names):
        write_all()
    assert contents() == before


@pytest.mark.parametrize("name", ["out.ttl", "docs/out.owl", "docs/out.jsonld", "docs/out.ttl.gz"])
def test_a_relative_import_still_leads_to_its_file(name):
    Path("core.ttl").rename("the core.ttl")
    Path("main.ttl").write_text(OWL + "<urn:main> a owl:Ontology ; owl:imports <the%20core.ttl> .")
    ontokit.convert("main.ttl", name)
    data = gzip.decompress(Path(name).read_bytes()) if name.endswith(".gz") else Path(name).read_bytes()
    assert (b"../the%20core.ttl" in data) == ("/" in name)
    assert Path("the core.ttl").resolve() in imports_of(ontokit.read(name)).files


def test_the_tutorial_ends_with_the_real_diff(root):
    original = Path("grown.ttl").read_text()
    ontokit.learn(
        root / "examples/new-instruments.csv", extend="grown.ttl", outputs="grown.ttl", effort="fast"
    )
    ontokit.apply("grown.ttl", root / "examples/instrument-decisions.tsv")
    grown = Path("grown.ttl").read_text()
    lines = iter(grown.splitlines())
    assert all(line in lines for line in original.splitlines())
    shown = (root / "docs/tutorial.md").read_text("utf-8").rpartition("```diff\n")[2].removesuffix("```\n")
    confidence = re.compile(r'"[01]\.\d+"')
    assert confidence.sub("", re.sub(r"(?m)^.", "", shown)) in confidence.sub("", grown)
