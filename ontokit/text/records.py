"""What extraction is told, and what it finds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ontokit.ontology.names import Kind
from ontokit.ontology.records import Citation

IS_A = "is a"  # a term's type, or a type's parent
EXPLICIT = 0.6  # the strength from which a statement may be asserted
DOUBTFUL = 0.5


@dataclass(frozen=True)
class Known:
    """The names that the user already has."""

    terms: Sequence[str] = ()
    types: Sequence[str] = ()
    synonyms: Mapping[str, str] = field(default_factory=dict)  # each with the name that it stands for


@dataclass(frozen=True)
class Entity:
    name: str
    kind: Kind
    citations: tuple[Citation, ...]
    definition: Citation | None = None
    is_new: bool = True  # else one of the known names, spelled as it was given
    acronym: str = ""


@dataclass(frozen=True)
class Statement:
    """A link that a sentence states."""

    subject: str
    subject_kind: Kind
    relation: str  # IS_A, or a relation's name
    object: str
    object_kind: Kind
    strength: float  # 0..1
    citation: Citation


@dataclass(frozen=True)
class Extraction:
    entities: tuple[Entity, ...]
    statements: tuple[Statement, ...]
    notes: tuple[str, ...] = ()

    @property
    def terms(self) -> list[str]:
        """The new ones."""
        return self._new(Kind.INDIVIDUAL)

    @property
    def types(self) -> list[str]:
        """The new ones."""
        return self._new(Kind.CLASS)

    def _new(self, kind: Kind) -> list[str]:
        return [entity.name for entity in self.entities if entity.is_new and entity.kind is kind]
