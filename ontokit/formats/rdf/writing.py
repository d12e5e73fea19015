"""A graph as a file: all of it, in the same bytes every time, or an error that names what would be lost."""

import re
from collections import defaultdict
from pathlib import Path

from rdflib import BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.errors import OutputError
from ontokit.files import PathLike, atomic, require_writable
from ontokit.formats.rdf.json_ld_writer import json_ld
from ontokit.formats.rdf.prefixes import NOT_IN_IRI, choose_prefixes, iris_in
from ontokit.formats.rdf.reading import read_document
from ontokit.formats.rdf.syntax import EXTENSIONS, UNWRITTEN_EXTENSIONS, Syntax, sniff
from ontokit.formats.rdf.terms import USABLE_IRI, Document, Memo, Term, literal_parts
from ontokit.formats.rdf.turtle_writer import n_triples, turtle
from ontokit.formats.rdf.xml_writer import NOT_IN_XML, rdf_xml, split_name
from ontokit.ontology.names import namespace_of

_WRITERS = {
    Syntax.RDF_XML: rdf_xml,
    Syntax.TURTLE: turtle,
    Syntax.N_TRIPLES: n_triples,
    Syntax.JSON_LD: json_ld,
}
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def write_ontology(graph: Graph, path: PathLike, source: Path | None = None) -> list[str]:
    """Write `graph`, a new version of the file `source`, and return any notes for the user."""
    _write(_document_of(graph, path), syntax_for(path, source), path)
    return []


def convert_ontology(path: PathLike, output: PathLike) -> None:
    """The same bytes as reading and then writing, without the cost of an rdflib graph between."""
    syntax = syntax_for(output)
    require_writable(output)
    _write(read_document(Path(path)), syntax, output)


def require_writable_as(graph: Graph, path: PathLike, source: Path | None = None) -> None:
    """Fail now, not after the work, if the syntax of `path` cannot hold all of `graph`."""
    document = _document_of(graph, path)
    _require_lossless(document, iris_in(document), syntax_for(path, source), path)


def syntax_for(path: PathLike, source: Path | None = None) -> Syntax:
    """The syntax that an output's extension names. A file that is there already keeps its own."""
    suffix = Path(path).suffix.lower()
    if suffix not in EXTENSIONS:
        remedy = f"End the name in one of {', '.join(EXTENSIONS)}."
        if suffix in UNWRITTEN_EXTENSIONS:
            remedy += " To keep your own file as it is, write the additions beside it with --only-new."
        raise OutputError(f"ontokit does not write {suffix or 'extensionless'} files", remedy, path=path)
    named, held = EXTENSIONS[suffix], sniff(path)
    if held not in (None, named) and (held, named) != (Syntax.N_TRIPLES, Syntax.TURTLE):
        remedy = "Choose another name, or remove the file first."
        raise OutputError(f"holds {held}, and would become {named}", remedy, path=path)
    return named


def _write(document: Document, syntax: Syntax, path: PathLike) -> None:
    iris = iris_in(document)
    _require_lossless(document, iris, syntax, path)
    document.prefixes = choose_prefixes(_without_rdflib_defaults(document.prefixes, iris), iris)
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        file.writelines(_WRITERS[syntax](document))


def _without_rdflib_defaults(prefixes: dict[str, str], iris: set[Term]) -> dict[str, str]:
    """`rdflib.Graph()` binds some thirty prefixes that its user never asked for."""
    defaults = {(prefix, str(iri)) for prefix, iri in Graph().namespaces()}
    if len(defaults - prefixes.items()) > len(defaults) // 5:
        return prefixes
    used = {namespace_of(iri[1:]) for iri in iris}
    return {prefix: iri for prefix, iri in prefixes.items() if (prefix, iri) not in defaults or iri in used}


def _document_of(graph: Graph, path: PathLike) -> Document:
    def term(node: Node) -> Term:
        # `isinstance` is slow on rdflib's terms, which are abstract classes.
        kind = type(node)
        if kind is URIRef or (kind is not BNode and kind is not Literal and isinstance(node, URIRef)):
            return f"<{node}"
        if kind is not Literal and (kind is BNode or isinstance(node, BNode)):
            return f"_{node}"
        if not isinstance(node, Literal):
            raise OutputError(f"{node!r} is not an IRI, a blank node or a literal", "Remove it.", path=path)
        language, datatype = node.language, node.datatype
        return f'"{node}"' + (f"@{language}" if language else "" if datatype is None else f"<{datatype}")

    terms = Memo(term)
    statements = defaultdict(list)
    for subject, predicate, value in graph.triples((None, None, None)):
        # Literals are seldom repeated, and rdflib holds two equal whose language tags differ in case.
        spelled = term(value) if type(value) is Literal else terms[value]
        statements[terms[subject]].append((terms[predicate], spelled))
    return Document(dict(statements), {prefix: str(iri) for prefix, iri in graph.namespaces()})


def _require_lossless(document: Document, iris: set[Term], syntax: Syntax, path: PathLike) -> None:
    def refuse(faults: list[str], what: str, remedy: str) -> None:
        if faults:
            others = f" (and {len(faults) - 1} more)" if len(faults) > 1 else ""
            raise OutputError(f"{syntax} cannot hold {what} {min(faults)}{others}", remedy, path=path)

    def literals_with(characters: re.Pattern[str]) -> list[str]:
        found = [(owner, value) for owner, value in odd_literals if characters.search(value)]
        return [f"{literal_parts(value)[0][:80]!r} of {_shown(owner)}" for owner, value in found]

    predicates = {link for pairs in document.statements.values() for link, _ in pairs}
    odd_literals = [
        (owner, value)
        for owner, pairs in document.statements.items()
        for _, value in pairs
        if value[0] == '"' and not value.isprintable()
    ]
    refuse([_shown(term) for term in document.statements if term[0] == '"'], "the subject", "Give it an IRI.")
    refuse([_shown(term) for term in predicates if term[0] != "<"], "the predicate", "Give it an IRI.")
    remedy = "Make it absolute, and percent-encode any odd characters."
    refuse([_shown(iri) for iri in iris if not USABLE_IRI.fullmatch(iri, 1)], "the IRI", remedy)
    refuse(literals_with(_SURROGATE), "the half of a character in", "Mend the text.")
    if syntax is Syntax.RDF_XML:
        remedy = "Write Turtle (.ttl) instead, which can."
        refuse(literals_with(NOT_IN_XML), "the control character in", remedy)
        unnamed = [_shown(link) for link in predicates if not split_name(link[1:])]
        refuse(unnamed, "a predicate that does not end in an XML name, such as", remedy)
    else:
        remedy = "Percent-encode its spaces and the like, or write RDF/XML (.owl), which keeps it as it is."
        refuse([_shown(iri) for iri in iris if NOT_IN_IRI.search(iri)], "the IRI", remedy)


def _shown(term: Term) -> str:
    return "a blank node" if term[0] == "_" else repr(term.removeprefix("<")[:200])
