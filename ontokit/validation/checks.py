"""The two checks together: the reasoners for logic, and the SHACL shapes for what logic lets pass."""

import os
from collections.abc import Sequence

from rdflib import Graph

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.list_graph import holds_only_documents
from ontokit.ontology.records import Validation
from ontokit.progress import say
from ontokit.validation.guarding import Guarded
from ontokit.validation.logical_axioms import LogicalAxioms
from ontokit.validation.reasoners import Reasoners
from ontokit.validation.reasoning import LabelRenderer, Reasoning
from ontokit.validation.shacl import Shapes, check_shapes, missing_shapes, read_shapes


def check(
    graph: Graph | PathLike, *, shapes: Shapes = (), timeout: float = 120, language: str = "en"
) -> Validation:
    """Check any ontology, with its imports, by the reasoners and by SHACL. The graph is not modified.

    Args:
        graph: An ontology, or the path of its file.
        shapes: Your own SHACL shapes, as files or graphs, to run besides ontokit's.
        timeout: Seconds after which reasoning is ended, and the verdict is "unchecked".
        language: The language of the labels in the findings.

    Returns:
        The verdict ("passed", "failed" or "unchecked"), and the findings.

    Raises:
        InputError: A file cannot be read or holds no ontology, or the shapes are not valid SHACL.

    >>> zoo = Graph().parse(format="turtle", data='''
    ...     @prefix : <https://example.org/zoo#> .
    ...     @prefix owl: <http://www.w3.org/2002/07/owl#> .
    ...     @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
    ...     :Animal a owl:Class ; owl:disjointWith :Plant .
    ...     :Plant a owl:Class .
    ...     :Coral a owl:Class ; rdfs:subClassOf :Animal, :Plant .''')
    >>> validation = check(zoo)
    >>> print(validation.verdict, validation.findings[0].message, sep=": ")
    failed: 'Coral' is unsatisfiable
    >>> sorted(validation.findings[0].explanation)[0]
    "'Animal' DisjointWith 'Plant'"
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
        [*imports.unresolved, *missing_shapes(own_shapes, [graph, imports.graph])],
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
    label, own_shapes = LabelRenderer([output, imports], language), read_shapes(shapes)
    findings, unfinished = check_shapes(
        output, imports, own_shapes, label, given=given, imports_are_missing=bool(unresolved)
    )
    logic = guarded.logic
    return Validation(
        logic.consistent,
        logic.findings + findings,
        logic.unfinished + unfinished,
        [*unresolved, *missing_shapes(own_shapes, [output, imports])],
        logic.reasoners,
    )
