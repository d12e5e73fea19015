import threading

import pytest

from ontokit.errors import InputError
from ontokit.models.llm import Failure, Prompt, json_object, open_llm
from ontokit.settings import LlmSettings
from tests.llm.local_server import Reply, completion, in_turn, local_server

SCHEMA = json_object(n={"type": "number"})
GOOD = completion({"n": 1})


def prompts(count):
    return [Prompt("Count.", str(number), SCHEMA) for number in range(count)]


def echo(request):
    return completion({"n": int(request.body["messages"][1]["content"])})


def test_a_key_in_the_environment_turns_nothing_on(server):
    assert open_llm(LlmSettings()) is None


def test_replies_come_in_order_from_concurrent_calls(server, client):
    all_at_once = threading.Barrier(4, timeout=20)
    server.answer = lambda request: (all_at_once.wait(), echo(request))[1]
    llm = client(concurrency=4)
    assert llm.ask(prompts(8), "tests") == [{"n": number} for number in range(8)]
    assert llm.summary() == ["LLM m: 8 requests (8 for tests), 0 from the cache; 88 tokens in, 40 out"]
    sent = server.requests[0].body
    assert sent["response_format"]["json_schema"] == {"name": "reply", "strict": True, "schema": SCHEMA}
    assert (sent["max_tokens"], sent["temperature"]) == (2048, 0)


def test_a_rerun_asks_nothing_and_stops_at_the_same_cap(server, client):
    server.answer = echo
    first, second = client(max_requests=3), client(max_requests=3)
    assert (
        first.ask(prompts(5), "x")
        == second.ask(prompts(5), "x")
        == [{"n": 0}, {"n": 1}, {"n": 2}, None, None]
    )
    assert (len(server.requests), second.usage.cached, second.usage.failures) == (3, 3, {Failure.CAPPED: 2})
    client(models=("other",)).ask(prompts(1), "x")
    assert len(server.requests) == 4


def test_retries_count_against_the_cap(server, client):
    server.answer = in_turn(Reply("busy", 503), Reply("busy", 503), GOOD)
    assert client(max_requests=3, concurrency=1).ask(prompts(2), "x") == [None, {"n": 1}]
    assert len(server.requests) == 3


def test_a_dry_run_counts_and_sends_nothing(server, client):
    llm = client(dry_run=True)
    assert llm.ask([Prompt("", "x" * 4000, SCHEMA), *prompts(1)], "x") == [None, None]
    assert server.requests == []
    assert llm.usage.requests == 2
    assert 1000 < llm.usage.prompt_tokens < 1150
    assert "at most 4,096 out" in llm.summary()[0]


@pytest.mark.parametrize(
    ("reply", "failure"),
    [
        (completion(None, refusal="No."), Failure.REFUSED),
        (completion(None, "content_filter"), Failure.REFUSED),
        (completion({"n": 1}, "length"), Failure.TRUNCATED),
        (completion("It is one."), Failure.MALFORMED),
        (completion({"n": "one"}), Failure.MALFORMED),
        (completion('{"n": NaN}'), Failure.MALFORMED),
        (completion(None), Failure.MALFORMED),
        ({"choices": []}, Failure.MALFORMED),
        (Reply("<html>a proxy's page</html>"), Failure.MALFORMED),
        (Reply("slow down", 429), Failure.RATE_LIMITED),
        (Reply("down", 500), Failure.OUTAGE),
        (Reply({"error": {"message": "no"}}, 400), Failure.REJECTED),
    ],
)
def test_a_failure_is_counted_and_not_cached(server, client, reply, failure):
    server.answer = in_turn(reply)
    llm = client()
    assert llm.ask(prompts(1), "x") == [None]
    assert llm.summary()[1].endswith(f"stands: 1 {failure}")
    server.answer = in_turn(GOOD)
    assert client().ask(prompts(1), "x") == [{"n": 1}]


def test_thinking_and_a_code_fence_are_unwrapped(server, client):
    server.answer = in_turn(completion('<think>{hm}</think>\n```json\n{"n": 2}\n```'))
    assert client().ask(prompts(1), "x") == [{"n": 2}]


def test_retry_after_is_honoured_within_reason(server, client):
    server.answer = in_turn(
        Reply("", 429, {"Retry-After": 0.01}), GOOD, Reply("", 429, {"Retry-After": 3600})
    )
    assert client(concurrency=1).ask(prompts(2), "x") == [{"n": 1}, None]
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("error", "status"),
    [
        ({"param": "temperature"}, 400),
        ({"param": None, "message": "Unsupported value: 'temperature' does not support 0"}, 400),
        ({"param": None, "message": "Provider returned error"}, 400),
        ("unprocessable", 422),
        ({"message": "UnsupportedParamsError: Temperature"}, 500),
    ],
)
def test_a_model_that_refuses_a_temperature_is_asked_without(server, client, error, status):
    server.answer = lambda request: Reply({"error": error}, status) if "temperature" in request.body else GOOD
    llm = client(token_field="max_completion_tokens", concurrency=1)
    assert llm.ask(prompts(5), "x") == [{"n": 1}] * 5
    assert all("temperature" not in request.body for request in server.requests[-5:])
    assert llm.usage.requests == len(server.requests)
    assert "max_completion_tokens" in server.requests[-1].body


def test_a_refused_temperature_does_not_end_a_run_that_fills_its_cap(server, client):
    server.answer = lambda request: Reply({"error": {}}, 400) if "temperature" in request.body else GOOD
    llm = client(max_requests=20, concurrency=4)
    assert llm.ask(prompts(20), "x").count({"n": 1}) >= 16
    assert (len(server.requests), set(llm.usage.failures)) == (20, {Failure.CAPPED})


def test_a_dead_endpoint_is_given_up_once(server, client):
    server.answer = in_turn(Reply("down", 502))
    llm = client(concurrency=1)
    assert llm.ask(prompts(20), "x") == [None] * 20
    assert (len(server.requests), llm.usage.failures) == (9, {Failure.OUTAGE: 20})
    assert llm.summary()[2:] == ["LLM m was given up: HTTP 502"]


def test_a_silent_endpoint_times_out(server, client):
    done = threading.Event()
    server.answer = lambda request: (done.wait(20), GOOD)[1]
    llm = client(timeout=0.05)
    assert llm.ask(prompts(1), "x") == [None]
    done.set()
    assert llm.usage.failures == {Failure.OUTAGE: 1}


def test_the_key_reaches_no_summary_or_cache(server, client, tmp_path):
    server.answer = in_turn(GOOD, Reply({"error": {"message": "Wrong key sk-secret"}}, 401))
    llm = client(concurrency=1)
    llm.ask(prompts(5), "x")
    assert [request.headers["Authorization"] for request in server.requests] == ["Bearer sk-secret"] * 2
    assert "HTTP 401" in llm.summary()[-1]
    assert "secret" not in str(llm.summary())
    assert b"secret" not in (tmp_path / "cache" / "llm.sqlite").read_bytes()


def test_another_endpoint_gets_only_the_key_named_for_it(client, monkeypatch):
    monkeypatch.setenv("OTHER_KEY", "other")
    with local_server() as other:
        other.answer = in_turn(GOOD)
        client(base_url=other.url).ask(prompts(1), "x")
        client(base_url=other.url, key_variable="OTHER_KEY").ask(prompts(2), "x")
    assert [request.headers["Authorization"] for request in other.requests] == ["Bearer none", "Bearer other"]


@pytest.mark.parametrize("authorization", ["Authorization", "authorization"])
def test_the_environments_headers_go_to_its_own_endpoint_only(server, client, monkeypatch, authorization):
    monkeypatch.setenv("OPENAI_ORG_ID", "secret-organisation")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "secret-project")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"X-Gateway: secret-pass\n{authorization}: Bearer secret")
    with local_server() as other:
        server.answer = other.answer = in_turn(GOOD)
        client().ask(prompts(1), "x")
        client(base_url=other.url).ask(prompts(1), "x")
    assert server.requests[0].headers["X-Gateway"] == "secret-pass"
    assert other.requests[0].headers["Authorization"] == "Bearer none"
    assert "secret" not in str(other.requests[0].headers)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"models": (), "dry_run": True}, "no LLM"),
        ({"models": " "}, "no usable name"),
        ({"base_url": "localhost/v1"}, "no web address"),
        ({"key_variable": "sk-pasted-by-mistake"}, "^the variable that --llm-key-variable names holds no"),
        ({"concurrency": 0}, "too low"),
    ],
)
def test_bad_settings_are_refused_at_once(client, settings, message):
    with pytest.raises(InputError, match=message):
        client(**settings)
