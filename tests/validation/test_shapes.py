import pytest
from rdflib import OWL, PROV, RDF, RDFS, SH, Graph, Namespace

from ontokit.errors import InputError
from ontokit.files import shipped
from ontokit.ontology.axioms import Axiom, Link, axiom_triples
from ontokit.ontology.names import local_name
from ontokit.validation import check, check_learned, guard, read_shapes

ZOO = Namespace("https://example.org/zoo#")
SOUND = """
ok:confidence a owl:AnnotationProperty . ok:method a owl:AnnotationProperty . :eats a owl:ObjectProperty .
:Animal a owl:Class ; rdfs:label "animal" .
:Cow a owl:Class ; rdfs:label "cow"@en, "animal"@la ; rdfs:subClassOf :Animal .
:daisy a owl:NamedIndividual, :Cow ; rdfs:label "cow"@en .
:Cow rdfs:subClassOf [ a owl:Class ; owl:unionOf (:Animal :Cow) ] .
"""
CALF = ':Calf a owl:Class ; rdfs:label "calf" ; rdfs:subClassOf :Cow .'


def learned(annotations, target=":Animal"):
    return f"""[] a owl:Axiom ; owl:annotatedSource :Cow ; owl:annotatedProperty rdfs:subClassOf ;
        owl:annotatedTarget {target} ; {annotations} ."""


GOOD = 'ok:confidence 0.9 ; ok:method "ranker"'
EATS_ANIMAL = "[ a owl:Restriction ; owl:onProperty :eats ; owl:someValuesFrom :Animal ]"
NUMBERED = f"""ok:software a owl:AnnotationProperty . <{PROV.wasGeneratedBy}> a owl:AnnotationProperty .
:Z_001 a owl:Class ; rdfs:label "ox" ; rdfs:subClassOf :Cow ; <{PROV.wasGeneratedBy}> :run .
:run ok:software "ontokit" ."""
ISO = "http://purl.org/iso25964/skos-thes#"
VIOLATIONS = [
    ("undeclared-class", ":Cow rdfs:subClassOf :Mammal ."),
    ("undeclared-class", ":daisy a :Pet ."),
    ("undeclared-class", ":eats rdfs:range [ a owl:Class ; owl:unionOf (:Cow :Grass) ] ."),
    ("undeclared-property", ':daisy :weighs "a lot" .'),
    ("undeclared-property", f":Cow rdfs:subClassOf {EATS_ANIMAL.replace(':eats', ':sees')} ."),
    ("cycle", ":Animal rdfs:subClassOf :Cow ."),
    ("cycle", ":Cow rdfs:subClassOf :Cow ."),
    ("cycle", CALF + ":Calf owl:equivalentClass :Animal ."),
    ("cycle", ":a skos:broader :b ; skos:narrower :c . :b skos:broader :c ."),
    ("confidence", learned('ok:method "ranker"')),
    ("confidence", learned('ok:confidence 1.5 ; ok:method "ranker"')),
    ("confidence", learned('ok:confidence -0.1 ; ok:method "ranker"')),
    ("confidence", learned('ok:confidence "high" ; ok:method "ranker"')),
    ("shared-id", NUMBERED + ':Z_001 rdfs:label "yak" .'),
    ("illegal-punning", ":eats a owl:DatatypeProperty ."),
    ("deprecated-target", learned(GOOD) + ':Animal owl:deprecated "Duplicate entry" .'),
    ("deprecated-target", learned(GOOD) + ":Animal a owl:DeprecatedClass ."),
    (
        "cycle",
        f":a <{ISO}broaderGeneric> :b . :b skos:broader :a . <{ISO}broaderGeneric> a owl:ObjectProperty .",
    ),
    ("method", learned("ok:confidence 0.9")),
    ("deprecated-target", learned(GOOD) + ":Animal owl:deprecated true ."),
    ("deprecated-target", learned(GOOD, EATS_ANIMAL) + ":Animal owl:deprecated true ."),
]
WARNINGS = [
    ("annotation-punning", ":eats a owl:AnnotationProperty ."),
    ("missing-label", ":Calf a owl:Class ; rdfs:subClassOf :Cow ."),
    ("missing-label", ":a a skos:Concept ."),
    ("duplicate-label", CALF + ':Calf rdfs:label "animal" .'),
    ("untyped-individual", ':rex a owl:NamedIndividual ; rdfs:label "Rex" .'),
    ("unlinked-class", ':Rock a owl:Class ; rdfs:label "rock" .'),
    ("redundant-parent", CALF + ":Calf rdfs:subClassOf :Animal ."),
    ("skos-kinds", ':a a skos:Concept, skos:ConceptScheme ; skos:prefLabel "a" .'),
    ("skos-kinds", ":a a skos:OrderedCollection, skos:ConceptScheme ."),
    ("skos-label-roles", ':a skos:prefLabel "saw"@en ; skos:altLabel "saw"@EN, "saw"@de .'),
    ("skos-label-roles", ':a skos:hiddenLabel "saw" ; skos:altLabel "saw" .'),
    ("skos-preferred-labels", ':a skos:prefLabel "saw"@en, "sawing tool"@en, "Säge"@de .'),
    ("skos-related-ancestor", ":a skos:broader :b . :c skos:narrower :b ; skos:related :a ."),
    ("skos-matches", ":a skos:exactMatch :b ; skos:broadMatch :c . :c skos:exactMatch :b ."),
    ("redundant-parent", ":Cow owl:equivalentClass :Animal ."),
]
NEEDS_COMMENT = """:documented a sh:NodeShape ; sh:targetClass :Cow ;
    sh:property [ sh:path rdfs:comment ; sh:minCount 1 ; sh:message "needs a comment" ] ."""

pytestmark = pytest.mark.usefixtures("reasoners")


def test_sound_ontology_has_no_findings(turtle):
    assert check(turtle(SOUND + learned(GOOD) + ":Animal owl:deprecated false .")).findings == []


@pytest.mark.parametrize(("shape", "fault"), VIOLATIONS + WARNINGS)
def test_each_shape_fails(turtle, shape, fault):
    validation = check(turtle(SOUND + fault))
    assert [finding.check for finding in validation.findings] == [shape]
    assert validation.verdict == ("failed" if (shape, fault) in VIOLATIONS else "passed")


def test_the_stub_of_an_alternative_id_gets_no_warning(tmp_path):
    terms = "[Term]\nid: Z:1\nname: animal\n\n[Term]\nid: Z:2\nname: cow\nalt_id: Z:3\nis_a: Z:1\n"
    (tmp_path / "zoo.obo").write_text("format-version: 1.2\nontology: z\n\n" + terms)
    assert check(tmp_path / "zoo.obo").findings == []


def test_a_label_by_the_ontology_s_own_property_counts(turtle):
    calf = (
        ':name a owl:AnnotationProperty ; rdfs:subPropertyOf rdfs:label . :Calf a owl:Class ; :name "calf" ;'
    )
    assert check(turtle(SOUND + calf + "rdfs:subClassOf :Cow .")).findings == []


@pytest.mark.parametrize(
    "own", [NEEDS_COMMENT.replace("rdfs:comment", "rdfs:label").replace(":documented", ":named"), ""]
)
def test_shapes_follow_their_imports(turtle, tmp_path, own):
    turtle(f"<https://example.org/more> a owl:Ontology . {NEEDS_COMMENT}").serialize(tmp_path / "more.ttl")
    imports = f"<https://example.org/more>, <https://example.org/lost>, <{SH}>"
    turtle(f":top a owl:Ontology ; owl:imports {imports} . {own}").serialize(tmp_path / "top.ttl")
    for shapes in (tmp_path / "top.ttl", read_shapes(tmp_path / "top.ttl")):
        validation = check(turtle(SOUND), shapes=shapes)
        assert [finding.check for finding in validation.findings] == ["documented"]
        assert validation.unresolved_imports == ["https://example.org/lost"]


@pytest.mark.parametrize(("wanted", "verdict"), [(":eats", "passed"), (":sees", "failed")])
def test_shapes_reach_blank_nodes(turtle, wanted, verdict):
    shapes = turtle(f""":s a sh:NodeShape ; sh:targetNode :Animal ; sh:property [ sh:path rdfs:subClassOf ;
        sh:or ([ sh:path owl:onProperty ; sh:hasValue :other ]
        [ sh:path owl:onProperty ; sh:hasValue {wanted} ]) ] .""")
    assert check(turtle(f"{SOUND} :Animal rdfs:subClassOf {EATS_ANIMAL} ."), shapes=shapes).verdict == verdict


def test_a_translated_label_is_no_sign_of_a_shared_id(turtle):
    assert check(turtle(SOUND + NUMBERED + ':Z_001 rdfs:label "Ochse"@de .')).findings == []


@pytest.mark.parametrize("kind", ["skos:Concept", "rdfs:Class"])
def test_a_vocabulary_that_is_not_owl_need_only_declare_its_own_terms(turtle, kind):
    borrowing = f':cow a {kind} ; rdfs:label "cow" ; <http://purl.org/dc/terms/created> "2020" .'
    validation = check(turtle(borrowing))
    assert (validation.verdict, [f.check for f in validation.findings]) == ("passed", ["undeclared-property"])
    assert check(turtle(borrowing + ":cow :weighs 600 .")).verdict == "failed"
    assert check(turtle(borrowing + SOUND)).verdict == "failed"


def test_no_shape_is_without_a_failing_case():
    files = [Graph().parse(file) for file in shipped("shapes").glob("*.ttl")]
    shapes = {local_name(shape) for file in files for shape in file.subjects(SH.message)}
    assert shapes == {shape for shape, _ in VIOLATIONS + WARNINGS}


def test_deep_cycle_is_one_finding():
    graph = Graph()
    for number in range(1500):
        graph.add((ZOO[f"C{number}"], RDFS.subClassOf, ZOO[f"C{(number + 1) % 1500}"]))
        graph.add((ZOO[f"C{number}"], RDF.type, OWL.Class))
    (cycle,) = (finding for finding in check(graph).findings if finding.is_violation)
    assert (cycle.explanation[0], cycle.explanation[-1]) == ("'C0' SubClassOf 'C1'", "and 1488 more")


def test_declaration_may_be_in_a_missing_import(turtle):
    validation = check(
        turtle(SOUND + ":o a owl:Ontology ; owl:imports :other . :Cow rdfs:subClassOf :Mammal .")
    )
    assert [(finding.check, finding.is_violation) for finding in validation.findings] == [
        ("undeclared-class", False)
    ]


@pytest.mark.parametrize(
    "shapes",
    [
        NEEDS_COMMENT,
        """:documented a sh:NodeShape ; sh:message "needs a comment" ; sh:nodeKind sh:Literal ; sh:target
            [ a sh:SPARQLTarget ; sh:select "SELECT ?this { ?this a <https://example.org/zoo#Cow> }" ] ;
            sh:rule [ a sh:TripleRule ; sh:subject sh:this ; sh:predicate :seen ; sh:object true ] .""",
    ],
)
def test_own_shapes_run_and_leave_the_graph_alone(turtle, shapes):
    graph = turtle(SOUND)
    before = set(graph), set(graph.namespaces())
    (finding,) = check(graph, shapes=turtle(shapes)).findings
    assert (finding.check, finding.message, finding.subject) == (
        "documented",
        "'cow': needs a comment",
        ZOO.daisy,
    )
    assert (set(graph), set(graph.namespaces())) == before


@pytest.mark.parametrize(
    ("shapes", "problem"),
    [(SOUND, "no SHACL shape"), (NEEDS_COMMENT.replace("minCount 1", 'minCount "one"'), "not valid SHACL")],
)
def test_bad_shapes_are_refused_with_their_file(turtle, tmp_path, shapes, problem):
    turtle(shapes).serialize(tmp_path / "mine.ttl")
    with pytest.raises(InputError, match=f"mine.ttl: .*{problem}"):
        read_shapes([tmp_path / "mine.ttl"])


def test_faults_of_the_input_are_told_from_new_ones(turtle):
    stated = SOUND + ":Cow rdfs:subClassOf :Mammal . :Animal rdfs:subClassOf :Animal ."
    given, output = turtle(stated), turtle(stated)
    arguments = {"given": [given], "shapes": [turtle(NEEDS_COMMENT)]}
    assert check_learned(output, guard([given], []), **arguments).verdict == "passed"

    output += axiom_triples(Axiom(Link(ZOO.Cow, RDFS.subClassOf, ZOO.Ruminant)))
    output += axiom_triples(Axiom(Link(ZOO.bella, RDF.type, ZOO.Cow)))
    validation = check_learned(output, guard([given], []), **arguments)
    assert validation.verdict == "failed"
    assert {finding.subject: finding.in_input for finding in validation.findings} == {
        ZOO.Mammal: True,
        ZOO.Animal: True,
        ZOO.daisy: True,
        ZOO.Ruminant: False,
        ZOO.bella: False,
    }
