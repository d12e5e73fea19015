"""New names join an ontology in its own style, and the names that it has are not made twice."""

import pytest
from rdflib import OWL, RDF, RDFS, SKOS, Literal, Namespace, URIRef

import ontokit
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL

ZOO = Namespace("https://example.org/zoo#")

NUMBERED = """
<http://purl.obolibrary.org/obo/zoo.owl> a owl:Ontology .
obo:ZOO_0000001 a owl:Class ; rdfs:label "animal" ; obo:IAO_0000115 "A being." ; oio:hasExactSynonym "beast" .
obo:ZOO_0000007 a owl:Class ; rdfs:label "gull" ; rdfs:subClassOf obo:ZOO_0000001 ;
    oio:hasAlternativeId "ZOO:0000008" ; oio:hasRelatedSynonym "tern" .
obo:BFO_0000001 a owl:Class . obo:BFO_0000002 a owl:Class . obo:BFO_0000900 a owl:Class .
"""


def test_labels_and_exact_synonyms_are_reported_not_duplicated(merged, save, zoo):
    run = merged(save("new.txt", "Sea Bird\nseagull\ntiger\nSeevogel\nlion\n"), extend=zoo)
    found = {match.name: (match.entity, match.by) for match in run.merged.scope.matches}
    assert found == {
        "Sea Bird": (ZOO.SeaBird, "label"),
        "seagull": (ZOO.Gull, "synonym"),
        "tiger": (ZOO.Tiger, "label"),
    }
    assert run.names(run.tasks["parent"].subjects) == {"Seevogel", "lion"}
    assert list(run.graph.objects(ZOO.Gull, RDFS.label)) == [Literal("gull", lang="en")]


def test_symbols_that_differ_in_case_stay_apart(merged, save, turtle):
    ontology = turtle(':Mg a owl:Class ; rdfs:label "Mg" .')
    run = merged(save("new.txt", "mg\n"), extend=ontology)
    assert run.new["mg"] != ZOO.Mg


def test_a_mined_synonym_is_not_the_ontologys_own(merged, save, turtle, zoo_text):
    mined = """[] a owl:Axiom ; owl:annotatedSource :Gull ; owl:annotatedProperty skos:altLabel ;
        owl:annotatedTarget "seagull"@en ; <https://w3id.org/ontokit#sourceName> "WordNet" ."""
    assert "seagull" in merged(save("new.txt", "seagull\n"), extend=turtle(zoo_text + mined)).new


def test_obo_ids_carry_on_past_every_id_in_use(merged, save, turtle):
    table = "name,definition,synonym,parent\ntern,A slender bird.,sea swallow,\nauk,,,ZOO:0000001\n"
    run = merged(save("new.csv", table), extend=turtle(NUMBERED))
    assert run.new == {"tern": OBO.ZOO_0000009, "auk": OBO.ZOO_0000010}
    assert (OBO.ZOO_0000009, OBO.IAO_0000115, Literal("A slender bird.")) in run.graph
    assert (OBO.ZOO_0000009, OBO_IN_OWL.hasExactSynonym, Literal("sea swallow")) in run.graph
    assert (OBO.ZOO_0000010, RDFS.subClassOf, OBO.ZOO_0000001) in run.graph


@pytest.mark.parametrize(
    ("had", "expected"),
    [
        (":SeaBird", "ArcticTern"),
        (":seaBird", "arcticTern"),
        (":Sea_bird", "Arctic_tern"),
        (":sea-bird", "arctic-tern"),
        (":SeaBird a owl:Class . :ArcticTern rdfs:comment 'taken' . :X", "ArcticTern_2"),
        (":C100", "C101"),
    ],
)
def test_new_iris_are_spelled_like_the_old(had, expected, merged, save, turtle):
    run = merged(save("new.txt", "arctic tern\n"), extend=turtle(f"{had} a owl:Class ."))
    assert run.new["arctic tern"] == ZOO[expected]


@pytest.mark.parametrize("language", ["en", "de"])
def test_new_labels_are_tagged_like_the_old(language, merged, save, zoo):
    run = merged(save("new.txt", "Alk\n"), extend=zoo, language=language)
    assert run.graph.value(run.new["Alk"], RDFS.label) == Literal("Alk", lang=language)


def test_base_iri_moves_new_names_only(merged, save, zoo):
    run = merged(save("new.txt", "auk\ngull\n"), extend=zoo, base_iri="https://example.com/birds/")
    assert run.new == {"auk": URIRef("https://example.com/birds/auk")}


def test_a_skos_vocabulary_grows_by_broader(merged, save, turtle):
    vocabulary = turtle("""
        :scheme a skos:ConceptScheme .
        :bird a skos:Concept ; skos:prefLabel "bird"@en ; skos:inScheme :scheme ; skos:narrower :gull .
        :gull a skos:Concept ; skos:prefLabel "gull"@en ; skos:inScheme :scheme .""")
    run = merged(save("new.csv", "name,parent\nauk,bird\nlittle gull,\n"), extend=vocabulary)
    auk = run.new["auk"]
    assert {
        (RDF.type, SKOS.Concept),
        (SKOS.prefLabel, Literal("auk", lang="en")),
        (SKOS.broader, ZOO.bird),
        (SKOS.inScheme, ZOO.scheme),
    } <= set(run.graph.predicate_objects(auk))
    assert run.tasks["parent"].predicate == SKOS.broader
    assert run.names(run.tasks["parent"].objects) == {"auk", "bird", "gull", "little gull"}


def test_the_ontologys_usage_of_a_relation_wins(merged, save, turtle, zoo_text):
    ontology = turtle(zoo_text + ':preysOn a owl:AnnotationProperty ; rdfs:label "preys on"@en .')
    rows = save("rows.json", [{"id": "R1", "head": "tiger", "relation": "preys on", "tail": "gull"}])
    graph = merged(rows, extend=ontology).graph
    assert (ZOO.Tiger, ZOO.preysOn, ZOO.Gull) in graph
    assert (None, RDF.type, OWL.Restriction) not in graph
    assert (None, OWL.annotatedProperty, ZOO.preysOn) in graph


def test_a_relations_file_remodels_the_example_rows(merged, save):
    rows = save("rows.json", [{"head": "tiger", "relation": "resembles", "tail": "cat"}])
    run = merged(rows, relations=save("relations.txt", "resembles\tannotation\n"))
    assert (run.new["tiger"], run.new["resembles"], run.new["cat"]) in run.graph
    assert set(run.graph.objects(run.new["resembles"], RDF.type)) == {OWL.AnnotationProperty}


def test_the_same_row_in_two_files_is_one_axiom(merged, save):
    rows = [{"head": "wing", "relation": "part of", "tail": "bird"}]
    run = merged(save("input.json", rows), train=save("train.json", rows))
    assert len(list(run.graph.objects(run.new["wing"], RDFS.subClassOf))) == 1
    assert all(iri.startswith("https://example.org/input#") for iri in run.new.values())


def test_a_second_ontology_gives_up_its_header(merged, save, zoo):
    run = merged(save("new.txt", "auk\n"), train=zoo)
    assert list(run.graph.subjects(RDF.type, OWL.Ontology)) == [URIRef("https://example.org/new")]
    assert {triple for triple in ontokit.read(zoo) if triple[2] != OWL.Ontology} <= set(run.graph)
