"""One name in its several spellings, and in the singular."""

import pickle

import pytest

from ontokit.ontology.curies import bind_prefixes
from ontokit.ontology.names import folded, spaced
from ontokit.ontology.plurals import singular
from ontokit.ontology.vocabulary import new_graph


@pytest.mark.parametrize(
    ("camel", "name"),
    [
        ("DateOfBirth", "date of birth"),
        ("IsPartOf", "is part of"),
        ("locatedIn", "located in"),
        ("PartOfAnEvent", "part of an event"),
        ("ProofOfID", "proof of ID"),
        ("hasAPart", "has a part"),
        ("Type2Diabetes", "type 2 diabetes"),
        ("CaféÉtoile", "café étoile"),
    ],
)
def test_camel_case_is_the_same_name(camel, name):
    assert folded(camel) == folded(name)


def test_symbols_stay_whole_and_keep_their_case():
    symbols = ["pH", "mRNA", "NaCl", "NaOH", "CuSO4", "H2SO4", "Fe2O3", "pT3b", "In", "As"]
    assert [spaced(symbol) for symbol in symbols] == [folded(symbol) for symbol in symbols] == symbols


def test_singulars():
    changed = {"viruses": "virus", "analyses": "analysis", "mice": "mouse", "antibiotics": "antibiotic"}
    changed |= {"bacteria": "bacterium", "crevasses": "crevasse", "nanobodies": "nanobody"}
    changed |= {"mitochondria": "mitochondrion", "hyphae": "hypha", "taxa": "taxon", "conidia": "conidium"}
    assert {word: singular(word) for word in changed} == changed
    kept = ["species", "physics", "diabetes", "Texas", "millisiemens", "status", "cola", "this", "data"]
    assert list(map(singular, kept)) == kept


def test_two_prefixes_may_share_a_namespace():
    graph = new_graph()
    bind_prefixes(graph, [("", "urn:a:"), ("zoo", "urn:a:"), ("b", "urn:a:"), ("b", "urn:b:")])
    bound = {prefix: str(iri) for prefix, iri in pickle.loads(pickle.dumps(graph)).namespaces()}
    assert (bound[""], bound["zoo"], bound["b"]) == ("urn:a:", "urn:a:", "urn:b:")
