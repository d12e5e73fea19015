"""Hierarchies as people keep them: each layout gives what was meant, or a message with the row."""

import io
import json

import openpyxl
import pytest
from openpyxl.styles import Alignment
from rdflib import OWL, RDFS, Literal, Namespace

import ontokit
from ontokit.errors import InputError
from ontokit.formats.dataset import Dataset
from ontokit.formats.reading import read_lists
from ontokit.formats.table_rows import read_row_dicts
from ontokit.ontology.names import Kind
from ontokit.ontology.vocabulary import OBO_IN_OWL, OK
from ontokit.progress import showing_progress

TOOLS = {("saw", "tool"), ("hand saw", "saw"), ("hammer", "tool")}


@pytest.fixture
def read(tmp_path):
    def dataset(name, content):
        content = json.dumps(content) if isinstance(content, list | dict) else content
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        found = Dataset()
        with showing_progress():
            read_lists(tmp_path / name, found)
        return found

    return dataset


def edges(dataset):
    return {(row.head, row.tail) for row in dataset.links if row.relation is None}


def workbook(rows, indents=()):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for number, indent in enumerate(indents, 1):
        book.active.cell(number, 1).alignment = Alignment(indent=indent)
    book.save(data)
    return data.getvalue()


def node(name, *children):
    return {"name": name, "children": list(children)}


LAYOUTS = {
    "ids as parents.csv": "id,label,parent\nT,tool,\nT.1,saw,T\nT.1.1,hand saw,T.1\nT.2,hammer,T",
    "ids and names.csv": "id,name,parent\n1,tool,\n2,saw,tool\n3,hand saw,2\n4,hammer,1",
    "pandas.csv": ",id,name,parent_id\n0,1,tool,\n1,2,saw,1.0\n2,3,hand saw,2.0\n3,4,hammer,1.0",
    "database.csv": "id,name,parent id\n3,hand saw,2\n1,tool,0\n2,saw,1\n4,hammer,1",
    "own parent.csv": "Unique ID,Parent ID,Name\n1,1,tool\n2,1,saw\n3,2,hand saw\n4,1,hammer",
    "codes.csv": "code,name,parent code\nA,tool,\nB,saw,A\nC,hand saw,B\nD,hammer,A",
    "categories by id.csv": "category_id,category_name,parent_id\n1,tool,NULL\n"
    "2,saw,1\n3,hand saw,2\n4,hammer,1",
    "numbers.csv": "No.,Title,Parent\n1,tool,\n2,saw,1\n3,hand saw,2\n4,hammer,1",
    "edges by id.csv": "id,child,parent\n1,tool,\n2,saw,1\n3,hand saw,2\n4,hammer,1",
    "query.csv": "class,classLabel,parent,parentLabel\nurn:t,tool\nurn:s,saw,urn:t,tool\n"
    "urn:h,hand saw,urn:s,saw\nurn:m,hammer,urn:t,tool",
    "tall header.csv": "id,Tiers,,,Notes\n,L1,L2,L3\n1,tool,saw,hand saw,x\n2,tool,hammer",
    "headings.txt": "# tool\n## saw\n### hand saw\n## hammer",
    "obo ids.csv": "id,name,is_a\nT:1,tool,\nT:2,saw,T_1\nT:3,hand saw,T:2\nT:4,hammer,T:1",
    "iris.csv": "term,iri,label,subclassof\nTool,urn:t,tool,\nSaw,urn:s,saw,urn:t\n"
    "HandSaw,urn:h,hand saw,Saw\nHammer,urn:m,hammer,urn:t",
    "letter case.csv": "name,parent\ntool,\nsaw,Tool\nhand saw,SAW\nhammer,tool",
    "children.csv": "name,children\ntool,saw|hammer\nsaw,hand saw",
    "full paths.csv": "Superclass,Subclass 1,Subclass 2\ntool,saw,hand saw\ntool,hammer,",
    "subclasses.csv": "Class;Subclass;Sub-subclass\ntool;saw;hand saw\ntool;hammer",
    "reversed.csv": "Tier 3,Tier 2,Tier 1\nhand saw,saw,tool\n,hammer,tool",
    "padded.csv": "L1,L2,L3\ntool,saw,hand saw\ntool,hammer,hammer",
    "gaps from R.csv": "Level 1,Level 2,Level 3\ntool,saw,hand saw\ntool,hammer,NA",
    "ranks.csv": "Family,Genus,Species\ntool,saw,hand saw\ntool,,hammer",
    "categories.csv": "name,Category,Subcategory\nhand saw,tool,saw\nhammer,tool,",
    "staircase.csv": "Level 1,Level 2,Level 3\ntool,,\n,saw,\n,,hand saw\n,hammer,",
    "staircase.txt": "Level 1\tLevel 2\tLevel 3\ntool\n\tsaw\thand saw\n\thammer",
    "bare staircase.csv": "tool;;\n;saw;\n;;hand saw\n;hammer;",
    "depths.csv": "level,label\n0,tool\n1,saw\n2,hand saw\n1,hammer",
    "depths and codes.csv": "level,id,label\n0,T,tool\n1,T.1,saw\n1,T.2,hammer\n2,T.1.1,hand saw",
    "tabs.txt": "tool\n\tsaw\n\t\thand saw\n\thammer",
    "spaces.txt": "  tool\r\n    saw\r\n\r\n      hand saw\r\n    hammer",
    "bullets.txt": "- tool\n  - saw\n    * hand saw\n  - hammer",
    "dashes.txt": "tool\n- saw\n-- hand saw\n- hammer",
    "close dashes.txt": "tool\n-saw\n--hand saw\n-hammer",
    "counted.txt": "1. tool\n   1. saw\n      1. hand saw\n   2. hammer",
    "lettered.txt": "I. tool\n\tA. saw\n\t\t1) hand saw\n\tB. hammer",
    "drawn.txt": "tool\n├── saw\n│   └── hand saw\n└── hammer",
    "numbered.txt": "1. tool\n1.1 saw\n1.1.1 hand saw\n1.2 hammer",
    "indented.csv": "id,name\n7,tool\n8,  saw\n9,    hand saw\n6,  hammer",
    "indented.xlsx": workbook([["name"], ["tool"], ["saw"], ["hand saw"], ["hammer"]], [0, 0, 1, 2, 1]),
    "paths.txt": "# Version 2\n1 - tool\n7 - tool > saw > hand saw\n3 - tool > hammer",
    "slashes.txt": "tool\ntool/saw\ntool/saw/hand saw\ntool/hammer",
    "paths.csv": "path,definition\n/tool/saw/hand saw,Small.\n/tool/hammer,",
    "paths of ids.csv": "id,name,path\n1,tool,1\n2,saw,1/2\n3,hand saw,1/2/3\n4,hammer,1/4",
    "paths as parents.csv": "name,parent\ntool,\nsaw,tool\nhand saw,tool > saw\nhammer,tool",
    "nested.json": node("tool", node("saw", {"label": "hand saw", "type": "leaf"}), "hammer"),
    "nested in types.json": {"types": [node("tool", node("saw", "hand saw"), node("hammer"))]},
    "keyed.json": {"tool": {"saw": ["hand saw"], "hammer": {}}},
    "adjacency.json": {"tool": ["saw", "hammer"], "saw": ["hand saw"]},
    "ids.jsonl": '{"id": 1, "name": "tool"}\n{"id": 2, "name": "saw", "parent_id": 1}\n'
    '{"name": "hand saw", "parent": 2}\n{"name": "hammer", "parentId": "1"}',
    "robot.tsv": "Ontology ID\tEditor's name\tUnder\nID\tA rdfs:label\tSC % SPLIT=,\tnote\n"
    "T:1\ttool\nT:2\tsaw\tT:1\nT:3\thand saw\t'saw'\nT:4\thammer\ttool",
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_hierarchy(read, name):
    dataset = read(name, LAYOUTS[name])
    assert edges(dataset) == TOOLS
    assert len(dataset.links) == len(TOOLS)
    assert [row.name for row in dataset.classes] == ["tool"]
    assert not dataset.terms


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "age > 65\nage > 18\nBMI > 30"),
        ("a.txt", "m\nm/s\nkg\nkg/m"),
        ("a.txt", "1.5 T scanner\n3 T scanner"),
        ("a.txt", "- strand\n+ strand"),
        ("a.txt", "a\n  b\nc\nd\ne\nf"),
        ("a.txt", "a\n b"),
        ("a.txt", "suffix\n-ase\n-ose"),
        ("a.csv", "name,definition\nID,A card\nvisa,A stamp"),
        ("a.csv", "name,depth\nshelf,200\nabyss,4000"),
        ("a.csv", "name,level\nsaw,2\nhammer,1"),
        ("a.csv", "name,path\nsaw,img/1.png\nhammer,img/2.png"),
        ("a.csv", "depth\npath\ncreator"),
        ("a.csv", "path\nroad\nlane"),
    ],
)
def test_names_that_only_look_like_a_hierarchy_stay_as_they_are(read, name, content):
    lines = content.split("\n")[content.startswith("name,") :]
    dataset = read(name, content)
    assert [row.name for row in dataset.classes] == [line.split(",")[0].strip() for line in lines]
    assert not dataset.links


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,label,parent id\n1,saw,\n2,drill,\n3,part,1\n4,part,2\n5,blade,3\n6,bit,4"),
        (
            "a.csv",
            "id,label,parent,parent id\n1,saw\n2,drill\n3,part,saw,1\n4,part,drill\n"
            "5,blade,part,3\n6,bit,part,4",
        ),
        ("a.csv", "Level 1,Level 2,Level 3\nsaw,part,blade\ndrill,part,bit"),
        ("a.txt", "saw\n  part\n    blade\ndrill\n  part\n    bit"),
        ("a.json", [node("saw", node("part", "blade")), node("drill", node("part", "bit"))]),
    ],
)
def test_namesakes_stay_apart(read, capsys, name, content):
    dataset = read(name, content)
    parents = dict(edges(dataset))
    assert (parents[parents["blade"]], parents[parents["bit"]]) == ("saw", "drill")
    assert {dataset.details[Kind.CLASS, parents[name]].label for name in ("blade", "bit")} == {"part"}
    assert "'part' is read as 2 classes" in capsys.readouterr().err


def test_one_id_in_two_places_is_one_class_with_two_parents(read):
    dataset = read("a.csv", "id,Level 1,Level 2\n1,fruit,tomato\n1,vegetable,tomato")
    assert edges(dataset) == {("tomato", "fruit"), ("tomato", "vegetable")}


def test_a_name_beside_no_level_is_placed_only_where_blanks_stand_for_the_cell_above(read):
    assert ("rasp", "file") in edges(read("a.csv", "Category,Subcategory,Name\ntool,file,nail file\n,,rasp"))
    assert "rasp" not in dict(edges(read("a.csv", "Name,Category,Subcategory\nnail file,tool,file\nrasp,,")))
    assert edges(read("a.csv", "Class,Subclass\ntool,saw\n,hammer")) == {("saw", "tool"), ("hammer", "tool")}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,name,parent id\n2,plant,\n2,fungus,\n3,fern,2", r"row 4: .*2 classes \(row 2; row 3\)"),
        ("a.csv", "id,name,parent\n1,file,\n2,file,\n3,rasp,file", "row 4: has 'file', which could mean 2"),
        ("a.csv", "id,name,parent\n1,a,\n2,b,1\n3,c,9", "row 4: has the parent id 9, which no row has"),
        ("a.csv", "id,name,parent,parent id\n1,a\n2,b\n3,c,a,2", "row 4: .* 'a', but the parent id 2"),
        ("a.csv", "Level 1,Level 2,Level 3\ntool\n,,hand saw", "row 3: has 'hand saw' at level 3"),
        ("a.csv", "level,name\n1,a\n2,b\n4,c", "row 4: is at level 4, directly after"),
        ("a.csv", "level,name\n1,a\n1,b\n2,c\n2,d", "sorted by level"),
        ("a.txt", "a\n    b\n  c", "line 3: lines up with no row"),
        ("a.tsv", 'name\tparent\nfirn\tsnow\npowder\t"\nslush\t"', "row 3: .* takes in the rows below"),
        ("a.csv", 'name,parent\nfirn,snow\npowder,"\nslush,"', "row 3: .* takes in the rows below"),
        ("a.tsv", 'name\tdefinition\nfirn\t"Old snow\nfloe\tWider than 20"', "row 2: .* takes in the rows"),
        ("a.csv", 'name,parent\nfirn,snow\npowder,""""', "row 3: holds a ditto mark"),
        ("a.xlsx", workbook([["name", "parent"], ["snow"], ["firn", "=A2"]]), "row 3: holds a formula"),
        ("a.csv", "name,parent\nfirn,'old snow' or ice", "row 2: has the class expression"),
        ("a.tsv", "ID\tLABEL\tSC %\nT:1\ta\tT:2 some (T:3 and T:4)", "row 2: has the class expression"),
        ("a.tsv", "ID\tLABEL\tSC %\nT:1\ta\tT:2 some T:3 some T:4", "row 2: has the class expression"),
        ("a.tsv", "ID\tLABEL\tSC %\nT:1\ta\tnot T:2", "row 2: has the class expression"),
        ("a.tsv", "ID\tLABEL\tSC %\nT:1\ta\t(saw or hammer)", "row 2: has the class expression"),
        ("a.json", {"saw": ["tool"], "hammer": ["tool"]}, "no tree of names"),
        ("a.json", {"data": [{"name": "saw"}]}, "no tree of names"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "",
)
def test_what_is_in_doubt_is_refused_with_its_row(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_categories_do_not_make_classes_of_documents_or_terms(read):
    assert read("a.csv", "id,text,category,subcategory\n1,Ice floats.,a,b").documents[0].text == "Ice floats."
    assert read("a.csv", "name,type,category,subcategory\nRoss,shelf,a,b").terms[0].types == ("shelf",)


def test_a_formula_in_an_unread_column_does_no_harm(read):
    assert edges(read("a.xlsx", workbook([["name", "parent", "size"], ["firn", "snow", "=LEN(A2)"]])))


def test_a_template_is_read_by_its_instructions(read, capsys):
    header = "Id,Label,German,Text,Why,Kind,Parent,Whole,Same,Broad,Editor"
    instructions = "ID,LABEL,AL rdfs:label@de,A IAO:0000115,>A oboInOwl:hasDbXref SPLIT=|,TYPE,SC %,"
    instructions += "SC 'part of' some %,EC %,A oboInOwl:hasBroadSynonym,A term editor"
    rows = [
        "T:1,tooth,Zahn,It cuts.,PMID:1|PMID:2,owl:Class,'saw part' and (T:9 some steel),saw,x,edge,A. N.",
        "T:9,made of,,,,owl:ObjectProperty",
    ]
    dataset = read("a.csv", "\n".join([header, instructions, *rows]))
    assert {row[:3] for row in dataset.links} == {
        ("tooth", None, "saw part"),
        ("tooth", "T:9", "steel"),
        ("tooth", "part of", "saw"),
    }
    details = dataset.details[Kind.CLASS, "tooth"]
    assert dataset.definitions == {(Kind.CLASS, "tooth"): ["It cuts."]}
    assert (details.definition_sources, details.creators) == (["PMID:1", "PMID:2"], ["A. N."])
    assert details.scoped_synonyms == [("broad", "edge")]
    said = capsys.readouterr().err
    assert "ignored the columns 'Same'" in said and "row 4: skipped, as it declares a property" in said


def test_a_template_row_without_a_label_adds_to_the_entity_with_its_id(read):
    instructions = "ID,LABEL,A http://www.geneontology.org/formats/oboInOwl#hasExactSynonym"
    dataset = read("a.csv", f"a,b,c\n{instructions}\nT:1,\\-ase,x\nT:1,,y\nT:2,,z")
    assert dataset.synonyms == {(Kind.CLASS, "-ase"): ["x", "y"], (Kind.CLASS, "T:2"): ["z"]}
    assert dataset.details[Kind.CLASS, "T:2"].is_reference


def test_a_curators_columns_reach_the_dataset(read):
    header = "id,name,Definition,Def xref,exact synonym,has_related_synonym,Synonyms (narrow),Namespace,"
    table = header + "Created by,part of\nT1,saw\nT2,tooth,It cuts.,PMID:1; PMID:2,a,b|c,d,tools,me,T1|rasp"
    dataset = read("a.csv", table)
    details = dataset.details[Kind.CLASS, "tooth"]
    assert dataset.synonyms == {(Kind.CLASS, "tooth"): ["a"]}
    assert details.scoped_synonyms == [("narrow", "d"), ("related", "b"), ("related", "c")]
    assert details.definition_sources == ["PMID:1", "PMID:2"]
    assert (details.namespace, details.creators) == ("tools", ["me"])
    assert details.columns == {"part of": ["saw", "rasp"]}


def test_row_dicts_are_read_like_a_table():
    nan = float("nan")
    rows = [
        {"ID": 1, "Label": "tool", "Parent ID": nan, "Synonyms": None},
        {"ID": 2, "Label": " saw ", "Parent ID": 1.0, "Synonyms": ["a; b", "c"]},
    ]
    dataset = read_row_dicts(rows, "the rows")
    assert edges(dataset) == {("saw", "tool")}
    assert dataset.synonyms == {(Kind.CLASS, "saw"): ["a; b", "c"]}
    with pytest.raises(InputError, match="the rows, row 2: has no 'name'"):
        read_row_dicts([{"name": "a"}, {"name": nan, "parent": "a"}], "the rows")
    with pytest.raises(InputError, match="no column of names among 'colour'"):
        read_row_dicts([{"colour": "red"}], "the rows")


OBO = Namespace("http://purl.obolibrary.org/obo/")
ONTOLOGY = """format-version: 1.2
ontology: tl

[Term]
id: TL:0000001
name: tool

[Term]
id: TL:0000002
name: saw
alt_id: TL:0000007
is_a: TL:0000001

[Typedef]
id: TL:0000050
name: part of
"""


@pytest.fixture
def grown(tmp_path):
    def learn(table):
        (tmp_path / "tl.obo").write_text(ONTOLOGY)
        (tmp_path / "new.csv").write_text(table)
        return ontokit.learn(tmp_path / "new.csv", extend=tmp_path / "tl.obo", effort="fast").graph

    return learn


@pytest.mark.parametrize(
    "table",
    [
        "id,label,parent,part of\nTL:0000100,blade,tool,saw",
        "id,Level 1,Level 2,Part of\nTL:0000100,tool,blade,TL:0000002",
        "Ontology ID,Name,Under\nID,LABEL,SC %\nTL:0000100,blade,'tool' and (TL:0000050 some TL:0000002)",
        "id,label,parent,part of\nTL:0000100,blade,TL:0000001 ! tool,saw (TL:0000002)",
        "id,label,parent,part of\nTL:0000100,blade,tool [TL_0000001],TL:0000002 (saw)",
        "term,iri,label,parent id,part_of\nBlade,TL:0000100,blade,TL_0000001,saw",
    ],
)
def test_a_row_grows_an_ontology_alike_in_each_layout(grown, table):
    graph = grown(table)
    assert str(graph.value(OBO.TL_0000100, RDFS.label)) == "blade"
    [restriction] = set(graph.objects(OBO.TL_0000100, RDFS.subClassOf)) - {OBO.TL_0000001}
    assert (OBO.TL_0000100, RDFS.subClassOf, OBO.TL_0000001) in graph
    assert graph.value(restriction, OWL.onProperty) == OBO.TL_0000050
    assert graph.value(restriction, OWL.someValuesFrom) == OBO.TL_0000002


def test_a_restriction_in_a_template_asks_for_no_more_of_them(grown):
    rows = "TL:0000010,band saw,saw\nTL:0000011,fret saw,saw and ('part of' some tool)"
    graph = grown(f"ID,LABEL,SC %\n{rows}")
    assert len(set(graph.subjects(OWL.onProperty))) == 1
    assert not any(graph.subjects(OK.confidence))


@pytest.mark.parametrize("parent", ["TL:0000009", "XY:0000009", "TL:0000059 some saw", "saw (TL:0000009)"])
def test_an_id_that_the_ontology_lacks_stops_the_run_at_its_row(grown, parent):
    with pytest.raises(InputError, match=r"new.csv, row 2: .*has that id"):
        grown(f"name,parent\nblade,{parent}")


def test_an_id_and_a_label_that_disagree_stop_the_run(grown):
    with pytest.raises(InputError, match=r"row 2: .*but that id is 'tool'"):
        grown("name,parent\nblade,TL:0000001 ! saw")


@pytest.mark.parametrize("parent", ["saw or tool", "not saw", "saw and tool"])
def test_a_parent_that_joins_classes_becomes_no_class(grown, parent):
    with pytest.raises(InputError, match=r"row 2: .*an expression of classes"):
        grown(f"ID,LABEL,SC %\nTL:0000100,blade,{parent}")


def test_a_template_tells_a_name_with_and_from_an_expression_by_its_brackets(read):
    dataset = read("a.csv", "ID,LABEL,SC %\nT:1,a,head and neck\nT:2,b,(saw and tool)")
    assert edges(dataset) == {("a", "head and neck"), ("b", "saw"), ("b", "tool")}


def test_an_alternative_id_means_the_class_that_has_it(grown):
    assert (OBO.TL_0000100, RDFS.subClassOf, OBO.TL_0000002) in grown(
        "id,name,parent\nTL:0000100,a,TL:0000007"
    )


def test_cross_references_are_several_and_a_comment_is_one_text(grown):
    graph = grown("id,name,parent,Xrefs,rdfs:comment\nTL:0000100,blade,tool,WP:1; WP:2,Sharp; keep dry.")
    assert set(map(str, graph.objects(OBO.TL_0000100, OBO_IN_OWL.hasDbXref))) == {"WP:1", "WP:2"}
    assert list(map(str, graph.objects(OBO.TL_0000100, RDFS.comment))) == ["Sharp; keep dry."]


def test_initials_in_an_outline_are_no_counters(read):
    assert edges(read("a.txt", "E. coli\n  E. coli K-12")) == {("E. coli K-12", "E. coli")}


def test_names_that_may_be_paths_are_pointed_out(read, capsys):
    assert not read("a.txt", "tool/saw/hand saw\ntool/hammer").links
    assert "the names with '/' are read whole" in capsys.readouterr().err


def test_a_name_that_is_an_iri_stays_that_iri(tmp_path):
    (tmp_path / "a.csv").write_text(f"Term,Parent\n{OBO.Hand_Saw},{OBO.Saw}")
    graph = ontokit.read(tmp_path / "a.csv")
    assert (OBO.Hand_Saw, RDFS.subClassOf, OBO.Saw) in graph
    assert (OBO.Hand_Saw, RDFS.label, Literal("Hand Saw")) in graph
