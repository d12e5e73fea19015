"""Predicting missing links. Start reading at `ranker`."""

from ontokit.learning.class_induction import propose_classes
from ontokit.learning.ranker import Ranker
from ontokit.learning.scorers import Scorer, Scores
from ontokit.learning.shortlist import Ranking, Shortlist
from ontokit.learning.task import RelationTask, Task, TaxonomyTask, TypingTask

__all__ = [
    "Ranker",
    "Ranking",
    "RelationTask",
    "Scorer",
    "Scores",
    "Shortlist",
    "Task",
    "TaxonomyTask",
    "TypingTask",
    "propose_classes",
]
