"""The review loop, through `learn`."""

import pytest
from rdflib import RDFS, Namespace

import ontokit
import ontokit.learning
from ontokit import OK, Decision, Outputs

ZOO = Namespace("https://example.org/zoo#")


@pytest.fixture
def names(save):
    return save("new.txt", "little gull\nwhite tiger\n")


def decided(result, verdicts):
    rows = {(row.subject_label, row.object_label): row for row in result.suggestions}
    return [Decision(rows[pair], accepted) for pair, accepted in verdicts.items()]


def fill_in(table, verdicts):
    rows = [line.split("\t") for line in table.read_text("utf-8-sig").splitlines()]
    for row in rows[1:]:
        row[-1] = verdicts.get((row[1], row[4]), "")
    table.write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")


SWAP = {
    ("little gull", "gull"): "reject",
    ("little gull", "sea bird"): "accept",
    ("white tiger", "tiger"): "accept",
}


def test_decisions_on_a_finished_run_train_nothing(cli, names, zoo, tmp_path, monkeypatch):
    output, table = tmp_path / "out.owl", tmp_path / "review.tsv"
    cli("learn", names, "--extend", zoo, "-o", output, "--suggestions", table, "--effort", "fast")
    fill_in(table, SWAP)
    monkeypatch.setattr(ontokit.learning.Ranker, "fit", lambda *_, **__: pytest.fail("it trained"))
    result = cli("learn", output, "--decisions", table, "-o", output)
    assert (result.exit_code, "2 accepted, 1 rejected" in result.stdout) == (0, True)
    graph = ontokit.read(output)
    assert list(graph.objects(ZOO.LittleGull, RDFS.subClassOf)) == [ZOO.SeaBird]
    assert len(list(graph.subjects(OK.reviewed))) == 2

    once = output.read_bytes()
    cli("learn", output, "--decisions", table, "-o", output)
    assert output.read_bytes() == once


def test_an_imported_module_is_reviewed_in_place(cli, names, zoo, tmp_path):
    module, table = tmp_path / "additions.ttl", tmp_path / "review.tsv"
    shared = ("--extend", zoo, "--only-new", "-o", module)
    cli("learn", names, *shared, "--suggestions", table, "--effort", "fast")
    iri = "<https://example.org/zoo/additions/new>"
    zoo.write_text(f"{zoo.read_text()} <https://example.org/zoo> owl:imports {iri} .")
    fill_in(table, SWAP)
    template = tmp_path / "template.tsv"
    assert cli("learn", module, *shared, "--decisions", table, "--robot-template", template).exit_code == 0
    assert {row.split("\t")[0] for row in template.read_text().splitlines()[2:]} == {
        str(ZOO.LittleGull),
        str(ZOO.WhiteTiger),
    }
    graph = ontokit.read(module)
    assert list(graph.objects(ZOO.LittleGull, RDFS.subClassOf)) == [ZOO.SeaBird]
    assert (ZOO.LittleGull, RDFS.label, None) in graph
    assert (ZOO.Gull, RDFS.label, None) not in graph
    assert iri in module.read_text()


def test_a_module_cannot_undo_its_ontology(names, zoo, tmp_path):
    first = ontokit.learn(names, extend=zoo, effort="fast")
    for accepted in (True, False):
        with pytest.raises(ontokit.OutputError, match="--only-new"):
            decisions = decided(first, {("little gull", "gull"): accepted})
            ontokit.learn(
                first.graph, decisions=decisions, outputs=Outputs(tmp_path / "m.ttl", only_new=True)
            )


def test_an_accepted_link_must_pass_the_guard(names, turtle, zoo_text):
    first = ontokit.learn(
        names, extend=turtle(zoo_text + ":SeaBird owl:disjointWith :BigCat ."), effort="fast"
    )
    clashing = ontokit.Suggestion(ZOO.WhiteTiger, "", RDFS.subClassOf, ZOO.Gull, "", 0.1, "alternative", "")
    result = ontokit.learn(first.graph, decisions=[Decision(clashing, True)])
    assert clashing.link not in result.graph
    assert "withheld" in result.summary[1]
    assert result.validation.verdict == "passed"


def test_in_a_new_run_accepted_links_are_examples_and_rejected_ones_never_return(names, zoo):
    first = ontokit.learn(names, extend=zoo, effort="fast")
    decisions = decided(first, {("little gull", "gull"): False, ("white tiger", "tiger"): True})
    second = ontokit.learn(names, extend=zoo, decisions=decisions, effort="fast")
    assert "(5 examples" in "".join(second.summary)
    third = ontokit.learn(names, extend=second.graph, effort="fast")
    for result in (second, third):
        assert (ZOO.LittleGull, RDFS.subClassOf, ZOO.Gull) not in result.graph
        assert decisions[0].suggestion.link not in {row.link for row in result.suggestions}


def test_a_template_made_after_the_review_still_has_the_unplaced_names(save, tmp_path):
    first = ontokit.learn(save("new.txt", "gull\nlittle gull\nxyzzy\n"), effort="fast", min_confidence=1)
    ontokit.learn(first.graph, decisions=[], outputs=Outputs(robot_template=tmp_path / "t.tsv"))
    rows = [line.split("\t") for line in (tmp_path / "t.tsv").read_text().splitlines()[2:]]
    assert {row[2] for row in rows} == {"gull", "little gull", "xyzzy"}
