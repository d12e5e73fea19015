"""What a run with default settings asserts when an ontology grows."""

import pytest
from rdflib import RDFS

import ontokit
from ontokit import OK, Decision


def asserted(result):
    return {
        (s.subject_label, s.object_label) for s in result.suggestions if s.status in ("added", "fallback")
    }


def tree(**children):
    rows = [
        (name.strip(), parent.replace("_", " "))
        for parent, names in children.items()
        for name in names.split(",")
    ]
    return {"taxonomy": [{"child": child, "parent": parent} for child, parent in rows]}


def test_a_name_does_not_go_under_its_opposite():
    kinds = "lease supply service loan licence freight agency bilateral formal mutual annual standard master"
    base = tree(
        agreement="contract, trade agreement, peace agreement, wage agreement, rental agreement",
        contract="written contract, verbal contract",
        written_contract=", ".join(f"{kind} contract" for kind in kinds.split()),
        party="buyer, seller, lender, borrower, tenant, landlord, broker, insurer",
        document="invoice, receipt, letter, certificate, report, permit, notice, memo",
    )
    result = ontokit.learn(["oral contract", "unwritten contract"], extend=base, effort="fast")
    assert {name for name, _ in asserted(result)} == {"oral contract", "unwritten contract"}
    assert {parent for _, parent in asserted(result)} <= {"agreement", "contract", "verbal contract"}


def test_a_name_whose_answer_is_missing_is_left_unplaced():
    base = tree(river="Danube, Rhine, Nile, Volga, Seine", mountain="Everest, Matterhorn, Etna, Kilimanjaro")
    result = ontokit.learn(["Thames", "income tax"], extend=base, effort="fast")
    assert asserted(result) == {("Thames", "river")}
    assert result.unplaced == ["income tax"]


@pytest.fixture(scope="module")
def unsure():
    base = tree(animal="sea bird, big cat", sea_bird="gull", big_cat="tiger")
    return ontokit.learn(["Bengal cub"], extend=base, effort="fast")


def test_a_fallback_stands_until_the_proposed_parent_is_accepted(unsure):
    [proposal] = (row for row in unsure.suggestions if row.status == "proposed")
    [fallback] = (row for row in unsure.suggestions if row.status == "fallback")
    assert (proposal.object_label, fallback.object_label) == ("big cat", "animal")
    assert list(unsure.graph.objects(proposal.subject, RDFS.subClassOf)) == [fallback.object]
    graph = ontokit.learn(unsure.graph, decisions=[Decision(proposal, True)]).graph
    assert list(graph.objects(proposal.subject, RDFS.subClassOf)) == [proposal.object]
    assert (None, OK.fallback, None) not in graph


def test_asking_again_about_a_name_with_a_fallback_asserts_nothing_more(unsure):
    again = ontokit.learn(unsure.graph, effort="fast")
    assert again.unplaced == []
    assert set(again.graph.subject_objects(RDFS.subClassOf)) == set(
        unsure.graph.subject_objects(RDFS.subClassOf)
    )
