"""Record where learned axioms come from: each one's confidence and method, and the run in PROV-O.

Times and paths are left out, so that a second run gives the same bytes.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, is_dataclass
from itertools import count
from pathlib import Path
from typing import Any

from rdflib import OWL, PROV, RDF, RDFS, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit import __version__
from ontokit.ontology.axioms import (
    Link,
    annotated_axioms,
    axiom_triples,
    confidence_literal,
    proposal_triples,
)
from ontokit.ontology.changes import Change, ChangeSet
from ontokit.ontology.citations import cite
from ontokit.ontology.declarations import may_annotate
from ontokit.ontology.exact_text import writable
from ontokit.ontology.lookup import entities_of
from ontokit.ontology.names import Kind
from ontokit.ontology.records import Citation, Status
from ontokit.ontology.vocabulary import OK
from ontokit.pipeline.scope import EntityMasks
from ontokit.pipeline.selection import Answers
from ontokit.settings import Settings

_HUB_NAME = re.compile(r"[\w.-]+/[\w.-]+", re.ASCII)
# Stands for a mark on every name, in an ontology that a run made from nothing.
_FROM_LISTS = Literal("from_lists = true")
_NOT_SETTINGS = {
    "seed",
    "model",
    "embedder",
    "save_model",
    "checkpoints",
    "checkpoint_seconds",
    "key_variable",
}


def describe_run(
    masks: EntityMasks, base: str, settings: Settings, tasks: Sequence[str], methods: Sequence[str]
) -> tuple[URIRef, ChangeSet]:
    """The run's IRI, which has the next free number, and its description."""
    graphs, scope = masks.ontology.graphs, masks.scope
    choices = (URIRef(f"{base}run.{number}") for number in count(1))
    run = next(iri for iri in choices if not any((iri, None, None) in graph for graph in graphs))
    said: list[tuple[URIRef, Node]] = [
        (RDF.type, PROV.Activity),
        (RDF.type, OWL.NamedIndividual),
        (OK.software, Literal(f"ontokit {__version__}")),
        (OK.seed, Literal(settings.seed)),
    ]
    choices_made = dict(_choices(settings)) | {"tasks": list(tasks)}
    # A curator reviews every line that is added to an ontology, so there the record is kept short.
    usual = dict(_choices(Settings())) if scope.grows else {}
    for name, value in choices_made.items():
        if name not in usual or value != usual[name]:
            said.append((OK.setting, Literal(f"{name} = {json.dumps(value)}")))
    if not scope.grows:
        said.append((OK.setting, _FROM_LISTS))
        if may_annotate(graphs, PROV.wasAssociatedWith):
            said.append((PROV.wasAssociatedWith, URIRef(OK.removesuffix("#"))))
    is_tuned = settings.recipe == "iris" or any("deberta" in method for method in methods)
    for model in (settings.embedder, *([settings.checkpoint] if is_tuned else ())):
        is_on_hub = _HUB_NAME.fullmatch(str(model)) and not Path(model).exists()
        said.append((OK.model, Literal(model if is_on_hub else _last_part(model))))
        if is_on_hub and not scope.grows and may_annotate(graphs, PROV.used):
            said.append((PROV.used, URIRef(f"https://huggingface.co/{model}")))
    for model in settings.llm.models:
        said.append((OK.model, Literal(_last_part(model) if Path(model).is_absolute() else writable(model))))
    triples = [(run, name, value) for name, value in said]
    if scope.grows and may_annotate(graphs, PROV.wasGeneratedBy):
        # Tells the new names from the ontology's own, also for a later review.
        triples += [
            (iri, PROV.wasGeneratedBy, run) for iri, kind in scope.new.items() if kind is not Kind.RELATION
        ]
    has_prefix = graphs[0].store.prefix(URIRef(OK)) is not None
    return run, ChangeSet.of([Change.of(triples)], {} if has_prefix else {"ontokit": str(OK)})


def recorded_answers(
    answers: Sequence[Answers], masks: EntityMasks, run: URIRef, citations: Mapping[Link, Citation]
) -> ChangeSet:
    """A change for each asserted or proposed answer, with its confidence, its method and its run."""
    graphs = masks.ontology.graphs
    origin = [(PROV.wasGeneratedBy, run)] if may_annotate(graphs, PROV.wasGeneratedBy) else []
    noted_before = {
        axiom.link._replace(predicate=graph.value(node, OK.predicate))  # type: ignore[arg-type]
        for graph in graphs
        for axiom, node in annotated_axioms(graph, OK.predicate)
    }
    changes = []
    for found in answers:
        method = (OK.method, Literal(found.ranking.method))
        for row, status in sorted(found.statuses.items()):
            axiom = found.axioms[row]
            notes: list[tuple[URIRef, Node]] = [
                (OK.confidence, confidence_literal(found.confidence[row])),
                method,
            ]
            notes += [*origin, *(cite(citations[axiom.link]) if axiom.link in citations else ())]
            if status is Status.ADDED:
                changes.append(Change.of(axiom_triples(axiom, notes)))
            elif status is Status.FALLBACK:
                changes.append(Change.of(axiom_triples(axiom, [*notes, (OK.fallback, Literal(True))])))
            elif status is Status.PROPOSED and axiom.link not in noted_before:
                changes.append(Change.of(proposal_triples(axiom.link, notes)))
    return ChangeSet.of(changes)


def entities_of_earlier_runs(graph: Graph) -> list[URIRef]:
    """The classes and individuals that the runs described in `graph` introduced."""
    made = {node for run in graph.subjects(OK.software) for node in graph.subjects(PROV.wasGeneratedBy, run)}
    entities = sorted(node for node in made if isinstance(node, URIRef))
    if entities or (None, OK.setting, _FROM_LISTS) not in graph:
        return entities
    kinds = entities_of([graph]).items()
    return sorted(
        iri for iri, kind in kinds if kind is not Kind.RELATION and (iri, RDFS.label, None) in graph
    )


def _last_part(path: str) -> str:
    return writable(Path(path).resolve().name)


def _choices(settings: Settings) -> Iterator[tuple[str, Any]]:
    yield from _plain_fields(settings)
    yield "load_model", bool(settings.load_model)
    if settings.enrichment != type(settings.enrichment)():
        yield from _plain_fields(settings.enrichment, "enrichment.")
    if settings.llm.models:
        yield from (
            (k, v) for k, v in _plain_fields(settings.llm, "llm.") if k not in ("llm.models", "llm.reviewer")
        )
    if settings.recipe == "iris":
        yield from _plain_fields(settings.iris, "iris.")


def _plain_fields(group: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Fields that are hidden from `repr` describe the user or their machine."""
    for field in fields(group):
        value = getattr(group, field.name)
        if field.repr and field.name not in _NOT_SETTINGS and value is not None and not is_dataclass(value):
            yield prefix + field.name, value
