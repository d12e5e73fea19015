"""Where the elements of an XML file stand in its text."""

import re
from dataclasses import dataclass, field
from xml.etree import ElementTree

from ontokit.formats.patch.statements import UnpatchableError
from ontokit.formats.patch.text import OntologyText, Span

XML = "{http://www.w3.org/XML/1998/namespace}"

_QUOTED = r""" "[^"]*+" | '[^']*+' """
_MARKUP = re.compile(
    rf"""(?P<comment><!--.*?-->) | <!\[CDATA\[.*?\]\]> | <\?.*?\?>
        | <!DOCTYPE(?:{_QUOTED}|\[(?:<!--.*?-->|{_QUOTED}|[^\]])*+\]|[^>])*+>
        | (?P<end></[^>]*+>) | (?P<start><(?P<name>[^\s/>]++)(?:{_QUOTED}|[^>"']++)*+>)""",
    re.VERBOSE | re.DOTALL,
)


@dataclass
class Element:
    node: ElementTree.Element  # with entities and namespaces resolved
    name: str  # as it is spelled
    opening: Span
    closing: Span  # empty if the opening tag closes itself
    comment: Span | None  # the one just before it
    children: list["Element"] = field(default_factory=list)

    @property
    def span(self) -> Span:
        return Span(self.opening.start, self.closing.end)


def tree_of(text: str) -> ElementTree.Element:
    return ElementTree.fromstring(text.lstrip("\ufeff \t\r\n"))


class XmlText(OntologyText):
    """The parser says what each element means, and a scan of the tags, in step with it, where each is."""

    comment = r"<!--(?:(?!-->)[^\r\n])*-->"

    def scan(self) -> None:
        nodes = tree_of(self.text).iter()
        self.elements: list[Element] = []
        stack: list[Element] = []
        comment = None
        for found in _MARKUP.finditer(self.text):
            span = Span(*found.span())
            if found["start"]:
                element = Element(next(nodes), found["name"], span, Span(span.end, span.end), comment)
                self.elements.append(element)
                if stack:
                    stack[-1].children.append(element)
                if not found[0].endswith("/>"):
                    stack.append(element)
            elif found["end"]:
                stack.pop().closing = span
            comment = span if found["comment"] else None
        self.root = self.elements[0]
        if next(nodes, None) is not None or self.root.closing.start == self.root.closing.end:
            raise UnpatchableError("it is empty, or its XML entities hold elements")
        self.keep_lines_whole(child.span for child in self.root.children)
        starts = (child.opening.start for child in reversed(self.root.children))
        self.indent = next(filter(None, map(self.indent_of, starts)), "    ")

    def document(self, content: str) -> str:
        """The file, with only `content` in its root."""
        return self.text[: self.root.opening.end] + content + self.slice(self.root.closing)
