"""The challenge's metrics."""

import importlib.util
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ontokit
from ontokit.errors import InputError
from ontokit.formats.json_rows import submission

HEADER = "subject_label\tpredicate\tobject_label\tconfidence\n"


@pytest.fixture
def files(tmp_path):
    def save(*values):
        paths = []
        for number, value in enumerate(values):
            paths.append(tmp_path / f"{number}.{'tsv' if isinstance(value, str) else 'json'}")
            paths[-1].write_text(value if isinstance(value, str) else json.dumps(value))
        return paths

    return save


def edges(*pairs):
    return [{"child": child, "parent": parent} for child, parent in pairs]


def test_types_are_scored_by_row_id(files, cli):
    found = submission(typings=[("T1", "Ross", ["Shelf ", "sea"])])
    key = [
        {"id": "T1", "term": "Ross", "types": ["shelf"]},
        {"id": "T2", "term": "Ross", "types": ["sea", "x"]},
    ]
    assert cli("evaluate", *files(found, key)).stdout == '{"f1": 0.4, "precision": 0.5, "recall": 0.3333}\n'


def test_a_taxonomy_is_scored_with_repeats_without_them_and_on_new_edges(files):
    scores = ontokit.evaluate(*files(edges("ab", "cb", "db"), edges("ab", "ab", "cb", "eb"), edges("ab")))
    assert scores == {"f1": 0.5714, "precision": 0.6667, "recall": 0.5, "unique_f1": 0.6667, "new_f1": 0.5}


@pytest.mark.parametrize(("relation", "f1"), [("disjointWith", 1), ("part of", 0)])
def test_only_symmetric_relations_count_both_ways(files, relation, f1):
    found, key = (submission(relations=[(head, relation, tail)]) for head, tail in ("ab", "ba"))
    assert ontokit.evaluate(*files(found, key))["f1"] == f1


def test_extracted_names_match_by_their_words_once_each(files, tmp_path):
    key = {"terms": [], "types": ["a b c d e", "sea ice"]}
    found = submission(extracted=(["x"], ["A b c d", "a b c e", "ice"]), typings=[(None, "x", ["ice"])])
    predictions, key_file = files(found, key)
    assert ontokit.evaluate(predictions, key_file) == {"types_f1": 0.4}
    (tmp_path / "terms.txt").write_text("")
    (tmp_path / "types.txt").write_text("ice sea\n")
    assert ontokit.evaluate(tmp_path, key_file) == {"types_f1": 0.6667}


def test_a_suggestions_table_is_scored_as_placement_also_after_a_spreadsheet(files):
    table = HEADER + "a\trdfs:subClassOf\tx\t0.9\na\trdfs:subClassOf\ty\t0.2\n'-b\trdfs:subClassOf\ty\t0.5\n"
    key = edges("ay", ("-b", "y"), "cy")
    for text in (
        table,
        "\ufeff"
        + table.replace("\t", ";").replace(".", ",").upper().replace("RDFS:SUBCLASSOF", "skos:broader"),
    ):
        assert ontokit.evaluate(*files(text, key)) == {"hit@1": 0.3333, "hit@5": 0.6667}


def test_several_tasks_are_scored_apart(files):
    found = submission(taxonomy=[("a", "b")], relations=[("a", "r", "b")])
    key = submission(taxonomy=[("a", "b")], relations=[("a", "r", "c")])
    assert {task: found["f1"] for task, found in ontokit.evaluate(*files(found, key)).items()} == {
        "taxonomy": 1,
        "relations": 0,
    }
    assert ontokit.evaluate(*files(found, edges("ab")))["f1"] == 1


@pytest.mark.parametrize(
    ("found", "key", "message"),
    [
        (edges("ab"), [], "holds no answers"),
        (edges("ab"), [{"id": "1", "types": ["a"]}], "but the key holds types of terms"),
        ([{"child": "a"}], edges("ab"), "row 1: has no 'parent'"),
        (HEADER + "a\trdfs:subClassOf\tb\thigh", edges("ab"), "row 2: has the confidence 'high'"),
        (HEADER + "a\trdfs:subClassOf\tb\t8125", edges("ab"), "row 2: has the confidence '8125'"),
        (HEADER, {"kind": "growth", "names": {"a": {"parents": "b"}}}, "'a': does not say where"),
        (HEADER, {"kind": "growth", "names": {"a": {"parents": [], "ancestors": {}}}}, "no column 'status'"),
        (HEADER, {"kind": "growth"}, "has no names"),
        (HEADER, {"kind": "audit"}, "of the kind 'audit'"),
        (edges("ab"), {"kind": "growth"}, "is not a suggestions table"),
        ("subject\tobject\na\tb", edges("ab"), "has no column 'subject_label'"),
    ],
)
def test_what_cannot_be_scored_is_refused(files, found, key, message):
    with pytest.raises(InputError, match=message):
        ontokit.evaluate(*files(found, key))


@pytest.fixture(scope="module")
def reference(shared_data):
    path = shared_data.parent / "tools" / "score.py"
    if not path.exists():
        pytest.skip("no reference scorer beside the benchmark data")
    spec = importlib.util.spec_from_file_location("reference_scorer", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module.score


name = st.sampled_from(["a", "A ", "b", "c", "d", "e", "f"])
phrases = st.lists(st.lists(st.sampled_from("abcdefG"), min_size=1, max_size=9).map(" ".join), min_size=1)


def rows(**fields):
    return st.lists(st.fixed_dictionaries(fields), min_size=1, max_size=20)


taxonomies = rows(parent=name, child=name)
tasks = [
    st.fixed_dictionaries({"terms": phrases, "types": phrases}),
    rows(id=name, types=st.lists(name, min_size=1, max_size=3)),
    taxonomies,
    rows(head=name, relation=st.sampled_from(["sameAs", "DisjointWith", "part of"]), tail=name),
]
FULL_HEADER = HEADER.replace("\n", "\tstatus\taction\n")
suggestion = st.tuples(
    name,
    st.sampled_from(["rdfs:subClassOf", "rdfs:subClassOf", "rdf:type"]),
    name,
    st.sampled_from(["0.1", "0.5", "0.9"]),
    st.sampled_from(["added", "fallback", "proposed", "alternative", "blocked by logic"]),
    st.sampled_from(["add", "add", "", "remove"]),
)
tables = st.lists(suggestion, max_size=30).map(lambda found: FULL_HEADER + "\n".join(map("\t".join, found)))


@settings(max_examples=150)
@given(
    pair=st.one_of(*(st.tuples(task | st.just(None), task) for task in tasks), st.tuples(tables, taxonomies)),
    train=taxonomies,
)
def test_scores_agree_with_the_reference_scorer(files, reference, pair, train):
    found, key = pair
    paths = files(type(key)() if found is None else found, key, train)
    assert json.dumps(ontokit.evaluate(*paths)) == json.dumps(reference(*paths))


letter = st.sampled_from("Abcdef")
position = st.fixed_dictionaries(
    {
        "parents": st.lists(letter, max_size=2),
        "ancestors": st.dictionaries(letter, st.sampled_from([0.25, 1])),
        "children": st.lists(letter, max_size=2),
    }
)


@settings(max_examples=100)
@given(
    table=tables,
    names=st.dictionaries(letter, position, min_size=1),
    independent=st.booleans(),
)
def test_growth_scores_agree_with_the_reference_scorer(files, reference, table, names, independent):
    key = {"kind": "growth", "independent": independent, "names": names}
    paths = files(table, key)
    scores = ontokit.evaluate(*paths)
    del scores["calibration_error"]
    assert scores == reference(*paths)


def test_a_fallback_is_asserted_but_is_no_candidate(files):
    table = FULL_HEADER + (
        "oboe\trdfs:subClassOf\twind\t0.95\tfallback\tadd\n"
        "oboe\trdfs:subClassOf\treed\t0.6\tproposed\tadd\n"
        "tuba\trdfs:subClassOf\treed\t0.9\tadded\tadd\n"
        "tuba\trdfs:subClassOf\tbrass\t0.05\talternative\tadd\n"
        "horn\trdfs:subClassOf\tbrass\t0.99\tproposed\tremove\n"
    )
    parents = {"oboe": "reed", "tuba": "brass", "horn": "brass"}
    names = {child: {"parents": [up], "ancestors": {"wind": 0.5, up: 1}} for child, up in parents.items()}
    assert ontokit.evaluate(*files(table, {"kind": "growth", "names": names})) == {
        "hit@1": 0.3333,
        "hit@5": 0.6667,
        "true": 0.5,
        "placed": 0.6667,
        "depth": 0.1667,
        "calibration_error": 0.65,
    }


def test_rows_are_matched_by_term_where_one_side_has_no_ids():
    by_term = [{"term": "wok", "types": ["pan"]}]
    by_both, by_id = [{"id": "7", **by_term[0]}], [{"id": "7", "types": ["pan"]}]
    assert ontokit.evaluate(by_both, by_term)["f1"] == ontokit.evaluate(by_term, by_both)["f1"] == 1
    with pytest.raises(InputError, match="only row ids"):
        ontokit.evaluate(by_id, by_term)


def test_training_rows_of_another_task_are_refused():
    with pytest.raises(InputError, match="holds no parents and children"):
        ontokit.evaluate(edges("ab"), edges("ab"), [{"term": "wok", "types": ["pan"]}])


def test_a_table_becomes_a_key_as_the_message_says(files, cli, tmp_path):
    found, table = files(edges("ab"), "child\tparent\na\tb\n")
    assert "ontokit convert FILE -o key.json" in cli("evaluate", found, table).stderr
    cli("convert", table, "-o", tmp_path / "key.json")
    assert ontokit.evaluate(found, tmp_path / "key.json")["f1"] == 1


def test_accents_and_spaces_match_however_they_are_encoded(files):
    found, key = edges(("ne\u0301ve\u0301", "old\xa0snow")), edges(("névé", "old snow"))
    assert ontokit.evaluate(*files(found, key))["f1"] == 1
