from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, PROV, RDF, RDFS, SKOS, BNode, Graph, Literal, URIRef
from rdflib.compare import isomorphic

import ontokit
from ontokit.errors import InputError
from ontokit.ontology.axioms import Axiom, Form, annotated_axioms, axiom_triples, unreviewed_links
from ontokit.ontology.citations import citations_of
from ontokit.ontology.index import index_of
from ontokit.ontology.ontology import Ontology
from ontokit.ontology.records import Action, Decision, Status
from ontokit.ontology.vocabulary import OBO, OK
from ontokit.review import apply_decisions, rejected_links, review_decisions, suggestions_in

SUB = RDFS.subClassOf


def accept(run, *row, **changes):
    return Decision(replace(run.suggestion(*row), **changes), True, "d.tsv, row 2")


def reject(run, *row, **changes):
    return Decision(replace(run.suggestion(*row), **changes), False, "d.tsv, row 3")


def reviewed(graph):
    return {axiom.link: (axiom.form, node) for axiom, node in annotated_axioms(graph, OK.reviewed)}


def copy_of(graph):
    return Graph() + graph


def test_an_accepted_guess_keeps_its_confidence_and_becomes_an_example(run):
    link, before = run.link("robin", SUB, "bird"), set(run.graph)
    apply_decisions(run.graph, [accept(run, "robin", SUB, "bird")])
    _, node = reviewed(run.graph)[link]
    assert set(run.graph) ^ before == {
        (node, OK.reviewed, Literal(True)),
        (OK.reviewed, RDF.type, OWL.AnnotationProperty),
    }
    index = index_of([run.graph])
    assert [index.ids[link.subject], index.ids[link.object]] in index.known(SUB).tolist()


def test_an_accepted_proposal_is_asserted_with_what_was_said_of_it(run):
    link = run.link("bird", OWL.disjointWith, "plant")
    apply_decisions(run.graph, [accept(run, "bird", OWL.disjointWith, "plant")])
    _, node = reviewed(run.graph)[link]
    assert link in run.graph
    assert [str(run.graph.value(node, note)) for note in (OK.confidence, OK.method)] == ["0.750", "ranker"]
    assert citations_of(run.graph)[link][0].document == "Field notes"
    assert (None, OK.proposedLink, None) not in run.graph
    assert (None, OK.predicate, None) not in run.graph


@pytest.mark.parametrize(
    ("subject", "target", "form"),
    [
        ("bat", "wing", Form.SOME),
        ("bat", "Errol", Form.VALUE),
        ("Hedwig", "wing", Form.MEMBER_SOME),
        ("Hedwig", "Errol", Form.PLAIN),
    ],
)
def test_an_accepted_alternative_takes_the_form_that_fits(run, subject, target, form):
    apply_decisions(run.graph, [accept(run, subject, run.ex.has_part, target, 0.25)])
    found, node = reviewed(run.graph)[run.link(subject, run.ex.has_part, target)]
    assert found is form
    assert [str(run.graph.value(node, note)) for note in (OK.confidence, OK.method)] == ["0.250", "review"]


@pytest.mark.parametrize("syntax", [".owl", ".ttl", ".nt", ".jsonld"])
def test_rejecting_everything_leaves_no_trace_but_the_rejections(run, tmp_path, syntax):
    ontokit.write(run.graph, tmp_path / f"run{syntax}")
    graph = ontokit.read(tmp_path / f"run{syntax}")
    apply_decisions(graph, [Decision(s, False) for s in run.suggestions])
    for trace in (OK.confidence, OK.citedSentence, OK.proposedLink, OWL.onProperty):
        assert (None, trace, None) not in graph
    assert set(graph.subjects(SUB)) == {run.ex.bird, run.ex.mammal, run.ex.fish}
    ontokit.write(graph, tmp_path / f"reviewed{syntax}")
    assert rejected_links(ontokit.read(tmp_path / f"reviewed{syntax}")) == {
        *(s.link for s in run.suggestions),
        run.link("plant", OWL.disjointWith, "bird"),
    }


def test_a_restriction_is_removed_when_its_annotation_holds_a_copy_of_it(run):
    graph, copy = run.graph, BNode()
    restriction = graph.value(None, OWL.onProperty, run.ex.has_part)
    for predicate, value in list(graph.predicate_objects(restriction)):
        graph.add((copy, predicate, value))
    graph.set((graph.value(None, OWL.annotatedTarget, restriction), OWL.annotatedTarget, copy))
    apply_decisions(graph, [reject(run, "bird", run.ex.has_part, "wing")])
    assert (None, OWL.onProperty, None) not in graph
    assert list(graph.objects(run.ex.bird, SUB)) == [run.ex.animal]


def test_two_proposals_for_one_pair_are_decided_apart(run):
    run.write(run.suggestion("bird", OWL.equivalentClass, "plant", 0.6, Status.PROPOSED))
    apply_decisions(run.graph, [reject(run, "plant", OWL.equivalentClass, "bird")])
    assert (run.ex.bird, OK.proposedLink, run.ex.plant) in run.graph
    assert [s.predicate for s in suggestions_in(run.graph) if s.status is Status.PROPOSED] == [
        OWL.disjointWith
    ]


def test_a_given_axiom_is_never_changed(run):
    before = set(run.graph)
    decisions = [reject(run, "mammal", OWL.disjointWith, "fish"), accept(run, "bird", SUB, "animal")]
    review = apply_decisions(run.graph, decisions)
    assert set(run.graph) == before
    assert review.notes == [
        "d.tsv, row 3: 'mammal' owl:disjointWith 'fish' is a given axiom, and was kept. "
        "To remove it, accept a row for it whose action is remove."
    ]
    assert review.summary == "Decisions: 1 accepted, 0 rejected, 1 not carried out."


def test_an_import_is_read_but_not_changed(run):
    graph, before = Graph(), set(run.graph)
    decisions = [reject(run, "bat", SUB, "bird"), accept(run, "bat", SUB, "mammal")]
    review = apply_decisions(graph, decisions, imports=[run.graph])
    assert set(run.graph) == before
    assert run.link("bat", SUB, "mammal") in graph
    assert "Apply the decisions to the file that holds it" in review.notes[0]


def test_the_guard_sees_the_ontology_without_what_was_rejected(run):
    def guard(removals, axioms):
        assert run.link("bat", SUB, "bird") in removals.removed
        return {axiom: "fish and mammal are disjoint" for axiom in axioms if axiom.link.object == run.ex.fish}

    rows = [
        accept(run, "bat", SUB, "mammal"),
        accept(run, "whale", SUB, "fish"),
        reject(run, "bat", SUB, "bird"),
    ]
    before = set(run.graph)
    review = review_decisions(run.graph, rows, guard=guard)
    assert set(run.graph) == before
    after = Ontology(run.graph).apply(review.changes).graph
    assert set(reviewed(after)) == {run.link("bat", SUB, "mammal")}
    assert run.link("whale", SUB, "fish") not in after
    assert review.withheld == {run.link("whale", SUB, "fish"): "fish and mammal are disjoint"}


@given(st.lists(st.dictionaries(st.integers(0, 9), st.booleans()), min_size=1, max_size=3))
def test_the_last_word_on_each_link_holds_and_repeating_it_changes_nothing(run, rounds):
    graph, last = copy_of(run.graph), {}
    for verdicts in rounds:
        decisions = [Decision(run.suggestions[row], verdict) for row, verdict in verdicts.items()]
        apply_decisions(graph, decisions)
        last |= {decision.suggestion.link: decision.accepted for decision in decisions}
    once = set(graph)
    apply_decisions(graph, decisions)
    assert set(graph) == once
    assert set(reviewed(graph)) == {link for link in last if last[link]}
    assert rejected_links(graph) & set(last) == {link for link in last if not last[link]}
    assert unreviewed_links(graph).isdisjoint(last)


def test_the_order_of_the_rows_does_not_matter(run):
    decisions = [Decision(s, bool(row % 2)) for row, s in enumerate(run.suggestions)]
    other = copy_of(run.graph)
    apply_decisions(run.graph, decisions)
    apply_decisions(other, reversed(decisions))
    assert isomorphic(run.graph, other)


@pytest.mark.parametrize(
    "cells",
    [
        {"object": URIRef(""), "object_label": "Sea Grass"},
        {"object": URIRef("zoo:sea_grass"), "object_label": ""},
        {"object_label": "2-Sep"},
        {"object_label": "Sep-02"},
        {"object_label": "1.00E+05"},
        {"object_label": "#NAME?"},
        {"object_label": "sea gr\ufffdss"},
        {"subject": URIRef(""), "predicate": URIRef(":has_part")},
    ],
)
def test_a_row_may_be_typed_or_garbled(run, cells):
    review = apply_decisions(run.graph, [accept(run, "plant", run.ex.has_part, "sea_grass", **cells)])
    assert review.accepted == [run.link("plant", run.ex.has_part, "sea_grass")]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"object": URIRef("urn:x:gone")}, "row 2: has the object 'bird' <urn:x:gone>, which is not in"),
        ({"object_label": "mammal"}, "has the object_label 'mammal', but its object <.*> is 'bird'"),
        ({"object_label": "bird of prey"}, "has the object_label 'bird of prey', but its object"),
        ({"object": URIRef(""), "object_label": "dragon"}, "no class has that label"),
        ({"predicate": URIRef("urn:x:eats")}, "not a relation of the ontology"),
        ({"predicate": OK.method}, "not a relation of the ontology"),
        ({"predicate": RDF.type}, "has the subject 'owl', but its predicate needs an individual"),
        ({"object": URIRef(""), "object_label": "owl"}, "links 'owl' to itself"),
        ({"subject": URIRef(""), "subject_label": "bat"}, "row 2: accepts 'bat' .* row 3 rejects it"),
    ],
)
def test_an_unusable_row_is_named_and_nothing_is_changed(run, cells, message):
    before = set(run.graph)
    with pytest.raises(InputError, match=message):
        apply_decisions(
            run.graph, [reject(run, "bat", SUB, "bird"), accept(run, "owl", SUB, "bird", **cells)]
        )
    assert set(run.graph) == before


def test_new_names_are_found_by_label_when_their_ids_have_shifted(run):
    run.declare("ZOO_0001", label="adder")
    run.declare("ZOO_0002", label="wren")
    new = [run.ex.ZOO_0001, run.ex.ZOO_0002]
    for stale in ("ZOO_0001", "ZOO_0003"):
        decision = accept(run, stale, SUB, "bird", subject_label="wren")
        review = apply_decisions(run.graph, [decision], new_entities=new)
        assert review.accepted == [run.link("ZOO_0002", SUB, "bird")]
    with pytest.raises(InputError, match="none of the new names"):
        apply_decisions(
            run.graph, [accept(run, "ZOO_0001", SUB, "bird", subject_label="lark")], new_entities=new
        )


def test_the_result_is_owl_2_dl(run, tmp_path, owlapi_findings):
    decisions = [Decision(s, bool(row % 2)) for row, s in enumerate(run.suggestions)]
    decisions += [accept(run, "owl", relation, "bat") for relation in (OBO.IAO_0100001, SKOS.related)]
    decisions += [accept(run, s, run.ex.has_part, o) for s in ("bat", "Hedwig") for o in ("wing", "Errol")]
    decisions += [reject(run, "bat", relation, "bird") for relation in (OWL.disjointWith, run.ex.has_part)]
    apply_decisions(run.graph, decisions)
    ontokit.write(run.graph, tmp_path / "reviewed.owl")
    assert owlapi_findings(tmp_path / "reviewed.owl") == [[]]


def test_a_finished_run_gives_back_what_is_still_to_review(run):
    apply_decisions(run.graph, [accept(run, "robin", SUB, "bird"), reject(run, "bat", SUB, "bird")])
    assert [(s.subject_label, s.object_label, s.confidence, s.status) for s in suggestions_in(run.graph)] == [
        ("Hedwig", "owl", 0.85, "added"),
        ("bird", "plant", 0.75, "proposed"),
        ("bird", "wing", 0.9, "added"),
        ("whale", "mammal", 0.8, "added"),
    ]


def test_a_link_to_a_deprecated_class_is_not_carried_out(run):
    run.graph.add((run.ex.bird, OWL.deprecated, Literal(True)))
    review = apply_decisions(run.graph, [accept(run, "owl", SUB, "bird")])
    assert (review.accepted, "deprecated" in review.notes[0]) == ([], True)
    assert run.link("owl", SUB, "bird") not in run.graph


def test_a_typed_row_may_use_a_synonym(run):
    run.graph.add((run.ex.bird, SKOS.altLabel, Literal("fowl")))
    apply_decisions(run.graph, [accept(run, "owl", SUB, "bird", object=URIRef(""), object_label="Fowl")])
    assert run.link("owl", SUB, "bird") in run.graph


def test_a_parent_of_a_concept_is_a_broader_concept(run):
    for name in ("food", "bread"):
        run.declare(name, SKOS.Concept)
    review = apply_decisions(run.graph, [accept(run, "bread", SUB, "food")])
    assert review.accepted == [run.link("bread", SKOS.broader, "food")]


@pytest.mark.parametrize("is_new", [True, False])
@pytest.mark.parametrize(
    ("seen", "now"),
    [
        ("wren", "adder"),
        ("6470", "6490"),
        ("CD40", "CD19"),
        ("IL-2", "CD2"),
        ("鷦鷯", "蝮蛇"),
        ("2-Sep", "SEPT7"),
    ],
)
def test_an_id_that_has_gone_to_another_name_stops_the_run(run, seen, now, is_new):
    run.declare("ZOO_0001", label=now)
    row = accept(run, "ZOO_0001", SUB, "bird", subject_label=seen)
    with pytest.raises(InputError, match=now):
        review_decisions(run.graph, [row], new_entities=[run.ex.ZOO_0001] * is_new)


@pytest.mark.parametrize(("seen", "other"), [("6470", "6490"), ("cat", "CAT"), ("viola", "alto")])
def test_the_label_finds_a_new_object_too(run, seen, other):
    run.declare("ZOO_0001", label=other)
    run.declare("ZOO_0002", label=seen)
    run.graph.add((run.ex.ZOO_0001, SKOS.altLabel, Literal(seen)))
    row = accept(run, "owl", SUB, "ZOO_0001", object_label=seen)
    review = review_decisions(run.graph, [row], new_entities=[run.ex.ZOO_0001, run.ex.ZOO_0002])
    assert review.accepted == [run.link("owl", SUB, "ZOO_0002")]


def test_a_new_id_alone_identifies_nothing_unless_it_spells_the_name(run):
    for name, label in (("ZOO_0001", "wren"), ("ZOO_0002", "seal"), ("ZOO_0003", "seal")):
        run.declare(name, label=label)
    run.declare("ZOO_0004", OWL.ObjectProperty, "eats")
    new = [run.ex.owl, *(run.ex[f"ZOO_000{number}"] for number in range(1, 5))]
    for row, message in [
        (
            accept(run, "ZOO_0001", SUB, "bird", subject_label=""),
            "which subject it means: the row has no label",
        ),
        (accept(run, "bat", SUB, "ZOO_0001", object_label=""), "which object it means"),
        (accept(run, "ZOO_0001", SUB, "bird", subject_label="#NAME?"), "none of the new names"),
        (accept(run, "ZOO_0002", SUB, "bird", subject_label="seal"), "'seal' is the label of several"),
        (accept(run, "bat", run.ex.ZOO_0004, "bird"), "gave to a new relation"),
    ]:
        with pytest.raises(InputError, match=message):
            review_decisions(run.graph, [row], new_entities=new)
    assert review_decisions(
        run.graph, [accept(run, "owl", SUB, "bird", subject_label="")], new_entities=new
    ).accepted


@pytest.mark.parametrize(
    ("name", "label"), [("SEPT2", "2-Sep"), ("007", "7"), ("-ase", "#NAME?"), ("névé", "n?v?")]
)
def test_the_ontologys_own_id_outranks_what_a_spreadsheet_made_of_its_label(run, name, label):
    run.declare("ZOO_0001", label=name)
    review = review_decisions(run.graph, [accept(run, "ZOO_0001", SUB, "bird", subject_label=label)])
    assert review.accepted == [run.link("ZOO_0001", SUB, "bird")]


@pytest.mark.parametrize(("subject", "up"), [("owl", SUB), ("Errol", RDF.type)])
@pytest.mark.parametrize("accepts_both", [False, True])
def test_an_accepted_parent_replaces_the_fallback_that_it_implies(run, subject, up, accepts_both):
    fallback = run.suggestion(subject, up, "animal", 0.95, Status.FALLBACK)
    run.write(fallback)
    assert Status.FALLBACK in {row.status for row in suggestions_in(run.graph)}
    assert not review_decisions(run.graph, [accept(run, subject, up, "plant")]).changes.removed
    rows = [accept(run, subject, up, "robin"), *[Decision(fallback, True)] * accepts_both]
    review = apply_decisions(run.graph, rows)
    [change] = review.changes
    assert run.link(subject, up, "robin") in change.added and fallback.link in change.removed
    assert (None, OK.fallback, None) not in run.graph and not rejected_links(run.graph)
    assert not review_decisions(run.graph, rows).changes


def test_a_fallback_stays_if_the_parent_is_withheld_or_loses_its_own(run):
    run.write(run.suggestion("owl", SUB, "animal", 0.95, Status.FALLBACK))
    rows = [accept(run, "owl", SUB, "robin")]
    assert not review_decisions(run.graph, rows, guard=lambda _, axioms: dict.fromkeys(axioms, "no")).changes
    apply_decisions(run.graph, [*rows, reject(run, "robin", SUB, "bird")])
    assert run.link("owl", SUB, "animal") in run.graph
    apply_decisions(run.graph, [accept(run, "robin", SUB, "bird")])
    assert run.link("owl", SUB, "animal") not in run.graph


def test_an_accepted_removal_takes_a_given_axiom_and_its_annotations(run):
    part = Axiom(run.link("fish", run.ex.has_part, "wing"), Form.SOME)
    run.graph += axiom_triples(part, [(RDFS.comment, Literal("Flying fish."))])
    rows = [("fish", run.ex.has_part, "wing"), ("mammal", OWL.disjointWith, "fish"), ("fish", SUB, "animal")]
    decisions = [accept(run, *row, action=Action.REMOVE) for row in rows]
    decisions.append(reject(run, "bird", SUB, "animal", action=Action.REMOVE))
    review = apply_decisions(run.graph, decisions)
    counts = "Decisions: 1 accepted, 3 rejected."
    assert review.summary == f"{counts} Accepted removals, counted as rejected links: 3."
    assert set(run.graph.predicates(run.ex.fish)) == {RDF.type, RDFS.label, OK.rejectedLink}
    assert (None, RDFS.comment, None) not in run.graph
    assert len(list(run.graph.subjects(OWL.onProperty))) == 1
    assert run.link("bird", SUB, "animal") in run.graph
    assert not review_decisions(run.graph, decisions).changes


def test_a_removal_that_cannot_be_made_says_why(run):
    parts = f"(<{run.ex.bird}> <{run.ex.bat}>)"
    definition = f"<{run.ex.owl}> <{OWL.equivalentClass}> [ <{OWL.intersectionOf}> {parts} ] ."
    run.graph.parse(data=definition)
    for graph, imports, row, reason in [
        (run.graph, [], ("owl", SUB, "bird"), "part of a larger axiom"),
        (Graph(), [run.graph], ("fish", SUB, "animal"), "in another file"),
    ]:
        review = review_decisions(graph, [accept(run, *row, action=Action.REMOVE)], imports=imports)
        assert not review.changes and reason in review.notes[0]
    with pytest.raises(InputError, match="rejects 'bat'"):
        review_decisions(run.graph, [accept(run, "bat", SUB, "bird", action=action) for action in Action])


def test_a_rejection_outlives_another_between_the_same_pair(run):
    apply_decisions(run.graph, [reject(run, "owl", run.ex.has_part, "wing")])
    apply_decisions(run.graph, [accept(run, "owl", run.ex.has_part, "wing"), reject(run, "owl", SUB, "wing")])
    assert (run.ex.owl, OK.rejectedLink, run.ex.wing) in run.graph
    assert rejected_links(run.graph) == {run.link("owl", SUB, "wing")}


def test_a_bare_id_of_a_finished_run_needs_a_link_that_the_run_noted(run):
    run.declare("ZOO_0001", label="adder")
    run.graph += [
        (run.ex.ZOO_0001, PROV.wasGeneratedBy, run.ex.run),
        (run.ex.run, OK.software, Literal("ontokit")),
    ]
    run.write(run.suggestion("ZOO_0001", SUB, "fish", 0.6, Status.ADDED))
    rows = [accept(run, "ZOO_0001", SUB, "animal", subject_label="")]
    with pytest.raises(InputError, match=r"row 2: has only the id .* which is 'adder' here"):
        review_decisions(run.graph, rows)
    apply_decisions(run.graph, [*rows, reject(run, "ZOO_0001", SUB, "fish", subject_label="")])
    assert review_decisions(run.graph, [accept(run, "bat", SUB, "ZOO_0001", object_label="")]).accepted


@pytest.mark.parametrize(
    ("as_fallback", "as_direct", "is_kept", "is_fallback"),
    [
        (None, True, True, False),
        (True, True, True, False),
        (False, True, True, False),
        (True, False, True, True),
        (None, False, True, True),
        (False, False, False, False),
    ],
)
def test_a_fallback_that_is_also_a_candidate_has_two_rows(run, as_fallback, as_direct, is_kept, is_fallback):
    fallback = run.suggestion("owl", SUB, "animal", 0.95, Status.FALLBACK)
    run.write(fallback)
    verdicts = [(fallback, as_fallback), (run.suggestion("owl", SUB, "animal", 0.2), as_direct)]
    rows = [Decision(row, verdict) for row, verdict in verdicts if verdict is not None]
    apply_decisions(run.graph, rows)
    assert (fallback.link in run.graph, (None, OK.fallback, None) in run.graph) == (is_kept, is_fallback)
    assert (fallback.link in rejected_links(run.graph)) != is_kept
    assert not review_decisions(run.graph, reversed(rows)).changes
