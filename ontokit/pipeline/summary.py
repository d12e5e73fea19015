"""A run in a few lines."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np
from rdflib import OWL, RDF, URIRef

from ontokit.learning import Task
from ontokit.ontology.axioms import Form, Link
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.names import Kind
from ontokit.ontology.records import Status
from ontokit.ontology.spelling import folded
from ontokit.ontology.vocabulary import LOGICAL_RELATIONS
from ontokit.pipeline.material import Material
from ontokit.pipeline.selection import Answers

_MOST_NAMED = 5
_MOST_MATCHES = 20
_NEAR_MATCH = 0.85  # the share of their letters that two names must have in common
_FORMS = {
    Form.SOME: "head SubClassOf relation some tail",
    Form.VALUE: "head SubClassOf relation value tail",
    Form.MEMBER_SOME: "head Type relation some tail",
}


def unplaced_names(index: OntologyIndex, tasks: Sequence[Task], answers: Sequence[Answers]) -> list[str]:
    """The questions that have neither a given answer nor a learned one."""
    names = []
    for task in (task for task in tasks if task.kind != "relations"):
        answered = [index.stated(task.predicate)[:, 0]]
        for found in (found for found in answers if found.ranking.task.predicate == task.predicate):
            answered.append(found.ranking.shortlist.pairs[[*found.rows(Status.ADDED), *found.entailed], 0])
        names += [index.names[entity] for entity in np.setdiff1d(task.subjects, np.concatenate(answered))]
    return names


def summarise(
    material: Material,
    index: OntologyIndex,
    kinds: list[str],
    notes: list[str],
    answers: Sequence[Answers],
    unplaced: list[str],
) -> Iterator[str]:
    yield f"Tasks: {', '.join(kinds)}" if kinds else "No tasks: there is no untyped term or unplaced class"
    yield from notes
    for found in answers:
        yield _task_line(material, index, found)
    tasks_by_note = defaultdict(list)
    for found in answers:
        for note in found.ranking.notes:
            task = found.ranking.task
            title = task.name if task.kind == "relations" else task.kind
            tasks_by_note[note.removeprefix(f"{task.name}: ")].append(title)
    yield from (f"Note on {', '.join(names)}: {note}" for note, names in tasks_by_note.items())
    withheld = [(found, row) for found in answers for row in found.rows(Status.BLOCKED)]
    withheld = [(found, row) for found, row in withheld if found.confidence[row] >= found.cut]
    for found, row in withheld[:_MOST_NAMED]:
        subject, target = (index.names[end] for end in found.ranking.shortlist.pairs[row])
        yield f"Withheld: {subject} → {target} ({found.ranking.task.name}) {found.remarks[row]}"
    if len(withheld) > _MOST_NAMED:
        yield f"Withheld: {len(withheld) - _MOST_NAMED:,} more, which --suggestions lists"
    if unplaced:
        yield f"Unplaced ({len(unplaced):,}): {_first_few(unplaced)}"


def _first_few(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
    return "; ".join(names[:_MOST_NAMED]) + more


def remarks_on_input(material: Material, language: str) -> Iterator[str]:
    tags = material.adopter.habit.tags
    usable = tags[""] + tags[language.lower().split("-")[0]]
    if tags and (most := max(sorted(tags), key=tags.__getitem__)) and tags[most] > 2 * usable:
        yield f"Note: most labels are not in {language}, so IRIs stood in for them. Try --language {most}."
    matches = [match for _, match in sorted(material.asked.matches.items())]
    # With --train, INPUT's names are expected among the examples.
    matches = [
        match for match in matches if match.entity in material.extended or match.entity in material.asked.own
    ]
    for match in matches[:_MOST_MATCHES]:
        role = f", as {match.label}" if match.by == "label" else f", the {match.by} of {match.label}"
        role = "" if match.label == match.name else role
        others = "".join(f"; <{iri}> has that name too" for iri in match.namesakes[:_MOST_NAMED])
        state = ", which is deprecated" if match.is_deprecated else ""
        yield f"Already in the ontology: {match.name}{role} <{match.entity}>{state}{others}"
    if len(matches) > _MOST_MATCHES:
        yield f"Already in the ontology too: {'; '.join(match.name for match in matches[_MOST_MATCHES:])}"
    if material.extended and (strangers := _only_mentioned(material)):
        named = _first_few(_with_near_matches(material, strangers))
        yield f"Named as a parent or a type, but new to the ontology: {named}"
    if deprecated := sorted(material.asked.deprecated_parents):
        yield f"Named as a parent or a type, but deprecated: {_first_few(deprecated)}"
    if material.extended and (twins := _spelled_alike(material)):
        yield f"Spelled alike, but kept apart: {_first_few(twins)}"
    if material.other_modules and material.adopter.new:
        files = _first_few([file.name for file in material.other_modules])
        yield f"Not imported yet, but their ids were left to their names: {files}"


def _spelled_alike(material: Material) -> list[str]:
    """New names that would have counted as one, had the ontology held either."""
    groups = defaultdict(list)
    for kind, name in material.adopter.new:
        groups[kind, folded(name)].append(name)
    return [" / ".join(names) for names in groups.values() if len(names) > 1]


def _only_mentioned(material: Material) -> list[str]:
    """New classes that have no row of their own, which is how a misspelled parent shows."""
    graph, asked, adopter = material.graph, material.asked, material.adopter
    unlisted = (iri for iri in material.new_entities if iri in asked.names and iri not in asked.listed)
    return sorted(
        asked.names[iri]
        for iri in unlisted
        if ((None, adopter.hierarchy, iri) in graph or (None, RDF.type, iri) in graph)
        and (iri, adopter.hierarchy, None) not in graph
    )


def _with_near_matches(material: Material, strangers: list[str]) -> list[str]:
    """Only the few that are shown are compared with every class, which keeps the work linear."""
    matcher, new = material.adopter.matcher, material.adopter.new
    classes = {matcher.labels[iri] for iri, kind in matcher.kinds.items() if kind is Kind.CLASS}
    classes |= {name for kind, name in new if kind is Kind.CLASS}.difference(strangers)
    by_spelling = {folded(name).lower(): name for name in sorted(classes)}

    def hinted(name: str) -> str:
        near = difflib.get_close_matches(folded(name).lower(), by_spelling, 1, _NEAR_MATCH)
        return f"{name} (did you mean {by_spelling[near[0]]}?)" if near else name

    return [*map(hinted, strangers[:_MOST_NAMED]), *strangers[_MOST_NAMED:]]


def _task_line(material: Material, index: OntologyIndex, found: Answers) -> str:
    task = found.ranking.task
    title = task.kind.capitalize()
    if task.kind == "relations":
        title = f"Relation {task.name} ({_modelling(material, index, task)})"
    counts = [f"{len(found.rows(Status.ADDED)):,} added"]
    if proposed := len(found.rows(Status.PROPOSED)):
        counts.append(f"{proposed:,} proposed")
    return (
        f"{title}: {', '.join(counts)} for {_counted(len(task.subjects), 'name')} "
        f"({_counted(len(task.known), 'example')}, {found.ranking.method}, cut {found.cut:.2f})"
    )


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _modelling(material: Material, index: OntologyIndex, task: Task) -> str:
    predicate: URIRef = task.predicate
    if predicate in LOGICAL_RELATIONS.values():
        return f"owl:{predicate.removeprefix(str(OWL))} axiom"
    # A model that is only trained to be saved has no questions.
    head = next(chain(task.subjects, task.known[:, 0], task.objects))
    example = Link(index.iris[head], predicate, index.iris[task.objects[0]])
    form = material.adopter.forms.axiom(example).form
    if material.declares(predicate, OWL.ObjectProperty):
        return f"object property: {_FORMS.get(form, 'property assertion')}"
    return _FORMS.get(form, "annotation")
