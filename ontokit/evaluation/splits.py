"""Train, test and key files from an ontology, such that the training file gives no answer away.

What is held out is drawn by the hash of its name, so a small change to the ontology changes the split only
a little. A held-out class goes with every axiom that mentions it.
"""

import hashlib
import shlex
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypeVar

from rdflib import OWL, RDF, BNode, Graph, URIRef
from rdflib.term import Node

from ontokit import formats
from ontokit.errors import InputError, OutputError
from ontokit.evaluation.branches import Edge, growth_key, hide_branches, newest_first
from ontokit.files import InputFiles, PathLike
from ontokit.formats import rdf
from ontokit.formats.json_rows import encoded, submission
from ontokit.formats.plain import as_lines, fits_a_line
from ontokit.formats.tables import write_table
from ontokit.formats.writing import require_folder, write_files
from ontokit.ontology.axioms import add_triples
from ontokit.ontology.exact_text import ExactTexts
from ontokit.ontology.vocabulary import HIERARCHIES, new_graph

if TYPE_CHECKING:
    from ontokit.ontology.index import OntologyIndex

Item = TypeVar("Item")

_FILES = {
    "edges": ("train.json", "test.txt", "key.json"),
    "leaves": ("train.ttl", "test.txt", "key.json"),
    "branches": ("train.ttl", "test.csv", "key.json"),
}


@dataclass(frozen=True)
class Split:
    """The files that `split` wrote."""

    by: str
    train: Path
    test: Path
    key: Path
    held_out: int  # edges or classes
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
    by: Literal["edges", "leaves", "branches"] = "edges",
    fraction: float = 0.2,
    seed: int = 0,
    language: str = "en",
) -> Split:
    """Hold out part of an ontology's hierarchy, and write a training file, a test file and a key.

    Args:
        ontology: A graph, which is not modified, or a file.
        folder: Where the three files go. It is made if need be.
        by: "edges" holds out subclass links, as the LLMs4OL challenge does. "leaves" holds out classes
            without subclasses. "branches" holds out the newest classes and whole branches, as ontologies
            really grow, and writes a growth key.
        fraction: The share to hold out, of what can be.
        seed: Another seed draws another split.
        language: The language of the labels to use.

    Raises:
        InputError: The ontology cannot be read, or has too little hierarchy.
        OutputError: The folder cannot be written, or holds the ontology or another kind of split.

    Example:
        >>> made = split("ontologies/instruments.ttl", "growth", by="branches")
        >>> made.train.name, made.test.name, made.key.name
        ('train.ttl', 'test.csv', 'key.json')
    """
    from ontokit.ontology.index import index_of

    if by not in _FILES or not 0 < fraction < 1:
        remedy = "Split by edges, leaves or branches, between 0 and 1."
        raise InputError(f"cannot hold out {fraction} by {by!r}", remedy)
    outputs = train, test, key = [Path(folder) / name for name in _FILES[by]]
    source, inputs = None if isinstance(ontology, Graph) else ontology, InputFiles(main=[ontology])
    inputs.require_safe(*outputs)
    _require_room(Path(folder), by)
    graph = rdf.one_graph(ontology) if isinstance(ontology, Graph) else formats.read(ontology)
    imports = rdf.imports_of(graph)
    inputs.add("imports", imports.files)
    index = index_of([graph, imports.graph], language)
    exact = ExactTexts(graph)
    names = [exact.of(iri, name).strip() for iri, name in zip(index.iris, index.names, strict=True)]
    edges = {(child, parent) for up in HIERARCHIES for child, parent in index.known(up).tolist()}
    stated = {(child, parent) for up in HIERARCHIES for child, parent in index.stated(up).tolist()}
    # What is imported is context, unless the file consists of imports.
    own = {child for child, _ in edges if any((index.iris[child], up, None) in graph for up in HIERARCHIES)}
    own = own or {child for child, _ in edges}
    usable = [fits_a_line(name) and not gone for name, gone in zip(names, index.is_deprecated, strict=True)]

    if by == "edges":
        known, links = _edges(edges, own, usable, names)
        drawn, count = _drawn(
            links, [f"{names[c]}\n{names[p]}" for c, p in links], fraction, seed, by, source
        )
        held = drawn[:count]
        listed = as_lines(sorted(names[node] for node in {node for edge in held for node in edge}), test)
        with inputs.writing(*outputs):
            write_files({train: _rows(known.difference(held), names), test: listed, key: _rows(held, names)})
        return Split(by, train, test, key, count, len(links), tuple(imports.unresolved))

    inner = {parent for _, parent in stated} if by == "leaves" else set()
    classes = _askable(index, edges, own - inner, usable, names)
    order, count = _drawn(classes, [names[node] for node in classes], fraction, seed, by, source)
    with inputs.writing(*outputs):
        if by == "leaves":
            hidden = asked = set(order[:count])
            answers = _rows((edge for edge in edges if edge[0] in asked), names)
            write_files({test: as_lines(sorted(names[node] for node in asked), test), key: answers})
        else:
            hidden, asked = hide_branches(stated, order, newest_first(graph, index, classes), count)
            if not asked:
                raise InputError("has no branch small enough to hold out", "Raise the fraction.", path=source)
            write_files({key: encoded(growth_key(edges, asked, names))})
            write_table(test, ["name", "definition"], sorted((names[n], index.definitions[n]) for n in asked))
        formats.write(_without(graph, imports, {index.iris[node] for node in hidden}), train)
    return Split(by, train, test, key, len(asked), len(classes), tuple(imports.unresolved))


def _require_room(folder: Path, by: str) -> None:
    require_folder(folder)
    for name in sorted({name for names in _FILES.values() for name in names}.difference(_FILES[by])):
        if (folder / name).exists():
            problem = "is left from another kind of split, and would not go with the new key"
            raise OutputError(problem, "Choose another folder.", path=folder / name)


def _edges(
    edges: set[Edge], own: set[int], usable: list[bool], names: list[str]
) -> tuple[set[Edge], list[Edge]]:
    """All edges, and those that no others entail. Classes that share a name count as one, as in scoring."""
    first: dict[str, int] = {}
    same = [first.setdefault(name.lower(), node) for node, name in enumerate(names)]
    known = {(same[c], same[p]) for c, p in edges if same[c] != same[p]}
    parents = defaultdict(list)
    for child, parent in known:
        parents[child].append(parent)
    wanted = {(same[c], same[p]) for c, p in edges if c in own and usable[c] and usable[p]}
    wanted = (wanted & known) - _on_cycles(known, parents)
    return known, sorted(edge for edge in wanted if not _has_detour(edge, parents))


def _on_cycles(edges: set[Edge], parents: dict[int, list[int]]) -> set[Edge]:
    with suppress(CycleError):
        TopologicalSorter(parents).prepare()
        return set()  # as nearly always, and SciPy is slow to load
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = max(map(max, edges)) + 1
    matrix = coo_array(([1] * len(edges), tuple(zip(*edges, strict=True))), shape=(size, size))
    _, cycle = connected_components(matrix, connection="strong")
    return {(child, parent) for child, parent in edges if cycle[child] == cycle[parent]}


def _has_detour(edge: Edge, parents: dict[int, list[int]]) -> bool:
    child, parent = edge
    waiting = [other for other in parents[child] if other != parent]
    seen = {child, *waiting}
    while waiting and parent not in seen:
        above = [node for node in parents.get(waiting.pop(), ()) if node not in seen]
        seen.update(above)
        waiting += above
    return parent in seen


def _askable(
    index: "OntologyIndex", edges: set[Edge], classes: set[int], usable: list[bool], names: list[str]
) -> list[int]:
    """Those that are known by no name of another entity: that one would stay behind with its parents."""
    unfit = {child for child, parent in edges if not usable[parent] or child == parent}
    bearers = Counter(
        spelling
        for node, name in enumerate(names)
        if index.is_class[node]
        for spelling in {name.lower(), *(synonym.strip().lower() for synonym in index.synonyms[node])}
    )
    return sorted(node for node in classes - unfit if usable[node] and bearers[names[node].lower()] == 1)


def _drawn(
    items: Sequence[Item], names: Sequence[str], fraction: float, seed: int, by: str, source: PathLike | None
) -> tuple[list[Item], int]:
    """The items in the order of their lots, and how many of them to hold out."""
    if len(items) < 2:
        problem = f"has too few {by} to split: {len(items)} could be held out"
        raise InputError(problem, "Give an ontology with a class hierarchy.", path=source)
    lots = [hashlib.sha256(f"{seed}\n{name}".encode()).digest() for name in names]
    count = min(max(1, round(fraction * len(items))), len(items) - 1)
    return [items[position] for position in sorted(range(len(items)), key=lots.__getitem__)], count


def _rows(edges: Iterable[Edge], names: list[str]) -> bytes:
    return encoded(submission(taxonomy=sorted((names[child], names[parent]) for child, parent in edges)))


def _without(graph: Graph, imports: rdf.Imports, classes: Collection[URIRef]) -> Graph:
    """A copy that has its imports merged in, and no axiom that mentions one of `classes`."""
    from ontokit.formats.list_graph import marks_in

    copy = new_graph()
    add_triples(copy, chain(graph, imports.graph))
    headers = set(imports.graph.subjects(RDF.type, OWL.Ontology)) - set(
        graph.subjects(RDF.type, OWL.Ontology)
    )
    rdf.carry_over(graph, copy)
    # A module that could be imported again would bring the classes back.
    copy.remove((None, OWL.imports, None))
    copy -= marks_in(copy)
    for header in headers:
        _remove(copy, {header, *_blank_parts(copy, copy.objects(header))}, mentions=False)
    _drop_from_disjoint_lists(copy, classes)
    mentions = [
        node
        for gone in classes
        for node in (*copy.subjects(None, gone), *copy.objects(gone))
        if isinstance(node, BNode)
    ]
    _remove(copy, {*classes, *_blank_parts(copy, mentions)}, mentions=True)
    return copy


def _drop_from_disjoint_lists(graph: Graph, classes: Collection[URIRef]) -> None:
    """The other members of such a list are still disjoint."""
    for axiom in list(graph.subjects(RDF.type, OWL.AllDisjointClasses)):
        cells, cell = {}, graph.value(axiom, OWL.members)
        while isinstance(cell, BNode) and cell not in cells:
            cells[cell], cell = graph.value(cell, RDF.first), graph.value(cell, RDF.rest)
        kept = [cell for cell, member in cells.items() if member not in classes]
        if 2 <= len(kept) < len(cells):
            for cell in cells.keys() - set(kept):
                graph.remove((cell, None, None))
            graph.set((axiom, OWL.members, kept[0]))
            for cell, following in zip(kept, [*kept[1:], RDF.nil], strict=True):
                graph.set((cell, RDF.rest, following))


def _blank_parts(graph: Graph, nodes: Iterable[Node]) -> set[Node]:
    """The blank nodes that hang together with those among `nodes`: expressions and their annotations."""
    found: set[Node] = {node for node in nodes if isinstance(node, BNode)}
    waiting = list(found)
    while waiting:
        node = waiting.pop()
        for other in (*graph.objects(node), *graph.subjects(None, node)):
            if isinstance(other, BNode) and other not in found:
                found.add(other)
                waiting.append(other)
    return found


def _remove(graph: Graph, nodes: set[Node], mentions: bool) -> None:
    for node in nodes:
        graph.remove((node, None, None))
        if mentions:
            graph.remove((None, None, node))
