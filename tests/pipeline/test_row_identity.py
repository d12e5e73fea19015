"""A row reaches the entity that it means, with all that it says, or the run stops."""

import pytest
from rdflib import DCTERMS, OWL, RDFS, SKOS, Literal, Namespace, URIRef

import ontokit
from ontokit.ontology.axioms import Axiom, Form, Link
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL

ZOO = Namespace("https://example.org/zoo#")
SEALS = """:Emblem a owl:Class . :Seal1 a owl:Class ; rdfs:label "seal"@en ; rdfs:subClassOf :Animal .
    :Seal2 a owl:Class ; rdfs:label "seal"@en ; rdfs:subClassOf :Emblem ."""
NAMESAKES = "id,label,parent id\n1,saw,\n2,drill,\n3,parts,1\n4,parts,2\n5,blade,3\n6,bit,4\n"
TOOLS = """format-version: 1.2
ontology: tl
default-namespace: tools

[Term]
id: TL:0000001
name: tool

[Term]
id: TL:0000002
name: saw
is_a: TL:0000001

[Typedef]
id: TL:0000050
name: part of
"""


@pytest.fixture
def tools(save):
    return save("tl.obo", TOOLS)


def parents(graph, label):
    (child,) = (node for node, text in graph.subject_objects(RDFS.label) if str(text) == label)
    return {parent for parent in graph.objects(child, RDFS.subClassOf) if isinstance(parent, URIRef)}


@pytest.mark.parametrize(
    "rows", ["name,parent\ngrey seal,seal", "term,type\nSam,Seal", "name,parent\nseal,gull"]
)
def test_a_link_to_a_name_of_two_classes_stops_the_run(rows, merged, save, turtle, zoo_text):
    with pytest.raises(
        ontokit.InputError, match=r"new.csv, row 2: '.eal' could mean <.*Seal1> and <.*Seal2>"
    ):
        merged(save("new.csv", rows), extend=turtle(zoo_text + SEALS))


@pytest.mark.parametrize("column", ["parent", "parent id"])
@pytest.mark.parametrize("cell", ["Seal2", ":Seal2", str(ZOO.Seal2)])
def test_a_parent_may_be_an_id_in_any_form(column, cell, merged, save, turtle, zoo_text):
    run = merged(save("new.csv", f"name,{column}\nwax seal,{cell}"), extend=turtle(zoo_text + SEALS))
    assert (list(run.new), parents(run.graph, "wax seal")) == (["wax seal"], {ZOO.Seal2})


@pytest.mark.parametrize("cell", ["Seal3", str(ZOO.Seal3), "XY:0000001"])
def test_a_parent_id_that_leads_nowhere_stops_the_run(cell, merged, save, zoo):
    with pytest.raises(ontokit.InputError, match=r"new.csv, row 2: names .* no class has that id"):
        merged(save("new.csv", f"name,parent id\nwax seal,{cell}"), extend=zoo)


@pytest.mark.parametrize("way", ["file", "graph", "converted"])
def test_namesakes_stay_two_classes(way, merged, save, tmp_path):
    source = save("dup.csv", NAMESAKES)
    if way == "converted":
        ontokit.convert(source, tmp_path / "dup.owl")
        source = tmp_path / "dup.owl"
    graph = merged(ontokit.read(source) if way == "graph" else source).graph
    for leaf, top in (("blade", "saw"), ("bit", "drill")):
        (middle,) = parents(graph, leaf)
        above = [str(graph.value(parent, RDFS.label)) for parent in graph.objects(middle, RDFS.subClassOf)]
        assert (str(graph.value(middle, RDFS.label)), above) == ("parts", [top])


def test_rows_that_would_lose_an_identity_are_not_written_unasked(save, tmp_path):
    with pytest.raises(ontokit.OutputError, match="1 shared label"):
        ontokit.convert(save("dup.csv", NAMESAKES), tmp_path / "dup.json")


@pytest.mark.parametrize("read", [str, ontokit.read])
def test_a_name_that_is_an_iri_is_that_entity(read, merged, save, zoo):
    table = save("new.csv", f"name,parent\nhttp://example.org/o#Little_Gull,{ZOO.Gull}\n{ZOO.Tiger},\n")
    run = merged(read(table), extend=zoo)
    assert run.new == {"Little Gull": URIRef("http://example.org/o#Little_Gull")}
    assert parents(run.graph, "Little Gull") == {ZOO.Gull}


def test_a_templates_id_is_the_entitys_and_is_not_recorded_again(merged, save, tools):
    template = "ontology ID\tlabel\tparent class\nID\tLABEL\tSC %\nTL:0000500\tband saw\tsaw\n"
    run = merged(save("new.tsv", template), extend=tools)
    assert run.new == {"band saw": OBO.TL_0000500}
    assert (None, ontokit.OK.rowId, None) not in run.graph
    with pytest.raises(ontokit.InputError, match="row 3: 'band saw' has the id TL:0000002, which is in use"):
        merged(save("taken.tsv", template.replace("0500", "0002")), extend=tools)


def test_a_curators_columns_reach_the_ontology(save, tools, capsys):
    table = (
        "id,name,parent,definition,definition source,broad synonym,namespace,creator,part of,notes\n"
        "a,blade,tool,A strip.,PMID:1,edge,parts,https://orcid.org/0,saw,private\n"
        "b,tooth,tool,,,,,,a|TL:0000002,\n"
    )
    with ontokit.showing_progress():
        result = ontokit.learn(save("new.csv", table), extend=tools, effort="fast")
    graph, blade, tooth = result.graph, OBO.TL_0000051, OBO.TL_0000052
    assert {
        (OBO.IAO_0000115, Literal("A strip.")),
        (OBO_IN_OWL.hasBroadSynonym, Literal("edge")),
        (DCTERMS.creator, URIRef("https://orcid.org/0")),
    } <= set(graph.predicate_objects(blade))
    assert graph.value(
        graph.value(None, OWL.annotatedTarget, Literal("A strip.")), OBO_IN_OWL.hasDbXref
    ) == Literal("PMID:1")
    namespaces = [list(map(str, graph.objects(node, OBO_IN_OWL.hasOBONamespace))) for node in (blade, tooth)]
    assert namespaces == [["parts"], ["tools"]]
    for part, whole in ((blade, OBO.TL_0000002), (tooth, blade), (tooth, OBO.TL_0000002)):
        assert set(Axiom(Link(part, OBO.TL_0000050, whole), Form.SOME).triples()) <= set(graph)
    assert result.tasks == ["taxonomy"]
    assert "ignored the columns 'notes'" in capsys.readouterr().err
    assert (None, None, Literal("private")) not in graph


def test_an_unknown_name_in_a_relations_column_is_pointed_out_and_an_unknown_id_refused(merged, save, tools):
    run = merged(save("new.csv", "name,parent,part of\nblade,tool,saws\n"), extend=tools)
    assert run.merged.notes == [
        "Named in a relation's column, but new to the ontology: saws (did you mean saw?)"
    ]
    with pytest.raises(ontokit.InputError, match="row 2: names XY:0000001, but no class has that id"):
        merged(save("new.csv", "name,parent,part of\nblade,tool,XY:0000001\n"), extend=tools)


def test_an_id_follows_the_branch_that_its_name_lands_in(turtle):
    classes = [("data_0001", "data"), ("data_0002", "image"), ("data_0003", "report")]
    classes += [("format_0004", "format"), ("format_0005", "archive format")]
    text = "".join(f':{iri} a owl:Class ; rdfs:label "{label}" .' for iri, label in classes)
    text += ":data_0002 rdfs:subClassOf :data_0001 . :data_0003 rdfs:subClassOf :data_0001 ."
    text += "<https://example.org/zoo> a owl:Ontology . :format_0005 rdfs:subClassOf :format_0004 ."
    result = ontokit.learn(["zip archive format"], extend=turtle(text), effort="fast")
    assert result.new_entities == [result.suggestions[0].subject] == [ZOO.format_0006]
    assert not any(ZOO.data_0006 in triple for triple in result.graph)


def test_a_list_as_a_graph_keeps_its_order_and_what_was_added_to_it(merged, save, tools):
    names = ontokit.read(save("new.txt", "rasp\nawl\n"))
    names += ontokit.enrich(names, {"awl": "A spike."}).graph
    names.add((names.value(None, RDFS.label, Literal("rasp")), SKOS.note, Literal("Coarse.", lang="en")))
    run = merged(names, extend=tools)
    assert run.new == {"rasp": OBO.TL_0000051, "awl": OBO.TL_0000052}
    assert (OBO.TL_0000051, SKOS.note, Literal("Coarse.", lang="en")) in run.graph
    credit = run.graph.value(None, ontokit.OK.sourceName, next(names.objects(None, ontokit.OK.sourceName)))
    assert run.graph.value(credit, OWL.annotatedSource) == OBO.TL_0000052
    assert run.graph.value(credit, OWL.annotatedProperty) == OBO.IAO_0000115


def test_an_entity_keeps_its_own_definition(merged, save, turtle, zoo_text):
    table = save("new.csv", "name,definition\ngull,A thief.\ntiger,A cat.\n")
    run = merged(table, extend=turtle(zoo_text + ':Gull skos:definition "A bird."@en .'))
    assert {(node, str(text)) for node, text in run.graph.subject_objects(SKOS.definition)} == {
        (ZOO.Gull, "A bird."),
        (ZOO.Tiger, "A cat."),
    }
    assert run.merged.notes[-1] == "Kept the ontology's own definition or namespace, not the row's: gull"
