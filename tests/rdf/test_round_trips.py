"""Nothing is lost, and the bytes depend on nothing but the graph."""

import difflib
import os
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import OWL, RDF, RDFS, XSD, BNode, Graph, Literal, Namespace, URIRef
from rdflib.collection import Collection

from ontokit.formats.rdf import carry_over, convert_ontology, read_ontology, sniff, write_ontology
from ontokit.ontology.axioms import Axiom, Form, Link, axiom_triples
from tests.rdf.witness import SAMPLES, WRITTEN, canonical, parsed_by_rdflib

EX = Namespace("https://example.org/bakery#")

texts = st.text(
    st.characters(exclude_categories=["Cs", "Cc", "Cn"]) | st.sampled_from("\r\n\t \"'\\<>&]@"), max_size=6
)
iris = st.sampled_from(
    [EX.a, EX.b, EX["é.1"], EX["1."], EX[""], EX["a&b'(c)"], URIRef("urn:x:y"), RDF.nil, OWL.Class]
)
blanks = st.sampled_from([BNode(name) for name in "abcde"])
literals = st.one_of(
    st.builds(Literal, texts, lang=st.sampled_from([None, "en", "en-GB", "zh-Hant"])),
    st.builds(Literal, texts, datatype=st.sampled_from([XSD.string, EX.own]), normalize=st.just(False)),
)
predicates = st.sampled_from([RDF.type, RDF.first, RDF.rest, EX.p, OWL.annotatedSource, URIRef("urn:x:1a")])
triples = st.tuples(blanks | iris, predicates, blanks | iris | literals)
lists = st.tuples(blanks | iris, predicates, st.lists(blanks | iris | literals, min_size=1, max_size=3))


@st.composite
def graphs(draw):
    graph = Graph()
    for triple in draw(st.lists(triples, max_size=12)):
        graph.add(triple)
    for subject, predicate, members in draw(st.lists(lists, max_size=2)):
        graph.add((subject, predicate, Collection(graph, BNode(), members).uri))
    graph.add((EX.a, RDF.type, OWL.Class))
    return graph


def with_other_blank_nodes(graph):
    renamed, copy = {}, Graph()
    carry_over(graph, copy)
    for triple in random.sample(list(graph), len(graph)):
        copy.add(tuple(renamed.setdefault(n, BNode()) if isinstance(n, BNode) else n for n in triple))
    return copy


def written(graph, path):
    write_ontology(graph, path)
    return path.read_bytes()


@pytest.mark.parametrize("extension", WRITTEN)
@settings(max_examples=60)
@given(graph=graphs())
def test_any_graph_comes_back_and_blank_node_ids_do_not_matter(tmp_path, extension, graph):
    path = tmp_path / f"out{extension}"
    first = written(graph, path)
    assert canonical(read_ontology(path)) == canonical(graph)
    assert canonical(parsed_by_rdflib(path)) == canonical(graph)
    assert written(with_other_blank_nodes(graph), path) == first


SPELLINGS = [
    ("007", XSD.integer),
    ("yes", XSD.boolean),
    ("1", XSD.boolean),
    ("0.12345678901234567890e0", XSD.double),
    ("1.50", XSD.decimal),
    ("1", XSD.nonNegativeInteger),
    ("2020-01-01T00:00:00Z", XSD.dateTime),
    ("never", XSD.date),
    ("  a  b ", XSD.token),
    ("text", XSD.string),
    ("<b  >x</b>", RDF.XMLLiteral),
    ('{"b": 1,  "a": 2}', RDF.JSON),
    (str(XSD.string), XSD.anyURI),
]


@pytest.mark.filterwarnings("ignore:Parsing weird boolean")
@pytest.mark.parametrize("extension", WRITTEN)
def test_literals_keep_their_spelling(tmp_path, extension):
    source = tmp_path / "in.ttl"
    source.write_text("".join(f"<urn:a> <urn:p> '{text}'^^<{datatype}> .\n" for text, datatype in SPELLINGS))
    write_ontology(read_ontology(source), tmp_path / f"out{extension}")
    found = read_ontology(tmp_path / f"out{extension}").objects()
    assert {(str(literal), literal.datatype) for literal in found} == set(SPELLINGS)


@pytest.mark.parametrize("extension", [".owl", ".ttl", ".jsonld"])
def test_prefixes_are_kept_though_unused_or_two_for_a_namespace(tmp_path, extension):
    prefixes = {"": str(EX), "bake": str(EX), "foaf": "http://xmlns.com/foaf/0.1/", "GO": "http://x.org/GO_"}
    source = tmp_path / "in.ttl"
    source.write_text(
        "".join(f"@prefix {key}: <{iri}> .\n" for key, iri in prefixes.items()) + ":a :b GO:1 ."
    )
    write_ontology(read_ontology(source), tmp_path / f"out{extension}")
    found = {key: str(iri) for key, iri in read_ontology(tmp_path / f"out{extension}").namespaces()}
    assert prefixes.items() <= found.items()


@pytest.mark.parametrize("extension", WRITTEN)
def test_adding_a_class_to_a_written_file_only_adds_a_few_lines(tmp_path, extension):
    path = tmp_path / f"out{extension}"
    convert_ontology(SAMPLES / "bakery.ofn", path)
    before = path.read_bytes()
    graph = read_ontology(path)
    assert written(graph, path) == before

    graph.add((EX.Bun, RDF.type, OWL.Class))
    graph += axiom_triples(Axiom(Link(EX.Bun, EX.has, EX.Flour), Form.SOME), [(EX.note, Literal("new"))])
    lines = (text.decode().splitlines() for text in (before, written(graph, path)))
    changes = [line for line in difflib.unified_diff(*lines, n=0) if line[0] in "+-"][2:]
    assert 10 <= len(changes) <= 25
    assert all(line.startswith("+") for line in changes)


def test_the_hash_seed_changes_no_byte(tmp_path):
    script = """import sys
from ontokit.formats.rdf import *
for name in sys.argv[2:]:
    graph = read_ontology(name)
    print(sorted(" ".join(triple) for triple in graph))
    for extension in EXTENSIONS:
        write_ontology(graph, sys.argv[1] + extension)
        print(open(sys.argv[1] + extension, "rb").read())"""
    command = [sys.executable, "-c", script, tmp_path / "out", SAMPLES / "bakery.ofn", SAMPLES / "bakery.obo"]
    first, second = (
        subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": seed}) for seed in "12"
    )
    assert first == second


@pytest.mark.parametrize("extension", WRITTEN)
def test_long_lists_chains_and_rings_of_blank_nodes(tmp_path, extension):
    graph = Graph()
    cells, chain, ring = ([BNode() for _ in range(size)] for size in (1200, 1200, 30))
    for number, (cell, rest) in enumerate(zip(cells, [*cells[1:], RDF.nil], strict=True)):
        graph += [(cell, RDF.first, Literal(number)), (cell, RDF.rest, rest)]
        graph += [
            (chain[number - 1] if number else EX.a, EX.next, chain[number]),
            (chain[number], EX.n, Literal(number)),
        ]
    graph.add((EX.a, OWL.oneOf, cells[0]))
    graph += [(ring[at - 1], EX.next, ring[at]) for at in range(len(ring))]
    path = tmp_path / f"out{extension}"
    assert written(with_other_blank_nodes(graph), path) == written(graph, path)
    back = read_ontology(path)
    assert len(back) == len(graph)
    assert [member.value for member in back.items(back.value(EX.a, OWL.oneOf))] == list(range(1200))


def test_a_users_own_graph_is_laid_out_as_protege_would(tmp_path):
    graph = Graph()
    graph.bind("", EX)
    graph += [(EX.Bun, RDF.type, OWL.Class), (EX.Bun, RDFS.label, Literal("bun", lang="en"))]
    graph += [(EX.has, RDF.type, OWL.ObjectProperty), (URIRef("urn:o"), RDF.type, OWL.Ontology)]
    graph += axiom_triples(Axiom(Link(EX.Bun, EX.has, EX.Flour), Form.SOME))
    text = written(graph, tmp_path / "out.ttl").decode()
    assert text.index("owl:Ontology") < text.index("Object properties") < text.index("Classes")
    assert "brick" not in text
    assert text.endswith("""
:Bun
    a owl:Class ;
    rdfs:subClassOf [
        a owl:Restriction ;
        owl:onProperty :has ;
        owl:someValuesFrom :Flour
    ] ;
    rdfs:label "bun"@en .
""")


@pytest.mark.parametrize("extension", WRITTEN)
def test_the_files_own_header_precedes_those_it_imports(tmp_path, extension):
    own, imported = URIRef("urn:z"), URIRef("urn:a")
    graph = Graph()
    graph += [(own, RDF.type, OWL.Ontology), (imported, RDF.type, OWL.Ontology), (own, OWL.imports, imported)]
    text = written(graph, tmp_path / f"out{extension}").decode()
    assert text.index(own) < text.index(imported)


def test_every_real_ontology_keeps_every_triple(shared_data, tmp_path):
    files = [path for path in sorted((shared_data / "ontologies").rglob("*")) if sniff(path)]
    assert len(files) > 200
    for number, path in enumerate(files):
        graph = read_ontology(path)
        expected = canonical(graph)
        # The syntaxes take turns, to keep the test quick.
        output = tmp_path / f"out{WRITTEN[number % len(WRITTEN)]}"
        write_ontology(graph, output)
        assert canonical(read_ontology(output)) == expected, path
        if sniff(path) in ("RDF/XML", "Turtle") and path.stat().st_size < 200_000 and number % 3 == 0:
            assert canonical(parsed_by_rdflib(path)) == expected, path
