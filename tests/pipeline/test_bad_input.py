"""One message and status 2 before any long work, and no file lost."""

import pytest

import ontokit
import ontokit.learning


@pytest.fixture
def folder(tmp_path, save, zoo, monkeypatch):
    """A working folder with good files and bad ones, in which learning is never reached."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(ontokit.learning.Ranker, "fit", lambda *_, **__: pytest.fail("the long work began"))
    save("names.txt", "auk\nlittle auk\n")
    save("broken.json", '[{"parent": "a",\n "child": }]')
    save("keyless.json", [{"parent": "a", "child": "b"}, {"parent": "a"}])
    save("empty.txt", "")
    save("names.xyz", "auk\n")
    save("odd.tsv", "subject\tpredicate\tobject\tdecision\nurn:a\trdfs:subClassOf\turn:b\tperhaps\n")
    save("header.ttl", "<urn:x> a owl:Ontology .")
    save("host.ttl", "<urn:host> a owl:Ontology ; owl:imports <https://example.org/zoo> .")
    save("out.owl", "precious")
    return tmp_path


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("broken.json", "broken.json, line 2"),
        ("keyless.json", "keyless.json, row 2"),
        ("empty.txt", "empty.txt"),
        ("names.xyz", ".xyz"),
        ("absent.txt", "absent.txt"),
        ("header.ttl", "no classes or individuals"),
        ("header.ttl --extend zoo.ttl", "no classes or individuals"),
        ("names.txt --train broken.json", "broken.json"),
        ("names.txt --definitions broken.json", "broken.json"),
        ("names.txt --shapes zoo.ttl", "no SHACL shape"),
        ("names.txt --decisions odd.tsv", "perhaps"),
        ("names.txt --extend zoo.ttl --extend host.ttl", "only one ontology"),
        ("names.txt -o absent/out.owl", "cannot be written"),
        ("names.txt -o out.obo", "only by patching"),
        ("names.txt -o out.json", "--predictions"),
        ("names.txt --report absent/report.html", "cannot be written"),
        ("names.txt --predictions out.csv", "JSON"),
        ("names.txt --suggestions a.tsv --robot-template a.tsv", "two outputs"),
        ("names.txt --train keyless.json --predictions keyless.json", "also an input"),
        ("names.txt --extend zoo.ttl --only-new -o zoo.ttl", "also an input"),
        ("names.txt --train zoo.ttl -o zoo.ttl", "also an input"),
        ("zoo.ttl --only-new -o zoo.ttl", "also an input"),
        ("names.txt --extend host.ttl --only-new -o zoo.ttl", "imports"),
        ("names.txt --min-confidence 80", "from 0 to 1"),
        ("names.txt --min-confidence nan", "from 0 to 1"),
        ("names.txt --language english", "language tag"),
        ("names.txt --base-iri my<ontology", "base IRI"),
        ("names.txt --load-model absent", "not a saved model"),
        ("names.txt --effort standard --model ./absent", "absent"),
        ("broken.json --task text", "broken.json"),
        ("zoo.ttl --task text", "no documents"),
    ],
)
def test_a_fault_is_named_before_any_work(words, expected, cli, folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = cli("learn", "-o", "out.owl", "--effort", "fast", *words.split())
    assert result.exit_code == 2
    assert expected in result.stderr
    assert result.stderr.count("Error:") == 1
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_ctrl_c_leaves_the_old_output(cli, folder, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(ontokit.learning.Ranker, "fit", interrupt)
    before = set(folder.iterdir())
    assert (
        cli("learn", "names.txt", "-o", "out.owl", "--effort", "fast", "--save-model", "model").exit_code
        == 130
    )
    assert set(folder.iterdir()) == before
    assert (folder / "out.owl").read_text() == "precious"


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (42, {}),
        ([], {}),
        ("names.txt", {"effort": "slow"}),
        ("names.txt", {"tasks": ["typing"]}),
        ("names.txt", {"llm": "small"}),
        ({"term": "Jon", "types": ["gull"]}, {}),
        ({"types": []}, {}),
    ],
)
def test_the_api_raises_input_errors(source, options, folder):
    with pytest.raises(ontokit.InputError):
        ontokit.learn(source, **options)
