"""`--llm` from end to end: with a mock that knows the answers, one that lies, and a real server."""

import json
import random
import re
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest
import requests

from tests.llm.local_server import completion

TYPES = ["metal", "mineral", "plant"]
CHAT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

# Names that say nothing of their type, so that only an LLM that knows them can help.
_random = random.Random(0)
TRUTH = {"".join(_random.choices("bdfgklmnprstaeiou", k=7)): _random.choice(TYPES) for _ in range(130)}
QUESTIONS = list(TRUTH)[:10]


@pytest.fixture(scope="module")
def learn(cli, tmp_path_factory):
    """Run the main job; give its summary, the types that it predicts, and its Turtle."""
    folder = tmp_path_factory.mktemp("learn")
    rows = [{"id": name, "term": name, "types": [] if name in QUESTIONS else [TRUTH[name]]} for name in TRUTH]
    (folder / "terms.json").write_text(json.dumps([{k: v for k, v in row.items() if v} for row in rows]))

    def learn(*options):
        output, predictions = folder / "out.ttl", folder / "answers.json"
        output.unlink(missing_ok=True)
        files = [folder / "terms.json", "-o", output, "--predictions", predictions]
        run = cli("learn", *files, "--effort", "fast", *options)
        assert run.exit_code == 0, run.stderr
        if not output.exists():
            return run.stdout, None, None
        return (
            run.stdout,
            {row["id"]: row["types"] for row in json.loads(predictions.read_text())},
            output.read_text(),
        )

    return learn


@pytest.fixture(scope="module")
def local_answers(learn):
    return learn()[1]


def claiming(type_of):
    def answer(request):
        questions = map(json.loads, request.body["messages"][1]["content"].splitlines())
        answers = [
            {"question": one["question"], "choices": [{"name": type_of(one["name"]), "probability": 0.99}]}
            for one in questions
        ]
        return completion({"answers": answers})

    return answer


def test_a_dry_run_foretells_the_cost(server, learn):
    server.answer = claiming(TRUTH.get)
    forecast, _, written = learn("--llm", "m", "--llm-dry-run")
    assert (server.requests, written) == ([], None)
    learn("--llm", "m")
    assert f"up to {len(server.requests)} requests" in forecast


def test_a_knowing_model_is_heard(server, learn, local_answers):
    server.answer = claiming(TRUTH.get)
    summary, answers, written = learn("--llm", "m")
    assert answers == {name: [TRUTH[name]] for name in QUESTIONS} != local_answers
    assert f"{11 * len(server.requests)} tokens in" in summary
    assert "ranker+llm" in written
    assert "secret" not in written and server.url not in written


def test_a_model_that_guesses_confidently_changes_nothing(server, learn, local_answers):
    server.answer = claiming(lambda name: random.Random(name).choice(TYPES))
    assert learn("--llm", "m")[1] == local_answers
    assert server.requests


def test_a_small_cap_is_used_and_what_it_cuts_off_is_counted(server, learn):
    server.answer = claiming(TRUTH.get)
    summary = learn("--llm", "m", "--llm-max-requests", 1)[0]
    assert not server.requests and "past the cap" in summary
    learn("--llm", "m", "--llm-max-requests", 2)
    assert server.requests


DRINKS = {
    f"{sort} {drink}": drink for drink in ("wine", "beer", "tea") for sort in ("dark", "light", "sweet")
} | {"sencha": "tea", "gose": "beer"}


@pytest.mark.parametrize("knows", [True, False])
def test_without_examples_a_model_must_find_the_surest_answers(server, cli, tmp_path, knows):
    (tmp_path / "drinks.txt").write_text("\n".join([*DRINKS, "wine", "beer", "tea"]))
    server.answer = claiming(lambda name: DRINKS.get(name, "") if knows else "wine")
    run = cli("learn", tmp_path / "drinks.txt", "-o", tmp_path / "out.ttl", "--effort", "fast", "--llm", "m")
    assert run.exit_code == 0, run.stderr
    assert ("prior+llm" in run.stdout) == knows
    assert ("no say" in run.stdout) != knows


@pytest.fixture
def real_server(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", CHAT_MODEL]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    log = tmp_path / "server.log"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as process:
        try:
            deadline = time.monotonic() + 600
            while not _is_up(f"http://127.0.0.1:{port}/health"):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.3)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            process.kill()


def _is_up(url):
    with suppress(requests.RequestException):
        return requests.get(url, timeout=5).ok
    return False


def test_a_real_server_is_understood(real_server, learn, local_answers):
    """No answer fits in six tokens, so the request is paid for and counted as a failure."""
    limits = ["--llm-max-requests", 3, "--llm-batch-size", 1, "--llm-max-tokens", 6]
    summary, answers, _ = learn("--llm", CHAT_MODEL, "--llm-url", real_server, *limits)
    assert re.search(r"1 request .* [1-9]\d\d tokens in, [1-6] out", summary), summary
    assert re.search("stands: 1 (truncated|malformed)", summary), summary
    assert answers == local_answers
