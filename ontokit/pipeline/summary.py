"""A run in a few lines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from rdflib import OWL, URIRef

from ontokit.learning import Task
from ontokit.ontology.axioms import Form, Link
from ontokit.ontology.forms import Forms
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.records import Status
from ontokit.ontology.vocabulary import LOGICAL_RELATIONS
from ontokit.pipeline.remarks import MOST_NAMED, first_few
from ontokit.pipeline.scope import EntityMasks
from ontokit.pipeline.selection import Answers

_FORMS = {
    Form.SOME: "head SubClassOf relation some tail",
    Form.VALUE: "head SubClassOf relation value tail",
    Form.MEMBER_SOME: "head Type relation some tail",
}


def unplaced_names(index: OntologyIndex, tasks: Sequence[Task], answers: Sequence[Answers]) -> list[str]:
    """The questions that have neither a given answer nor a learned one."""
    names = []
    for task in (task for task in tasks if task.is_placement):
        answered = [index.stated(task.predicate)[:, 0]]
        for found in (found for found in answers if found.ranking.task.predicate == task.predicate):
            answered.append(found.pairs[[*found.rows(Status.ADDED, Status.FALLBACK), *found.entailed], 0])
        names += [index.names[entity] for entity in np.setdiff1d(task.subjects, np.concatenate(answered))]
    return names


def summarise(
    masks: EntityMasks,
    kinds: list[str],
    notes: list[str],
    answers: Sequence[Answers],
    unplaced: list[str],
) -> Iterator[str]:
    yield f"Tasks: {', '.join(kinds)}" if kinds else "No tasks: there is no untyped term or unplaced class"
    yield from notes
    for found in answers:
        yield _task_line(masks, found)
    tasks_by_note = defaultdict(list)
    for found in answers:
        for note in found.ranking.notes:
            tasks_by_note[note].append(found.ranking.task.title)
    yield from (f"Note on {', '.join(names)}: {note}" for note, names in tasks_by_note.items())
    withheld = [(found, row) for found in answers for row in found.rows(Status.BLOCKED)]
    withheld = [(found, row) for found, row in withheld if found.confidence[row] >= found.threshold]
    for found, row in withheld[:MOST_NAMED]:
        subject, target = (masks.index.names[end] for end in found.pairs[row])
        yield f"Withheld: {subject} → {target} ({found.ranking.task.name}) {found.remarks[row]}"
    if len(withheld) > MOST_NAMED:
        yield f"Withheld: {len(withheld) - MOST_NAMED:,} more, which --suggestions lists"
    if unplaced:
        yield f"Unplaced ({len(unplaced):,}): {first_few(unplaced)}"


def _task_line(masks: EntityMasks, found: Answers) -> str:
    task = found.ranking.task
    title = task.kind.capitalize()
    if not task.is_placement:
        title = f"Relation {task.name} ({_modelling(masks, task)})"
    counts = [f"{len(found.rows(Status.ADDED)):,} added"]
    if fallbacks := len(found.rows(Status.FALLBACK)):
        counts.append(_counted(fallbacks, "fallback"))
    if proposed := len(found.rows(Status.PROPOSED)):
        counts.append(f"{proposed:,} proposed")
    return (
        f"{title}: {', '.join(counts)} for {_counted(len(task.subjects), 'name')} "
        f"({_counted(len(task.known), 'example')}, {found.ranking.method})"
    )


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _modelling(masks: EntityMasks, task: Task) -> str:
    predicate: URIRef = task.predicate
    if predicate in LOGICAL_RELATIONS.values():
        return f"owl:{predicate.removeprefix(str(OWL))} axiom"
    # A model that is only trained to be saved has no questions.
    head = next(chain(task.subjects, task.known[:, 0], task.objects))
    example = Link(masks.index.iris[head], predicate, masks.index.iris[task.objects[0]])
    form = Forms(masks.ontology.graphs).axiom(example).form
    if masks.ontology.declares(predicate, OWL.ObjectProperty):
        return f"object property: {_FORMS.get(form, 'property assertion')}"
    return _FORMS.get(form, "annotation")
