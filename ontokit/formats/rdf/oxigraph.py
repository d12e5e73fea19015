"""Turtle and its relatives, and JSON-LD, through Oxigraph's parsers.

Oxigraph reads `"a"^^xsd:string` as `"a"`, lowers the case of Turtle's language tags, and resolves a
relative import. Those spellings are taken from the text afterwards.
"""

import json
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox

from ontokit.formats.rdf.syntax import TURTLE_ASIDE, TURTLE_STRING, Fault, Syntax, several_graphs
from ontokit.formats.rdf.terms import (
    DEFAULT_BASE,
    IMPORTS,
    LANGUAGE_TAG,
    RDF,
    XSD,
    Memo,
    Term,
    TripleSet,
    iri_term,
    language_suffix,
    resolved,
)

FORMATS = {
    Syntax.TURTLE: ox.RdfFormat.TURTLE,
    # Its first line cannot tell N-Triples from Turtle without prefixes, and Turtle's parser reads both.
    Syntax.N_TRIPLES: ox.RdfFormat.TURTLE,
    Syntax.TRIG: ox.RdfFormat.TRIG,
    Syntax.N_QUADS: ox.RdfFormat.N_QUADS,
    Syntax.JSON_LD: ox.RdfFormat.JSON_LD,
}
_STRING = XSD + "string"
# Up to the end of the next literal. The groups are its quote, its `@`, and its datatype.
_TURTLE_LITERAL = re.compile(
    rf"""(?:[^"'<#\\]++|{TURTLE_ASIDE}|<)*+(?:\Z|(?=(.))(?:{TURTLE_STRING})\s*+"""
    r"(?:(@)|\^\^\s*+(<[^<>]*+>|[\w.-]*+:(?:[\w.-]*[\w-])?))?)",
    re.DOTALL,
)


def parse_rdf(text: str, syntax: Syntax, base: str, blank_nodes: Iterator[Term]) -> TripleSet:
    term = Memo(_Terms(text, blank_nodes).convert)
    # Three lists, since a tuple for each triple would only be thrown away.
    subjects, predicates, values, graph_names = [], [], [], set()
    has_graphs = FORMATS[syntax].supports_datasets
    try:
        quads = ox.parse(text, FORMATS[syntax], base_iri=base, lenient=True)
        for quad in quads:
            subjects.append(term[quad.subject])
            predicates.append(term[quad.predicate])
            values.append(term[quad.object])
            if has_graphs:
                graph_names.add(quad.graph_name)
    except SyntaxError as error:
        raise _fault(error) from None
    # Protégé puts everything in one graph, named after the ontology.
    if len(graph_names - {ox.DefaultGraph()}) > 1:
        raise several_graphs()

    if syntax is Syntax.JSON_LD:
        prefixes = _context_prefixes(text)
        if 'string"' in text:
            _type_json_strings(values, text, prefixes)
    else:
        prefixes = quads.prefixes
        if re.search(r"\^\^\s*+[^\s^]*string", text):
            _type_turtle_strings(values, text, prefixes)
    if IMPORTS in predicates and quads.base_iri in (base, None):
        _keep_imports_relative(predicates, values, text, base)
    statements = defaultdict(list)
    for subject, pair in zip(subjects, zip(predicates, values, strict=True), strict=True):
        statements[subject].append(pair)
    return TripleSet.without_repeats(statements, dict(sorted(prefixes.items())))


class _Terms:
    """Oxigraph's terms as ours."""

    def __init__(self, text: str, blank_nodes: Iterator[Term]) -> None:
        tags = set(re.findall(rf"@(?<=[\"']@)({LANGUAGE_TAG.pattern})", text))
        self.tags = {tag.lower(): tag for tag in sorted(tags, reverse=True)}
        self.blank_nodes = blank_nodes
        self.suffixes = Memo(self.suffix)

    def convert(self, node: Any) -> Term:
        kind = type(node)
        if kind is ox.NamedNode:
            return iri_term(node.value)
        if kind is ox.BlankNode:
            return next(self.blank_nodes)
        if kind is ox.Literal and node.direction is None:
            return f'"{node.value}"{self.suffixes[node.language or node.datatype]}'
        problem = f"holds {node}, an RDF 1.2 term that OWL has no place for and that would be lost"
        raise Fault(problem, remedy="Write it as an annotated axiom or a plain literal.")

    def suffix(self, language_or_datatype: str | ox.NamedNode) -> str:
        if isinstance(language_or_datatype, str):
            return language_suffix(self.tags.get(language_or_datatype, language_or_datatype))
        datatype = language_or_datatype.value
        return "" if datatype in (_STRING, RDF + "langString") else iri_term(datatype)


def _plain_positions(values: list[Term]) -> Iterator[int]:
    return (at for at, value in enumerate(values) if value[-1] == '"')


def _expanded(name: str, prefixes: dict[str, str]) -> str:
    prefix, _, local = name.partition(":")
    return prefixes[prefix] + local if prefix in prefixes else name.strip("<>")


def _type_turtle_strings(values: list[Term], text: str, prefixes: dict[str, str]) -> None:
    """Each literal in the text makes one triple, and the triples come in the order of the text."""
    is_string = Memo[str, bool](
        lambda name: not name or _expanded(name, prefixes) in (_STRING, RDF + "langString")
    )
    datatypes = [
        name for quote, tag, name in _TURTLE_LITERAL.findall(text) if quote and not tag and is_string[name]
    ]
    for at, name in zip(_plain_positions(values), datatypes, strict=False):
        if name:
            values[at] += "<" + _expanded(name, prefixes)


def _type_json_strings(values: list[Term], text: str, prefixes: dict[str, str]) -> None:
    """A JSON string need not be a literal, so each is matched only with the literals of the same text."""
    are_typed: dict[Term, deque[bool]] = defaultdict(deque)
    typed_keys: set[str] = set()

    def is_typed(node: Any) -> bool:
        return isinstance(node, dict) and _expanded(str(node.get("@type")), prefixes) == _STRING

    def visit(key: str, node: Any) -> None:
        if isinstance(node, list):
            for each in node:
                visit(key, each)
        elif isinstance(node, str) and key not in ("@id", "@type", "@context"):
            are_typed[f'"{node}"'].append(key in typed_keys)
        elif not isinstance(node, dict):
            return
        elif key == "@context":
            typed_keys.update(term for term, definition in node.items() if is_typed(definition))
        elif "@value" not in node:
            for pair in node.items():
                visit(*pair)
        elif is_typed(node) or not node.keys() & {"@type", "@language"}:
            are_typed[f'"{node["@value"]}"'].append(is_typed(node))

    visit("", json.loads(text))
    for at in _plain_positions(values):
        if (left := are_typed[values[at]]) and left.popleft():
            values[at] += "<" + _STRING


def _keep_imports_relative(predicates: list[Term], values: list[Term], text: str, base: str) -> None:
    positions = [at for at, link in enumerate(predicates) if link == IMPORTS]
    if positions := [at for at in positions if values[at].startswith(DEFAULT_BASE, 1)]:
        references = set(re.findall(r'[<"]([^\s<>":\[]++)[>"]', text))
        written = {resolved(reference, base): reference for reference in sorted(references)}
        for at in positions:
            values[at] = "<" + written.get(values[at][1:], values[at][1:])


def _context_prefixes(text: str) -> dict[str, str]:
    """The prefixes of a JSON-LD file's first context, with `@vocab` as the empty one."""
    if (opening := re.search(r'(?<!\\)"@context"\s*:\s*', text)) is None:
        return {}
    contexts, _ = json.JSONDecoder(strict=False).raw_decode(text, opening.end())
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


def _fault(error: SyntaxError) -> Fault:
    reason = re.sub(r"^Parser error (?:at|between) line[^:]*: ", "", error.msg)[:300]
    if "remote context" in reason.lower() or "LoadDocumentCallback" in reason:
        problem = "names a JSON-LD context kept elsewhere, and ontokit fetches nothing"
        return Fault(problem, remedy='Paste the context itself under "@context".')
    return Fault(reason, error.lineno)
