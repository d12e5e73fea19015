"""Axioms between named entities, as plain strings: the bulk of any ontology, and all that is ever learned."""

import sys
from collections.abc import Callable, Container
from typing import NamedTuple

from rdflib import OWL, RDF, RDFS, SKOS

from ontokit.ontology.axioms import Axiom, Form

# One IRI can name a class, an individual and a SKOS concept, which logic keeps apart.
INDIVIDUAL = "@"
CONCEPT = "~"


class Fact(NamedTuple):
    kind: str  # a key of _WORDING
    subject: str
    object: str
    relation: str = ""

    def text(self, label: Callable[[str], str]) -> str:
        """As Protégé would show it."""
        relation = label(self.relation) if self.relation else ""
        return _WORDING[self.kind].format(label(self.subject), label(self.object), relation)


_WORDING = {
    "sub": "{0} SubClassOf {1}",
    "equivalent": "{0} EquivalentTo {1}",
    "disjoint": "{0} DisjointWith {1}",
    "some": "{0} SubClassOf {2} some {1}",
    "value": "{0} SubClassOf {2} value {1}",
    "type": "{0} Type {1}",
    "member-some": "{0} Type {2} some {1}",
    "related": "{0} {2} {1}",
    "same": "{0} SameAs {1}",
    "different": "{0} DifferentFrom {1}",
    # The reasoner never sees these three.
    "broader": "{0} broader {1}",
    "defined": "{0} SubClassOf {1} (by its definition)",
    "inferred": "{0} is inferred to fall under {1}",
}
SYMMETRIC = frozenset({"equivalent", "disjoint", "same", "different"})
NEGATIVE = frozenset({"disjoint", "different"})

# The kind of fact, and the marks on its subject and object.
_BY_PREDICATE = {
    RDFS.subClassOf: ("sub", "", ""),
    OWL.equivalentClass: ("equivalent", "", ""),
    OWL.disjointWith: ("disjoint", "", ""),
    RDF.type: ("type", INDIVIDUAL, ""),
    OWL.sameAs: ("same", INDIVIDUAL, INDIVIDUAL),
    OWL.differentFrom: ("different", INDIVIDUAL, INDIVIDUAL),
    SKOS.broader: ("broader", CONCEPT, CONCEPT),
}
_BY_FORM = {
    Form.SOME: ("some", "", ""),
    Form.VALUE: ("value", "", INDIVIDUAL),
    Form.MEMBER_SOME: ("member-some", INDIVIDUAL, ""),
    Form.PLAIN: ("related", INDIVIDUAL, INDIVIDUAL),
}


def fact_of(axiom: Axiom, constrained: Container[str]) -> Fact | None:
    """None if it has no consequences: an annotation, or a value of a property that is not `constrained`."""
    subject, predicate, target = axiom.link
    relation = ""
    if axiom.form is Form.PLAIN and predicate in _BY_PREDICATE:
        kind, subject_mark, object_mark = _BY_PREDICATE[predicate]
    else:
        kind, subject_mark, object_mark = _BY_FORM[axiom.form]
        relation = sys.intern(str(predicate))
        if object_mark and relation not in constrained:
            return None
    first, second = sys.intern(f"{subject_mark}{subject}"), sys.intern(f"{object_mark}{target}")
    if kind in SYMMETRIC and second < first:
        first, second = second, first
    return Fact(kind, first, second, relation)


def is_individual(name: str) -> bool:
    return name.startswith(INDIVIDUAL)


def iri_of(name: str) -> str:
    return name[1:] if name.startswith((INDIVIDUAL, CONCEPT)) else name
