"""Functional and Manchester syntax, parsed by Horned-OWL."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ontokit.formats.rdf.owl.structure import Construct, Ontology, Part, construct, fault
from ontokit.formats.rdf.terms import CORE_PREFIXES, RDF, XSD

_SWRLB = "http://www.w3.org/2003/11/swrlb#"
_FIELDS = {"from": "source", "to": "target"}
_RENAMED = {"InverseObjectProperty": "ObjectInverseOf"}
_MANCHESTER_TOKEN = re.compile(
    r"""(?P<comment>\#[^\r\n]*) | "(?:[^"\\]++|\\.)*+" | <[^<>\s]*+> | (?P<keyword>[A-Z]\w+:(?!\w))
        | \?(?P<variable>\w[\w-]*+)(?!:) | (?P<comma>,(?=\s*Annotations:)) | [^\s"<#,(?]++""",
    re.VERBOSE | re.DOTALL,
)


def parse_functional(text: str, _: Path) -> Ontology:
    # Protégé knows the standard prefixes without their being declared.
    standard = "".join(f"Prefix({prefix}:=<{iri}>) " for prefix, iri in CORE_PREFIXES.items())
    return _parse(standard + text, "ofn")


def parse_manchester(text: str, _: Path) -> Ontology:
    known = CORE_PREFIXES | ({"swrlb": _SWRLB} if "swrlb:" in text else {})
    standard = "".join(f"Prefix: {prefix}: <{iri}> " for prefix, iri in known.items())
    return _parse(standard + _in_horned_dialect(text), "omn")


def _in_horned_dialect(text: str) -> str:
    """Respell two things that Protégé saves: a rule's `?x`, and annotations on a list's later items."""
    section, previous = "", ""

    def respell(token: re.Match[str]) -> str:
        nonlocal section, previous
        if token["comment"]:
            return token[0]
        opens_item = previous in ("keyword", "comma")
        previous = token.lastgroup or ""
        if token["keyword"] and not (token[0] == "Annotations:" and opens_item):
            section = token[0]
        if token["comma"] and section in ("Facts:", "Characteristics:"):
            return f" {section}"
        return f"?<urn:swrl:var#{token['variable']}>" if token["variable"] else token[0]

    return _MANCHESTER_TOKEN.sub(respell, text)


def _parse(text: str, serialization: Any) -> Ontology:
    import pyhornedowl

    try:
        parsed = pyhornedowl.open_ontology_from_string(text, serialization)
    except ValueError as error:
        raise _located(str(error), text) from None
    ontology = Ontology(prefixes=dict(parsed.prefix_mapping))
    for annotated in parsed.get_components():
        component: Any = annotated.component
        name = type(component).__name__
        if name == "OntologyID":
            ontology.iri, ontology.version = (iri and f"<{iri}" for iri in (component.iri, component.viri))
        elif name != "DocIRI":
            axiom = _construct(component, name)
            ontology.axioms.append(
                Construct(axiom.name, axiom.parts, axiom.annotations + _notes(annotated.ann))
            )
    # Horned-OWL keeps them in a set, whose order differs from run to run.
    ontology.axioms.sort(key=repr)
    return ontology


def _located(message: str, text: str) -> SyntaxError:
    """Horned-OWL reports its errors as dumps of Rust values."""
    offset = re.search(r"(?:BytePosition|ByteSpan)\((\d+)", message)
    reason = re.search(r'ValidityError\("(.*?)", ', message)
    if offset is None:
        return fault(message[:200])
    data, start = text.encode(), int(offset[1])
    nearby = data[start : start + 60].decode(errors="ignore").partition("\n")[0].strip()
    where = f"at {nearby!r}" if nearby else "at the end of the line"
    return fault(f"{reason[1] if reason else 'cannot go on'} {where}", data.count(b"\n", 0, start) + 1)


def _notes(annotations: Any) -> tuple[Construct, ...]:
    return tuple(sorted((_construct(each, "Annotation") for each in annotations), key=repr))


def _construct(value: Any, name: str) -> Construct:
    if name == "Annotation":
        return Construct(name, (*_parts(value.ap), *_parts(value.av)), _notes(value.ann))
    if name == "OntologyAnnotation":
        return _construct(value.first, "Annotation")
    if name == "AnnotationAssertion":
        _, (link, target), notes = _construct(value.ann, "Annotation")
        return Construct(name, (link, *_parts(value.subject), target), notes)
    if name == "SubObjectPropertyOf" and isinstance(value.sub, list):
        return construct(name, construct("ObjectPropertyChain", *_parts(value.sub)), *_parts(value.sup))
    if name == "Rule":
        return construct(
            "DLSafeRule", construct("Body", *_parts(value.body)), construct("Head", *_parts(value.head))
        )
    fields = [_FIELDS.get(field, field) for field in value.__match_args__]
    parts = [part for field in fields for part in _parts(getattr(value, field))]
    match name, parts:
        case "ClassAtom" | "ObjectPropertyAtom" | "DataPropertyAtom", [
            Construct(_, [str(iri)]),
            *arguments,
        ] if iri.startswith(_SWRLB, 1):
            return construct("BuiltInAtom", iri, *arguments)
    return construct("Declaration" if name.startswith("Declare") else _RENAMED.get(name, name), *parts)


def _parts(value: Any) -> Iterator[Part]:
    match type(value).__name__:
        case "IRI":
            yield f"<{value}"
        case "SimpleLiteral":
            yield f'"{value.literal}"'
        case "LanguageLiteral":
            yield f'"{value.literal}"@{value.lang}'
        case "DatatypeLiteral":
            yield _typed(value.literal, str(value.datatype_iri))
        case "list" | "tuple":
            for each in value:
                yield from _parts(each)
        case "int" | "str":
            yield str(value)
        case "Facet":
            facet = str(value).removeprefix("Facet.")
            yield f"<{RDF if facet == 'LangRange' else XSD}{facet[0].lower()}{facet[1:]}"
        case name:
            yield _construct(value, name)


def _typed(text: str, datatype: str) -> str:
    if datatype == RDF + "PlainLiteral" and (
        tagged := re.fullmatch(r"(.*)@([A-Za-z0-9-]*)", text, re.DOTALL)
    ):
        return f'"{tagged[1]}"@{tagged[2]}'.removesuffix("@")
    if datatype == XSD + "float":
        # Manchester's mark of a float, as in 1.5f, is no part of the number.
        text = re.sub(r"(?<=\d)[fF]$", "", text)
    return f'"{text}"<{datatype}'
