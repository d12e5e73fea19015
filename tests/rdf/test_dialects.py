"""Each syntax as people and their tools really write it."""

import gzip
import json
import re

import pytest
from rdflib import OWL, RDF, RDFS, XSD, Graph, Literal, Namespace, URIRef

from ontokit.errors import InputError
from ontokit.formats.rdf import Syntax, read_ontology, sniff
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL, OK
from tests.rdf.witness import SAMPLES, canonical

EX = Namespace("https://example.org/o#")


@pytest.fixture
def read(tmp_path):
    def read(content, name="in.owl"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_ontology(tmp_path / name)

    return read


def functional(axioms):
    return f"Prefix(:=<{EX}>) Ontology(<urn:o> {axioms})"


def test_an_id_ranges_file(read):
    graph = read(f"""## Who may use which ids
        Prefix: idrange:=<{EX}range/>
        Prefix: owner: <{OBO}IAO_0000597>
        Prefix: digits:=<{OBO}IAO_0000596>
        Ontology: <urn:o> Annotations: digits: 7, owner: "all"
        annotationproperty: owner:
        Datatype: idrange:1 Annotations: owner: "first" EquivalentTo: xsd:integer[>0,<= 1999]""")
    assert graph.value(URIRef("urn:o"), OBO.IAO_0000596) == Literal(7)
    assert graph.value(EX["range/1"], OBO.IAO_0000597) == Literal("first")
    facets = graph.value(graph.value(EX["range/1"], OWL.equivalentClass), OWL.withRestrictions)
    found = [pair for facet in graph.items(facets) for pair in graph.predicate_objects(facet)]
    assert found == [(XSD.minExclusive, Literal(0)), (XSD.maxInclusive, Literal(1999))]


@pytest.mark.parametrize(
    ("frames", "axioms"),
    [
        ("Class: A SuperClassOf: B * why", "SubClassOf(:B :A)"),
        ("DataProperty: 'a b' Range: integer", f"DataPropertyRange(<{EX}'a b'> xsd:integer)"),
        (
            "Rule: lessThan(?x, 1) -> ",
            "DLSafeRule(Body(BuiltInAtom(<http://www.w3.org/2003/11/swrlb#lessThan>"
            ' Variable(<urn:swrl:var#x>) "1"^^xsd:integer)) Head())',
        ),
        ("Class: p some A SubClassOf: B", "SubClassOf(ObjectSomeValuesFrom(:p :A) :B)"),
        (
            "class: A subclassof: B THAT not C OR inverse p SOME {i} # why",
            "SubClassOf(:A ObjectUnionOf(ObjectIntersectionOf(:B ObjectComplementOf(:C))"
            " ObjectSomeValuesFrom(ObjectInverseOf(:p) ObjectOneOf(:i))))",
        ),
        (
            "Class: A SubClassOf: d min 1, d only T DataProperty: d Datatype: T",
            "SubClassOf(:A DataMinCardinality(1 :d)) SubClassOf(:A DataAllValuesFrom(:d :T))",
        ),
        (
            "Class: A SubClassOf: d max 2 xsd:int, d value 1.5f, p exactly 1 and p Self",
            'SubClassOf(:A DataMaxCardinality(2 :d xsd:int)) SubClassOf(:A DataHasValue(:d "1.5"^^xsd:float))'
            " SubClassOf(:A ObjectIntersectionOf(ObjectExactCardinality(1 :p) ObjectHasSelf(:p)))",
        ),
        (
            "Class: Value SubClassOf: Inverse, p some Min",
            "SubClassOf(:Value :Inverse) SubClassOf(:Value ObjectSomeValuesFrom(:p :Min))",
        ),
        (
            "Individual: i Facts: d true, Annotations: n 2.5 not p j",
            'DataPropertyAssertion(:d :i "true"^^xsd:boolean)'
            ' NegativeObjectPropertyAssertion(Annotation(:n "2.5"^^xsd:decimal) :p :i :j)',
        ),
    ],
)
def test_manchester_means_what_functional_syntax_says(read, frames, axioms):
    found = read(f"Prefix: : <{EX}> Ontology: <urn:o> {frames}")
    assert canonical(found) == canonical(read(functional(axioms)))


def test_no_qualifier_of_any_obo_clause_is_lost(read):
    lines = (SAMPLES / "bakery.obo").read_text(encoding="utf-8").split("\n")
    numbers = [at for at, line in enumerate(lines) if re.match(r"(?!owl-axioms)[\w-]+: [^{]*$", line)]
    for at in numbers:
        lines[at] = f'{lines[at].partition(" ! ")[0]} {{mark="{at}"}} ! a comment'
    marks = read("\n".join(lines)).objects(None, OBO_IN_OWL.mark)
    assert len(numbers) > 90
    assert sorted(map(int, set(marks))) == numbers


@pytest.mark.parametrize(
    ("clause", "link", "value"),
    [
        ('synonym: "BS" short EXACT []', OBO_IN_OWL.hasExactSynonym, Literal("BS")),
        ('synonym: "BS" short EXACT []', OBO_IN_OWL.hasSynonymType, OBO["t#short"]),
        ('synonym: "BS" short []', OBO_IN_OWL.hasNarrowSynonym, Literal("BS")),
        ('def: "a ! b {c}"[X:1 {page="2"}]!why', OBO_IN_OWL.page, Literal("2")),
        ('def: "a" [https://x.org/a,b, X:1]', OBO_IN_OWL.hasDbXref, Literal("https://x.org/a,b")),
        ('def: "a" [X:1,X:2 "b, c"]', OBO_IN_OWL.hasDbXref, Literal("X:2")),
        ("comment: a\\Wb\\n\\! {c}", RDFS.comment, Literal("a b\n! {c}")),
        ("is_a:T:2!saw", RDFS.subClassOf, OBO.T_2),
        ("is_a: OBO_REL:a_b", RDFS.subClassOf, OBO["OBO_REL#_a_b"]),
        ('is_a: T:2 {cardinality="2"}', OBO_IN_OWL.cardinality, Literal("2")),
        ('is_a: T:2 {gci_relation="r"}', OBO_IN_OWL.gci_relation, Literal("r")),
        ('is_a: T:2 {source="a", source=b}', OBO_IN_OWL.source, Literal("b")),
        (f'is_a: T:2 {{{OK.confidence}="0.5"}}', OK.confidence, Literal("0.5", datatype=XSD.decimal)),
        ("property_value: n 7 xsd:integer", OBO["t#n"], Literal(7)),
        ("relationship: r T:2\n[Typedef]\nid: r\nis_class_level: true", OWL.hasValue, OBO.T_2),
    ],
)
def test_obo_clauses(read, clause, link, value):
    header = 'ontology: t\nsynonymtypedef: short "short form" NARROW\n'
    assert (None, link, value) in read(f"{header}[Term]\nid: T:1\n{clause}\n")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("is_a: T:2 saw", "line 4: .*is_a has 2 words"),
        ("id: T:2", "line 4: .*one id"),
        ("[Annotation]", r"line 4: .*\[Annotation\]"),
        ("def: no quotes", "line 4: .*in quotes"),
        ("name: a\ngoes on here", "line 5: .*'tag: value'"),
        ('relationship: r T:2 {cardinality="many"}', "line 4: .*whole number"),
    ],
)
def test_what_obo_cannot_mean_is_refused(read, lines, message):
    with pytest.raises(InputError, match=message):
        read(f"format-version: 1.2\n[Term]\nid: T:1\n{lines}\n")


def test_obo_graphs_json_means_what_its_obo_does(read):
    only = "ObjectAllValuesFrom(obo:BFO_0000051 obo:BAKE_1)"
    expected = read(f"""Prefix(obo:=<{OBO}>) Prefix(:=<{OBO_IN_OWL}>)
        Ontology(obo:bake.owl <{OBO}bake/1/bake.owl>
        Annotation(<http://purl.org/dc/terms/license> <https://example.org/free>)
        AnnotationAssertion(rdfs:label obo:BAKE_2 "bread")
        AnnotationAssertion(Annotation(:hasDbXref "PMID:1") obo:IAO_0000115 obo:BAKE_2 "Baked dough.")
        AnnotationAssertion(rdfs:comment obo:BAKE_2 "Crusty.")
        AnnotationAssertion(:inSubset obo:BAKE_2 obo:bake#basic)
        AnnotationAssertion(:hasDbXref obo:BAKE_2 "SHOP:12")
        AnnotationAssertion(Annotation(:hasSynonymType obo:bake#ABBR) :hasExactSynonym obo:BAKE_2 "br")
        AnnotationAssertion(:hasOBONamespace obo:BAKE_2 "loaves")
        Declaration(Class(obo:BAKE_6)) AnnotationAssertion(owl:deprecated obo:BAKE_6 "true"^^xsd:boolean)
        AnnotationAssertion(rdfs:label obo:BFO_0000051 "has part")
        SubClassOf(Annotation(:hasDbXref "PMID:4") obo:BAKE_2 obo:BAKE_1)
        SubClassOf(obo:BAKE_2 ObjectSomeValuesFrom(obo:BFO_0000051 obo:BAKE_3))
        ClassAssertion(obo:BAKE_2 obo:BAKE_7) EquivalentClasses(obo:BAKE_3 obo:BAKE_30)
        InverseObjectProperties(obo:BFO_0000051 obo:BFO_0000050) SubObjectPropertyOf(obo:BFO_0000051 obo:RO_1)
        EquivalentClasses(obo:BAKE_4
            ObjectIntersectionOf(obo:BAKE_1 ObjectSomeValuesFrom(obo:BFO_0000051 obo:BAKE_3)))
        SubClassOf(obo:BAKE_5 obo:BAKE_1) SubClassOf(obo:BAKE_3 {only})
        ObjectPropertyDomain(obo:BFO_0000051 obo:BAKE_1)
        SubObjectPropertyOf(ObjectPropertyChain(obo:RO_1 obo:BFO_0000051) obo:RO_1))""")
    assert canonical(read_ontology(SAMPLES / "obo-graphs.json")) == canonical(expected)
    with pytest.raises(InputError, match=r"'colour'.*would be lost"):
        read('{"graphs": [{"nodes": [{"id": "A:1", "colour": "red"}]}]}')


@pytest.mark.parametrize(
    ("name", "text", "syntax"),
    [
        ("a.owl", '@prefix : <urn:> . # {\n:a :b "{" .', Syntax.TURTLE),
        ("a.owl", '@prefix : <urn:> . :g { :a :b "{" }', Syntax.TRIG),
        ("a.owl", 'GRAPH <urn:g> { <urn:a> <urn:b> "{" }', Syntax.TRIG),
        ("a.owl", '<urn:a> <urn:b> "{" .\n<urn:a> <urn:b> "{" <urn:g> .', Syntax.N_QUADS),
        ("a.nq", '<urn:a> <urn:b> "{" .', Syntax.N_QUADS),
        ("a.ttl", '<urn:a> <urn:b> "{" .', Syntax.TURTLE),
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_turtle_and_its_relatives(read, tmp_path, name, text, syntax, packed):
    name += ".gz" * packed
    graph = read(gzip.compress(text.encode()) if packed else text, name)
    assert set(graph) == {(URIRef("urn:a"), URIRef("urn:b"), Literal("{"))}
    assert sniff(tmp_path / name) is syntax


def test_the_extension_decides_where_the_content_does_not(read):
    assert list(read("<s> <p> 123 .", "a.ttl").objects()) == [Literal(123)]
    with pytest.raises(InputError, match=r"line 1: is not valid Turtle.*prefix"):
        read(":a a owl:Class .", "a.n3")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(b"@prefix : <urn:> . :a :b :c .")[:-6], "damaged gzip"),
        (gzip.compress(b"@prefix : <urn:> ." + b" " * 2**23), "unpacks to more than the limit"),
        (b"@prefix : <urn:> . :g { :a :b :c } :h { :a :b :c }", "several named graphs"),
    ],
    ids=["cut", "bomb", "graphs"],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_only_the_strings_that_were_typed_stay_typed(read):
    turtle = f"""@prefix x: <{XSD}> . # "a"^^x:string
        <urn:a> <urn:p> "a", 1, "a"@en, "a"^^<urn:string>; <urn:q> [ <urn:r> '''a'''^^x:string ], "a"."""
    expected = Graph().parse(data=turtle, format="turtle")
    assert canonical(read(turtle)) == canonical(expected)
    context = {"x": str(XSD), "r": {"@id": "urn:r", "@type": "x:string"}}
    values = ["a", 1, {"@value": "a", "@language": "en"}, {"@value": "a", "@type": "urn:string"}]
    node = {"@context": context, "@id": "urn:a", "urn:p": values, "urn:q": [{"r": "a"}, "a"]}
    assert canonical(read(json.dumps(node))) == canonical(expected)


def test_the_whole_grammar_of_rdf_xml(read):
    text = f"""<rdf:RDF xmlns:rdf="{RDF}" xmlns="{EX}" xmlns:e="{EX}" xml:base="http://x.org/a/b#c">
        <A rdf:ID="a" e:name="n" xml:lang="en" rdf:type="../T" xml:space="preserve">
          <p rdf:ID="said">text</p><p/><p rdf:resource="" e:q="r"/><p e:q="s"/><p rdf:nodeID="n"/>
          <p rdf:parseType="Resource"><q xml:base="d/" rdf:resource="e#"/><rdf:li>1</rdf:li></p>
          <p rdf:parseType="Collection"><B/><rdf:Description rdf:about="c"/></p>
          <q rdf:parseType="Collection"/>
          <p><rdf:Seq rdf:nodeID="n"><rdf:li rdf:datatype="{XSD.int}">1</rdf:li><rdf:li>2</rdf:li>
          </rdf:Seq></p>
        </A></rdf:RDF>"""
    assert canonical(read(text)) == canonical(Graph().parse(data=text, format="xml"))
    with pytest.raises(InputError, match=r"line 3: .*two values"):
        read(text.replace("<p/>", "<p><A/><A/></p>"))
