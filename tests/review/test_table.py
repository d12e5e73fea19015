import csv
import json
import subprocess
import sys
from dataclasses import replace

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, RDF, RDFS, URIRef

from ontokit.errors import InputError, OutputError
from ontokit.formats.tables import read_records
from ontokit.review import (
    apply_decisions,
    check_table_output,
    read_decisions,
    read_suggestions,
    write_suggestions,
)

HEADER = [
    "subject",
    "subject_label",
    "predicate",
    "object",
    "object_label",
    "confidence",
    "status",
    "evidence",
    "action",
    "decision",
]


def rows_of(path, delimiter="\t"):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream, delimiter=delimiter))


def save(path, rows, delimiter="\t", encoding="utf-8"):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        book.active.append(["Notes to self"])
        sheet = book.create_sheet("review")
        for row in rows:
            sheet.append(row)
        book.save(path)
    else:
        with path.open("w", encoding=encoding, newline="") as stream:
            csv.writer(stream, delimiter=delimiter).writerows(rows)
    return path


@pytest.fixture
def filled(run, tmp_path):
    """The table's rows, with `bat` moved from bird to mammal."""
    write_suggestions(run.suggestions, tmp_path / "first.tsv")
    rows = rows_of(tmp_path / "first.tsv")
    rows[3][9], rows[4][9] = "reject", "accept"
    return rows


def test_the_table_has_the_documented_cells(run, tmp_path):
    write_suggestions(run.suggestions, tmp_path / "s.tsv")
    rows = rows_of(tmp_path / "s.tsv")
    assert rows[0] == HEADER
    assert rows[1][:7] == [
        *("https://example.org/zoo#robin", "robin", "rdfs:subClassOf"),
        *("https://example.org/zoo#bird", "bird", "0.9700", "added"),
    ]
    assert {row[2] for row in rows[1:]} == {"rdfs:subClassOf", "owl:disjointWith", ":has_part", "rdf:type"}
    assert {row[9] for row in rows[1:]} == {""}


@pytest.mark.parametrize("suffix", [".tsv", ".csv", ".xlsx"])
def test_it_reads_back_as_written(run, tmp_path, suffix):
    foreign = replace(run.suggestions[0], predicate=URIRef("http://other.example/eats"))
    write_suggestions([*run.suggestions, foreign], tmp_path / f"s{suffix}")
    assert read_suggestions(tmp_path / f"s{suffix}") == [*run.suggestions, foreign]
    assert read_decisions(tmp_path / f"s{suffix}") == []


def test_the_reference_scorer_reads_it(run, tmp_path, shared_data):
    write_suggestions(run.suggestions, tmp_path / "s.tsv")
    key = [{"child": "robin", "parent": "bird"}, {"child": "bat", "parent": "mammal"}]
    (tmp_path / "key.json").write_text(json.dumps(key))
    command = [
        sys.executable,
        shared_data.parent / "tools/score.py",
        tmp_path / "s.tsv",
        tmp_path / "key.json",
    ]
    assert json.loads(subprocess.check_output(command)) == {"hit@1": 0.5, "hit@5": 1.0}


@given(st.text("=+-@'\"\t\n,; aé1", min_size=1).filter(lambda text: text == text.strip()))
def test_any_name_stays_text_and_comes_back(run, tmp_path, name):
    suggestion = replace(run.suggestions[0], subject_label=name, object_label=name, evidence=name)
    write_suggestions([suggestion], tmp_path / "s.tsv")
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in rows_of(tmp_path / "s.tsv")[1])
    assert read_suggestions(tmp_path / "s.tsv") == [suggestion]


def test_a_workbook_holds_no_formula_and_sorts_by_confidence(run, tmp_path):
    write_suggestions([replace(run.suggestions[0], subject_label="=1+1")], tmp_path / "s.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "s.xlsx").active
    assert (sheet["B2"].value, sheet["B2"].data_type, sheet["F2"].value) == ("=1+1", "s", 0.97)


def with_column(rows, column, change):
    return [rows[0], *([*row[:column], change(row[column]), *row[column + 1 :]] for row in rows[1:])]


EDITS = {
    "none": lambda rows: rows,
    "sorted": lambda rows: [rows[0], *sorted(rows[1:], reverse=True)],
    "sorted with the header": sorted,
    "header among the rows": lambda rows: [*rows[1:4], rows[0], *rows[4:]],
    "title, blank rows and a note": lambda rows: [["Round 1"], [], *rows[:4], [], *rows[4:], ["2 left"]],
    "columns moved and added": lambda rows: [["comment", *reversed(row)] for row in rows],
    "header retyped": lambda rows: [[cell.replace("_", " ").title() for cell in rows[0]], *rows[1:]],
    "empty last cells dropped": lambda rows: [row if row[9] else row[:9] for row in rows],
    "no action column": lambda rows: [[*row[:8], row[9]] for row in rows],
    "two tables joined": lambda rows: rows + rows,
    "decimal commas": lambda rows: with_column(rows, 5, lambda cell: cell.replace(".", ",")),
    "percentages": lambda rows: with_column(rows, 5, lambda cell: f"{float(cell):.0%}"),
    "labels garbled": lambda rows: with_column(rows, 1, lambda cell: "#NAME?"),
    "capitals and spaces": lambda rows: with_column(rows, 9, lambda cell: f" {cell.title()} "),
}
SAVES = [("d.tsv", "\t", "utf-8"), ("d.txt", "\t", "utf-16"), ("d.csv", ";", "utf-8-sig"), ("d.xlsx", "", "")]


@pytest.mark.parametrize("edit", EDITS)
def test_it_survives_a_spreadsheet(run, filled, tmp_path, edit):
    for name, delimiter, encoding in SAVES:
        decisions = read_decisions(save(tmp_path / name, EDITS[edit](filled), delimiter, encoding))
        assert {(d.suggestion.link, d.suggestion.confidence, d.accepted) for d in decisions} == {
            (run.link("bat", RDFS.subClassOf, "bird"), 0.55, False),
            (run.link("bat", RDFS.subClassOf, "mammal"), 0.4, True),
        }


@pytest.mark.parametrize(
    ("row", "column", "cell", "message"),
    [
        (4, 9, "maybe", "d.tsv, row 5: has the decision 'maybe'. Write accept or reject"),
        (4, 9, "x", "row 5: has the decision 'x'"),
        (4, 5, "high", "row 5: has the confidence 'high'"),
        (4, 5, "8125", "row 5: has the confidence '8125'.*dropped the decimal points"),
        (4, 5, "nan", "row 5: has the confidence 'nan'"),
        (4, 8, "delete", "row 5: has the action 'delete'"),
        (1, 8, "accept", "row 2: has 'accept' outside the decision column"),
        (4, 2, "eats", "row 5: has the predicate 'eats'"),
        (4, 2, "", "row 5: has the predicate ''"),
        (1, 6, "Accept", "row 2: has 'Accept' outside the decision column"),
        (0, 9, "verdict", "has no column 'decision'"),
        (0, 7, "Decision", "row 1: has two columns named 'decision'"),
    ],
)
def test_a_bad_cell_is_named(filled, tmp_path, row, column, cell, message):
    filled[row][column] = cell
    with pytest.raises(InputError, match=message):
        read_decisions(save(tmp_path / "d.tsv", filled))


@pytest.mark.parametrize(
    ("typed", "predicate"), [("", RDFS.subClassOf), ("is a", RDFS.subClassOf), ("Instance of", RDF.type)]
)
def test_an_added_row_may_be_in_plain_words(tmp_path, typed, predicate):
    [decision] = read_decisions(
        save(tmp_path / "d.tsv", [HEADER, ["", "bat", typed, "", "mammal", "", "", "", "", "OK"]])
    )
    assert (decision.suggestion.predicate, decision.accepted) == (predicate, True)


def test_labels_alone_will_do(run, tmp_path):
    rows = [["subject_label", "predicate", "object_label", "decision"], ["bat", "is a", "mammal", "yes"]]
    review = apply_decisions(run.graph, read_decisions(save(tmp_path / "d.tsv", rows)))
    assert review.accepted == [run.link("bat", RDFS.subClassOf, "mammal")]


def test_a_table_saved_in_a_windows_encoding_still_applies(run, filled, tmp_path):
    run.declare("ZOO_0001", label="chauve-souris à ailes")
    for row in filled[3:5]:
        row[0], row[1], row[7] = run.ex.ZOO_0001, "chauve-souris à ailes", "like “bat”"
    decisions = read_decisions(save(tmp_path / "d.tsv", filled, encoding="cp1252"))
    review = apply_decisions(run.graph, decisions, new_entities=[run.ex.ZOO_0001])
    assert review.accepted == [run.link("ZOO_0001", RDFS.subClassOf, "mammal")]


def test_a_contradiction_names_both_rows_whichever_way_round(run, tmp_path):
    rows = [HEADER]
    for subject, target, word in (("bird", "plant", "accept"), ("plant", "bird", "reject")):
        rows.append(
            [run.ex[subject], subject, OWL.disjointWith, run.ex[target], target, "", "", "", "", word]
        )
    with pytest.raises(
        InputError, match=r"row 3: rejects 'plant' owl:disjointWith 'bird', but .*row 2 accepts"
    ):
        read_decisions(save(tmp_path / "d.tsv", rows))


def test_writing_over_a_table_keeps_its_decisions(run, filled, tmp_path):
    filled[1][9] = "ask a colleague"
    path = save(tmp_path / "s.tsv", filled)
    assert write_suggestions([s for s in run.suggestions if s.confidence != 0.55], path) == 3
    assert sorted(rows_of(path)) == sorted(filled)


@pytest.mark.parametrize("name", ["s.tsv", "s.xlsx"])
def test_writing_over_a_table_keeps_added_columns(run, filled, tmp_path, name):
    filled[0].append("Why")
    filled[1].append("ask first")
    filled[3].append("it has fur")
    path = save(tmp_path / name, filled)
    assert write_suggestions([replace(s, confidence=0.5) for s in run.suggestions], path) == 2
    records = read_records(path, ["confidence", "decision", "why"], ["why"])
    assert [tuple(record.values.values())[1:] for record in records][:4] == [
        ("", "ask first"),
        ("", ""),
        ("reject", "it has fur"),
        ("accept", ""),
    ]
    assert read_suggestions(path)[0].confidence == 0.5


@pytest.mark.parametrize(
    ("name", "encoding", "cause"),
    [
        ("s.xlsx", "", "outside the decision column"),
        ("s.tsv", "utf-16", "outside the decision column"),
        ("s.tsv", "utf-16-le", "not UTF-8"),
    ],
)
def test_a_table_with_a_misplaced_decision_is_not_written_over(filled, tmp_path, name, encoding, cause):
    filled[1][6] = "accept"
    with pytest.raises(OutputError, match=f"may hold decisions.*{cause}"):
        check_table_output(save(tmp_path / name, filled, encoding=encoding))


def test_a_filled_table_that_cannot_be_read_is_not_written_over(run, filled, tmp_path):
    filled[1][1] = "rouge-gorge à poitrine"
    path = save(tmp_path / "s.tsv", filled, encoding="cp1252")
    before = path.read_bytes()
    for attempt in (lambda: check_table_output(path), lambda: write_suggestions(run.suggestions, path)):
        with pytest.raises(OutputError, match="may hold decisions"):
            attempt()
    assert path.read_bytes() == before


def test_an_unknown_extension_is_refused_early(tmp_path):
    with pytest.raises(OutputError, match=r"End it in \.tsv"):
        check_table_output(tmp_path / "s.owl")


def test_kept_decisions_follow_their_names_to_the_new_ids(run, tmp_path):
    stale = [run.ex.ZOO_0001, "wren", "rdfs:subClassOf", run.ex.bird, "bird", "", "", "", "", "accept"]
    path = save(tmp_path / "s.tsv", [HEADER, stale])
    run.declare("ZOO_0001", label="adder")
    run.declare("ZOO_0002", label="wren")
    fresh = [replace(run.suggestion("ZOO_0001", RDFS.subClassOf, "bird"), subject_label="adder")]
    new = [run.ex.ZOO_0001, run.ex.ZOO_0002]
    write_suggestions(fresh, path, run.graph, new_entities=new)
    assert read_suggestions(path) == fresh
    review = apply_decisions(run.graph, read_decisions(path))
    assert review.accepted == [run.link("ZOO_0002", RDFS.subClassOf, "bird")]

    save(path, [HEADER, [stale[0], "", *stale[2:]]])
    with pytest.raises(InputError, match="row 2: does not say which subject"):
        write_suggestions(fresh, path, run.graph, new_entities=new)


def test_a_fallback_and_the_same_link_as_a_candidate_keep_a_row_each(run, tmp_path):
    twins = [
        run.suggestion("owl", RDFS.subClassOf, "bird", 0.5, status) for status in ("fallback", "alternative")
    ]
    write_suggestions(twins, tmp_path / "s.tsv")
    rows = rows_of(tmp_path / "s.tsv")
    rows[2][9] = "reject"
    write_suggestions(twins, save(tmp_path / "s.tsv", rows))
    assert [(row[6], row[9]) for row in rows_of(tmp_path / "s.tsv")[1:]] == [
        ("fallback", ""),
        ("alternative", "reject"),
    ]
