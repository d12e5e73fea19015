"""What goes where in a file: Protégé's sections, each entity with its axioms, blank nodes nested.

A blank node that cannot be nested is labelled by what is said about it, never by the id that it came with,
so that the same graph gives the same bytes.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from hashlib import blake2b

from ontokit.formats.rdf.terms import FIRST, NIL, OWL, RDF, RDFS, REST, TYPE, Memo, Term, TripleSet

_SKOS = "http://www.w3.org/2004/02/skos/core#"
# In order of precedence, with the title of their section.
KINDS = {
    f"<{OWL}Ontology": "",
    f"<{OWL}AnnotationProperty": "Annotation properties",
    f"<{RDFS}Datatype": "Datatypes",
    f"<{OWL}ObjectProperty": "Object properties",
    f"<{OWL}DatatypeProperty": "Data properties",
    f"<{RDF}Property": "Properties",
    f"<{OWL}Class": "Classes",
    f"<{RDFS}Class": "Classes",
    f"<{_SKOS}Concept": "Concepts",
    f"<{OWL}NamedIndividual": "Individuals",
}
_OTHERS, _GENERAL = "Other resources", "General axioms"
_SECTIONS = [*dict.fromkeys(KINDS.values()), _OTHERS, _GENERAL]
HEADER = (TYPE, f"<{OWL}Ontology")
_PRECEDENCE = {kind: place for place, kind in enumerate(KINDS)}
_SOURCE = f"<{OWL}annotatedSource"

# Logic first, then annotations by IRI.
_LEADING = [
    TYPE,
    *(f"<{OWL}{name}" for name in ("versionIRI", "imports", "annotatedSource", "annotatedProperty")),
    *(f"<{OWL}{name}" for name in ("annotatedTarget", "onProperty", "equivalentClass")),
    *(f"<{RDFS}{name}" for name in ("subClassOf", "subPropertyOf", "domain", "range")),
]
# Deeper blank nodes are written apart, which keeps files within every parser's nesting limit.
_MAX_DEPTH = 24
# Thousands of linked nodes that all look alike would take quadratic time. Past this many rounds
# their ids break the tie, which is still repeatable for a graph that was read from a file.
_MAX_ROUNDS = 200

Edges = dict[Term, list[tuple[str, Term]]]


def _predicate_order(predicate: Term) -> str:
    if predicate in _LEADING:
        return f"{_LEADING.index(predicate):02}"
    return ("a" if predicate.startswith(OWL, 1) else "b") + predicate


def headers_in_order(statements: dict[Term, list[tuple[Term, Term]]], headers: list[Term]) -> list[Term]:
    """The OWL API takes the first header for the file's own, so those that are referred to go last."""
    cited = {value for header in headers for _, value in statements[header] if value != header}
    return sorted(headers, key=lambda header: (header in cited, header))


class Layout:
    def __init__(self, document: TripleSet, *, literals_in_lists: bool = True) -> None:
        self.statements = document.statements
        self.order = Memo(_predicate_order)
        self._mentions = Counter(
            value for pairs in self.statements.values() for _, value in pairs if value[0] == "_"
        )
        self._cells = self._list_cells(literals_in_lists)
        # The blank nodes that cannot be nested where they are used.
        self.labels = label_blank_nodes(document, self._written_apart())

    def members(self, node: Term) -> list[Term] | None:
        """The members of a list that can be written in brackets; None for anything else."""
        if node not in self._cells:
            return None
        members = []
        while node != NIL:
            member, node = self._cells[node]
            members.append(member)
        return members

    def stands_apart(self, node: Term) -> bool:
        """Whether it is a blank node that is not written within another's description."""
        return node[0] == "_" and (node in self.labels or node not in self._mentions)

    def sections(self, render: Callable[[Term], str]) -> Iterator[tuple[str, Iterator[str]]]:
        """Each section's title and blocks. Blank nodes are ordered by their text, having no name."""
        entities: dict[str, list[Term]] = defaultdict(list)
        attached: dict[Term, list[Term]] = defaultdict(list)
        owners = self._owners()
        for subject, pairs in self.statements.items():
            if subject[0] == "<":
                kinds = [value for predicate, value in pairs if predicate == TYPE and value in KINDS]
                entities[KINDS[min(kinds, key=_PRECEDENCE.__getitem__)] if kinds else _OTHERS].append(subject)
            elif self.stands_apart(subject):
                attached[owners.get(subject, _GENERAL)].append(subject)

        for names in entities.values():
            names.sort()
        if "" in entities:
            entities[""] = headers_in_order(self.statements, entities[""])

        def blocks(title: str) -> Iterator[str]:
            yield from sorted(map(render, attached.get(title, ())))
            for entity in entities[title]:
                yield render(entity)
                if entity in attached:
                    yield from sorted(map(render, attached[entity]))

        return ((title, blocks(title)) for title in _SECTIONS if title in entities or title in attached)

    def _owners(self) -> dict[Term, Term]:
        """The entity after which, or the section in which, a free-standing blank node is written."""
        owners: dict[Term, Term] = {}
        for subject, pairs in self.statements.items():
            for predicate, value in pairs:
                if subject[0] == "<":
                    if value in self.labels:
                        owners[value] = min(subject, owners.get(value, subject))
                elif predicate == _SOURCE and value[0] == "<" and value in self.statements:
                    owners[subject] = min(value, owners.get(subject, value))
                elif (predicate, value) == HEADER:
                    owners[subject] = ""
        return owners

    def _list_cells(self, literals: bool) -> dict[Term, tuple[Term, Term]]:
        """(member, rest) for each cell of a well-formed list, found from the lists' ends."""
        before: dict[Term, list[tuple[Term, Term]]] = defaultdict(list)
        for node, count in self._mentions.items():
            pairs = self.statements.get(node, ())
            if count == 1 and len(pairs) == 2 and (cell := dict(pairs)).keys() == {FIRST, REST}:
                before[cell[REST]].append((node, cell[FIRST]))
        candidates = {node for cells in before.values() for node, _ in cells}
        cells, pending = {}, [NIL]
        while pending:
            rest = pending.pop()
            for node, member in before.get(rest, ()):
                # Only Turtle has brackets for a list within a list.
                if member not in candidates and (literals or member[0] != '"'):
                    cells[node] = (member, rest)
                    pending.append(node)
        return cells

    def _written_apart(self) -> set[Term]:
        apart = {node for node, count in self._mentions.items() if count > 1}
        unplaced = set(self._mentions) - apart

        def place(roots: list[Term]) -> None:
            pending = [(root, 0) for root in roots]
            while pending:
                node, depth = pending.pop()
                for predicate, value in self.statements.get(node, ()):
                    if value in unplaced:
                        unplaced.remove(value)
                        if value in self._cells:
                            pending.append((value, depth + (predicate != REST or node not in self._cells)))
                        elif depth < _MAX_DEPTH:
                            pending.append((value, depth + 1))
                        else:
                            apart.add(value)
                            pending.append((value, 0))

        place([subject for subject in self.statements if subject not in unplaced])
        # What no root leads to hangs on a cycle.
        for node in unplaced:
            self._cells.pop(node, None)
        return apart | unplaced


def label_blank_nodes(document: TripleSet, wanted: Collection[Term]) -> dict[Term, str]:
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
