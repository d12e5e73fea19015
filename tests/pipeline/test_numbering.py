"""No id of a numbered ontology goes to two names."""

import pytest
from rdflib import RDFS, Literal

import ontokit
from ontokit.ontology.vocabulary import OBO

ZOO = """format-version: 1.2
ontology: zoo

[Term]
id: ZOO:0000001
name: animal

[Term]
id: ZOO:0000002
name: gull
is_a: ZOO:0000001
"""


@pytest.fixture
def zoo(save):
    return save("zoo.obo", ZOO)


def test_a_row_may_choose_its_id_and_be_called_by_it(merged, save, zoo):
    rows = "id,name,parent,definition\n7,tern,,\n,little auk,ZOO:0000003,\n"
    rows += "ZOO:0000003,auk,obo:ZOO_0000001,Stout.\n"
    run = merged(save("new.csv", rows), extend=zoo)
    assert run.new == {"auk": OBO.ZOO_0000003, "tern": OBO.ZOO_0000004, "little auk": OBO.ZOO_0000005}
    assert (OBO.ZOO_0000005, RDFS.subClassOf, OBO.ZOO_0000003) in run.graph
    assert (OBO.ZOO_0000003, RDFS.subClassOf, OBO.ZOO_0000001) in run.graph
    assert (OBO.ZOO_0000003, OBO.IAO_0000115, Literal("Stout.")) in run.graph


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("id,name\nZOO:0000002,tern", "'tern' has the id ZOO:0000002, which is in use"),
        ("id,name\nZOO:0000009,auk\nZOO_0000009,tern", "'tern' has the id ZOO_0000009, which is in use"),
        (
            "name,parent\ntern,ZOO:0000099",
            "names ZOO:0000099 as a parent or a type, but no class has that id",
        ),
    ],
)
def test_a_wrong_id_is_refused(merged, save, zoo, table, message):
    with pytest.raises(ontokit.InputError, match=rf"new.csv, row \d: {message}"):
        merged(save("new.csv", table), extend=zoo)


def test_modules_that_are_not_imported_yet_share_no_id(save, zoo, tmp_path):
    def module(name, names):
        outputs = ontokit.Outputs(tmp_path / f"{name}.ttl", only_new=True)
        ontokit.learn(save(f"{name}.txt", names), extend=zoo, effort="fast", outputs=outputs)
        return ontokit.read(outputs.ontology)

    first = module("first", "tern\nauk\n")
    written = (tmp_path / "first.ttl").read_bytes()
    both = first + module("second", "puffin\nauk\n")
    assert {(iri, str(label)) for iri, label in both.subject_objects(RDFS.label)} == {
        (OBO.ZOO_0000003, "tern"),
        (OBO.ZOO_0000004, "auk"),
        (OBO.ZOO_0000005, "puffin"),
    }
    module("first", "tern\nauk\n")
    assert (tmp_path / "first.ttl").read_bytes() == written
