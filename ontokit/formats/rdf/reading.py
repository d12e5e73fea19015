"""An ontology file as a graph: its content tells the syntax, whose parser gives the triples."""

from collections.abc import Iterator
from pathlib import Path

from rdflib import BNode, ConjunctiveGraph, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.rdf.oxigraph import FORMATS, parse_rdf
from ontokit.formats.rdf.rdf_xml_parser import parse_rdf_xml
from ontokit.formats.rdf.syntax import Fault, Syntax, file_bytes, require_shallow, sniff
from ontokit.formats.rdf.terms import Memo, Term, TripleSet, base_for, blank_nodes_for, literal_parts
from ontokit.formats.text_files import decoded
from ontokit.ontology.curies import bind_prefixes
from ontokit.ontology.vocabulary import new_graph

# A graph that is handed to a caller and back has no other place for this: rdflib would write its
# `identifier` and its `base`, and so the path, into the caller's files. Within ontokit, `Ontology` holds it.
_FILES = "_ontokit_files"


def read_ontology(path: PathLike) -> Graph:
    """Every triple and prefix of the file itself. For what it imports, see `imports_of`."""
    graph = graph_of(read_document(Path(path)))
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


def read_document(path: Path) -> TripleSet:
    data = file_bytes(path)
    if (syntax := sniff(path)) is None:
        remedy = f"Give a file in one of these syntaxes: {', '.join(Syntax)}."
        raise InputError("is empty, or not an ontology", remedy, path=path)
    return parse_document(data, syntax, path)


def parse_document(data: bytes, syntax: Syntax, path: Path) -> TripleSet:
    """The triples and prefixes of `data`, as if it lay at `path`, which is not opened."""
    base, blank_nodes = base_for(path), blank_nodes_for(data)
    try:
        if syntax is Syntax.RDF_XML:
            return parse_rdf_xml(data, base, blank_nodes)
        if syntax in FORMATS:
            require_shallow(text := decoded(data, path), syntax)
            return parse_rdf(text, syntax, base, blank_nodes)
        return _parse_axioms(data, syntax, path, blank_nodes)
    except Fault as fault:
        raise fault.in_file(path, syntax) from None


def _parse_axioms(data: bytes, syntax: Syntax, path: Path, blank_nodes: Iterator[Term]) -> TripleSet:
    # Imported here, as compiling their grammars takes longer than reading a small RDF file.
    from ontokit.formats.rdf.owl import functional, manchester, mapping, obo, obo_graphs, owl_xml

    if syntax is Syntax.OWL_XML:
        return mapping.to_document(owl_xml.parse_owl_xml(data, base_for(path)), blank_nodes)
    text = decoded(data, path)
    if syntax is Syntax.OBO_GRAPHS:
        require_shallow(text, syntax)
    parse = {
        Syntax.FUNCTIONAL: functional.parse_functional,
        Syntax.MANCHESTER: manchester.parse_manchester,
        Syntax.OBO: obo.parse_obo,
        Syntax.OBO_GRAPHS: obo_graphs.parse_obo_graphs,
    }[syntax]
    return mapping.to_document(parse(text, base_for(path)), blank_nodes)


def graph_of(document: TripleSet) -> Graph:
    graph = new_graph()
    add_document(graph, document)
    bind_prefixes(graph, document.prefixes.items())
    return graph


def add_document(graph: Graph, document: TripleSet) -> None:
    node = Memo(_node)
    add = graph.store.add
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
    # It leaves a plain literal alone, which then takes the datatype as an unpickled one does.
    exact = Literal(text)
    exact.__setstate__(literal.__getstate__())
    return exact
