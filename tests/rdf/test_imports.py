import gzip

import pytest
from rdflib import OWL, RDF, Graph, URIRef

from ontokit.errors import InputError
from ontokit.formats.rdf import carry_over, imports_of, load_ontology, read_ontology, write_ontology

SITE = "https://onto.example/"


def module(path, name, *imports, version=""):
    """An ontology that declares one class, named after its file."""
    lines = [f"<{SITE}{name}> a <{OWL.Ontology}> .", f"<urn:{path.stem.replace(' ', '-')}> a <{OWL.Class}> ."]
    lines += [f"<{SITE}{name}> <{OWL.imports}> <{iri}> ." for iri in imports]
    lines += [f"<{SITE}{name}> <{OWL.versionIRI}> <{SITE}{version}> ."] * bool(version)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines))
    return path


def catalog(path, entries):
    path.write_text(f'<catalog xmlns="urn:oasis:names:tc:entity:xmlns:xml:catalog">{entries}</catalog>')


def classes(imports):
    return sorted(iri.removeprefix("urn:") for iri in imports.graph.subjects(RDF.type, OWL.Class))


def test_the_catalog_wins_and_is_followed_through_groups_rewrites_and_other_catalogs(tmp_path):
    main = module(tmp_path / "src/main.ttl", "main", SITE + "a", SITE + "lib/c.ttl", SITE + "d")
    module(tmp_path / "src/a.ttl", "a")
    module(tmp_path / "far/my a.ttl", "a", SITE + "b", SITE + "main")
    for name in "bcd":
        module(tmp_path / f"far/away/deep/{name}.ttl", f"other-{name}")
    catalog(tmp_path / "far/more.xml", f'<uri name="{SITE}d" uri="away/deep/d.ttl"/>')
    catalog(
        tmp_path / "src/catalog-v001.xml",
        f"""<group xml:base="../far/"><uri name="{SITE}a" uri="my%20a.ttl"/></group>
        <uri name="{SITE}b" uri="..\\far\\away\\deep\\b.ttl"/>
        <rewriteURI uriStartString="{SITE}lib/" rewritePrefix="../far/away/deep/"/>
        <nextCatalog catalog="../far/more.xml"/><nextCatalog catalog="catalog-v001.xml"/>""",
    )
    imports = imports_of(read_ontology(main))
    assert (classes(imports), imports.unresolved) == (["b", "c", "d", "my-a"], [])
    assert sorted(file.stem for file in imports.files) == ["b", "c", "catalog-v001", "d", "more", "my a"]


def test_neighbours_are_known_by_the_iri_they_declare_not_by_their_name(tmp_path):
    wanted = [SITE + "units", SITE + "time/2.0", SITE + "x/core", "beside.ttl", SITE + "stale"]
    main = module(tmp_path / "main.ttl", "main", *wanted)
    module(tmp_path / "imports/download.owl", "units#", SITE + "missing")
    module(tmp_path / "t.ttl", "time", version="time/2.0")
    module(tmp_path / "core.ttl", "y/core")
    module(tmp_path / "beside.ttl", "whatever")
    module(tmp_path / "stale.ttl", "stale")
    (tmp_path / "units.ttl").write_text("@prefix broken")
    catalog(tmp_path / "catalog-v001.xml", f'<uri name="{SITE}stale" uri="moved.ttl"/>')
    imports = imports_of(read_ontology(main))
    assert classes(imports) == ["beside", "download", "stale", "t"]
    assert imports.unresolved == [SITE + "missing", SITE + "x/core"]


def test_a_broken_file_that_the_catalog_names_is_an_error(tmp_path):
    main = module(tmp_path / "main.ttl", "main", SITE + "a")
    (tmp_path / "a.ttl").write_text("@prefix broken")
    catalog(tmp_path / "catalog-v001.xml", f'<uri name="{SITE}a" uri="a.ttl"/>')
    with pytest.raises(InputError, match=r"a\.ttl"):
        imports_of(read_ontology(main))


def test_a_copy_finds_imports_only_if_carried_over_and_no_path_is_written(tmp_path):
    graph = read_ontology(module(tmp_path / "main.ttl", "main", SITE + "a"))
    module(tmp_path / "a.ttl", "a")
    copy = Graph() + graph
    assert imports_of(copy).unresolved == [SITE + "a"]
    carry_over(graph, copy)
    assert classes(imports_of(copy)) == ["a"]
    write_ontology(copy, tmp_path / "out.owl")
    assert str(tmp_path) not in (tmp_path / "out.owl").read_text()
    assert (None, OWL.imports, URIRef(SITE + "a")) in read_ontology(tmp_path / "out.owl")


@pytest.mark.parametrize(("name", "at_least"), [("sweet/src/sweetAll.ttl", 200), ("swo/swo-edit.owl", 6)])
def test_real_ontologies_resolve_all_their_imports(shared_data, name, at_least):
    imports = imports_of(read_ontology(shared_data / "ontologies" / name))
    assert imports.unresolved == []
    assert len(imports.files) >= at_least


def test_each_neighbour_is_looked_into_once_however_many_imports_there_are(tmp_path, monkeypatch):
    from ontokit.formats.rdf import imports

    looks, sample = [], imports.sample
    monkeypatch.setattr(imports, "sample", lambda file: looks.append(file) or sample(file))
    for number in range(20):
        module(tmp_path / f"file{number}.ttl", f"part%20{number}")
    main = module(tmp_path / "main.ttl", "main", *(f"{SITE}part%20{number}" for number in range(21)))
    found = imports_of(read_ontology(main))
    assert (len(found.files), found.unresolved, len(looks)) == (20, [f"{SITE}part%2020"], 21)


@pytest.mark.parametrize(
    "text",
    [
        f"<urn:o> <{OWL.imports}> <../lib/a.ttl> .",
        f'{{"@id": "urn:o", "{OWL.imports}": {{"@id": "../lib/a.ttl"}}}}',
        f'<o:Ontology xmlns:o="{OWL}" xmlns:rdf="{RDF}" rdf:about=""><o:imports rdf:resource="../lib/a.ttl"/>'
        "</o:Ontology>",
        f'<Ontology xmlns="{OWL}"><Import>../lib/a.ttl</Import></Ontology>',
        "Ontology(<urn:o> Import(<../lib/a.ttl>))",
        "Ontology: <urn:o> Import: <../lib/a.ttl>",
        "format-version: 1.2\nimport: ../lib/a.ttl",
    ],
)
def test_a_relative_import_is_kept_and_followed_from_the_file_that_has_it(tmp_path, text):
    module(tmp_path / "src/b.ttl", "b").with_name("main.owl").write_text(text)
    module(tmp_path / "lib/a.ttl", "a", "b.ttl")
    module(tmp_path / "lib/b.ttl", "b", "c.ttl")
    module(tmp_path / "lib/c.ttl", "c")
    ontology = load_ontology(tmp_path / "src/main.owl")
    assert list(ontology.graph.objects(None, OWL.imports)) == [URIRef("../lib/a.ttl")]
    assert [file.parent.name for file in ontology.import_files] == ["lib"] * 3


def test_a_catalog_in_a_folder_above_may_name_a_packed_file(tmp_path):
    main = module(tmp_path / "src/ontology/parts/main.ttl", "main", SITE + "a", SITE + "b")
    (tmp_path / "a.ttl.gz").write_bytes(gzip.compress(f"<urn:a> a <{OWL.Class}> .".encode()))
    catalog(tmp_path / "src/catalog-v001.xml", f'<uri name="{SITE}a" uri="../a.ttl.gz"/>')
    (tmp_path / "catalog-v001.xml").write_text("<broken")
    imports = imports_of(read_ontology(main))
    assert (classes(imports), imports.unresolved) == (["a"], [SITE + "b"])
