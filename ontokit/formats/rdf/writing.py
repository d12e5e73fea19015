"""A graph as a file: all of it, in the same bytes every time, or an error that names what would be lost."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import nullcontext
from gzip import GzipFile
from pathlib import Path
from urllib.parse import quote, unquote

from rdflib import BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.errors import OutputError
from ontokit.files import PathLike, atomic, is_same_file, require_writable
from ontokit.formats.rdf.json_ld_writer import json_ld
from ontokit.formats.rdf.prefixes import NOT_IN_IRI, choose_prefixes, iris_in
from ontokit.formats.rdf.reading import files_of, read_document
from ontokit.formats.rdf.syntax import EXTENSIONS, Syntax, file_bytes, is_compressed, sniff
from ontokit.formats.rdf.terms import IMPORTS, USABLE_IRI, Memo, Term, TripleSet, literal_parts
from ontokit.formats.rdf.turtle_writer import n_triples, turtle
from ontokit.formats.rdf.xml_writer import NOT_IN_XML, rdf_xml, split_name
from ontokit.ontology.axioms import Triple
from ontokit.ontology.names import namespace_of

_WRITERS = {
    Syntax.RDF_XML: rdf_xml,
    Syntax.TURTLE: turtle,
    Syntax.N_TRIPLES: n_triples,
    Syntax.JSON_LD: json_ld,
}
# Those that hold axioms are written only by patching.
_NAMED = EXTENSIONS | {
    ".obo": Syntax.OBO,
    ".ofn": Syntax.FUNCTIONAL,
    ".omn": Syntax.MANCHESTER,
    ".owx": Syntax.OWL_XML,
}
_PATCHED = set(_NAMED.values()) - {Syntax.JSON_LD}
_SURROGATE = re.compile(r"[\ud800-\udfff]")


def write_ontology(graph: Graph, path: PathLike, source: Path | None = None) -> list[str]:
    """Write `graph`, a new version of the file `source`, and return any notes for the user.

    In the syntax of `source`, the output is that file with only the changes made.
    """
    syntax, document = syntax_for(path, source), _document_of(graph, path)
    _repoint_imports(document, source or next(iter(files_of(graph)), None), path)
    is_in_place = source is not None and is_same_file(source, path)
    if source is None or not _is_patched(source, syntax):
        _write(document, syntax, path)
        return [f"{path} is laid out anew, as ontokit cannot patch {syntax}"] * is_in_place
    from ontokit.formats.patch import UnpatchableError, patched

    try:
        _save([patched(file_bytes(source), syntax, source, document, Path(path))], path)
    except UnpatchableError as error:
        if is_in_place or syntax not in _WRITERS:
            remedy = (
                "Nothing was written. Name a new .ttl or .rdf file as the output for a rewritten copy, "
                "and add --kgcl FILE for the changes as commands."
            )
            raise OutputError(f"cannot be patched: {error}", remedy, path=path) from None
        _write(document, syntax, path)
        return [f"{path} is a rewritten copy, as {source.name} cannot be patched: {error}"]
    is_as_named = _NAMED.get(_suffix(path)) is syntax or is_in_place
    return [] if is_as_named else [f"{path} is in {syntax}, as {source.name} is"]


def convert_ontology(path: PathLike, output: PathLike) -> None:
    """The same bytes as reading and then writing, without the cost of an rdflib graph between."""
    syntax = syntax_for(output)
    require_writable(output)
    document = read_document(Path(path))
    _repoint_imports(document, Path(path), output)
    _write(document, syntax, output)


def write_triples(triples: Iterable[Triple], prefixes: Iterable[tuple[str, str]], path: PathLike) -> None:
    """The same bytes as a graph of `triples` gives. They may hold repeats."""
    document = _document_from(triples, prefixes, path)
    _write(TripleSet.without_repeats(document.statements, document.prefixes), syntax_for(path), path)


def require_writable_as(graph: Graph, path: PathLike, source: Path | None = None) -> None:
    """Fail now, not after the work, if the syntax of `path` cannot hold all of `graph`."""
    syntax = syntax_for(path, source)
    require_writable(path)
    if source is None or not _is_patched(source, syntax):
        document = _document_of(graph, path)
        _require_lossless(document, iris_in(document), syntax, path)


def syntax_for(path: PathLike, source: Path | None = None) -> Syntax:
    """The syntax in which a new version of `source` is written to `path`.

    The extension names it, except that one such as .owl, which many syntaxes go by, means what it means in
    the name of `source`. A file that is there already keeps its syntax.
    """
    suffix, held = _suffix(path), sniff(path)
    named, own = _NAMED.get(suffix), sniff(source) if source else None
    choices = [named] if named in _WRITERS else []
    if source and own:
        is_alike = own is named or (suffix == _suffix(source) and (suffix == ".owl" or named is None))
        if (is_alike and own in _PATCHED) or (is_same_file(source, path) and own in {*_PATCHED, *_WRITERS}):
            choices.insert(0, own)
    if not choices:
        remedy = f"End the name in one of {', '.join(EXTENSIONS)}."
        if named:
            problem = f"ontokit writes {named} only by patching an ontology that is in it"
            raise OutputError(problem, remedy, path=path)
        raise OutputError(f"ontokit does not write {suffix or 'extensionless'} files", remedy, path=path)
    if held and held not in choices:
        remedy = "Choose another name, or remove the file first."
        raise OutputError(f"holds {held}, and would become {choices[0]}", remedy, path=path)
    return held or choices[0]


def _suffix(path: PathLike) -> str:
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def _is_patched(source: Path, syntax: Syntax) -> bool:
    return sniff(source) is syntax and syntax in _PATCHED


def _repoint_imports(document: TripleSet, source: Path | None, output: PathLike) -> None:
    """A relative import must lead to the same file from the output's folder."""
    start, end = (Path(each).absolute().parent.resolve() for each in (source or output, output))
    if start == end:
        return
    for pairs in document.statements.values():
        for at, (link, value) in enumerate(pairs):
            if link == IMPORTS and _is_relative(value) and not value.startswith("</"):
                target = os.path.relpath(start / unquote(value[1:]), end)
                pairs[at] = link, "<" + quote(Path(target).as_posix())


def _is_relative(term: Term) -> bool:
    return term[0] == "<" and ":" not in term


def _write(document: TripleSet, syntax: Syntax, path: PathLike) -> None:
    iris = iris_in(document)
    _require_lossless(document, iris, syntax, path)
    document.prefixes = choose_prefixes(_without_rdflib_defaults(document.prefixes, iris), iris)
    _save((text.encode() for text in _WRITERS[syntax](document)), path)


def _save(chunks: Iterable[bytes], path: PathLike) -> None:
    is_packed = Path(path).suffix.lower() == ".gz" or (sniff(path) and is_compressed(path))
    with (
        atomic(path) as scratch,
        scratch.open("wb") as file,
        # With no name or time in its header, so that the same content gives the same bytes.
        GzipFile("", "wb", fileobj=file, mtime=0) if is_packed else nullcontext(file) as stream,
    ):
        stream.writelines(chunks)


def _without_rdflib_defaults(prefixes: dict[str, str], iris: set[Term]) -> dict[str, str]:
    """`rdflib.Graph()` binds some thirty prefixes that its user never asked for."""
    defaults = {(prefix, str(iri)) for prefix, iri in Graph().namespaces()}
    if len(defaults - prefixes.items()) > len(defaults) // 5:
        return prefixes
    used = {namespace_of(iri[1:]) for iri in iris}
    return {prefix: iri for prefix, iri in prefixes.items() if (prefix, iri) not in defaults or iri in used}


def _document_of(graph: Graph, path: PathLike) -> TripleSet:
    return _document_from(graph.triples((None, None, None)), graph.namespaces(), path)


def _document_from(
    triples: Iterable[Triple], prefixes: Iterable[tuple[str, str]], path: PathLike
) -> TripleSet:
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
    for subject, predicate, value in triples:
        # Literals are seldom repeated, and rdflib holds two equal whose language tags differ in case.
        spelled = term(value) if type(value) is Literal else terms[value]
        statements[terms[subject]].append((terms[predicate], spelled))
    return TripleSet(dict(statements), {prefix: str(iri) for prefix, iri in prefixes})


def _require_lossless(document: TripleSet, iris: set[Term], syntax: Syntax, path: PathLike) -> None:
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
    unusable = {iri for iri in iris if not USABLE_IRI.fullmatch(iri, 1)}
    if unusable and syntax is not Syntax.N_TRIPLES:
        imported = (value for _, link, value in document.triples() if link == IMPORTS and _is_relative(value))
        unusable -= {iri for iri in imported if USABLE_IRI.fullmatch("file:" + iri[1:])}
    refuse([_shown(iri) for iri in unusable], "the IRI", remedy)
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
