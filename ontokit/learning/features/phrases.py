"""The grammar of names: their words, their heads, and which name stands inside which."""

import re
from collections import defaultdict
from collections.abc import Sequence

from scipy.sparse import csr_array

from ontokit.learning.sparse import matrix_from_rows
from ontokit.ontology.names import words
from ontokit.ontology.plurals import singular

Phrase = tuple[str, ...]

_ENDS_THE_CORE = re.compile(
    "of|in|for|with|by|from|to|on|at|per|using|measuring|via|without|due|according|that|which|during"
)
_NUMBERING = re.compile(r"\d+[a-z]?|[a-z]\d*|[ivx]{2,4}|type")
_COPULAS = ("is", "are", "refer")
_BEFORE_THE_GENUS = re.compile(r"((an?|the|any|some|one|to|(type|kind|form|class|sort|subclass) of) )*")
_ENDS_THE_GENUS = re.compile(
    _ENDS_THE_CORE.pattern + r"|who|whose|where|when|whereby|such|as|[a-z]{2,}ed|involving"
)
_LONGEST_PHRASE = 24  # words
_MOST_NAMESAKES = 8


def phrase_of(text: str) -> Phrase:
    return tuple(map(singular, words(text)))


def core_of(name: str) -> Phrase:
    """The words up to the head noun.

    >>> core_of("Blue whales of the Pacific (adult)"), core_of("spinal atrophy type 2")
    (('blue', 'whale'), ('spinal', 'atrophy'))
    """
    phrase = phrase_of(re.split(r"(?<=\S) \(|, ", name)[0]) or phrase_of(name)
    end = next(
        (place for place, word in enumerate(phrase) if place and _ENDS_THE_CORE.fullmatch(word)), len(phrase)
    )
    while (
        end > 1 and _NUMBERING.fullmatch(phrase[end - 1]) and (end < len(phrase) or phrase[end - 1] != "type")
    ):
        end -= 1
    return phrase[:end]


def definiens(text: Phrase) -> Phrase:
    """A definition from its genus on.

    >>> definiens(phrase_of("A tarn is a kind of small lake")), definiens(phrase_of("A lake that is small"))
    (('small', 'lake'), ('lake', 'that', 'is', 'small'))
    """
    for place, word in enumerate(text[:16]):
        if word in ("that", "which", "who", "where", "whose", "when"):
            break
        if word in _COPULAS:
            text = text[place + 1 :]
            break
    opening = _BEFORE_THE_GENUS.match(" ".join(text[:8]) + " ")
    return text[len(opening[0].split()) if opening else 0 :]


def phrase_ends(text: Phrase) -> list[int]:
    return [n for n, word in enumerate(text) if n and _ENDS_THE_GENUS.fullmatch(word)] + [len(text)]


def shape_of(name: str) -> str:
    """
    >>> shape_of("pT3b (kidney)")
    'aA0a (a)'
    """
    classes = "".join("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in name)
    return re.sub(r"(.)\1+", r"\1", classes)


class PhraseIndex:
    """Finds entities by a name or synonym inside other text."""

    def __init__(self, spellings: Sequence[Sequence[Phrase]]) -> None:
        self.size = len(spellings)
        self._named: dict[Phrase, list[int]] = defaultdict(list)
        self._beginnings: set[Phrase] = set()
        for entity, phrases in enumerate(spellings):
            for phrase in dict.fromkeys(phrase for phrase in phrases if 0 < len(phrase) <= _LONGEST_PHRASE):
                if len(self._named[phrase]) < _MOST_NAMESAKES:
                    self._named[phrase].append(entity)
                self._beginnings.update(phrase[:end] for end in range(1, len(phrase)))

    def named(self, phrase: Phrase) -> list[int]:
        return self._named.get(phrase, [])

    def spans(self, text: Phrase) -> list[tuple[int, int, int]]:
        """(entity, start, end) of every mention."""
        found = []
        for start in range(len(text)):
            for end in range(start + 1, len(text) + 1):
                found += [(entity, start, end) for entity in self.named(text[start:end])]
                if text[start:end] not in self._beginnings:
                    break
        return found

    def inside(self, phrases: Sequence[Phrase], *, at_end: bool = False) -> csr_array:
        """For each phrase, the entities named in it, by the share of it that they cover."""
        rows = [
            {
                entity: (end - start) / len(phrase)
                for entity, start, end in self.spans(phrase)
                if end == len(phrase) or not at_end
            }
            for phrase in phrases
        ]
        return matrix_from_rows(rows, self.size)

    def in_definitions(self, texts: Sequence[Phrase], own: Sequence[Phrase]) -> tuple[csr_array, csr_array]:
        """The entities that each definiens names, the sooner the higher; and those that may be its genus.

        A name scores 1 as the genus for being the longest that opens the definition, 2 for being the longest
        that ends its first phrase, and 4 for opening it and ending where a phrase does.
        """
        mentions, genera = [], []
        for text, name in zip(texts, own, strict=True):
            spans = [span for span in self.spans(text) if text[span[1] : span[2]] != name]
            mentions.append({entity: 1 / (1 + start / 4) for entity, start, _ in reversed(spans)})
            stops = phrase_ends(text)
            opening = max((end for _, start, end in spans if not start), default=0)
            closing = min((start for _, start, end in spans if end == stops[0]), default=-1)
            genera.append(
                {
                    entity: score
                    for entity, start, end in spans
                    if (
                        score := ((start, end) == (0, opening)) * (1 + 4 * (end in stops))
                        + 2 * ((start, end) == (closing, stops[0]))
                    )
                }
            )
        return matrix_from_rows(mentions, self.size), matrix_from_rows(genera, self.size)

    def compounds(self, phrases: Sequence[Phrase]) -> csr_array:
        """Entities whose name ends a phrase's last word (biochemistry), or is its initials."""
        rows = []
        for phrase in phrases:
            last = phrase[-1][-40:] if phrase else ""
            ends = [last[start:] for start in range(2, len(last) - 3)]
            row = {entity: len(end) / len(last) for end in ends for entity in self.named((end,))}
            if len(phrase) > 1:
                for kept in (phrase, [word for word in phrase if word not in ("of", "and", "the", "for")]):
                    row |= dict.fromkeys(self.named(("".join(word[0] for word in kept),)), 2.0)
            rows.append(row)
        return matrix_from_rows(rows, self.size)
