"""Downloads, against a hub on this machine. The client reads its address as it is imported."""

import os
import subprocess
import sys

import pytest

from ontokit.models.hub import REVISIONS
from tests.llm.local_server import Reply, local_server

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
FETCH = f"""
import os, sys
before = dict(os.environ)
from ontokit.models.hub import fetch_file
print(fetch_file("{MODEL}", "tokenizer.json").read_text())
assert dict(os.environ) == before
"""


@pytest.mark.parametrize(("serves_pin", "expected"), [(True, "pinned"), (False, "newest")])
def test_the_pinned_revision_is_taken_where_it_is_served_and_asked_for_once(
    root, tmp_path, serves_pin, expected
):
    versions = {"main": ("a" * 40, "newest")}
    if serves_pin:
        versions[REVISIONS[MODEL]] = (REVISIONS[MODEL], "pinned")

    def answer(request):
        revision = request.path.removeprefix(f"/{MODEL}/resolve/").partition("/")[0]
        if revision not in versions:
            return Reply("", 404)
        commit, text = versions[revision]
        return Reply(text, headers={"X-Repo-Commit": commit, "ETag": f'"{text}"'})

    def fetched():
        variables = {
            name: value for name, value in os.environ.items() if not name.startswith(("HF_", "ORT_"))
        }
        variables |= {"HF_ENDPOINT": hub.url, "HF_HOME": str(tmp_path), "ONTOKIT_CACHE": str(tmp_path)}
        run = subprocess.run(
            [sys.executable, "-c", FETCH], cwd=root, env=variables, capture_output=True, text=True
        )
        return run.stdout.strip(), run.stderr

    with local_server() as hub:
        hub.answer = answer
        assert fetched() == (expected, "")
        asked = [*hub.requests]
        assert fetched() == (expected, "")
    assert hub.requests == asked
    # With its telemetry on, the client also tells which libraries and tools are in use.
    assert all(
        "/resolve/" in request.path and "torch" not in request.headers["User-Agent"] for request in asked
    )
