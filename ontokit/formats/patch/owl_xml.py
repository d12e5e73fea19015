"""OWL/XML: an element for each axiom, sorted by kind of axiom and then by subject."""

from collections import defaultdict
from collections.abc import Iterator
from xml.etree import ElementTree

from ontokit.formats.patch.axioms import (
    AXIOM_ORDER,
    DECLARATION_ORDER,
    axiom_of,
    is_entity,
    subject_position,
)
from ontokit.formats.patch.functional import expanded, namer
from ontokit.formats.patch.statements import ENTITY_KINDS, Statement
from ontokit.formats.patch.text import Key, Order, Span, iri_order
from ontokit.formats.patch.xml_text import XML, XmlText
from ontokit.formats.rdf.owl.structure import Part
from ontokit.formats.rdf.terms import USABLE_IRI, Term, literal_parts
from ontokit.formats.rdf.xml_writer import escape_attribute, escape_text


class OwlXmlText(XmlText):
    def scan(self) -> None:
        super().scan()
        root = self.root.node
        self.base = root.get(XML + "base") or root.get("ontologyIRI") or self.base
        declared = [child for child in self.root.children if _name(child.node) == "Prefix"]
        self.prefixes = {each.node.get("name", ""): each.node.get("IRI", "") for each in declared}
        self.context = "".join(self.slice(each.span) for each in declared)
        self.opening = declared[-1].span if declared else self.root.opening
        self.name = namer({prefix: iri for prefix, iri in self.prefixes.items() if prefix})
        self.is_relative = 'IRI="#' in self.text
        self.tag = self.root.name.removesuffix("Ontology")
        self.about: dict[Term, list[Span]] = defaultdict(list)
        self.entries: list[tuple[Key, Span]] = []
        for child in self.root.children:
            name = _name(child.node)
            parts = [part for part in child.node if _name(part) != "Annotation"]
            subject = self._iri(parts[subject_position(name)]) if len(parts) > subject_position(name) else ""
            self.about["" if name == "Annotation" else subject].append(child.span)
            if name in AXIOM_ORDER:
                self.entries.append((_key(name, subject, _name(parts[0]) if parts else ""), child.span))

    def _iri(self, node: ElementTree.Element) -> Term:
        text = (node.text or "").strip()
        if short := node.get("abbreviatedIRI", text if _name(node) == "AbbreviatedIRI" else ""):
            return expanded(short, self.prefixes)
        iri = node.get("IRI", text if _name(node) == "IRI" else None)
        return "" if iri is None else "<" + (iri if USABLE_IRI.match(iri) else self.base + iri)

    def pieces(self, subject: Term) -> Iterator[tuple[Span, str]]:
        for span in self.about.get(subject, ()):
            yield span, self.document(self.context + self.slice(span))

    def add(self, subjects: dict[Term, list[Statement]]) -> None:
        order, keyed = Order(self.opening, self.entries), []
        for subject, statements in subjects.items():
            for statement in statements:
                axiom = axiom_of(statement, self.wanted)
                keyed.append((_key(axiom.name, subject, ENTITY_KINDS.get(statement.value, "")), axiom))
        for key, axiom in sorted(keyed, key=lambda pair: pair[0]):
            self.insert_sorted(order, key, self._lines(axiom, self.indent))

    def _lines(self, part: Part, indent: str) -> list[str]:
        if isinstance(part, str) and part[0] == '"':
            text, suffix = literal_parts(part)
            detail = (
                f' {"xml:lang" if suffix[0] == "@" else "datatypeIRI"}="{escape_attribute(suffix[1:])}"'
                if suffix
                else ""
            )
            return [f"{indent}<{self.tag}Literal{detail}>{escape_text(text)}</{self.tag}Literal>"]
        if isinstance(part, str):
            name, iri = self._spell(part)
            name = self.tag + name[0].upper() + name[1:]
            return [f"{indent}<{name}>{escape_text(iri)}</{name}>"]
        name = self.tag + part.name
        if is_entity(part):
            attribute, iri = self._spell(str(part.parts[0]))
            return [f'{indent}<{name} {attribute}="{escape_attribute(iri)}"/>']
        if part.name == "Import":
            return [f"{indent}<{name}>{escape_text(str(part.parts[0])[1:])}</{name}>"]
        inner = (*part.annotations, *part.parts)
        lines = [line for each in inner for line in self._lines(each, indent + self.indent)]
        return [f"{indent}<{name}>", *lines, f"{indent}</{name}>"]

    def _spell(self, iri: Term) -> tuple[str, str]:
        if self.is_relative and iri.startswith(f"<{self.base}#"):
            return "IRI", iri[1 + len(self.base) :]
        short = self.name(iri)
        return ("IRI", iri[1:]) if short[0] == "<" else ("abbreviatedIRI", short)


def _name(node: ElementTree.Element) -> str:
    return node.tag.rpartition("}")[2]


def _key(name: str, subject: Term, kind: str) -> Key:
    within = DECLARATION_ORDER.index(kind) if name == "Declaration" and kind in DECLARATION_ORDER else 0
    return AXIOM_ORDER.index(name) * len(DECLARATION_ORDER) + within, iri_order(subject)
