"""From a run's changes to its result: settle the new entities, declare what is used, apply, and check.

A new entity's id and namespace can depend on its parent, so they are settled only once that is learned.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rdflib import RDF, Graph, URIRef
from rdflib.term import Node

from ontokit.formats.rdf import carry_over
from ontokit.ontology.changes import Change, ChangeSet
from ontokit.ontology.conventions import with_usual_links
from ontokit.ontology.curies import bind_prefixes
from ontokit.ontology.declarations import declarations_for, without_punning
from ontokit.ontology.names import Kind
from ontokit.ontology.records import Suggestion
from ontokit.ontology.vocabulary import OK, is_bookkeeping, new_graph
from ontokit.pipeline.inputs import Inputs
from ontokit.pipeline.merge import Merged
from ontokit.pipeline.provenance import entities_of_earlier_runs
from ontokit.pipeline.result import Result
from ontokit.settings import Settings
from ontokit.validation import Guarded, check_learned


def finish(
    merged: Merged,
    later: ChangeSet,
    guarded: Guarded,
    inputs: Inputs,
    settings: Settings,
    make_suggestions: Callable[[], list[Suggestion]] = list,
    **fields: Any,
) -> Result:
    """`later` are the changes since the merge, and `fields` the other fields of the result."""
    changes, moved = _settle_new_entities(merged.changes + later, merged, settings.creator)
    changes = with_usual_links(changes, merged.original.graphs)
    changes = without_punning(changes, merged.baseline if merged.scope.grows else _given(inputs))
    changes += ChangeSet.of([Change.of(declarations_for(changes.added, merged.ontology.graphs))])
    changes = changes.against(merged.original.graph)
    ontology = merged.original.apply(changes)
    # So that `check` and `learn` find the imports of the result's graph too.
    prefixes = list(ontology.graph.namespaces())
    for given in inputs.ontologies:
        carry_over(given.graph, ontology.graph)
    bind_prefixes(ontology.graph, prefixes)

    validation = check_learned(
        ontology.graph,
        guarded,
        given=merged.baseline,
        imports=ontology.imports,
        unresolved=ontology.unresolved,
        shapes=inputs.shapes,
        language=settings.language,
    )
    minted = {moved.get(iri, iri): kind for iri, kind in merged.scope.new.items()}
    named = [iri for iri, kind in minted.items() if kind is not Kind.RELATION]
    return Result(
        original=merged.original,
        changes=changes,
        ontology=ontology,
        validation=validation,
        settings=settings,
        matches=list(merged.scope.matches),
        new_entities=named if minted else entities_of_earlier_runs(ontology.graph),
        minted=list(minted),
        module=merged.module,
        make_suggestions=lambda: [_renamed(row, moved) for row in make_suggestions()],
        **fields,
    )


def _given(inputs: Inputs) -> list[Graph]:
    return [graph for ontology in inputs.ontologies for graph in ontology.graphs]


def _settle_new_entities(
    changes: ChangeSet, merged: Merged, creator: str | None
) -> tuple[ChangeSet, dict[URIRef, URIRef]]:
    """Move new ids to their parents' branches, and stamp them. Also return the IRIs that moved."""
    parents = _parents(changes, merged)
    moved = merged.minter.follow_branches(parents)
    if moved:
        rename: Callable[[Any], Any] = lambda node: moved.get(node, node)  # noqa: E731
        changes = changes.rewritten(lambda triple: (rename(triple[0]), triple[1], rename(triple[2])))
        parents = {rename(iri): list(map(rename, above)) for iri, above in parents.items()}
    # Only what the new entities and their parents say of themselves matters to the stamps.
    nearby = new_graph()
    nearby += (triple for triple in changes.added if triple[0] in parents)
    for parent in {parent for above in parents.values() for parent in above}.difference(parents):
        nearby += merged.ontology.graph.triples((parent, None, None))
    return changes + ChangeSet.of([Change.of(merged.conventions.stamp(parents, creator, nearby))]), moved


def _parents(changes: ChangeSet, merged: Merged) -> dict[URIRef, list[URIRef]]:
    """Each new entity's parents or types: the given ones, then the learned ones, else the proposed ones."""
    upward = (merged.scope.hierarchy, RDF.type)
    asserted: dict[Any, list[URIRef]] = {
        iri: [] for iri, kind in merged.scope.new.items() if kind is not Kind.RELATION
    }
    proposed: dict[Node, list[URIRef]] = {}
    for subject, predicate, value in changes.added:
        if (
            subject in asserted
            and predicate in upward
            and isinstance(value, URIRef)
            and not is_bookkeeping(value)
        ):
            asserted[subject].append(value)
    for change in (change for change in changes if change.added and change.added[0][1] == OK.proposedLink):
        subject, _, value = change.added[0]
        if isinstance(value, URIRef) and any(p == OK.predicate and o in upward for _, p, o in change.added):
            proposed.setdefault(subject, []).append(value)
    return {iri: above or proposed.get(iri, []) for iri, above in asserted.items()}


def _renamed(row: Suggestion, moved: dict[URIRef, URIRef]) -> Suggestion:
    if row.subject in moved or row.object in moved:
        return replace(
            row, subject=moved.get(row.subject, row.subject), object=moved.get(row.object, row.object)
        )
    return row
