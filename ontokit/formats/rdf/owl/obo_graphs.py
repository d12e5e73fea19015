"""OBO Graphs JSON, as ROBOT writes it: nodes, edges, and lists of the axioms that fit neither."""

import json
import re
from collections.abc import Iterator
from typing import Any

from ontokit.formats.rdf.owl.obo_names import OBO_IN_OWL, PROPERTIES, Names
from ontokit.formats.rdf.owl.structure import Construct, OwlDocument, construct
from ontokit.formats.rdf.syntax import Fault, several_graphs
from ontokit.formats.rdf.terms import USABLE_IRI, XSD, Term, iri_term

_KINDS = {
    "CLASS": "Class",
    "INDIVIDUAL": "NamedIndividual",
    "PROPERTY": "ObjectProperty",
    "OBJECT": "ObjectProperty",
    "DATA": "DataProperty",
    "ANNOTATION": "AnnotationProperty",
}
_EQUIVALENCES = {
    "Class": "EquivalentClasses",
    "NamedIndividual": "SameIndividual",
    "ObjectProperty": "EquivalentObjectProperties",
    "DataProperty": "EquivalentDataProperties",
}
# The keys that are understood. A file with any other is refused, since that part would be lost.
_KEYS = {
    "graph": "id lbl meta nodes edges equivalentNodesSets logicalDefinitionAxioms domainRangeAxioms"
    " propertyChainAxioms",
    "node": "id lbl type propertyType meta",
    "edge": "sub pred obj meta",
    "meta": "definition comments subsets xrefs synonyms basicPropertyValues version deprecated",
    "value": "pred val valType lbl xrefs synonymType meta",
    "set": "representativeNodeId nodeIds meta",
    "definition": "definedClassId genusIds restrictions meta",
    "restriction": "propertyId fillerId",
    "domain": "predicateId domainClassIds rangeClassIds allValuesFromEdges meta",
    "chain": "predicateId chainPredicateIds meta",
}

Json = dict[str, Any]


def parse_obo_graphs(text: str, base: str) -> OwlDocument:
    try:
        whole = json.loads(text, object_hook=_without_empty_values)
        if len(whole["graphs"]) > 1:
            raise several_graphs()
        return _Reader(whole, base).document()
    except json.JSONDecodeError as error:
        raise Fault(error.msg, error.lineno) from None
    except KeyError as error:
        raise Fault(f"{error} is missing, or is not a value that it knows") from None
    except (TypeError, AttributeError):
        raise Fault("a list, an object or a text stands where another of these belongs") from None


def _without_empty_values(found: Json) -> Json:
    return {key: value for key, value in found.items() if value is not None and value != []}


def _checked(found: Json, what: str) -> Json:
    if unknown := found.keys() - _KEYS[what].split():
        raise Fault(f"the key {min(unknown)!r} is not known, so its value would be lost")
    return found


def _each(owner: Json, key: str, what: str) -> list[Json]:
    return [_checked(found, what) for found in owner.get(key, ())]


def _note(link: str, value: Term, *notes: Construct) -> Construct:
    return Construct(
        "Annotation", (construct("AnnotationProperty", f"<{PROPERTIES.get(link, link)}"), value), notes
    )


class _Reader:
    def __init__(self, whole: Json, base: str) -> None:
        self.whole = whole
        self.graph = _checked(whole["graphs"][0], "graph")
        self.names = Names([], [], base)
        self.iris = self.names.iris
        if isinstance(context := whole.get("@context"), dict):
            self.names.prefixes |= {key: iri for key, iri in context.items() if USABLE_IRI.match(str(iri))}
        self.nodes = _each(self.graph, "nodes", "node")
        self.kinds = {
            node["id"]: _KINDS[node.get("propertyType") or node["type"]]
            for node in self.nodes
            if "type" in node
        }

    def document(self) -> OwlDocument:
        document = OwlDocument(prefixes=self.names.prefixes)
        meta = dict(self.graph.get("meta", {}))
        if "id" in self.graph:
            self.names.ontology_id = self.graph["id"]
            document.iri = self.names.ontology()
            document.version = self.names.version(meta.pop("version")) if "version" in meta else None
        document.axioms += [*self.notes(self.whole), *self.notes(self.graph | {"meta": meta}), *self.axioms()]
        return document

    def entity(self, name: str, kind: str = "") -> Construct:
        return construct(kind or self.kinds.get(name, "Class"), self.iris[name])

    def axioms(self) -> Iterator[Construct]:
        for node in self.nodes:
            if "type" in node:
                yield construct("Declaration", self.entity(node["id"]))
            for _, (link, value), notes in self.notes(node):
                yield Construct("AnnotationAssertion", (link, self.iris[node["id"]], value), notes)
        lists = (
            ("edges", "edge", self.edge),
            ("equivalentNodesSets", "set", self.equivalence),
            ("logicalDefinitionAxioms", "definition", self.definition),
            ("domainRangeAxioms", "domain", self.domain_and_range),
            ("propertyChainAxioms", "chain", self.chain),
        )
        for key, what, translate in lists:
            for found in _each(self.graph, key, what):
                for name, parts, notes in translate(found):
                    yield Construct(name, parts, (*notes, *self.notes(found)))

    def edge(self, edge: Json) -> Iterator[Construct]:
        subject, link, target = edge["sub"], edge["pred"], edge["obj"]
        kind = self.kinds.get(subject) or self.kinds.get(target, "")
        if link == "subPropertyOf" or (link == "is_a" and kind.endswith("Property")):
            kind = kind or "ObjectProperty"
            yield construct(f"Sub{kind}Of", self.entity(subject, kind), self.entity(target, kind))
        elif link == "is_a":
            yield construct("SubClassOf", self.entity(subject, "Class"), self.entity(target, "Class"))
        elif link == "inverseOf":
            pair = (self.entity(name, "ObjectProperty") for name in (subject, target))
            yield construct("InverseObjectProperties", *pair)
        elif link == "type":
            yield construct(
                "ClassAssertion", self.entity(target, "Class"), self.entity(subject, "NamedIndividual")
            )
        elif self.kinds.get(link) == "AnnotationProperty":
            yield construct("AnnotationAssertion", self.entity(link), self.iris[subject], self.iris[target])
        elif kind == "NamedIndividual" and self.kinds.get(target) != "Class":
            ends = (self.entity(name, kind) for name in (subject, target))
            yield construct("ObjectPropertyAssertion", self.entity(link, "ObjectProperty"), *ends)
        elif kind == "NamedIndividual":
            yield construct("ClassAssertion", self.restriction(link, target), self.entity(subject))
        else:
            yield construct("SubClassOf", self.entity(subject, "Class"), self.restriction(link, target))

    def restriction(self, link: str, target: str, name: str = "ObjectSomeValuesFrom") -> Construct:
        filler = self.entity(target)
        name = "ObjectHasValue" if filler.name == "NamedIndividual" else name
        return construct(name, self.entity(link, "ObjectProperty"), filler)

    def equivalence(self, found: Json) -> Iterator[Construct]:
        kind = self.kinds.get(found["nodeIds"][0], "Class")
        yield construct(_EQUIVALENCES[kind], *(self.entity(name, kind) for name in found["nodeIds"]))

    def definition(self, found: Json) -> Iterator[Construct]:
        listed = found.get("restrictions", [])
        known = [_checked(each, "restriction") for each in listed if each]
        parts = [self.entity(name, "Class") for name in found.get("genusIds", ())]
        parts += [self.restriction(each["propertyId"], each["fillerId"]) for each in known]
        # A null stands for a part that the format could not hold. The rest is then necessary, not sufficient.
        name = "EquivalentClasses" if len(known) == len(listed) else "SubClassOf"
        if parts:
            defined = construct("ObjectIntersectionOf", *parts) if len(parts) > 1 else parts[0]
            yield construct(name, self.entity(found["definedClassId"], "Class"), defined)

    def domain_and_range(self, found: Json) -> Iterator[Construct]:
        link = self.entity(found["predicateId"], self.kinds.get(found["predicateId"], "ObjectProperty"))
        for end in ("Domain", "Range"):
            for name in found.get(f"{end.lower()}ClassIds", ()):
                yield construct(link.name + end, link, self.entity(name, "Class"))
        for edge in _each(found, "allValuesFromEdges", "edge"):
            only = self.restriction(edge["pred"], edge["obj"], "ObjectAllValuesFrom")
            yield Construct("SubClassOf", (self.entity(edge["sub"], "Class"), only), tuple(self.notes(edge)))

    def chain(self, found: Json) -> Iterator[Construct]:
        names = [found["predicateId"], *found["chainPredicateIds"]]
        implied, *links = (self.entity(name, "ObjectProperty") for name in names)
        yield construct("SubObjectPropertyOf", construct("ObjectPropertyChain", *links), implied)

    def notes(self, owner: Json) -> Iterator[Construct]:
        """The annotations that an object's `lbl`, `xrefs`, `synonymType` and `meta` stand for."""
        if "lbl" in owner:
            yield _note("name", f'"{owner["lbl"]}"')
        yield from (_note("xref", f'"{xref}"') for xref in owner.get("xrefs", ()))
        if "synonymType" in owner:
            yield _note("has_synonym_type", self.iris[owner["synonymType"]])
        meta = _checked(owner.get("meta", {}), "meta")
        yield from (_note("comment", f'"{text}"') for text in meta.get("comments", ()))
        yield from (_note("subset", self.iris[name]) for name in meta.get("subsets", ()))
        if meta.get("deprecated"):
            yield _note("is_obsolete", f'"true"<{XSD}boolean')
        if "version" in meta:
            yield _note("http://www.w3.org/2002/07/owl#versionInfo", f'"{meta["version"]}"')
        texts = [("def", _checked(meta["definition"], "value"))] if "definition" in meta else []
        texts += [("xref", each) for each in _each(meta, "xrefs", "value")]
        for each in _each(meta, "synonyms", "value"):
            texts.append((self.names.expand(each.get("pred", "hasRelatedSynonym"), OBO_IN_OWL)[1:], each))
        for link, each in texts:
            yield _note(link, f'"{each.get("val", "")}"', *self.notes(each))
        for each in _each(meta, "basicPropertyValues", "value"):
            yield _note(self.iris[each["pred"]][1:], self.value(each), *self.notes(each))

    def value(self, found: Json) -> Term:
        """The format seldom says whether a value is a text or an IRI, so a URL is taken for an IRI."""
        text = str(found.get("val", ""))
        if "valType" in found:
            datatype = self.iris[found["valType"]]
            return f'"{text}"' + ("" if datatype == f"<{XSD}string" else datatype)
        is_url = re.fullmatch(r'https?://[^\s<>"{}|\\^`]+', text) and USABLE_IRI.fullmatch(text)
        return iri_term(text, self.names.base) if is_url else f'"{text}"'
