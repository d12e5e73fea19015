"""The reasoner and the shapes together."""

import os
from collections.abc import Sequence

from rdflib import Graph

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.input_marks import holds_only_documents
from ontokit.ontology.records import Validation
from ontokit.progress import say
from ontokit.validation.guarding import Guarded
from ontokit.validation.logical_axioms import LogicalAxioms
from ontokit.validation.reasoners import Reasoners
from ontokit.validation.reasoning import LabelRenderer, Reasoning
from ontokit.validation.shacl import Shapes, check_shapes, read_shapes


def check(
    graph: Graph | PathLike, *, shapes: Shapes = (), timeout: float = 120, language: str = "en"
) -> Validation:
    """Check any ontology, with its imports, by HermiT and by SHACL. The graph is not modified.

    `shapes` are the user's own, run besides ontokit's. The reasoner is ended after `timeout` seconds.
    """
    from ontokit.formats import read
    from ontokit.formats.rdf import imports_of, one_graph

    graph = read(graph) if isinstance(graph, str | os.PathLike) else one_graph(graph)
    if holds_only_documents(graph):
        raise InputError("the input holds documents, not an ontology", "Give an RDF, OWL or OBO file.")
    own_shapes = read_shapes(shapes)
    imports = imports_of(graph)
    label = LabelRenderer([graph, imports.graph], language)
    with Reasoners(timeout) as reasoners:
        say("Checking the shapes")
        findings, unfinished = check_shapes(
            graph, imports.graph, own_shapes, label, given=None, imports_are_missing=bool(imports.unresolved)
        )
        say("Reasoning")
        result = Reasoning(LogicalAxioms([graph, imports.graph]), reasoners, label).validation()
    return Validation(
        result.consistent,
        result.findings + findings,
        result.unfinished + unfinished,
        list(imports.unresolved),
        result.reasoners,
    )


def check_learned(
    output: Graph,
    guarded: Guarded,
    *,
    given: Sequence[Graph],
    imports: Graph | None = None,
    unresolved: Sequence[str] = (),
    shapes: Shapes = (),
    language: str = "en",
) -> Validation:
    """Add the shapes' findings to the guard's verdict, telling the faults of `given` from new ones."""
    imports = Graph() if imports is None else imports
    label = LabelRenderer([output, imports], language)
    findings, unfinished = check_shapes(
        output, imports, read_shapes(shapes), label, given=given, imports_are_missing=bool(unresolved)
    )
    logic = guarded.logic
    return Validation(
        logic.consistent,
        logic.findings + findings,
        logic.unfinished + unfinished,
        list(unresolved),
        logic.reasoners,
    )
