import socket
import subprocess
import sys

import pytest

from ontokit.validation import check, hermit_worker

pytestmark = pytest.mark.usefixtures("hermit")

DECLARED = """
:A a owl:Class . :B a owl:Class . :C a owl:Class .
:r a owl:ObjectProperty . :s a owl:ObjectProperty . :d a owl:DatatypeProperty .
"""


def some(relation, filler):
    return f"[ a owl:Restriction ; owl:onProperty {relation} ; owl:someValuesFrom {filler} ]"


def restriction(rest, relation=":r"):
    return f"[ a owl:Restriction ; owl:onProperty {relation} ; {rest} ]"


def found(validation, kind):
    return [finding for finding in validation.findings if finding.check == kind]


UNSATISFIABLE = {
    "disjoint": ":A rdfs:subClassOf :B, :C . :B owl:disjointWith :C .",
    "disjoint with itself": ":A owl:disjointWith :A .",
    "nothing": ":A rdfs:subClassOf owl:Nothing .",
    "all disjoint": ":A rdfs:subClassOf :B, :C . [] a owl:AllDisjointClasses ; owl:members (:B :C :D) .",
    "disjoint union": ":A rdfs:subClassOf :B, :C . :D a owl:Class ; owl:disjointUnionOf (:B :C) .",
    "complement": ":A rdfs:subClassOf :B, [ a owl:Class ; owl:complementOf :B ] .",
    "OWL 1 definition": ":A owl:intersectionOf (:B :C) . :B owl:disjointWith :C .",
    "general axiom": """:A rdfs:subClassOf :B, :C .
        [ owl:intersectionOf (:B :C) ] rdfs:subClassOf owl:Nothing .""",
    "anonymous disjoint": f""":A rdfs:subClassOf :B, {some(":r", ":C")} .
        {some(":r", ":C")} owl:disjointWith :B .""",
    "range": f":A rdfs:subClassOf {some(':r', ':B')} . :r rdfs:range :C . :B owl:disjointWith :C .",
    "undeclared names": f":A rdfs:subClassOf {some(':u', ':B')} ; owl:disjointWith :U . :u rdfs:domain :U .",
    "inverse": f""":A rdfs:subClassOf {some("[ owl:inverseOf :r ]", ":B")} ; owl:disjointWith :C .
        :r rdfs:range :C .""",
    "subproperty": f""":A rdfs:subClassOf {some(":s", ":B")} .
        :s rdfs:subPropertyOf owl:bottomObjectProperty .""",
    "empty property": f":A rdfs:subClassOf {some('owl:bottomObjectProperty', ':B')} .",
    "counts": f""":A rdfs:subClassOf {restriction("owl:minCardinality 2")},
        {restriction("owl:maxCardinality 1")} .""",
    "qualified count": f""":A rdfs:subClassOf {some(":r", ":B")},
        {restriction('owl:maxQualifiedCardinality "0"^^xsd:nonNegativeInteger ; owl:onClass :B')} .""",
    "facets": f""":A rdfs:subClassOf {restriction("owl:hasValue 3", ":d")} . :d rdfs:range
        [ a rdfs:Datatype ; owl:onDatatype xsd:integer ; owl:withRestrictions ([ xsd:minInclusive 5 ]) ] .""",
}
INCONSISTENT = {
    "types": ":x a :A, :B . :A owl:disjointWith :B .",
    "anonymous individual": "[] a :A, :B . :A owl:disjointWith :B .",
    "nothing": ":x a owl:Nothing .",
    "member of an unsatisfiable class": ":x a :A . :A rdfs:subClassOf owl:Nothing .",
    "domain": ":x a :A ; :r :y . :r rdfs:domain :B . :A owl:disjointWith :B .",
    "range": ":x :r :y . :y a :A . :r rdfs:range :B . :A owl:disjointWith :B .",
    "same": ":x a :A ; owl:sameAs :y . :y a :B . :A owl:disjointWith :B .",
    "functional": ":r a owl:FunctionalProperty . :x :r :y, :z . :y owl:differentFrom :z .",
    "all different": ":x owl:sameAs :y . [] a owl:AllDifferent ; owl:members (:x :y :z) .",
    "distinct members": ":x owl:sameAs :y . [] a owl:AllDifferent ; owl:distinctMembers (:x :y :z) .",
    "irreflexive": ":r a owl:IrreflexiveProperty . :x :r :x .",
    "asymmetric": ":r a owl:AsymmetricProperty . :x :r :y . :y :r :x .",
    "disjoint properties": ":r owl:propertyDisjointWith :s . :x :r :y ; :s :y .",
    "chain": """:s owl:propertyChainAxiom (:r :r) ; rdfs:range :A . :x :r :y . :y :r :z .
        :z a :B . :A owl:disjointWith :B .""",
    "negative assertion": """:x :r :y . [] a owl:NegativePropertyAssertion ;
        owl:sourceIndividual :x ; owl:assertionProperty :r ; owl:targetIndividual :y .""",
    "key": ':A owl:hasKey (:d) . :x a :A ; :d "k" ; owl:differentFrom :y . :y a :A ; :d "k" .',
    "one of": """:C owl:equivalentClass [ a owl:Class ; owl:oneOf (:z) ] .
        :x a :A, :C . :y a :B, :C . :A owl:disjointWith :B .""",
    "datatype": ':d rdfs:range xsd:integer . :x :d "seven" .',
    "line ends": r':d a owl:FunctionalProperty . :x :d "a\nb", "anb" .',
    "everything": "owl:Thing rdfs:subClassOf :A, :B . :A owl:disjointWith :B .",
    "rule": """:v a swrl:Variable . :x a :A . :A owl:disjointWith :B . [] a swrl:Imp ;
        swrl:body ([ a swrl:ClassAtom ; swrl:classPredicate :A ; swrl:argument1 :v ]) ;
        swrl:head ([ a swrl:ClassAtom ; swrl:classPredicate :B ; swrl:argument1 :v ]) .""",
}
CONSISTENT = {
    "date": ':d rdfs:range xsd:date . :x :d "2020-02-02"^^xsd:date .',
    "own datatype": ':t a rdfs:Datatype . :d rdfs:range :t . :x :d "1"^^:t .',
    "HTML and XML": ':d a owl:FunctionalProperty . :x :d "<b>"^^rdf:HTML . :y :d "<b>"^^rdf:XMLLiteral .',
    "odd text": r':d rdfs:range rdfs:Literal . :x :d "\\", "\"\\u12 \u0001\t\U0001F600"@zh-Hant-TW, "" .',
    "language string": ':d rdfs:range rdf:langString . :x :d "chat"@fr .',
    "odd IRI": "<urn:x:%zz/é#1.> rdfs:subClassOf :A . :A owl:disjointWith :B .",
    "pun": ":A owl:disjointWith :B ; a :B . :x a :A .",
    "annotation": ":n a owl:AnnotationProperty ; rdfs:domain :B . :x a :A ; :n :y . :A owl:disjointWith :B .",
    "mismatched value": ':r rdfs:range :A . :x :r "text" . :d rdfs:range xsd:int . :x :d :y .',
}


@pytest.mark.parametrize("case", UNSATISFIABLE)
def test_unsatisfiable_class_is_named_and_explained(turtle, case):
    validation = check(turtle(DECLARED + UNSATISFIABLE[case]))
    (finding,) = found(validation, "unsatisfiable")
    assert (validation.consistent, validation.verdict) == (True, "failed")
    assert finding.message == "'A' is unsatisfiable"
    assert "'A'" in " ".join(finding.explanation)


@pytest.mark.parametrize("case", INCONSISTENT)
def test_inconsistency_is_found_and_explained(turtle, case):
    validation = check(turtle(DECLARED + INCONSISTENT[case]))
    assert (validation.consistent, validation.verdict, validation.unfinished) == (False, "failed", [])
    assert 1 <= len(found(validation, "inconsistent")[0].explanation) <= 7


@pytest.mark.parametrize("case", CONSISTENT)
def test_odd_but_harmless_input_is_consistent(turtle, case):
    validation = check(turtle(DECLARED + CONSISTENT[case]))
    assert (validation.consistent, validation.unfinished, found(validation, "unsatisfiable")) == (
        True,
        [],
        [],
    )


def test_explanation_is_minimal_and_in_the_language_asked_for(turtle):
    graph = turtle(f"""{DECLARED} {UNSATISFIABLE["range"]} :A rdfs:subClassOf :Other .
        :Kid rdfs:subClassOf :A . :A rdfs:label "cow"@en, "Kuh"@de . :r rdfs:label "frisst"@de .""")
    cow, kid = found(check(graph, language="de"), "unsatisfiable")
    assert set(cow.explanation) == {
        "'Kuh' SubClassOf 'frisst' some 'B'",
        "'frisst' Range 'C'",
        "'B' DisjointWith 'C'",
    }
    assert kid.explanation == ("'Kid' SubClassOf 'Kuh'", "'Kuh' is unsatisfiable")


@pytest.mark.parametrize(
    "unreadable",
    [
        ':d rdfs:range xsd:integer . :x :d "many"^^xsd:integer .',
        ':d rdfs:range xsd:dateTime . :x :d "May"^^xsd:dateTime .',
        f""":B rdfs:subClassOf {restriction('owl:hasValue "x"^^xsd:double', ":d")} .""",
    ],
)
def test_ill_typed_literal_is_a_warning_and_the_rest_is_checked(turtle, unreadable):
    validation = check(turtle(DECLARED + unreadable + UNSATISFIABLE["disjoint"]))
    assert validation.consistent is True
    assert len(found(validation, "unreadable-value")) == len(found(validation, "unsatisfiable")) == 1


@pytest.mark.parametrize(
    "beyond",
    [
        ":r a owl:TransitiveProperty, owl:FunctionalProperty .",
        """:r owl:propertyChainAxiom (:s :r :s) . :s owl:propertyChainAxiom (:r :s :r) .
        :A owl:disjointWith :B .""",
        ":B rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :r ] ; owl:disjointWith :C .",
        ":B rdfs:subClassOf [ a owl:Restriction ; owl:onProperty :r ; owl:maxCardinality 'few' ] .",
        ":B owl:disjointWith _:c . _:c a owl:Class ; owl:complementOf _:c .",
    ],
)
def test_outside_owl_dl_is_never_called_consistent_but_faults_are_still_found(turtle, beyond):
    validation = check(turtle(DECLARED + beyond))
    assert (validation.consistent, validation.verdict) == (None, "unchecked")
    faulty = check(turtle(DECLARED + beyond + ":Z rdfs:subClassOf owl:Nothing ."))
    assert [finding.message for finding in found(faulty, "unsatisfiable")] == ["'Z' is unsatisfiable"]


def test_only_the_clashing_pair_of_a_disjoint_list_is_shown(turtle):
    (finding,) = found(check(turtle(DECLARED + UNSATISFIABLE["all disjoint"])), "unsatisfiable")
    assert "'B' DisjointWith 'C'" in finding.explanation


def test_nothing_is_fetched(turtle):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/other"
        graph = turtle(f"""{DECLARED} :o a owl:Ontology ; owl:imports <{url}> . :d a owl:FunctionalProperty .
            :x :d "<!DOCTYPE a SYSTEM '{url}'><a/>"^^rdf:XMLLiteral .""")
        validation = check(graph)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert (validation.consistent, validation.unresolved_imports) == (True, [url])


def test_reusing_individuals_changes_no_answer():
    """The worker turns to that only where HermiT is slow, so this one is told that it always is."""
    facts = [("value", "A", "@z", "r"), ("some", "B", "A", "r"), ("disjoint", "A", "B", "")]
    facts += [("sub", "C", "A", ""), ("sub", "C", "B", ""), ("some", "D", "C", "r")]
    script = f"""
import runpy
session = runpy.run_path({hermit_worker.__file__!r})["Session"]()
session.unsatisfiable.__globals__.update(_SLOW_SECONDS=-1, _PATIENCE=10_000)
print(sorted(session.unsatisfiable({facts}, dict.fromkeys("ABCD", []))))
"""
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=100)
    assert printed.stdout == "['C', 'D']\n", printed.stderr
