"""Whether the writer means a claim: not as somebody's opinion, a guess or a figure of speech."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace

from ontokit.text.claims import Claim
from ontokit.text.lexicon import Key, headwords, lineage, noun_senses, word_set
from ontokit.text.phrases import Phrase
from ontokit.text.records import IS_A
from ontokit.text.tagging import Tagged

# "Some fear that metals such as lead will leak" takes for granted that lead is a metal.
_TAKEN_FOR_GRANTED = ("such as", "including", "and other", "called", "apposition", "kind aside")
_DENYING = word_set("neither scarcely barely fake false mock pretend alleged supposed would-be former")
_OPINION = re.compile(
    r"(?<!\ba )(?<!\bthe )\b(?:thinks?|thought|believe[sd]?|says?|said|argue[sd]?|insist(?:s|ed)?|allege[sd]?"
    r"|den(?:y|ies|ied)|reckon(?:s|ed)?|assume[sd]?|pretend(?:s|ed)?|claimed|joked|(?:to|for) me"
    r"|(?:my|our|his|her|their) (?:opinion|view)|personally|frankly|honestly|arguably|supposedly|allegedly"
    r"|figuratively|metaphorically)\b(?! \*(?:is|are)\b)"
    r"|\*(?:claim|fear|feel|guess|hope|doubt|suspect)s?\b|s (?:claim|fear|feel|hope|doubt|suspect) that\b"
    r"|^(?:when|whenever|to an?|(?:false|wrong|untrue) :) "
)
_HEDGE = re.compile(
    r"\b(?:probably|possibly|perhaps|maybe|presumably|apparently|reportedly|seemingly|by some|until)\b"
    r"|\*(?:is|are) (?:sometimes|almost|nearly|practically|virtually|likely) (?:an?|\w+ed)\b"
    r"|(?:^|, )according to "
)
_RELATIVES = word_set("that which who whose where")
_PARTICIPLES = word_set("thought believed said argued alleged denied reckoned assumed claimed")
_LONGEST_TAG = 7  # words, as in ", the mayor said on Monday."

_FIGURES = ("copula", "defined", "gloss", "deemed", "apposition")
# Too colourless to be a metaphor.
_CATEGORIES = word_set(
    "device appliance instrument tool component system structure material substance compound product "
    "organism species process procedure method technique activity event property quantity measure "
    "measurement unit period layer region organisation organization service document language disease"
)
# WordNet's top classes. Sharing one of the first says nothing of two names; one of the second, little.
_EVERYTHING = {
    "entity", "physical entity", "abstraction", "object", "whole", "thing", "causal agent", "living thing",
    "psychological feature", "attribute", "relation", "group",
}  # fmt: skip
_REALMS = {
    "organism", "person", "artifact", "instrumentality", "structure", "area", "facility", "establishment",
    "creation", "location", "event", "act", "happening", "change", "state", "cognition", "social group",
}  # fmt: skip
_VERDICTS = {"misfortune", "difficulty", "failure", "success", "fraud", "bad person", "unwelcome person"}


def meant_claims(claims: Sequence[Claim], names: Container[Key]) -> list[Claim]:
    """Without denials and opinions, and with guesses and likely figures of speech marked as unsure."""
    own = [claim for claim in claims if claim.pattern.name in _TAKEN_FOR_GRANTED or not _is_disowned(claim)]
    links = {(c.subject.phrase.key, c.object.phrase.key) for c in own if c.pattern.relation == IS_A}
    uses = Counter(key for link in links for key in link)

    def is_unsure(claim: Claim) -> bool:
        # A metaphor comes from outside the field, so the text classifies nothing else by it.
        parent = claim.object.phrase.key
        is_foreign = uses[parent] == 1 and parent not in names
        is_hedged = claim.pattern.name not in _TAKEN_FOR_GRANTED and _is_framed(claim, _HEDGE)
        return is_hedged or (is_foreign and _may_be_figurative(claim))

    return [replace(claim, is_unsure=True, defines=False) if is_unsure(claim) else claim for claim in own]


def _is_disowned(claim: Claim) -> bool:
    tagged, start = claim.object.tagged, claim.object.phrase.start
    is_denied = not _DENYING.isdisjoint(tagged.lower[max(claim.subject.phrase.end, start - 3) : start])
    # Quotation marks that hold the verb hold more than a name.
    is_quoted = sum(word in ('"', "“", "”") for word in tagged.lower[: _first_verb(tagged)]) % 2 == 1
    return is_denied or is_quoted or _is_framed(claim, _OPINION)


def _is_framed(claim: Claim, frame: re.Pattern[str]) -> bool:
    return any(frame.search(_frame(tagged, claim)) for tagged in {claim.subject.tagged, claim.object.tagged})


def _frame(tagged: Tagged, claim: Claim) -> str:
    """The words that bear on a whole sentence, with * before a verb.

    Neither "thought experiments", a mind "that thinks" nor a charm "believed to heal" is an opinion.
    """
    words = ["*" * (tag in "BV") + word for word, tag in zip(tagged.lower, tagged.tags, strict=True)]
    phrases = [mention.phrase for mention in (claim.subject, claim.object) if mention.tagged is tagged]
    for phrase in phrases:
        if tagged.lower[phrase.start] in _PARTICIPLES:
            words[phrase.start] = "_"
    end = next((i for i in range(_first_verb(tagged), len(words)) if words[i] in _RELATIVES), len(words))
    after = max(phrase.end for phrase in phrases)
    if after < end - 2 and tagged.lower[after] in _PARTICIPLES:
        end = after
    last = words[max(end, len(words) - _LONGEST_TAG) :]
    return " ".join(words[:end] + (last[last.index(",") :] if "," in last else []))


def _first_verb(tagged: Tagged) -> int:
    return next((i for i, tag in enumerate(tagged.tags) if tag in "BV"), 0)


def _may_be_figurative(claim: Claim) -> bool:
    """A figure equates two familiar things that are far apart, and does not go on to define."""
    subject, parent, tagged = claim.subject.phrase, claim.object.phrase, claim.object.tagged
    is_loose_kind = tagged.lower[max(parent.start - 3, 0) : parent.start] == ["a", "sort", "of"]
    parent_senses = _senses(parent)
    if not (claim.pattern.name in _FIGURES or is_loose_kind) or not parent_senses:
        return False
    own = lineage(_senses(subject))
    if parent.head in _CATEGORIES or subject.head == parent.head or not own.isdisjoint(parent_senses):
        return False
    following = "".join(tagged.lower[parent.end : parent.end + 1])
    is_role = parent.determiner == "the" and following == "of"  # "the heart of the machine"
    is_verdict = not _VERDICTS.isdisjoint(headwords(lineage(parent_senses[:1])))
    if subject.is_proper or not own:
        return is_role or is_verdict
    shared = headwords(own & lineage(parent_senses[:2])) - _EVERYTHING
    goes_on = not is_role and (following in _RELATIVES or tagged.tags.startswith(tuple("IEG"), parent.end))
    signs_of_definition = (subject.determiner == "a") + goes_on + bool(shared) + bool(shared - _REALMS)
    return signs_of_definition - is_verdict - is_role < 2


def _senses(phrase: Phrase) -> list[int]:
    return noun_senses(" ".join(phrase.key)) or noun_senses(phrase.head)
