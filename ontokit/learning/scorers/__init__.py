"""Scorers rerank the best few candidates of each question. Held-out examples decide how much each counts."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ontokit.arrays import Flags, Floats, Pairs
from ontokit.errors import ModelError
from ontokit.learning.shortlist import Shortlist
from ontokit.learning.store import ModelStore
from ontokit.learning.task import Task
from ontokit.ontology.index import OntologyIndex


@dataclass(frozen=True)
class Scores:
    """What a scorer says. It may skip pairs of the shortlist, and add pairs that the shortlist missed.

    Args:
        pairs: Rows of (subject, object) ids, as an array or a list.
        logits: The log-odds of each pair: above 0 for a link that is likelier right than wrong.

    Raises:
        ModelError: If there is not one number for each pair.

    >>> Scores([(3, 1), (3, 2)], [2.0, -2.0]).pairs.shape
    (2, 2)
    """

    pairs: Pairs
    logits: Floats

    def __post_init__(self) -> None:
        object.__setattr__(self, "pairs", np.asarray(self.pairs, np.int64).reshape(-1, 2))
        object.__setattr__(self, "logits", np.asarray(self.logits, float))
        if self.logits.shape != (len(self.pairs),):
            problem = f"a scorer gave logits of shape {self.logits.shape} for {len(self.pairs)} pairs"
            raise ModelError(problem, "Give one number for each pair.")
        if np.isnan(self.logits).any():
            raise ModelError("a scorer gave NaN as log-odds", "Leave out the pairs that it cannot score.")


class Scorer(ABC):
    """A model of your own, for `ontokit.learn(..., scorers=[...])`. Only `name` and `score` are needed.

    >>> class SameInitial(Scorer):
    ...     name = "initial"
    ...
    ...     def score(self, index, task, shortlist):
    ...         same = [index.names[child][0] == index.names[parent][0] for child, parent in shortlist.pairs]
    ...         return Scores(shortlist.pairs, np.where(same, 2.0, -2.0))
    """

    name: str  # as the summary and each axiom's method give it
    needs_examples = False  # else, without any, it counts if it agrees with the ranker's surest answers
    outlives_run = True  # it and its weights stay with a ranker that is kept
    is_dry_run = False  # it only counts what scoring would cost

    def for_task(self, task: Task, tasks: Sequence[Task]) -> Self:
        """The copy that serves one of a run's `tasks`, with that task's share of any budget."""
        return copy.copy(self)

    def fit(self, index: OntologyIndex, task: Task, shortlist: Shortlist, correct: Flags) -> None:  # noqa: B027
        """Learn from `task.known`, and from candidates marked right or wrong. Neither has a held-out link."""

    @abstractmethod
    def score(self, index: OntologyIndex, task: Task, shortlist: Shortlist) -> Scores:
        """Score the real questions. `index.names` has the name of each id in `shortlist.pairs`."""

    def score_held_out(self, index: OntologyIndex, task: Task, shortlist: Shortlist) -> Scores:
        """Score the questions that decide its weight, of which a sample will do."""
        return self.score(index, task, shortlist)

    def save(self, store: ModelStore, name: str) -> None:  # noqa: B027
        """Put what `fit` learned into a saved model, as the part `name`."""

    def loaded(self, store: ModelStore, name: str) -> Self:
        """A copy that has what `save` put there."""
        return copy.copy(self)
