"""What the summary says of the given names: those that the ontology had, and those that may be slips."""

import difflib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from ontokit.formats.dataset import Dataset, Details, Entity
from ontokit.formats.resolving import Target
from ontokit.formats.to_graph import ImportedRows
from ontokit.ontology.lookup import Match
from ontokit.ontology.names import Kind, folded
from ontokit.pipeline.scope import Scope

MOST_NAMED = 5
_MOST_MATCHES = 20
_NEAR_MATCH = 0.85  # the share of their letters that two names must have in common

Rows = Sequence[tuple[Dataset, ImportedRows]]


def first_few(names: list[str]) -> str:
    more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
    return "; ".join(names[:MOST_NAMED]) + more


def matched_names(main: Rows) -> list[Match]:
    """The names with a row of their own that the ontology had. A parent is expected to be there."""
    found = {
        rows.matches[entity].name: rows.matches[entity]
        for dataset, rows in main
        for entity in sorted(dataset.subjects() & rows.matches.keys() - rows.train_only)
        if not dataset.details.get(entity, Details()).is_reference
    }
    return [match for _, match in sorted(found.items())]


def remarks_on_input(
    main: Rows, target: Target, scope: Scope, other_modules: list[Path], language: str
) -> Iterator[str]:
    tags = target.conventions.tags
    usable = tags[""] + tags[language.lower().split("-")[0]]
    if tags and (most := max(sorted(tags), key=tags.__getitem__)) and tags[most] > 2 * usable:
        yield f"Note: most labels are not in {language}, so IRIs stood in for them. Try --language {most}."
    # With --train, INPUT's names are expected among the examples.
    yield from _already_there(
        [m for m in scope.matches if m.entity in scope.extended or m.entity in scope.own]
    )

    if kept := sorted({target.lookup.labels[iri] for _, rows in main for iri in rows.overruled}):
        yield f"Kept the ontology's own definition or namespace, not the row's: {first_few(kept)}"
    subjects = set().union(*(dataset.subjects() for dataset, _ in main))
    parents = set().union(*(dataset.parents() - rows.train_only for dataset, rows in main)) - subjects
    in_columns = set().union(*(rows.in_columns for _, rows in main)) - subjects - parents
    for role, entities in (("as a parent or a type", parents), ("in a relation's column", in_columns)):
        # A new class that has no row of its own is how a misspelling shows.
        if scope.grows and (unknown := sorted(entities & target.new.keys())):
            yield f"Named {role}, but new to the ontology: {first_few(_with_near_matches(unknown, target))}"
    matches = (match for _, rows in main for entity, match in rows.matches.items() if entity in parents)
    if deprecated := sorted({match.label for match in matches if match.is_deprecated}):
        yield f"Named as a parent or a type, but deprecated: {first_few(deprecated)}"
    if scope.extended and (twins := _spelled_alike(target)):
        yield f"Spelled alike, but kept apart: {first_few(twins)}"
    if other_modules and target.new:
        files = first_few([file.name for file in other_modules])
        yield f"Not imported yet, but their ids were left to their names: {files}"


def _already_there(matches: list[Match]) -> Iterator[str]:
    for match in matches[:_MOST_MATCHES]:
        role = f", as {match.label}" if match.by == "label" else f", the {match.by} of {match.label}"
        role = "" if match.label == match.name else role
        others = "".join(f"; <{iri}> has that name too" for iri in match.namesakes[:MOST_NAMED])
        state = ", which is deprecated" if match.is_deprecated else ""
        yield f"Already in the ontology: {match.name}{role} <{match.entity}>{state}{others}"
    if len(matches) > _MOST_MATCHES:
        yield f"Already in the ontology too: {'; '.join(match.name for match in matches[_MOST_MATCHES:])}"


def _spelled_alike(target: Target) -> list[str]:
    """New names that would have counted as one, had the ontology held either."""
    groups = defaultdict(list)
    for kind, name in target.new:
        groups[kind, folded(name)].append(name)
    return [" / ".join(names) for names in groups.values() if len(names) > 1]


def _with_near_matches(unknown: list[Entity], target: Target) -> list[str]:
    """Only the few that are shown are compared with every class, which keeps the work linear."""
    lookup, names = target.lookup, [name for _, name in unknown]
    classes = {lookup.labels[iri] for iri, kind in lookup.kinds.items() if kind is Kind.CLASS}
    classes |= {name for kind, name in target.new if kind is Kind.CLASS}.difference(names)
    by_spelling = {folded(name).lower(): name for name in sorted(classes)}

    def hinted(name: str) -> str:
        near = difflib.get_close_matches(folded(name).lower(), by_spelling, 1, _NEAR_MATCH)
        return f"{name} (did you mean {by_spelling[near[0]]}?)" if near else name

    return [*map(hinted, names[:MOST_NAMED]), *names[MOST_NAMED:]]
