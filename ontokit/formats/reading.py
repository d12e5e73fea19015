"""Any input as a graph, told by its content."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from rdflib import Graph

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats import rdf
from ontokit.formats.folders import HALVES, read_folder
from ontokit.formats.json_rows import read_json_rows
from ontokit.formats.plain import DOCUMENT_EXTENSIONS, read_document, read_names
from ontokit.formats.relations import read_relations
from ontokit.formats.rows import PLAIN_LIST, ClassRow, Lists
from ontokit.formats.source import empty, is_json, read_bytes
from ontokit.formats.table_header import is_tabbed_table
from ontokit.formats.table_rows import read_table
from ontokit.formats.tables import is_table
from ontokit.formats.to_graph import add_lists, graph_of
from ontokit.ontology.lists import base_of
from ontokit.ontology.names import Kind, words
from ontokit.ontology.vocabulary import new_graph

Role = Literal["input", "types", "relations"]

_BASE_IRI = re.compile(r"""[A-Za-z][A-Za-z0-9+.-]*:(?:[^\x00-\x20\x7f<>"{}|\\^`#%]|%[0-9A-Fa-f]{2})+#?""")
_FORMATS = "ontokit reads .json, .jsonl, .txt, .md, .csv, .tsv, .xlsx and ontology files; see docs/inputs.md."


def read(
    *paths: PathLike,
    base_iri: str | None = None,
    as_documents: bool = False,
    role: Role = "input",
    relations: PathLike | None = None,
) -> Graph:
    """Read ontologies, lists, rows and documents into one graph.

    `as_documents` takes a .txt file for prose. `role` says what the names are: candidate
    "types", or "relations". `relations` is a file that says how relations are modelled.
    """
    if not paths:
        raise InputError("no input was given", "Name at least one file or folder.")
    base = checked_base(base_iri) if base_iri else None
    ontologies, lists = [], Lists()
    for path in map(Path, paths):
        if role != "relations" and _is_ontology(path, as_documents):
            ontologies.append(rdf.read_ontology(path))
        else:
            read_lists(path, lists, as_documents, role)
    if relations is not None:
        named = Lists()
        read_lists(Path(relations), named, role="relations")
        lists.modelling |= named.modelling
    if not ontologies:
        return graph_of(lists, base or default_base(paths[0]))
    graph = _union(ontologies)
    if lists.size():
        _add_by_label(graph, lists, base or base_of(graph) or default_base(paths[0]))
    return graph


def read_lists(path: Path, lists: Lists, as_documents: bool = False, role: Role = "input") -> None:
    """Add the rows of a file or folder that is not an ontology."""
    before, suffix = lists.size(), path.suffix.lower()
    if role == "relations":
        read_relations(path, lists)
    elif path.is_dir():
        read_folder(path, lists, as_documents)
    elif is_json(path):
        read_json_rows(path, lists)
    elif suffix in DOCUMENT_EXTENSIONS and (as_documents or suffix != ".txt"):
        read_document(path, lists, path.name)
    elif is_table(path) or (suffix == ".txt" and is_tabbed_table(path)):
        read_table(path, lists)
    elif suffix == ".txt":
        read_names(path, lists)
        lists.layout.add(PLAIN_LIST)
    elif read_bytes(path, 1024).strip():
        kind = f"the extension {suffix}" if suffix else "no extension"
        raise InputError(f"has {kind}, and its content is in no known format", _FORMATS, path=path)
    if lists.size() == before:
        raise empty(path)
    if role == "types":
        _all_as_classes(lists)


def default_base(path: PathLike) -> str:
    """
    >>> default_base("lists/Sea Ice (v2).csv")
    'https://example.org/sea-ice-v2#'
    """
    path = Path(path).absolute()
    if path.is_dir():
        path = path.resolve()
        name = path.parent.name if path.name.lower() in HALVES else path.name
    else:
        name = path.stem
    return f"https://example.org/{'-'.join(filter(str.isascii, words(name.lower()))) or 'ontology'}#"


def checked_base(iri: str) -> str:
    if not _BASE_IRI.fullmatch(iri):
        remedy = "Give an absolute IRI without spaces, such as https://example.org/my-ontology#."
        raise InputError(f"{iri!r} cannot be a base IRI", remedy)
    return iri if iri.endswith(("/", "#")) else iri + "#"


def _is_ontology(path: Path, as_documents: bool) -> bool:
    suffix = path.suffix.lower()
    if path.is_dir() or (as_documents and suffix in DOCUMENT_EXTENSIONS):
        return False
    # The ontology reader has the better message for a broken .owl file.
    return bool(rdf.sniff(path)) or (suffix in rdf.READ_EXTENSIONS and not is_json(path))


def _union(graphs: Sequence[Graph]) -> Graph:
    if len(graphs) == 1:
        return graphs[0]
    union = new_graph()
    for graph in reversed(graphs):  # so that the first file's prefixes and folder win
        union += graph
        rdf.carry_over(graph, union)
    return union


def _add_by_label(graph: Graph, lists: Lists, base: str) -> None:
    from ontokit.ontology.index import index_of

    index = index_of([graph])
    known = {
        (Kind.CLASS if is_class else Kind.INDIVIDUAL, name): iri
        for iri, name, is_class in zip(index.iris, index.names, index.is_class, strict=True)
    }
    add_lists(graph, lists, base, known)


def _all_as_classes(lists: Lists) -> None:
    """In a file of candidate types, every class is a candidate and no name is a term to type."""
    names = [name for row in lists.links if row.relation is None for name in (row.head, row.tail)]
    names += [name for row in lists.terms for name in row.types or ()]
    if not lists.classes and not names:
        names = [row.term for row in lists.terms]
        for name in names:
            for texts in (lists.definitions, lists.synonyms):
                if (Kind.INDIVIDUAL, name) in texts:
                    texts[Kind.CLASS, name] = texts[Kind.INDIVIDUAL, name]
    lists.terms = []
    lists.classes += map(ClassRow, sorted(set(names).difference(row.name for row in lists.classes)))
    for texts in (lists.definitions, lists.synonyms):
        for entity in [entity for entity in texts if entity[0] is Kind.INDIVIDUAL]:
            del texts[entity]
