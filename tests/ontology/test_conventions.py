"""Texts and parents are read by the ontology's own properties, and new entities are written by them."""

import pytest
from rdflib import DCTERMS, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef

from ontokit.formats.from_graph import GraphRows
from ontokit.ontology.conventions import AnnotationConventions
from ontokit.ontology.index import index_of
from ontokit.ontology.labels import Role
from ontokit.ontology.lookup import EntityLookup
from ontokit.ontology.names import Kind
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL

EX = Namespace("http://example.org/o#")
PERSON = "https://example.org/people/1"


@pytest.mark.parametrize(
    ("labelling", "written"),
    [
        (':C1 :n "saw" . :n rdfs:subPropertyOf :m . :m rdfs:subPropertyOf rdfs:label', EX.n),
        (':C1 :n "saw" . skos:prefLabel owl:equivalentProperty :n', EX.n),
        (':C1 :P108 "saw" . :P108 a owl:AnnotationProperty ; rdfs:label "Preferred_Name"', EX.P108),
        (':C1 schema:name "saw"', URIRef("https://schema.org/name")),
        (':C1 rdfs:label "saw" ; dct:title "A history of saws"@en', RDFS.label),
        (
            ':C1 rdfs:label "saw" ; skos:hiddenLabel "auk" . skos:hiddenLabel rdfs:subPropertyOf rdfs:label',
            RDFS.label,
        ),
    ],
)
def test_labels_are_read_and_written_by_the_same_property(parsed, labelling, written):
    graph = parsed(f":C1 a owl:Class . {labelling} .")
    index = index_of([graph])
    assert (index.names, index.synonyms) == (["saw"], [()])
    triples = AnnotationConventions([graph]).annotate(EX.C2, Role.LABEL, "axe")
    assert {annotation for _, annotation, _ in triples} == {RDFS.label, written}


def test_skos_xl_labels_are_texts_and_no_entities(parsed):
    graph = parsed("""
        :c1 a skos:Concept ; xl:prefLabel :l1 ; xl:altLabel [ xl:literalForm "cutter"@en ] .
        :l1 a xl:Label ; xl:literalForm "saw"@en .""")
    lookup = EntityLookup([graph], "en")
    assert list(lookup.kinds) == [lookup.find("cutter", Kind.CLASS).entity] == [EX.c1]
    added = Graph()
    added += AnnotationConventions([graph]).annotate(EX.c2, Role.LABEL, "axe")
    query = "SELECT ?text { <http://example.org/o#c2> xl:prefLabel [ a xl:Label ; xl:literalForm ?text ] }"
    found = added.query(query, initNs={"xl": "http://www.w3.org/2008/05/skos-xl#"})
    assert [row.text for row in found] == [Literal("axe", lang="en")]


@pytest.mark.parametrize(
    ("defining", "written"),
    [
        (':A oio:hasDefinition "Cuts." ; rdfs:comment "To do."@en', OBO_IN_OWL.hasDefinition),
        (':A :P97 "Cuts." . :P97 a owl:AnnotationProperty ; rdfs:label "DEFINITION"', EX.P97),
        (':A rdfs:comment "Cuts."', RDFS.comment),
    ],
)
def test_definitions_are_read_and_written_by_the_same_property(parsed, defining, written):
    graph = parsed(f":A a owl:Class . {defining} .")
    imports = parsed(':X skos:definition "x" . :Y skos:definition "y" .')
    assert index_of([graph]).definitions == ["Cuts."]
    triples = AnnotationConventions([graph, imports]).annotate(EX.B, Role.DEFINITION, "Hits.")
    assert triples == [(EX.B, written, Literal("Hits."))]


@pytest.mark.parametrize(
    "linking",
    [
        ":saw iso:broaderGeneric :tool",
        ":tool iso:narrowerGeneric :saw",
        ":saw :up :tool . :up rdfs:subPropertyOf skos:broader",
        ":saw skos:broader :tool ; skos:broadMatch :other . skos:broadMatch rdfs:subPropertyOf skos:broader",
    ],
)
def test_a_subproperty_of_broader_is_the_hierarchy(parsed, linking):
    index = index_of([parsed(f"{linking} .")])
    assert index.names == ["saw", "tool"]
    assert index.known(SKOS.broader).tolist() == [[0, 1]]


def test_a_source_stands_where_the_ontologys_do(parsed):
    graph = parsed(':A a owl:Class ; obo:IAO_0000115 "Cuts." ; obo:IAO_0000119 "a book" .')
    triples = AnnotationConventions([graph]).annotate(EX.B, Role.DEFINITION, "Hits.", ["PMID:1"])
    assert (EX.B, OBO.IAO_0000119, Literal("PMID:1")) in triples


@pytest.mark.parametrize(
    ("crediting", "expected"),
    [
        (':A oio:created_by "someone"', (OBO_IN_OWL.created_by, Literal(PERSON))),
        (":A dct:contributor :someone", (DCTERMS.contributor, URIRef(PERSON))),
        (':o a owl:Ontology ; dct:contributor "someone"', (DCTERMS.creator, URIRef(PERSON))),
    ],
)
def test_the_creator_is_named_in_the_ontologys_way(parsed, crediting, expected):
    conventions = AnnotationConventions([parsed(f":A a owl:Class . {crediting} .")])
    assert [triple[1:] for triple in conventions.stamp({EX.B: []}, PERSON) if triple[0] == EX.B] == [expected]


def test_a_namespace_comes_down_the_branch_but_not_from_a_borrowed_parent(parsed):
    graph = parsed("""
        obo:GO_1 a owl:Class ; oio:hasOBONamespace "process" .
        obo:GO_2 a owl:Class ; oio:hasOBONamespace "part" .
        obo:BFO_1 a owl:Class ; oio:hasOBONamespace "upper" .""")
    parents = {OBO.GO_3: [OBO.GO_4], OBO.GO_4: [OBO.GO_2], OBO.GO_5: [OBO.BFO_1], OBO.GO_6: [OBO.GO_6]}
    stamped = {iri: str(value) for iri, _, value in AnnotationConventions([graph]).stamp(parents)}
    assert stamped == {OBO.GO_3: "part", OBO.GO_4: "part"}


def test_a_concept_joins_its_parents_scheme(parsed):
    graph = parsed(":a a skos:Concept ; skos:inScheme :first . :b a skos:Concept ; skos:inScheme :second .")
    conventions = AnnotationConventions([graph])
    graph.add((EX.c, RDF.type, SKOS.Concept))
    assert conventions.stamp({EX.c: [EX.b]}, graph=graph) == [(EX.c, SKOS.inScheme, EX.second)]


def test_rows_hold_skos_xl_texts(parsed):
    rows = GraphRows(
        parsed("""
        :c1 a skos:Concept ; xl:prefLabel :l1 ; xl:altLabel :l2 .
        :l1 a xl:Label ; xl:literalForm "saw" . :l2 a xl:Label ; xl:literalForm "cutter" .""")
    )
    assert rows.lists().synonyms == {(Kind.CLASS, "saw"): ["cutter"]}
    assert not rows.left_out()
