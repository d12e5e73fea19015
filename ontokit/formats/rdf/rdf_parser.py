"""The RDF syntaxes, through Oxigraph's parsers, with the spellings that those would normalise put back."""

import itertools
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from ontokit.errors import InputError
from ontokit.formats.rdf.syntax import Syntax, invalid
from ontokit.formats.rdf.terms import (
    LANGUAGE_TAG,
    XSD,
    Document,
    Memo,
    Term,
    base_for,
    blank_nodes_for,
    iri_term,
    language_suffix,
)

_FORMATS = {
    Syntax.RDF_XML: ox.RdfFormat.RDF_XML,
    Syntax.TURTLE: ox.RdfFormat.TURTLE,
    # Its first line cannot tell N-Triples from Turtle without prefixes, and Turtle's parser reads both.
    Syntax.N_TRIPLES: ox.RdfFormat.TURTLE,
    Syntax.JSON_LD: ox.RdfFormat.JSON_LD,
}
_TAG = f"({LANGUAGE_TAG.pattern})".encode()
_TAG_SPELLINGS = {Syntax.RDF_XML: rb'xml:lang="' + _TAG, Syntax.JSON_LD: rb'"@language"\s*:\s*"' + _TAG}
_XSD_END = "XMLSchema#"


def parse_rdf(data: bytes, syntax: Syntax, path: Path) -> Document:
    terms = _Terms(data, syntax, path)
    term = Memo(terms.convert)
    statements = defaultdict(list)
    graph_names = set()
    try:
        quads = ox.parse(
            data.replace(_XSD_END.encode(), terms.disguise.encode()),
            _FORMATS[syntax],
            base_iri=base_for(path),
            lenient=True,
        )
        for quad in quads:
            statements[term[quad.subject]].append((term[quad.predicate], term[quad.object]))
            if syntax is Syntax.JSON_LD:
                graph_names.add(quad.graph_name)
    except SyntaxError as error:
        raise _syntax_fault(error, syntax, path) from None
    # Protégé's JSON-LD puts everything in one graph, named after the ontology.
    if len(graph_names - {ox.DefaultGraph()}) > 1:
        problem = "holds several named graphs, and reading it would lose which triple is in which"
        raise InputError(problem, "Save each graph as a file of its own.", path=path)
    prefixes = {prefix: terms.restore(iri) for prefix, iri in quads.prefixes.items()}
    if syntax is Syntax.JSON_LD and (vocabulary := re.search(rb'"@vocab"\s*:\s*("[^"]*")', data)):
        prefixes[""] = json.loads(vocabulary[1])
    return Document.without_repeats(statements, prefixes)


class _Terms:
    """Oxigraph's terms as ours, spelled as in the file."""

    def __init__(self, data: bytes, syntax: Syntax, path: Path) -> None:
        self.path = path
        # Oxigraph reads "a"^^xsd:string as "a", but not if it meets the namespace under another name.
        disguises = (f"XML{number:06}#" for number in itertools.count())
        self.disguise = next(name for name in disguises if name.encode() not in data)
        # It also puts language tags in lower case.
        tags = set(re.findall(_TAG_SPELLINGS.get(syntax, rb"@(?<=[\"']@)" + _TAG), data))
        self.tags = {tag.decode().lower(): tag.decode() for tag in sorted(tags, reverse=True)}
        self.blank_nodes = blank_nodes_for(data)
        self.suffixes = Memo(self.suffix)

    def restore(self, text: str) -> str:
        return text.replace(self.disguise, _XSD_END)

    def convert(self, node: Any) -> Term:
        kind = type(node)
        if kind is ox.NamedNode:
            return self.iri(node.value)
        if kind is ox.BlankNode:
            return next(self.blank_nodes)
        if kind is ox.Literal and node.direction is None:
            return f'"{self.restore(node.value)}"{self.suffixes[node.language or node.datatype]}'
        problem = f"holds {node}, an RDF 1.2 term that OWL has no place for and that would be lost"
        raise InputError(problem, "Write it as an annotated axiom or a plain literal.", path=self.path)

    def iri(self, iri: str) -> Term:
        return iri_term(self.restore(iri), self.path)

    def suffix(self, language_or_datatype: str | ox.NamedNode) -> str:
        if not isinstance(language_or_datatype, str):
            datatype = language_or_datatype.value
            return "" if datatype == XSD + "string" else self.iri(datatype)
        return language_suffix(self.tags.get(language_or_datatype, language_or_datatype), self.path)


def _syntax_fault(error: SyntaxError, syntax: Syntax, path: Path) -> InputError:
    reason = re.sub(r"^Parser error (?:at|between) line[^:]*: ", "", error.msg)[:300]
    if "remote context" in reason.lower() or "LoadDocumentCallback" in reason:
        problem = "names a JSON-LD context kept elsewhere, and ontokit fetches nothing"
        return InputError(problem, 'Paste the context itself under "@context".', path=path)
    return invalid(syntax, reason, path, error.lineno)
