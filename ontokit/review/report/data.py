"""What the report shows, as JSON. Entities and predicates are listed once and referred to by position."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from rdflib import OWL, PROV, RDF, RDFS, SKOS, Graph, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import Link
from ontokit.ontology.curies import shorten
from ontokit.ontology.exact_text import writable
from ontokit.ontology.index import OntologyIndex, index_of
from ontokit.ontology.labels import Labels
from ontokit.ontology.names import local_name
from ontokit.ontology.records import Citation, HeldOut, Suggestion, Validation
from ontokit.ontology.vocabulary import HIERARCHIES, OK, SYMMETRIC
from ontokit.review.annotations import is_reviewed, learned_axioms
from ontokit.review.table import COLUMNS, confidence_cell

Json = dict[str, Any]
Citations = Mapping[Link | URIRef, Sequence[Citation]]

_IN_TREE = (*HIERARCHIES, RDF.type)
_PHRASES = {
    RDFS.subClassOf: "is a kind of",
    RDF.type: "is an instance of",
    SKOS.broader: "is narrower than",
    OWL.equivalentClass: "is equivalent to",
    OWL.disjointWith: "is disjoint with",
    OWL.sameAs: "is the same as",
}


def title_of(graph: Graph, language: str) -> str:
    iris = sorted(node for node in graph.subjects(RDF.type, OWL.Ontology) if isinstance(node, URIRef))
    if not iris:
        return "Ontology"
    header = Graph()
    header += graph.triples((iris[0], None, None))
    return Labels([header], language).all.get(iris[0], [local_name(iris[0])])[0]


def ontology_data(
    graphs: Sequence[Graph],
    suggestions: Sequence[Suggestion],
    new_entities: set[URIRef],
    citations: Citations,
    language: str,
) -> Json:
    index = index_of(graphs, language)
    entities = _entities(index, new_entities, citations)
    ids = dict(index.ids)
    for s in suggestions:
        for iri, label in ((s.subject, s.subject_label), (s.object, s.object_label)):
            if iri not in ids:
                ids[iri] = len(entities)
                entities.append({"iri": str(iri)})
            entities[ids[iri]]["name"] = writable(label)
    predicates = sorted({*_IN_TREE, *(s.predicate for s in suggestions)})
    positions = {predicate: position for position, predicate in enumerate(predicates)}
    return {
        "columns": COLUMNS,
        "entities": entities,
        "predicates": _predicates(predicates, graphs, index, language),
        "suggestions": [
            [
                ids[s.subject],
                positions[s.predicate],
                shorten(s.predicate, s.subject),
                ids[s.object],
                confidence_cell(s.confidence),
                str(s.status),
                writable(s.evidence),
                str(s.action),
                _cited(citations, s.link),
            ]
            for s in suggestions
        ],
    }


def _entities(index: OntologyIndex, new_entities: set[URIRef], citations: Citations) -> list[Json]:
    if new_entities.issuperset(iri for iri in index.iris if iri != PROV.Activity):
        new_entities = set()  # a mark on every name would say nothing
    entities = []
    for number, iri in enumerate(index.iris):
        optional = {
            "definition": index.definitions[number],
            "synonyms": index.synonyms[number],
            "individual": not index.is_class[number],
            "deprecated": bool(index.is_deprecated[number]),
            "new": iri in new_entities,
            "provenance": iri == PROV.Activity,  # declared only to describe the run
            "citations": _cited(citations, iri),
        }
        present = {key: value for key, value in optional.items() if value}
        entities.append({"iri": str(iri), "name": index.names[number], **present})
    return entities


def _cited(citations: Citations, key: Link | URIRef) -> list[tuple[str, str]]:
    return [(citation.document, citation.sentence) for citation in citations.get(key, ())]


def _predicates(
    predicates: list[URIRef], graphs: Sequence[Graph], index: OntologyIndex, language: str
) -> list[Json]:
    labels = Labels(graphs, language) if set(predicates) - set(_PHRASES) else None
    origins = {
        (link.predicate, index.ids.get(link.subject), index.ids.get(link.object)): _origin(graph, node)
        for graph in graphs
        for (link, _), node in learned_axioms(graph)
    }
    return [
        {
            "phrase": labels[predicate] if labels and predicate not in _PHRASES else _PHRASES[predicate],
            "inTree": predicate in _IN_TREE,
            "symmetric": predicate in SYMMETRIC,
            "links": [
                [subject, target, origins.get((predicate, subject, target), "given")]
                for subject, target in index.stated(predicate).tolist()
            ],
        }
        for predicate in predicates
    ]


def _origin(graph: Graph, node: Node) -> str:
    if (node, OK.fallback, None) in graph:
        return "fallback"
    return "reviewed" if is_reviewed(graph, node) else "learned"


def checks_data(validation: Validation) -> Json:
    return {
        "verdict": str(validation.verdict),
        "consistent": validation.consistent,
        "unfinished": validation.unfinished,
        "unresolvedImports": validation.unresolved_imports,
        "findings": [
            {
                "check": finding.check,
                "message": finding.message,
                "violation": finding.is_violation,
                "inInput": finding.in_input,
                "subject": str(finding.subject or ""),
                "explanation": finding.explanation,
            }
            for finding in validation.findings
        ],
    }


def curve_data(held_out: HeldOut) -> Json:
    """For each threshold from 0.00 to 1.00: how many held-out candidates reach it, and how many are right."""
    confidence = np.round(np.asarray(held_out.confidence, dtype=float), 6)
    correct = np.asarray(held_out.correct, dtype=bool)
    reached = [confidence >= percent / 100 for percent in range(101)]
    return {
        "task": held_out.task,
        "expected": int(held_out.expected),
        "threshold": round(float(held_out.cut), 3),
        "kept": [int(flags.sum()) for flags in reached],
        "right": [int(correct[flags].sum()) for flags in reached],
    }
