"""A sentence reduced to what patterns need: its cue words, and a slot for each phrase or list of phrases.

"Most igneous rocks, e.g. basalt and granite, are hard" becomes "<0> , like <1> , is hard".
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ontokit.ontology.plurals import base_forms, singular
from ontokit.text.lexicon import word_set
from ontokit.text.phrases import EXAMPLE_WORDS, KIND_WORDS, PART_WORDS, Phrase, renamed
from ontokit.text.tagging import QUOTES, Tagged

Part = str | Phrase | list[Phrase]

_REWORDED = {"are": "is", "were": "was", "have": "has", "e.g.": "like", "—": "-", "–": "-", "n't": "not"}
_IDIOMS = {
    ("such", "as"): "like",
    ("for", "example"): "eg",
    ("for", "instance"): "eg",
    ("as", "well", "as"): "and",
    ("in", "particular"): "especially",
    ("no", "longer"): "not",
    ("the", "following"): "",
    ("as", "follows"): "",
    ("in", "fact"): "",
    ("in", "turn"): "",
    ("a", "number", "of"): "",
    ("a", "variety", "of"): "",
    ("a", "range", "of"): "",
    ("one", "of"): "oneof",
    ("each", "of"): "",
    ("all", "of"): "",
    ("both", "of"): "",
    ("some", "of"): "",
}
_TELLING_ADVERBS = word_set(
    "not never rarely seldom hardly once formerly wrongly mistakenly especially notably"
)
_CUES = {
    word: cue
    for cue, words in (("KIND", KIND_WORDS), ("EXAMPLE", EXAMPLE_WORDS), ("PART", PART_WORDS))
    for word in words
}
_BEFORE_LIST = word_set("like including especially notably namely eg")


@dataclass
class Outline:
    text: str = ""
    slots: list[list[Phrase]] = field(default_factory=list)


def outline_of(tagged: Tagged, phrases: Sequence[Phrase]) -> Outline:
    """Words are separated and followed by one space; a finite verb is marked by a leading `*`."""
    parts = _with_lists(list(_parts(tagged, phrases)))
    slots = [part for part in parts if isinstance(part, list)]
    numbers = iter(range(len(slots)))
    return Outline("".join(f"<{next(numbers)}> " if isinstance(p, list) else f"{p} " for p in parts), slots)


def _parts(tagged: Tagged, phrases: Sequence[Phrase]) -> Iterator[Part]:
    lower, tags = tagged.lower, tagged.tags
    starting = {phrase.start: phrase for phrase in phrases}
    position = 0
    while position < len(lower):
        word, tag = lower[position], tags[position]
        idiom = next((n for n in (3, 2) if tuple(lower[position : position + n]) in _IDIOMS), 0)
        if idiom:
            yield from _IDIOMS[tuple(lower[position : position + idiom])].split()
            position += idiom - 1
        elif phrase := starting.get(position):
            is_cue = phrase.head in _CUES and not phrase.is_proper and "of" not in phrase.key
            if is_cue and (len(phrase.key) == 1 or lower[phrase.end : phrase.end + 1] == ["of"]):
                yield _CUES[phrase.head]
            else:
                yield phrase
            position = phrase.end - 1
        elif word == "(" and not _lists_examples(lower[position + 1 : position + 3]):
            closing = (i for i in range(position, min(position + 60, len(lower))) if lower[i] == ")")
            position = next(closing, position)
        elif tag == "A" and (end := _adjectives_end(tagged, position, starting)):
            position = end - 1
        elif tag == "A" and (kinds := _bare_adjectives(tagged, position, phrases)):
            yield from kinds
            position = len(lower) - 2
        elif word in "()":
            yield ","
        elif tag in "VB":
            word = _REWORDED.get(word, word)
            yield "*" + (word if tag == "B" else base_forms(word).get("VERB", (word,))[0])
        elif not (tag in "D#" or word in QUOTES or (tag == "R" and word not in _TELLING_ADVERBS)):
            yield _REWORDED.get(word, word).replace("<", "").replace("*", "") or "?"
        position += 1


def _lists_examples(words: list[str]) -> bool:
    return tuple(words) in _IDIOMS or bool({"e.g.", "like", "including"} & set(words[:1]))


def _adjectives_end(tagged: Tagged, start: int, starting: dict[int, Phrase]) -> int:
    """Where the phrase starts that these adjectives belong to, as in "a hard, dense rock"; else 0."""
    for position in range(start + 1, min(start + 20, len(tagged.tags))):
        if position in starting:
            return position if tagged.tags[position - 1] == "A" or tagged.tags[position] == "A" else 0
        if tagged.tags[position] not in "ACR" and tagged.lower[position] not in QUOTES | {","}:
            break
    return 0


def _bare_adjectives(tagged: Tagged, start: int, phrases: Sequence[Phrase]) -> list[Part]:
    """Complete the list that ends "three types of rock: igneous, sedimentary and metamorphic."."""
    lower = tagged.lower
    if lower[start - 1] not in (":", "are") or not re.fullmatch(r"A(?:\.A)*\.?CA\.", tagged.tags[start:]):
        return []
    noun = next((phrase for phrase in phrases if phrase.end == start - 1), None)
    if not noun or lower[noun.start - 1] != "of" or singular(lower[noun.start - 2]) not in KIND_WORDS:
        return []
    return [
        renamed(noun, f"{tagged.words[i]} {noun.name}") if tagged.tags[i] == "A" else lower[i]
        for i in range(start, len(lower) - 1)
    ]


def _with_lists(parts: list[Part]) -> list[Part]:
    joined: list[Part] = []
    position, has_verb = 0, False
    while position < len(parts):
        part = parts[position]
        if isinstance(part, Phrase):
            items, position = _list_at(parts, position, joined, has_verb)
            joined.append(items)
            continue
        joined.append(part)
        has_verb = _is_verb(part) or (
            has_verb and part not in (";", "while", "whereas", "but", "and", "that")
        )
        position += 1
    return joined


def _is_verb(part: Part) -> bool:
    return isinstance(part, str) and part[0] == "*"


def _list_at(parts: list[Part], start: int, before: list[Part], has_verb: bool) -> tuple[list[Phrase], int]:
    """The phrases that are listed from here on, and where they end."""
    items: list[Phrase] = []
    ends: list[int] = []
    position, is_closed = start, False
    while position < len(parts) and isinstance(item := parts[position], Phrase):
        items.append(item)
        ends.append(position := position + 1)
        if is_closed:
            break
        position += parts[position : position + 1] == [","]
        is_closed = parts[position : position + 1] in (["and"], ["or"])
        position += is_closed
        if position == ends[-1]:
            break
    is_closed = len(items) > 1 and parts[ends[-1] - 2] in ("and", "or")
    if (
        len(items) == 2
        and parts[ends[0] : ends[0] + 2] == [",", "and"]
        and parts[ends[1] : ends[1] + 1] not in ([], ["."])
    ):
        return items[:1], ends[0]  # two items need no comma, so a new clause begins
    opener = before[-1] if before else ""
    # "In Europe, oak and ash are..." opens with a phrase that is no item.
    ends_preamble = not has_verb and isinstance(opener, str) and opener.isalpha() and opener.islower()
    if ends_preamble and opener not in _BEFORE_LIST | {"while", "whereas", "but", "and", "that"}:
        is_kind_of = opener == "of" and before[-2:-1] in (["KIND"], ["EXAMPLE"])
        if parts[ends[0] : ends[0] + 1] == [","] or is_kind_of:
            return items[:1], ends[0]
    is_bracketed = before[-2:] == [",", "like"] and parts[ends[-1] : ends[-1] + 1] in ([","], ["."], [])
    count = len(items) if is_closed or is_bracketed or len(items) > 3 else 1
    # "Bees make honey and wasps make paper" has two clauses and no list.
    if count > 1 and has_verb and any(map(_is_verb, parts[ends[count - 1] : ends[count - 1] + 1])):
        count = 1
    return items[:count], ends[count - 1]
