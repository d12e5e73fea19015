"""RDF/XML, by the W3C's grammar: elements stand by turns for a node and for one of its properties.

rdflib's and Oxigraph's parsers both respell literals, and Oxigraph's reads only part of XML.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from xml.etree.ElementTree import canonicalize

from ontokit.formats.rdf.safe_xml import SEPARATOR, XML, feed, new_parser
from ontokit.formats.rdf.syntax import MAX_RDF_NESTING, Fault, too_deep
from ontokit.formats.rdf.terms import (
    FIRST,
    IMPORTS,
    NIL,
    RDF,
    REST,
    TYPE,
    Memo,
    Term,
    TripleSet,
    iri_term,
    language_suffix,
)

_ROOT, _DESCRIPTION, _MEMBER = (f"<{RDF}{name}" for name in ("RDF", "Description", "li"))
# The attributes that are syntax. Early files wrote RDF's without a prefix.
_SYNTAX = {
    **{
        namespace + name: name
        for name in ("about", "ID", "nodeID", "resource", "datatype", "parseType")
        for namespace in (RDF, "")
    },
    XML + "lang": "lang",
    XML + "base": "base",
}


def parse_rdf_xml(data: bytes, base: str, blank_nodes: Iterator[Term]) -> TripleSet:
    reader = _Reader(base, blank_nodes)
    feed(reader.parser, data)
    return TripleSet.without_repeats(reader.statements, dict(sorted(reader.prefixes.items())))


@dataclass(slots=True)
class _Element:
    """An open element: a node, a property of `subject`, or the document, which has neither."""

    base: str
    language: str
    subject: Term = ""
    predicate: Term = ""
    value: Term = ""
    datatype: Term = ""
    statement: Term = ""  # the name that rdf:ID gives a property's triple
    collection: list[Term] | None = None
    is_also_node: bool = False  # with parseType="Resource", its value's properties stand within it
    members: int = 0  # how many rdf:li a node has had


class _Reader:
    def __init__(self, base: str, blank_nodes: Iterator[Term]) -> None:
        self.statements: dict[Term, list[tuple[Term, Term]]] = defaultdict(list)
        self.prefixes: dict[str, str] = {}
        self.default_base = base
        self.blank_nodes = blank_nodes
        self.labelled = Memo[str, Term](lambda _: next(blank_nodes))
        self.iris = Memo[tuple[str, str], Term](lambda pair: iri_term(*pair))
        self.names = Memo[str, Term](lambda name: iri_term("".join(name.split(SEPARATOR)[:2])))
        self.roles = Memo(_role)
        self.languages = Memo[str, str](lambda tag: tag and language_suffix(tag))
        self.open = [_Element(base, "")]
        self.text: list[str] = []
        self.markup_depth = 0
        self.parser = new_parser()
        self.parser.namespace_prefixes = True
        self.parser.StartNamespaceDeclHandler = self.declare
        self.read_rdf()

    def read_rdf(self) -> None:
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.CharacterDataHandler = self.text.append

    def declare(self, prefix: str | None, namespace: str) -> None:
        if len(self.open) == 1 and namespace:
            self.prefixes[prefix or ""] = namespace

    def refuse_text(self) -> None:
        if text := "".join(self.text).strip():
            raise Fault(f"the text {text[:40]!r} stands where no literal can")
        self.text.clear()

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if self.text:
            self.refuse_text()
        if len(self.open) > MAX_RDF_NESTING:
            raise too_deep(MAX_RDF_NESTING)
        parent, tag = self.open[-1], self.names[name]
        element = _Element(parent.base, parent.language)
        syntax, properties = {}, []
        for key, value in attributes.items():
            if role := self.roles[key]:
                syntax[role] = value
            elif tag != _ROOT:
                properties.append((self.names[key], value))
        if "base" in syntax:
            element.base = self.iris[syntax["base"], parent.base][1:]
        if "lang" in syntax:
            element.language = self.languages[syntax["lang"]]

        if parent.subject and (not parent.predicate or parent.is_also_node):
            described = self.start_property(element, parent, tag, syntax, bool(properties))
        elif tag != _ROOT or len(self.open) > 1:
            described = self.start_node(element, parent, tag, syntax)
        for link, text in properties:
            value = self.iris[text, element.base] if link == TYPE else f'"{text}"{element.language}'
            self.statements[described].append((link, value))
        self.open.append(element)

    def start_node(self, element: _Element, parent: _Element, tag: Term, syntax: dict[str, str]) -> Term:
        if "resource" in syntax:
            raise Fault("a node has rdf:resource where rdf:about belongs")
        if "about" in syntax:
            node = self.iris[syntax["about"], element.base]
        elif "ID" in syntax:
            node = self.iris["#" + syntax["ID"], element.base]
        else:
            node = self.labelled[syntax["nodeID"]] if "nodeID" in syntax else next(self.blank_nodes)
        if tag != _DESCRIPTION:
            self.statements[node].append((TYPE, tag))
        if parent.collection is not None:
            parent.collection.append(node)
        elif parent.value and parent.predicate:
            raise Fault(f"the property {parent.predicate[1:]} has two values in one element")
        else:
            parent.value = node
        element.subject = node
        return node

    def start_property(
        self, element: _Element, parent: _Element, tag: Term, syntax: dict[str, str], has_properties: bool
    ) -> Term:
        if tag == _MEMBER:
            parent.members += 1
            tag = f"<{RDF}_{parent.members}"
        element.subject, element.predicate = parent.value or parent.subject, tag
        if not syntax and not has_properties:
            return ""
        if "about" in syntax:
            raise Fault("a property has rdf:about where rdf:resource belongs")
        if "ID" in syntax:
            element.statement = self.iris["#" + syntax["ID"], element.base]
        kind = syntax.get("parseType")
        if "resource" in syntax:
            element.value = self.iris[syntax["resource"], element.base]
            if tag == IMPORTS and element.base == self.default_base:
                element.value = "<" + syntax["resource"]
        elif "nodeID" in syntax:
            element.value = self.labelled[syntax["nodeID"]]
        elif kind == "Resource" or has_properties:
            element.value, element.is_also_node = next(self.blank_nodes), kind == "Resource"
        elif kind == "Collection":
            element.collection = []
        elif kind:
            element.datatype = f"<{RDF}XMLLiteral"
            self.read_markup()
        elif "datatype" in syntax and syntax["datatype"] != RDF + "langString":
            element.datatype = self.iris[syntax["datatype"], element.base]
        return element.value

    def end(self, _: str) -> None:
        element = self.open.pop()
        value = element.value
        if element.collection is not None:
            value = NIL
            for member in reversed(element.collection):
                cell = next(self.blank_nodes)
                self.statements[cell] += [(FIRST, member), (REST, value)]
                value = cell
        if element.predicate and not value:
            value = f'"{"".join(self.text)}"{element.datatype or element.language}'
            self.text.clear()
        elif self.text:
            self.refuse_text()
        if element.predicate:
            self.statements[element.subject].append((element.predicate, value))
        if element.statement:
            roles = (f"<{RDF}{role}" for role in ("type", "subject", "predicate", "object"))
            parts = (f"<{RDF}Statement", element.subject, element.predicate, value)
            self.statements[element.statement] += zip(roles, parts, strict=True)

    def read_markup(self) -> None:
        """Until the property ends, XML is its literal's text."""
        self.parser.StartElementHandler = self.start_markup
        self.parser.EndElementHandler = self.end_markup
        self.parser.CharacterDataHandler = lambda text: self.text.append(escape(text))

    def start_markup(self, name: str, attributes: dict[str, str]) -> None:
        self.markup_depth += 1
        names = (each.split(SEPARATOR) for each in (name, *attributes) if SEPARATOR in each)
        declared = {":".join(["xmlns", *prefix]): namespace for namespace, _, *prefix in names}
        written = declared | {_qualified(key): value for key, value in attributes.items()}
        pairs = "".join(f' {key}="{escape(value)}"' for key, value in written.items())
        self.text.append(f"<{_qualified(name)}{pairs}>")

    def end_markup(self, name: str) -> None:
        if self.markup_depth:
            self.markup_depth -= 1
            self.text.append(f"</{_qualified(name)}>")
            return
        # RDF/XML asks for canonical XML here.
        self.text[:] = [canonicalize(f"<_>{''.join(self.text)}</_>").removeprefix("<_>").removesuffix("</_>")]
        self.read_rdf()
        self.end(name)


def _role(attribute: str) -> str:
    """What an attribute means to the grammar; nothing if it is a property."""
    name = "".join(attribute.split(SEPARATOR)[:2])
    return _SYNTAX.get(name, "ignored" if name.startswith(XML) else "")


def _qualified(name: str) -> str:
    parts = name.split(SEPARATOR)
    return f"{parts[2]}:{parts[1]}" if len(parts) == 3 else parts[-1]
