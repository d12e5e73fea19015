"""Odd files are read, broken ones are named, and what would be lost is refused."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from rdflib import OWL, RDF, RDFS, BNode, Graph, Literal, URIRef

from ontokit.errors import InputError, OutputError
from ontokit.formats.rdf import (
    convert_ontology,
    imports_of,
    read_ontology,
    require_writable_as,
    sniff,
    write_ontology,
)
from tests.rdf.witness import SAMPLES, WRITTEN, canonical

A = URIRef("urn:a")


def xml(body, prolog=""):
    return f'{prolog}<rdf:RDF xmlns:rdf="{RDF}" xmlns:rdfs="{RDFS}" xmlns:owl="{OWL}">\n{body}\n</rdf:RDF>'


def labelled(label, prolog=""):
    return xml(f'<owl:Class rdf:about="urn:a"><rdfs:label>{label}</rdfs:label></owl:Class>', prolog)


def read(tmp_path, content):
    path = tmp_path / "in.owl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_ontology(path)


@pytest.mark.parametrize(
    "content",
    [
        labelled("é\n&lt;", '<?xml version="1.0" encoding="ISO-8859-1"?>').encode("latin-1"),
        labelled("é\n&lt;", '<?xml version="1.0" encoding="UTF-16"?>').encode("utf-16"),
        labelled("é\n&lt;").encode("utf-8-sig"),
        labelled("é\r\n&lt;", '\n<?xml version="1.0"?><!-- a <b> -->'),
        labelled("é<!-- aside -->\n<![CDATA[<]]>"),
        labelled("&b;", "<!DOCTYPE rdf:RDF [<!ENTITY a 'é'> <!ENTITY b '&a;\n&lt;'>]>"),
        f'<rdf:Description xmlns:rdf="{RDF}" xmlns:s="{RDFS}" rdf:about="urn:a" s:label="é&#10;&lt;"/>',
        f'# note\nPREFIX s: <{RDFS}>\n<urn:a> s:label "é\\n<" .'.encode("utf-8-sig"),
        f'PREFIX s: <{RDFS}>\n<urn:a> s:label "é\\n<" .'.encode("utf-16"),
        json.dumps({"id": "urn:a", "label": "é\n<", "@context": {"id": "@id", "label": RDFS.label}}),
    ],
)
def test_spellings_of_one_file(tmp_path, content):
    assert read(tmp_path, content).value(A, RDFS.label) == Literal("é\n<")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Ontology\nClass\n",
        "ontology: a study of being\nname: value\n",
        "Ontology (philosophy)\n",
        "prefix tree\nbase <10\n",
        "<ice> <water> steam\n",
        "[Term]\nbread\n",
        '[{"id": "1", "term": "the \\"@id\\": key"}]',
        '{"id": "1", "title": "t", "text": "@prefix a: <b> ."}\n',
        "<html><body>404</body></html>",
    ],
)
def test_other_files_are_not_taken_for_ontologies(tmp_path, text):
    with pytest.raises(InputError, match="not an ontology"):
        read(tmp_path, text)
    assert sniff(tmp_path / "in.owl") is None


BOMB = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
BOMB = f'<!DOCTYPE rdf:RDF [<!ENTITY e0 "0123456789">{BOMB}]>'
OWL_XML = f'<Ontology xmlns="{OWL}">{{}}</Ontology>'
DEEP = 6000


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (labelled("cut")[:-12], "line 2: is not well-formed XML"),
        (labelled("é").encode("latin-1"), "line 2: is not well-formed XML.*encoding"),
        (labelled("&e9;", BOMB), "entities that expand past the limit"),
        (labelled("&e6;", BOMB), "entities that expand past the limit"),
        (xml('<owl:Class rdf:about="&e9;"/>', BOMB), "entities that expand past the limit"),
        (xml("<owl:Class>text</owl:Class>"), "not valid RDF/XML"),
        (xml("<owl:Class><rdfs:subClassOf>" * DEEP), "nested more than 5000"),
        ("@prefix : <urn:> . :a :b " + "[ :b " * DEEP, "nested more than 5000"),
        ('{"@id": "urn:a", "urn:p": ' + "[" * DEEP, "nested more than 100"),
        ("Ontology(SubClassOf(<urn:a> " + "ObjectComplementOf(" * DEEP, "nested more than 100"),
        ("Ontology: <urn:o> Class: <urn:a> SubClassOf: " + "(" * DEEP, "nested more than 100"),
        (
            "Ontology: <urn:o> Class: <urn:a> SubClassOf: " + "<urn:p> some " * 10 * DEEP,
            "nested more than 100",
        ),
        ("Ontology: <urn:o> Class: <urn:a> " + "Annotations: " * 10 * DEEP, "nested more than 100"),
        (OWL_XML.format("<ObjectComplementOf>" * DEEP), "nested more than 100"),
        ("@prefix : <urn:> .\n:a :b :c .\n:a x:b :c .", "line 3: is not valid Turtle.*prefix"),
        ('@prefix : <urn:> .\n:a :b "é" .'.encode("latin-1"), "line 2: is not UTF-8"),
        ("@prefix : <urn:> .\n:a :b <urn:c .\n:a :b <urn:d> .", "not an IRI"),
        ("@prefix : <urn:> . :a :b <<( :a :b :c )>> .", "RDF 1.2"),
        ('{"@id": "urn:a",\n "urn:p": }', "line 2: is not valid JSON-LD"),
        ('{"@context": {}, "name": "no IRI"}', "'name', which is not an IRI.*context"),
        (
            json.dumps([{"@id": g, "@graph": {"@id": A, "urn:p": 1}} for g in ("urn:g", "urn:h")]),
            "named graphs",
        ),
        ("Ontology(<urn:o>\nSubClassOf(<urn:a>)\n)", "line 2: is not valid OWL functional"),
        ("Ontology(<urn:o>\n\nSubClassOf(x:a x:b))", "line 3: .*prefix of 'x:a' is not declared"),
        ("Ontology: <urn:o>\nClass: <urn:a>\n  Parent: <urn:b>", "line 3: is not valid Manchester"),
        ("format-version: 1.2\n\n[Term]\nid: A:1\nis_obsolete: perhaps\n", "line 5: is not valid OBO"),
        (OWL_XML.format('<SubClassOf><Class IRI="#a"/></SubClassOf>'), "no SubClassOf with 1"),
        (OWL_XML.format('<Declaration><Class abbreviatedIRI="x:a"/></Declaration>'), "'x:a' is not declared"),
        (OWL_XML.format("<DescriptionGraphRule/>"), "would be lost"),
    ],
    ids=lambda value: repr(value)[-24:],
)
def test_a_broken_file_is_named_with_the_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=rf"in\.owl.*{message}"):
        read(tmp_path, content)


def test_nesting_up_to_the_limit_is_read_and_brackets_in_text_do_not_count(tmp_path):
    nested = "ObjectUnionOf(<urn:b> " * 95 + "<urn:c>" + ")" * 95
    graph = read(
        tmp_path,
        f'Ontology(SubClassOf(<urn:a> {nested}) AnnotationAssertion(rdfs:label <urn:a> "{"(" * 500}"))',
    )
    assert len(list(graph.subjects(OWL.unionOf))) == 95


def test_a_file_past_the_size_limit_is_not_opened(tmp_path):
    with (tmp_path / "huge.ttl").open("wb") as file:
        file.truncate(2 * 1024**3 + 1)
    with pytest.raises(InputError, match="limit of 2 GiB"):
        read_ontology(tmp_path / "huge.ttl")


@pytest.mark.parametrize("name", ["bakery.ofn", "bakery.obo"])
def test_a_windows_copy_reads_the_same(tmp_path, name):
    # A line break within a literal is part of its spelling, so that one is left alone.
    text = (SAMPLES / name).read_text(encoding="utf-8").replace("\n", "\r\n").replace("two\r\n", "two\n")
    copy = read(tmp_path, text.encode("utf-8-sig"))
    assert canonical(copy) == canonical(read_ontology(SAMPLES / name))


def test_markup_in_literals_and_languages_switched_off(tmp_path):
    body = f"""<owl:Class rdf:about="urn:a" xml:lang="de-CH">
        <rdfs:label>Brot</rdfs:label><rdfs:label xml:lang="">bread</rdfs:label>
        <rdfs:comment rdf:parseType="Literal">a <b>"b"</b> &amp; c</rdfs:comment>
        <rdfs:comment rdf:parseType="Literal"/>
        <rdfs:comment rdf:datatype="{RDF.XMLLiteral}">&lt;br /></rdfs:comment></owl:Class>"""
    graph = read(tmp_path, xml(body))
    assert sorted(label.n3() for label in graph.objects(A, RDFS.label)) == ['"Brot"@de-CH', '"bread"']
    comments = {(str(comment), comment.datatype) for comment in graph.objects(A, RDFS.comment)}
    assert comments == {(text, RDF.XMLLiteral) for text in ('a <b>"b"</b> &amp; c', "", "<br />")}


def test_relative_iris_do_not_reveal_the_folder(tmp_path):
    graph = read(tmp_path, xml('<owl:Class rdf:ID="a"/>'))
    assert list(graph.subjects()) == [URIRef("https://example.org/in.owl#a")]


def test_nothing_is_fetched_or_opened(tmp_path):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    (tmp_path / "private.txt").write_text("private")
    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/x"
        try:
            for content, message in [
                (json.dumps({"@context": url, "@id": A}), "fetches nothing"),
                (json.dumps({"@context": {"@version": 1.1, "@import": url}, "@id": A}), "fetches nothing"),
                (labelled("&x;", f'<!DOCTYPE rdf:RDF [<!ENTITY x SYSTEM "{url}">]>'), "external"),
                (labelled("&x;", '<!DOCTYPE rdf:RDF [<!ENTITY x SYSTEM "private.txt">]>'), "external"),
                (labelled("&x;", f'<!DOCTYPE rdf:RDF SYSTEM "{url}">'), "external"),
            ]:
                with pytest.raises(InputError, match=message):
                    read(tmp_path, content)
            for content in [
                f"<urn:o> <{OWL.imports}> <{url}> .",
                f"Ontology(<urn:o> Import(<{url}>))",
                f"Ontology: <urn:o> Import: <{url}>",
                f"format-version: 1.2\nimport: {url}\n",
                OWL_XML.format(f"<Import>{url}</Import>"),
            ]:
                assert imports_of(read(tmp_path, content)).unresolved == [url]
        finally:
            server.shutdown()
    assert requests == []


@pytest.mark.parametrize(
    ("triple", "refused", "message"),
    [
        ((A, RDFS.label, Literal("bell\a")), [".owl"], r"control character in 'bell\\x07' of 'urn:a'.*\.ttl"),
        ((A, URIRef("http://x.org/123"), A), [".owl"], "http://x.org/123"),
        ((A, URIRef(f"{RDF}li"), A), [".owl"], "#li"),
        ((A, RDFS.seeAlso, URIRef("http://x.org/a b")), [".ttl", ".nt", ".jsonld"], r"a b'.*\.owl"),
        ((A, RDFS.seeAlso, URIRef("relative")), WRITTEN, "'relative'"),
        ((A, RDFS.label, Literal("half\ud800")), WRITTEN, "half of a character"),
        ((Literal("text"), RDFS.label, A), WRITTEN, "subject"),
        ((A, BNode(), A), WRITTEN, "predicate"),
    ],
)
def test_what_a_syntax_cannot_hold_is_refused_and_the_old_file_stays(tmp_path, triple, refused, message):
    graph = Graph().add(triple)
    for extension in WRITTEN:
        path = tmp_path / f"out{extension}"
        path.write_text("earlier")
        if extension in refused:
            for attempt in (require_writable_as, write_ontology):
                with pytest.raises(OutputError, match=message):
                    attempt(graph, path)
            assert path.read_text() == "earlier"
        else:
            write_ontology(graph, path)
            assert set(read_ontology(path)) == {triple}
    assert len(list(tmp_path.iterdir())) == len(WRITTEN)


def test_a_syntax_that_is_only_patched_is_no_target_of_a_conversion(tmp_path):
    with pytest.raises(OutputError, match="OBO only by patching"):
        convert_ontology(SAMPLES / "bakery.obo", tmp_path / "out.obo")
