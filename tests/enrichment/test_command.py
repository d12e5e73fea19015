import json

import pytest
from rdflib import DCTERMS, OWL, PROV, RDF, RDFS, SKOS, Graph, Literal

import ontokit
from ontokit.ontology.vocabulary import OK
from tests.enrichment.views import graph_with, iri
from tests.llm.local_server import in_turn

PAGE = {"query": {"pages": [{"title": "Loam", "extract": "Loam is a <rich> soil\x07. It is common."}]}}


@pytest.fixture
def names(tmp_path):
    (tmp_path / "names.txt").write_text("Loam\nsilt\n")
    return tmp_path / "names.txt"


def test_definitions_carry_their_source_in_valid_owl(server, cli, names, tmp_path, owlapi_findings):
    server.answer = in_turn(PAGE)
    (tmp_path / "given.json").write_text(json.dumps({"Silt": "Fine grains."}))
    options = ["--definitions", tmp_path / "given.json", "--sources", "Wikipedia"]
    options += ["--service-url", f"wikipedia={server.url}", "--contact", "me@example.org"]
    first, again, twice = (tmp_path / f"{name}.owl" for name in ("first", "again", "twice"))
    run = cli("enrich", names, "-o", first, *options)
    assert run.stdout.splitlines()[0] == "Definitions: 1 from file, 1 from wikipedia; 0 names have none"
    graph = ontokit.read(first)
    record = graph.value(None, OWL.annotatedTarget, Literal("Loam is a <rich> soil.", lang="en"))
    credit = [
        str(graph.value(record, key)) for key in (OK.sourceName, DCTERMS.source, DCTERMS.license, OK.excerpt)
    ]
    assert credit == ["Wikipedia", "https://en.wikipedia.org/wiki/Loam", "CC BY-SA 4.0", "true"]
    assert graph.value(graph.value(None, RDFS.label, Literal("silt")), SKOS.definition) == Literal(
        "Fine grains."
    )
    assert "me@example.org" not in first.read_text()
    cli("enrich", names, "-o", again, *options)
    cli("enrich", first, "-o", twice, *options)
    assert first.read_bytes() == again.read_bytes() == twice.read_bytes()
    assert len(server.requests) == 1
    assert owlapi_findings(first) == [[]]


def test_an_obo_file_is_enriched_in_place_with_its_own_tags(cli, tmp_path):
    file, given = tmp_path / "soil.obo", tmp_path / "given.json"
    before = "format-version: 1.2\nontology: soil\n\n[Term]\nid: SOIL:1\nname: loam\n"
    file.write_text(before)
    given.write_text('{"loam": "A rich soil."}')
    assert cli("enrich", file, "-o", file, "--definitions", given).exit_code == 0
    assert 'name: loam\ndef: "A rich soil."' in file.read_text()
    assert set(before.splitlines()) <= set(file.read_text().splitlines())


def test_an_input_or_an_options_file_is_never_replaced(cli, names, tmp_path):
    given, link = tmp_path / "given.json", tmp_path / "out.ttl"
    given.write_text('{"silt": "Fine grains."}')
    for precious in (names, given):
        link.unlink(missing_ok=True)
        link.symlink_to(precious)
        before = precious.read_text()
        run = cli("enrich", names, "-o", link, "--definitions", given)
        assert (run.exit_code, "would be lost" in run.stderr, precious.read_text()) == (2, True, before)


def test_the_class_of_a_runs_record_gets_no_definition():
    graph = Graph().add((PROV.Activity, RDF.type, OWL.Class)).add((iri("loam"), RDF.type, OWL.Class))
    enriched = ontokit.enrich(graph, {"Activity": "A doing.", "loam": "A soil."}).graph
    assert list(enriched.subjects(SKOS.definition)) == [iri("loam")]


def test_the_given_graph_is_kept_whole_and_unchanged():
    graph = graph_with("loam", "silt", definitions={"silt": "Own text. Two sentences."})
    before = set(graph)
    enriched = ontokit.enrich(graph, {"loam": "A soil.", "silt": "Other."}).graph
    assert set(graph) == before < set(enriched)
    assert set(map(str, enriched.objects(None, SKOS.definition))) == {"A soil.", "Own text. Two sentences."}


def test_entities_can_be_left_without_mined_text(mine):
    graph = graph_with("loam", "silt")
    found = mine("loam", "silt", "clay", given=dict.fromkeys(["loam", "silt", "clay"], "A soil."))
    graph += found.changes(graph, {iri("silt")}).added
    assert list(graph.subjects(SKOS.definition)) == [iri("loam")]


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("out.ttl", [], "no source to enrich from"),
        ("out.json", ["--sources", "wordnet"], "cannot hold annotations"),
        ("out.ttl", ["--sources", "ads"], "may not be written out"),
        ("out.ttl", ["--sources", "wordnet", "--language", "de"], "English names only"),
        ("out.ttl", ["--service-url", "wikipedia"], "SOURCE=URL"),
    ],
)
def test_bad_usage_is_one_message(server, cli, names, tmp_path, output, options, message):
    run = cli("enrich", names, "-o", tmp_path / output, *options)
    assert (run.exit_code, (tmp_path / output).exists()) == (2, False)
    assert message in run.stderr


def test_learn_writes_no_text_of_ads_and_none_on_the_ontologys_own_entities(server, cli, names, tmp_path):
    ontokit.write(graph_with("soil", "rock"), tmp_path / "own.ttl")
    glossary = {"glossary": [{"term": term, "definition": f"Mined {term}."} for term in ("soil", "loam")]}
    papers = {"response": {"docs": [{"bibcode": "1", "abstract": "Silt and rock are embargoed."}]}}
    server.answer = lambda request: glossary if request.path == "/glossary" else papers
    out = tmp_path / "out"
    out.mkdir()
    options = ["-o", out / "o.ttl", "--report", out / "r.html", "--suggestions", out / "s.tsv"]
    options += [
        "--save-model",
        out / "model",
        "--effort",
        "fast",
        "--augment",
        "case",
        "--sources",
        "noaa,ads",
    ]
    options += ["--service-url", f"noaa={server.url}", "--service-url", f"ads={server.url}"]
    run = cli("learn", names, "--extend", tmp_path / "own.ttl", *options)
    assert "2 from noaa, 2 from ads" in run.stdout
    graph = ontokit.read(out / "o.ttl")
    assert list(map(str, graph.objects(None, SKOS.definition))) == ["Mined loam."]
    assert (None, SKOS.altLabel, None) not in graph
    written = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert not any(text in written for text in (b"embargoed", b"ads-secret", server.url.encode()))
