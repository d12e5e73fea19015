"""What a run returns."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from rdflib import Graph, URIRef

from ontokit.files import PathLike
from ontokit.formats.rdf import carry_over, files_of, sniff
from ontokit.ontology.changes import Change, ChangeSet
from ontokit.ontology.ontology import Ontology
from ontokit.ontology.records import HeldOut, Suggestion, Validation
from ontokit.ontology.vocabulary import new_graph
from ontokit.pipeline.matching import Match
from ontokit.pipeline.material import Material
from ontokit.pipeline.module import additions_of
from ontokit.pipeline.outputs import Outputs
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
        from ontokit.formats import write
        from ontokit.formats.submission import write_submission
        from ontokit.review import write_report, write_robot_template, write_suggestions

        outputs = outputs if isinstance(outputs, Outputs) else Outputs(outputs)
        outputs.check()
        material = self._material
        context: dict[str, Any] = {
            "imports": [material.imports],
            "new_entities": material.new_entities,
            "language": self.settings.language,
        }
        lines = ["Wrote " + ", ".join(map(str, outputs.files().values()))] if outputs.files() else []
        if outputs.ontology is not None:
            write(self.additions if outputs.only_new else self.graph, outputs.ontology)
            if outputs.only_new and material.host is not None:
                lines.append(f"To use the additions, import <{material.module}>")
        if outputs.predictions is not None:
            write_submission(self.predictions, outputs.predictions)
        if outputs.suggestions is not None and (
            kept := write_suggestions(self.suggestions, outputs.suggestions)
        ):
            lines.append(f"Kept the {kept:,} decisions that {outputs.suggestions} held")
        if outputs.robot_template is not None:
            write_robot_template(outputs.robot_template, self.graph, **context)
        if outputs.report is not None:
            findings = (self.suggestions, self.validation, self.held_out)
            write_report(outputs.report, self.graph, *findings, notes=self.summary, **context)
        return lines
