"""What every web client does: pace itself, wait when told, cache, and give up."""

import threading

import pytest

from ontokit import __version__
from ontokit.enrichment.sources.wikimedia import Wiktionary
from ontokit.settings import WEB_SOURCES
from tests.llm.local_server import Reply, in_turn

ENTRY = {"en": [{"language": "English", "definitions": [{"definition": "A soil."}]}]}
ABSENT = Reply({"status": 404}, 404)
WIKTIONARY = {"sources": ("wiktionary",)}


def test_no_service_is_asked_unless_named(server, mine):
    assert mine("loam", "silt", given={"loam": "A soil."}).texts == {"loam": "A soil."}
    assert server.requests == []


@pytest.mark.parametrize(
    ("contact", "agent", "interval"), [(None, "", 6), ("me@example.org", " (me@example.org)", 0.3)]
)
def test_the_wikis_share_a_quota_that_a_contact_raises(server, mine, clock, contact, agent, interval):
    server.answer = in_turn({"query": {}}, ABSENT)
    mine("clay", "loam", sources=("wikipedia", "wiktionary"), contact=contact)
    assert clock.now == pytest.approx(2 * interval)
    assert {request.headers["User-Agent"] for request in server.requests} == {f"ontokit/{__version__}{agent}"}


def test_retry_after_is_waited_for(server, mine, clock):
    server.answer = in_turn(Reply("Too many requests", 429, {"Retry-After": 45}), ENTRY)
    assert mine("loam", **WIKTIONARY).texts == {"loam": "A soil."}
    assert clock.now == 45


def test_a_retry_keeps_the_pace_and_a_wait_of_an_hour_is_declined(server, mine, clock):
    server.answer = in_turn(Reply("", 503, {"Retry-After": "soon"}), Reply("", 429, {"Retry-After": 3600}))
    assert "given up (HTTP 429)" in mine("clay", "loam", **WIKTIONARY).notes[-1]
    assert (len(server.requests), clock.now) == (2, 6)


def test_a_lost_connection_puts_no_key_in_the_callers_log(server, mine, monkeypatch, caplog):
    monkeypatch.setenv("NCBI_API_KEY", "ncbi-secret")
    done = threading.Event()
    server.answer = lambda request: (done.wait(20), ENTRY)[1]
    notes = mine("loam", service_timeout=0.05, sources=("mesh",)).notes
    done.set()
    assert "no reply in time" in notes[-1]
    assert "secret" not in caplog.text


def test_a_rerun_asks_nothing_even_of_what_was_not_found(server, mine):
    server.answer = in_turn(ABSENT, ENTRY)
    assert mine("absent", "loam", **WIKTIONARY) == mine("absent", "loam", **WIKTIONARY)
    assert len(server.requests) == 2


def test_an_interrupted_run_resumes(server, mine, monkeypatch):
    server.answer = in_turn(ENTRY)
    fetch = Wiktionary.fetch

    def until_silt(source, names):
        if names == ["silt"]:
            raise KeyboardInterrupt
        return fetch(source, names)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Wiktionary, "fetch", until_silt)
        mine("clay", "loam", "silt", **WIKTIONARY)
    assert len(mine("clay", "loam", "silt", **WIKTIONARY).texts) == len(server.requests) == 3


@pytest.mark.parametrize("reply", [Reply("wait", 429), Reply("no", 403), Reply("", 500), Reply("<html>")])
def test_a_failure_is_never_cached_as_not_found(server, mine, reply):
    server.answer = in_turn(reply)
    assert "0 of 1 look-ups were answered" in mine("loam", **WIKTIONARY).notes[-1]
    server.answer = in_turn(ENTRY)
    assert mine("loam", **WIKTIONARY).texts == {"loam": "A soil."}


@pytest.mark.parametrize("source", WEB_SOURCES)
@pytest.mark.parametrize("body", [["?"], "<html>", {"query": 1, "en": 1, "results": 1, "glossary": 1}])
def test_a_reply_in_an_unknown_form_is_reported(server, mine, source, body):
    server.answer = in_turn(body)
    assert "unknown form" in mine("loam", sources=(source,)).notes[-1]


@pytest.mark.parametrize(("status", "requests"), [(503, 3), (403, 1), (500, 15)])
def test_a_dead_service_is_reported_once_and_the_next_is_asked(server, mine, status, requests):
    glossary = {"glossary": [{"term": "soil 7", "definition": "A soil."}]}
    server.answer = lambda request: glossary if request.path == "/glossary" else Reply("", status)
    found = mine(*(f"soil {n}" for n in range(30)), sources=("wiktionary", "noaa"), synonyms=("wiktionary",))
    assert found.texts == {"soil 7": "A soil."}
    assert len(server.requests) == requests + 1
    assert sum(f"Wiktionary was given up (HTTP {status})" in note for note in found.notes) == 1


def test_a_silent_service_times_out(server, mine):
    done = threading.Event()
    server.answer = lambda request: (done.wait(20), ENTRY)[1]
    notes = mine("loam", service_timeout=0.05, **WIKTIONARY).notes
    done.set()
    assert "given up (no reply in time)" in notes[-1]


def test_keys_reach_no_note_or_cache(server, mine, monkeypatch, tmp_path):
    monkeypatch.setenv("NCBI_API_KEY", "ncbi-secret")
    refusal = Reply({"error": "API rate limit exceeded", "api-key": "ncbi-secret"}, 429)
    server.answer = in_turn({"esearchresult": {"count": "0", "idlist": []}}, refusal)
    found = mine("clay", "loam", sources=("mesh", "ads"))
    assert server.requests[0].query["api_key"] == "ncbi-secret"
    assert "secret" not in repr(found)
    assert b"secret" not in (tmp_path / "cache" / "services.sqlite").read_bytes()
