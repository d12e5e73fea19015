"""Whole runs."""

import importlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from rdflib import OWL, PROV, RDF, RDFS, SKOS, Dataset, Graph, Literal, Namespace
from rdflib.compare import isomorphic

import ontokit
from ontokit import OK, Outputs, Status
from ontokit.formats.from_graph import GraphRows
from ontokit.formats.list_graph import INPUT_MARKS

ZOO = Namespace("https://example.org/zoo#")


def added(result):
    return {(s.subject_label, s.object_label) for s in result.suggestions if s.status is Status.ADDED}


def test_a_second_process_writes_the_same_bytes(root, save, tmp_path, owlapi_findings):
    odd = ["m2·kg·s-2", "H₂O <ice> & 100%", "a/b\\c", "bell\x07", "Mg", "mg", "=1+1"]
    rows = {
        "types": ["gull", "little gull", "sea bird", *odd],
        "terms": [{"id": "T1", "term": "Jon", "types": ["gull"]}, {"id": "T2", "term": "gull"}],
        "taxonomy": [{"parent": "bird", "child": "sea bird"}],
        "relations": [{"head": "wing", "relation": "part of", "tail": "bird"}],
    }
    written = []
    for seed in ("1", "2"):
        folder = save(f"{seed}/input.json", rows).parent
        outputs = ["-o", "o.owl", "--suggestions", "s.tsv", "--predictions", "p.json", "--report", "r.html"]
        command = [
            sys.executable,
            "-m",
            "ontokit",
            "learn",
            folder / "input.json",
            *outputs,
            "--effort",
            "fast",
        ]
        environment = os.environ | {"PYTHONHASHSEED": seed, "PYTHONPATH": str(root)}
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
        assert run.stdout.startswith("Tasks: types, taxonomy, relations\n")
        written.append({path.name: path.read_bytes() for path in folder.iterdir()})
    assert written[0] == written[1]
    assert str(tmp_path).encode() not in b"".join(written[0].values())
    assert owlapi_findings(folder / "o.owl") == [[]]
    graph = ontokit.read(folder / "o.owl")
    assert set(odd) <= set(GraphRows(graph).names.values())
    assert not any(term in INPUT_MARKS for triple in graph for term in triple)
    assert set(json.loads(written[0]["p.json"])) == {"terms", "taxonomy", "relations"}


def test_the_callers_graphs_are_kept_whole_and_never_changed(turtle, zoo_text, save):
    ontology, names = turtle(zoo_text), ontokit.read(save("new.txt", "little gull\n"))
    before = [(set(graph), list(graph.namespaces())) for graph in (ontology, names)]
    result = ontokit.learn(names, extend=ontology, effort="fast", min_confidence=0.5)
    assert [(set(graph), list(graph.namespaces())) for graph in (ontology, names)] == before
    assert set(ontology) < set(result.graph)
    assert (ZOO.LittleGull, RDFS.subClassOf, ZOO.Gull) in result.graph
    assert result.validation.verdict == "passed"


def test_the_run_is_described_once(save):
    graph = ontokit.learn(save("names.txt", "gull\nlittle gull\n"), effort="fast", seed=7).graph
    (run,) = graph.subjects(RDF.type, PROV.Activity)
    assert str(graph.value(run, OK.software)) == f"ontokit {ontokit.__version__}"
    assert graph.value(run, OK.seed).value == 7
    assert "MiniLM" in graph.value(run, OK.model)
    assert (run, OK.setting, Literal('effort = "fast"')) in graph
    assert set(graph.subjects(PROV.wasGeneratedBy, run)) == set(graph.subjects(OK.confidence)) != set()


def test_a_grown_ontology_records_only_the_settings_that_were_chosen(zoo):
    graph = ontokit.learn(["auk"], extend=zoo, effort="fast").graph
    assert set(map(str, graph.objects(None, OK.setting))) == {'effort = "fast"', 'tasks = ["taxonomy"]'}


def test_an_ontology_that_uses_prov_is_not_punned(turtle, zoo_text, save, tmp_path, owlapi_findings):
    ontology = turtle(
        zoo_text + "prov:wasGeneratedBy a owl:ObjectProperty . prov:used a owl:ObjectProperty ."
    )
    outputs = Outputs(tmp_path / "out.owl")
    ontokit.learn(save("new.txt", "little gull\n"), extend=ontology, effort="fast", outputs=outputs)
    assert owlapi_findings(outputs.ontology) == [[]]


def test_a_definition_avoids_a_property_that_the_logic_uses(turtle, zoo_text, save):
    ontology = turtle(zoo_text + ":gloss a owl:ObjectProperty ; rdfs:subPropertyOf skos:definition .")
    names = save("new.csv", "name,definition\nauk,A diver.\n")
    graph = ontokit.learn(names, extend=ontology, effort="fast").graph
    assert (ZOO.Auk, RDFS.comment, Literal("A diver.", lang="en")) in graph
    assert [triple for triple in graph if SKOS.definition in triple] == [
        (ZOO.gloss, RDFS.subPropertyOf, SKOS.definition)
    ]


def test_only_new_writes_a_module_that_completes_the_ontology(cli, save, zoo, tmp_path, owlapi_findings):
    names, given = save("new.txt", "little gull\nseagull\n"), zoo.read_bytes()
    command = ("learn", names, "--extend", zoo, "--effort", "fast", "-o")
    printed = cli(*command, tmp_path / "module.ttl", "--only-new").stdout
    cli(*command, tmp_path / "whole.ttl")
    module, whole = (Graph().parse(tmp_path / name) for name in ("module.ttl", "whole.ttl"))
    assert zoo.read_bytes() == given
    assert "Already in the ontology: seagull, the synonym of gull" in printed
    assert {predicate for _, predicate, _ in module * Graph().parse(zoo)} == {RDF.type}
    (header,) = module.subjects(RDF.type, OWL.Ontology)
    assert f"import <{header}>" in printed
    module.remove((header, None, None))
    assert isomorphic(module + Graph().parse(zoo), whole)
    assert owlapi_findings(tmp_path / "module.ttl") == [[]]


def test_imports_are_learned_from_and_stay_imports(save, zoo):
    host = save(
        "host.ttl",
        "<urn:host> a owl:Ontology ; owl:imports <https://example.org/zoo>, <https://example.org/lost> .",
    )
    result = ontokit.learn(save("new.txt", "little gull\n"), extend=host, effort="fast", min_confidence=0.5)
    assert added(result) == {("little gull", "gull")}
    assert (ZOO.Gull, RDFS.label, None) not in result.graph
    assert result.validation.unresolved_imports == ["https://example.org/lost"]
    assert ontokit.check(result.graph).unresolved_imports == ["https://example.org/lost"]


@pytest.mark.parametrize("extension", [".ttl", ".owl"])
def test_one_more_name_changes_a_few_lines_and_learns_from_no_guess(extension, save, zoo, tmp_path):
    first, second = (tmp_path / f"{name}{extension}" for name in ("first", "second"))
    ontokit.learn(
        save("a.txt", "little gull\n"), extend=zoo, effort="fast", min_confidence=0.5, outputs=Outputs(first)
    )
    result = ontokit.learn(
        save("b.txt", "white tiger\n"),
        extend=first,
        effort="fast",
        min_confidence=0.5,
        outputs=Outputs(second),
    )
    old, new = first.read_text().splitlines(), second.read_text().splitlines()
    remaining = iter(new)
    assert all(line in remaining for line in old)
    assert len(new) - len(old) < 50
    assert len(set(result.graph.subjects(RDF.type, PROV.Activity))) == 2
    assert added(result) == {("white tiger", "tiger")}
    assert "(4 examples" in "".join(result.summary)


def test_an_output_as_input_has_no_new_questions(save, zoo):
    first = ontokit.learn(save("new.txt", "little gull\n"), extend=zoo, effort="fast", min_confidence=0.5)
    second = ontokit.learn(first.graph, effort="fast", min_confidence=0.5)
    assert second.tasks == second.suggestions == []
    assert set(first.graph) <= set(second.graph)


def test_a_skos_vocabulary_stays_one(turtle, save):
    vocabulary = turtle("""
        :bird a skos:Concept ; skos:prefLabel "bird"@en .
        :gull a skos:Concept ; skos:prefLabel "gull"@en ; skos:broader :bird .""")
    result = ontokit.learn(
        save("new.txt", "little gull\n"), extend=vocabulary, effort="fast", min_confidence=0.5
    )
    assert (ZOO.littleGull, SKOS.broader, ZOO.gull) in result.graph
    assert (None, RDFS.subClassOf, None) not in result.graph
    assert ontokit.learn(result.graph, effort="fast", min_confidence=0.5).tasks == []


def test_terms_with_no_types_get_proposed_classes(save):
    names = ["Orion Nebula", "Crab Nebula", "Ring Nebula", "Halley's Comet", "Encke's Comet"]
    result = ontokit.learn(save("terms.json", [{"id": name, "term": name} for name in names]), effort="fast")
    types = {row["id"]: row["types"][0].lower() for row in result.predictions}
    assert types["Crab Nebula"] == "nebula"
    assert types.keys() == set(names)


def test_definitions_go_on_new_names_only(save, zoo):
    definitions = {"auk": "A diving sea bird.", "gull": "A noisy bird."}
    graph = ontokit.learn(save("new.txt", "auk\n"), extend=zoo, definitions=definitions, effort="fast").graph
    assert list(graph.subjects(SKOS.definition)) == [ZOO.Auk]


def test_documents_become_cited_axioms(save, zoo):
    text = "The puffin is a kind of sea bird. A puffin nests in a burrow. Big cats such as the jaguar roar."
    result = ontokit.learn(save("docs/birds.md", text).parent, extend=zoo, effort="fast")
    assert ("puffin", "sea bird") in added(result)
    (record,) = (n for n in result.graph.subjects(OWL.annotatedTarget, ZOO.SeaBird))
    assert str(result.graph.value(record, OK.citedSentence)) == "The puffin is a kind of sea bird."
    assert (None, OK.documentText, None) not in result.graph
    assert (ZOO.SeaBird, OK.citedSentence, None) not in result.graph
    assert "puffin" in result.predictions["types"]


def test_exit_status_tells_new_faults_from_old(cli, save, zoo_text, tmp_path):
    names, output = save("new.txt", "little gull\n"), tmp_path / "out.owl"
    cyclic = save("cyclic.ttl", zoo_text + ":Animal rdfs:subClassOf :Tiger .")
    command = (
        "learn",
        names,
        "--extend",
        cyclic,
        "-o",
        output,
        "--effort",
        "fast",
        "--min-confidence",
        "0.5",
    )
    result = cli(*command)
    assert (result.exit_code, "already in the input" in result.stdout) == (0, True)

    shape = """@prefix sh: <http://www.w3.org/ns/shacl#> .
        :leaf a sh:NodeShape ; sh:targetNode :Gull ;
            sh:property [ sh:path [ sh:inversePath rdfs:subClassOf ] ; sh:maxCount 0 ] ."""
    output.unlink()
    assert cli(*command, "--shapes", save("shape.ttl", shape)).exit_code == 1
    assert output.exists()


def test_your_shapes_judge_the_new_names_and_not_the_record_of_the_run(save, zoo):
    def shape_for(target):
        shape = f"""@prefix sh: <http://www.w3.org/ns/shacl#> .
            :noted a sh:NodeShape ; {target} ; sh:property [ sh:path rdfs:seeAlso ; sh:minCount 1 ] ."""
        return save("shape.ttl", shape)

    def violations(target, graph):
        findings = ontokit.check(graph, shapes=shape_for(target)).findings
        return {one.subject for one in findings if one.is_violation}

    names = {"types": [{"name": "auk", "definition": "A bird."}]}
    shapes = shape_for("sh:targetClass owl:Class, owl:NamedIndividual, owl:AnnotationProperty")
    result = ontokit.learn(names, extend=zoo, shapes=shapes, effort="fast")
    findings = [one for one in result.validation.findings if one.check == "noted" and not one.in_input]
    blamed = [one.message.split(":")[0] for one in findings]
    assert (result.validation.verdict, blamed) == ("failed", ["'auk'"])
    run = result.graph.value(None, RDF.type, PROV.Activity)
    for graph in (result.graph, ontokit.read(save("names.txt", "auk"))):
        assert violations("sh:targetClass owl:AnnotationProperty", graph) == set()
    assert violations(f"sh:targetClass <{PROV.Activity}>", result.graph) == {run}
    assert violations(f"sh:targetNode <{PROV.Activity}>", result.graph) == {PROV.Activity}


def test_a_reasoner_out_of_time_leaves_the_output_unchecked(cli, root, save, tmp_path):
    hard = "<urn:a> owl:equivalentClass [ a owl:Class ; owl:complementOf <urn:b> ] . <urn:a> a owl:Class ."
    ontology = save("hard.ttl", hard + "<urn:b> a owl:Class .")
    words = ("-o", tmp_path / "out.owl", "--effort", "fast", "--timeout", "0.001")
    result = cli("learn", save("new.txt", "auk\n"), "--extend", ontology, *words)
    assert (result.exit_code, "unchecked" in result.stdout) == (3, True)
    assert (tmp_path / "out.owl").exists()


def test_a_saved_model_answers_without_its_examples(root, save, tmp_path):
    rows = json.loads((root / "examples" / "input.json").read_text("utf-8"))["terms"]
    examples = save("train.json", [row for row in rows if "types" in row])
    questions = save("test.json", [row for row in rows if "types" not in row])
    trained = ontokit.learn(questions, train=examples, effort="fast", save_model=tmp_path / "model")
    loaded = ontokit.learn(questions, effort="fast", load_model=tmp_path / "model")
    assert loaded.predictions == trained.predictions
    assert [s.confidence for s in loaded.suggestions] == [s.confidence for s in trained.suggestions]
    assert ("Helix Nebula", "nebula") in added(loaded)


def test_a_dataset_is_the_union_of_its_graphs(turtle, zoo_text, tmp_path):
    graph, dataset = (
        turtle(zoo_text + ":Animal rdfs:subClassOf :Tiger . :Tern rdfs:subClassOf :Gull ."),
        Dataset(),
    )
    named = dataset.graph("https://example.org/named")
    named += graph
    ontokit.write(dataset, tmp_path / "all.ttl")
    assert isomorphic(ontokit.read(tmp_path / "all.ttl"), graph)
    assert ontokit.check(dataset).verdict == "failed"
    assert ontokit.split(dataset, tmp_path / "trial").eligible == 3


def test_a_result_is_written_and_scored_as_it_is(save, zoo, tmp_path):
    names = save("new.txt", "lion\nbig cat\n")
    result = ontokit.learn(names, extend=zoo, definitions={"lion": float("nan")}, effort="fast")
    result.write(tmp_path / "out.ttl")
    assert isomorphic(ontokit.read(tmp_path / "out.ttl"), result.graph)
    assert "ontokit:confidence" in result.graph.serialize()
    assert ontokit.evaluate(result.predictions, [{"parent": "big cat", "child": "lion"}])["f1"] == 1


@pytest.mark.parametrize(
    ("rows", "check", "because"),
    [
        ("name,parent\ngull,tiger\n", "unsatisfiable", "'gull' SubClassOf 'tiger'"),
        ("name,parent\nanimal,gull\n", "cycle", "'animal' SubClassOf 'gull'"),
        ("term,type\nJon,gull\nJon,tiger\n", "inconsistent", "'Jon' Type 'tiger'"),
    ],
)
def test_a_row_that_breaks_a_sound_ontology_fails_the_run(rows, check, because, save, turtle, zoo_text):
    ontology = turtle(zoo_text + (":SeaBird owl:disjointWith :BigCat ." if check != "cycle" else ""))
    validation = ontokit.learn(save("new.csv", rows), extend=ontology, effort="fast").validation
    (finding,) = (finding for finding in validation.findings if finding.is_violation)
    assert (validation.verdict, finding.check, finding.in_input) == ("failed", check, False)
    assert because in finding.explanation


def test_a_row_is_not_blamed_for_an_older_fault(save, turtle, zoo_text):
    odd = ":SeaBird owl:disjointWith :BigCat . :Odd a owl:Class ; rdfs:subClassOf :Gull, :Tiger ."
    rows = save("new.csv", "name,parent\nauk,sea bird\nauk,big cat\nlion,big cat\n")
    findings = ontokit.learn(rows, extend=turtle(zoo_text + odd), effort="fast").validation.findings
    violations = {f.message: (f.in_input, bool(f.explanation)) for f in findings if f.is_violation}
    assert violations == {"'Odd' is unsatisfiable": (True, True), "'auk' is unsatisfiable": (False, True)}


def test_a_relation_without_questions_can_be_saved(tmp_path):
    parts = {"relations": [{"head": "wing", "relation": "part of", "tail": "bird"}]}
    options = {"tasks": "relations", "effort": "fast", "save_model": tmp_path / "model"}
    result = ontokit.learn({"terms": ["Jon"]}, extend=parts, **options)
    assert any(line.startswith("Relation part of (object property: head Sub") for line in result.summary)


def test_threads_get_what_one_run_gets(turtle, zoo_text):
    graph = turtle(zoo_text + ':Tern a owl:Class ; rdfs:label "little gull"@en .')
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: ontokit.learn(graph, effort="fast", min_confidence=0.5), range(3)))
    alone = ontokit.learn(graph, effort="fast", min_confidence=0.5)
    assert ("little gull", "gull") in added(alone)
    assert all(set(result.graph) == set(alone.graph) for result in results)


def test_no_thread_waits_for_anothers_reasoner(turtle, zoo_text, monkeypatch):
    flow, held = importlib.import_module("ontokit.pipeline.learn"), {}

    def watch(name):
        step = getattr(flow, name)

        def watched(*arguments, **keywords):
            held[name] = flow._MODELS.locked()
            return step(*arguments, **keywords)

        monkeypatch.setattr(flow, name, watched)

    for name in ("ranker_for", "select", "finish"):
        watch(name)
    ontokit.learn(turtle(zoo_text + ':Tern a owl:Class ; rdfs:label "little gull"@en .'), effort="fast")
    assert held == {"ranker_for": True, "select": False, "finish": False}


def test_names_held_in_memory_are_learned_as_a_file_of_them_is(save, zoo):
    rows = {"types": ["little gull", "seagull"], "taxonomy": [{"parent": "big cat", "child": "lion"}]}
    held, saved = (ontokit.learn(each, extend=zoo, effort="fast") for each in (rows, save("new.json", rows)))
    assert held.suggestions[0].link == (ZOO.LittleGull, RDFS.subClassOf, ZOO.Gull)
    assert held.suggestions == saved.suggestions
    assert set(held.graph) == set(saved.graph)


def test_check_and_enrich_take_a_path(zoo):
    assert ontokit.check(zoo).verdict == "passed"
    enriched = ontokit.enrich(str(zoo), {"gull": "A grey bird."}).graph
    assert str(enriched.value(ZOO.Gull, SKOS.definition)) == "A grey bird."


@pytest.mark.parametrize(("words", "tag"), [((), "it"), (("--language", "en"), None)])
def test_an_ontology_is_read_in_its_own_language(words, tag, cli, save, tmp_path):
    places = save(
        "places.ttl",
        """:A a owl:Class ; rdfs:label "museo"@it . :C a owl:Class ; rdfs:label "sala"@it .
        :B a owl:Class ; rdfs:label "museo civico"@it ; rdfs:subClassOf :A .""",
    )
    names, output = save("new.txt", "museo navale\n"), tmp_path / "out.ttl"
    result = cli("learn", names, "--extend", places, "-o", output, "--effort", "fast", *words)
    graph = ontokit.read(output)
    new = graph.value(None, RDFS.label, Literal("museo navale", lang=tag))
    assert new is not None
    assert tag is None or (new, RDFS.subClassOf, ZOO.A) in graph
    assert "Warning, already in the input: unlinked-class" in result.stdout


def test_evidence_says_only_what_a_curator_would_find():
    names = ["bird", {"name": "gull", "synonyms": ["mew"]}, "gull of the quarry", "spotted gull", "grey mew"]
    result = ontokit.learn({"types": names}, effort="fast")
    evidence = {(one.subject_label, one.object_label): one.evidence for one in result.suggestions}
    assert "WordNet has it as a kind of “bird”" in evidence["gull", "bird"]
    assert "WordNet has “gull” as a kind of “bird”" in evidence["gull of the quarry", "bird"]
    assert "WordNet" not in evidence["spotted gull", "gull"]
    assert "its name ends with “gull”" in evidence["spotted gull", "gull"]
    assert "its name contains “gull”" in evidence["gull of the quarry", "gull"]
    assert "its name contains a synonym of “gull”" in evidence["grey mew", "gull"]
