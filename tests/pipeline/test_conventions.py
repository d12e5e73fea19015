"""From names to a grown ontology that keeps its own ids and conventions."""

import shutil

import pytest
from rdflib import OWL, RDF, RDFS, SKOS, Literal, Namespace

import ontokit
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL, SKOS_XL
from ontokit.pipeline.id_ranges import id_range_for

ZOO = Namespace("https://example.org/zoo#")
ISO = Namespace("http://purl.org/iso25964/skos-thes#")
PERSON = "https://example.org/people/editor-2"


@pytest.fixture
def tools(root, tmp_path):
    return shutil.copytree(root / "examples" / "tools", tmp_path / "tools") / "tools-edit.obo"


def grown(names, ontology, **settings):
    return ontokit.learn(names, extend=ontology, effort="fast", **settings)


def test_new_terms_look_like_their_neighbours(cli, tools):
    options = ["--id-range", "Editor-2", "--creator", PERSON, "--effort", "fast"]
    run = cli("learn", tools.with_name("new-tools.csv"), "--extend", tools, "-o", tools, *options)
    assert run.exit_code == 0, run.output
    graph = ontokit.read(tools)
    assert {
        (RDFS.label, Literal("band saw")),
        (RDFS.subClassOf, OBO.TOOLS_0000002),
        (OBO_IN_OWL.id, Literal("TOOLS:0002001")),
        (OBO_IN_OWL.hasOBONamespace, Literal("workshop")),
        (OBO_IN_OWL.created_by, Literal(PERSON)),
        (OBO_IN_OWL.hasBroadSynonym, Literal("power saw")),
    } <= set(graph.predicate_objects(OBO.TOOLS_0002001))
    assert 'def: "A saw whose blade is an endless loop." [Wikipedia:Bandsaw]' in tools.read_text("utf-8")


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (None, r"tools-idranges.owl shares out .* editor-1 \(1-1999\); editor-2 \(2000-2999\)"),
        ("editor-3", "neither LOW-HIGH nor an owner in tools-idranges.owl. The owners are: editor-1"),
        ("1-4", "the id range 1-4 has too few free numbers"),
        ("9-5", "ends before it starts"),
    ],
)
def test_no_id_is_handed_out_without_a_range_that_has_one(tools, choice, message):
    with pytest.raises(ontokit.InputError, match=message):
        grown(["band saw", "hacksaw"], tools, id_range=choice)


def test_no_range_is_needed_where_no_id_is_or_the_ranges_are_anothers(tools):
    assert not grown(["hand saw"], tools).new_entities
    other = tools.with_name("zoo.obo")
    other.write_text(tools.read_text("utf-8").replace("TOOLS", "ZOO").replace("y: tools", "y: zoo"), "utf-8")
    assert grown(["band saw"], other).new_entities == [OBO.ZOO_0002001]


def test_a_broken_file_of_ranges_stops_all_but_a_range_of_numbers(tools):
    tools.with_name("tools-idranges.owl").write_text("Ontology: <urn:x>\nDatatype: ???", "utf-8")
    with pytest.raises(ontokit.InputError, match=r"tools-idranges\.owl.*Give the numbers"):
        grown(["band saw"], tools)
    assert id_range_for(tools, "TOOLS:0000050 – TOOLS:0000059").spans == (range(50, 60),)


def test_the_prefix_follows_a_learned_parent(turtle):
    branches = {"data_0001": "image", "data_0002": "report", "data_0003": "table", "format_0004": "format"}
    text = "".join(f':{local} a owl:Class ; rdfs:label "{name}" .' for local, name in branches.items())
    text += ':format_0005 a owl:Class ; rdfs:label "binary format" ; rdfs:subClassOf :format_0004 .'
    names, ontology = ["compressed binary format"], turtle(text)
    result = grown(names, ontology, min_confidence=0.3)
    assert result.new_entities == [ZOO.format_0006]
    assert (ZOO.format_0006, RDFS.subClassOf, ZOO.format_0005) in result.graph
    assert {suggestion.subject for suggestion in result.suggestions} == {ZOO.format_0006}
    assert not [triple for triple in result.graph if ZOO.data_0006 in triple]
    decided = grown(names, ontology, decisions=[ontokit.Decision(result.suggestions[0], True)])
    assert (ZOO.format_0006, RDFS.subClassOf, ZOO.format_0005) in decided.graph


def test_nothing_is_placed_under_an_obsolete_class(turtle):
    ontology = turtle("""
        :Tool a owl:Class . :Saw a owl:Class ; rdfs:subClassOf :Tool .
        :Clamp a owl:Class ; owl:deprecated "Duplicate entry" .
        :Chisel a owl:Class ; rdfs:subClassOf oio:ObsoleteClass . oio:ObsoleteClass a owl:Class .""")
    result = grown(["bar clamp", "wood chisel"], ontology, min_confidence=0)
    assert {ZOO.Tool} <= {s.object for s in result.suggestions} <= {ZOO.Tool, ZOO.Saw, *result.new_entities}


def test_links_from_obsolete_names_are_still_learned():
    rows = [
        {"head": f"obsolete {n}", "relation": "term replaced by", "tail": n} for n in ("saw", "axe", "file")
    ]
    result = ontokit.learn(["obsolete rake", "rake", "spade"], train=rows, effort="fast", min_confidence=0.1)
    best = max((s for s in result.suggestions if s.predicate == OBO.IAO_0100001), key=lambda s: s.confidence)
    assert (best.subject_label, best.object_label) == ("obsolete rake", "rake")


@pytest.mark.parametrize(
    ("link", "restated"),
    [
        (f":bird <{ISO.broaderGeneric}> :animal", (ZOO.seaBird, ISO.broaderGeneric, ZOO.bird)),
        (":bird skos:broader :animal . :animal skos:narrower :bird", (ZOO.bird, SKOS.narrower, ZOO.seaBird)),
    ],
)
def test_a_link_is_stated_in_each_way_that_the_vocabulary_has(turtle, link, restated):
    concepts = "".join(f':{name} a skos:Concept ; skos:prefLabel "{name}" .' for name in ("bird", "animal"))
    result = grown(["sea bird"], turtle(f"{concepts} {link} ."), min_confidence=0.3)
    both = {(ZOO.seaBird, SKOS.broader, ZOO.bird), restated}
    assert both <= set(result.graph)
    rejected = ontokit.apply(result.graph, [ontokit.Decision(result.suggestions[0], False)])
    assert both.isdisjoint(rejected.graph)
    accepted = ontokit.apply(rejected.graph, [ontokit.Decision(result.suggestions[0], True)])
    assert both <= set(accepted.graph)


def test_skos_xl_keeps_its_own_kinds_of_property(turtle):
    vocabulary = turtle(f"""@prefix xl: <{SKOS_XL}> .
        xl:prefLabel a owl:ObjectProperty . xl:literalForm a owl:DatatypeProperty .
        :c_1 a skos:Concept ; xl:prefLabel :l_1 . :l_1 a xl:Label ; xl:literalForm "bird"@en .""")
    graph = grown([{"name": "auk", "parent": "bird"}], vocabulary).graph
    assert graph.value(graph.value(ZOO.c_2, SKOS_XL.prefLabel), SKOS_XL.literalForm) == Literal(
        "auk", lang="en"
    )
    assert (ZOO.c_2, SKOS.broader, ZOO.c_1) in graph
    assert set(graph.objects(SKOS_XL.literalForm, RDF.type)) == {OWL.DatatypeProperty}
