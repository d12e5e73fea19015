"""Describe the run in PROV-O. Times and paths are left out, so that a second run gives the same bytes."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from itertools import count
from pathlib import Path
from typing import Any

from rdflib import OWL, PROV, RDF, Graph, Literal, URIRef

from ontokit import __version__
from ontokit.ontology.exact_text import writable
from ontokit.ontology.prefixes import bind_prefixes
from ontokit.ontology.vocabulary import OK
from ontokit.pipeline.declaring import may_annotate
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
    graphs: Sequence[Graph],
    base: str,
    settings: Settings,
    tasks: Sequence[str],
    methods: Sequence[str],
    *,
    is_from_lists: bool,
) -> URIRef:
    """Add the description to the first of `graphs`, under the next free number."""
    choices = (URIRef(f"{base}run.{number}") for number in count(1))
    run = next(iri for iri in choices if not any((iri, None, None) in graph for graph in graphs))
    graph = graphs[0]
    if graph.store.namespace("ontokit") is None and graph.store.prefix(URIRef(OK)) is None:
        bind_prefixes(graph, [("ontokit", OK)])
    graph.add((run, RDF.type, PROV.Activity))
    graph.add((run, RDF.type, OWL.NamedIndividual))
    graph.add((run, OK.software, Literal(f"ontokit {__version__}")))
    graph.add((run, OK.seed, Literal(settings.seed)))
    if may_annotate(graphs, PROV.wasAssociatedWith):
        graph.add((run, PROV.wasAssociatedWith, URIRef(OK.removesuffix("#"))))
    for name, value in (dict(_choices(settings)) | {"tasks": list(tasks)}).items():
        graph.add((run, OK.setting, Literal(f"{name} = {json.dumps(value)}")))
    if is_from_lists:
        graph.add((run, OK.setting, _FROM_LISTS))
    is_tuned = settings.recipe == "iris" or any("deberta" in method for method in methods)
    for model in (settings.embedder, *([settings.checkpoint] if is_tuned else ())):
        is_on_hub = _HUB_NAME.fullmatch(str(model)) and not Path(model).exists()
        graph.add((run, OK.model, Literal(model if is_on_hub else _last_part(model))))
        if is_on_hub and may_annotate(graphs, PROV.used):
            graph.add((run, PROV.used, URIRef(f"https://huggingface.co/{model}")))
    for model in settings.llm.models:
        graph.add(
            (run, OK.model, Literal(_last_part(model) if Path(model).is_absolute() else writable(model)))
        )
    return run


def was_made_from_lists(graph: Graph) -> bool:
    return (None, OK.setting, _FROM_LISTS) in graph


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
