"""Train, test and key files from an ontology, such that the training file gives no answer away."""

import hashlib
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from rdflib import Graph

from ontokit import formats
from ontokit.errors import InputError, OutputError
from ontokit.evaluation.removal import without
from ontokit.files import PathLike
from ontokit.formats import rdf
from ontokit.formats.json_rows import encoded
from ontokit.formats.plain import as_lines, fits_a_line
from ontokit.formats.submission import submission
from ontokit.formats.writing import require_folder, write_files
from ontokit.ontology.exact_text import ExactTexts
from ontokit.ontology.vocabulary import HIERARCHIES

if TYPE_CHECKING:
    from ontokit.ontology.index import OntologyIndex

Item = TypeVar("Item")
Edge = tuple[int, int]  # child, parent

_TRAIN_FILES = {"edges": "train.json", "leaves": "train.ttl"}


@dataclass(frozen=True)
class Split:
    by: str
    train: Path
    test: Path
    key: Path
    held_out: int  # edges or leaf classes
    eligible: int  # how many could have been
    unresolved_imports: tuple[str, ...] = ()

    @property
    def commands(self) -> list[str]:
        """The shell commands that measure ontokit on this split."""
        folder = self.key.parent
        learn = ["ontokit", "learn", self.test, "--task", "taxonomy", "-o", folder / "learned.ttl"]
        if self.by == "edges":
            answers = folder / "predictions.json"
            learn += ["--train", self.train, "--predictions", answers]
        else:
            answers = folder / "suggestions.tsv"
            learn += ["--extend", self.train, "--suggestions", answers]
        known = ["--train", self.train] if self.by == "edges" else []
        return [
            shlex.join(map(str, words))
            for words in (learn, ["ontokit", "evaluate", answers, self.key, *known])
        ]


def split(
    ontology: Graph | PathLike,
    folder: PathLike,
    *,
    by: Literal["edges", "leaves"] = "edges",
    fraction: float = 0.2,
    seed: int = 0,
    language: str = "en",
) -> Split:
    """Hold out `fraction` of an ontology's subclass edges, or of its leaf classes, and write three files."""
    from ontokit.ontology.index import index_of

    if by not in _TRAIN_FILES or not 0 < fraction < 1:
        raise InputError(
            f"cannot hold out {fraction} by {by!r}", "Split by edges or leaves, between 0 and 1."
        )
    train, test, key = (Path(folder) / name for name in (_TRAIN_FILES[by], "test.txt", "key.json"))
    source = None if isinstance(ontology, Graph) else ontology
    _require_room(Path(folder), [train, test, key], source)
    graph = rdf.one_graph(ontology) if isinstance(ontology, Graph) else formats.read(ontology)
    imports = rdf.imports_of(graph)
    index = index_of([graph, imports.graph], language)
    exact = ExactTexts(graph)
    names = [exact.of(iri, name).strip() for iri, name in zip(index.iris, index.names, strict=True)]
    edges = {(child, parent) for up in HIERARCHIES for child, parent in index.known(up).tolist()}
    # What is imported is context, unless the file consists of imports.
    own = {child for child, _ in edges if any((index.iris[child], up, None) in graph for up in HIERARCHIES)}
    own = own or {child for child, _ in edges}
    usable = [fits_a_line(name) and not gone for name, gone in zip(names, index.is_deprecated, strict=True)]
    files = {}
    if by == "edges":
        known, eligible = _edges(edges, own, usable, names)
        held = _drawn(eligible, [f"{names[c]}\n{names[p]}" for c, p in eligible], fraction, seed, by, source)
        counts = len(held), len(eligible)
        files[train] = _rows(known.difference(held), names)
        asked = {node for edge in held for node in edge}
    else:
        leaves = _leaves(index, edges, own, usable, names)
        asked = set(_drawn(leaves, [names[leaf] for leaf in leaves], fraction, seed, by, source))
        counts = len(asked), len(leaves)
        held = [edge for edge in edges if edge[0] in asked]
    files[test] = as_lines(sorted(names[node] for node in asked), test)
    files[key] = _rows(held, names)
    if by == "edges":
        write_files(files)
    else:
        rest = without(graph, imports, {index.iris[leaf] for leaf in asked})
        write_files(files, then=lambda: formats.write(rest, train))
    return Split(by, train, test, key, *counts, tuple(imports.unresolved))


def _require_room(folder: Path, files: list[Path], source: PathLike | None) -> None:
    require_folder(folder)
    if source is not None and Path(source).resolve() in [file.resolve() for file in files]:
        raise OutputError("would be overwritten by its own split", "Choose another folder.", path=source)
    for name in _TRAIN_FILES.values():
        if folder / name not in files and (folder / name).exists():
            problem = "is left from another kind of split, and would give the new key away"
            raise OutputError(problem, "Choose another folder.", path=folder / name)


def _edges(
    edges: set[Edge], own: set[int], usable: list[bool], names: list[str]
) -> tuple[set[Edge], list[Edge]]:
    """All edges, and those that no others entail. Classes that share a name count as one, as in scoring."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    first: dict[str, int] = {}
    same = [first.setdefault(name.lower(), node) for node, name in enumerate(names)]
    known = {(same[c], same[p]) for c, p in edges if same[c] != same[p]}
    if not known:
        return known, []
    matrix = coo_array(([1] * len(known), tuple(zip(*known, strict=True))), shape=(len(names), len(names)))
    _, cycle = connected_components(matrix, connection="strong")
    parents = defaultdict(list)
    for child, parent in known:
        parents[child].append(parent)
    wanted = {(same[c], same[p]) for c, p in edges if c in own and usable[c] and usable[p]}
    return known, sorted(
        edge for edge in wanted if cycle[edge[0]] != cycle[edge[1]] and not _has_detour(edge, parents)
    )


def _has_detour(edge: Edge, parents: dict[int, list[int]]) -> bool:
    child, parent = edge
    waiting = [other for other in parents[child] if other != parent]
    seen = {child, *waiting}
    while waiting and parent not in seen:
        above = [node for node in parents.get(waiting.pop(), ()) if node not in seen]
        seen.update(above)
        waiting += above
    return parent in seen


def _leaves(
    index: "OntologyIndex", edges: set[Edge], own: set[int], usable: list[bool], names: list[str]
) -> list[int]:
    """Leaves that are known by no name of another entity: that one would stay behind with its parents."""
    inner = {parent for up in HIERARCHIES for _, parent in index.stated(up).tolist()}
    inner.update(child for child, parent in edges if not usable[parent])
    bearers = Counter(
        spelling
        for node, name in enumerate(names)
        if index.is_class[node]
        for spelling in {name.lower(), *(synonym.strip().lower() for synonym in index.synonyms[node])}
    )
    return sorted(node for node in own - inner if usable[node] and bearers[names[node].lower()] == 1)


def _drawn(
    items: Sequence[Item], names: Sequence[str], fraction: float, seed: int, by: str, source: PathLike | None
) -> list[Item]:
    if len(items) < 2:
        problem = f"has too few {by} to split: {len(items)} could be held out"
        raise InputError(problem, "Give an ontology with a class hierarchy.", path=source)
    # By hash, so that a small change to the ontology changes the split only a little.
    lots = [hashlib.sha256(f"{seed}\n{name}".encode()).digest() for name in names]
    count = min(max(1, round(fraction * len(items))), len(items) - 1)
    return [items[position] for position in sorted(range(len(items)), key=lots.__getitem__)[:count]]


def _rows(edges: Iterable[Edge], names: list[str]) -> bytes:
    return encoded(submission(taxonomy=sorted((names[child], names[parent]) for child, parent in edges)))
