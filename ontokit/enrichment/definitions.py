"""What a source says about a name, cut to one defining sentence, and which sense an ontology means.

Of several senses, the one wins whose embedding lies closest to some of the ontology's other names.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from ontokit.arrays import Floats
from ontokit.models.neighbours import nearest
from ontokit.ontology.names import folded

_CLOSEST_NAMES = 5
_HEAD_START = 0.06  # of the first sense, since dictionaries list the commonest first

_LONGEST_SENTENCE = 2000
_LONGEST_INPUT = 2 * _LONGEST_SENTENCE

# Each is sought in the first sentence only: "X is a salt. It may also refer to:" does define X.
_NO_DEFINITION = re.compile(
    "|".join(
        (
            # Disambiguation pages
            r"\b(refers? to|stands? for|may be|may mean|can mean)\s*:(?!\s*(?-i:[a-z]))|:$",
            r"\b(may|can|could) (also )?refer to(:|\W*$| (a number of|several|various|any of|one of)\b)",
            r"^possible (references|meanings)\b|\bdisambiguation page\b|^topics referred to by",
            # Placeholders
            r"^\W*(n/?a|none|null|nan|unknown|undefined|missing|tbd|tba|todo|fixme|not found|error)\W*$",
            r"^\W*(no|missing) (\w+ )?(definition|description|summary|article|entry|page|results?)\b",
            r"^\W*(definition|description|page|article) (is )?(not (found|available)|needed|missing|pending)",
            r"^\W*(to be (defined|added|done|written)\W*$|todo:|lorem ipsum)",
            r"\b(does not|doesn't) have (an? )?(\w+ )?(wikipedia|definition)\b",
            # A language model that does not know
            r"^(i'm|i am) (sorry|not|unable)|^(sorry|as an ai)\b|^i (cannot|can't|could not|do not|don't)\b",
            r"\b(is not|isn't|does not (appear|seem) to be) (an? )?(\w+ )?"
            r"(standard|recogni[sz]ed|known|established|defined) [\w -]{,30}\b(term|concept)\b",
            r"\bdoes not (appear to |seem to |directly )?(correspond|refer) to [\w ]{,24}recogni[sz]ed",
            r"\bdoes not (appear|seem) to have an? \w+ (meaning|definition)",
            # A dictionary's pointers to another entry
            r"^(\([^)]*\) )?((simple )?past( tense)?( and past)?( participle)?|present participle"
            r"( and gerund)?|plural|comparative form|superlative form|third-person singular[\w ]*|misspelling"
            r"|(alternative|obsolete|archaic|dated|[\w ]{,20}standard)[\w -]{,20} (form|spelling)) of\b",
            r"^synonym of\b",
        )
    ),
    re.IGNORECASE,
)
_EMPTY_BRACKETS = re.compile(r" \([ ,;]*\)|(?<=[.,])(\[\d+\])+(?= |$)")  # and footnote marks


@dataclass(frozen=True)
class Sense:
    """One meaning of a name, and where it comes from."""

    text: str
    source: str
    url: str = ""
    licence: str = ""
    synonyms: tuple[str, ...] = ()
    language: str | None = "en"
    llm: str = ""  # the model that wrote it
    may_be_written: bool = True
    is_excerpt: bool = False


Senses = dict[str, list[Sense]]  # by name, the likeliest first


class Source(Protocol):
    notes: list[str]  # what went wrong, for the summary

    def senses(self, names: Sequence[str]) -> Senses: ...


class SenseChooser:
    """Prefers the meaning whose text lies closest to some of the ontology's other names."""

    def __init__(self, names: Sequence[str], embed: Callable[[Sequence[str]], Floats]) -> None:
        self._names, self._embed = names, embed

    def choose(self, options: Senses, definitions: Mapping[str, str] | None = None) -> dict[str, Sense]:
        """One sense per name. A name's own definition, where known, counts too."""
        chosen = {name: senses[0] for name, senses in options.items() if senses}
        rows = [
            (name, *ranked) for name in chosen if options[name][1:] for ranked in enumerate(options[name])
        ]
        if not rows:
            return chosen
        vectors = self._embed([_without(name, sense.text) for name, _, sense in rows])
        scores = self._closeness([name for name, _, _ in rows], vectors)
        scores += [_HEAD_START / (1 + place) for _, place, _ in rows]
        own = [(definitions or {}).get(name, "") for name, _, _ in rows]
        if any(own):
            scores += (vectors * self._embed(own)).sum(axis=1) * [bool(text) for text in own]
        for row in np.lexsort((-np.arange(len(rows)), scores)):
            chosen[rows[row][0]] = rows[row][2]
        return chosen

    def _closeness(self, names: list[str], vectors: Floats) -> Floats:
        numbers, context = self._context
        similarities, neighbours = nearest(vectors, context, _CLOSEST_NAMES + 1)
        is_other = (neighbours >= 0) & (neighbours != np.array([[numbers[folded(name)]] for name in names]))
        is_other &= is_other.cumsum(axis=1) <= _CLOSEST_NAMES
        return np.where(is_other, similarities, 0).sum(axis=1) / np.maximum(is_other.sum(axis=1), 1)

    @cached_property
    def _context(self) -> tuple[dict[str, int], Floats]:
        distinct = sorted(set(map(folded, self._names)))
        return {name: number for number, name in enumerate(distinct)}, self._embed(distinct)


def _without(name: str, text: str) -> str:
    """A text that repeats the name would seem close to every compound of it, whatever it means."""
    return re.sub(rf"\b{re.escape(name)}s?\b", "it", text, flags=re.IGNORECASE)


def plain(text: str) -> str:
    """On one line, without the characters that XML cannot hold."""
    line = " ".join(text.split())
    if line.isprintable():
        return line
    return "".join(c for c in line if unicodedata.category(c) not in ("Cc", "Cs", "Cn"))


def without_markup(html: str) -> str:
    from bs4 import BeautifulSoup

    # Inside an element, so that the parser never takes the text for a URL or a file's name.
    page = BeautifulSoup(f"<div>{html}</div>", "html.parser")
    for element in page.select("style, script, ol, ul, dl, sup.reference"):
        element.extract()
    for element in page.select("br, p"):
        element.insert_before(" ")
    return plain(page.get_text())


def defining_sentence(text: str, language: str = "en") -> str | None:
    """The first sentence, or None for a disambiguation stub, a placeholder or a pointer.

    >>> defining_sentence("E. coli is a bacterium, e.g. of the gut. It is small.")
    'E. coli is a bacterium, e.g. of the gut.'
    >>> defining_sentence("Mercury may refer to:")
    """
    sentence = next(sentences_of(text, language), "")
    is_definition = any(map(str.isalpha, sentence)) and not _NO_DEFINITION.search(sentence.replace("’", "'"))
    return sentence if is_definition and len(sentence) <= _LONGEST_SENTENCE else None


def sentences_of(text: str, language: str = "en") -> Iterator[str]:
    from sentencex import segment

    sentence = ""
    for piece in segment(language.split("-")[0], _EMPTY_BRACKETS.sub("", plain(text)[:_LONGEST_INPUT])):
        if sentence and not _goes_on(sentence, piece):
            yield sentence.strip()
            sentence = ""
        sentence += piece
    if sentence:
        yield sentence.strip()


def _goes_on(sentence: str, piece: str) -> bool:
    """The segmenter does not know every abbreviation, such as "subsp."."""
    is_in_brackets = sentence.count("(") > sentence.count(")") and ")" in piece
    may_be_short_for = not re.search(r"\w{7}\.\s*$", sentence)
    is_lower_case = piece.split(" ")[0].islower() or piece[:1].isdigit()
    return is_in_brackets or len(sentence) < 5 or (may_be_short_for and is_lower_case)
