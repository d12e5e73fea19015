"""RDF/XML, laid out as Protégé does."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from hashlib import blake2b
from xml.parsers import expat
from xml.sax.saxutils import escape

from ontokit.formats.rdf.layout import KINDS, Layout
from ontokit.formats.rdf.prefixes import by_namespace
from ontokit.formats.rdf.terms import OWL, RDF, TYPE, Memo, Term, TripleSet, literal_parts

NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

_INDENT = "    "
_ANONYMOUS_KINDS = ("Restriction", "Axiom", "Annotation", "AllDisjointClasses", "AllDifferent")
# Types that give their name to the element, in order of precedence.
_ELEMENT_TYPES = {
    kind: at for at, kind in enumerate([*KINDS, *(f"<{OWL}{name}" for name in _ANONYMOUS_KINDS)])
}
_SYNTAX_NAMES = (
    "RDF Description ID about parseType resource nodeID datatype li aboutEach aboutEachPrefix bagID"
)
_RESERVED = {RDF + name for name in _SYNTAX_NAMES.split()}
_XML_OWN = ("http://www.w3.org/XML/1998/namespace", "http://www.w3.org/2000/xmlns/")


def escape_text(text: str) -> str:
    return escape(text, {"\r": "&#13;"})


def escape_attribute(text: str) -> str:
    return escape(text, {"\r": "&#13;", '"': "&quot;", "\n": "&#10;", "\t": "&#9;"})


@cache
def _is_name(text: str) -> bool:
    """Ask a parser: which letters XML allows in names is a long table."""
    try:
        expat.ParserCreate().Parse(f"<{text}/>", True)
    except expat.ExpatError:
        return False
    return not re.search(r"[\s:]", text)


@lru_cache(maxsize=1024)
def split_name(iri: str) -> tuple[str, str] | None:
    """An IRI as a namespace and an XML name, if it can be written so."""
    start = len(iri)
    while start and _is_name("a" + iri[start - 1]):
        start -= 1
    if iri[start - 1] == "%":
        # Where there is a choice, the namespace should not end within a percent escape.
        start += 2 * any(_is_name(letter) for letter in iri[start + 2 :])
    while start < len(iri) and not _is_name(iri[start]):
        start += 1
    if start == len(iri) or iri in _RESERVED or re.search(r"\s", iri) or iri[:start] in _XML_OWN:
        return None
    return iri[:start], iri[start:]


def _declare_names(document: TripleSet) -> tuple[dict[str, str], dict[Term, str]]:
    """The prefixes to declare, and the element name of each predicate and kind."""
    prefixes = {
        prefix: iri
        for prefix, iri in document.prefixes.items()
        if prefix not in ("xml", "xmlns") and iri not in _XML_OWN and (not prefix or _is_name(prefix))
    } | {"rdf": RDF}
    prefix_for = by_namespace(prefixes)
    used = {value for _, link, value in document.triples() if link == TYPE and value in _ELEMENT_TYPES}
    used.update(link for pairs in document.statements.values() for link, _ in pairs)
    names = {}
    for term in used:
        if parts := split_name(term[1:]):
            namespace, name = parts
            # Not numbered, so that one more namespace renames none of the others.
            prefix = prefix_for.get(namespace, "ns" + blake2b(namespace.encode(), digest_size=4).hexdigest())
            prefixes[prefix] = namespace
            names[term] = f"{prefix}:{name}" if prefix else name
    return dict(sorted(prefixes.items())), names


def rdf_xml(document: TripleSet) -> Iterator[str]:
    speller = XmlSpeller(document)
    yield '<?xml version="1.0" encoding="UTF-8"?>\n<rdf:RDF'
    for prefix, iri in speller.prefixes.items():
        yield f"\n{_INDENT}{namespace_declaration(prefix, iri)}"
    yield ">\n"
    for title, blocks in speller.layout.sections(lambda subject: "\n" + speller.element(subject, _INDENT)):
        if title:
            yield f"\n{_INDENT}<!-- {'/' * 20} {title} {'/' * 20} -->\n"
        yield from blocks
    yield "</rdf:RDF>\n"


def namespace_declaration(prefix: str, iri: str) -> str:
    return f'xmlns{":" if prefix else ""}{prefix}="{escape_attribute(iri)}"'


class XmlSpeller:
    """The parts of a document in RDF/XML, under its `prefixes`. `step` indents what is nested."""

    def __init__(self, document: TripleSet, step: str = _INDENT) -> None:
        self.layout, self.step = Layout(document, literals_in_lists=False), step
        self.prefixes, self.names = _declare_names(document)
        self._escaped = Memo[Term, str](lambda iri: escape_attribute(iri[1:]))

    def element(self, subject: Term, indent: str) -> str:
        pairs = self.layout.statements.get(subject, ())
        kinds = [value for link, value in pairs if link == TYPE and value in _ELEMENT_TYPES]
        kind = min(kinds, key=_ELEMENT_TYPES.__getitem__) if kinds else None
        name = self.names[kind] if kind else "rdf:Description"
        inner = indent + self.step
        lines = [
            (self.layout.order[link], self.statement(link, value, inner))
            for link, value in pairs
            if value != kind or link != TYPE
        ]
        opening = f"{indent}<{name}{self._identity(subject, 'about')}"
        if not lines:
            return opening + "/>\n"
        return f"{opening}>\n{''.join([line for _, line in sorted(lines)])}{indent}</{name}>\n"

    def statement(self, link: Term, value: Term, indent: str) -> str:
        name = self.names[link]
        if value[0] == '"':
            text, suffix = literal_parts(value)
            if suffix:
                is_tag = suffix[0] == "@"
                suffix = f' xml:lang="{suffix[1:]}"' if is_tag else self._identity(suffix, "datatype")
            return f"{indent}<{name}{suffix}>{escape_text(text)}</{name}>\n"
        if reference := self._identity(value, "resource"):
            return f"{indent}<{name}{reference}/>\n"
        inner = indent + self.step
        if members := self.layout.members(value):
            items = "".join([self._list_member(member, inner) for member in members])
            return f'{indent}<{name} rdf:parseType="Collection">\n{items}{indent}</{name}>\n'
        return f"{indent}<{name}>\n{self.element(value, inner)}{indent}</{name}>\n"

    def _list_member(self, member: Term, indent: str) -> str:
        reference = self._identity(member, "about")
        return f"{indent}<rdf:Description{reference}/>\n" if reference else self.element(member, indent)

    def _identity(self, term: Term, attribute: str) -> str:
        if term[0] == "<":
            return f' rdf:{attribute}="{self._escaped[term]}"'
        return f' rdf:nodeID="{self.layout.labels[term]}"' if term in self.layout.labels else ""
