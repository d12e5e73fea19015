import pytest
from rdflib import Graph

from ontokit.validation import checks, guarding
from ontokit.validation.reasoners import Reasoners

PREFIXES = """
@prefix : <https://example.org/zoo#> .
@prefix ok: <https://w3id.org/ontokit#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix sh: <http://www.w3.org/ns/shacl#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix swrl: <http://www.w3.org/2003/11/swrl#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""


@pytest.fixture(scope="session")
def turtle():
    return lambda text: Graph().parse(data=PREFIXES + text, format="turtle")


class _KeptReasoners(Reasoners):
    def __exit__(self, *_):
        self.renew_time()
        self.used.clear()


@pytest.fixture(scope="session")
def kept_reasoners():
    with Reasoners(60) as owner:
        kept = _KeptReasoners(60)
        kept.rustdl, kept.hermit = owner.rustdl, owner.hermit
        yield kept


@pytest.fixture
def reasoners(kept_reasoners, monkeypatch):
    """The real reasoners, but one process for all tests: starting Java takes longer than most of them."""
    for module in (checks, guarding):
        monkeypatch.setattr(module, "Reasoners", lambda timeout: kept_reasoners)
    return kept_reasoners
