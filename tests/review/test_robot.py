import csv

import pytest
from rdflib import OWL, RDF, RDFS, SKOS, Literal

from ontokit.errors import OutputError
from ontokit.ontology.axioms import Axiom, Form, annotation_triples, axiom_triples
from ontokit.ontology.changes import Change, ChangeSet
from ontokit.ontology.records import Decision, Status
from ontokit.ontology.vocabulary import OBO_IN_OWL, OK
from ontokit.review import apply_decisions, write_robot_template


def facts(run, tmp_path, new=("plant",), changes=None):
    """Each row as ROBOT takes it: the id's last part, then template strings with their cells."""
    write_robot_template(tmp_path / "t.tsv", run.graph, changes, new_entities=[run.ex[name] for name in new])
    with (tmp_path / "t.tsv").open(encoding="utf-8-sig", newline="") as stream:
        headings, templates, *rows = csv.reader(stream, delimiter="\t", escapechar="\\")
    assert all(headings)
    assert templates[:2] == ["ID", "TYPE"]
    assert {len(row) for row in rows} == {len(headings)}
    return [
        (row[0].removeprefix(run.ex), *(pair for pair in zip(templates[1:], row[1:], strict=True) if pair[1]))
        for row in rows
    ]


def test_it_holds_the_additions_and_nothing_else(run, tmp_path):
    apply_decisions(run.graph, [Decision(run.suggestions[2], False), Decision(run.suggestions[3], True)])
    found = facts(run, tmp_path, new=["bat"])
    assert [fact[:3] for fact in found] == [
        ("Hedwig", ("TYPE", "owl:NamedIndividual"), ("TI %", "owl")),
        ("bat", ("TYPE", "owl:Class"), ("A rdfs:label", "bat")),
        ("bird", ("TYPE", "owl:Class"), ("SC 'has part' some %", "'wing'")),
        ("has_part", ("TYPE", "owl:ObjectProperty"), ("A rdfs:label", "has part")),
        ("robin", ("TYPE", "owl:Class"), ("SC %", "bird")),
        ("whale", ("TYPE", "owl:Class"), ("SC %", "mammal")),
    ]
    assert found[1][3:] == (
        (f"A {SKOS.definition}", "A small flying hunter of the night."),
        ("SC %", "mammal"),
        (f">AT {OK.confidence}^^xsd:decimal", "0.400"),
        (f">A {OK.method}", "review"),
        (f">AT {OK.reviewed}^^xsd:boolean", "true"),
    )


def test_a_new_name_keeps_the_parent_that_the_user_gave_it(run, tmp_path):
    found = facts(run, tmp_path, new=["mammal"])
    assert ("mammal", ("TYPE", "owl:Class"), ("A rdfs:label", "mammal"), ("SC %", "animal")) in found


def test_a_finished_run_still_gives_the_labels_that_robot_needs(run, tmp_path):
    labels = {dict(fact[1:]).get("A rdfs:label") for fact in facts(run, tmp_path, new=[])}
    assert labels == {"Hedwig", "owl", "bat", "bird", "has part", "wing", "robin", "whale", "mammal"}


def test_every_form_has_its_template(run, tmp_path):
    rows = [(s, run.ex.has_part, o) for s in ("bat", "Errol") for o in ("Hedwig", "wing")]
    rows += [
        ("bat", OWL.equivalentClass, "owl"),
        ("bat", OWL.equivalentClass, "robin"),
        ("bat", OWL.disjointWith, "fish"),
        ("bat", RDFS.seeAlso, "owl"),
    ]
    apply_decisions(run.graph, [Decision(run.suggestion(*row), True) for row in rows])
    assert {pair for fact in facts(run, tmp_path) for pair in fact} >= {
        ("SC 'has part' value %", "'Hedwig'"),
        ("TI 'has part' some %", "'wing'"),
        ("I has part", "Hedwig"),
        ("EC %", "owl"),
        ("EC %", "robin"),
        ("DC %", "fish"),
        (f"AI {RDFS.seeAlso}", str(run.ex.owl)),
    }


@pytest.mark.parametrize("label", ["mammal", "Cetti's warbler", "=1+1", "sea_grass"])
def test_a_label_that_is_ambiguous_or_odd_gives_way_to_the_iri(run, tmp_path, label):
    run.declare("odd", label=label)
    run.write(run.suggestion("owl", RDFS.subClassOf, "odd", 0.9, Status.ADDED))
    assert [fact[2] for fact in facts(run, tmp_path) if fact[0] == "owl"] == [("SC %", str(run.ex.odd))]


def test_a_label_keeps_its_language_and_is_no_formula(run, tmp_path):
    run.graph.set((run.ex.wing, RDFS.label, Literal("=aile", lang="fr")))
    assert facts(run, tmp_path, new=["wing"])[-1][2] == ("AL rdfs:label@fr", "=aile")
    assert '\t"\\=aile"' in (tmp_path / "t.tsv").read_text()


def test_robot_reads_no_workbook(run, tmp_path):
    with pytest.raises(OutputError, match=r"\.tsv or \.csv"):
        write_robot_template(tmp_path / "t.xlsx", run.graph)


def added(run, *triples):
    run.graph += triples
    return ChangeSet.of([Change.of(triples)])


def test_it_holds_what_the_changes_add_and_says_what_it_cannot(run, tmp_path):
    definition = (run.ex.owl, SKOS.definition, Literal('A "wise" bird\\hunter.'))
    sources = [(OBO_IN_OWL.hasDbXref, Literal(f"PMID:{number}")) for number in (1, 2)]
    changes = added(
        run,
        definition,
        *annotation_triples(definition, sources),
        (run.ex.has_part, RDFS.domain, run.ex.animal),
    )
    changes += ChangeSet.of([Change.of(removed=[run.link("owl", RDFS.subClassOf, "fish")])])
    assert facts(run, tmp_path, changes=changes) == [
        (
            "owl",
            ("TYPE", "owl:Class"),
            (f"A {SKOS.definition}", str(definition[2])),
            *((f">A {annotation}", str(source)) for annotation, source in sources),
        )
    ]
    notes = write_robot_template(tmp_path / "t.csv", run.graph, changes)
    assert [note.split(" leaves out ")[1] for note in notes] == [
        "axioms that have no column: 1",
        "removals: 1",
    ]


@pytest.mark.parametrize(("label", "cell"), [("poly(A)", "'poly(A)'"), ("C#", "'C#'"), ("5'-UTR", None)])
def test_a_filler_is_quoted_and_one_named_by_its_iri_has_a_row(run, tmp_path, label, cell):
    run.declare("odd", label=label)
    changes = added(run, *axiom_triples(Axiom(run.link("owl", run.ex.has_part, "odd"), Form.SOME)))
    found = facts(run, tmp_path, changes=changes)
    assert found[0][2] == ("SC 'has part' some %", cell or f"'{run.ex.odd}'")
    assert found[1:] == ([] if cell else [("odd", ("TYPE", "owl:Class"))])


def test_a_type_gets_no_annotation_columns_since_robot_ignores_them(run, tmp_path):
    changes = ChangeSet.of([Change.of([run.link("Hedwig", RDF.type, "owl")])])
    assert facts(run, tmp_path, changes=changes) == [
        ("Hedwig", ("TYPE", "owl:NamedIndividual"), ("TI %", "owl"))
    ]
