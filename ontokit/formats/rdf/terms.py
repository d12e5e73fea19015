"""Triples as plain strings, which hash, sort and compare many times faster than rdflib's terms.

A term's first character gives its kind: `<iri`, `_label`, and `"text"` followed by nothing,
`@language` or `<datatype`.
"""

import hashlib
import itertools
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote, urljoin

from ontokit.formats.rdf.syntax import Fault

Term = str
Key = TypeVar("Key")
Value = TypeVar("Value")

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
CORE_PREFIXES = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "xsd": XSD}

TYPE, FIRST, REST, NIL = (f"<{RDF}{name}" for name in ("type", "first", "rest", "nil"))
IMPORTS = f"<{OWL}imports"

# Relative IRIs resolve against this, not the file's place on disk: that differs by machine, and is private.
DEFAULT_BASE = "https://example.org/"
LANGUAGE_TAG = re.compile(r"[A-Za-z]+(?:-[A-Za-z0-9]+)*")
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:")
# Spaces and the like are left out: they are common in real files, and RDF/XML can hold them.
USABLE_IRI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x1f<>"\ud800-\udfff\ufffe\uffff]*')


@dataclass
class TripleSet:
    """What a file holds: each subject's (predicate, object) pairs, and the prefixes."""

    statements: dict[Term, list[tuple[Term, Term]]] = field(default_factory=dict)
    prefixes: dict[str, str] = field(default_factory=dict)

    @classmethod
    def without_repeats(
        cls, statements: dict[Term, list[tuple[Term, Term]]], prefixes: dict[str, str]
    ) -> "TripleSet":
        return cls({subject: list(dict.fromkeys(pairs)) for subject, pairs in statements.items()}, prefixes)

    def triples(self) -> Iterator[tuple[Term, Term, Term]]:
        for subject, pairs in self.statements.items():
            for predicate, value in pairs:
                yield subject, predicate, value


def base_for(path: Path) -> str:
    return DEFAULT_BASE + quote(path.name.removesuffix(".gz"), errors="replace")


def resolved(reference: str, base: str) -> str:
    """
    >>> resolved("../c#", "tag://x/a/b/"), resolved("#c", "urn:a#b")
    ('tag://x/a/c#', 'urn:a#c')
    """
    if _SCHEME.match(reference):
        return reference
    if not reference or reference[0] == "#":
        return base.partition("#")[0] + reference
    # `urljoin` knows only some schemes, and drops an empty fragment.
    scheme, _, rest = base.partition(":")
    path, mark, fragment = reference.partition("#")
    return f"{scheme}:{urljoin(rest, path)}{mark}{fragment}"


def iri_term(iri: str, base: str = "") -> Term:
    """The term for an IRI, which may be relative if there is a `base`."""
    if base and not iri.startswith("//["):
        iri = resolved(iri, base)
    if not USABLE_IRI.fullmatch(iri):
        remedy = "Look for a missing '>', prefix or JSON-LD context entry, or percent-encode odd characters."
        raise Fault(f"holds {iri[:200]!r}, which is not an IRI", remedy=remedy)
    return "<" + iri


def language_suffix(language: str) -> str:
    if not LANGUAGE_TAG.fullmatch(language):
        remedy = "Write it like 'en' or 'en-GB'."
        raise Fault(f"holds {language!r}, which is not a language tag", remedy=remedy)
    return "@" + language


def blank_nodes_for(data: bytes) -> Iterator[Term]:
    """The same file gives the same blank nodes, and two files share none."""
    digest = hashlib.sha256(data).hexdigest()[:12]
    return (f"_f{digest}n{number}" for number in itertools.count())


def literal_parts(term: Term) -> tuple[str, str]:
    """A literal's text, and its `@language`, `<datatype` or nothing."""
    text, _, suffix = term[1:].rpartition('"')
    return text, suffix


class Memo(dict[Key, Value]):
    """A function's results by argument. A hit costs one dictionary look-up and no call."""

    def __init__(self, function: Callable[[Key], Value]) -> None:
        self._function = function

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self._function(key)
        return value
