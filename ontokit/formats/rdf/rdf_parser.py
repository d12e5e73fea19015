"""The RDF syntaxes, through Oxigraph's parsers, with the spellings that those would normalise put back."""

import itertools
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import pyoxigraph as ox

from ontokit.errors import InputError
from ontokit.formats.rdf.syntax import Syntax, invalid
from ontokit.formats.rdf.terms import (
    LANGUAGE_TAG,
    RDF,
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
_XML_LITERAL = RDF + "XMLLiteral"
# The second is what Oxigraph makes of xml:lang="".
_PLAIN = (XSD + "string", RDF + "langString")


def parse_rdf(data: bytes, syntax: Syntax, path: Path) -> Document:
    terms = _Terms(data, syntax, path)
    term = Memo(terms.convert)
    statements = defaultdict(list)
    graph_names = set()
    try:
        quads = ox.parse(
            terms.disguised(data),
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
    if syntax is Syntax.JSON_LD:
        prefixes = _context_prefixes(data)
    return Document.without_repeats(statements, prefixes)


def _context_prefixes(data: bytes) -> dict[str, str]:
    """The prefixes of a JSON-LD file's first context, with `@vocab` as the empty one."""
    if (opening := re.search(rb'(?<!\\)"@context"\s*:\s*', data)) is None:
        return {}
    contexts, _ = json.JSONDecoder(strict=False).raw_decode(data[opening.end() :].decode())
    prefixes = {}
    for context in contexts if isinstance(contexts, list) else [contexts]:
        for key, value in context.items() if isinstance(context, dict) else ():
            if isinstance(value, dict) and value.get("@prefix"):
                prefixes[key] = value["@id"]
            elif isinstance(value, str) and (
                key == "@vocab" or (key[:1] != "@" and value.endswith(tuple("#/:")))
            ):
                prefixes[key.removeprefix("@vocab")] = value
    return prefixes


class _Terms:
    """Oxigraph's terms as ours, spelled as in the file."""

    def __init__(self, data: bytes, syntax: Syntax, path: Path) -> None:
        self.path = path
        # Oxigraph reads "a"^^xsd:string as "a", but not if it meets the namespace under another name.
        disguises = (f"XML{number:06}#" for number in itertools.count())
        self.disguise = next(name for name in disguises if name[:-1].encode() not in data)
        self.embeds_xml = syntax is Syntax.RDF_XML and b'parseType="Literal"' in data
        # It also puts language tags in lower case.
        tags = set(re.findall(_TAG_SPELLINGS.get(syntax, rb"@(?<=[\"']@)" + _TAG), data))
        self.tags = {tag.decode().lower(): tag.decode() for tag in sorted(tags, reverse=True)}
        self.blank_nodes = blank_nodes_for(data)
        self.suffixes = Memo(self.suffix)

    def disguised(self, data: bytes) -> bytes:
        if self.embeds_xml:
            # Oxigraph refuses empty markup. Markup given as text is disguised, to be left as it is spelled.
            data = data.replace(b'parseType="Literal"></', f'datatype="{_XML_LITERAL}"></'.encode())
            data = data.replace(b'#XMLLiteral"', f'#XMLLiteral{self.disguise[:-1]}"'.encode())
        return data.replace(_XSD_END.encode(), self.disguise.encode())

    def restore(self, text: str) -> str:
        text = text.replace(self.disguise, _XSD_END)
        return text.replace(self.disguise[:-1], "") if self.embeds_xml else text

    def convert(self, node: Any) -> Term:
        kind = type(node)
        if kind is ox.NamedNode:
            return self.iri(node.value)
        if kind is ox.BlankNode:
            return next(self.blank_nodes)
        if kind is ox.Literal and node.direction is None:
            is_markup = self.embeds_xml and node.datatype.value == _XML_LITERAL
            text = _canonical_markup(node.value) if is_markup else node.value
            return f'"{self.restore(text)}"{self.suffixes[node.language or node.datatype]}'
        problem = f"holds {node}, an RDF 1.2 term that OWL has no place for and that would be lost"
        raise InputError(problem, "Write it as an annotated axiom or a plain literal.", path=self.path)

    def iri(self, iri: str) -> Term:
        return iri_term(self.restore(iri), self.path)

    def suffix(self, language_or_datatype: str | ox.NamedNode) -> str:
        if not isinstance(language_or_datatype, str):
            datatype = language_or_datatype.value
            return "" if datatype in _PLAIN else self.iri(datatype)
        return language_suffix(self.tags.get(language_or_datatype, language_or_datatype), self.path)


def _canonical_markup(markup: str) -> str:
    """RDF/XML asks for canonical XML here, but Oxigraph declares every namespace on every element."""
    try:
        return ElementTree.canonicalize(f"<_>{markup}</_>").removeprefix("<_>").removesuffix("</_>")
    except ElementTree.ParseError:
        return markup


def _syntax_fault(error: SyntaxError, syntax: Syntax, path: Path) -> InputError:
    reason = re.sub(r"^Parser error (?:at|between) line[^:]*: ", "", error.msg)[:300]
    if "remote context" in reason.lower() or "LoadDocumentCallback" in reason:
        problem = "names a JSON-LD context kept elsewhere, and ontokit fetches nothing"
        return InputError(problem, 'Paste the context itself under "@context".', path=path)
    return invalid(syntax, reason, path, error.lineno)
