"""Axioms in the functional syntax, in the three forms that the reasoners get.

`EXACT`, for HermiT, has the same meaning wherever that is understood. A part that is not becomes a new name,
about which nothing is known: a clash that is still found is a real one.

`WEAKER` also gives new names to what concerns data values, and drops rules and keys. What rustdl finds
unsatisfiable in it is unsatisfiable.

`STRONGER` describes a world with no named individuals, no data values, and no values of the properties that
have a feature on which rustdl is not trusted. A model of it, put beside any model of the ontology, is a model
of the ontology. So in a consistent ontology, what rustdl finds satisfiable in this form is satisfiable.
"""

import hashlib
import re
from collections.abc import Container, Iterator
from enum import Enum, auto
from itertools import combinations
from urllib.parse import quote, unquote
from xml.etree.ElementTree import ParseError, canonicalize

from rdflib import OWL, RDF, RDFS, XSD, Literal

from ontokit.validation.expressions import (
    NOTHING,
    THING,
    Expression,
    Keyword,
    Unreadable,
    Value,
    rewritten,
    walk,
)


class Strength(Enum):
    EXACT = auto()
    WEAKER = auto()
    STRONGER = auto()


_XSD, _LITERAL = str(XSD), str(RDFS.Literal)
_STRINGS = "string normalizedString token language Name NCName NMTOKEN anyURI hexBinary base64Binary"
_NUMBERS = """decimal integer nonNegativeInteger nonPositiveInteger positiveInteger negativeInteger long int
    short byte unsignedLong unsignedInt unsignedShort unsignedByte double float"""
_OWL_DATATYPES = {
    *(_XSD + name for name in f"{_STRINGS} {_NUMBERS} boolean dateTime dateTimeStamp".split()),
    *map(str, (RDFS.Literal, RDF.PlainLiteral, OWL.real, OWL.rational)),
}
# HermiT lacks these, or for XML, would fetch any DTD that a value names. Each is a large set of values that
# it shares with no other datatype, and so are the binary strings of one length, which stand in for it.
_STAND_INS = {
    datatype: 21 + number
    for number, datatype in enumerate(
        [
            *(_XSD + name for name in ("date", "time", "duration", "gYear", "gYearMonth")),
            *(_XSD + name for name in ("gMonth", "gMonthDay", "gDay")),
            *map(str, (RDF.XMLLiteral, RDF.HTML)),
        ]
    )
}
_ALIASES = {
    str(RDF.langString): (
        "DatatypeRestriction",
        str(RDF.PlainLiteral),
        ("Facet", Keyword(f"{RDF}langRange"), Value("*", str(XSD.string))),
    ),
    **dict.fromkeys((_XSD + "anySimpleType", _XSD + "anyAtomicType"), _LITERAL),
}
_KEPT_NAMES = {
    *(THING, NOTHING, *_OWL_DATATYPES),
    *map(str, (OWL.topObjectProperty, OWL.bottomObjectProperty, OWL.topDataProperty, OWL.bottomDataProperty)),
}
_ABOUT_INDIVIDUALS = ("Assertion", "Individual", "Individuals", "HasKey", "DLSafeRule")
# rustdl misses some clashes that follow from merging two things, so it is trusted with no limit on a
# property's values: neither with these, nor with counts or Self.
_UNTRUSTED = {
    *(f"{name}ObjectProperty" for name in ("Functional", "InverseFunctional", "Irreflexive", "Asymmetric")),
    "DisjointObjectProperties",
}
_LONGEST_DISJOINT_LIST = 16
_REFUSED_CHARACTER = re.compile(r"[^\t\n -~\xa0-\ud7ff\ue000-\ufffd]")


def lexical_form(value: Value) -> tuple[str, str] | None:
    """Its text and datatype for HermiT; None for a plain string, or a datatype that HermiT lacks."""
    if value.language:
        return f"@{value.language}", str(RDF.PlainLiteral)
    is_typed = value.datatype in _OWL_DATATYPES and value.datatype != str(XSD.string)
    return (_escaped(value.text), value.datatype) if is_typed else None


def _escaped(text: str) -> str:
    """HermiT refuses control characters and those beyond 16 bits, so they move to the private use area."""
    return _REFUSED_CHARACTER.sub(lambda found: chr(0xE000 + ord(found[0]) % 0x1900), text)


def is_unknown(part: Expression, malformed: Container[Value]) -> bool:
    """Whether the reasoners are given a new name in place of this part."""
    match part:
        case Unreadable() | ("BuiltInAtom", *_):
            return True
        case Value(datatype=datatype) if datatype in _STAND_INS:
            return _canonical(part) is None
        case Value(datatype=datatype):
            return part in malformed or is_unknown(datatype, ())
        case ("DatatypeRestriction", datatype, *_):
            return datatype not in _OWL_DATATYPES
        case str():
            return part.startswith(_XSD) and not any(
                part in known for known in (_OWL_DATATYPES, _STAND_INS, _ALIASES)
            )
    return False


def translate(axiom: Expression, strength: Strength, malformed: Container[Value]) -> list[str]:
    """No, one or several axioms. `malformed` are the literals that HermiT cannot read."""
    if axiom[0] == "DLSafeRule" and any(is_unknown(part, malformed) for part in walk(axiom)):
        return []
    axioms = list(_without_long_lists(rewritten(_understood(axiom, malformed), _normalised)))
    if strength is Strength.WEAKER:
        axioms = [rewritten(each, _without_data) for each in axioms if not _is_beyond_rustdl(each[0])]
    elif strength is Strength.STRONGER:
        axioms = [stronger for each in axioms for stronger in _strengthened(each)]
    return list(map(_functional, axioms))


def spelled(name: str) -> str:
    """As any parser reads it, and nothing can fetch it."""
    return name if name in _KEPT_NAMES else "o:" + quote(name, safe="", errors="surrogatepass")


def unspelled(iri: str) -> str:
    return unquote(iri.removeprefix("o:"), errors="surrogatepass")


def _new_name(part: Expression) -> str:
    return "new:" + hashlib.blake2b(ascii(part).encode(), digest_size=12).hexdigest()


def _understood(part: Expression, malformed: Container[Value]) -> Expression:
    match part:
        case ("DataHasValue", relation, value):
            return _understood(("DataSomeValuesFrom", relation, ("DataOneOf", value)), malformed)
        case ("DataOneOf" | "DatatypeRestriction", *_) if any(is_unknown(p, malformed) for p in walk(part)):
            return _new_name(part)
        case Value() if is_unknown(part, malformed):
            return Value("", _new_name(part))  # which HermiT lets be any value
        case Value(datatype=datatype) if datatype in _STAND_INS:
            digest = hashlib.shake_128(ascii(_canonical(part)).encode()).hexdigest(_STAND_INS[datatype])
            return Value(digest.upper(), str(XSD.hexBinary))
        case str() if part in _STAND_INS:
            length = Value(str(_STAND_INS[part]), str(XSD.integer))
            return ("DatatypeRestriction", str(XSD.hexBinary), ("Facet", Keyword(str(XSD.length)), length))
        case str():
            return _ALIASES.get(part, part)
        case Unreadable():
            return _new_name(part)
        case tuple():
            return (part[0], *(_understood(operand, malformed) for operand in part[1:]))
    return part


_ZONE = r"(Z|[+-]\d\d:\d\d)?"
_YEAR, _MONTH, _DAY = r"-?\d{4,}", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_CALENDAR = {
    _XSD + name: re.compile(pattern + _ZONE)
    for name, pattern in {
        "gYear": _YEAR,
        "gYearMonth": f"{_YEAR}-{_MONTH}",
        "date": f"{_YEAR}-{_MONTH}-{_DAY}",
        "gMonth": f"--{_MONTH}",
        "gMonthDay": f"--{_MONTH}-{_DAY}",
        "gDay": f"---{_DAY}",
    }.items()
}


def _canonical(value: Value) -> str | None:
    """The same for two spellings of one value; None if it is no value of its datatype."""
    text = value.text.strip()
    if value.datatype in _CALENDAR:
        return re.sub("[+-]00:00$", "Z", text) if _CALENDAR[value.datatype].fullmatch(text) else None
    if value.datatype == str(RDF.XMLLiteral):
        try:
            return canonicalize(f"<value>{value.text}</value>", with_comments=True)
        except (ParseError, ValueError):
            return None
    if value.datatype == str(RDF.HTML):
        return value.text
    literal = Literal(text, datatype=value.datatype)
    return None if literal.ill_typed else str(literal)


def _normalised(part: Expression) -> Expression:
    """The parsers want two different operands or more."""
    if isinstance(part, tuple) and part[0].endswith(("IntersectionOf", "UnionOf", "OneOf")):
        operands = list(dict.fromkeys(part[1:]))
        if not operands:
            everything = _LITERAL if part[0].startswith("Data") else THING
            nothing = ("DataComplementOf", _LITERAL) if part[0].startswith("Data") else NOTHING
            return everything if part[0].endswith("IntersectionOf") else nothing
        return (part[0], *operands) if operands[1:] or part[0].endswith("OneOf") else operands[0]
    return part


def _without_long_lists(axiom: Expression) -> Iterator[Expression]:
    constructor, *operands = axiom
    if constructor == "DisjointUnion":
        yield ("EquivalentClasses", operands[0], _normalised(("ObjectUnionOf", *operands[1:])))
        yield from _disjoint(operands[1:])
    elif constructor in ("AllDisjoint", "DisjointClasses"):
        yield from _disjoint(operands)
    elif constructor in ("AllDifferent", "DifferentIndividuals"):
        if len(set(operands)) == len(operands) <= _LONGEST_DISJOINT_LIST:
            yield from [("DifferentIndividuals", *operands)] if operands[1:] else []
        else:
            classes = [_new_name(operand) for operand in operands]
            yield from (("ClassAssertion", *pair) for pair in zip(classes, operands, strict=True))
            yield from _disjoint(classes)
    elif constructor.startswith("Disjoint") and len(set(operands)) < len(operands):
        kind = constructor.removeprefix("Disjoint").removesuffix("Properties")
        for first, second in combinations(operands, 2):
            yield (
                (f"{kind}PropertyDomain", first, NOTHING) if first == second else (constructor, first, second)
            )
    elif not constructor.startswith(("Equivalent", "Same")) or len(set(operands)) > 1:
        yield axiom


def _disjoint(classes: list[Expression]) -> Iterator[Expression]:
    """Reasoners spell out every pair. Here a long list is put under two new, disjoint classes, and so on."""
    if len(set(classes)) == len(classes) <= _LONGEST_DISJOINT_LIST:
        yield from [("DisjointClasses", *classes)] if classes[1:] else []
        return
    whole, middle = _new_name(classes), len(classes) // 2
    yield ("DisjointClasses", f"{whole}-0", f"{whole}-1")
    for number, half in enumerate((classes[:middle], classes[middle:])):
        yield from (("SubClassOf", member, f"{whole}-{number}") for member in half)
        yield from _disjoint(half)


def _is_beyond_rustdl(constructor: str) -> bool:
    return "Data" in constructor or constructor in ("HasKey", "DLSafeRule")


def _without_data(part: Expression) -> Expression:
    return _new_name(part) if isinstance(part, tuple) and part[0].startswith("Data") else part


def _strengthened(axiom: Expression) -> list[Expression]:
    constructor = axiom[0]
    if constructor.endswith(_ABOUT_INDIVIDUALS) or _is_beyond_rustdl(constructor):
        return []
    if constructor in _UNTRUSTED:
        return [("ObjectPropertyDomain", relation, NOTHING) for relation in axiom[1 : max(2, len(axiom) - 1)]]
    emptied = []

    def evaluated(part: Expression) -> Expression:
        match part:
            case ("ObjectOneOf" | "ObjectHasValue" | "DataSomeValuesFrom", *_):
                return NOTHING
            case ("DataAllValuesFrom", *_):
                return THING
            case ("ObjectMinCardinality", 0, *_):
                return THING
            case ("ObjectMinCardinality", 1, relation, filler):
                return ("ObjectSomeValuesFrom", relation, filler)
            case ("ObjectHasSelf", relation):
                emptied.append(relation)
                return NOTHING
            case (constructor, int() as count, relation, _):
                emptied.extend([relation] * constructor.startswith("Object"))
                return THING if "Max" in constructor or not count else NOTHING
        return _normalised(part)

    return [
        rewritten(axiom, evaluated),
        *(("ObjectPropertyDomain", relation, NOTHING) for relation in emptied),
    ]


def _functional(part: Expression) -> str:
    match part:
        case str():
            return f"<{spelled(part)}>"
        case Keyword(iri):
            return f"<{iri if re.fullmatch(r'http://www.w3.org/[0-9a-zA-Z/#-]+', iri) else spelled(iri)}>"
        case Value(text, datatype, language):
            quoted = _escaped(text).replace("\\", "\\\\").replace('"', '\\"')
            return f'"{quoted}"' + (
                f"@{language}" if language else f"^^<{spelled(datatype)}>" * bool(datatype)
            )
        case ("Facet", facet, bound):
            return f"{_functional(facet)} {_functional(bound)}"
        case tuple():
            return f"{part[0]}({' '.join(map(_functional, part[1:]))})"
    return str(part)
