"""The step that turns a graph's documents into entities, and into evidence for the links between them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef

from ontokit.errors import InputError
from ontokit.models.llm import LlmClient
from ontokit.ontology.citations import add_cited
from ontokit.ontology.index import OntologyIndex, index_of
from ontokit.ontology.lists import base_of, documents
from ontokit.ontology.names import Kind, mint
from ontokit.ontology.vocabulary import OK, declare_annotation_property, new_graph
from ontokit.pipeline.adopting import DECLARATIONS
from ontokit.settings import Settings
from ontokit.text import IS_A, Entity, Extraction, Known, Statement, extract


@dataclass(frozen=True)
class Reading:
    graph: Graph  # the entities, as if the user had listed them; the new ones are questions
    terms: list[str]  # the new ones
    types: list[str]
    statements: tuple[Statement, ...]
    notes: tuple[str, ...]

    @property
    def relations(self) -> list[str]:
        return sorted({statement.relation for statement in self.statements} - {IS_A})

    def stated(self, index: OntologyIndex, relation: str) -> dict[tuple[int, int], Statement]:
        """The statements of one relation, by the ids of their two ends."""
        ids = defaultdict(list)
        for number, name in enumerate(index.names):
            if not index.is_deprecated[number]:
                ids[name, Kind.CLASS if index.is_class[number] else Kind.INDIVIDUAL].append(number)
        return {
            (subject, target): statement
            for statement in self.statements
            if statement.relation == relation
            for subject in ids[statement.subject, statement.subject_kind]
            for target in ids[statement.object, statement.object_kind]
        }


def read_documents(
    graph: Graph,
    context: Sequence[Graph],
    settings: Settings,
    *,
    relations: Sequence[str] = (),
    llm: LlmClient | None = None,
) -> Reading:
    """Read the documents of `graph`. Its other names, and all that `context` holds, are examples."""
    texts = documents(graph)
    if all(document.is_example for document in texts):
        raise InputError(
            "there are no documents to read", "Give a folder of .txt and .md files, or JSON Lines."
        )
    texts += [document._replace(is_example=True) for other in context for document in documents(other)]
    index = index_of([graph, *context], settings.language)
    is_document = {document.node for document in texts}
    live = [i for i, iri in enumerate(index.iris) if not index.is_deprecated[i] and iri not in is_document]
    known = Known(
        terms=[index.names[i] for i in live if not index.is_class[i]],
        types=[index.names[i] for i in live if index.is_class[i]],
        synonyms={synonym: index.names[i] for i in live for synonym in index.synonyms[i]},
    )
    found = extract(texts, known, settings, relations=relations, llm=llm)
    base = base_of(graph) or settings.base_iri or "https://example.org/documents#"
    notes = (
        f"Found {len(found.types):,} new types and {len(found.terms):,} new terms in the text",
        *found.notes,
    )
    return Reading(_graph_of(found, base), found.terms, found.types, found.statements, notes)


def _graph_of(found: Extraction, base: str) -> Graph:
    graph = new_graph()
    header = URIRef(base.removesuffix("#"))
    graph.add((header, RDF.type, OWL.Ontology))
    graph.add((header, OK.madeFromNames, Literal(True)))
    for annotation in (OK.madeFromNames, OK.listed):
        declare_annotation_property(graph, annotation)
    for entity in found.entities:
        _add_entity(graph, mint(base, entity.name, entity.kind), entity)
    return graph


def _add_entity(graph: Graph, iri: URIRef, entity: Entity) -> None:
    graph.add((iri, RDF.type, DECLARATIONS[entity.kind]))
    graph.add((iri, RDFS.label, Literal(entity.name)))
    # A name that the user already had is only here to be linked to; its own annotations stay as they are.
    if entity.is_new:
        graph.add((iri, OK.listed, Literal(True)))
        for citation in entity.citations:
            add_cited(graph, iri, OK.citedSentence, citation)
        if entity.acronym:
            declare_annotation_property(graph, SKOS.altLabel)
            graph.add((iri, SKOS.altLabel, Literal(entity.acronym)))
        if entity.definition:
            add_cited(graph, iri, SKOS.definition, entity.definition)
