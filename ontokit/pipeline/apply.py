"""Applies a curator's decisions, so that not even an accepted link can make the ontology incoherent.

`decide` turns decisions into guarded changes, for `learn` and for `apply`. `apply` is the whole job for an
ontology that needs no more learning: read, decide, check, and patch the file.
"""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rdflib import Graph, URIRef

from ontokit.errors import InputError
from ontokit.files import InputFiles, PathLike, is_same_file, require_writable
from ontokit.formats import rdf
from ontokit.formats.writing import imported_files
from ontokit.ontology.axioms import Axiom, fallback_links
from ontokit.ontology.changes import ChangeSet
from ontokit.ontology.conventions import with_usual_links
from ontokit.ontology.labels import main_language
from ontokit.ontology.ontology import Ontology
from ontokit.ontology.records import Decision, Status, Suggestion, Validation, Verdict
from ontokit.progress import say
from ontokit.review import (
    Review,
    read_decisions,
    read_suggestions,
    rejected_links,
    review_decisions,
    suggestions_in,
    write_kgcl,
)
from ontokit.settings import Settings
from ontokit.validation import Candidate, Guarded, check_learned, guard, read_shapes


@dataclass(frozen=True, eq=False)
class Applied:
    """What `apply` returns."""

    graph: Graph  # the ontology after the decisions
    changes: ChangeSet
    validation: Validation
    summary: list[str]


def apply(
    ontology: Graph | PathLike,
    decisions: PathLike | Iterable[Decision],
    output: PathLike | None = None,
    *,
    kgcl: PathLike | None = None,
    shapes: Graph | PathLike | Sequence[Graph | PathLike] = (),
    language: str | None = None,
    reasoner_timeout: float = Settings.reasoner_timeout,
) -> Applied:
    """Apply a curator's decisions to an ontology, and check the result. Nothing is trained.

    An accepted link that clashes with other axioms is withheld, and the summary says why. If the result
    fails a check, the ontology's own file is not replaced.

    Args:
        ontology: A file, which is changed in place unless `output` is given; or a graph, which never is.
        decisions: A filled-in suggestions table, or `Decision`s.
        output: Where to write the result instead.
        kgcl: Where to write the changes as KGCL commands.
        shapes: Your own SHACL shapes.
        language: Of the labels in the decisions. By default the ontology's.
        reasoner_timeout: Seconds after which the logic is called unchecked.

    Raises:
        InputError: A file cannot be read, or a decision names no entity of the ontology for certain.
        OutputError: A file cannot be written or patched. Then none is.

    Example:
        >>> rows = ["subject_label,predicate,object_label,decision", "sampler,is a,synthesizer,accept"]
        >>> _ = Path("decisions.csv").write_text("\\n".join(rows))
        >>> apply("ontologies/instruments.ttl", "decisions.csv", "reviewed.ttl").summary
        ['Decisions: 1 accepted, 0 rejected.', 'Wrote reviewed.ttl']
    """
    source = Path(ontology) if isinstance(ontology, str | os.PathLike) else None
    output = source if output is None else output
    shapes = [shapes] if isinstance(shapes, Graph | str | os.PathLike) else list(shapes)
    inputs = InputFiles(main=[source], decisions=[decisions], shapes=shapes)
    outputs = [path for path in (output, kgcl) if path is not None]
    in_place = [output] if source and output and is_same_file(output, source) else []
    given = _ontology(ontology)
    inputs.add("imports", [*given.import_files, *imported_files(inputs["shapes"])])
    inputs.require_safe(*outputs, in_place=in_place)
    for path in outputs:
        require_writable(path)
    if output is not None:
        rdf.require_writable_as(given.graph, output, source)
    own_shapes = read_shapes(shapes)
    settings = Settings(language=language or main_language([given.graph]), reasoner_timeout=reasoner_timeout)

    say("Checking the logic")
    review, guarded = decide(given, decisions_from(decisions), settings, original=given.graphs)
    changed = given.apply(review.changes)
    validation = check_learned(
        changed.graph,
        guarded or _guarded(changed, [], settings, given.graphs),
        given=given.graphs,
        imports=given.imports,
        unresolved=given.unresolved,
        shapes=own_shapes,
        language=settings.language,
    )

    summary = [review.summary, *review.notes]
    if in_place and validation.verdict is Verdict.FAILED:
        summary.append("The result fails a check, so nothing was written. To look at it, name an output.")
        return Applied(changed.graph, review.changes, validation, summary)
    if in_place and not review.changes:
        summary.append(f"{source} needs no change")
        output = None
    with inputs.writing(*outputs, in_place=in_place):
        if output is not None:
            summary += rdf.write_ontology(changed.graph, output, source)
        if kgcl is not None:
            summary += write_kgcl(
                kgcl, changed.graph, review.changes, imports=[given.imports], language=settings.language
            )
    if written := [str(path) for path in (output, kgcl) if path is not None]:
        summary.append("Wrote " + ", ".join(written))
    return Applied(changed.graph, review.changes, validation, summary)


def decisions_from(decisions: PathLike | Iterable[Decision]) -> list[Decision]:
    if isinstance(decisions, str | os.PathLike):
        return read_decisions(decisions)
    found = list(decisions)
    if not all(isinstance(decision, Decision) for decision in found):
        raise InputError("decisions holds something else", "Give each as Decision(suggestion, accepted).")
    return found


def _ontology(source: Graph | PathLike) -> Ontology:
    if isinstance(source, str | os.PathLike):
        return rdf.load_ontology(source)
    graph = rdf.one_graph(source)
    imports = rdf.imports_of(graph)
    return Ontology(
        graph, imports.graph, import_files=tuple(imports.files), unresolved=tuple(imports.unresolved)
    )


def decide(
    ontology: Ontology,
    decisions: Sequence[Decision],
    settings: Settings,
    *,
    new_entities: Collection[URIRef] = (),
    original: Sequence[Graph] | None = None,
) -> tuple[Review, Guarded | None]:
    """Also return the guard's verdict on the changed ontology, if any link had to be guarded.

    `new_entities` are all that this run minted, relations too. Only the faults of `original` are the input's.
    """
    confidence = {decision.suggestion.link: decision.suggestion.confidence for decision in decisions}
    verdicts = []

    def withheld(removals: ChangeSet, axioms: list[Axiom]) -> dict[Axiom, str]:
        questions = [[Candidate(axiom, confidence.get(axiom.link, 1.0))] for axiom in axioms]
        rest = ontology.apply(removals) if removals.removed else ontology
        verdicts.append(_guarded(rest, questions, settings, original))
        return {axiom: str(clash) for axiom, clash in verdicts[0].withheld.items()}

    review = review_decisions(
        ontology.graph,
        decisions,
        imports=[ontology.imports],
        language=settings.language,
        new_entities=new_entities,
        guard=withheld,
    )
    changes = with_usual_links(review.changes, ontology.graphs)
    return replace(review, changes=changes), next(iter(verdicts), None)


def still_open(ontology: Ontology, decisions_file: PathLike | None, language: str) -> list[Suggestion]:
    """What is left to review of a finished run, once its decisions are applied."""
    if decisions_file is None:
        return suggestions_in(ontology.graph, imports=[ontology.imports], language=language)
    rejected, fallbacks = rejected_links(ontology.graph), fallback_links(ontology.graph)
    return [
        row
        for row in read_suggestions(decisions_file)
        if row.link not in rejected and (row.status != Status.FALLBACK or row.link in fallbacks)
    ]


def _guarded(
    ontology: Ontology, questions: list[list[Candidate]], settings: Settings, original: Sequence[Graph] | None
) -> Guarded:
    timeout, language = settings.reasoner_timeout, settings.language
    return guard(ontology.graphs, questions, original=original, timeout=timeout, language=language)
