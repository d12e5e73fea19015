"""A graph into whatever its output's extension names."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from rdflib import Graph

from ontokit.errors import OutputError
from ontokit.files import InputFiles, PathLike, atomic, is_same_file, require_writable
from ontokit.formats import rdf
from ontokit.formats.challenge_folders import came_from_folder, folder_files, left_out_of, list_role
from ontokit.formats.dataset import PLAIN_LIST, Dataset
from ontokit.formats.json_rows import as_json, encoded, json_parts
from ontokit.formats.plain import as_lines
from ontokit.formats.rdf.syntax import file_bytes
from ontokit.formats.reading import as_graph, read_apart
from ontokit.ontology.vocabulary import OK

if TYPE_CHECKING:
    from ontokit.formats.from_graph import GraphRows

LIST_EXTENSIONS = (".json", ".jsonl", ".txt")


def check_output(path: PathLike, source: Path | None = None) -> None:
    """Fail now, not after the work, if `write` could not write `path`."""
    suffix = Path(path).suffix.lower()
    if _is_folder(path):
        require_folder(path)
    elif suffix in LIST_EXTENSIONS:
        if syntax := rdf.sniff(path):
            remedy = "Choose another name, or remove the file first."
            raise OutputError(f"holds {syntax}, and would become a list", remedy, path=path)
        require_writable(path)
    elif suffix in rdf.READ_EXTENSIONS:
        rdf.syntax_for(path, source)
        require_writable(path)
    else:
        raise OutputError(
            f"ontokit does not write {suffix} files" if suffix else "has no extension to tell its format",
            f"Use one of {', '.join([*rdf.EXTENSIONS, *LIST_EXTENSIONS])}, or end a folder's name with /.",
            path=path,
        )


def write(graph: Graph, path: PathLike, *, lossy: bool = False) -> None:
    """Write an ontology, challenge JSON, a list of names or a folder of lists.

    Args:
        graph: What to write.
        path: Its extension chooses the format, and a closing "/" makes it a folder. The file that
            `graph` was read from is patched, so that only the lines that must change do.
        lossy: Write JSON or a folder even if the ontology says more than rows can.

    Raises:
        OutputError: The file cannot be written, cannot hold all of `graph`, is in another syntax now, or is
            one that `graph` imports. Whatever was there stays as it was.

    >>> import tempfile
    >>> graph = Graph().parse(data="<urn:ice> a <http://www.w3.org/2002/07/owl#Class> .")
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     write(graph, f"{folder}/ice.nt")
    ...     len(rdf.read_ontology(f"{folder}/ice.nt"))
    1
    """
    graph = rdf.one_graph(graph)
    inputs = InputFiles(imports=rdf.imports_of(graph).files if Path(path).is_file() else [])
    # The graph's own file is patched, and is the only way to a syntax such as OBO.
    sources = [file for file in rdf.files_of(graph) if is_same_file(file, path)]
    sources += rdf.files_of(graph) if Path(path).suffix.lower() not in rdf.EXTENSIONS else ()
    with inputs.writing(path):
        _write(graph, path, lossy, next(iter(sources), None))


def convert(
    inputs: PathLike | Sequence[PathLike],
    output: PathLike,
    *,
    base_iri: str | None = None,
    as_documents: bool = False,
    relations: PathLike | None = None,
    lossy: bool = False,
) -> None:
    """Write the inputs in the format that `output`'s extension names. Nothing is learned.

    Args:
        inputs: Files or folders, as for `read`, which also explains `base_iri`, `as_documents` and
            `relations`.
        output: A file, or a folder. `lossy` is as for `write`.

    Raises:
        InputError: An input cannot be read.
        OutputError: As for `write`, or an input would be replaced.

    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "names.txt").write_text("sleet\\nhail\\n")
    ...     convert(f"{folder}/names.txt", f"{folder}/names.ttl")
    ...     rdf.sniff(f"{folder}/names.ttl").value
    'Turtle'
    """
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
    if not Path(output).suffix and not Path(output).exists():
        output = f"{output}/"
    given = InputFiles(main=paths, relations=[relations])
    given.require_safe(output)
    check_output(output)
    if Path(output).is_file():
        given.add("imports", imported_files(paths))
    with given.writing(output):
        if len(paths) == 1 and _is_ontology(output) and not as_documents and rdf.sniff(paths[0]):
            rdf.convert_ontology(paths[0], output)
        else:
            _convert_lists(*read_apart(paths, base_iri, as_documents, "input", relations), output, lossy)


def _convert_lists(dataset: Dataset, ontology: Graph | None, output: PathLike, lossy: bool) -> None:
    if ontology is not None or not _is_ontology(output):
        _write(as_graph(dataset, ontology), output, lossy)
        return
    from ontokit.formats.list_graph import empty_graph, triples_of

    # A graph would index the triples, which the writer has no use for.
    empty = empty_graph(dataset.base)
    rdf.write_triples(triples_of(dataset, empty), empty.namespaces(), output)


def imported_files(paths: Iterable[PathLike]) -> list[Path]:
    """The files that the ontologies among `paths` import, directly or not, and their catalogs."""
    ontologies = [Path(path) for path in paths if rdf.sniff(path)]
    # Most import nothing, and need not be parsed to know it. UTF-16 has zero bytes between its letters.
    importing = [path for path in ontologies if b"mport" in file_bytes(path).replace(b"\0", b"")]
    return [file for path in importing for file in rdf.load_ontology(path).import_files]


def _write(graph: Graph, path: PathLike, lossy: bool, source: Path | None = None) -> None:
    check_output(path, source)
    if _is_ontology(path):
        rdf.write_ontology(graph, path, source)
    else:
        _write_rows(graph, Path(path), _is_folder(path), lossy)


def _is_ontology(path: PathLike) -> bool:
    return not _is_folder(path) and Path(path).suffix.lower() not in LIST_EXTENSIONS


def require_folder(folder: PathLike) -> None:
    """Fail unless `folder` is there or can be made, and takes new files."""
    path = Path(folder)
    if path.exists() and not path.is_dir():
        raise OutputError("is a file, not a folder", "Choose another name.", path=folder)
    require_writable(next(parent for parent in (path, *path.parents) if parent.exists()) / ".ontokit")


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write every file in full before any of them replaces an older one."""
    with ExitStack() as stack:
        for path, data in files.items():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                problem = f"cannot be made: {error.strerror}"
                raise OutputError(problem, "Choose another folder.", path=path.parent) from error
            stack.enter_context(atomic(path)).write_bytes(data)


def _is_folder(path: PathLike) -> bool:
    return str(path).endswith(("/", os.sep)) or (Path(path).is_dir() and not Path(path).suffix)


def _write_rows(graph: Graph, path: Path, is_folder: bool, lossy: bool) -> None:
    from ontokit.formats.from_graph import GraphRows

    rows = GraphRows(graph)
    lists = rows.lists()
    if is_folder:
        parts = folder_files(lists, path)
        if not lossy:
            _refuse_loss(rows.left_out() + left_out_of(parts.values(), lists), path)
        files = {file: _content(kind, part, file) for file, (kind, part) in parts.items()}
        if not came_from_folder(lists):
            # Task A's two files, which name every term and every class.
            files |= {
                file: _name_list(rows, lists, file, in_folder=True)
                for file in (path / "terms.txt", path / "types.txt")
            }
        write_files(files)
    elif path.suffix.lower() == ".txt":
        write_files({path: _name_list(rows, lists, path)})
    else:
        if not lossy:
            _refuse_loss(rows.left_out(), path)
        write_files({path: _json(lists, path)})


def _refuse_loss(lost: Counter[str], path: Path) -> None:
    if lost:
        commonest = sorted(lost, key=lambda kind: (-lost[kind], kind))[:8]
        named = ", ".join(f"{lost[kind]} {kind}" for kind in commonest)
        remedy = "Write an ontology file, or add --lossy to keep just the names and the links between them."
        raise OutputError(f"rows cannot hold all of this ontology ({named})", remedy, path=path)


def _json(lists: Dataset, path: Path) -> bytes:
    value = as_json(lists)
    if not value:
        raise OutputError("would be empty: the input has no class, term or document", path=path)
    if path.suffix.lower() == ".json":
        return encoded(value)
    return b"".join(encoded(row, indent=None) for row in (value if isinstance(value, list) else [value]))


def _name_list(rows: "GraphRows", lists: Dataset, path: Path, in_folder: bool = False) -> bytes:
    role = "types" if lists.layout == {PLAIN_LIST} and not rows.terms and not in_folder else list_role(path)
    if role is None:
        role = "types" if rows.classes else "terms" if rows.terms else "relations"
    if role == "relations":
        used = {row.relation for row in lists.links if row.relation}
        lists.relation_names = lists.relation_names or sorted(used)
        return _content("relation_names", lists, path)
    cited = set(rows.graph.subjects(OK.citedSentence))
    if list_role(path) and not cited.isdisjoint(rows.names):
        # Task A asks for what the documents yielded, not for the examples that were given with them.
        nodes = rows.terms if role == "terms" else rows.classes
        return as_lines((rows.names[node] for node in nodes if node in cited), path)
    if role == "terms":
        asked = [row.term for row in lists.terms if not row.types] if rows.is_from_names else []
        return as_lines(asked or [rows.names[term] for term in rows.terms], path)
    listed = [row.name for row in lists.classes] if lists.layout else []
    return as_lines(listed or [rows.names[node] for node in rows.classes], path)


def _content(kind: str, part: Dataset, path: Path) -> bytes:
    if kind == "relation_names":
        ways = {name: f"\t{way}" for name, way in part.modelling.items()}
        return as_lines((name + ways.get(name, "") for name in part.relation_names), path)
    if kind in ("terms", "types"):
        return as_lines([*(row.term for row in part.terms), *(row.name for row in part.classes)], path)
    found = json_parts(part)["terms" if kind == "typings" else kind]
    return b"".join(encoded(row, indent=None) for row in found) if kind == "documents" else encoded(found)
