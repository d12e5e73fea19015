"""Every run of words that could be a name, as arrays."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ontokit.arrays import Flags, Ids
from ontokit.progress import track
from ontokit.text.claims import Mention, Parsed
from ontokit.text.lexicon import Key, word_key, word_set
from ontokit.text.phrases import key_at, phrase_at, renamed
from ontokit.text.records import IS_A
from ontokit.text.tagging import QUOTES, Tagged

_LONGEST = 10  # words
_PASSAGE = 20  # sentences
_NEVER_INSIDE = QUOTES | word_set(
    ", . ; : ! ? is are was were that which this these its their as be has have "
    "like include includes including another also"
)
_BEFORE_ITEM = QUOTES | word_set(", : and or as like including include includes are the a an")
_NEVER_FIRST = _NEVER_INSIDE | _BEFORE_ITEM
_AFTER_ITEM = QUOTES | word_set(", and or .")
# Outside lists and quotation marks a name is a noun phrase, or a few of them joined by small words.
_NOUN_PHRASES = re.compile(r"[ANPGE#]+(?:(?:[IC]D?|S|E?I|\.)[ANPGE#]+){0,2}\.?")


@dataclass(frozen=True)
class Spans:
    """One row per span. `starts` and `ends` count words from the beginning of the first sentence."""

    parsed: Sequence[Parsed]
    keys: list[Key]
    names: Ids  # rows of `keys`
    sentences: Ids
    starts: Ids
    ends: Ids
    completions: Ids  # rows of `heads`; 0 for a span that is a name as it stands
    is_guess: Flags  # it has a head that the sentence only suggests, or lacks the one that its list shares
    heads: list[str]
    first_words: Ids  # by sentence
    passages: Ids  # by sentence: a short document, or a stretch of a long one

    def mention(self, row: int) -> Mention:
        tagged, offset = self.parsed[self.sentences[row]].tagged, self.first_words[self.sentences[row]]
        start, end = int(self.starts[row] - offset), int(self.ends[row] - offset)
        phrase = phrase_at(tagged, start, end)
        if head := self.heads[self.completions[row]]:
            phrase = renamed(phrase, f"{tagged.spelling(start, end)} {head}")
        return Mention(tagged, phrase)


def spans_of(parsed: Sequence[Parsed]) -> Spans:
    keys: dict[Key, int] = {}
    heads = {"": 0}
    rows = []
    first_words = np.cumsum([0, *(len(sentence.tagged.words) for sentence in parsed)])
    for number, sentence in enumerate(track(parsed, "finding spans")):
        tagged, offset = sentence.tagged, int(first_words[number])
        parts = [word_key(word) for word in tagged.words]
        shared, suggested = _shared_heads(sentence), _suggested_heads(sentence)
        for start, end, is_item in _runs(tagged):
            key = tuple(part for word in parts[start:end] for part in word)
            meant = shared.get((start, end), "")
            for head in ("", meant) if meant else ("", *suggested) if is_item else ("",):
                if head not in key:
                    name = keys.setdefault(key + word_key(head) if head else key, len(keys))
                    completion = heads.setdefault(head, len(heads))
                    rows.append((name, number, offset + start, offset + end, completion, head != meant))
    names, sentences, starts, ends, completions, is_guess = np.array(rows, dtype=np.int64).reshape(-1, 6).T
    return Spans(
        parsed,
        list(keys),
        names,
        sentences,
        starts,
        ends,
        completions,
        is_guess > 0,
        list(heads),
        first_words,
        _passages(parsed),
    )


def _runs(tagged: Tagged) -> Iterator[tuple[int, int, bool]]:
    """Each span, and whether it is set off like an item of a list."""
    lower, tags = [*tagged.lower, "."], tagged.tags
    for start in range(len(tags)):
        if tags[start] in ".CS" or (lower[start] in _NEVER_FIRST and tags[start] != "N"):
            continue
        depth = 0
        for end in range(start + 1, min(start + _LONGEST, len(tags)) + 1):
            word = lower[end - 1]
            depth += (word == "(") - (word == ")")
            if depth < 0 or (word in _NEVER_INSIDE and end > start + 1):
                break
            if depth or (tags[end - 1] == "." and word != ")"):
                continue
            is_item = lower[start - 1] in _BEFORE_ITEM and lower[end] in _AFTER_ITEM
            if is_item or _NOUN_PHRASES.fullmatch(tags, start, end):
                yield start, end, is_item and end - start <= 4


def _shared_heads(sentence: Parsed) -> dict[tuple[int, int], str]:
    """By span, what its phrase's name has beyond the span's own words."""
    tagged = sentence.tagged
    return {
        (phrase.start, phrase.end): phrase.name[len(tagged.spelling(phrase.start, phrase.end)) + 1 :]
        for phrase in sentence.phrases
        if phrase.key != key_at(tagged, phrase.start, phrase.end)
    }


def _suggested_heads(sentence: Parsed) -> list[str]:
    """Nouns that a list may leave unsaid: "red and white wines", "cases such as dative and genitive"."""
    lower = sentence.tagged.lower
    lasts = (
        phrase.head
        for phrase in sentence.phrases
        if phrase.is_plural and len(phrase.key) > 1 and lower[phrase.start - 1] in ("and", "or")
    )
    parents = (claim.object.phrase.head for claim in sentence.claims if claim.pattern.relation == IS_A)
    return list(dict.fromkeys([*parents, *lasts]))[:2]


def _passages(parsed: Sequence[Parsed]) -> Ids:
    numbers, passage, size, document = [], -1, 0, None
    for sentence in (item.tagged.sentence for item in parsed):
        if sentence.document != document or size >= _PASSAGE or (sentence.role == "heading" and size > 2):
            passage, size, document = passage + 1, 0, sentence.document
        numbers.append(passage)
        size += 1
    return np.array(numbers, dtype=np.int64)
