"""The syntaxes, how a file's content tells which one it is in, and the limits on what is read."""

import gzip
import re
import zlib
from enum import StrEnum
from pathlib import Path

from ontokit.errors import InputError
from ontokit.files import PathLike


class Syntax(StrEnum):
    RDF_XML = "RDF/XML"
    TURTLE = "Turtle"
    N_TRIPLES = "N-Triples"
    JSON_LD = "JSON-LD"
    TRIG = "TriG"
    N_QUADS = "N-Quads"
    OWL_XML = "OWL/XML"
    FUNCTIONAL = "OWL functional syntax"
    MANCHESTER = "Manchester syntax"
    OBO = "OBO"
    OBO_GRAPHS = "OBO Graphs JSON"


# What ontokit writes.
EXTENSIONS = {
    ".owl": Syntax.RDF_XML,
    ".rdf": Syntax.RDF_XML,
    ".ttl": Syntax.TURTLE,
    ".nt": Syntax.N_TRIPLES,
    ".jsonld": Syntax.JSON_LD,
}
# These name one syntax. They count only where the content leaves it open.
_NAMED_BY_EXTENSION = {
    ".ttl": Syntax.TURTLE,
    ".n3": Syntax.TURTLE,
    ".nt": Syntax.N_TRIPLES,
    ".trig": Syntax.TRIG,
    ".nq": Syntax.N_QUADS,
    ".ofn": Syntax.FUNCTIONAL,
    ".omn": Syntax.MANCHESTER,
    ".obo": Syntax.OBO,
}
# These say that a file is meant to be an ontology.
READ_EXTENSIONS = {*EXTENSIONS, *_NAMED_BY_EXTENSION, ".owx", ".xml", ".rdfs", ".gz"}

# Each limit is far above what real ontologies need.
MAX_BYTES = 2 * 1024**3
MAX_UNPACKING = 200
MAX_NESTING = 100
# Protégé nests a list of literals one or two levels a member, and these parsers do not recurse.
MAX_RDF_NESTING = 5000

STRING = r'"(?:[^"\\]++|\\.)*+"'
TURTLE_STRING = "|".join(
    [
        r'"""(?:[^"\\]++|\\.|"(?!""))*+"""',
        r"'''(?:[^'\\]++|\\.|'(?!''))*+'''",
        '(?!""")' + STRING,
        r"(?!''')'(?:[^'\\]++|\\.)*+'",
    ]
)
# An IRI, a comment, or an escaped character of a name.
TURTLE_ASIDE = r"<[^<>\r\n]*+>|#[^\r\n]*+|\\."

_SAMPLE_BYTES = 1 << 18
_GAP = r"(?:\s++|#[^\r\n]*+)*+"
_XML_PROLOG = r"(?:\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>)*+"
_NODE = r"(?:<[^<>\r\n]*+>|_:\S++)"
_ABSOLUTE = r"<[A-Za-z][\w+.-]*:[^<>\r\n]*+>"
_STATEMENT = rf"(?:{_NODE}|\[\s*\]?)\s*(?:{_ABSOLUTE}\s*[<\"'_\[(\w+-]|a\s*<)"
_DIRECTIVE = rf"@prefix\s|@base\s|(?i:prefix\s+[\w.-]*:\s*<|base\s*{_ABSOLUTE})"
_TRIPLE = rf"{_NODE}\s*+{_ABSOLUTE}\s*+(?:{_NODE}|{STRING}(?:@[\w-]++|\^\^{_ABSOLUTE})?+)\s*+"
_UP_TO_BRACE = rf"""(?:[^{{"'<#\\]++|{TURTLE_STRING}|{TURTLE_ASIDE})*+\{{(?!\|)"""
_FRAME = r"(?:Class|Individual|Datatype|(?:Object|Data|Annotation)Property):\s*<"

# Each is strict enough that no list of names starts that way. The first match wins.
_OPENINGS = [
    (Syntax.OWL_XML, _XML_PROLOG + r"<(?:[\w.-]+:)?Ontology\s(?![^>]*:about\s*=)[^>]*xmlns"),
    (Syntax.RDF_XML, _XML_PROLOG + r"<(?:(?:[\w.-]+:)?RDF[\s>]|[\w.:-]+\s[^>]*\srdf:about\s*=)"),
    (Syntax.FUNCTIONAL, _GAP + r"(?:Prefix\s*\(\s*[\w.-]*:\s*=|Ontology\s*\(\s*(?:[<)#]|\w+\s*[(:]))"),
    (
        Syntax.MANCHESTER,
        _GAP + rf"(?:(?i:Prefix:\s*[\w.-]*:\s*=?\s*<|Ontology:\s*<)|Ontology:\s*[A-Z][A-Za-z]+:\s|{_FRAME})",
    ),
    (Syntax.N_QUADS, rf"{_GAP}(?:{_TRIPLE}\.{_GAP})*+{_TRIPLE}{_NODE}\s*\."),
    (Syntax.TRIG, rf"{_GAP}(?={_DIRECTIVE}|{_STATEMENT}|(?:(?i:graph\s*)?{_NODE}\s*)?\{{\s*<){_UP_TO_BRACE}"),
    (Syntax.TURTLE, rf"{_GAP}(?:{_DIRECTIVE})"),
    (Syntax.N_TRIPLES, _GAP + _STATEMENT),
    (Syntax.OBO_GRAPHS, r'\s*\{\s*(?:"(?:@context|meta)".*?)?"graphs"\s*:\s*\[\s*\{'),
    (Syntax.JSON_LD, r'\s*[\[{].*?(?<!\\)"@(?:context|graph|id)"\s*:'),
    (
        Syntax.OBO,
        r"(?:\s++|(?:!|(?!format-version)[\w-]++:)[^\r\n]*+)*+"
        r"(?:format-version:|\[(?:Term|Typedef|Instance)\][^\r\n]*+\s*\w+:)",
    ),
]


class Fault(Exception):
    """What a parser found wrong. With no remedy, it is a breach of the syntax."""

    def __init__(self, reason: str, line: int | None = None, remedy: str = "") -> None:
        super().__init__(reason)
        self.reason, self.line, self.remedy = reason, line, remedy

    def in_file(self, path: PathLike, syntax: str) -> InputError:
        problem = self.reason if self.remedy else f"is not valid {syntax}: {self.reason}"
        remedy = self.remedy or "Mend it, or save it again from the program that made it."
        return InputError(problem, remedy, path=path, place=f"line {self.line}" if self.line else "")


def too_deep(limit: int, line: int | None = None) -> Fault:
    problem = f"is nested more than {limit} levels deep, which is the limit"
    return Fault(problem, line, "Give the inner expressions names.")


def several_graphs() -> Fault:
    problem = "holds several named graphs, and reading it would lose which triple is in which"
    return Fault(problem, remedy="Save each graph as a file of its own.")


def require_shallow(text: str, syntax: Syntax) -> None:
    """Refuse Turtle or JSON that is nested past the limit, at which a parser that recurses would crash."""
    is_json = syntax in (Syntax.JSON_LD, Syntax.OBO_GRAPHS)
    limit = MAX_NESTING if is_json else MAX_RDF_NESTING
    if sum(map(text.count, ("[", "(", "{", "<<"))) <= limit:
        return
    quoted = STRING if is_json else f"{TURTLE_STRING}|{TURTLE_ASIDE}"
    up_to_bracket = (
        rf"""(?:[^][(){{}}"'<>#\\]++|{quoted}|<(?!<)|>(?!>)|["'#\\])*+(?:([\[({{]|<<)|([])}}]|>>)|\Z)"""
    )
    depth = 0
    for match in re.finditer(up_to_bracket, text, re.DOTALL):
        depth += 1 if match.lastindex == 1 else -1
        if depth > limit:
            raise too_deep(limit, text.count("\n", 0, match.end()) + 1)


def sniff(path: PathLike) -> Syntax | None:
    """An ontology file's syntax, within gzip too; None for anything else, or what can't be opened."""
    text = sample(Path(path))
    found = next((syntax for syntax, opening in _OPENINGS if re.match(opening, text, re.DOTALL)), None)
    named = _NAMED_BY_EXTENSION.get(Path(Path(path).name.lower().removesuffix(".gz")).suffix)
    # Turtle may open as N-Triples does, and TriG and N-Quads as either.
    is_wider = (found is Syntax.N_TRIPLES and named in (Syntax.TURTLE, Syntax.TRIG, Syntax.N_QUADS)) or (
        found is Syntax.TURTLE and named is Syntax.TRIG
    )
    return named if is_wider or (found is None and text.strip()) else found


def is_compressed(path: PathLike) -> bool:
    with Path(path).open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


def sample(path: Path) -> str:
    """The start of a file, and the end of a JSON file, where the context may be."""
    try:
        if not path.is_file():
            return ""
        with gzip.open(path) if is_compressed(path) else path.open("rb") as file:
            data = file.read(_SAMPLE_BYTES)
            if data.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] in b"[{":
                file.seek(max(len(data), path.stat().st_size - _SAMPLE_BYTES))
                data += file.read(_SAMPLE_BYTES)
    except (OSError, EOFError, zlib.error):
        return ""
    # Without its zero bytes, UTF-16 is legible enough to tell the syntax.
    return data.replace(b"\0", b"").decode("utf-8-sig", "ignore")


def file_bytes(path: Path) -> bytes:
    """All of a file that is within the limits, unpacked."""
    try:
        size = path.stat().st_size
        if size <= MAX_BYTES and not is_compressed(path):
            return path.read_bytes()
        if size <= MAX_BYTES:
            allowed = min(MAX_BYTES, MAX_UNPACKING * size + 1024**2)
            with gzip.open(path) as file:
                if len(data := file.read(allowed + 1)) <= allowed:
                    return data
            if allowed < MAX_BYTES:
                problem = f"unpacks to more than the limit of {MAX_UNPACKING} times its size"
                raise InputError(problem, "If that is meant, unpack it first.", path=path)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"is a damaged gzip file ({error})", "Download or pack it again.", path=path
        ) from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}", "Check the path.", path=path) from None
    problem = f"is larger than the limit of {MAX_BYTES // 1024**3} GiB for an ontology file"
    raise InputError(problem, "Extract the part that you need, for instance with ROBOT.", path=path)
