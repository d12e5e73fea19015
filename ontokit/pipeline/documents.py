"""Documents become rows, and their sentences evidence for the links between those rows' names.

The names that the user already has, in any input, teach the extractor what to look for.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING

from rdflib import RDF, URIRef

from ontokit.errors import InputError
from ontokit.formats.dataset import ClassRow, Dataset, TermRow
from ontokit.formats.to_graph import described_documents
from ontokit.models.llm import LlmClient
from ontokit.ontology.axioms import Link
from ontokit.ontology.index import OntologyIndex, index_of
from ontokit.ontology.names import Kind
from ontokit.ontology.records import Citation, Document
from ontokit.pipeline.inputs import Inputs
from ontokit.pipeline.merge import Merged
from ontokit.settings import Settings

if TYPE_CHECKING:
    from ontokit.text import Extraction, Known


@dataclass(frozen=True)
class Statements:
    """What documents say, by predicate and by link."""

    strengths: dict[URIRef, dict[tuple[int, int], float]] = field(default_factory=dict)
    citations: dict[Link, Citation] = field(default_factory=dict)


def read_documents(inputs: Inputs, settings: Settings, llm: LlmClient | None) -> "Extraction | None":
    """What INPUT's documents hold, if this run reads any."""
    if settings.tasks and "text" not in settings.tasks:
        return None
    if not any(dataset.documents for dataset in inputs.main.datasets):
        if settings.tasks:
            remedy = "Give JSON Lines, or .txt and .md files."
            raise InputError("--task text finds no documents", remedy, path=inputs.name)
        return None
    from ontokit.text import extract

    known, relations = _known(inputs, settings.language), _listed_relations(inputs)
    found = extract(list(_documents(inputs)), known, settings, relations=relations, llm=llm)
    if not (found.terms or found.types or found.statements or has_listed_names(inputs) or inputs.extend):
        remedy = "Give longer texts in English, or examples of what to find with --train or --extend."
        raise InputError("no term or type was found in the documents", remedy, path=inputs.name)
    return found


def has_listed_names(inputs: Inputs) -> bool:
    """Whether INPUT asks about names of its own, besides those in its documents."""
    return any(each.classes or not all(row.types for row in each.terms) for each in inputs.main.datasets)


def notes_on(found: "Extraction") -> list[str]:
    return [
        f"Found {len(found.types):,} new types and {len(found.terms):,} new terms in the text",
        *(note[:1].upper() + note[1:] for note in found.notes),
    ]


def rows_of(found: "Extraction", inputs: Inputs) -> Dataset:
    """The entities, as if the user had listed them. The new ones are questions."""
    from ontokit.text import IS_A

    dataset = Dataset()
    for entity in found.entities:
        # A name that the user already had is only here to be linked to.
        details = dataset.describe(entity.kind, entity.name)
        if entity.is_new:
            details.citations, details.cited_definition = list(entity.citations), entity.definition
            if entity.acronym:
                dataset.synonyms[entity.kind, entity.name] = [entity.acronym]
            if entity.kind is Kind.CLASS:
                dataset.classes.append(ClassRow(entity.name))
            else:
                dataset.terms.append(TermRow(entity.name))
    listed = _listed_relations(inputs)
    stated = (
        s.relation for s in found.statements if (s.subject, s.subject_kind) != (s.object, s.object_kind)
    )
    for name in sorted(set(stated) - {IS_A}):
        if not listed or name in listed:
            dataset.describe(Kind.RELATION, name)
    return dataset


def statements_in(found: "Extraction | None", merged: Merged, index: OntologyIndex) -> Statements:
    """The statements of `found`, between the entities that its names became."""
    statements = Statements()
    if found is None:
        return statements
    from ontokit.text import IS_A

    # Statements use the documents' spelling of a name, not the ontology's.
    ids = defaultdict(list)
    for number, (iri, name) in enumerate(zip(index.iris, index.names, strict=True)):
        if not index.is_deprecated[number]:
            kind = Kind.CLASS if index.is_class[number] else Kind.INDIVIDUAL
            ids[merged.scope.names.get(iri, name), kind].append(number)
    for each in sorted(found.statements, key=lambda each: (each.relation != IS_A, each.relation)):
        is_a = merged.scope.hierarchy if each.subject_kind is Kind.CLASS else RDF.type
        if predicate := is_a if each.relation == IS_A else merged.text_relations.get(each.relation):
            for pair in product(ids[each.subject, each.subject_kind], ids[each.object, each.object_kind]):
                if pair[0] != pair[1]:
                    statements.strengths.setdefault(predicate, {})[pair] = each.strength
                    statements.citations[Link(index.iris[pair[0]], predicate, index.iris[pair[1]])] = (
                        each.citation
                    )
    return statements


def _documents(inputs: Inputs) -> Iterator[Document]:
    """Those of INPUT are read. All others are examples."""
    for dataset in inputs.datasets:
        for half in dataset.halves():
            are_examples = not any(half is own for own in inputs.main.datasets)
            documents = described_documents(half.documents, dataset.base, are_examples=are_examples)
            yield from sorted(document for document, _ in documents)


def _listed_relations(inputs: Inputs) -> list[str]:
    datasets = (*inputs.main.datasets, *inputs.relations.datasets)
    return list(dict.fromkeys(name for dataset in datasets for name in sorted(dataset.relation_names)))


def _known(inputs: Inputs, language: str) -> "Known":
    from ontokit.text import Known

    index = index_of([graph for ontology in inputs.ontologies for graph in ontology.graphs], language)
    live = [number for number, is_gone in enumerate(index.is_deprecated) if not is_gone]
    terms = {index.names[number] for number in live if not index.is_class[number]}
    types = {index.names[number] for number in live if index.is_class[number]}
    synonyms = {synonym: index.names[number] for number in live for synonym in index.synonyms[number]}
    for dataset in inputs.datasets:
        terms |= dataset.names(Kind.INDIVIDUAL)
        types |= dataset.names(Kind.CLASS) | (dataset.linked() - terms)
        for half in dataset.halves():
            synonyms |= {synonym: name for (_, name), texts in half.synonyms.items() for synonym in texts}
    return Known(sorted(terms), sorted(types), synonyms)
