"""Labels for blank nodes that depend on what is said about them, never on the ids that they came with."""

from collections import Counter, defaultdict
from collections.abc import Collection
from hashlib import blake2b

from ontokit.formats.rdf.terms import Document, Memo, Term

Edges = dict[Term, list[tuple[str, Term]]]

# Thousands of linked nodes that all look alike would take quadratic time. Past this many rounds
# their ids break the tie, which is still repeatable for a graph that was read from a file.
_MAX_ROUNDS = 200


def label_blank_nodes(document: Document, wanted: Collection[Term]) -> dict[Term, str]:
    """A label comes from the node's own triples, so that a change elsewhere leaves it alone."""
    if not wanted:
        return {}
    edges: Edges = defaultdict(list)
    for subject, pairs in document.statements.items():
        if subject[0] == "_":
            edges[subject] += pairs
        for predicate, value in pairs:
            if value[0] == "_":
                edges[value].append(("^" + predicate, subject))

    def own_colour(node: Term) -> str:
        return _digest(sorted([f"{link} {'_' if end[0] == '_' else end}" for link, end in edges[node]]))

    colours = Memo(own_colour)
    labels = {node: "b" + colours[node][:12] for node in wanted}
    uses = Counter(labels.values())
    tied = {node for node, label in labels.items() if uses[label] > 1}
    copies: Counter[str] = Counter()
    for start in sorted(tied):
        if start in tied:
            component = _component(start, edges)
            members = component & tied
            tied -= members
            refined = _tell_apart({node: colours[node] for node in component}, members, edges)
            # Components that are exactly alike can take their numbers in any order.
            shape = _digest(sorted(refined.values()))
            copies[shape] += 1
            for node in members:
                labels[node] += _digest([shape, str(copies[shape]), refined[node]])[:12]
    return labels


def _digest(parts: list[str]) -> str:
    return blake2b("\0".join(parts).encode(), digest_size=12).hexdigest()


def _component(start: Term, edges: Edges) -> set[Term]:
    found, pending = {start}, [start]
    while pending:
        for _, end in edges[pending.pop()]:
            if end[0] == "_" and end not in found:
                found.add(end)
                pending.append(end)
    return found


def _tell_apart(colours: dict[Term, str], members: set[Term], edges: Edges) -> dict[Term, str]:
    """Colour refinement: mix in the neighbours' colours until `members` all differ."""
    for _ in range(_MAX_ROUNDS):
        before = len(set(colours.values()))
        colours = {
            node: _digest(
                [colour, *sorted([link + colours[end] for link, end in edges[node] if end[0] == "_"])]
            )
            for node, colour in colours.items()
        }
        if len(set(colours.values())) == before:
            uses = Counter(colours[node] for node in members)
            alike = [(colours[node], node) for node in members if uses[colours[node]] > 1]
            if not alike:
                return colours
            # Nothing around them tells these apart, so it does not matter which is singled out.
            colours[min(alike)[1]] += "!"
    return {node: colour + node for node, colour in colours.items()}
