"""`ontokit.enrich`: definitions and synonyms, as annotations on a copy of the graph."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain

from rdflib import RDF, Graph

from ontokit.enrichment import check_settings, enrich_index
from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats import read
from ontokit.formats.option_files import definitions_from
from ontokit.formats.rdf import carry_over, imports_of, one_graph
from ontokit.models.llm import LlmUsage, open_llm
from ontokit.ontology.axioms import add_triples
from ontokit.ontology.index import index_of
from ontokit.ontology.vocabulary import is_bookkeeping, new_graph
from ontokit.settings import DEFAULT_EMBEDDER, EnrichmentSettings, LlmSettings, Settings


@dataclass(frozen=True)
class Enriched:
    graph: Graph
    notes: list[str]  # the summary
    llm_usage: LlmUsage | None = None


def enrich(
    graph: Graph | PathLike,
    definitions: PathLike | Mapping[str, str] | None = None,
    *,
    enrichment: EnrichmentSettings | None = None,
    llm: LlmSettings | None = None,
    language: str = "en",
    embedder: str = DEFAULT_EMBEDDER,
) -> Enriched:
    """Add definitions and synonyms to a copy of a graph, in its own properties, each with its source.

    Args:
        graph: A graph, which is not modified, or a file to read one from.
        definitions: Your own definitions by name, or a file of them.
        enrichment: The other sources to ask.
        llm: The LLM to ask, if "llm" is among those sources.
        language: The tag of the labels and definitions.
        embedder: The sentence-embedding model that chooses among a name's senses.

    Returns:
        The copy as `graph`, and the summary's lines as `notes`.

    Raises:
        InputError: No source is named, one cannot be used, or the graph has no classes or individuals.
        ModelError: The embedder cannot be loaded.

    >>> from rdflib import SKOS
    >>> graph = Graph().parse(data="<urn:ice#firn> a <http://www.w3.org/2002/07/owl#Class> .")
    >>> enriched = enrich(graph, {"firn": "Old snow. It is dense."})
    >>> [str(text) for text in enriched.graph.objects(None, SKOS.definition)]
    ['Old snow.']
    """
    own = enrichment or EnrichmentSettings()
    settings = Settings(enrichment=own, llm=llm or LlmSettings(), language=language, embedder=embedder)
    client = open_llm(settings.llm)
    check_settings(settings, client)
    _require_work(own, has_definitions=definitions is not None, has_llm=bool(client))
    given = definitions_from(definitions)
    graph = read(graph) if isinstance(graph, str | os.PathLike) else one_graph(graph)
    imports = imports_of(graph).graph
    index = index_of([graph, imports], language)
    if not index.iris:
        raise InputError("the input has no classes or individuals", "Give a list of names or an ontology.")
    declared = set(graph.subjects(RDF.type)) - set(imports.subjects(RDF.type))
    only = [number for number, iri in enumerate(index.iris) if iri in declared and not is_bookkeeping(iri)]
    found = enrich_index(index, settings, given, llm=client, only=only)
    enriched = new_graph()
    add_triples(enriched, chain(graph, found.changes(graph).added))
    carry_over(graph, enriched)
    if not client:
        return Enriched(enriched, found.notes)
    return Enriched(enriched, found.notes + client.summary(), client.usage)


def _require_work(settings: EnrichmentSettings, *, has_definitions: bool, has_llm: bool) -> None:
    if "ads" in settings.sources:
        raise InputError("text from ADS may not be written out", "Use that source with `learn` only.")
    if has_llm and "llm" not in (*settings.sources, *settings.synonyms):
        raise InputError("an LLM is named, but is no source", "Add llm to --sources or --synonyms.")
    if not (has_definitions or settings.sources or settings.synonyms):
        raise InputError(
            "there is no source to enrich from",
            "Give --definitions FILE, --sources or --synonyms; wordnet works without the network.",
        )
