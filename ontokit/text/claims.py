"""Finding what each sentence claims."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

from ontokit.ontology.records import Citation
from ontokit.progress import track
from ontokit.text.doubts import asserts_nothing, is_doubtful, is_misread
from ontokit.text.lexicon import Key, word_set
from ontokit.text.outline import Outline, outline_of
from ontokit.text.patterns import IS_A_PATTERNS, Pattern, relation_patterns
from ontokit.text.phrases import Phrase, noun_phrases, phrase_at
from ontokit.text.records import DOUBTFUL, IS_A
from ontokit.text.sentences import Sentence
from ontokit.text.tagging import Tagged

# Heads that mean little without their "of": a lake is no "body", but a "body of water".
_NEEDS_OF = word_set("body unit piece mass layer source mixture measure branch sheet state system collection")
_DEFINING = ("kind", "copula", "defined", "deemed", "gloss", "called")
_OTHER = Pattern("and other", "", 0.8)
_BY_PRONOUN = 0.9
_TOPIC = re.compile(r"(?:in <0> , )?<(\d+)> ")


@dataclass(frozen=True, slots=True)
class Mention:
    tagged: Tagged
    phrase: Phrase


@dataclass(frozen=True, slots=True)
class Claim:
    subject: Mention
    object: Mention
    pattern: Pattern
    strength: float
    citation: Citation
    defines: bool = False  # the sentence is a definition of the subject
    is_unsure: bool = False  # hedged, or perhaps a figure of speech


@dataclass(frozen=True)
class Parsed:
    tagged: Tagged
    phrases: list[Phrase]
    lists: list[list[Phrase]]  # the phrases as the sentence groups them
    claims: list[Claim]


def parse(
    sentences: Sequence[Tagged], known: Container[Key] = (), relations: Sequence[str] = ()
) -> list[Parsed]:
    patterns = [*IS_A_PATTERNS, *relation_patterns(relations)]
    leads = {tagged.sentence.lead for tagged in sentences}
    outlines: dict[Sentence, tuple[Tagged, Outline]] = {}
    parsed: list[Parsed] = []
    topic: Mention | None = None
    for tagged in track(sentences, "reading"):
        sentence = tagged.sentence
        phrases = noun_phrases(tagged, known)
        outline = outline_of(tagged, phrases)
        if sentence in leads:
            outlines[sentence] = (tagged, outline)
        claims = list(_claims(tagged, outline, patterns))
        if topic and topic.tagged.sentence.document == sentence.document:
            claims += _pronoun_claims(topic, tagged, outline, patterns)
        if sentence.lead in outlines:
            claims += _item_claims(*outlines[sentence.lead], tagged, outline, patterns)
        topic = next((claim.subject for claim in claims if claim.defines), None)
        parsed.append(Parsed(tagged, phrases, outline.slots, claims))
    return parsed


def _claims(tagged: Tagged, outline: Outline, patterns: Sequence[Pattern]) -> Iterator[Claim]:
    if not outline.slots or asserts_nothing(tagged):
        return
    citation = tagged.sentence.citation
    for number, (*items, last) in enumerate(outline.slots):
        if last.determiner == "other" and f"like <{number}>" not in outline.text:
            for item in items:
                yield Claim(Mention(tagged, item), Mention(tagged, last), _OTHER, _OTHER.strength, citation)
    if len(outline.slots) < 2:
        return
    for pattern in patterns:
        for x, y in dict.fromkeys((int(m["x"]), int(m["y"])) for m in pattern.regex.finditer(outline.text)):
            subjects, targets = outline.slots[x], outline.slots[y]
            if pattern.relation == IS_A:
                # Of "X is a drug and a poison" both count; of "cities and ports such as X" only the nearest.
                targets = (
                    targets[-1:] if y < x else [t for t in targets if t is targets[0] or t.determiner == "a"]
                )
                if is_misread(tagged, pattern, subjects, outline.slots[y]):
                    continue
            strength = DOUBTFUL if is_doubtful(tagged, pattern, subjects, targets[0]) else pattern.strength
            topic = _TOPIC.match(outline.text)
            defines = pattern.name in _DEFINING and len(subjects) == 1 and _defines(pattern, topic, x, y)

            for subject in subjects:
                for target in targets:
                    if subject.determiner not in ("no", "other") and pattern.check(subject, target):
                        pair = Mention(tagged, subject), Mention(tagged, _completed(tagged, target, outline))
                        yield Claim(*pair, pattern, strength, citation, defines)


def _defines(pattern: Pattern, topic: re.Match[str] | None, x: int, y: int) -> bool:
    """A definition opens with what it defines, or with the kind of thing that "is called" so."""
    if topic and pattern.name == "called":
        return int(topic[1]) == y and "*is " in topic.string
    return bool(topic and int(topic[1]) == x)


def _completed(tagged: Tagged, phrase: Phrase, outline: Outline) -> Phrase:
    if phrase.head not in _NEEDS_OF or tagged.lower[phrase.end : phrase.end + 1] != ["of"]:
        return phrase
    rest = (item for slot in outline.slots for item in slot if item.start == phrase.end + 1)
    whole = next((phrase_at(tagged, phrase.start, item.end) for item in rest if not item.is_proper), phrase)
    return replace(whole, determiner=phrase.determiner)


def _pronoun_claims(
    topic: Mention, tagged: Tagged, outline: Outline, patterns: Sequence[Pattern]
) -> list[Claim]:
    """Read an opening "it" or "they" as what the sentence before defined."""
    pronoun, _, rest = outline.text.partition(" ")
    if pronoun != ("they" if topic.phrase.is_plural else "it"):
        return []
    joined = Outline(f"<{len(outline.slots)}> {rest}", [*outline.slots, [topic.phrase]])
    certain = [pattern for pattern in patterns if pattern.relation != IS_A or pattern.name == "kind"]
    return _across(
        topic, tagged, joined, certain, f"{topic.tagged.sentence.text} {tagged.sentence.text}", _BY_PRONOUN
    )


def _item_claims(
    lead: Tagged, opening: Outline, item: Tagged, outline: Outline, patterns: Sequence[Pattern]
) -> list[Claim]:
    """Read a list item or a subheading as the end of the sentence that introduces it."""
    introduces = opening.text.endswith(": ") or lead.sentence.role != "prose" or "following" in lead.lower
    if not introduces:
        return []
    text = opening.text.removesuffix(". ").removesuffix(": ") + ": "
    if lead.sentence.role == "heading" or len(opening.slots) == 1 == text.count(" ") - 1:
        # A bare "Tools" says too little: what stands under it may be anything about tools.
        patterns = [pattern for pattern in patterns if pattern.name in ("kinds", "example", "relation")]
    cited = f"{lead.sentence.text.removesuffix(':')}: {item.sentence.text}"
    return [
        claim
        for phrase in _item_names(item, outline)
        for claim in _across(
            Mention(item, phrase),
            lead,
            Outline(f"{text}<{len(opening.slots)}> ", [*opening.slots, [phrase]]),
            patterns,
            cited,
        )
    ]


def _item_names(item: Tagged, outline: Outline) -> list[Phrase]:
    """What an item names before it goes on to describe it."""
    if re.match(r"<0> (?:$|[-:,.;] |\*is |for )", outline.text):
        return outline.slots[0]
    # A label has no context to tag it by, so "Cold brew" and "Welding" pass whatever their tags.
    label = re.match(r"(?:[ANPGE]{0,2}[ANPGV])(?=\.|$)", item.tags)
    return [phrase_at(item, 0, label.end())] if label else []


def _across(
    guest: Mention,
    host: Tagged,
    outline: Outline,
    patterns: Sequence[Pattern],
    cited: str,
    trust: float = 1.0,
) -> list[Claim]:
    """The claims about a phrase that was put into another sentence's outline."""
    citation = Citation(host.sentence.document, cited)
    return [
        Claim(
            guest if claim.subject.phrase is guest.phrase else claim.subject,
            guest if claim.object.phrase is guest.phrase else claim.object,
            claim.pattern,
            claim.strength * trust,
            citation,
        )
        for claim in _claims(host, outline, patterns)
        if claim.subject.phrase is guest.phrase or claim.object.phrase is guest.phrase
    ]
