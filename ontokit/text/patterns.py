"""The wordings that state a link, as regular expressions over outlines.

In a template X is the link's subject and Y its object. `^X` must open a clause; an aside may follow it.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from ontokit.ontology.names import words
from ontokit.ontology.plurals import base_forms
from ontokit.text.phrases import Phrase
from ontokit.text.records import IS_A

Check = Callable[[Phrase, Phrase], bool]

_SLOT = r"<\d+> "
_CLAUSE_START = rf"(?:^|[;:] |, (?:and )?|(?:while|whereas|but|because|since) |\*\w+ (?:\w+ )?{_SLOT}and )"
_ASIDE = r"(?:, eg , |, [^,;:]{1,90}, |- [^-;:]{1,90}- )?"
_MACROS = {
    "^X ": rf"{_CLAUSE_START}(?:<(?P<x>\d+)> ){_ASIDE}",
    "^Y ": rf"{_CLAUSE_START}(?:<(?P<y>\d+)> ){_ASIDE}",
    "X ": r"<(?P<x>\d+)> ",
    "Y ": r"<(?P<y>\d+)> ",
    # What may stand between a subject and its second predicate.
    "ALSO ": rf"(?:\*is (?:KIND of )?{_SLOT}(?:, )?(?:that |which |and ))?",
    "BE ": r"(?:\*is |\*can \*be |\*may \*be )",
    "DEEMED ": r"(?:\*?(?:classif|categori[sz]|recogni[sz]|identif|defin|describ|regard|class|group)\w* "
    r"(?:as|under) |\*?consider\w* (?:to \*be |as )?)",
    "SPLIT ": r"\*?(?:divid|subdivid|classif|categori[sz]|group|split|sort|separat)\w* into ",
    "LISTS ": r"(?:\*(?:include|is|comprise|encompass) (?:: )?|: |- "
    r"|(?:, )?(?:including|like|namely) (?:, )?)",
    "WHERE ": rf"(?:(?:\w+ )?(?:in|on|for|at) {_SLOT})?",
    "ENDS": r"(?!'s |<)",
}
_MACRO = re.compile("|".join(rf"(?<![\w^]){re.escape(name)}" for name in _MACROS))


@dataclass(frozen=True)
class Pattern:
    name: str
    template: str
    strength: float
    check: Check = lambda subject, target: True
    relation: str = IS_A
    is_asked: bool = False  # the user named the relation

    @cached_property
    def regex(self) -> re.Pattern[str]:
        # A lookahead, so that matches may overlap.
        body = _MACRO.sub(lambda found: _MACROS[found[0]], self.template + "ENDS")
        return re.compile(rf"(?<!\S)(?={body})")


def _is_general(phrase: Phrase) -> bool:
    """Whether it speaks of a whole class, as "a pump" and "pumps" do and "this pump" does not."""
    return phrase.determiner in ("", "a", "the", "all", "every", "each", "both", "any")


def _is_copular(subject: Phrase, parent: Phrase) -> bool:
    is_counted = parent.determiner in ("a", "another") and not (
        subject.is_plural and parent.determiner == "a"
    )
    return _is_general(subject) and (
        is_counted or (parent.is_plural and parent.determiner in ("", "all", "both", "#"))
    )


def _is_identifying(subject: Phrase, parent: Phrase) -> bool:
    return parent.determiner in ("the", "'s", "any") and not parent.is_proper and _is_general(subject)


def _is_plural(_: Phrase, parent: Phrase) -> bool:
    return parent.is_plural


def _is_collective(_: Phrase, parent: Phrase) -> bool:
    return parent.is_plural or (parent.determiner in ("", "other") and not parent.is_proper)


def _is_indefinite(_: Phrase, parent: Phrase) -> bool:
    return parent.determiner == "a"


def _is_apposition(subject: Phrase, parent: Phrase) -> bool:
    return parent.determiner == "a" and subject.determiner != "a"


def _is_named_member(term: Phrase, kind: Phrase) -> bool:
    return term.is_proper and not term.determiner and not kind.is_proper and kind.determiner in ("the", "#")


def _both_general(subject: Phrase, target: Phrase) -> bool:
    return _is_general(subject) and target.determiner not in ("no", "this", "these", "those")


KIND_PATTERNS = ("kind", "kinds", "kind aside")  # these make the child a class
IS_A_PATTERNS = (
    Pattern(
        "kind",
        r"^X ALSO (?:\*is (?:DEEMED )?(?:oneof )?|BE DEEMED |\*(?:represent|constitute|form) )KIND of Y ",
        0.95,
    ),
    Pattern("kind aside", r"X (?:, (?:which \*is )?|: |- )KIND of Y ", 0.85),
    Pattern(
        "kind",
        r"^X (?:\*is DEEMED |\*is \w+ under |\*(?:fall|come) (?:under|into|within) |\*belong to )KIND of Y ",
        0.9,
    ),
    Pattern(
        "kind",
        r"^X (?:\*is \w+ under |\*(?:fall|come) (?:under|into|within) |\*belong to )"
        r"(?:KIND (?:known as |called )?)?Y ",
        0.55,
    ),
    Pattern("kinds", r"(?<!is )KIND of Y WHERE (?:\*exist )?LISTS X ", 0.9),
    Pattern("kinds", r"there \*is KIND of Y WHERE LISTS X ", 0.9),
    Pattern("kinds", r"^Y (?:BE SPLIT |\*(?:come in|fall into|has|include|encompass) )KIND LISTS X ", 0.85),
    Pattern(
        "kinds", r"^Y BE SPLIT X ", 0.7, lambda child, parent: child.head == parent.head or child.is_plural
    ),
    Pattern("example", r"^X \*is (?:DEEMED )?EXAMPLE of Y ", 0.9),
    Pattern("example", r"(?<!is )EXAMPLE of Y WHERE LISTS X ", 0.9),
    Pattern("deemed", r"^X BE DEEMED Y ", 0.8, lambda child, parent: _is_general(child)),
    Pattern("copula", r"^X \*is Y ", 0.8, _is_copular),
    Pattern("copula", r"^X \*was Y ", 0.7, lambda term, kind: term.is_proper and kind.determiner == "a"),
    Pattern("copula", r"^X (?:\*is oneof |\*is among )Y ", 0.75, _is_plural),
    Pattern("copula", r"X , which \*is Y ", 0.65, _is_copular),
    Pattern("defined", r"^X (?:\*is |\*refer to )Y ", 0.65, _is_identifying),
    Pattern("defined", r"^X \*refer to Y ", 0.7, _is_copular),
    Pattern("gloss", r"(?:^)X (?:: |- )Y ", 0.7, _is_indefinite),
    Pattern(
        "apposition", r"X , Y (?:, (?!and|or)|\. |that |which |\w+ (?:<\d+> , |(?=\w)))", 0.6, _is_apposition
    ),
    Pattern("such as", r"Y (?:, |- )?like (?:, )?X ", 0.8, _is_collective),
    Pattern("such as", r"Y as X ", 0.8, lambda _, parent: parent.determiner == "such"),
    Pattern("named", r"^Y WHERE \*is X ", 0.7, _is_named_member),
    Pattern("apposition", r"X , Y (?:that|which) ", 0.6, _is_indefinite),
    Pattern(
        "including", r"Y (?:, |- )?(?:including|especially|notably|namely|eg) (?:, )?X ", 0.7, _is_plural
    ),
    Pattern("include", r"^Y WHERE \*include (?:: )?X ", 0.7, _is_plural),
    Pattern("include", r"(?:^among )Y (?:, )?\*is X ", 0.75, _is_plural),
    Pattern(
        "listed",
        r"Y WHERE (?:\*is )?: X ",
        0.6,
        lambda _, kind: kind.is_plural and kind.determiner in ("#", "the", "several", "these"),
    ),
    Pattern(
        "called",
        r"Y (?:, )?(?:\*?call(?:ed)?|\*?name|named|termed|known as) X ",
        0.7,
        lambda _, kind: kind.determiner == "a" or kind.is_plural,
    ),
    Pattern(
        "called",
        r"^Y (?:(?:that|which|with|\w+ed|in|on|from) [^,;:]{1,90})\*is (?:called|termed|known as) X ",
        0.7,
        lambda _, kind: kind.determiner != "the",
    ),
)

# Looked for when the user names no relations. The second wording of each names the object first.
_RELATIONS: dict[str, tuple[str, str]] = {
    "part of": (
        r"\*(?:is|form) (?:oneof )?PART of ",
        r"(?:\*consist of |\*comprise |\*is (?:made up|composed) of "
        r"|\*(?:has|consist of) PART LISTS )(?:: )?",
    ),
    "made of": (r"(?:\*is )?made (?:of|from|out of) ", ""),
    "located in": (r"(?:(?:\*is )?(?:located|situated) (?:in|on|within) |\*lie (?:in|on|within) )", ""),
    "causes": (r"(?:\*can )?\*(?:cause|lead to|result in) ", r"(?:(?:BE )?caused by |\*result from )"),
    "produces": (r"\*(?:produce|secrete|generate) ", r"(?:BE )?(?:produced|secreted|generated) by "),
    "contains": (r"\*contain ", r"\*is contained in "),
}
_RELATION_STRENGTH = 0.8


def relation_patterns(names: Sequence[str]) -> list[Pattern]:
    return [pattern for name in names or _RELATIONS for pattern in _patterns_of(name, bool(names))]


@cache
def _patterns_of(relation: str, is_asked: bool) -> list[Pattern]:
    parts = words(relation)
    parts = parts[1:] if parts[:1] == ["is"] else parts
    if not parts:
        return []
    is_whole = parts in (["has", "part"], ["has", "component"])
    wording = "part of" if is_whole else " ".join(parts)
    forward, backward = _RELATIONS.get(wording) or _wordings(parts)
    # Without a verb of its own, as in "X is a Y made of Z", a wording follows the parent directly.
    between = rf"(?:ALSO |\*is (?:KIND of )?{_SLOT}(?:, )?)"
    templates = [f"^X {between}{forward}Y ", *([f"^Y {between}{backward}X "] if backward else [])]
    if wording == "part of":
        templates += [r"(?<!is )PART of Y LISTS X ", r"(?<!, )X , PART of Y "]
    if is_whole:
        templates = [template.translate({ord("X"): "Y", ord("Y"): "X"}) for template in templates]
    return [
        Pattern("relation", text, _RELATION_STRENGTH, _both_general, relation, is_asked) for text in templates
    ]


def _wordings(parts: list[str]) -> tuple[str, str]:
    """The active and passive wordings of a name such as "eats", "feeds on" or "pollinated by"."""
    from lemminflect import getInflection

    first, rest = parts[0], "".join(f"{re.escape(word)} " for word in parts[1:])
    verbs = base_forms(first).get("VERB")
    if not verbs:
        return rf"\*(?:is )?{re.escape(first)} {rest}", ""
    participles = getInflection(verbs[0], "VBN")
    passive = rf"(?:BE )?(?:{'|'.join(map(re.escape, participles))}) "
    active = rf"(?:\*can )?\*{re.escape('has' if verbs[0] == 'have' else verbs[0])} "
    if first in participles and rest and first != verbs[0]:
        return passive + rest, active if rest == "by " else ""
    return active + rest, passive + rest + "by "
