"""Any input as a graph, told by its content."""

import os
import re
from collections.abc import Mapping, Sequence
from itertools import compress
from pathlib import Path
from typing import Any, Literal

from rdflib import Graph

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats import rdf
from ontokit.formats.challenge_folders import HALVES, read_folder
from ontokit.formats.dataset import ClassRow, Dataset
from ontokit.formats.json_rows import PARTS, add_object, read_json_rows
from ontokit.formats.option_files import read_relations
from ontokit.formats.plain import DOCUMENT_EXTENSIONS, read_document, read_names
from ontokit.formats.table_header import is_tabbed_table
from ontokit.formats.table_rows import read_row_dicts, read_table
from ontokit.formats.tables import EXTENSIONS as TABLE_EXTENSIONS
from ontokit.formats.tables import is_table
from ontokit.formats.text_files import Place, empty, is_json, read_bytes, trimmed
from ontokit.ontology.names import Kind, words
from ontokit.ontology.ontology import base_of
from ontokit.ontology.vocabulary import new_graph

Role = Literal["input", "types", "relations"]
Held = Mapping[str, Any] | list[Any]  # what an input.json holds, or a list of names or of row dicts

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

    Args:
        paths: Files and folders, each told by its content.
        base_iri: What the IRIs of listed names start with. By default, the first input's name decides.
        as_documents: Take a .txt file for prose, not for a list of names.
        role: What the names are, if not an "input": candidate "types", or "relations".
        relations: A file that says how relations are modelled.

    Returns:
        The graph. One that was made from lists alone counts as those lists for `learn` and `write`.

    Raises:
        InputError: If a file cannot be read or understood.

    >>> len(read("ontologies/instruments.ttl")) > 200
    True
    """
    return as_graph(*read_apart(paths, base_iri, as_documents, role, relations))


def as_graph(dataset: Dataset, ontology: Graph | None) -> Graph:
    if ontology is not None and not dataset.size():
        return ontology
    from ontokit.formats.list_graph import graph_of

    return graph_of(dataset, ontology)


def read_apart(
    paths: Sequence[PathLike],
    base_iri: str | None,
    as_documents: bool,
    role: Role,
    relations: PathLike | None,
) -> tuple[Dataset, Graph | None]:
    """The rows of the lists among `paths`, and the union of the ontologies."""
    if not paths:
        raise InputError("no input was given", "Name at least one file or folder.")
    base = checked_base(base_iri) if base_iri else None
    is_graph = [role != "relations" and is_ontology(Path(path), as_documents) for path in paths]
    ontologies = [rdf.read_ontology(path) for path in compress(paths, is_graph)]
    ontology = _union(ontologies) if ontologies else None
    base = base or (None if ontology is None else base_of(ontology)) or default_base(paths[0])
    lists = [path for path, is_read in zip(paths, is_graph, strict=True) if not is_read]
    dataset = read_dataset(lists, base, role=role, as_documents=as_documents)
    if relations is not None:
        dataset.modelling |= read_dataset([relations], role="relations").modelling
    return dataset, ontology


def read_dataset(
    sources: Sequence[PathLike | Held],
    base: str | None = None,
    *,
    role: Role = "input",
    as_documents: bool = False,
) -> Dataset:
    """The rows of files and folders that are not ontologies, and of names and rows that a program holds."""
    files = (source for source in sources if not isinstance(source, Mapping | list))
    dataset = Dataset(base=base or default_base(next(files, "ontology")))
    for source in sources:
        if isinstance(source, Mapping | list):
            _add_held(source, dataset, role)
        else:
            read_lists(Path(source), dataset, as_documents, role)
    return dataset


def _add_held(source: Held, dataset: Dataset, role: Role) -> None:
    if isinstance(source, Mapping):
        if source.keys() <= set(PARTS):
            add_object(dataset, dict(source), Place("the dict"))
        if not dataset.size():
            remedy = f"Give lists of names or rows under the keys {', '.join(PARTS[:5])}, and no other key."
            raise InputError("the dict does not hold rows", remedy)
    elif role != "relations" and source and isinstance(source[0], Mapping):
        dataset.extend(read_row_dicts(source, "the rows"))
    else:
        # A column of a data frame has None or NaN where it is empty.
        entries = [trimmed(entry) if isinstance(entry, str) else entry for entry in source]
        entries = [entry for entry in entries if entry and entry == entry]
        add_object(dataset, {"relations" if role == "relations" else "types": entries}, Place("the list"))
    if not dataset.size():
        raise InputError("the list or the table is empty", "Give it some names.")
    if role == "types":
        _all_as_classes(dataset)


def read_lists(path: Path, lists: Dataset, as_documents: bool = False, role: Role = "input") -> None:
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


def is_ontology(path: Path, as_documents: bool) -> bool:
    suffix = path.suffix.lower()
    if path.is_dir() or (as_documents and suffix in DOCUMENT_EXTENSIONS):
        return False
    # The ontology reader has the better message for a broken .owl file.
    return bool(rdf.sniff(path)) or (suffix in rdf.READ_EXTENSIONS and not is_json(path))


def is_input_file(text: str) -> bool:
    """Whether `text` looks like the path of an input: it is there, or it ends as one does."""
    endings = (*rdf.READ_EXTENSIONS, *DOCUMENT_EXTENSIONS, *TABLE_EXTENSIONS, ".json", ".jsonl", ".gz", "/")
    return os.path.exists(text) or text.lower().endswith(endings)  # noqa: PTH110


def _union(graphs: Sequence[Graph]) -> Graph:
    if len(graphs) == 1:
        return graphs[0]
    union = new_graph()
    for graph in reversed(graphs):  # so that the first file's prefixes and folder win
        union += graph
        rdf.carry_over(graph, union)
    return union


def _all_as_classes(dataset: Dataset) -> None:
    """In a file of candidate types, every class is a candidate and no name is a term to type."""
    names = dataset.names(Kind.CLASS)
    if not names:
        names = dataset.names(Kind.INDIVIDUAL)
        dataset.move_descriptions(names, Kind.INDIVIDUAL, Kind.CLASS)
    dataset.move_descriptions(dataset.names(Kind.INDIVIDUAL), Kind.INDIVIDUAL, None)
    dataset.terms = []
    dataset.classes += map(ClassRow, sorted(names.difference(row.name for row in dataset.classes)))
