"""An LLM adds names only if it earns that, and only from the text."""

import re

import pytest

from ontokit.models.llm import open_llm
from ontokit.ontology.records import Document
from ontokit.settings import LlmSettings
from ontokit.text import Known, extract
from tests.llm.local_server import Reply, completion, local_server
from tests.text.ledger import ledger

TEXT = (
    "A sloop is a kind of boat. Ketches, yawls and schooners are boats. A jib is a sail. A spinnaker is a "
    "sail. Last week my uncle left the harbour with a friend and a sandwich. The weather turned, so he "
    "dropped the anchor near a beach and waited for the morning."
)
STATED = ["boat", "jib", "ketch", "sail", "schooner", "sloop", "spinnaker", "yawl"]
DOCUMENTS = [Document("log", "", TEXT)]


@pytest.fixture
def asking(monkeypatch, tmp_path):
    """Extract with a local server whose answer is a function of the passage."""
    monkeypatch.setenv("ONTOKIT_CACHE", str(tmp_path))
    with local_server() as server:

        def run(answer, documents=DOCUMENTS, known=None, **settings):
            def reply(request):
                types = answer(request.body["messages"][-1]["content"])
                return types if isinstance(types, Reply) else completion({"terms": [], "types": types})

            server.answer = reply
            llm = open_llm(LlmSettings(models=("m",), base_url=f"{server.url}/v1", **settings))
            return extract(documents, known, llm=llm), llm

        run.requests = server.requests
        yield run


def test_a_good_model_adds_spans_and_nothing_else(asking):
    found, llm = asking(lambda _: [*STATED, "Anchors", "submarine", "waited for", "week my"])
    assert found.types == sorted([*STATED, "anchor"])
    assert "dropped the anchor" in found.entities[0].citations[0].sentence
    assert llm.usage.discarded == 1


@pytest.mark.parametrize(
    "answer",
    [
        lambda text: re.findall(r"\w+", text),
        lambda _: ["uncle", "sandwich", "boat"],
        lambda _: [*STATED, "uncle", "dragon", "unicorn", "griffin", "phoenix"],
        lambda _: [],
        lambda _: Reply("no", status=400),
    ],
    ids=["every word", "the wrong words", "inventions", "nothing", "an error"],
)
def test_a_poor_model_changes_nothing(asking, answer):
    found, _ = asking(answer)
    assert found.entities == extract(DOCUMENTS).entities
    assert "not used" in found.notes[-1]


def test_a_dry_run_counts_and_sends_nothing(asking):
    _, llm = asking(lambda _: STATED, dry_run=True)
    assert (llm.usage.requests, asking.requests) == (1, [])


def test_half_of_the_cap_is_left_for_later_steps(asking):
    documents = [Document(str(number), "", f"On day {number} it rained. {TEXT}") for number in range(80)]
    found, llm = asking(lambda _: [*STATED, "anchor"], documents, max_requests=6)
    assert (len(asking.requests), llm.requests_left) == (3, 3)
    assert "from 3 of" in found.notes[-1]


def test_on_examples_a_model_is_judged_by_what_it_adds(asking):
    documents, known, _, types = ledger()
    # Only some ladders are names, and nothing in the text tells which.
    ladders = [re.search(r"\w+ ladder", document.text)[0] for document in documents]
    known = Known(known.terms, [*known.types, *ladders[12::6]])

    wise, _ = asking(lambda text: [name for name in ladders[::6] if name in text], documents, known)
    assert wise.types == sorted([*types, *ladders[:12:6]])

    foolish, _ = asking(lambda text: re.findall(r"\w+ roof", text), documents, known, domain="roofs")
    assert foolish.entities == extract(documents, known).entities
