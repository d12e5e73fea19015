from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Namespace

from ontokit.ontology.axioms import Axiom, Form, Link, axiom_triples
from ontokit.validation import Candidate, check, guard
from ontokit.validation import asserted_hierarchy as told_module
from ontokit.validation.asserted_hierarchy import ToldHierarchy
from ontokit.validation.logical_axioms import LogicalAxioms, SimpleAxiom
from ontokit.validation.reasoners.translation import Strength, spelled, translate, unspelled
from ontokit.validation.reduction import targets_first

ZOO = Namespace("https://example.org/zoo#")
WORDS = {
    "is": RDFS.subClassOf,
    "a": RDF.type,
    "equals": OWL.equivalentClass,
    "not": OWL.disjointWith,
    "broader": SKOS.broader,
    "same": OWL.sameAs,
    "related": SKOS.related,
}
EATING = """
:eats a owl:ObjectProperty ; rdfs:domain :Animal . :Animal owl:disjointWith :Plant .
:Cow rdfs:subClassOf :Animal . :Fern rdfs:subClassOf :Plant .
:Grazer rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Plant ] .
"""

pytestmark = pytest.mark.usefixtures("reasoners")


def axiom(text):
    subject, verb, *form, target = text.split()
    return Axiom(Link(ZOO[subject], WORDS.get(verb, ZOO[verb]), ZOO[target]), Form(*form or ["plain"]))


def wanted(*texts):
    """One question each, in falling confidence."""
    return [[Candidate(axiom(text), 1 - place / len(texts))] for place, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("stated", "learned"),
    [
        ("", ["A is B", "B is C", "C is A"]),
        ("", ["A broader B", "B broader A"]),
        (":A skos:narrower :B .", ["A broader B"]),
        (":A owl:equivalentClass :B .", ["B is C", "C is A"]),
        (":A rdfs:subClassOf :B .", ["A equals B"]),
        (":A owl:equivalentClass [ a owl:Class ; owl:intersectionOf (:B :C) ] .", ["B is A"]),
        (EATING, ["Animal is Grazer"]),
    ],
)
def test_least_confident_link_of_a_cycle_is_withheld(turtle, stated, learned):
    result = guard([turtle(stated)], wanted(*learned)[::-1])
    assert result.asserted == [axiom(text) for text in learned[:-1]]
    assert result.withheld[axiom(learned[-1])].reason == "would make a cycle"


@pytest.mark.parametrize("last", range(3))
def test_no_concept_becomes_related_to_its_ancestor(last):
    links = ["A broader B", "B broader C", "C related A"]
    links.append(links.pop(last))
    result = guard([Graph()], wanted(*links))
    assert result.withheld[axiom(links[-1])].reason == "would relate a concept to its own ancestor"
    assert len(result.asserted) == 2


def test_a_parent_that_follows_from_data_values_is_entailed(turtle):
    def aged(least):
        return f"""owl:equivalentClass [ owl:onProperty :age ; owl:someValuesFrom
            [ owl:onDatatype xsd:integer ; owl:withRestrictions ([ xsd:minInclusive {least} ]) ] ]"""

    graph = turtle(f":age a owl:DatatypeProperty . :Adult {aged(18)} . :Senior {aged(65)} .")
    result = guard([graph], wanted("Senior is Adult", "Adult is Senior"))
    assert (result.entailed, result.asserted) == ({axiom("Senior is Adult")}, [])


def test_a_clash_beside_a_date_facet_is_withheld(turtle):
    graph = turtle(""":Gone rdfs:subClassOf [ owl:intersectionOf ([ owl:complementOf :Company ]
        [ owl:onProperty :closed ; owl:someValuesFrom [ a rdfs:Datatype ; owl:onDatatype xsd:date ;
            owl:withRestrictions ([ xsd:minInclusive "2008-01-01"^^xsd:date ]) ] ]) ] .""")
    result = guard([graph], wanted("Gone is Company"))
    assert (list(result.withheld), result.logic.verdict) == ([axiom("Gone is Company")], "unchecked")


def test_clash_is_explained_and_the_next_best_is_tried(turtle):
    graph = turtle(EATING + ':Fern rdfs:label "bracken" .')
    question = [
        Candidate(axiom("Fern is Grazer"), 0.9),
        Candidate(axiom("Fern is Cow"), 0.5, wanted=False),
        Candidate(axiom("Fern is Green"), 0.4, wanted=False),
        Candidate(axiom("Fern is Tall"), 0.3, wanted=False),
    ]
    result = guard([graph], [question])
    assert result.asserted == [axiom("Fern is Green")]
    assert result.withheld.keys() == {axiom("Fern is Grazer"), axiom("Fern is Cow")}
    clash = result.withheld[axiom("Fern is Grazer")]
    assert clash.reason == "would make 'bracken' unsatisfiable"
    assert set(clash.axioms) == {
        "'bracken' SubClassOf 'Plant'",
        "'Grazer' SubClassOf 'eats' some 'Plant'",
        "'eats' Domain 'Animal'",
        "'Animal' DisjointWith 'Plant'",
    }
    assert (result.logic.consistent, result.logic.findings) == (True, [])


def test_no_fallback_while_another_answer_stands(turtle):
    question = [
        Candidate(axiom("Calf is Cow"), 0.9),
        Candidate(axiom("Calf is Fern"), 0.8),
        Candidate(axiom("Calf is Young"), 0.2, wanted=False),
    ]
    assert guard([turtle(EATING)], [question]).asserted == [axiom("Calf is Cow")]


@pytest.mark.parametrize(
    "learned",
    [
        ["x a Cow", "x a Fern"],
        ["x a Fern", "x a Grazer"],
        ["x a Fern", "x eats y"],
        ["x a Cow", "y a Fern", "x same y"],
    ],
)
def test_inconsistency_is_prevented(turtle, learned):
    result = guard([turtle(EATING)], wanted(*learned))
    assert result.asserted == [axiom(text) for text in learned[:-1]]
    assert result.withheld[axiom(learned[-1])].reason == "would make the ontology inconsistent"


def test_axiom_returns_when_what_it_clashed_with_is_withheld(turtle):
    result = guard([turtle(EATING)], wanted("Fern is Grazer", "Grazer not Fern"))
    assert result.asserted == [axiom("Grazer not Fern")]


@pytest.mark.parametrize(
    "fault",
    [
        ":Odd rdfs:subClassOf :Cow, :Fern .",
        ":odd a :Cow, :Fern .",
        ":odd a :Fern ; :eats :y . :other a :Grazer, :Plant .",
        ":Odd rdfs:subClassOf :Cow, :Fern . :odd a :Odd .",
        ":odd owl:sameAs :y ; owl:differentFrom :y .",
    ],
)
def test_fault_of_the_input_blocks_nothing_else(turtle, fault):
    result = guard(
        [turtle(EATING + fault)], wanted("Calf is Cow", "Cow is Grazer", "z a Cow", "Fern is Grazer")
    )
    assert list(result.withheld) == [axiom("Fern is Grazer")]
    assert len(result.asserted) == 3
    assert result.logic.consistent is (":odd" not in fault)
    assert result.logic.findings and all(f.in_input and f.explanation for f in result.logic.findings)
    assert result.logic.verdict == "passed"


def test_nothing_is_placed_under_an_unsatisfiable_class(turtle):
    result = guard([turtle(EATING + ":Odd rdfs:subClassOf :Cow, :Fern .")], wanted("New is Odd", "x a Odd"))
    assert result.asserted == []
    assert result.withheld[axiom("New is Odd")].axioms == ("'Odd' is unsatisfiable",)


def test_what_is_entailed_is_reported_and_not_asserted(turtle):
    graph = turtle(f"""{EATING} :Calf rdfs:subClassOf :Cow . :Goat rdfs:subClassOf :Grazer .
        :x a :Goat ; :eats :y . :feeds owl:inverseOf :eats . :Cow :see :Fern .
        :Cow rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :likes ; owl:hasValue :y ] .""")
    told = ["Calf is Animal", "Fern not Calf", "Goat eats some Plant", "x a Grazer", "Cow see Fern"]
    told.append("Cow likes value y")
    inferred = ["Goat is Animal", "x a Animal", "y feeds x", "Goat not Fern"]
    result = guard([graph], wanted(*told, *inferred[1:], "Goat is Cow"), others=[axiom(inferred[0])])
    assert result.entailed == set(map(axiom, told + inferred))
    assert result.asserted == [axiom("Goat is Cow")]


def test_parent_that_follows_from_another_is_redundant(turtle):
    graph = turtle(":Cow rdfs:subClassOf :Animal ; owl:equivalentClass :Cattle .")
    result = guard([graph], wanted("Calf is Animal", "Calf is Cow", "Calf is Cattle", "x a Cow", "x a Calf"))
    assert result.asserted == [axiom("Calf is Cow"), axiom("x a Calf")]
    assert result.redundant[axiom("x a Cow")] == "follows from: 'x' Type 'Calf'; 'Calf' SubClassOf 'Cow'"


def test_alternatives_that_could_not_be_accepted_are_marked(turtle):
    result = guard(
        [turtle(EATING)], wanted("Calf is Cow"), others=[axiom("Calf is Fern"), axiom("Calf is Young")]
    )
    assert list(result.withheld) == [axiom("Calf is Fern")]


def test_hundreds_of_told_clashes_need_one_call(reasoners, monkeypatch):
    calls, call = [], reasoners.unsatisfiable
    monkeypatch.setattr(
        reasoners, "unsatisfiable", lambda *a, **options: calls.append(a) or call(*a, **options)
    )
    pairs = range(300)
    result = guard(
        [Graph()], wanted(*(f"A{n} equals B{n}" for n in pairs), *(f"A{n} not B{n}" for n in pairs))
    )
    assert len(result.asserted) == len(result.withheld) == 300
    result = guard(
        [Graph()], wanted(*(f"A{n} not B{n}" for n in pairs), *(f"A{n} equals B{n}" for n in pairs))
    )
    assert len(result.asserted) == len(result.withheld) == 300
    assert len(calls) == 1


def test_deep_chain(turtle):
    links = [f"C{n + 1} is C{n}" for n in range(5000)]
    result = guard([turtle(":C0 owl:disjointWith :D .")], wanted(*links, "C0 is C5000", "C5000 is D"))
    assert len(result.asserted) == 5000
    assert result.withheld[axiom("C0 is C5000")].axioms[-1] == "and 4988 more"


_CLASS, _THING = st.sampled_from("ABCDE"), st.sampled_from("xyz")
_AXIOM = st.one_of(
    st.builds(
        "{} {} {}".format, _CLASS, st.sampled_from(["is", "is", "equals", "not", "r some", "s some"]), _CLASS
    ),
    st.builds("{} {} {}".format, _THING, st.sampled_from(["a", "r member-some"]), _CLASS),
    st.builds("{} {} {}".format, _THING, st.sampled_from(["r", "same"]), _THING),
    st.builds("{} r value {}".format, _CLASS, _THING),
)
_BACKGROUND = st.lists(
    st.sampled_from(
        [
            ":r rdfs:domain :A .",
            ":r rdfs:range :B .",
            ":r a owl:FunctionalProperty .",
            ":A owl:disjointWith :B .",
            "[] a owl:AllDisjointClasses ; owl:members (:B :C :D) .",
            ":E rdfs:subClassOf [ a owl:Class ; owl:oneOf (:z) ] .",
            ":C owl:equivalentClass [ a owl:Restriction ; owl:onProperty :r ; owl:allValuesFrom :A ] .",
        ]
    ),
    min_size=2,
    unique=True,
)


def ontology(turtle, background, axioms):
    graph = turtle(":r a owl:ObjectProperty . :s a owl:ObjectProperty . " + " ".join(background))
    for stated in axioms:
        graph += axiom_triples(stated)
    return graph


def unreduced_verdict(reasoners, graph):
    """HermiT on every axiom and every class: None if inconsistent, else the unsatisfiable classes."""
    axioms = LogicalAxioms([graph])
    lines = [
        line
        for each in (*axioms.complex, *axioms.simple)
        for line in translate(each.expression, Strength.EXACT, ())
    ]
    classes = {spelled(str(ZOO[name])): [] for name in "ABCDE"}
    answer = reasoners.hermit.call(60, "unsatisfiable", lines, classes)
    return answer and sorted(map(unspelled, answer))


@settings(max_examples=40)
@given(_BACKGROUND, st.lists(_AXIOM, min_size=3, max_size=10))
def test_reduction_keeps_the_verdict(turtle, reasoners, background, texts):
    graph = ontology(turtle, background, map(axiom, texts))
    validation = check(graph)
    named = sorted(str(f.subject) for f in validation.findings if f.check == "unsatisfiable")
    assert not validation.unfinished
    assert (named if validation.consistent else None) == unreduced_verdict(reasoners, graph)


@settings(max_examples=40)
@given(_BACKGROUND, st.lists(_AXIOM, max_size=2), st.lists(_AXIOM, min_size=5, max_size=14))
def test_guard_adds_no_fault(turtle, reasoners, background, stated, learned):
    graph = ontology(turtle, background, map(axiom, stated))
    result = guard([graph], wanted(*learned))
    assert not result.logic.unfinished
    assert {*result.asserted, *result.entailed, *result.withheld, *result.redundant} == set(
        map(axiom, learned)
    )
    grown = ontology(turtle, background, [*map(axiom, stated), *result.asserted])
    assert unreduced_verdict(reasoners, grown) == unreduced_verdict(reasoners, graph)


@pytest.mark.parametrize("pair", [("large", "small"), ("small", "large")])
def test_a_shared_member_is_found_from_either_side(pair):
    links = [*((f"n{n}", "large") for n in range(9)), ("both", "n8"), ("both", "small"), ("alone", "apart")]
    told = ToldHierarchy(SimpleAxiom("sub", *link) for link in links)
    entity, facts = told.conflict(SimpleAxiom("disjoint", *pair))
    assert (entity, {fact[1:3] for fact in facts}) == ("both", set(links[8:11]))
    assert told.conflict(SimpleAxiom("disjoint", pair[0], "apart")) is None


@given(st.lists(st.tuples(*[st.sampled_from("abcdefg")] * 2), max_size=12), st.integers(0, 12))
def test_paths_are_found_as_facts_come_expected_or_not(links, known):
    facts = [SimpleAxiom("sub", *link) for link in links]
    told = ToldHierarchy([], expected=facts[:known])
    for fact in facts:
        told.add(fact)
        for low in "abcdefg":
            above = set(targets_first([low], lambda name: told.up.get(name, ())))
            assert {high for high in "abcdefg" if told.path(low, high) is not None} == above


def test_a_deep_hierarchy_is_searched_in_few_steps(monkeypatch):
    steps, search = [], told_module._search
    monkeypatch.setattr(told_module, "_search", lambda *a: (steps.append(n) or n for n in search(*a)))
    random = Random(0)
    links = [f"C{n} is C{n - random.randint(1, 9)}" for n in range(9, 1000) for _ in range(2)]
    result = guard([Graph()], wanted(*random.sample(links, len(links))))
    assert result.redundant and not result.withheld
    assert len(steps) < 20 * len(links)
