"""The recipe of Latipov, Holenderski and Meratnia (IRIS at LLMs4OL 2025), as the paper's text gives it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ontokit.errors import InputError
from ontokit.learning import Ranking, Task
from ontokit.learning.store import ModelStore
from ontokit.ontology.index import OntologyIndex
from ontokit.progress import say
from ontokit.settings import Settings

if TYPE_CHECKING:
    from ontokit.iris.job import Job


def rank_like_iris(
    index: OntologyIndex, tasks: Sequence[Task], settings: Settings, store: ModelStore | None = None
) -> list[Ranking]:
    """Train one classifier for each kind of task, or take it from `store` if the settings load a model."""
    store = store or ModelStore("iris")
    kinds = list(dict.fromkeys(task.kind for task in tasks))
    if settings.load_model:
        learnable = [kind for kind in kinds if f"iris-{kind}" in store]
    else:
        learnable = [kind for kind in kinds if any(len(task.known) for task in tasks if task.kind == kind)]
    if kinds and not learnable:
        raise InputError(
            f"the IRIS recipe has {'no saved model' if settings.load_model else 'no examples'} "
            f"for {' or '.join(kinds)}",
            "Give examples with --train, or leave out --recipe iris: the default recipe needs none.",
        )
    from ontokit.iris.job import unanswered

    jobs = [_job(index, [task for task in tasks if task.kind == kind], settings, store) for kind in learnable]
    for job in jobs:
        say(job.expected_cost())
    rankings = {id(ranking.task): ranking for job in jobs for ranking in job.run()}
    for job in jobs:
        job.remove_checkpoints()
    return [rankings.get(id(task)) or unanswered(task) for task in tasks]


def _job(index: OntologyIndex, tasks: list[Task], settings: Settings, store: ModelStore) -> "Job":
    from ontokit.iris.links import LinkJob
    from ontokit.iris.terms import TypingJob

    return (TypingJob if tasks[0].kind == "types" else LinkJob)(index, tasks, settings, store)
