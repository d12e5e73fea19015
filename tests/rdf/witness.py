"""Independent ways to tell what a file holds: rdflib's own parsers, and Oxigraph's canonical form."""

from pathlib import Path
from unittest import mock
from urllib.parse import quote

import pyoxigraph as ox
import rdflib

SAMPLES = Path(__file__).with_name("samples")
WRITTEN = [".owl", ".ttl", ".nt", ".jsonld"]
_RDFLIB_FORMATS = {".owl": "xml", ".rdf": "xml", ".ttl": "turtle", ".nt": "nt", ".jsonld": "json-ld"}


def parsed_by_rdflib(path):
    with mock.patch.object(rdflib, "NORMALIZE_LITERALS", False):
        return rdflib.Graph().parse(path, format=_RDFLIB_FORMATS[path.suffix])


def canonical(graph):
    """Equal for isomorphic graphs whose literals are spelled alike. rdflib's `isomorphic` takes minutes."""

    def term(node):
        if isinstance(node, rdflib.BNode):
            return ox.BlankNode(node.encode().hex())
        detail = (node.language, node.datatype) if isinstance(node, rdflib.Literal) else None
        return ox.NamedNode("urn:" + quote(repr((str(node), detail))))

    terms = {}
    quads = (
        ox.Quad(*(terms.get(id(n)) or terms.setdefault(id(n), term(n)) for n in triple)) for triple in graph
    )
    dataset = ox.Dataset(quads)
    dataset.canonicalize(ox.CanonicalizationAlgorithm.UNSTABLE)
    return set(dataset)
