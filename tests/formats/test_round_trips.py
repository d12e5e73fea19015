"""Rows to RDF and back."""

import difflib
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, RDF, RDFS, Literal, Namespace

import ontokit
from ontokit.errors import OutputError
from ontokit.formats.from_graph import dataset_in
from ontokit.formats.list_graph import is_made_from_names
from ontokit.ontology.names import Kind
from ontokit.ontology.vocabulary import OK

SYNTAXES = [".owl", ".ttl", ".nt", ".jsonld"]
BASE = Namespace("https://example.org/input#")
ODD = [
    "m2·kg·s-2",
    "H₂O <ice> & 100%",
    "a/b\\c",
    "bell\x07",
    "bell␇",
    "\0",
    "a\r\nb",
    " Mg",
    "Mg",
    "mg",
    "\ud800",
]
EVERYTHING = {
    "terms": [
        {"id": "T1", "term": "ice", "types": ["solid", "ice"]},
        {"id": "T2", "term": "ice"},
        {"id": "T\x01", "term": "ice"},
        {"id": 4, "term": "Ross", "types": ["shelf"], "definition": "A\x0cshelf.", "synonyms": ["RIS"]},
        {"term": "Amery"},
        {"term": "Amery"},
        {"term": "Larsen", "types": []},
        *({"term": name, "types": [name]} for name in ODD),
    ],
    "types": ["ice", "ice", "firn", *ODD],
    "taxonomy": [
        {"ID": "a", "parent": "ice", "child": "firn"},
        {"ID": "b", "parent": "ice", "child": "firn"},
        {"parent": "firn", "child": "ice"},
        {"parent": "firn", "child": "ice"},
        {"ID": "c", "parent": "ice", "child": "ice"},
    ],
    "relations": [
        {"ID": f"{relation}{head}{tail}", "head": head, "tail": tail, "relation": relation}
        for relation in (
            "part of",
            "42",
            "\x02",
            "seeAlso",
            "consider",
            "sameAs",
            "Disjoint with",
            "equivalentClass",
        )
        for head, tail in (
            ("firn", "shelf"),
            ("firn", "firn"),
            ("Ross", "Amery"),
            ("solid", "Larsen"),
            ("Mg", "x"),
        )
    ],
    "documents": [
        {"id": "d", "title": "Ice", "text": "Page\x0ctwo"},
        {"id": "d", "text": "Other"},
        {"text": "x"},
    ],
}


def counted(value):
    """The rows, whatever their order."""
    if isinstance(value, dict):
        return {key: counted(rows) for key, rows in value.items()}
    return Counter(json.dumps(row, sort_keys=True) for row in value)


def rows_in(path):
    text = path.read_text("utf-8")
    if path.suffix == ".txt":
        return Counter(text.split("\n")[:-1] if text else [])
    if path.suffix == ".jsonl":
        return counted(json.loads(line) for line in text.replace('}{"id"', '}\n{"id"').split("\n") if line)
    return counted(json.loads(text))


def files_in(folder):
    files = (path for path in folder.rglob("*.*") if path.name != "terms2docs.json")
    return {path.relative_to(folder): rows_in(path) for path in files}


def there_and_back(value, folder, syntax):
    (folder / "input.json").write_text(json.dumps(value))
    ontokit.convert(folder / "input.json", folder / f"graph{syntax}")
    ontokit.convert(folder / f"graph{syntax}", folder / "back.json")
    return rows_in(folder / "back.json")


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_every_kind_of_row_comes_back(tmp_path, syntax):
    assert there_and_back(EVERYTHING, tmp_path, syntax) == counted(EVERYTHING)


def test_any_name_and_any_loop_gives_owl_2_dl(tmp_path, owlapi_findings):
    (tmp_path / "input.json").write_text(json.dumps(EVERYTHING))
    files = [tmp_path / f"graph{syntax}" for syntax in SYNTAXES]
    for file in files:
        ontokit.convert(tmp_path / "input.json", file)
    assert owlapi_findings(*files) == [[]] * len(files)


names = st.sampled_from(["a", "b", "A", "a b", "a_b"]) | st.text(min_size=1, max_size=5).filter(str.strip)
ids = st.sampled_from(["1", "x", 1, 20])
relations = st.sampled_from(["part of", "sameAs", "owl:disjointWith", "disjointWith", "seeAlso"])
row_files = st.one_of(
    st.lists(st.fixed_dictionaries(required, optional=optional), min_size=1, max_size=8)
    for required, optional in (
        ({"term": names}, {"id": ids, "types": st.lists(names, max_size=3)}),
        ({"parent": names, "child": names}, {"ID": ids}),
        ({"head": names, "relation": relations, "tail": names}, {"ID": ids}),
        ({"text": names}, {"id": ids, "title": names}),
    )
)


@given(rows=row_files, syntax=st.sampled_from(SYNTAXES))
def test_a_row_file_comes_back(tmp_path, rows, syntax):
    assert there_and_back(rows, tmp_path, syntax) == counted(rows)


@pytest.mark.parametrize(
    "value",
    [
        {"taxonomy": [{"parent": "a", "child": "b"}]},
        {"terms": [], "types": ["b"]},
        {"terms": ["a"], "types": ["a"]},
        {"types": ["a"], "relations": ["part of"]},
        ["a", "b"],
    ],
)
def test_the_shape_of_the_json_comes_back(tmp_path, value):
    assert there_and_back(value, tmp_path, ".ttl") == counted(value)


@pytest.mark.parametrize("name", ["names.txt", "terms.txt"])
def test_a_list_comes_back_with_its_repeats(tmp_path, name):
    (tmp_path / name).write_text('name\nice\n[x] y\nice\na, b\n"q" r\nform\x0cfeed\n', "utf-8")
    (tmp_path / "back").mkdir()
    ontokit.convert(tmp_path / name, tmp_path / "graph.owl")
    ontokit.convert(tmp_path / "graph.owl", tmp_path / "back" / name)
    assert rows_in(tmp_path / "back" / name) == rows_in(tmp_path / name)


def test_a_challenge_folder_comes_back(tmp_path):
    files = {
        "train/ice_train_pairs.json": '[{"ID": "1", "parent": "ice", "child": "firn"}]',
        "train/ice_train_types.txt": "ice\nfirn\nslush\n",
        "train/ice_relations.txt": "seeAlso\n",
        "train/terms.txt": "",
        "train/terms2types.json": '[{"term": "Ross", "types": ["shelf"]}]',
        "train/documents.jsonl": '{"id": "1", "title": "Firn", "text": "Old snow."}\n',
        "test/ice_test_types.txt": "ice\nrime\n",
        "test/questions.json": '[{"id": "7", "term": "Ross"}]',
        "test/docs.jsonl": '{"id": "1", "title": "Rime", "text": "Frost."}\n',
    }
    for name, text in files.items():
        (tmp_path / "set" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "set" / name).write_text(text)
    graph = ontokit.read(tmp_path / "set")
    dataset = dataset_in(graph, BASE)
    assert [row.name for row in dataset.classes] == ["ice", "rime"]
    assert dataset.train.names(Kind.CLASS) == {"ice", "firn", "slush", "shelf"}
    assert (dataset.terms, dataset.links, dataset.relation_names) == ([("Ross", None, "7")], [], [])
    assert [[doc.title for doc in half.documents] for half in dataset.halves()] == [["Rime"], ["Firn"]]
    ontokit.write(graph, tmp_path / "graph.owl")
    ontokit.convert(tmp_path / "graph.owl", tmp_path / "back")
    assert files_in(tmp_path / "back") == files_in(tmp_path / "set")


@pytest.mark.parametrize(
    ("pattern", "syntax"),
    list(zip(["TaskA*/scholarly", "TaskB*/OBI", "TaskC*/MatOnto", "TaskD*/SWEET"], SYNTAXES, strict=True)),
)
def test_the_challenges_own_folders_come_back(tmp_path, shared_data, pattern, syntax):
    [folder] = shared_data.glob(f"llms4ol-2025/{pattern}")
    ontokit.convert(folder, tmp_path / f"graph{syntax}")
    ontokit.convert(tmp_path / f"graph{syntax}", tmp_path / "back")
    assert files_in(tmp_path / "back") == files_in(folder)


@pytest.mark.parametrize("syntax", SYNTAXES)
def test_one_more_row_changes_few_lines_and_order_changes_none(tmp_path, syntax):
    def lines(rows):
        there_and_back(rows, tmp_path, syntax)
        return (tmp_path / f"graph{syntax}").read_text().splitlines()

    rows = [{"ID": f"r{n}", "parent": f"p{n % 5}", "child": f"c{n}"} for n in range(40)]
    before = lines(rows)
    assert lines(rows[::-1]) == before
    changes = difflib.unified_diff(before, lines([{"parent": "p1", "child": "c15 new"}, *rows]), n=0)
    assert sum(line[0] in "+-" for line in changes) < 20


def test_relations_are_modelled_by_their_name_and_their_ends(tmp_path):
    (tmp_path / "input.json").write_text(json.dumps(EVERYTHING))
    graph = ontokit.read(tmp_path / "input.json")
    part_of = BASE["r.part_of"]

    def restrictions(subject, filler):
        nodes = graph.objects(subject, RDFS.subClassOf)
        return {graph.value(node, filler) for node in nodes if (node, OWL.onProperty, part_of) in graph}

    assert restrictions(BASE.firn, OWL.someValuesFrom) == {BASE.shelf, BASE.firn}
    assert restrictions(BASE.solid, OWL.hasValue) == {BASE["i.Larsen"]}
    assert (BASE["i.Ross"], part_of, BASE["i.Amery"]) in graph
    assert (BASE.firn, OWL.disjointWith, BASE.shelf) in graph
    assert (BASE.firn, RDFS.seeAlso, BASE.shelf) in graph
    assert (BASE["i.ice"], RDF.type, BASE.ice) in graph
    assert graph.value(BASE.ice, RDFS.label) == Literal("ice")


def test_an_edit_to_the_ontology_wins_over_the_remembered_rows(tmp_path):
    (tmp_path / "input.json").write_text('[{"id": "1", "term": "Ross", "types": ["shelf", "ice"]}]')
    graph = ontokit.read(tmp_path / "input.json")
    graph.remove((None, RDF.type, BASE.shelf))
    ontokit.write(graph, tmp_path / "back.json")
    assert json.loads((tmp_path / "back.json").read_text())["terms"] == [
        {"id": "1", "term": "Ross", "types": ["ice"]}
    ]


ONTOLOGY = """@prefix : <http://x.org/o#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
<http://x.org/o> a owl:Ontology . :Ice a owl:Class .
:C7 a owl:Class ; rdfs:label "firn" ; rdfs:subClassOf :Ice .
:ross a :Ice .
:Run a owl:Class . :run a :Run ; <https://w3id.org/ontokit#software> "ontokit" .
"""


def test_task_a_lists_are_written_from_any_ontology(tmp_path, cli):
    (tmp_path / "o.ttl").write_text(ONTOLOGY)
    for output in ("terms.txt", "types.txt", "folder"):
        assert cli("convert", tmp_path / "o.ttl", "-o", tmp_path / output).exit_code == 0
    for folder in (tmp_path, tmp_path / "folder"):
        assert (folder / "terms.txt").read_text() == "ross\n"
        assert (folder / "types.txt").read_text() == "Ice\nfirn\n"


def test_task_a_lists_leave_out_what_the_documents_did_not_yield(tmp_path):
    (tmp_path / "o.ttl").write_text(ONTOLOGY + f':C7 <{OK.citedSentence}> "Firn is ice." .')
    ontokit.convert(tmp_path / "o.ttl", tmp_path / "lists")
    assert [(tmp_path / "lists" / name).read_text() for name in ("terms.txt", "types.txt")] == ["", "firn\n"]


def test_json_is_refused_where_it_would_lose_axioms(tmp_path):
    (tmp_path / "o.ttl").write_text(ONTOLOGY + ":p a owl:ObjectProperty ; rdfs:domain :Ice .")
    with pytest.raises(OutputError, match=r"1 domain.*--lossy"):
        ontokit.convert(tmp_path / "o.ttl", tmp_path / "o.json")
    ontokit.convert(tmp_path / "o.ttl", tmp_path / "o.json", lossy=True)
    assert json.loads((tmp_path / "o.json").read_text())["taxonomy"] == [{"parent": "Ice", "child": "firn"}]


@pytest.mark.parametrize(
    ("more", "lost"),
    [
        (":p a owl:ObjectProperty ; rdfs:domain :Ice .", "1 domain"),
        (':Ice rdfs:comment "Cold." .', "1 definition"),
    ],
)
def test_a_folder_is_refused_where_it_would_lose_something(tmp_path, more, lost):
    (tmp_path / "o.ttl").write_text(ONTOLOGY + more + ':C7 rdfs:comment "Old." .')
    with pytest.raises(OutputError, match=rf"\({lost}\).*--lossy"):
        ontokit.convert(tmp_path / "o.ttl", tmp_path / "lists")
    assert not (tmp_path / "lists").exists()
    ontokit.convert(tmp_path / "o.ttl", tmp_path / "lists", lossy=True)
    assert json.loads((tmp_path / "lists/pairs.json").read_text()) == [
        {"parent": "Ice", "child": "firn", "definition": "Old."}
    ]


@pytest.mark.parametrize(
    "table",
    [
        "iri,name\nhttp://x.org/Q1,ice",
        "iri,name\nhttps://example.org/t#Q1,ice",
        "id,name\nhttp://x.org/Q1,ice",
        "iri,term,type\nGO:0000001,Ross,shelf",
        "name,parent\nice,http://x.org/Q1",
        "Label,Parent\nLABEL,SC %\nice,http://x.org/in some sea",
    ],
)
@pytest.mark.parametrize("output", ["t.json", "lists/"])
def test_a_tables_iris_are_not_dropped_unasked(tmp_path, table, output):
    (tmp_path / "t.csv").write_text(table)
    with pytest.raises(OutputError, match=r"1 IRI.*--lossy"):
        ontokit.convert(tmp_path / "t.csv", f"{tmp_path}/{output}")
    ontokit.convert(tmp_path / "t.csv", f"{tmp_path}/{output}", lossy=True)
    assert (tmp_path / output).exists()


def test_rows_join_an_ontology_by_label(tmp_path):
    (tmp_path / "o.ttl").write_text(ONTOLOGY)
    (tmp_path / "new.csv").write_text("name,parent\nold firn,firn\n")
    graph, own = ontokit.read(tmp_path / "o.ttl", tmp_path / "new.csv"), Namespace("http://x.org/o#")
    assert (own.old_firn, RDFS.subClassOf, own.C7) in graph
    assert not is_made_from_names(graph)


def test_a_list_that_loops_states_no_link(tmp_path):
    (tmp_path / "loop.ttl").write_text(
        f"@prefix : <urn:x:> . @prefix owl: <{OWL}> . @prefix rdf: <{RDF}> .\n"
        ":a a owl:Class ; owl:intersectionOf _:l . :b a owl:Class . _:l rdf:first :b ; rdf:rest _:l ."
    )
    ontokit.convert(tmp_path / "loop.ttl", tmp_path / "rows.json", lossy=True)
    assert json.loads((tmp_path / "rows.json").read_text()) == {"types": ["a", "b"]}


def test_rows_are_named_in_the_language_of_the_labels_and_lose_none_unasked(tmp_path):
    turtle = f"@prefix : <urn:x:> . @prefix s: <{RDFS}> . :A2 s:subClassOf :A1 .\n"
    turtle += ':A1 s:label "castello"@it . :A2 s:label "rocca"@it .'
    (tmp_path / "it.ttl").write_text(turtle)
    ontokit.convert(tmp_path / "it.ttl", tmp_path / "rows.json")
    assert json.loads((tmp_path / "rows.json").read_text())["taxonomy"] == [
        {"parent": "castello", "child": "rocca"}
    ]
    (tmp_path / "it.ttl").write_text(turtle + ':A1 s:label "Burg"@de .')
    with pytest.raises(OutputError, match="1 label"):
        ontokit.convert(tmp_path / "it.ttl", tmp_path / "rows.json")
