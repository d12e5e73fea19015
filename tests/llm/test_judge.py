import json
from dataclasses import replace

import numpy as np
import pytest
from rdflib import RDFS

from ontokit.arrays import as_pairs
from ontokit.learning import Shortlist, TaxonomyTask
from ontokit.learning.scorers.llm import LlmScorer
from ontokit.models.embedder import Embedder
from tests.enrichment.views import view_with
from tests.llm.local_server import Reply, completion, in_turn

KINDS = ["animal", "bird", "fish", "rock", "tree"]
MEMBERS = ["oak", "granite", "sparrow", "robin", "trout", "basalt", "marble", "elm", "pine"]
VIEW = view_with(*KINDS, *MEMBERS, definitions={"robin": "A small songbird."})
ID = {name: number for number, name in enumerate(VIEW.names)}


def pairs(*links):
    return as_pairs([[ID[name] for name in link.split(">")] for link in links])


TASK = TaxonomyTask(
    RDFS.subClassOf,
    "parent",
    subjects=np.arange(len(ID)),
    objects=np.array([number for name, number in ID.items() if name != "pine"]),
    known=pairs("sparrow>bird", "granite>rock", "oak>tree", "bird>animal"),
)


def shortlist(**confidences):
    return Shortlist(
        pairs(*(key.replace("_", ">") for key in confidences)), np.array([*confidences.values()])
    )


def questions_of(request):
    return [json.loads(line) for line in request.body["messages"][1]["content"].splitlines()]


def answering(**by_model):
    """Each model's choices, by the name asked about."""

    def answer(request):
        choices = by_model[request.body["model"]]
        answers = [
            {
                "question": question["question"],
                "choices": [{"name": n, "probability": p} for n, p in choices[question["name"]].items()],
            }
            for question in questions_of(request)
            if question["name"] in choices
        ]
        return completion({"answers": answers})

    return answer


def opinions(llm, candidates, task=TASK):
    found = LlmScorer(llm, Embedder()).score(VIEW, task, candidates)
    links = (f"{VIEW.names[subject]}>{VIEW.names[target]}" for subject, target in found.pairs)
    return dict(zip(links, (1 / (1 + np.exp(-found.logits))).round(2).tolist(), strict=True))


def test_only_doubtful_questions_are_sent_with_examples_and_domain(server, client):
    server.answer = answering(m={"robin": {"Bird": 0.8}})
    candidates = shortlist(robin_fish=0.5, robin_bird=0.4, trout_fish=0.98, trout_rock=0.01)
    assert opinions(client(domain="nature"), candidates) == {"robin>bird": 0.8, "robin>fish": 0.03}
    (request,) = server.requests
    (question,) = questions_of(request)
    assert (question["definition"], question["candidates"]) == ("A small songbird.", ["bird", "fish"])
    assert question["examples"]["sparrow"] == ["bird"]
    assert "granite" not in question["examples"]
    assert "in the field of nature" in request.body["messages"][0]["content"]


def test_a_missed_parent_must_be_a_known_and_allowed_entity(server, client):
    choices = {"bird": 0.9, "thrush": 0.9, "robin": 0.9, "pine": 0.9, "animal": 0.6}
    server.answer = answering(m={"robin": choices, "trout": {"salmonid": 1}, "elm": {}})
    llm = client()
    candidates = shortlist(elm_rock=0.3, robin_fish=0.05, trout_fish=0.5)
    found = opinions(llm, candidates, replace(TASK, rejected=pairs("robin>animal")))
    assert found == {"elm>rock": 0.03, "robin>bird": 0.9, "robin>fish": 0.03}
    assert llm.usage.discarded == 4


def test_batches_hold_similar_names(server, client):
    server.answer = answering(m={})
    opinions(client(batch_size=2), shortlist(basalt_rock=0.5, elm_tree=0.5, marble_rock=0.5, pine_tree=0.5))
    batches = sorted(sorted(one["name"] for one in questions_of(request)) for request in server.requests)
    assert batches == [["basalt", "marble"], ["elm", "pine"]]


def test_a_reviewer_sees_only_the_disagreements(server, client):
    server.answer = answering(
        a={"robin": {"bird": 0.9}, "trout": {"fish": 0.6}},
        b={"robin": {"bird": 0.7}, "trout": {"bird": 0.9}},
        chief={"trout": {"fish": 0.95}},
    )
    llm = client(models=("a", "b"), reviewer="chief")
    found = opinions(llm, shortlist(robin_bird=0.5, trout_bird=0.5, trout_fish=0.5))
    assert found == {"robin>bird": 0.8, "trout>bird": 0.03, "trout>fish": 0.95}
    assert not any("opinions" in one for request in server.requests[:2] for one in questions_of(request))
    (disputed,) = questions_of(server.requests[2])
    assert disputed["opinions"] == [{"fish": 0.6}, {"bird": 0.9}]


def test_a_dry_run_counts_the_reviewer(server, client):
    llm = client(models=("a", "b"), dry_run=True)
    assert opinions(llm, shortlist(robin_bird=0.5)) == {}
    assert (llm.usage.requests, server.requests) == (3, [])


def test_the_reason_comes_before_the_choice(server, client):
    answer = {"question": 1, "reason": "It sings.", "choices": [{"name": "bird", "probability": 1}]}
    server.answer = in_turn(completion({"answers": [answer]}))
    assert opinions(client(reasoning=True), shortlist(robin_bird=0.5)) == {"robin>bird": 0.97}
    schema = server.requests[0].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["answers"]["items"]["required"] == ["question", "reason", "choices"]


@pytest.mark.parametrize("reply", [Reply("down", 500), completion("no idea"), completion({"answers": []})])
def test_no_answer_is_no_opinion(server, client, reply):
    server.answer = in_turn(reply)
    assert opinions(client(), shortlist(robin_bird=0.5), replace(TASK, known=as_pairs())) == {}


def test_the_cap_is_shared_by_held_out_questions_real_ones_and_later_tasks(server, client):
    server.answer = answering(m={})
    llm = client(max_requests=10, batch_size=1)
    tasks = [TASK, replace(TASK, name="another")]
    judge = LlmScorer(llm, Embedder()).for_task(TASK, tasks)
    judge.score_held_out(VIEW, TASK, shortlist(elm_tree=0.5, oak_tree=0.2, pine_tree=0.4))
    assert {questions_of(request)[0]["name"] for request in server.requests} == {"elm", "pine"}
    judge.score(VIEW, TASK, shortlist(basalt_rock=0.5, marble_rock=0.5, robin_bird=0.5, trout_fish=0.5))
    assert (len(server.requests), llm.requests_left) == (6, 4)
