import json

from rdflib import OWL, SKOS, Literal

import ontokit
from ontokit.ontology.vocabulary import OK
from ontokit.settings import EnrichmentSettings, LlmSettings
from tests.enrichment.views import graph_with, iri
from tests.llm.local_server import completion, in_turn


def enriched(graph, **sources):
    return ontokit.enrich(graph, enrichment=EnrichmentSettings(**sources), llm=LlmSettings(models=("m",)))


def test_the_llm_defines_what_is_left_and_is_named_as_the_writer(server):
    texts = {"loam": "Loam is a soil. It is rich.", "zq7": "I'm sorry, I do not know.", "sand": "Unasked."}
    server.answer = in_turn(completion({"entries": [{"name": n, "definition": t} for n, t in texts.items()]}))
    result = enriched(graph_with("loam", "sand", "zq7", definitions={"sand": "Grains."}), sources=("llm",))
    assert json.loads(server.requests[0].body["messages"][1]["content"]) == ["loam", "zq7"]
    assert set(result.graph.objects(None, SKOS.definition)) == {
        Literal("Grains."),
        Literal("Loam is a soil.", lang="en"),
    }
    record = result.graph.value(None, OWL.annotatedSource, iri("loam"))
    assert result.graph.value(record, OK.writtenByLlm) == Literal("m")
    assert result.llm_usage.discarded == 1


def test_a_synonym_that_changes_the_meaning_is_dropped(server):
    entries = [
        {"name": "Stage I", "synonyms": ["Stage II", "first stage 1", "stage"]},
        {"name": "silt", "synonyms": ["Clay", "silts", "rock flour"]},
    ]
    server.answer = in_turn(completion({"entries": entries}))
    graph = enriched(graph_with("Stage I", "silt", "clay"), synonyms=("llm",)).graph
    assert set(map(str, graph.objects(None, SKOS.altLabel))) == {"first stage 1", "rock flour"}


def test_a_dry_run_asks_no_service_and_writes_no_file(server, cli, tmp_path):
    (tmp_path / "names.txt").write_text("loam\nsilt\n")
    options = ["--sources", "wikipedia,llm", "--service-url", f"wikipedia={server.url}", "--llm", "m"]
    run = cli("enrich", tmp_path / "names.txt", "-o", tmp_path / "out.ttl", *options, "--llm-dry-run")
    assert run.exit_code == 0
    assert "up to 1 request " in run.stdout
    assert (server.requests, (tmp_path / "out.ttl").exists()) == ([], False)
