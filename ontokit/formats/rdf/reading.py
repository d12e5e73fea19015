"""An ontology file as a graph."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rdflib import BNode, ConjunctiveGraph, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.rdf import limits
from ontokit.formats.rdf.owl import OWL_SYNTAXES, parse_owl
from ontokit.formats.rdf.plain_xml import plain_xml
from ontokit.formats.rdf.rdf_parser import parse_rdf
from ontokit.formats.rdf.syntax import Syntax, sniff
from ontokit.formats.rdf.terms import Document, Memo, Term, collector_paused, literal_parts
from ontokit.formats.source import decoded
from ontokit.ontology.prefixes import bind_prefixes
from ontokit.ontology.vocabulary import new_graph

# An attribute of the Graph object, not a triple, so that no path is ever written out.
_FILES = "_ontokit_files"


def read_ontology(path: PathLike) -> Graph:
    """Every triple and prefix of the file itself. For what it imports, see `imports_of`."""
    graph = new_graph()
    with collector_paused():
        document = read_document(Path(path))
        add_document(graph, document)
    bind_prefixes(graph, document.prefixes.items())
    setattr(graph, _FILES, (Path(path).absolute(),))
    return graph


def files_of(graph: Graph) -> tuple[Path, ...]:
    """The files that a graph was read from."""
    return getattr(graph, _FILES, ())


def carry_over(source: Graph, target: Graph) -> None:
    """Give a copy or a merge what triples don't carry: the prefixes, and where to look for imports."""
    bind_prefixes(target, source.namespaces())
    setattr(target, _FILES, tuple(dict.fromkeys(files_of(target) + files_of(source))))


def one_graph(graph: Graph) -> Graph:
    """A caller's graph. A dataset shows only its default graph, so it becomes the union of them all."""
    if not isinstance(graph, Graph):
        remedy = "Give a graph, such as ontokit.read(path) or result.graph."
        raise InputError(f"a {type(graph).__name__} is not an rdflib.Graph", remedy)
    if not isinstance(graph, ConjunctiveGraph):
        return graph
    union = new_graph()
    for subject, predicate, value, _ in graph.quads((None, None, None, None)):
        union.add((subject, predicate, value))
    carry_over(graph, union)
    return union


def read_document(path: Path) -> Document:
    try:
        limits.require_size(path.stat().st_size, path)
        with path.open("rb") as file:
            syntax = sniff(path)
            data = file.read() if syntax else b""
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", "Check the path.", path=path) from None
    if syntax is None:
        remedy = f"Give a file in one of these syntaxes: {', '.join(Syntax)}."
        raise InputError("is empty, or not an ontology", remedy, path=path)

    prefixes: dict[str, str] = {}
    if syntax in (Syntax.RDF_XML, Syntax.OWL_XML):
        data, prefixes = plain_xml(data, path, syntax)
    else:
        data = decoded(data, path).encode()
        limits.require_shallow(data, syntax, path)
    if syntax in OWL_SYNTAXES:
        return parse_owl(data, syntax, path)
    document = parse_rdf(data, syntax, path)
    document.prefixes = dict(sorted((document.prefixes | prefixes).items()))
    return document


def add_document(graph: Graph, document: Document) -> None:
    node = Memo(_node)
    add = graph.store.add
    with _rdflib_silenced():
        for subject, pairs in document.statements.items():
            described = node[subject]
            for predicate, value in pairs:
                add((described, node[predicate], node[value]), graph)


def _node(term: Term) -> Node:
    if term[0] == "<":
        return URIRef(term[1:])
    if term[0] == "_":
        return BNode(term[1:])
    text, suffix = literal_parts(term)
    if not suffix.startswith("<"):
        return Literal(text, lang=suffix[1:], normalize=False)
    literal = Literal(text, datatype=suffix[1:], normalize=False)
    if str(literal) == text:
        return literal
    # Even when told not to normalise, rdflib tidies the white space of xsd:token and xsd:normalizedString.
    exact = str.__new__(Literal, text)
    for slot in Literal.__slots__:
        setattr(exact, slot, getattr(literal, slot))
    return exact


@contextmanager
def _rdflib_silenced() -> Iterator[None]:
    """rdflib logs a traceback for each ill-typed literal. They are the user's, and are kept as they are."""
    logger = logging.getLogger("rdflib.term")
    before, logger.disabled = logger.disabled, True
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.disabled = before
