"""Write the chosen axioms into the ontology, each with its confidence, its method and its run."""

from collections.abc import Mapping, Sequence

from rdflib import PROV, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.axioms import Link, add_axiom, add_proposal, annotated_axioms, confidence_literal
from ontokit.ontology.citations import cite
from ontokit.ontology.records import Citation, Status
from ontokit.ontology.vocabulary import OK
from ontokit.pipeline.declaring import may_annotate
from ontokit.pipeline.material import Material
from ontokit.pipeline.selection import Answers


def assert_answers(
    material: Material, answers: Sequence[Answers], run: URIRef, citations: Mapping[Link, Citation]
) -> None:
    origin = [(PROV.wasGeneratedBy, run)] if may_annotate(material.graphs, PROV.wasGeneratedBy) else []
    if origin and material.host is not None and material.adopter.new:
        # Tells the new names from the ontology's own, also for a later review.
        for entity in material.new_entities:
            material.graph.add((entity, PROV.wasGeneratedBy, run))
    proposed_before = {
        axiom.link._replace(predicate=graph.value(node, OK.predicate))  # type: ignore[arg-type]
        for graph in material.graphs
        for axiom, node in annotated_axioms(graph, OK.predicate)
    }
    confidence = OK.confidence
    for found in answers:
        method = (OK.method, Literal(found.ranking.method))
        for row, status in found.statuses.items():
            axiom = found.axioms[row]
            notes: list[tuple[URIRef, Node]] = [
                (confidence, confidence_literal(found.confidence[row])),
                method,
            ]
            notes += [*origin, *(cite(citations[axiom.link]) if axiom.link in citations else ())]
            if status is Status.ADDED:
                add_axiom(material.graph, axiom, notes)
            elif status is Status.PROPOSED and axiom.link not in proposed_before:
                add_proposal(material.graph, axiom.link, notes)
