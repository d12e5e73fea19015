"""The syntaxes, and how a file's content tells which one it is in."""

import re
from enum import StrEnum
from pathlib import Path

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.source import decoded


class Syntax(StrEnum):
    RDF_XML = "RDF/XML"
    TURTLE = "Turtle"
    N_TRIPLES = "N-Triples"
    JSON_LD = "JSON-LD"
    OWL_XML = "OWL/XML"
    FUNCTIONAL = "OWL functional syntax"
    MANCHESTER = "Manchester syntax"
    OBO = "OBO"


# What ontokit writes.
EXTENSIONS = {
    ".owl": Syntax.RDF_XML,
    ".rdf": Syntax.RDF_XML,
    ".ttl": Syntax.TURTLE,
    ".nt": Syntax.N_TRIPLES,
    ".jsonld": Syntax.JSON_LD,
}
UNWRITTEN_EXTENSIONS = (".obo", ".ofn", ".omn", ".owx")
# Content decides the syntax. These only say that a file is meant to be an ontology.
READ_EXTENSIONS = {*EXTENSIONS, *UNWRITTEN_EXTENSIONS, ".xml", ".rdfs", ".n3"}

_SAMPLE_BYTES = 1 << 18
_COMMENTS = r"(?:\s++|#[^\r\n]*+)*+"
_XML_PROLOG = r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+"
_IRI = r"<[^<>\r\n]*+>"
_ABSOLUTE = r"<[A-Za-z][\w+.-]*:[^<>\r\n]*+>"
_JSON_LD_KEY = r'(?<!\\)"@(?:context|graph|id)"\s*:'

# Each is strict enough that no list of names starts that way. The first match wins.
_OPENINGS = [
    (Syntax.OWL_XML, _XML_PROLOG + r"<(?:[\w.-]+:)?Ontology\s(?![^>]*:about\s*=)[^>]*xmlns"),
    (Syntax.RDF_XML, _XML_PROLOG + r"<(?:(?:[\w.-]+:)?RDF[\s>]|[\w.:-]+\s[^>]*\srdf:about\s*=)"),
    (Syntax.FUNCTIONAL, _COMMENTS + r"(?:Prefix\s*\(\s*[\w.-]*:\s*=|Ontology\s*\(\s*(?:[<)#]|\w+\s*[(:]))"),
    (Syntax.MANCHESTER, _COMMENTS + r"(?:Prefix:\s*[\w.-]*:\s*<|Ontology:\s*(?:<|[A-Z][A-Za-z]+:\s))"),
    (Syntax.TURTLE, _COMMENTS + r"(?:@prefix\s|@base\s|(?i:prefix\s+[\w.-]*:\s*<|base\s*" + _ABSOLUTE + "))"),
    (Syntax.N_TRIPLES, _COMMENTS + rf"(?:{_IRI}|_:\S+|\[\s*\]?)\s*(?:{_ABSOLUTE}\s*[<\"'_\[(\w]|a\s*<)"),
    (Syntax.JSON_LD, r"\s*[\[{].*?" + _JSON_LD_KEY),
    (
        Syntax.OBO,
        r"(?:\s++|(?:!|(?!format-version)[\w-]++:)[^\n]*+)*+"
        r"(?:format-version:|\[(?:Term|Typedef|Instance)\][^\n]*\n\s*\w+:)",
    ),
]


def sniff(path: PathLike) -> Syntax | None:
    """The syntax of an ontology file, whatever its name; None for anything else, or what can't be opened."""
    text = sample(Path(path))
    return next((syntax for syntax, opening in _OPENINGS if re.match(opening, text, re.DOTALL)), None)


def sample(path: Path) -> str:
    """The start and the end of a file, as text."""
    try:
        if not path.is_file():
            return ""
        with path.open("rb") as file:
            data = file.read(_SAMPLE_BYTES)
            # JSON-LD's context may come last.
            file.seek(max(len(data), path.stat().st_size - _SAMPLE_BYTES))
            data += file.read()
    except OSError:
        return ""
    return decoded(data, path, "replace")


def invalid(syntax: Syntax, reason: str, path: Path, line: int | None = None) -> InputError:
    remedy = "Mend it, or save it again from the program that made it."
    return InputError(
        f"is not valid {syntax}: {reason}", remedy, path=path, place=f"line {line}" if line else ""
    )
