"""OWL/XML, whose elements are the constructs themselves."""

from xml.etree.ElementTree import Element

from ontokit.formats.rdf.owl.structure import ENTITIES, Construct, OwlDocument, Part, construct
from ontokit.formats.rdf.safe_xml import SEPARATOR, XML, element_tree
from ontokit.formats.rdf.syntax import Fault
from ontokit.formats.rdf.terms import CORE_PREFIXES, RDF, USABLE_IRI, Term, iri_term, language_suffix

_XML = XML + SEPARATOR


def parse_owl_xml(data: bytes, base: str) -> OwlDocument:
    root = element_tree(data)
    reader = _Reader(root, base)
    iri, version = (root.get(name) for name in ("ontologyIRI", "versionIRI"))
    ontology = OwlDocument(iri and reader.iri(iri), version and reader.iri(version), prefixes=reader.prefixes)
    for element in root:
        if element.tag != "Prefix":
            if isinstance(axiom := reader.part(element), str):
                raise Fault(f"<{element.tag}> stands where an axiom belongs")
            ontology.axioms.append(axiom)
    return ontology


class _Reader:
    def __init__(self, root: Element, base: str) -> None:
        self.base = root.get(_XML + "base") or root.get("ontologyIRI") or base
        self.prefixes = {each.get("name", ""): each.get("IRI", "") for each in root if each.tag == "Prefix"}

    def iri(self, iri: str) -> Term:
        # Protégé shortens an IRI by cutting off the base, so joining them again is not URL resolution.
        return iri_term(iri if USABLE_IRI.match(iri) else self.base + iri)

    def expand(self, abbreviated: str) -> Term:
        prefix, name = abbreviated.split(":", 1) if ":" in abbreviated else ("", abbreviated)
        if (namespace := self.prefixes.get(prefix, CORE_PREFIXES.get(prefix))) is None:
            raise Fault(f"the prefix of {abbreviated!r} is not declared")
        return self.iri(namespace + name)

    def part(self, element: Element) -> Part:
        name, text, attributes = element.tag, element.text or "", element.attrib
        if name == "Literal":
            if len(element):
                raise Fault(f"the literal {text[:40]!r} holds unescaped XML")
            return f'"{text}"{self.suffix(attributes)}'
        if name in ("IRI", "AbbreviatedIRI"):
            return self.iri(text.strip()) if name == "IRI" else self.expand(text.strip())
        if name == "Import":
            return construct(name, "<" + text.strip())
        leading = [self.iri(attributes[key]) for key in ("IRI", "facet") if key in attributes]
        leading += [self.expand(attributes["abbreviatedIRI"])] if "abbreviatedIRI" in attributes else []
        leading += [attributes[key] for key in ("cardinality", "nodeID") if key in attributes]
        if name in ENTITIES and len(leading) != 1:
            raise Fault(f"a <{name}> has no IRI")
        parts, notes = list[Part](leading), []
        for part in map(self.part, element):
            if isinstance(part, Construct) and part.name == "Annotation":
                notes.append(part)
            else:
                parts.append(part)
        return Construct(name, tuple(parts), tuple(notes))

    def suffix(self, attributes: dict[str, str]) -> str:
        if language := attributes.get(_XML + "lang"):
            return language_suffix(language)
        datatype = attributes.get("datatypeIRI", RDF + "PlainLiteral")
        return "" if datatype == RDF + "PlainLiteral" else self.iri(datatype)
