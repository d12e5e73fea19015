"""The records that stages hand to each other and to the user."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from rdflib import URIRef

from ontokit.ontology.axioms import Link


class Status(StrEnum):
    """What became of a suggestion. Each is also the text in the table's `status` column."""

    ADDED = "added"  # asserted
    FALLBACK = "fallback"  # an ancestor, asserted until a nearer parent is accepted
    PROPOSED = "proposed"  # an annotation, until it is accepted
    ALTERNATIVE = "alternative"  # not in the ontology
    BLOCKED = "blocked by logic"


class Action(StrEnum):
    """What accepting a suggestion does to its link."""

    ADD = "add"
    REMOVE = "remove"


@dataclass(frozen=True, slots=True)
class Suggestion:
    """One candidate answer to one question, and one row of the review table.

    Attributes:
        subject, subject_label: The entity that was asked about.
        predicate: Such as `rdfs:subClassOf` or `rdf:type`.
        object, object_label: The answer.
        confidence: The probability that this is the direct link; for a fallback, that it is true.
        status: Whether it was asserted, proposed or only shown.
        evidence: Why, in words.
        action: Whether accepting it adds the link or removes it.
    """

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
    """A curator's verdict on a suggestion, for `ontokit.apply` or `ontokit.learn(decisions=...)`.

    Args:
        suggestion: One of a result's, or your own.
        accepted: False rejects it.
        place: The file and row, for messages.

    >>> from rdflib import RDFS
    >>> bat, bird = URIRef("urn:bat"), URIRef("urn:bird")
    >>> row = Suggestion(bat, "bat", RDFS.subClassOf, bird, "bird", 0.6, Status.PROPOSED, "")
    >>> Decision(row, accepted=False).suggestion.object_label
    'bird'
    """

    suggestion: Suggestion
    accepted: bool
    place: str = ""


@dataclass(frozen=True)
class HeldOut:
    """How one task's confidences fared on examples that were hidden from the learner."""

    task: str
    confidence: list[float]
    correct: list[bool]
    expected: int  # hidden links, whether or not they became candidates
    cut: float  # the threshold that gave the best F1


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
    """The outcome of the checks. It is `UNCHECKED` if none failed but one could not finish."""

    PASSED = "passed"
    FAILED = "failed"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Finding:
    """One thing that a check found.

    Attributes:
        check: "inconsistent", "unsatisfiable", or a shape's name.
        message: The finding, with entities named by their labels.
        is_violation: False for a warning.
        subject: The entity that it is about, if any.
        explanation: The few axioms that cause it.
        in_input: Whether the input already had this fault, which then does not fail the run.
    """

    check: str
    message: str
    is_violation: bool = True
    subject: URIRef | None = None
    explanation: tuple[str, ...] = ()
    in_input: bool = False


@dataclass
class Validation:
    """What the reasoner and the shapes say of an ontology.

    Attributes:
        consistent: None if the reasoner did not finish.
        findings: The violations and the warnings.
        unfinished: Why a check gave no answer.
        unresolved_imports: Imports that were not found, and that the verdict therefore excludes.
        reasoners: Those that the verdict rests on.

    >>> Validation(True, [Finding("unsatisfiable", "bat can have no members")]).verdict
    <Verdict.FAILED: 'failed'>
    """

    consistent: bool | None = None
    findings: list[Finding] = field(default_factory=list)
    unfinished: list[str] = field(default_factory=list)
    unresolved_imports: list[str] = field(default_factory=list)
    reasoners: list[str] = field(default_factory=list)

    @property
    def verdict(self) -> Verdict:
        if any(finding.is_violation and not finding.in_input for finding in self.findings):
            return Verdict.FAILED
        return Verdict.UNCHECKED if self.unfinished else Verdict.PASSED
