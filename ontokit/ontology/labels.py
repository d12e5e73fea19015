"""Labels, definitions, synonyms and parents, by whichever properties an ontology has for them.

A property plays a role if it is a standard one for it, if it is declared a subproperty or an equivalent of
one that does, or, for text, if its own name says so ("preferred name", "has definition"). A text may stand
on a node of its own, as in SKOS-XL.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import StrEnum
from typing import TypeVar

from rdflib import DC, DCTERMS, FOAF, OWL, RDF, RDFS, SDO, SKOS, Graph, Literal, Namespace, URIRef
from rdflib.term import Node

from ontokit.ontology.names import local_name, spaced
from ontokit.ontology.vocabulary import OBO, OBO_IN_OWL, OK, SKOS_XL, is_bookkeeping

_Meaning = TypeVar("_Meaning")
_SCHEMA = Namespace("http://schema.org/")
_ISO_THESAURUS = Namespace("http://purl.org/iso25964/skos-thes#")


class Role(StrEnum):
    """What a text is to the entity that it stands on."""

    LABEL = "label"
    DEFINITION = "definition"
    SYNONYM = "synonym"  # an exact one
    BROAD_SYNONYM = "broad synonym"
    NARROW_SYNONYM = "narrow synonym"
    RELATED_SYNONYM = "related synonym"


STANDARD: dict[Role, tuple[URIRef, ...]] = {
    Role.LABEL: (RDFS.label, SKOS.prefLabel, SKOS_XL.prefLabel),
    Role.DEFINITION: (SKOS.definition, OBO.IAO_0000115, OBO_IN_OWL.hasDefinition),
    Role.SYNONYM: (SKOS.altLabel, OBO_IN_OWL.hasExactSynonym, OBO.IAO_0000118, SKOS_XL.altLabel),
    Role.BROAD_SYNONYM: (OBO_IN_OWL.hasBroadSynonym,),
    Role.NARROW_SYNONYM: (OBO_IN_OWL.hasNarrowSynonym,),
    Role.RELATED_SYNONYM: (
        OBO_IN_OWL.hasRelatedSynonym,
        OBO_IN_OWL.hasSynonym,
        SKOS.hiddenLabel,
        SKOS_XL.hiddenLabel,
    ),
}
# Read only where an entity has nothing better.
STAND_INS: dict[Role, tuple[URIRef, ...]] = {
    Role.LABEL: (OBO.IAO_0000111, SDO.name, _SCHEMA.name, FOAF.name, DCTERMS.title, DC.title),
    Role.DEFINITION: (
        DCTERMS.description,
        DC.description,
        SDO.description,
        _SCHEMA.description,
        RDFS.comment,
    ),
}
_NAMES = {
    Role.LABEL: "(has)?(label|pref(erred)?(label|name|term))",
    Role.DEFINITION: "(has)?(textual|naturallanguage)?definition",
    Role.SYNONYM: "(has)?((exact)?synonym|alt(ernate|ernative)?(label|name|term))",
    Role.BROAD_SYNONYM: "(has)?broad(er)?synonym",
    Role.NARROW_SYNONYM: "(has)?narrow(er)?synonym",
    Role.RELATED_SYNONYM: "(has)?relatedsynonym",
}
_NAMED_ROLE = re.compile("|".join(f"(?P<{role.name}>{pattern})" for role, pattern in _NAMES.items()))

_ROLES: dict[URIRef, Role | None] = {iri: role for role, iris in STANDARD.items() for iri in iris}
_UPWARD: dict[URIRef, URIRef | None] = {
    **{iri: iri for iri in (RDFS.subClassOf, SKOS.broader, SKOS.narrower)},
    **{
        _ISO_THESAURUS[direction + kind]: SKOS[direction]
        for direction in ("broader", "narrower")
        for kind in ("Generic", "Partitive", "Instantial")
    },
    # These lead into another vocabulary.
    SKOS.broadMatch: None,
    SKOS.narrowMatch: None,
}


def annotation_names(graphs: Sequence[Graph]) -> list[tuple[URIRef, str]]:
    """What the declared annotation properties are called, in lower case and without spaces."""
    kinds = (OWL.AnnotationProperty, OWL.DatatypeProperty, RDF.Property)
    declared = {iri for graph in graphs for kind in kinds for iri in graph.subjects(RDF.type, kind)}
    return sorted(
        (iri, "".join(filter(str.isalnum, str(name))).lower())
        for iri in declared
        if isinstance(iri, URIRef) and iri not in OK
        for name in {
            local_name(iri),
            *(label for graph in graphs for label in graph.objects(iri, RDFS.label)),
        }
    )


def _inherited(graphs: Sequence[Graph], known: Mapping[URIRef, _Meaning]) -> dict[URIRef, _Meaning]:
    """`known`, then their subproperties and equivalents, each with the meaning of the nearest."""
    meanings = dict(known)
    queue = list(known)
    for parent in queue:
        kin = {
            other
            for graph in graphs
            for others in (
                graph.subjects(RDFS.subPropertyOf, parent),
                graph.subjects(OWL.equivalentProperty, parent),
                graph.objects(parent, OWL.equivalentProperty),
            )
            for other in others
            if isinstance(other, URIRef) and other not in meanings
        }
        meanings.update(dict.fromkeys(sorted(kin), meanings[parent]))
        queue += sorted(kin)
    return meanings


def text_roles(graphs: Sequence[Graph]) -> dict[Role, list[URIRef]]:
    """The properties that play each role, the standard ones first."""
    roles = _ROLES | {iri: None for iris in STAND_INS.values() for iri in iris}
    for iri, name in annotation_names(graphs):
        if (named := _NAMED_ROLE.fullmatch(name)) and not is_bookkeeping(iri):
            roles.setdefault(iri, Role[str(named.lastgroup)])
    roles = _inherited(graphs, roles)
    return {role: [iri for iri in roles if roles[iri] is role] for role in Role}


def text_properties(graphs: Sequence[Graph], role: Role) -> list[URIRef]:
    """The properties that play `role`, the standard ones first."""
    return text_roles(graphs)[role]


def hierarchy_properties(graphs: Sequence[Graph]) -> dict[URIRef, URIRef]:
    """Each property of the hierarchy, with its meaning: rdfs:subClassOf, skos:broader or skos:narrower."""
    return {iri: implied for iri, implied in _inherited(graphs, _UPWARD).items() if implied}


def statements(graphs: Sequence[Graph], annotation: URIRef) -> Iterator[tuple[Node, Literal]]:
    """Each node with a text that `annotation` gives it."""
    for graph in graphs:
        for node, value in graph.subject_objects(annotation):
            held = texts_of(graphs, value)
            yield from ((node, text) for text in held if isinstance(text, Literal) and text.strip())


def texts_of(graphs: Sequence[Graph], node: Node) -> list[Node]:
    """A literal itself, or the texts that stand on a node."""
    if isinstance(node, Literal):
        return [node]
    holders = (SKOS_XL.literalForm, RDF.value, RDFS.label)
    found = ([text for graph in graphs for text in graph.objects(node, holder)] for holder in holders)
    return next(filter(None, found), [])


def texts(graphs: Iterable[Graph], role: Role, language: str) -> dict[Node, list[str]]:
    """Each node's texts, best first: those in `language`, then untagged ones; standard properties first."""
    graphs = list(graphs)
    stand_ins = _ranked(graphs, STAND_INS.get(role, ()), language)
    return stand_ins | _ranked(graphs, text_properties(graphs, role), language)


def _ranked(graphs: Sequence[Graph], properties: Iterable[URIRef], language: str) -> dict[Node, list[str]]:
    wanted = language.lower()
    ranked = defaultdict(set)
    for order, annotation in enumerate(properties):
        for node, text in statements(graphs, annotation):
            tag = (text.language or "").lower()
            if not tag or main_tag(tag) == main_tag(wanted):
                ranked[node].add((not tag, tag != wanted, order, str(text)))
    return {node: list(dict.fromkeys(row[-1] for row in sorted(rows))) for node, rows in ranked.items()}


def all_labels(graphs: Sequence[Graph]) -> Iterator[tuple[Node, Literal]]:
    """Every label in every language, stand-ins aside."""
    for annotation in text_properties(graphs, Role.LABEL):
        yield from statements(graphs, annotation)


def main_tag(tag: str | None) -> str:
    """A language tag without its region: "en" for en-GB, and "" for none."""
    return (tag or "").lower().split("-")[0]


def main_language(graphs: Iterable[Graph]) -> str:
    """English, unless another language has over twice as many labels as English and untagged ones."""
    tags = Counter(main_tag(label.language) or "en" for _, label in all_labels(list(graphs)))
    commonest = max(sorted(tags), key=tags.__getitem__, default="en")
    return commonest if tags[commonest] > 2 * tags["en"] else "en"


class Labels:
    """What to call any IRI: its best label, else its last part split into words."""

    def __init__(self, graphs: Iterable[Graph], language: str = "en") -> None:
        self.all = texts(graphs, Role.LABEL, language)

    def __getitem__(self, node: Node) -> str:
        found = self.all.get(node)
        return found[0] if found else spaced(local_name(str(node))) or str(node)
