"""Who is asked about, and what may be answered."""

import pytest
from rdflib import Dataset, URIRef

import ontokit
from ontokit import InputError

PAIRS = [{"parent": "bird", "child": "gull"}, {"parent": "gull", "child": "little gull"}]
TYPED = [{"id": "1", "term": "Jonathan", "types": ["gull"]}]
LINKS = [{"head": "wing", "relation": "part of", "tail": "bird"}]


def test_an_ontology_asks_about_its_unplaced_classes_and_untyped_individuals(merged, save, zoo_text):
    save("base.ttl", '<https://example.org/base> a owl:Ontology . :Stone a owl:Class ; rdfs:label "stone" .')
    ontology = save(
        "zoo.ttl",
        zoo_text
        + """
        <https://example.org/zoo> owl:imports <https://example.org/base> .
        :Stone a owl:Class .
        :Lion a owl:Class ; rdfs:label "lion" .
        :Dodo a owl:Class ; rdfs:label "dodo" ; owl:deprecated true .
        :Pet a owl:Class ; rdfs:label "pet" ; owl:equivalentClass [ owl:unionOf (:Gull :Tiger) ] .
        :Mate a owl:Class ; rdfs:label "mate" ; owl:intersectionOf (:Pet :Gull) .
        :ZOO_0000123 a owl:Class .
        :rex a owl:NamedIndividual . :jonathan a owl:NamedIndividual, :Gull .""",
    )
    run = merged(ontology)
    assert run.names(run.tasks["parent"].subjects) == {"lion"}
    assert run.names(run.tasks["type"].subjects) == {"rex"}
    for task in run.tasks.values():
        assert "stone" in run.names(task.objects)
        assert "dodo" not in run.names(task.objects)


def test_train_teaches_but_is_not_linked_to(merged, save):
    run = merged(save("names.txt", "gull\nauk\n"), train=save("train.json", PAIRS))
    task = run.tasks["parent"]
    assert run.names(task.subjects) == run.names(task.objects) == {"gull", "auk"}
    assert len(task.known) == 2


def test_a_challenge_folder_is_its_test_files_with_train(merged, save):
    save("set/test/x_test_types.txt", "gull\nauk\n")
    run = merged(save("set/train/x_train_pairs.json", PAIRS).parent.parent)
    assert list(run.tasks) == ["parent"]
    assert run.names(run.tasks["parent"].objects) == {"gull", "auk"}


def test_extend_is_linked_to_but_not_asked_about(merged, save):
    run = merged(save("names.txt", "auk\n"), extend=save("base.json", PAIRS))
    assert run.names(run.tasks["parent"].subjects) == {"auk"}
    assert run.names(run.tasks["parent"].objects) == {"auk", "bird", "gull", "little gull"}
    assert run.new["auk"].startswith("https://example.org/base#")


def test_a_new_branch_is_placed_by_its_top(merged, save, zoo):
    table = save("new.csv", "name,parent\nauk,\nlittle auk,auk\nlion,big catt\nseagull,animal\n")
    run = merged(table, extend=zoo)
    assert run.names(run.tasks["parent"].subjects) == {"auk", "big catt"}
    assert run.merged.notes == [
        "Already in the ontology: seagull, the synonym of gull <https://example.org/zoo#Gull>",
        "Named as a parent or a type, but new to the ontology: big catt (did you mean big cat?)",
    ]


@pytest.mark.parametrize(
    ("parent", "hint"),
    [("Fruit Toping", " (did you mean FruitTopping?)"), ("puffn", " (did you mean puffin?)"), ("wader", "")],
)
def test_a_misspelled_parent_is_shown_with_its_near_match(parent, hint, merged, save, turtle, zoo_text):
    ontology = turtle(zoo_text + ':FruitTopping a owl:Class ; rdfs:label "FruitTopping"@en .')
    run = merged(save("new.csv", f"name,parent\npuffin,\nfig,{parent}\n"), extend=ontology)
    assert run.merged.notes == [f"Named as a parent or a type, but new to the ontology: {parent}{hint}"]


def test_an_ontology_and_lists_can_be_one_graph(merged, save, zoo):
    run = merged(ontokit.read(zoo, save("new.json", {"types": ["auk"], "terms": [{"id": 7, "term": "Jon"}]})))
    assert run.names(run.tasks["parent"].subjects) == {"auk"}
    assert [row[:2] for row in run.merged.scope.term_rows] == [(7, "Jon")]
    assert not any(ontokit.OK.listed in triple for triple in run.graph)


def test_a_dataset_is_the_union_of_its_graphs(merged, turtle, zoo_text):
    dataset = Dataset()
    for number, text in enumerate((zoo_text, ":Auk a owl:Class .")):
        part = dataset.graph(URIRef(f"urn:part{number}"))
        part += turtle(text)
    run = merged(dataset)
    assert run.names(run.tasks["parent"].subjects) == {"Auk"}


def test_rows_alone_are_completed_except_for_their_roots(merged, save):
    run = merged(save("rows.json", PAIRS))
    assert run.names(run.tasks["parent"].subjects) == {"gull", "little gull"}


def test_types_come_from_the_file_and_the_examples(merged, save):
    terms = save("terms.json", [{"id": "2", "term": "Jonathan"}, {"id": "3", "term": "gull"}])
    run = merged(terms, train=save("train.json", TYPED), types=save("types.txt", "auk\n"))
    assert list(run.tasks) == ["type"]
    assert run.names(run.tasks["type"].subjects) == {"Jonathan", "gull"}
    assert run.names(run.tasks["type"].objects) == {"auk", "gull"}
    assert run.index.names.count("gull") == 2


def test_bare_names_are_terms_when_all_else_is_about_types(merged, save):
    names = save("names.txt", "Fletcher\n")
    for more in ({"types": save("types.txt", "gull\n")}, {"train": save("train.json", TYPED)}):
        run = merged(names, **more)
        assert list(run.tasks) == ["type"]
        assert run.names(run.tasks["type"].subjects) == {"Fletcher"}


def test_names_with_relations_alone_are_not_placed(merged, save):
    names, train = save("names.txt", "beak\ngull\n"), save("train.json", LINKS)
    assert list(merged(names, train=train).tasks) == ["part of"]
    run = merged(names, train=train, relations=save("relations.txt", "equivalentClass\n"))
    assert list(run.tasks) == ["equivalentClass"]
    assert run.tasks["equivalentClass"].symmetric


def test_the_all_in_one_file_asks_everything(merged, save):
    rows = {"terms": [*TYPED, {"term": "Fletcher"}], "types": ["auk"], "taxonomy": PAIRS, "relations": LINKS}
    assert list(merged(save("input.json", rows)).tasks) == ["type", "parent", "part of"]
    assert list(merged(save("input.json", rows), tasks=("taxonomy",)).tasks) == ["parent"]


def test_a_deprecated_class_is_the_subject_of_annotation_links_only(merged, save, turtle, zoo_text):
    ontology = turtle(zoo_text + ':Mew a owl:Class ; rdfs:label "mew" ; owl:deprecated true .')
    run = merged(ontology, relations=save("relations.txt", "term replaced by\npart of\n"))
    assert "mew" in run.names(run.tasks["term replaced by"].subjects)
    assert "mew" not in run.names(run.tasks["term replaced by"].objects)
    assert "mew" not in run.names(run.tasks["part of"].subjects)


def test_a_task_with_nothing_to_ask_is_an_error(merged, save):
    with pytest.raises(InputError, match="--task relations finds no relation"):
        merged(save("names.txt", "auk\n"), tasks=("relations",))


def test_doubtful_names_are_pointed_out(merged, save, turtle, zoo_text):
    table = save("new.csv", "name,parent\nTiger,\nsnow leopard,\nSnow-Leopard,\nauk,gull\n")
    run = merged(table, extend=turtle(zoo_text + ":Gull owl:deprecated true ."))
    assert run.merged.notes == [
        "Already in the ontology: Tiger, as tiger <https://example.org/zoo#Tiger>",
        "Named as a parent or a type, but deprecated: gull",
        "Spelled alike, but kept apart: snow leopard / Snow-Leopard",
    ]


def test_a_known_parent_does_not_hide_that_a_task_has_nothing_to_ask(merged, zoo):
    with pytest.raises(InputError, match="--task types finds no terms"):
        merged([{"name": "auk", "parent": "gull"}], extend=zoo, tasks=("types",))
