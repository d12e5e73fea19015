"""Names as words, and names as IRIs."""

import hashlib
import re
import unicodedata
from enum import StrEnum
from urllib.parse import unquote

from rdflib import URIRef


class Kind(StrEnum):
    CLASS = "class"
    INDIVIDUAL = "individual"
    RELATION = "relation"


_CAMEL_JOINT = re.compile(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[ -][A-Za-z0-9]+)*")
_PREFIXES = {Kind.CLASS: "", Kind.INDIVIDUAL: "i.", Kind.RELATION: "r."}
_LONGEST_STEM = 100


def spaced(name: str) -> str:
    """The name with camel case and underscores opened up.

    >>> spaced("HTTPServer_errorCode")
    'HTTP Server error Code'
    """
    return " ".join(_CAMEL_JOINT.sub(" ", name).replace("_", " ").split())


def words(name: str) -> list[str]:
    """
    >>> words("DayOfWeek (iso-8601)")
    ['day', 'of', 'week', 'iso', '8601']
    """
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", spaced(name)).lower())


def squeezed(name: str) -> str:
    """A keyword without its prefix, letter case and spacing.

    >>> squeezed("owl:equivalentClass") == squeezed("Equivalent class")
    True
    """
    return "".join(words(re.sub(r"^\s*(?:owl|rdfs|skos|oboInOwl):", "", name)))


def local_name(iri: str) -> str:
    return unquote(re.split(r"[#/:]", iri.rstrip("#/"))[-1])


def namespace_of(iri: str) -> str:
    return iri[: max(map(iri.rfind, "#/:")) + 1]


def mint(base: str, name: str, kind: Kind) -> URIRef:
    """A readable IRI that depends on nothing but its arguments, and that no other name gets.

    >>> [str(mint("x:", name, Kind.CLASS)) for name in ("sea ice", "H₂O <ice>")]
    ['x:sea_ice', 'x:H2O_ice.2b82b261']
    """
    if len(name) <= _LONGEST_STEM and _PLAIN_NAME.fullmatch(name):
        return URIRef(base + _PREFIXES[kind] + name.replace(" ", "_"))
    letters = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    stem = "_".join(re.findall(r"[A-Za-z0-9]+", letters))[:_LONGEST_STEM]
    digest = hashlib.sha256(name.encode("utf-8", "surrogatepass")).hexdigest()[: 8 if stem else 16]
    return URIRef(f"{base}{_PREFIXES[kind]}{stem if stem[:1].isalpha() else '_' + stem}.{digest}")
