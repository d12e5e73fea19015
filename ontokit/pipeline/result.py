"""What a run returns."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from rdflib import Graph, URIRef

from ontokit.files import InputFiles, PathLike
from ontokit.formats.rdf import carry_over, files_of, sniff
from ontokit.ontology.changes import Change, ChangeSet
from ontokit.ontology.ontology import Ontology
from ontokit.ontology.records import HeldOut, Suggestion, Validation
from ontokit.ontology.vocabulary import new_graph
from ontokit.pipeline.matching import Match
from ontokit.pipeline.material import Material
from ontokit.pipeline.module import additions_of
from ontokit.pipeline.outputs import Outputs, write_result
from ontokit.settings import Settings


@dataclass(repr=False, eq=False)
class Result:
    """A learned ontology, and all that is known about it. The costlier parts are made on first use."""

    _material: Material
    _suggest: Callable[[], list[Suggestion]]
    _predict: Callable[[], Any]
    settings: Settings
    validation: Validation
    summary: list[str]
    tasks: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)  # the names that got no parent or type
    held_out: list[HeldOut] = field(default_factory=list)

    def __repr__(self) -> str:
        return f"<Result of {self.tasks}: {len(self.graph):,} triples, checks {self.validation.verdict}>"

    @property
    def graph(self) -> Graph:
        """The given axioms and the learned ones."""
        return self._material.graph

    @cached_property
    def original(self) -> Ontology:
        """The ontology that grew, as it was given."""
        graph, files = new_graph(), files_of(self.graph)
        if self._material.host is None:
            return Ontology(imports=self._material.imports)
        graph += self._material.host._held
        carry_over(self.graph, graph)
        path = files[0] if files else None
        return replace(self.ontology, graph=graph, path=path, syntax=sniff(path) if path else None)

    @property
    def ontology(self) -> Ontology:
        material = self._material
        return Ontology(self.graph, material.imports, import_files=tuple(material.import_files))

    @cached_property
    def changes(self) -> ChangeSet:
        before, after = set(self.original.graph), set(self.graph)
        return ChangeSet.of([Change.of(after - before, before - after)])

    @property
    def module(self) -> URIRef | None:
        return None if self._material.host is None else self._material.module

    @property
    def new_entities(self) -> list[URIRef]:
        return self._material.new_entities

    @property
    def matches(self) -> list[Match]:
        """The listed names that the ontology already had."""
        return [match for _, match in sorted(self._material.asked.matches.items())]

    @cached_property
    def additions(self) -> Graph:
        """Only what is new, as a module to import."""
        return additions_of(self._material)

    @cached_property
    def suggestions(self) -> list[Suggestion]:
        """The best five candidates of each question."""
        return self._suggest()

    @cached_property
    def predictions(self) -> Any:
        """The answers as a challenge submission, ready for `json.dump`."""
        return self._predict()

    def write(self, outputs: Outputs | PathLike) -> list[str]:
        """Write each file atomically, and return a line about each. A bare path is the ontology's."""
        return write_result(self, outputs, InputFiles())
