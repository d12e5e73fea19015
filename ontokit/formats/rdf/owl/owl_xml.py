"""OWL/XML, whose elements are the constructs themselves."""

from pathlib import Path
from xml.etree import ElementTree

from ontokit.formats.rdf.owl.mapping import ENTITIES
from ontokit.formats.rdf.owl.structure import Construct, Ontology, Part, construct, fault
from ontokit.formats.rdf.terms import (
    CORE_PREFIXES,
    RDF,
    USABLE_IRI,
    Term,
    base_for,
    iri_term,
    language_suffix,
)

_XML = "{http://www.w3.org/XML/1998/namespace}"


def parse(text: str, path: Path) -> Ontology:
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise fault(error.msg.partition(":")[0]) from None
    reader = _Reader(root, path)
    iri, version = (root.get(name) for name in ("ontologyIRI", "versionIRI"))
    ontology = Ontology(iri and reader.iri(iri), version and reader.iri(version), prefixes=reader.prefixes)
    for element in root:
        if _name(element) != "Prefix":
            if isinstance(axiom := reader.part(element), str):
                raise fault(f"<{_name(element)}> stands where an axiom belongs")
            ontology.axioms.append(axiom)
    return ontology


def _name(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


class _Reader:
    def __init__(self, root: ElementTree.Element, path: Path) -> None:
        self.path = path
        self.base = root.get(_XML + "base") or root.get("ontologyIRI") or base_for(path)
        self.prefixes = {
            each.get("name", ""): each.get("IRI", "") for each in root if _name(each) == "Prefix"
        }

    def iri(self, iri: str) -> Term:
        # Protégé shortens an IRI by cutting off the base, so joining them again is not URL resolution.
        return iri_term(iri if USABLE_IRI.match(iri) else self.base + iri, self.path)

    def expand(self, abbreviated: str) -> Term:
        prefix, name = abbreviated.split(":", 1) if ":" in abbreviated else ("", abbreviated)
        if (namespace := self.prefixes.get(prefix, CORE_PREFIXES.get(prefix))) is None:
            raise fault(f"the prefix of {abbreviated!r} is not declared")
        return self.iri(namespace + name)

    def part(self, element: ElementTree.Element) -> Part:
        name, text, attributes = _name(element), element.text or "", element.attrib
        if name == "Literal":
            if len(element):
                raise fault(f"the literal {text[:40]!r} holds unescaped XML")
            return f'"{text}"{self.suffix(attributes)}'
        if name in ("IRI", "AbbreviatedIRI"):
            return self.iri(text.strip()) if name == "IRI" else self.expand(text.strip())
        if name == "Import":
            return construct(name, self.iri(text.strip()))
        leading = [self.iri(attributes[key]) for key in ("IRI", "facet") if key in attributes]
        leading += [self.expand(attributes["abbreviatedIRI"])] if "abbreviatedIRI" in attributes else []
        leading += [attributes[key] for key in ("cardinality", "nodeID") if key in attributes]
        if name in ENTITIES and len(leading) != 1:
            raise fault(f"a <{name}> has no IRI")
        parts, notes = list[Part](leading), []
        for part in map(self.part, element):
            if isinstance(part, Construct) and part.name == "Annotation":
                notes.append(part)
            else:
                parts.append(part)
        return Construct(name, tuple(parts), tuple(notes))

    def suffix(self, attributes: dict[str, str]) -> str:
        if language := attributes.get(_XML + "lang"):
            return language_suffix(language, self.path)
        datatype = attributes.get("datatypeIRI", RDF + "PlainLiteral")
        return "" if datatype == RDF + "PlainLiteral" else self.iri(datatype)
