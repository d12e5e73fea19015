"""Lists as people keep them."""

import io
import zipfile
from datetime import datetime

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, RDF

import ontokit
from ontokit.errors import InputError
from ontokit.formats import text_files
from ontokit.formats.from_graph import GraphRows
from ontokit.formats.json_rows import as_json
from ontokit.formats.option_files import read_definitions
from ontokit.formats.tables import read_records, write_table
from ontokit.ontology.exact_text import exact_labels
from ontokit.ontology.modelling import relation_named
from ontokit.progress import showing_progress


@pytest.fixture
def saved(tmp_path):
    def save(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return save


def rows(path, **options):
    return as_json(GraphRows(ontokit.read(path, **options)).lists())


def workbook(merged=(), **sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for title, cells in sheets.items():
        sheet = book.create_sheet(title)
        for row in cells:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(data)
    return data.getvalue()


TABLE = 'name,definition,synonyms,parent\nfirn,"Old, dense snow.",névé|old snow,sea ice\nrime,,,\n'
TABLE_ROWS = {
    "types": ["rime"],
    "taxonomy": [
        {
            "parent": "sea ice",
            "child": "firn",
            "definition": "Old, dense snow.",
            "synonyms": ["névé", "old snow"],
        }
    ],
}
CELLS = [
    ["Name", "Definition", "Synonyms", "Parent"],
    ["firn", "Old, dense snow.", "névé; old snow", "sea ice"],
]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", TABLE),
        ("a.CSV", "\ufeff" + TABLE.replace("\n", "\r\n")),
        ("a.csv", TABLE.replace("\n", "\r")),
        ("a.csv", TABLE.encode("utf-16")),
        ("a.csv", ("\ufeff" + TABLE).encode("utf-16-be")),
        ("a.csv", "New terms, May\n\n" + TABLE.replace("rime", ",,,\n\nrime")),
        ("a.csv", TABLE + TABLE.split("\n")[0]),
        ("a.csv", TABLE.replace("névé", "ne\u0301ve\u0301").replace("sea ice", " sea\xa0ice ")),
        (
            "a.csv",
            "Ice;;;\nTERM;Description;Synonym(s);Parent class\n"
            "firn;Old, dense snow.;névé|old snow;sea ice\nrime",
        ),
        (
            "a.csv",
            "sep=;\nlabel;def;synonym 1;synonym 2;is_a\nfirn;Old, dense snow.;névé;old snow;sea ice\nrime",
        ),
        (
            "a.tsv",
            "\tnotes\tparent\tname\tsynonyms\tdefinition\n"
            "0\tx\tsea ice\tfirn\t['névé', 'old snow']\tOld, dense snow.\n1\t\t\trime",
        ),
        ("a.tsv", TABLE),
        ("a.txt", "\r\n".join([*map("\t".join, CELLS), "rime"]).encode("utf-16")),
        ("a.csv", TABLE.replace("definition", "Definition (English)").replace("parent", "Parent [if known]")),
        (
            "a.csv",
            TABLE.replace(
                "parent", "parent,Definition (source),Synonyms (broad),Subject,Children,Parent ID"
            ).replace("sea ice", "sea ice,a,b,c,d,e"),
        ),
        ("a.csv", TABLE.replace("rime,,,", "rime,n/a,-,TBD\nrime,NA,none,?")),
        ("a.csv", TABLE.replace("sea ice", "sea  ice")),
        (
            "a.csv",
            TABLE.replace("parent\n", "parent,type,id\nLABEL,A IAO:0000115,A alias,SC %,TYPE,ID\n").replace(
                "sea ice", "sea ice,class"
            )
            + ",,,,,7",
        ),
        ("a.xlsx", workbook(Help=[["Field", "Description", "Type"]], Terms=[*CELLS, ["rime_x000D_\n"]])),
        ("a.xlsx", workbook(Notes=[["Ask about these"]], Terms=[["Ice"], [], *CELLS, [], ["rime"]])),
        ("a.xlsx", workbook(Old=CELLS, New=[[None, "name"], [None, "rime"]])),
    ],
    ids=lambda value: value if len(value) < 8 else "",
)
def test_a_table_reads_alike_however_it_was_saved(saved, name, content):
    assert rows(saved(name, content)) == TABLE_ROWS


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "\ufeff a, b \r\n\r\nice\r\n"),
        ("a.csv", '"a, b"\nice'),
        ("a.csv", "name\na, b\nice"),
        ("a.csv", 'My list\nNew terms\n"a, b"\nice'),
        ("a.csv", '# Exported: May\n# By: me\nname,\n"a, b",\nice,'),
        ("a.tsv", "a, b\nice"),
        ("a.csv", 'name\n"a, \nb"\nice'),
        ("a.json", '{"TYPES": ["a, b", "ice"], "version": 2}'),
        ("a.dat", '{"types": ["a, b", "ice"]}'),
    ],
)
def test_names_read_alike(saved, name, content):
    assert [*exact_labels(ontokit.read(saved(name, content))).values()] == ["a, b", "ice"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Class,Subclass\nice,firn\nice,rime"),
        ("a.csv", "name,parent\nfirn,ice\nrime,ice\nfirn,ice"),
        ("a.xlsx", workbook(["A2:A3"], Terms=[["parent", "name"], ["ice", "firn"], [None, "rime"]])),
        ("a.xlsx", workbook(["B2:B4"], Terms=[["name", "parent"], ["firn", "ice"], [], ["rime"]])),
    ],
    ids=["class and subclass", "repeat", "merged first", "merged last"],
)
def test_parents_read_alike(saved, name, content):
    assert rows(saved(name, content)) == [{"parent": "ice", "child": child} for child in ("firn", "rime")]


def test_a_parent_may_be_given_by_id(saved):
    assert rows(saved("a.csv", "ID,Term,Parent ID\n1,ice,ENVO:7\n2,firn,1")) == [
        {"ID": "2", "parent": "ice", "child": "firn"},
        {"ID": "1", "parent": "ENVO:7", "child": "ice"},
    ]


def test_a_term_with_an_id_is_a_class_unless_that_is_all(saved):
    assert rows(saved("a.csv", "ID,Term\n1,Ross")) == [{"id": "1", "term": "Ross"}]
    assert rows(saved("a.csv", "ID,Term,Definition\n1,ice,Cold.")) == {
        "types": [{"id": "1", "name": "ice", "definition": "Cold."}]
    }


def test_what_was_taken_for_empty_or_for_one_name_is_said(saved, capsys):
    with showing_progress():
        found = rows(
            saved("a.csv", 'name,definition,synonym,parent\nbass,A fish.,TBC,TBC\nbass,A voice.,"a, b",?')
        )
    assert found == {
        "types": [{"name": "bass", "definition": ["A fish.", "A voice."], "synonyms": ["TBC", "a, b"]}]
    }
    said = capsys.readouterr().err
    assert "read '?', 'TBC' as empty" in said and "the rows for 'bass' differ" in said
    assert "'a, b' is read as one synonym" in said


@pytest.mark.parametrize("word", ["NA", "None", "unknown", "TBD"])
def test_a_name_that_looks_like_a_placeholder_is_kept_where_the_table_shows_it_to_be_one(saved, word):
    edges = [{"parent": "value", "child": word}, {"parent": word, "child": "zero"}]
    assert rows(saved("a.csv", f"parent,child\nvalue,{word}\n{word},zero")) == edges
    assert rows(saved("a.csv", f"name,synonym\namine,{word}\nbase,")) == {
        "types": [{"name": "amine", "synonyms": [word]}, "base"]
    }
    assert rows(saved("a.csv", f"id,name,parent id\n{word},America,\nMX,Mexico,{word}"))["taxonomy"] == [
        {"ID": "MX", "parent": "America", "child": "Mexico"}
    ]


def test_the_gaps_that_r_fills_are_empty(saved):
    table = "id,name,synonym,parent\nNA,firn,NA,NA\nNA,rime,NA,NA"
    assert rows(saved("a.csv", table)) == {"types": ["firn", "rime"]}


def test_a_name_is_not_taken_for_the_header_unseen(saved, capsys):
    for names in (["head", "neck"], ["audio", "text", "video"], ["adult", "child"]):
        assert rows(saved("a.csv", "\n".join(names))) == {"types": names}
    with pytest.raises(InputError, match="'class' may be the header or one of the names"):
        rows(saved("a.csv", "phylum\nclass\norder"))
    with showing_progress():
        rows(saved("a.csv", "class\norder"))
    assert "'class' is read as the header" in capsys.readouterr().err


def test_a_text_file_without_tabs_is_a_list(saved):
    names = ["name", "parent,child", '"light" label', "[1]", "{a}", "# 2 fuel"]
    for first in range(len(names)):
        path = saved("a.txt", "\n".join(names[first:] + names[:first]))
        assert rows(path) == {"types": sorted(names)}


def test_quotation_marks_inside_a_cell_are_kept(saved):
    assert rows(saved("a.tsv", 'parent\tchild\n20" claim\t"""light"" claim"')) == [
        {"parent": '20" claim', "child": '"light" claim'}
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.json",
            '[{"ID": "1", "Term": "Ross", "TYPES": "shelf"}, {"id": "2", "term": "42", "types": null}]',
        ),
        ("a.jsonl", '{"id": "1", "term": "Ross", "types": ["shelf"]}{"id": "2", "term": 42, "note": ""}'),
        ("a.xlsx", workbook(Terms=[["id", "name", "type"], [1, "Ross", "shelf"], [2.0, 42]])),
        ("a.csv", "id,term,class\n1,Ross,shelf\n2,42,"),
    ],
    ids=["json", "jsonl", "xlsx", "csv"],
)
def test_a_row_with_types_is_an_example_and_one_without_a_question(saved, name, content):
    assert rows(saved(name, content)) == [
        {"id": "2", "term": "42"},
        {"id": "1", "term": "Ross", "types": ["shelf"]},
    ]


def test_roles_say_what_bare_names_are(saved):
    assert rows(saved("a.csv", "term,type,definition\nice,,Cold."), role="types") == {
        "types": [{"name": "ice", "definition": "Cold."}]
    }
    assert rows(saved("b.csv", "parent,child\nice,firn"), role="types")["types"] == ["firn", "ice"]


def test_look_alike_names_are_pointed_out(saved, capsys):
    with showing_progress():
        found = rows(saved("a.json", '["ice", "ice "]'))
    assert found == ["ice", "ice "]
    assert "'ice' and 'ice '" in capsys.readouterr().err


def test_documents_come_from_lines_folders_and_single_files(saved, tmp_path):
    two_on_a_line = saved(
        "a.jsonl", '{"id": "1", "text": "A\u2028a"}{"id": "2", "text": "B"}\n\n{"id": "3", "text": "C"}'
    )
    assert [doc.text for doc in GraphRows(ontokit.read(two_on_a_line)).lists().documents] == [
        "A\u2028a",
        "B",
        "C",
    ]
    saved("docs/ice.md", "# Sea ice\r\n\r\nIt floats.\r\n")
    saved("docs/more/prototypes.txt", "Firn is snow.")
    saved("docs/rime.md", "---\ntitle: 'Rime'\n---\nIt is frost.")
    for ignored in ("docs/.hidden/a.txt", "docs/picture.png"):
        saved(ignored, "no")
    assert [
        (doc.id, doc.title, doc.text) for doc in GraphRows(ontokit.read(tmp_path / "docs")).lists().documents
    ] == [
        ("ice.md", "Sea ice", "# Sea ice\n\nIt floats."),
        ("more/prototypes.txt", "prototypes", "Firn is snow."),
        ("rime.md", "Rime", "It is frost."),
    ]
    single = ontokit.read(tmp_path / "docs/more/prototypes.txt", as_documents=True)
    assert [doc.text for doc in GraphRows(single).lists().documents] == ["Firn is snow."]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.txt", "part of\ncites: annotation\nsynonym\tequivalentClass\nseeAlso, object property"),
        ("r.csv", "part of\ncites,annotation\nsynonym,equivalentClass\nseeAlso,some"),
        (
            "r.csv",
            "Relation;Modelled as\npart of;\ncites;Annotation\nsynonym;owl:equivalentClass\nseeAlso;property",
        ),
        (
            "r.json",
            '{"part of": null, "cites": "annotation", "synonym": "equivalentClass", "seeAlso": "some"}',
        ),
    ],
)
def test_a_relations_file_says_how_each_is_modelled(saved, name, content):
    graph = ontokit.read(saved(name, content), role="relations")
    dataset = GraphRows(graph).lists()
    assert [
        relation_named(name, "", dataset.modelling.get(name))[::2] for name in dataset.relation_names
    ] == [
        ("cites", "annotation"),
        ("part of", "object property"),
        ("seeAlso", "object property"),
        ("synonym", "equivalentClass"),
    ]


def test_a_relations_file_changes_how_given_rows_are_modelled(saved):
    path = saved("a.csv", "head,relation,tail\na,synonym,b\na,cites,b")
    ways = saved("r.txt", "synonym: equivalentClass\ncites: annotation")
    graph = ontokit.read(path, relations=ways)
    assert (None, OWL.equivalentClass, None) in graph
    assert (None, RDF.type, OWL.Restriction) not in graph
    assert [row["relation"] for row in rows(path, relations=ways)["relations"]] == ["cites", "synonym"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.json", '{"firn": "Old, dense snow.", "rime": "Frost.", "hail": null}'),
        (
            "d.json",
            '[{"Term": "firn", "definition": "Old, dense snow."}, {"name": "rime", "definition": "Frost."}]',
        ),
        ("d.tsv", "firn\tOld, dense snow.\nrime\tFrost.\nhail\t"),
        ("d.csv", "firn;Old, dense snow.\nrime;Frost."),
        ("d.csv", 'Glossary\n\nDefinition,Term\n"Old, dense snow.",firn\nFrost.,rime'),
    ],
)
def test_definitions(saved, name, content):
    assert read_definitions(saved(name, content)) == {"firn": "Old, dense snow.", "rime": "Frost."}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\tOne.\na\tTwo.", "row 2: defines 'a' a second time"),
        ("One.\ta", "before its names"),
        ("a", "no defin"),
    ],
)
def test_doubtful_definitions_are_refused(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_definitions(saved("d.tsv", content))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.json", '[{"term": "a"},\n{"term" "b"}]', "line 2, column 9: is not valid JSON"),
        ("a.json", '[{"parent": "a", "child": "b"}, {"child": "b"}]', "row 2: has no 'parent'"),
        ("a.json", '{"relations": [{"head": "a", "tail": "b"}]}', "'relations', row 1: has no 'relation'"),
        ("a.json", '[{"id": "1"}]', "row 1: has no 'term'"),
        ("a.json", '[{"term": "a", "typs": ["b"]}]', "slip for 'types'"),
        ("a.json", '[{"term": {"en": "a"}}]', "not a name"),
        ("a.json", '[{"term": "a", "term": "b"}]', "'term' twice"),
        ("a.json", '{"types": ["a"], "taxonomie": [1]}', "unknown key 'taxonomie'"),
        ("a.json", '{"types": "a"}', "not a list"),
        ("a.json", '{"data": []}', "none of the keys"),
        ("a.json", "[null]", "row 1: null is not a row"),
        ("a.json", "5", "is not a row"),
        ("a.json", "[]", "is empty"),
        ("a.json", "[" * 100_000, "nested past the limit"),
        ("a.jsonl", '{"text": "a"}\n{"title": "b"}', "line 2: has no 'text'"),
        ("a.txt", " \n\n", "is empty"),
        ("a.txt", "ice".encode("utf-16-le"), "zero bytes. Save it as UTF-8"),
        ("a.txt", "ok\nice".encode("utf-16")[:-1], "line 2: is not UTF-16-LE text"),
        ("a.txt", "```\nice\n```\n", "opens with a code fence. Remove"),
        ("a.tsv", 'parent\tchild\nclaim\t"light" claim', "row 2: has a stray quotation mark"),
        ("a.txt", "ok\nnévé".encode("cp1252"), "line 2: is not UTF-8"),
        ("a.txt", "ok\n" + "word " * 3000, "line 2: has a name of 14,999 characters"),
        ("a.csv", "name,parent\n", "is empty"),
        ("a.csv", "name,parent\n\na, b,c", "row 3: has 3 cells"),
        ("a.csv", 'name,parent\na,b\n"c,d\ne,f', "row 3: has a stray quotation mark"),
        ("a.csv", "a,b\nc,d", "row 1: has 2 columns, and no header"),
        ("a.csv", "apple\npear\nlabel\nplum", "row 3: 'label' may be the header"),
        ("a.csv", "Fruit\n\napple\npear\nplum", "row 1: 'Fruit' may be a title"),
        ("a.csv", "name,label\na,b", "both give the name"),
        ("a.csv", "name,parent,type\na,b,c", "both a parent and a type"),
        ("a.csv", "name\n#NAME?", "row 2: holds the spreadsheet error"),
        ("a.xlsx", workbook(Genes=[["name"], [datetime(2020, 3, 1)]]), "row 2: holds the date 2020-03-01"),
        ("a.xlsx", b"PK\x03\x04 cut short", "not a readable .xlsx"),
        ("a.xls.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1", "without a password"),
        ("a.csv", "Instrument,Definition,Parent\na,b,c", "no header that says which holds the names"),
        ("a.csv", "id,name,parent id\n1,a,7", "row 2: has the parent id 7, which no row has"),
        ("a.csv", "album\nlabel (music)\nsingle", "row 2: 'label (music)' may be the header"),
        ("a.txt", "firn\tOld snow.\nrime\tFrost.", "row 1: has 2 columns, and no header"),
        ("a.docx", "names", "has the extension .docx"),
    ],
    ids=lambda value: value[:24] if isinstance(value, str) else "bytes",
)
def test_bad_input_gets_one_message_and_leaves_the_output(saved, cli, name, content, message):
    path, output = saved(name, content), saved("out.ttl", "before")
    result = cli("-q", "convert", path, "-o", output)
    assert (result.exit_code, output.read_text()) == (2, "before")
    assert result.stderr.startswith(f"Error: {path}") and result.stderr.count("\n") == 1
    assert message in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("missing.json -o out.ttl", "missing.json: cannot be read"),
        ("missing.json -o out.xyz", "does not write .xyz"),
        ("missing.json -o nowhere/out.ttl", "cannot be written"),
        ("a.json -o a.json", "is also an input"),
        ("a.json -o out.txt", "a line cannot hold the name"),
        ("a.json -o out.ttl --base-iri mine", "cannot be a base IRI"),
        ("a.json -o out.ttl --relations r.txt", "r.txt, line 1: 'somehow' is not a way"),
        ("empty -o out.ttl", "holds no .txt or .md"),
        ("set -o out.ttl", "names.txt: has no role"),
    ],
)
def test_bad_arguments(saved, cli, tmp_path, monkeypatch, words, message):
    files = {"a.json": '["a\\nb"]', "r.txt": "r: somehow", "empty/a.pdf": "", "set/train/types.txt": "a"}
    for name, content in (files | {"set/test/names.txt": "b"}).items():
        saved(name, content)
    monkeypatch.chdir(tmp_path)
    result = cli("convert", *words.split())
    assert result.exit_code == 2 and message in result.stderr


def test_sizes_past_the_limit_are_refused_unread(saved, monkeypatch):
    monkeypatch.setattr(text_files, "LARGEST_FILE", 50_000)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 60_000)
    for path in (saved("a.txt", "a\n" * 30_000), saved("a.xlsx", packed.getvalue())):
        with pytest.raises(InputError, match="60,000 bytes, past the limit"):
            ontokit.read(path)


def test_entities_in_a_workbook_do_not_expand_without_end(saved):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook(Terms=CELLS))) as book, zipfile.ZipFile(packed, "w") as archive:
        for name in book.namelist():
            bomb = f'<!DOCTYPE w [<!ENTITY e0 "ice">{entities}]><w>&e9;</w>'
            archive.writestr(name, bomb if name == "xl/workbook.xml" else book.read(name))
    with pytest.raises(InputError, match="not a readable"):
        ontokit.read(saved("a.xlsx", packed.getvalue()))


cells = st.text("=+-@'\",;\t\n é1", min_size=1, max_size=6).map(str.strip).filter(bool)


@given(table=st.lists(st.tuples(cells, cells), max_size=4), suffix=st.sampled_from([".tsv", ".csv", ".xlsx"]))
def test_a_written_table_reads_back(tmp_path, table, suffix):
    write_table(tmp_path / f"t{suffix}", ["left", "right"], table)
    records = read_records(tmp_path / f"t{suffix}", ["left", "right"], ["left"])
    assert [tuple(record.values.values()) for record in records] == table


def test_no_written_cell_is_a_formula_and_no_clock_is_kept(tmp_path):
    for suffix in (".tsv", ".xlsx"):
        write_table(tmp_path / f"t{suffix}", ["name"], [["=1+1"], ["@a"], ["-ase"], ["+"]])
    assert (tmp_path / "t.tsv").read_text() == "name\n'=1+1\n'@a\n'-ase\n'+\n"
    assert {cell.data_type for [cell] in openpyxl.load_workbook(tmp_path / "t.xlsx").active} == {"s"}
    with zipfile.ZipFile(tmp_path / "t.xlsx") as archive:
        assert {member.date_time[0] for member in archive.infolist()} == {1980}
        assert b"modified" not in archive.read("docProps/core.xml")
