"""Everything that a run is given, read and checked before any long work."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from rdflib import Graph

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats import read
from ontokit.formats.json_rows import PARTS, add_object
from ontokit.formats.plain import DOCUMENT_EXTENSIONS
from ontokit.formats.rdf import one_graph, sniff
from ontokit.formats.reading import Role, checked_base, default_base
from ontokit.formats.rows import Lists
from ontokit.formats.source import Place
from ontokit.formats.to_graph import graph_of
from ontokit.ontology.lists import is_made_from_names
from ontokit.ontology.records import Decision
from ontokit.ontology.vocabulary import OK
from ontokit.settings import Settings

Source = Graph | PathLike | Mapping[str, Any]  # the last holds rows, as an input.json does
Sources = Source | Sequence[Source]
Definitions = PathLike | Mapping[str, str]
Decisions = PathLike | Iterable[Decision]


@dataclass
class Inputs:
    main: list[Graph]  # INPUT
    train: list[Graph] = field(default_factory=list)
    extend: list[Graph] = field(default_factory=list)
    types: list[Graph] = field(default_factory=list)
    relations: list[Graph] = field(default_factory=list)
    definitions: Mapping[str, str] | None = None
    decisions: list[Decision] | None = None
    decisions_file: PathLike | None = None
    shapes: list[Graph] = field(default_factory=list)
    borrowed: set[int] = field(default_factory=set)  # the ids of the caller's graphs, which must not change
    may_link_to_train: bool = False
    is_single_text: bool = False  # a file that only --task text could make a document
    name: str | None = None  # of INPUT, for messages

    @property
    def graphs(self) -> list[Graph]:
        return [*self.extend, *self.main, *self.train, *self.types, *self.relations]

    @property
    def is_finished_run(self) -> bool:
        """Whether INPUT is an earlier run's output, with nothing new to learn beside it."""
        is_output = all(not is_made_from_names(g) and (None, OK.software, None) in g for g in self.main)
        return is_output and not (self.train or self.types or self.relations)


def as_list(sources: Sources | None) -> list[Source]:
    if sources is None:
        return []
    kinds = (Graph, str, os.PathLike, Mapping)
    found = [sources] if isinstance(sources, kinds) else sources
    if not isinstance(found, Sequence) or not all(isinstance(source, kinds) for source in found):
        remedy = "Give an rdflib.Graph, a path, a dict of rows, or a list of those."
        raise InputError(f"cannot learn from a {type(sources).__name__}", remedy)
    return list(found)


def paths_among(*sources: object) -> list[Path]:
    flat = (each for source in sources for each in (source if isinstance(source, list) else [source]))
    return [Path(source) for source in flat if isinstance(source, str | os.PathLike)]


def load_inputs(
    sources: Mapping[str, list[Source]],
    definitions: Definitions | None,
    decisions: Decisions | None,
    settings: Settings,
) -> Inputs:
    """`sources` holds the graphs and paths of each field of `Inputs` that takes graphs."""
    from ontokit.formats.definitions import definitions_from
    from ontokit.review import read_decisions
    from ontokit.validation import read_shapes

    if not sources["main"]:
        raise InputError("no input was given", "Name at least one graph, file or folder.")
    if len(sources["extend"]) > 1:
        raise InputError("only one ontology can be extended", "Extend one that imports the others.")
    base = checked_base(settings.base_iri) if settings.base_iri else None
    main_paths = paths_among(sources["main"])
    inputs = Inputs(
        main=_graphs(sources["main"], base, as_documents="text" in settings.tasks),
        train=_graphs(sources["train"], base),
        extend=_graphs(sources["extend"], base),
        types=_graphs(sources["types"], base, role="types"),
        relations=_graphs(sources["relations"], base, role="relations"),
        shapes=read_shapes(cast(list[Graph | PathLike], sources["shapes"])),
        borrowed={id(source) for group in sources.values() for source in group},
        is_single_text=any(map(_is_text_file, main_paths)),
        name=", ".join(map(str, main_paths)) or None,
    )
    if not any(map(len, inputs.main)):
        raise InputError("the input holds nothing", "Give it classes or individuals.", path=inputs.name)
    inputs.definitions = definitions_from(definitions)
    if isinstance(decisions, str | os.PathLike):
        inputs.decisions, inputs.decisions_file = read_decisions(decisions), decisions
    elif decisions is not None:
        inputs.decisions = list(decisions)
        if not all(isinstance(decision, Decision) for decision in inputs.decisions):
            raise InputError("decisions holds something else", "Give each as Decision(suggestion, accepted).")
    return inputs


def _graphs(
    sources: list[Source], base: str | None, *, role: Role = "input", as_documents: bool = False
) -> list[Graph]:
    """A graph for each ontology, and one for all the lists, whose rows may speak of each other's names."""
    graphs, lists = [], []
    for source in sources:
        if isinstance(source, Graph):
            graphs.append(one_graph(source))
        elif isinstance(source, Mapping):
            graphs.append(_graph_of_rows(source, base))
        elif role != "relations" and not (as_documents and _is_text_file(source)) and sniff(source):
            graphs.append(read(source))
        else:
            lists.append(source)
    return [*graphs, read(*lists, base_iri=base, role=role, as_documents=as_documents)] if lists else graphs


def _graph_of_rows(rows: Mapping[str, Any], base: str | None) -> Graph:
    lists = Lists()
    if rows.keys() <= set(PARTS):
        add_object(lists, dict(rows), Place("the dict"))
    if not lists.size():
        remedy = f"Give lists of names or rows under the keys {', '.join(PARTS[:5])}, and no other key."
        raise InputError("the dict does not hold rows", remedy)
    return graph_of(lists, base or default_base("ontology"))


def _is_text_file(path: PathLike) -> bool:
    return Path(path).is_file() and Path(path).suffix.lower() in DOCUMENT_EXTENSIONS
