"""The records that stages hand to each other and to the user."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from rdflib import URIRef

from ontokit.ontology.axioms import Link


class Status(StrEnum):
    ADDED = "added"
    FALLBACK = "fallback"  # an ancestor, asserted until a nearer parent is accepted
    PROPOSED = "proposed"
    ALTERNATIVE = "alternative"
    BLOCKED = "blocked by logic"


class Action(StrEnum):
    ADD = "add"
    REMOVE = "remove"


@dataclass(frozen=True, slots=True)
class Suggestion:
    """One candidate answer to one question."""

    subject: URIRef
    subject_label: str
    predicate: URIRef
    object: URIRef
    object_label: str
    confidence: float
    status: Status
    evidence: str
    action: Action = Action.ADD

    @property
    def link(self) -> Link:
        return Link(self.subject, self.predicate, self.object)


@dataclass(frozen=True)
class Decision:
    """A curator's verdict on a suggestion."""

    suggestion: Suggestion
    accepted: bool
    place: str = ""  # file and row, for messages


@dataclass(frozen=True)
class HeldOut:
    """How one task's confidences fared on examples that were hidden from the learner."""

    task: str
    confidence: list[float]
    correct: list[bool]
    expected: int  # hidden links, whether or not they became candidates
    cut: float


class Document(NamedTuple):
    """A text to read, or an example of one."""

    id: str
    title: str
    text: str
    is_example: bool = False


@dataclass(frozen=True)
class Citation:
    """A sentence of a document."""

    document: str
    sentence: str


class Verdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Finding:
    """One thing that a check found, in labels."""

    check: str  # "inconsistent", "unsatisfiable", or a shape's name
    message: str
    is_violation: bool = True  # else a warning
    subject: URIRef | None = None
    explanation: tuple[str, ...] = ()  # the few axioms that cause it
    in_input: bool = False  # the input already had this fault


@dataclass
class Validation:
    """What the reasoner and the shapes say of an ontology."""

    consistent: bool | None = None  # None: the reasoner did not finish
    findings: list[Finding] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)  # why a check gave no answer
    unresolved_imports: list[str] = field(default_factory=list)  # the verdict excludes these
    reasoners: list[str] = field(default_factory=list)  # those that the verdict rests on

    @property
    def verdict(self) -> Verdict:
        if any(finding.is_violation and not finding.in_input for finding in self.findings):
            return Verdict.FAILED
        return Verdict.UNCHECKED if self.unfinished else Verdict.PASSED
