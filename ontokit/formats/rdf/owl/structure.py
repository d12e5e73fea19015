"""An ontology as the OWL 2 structural specification sees it, under the element names of OWL/XML."""

from dataclasses import dataclass, field
from typing import NamedTuple, Union

from ontokit.formats.rdf.terms import OWL, RDFS, Term

ENTITIES = {
    "Class": f"<{OWL}Class",
    "Datatype": f"<{RDFS}Datatype",
    "ObjectProperty": f"<{OWL}ObjectProperty",
    "DataProperty": f"<{OWL}DatatypeProperty",
    "AnnotationProperty": f"<{OWL}AnnotationProperty",
    "NamedIndividual": f"<{OWL}NamedIndividual",
}
TRAITS = (
    "Functional",
    "InverseFunctional",
    "Reflexive",
    "Irreflexive",
    "Symmetric",
    "Asymmetric",
    "Transitive",
)

Part = Union[Term, "Construct"]


class Construct(NamedTuple):
    """An axiom, expression, entity or annotation, such as `SubClassOf(Class(a) Class(b))`."""

    name: str
    parts: tuple[Part, ...]
    annotations: tuple["Construct", ...] = ()


def construct(name: str, *parts: Part) -> Construct:
    return Construct(name, parts)


@dataclass
class OwlDocument:
    iri: Term | None = None
    version: Term | None = None
    # With the ontology's own `Import`s and `Annotation`s.
    axioms: list[Construct] = field(default_factory=list)
    prefixes: dict[str, str] = field(default_factory=dict)
