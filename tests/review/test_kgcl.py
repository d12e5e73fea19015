"""KGCL, as its own parser reads it."""

from kgcl_schema.grammar.parser import parse
from rdflib import DCTERMS, OWL, RDF, RDFS, Graph, Literal, URIRef

from ontokit.ontology.changes import Change, ChangeSet
from ontokit.ontology.ontology import Ontology
from ontokit.ontology.records import Decision
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL, SKOS_XL
from ontokit.review import review_decisions, write_kgcl


def written(tmp_path, graph, changes):
    notes = write_kgcl(tmp_path / "c.kgcl", Ontology(graph).apply(changes).graph, changes)
    text = (tmp_path / "c.kgcl").read_text("utf-8")
    return text.splitlines(), parse(text), notes


def test_a_new_term_comes_with_its_texts_and_links(tmp_path):
    term, node = OBO.ZOO_0000002, OBO.xl_1
    triples = [
        (term, RDF.type, OWL.Class),
        (OBO.ZOO_0000001, RDF.type, OWL.Class),
        (term, RDFS.label, Literal("Cetti's warbler", lang="en")),
        (term, OBO.IAO_0000115, Literal('A "bush"\nwarbler\u2028of 鶯 reeds.')),
        (term, OBO_IN_OWL.hasBroadSynonym, Literal("warbler")),
        (term, SKOS_XL.altLabel, node),
        (node, RDF.type, SKOS_XL.Label),
        (node, SKOS_XL.literalForm, Literal("bouscarle", lang="fr")),
        (term, RDFS.subClassOf, OBO.ZOO_0000001),
        (DCTERMS.creator, RDF.type, OWL.AnnotationProperty),
        (term, DCTERMS.creator, URIRef("https://example.org/people/editor-1")),
    ]
    lines, parsed, notes = written(tmp_path, Graph(), ChangeSet.of([Change.of(triples)]))
    assert lines == [
        "create node ZOO:0000002 'Cetti\u2019s warbler'@en",
        "add definition 'A \"bush\" warbler of 鶯 reeds.' to ZOO:0000002",
        "create broad synonym 'warbler' for ZOO:0000002",
        "create exact synonym 'bouscarle'@fr for ZOO:0000002",
        "create edge ZOO:0000002 rdfs:subClassOf ZOO:0000001",
    ]
    assert [type(change).__name__ for change in parsed[:3]] == [
        "NodeCreation",
        "NewTextDefinition",
        "NewSynonym",
    ]
    assert (parsed[-1].subject, parsed[-1].object) == ("ZOO:0000002", "ZOO:0000001")
    assert len(notes) == 1 and "apostrophe" in notes[0]


def test_decisions_give_edges_and_none_of_ontokits_own_notes(run, tmp_path):
    decisions = [Decision(run.suggestions[row], row in (0, 3, 7)) for row in (0, 2, 3, 6, 7, 8)]
    lines, parsed, notes = written(tmp_path, run.graph, review_decisions(run.graph, decisions).changes)
    assert [line.replace(run.ex, "") for line in lines] == [
        "delete edge <bat> rdfs:subClassOf <bird>",
        "delete edge <bird> <has_part> <wing>",
        "create edge <bat> rdfs:subClassOf <mammal>",
        "create edge <bird> owl:disjointWith <plant>",
    ]
    assert (len(parsed), notes) == (4, [])
