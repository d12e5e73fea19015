"""Files as Protégé saves them come in, and go out meaning the same to it."""

import pytest
from rdflib import OWL, RDF, RDFS, XSD, Literal, Namespace

from ontokit.formats.rdf import Syntax, convert_ontology, read_ontology, sniff
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL
from tests import owlapi
from tests.rdf.witness import SAMPLES, WRITTEN

EX = Namespace("https://example.org/bakery#")
SAVED = {
    "owl": Syntax.RDF_XML,
    "ttl": Syntax.TURTLE,
    "owx": Syntax.OWL_XML,
    "ofn": Syntax.FUNCTIONAL,
    "omn": Syntax.MANCHESTER,
    "jsonld": Syntax.JSON_LD,
    "obo": Syntax.OBO,
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Protégé's files, each under a name that gives no hint, and ours made from them."""
    folder = tmp_path_factory.mktemp("protege")
    sources = {end: SAMPLES / ("bakery.obo" if end == "obo" else "bakery.ofn") for end in SAVED}
    owlapi.save_as(*((source, folder / f"saved.{end}") for end, source in sources.items()))
    for end in SAVED:
        (folder / f"saved.{end}").rename(folder / f"{end}.data")
        convert_ontology(folder / f"{end}.data", folder / f"from-{end}.owl")
    # The OWL API reads annotations on annotations but logs their triples as unparsed, in its own files too.
    text = (SAMPLES / "bakery.ofn").read_text(encoding="utf-8")
    for nested in ('Annotation(:note "nested") ', 'Annotation(:note "on a header annotation") '):
        text = text.replace(nested, "")
    (folder / "flat.ofn").write_text(text, encoding="utf-8")
    for extension in WRITTEN:
        convert_ontology(folder / "flat.ofn", folder / f"flat{extension}")
    convert_ontology(SAMPLES / "bakery.obo", folder / "from-sample-obo.owl")
    return folder


@pytest.fixture(scope="module")
def seen(folder):
    files = [*SAMPLES.glob("bakery.*"), *folder.glob("f*.*")]
    return {file.name: inspection for file, inspection in zip(files, owlapi.inspect(*files), strict=True)}


def without_declarations(inspection):
    return {axiom for axiom in inspection.axioms if not axiom.startswith("Declaration")}


@pytest.mark.parametrize("end", SAVED)
def test_the_syntax_is_told_by_content(folder, end):
    assert sniff(folder / f"{end}.data") is SAVED[end]


@pytest.mark.parametrize("extension", WRITTEN)
def test_every_kind_of_axiom_loads_unchanged_with_no_finding(seen, extension):
    assert len(seen["flat.ofn"].axioms) > 90
    assert seen[f"flat{extension}"] == ([], seen["flat.ofn"].axioms)


@pytest.mark.parametrize("end", ["owl", "ttl", "owx", "ofn", "jsonld"])
def test_every_kind_of_axiom_is_read(seen, end):
    assert without_declarations(seen[f"from-{end}.owl"]) == without_declarations(seen["bakery.ofn"])


def test_manchester_loses_only_what_protege_leaves_out_of_it(seen):
    lost = seen["bakery.ofn"].axioms - seen["from-omn.owl"].axioms
    # The inverse is stated from both ends, and read from either.
    lost = {axiom for axiom in lost if not axiom.startswith("InverseObjectProperties")}
    assert sorted(axiom.split('"')[1] for axiom in lost) == ["covers", "general", "rule"]


@pytest.mark.parametrize("name", ["from-obo.owl", "from-sample-obo.owl"])
def test_obo_means_what_it_means_to_protege(seen, name):
    lost = without_declarations(seen["bakery.obo"]) - seen[name].axioms
    # This release of the OWL API leaves the first two as text, and drops an xref's description.
    richer = ("AnnotationAssertion(<http://purl.obolibrary.org/obo/IAO_0100001>", "#consider>", "ISBN:123")
    assert [axiom for axiom in lost if not any(part in axiom for part in richer)] == []
    graph = read_ontology(SAMPLES / "bakery.obo")
    assert graph.value(OBO.BAKE_6, OBO.IAO_0100001) == OBO.BAKE_2
    assert graph.value(OBO.BAKE_6, OBO_IN_OWL.consider) == OBO.BAKE_4
    assert (None, RDFS.label, Literal("a book")) in graph


def test_a_conditional_obo_parent_is_not_a_parent():
    assert (OBO.BAKE_4, RDFS.subClassOf, OBO.BAKE_5) not in read_ontology(SAMPLES / "bakery.obo")


def test_obo_as_people_type_it(tmp_path):
    (tmp_path / "a.obo").write_text("""! made by hand
format-version: 1.2
[Term] ! first
id: A:1
! a remark
name: 5'-{odd} name!   ! trailing
def: "No sources"
exact_synonym: "old style" [Book:page 3]
synonym: "no scope" []
xref: Wikipedia:Rye bread
creation_date: spring 2009
colour: red
relationship: has A:2 {minCardinality=2}
property_value: note "plain words"

[Instance]
id: A:3
instance_of: A:1
relationship: has A:4
""")
    graph = read_ontology(tmp_path / "a.obo")
    assert {
        (RDFS.label, Literal("5'-{odd} name!")),
        (OBO.IAO_0000115, Literal("No sources")),
        (OBO_IN_OWL.hasExactSynonym, Literal("old style")),
        (OBO_IN_OWL.hasRelatedSynonym, Literal("no scope")),
        (OBO_IN_OWL.hasDbXref, Literal("Wikipedia:Rye bread")),
        (OBO_IN_OWL.creation_date, Literal("spring 2009")),
        (OBO_IN_OWL.colour, Literal("red")),
        (OBO["a#note"], Literal("plain words")),
    } <= set(graph.predicate_objects(OBO.A_1))
    assert (None, OBO_IN_OWL.hasDbXref, Literal("Book:page 3")) in graph
    assert (None, OWL.minQualifiedCardinality, Literal("2", datatype=XSD.nonNegativeInteger)) in graph
    assert set(graph.objects(OBO.A_3, RDF.type)) == {OWL.NamedIndividual, OBO.A_1}
    assert (OBO.A_3, OBO["a#has"], OBO.A_4) in graph


def test_what_is_used_but_not_declared_keeps_its_kind(tmp_path):
    axioms = "SubClassOf(:A ObjectSomeValuesFrom(:p owl:Thing))"
    axioms += ' DataPropertyAssertion(:d :a "x@en"^^rdf:PlainLiteral)'
    (tmp_path / "a.ofn").write_text(f"Prefix(:=<{EX}>) Ontology({axioms})")
    graph = read_ontology(tmp_path / "a.ofn")
    kinds = [graph.value(EX[name], RDF.type) for name in "Apda"]
    assert kinds == [OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty, OWL.NamedIndividual]
    assert graph.value(EX.a, EX.d) == Literal("x", lang="en")
    assert (OWL.Thing, None, None) not in graph
