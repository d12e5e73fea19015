"""Limits on what is read. Each is far above what real ontologies need."""

import re

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.rdf.syntax import Syntax

MAX_BYTES = 2 * 1024**3
MAX_NESTING = 200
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


def too_deep(path: PathLike, line: int) -> InputError:
    problem = f"is nested more than {MAX_NESTING} levels deep, which is the limit"
    return InputError(problem, "Give the inner expressions names.", path=path, place=f"line {line}")


def require_shallow(data: bytes, syntax: Syntax, path: PathLike) -> None:
    """Refuse brackets nested past the limit: parsers that recurse would crash the process."""
    if syntax not in _QUOTED:
        return
    up_to_bracket = rb"""(?:[^][(){}"'<>#\\]++|%b|<(?!<)|>(?!>)|["'#\\])*+(?:([\[({]|<<)|([])}]|>>)|\Z)"""
    depth = 0
    for match in re.finditer(up_to_bracket % _QUOTED[syntax], data, re.DOTALL):
        depth += 1 if match.lastindex == 1 else -1
        if depth > MAX_NESTING:
            raise too_deep(path, data.count(b"\n", 0, match.end()) + 1)
