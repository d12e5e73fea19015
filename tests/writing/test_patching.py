"""A file is changed in its own syntax, and every other line keeps its bytes."""

import difflib
import gzip
import shutil
from pathlib import Path

import pytest
from rdflib import OWL, PROV, RDF, RDFS, BNode, Literal, Namespace, URIRef
from rdflib.compare import isomorphic

import ontokit
from ontokit import OK, OutputError
from ontokit.formats.rdf import read_ontology, sniff, write_ontology
from ontokit.ontology.axioms import (
    Axiom,
    Form,
    Link,
    annotation_triples,
    axiom_triples,
    confidence_literal,
    proposal_triples,
)
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL
from tests import owlapi

SAMPLES = Path(__file__).parents[1] / "rdf" / "samples"
EX = Namespace("https://example.org/t#")
RUN, PART_OF, NEW = EX["run.1"], OBO.BFO_0000050, OBO.T_2
LABEL = 'rye "brød" <&> ! {dark} \\ loaf'
PREFIXES = {"obo": OBO, "owl": OWL, "rdf": RDF, "rdfs": RDFS}
XMLNS = " ".join(f'xmlns:{prefix}="{iri}"' for prefix, iri in PREFIXES.items())

# The same ontology as people type it, with T_1 and T_3 there and T_2 to come.
TYPED = {
    "t.obo": """! Licence: CC0
format-version: 1.2
ontology: t

[Term]
id: T:1
name: food

[Term]
id: T:3
name: cake
is_a: T:1 ! food
created_by: a baker

[Typedef]
id: part_of
xref: BFO:0000050
""",
    "t.ofn": f"""# Licence: CC0
Prefix(obo:=<{OBO}>)
Ontology(<{OBO}t.owl>
  Declaration(Class(obo:T_1)) Declaration(Class(obo:T_3))
  Declaration(ObjectProperty(obo:BFO_0000050))
  AnnotationAssertion(rdfs:label obo:T_1 "food") # a remark (with brackets
  AnnotationAssertion(rdfs:label obo:T_3 "cake")
  SubClassOf(obo:T_3
             obo:T_1)
)
""",
    "t.omn": f"""# Licence: CC0
Prefix: obo: <{OBO}>
Ontology: <{OBO}t.owl>

ObjectProperty: obo:BFO_0000050

Class: obo:T_1
  Annotations: rdfs:label "food"  # a remark, with Class: in it

Class: obo:T_3
  Annotations: rdfs:label "cake"
  SubClassOf: obo:T_1
""",
    "t.owx": f"""<?xml version="1.0"?>
<!-- Licence: CC0 -->
<!DOCTYPE Ontology [ <!ENTITY obo "{OBO}"> ]>
<o:Ontology xmlns:o="{OWL}" ontologyIRI="&obo;t.owl">
\t<o:Declaration><o:Class IRI="&obo;T_1"/></o:Declaration>
\t<o:Declaration><o:Class IRI="&obo;T_3"/></o:Declaration>
\t<o:Declaration><o:ObjectProperty IRI="&obo;BFO_0000050"/></o:Declaration>
\t<o:SubClassOf><o:Class IRI="&obo;T_3"/><o:Class IRI="&obo;T_1"/></o:SubClassOf> <!-- a remark -->
</o:Ontology>
""",
    "t.ttl": "# Licence: CC0\n"
    + "".join(f"PREFIX {prefix}: <{iri}>\n" for prefix, iri in PREFIXES.items())
    + """
obo:t.owl a owl:Ontology.
obo:BFO_0000050 a owl:ObjectProperty .

obo:T_1 a owl:Class; rdfs:label '''food; # not a comment.'''.

obo:T_3 a owl:Class ;  # a remark
  rdfs:subClassOf obo:T_1 ;
  rdfs:label "cake" .
""",
    "t.rdf": f"""<?xml version="1.0"?>
<!-- Licence: CC0 -->
<rdf:RDF {XMLNS} xml:lang="en">
  <owl:Ontology rdf:about="{OBO}t.owl"/>
  <owl:ObjectProperty rdf:about="{PART_OF}"/>
  <owl:Class rdf:about="{OBO}T_1" rdfs:label="food"/>
  <owl:Class rdf:about="{OBO}T_3">
    <rdfs:label><![CDATA[cake </owl:Class>]]></rdfs:label>
    <rdfs:subClassOf rdf:resource="{OBO}T_1"/> <!-- a remark -->
  </owl:Class>
</rdf:RDF>
""",
    "t.nt": f"""# Licence: CC0
<{OBO}t.owl> <{RDF.type}> <{OWL.Ontology}> .
<{PART_OF}> <{RDF.type}> <{OWL.ObjectProperty}> .
<{OBO}T_1> <{RDF.type}> <{OWL.Class}> .
<{OBO}T_3> <{RDF.type}> <{OWL.Class}> .
<{OBO}T_3> <{RDFS.subClassOf}> <{OBO}T_1> .
""",
}
SAVED = [f"saved.{end}" for end in ("obo", "ofn", "omn", "owx", "ttl", "owl")]


@pytest.fixture(scope="module")
def saved_by_protege(tmp_path_factory):
    folder = tmp_path_factory.mktemp("saved")
    (folder / "t.ofn").write_text(TYPED["t.ofn"])
    owlapi.save_as(*((folder / "t.ofn", folder / name) for name in SAVED))
    return folder


@pytest.fixture
def file(request, tmp_path):
    path = tmp_path / request.param
    if request.param in TYPED:
        path.write_bytes(TYPED[request.param].encode())
    else:
        shutil.copy(request.getfixturevalue("saved_by_protege") / request.param, path)
    return path


def every(names=(*TYPED, *SAVED)):
    return pytest.mark.parametrize("file", names, indirect=True)


def growth():
    """What a run adds: a class, links from it and from old classes, a proposal, and the run's record."""
    learned = [(OK.confidence, confidence_literal(0.9)), (PROV.wasGeneratedBy, RUN)]
    definition = (NEW, OBO.IAO_0000115, Literal("A bread.\nIt is dark."))
    return [
        *((each, RDF.type, OWL.Class) for each in (NEW, PROV.Activity)),
        *((RUN, RDF.type, each) for each in (OWL.NamedIndividual, PROV.Activity)),
        (OBO.IAO_0000115, RDF.type, OWL.AnnotationProperty),
        (PART_OF, RDF.type, OWL.ObjectProperty),
        (NEW, RDFS.label, Literal(LABEL)),
        (OBO.T_1, RDFS.comment, Literal("what is eaten")),
        definition,
        *annotation_triples(definition, [(OBO_IN_OWL.hasDbXref, Literal("https://example.org/a,b"))]),
        *axiom_triples(Axiom(Link(NEW, RDFS.subClassOf, OBO.T_1)), learned),
        *axiom_triples(Axiom(Link(OBO.T_3, PART_OF, NEW), Form.SOME), learned),
        *proposal_triples(Link(NEW, RDFS.subClassOf, OBO.T_3), learned[:1]),
    ]


def change(path, added=(), removed=()):
    """Patch the file in place, and return the graph that it should hold."""
    graph = read_ontology(path)
    graph -= list(removed)
    graph += list(added)
    ontokit.write(graph, path)
    return graph


def assert_holds(path, graph):
    found = read_ontology(path)
    if path.suffix == ".obo":
        # A stanza implies its id and its kind, and a tag the label of its property.
        for triple in set(found) - set(graph):
            is_implied = triple[1] in (OBO_IN_OWL.id, OBO_IN_OWL.is_metadata_tag)
            is_implied |= triple[0] in OBO_IN_OWL or triple[0] == OBO.IAO_0000115
            if is_implied and not isinstance(triple[0], BNode):
                found.remove(triple)
    assert isomorphic(found, graph)


def lines_lost(before, after):
    lines = iter(after.splitlines(keepends=True))
    if all(line in lines for line in before.splitlines(keepends=True)):
        return []
    difference = difflib.ndiff(before.decode().splitlines(), after.decode().splitlines())
    return [line[2:] for line in difference if line[0] == "-"] or ["a line end"]


@every()
def test_additions_change_no_line(file):
    before, syntax = file.read_bytes(), sniff(file)
    graph = change(file, growth())
    assert lines_lost(before, file.read_bytes()) == []
    assert sniff(file) == syntax
    assert_holds(file, graph)


def test_protege_reads_what_was_added(saved_by_protege, tmp_path):
    shutil.copytree(saved_by_protege, tmp_path, dirs_exist_ok=True)
    for name, text in TYPED.items():
        (tmp_path / name).write_bytes(text.encode())
    files = [tmp_path / name for name in (*SAVED, *TYPED)]
    for path in files:
        change(path, growth())
    for path, (findings, axioms) in zip(files, owlapi.inspect(*files), strict=True):
        assert findings == [], path.name
        assert any(
            axiom.startswith("SubClassOf(Annotation(") and "SomeValuesFrom" in axiom for axiom in axioms
        )
        assert any("brød" in axiom and "{dark}" in axiom for axiom in axioms), path.name


def test_functional_additions_stand_where_protege_puts_them(saved_by_protege, tmp_path):
    path = Path(shutil.copy(saved_by_protege / "saved.ofn", tmp_path))
    change(path, growth())
    owlapi.save_as((path, tmp_path / "again.ofn"))

    def lines(file):
        # The order of an axiom's annotations is Java's, and may be any.
        return [sorted(line) for line in file.read_text("utf-8").splitlines() if line]

    assert lines(path) == lines(tmp_path / "again.ofn")


@every(["t.obo"])
def test_a_new_stanza_looks_like_its_neighbours(file):
    change(
        file,
        [
            (NEW, RDF.type, OWL.Class),
            (NEW, OBO_IN_OWL.id, Literal("T:2")),
            (NEW, OBO_IN_OWL.created_by, Literal("a miller")),
            (NEW, OBO_IN_OWL.hasBroadSynonym, Literal("loaf", lang="en")),
            (NEW, RDFS.label, Literal("bread")),
            (NEW, RDFS.subClassOf, OBO.T_1),
            (OBO.T_3, OBO.IAO_0000115, Literal("A sweet food.")),
            *axiom_triples(Axiom(Link(OBO.T_3, PART_OF, NEW), Form.SOME)),
        ],
    )
    assert file.read_text() == TYPED["t.obo"].replace(
        "id: T:3\nname: cake\nis_a: T:1 ! food\n",
        'id: T:2\nname: bread\nsynonym: "loaf" BROAD []\nis_a: T:1 ! food\ncreated_by: a miller\n\n[Term]\n'
        'id: T:3\nname: cake\ndef: "A sweet food." []\nis_a: T:1 ! food\nrelationship: part_of T:2 ! bread\n',
    )


@every()
def test_a_review_changes_only_what_was_learned(file):
    before = file.read_bytes()
    change(file, growth())
    graph = read_ontology(file)
    reviewed = [(node, OK.reviewed, Literal(True)) for node in graph.subjects(PROV.wasGeneratedBy, RUN)]
    proposal = graph.value(None, OK.predicate, RDFS.subClassOf)
    graph = change(
        file,
        [*reviewed, (OK.reviewed, RDF.type, OWL.AnnotationProperty)],
        [(NEW, OK.proposedLink, OBO.T_3), *graph.triples((proposal, None, None))],
    )
    assert lines_lost(before, file.read_bytes()) == []
    found = read_ontology(file)
    assert len(set(found.subjects(OK.reviewed, Literal(True)))) == 2
    assert len(set(found.subjects(OK.confidence))) == 2
    assert (NEW, OK.proposedLink, None) not in found
    assert len(set(found.subjects(OWL.onProperty))) == 1


@every()
def test_taking_the_additions_out_again_leaves_only_prefixes_titles_and_blank_lines(file):
    before, original = file.read_bytes(), read_ontology(file)
    change(file, growth())
    write_ontology(original, file, file)
    assert "".join(lines_lost(before, file.read_bytes())) == ""
    left = [line.strip() for line in lines_lost(file.read_bytes(), before)]
    openings = ("#", "@prefix", "PREFIX", "xmlns", "idspace")
    assert [line for line in left if line and not line.startswith(openings)] == []


@every()
def test_a_removal_keeps_the_comments(file):
    before = file.read_text()
    graph = change(file, removed=[(OBO.T_3, RDFS.subClassOf, OBO.T_1)])
    assert_holds(file, graph)
    assert all(words in file.read_text() for words in ("Licence", "a remark") if words in before)
    assert 1 <= len(lines_lost(before.encode(), file.read_bytes())) <= 4


@pytest.mark.parametrize(
    ("gone", "expected"),
    [
        ("A", ":x :p :B, :C ; :q :D ; # why\n  :r :E ."),
        ("BC", ":x :p :A ; :q :D ; # why\n  :r :E ."),
        ("ABC", ":x :q :D ; # why\n  :r :E ."),
        ("E", ":x :p :A, :B, :C ; :q :D . # why"),
        ("CDE", ":x :p :A, :B . # why"),
    ],
)
def test_turtle_lists_stay_well_formed(tmp_path, gone, expected):
    path, opening = tmp_path / "a.ttl", f"@prefix : <{EX}> .\n"
    path.write_text(opening + ":x :p :A, :B, :C ; :q :D ; # why\n  :r :E .\n")
    change(path, removed=[triple for triple in read_ontology(path) if triple[2][-1] in gone])
    assert path.read_text() == f"{opening}{expected}\n"


@every(TYPED)
@pytest.mark.parametrize("way", ["crlf", "bom", "no last line end", "gzip"])
def test_a_file_stays_saved_as_it_was(file, way):
    def saved(data):
        if way == "crlf":
            # A line break within a literal is part of it.
            return data.replace(b"\n", b"\r\n").replace(b"bread.\r\n", b"bread.\n")
        return {"bom": b"\xef\xbb\xbf" + data, "no last line end": data.rstrip(), "gzip": data}[way]

    other = file.with_name(file.name + ".gz" if way == "gzip" else f"other{file.suffix}")
    other.write_bytes((gzip.compress if way == "gzip" else saved)(file.read_bytes()))
    change(file, growth())
    change(other, growth())
    found = gzip.decompress(other.read_bytes()) if way == "gzip" else other.read_bytes()
    expected = saved(file.read_bytes())
    if way == "crlf" and file.suffix == ".rdf":
        expected = expected.replace(b"bread.\n", b"bread.\r\n")  # XML reads both alike
    assert found == expected


@every(["t.rdf", "t.owx"])
@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1", "us-ascii"])
def test_xml_keeps_its_encoding(file, encoding):
    text = file.read_text().replace('"1.0"', f'"1.0" encoding="{encoding}"')
    file.write_bytes(text.encode(encoding))
    assert_holds(file, change(file, [*growth(), (NEW, RDFS.comment, Literal("パン"))]))
    assert lines_lost(text.encode(), file.read_bytes().decode(encoding).encode()) == []


@pytest.mark.parametrize(
    "text",
    [
        f"<#A> a <{OWL.Class}> .\n",
        f'<rdf:RDF {XMLNS}>\n  <owl:Class rdf:ID="A"/>\n</rdf:RDF>\n',
    ],
)
def test_relative_iris_stay_relative_and_are_not_copied_under_another_name(tmp_path, text):
    path = tmp_path / ("a.rdf" if "xmlns" in text else "a.ttl")
    path.write_text(text)
    own = Namespace(f"https://example.org/{path.name}#")
    graph = change(path, [(own.B, RDFS.subClassOf, own.A)])
    assert "example.org" not in path.read_text()
    (note,) = write_ontology(graph, path.with_stem("b"), path)
    assert "rewritten copy" in note
    assert_holds(path.with_stem("b"), graph)


@pytest.mark.parametrize("name", ["bakery.ofn", "bakery.obo"])
def test_a_file_with_every_construct_is_patched(tmp_path, name):
    path = Path(shutil.copy(SAMPLES / name, tmp_path))
    before = path.read_bytes()
    change(path, growth())
    assert lines_lost(before, path.read_bytes()) == []
    assert read_ontology(path).value(NEW, RDFS.label) == Literal(LABEL)


@every(["t.ofn", "t.omn", "t.owx", "t.obo"])
def test_axioms_of_other_kinds_can_be_added(file):
    either, cells = BNode(), [BNode(), BNode(), RDF.nil]
    added = [
        *((each, RDF.type, OWL.NamedIndividual) for each in (EX.bun, EX.tray)),
        (EX.on, RDF.type, OWL.ObjectProperty),
        (EX.on, RDF.type, OWL.TransitiveProperty),
        (EX.on, RDFS.subPropertyOf, PART_OF),
        (EX.on, RDFS.domain, OBO.T_1),
        (EX.grams, RDF.type, OWL.DatatypeProperty),
        (EX.bun, RDF.type, OBO.T_3),
        (EX.bun, EX.on, EX.tray),
        (EX.bun, EX.grams, Literal(80)),
        (NEW, RDF.type, OWL.Class),
        (NEW, OWL.disjointWith, OBO.T_3),
        (OBO.T_1, OWL.equivalentClass, either),
        (either, RDF.type, OWL.Class),
        (either, OWL.unionOf, cells[0]),
        *((cell, RDF.first, each) for cell, each in zip(cells, (NEW, OBO.T_3), strict=False)),
        *((cells[at], RDF.rest, cells[at + 1]) for at in (0, 1)),
        *axiom_triples(Axiom(Link(NEW, EX.on, EX.tray), Form.VALUE)),
        (OBO["t.owl"], OWL.imports, URIRef("https://example.org/other")),
        (OBO["t.owl"], RDFS.comment, Literal("grown")),
    ]
    before = file.read_bytes()
    assert_holds(file, change(file, added))
    assert lines_lost(before, file.read_bytes()) == []


@every(["t.obo"])
def test_what_a_run_adds_to_obo_needs_no_owl_axioms_and_survives_protege(file, tmp_path):
    run = OBO["t.owl#run.1"]
    said = {OK.software: "ontokit 1.0", OK.model: "a/b", OK.seed: 0, OK.setting: 'tasks = ["{!}"]'}
    added = [tuple(run if node == RUN else node for node in triple) for triple in growth()]
    added += [(NEW, PROV.wasGeneratedBy, run), *((run, key, Literal(value)) for key, value in said.items())]
    added += [(each, RDF.type, OWL.AnnotationProperty) for each in (*said, PROV.wasGeneratedBy)]
    added.remove((NEW, RDFS.label, Literal(LABEL)))  # the OWL API cuts a name at its "!"
    assert_holds(file, change(file, added))
    assert "owl-axioms" not in file.read_text()
    assert 'is_a: T:1 {ontokit:confidence="0.900", prov:wasGeneratedBy="run.1"} ! food' in file.read_text()

    saved, as_owl, back = (tmp_path / name for name in ("saved.obo", "saved.owl", "back.obo"))
    owlapi.save_as((file, saved), (file, as_owl), (as_owl, back))
    assert owlapi.findings(file) == [[]]
    for each in (saved, back):
        assert isomorphic(read_ontology(each), read_ontology(file))


@every(["t.obo"])
def test_a_name_in_obo_keeps_the_spaces_at_its_ends(file):
    assert_holds(file, change(file, [(NEW, RDF.type, OWL.Class), (NEW, RDFS.label, Literal("  a\\b "))]))


@every(["t.obo"])
def test_no_idspace_changes_the_meaning_of_a_files_own_ids(file):
    file.write_text(TYPED["t.obo"].replace("name: food", "name: food\nproperty_value: prov:used T:3"))
    assert_holds(file, change(file, growth()))
    assert "idspace: prov" not in file.read_text()


@every(["t.omn", "t.obo"])
def test_a_cited_document_needs_no_declaration(file):
    change(file, [(EX.document, RDFS.label, Literal("notes.txt"))])
    assert read_ontology(file).value(EX.document, RDFS.label) == Literal("notes.txt")


def test_what_cannot_be_patched_is_named_and_nothing_is_lost(tmp_path):
    path = tmp_path / "a.ofn"
    text = f"Prefix(:=<{EX}>)\nOntology(\nEquivalentClasses(:A :B :C)\n)\n"
    path.write_text(text)
    graph = read_ontology(path).remove((EX.A, OWL.equivalentClass, EX.B))
    for output in (path, tmp_path / "b.ofn"):
        with pytest.raises(OutputError, match=r"cannot take <.*#A> <.*equivalentClass>.*\.ttl.*--kgcl"):
            ontokit.write(graph, output)
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, text)]
    assert write_ontology(graph, tmp_path / "b.ttl", path) == []
    assert_holds(tmp_path / "b.ttl", graph)


@every(["t.ofn"])
def test_owl_means_the_syntax_of_the_owl_file_that_grew(file, tmp_path):
    source = file.rename(file.with_suffix(".owl"))
    graph = read_ontology(source)
    notes = {name: write_ontology(graph, tmp_path / name, source) for name in ("a.owl", "a.ofn", "a.rdf")}
    assert [sniff(tmp_path / name) for name in notes] == [sniff(source), sniff(source), "RDF/XML"]
    assert notes["a.owl"] == [f"{tmp_path / 'a.owl'} is in OWL functional syntax, as t.owl is"]
    (tmp_path / "a.rdf").rename(tmp_path / "b.owl")
    write_ontology(graph, tmp_path / "b.owl", source)
    assert sniff(tmp_path / "b.owl") == "RDF/XML"
    with pytest.raises(OutputError, match="OBO only by patching"):
        write_ontology(graph, tmp_path / "a.obo", source)
