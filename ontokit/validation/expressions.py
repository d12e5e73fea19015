"""OWL 2 axioms and their parts as nested tuples, and how they read in Manchester syntax.

A tuple is a constructor of the functional syntax and its operands, such as
`("SubClassOf", cow, ("ObjectSomeValuesFrom", eats, plant))`. A name is its IRI, as a plain string.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from rdflib import OWL, XSD

from ontokit.ontology.names import local_name

# One IRI can name a class, an individual and a SKOS concept, which logic keeps apart.
INDIVIDUAL = "@"
CONCEPT = "~"
ANONYMOUS = "anonymous:"
THING, NOTHING = str(OWL.Thing), str(OWL.Nothing)

Expression = Any  # a tuple, a name, a count, or one of the classes below


@dataclass(frozen=True)
class Value:
    """A literal."""

    text: str
    datatype: str = ""
    language: str = ""


@dataclass(frozen=True)
class Keyword:
    """A facet, a variable or a built-in of SWRL: it has an IRI, but is no entity."""

    iri: str


@dataclass(frozen=True)
class Unreadable:
    """Triples that stand where a class, a datatype or an axiom must, but are none."""

    parts: tuple[Expression, ...]
    node: str = ""  # keeps apart two that look alike


def walk(expression: Expression) -> Iterator[Expression]:
    """It, and everything in it."""
    waiting = [expression]
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, tuple):
            waiting += part[1:]


def names_in(expression: Expression) -> list[str]:
    return sorted({part for part in walk(expression) if isinstance(part, str)})


def rewritten(expression: Expression, rule: Callable[[Expression], Expression]) -> Expression:
    """With `rule` applied to every part, the innermost first."""
    if isinstance(expression, tuple):
        expression = (expression[0], *(rewritten(part, rule) for part in expression[1:]))
    return rule(expression)


def is_individual(name: str) -> bool:
    return name.startswith(INDIVIDUAL)


def iri_of(name: str) -> str:
    return name[1:] if name.startswith((INDIVIDUAL, CONCEPT)) else name


# By constructor, without "Object" and "Data". `{all}` is every operand, and `{rest}` all but the first.
_WORDING = {
    "SubClassOf": "{0} SubClassOf {1}",
    "EquivalentClasses": "{0} EquivalentTo {1}",
    "DatatypeDefinition": "{0} EquivalentTo {1}",
    "DisjointClasses": "{0} DisjointWith {1}",
    "AllDisjoint": "DisjointClasses: {all}",
    "DisjointUnion": "{0} DisjointUnionOf {rest}",
    "HasKey": "{0} HasKey {1} {2}",
    "SubPropertyOf": "{0} SubPropertyOf {1}",
    "EquivalentProperties": "{0} EquivalentTo {1}",
    "DisjointProperties": "DisjointProperties: {all}",
    "InverseProperties": "{0} InverseOf {1}",
    "PropertyDomain": "{0} Domain {1}",
    "PropertyRange": "{0} Range {1}",
    "ClassAssertion": "{1} Type {0}",
    "PropertyAssertion": "{1} {0} {2}",
    "NegativePropertyAssertion": "not ({1} {0} {2})",
    "SameIndividual": "{0} SameAs {1}",
    "DifferentIndividuals": "{0} DifferentFrom {1}",
    "AllDifferent": "DifferentIndividuals: {all}",
    "SomeValuesFrom": "{0} some {1}",
    "AllValuesFrom": "{0} only {1}",
    "HasValue": "{0} value {1}",
    "HasSelf": "{0} Self",
    "MinCardinality": "{1} min {0} {2}",
    "MaxCardinality": "{1} max {0} {2}",
    "ExactCardinality": "{1} exactly {0} {2}",
    "ComplementOf": "not {0}",
    "OneOf": "{{{all}}}",
    "InverseOf": "inverse {0}",
    "DatatypeRestriction": "{0}[{rest}]",
    "Facet": "{0} {1}",
    "DLSafeRule": "Rule: {0} -> {1}",
    "Variable": "?{0}",
    "SameIndividualAtom": "sameAs({all})",
    "DifferentIndividualsAtom": "differentFrom({all})",
    # The reasoners never see these.
    "Broader": "{0} broader {1}",
    "Associated": "{0} related {1}",
    "Defined": "{0} SubClassOf {1} (by its definition)",
    "Inferred": "{0} is inferred to fall under {1}",
}
_INFIXES = {"IntersectionOf": " and ", "UnionOf": " or ", "PropertyChain": " o "}
_BRACKETED = ("ValuesFrom", "HasValue", "HasSelf", "Cardinality", "IntersectionOf", "UnionOf")
_LONGEST_LIST, _LONGEST_TEXT = 12, 80


def manchester(expression: Expression, label: Callable[[str], str], depth: int = 0) -> str:
    """Much as Protégé would show it."""
    match expression:
        case str():
            return label(expression)
        case int():
            return str(expression)
        case Keyword(iri):
            return local_name(iri)
        case Value(text, datatype, language):
            shown = text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "..."
            is_typed = datatype not in ("", str(XSD.string))
            return f'"{shown}"' + (f"@{language}" if language else f"^^{local_name(datatype)}" * is_typed)
        case Unreadable(parts):
            text = " ".join(manchester(part, label, 1) for part in parts)
            return f"[{text}]" if depth and len(parts) != 1 else text
    constructor, *operands = expression
    kind = constructor if constructor.startswith("Datatype") else constructor.replace("Object", "")
    kind = kind if kind.startswith("Datatype") else kind.replace("Data", "")
    words = [manchester(operand, label, depth + 1) for operand in operands[:_LONGEST_LIST]]
    if more := len(operands) - len(words):
        words.append(f"{more} more")
    if kind in _WORDING:
        text = _WORDING[kind].format(*words, all=", ".join(words), rest=", ".join(words[1:])).strip()
    elif kind.endswith("Atom"):
        text = f"{words[0]}({', '.join(words[1:])})"
    elif kind.endswith("Property"):
        text = f"{kind.removesuffix('Property')}: {words[0]}"
    else:
        text = _INFIXES.get(kind, ", ").join(words)
    return f"({text})" if depth > 1 and kind.endswith(_BRACKETED) else text
