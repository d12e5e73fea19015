"""Telling when words fit a pattern by accident."""

from ontokit.text.lexicon import is_kind_of, word_set
from ontokit.text.patterns import Pattern
from ontokit.text.phrases import Phrase
from ontokit.text.tagging import Tagged

# These patterns take the nearest phrase, which in a tangled sentence may be the wrong one.
_BY_NEARNESS = ("such as", "including", "called", "apposition", "kind aside", "listed")
_SUPPOSING = word_set("if unless whether suppose imagine myth misconception wrongly mistakenly falsely")
_PAST_PREAMBLE = word_set(", it they we you he she")
_TANGLED = 45  # words


def asserts_nothing(tagged: Tagged) -> bool:
    return "?" in tagged.lower[-2:] or not _SUPPOSING.isdisjoint(tagged.lower)


def is_misread(tagged: Tagged, pattern: Pattern, children: list[Phrase], parents: list[Phrase]) -> bool:
    lower, child = tagged.lower, children[0]
    parent = parents[-1] if parents[0].start < child.start else parents[0]
    opening = min(child.start, parent.start)
    before, between = lower[max(opening - 3, 0) : opening], lower[parent.end : child.start]
    match pattern.name:
        case "such as" if "like" in between:
            has_verb = "V" in tagged.tags or "B" in tagged.tags  # else "like" is the verb
            return not (parent.is_plural and has_verb) or child.determiner in ("a", "this", "these")
        case "such as" | "including":
            return "than" in before
        case "copula" | "deemed":
            # "The particles are atoms or ions" lists what they can be.
            is_choice = len(parents) > 1 and "or" in lower[parent.end : parents[-1].start]
            return is_choice and (parent.is_plural or pattern.name == "deemed")
        case "kinds" | "example":
            # "All forms of lead are a risk" lists none.
            return len(children) == 1 and child.determiner == "a" and "are" in between
        case "apposition" | "kind aside":
            # "In winter, a colony shrinks" and "a hive, a smoker, a veil" set nothing side by side.
            ends_preamble = tagged.tags[0] in "IO" and _PAST_PREAMBLE.isdisjoint(lower[:opening])
            return len(children) > 1 or ends_preamble or "," in before
        case "called":
            return not {"also", "commonly", "often", "sometimes"}.isdisjoint(between)  # a synonym
    return False


def is_doubtful(tagged: Tagged, pattern: Pattern, children: list[Phrase], parent: Phrase) -> bool:
    """Whether another phrase could be the one that is meant, and the dictionary does not settle it."""
    if pattern.name not in _BY_NEARNESS:
        return False
    opening = min(children[0].start, parent.start)
    has_rival = tagged.tags[:opening].rstrip("DAR#").endswith(("NI", "PI", "AI", "NEI", "NG"))
    is_of_kind = "of" in tagged.lower[max(opening - 3, 0) : opening] and parent.is_plural
    is_odd = not parent.is_plural and "," in tagged.lower[parent.end : children[0].start]
    is_tangled = sum(tag != "." for tag in tagged.tags[:opening]) > _TANGLED
    is_risky = (has_rival and not is_of_kind) or is_odd or is_tangled
    return is_risky and not any(c.head == parent.head or is_kind_of(c.key, parent.head) for c in children)
