"""A graph as a set of statements that can be compared across files.

Blank nodes have no identity outside one reading of one file, so each is replaced by a digest of all that
hangs below it. Two graphs then differ by plain set difference, in linear time.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from hashlib import blake2b
from typing import NamedTuple

from ontokit.formats.rdf.owl.structure import ENTITIES
from ontokit.formats.rdf.terms import OWL, RDF, RDFS, TYPE, XSD, Memo, Term, TripleSet, literal_parts

ROLES = SOURCE, PROPERTY, TARGET = tuple(
    f"<{OWL}annotated{role}" for role in ("Source", "Property", "Target")
)
BUILT_IN = (f"<{OWL}", f"<{RDFS}", f"<{RDF}", f"<{XSD}")
# OWL's kinds of entity by the type that declares each, in the order in which Protégé writes them.
_ENTITY_ORDER = (
    "AnnotationProperty",
    "Datatype",
    "ObjectProperty",
    "DataProperty",
    "Class",
    "NamedIndividual",
)
ENTITY_KINDS = {ENTITIES[kind]: kind for kind in _ENTITY_ORDER}
_KINDS = {f"<{OWL}Ontology": "Ontology", **ENTITY_KINDS, f"<{RDFS}Class": "Class"}
KIND_ORDER = ["Ontology", *ENTITY_KINDS.values(), ""]


class UnpatchableError(Exception):
    """A change that cannot be made in a file's own text. The message says which."""


class Statement(NamedTuple):
    """A triple or, with a `record`, the `owl:Axiom` node that annotates it.

    A blank node that belongs to no entity, such as a general axiom, has only a `value`.
    """

    subject: Term
    predicate: Term
    value: Term
    record: Term = ""

    @property
    def bare(self) -> "Statement":
        return Statement(*self[:3])

    @property
    def is_declaration(self) -> bool:
        return self.predicate == TYPE and self.value in ENTITY_KINDS and not self.record

    def __str__(self) -> str:
        if not self.subject:
            return "an axiom about no named entity"
        shown = ("[...]" if t[0] == "_" else t + ">" * (t[0] == "<") for t in self[:3])
        return "an annotation of " * bool(self.record) + " ".join(term[:200] for term in shown)


class Statements:
    """The statements of `document`.

    With `as_text`, differences that OBO cannot hold do not count: language tags, and the types of the
    values that annotate an axiom.
    """

    def __init__(self, document: TripleSet, *, as_text: bool = False) -> None:
        self.pairs = document.statements
        self._spell = _as_text if as_text else lambda _, value: value
        self._uses = Counter(
            value
            for pairs in self.pairs.values()
            for link, value in pairs
            if value[0] == "_" and link not in ROLES
        )
        self._types = Memo[Term, list[Term]](
            lambda subject: [value for link, value in document.statements.get(subject, ()) if link == TYPE]
        )
        self._digests: dict[Term, Term] = {}
        cyclic, mentioned = self._digest_blank_nodes()
        # The node that each statement was made from: its value, or its record.
        self.nodes: dict[Statement, Term] = {}
        for subject, pairs in self.pairs.items():
            if subject[0] != "_":
                self.nodes.update(
                    {Statement(subject, link, self._name(value)): value for link, value in pairs}
                )
            elif subject not in mentioned or subject in cyclic:
                self.nodes[self._free_standing(subject)] = subject

    def axioms(self) -> set[Statement]:
        """As OWL counts them: an annotated triple is not also an axiom without its annotations."""
        return self.nodes.keys() - {statement.bare for statement in self.nodes if statement.record}

    def types(self, subject: Term) -> list[Term]:
        return self._types[subject]

    def kind(self, subject: Term) -> str:
        """One of `KIND_ORDER`."""
        types = self.types(subject)
        implied = "NamedIndividual" if any(not each.startswith(BUILT_IN) for each in types) else ""
        return next((kind for declaring, kind in _KINDS.items() if declaring in types), implied)

    def label(self, subject: Term) -> str:
        """On one line, for a comment. Empty if there is none."""
        labels = [value for link, value in self.pairs.get(subject, ()) if link == f"<{RDFS}label"]
        return " ".join(text_of(min(labels)).split()) if labels else ""

    def is_header(self, statement: Statement) -> bool:
        """Whether it says that there is an ontology, or which version of it."""
        types = [statement.value] if statement.subject else self.types(self.nodes[statement])
        return f"<{OWL}Ontology" in types or statement.predicate == f"<{OWL}versionIRI"

    def part(self, statements: Iterable[Statement]) -> TripleSet:
        """The triples behind some of the statements."""
        part: dict[Term, list[tuple[Term, Term]]] = {}
        for statement in statements:
            pending = [self.nodes[statement]]
            if statement.subject and not statement.record:
                part.setdefault(statement.subject, []).append((statement.predicate, pending[0]))
            while pending:
                node = pending.pop()
                if self._uses[node] > 1:
                    raise UnpatchableError(f"{statement} shares a blank node with another axiom")
                if node[0] == "_" and node not in part and node in self.pairs:
                    part[node] = self.pairs[node]
                    pending += [value for _, value in part[node]]
        return TripleSet(part)

    def _name(self, value: Term) -> Term:
        return self._digests.get(value, "_") if value[0] == "_" else self._spell(TARGET, value)

    def _free_standing(self, node: Term) -> Statement:
        record, seen = dict(self.pairs[node]), {node}
        # An annotation of an annotation belongs to the same triple.
        while (source := record.get(SOURCE, "")).startswith("_") and source not in seen:
            record = dict(self.pairs.get(source, ()))
            seen.add(source)
        if source.startswith("<") and PROPERTY in record and TARGET in record:
            return Statement(source, record[PROPERTY], self._name(record[TARGET]), self._digests[node])
        return Statement("", "", self._digests[node])

    def _digest_blank_nodes(self) -> tuple[set[Term], set[Term]]:
        """Work upwards from the leaves. Returns the nodes that lead to a cycle, and those that are values."""
        users, waiting = defaultdict(list), Counter[Term]()
        for subject, pairs in self.pairs.items():
            for _, value in pairs:
                if value[0] == "_" and value in self.pairs:
                    users[value].append(subject)
                    waiting[subject] += 1
        blank = [node for node in self.pairs if node[0] == "_"]
        ready = [node for node in blank if not waiting[node]]
        while ready:
            node = ready.pop()
            self._digests[node] = self._digest(node)
            for user in users.get(node, ()):
                waiting[user] -= 1
                if user[0] == "_" and not waiting[user]:
                    ready.append(user)
        cyclic = {node: self._digest(node) for node in blank if waiting[node]}
        self._digests |= cyclic
        return set(cyclic), set(users)

    def _digest(self, node: Term) -> Term:
        pairs = self.pairs[node]
        lines = {
            f"{link} {self._name(end) if end[0] == '_' else self._spell(link, end)}" for link, end in pairs
        }
        return (
            "_" + blake2b("\0".join(sorted(lines)).encode(errors="surrogatepass"), digest_size=12).hexdigest()
        )


def text_of(value: Term) -> str:
    """A literal's text, or an IRI."""
    return literal_parts(value)[0] if value[0] == '"' else value[1:]


def _as_text(link: Term, value: Term) -> Term:
    suffix = literal_parts(value)[1] if value[0] == '"' else None
    is_string = suffix is not None and (suffix[:1] != "<" or suffix == f"<{XSD}string")
    return f'"{text_of(value)}"' if is_string or not link.startswith((f"<{OWL}", f"<{RDF}")) else value
