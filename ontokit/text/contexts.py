"""What surrounds each span, as hashed features for a linear model."""

import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from ontokit.arrays import Flags, Floats, Ids
from ontokit.ontology.plurals import singular
from ontokit.text.patterns import KIND_PATTERNS
from ontokit.text.phrases import EXAMPLE_WORDS, KIND_WORDS, VAGUE_ADJECTIVES
from ontokit.text.records import IS_A
from ontokit.text.spans import Spans
from ontokit.text.tagging import QUOTES

_BUCKETS = 2**18
_MIX = 0x2545F4914F6CDD1D
_CUES = {
    "kind words": KIND_WORDS - {"form", "class", "category", "classification", "variety"} | {"sub-type"},
    "example words": EXAMPLE_WORDS | {"such", "like"},
    "category words": {"category", "classification", "classified", "categorized", "categorised"},
}
_SKIPPED = QUOTES | {"a", "an", "the"}


@dataclass(frozen=True)
class Contexts:
    """One row per span, unless said otherwise."""

    matrix: Any  # scipy.sparse.csr_matrix
    is_phrase: Flags
    is_quoted: Flags
    in_heading: Flags
    as_child: Floats  # the strength of the best claim that it is a kind of something
    as_parent: Floats
    as_kind: Flags  # the claim says "kind of" or the like
    list_length: Floats
    set_off: Ids  # above 0 where commas enclose the span, the more so the more commas the sentence has
    lists: Ids  # a number for the list that it is an item of; else 0
    grammar: dict[str, Flags | Ids]
    cues: dict[str, Ids]  # how many words of each group a sentence has

    @property
    def salience(self) -> Floats:
        """How much the sentence is about the span, before anything has been learned."""
        stated = np.maximum(self.as_child, self.as_parent)
        return (
            stated
            + 0.5 * (self.in_heading + 0.4 * self.is_phrase + self.is_quoted + (self.list_length > 2))
            + 0.01
        )


def contexts_of(spans: Spans) -> Contexts:
    from scipy.sparse import csr_matrix

    tagged = [sentence.tagged for sentence in spans.parsed]
    lower = [word for sentence in tagged for word in sentence.lower]
    # Position -1 of each array stands for whatever lies beyond a sentence.
    words, bases, endings = _ids(lower), _ids(map(singular, lower)), _ids(word[-3:] for word in lower)
    beginnings = _ids(word[:4] for word in lower)
    tags = _ids(tag for sentence in tagged for tag in sentence.tags)
    quotes = np.array([word in QUOTES for word in lower] + [False])
    first, last = spans.starts, spans.ends - 1
    lowest, highest = spans.first_words[spans.sentences], spans.first_words[spans.sentences + 1]

    def neighbours(origin: Ids, step: int, skipped: Iterable[str]) -> list[Ids]:
        stops = np.flatnonzero(~np.isin(words[:-1], _ids(skipped)))
        nearest = np.searchsorted(stops, origin, "right" if step > 0 else "left") - (step < 0)
        padded = np.append(stops, [-1] * 4)
        found = [padded[nearest + step * distance] for distance in range(4)]
        return [np.where((lowest <= position) & (position < highest), position, -1) for position in found]

    left, right = neighbours(first, -1, _SKIPPED), neighbours(last, 1, _SKIPPED)
    (l1, l2, l3, l4), (r1, r2, r3, r4) = [bases[at] for at in left], [bases[at] for at in right]
    sums = np.cumsum(tags[:-1] % 2**20)
    inner_tags = sums[last] - sums[first]
    length = last - first
    roles = _ids(sentence.sentence.role for sentence in tagged)[spans.sentences]
    in_heading = roles == _id("heading")
    order = np.minimum(spans.sentences - np.searchsorted(spans.passages, spans.passages)[spans.sentences], 4)
    is_quoted = quotes[first - 1] & (quotes[last + 1] | quotes[np.minimum(last + 2, len(lower))])
    marks = _marks(spans)
    list_length, as_child, as_parent = marks[:, 0], marks[:, 1], marks[:, 3]
    child_cue, parent_cue = marks[:, 2].astype(np.int64), marks[:, 4].astype(np.int64)
    listed = np.log2(1 + list_length).astype(np.int64)
    commas = np.log2([1 + sentence.lower.count(",") for sentence in tagged]).astype(np.int64)[spans.sentences]
    is_set_off = (l1 == _id(",")) | ((l2 == _id(",")) & np.isin(l1, _ids(["and", "or"])[:-1]))
    is_set_off &= (r1 == _id(",")) | (right[1] < 0)
    is_set_off &= ~np.isin(tags[first], _ids("IOBVR")[:-1])
    set_off = np.where(is_set_off & (commas > 1), commas, 0)
    head = np.where(spans.completions > 0, _ids(spans.heads)[spans.completions], bases[last])
    left_tag, right_tag = tags[left[0]], tags[right[0]]
    templates = [
        (l1,), (l2,), (l1, l2), (l1, l2, l3), (l3,), (l4,),
        (r1,), (r2,), (r1, r2), (r1, r2, r3), (r3,), (r4,),
        (l1, r1), (l1, r1, commas), (left_tag, right_tag), (left_tag, tags[first]), (tags[last], right_tag),
        (right_tag, tags[right[1]], r1), (words[first - 1],), (is_quoted,), (roles, order), (listed, order),
        (child_cue,), (parent_cue,), (child_cue > 0, parent_cue > 0, order), (roles, l1), (roles, r1),
        (set_off > 0,), (set_off,), (listed > 0, set_off > 0),
        (tags[first], inner_tags, length), (length,), (listed, length),
        (bases[first], length > 0), (head, length > 0), (head,),
        (bases[np.maximum(last - 1, first)], length > 0),
        (bases[np.minimum(first + 1, last)], length > 1), (endings[last],), (beginnings[first],),
        (words[last] == bases[last], length > 0),
    ]  # fmt: skip

    columns = np.empty((len(first), len(templates)), np.int32)
    for number, parts in enumerate(templates):
        mixed = spans.is_guess + 2 * number
        for part in parts:
            mixed = (mixed * _MIX + part) * _MIX
        columns[:, number] = (mixed >> 32) % _BUCKETS
    row_starts = np.arange(0, columns.size + 1, len(templates))
    matrix = csr_matrix(
        (np.ones(columns.size, np.float32), columns.ravel(), row_starts), (len(first), _BUCKETS)
    )
    cues = {
        name: np.array([sum(singular(word) in group for word in sentence.lower) for sentence in tagged])
        for name, group in _CUES.items()
    }
    as_kind = np.isin(child_cue, _ids(KIND_PATTERNS)[:-1])
    return Contexts(
        matrix,
        list_length > 0,
        is_quoted,
        in_heading,
        as_child,
        as_parent,
        as_kind,
        list_length,
        set_off,
        marks[:, 5].astype(np.int64),
        _grammar(spans, words, bases, tags),
        cues,
    )


def _grammar(spans: Spans, words: Ids, bases: Ids, tags: Ids) -> dict[str, Flags | Ids]:
    first, last = spans.starts, spans.ends - 1

    def among(ids: Ids, texts: Iterable[str]) -> Flags:
        return np.isin(ids, _ids(texts)[:-1])

    def inside(is_counted: Flags) -> Ids:
        sums = np.cumsum(np.append(0, is_counted))
        return sums[spans.ends] - sums[first]

    return {
        "plural": words[last] != bases[last],
        "after a": among(words[first - 1], ["a", "an"]),
        "after the": among(words[first - 1], ["the"]),
        "adjective": among(tags[last], "AE"),
        "proper": among(tags[last], "P"),
        "verbs inside": inside(among(tags, "VBO")),
        "joints inside": inside(among(tags, "IC")),
        "determiners inside": inside(among(tags, "D")),
        "vague inside": inside(among(words, VAGUE_ADJECTIVES | {"for"})),
    }


def _marks(spans: Spans) -> Floats:
    """By span: its list's length; its best claim's strength and pattern as child, as parent; its list."""
    marks: dict[tuple[int, int], list[float]] = {}
    offsets = {
        sentence.tagged: int(first) for sentence, first in zip(spans.parsed, spans.first_words, strict=False)
    }

    def row(offset: int, start: int, end: int) -> list[float]:
        return marks.setdefault((offset + start, offset + end), [0.0] * 6)

    for sentence in spans.parsed:
        for phrases in sentence.lists:
            offset = offsets[sentence.tagged]
            for phrase in phrases:
                marked = row(offset, phrase.start, phrase.end)
                marked[0], marked[5] = len(phrases), (len(phrases) > 1) * (1 + offset + phrases[0].start)
        for claim in sorted(sentence.claims, key=lambda claim: claim.strength):
            for column, end in (
                ((1, claim.subject), (3, claim.object)) if claim.pattern.relation == IS_A else ()
            ):
                marked = row(offsets[end.tagged], end.phrase.start, end.phrase.end)
                marked[column : column + 2] = claim.strength, _id(claim.pattern.name)
    numbers = {span: number for number, span in enumerate(marks)}
    rows = [numbers.get(span, -1) for span in zip(spans.starts.tolist(), spans.ends.tolist(), strict=True)]
    return np.array([*marks.values(), [0.0] * 6])[rows]


@cache
def _id(text: str) -> int:
    return zlib.crc32(text.encode())


def _ids(texts: Iterable[str]) -> Ids:
    return np.array([*map(_id, texts), 0], dtype=np.int64)
