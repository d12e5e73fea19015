from types import SimpleNamespace

import pytest

from ontokit.enrichment import enrich_index
from ontokit.enrichment.sources import web
from ontokit.settings import WEB_SOURCES, EnrichmentSettings, Settings
from tests.enrichment.views import view_with
from tests.llm.local_server import local_server


@pytest.fixture
def clock(monkeypatch):
    """Time that passes only by sleeping, and at once."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.time = clock.monotonic
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(web, "time", clock)
    monkeypatch.setattr("urllib3.util.retry.time", clock)
    monkeypatch.setattr(web, "_next_turns", {})
    return clock


@pytest.fixture
def server(clock, monkeypatch, tmp_path):
    monkeypatch.setenv("ONTOKIT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("ADS_API_TOKEN", "ads-secret")
    monkeypatch.delenv("NCBI_API_KEY", raising=False)
    with local_server() as server:
        yield server


@pytest.fixture
def mine(server):
    """Enrich some names, with every service on the local server; the result gains `texts` and `others`."""

    def mine(*names, given=None, defined=None, **settings):
        own = EnrichmentSettings(service_urls=dict.fromkeys(WEB_SOURCES, server.url), **settings)
        index = view_with(*names, definitions=defined)
        found = enrich_index(index, Settings(enrichment=own), given)
        label = dict(zip(index.iris, index.names, strict=True))
        found.texts = {label[iri]: sense.text for iri, sense in found.definitions.items()}
        found.others = {label[iri]: list(some) for iri, some in found.synonyms.items()}
        return found

    return mine
