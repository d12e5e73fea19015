"""Names as words, when two spellings are one name, and names as IRIs.

Camel case, underscores and hyphens part words. Letter case and signs count only where they can carry
meaning: "Sea-Ice" is "sea ice", but mg is not Mg.
"""

import hashlib
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from urllib.parse import unquote

from rdflib import URIRef


class Kind(StrEnum):
    CLASS = "class"
    INDIVIDUAL = "individual"
    RELATION = "relation"


ACRONYM = r"[A-Z][A-Za-z0-9]{,6}[A-Z]"

_SMALL, _CAPITAL = "[a-zß-öø-ÿ]", "[A-ZÀ-ÖØ-Þ]"
_WORD_START = f"{_CAPITAL}{_SMALL}{{2}}"
# A capital starts a word only if a whole word stands on one side of it, so pH, mRNA and NaCl stay whole.
_CAMEL_JOINT = re.compile(
    rf"(?={_CAPITAL})(?:(?<={_SMALL}{{2}})|(?<={_SMALL}{{2}}{_CAPITAL}{_SMALL}))"  # Part|Of|ID
    rf"|(?={_WORD_START})(?:(?<={_CAPITAL})|(?<={_CAPITAL}{_SMALL})|(?<=\d))"  # HTTP|Server, Is|Part
    rf"|(?<={_SMALL}{{3}})(?=\d+{_WORD_START})"  # Type|2|Diabetes
)
_MEGA_UNIT = re.compile("M(mol|bar|rad|cal|kat|ohm)")  # in lower case, a billion times less
# Alone, some of these are chemical symbols.
_SHORT_WORDS = re.compile("A[nst]|B[ey]|I[fnst]|O[fnr]|No|To|Up|OF|TO")
_NOT_IN_ACRONYMS = {"of", "and", "for", "the", "in", "on", "to"}
_SERIAL = re.compile(r"(.*\D)(\d{3,18})")
_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:[ -][A-Za-z0-9]+)*")
_PREFIXES = {Kind.CLASS: "", Kind.INDIVIDUAL: "i.", Kind.RELATION: "r."}
_LONGEST_STEM = 100


def spaced(name: str) -> str:
    """The name with camel case and underscores opened up.

    >>> spaced("HTTPServer_errorCode"), spaced("DateOfBirth")
    ('HTTP Server error Code', 'Date Of Birth')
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


def folded(name: str) -> str:
    """What the spellings of one name share.

    >>> [folded(name) for name in ("Sea-Ice", "SEA_ICE", "seaIce", "Mg", "DNA", "C++")]
    ['sea ice', 'sea ice', 'sea ice', 'Mg', 'DNA', 'C++']
    """
    text = spaced(unicodedata.normalize("NFKC", name).replace("’", "'"))
    text = re.sub(r"(?<=[^\W\d])[-‐‑–](?=[^\W\d])", " ", text)
    is_shouted = text.isupper() and bool(re.search(r"[^\W\d]{4}|[^\W\d]{3} [^\W\d]{3}", text))

    def lowered(match: re.Match[str]) -> str:
        word = match[0]
        is_plain = len(word) > 2 and (word.istitle() or is_shouted) and not _MEGA_UNIT.fullmatch(word)
        is_article = word == "A" and match.start() > 0 and text[match.end() :].startswith(" ")
        return (
            word.lower() if is_plain or is_article or (" " in text and _SHORT_WORDS.fullmatch(word)) else word
        )

    return re.sub(r"[^\W\d]+", lowered, text)


class NameFinder:
    """Finds a name among `names` as it is spelled, or else where only one of them can be meant."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = set(names)
        self._by_fold = defaultdict(list)
        for name in self._exact:
            self._by_fold[folded(name)].append(name)

    def find(self, name: str) -> str | None:
        if name in self._exact:
            return name
        alike = self._by_fold.get(folded(name), ())
        return alike[0] if len(alike) == 1 else None


def abbreviates(acronym: str, phrase: str) -> bool:
    """Whether the letters stand for the phrase. They may come in another order, as in OWL."""
    if not re.fullmatch(ACRONYM, acronym):
        return False
    parts = words(phrase)
    spellings = (parts, [part for part in parts if part not in _NOT_IN_ACRONYMS])
    return any(sorted(part[0] for part in some) == sorted(acronym.lower()) for some in spellings)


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


def newest_by_id(iris: Sequence[str], entities: Iterable[int]) -> list[int]:
    """Those of the entities that have the usual serial id, the highest first."""
    serials = {entity: found for entity in entities if (found := _SERIAL.fullmatch(iris[entity]))}
    usual = [prefix for prefix, _ in Counter(found[1] for found in serials.values()).most_common(1)]
    numbered = (entity for entity in serials if serials[entity][1] in usual)
    return sorted(numbered, key=lambda entity: int(serials[entity][2]), reverse=True)
