"""Any XML as plain XML: UTF-8, entities expanded, no DOCTYPE, comments or CDATA.

The fast RDF parser covers only part of XML and puts no limit on entities, so expat reads first.
"""

import io
from xml.parsers import expat

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.rdf import limits
from ontokit.formats.rdf.syntax import Syntax
from ontokit.formats.rdf.terms import Memo

_CHUNK_BYTES = 1 << 20


def escape_text(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")


def escape_attribute(text: str) -> str:
    return escape_text(text).replace('"', "&quot;").replace("\n", "&#10;").replace("\t", "&#9;")


def plain_xml(data: bytes, path: PathLike, syntax: Syntax | None = None) -> tuple[bytes, dict[str, str]]:
    """The same XML made plain, and the prefixes that its root declares."""
    rewriter = _Rewriter(path, limits.max_nesting(syntax))
    if syntax:
        # Beside an external DTD, expat would silently drop from an ontology the entities that it cannot know.
        rewriter.parser.NotStandaloneHandler = rewriter.refuse_external
    return rewriter.rewrite(data)


class _Rewriter:
    def __init__(self, path: PathLike, max_depth: int) -> None:
        self.max_depth = max_depth
        self.path = path
        self.pieces: list[str] = []
        self.prefixes: dict[str, str] = {}
        self.depth = 0
        self.closing = Memo[str, str]("</{}>".format)
        parser = self.parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self.start_root
        parser.EndElementHandler = self.end
        parser.CharacterDataHandler = self.text
        parser.ExternalEntityRefHandler = self.refuse_external

    def rewrite(self, data: bytes) -> tuple[bytes, dict[str, str]]:
        # A blank line before the XML declaration is a common slip of copy and paste.
        data = data.lstrip()
        budget = limits.EXPANSION_ALLOWANCE + limits.MAX_EXPANSION * len(data)
        output = io.BytesIO()
        try:
            for start in range(0, len(data), _CHUNK_BYTES):
                end = start + _CHUNK_BYTES
                self.parser.Parse(data[start:end], end >= len(data))
                output.write("".join(self.pieces).encode())
                self.pieces.clear()
                if output.tell() > min(budget, 2 * limits.MAX_BYTES):
                    raise self.expands_too_far()
        except expat.ExpatError as error:
            reason = expat.ErrorString(error.code)
            if "amplification" in reason:
                raise self.expands_too_far() from None
            remedy = "Mend it there, or check that the file is whole and in the encoding that it declares."
            raise self.fault(f"is not well-formed XML: {reason}", remedy) from None
        except (ValueError, LookupError) as error:
            raise self.fault(f"has an encoding that cannot be read ({error})", "Save it as UTF-8.") from None
        return output.getvalue(), self.prefixes

    def start_root(self, name: str, attributes: dict[str, str]) -> None:
        self.prefixes = {key[6:]: iri for key, iri in attributes.items() if key.split(":")[0] == "xmlns"}
        self.parser.StartElementHandler = self.start
        self.start(name, attributes)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > self.max_depth:
            raise limits.too_deep(self.max_depth, self.path, self.parser.CurrentLineNumber)
        for key, value in attributes.items():
            name = f'{name} {key}="{escape_attribute(value)}"'
        self.pieces.append(f"<{name}>")

    def end(self, name: str) -> None:
        self.depth -= 1
        self.pieces.append(self.closing[name])

    def text(self, text: str) -> None:
        self.pieces.append(escape_text(text))

    def refuse_external(self, *_: object) -> int:
        problem = "relies on an external XML entity or DTD, and ontokit opens none"
        raise self.fault(problem, "Put its text in the file itself.")

    def expands_too_far(self) -> InputError:
        problem = f"has XML entities that expand past the limit of {limits.MAX_EXPANSION} times its size"
        return self.fault(problem, "Remove the nested entities from its DOCTYPE.")

    def fault(self, problem: str, remedy: str) -> InputError:
        return InputError(problem, remedy, path=self.path, place=f"line {self.parser.CurrentLineNumber}")
