import socket
from collections import Counter

import pytest

from benchmarks.conformance import against_hermit
from ontokit.validation import check
from ontokit.validation.reasoners import Unfinished

pytestmark = pytest.mark.usefixtures("reasoners")

DECLARED = """
:A a owl:Class . :B a owl:Class . :C a owl:Class .
:r a owl:ObjectProperty . :s a owl:ObjectProperty . :d a owl:DatatypeProperty .
"""


def some(relation, filler):
    return f"[ a owl:Restriction ; owl:onProperty {relation} ; owl:someValuesFrom {filler} ]"


def restriction(rest, relation=":r"):
    return f"[ a owl:Restriction ; owl:onProperty {relation} ; {rest} ]"


SINCE_2008 = (
    '[ owl:onDatatype xsd:date ; owl:withRestrictions ([ xsd:minInclusive "2008-01-01"^^xsd:date ]) ]'
)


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
    "untyped union": """:A rdfs:subClassOf [ owl:onProperty :r ; owl:someValuesFrom :B ] ;
        owl:disjointWith :B, :C . :r rdfs:domain [ owl:unionOf (:B :C) ] .""",
    "named restriction": ":A owl:onProperty :r ; owl:someValuesFrom owl:Nothing .",
    "empty union": ":A rdfs:subClassOf [ owl:unionOf () ] .",
    "listed twice": "[] a owl:AllDisjointClasses ; owl:members (:A :B :A) .",
    "self": f":A rdfs:subClassOf {restriction('owl:hasSelf true')} . :r a owl:IrreflexiveProperty .",
    "nominal": f""":A rdfs:subClassOf {restriction("owl:hasValue :x")} . :r rdfs:range :B .
        :x a :C . :B owl:disjointWith :C .""",
    "inverse functional": f""":A rdfs:subClassOf {some(":r", some("[ owl:inverseOf :r ]", ":B"))} .
        :A owl:disjointWith :B . :r rdfs:subPropertyOf :s . :s a owl:InverseFunctionalProperty .""",
    "missed by HermiT": f""":t a owl:TransitiveProperty ; rdfs:subPropertyOf :s . :s owl:inverseOf :r .
        {restriction("owl:allValuesFrom [ owl:complementOf :B ]", ":t")} rdfs:subClassOf :B .
        :A rdfs:subClassOf {some(":t", ":C")}, [ owl:complementOf {some(":s", ":B")} ] .""",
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
    "datatype alias": """:d rdfs:range :score . :score a rdfs:Datatype ; owl:equivalentClass :percent .
        :x :d 250 . :percent a rdfs:Datatype ; owl:onDatatype xsd:integer ;
        owl:withRestrictions ([ xsd:maxInclusive 100 ]) .""",
    "alias of a built-in": 'xsd:integer owl:equivalentClass :t . :d rdfs:range :t . :x :d "a" .',
    "number as XML": ":d rdfs:range rdf:XMLLiteral . :x :d 5 .",
    "number as a date": ":d rdfs:range xsd:date . :x :d 5 .",
    "date as a number": ':d rdfs:range xsd:integer . :x :d "2020-02-02"^^xsd:date .',
    "untagged": ':d rdfs:range rdf:langString . :x :d "chat" .',
    "two dates": ':d a owl:FunctionalProperty . :x :d "2020-02-02"^^xsd:date, "2020-02-03"^^xsd:date .',
    "two XML values": ':d a owl:FunctionalProperty . :x :d "<a/>"^^rdf:XMLLiteral, "<b/>"^^rdf:XMLLiteral .',
    "rule with data and identity": """:v a swrl:Variable . :w a swrl:Variable .
        :x :d 1 ; owl:differentFrom :y .
        [] a swrl:Imp ; swrl:head ([ a swrl:SameIndividualAtom ; swrl:argument1 :v ; swrl:argument2 :y ]) ;
        swrl:body ([ swrl:propertyPredicate :d ; swrl:argument1 :v ; swrl:argument2 :w ]
            [ swrl:dataRange xsd:integer ; swrl:argument1 :w ]
            [ a swrl:DifferentIndividualsAtom ; swrl:argument1 :v ; swrl:argument2 :y ]) .""",
    "undeclared and disjoint": "[] a owl:AllDisjointProperties ; owl:members (:p :q :u) . :x :p :y ; :q :y .",
    "undeclared in a chain": ":r owl:propertyChainAxiom (:p :q) ; rdfs:range owl:Nothing . :x :p :x; :q :z .",
    "undeclared key": ":A owl:hasKey (:k) . :x a :A ; :k 1 ; owl:differentFrom :y . :y a :A ; :k 1 .",
    "line ends": r':d a owl:FunctionalProperty . :x :d "a\nb", "anb" .',
    "everything": "owl:Thing rdfs:subClassOf :A, :B . :A owl:disjointWith :B .",
    "rule": """:v a swrl:Variable . :x a :A . :A owl:disjointWith :B . [] a swrl:Imp ;
        swrl:body ([ a swrl:ClassAtom ; swrl:classPredicate :A ; swrl:argument1 :v ]) ;
        swrl:head ([ a swrl:ClassAtom ; swrl:classPredicate :B ; swrl:argument1 :v ]) .""",
}
CONSISTENT = {
    "date": ':d rdfs:range xsd:date . :x :d "2020-02-02"^^xsd:date .',
    "own datatype": ':t a rdfs:Datatype . :d rdfs:range :t . :x :d "1"^^:t .',
    "HTML and XML": ':d a owl:FunctionalProperty . :x :d "<b>"^^rdf:HTML . :y :d "<b/>"^^rdf:XMLLiteral .',
    "one XML value": """:d a owl:FunctionalProperty .
        :x :d "<a />"^^rdf:XMLLiteral, "<a></a>"^^rdf:XMLLiteral .""",
    "odd text": r':d rdfs:range rdfs:Literal . :x :d "\\", "\"\\u12 \u0001\t\U0001F600"@zh-Hant-TW, "" .',
    "language string": ':d rdfs:range rdf:langString . :x :d "chat"@fr .',
    "odd IRI": "<urn:x:%zz/é#1.> rdfs:subClassOf :A . :A owl:disjointWith :B .",
    "pun": ":A owl:disjointWith :B ; a :B . :x a :A .",
    "annotation": ":n a owl:AnnotationProperty ; rdfs:domain :B . :x a :A ; :n :y . :A owl:disjointWith :B .",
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
        ':d rdfs:range xsd:date . :x :d "May"^^xsd:date .',
        ':d rdfs:range rdf:XMLLiteral . :x :d "<b>"^^rdf:XMLLiteral .',
        ":d rdfs:range xsd:interger .",
        f":B rdfs:subClassOf {some(':d', SINCE_2008)} .",
    ],
)
def test_an_unreadable_value_is_named_and_the_rest_is_checked(turtle, unreadable):
    assert check(turtle(DECLARED + unreadable)).verdict == "unchecked"
    validation = check(turtle(DECLARED + unreadable + UNSATISFIABLE["disjoint"]))
    assert (validation.consistent, validation.verdict) == (None, "failed")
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
        ':r rdfs:range :A . :x :r "text" .',
        ":d rdfs:range xsd:int . :x :d :y .",
        ":d rdfs:range :A .",
        ":r rdfs:subPropertyOf :d .",
        ":d a owl:InverseFunctionalProperty .",
        ":A owl:disjointwith :B .",
        ':A rdfs:subClassOf "B" .',
        f":B rdfs:subClassOf {restriction('owl:minCardinality 2 ; owl:maxCardinality 1')} .",
        f":B rdfs:subClassOf {restriction('owl:minCardinality 2 ; owl:onClass :C')} .",
        ":B rdfs:subClassOf [ owl:unionOf _:l ] . _:l rdf:first :A ; rdf:rest _:l .",
    ],
)
def test_outside_owl_dl_is_never_called_consistent_but_faults_are_still_found(turtle, beyond):
    validation = check(turtle(DECLARED + beyond))
    assert (validation.consistent, validation.verdict) == (None, "unchecked")
    assert all(finding.explanation[0].count("'") >= 2 for finding in found(validation, "not-owl-dl"))
    assert found(validation, "not-owl-dl")
    faulty = check(turtle(DECLARED + beyond + ":Z rdfs:subClassOf owl:Nothing ."))
    assert [finding.message for finding in found(faulty, "unsatisfiable")] == ["'Z' is unsatisfiable"]


@pytest.mark.parametrize(
    "part",
    [
        some(":d", SINCE_2008),
        restriction('owl:hasValue "x"^^xsd:int', ":d"),
        restriction("owl:cardinality 'few'"),
    ],
)
def test_a_clash_beside_an_unreadable_part_is_found(turtle, part):
    stated = f""":A rdfs:subClassOf :C ; owl:equivalentClass [ owl:intersectionOf (:B {part}) ] .
        :B owl:disjointWith :C ."""
    assert [f.message for f in found(check(turtle(DECLARED + stated)), "unsatisfiable")] == [
        "'A' is unsatisfiable"
    ]


def test_a_rule_that_is_left_out_can_be_read(turtle):
    validation = check(
        turtle(f"""{DECLARED} :v a swrl:Variable . :n a swrl:Variable . [] a swrl:Imp ;
        swrl:body ([ swrl:propertyPredicate :d ; swrl:argument1 :v ; swrl:argument2 :n ]
            [ swrl:builtin <http://www.w3.org/2003/11/swrlb#greaterThan> ; swrl:arguments (:n 60) ]) ;
        swrl:head ([ swrl:classPredicate :A ; swrl:argument1 :v ]) .""")
    )
    (finding,) = found(validation, "not-owl-dl")
    assert finding.explanation == ("""Rule: 'd'(?v, ?n), greaterThan(?n, "60"^^integer) -> 'A'(?v)""",)
    assert validation.verdict == "unchecked"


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
    assert (validation.consistent, validation.unresolved_imports) == (None, [url])


@pytest.mark.parametrize(
    ("more", "names"),
    [("", ["rustdl"]), (":x a :A ; :r :y . :r rdfs:range :B .", ["rustdl", "HermiT"])],
)
def test_the_verdict_names_its_reasoners(turtle, more, names):
    assert check(turtle(DECLARED + ":A owl:disjointWith :B ." + more)).reasoners == names


def test_random_ontologies_get_the_verdict_of_hermit_alone(reasoners):
    outcomes = Counter(outcome for outcome, _ in against_hermit(range(100), 60, reasoners))
    assert all(outcome.startswith("right") for outcome in outcomes)
    assert outcomes["right, by rustdl"] > 20


def test_hermit_decides_alone_if_rustdl_fails(turtle, reasoners, monkeypatch):
    def fail(*_):
        raise Unfinished("no such module")

    monkeypatch.setattr(reasoners.rustdl, "call", fail)
    validation = check(turtle(DECLARED + UNSATISFIABLE["range"] + ":Alone owl:disjointWith :A ."))
    assert (validation.reasoners, len(found(validation, "unsatisfiable"))) == (["HermiT"], 1)


@pytest.mark.parametrize(
    ("group", "clash", "line"),
    [
        ("AllDisjointClasses", ":A rdfs:subClassOf :n3, :n150 .", "'n 150' DisjointWith 'n 3'"),
        ("AllDifferent", ":n3 owl:sameAs :n150 .", "'n 150' DifferentFrom 'n 3'"),
    ],
)
def test_a_long_list_keeps_its_meaning(turtle, group, clash, line):
    members = " ".join(f":n{number}" for number in reversed(range(200)))
    stated = f"{DECLARED} [] a owl:{group} ; owl:members ({members}) ."
    logical = ("unsatisfiable", "inconsistent")
    assert not [f for f in check(turtle(stated)).findings if f.check in logical]
    (finding,) = (f for f in check(turtle(stated + clash)).findings if f.check in logical)
    assert line.replace(" ", "") in [text.replace(" ", "") for text in finding.explanation]
