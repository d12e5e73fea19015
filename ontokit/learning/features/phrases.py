"""The grammar of names: their words, their heads, and which name stands inside which."""

import re
from collections import defaultdict
from collections.abc import Sequence

from scipy.sparse import csr_array

from ontokit.learning.sparse import matrix_from_rows
from ontokit.ontology.names import words

Phrase = tuple[str, ...]

_ENDS_THE_CORE = re.compile(
    "of|in|for|with|by|from|to|on|at|per|using|measuring|via|without|due|according|that|which|during"
)
_NUMBERING = re.compile(r"\d+[a-z]?|[a-z]\d*|[ivx]{2,4}|type")
_LONGEST_PHRASE = 24  # words
_MOST_NAMESAKES = 8


def singular(word: str) -> str:
    if len(word) < 4 or not word.endswith("s") or word.endswith(("ss", "us", "is", "ics")):
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "xes", "ches", "shes")) else word[:-1]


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

    def mentioned(self, texts: Sequence[Phrase], own: Sequence[Phrase]) -> csr_array:
        """For each definition, the entities that it names; the sooner after its own name, the higher."""
        rows = []
        for text, name in zip(texts, own, strict=True):
            verb = next(
                (place + 1 for place, word in enumerate(text[:16]) if word in ("is", "are", "refer")), 0
            )
            spans = [span for span in self.spans(text[verb:]) if text[verb:][span[1] : span[2]] != name]
            rows.append({entity: 1 / (1 + start / 4) for entity, start, _ in reversed(spans)})
        return matrix_from_rows(rows, self.size)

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
