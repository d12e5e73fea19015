"""What a run returns."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rdflib import Graph, URIRef

from ontokit.files import InputFiles, PathLike
from ontokit.ontology.changes import ChangeSet
from ontokit.ontology.lookup import Match
from ontokit.ontology.ontology import Ontology
from ontokit.ontology.records import HeldOut, Suggestion, Validation
from ontokit.pipeline.module import module_of, require_separable
from ontokit.pipeline.outputs import Outputs, write_result
from ontokit.settings import Settings


@dataclass(repr=False, eq=False, kw_only=True)
class Result:
    """A learned ontology, and all that is known about it. It can be pickled.

    Attributes:
        original: The ontology that grew, as it was given. It is empty if there was none.
        changes: All that the run adds to it and removes from it, in atomic groups.
        ontology: The outcome, with its imports.
        validation: What the reasoner and the shapes say of the outcome.
        settings: What the run was told.
        summary: The lines that the command prints.
        tasks: The tasks that ran.
        unplaced: The names that got no parent or type.
        matches: The listed names that the ontology already had.
        new_entities: The classes and individuals that this run introduced, or else that earlier runs did.
        minted: All the IRIs that this run introduced, relations among them.
        held_out: For each task, the confidences of held-out candidates and whether they were right.
        ranker: The fitted ranker, which `learn` takes back to answer more questions without training.
        module: The ontology IRI of `additions`, if an ontology grew.

    >>> import ontokit
    >>> result = ontokit.learn(["bass trombone"], extend="ontologies/instruments.ttl", effort="fast")
    >>> result.suggestions[0].object_label, len(result.changes.removed)
    ('trombone', 0)
    """

    original: Ontology
    changes: ChangeSet
    ontology: Ontology
    validation: Validation
    settings: Settings
    summary: list[str] = field(default_factory=list)
    tasks: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    new_entities: list[URIRef] = field(default_factory=list)
    minted: list[URIRef] = field(default_factory=list)
    held_out: list[HeldOut] = field(default_factory=list)
    ranker: Any = None
    module: URIRef | None = None
    input_files: InputFiles = field(default_factory=InputFiles)  # which `write` will not overwrite
    # Wording the evidence takes time, so these two are made on first use.
    make_suggestions: Callable[[], list[Suggestion]] = list
    make_predictions: Callable[[], Any] = list

    def __repr__(self) -> str:
        return f"<Result of {self.tasks}: {len(self.graph):,} triples, checks {self.validation.verdict}>"

    def __getstate__(self) -> dict[str, Any]:
        made = {"suggestions": self.suggestions, "predictions": self.predictions}
        return vars(self) | made | {"make_suggestions": list, "make_predictions": list}

    @property
    def graph(self) -> Graph:
        """The given axioms and the learned ones."""
        return self.ontology.graph

    @cached_property
    def additions(self) -> Graph:
        """Only what is new, as a module to import.

        Raises:
            OutputError: If decisions changed axioms of the given ontology, which a module cannot do.
        """
        if self.module is None:
            return self.graph
        require_separable(self.changes, self.original.graph)
        return module_of(self.changes, self.module, self.ontology)

    @cached_property
    def suggestions(self) -> list[Suggestion]:
        """The best five candidates of each question."""
        return self.make_suggestions()

    @cached_property
    def predictions(self) -> Any:
        """The answers as a challenge submission, ready for `json.dump`."""
        return self.make_predictions()

    def write(self, outputs: Outputs | PathLike) -> list[str]:
        """Write all the files or none, and return a line about each.

        Args:
            outputs: The files to write. A bare path is the ontology's.

        Raises:
            OutputError: If a file cannot be written, or would replace an input.
        """
        return write_result(self, outputs, self.input_files)
