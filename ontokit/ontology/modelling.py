"""What a relation's name means, and how it is stated in OWL."""

from enum import StrEnum
from typing import NamedTuple

from rdflib import URIRef

from ontokit.ontology.names import Kind, mint, squeezed
from ontokit.ontology.vocabulary import ANNOTATION_RELATIONS, LOGICAL_RELATIONS


class Modelling(StrEnum):
    PROPERTY = "object property"
    ANNOTATION = "annotation"
    EQUIVALENT = "equivalentClass"
    DISJOINT = "disjointWith"
    SAME = "sameAs"


class Relation(NamedTuple):
    name: str  # as the user spelled it
    iri: URIRef
    modelling: Modelling


USUAL_NAMES = {iri: name for name, iri in (LOGICAL_RELATIONS | ANNOTATION_RELATIONS).items()}
_KNOWN = {
    **{squeezed(name): (iri, Modelling(name)) for name, iri in LOGICAL_RELATIONS.items()},
    **{squeezed(name): (iri, Modelling.ANNOTATION) for name, iri in ANNOTATION_RELATIONS.items()},
}


def relation_named(name: str, base: str, modelling: Modelling | None = None) -> Relation:
    """The relation that `name` means: one of OWL's or OBO's, else a property under `base`."""
    known = _KNOWN.get(squeezed(name))
    if known and modelling in (None, known[1]):
        return Relation(name, *known)
    if modelling and modelling in LOGICAL_RELATIONS:
        return Relation(name, LOGICAL_RELATIONS[modelling], modelling)
    return Relation(name, mint(base, name, Kind.RELATION), modelling or Modelling.PROPERTY)
