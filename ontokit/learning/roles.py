"""What a relation's name says about how to find it."""

import re
from enum import IntEnum

from ontokit.learning.task import Task
from ontokit.ontology.names import words


class Role(IntEnum):
    OTHER = 0
    SAME = 1
    APART = 2
    PART = 3


_CUES = {
    Role.SAME: r"equivalent|same|synonym|exact|close match|replaced|alias|identical|cross reference",
    Role.APART: r"disjoint|different|opposite|antonym|distinct",
    Role.PART: r"\b(part|member|component) of\b|\b(located|contained) in\b|\bbelongs to\b",
}
_FROM_THE_WHOLE = re.compile(r"^(has (\w+ )?(part|member|component)s?|contains|consists of)$")


def role_of(task: Task) -> Role:
    name = " ".join(words(task.name))
    if _FROM_THE_WHOLE.search(name):
        return Role.PART
    return next((role for role, cue in _CUES.items() if re.search(cue, name)), Role.OTHER)


def runs_from_the_whole(task: Task) -> bool:
    """The prior knows "part of"; "has part" is the same, read backward."""
    return bool(_FROM_THE_WHOLE.search(" ".join(words(task.name))))
