"""Everything that a run is given, read and checked before any long work.

Whatever form a source has, it becomes an `Ontology`, a `Dataset` of rows, or both.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rdflib import Graph

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats import rdf
from ontokit.formats.dataset import Dataset
from ontokit.formats.from_graph import dataset_in
from ontokit.formats.list_graph import is_made_from_names
from ontokit.formats.option_files import definitions_from
from ontokit.formats.plain import DOCUMENT_EXTENSIONS
from ontokit.formats.reading import Role, checked_base, is_input_file, is_ontology, read_dataset
from ontokit.ontology.ontology import Ontology
from ontokit.ontology.records import Decision
from ontokit.ontology.vocabulary import OK
from ontokit.pipeline.apply import decisions_from
from ontokit.settings import Settings
from ontokit.validation import read_shapes

# A graph, a path, a dict as in an input.json, a data frame, a list of names or of rows; or several of those.
Sources = Graph | PathLike | Mapping[str, Any] | Iterable[Any]
Definitions = PathLike | Mapping[str, str]
Decisions = PathLike | Iterable[Decision]

_KINDS = "Give an rdflib.Graph, a path, a list of names, a list of row dicts, a DataFrame or a dict of rows."


@dataclass(frozen=True)
class Given:
    """What one argument of `learn` holds."""

    ontologies: Sequence[Ontology] = ()
    datasets: Sequence[Dataset] = ()

    def __bool__(self) -> bool:
        return bool(self.ontologies or self.datasets)


@dataclass(frozen=True)
class Inputs:
    main: Given  # INPUT
    train: Given = Given()
    extend: Given = Given()
    types: Given = Given()
    relations: Given = Given()
    definitions: Mapping[str, str] | None = None
    decisions: list[Decision] | None = None
    decisions_file: PathLike | None = None
    shapes: list[Graph] = field(default_factory=list)
    from_text: Dataset | None = None  # the names that were found in INPUT's documents
    is_train_saved: bool = False  # it comes from a saved model, and the user cannot mend its rows
    may_link_to_train: bool = False
    is_single_text: bool = False  # a file that only --task text could make a document
    name: str | None = None  # of INPUT, for messages

    @property
    def ontologies(self) -> list[Ontology]:
        return [ontology for given in self._all for ontology in given.ontologies]

    @property
    def datasets(self) -> list[Dataset]:
        return [dataset for given in self._all for dataset in given.datasets]

    @property
    def is_finished_run(self) -> bool:
        """Whether INPUT is an earlier run's output, with nothing new to learn beside it."""
        is_output = all((None, OK.software, None) in ontology.graph for ontology in self.main.ontologies)
        return is_output and not (self.main.datasets or self.train or self.types or self.relations)

    @property
    def _all(self) -> tuple[Given, ...]:
        return self.extend, self.main, self.train, self.types, self.relations


def as_list(sources: Sources | None, may_be_names: bool = True) -> list[Any]:
    """The sources that an argument holds: graphs, paths, dicts of rows, and lists of names or of rows.

    >>> as_list("names.csv"), as_list(["a.csv", "b.ttl"]), as_list(["sea ice", "firn"])
    (['names.csv'], ['a.csv', 'b.ttl'], [['sea ice', 'firn']])
    """
    if sources is None:
        return []
    if isinstance(sources, Graph | str | os.PathLike | Mapping):
        return [sources]
    if hasattr(sources, "columns") and hasattr(sources, "to_dict"):  # a data frame: pandas' or Polars'
        frame: Any = sources
        return [frame.to_dicts() if hasattr(frame, "to_dicts") else frame.to_dict("records")]
    if not isinstance(sources, Iterable) or isinstance(sources, bytes):
        raise InputError(f"cannot learn from a {type(sources).__name__}", _KINDS)
    items = sorted(sources, key=str) if isinstance(sources, set | frozenset) else list(sources)
    if items and may_be_names and (_are_rows(items) or _are_names(items)):
        return [items]
    return [source for item in items for source in as_list(item, may_be_names)]


def _are_rows(items: list[Any]) -> bool:
    """A dict that holds only lists is a whole input.json, and not one row."""
    return all(isinstance(item, Mapping) for item in items) and not all(
        isinstance(value, list | tuple | Mapping) for item in items for value in item.values()
    )


def _are_names(items: list[Any]) -> bool:
    """Strings are paths if they all look like paths, and names if most do not."""
    # A column of a data frame has None or NaN where it is empty.
    texts = [item for item in items if item is not None and not isinstance(item, float)]
    if not texts or not all(isinstance(text, str) for text in texts):
        return False
    others = [text for text in texts if not is_input_file(text)]
    if others and 2 * len(others) <= len(texts):
        problem = f"the list holds paths, but also {others[0]!r}, which is no file or folder"
        raise InputError(problem, 'Correct it, or give names as {"types": [...]}.')
    return bool(others)


def read_inputs(
    sources: Mapping[str, list[Any]],
    definitions: Definitions | None,
    decisions: Decisions | None,
    settings: Settings,
) -> Inputs:
    """`sources` holds what `as_list` made of each argument of `learn` that takes graphs."""
    if not sources["main"]:
        raise InputError("no input was given", "Name at least one graph, file or folder.")
    if len(sources["extend"]) > 1:
        raise InputError("only one ontology can be extended", "Extend one that imports the others.")
    base = checked_base(settings.base_iri) if settings.base_iri else None
    paths = [source for source in sources["main"] if isinstance(source, str | os.PathLike)]
    name = ", ".join(map(str, paths)) or None
    main = read_given(sources["main"], base, as_documents="text" in settings.tasks)
    if not main.datasets and not any(ontology.graph for ontology in main.ontologies):
        raise InputError("the input holds nothing", "Give it classes or individuals.", path=name)
    table = decisions if isinstance(decisions, str | os.PathLike) else None
    return Inputs(
        main,
        train=read_given(sources["train"], base),
        extend=read_given(sources["extend"], base),
        types=read_given(sources["types"], base, role="types"),
        relations=read_given(sources["relations"], base, role="relations"),
        shapes=read_shapes(sources["shapes"]),
        definitions=definitions_from(definitions),
        decisions=None if decisions is None else decisions_from(decisions),
        decisions_file=table,
        is_single_text=any(
            Path(path).is_file() and Path(path).suffix.lower() in DOCUMENT_EXTENSIONS for path in paths
        ),
        name=name,
    )


def read_given(
    sources: list[Any], base: str | None = None, *, role: Role = "input", as_documents: bool = False
) -> Given:
    """All list files become one dataset, since their rows may speak of each other's names."""
    ontologies, datasets, lists = [], [], []
    for source in sources:
        if isinstance(source, Mapping | list):
            datasets.append(read_dataset([source], base, role=role))
        elif isinstance(source, Graph) or (role != "relations" and is_ontology(Path(source), as_documents)):
            is_file = not isinstance(source, Graph)
            graph = rdf.read_ontology(source) if is_file else rdf.one_graph(source)
            if not is_made_from_names(graph):
                ontologies.append(_with_imports(graph, is_file))
            if (dataset := dataset_in(graph, base or Dataset.base)) is not None:
                datasets.append(dataset)
        else:
            lists.append(source)
    if lists:
        datasets.append(read_dataset(lists, base, role=role, as_documents=as_documents))
    return Given(ontologies, datasets)


def _with_imports(graph: Graph, is_file: bool) -> Ontology:
    """A caller's graph gets no syntax, as it may no longer be what its file says."""
    closure, path = rdf.imports_of(graph), next(iter(rdf.files_of(graph)), None)
    syntax = rdf.sniff(path) if path and is_file else None
    return Ontology(graph, closure.graph, path, syntax, tuple(closure.files), tuple(closure.unresolved))
