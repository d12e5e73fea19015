"""SHACL, through pySHACL: ontokit's shapes and the user's own.

A fault is the input's if the same shape finds it at the same node of the input.
"""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import mode
from typing import NamedTuple

from rdflib import OWL, PROV, RDF, RDFS, SH, SKOS, BNode, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.errors import InputError
from ontokit.files import PathLike, shipped
from ontokit.formats.rdf import imports_of, one_graph, read_ontology
from ontokit.ontology.axioms import annotated_by
from ontokit.ontology.names import local_name, namespace_of
from ontokit.ontology.records import Finding
from ontokit.ontology.vocabulary import ANNOTATION_RELATIONS, OK, is_bookkeeping
from ontokit.validation.overlays import CachedShapes, union_of
from ontokit.validation.reasoning import LabelRenderer
from ontokit.validation.shacl_precompute import FOUND, needs_describing, precompute

Shapes = PathLike | Graph | Iterable[PathLike | Graph]

_TARGETS = (SH.targetClass, SH.targetSubjectsOf, SH.targetObjectsOf, SH.targetNode, SH.target)
_UNDECLARED = ("undeclared-class", "undeclared-property")


class _Result(NamedTuple):
    shape: Node
    focus: Node
    value: Node | None
    constraint: Node | None


def read_shapes(shapes: Shapes) -> list[Graph]:
    """Read and try the user's shapes, each with its imports, so that a fault shows before any long work."""
    graphs = []
    for source in [shapes] if isinstance(shapes, str | os.PathLike | Graph) else shapes:
        graph, path = (
            (one_graph(source), None) if isinstance(source, Graph) else (read_ontology(source), source)
        )
        if (imports := imports_of(graph)).files:
            graph = graph + imports.graph
            graph -= [
                t for t in graph.triples((None, OWL.imports, None)) if str(t[2]) not in imports.unresolved
            ]
        is_class_too = any(
            (n, RDF.type, SH.NodeShape) in graph for n in _subjects(graph, RDFS.Class, OWL.Class)
        )
        if not is_class_too and not any((None, target, None) in graph for target in _TARGETS):
            raise InputError(
                "holds no SHACL shape with a target, so it would check nothing",
                "Give a file of shapes, each with a target such as sh:targetClass.",
                path=path,
            )
        trial = Graph() + graph
        for shape in {*_subjects(graph, SH.NodeShape), *graph.subjects(SH.path)}:
            trial.add((shape, SH.targetNode, FOUND.trial))
        _validate(union_of([]), trial, path)
        graphs.append(graph)
    return graphs


def missing_shapes(own_shapes: Sequence[Graph], checked: Sequence[Graph]) -> list[str]:
    """What the shapes import, but is neither among them, nor the `checked` ontology, nor a W3C vocabulary."""
    wanted = {iri for shapes in own_shapes for iri in shapes.objects(None, OWL.imports)}
    present = [
        iri
        for graph in (*own_shapes, *checked)
        for iri in (*_subjects(graph, OWL.Ontology), *graph.objects(None, OWL.versionIRI))
    ]
    known = {str(iri).rstrip("#/") for iri in (*present, SH, OWL, RDF, RDFS)}
    return sorted(str(iri) for iri in wanted if str(iri).rstrip("#/") not in known)


def check_shapes(
    graph: Graph,
    imports: Graph,
    own_shapes: Sequence[Graph],
    label: LabelRenderer,
    *,
    given: Sequence[Graph] | None,
    imports_are_missing: bool,
) -> tuple[list[Finding], list[str]]:
    """The findings, and why any shapes could not be run. Faults that `given` has too are marked as such."""
    findings: list[Finding] = []
    unfinished = []
    shapes = Graph()
    for file in sorted(shipped("shapes").glob("*.ttl")):
        shapes.parse(file)
    data = _precomputed([graph, imports], label)
    results = {
        result: _in_words(result, report, data, label)
        for result, report in _validate(data, shapes).items()
        if report.is_violation or _is_own(result.focus, graph)
    }
    earlier: Collection[_Result] = ()
    if given is not None and results:
        before = _precomputed([*given, imports], label)
        earlier = _validate(before, _aimed_at(results, shapes, before))
    home = _namespace_unless_owl(graph) if results else None
    for result, finding in results.items():
        is_borrowed = home is not None and namespace_of(str(result.focus)) != home
        if finding.check in _UNDECLARED and (imports_are_missing or is_borrowed):
            elsewhere = "a missing import" if imports_are_missing else "its own vocabulary"
            finding = replace(
                finding, is_violation=False, message=f"{finding.message} ({elsewhere} may do so)"
            )
        findings.append(replace(finding, in_input=result in earlier))

    if own_shapes:
        shapes = sum(own_shapes, Graph())
        try:
            reports = _validate(union_of([graph, imports]), shapes)
            earlier = _validate(union_of([*given, imports]), shapes) if given is not None and reports else ()
            findings += [
                replace(_in_words(result, report, data, label), in_input=result in earlier)
                for result, report in reports.items()
                if not _is_about_a_run(result.focus, graph, _aims(result.shape, shapes))
            ]
        except RecursionError:
            unfinished.append("your shapes follow a path that is too long for pySHACL")
    unique = dict.fromkeys(findings)
    return sorted(unique, key=lambda f: (not f.is_violation, f.check, f.message, str(f.subject))), unfinished


def _namespace_unless_owl(graph: Graph) -> str | None:
    """That of a SKOS or RDFS vocabulary. Only OWL asks a file to declare the terms that it borrows."""
    plain = {node for node in _subjects(graph, SKOS.Concept, RDFS.Class) if isinstance(node, URIRef)}
    owl = [node for node in set(_subjects(graph, OWL.Class)) - plain if node != PROV.Activity]
    if len(plain) <= sum((node, PROV.wasGeneratedBy, None) not in graph for node in owl):
        return None
    return mode(sorted(map(namespace_of, plain)))


def _is_about_a_run(node: Node, graph: Graph, aims: Collection[Node]) -> bool:
    """Whether it is a run, or a term that ontokit only declared.

    A rule for "every class" is not meant for that. `aims` are what a shape's targets name.
    """
    if node in aims or not (str(node).startswith(OK) or (None, OK.software, None) in graph):
        return False
    if (node, OK.software, None) in graph:
        return not any(aim == PROV.Activity or str(aim).startswith(OK) for aim in aims)
    is_term = node == PROV.Activity or (node, RDF.type, OWL.AnnotationProperty) in graph
    is_borrowed = is_bookkeeping(node) or node in ANNOTATION_RELATIONS.values()
    return is_term and is_borrowed and set(graph.predicates(node)) == {RDF.type}


def _is_own(node: Node, graph: Graph) -> bool:
    """Warnings are only for what the user can mend: not for imports, or borrowed terms of description."""
    return needs_describing(node) and not is_bookkeeping(node) and (node, None, None) in graph


def _subjects(graph: Graph, *kinds: URIRef) -> Iterator[Node]:
    return (node for kind in kinds for node in graph.subjects(RDF.type, kind))


def _precomputed(graphs: Sequence[Graph], label: LabelRenderer) -> Graph:
    union = union_of(list({id(graph): graph for graph in graphs}.values()))
    for triple in list(precompute(union, label)):
        union.add(triple)
    return union


def _owners(shape: Node, shapes: Graph) -> list[Node]:
    return [shape, *sorted(shapes.subjects(SH.property, shape), key=str)]


def _aims(shape: Node, shapes: Graph) -> set[Node]:
    owners = _owners(shape, shapes)
    return {aim for owner in owners for target in _TARGETS for aim in shapes.objects(owner, target)}


def _aimed_at(results: Iterable[_Result], shapes: Graph, data: Graph) -> Graph:
    """The shapes, targeting only those nodes of `results` that they would target in `data`."""
    aimed = Graph()
    aimed += (triple for triple in shapes if triple[1] not in _TARGETS)
    for shape, focus, *_ in results:
        patterns = [
            *((focus, RDF.type, kind) for kind in shapes.objects(shape, SH.targetClass)),
            *((focus, predicate, None) for predicate in shapes.objects(shape, SH.targetSubjectsOf)),
        ]
        if any(pattern in data for pattern in patterns):
            aimed.add((shape, SH.targetNode, focus))
    return aimed


def _validate(data: Graph, shapes: Graph, path: PathLike | None = None) -> dict[_Result, Finding]:
    """Each result, with its shape's name, message and severity."""
    from pyshacl import validate

    try:
        # In place, as otherwise the data is copied: what rules add stays in the union.
        _, report, _ = validate(
            data, shacl_graph=CachedShapes(shapes), advanced=True, inplace=True, inference="none"
        )
        if isinstance(report, Exception):
            raise report
    except (RecursionError, MemoryError):
        raise
    except Exception as error:  # pySHACL passes on the errors of the SPARQL parser, of `re`, and others
        problem = str(getattr(error, "message", error)).strip().split("\n")[0]
        raise InputError(
            f"the shapes are not valid SHACL: {problem}", "Mend that shape.", path=path
        ) from error
    results = {}
    for node in report.objects(None, SH.result):
        about = dict(report.predicate_objects(node))
        shape, constraint = about[SH.sourceShape], about.get(SH.sourceConstraintComponent)
        name = next((local_name(one) for one in _owners(shape, shapes) if isinstance(one, URIRef)), "shape")
        message = min(map(str, report.objects(node, SH.resultMessage)), default=f"breaks the shape {name}")
        is_violation = about.get(SH.resultSeverity) not in (SH.Warning, SH.Info)
        result = _Result(shape, about[SH.focusNode], about.get(SH.value), constraint)
        results[result] = Finding(name, message, is_violation)
    return results


def _in_words(result: _Result, finding: Finding, data: Graph, label: LabelRenderer) -> Finding:
    focus = result.focus
    name, message = _spoken(focus, data, label), finding.message
    explanation: tuple[str, ...] = ()
    if not str(result.shape).startswith("https://w3id.org/ontokit/shapes#"):
        name += ":"
    elif finding.check in (*_UNDECLARED, "shared-id", "illegal-punning"):
        name += f" <{focus}>"
    elif finding.check == "cycle":
        explanation = tuple(min(map(str, data.objects(focus, FOUND.cycle))).split("\n"))
    elif finding.check == "duplicate-label":
        name, message = f"{name} <{focus}>", f"{message} <{result.value}>"
    elif message.endswith(":") and result.value is not None:
        message += f" {_spoken(result.value, data, label)}"
    subject = focus if isinstance(focus, URIRef) else data.value(focus, OWL.annotatedSource)
    subject = subject if isinstance(subject, URIRef) else None
    return replace(finding, message=f"{name} {message}", subject=subject, explanation=explanation)


def _spoken(node: Node, data: Graph, label: LabelRenderer) -> str:
    if isinstance(node, Literal):
        return f'"{node}"'
    if axiom := annotated_by(data, node):
        return f"The axiom {' '.join(map(label, axiom.link))}"
    return "An unnamed node" if isinstance(node, BNode) else label(str(node))
