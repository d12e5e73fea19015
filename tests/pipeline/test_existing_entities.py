"""What an ontology already had is left alone, however the ontology was given."""

import pytest
from rdflib import RDF, RDFS, Namespace

import ontokit

ZOO = Namespace("https://example.org/zoo#")
KEEPER = ':Keeper a owl:Class ; rdfs:label "keeper"@en . :feeds a owl:ObjectProperty . '


def fallback(subject, predicate, target, more=""):
    return f"""{subject} {predicate} {target} . [] a owl:Axiom ; owl:annotatedSource {subject} ;
        owl:annotatedProperty {predicate} ; owl:annotatedTarget {target} ;
        <{ontokit.OK.confidence}> 0.9 ; <{ontokit.OK.fallback}> true {more} ."""


def asked(run):
    return set().union(*(run.names(task.subjects) for task in run.tasks.values()))


@pytest.mark.parametrize(
    "use",
    [
        ":ann a :Keeper .",
        ":feeds rdfs:domain :Keeper .",
        ":feeds rdfs:range [ owl:unionOf (:Keeper :Animal) ] .",
        ":Tiger rdfs:subClassOf [ owl:onProperty :feeds ; owl:allValuesFrom :Keeper ] .",
        ":Keeper rdfs:subClassOf [ owl:onProperty :feeds ; owl:someValuesFrom :Animal ] .",
        ":Keeper owl:disjointWith :Animal .",
        "[] a owl:AllDisjointClasses ; owl:members (:Animal :Keeper) .",
    ],
)
def test_a_class_that_is_put_to_use_is_a_top_class(use, merged, turtle, zoo_text):
    ontology = turtle(zoo_text + KEEPER + use)
    assert asked(merged(ontology)) == set()
    assert asked(merged(["keeper", "auk"], extend=ontology)) == {"auk"}


def test_a_class_that_nothing_uses_is_a_question(merged, turtle, zoo_text):
    ontology = turtle(zoo_text + KEEPER)
    assert asked(merged(ontology)) == asked(merged(["keeper"], extend=ontology)) == {"keeper"}


def test_only_an_entity_of_input_that_no_logical_axiom_mentions_is_a_new_name(merged, turtle, zoo_text):
    more = """:Lion a owl:Class ; rdfs:label "lion"@en ; rdfs:subClassOf owl:Thing ; rdfs:seeAlso :Tiger .
        :rex a owl:NamedIndividual . :ann a owl:NamedIndividual ; :feeds :jon . :jon a :Gull ."""
    ontology = turtle(zoo_text + KEEPER + more)

    def new_names(run):
        return run.names((run.masks.is_entity & ~run.masks.is_existing).nonzero()[0])

    assert new_names(merged(ontology)) == {"keeper", "lion", "rex"}
    assert new_names(merged(["auk"], extend=ontology)) == {"auk"}
    assert not merged(["auk"], train=ontology).masks.is_existing.any()


def test_a_name_with_only_a_fallback_is_still_open(merged, turtle, zoo_text):
    text = zoo_text + ':Auk a owl:Class ; rdfs:label "auk"@en . :LittleAuk rdfs:subClassOf :Auk . '
    text += ":jon a owl:NamedIndividual ." + fallback(":jon", RDF.type.n3(), ":Animal")
    open_ = text + fallback(":Auk", "rdfs:subClassOf", ":Animal")
    assert asked(merged(turtle(open_))) == {"auk", "jon"}
    assert asked(merged(["auk"], extend=turtle(open_))) == {"auk"}
    accepted = text + fallback(":Auk", "rdfs:subClassOf", ":Animal", f"; <{ontokit.OK.reviewed}> true")
    for settled in (accepted, open_ + ":Auk rdfs:subClassOf :SeaBird ."):
        assert asked(merged(turtle(settled))) == {"jon"}


def test_a_warning_that_decisions_caused_is_not_the_inputs(zoo):
    first = ontokit.learn(["little gull"], extend=zoo, effort="fast")
    assert (ZOO.LittleGull, RDFS.subClassOf, ZOO.Gull) in first.graph
    rejection = ontokit.Decision(first.suggestions[0], accepted=False)
    findings = ontokit.learn(first.graph, decisions=[rejection]).validation.findings
    assert [(each.check, each.in_input) for each in findings] == [("unlinked-class", False)]
