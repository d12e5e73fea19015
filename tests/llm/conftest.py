import pytest

from ontokit.models.llm import open_llm
from ontokit.settings import LlmSettings
from tests.llm.local_server import local_server


@pytest.fixture
def server(monkeypatch, tmp_path):
    """The endpoint that the environment names, so that no test can reach another."""
    monkeypatch.setenv("ONTOKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    with local_server() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/v1")
        yield server


@pytest.fixture
def client(server):
    return lambda **settings: open_llm(LlmSettings(**{"models": ("m",), **settings}))
