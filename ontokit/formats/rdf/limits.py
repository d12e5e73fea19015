"""Limits on what is read. Each is far above what real ontologies need."""

import re
from collections.abc import Iterator
from itertools import chain

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.rdf.syntax import Syntax

MAX_BYTES = 2 * 1024**3
# Protégé nests a list of literals one or two levels a member, and these parsers do not recurse.
_NESTING = {Syntax.RDF_XML: 5000, Syntax.TURTLE: 5000, Syntax.N_TRIPLES: 5000}
# XML entities may make a file this many times longer, beyond an allowance for small files.
MAX_EXPANSION = 10
EXPANSION_ALLOWANCE = 1024**2

_STRING = rb'"(?:[^"\\]++|\\.)*+"'
_IRI_OR_COMMENT = rb"<[^<>\s]*+>|#[^\r\n]*+"
_LONG_STRINGS = rb'"""(?:[^"\\]++|\\.|"(?!""))*+"""|' + rb"'''(?:[^'\\]++|\\.|'(?!''))*+'''"
_TURTLE = b"|".join([_LONG_STRINGS, _STRING, rb"'(?:[^'\\]++|\\.)*+'", _IRI_OR_COMMENT, rb"\\."])
_QUOTED = {
    Syntax.TURTLE: _TURTLE,
    Syntax.N_TRIPLES: _TURTLE,
    Syntax.JSON_LD: _STRING,
    Syntax.FUNCTIONAL: _STRING + b"|" + _IRI_OR_COMMENT,
    Syntax.MANCHESTER: _STRING + b"|" + _IRI_OR_COMMENT,
}


def require_size(size: int, path: PathLike) -> None:
    if size > MAX_BYTES:
        problem = f"is larger than the limit of {MAX_BYTES // 1024**3} GiB for an ontology file"
        raise InputError(problem, "Extract the part that you need, for instance with ROBOT.", path=path)


def max_nesting(syntax: Syntax | None) -> int:
    return _NESTING.get(syntax, 100) if syntax else 100


def too_deep(limit: int, path: PathLike, line: int) -> InputError:
    problem = f"is nested more than {limit} levels deep, which is the limit"
    return InputError(problem, "Give the inner expressions names.", path=path, place=f"line {line}")


def require_shallow(data: bytes, syntax: Syntax, path: PathLike) -> None:
    """Refuse nesting past the limit: parsers that recurse would crash the process."""
    if syntax not in _QUOTED:
        return
    limit = max_nesting(syntax)
    depths = _bracket_depths(data, syntax)
    for depth, offset in chain(depths, _keyword_depths(data) if syntax is Syntax.MANCHESTER else ()):
        if depth > limit:
            raise too_deep(limit, path, data.count(b"\n", 0, offset) + 1)


def _bracket_depths(data: bytes, syntax: Syntax) -> Iterator[tuple[int, int]]:
    up_to_bracket = rb"""(?:[^][(){}"'<>#\\]++|%b|<(?!<)|>(?!>)|["'#\\])*+(?:([\[({]|<<)|([])}]|>>)|\Z)"""
    depth = 0
    for match in re.finditer(up_to_bracket % _QUOTED[syntax], data, re.DOTALL):
        depth += 1 if match.lastindex == 1 else -1
        yield depth, match.end()


def _keyword_depths(data: bytes) -> Iterator[tuple[int, int]]:
    """Manchester syntax nests without brackets too, as in `p some q some not A`."""
    tokens = rb"%b|(?P<deeper>\b(?:some|only|min|max|exactly|not)\b|Annotations:(?=\s*Annotations:))"
    tokens += rb"|(?P<next>\b(?:and|or)\b|,|:\s)|(?P<open>\()|(?P<close>\))"
    depth, enclosing = 0, [0]
    for token in re.finditer(tokens % _QUOTED[Syntax.MANCHESTER], data, re.DOTALL):
        match token.lastgroup:
            case "deeper":
                depth += 1
            case "open":
                depth += 1
                enclosing.append(depth)
            case "close" if len(enclosing) > 1:
                depth = enclosing.pop() - 1
            case "next":
                depth = enclosing[-1]
        yield depth, token.end()
