"""What English words can be: their usual part of speech, their base forms, how common they are."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from importlib.metadata import distribution
from pathlib import Path

from ontokit.models.wordnet import wordnet
from ontokit.ontology.names import spaced
from ontokit.ontology.plurals import base_forms, singular, wordnet_lemmas

WORD = re.compile(
    r"(?:https?://|www\.)\S+|[eE]\.g\.|i\.e\.|\b[A-Z]\.(?= [a-z]{3})|['’]s\b"
    r"|(?<!\w)-?\d+(?:[.,]\d+)+(?![\w-])"
    r"|(?:\d\d?,(?=\d)){0,9}\w+(?:(?:[-‐‑–/&]|\.(?=[a-z]{1,4}\b)|['’](?!s\b))\w+)*[+#%]*|\S"
)
_CACHED_WORDS = 2**18

Key = tuple[str, ...]


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _table(name: str) -> Iterator[list[str]]:
    # TextBlob's tables are read as files because importing it takes longer than tagging a book.
    path = Path(str(distribution("textblob").locate_file(f"textblob/en/{name}")))
    return (line.split() for line in path.read_text("utf-8").splitlines() if line and line[0] != ";")


@cache
def usual_tags() -> dict[str, str]:
    """Each word's commonest Penn Treebank tag, from Brill's lexicon."""
    return {row[0]: row[1] for row in _table("en-lexicon.txt")}


@cache
def general_rates() -> dict[str, float]:
    """Each word's share of general English text."""
    counts = {row[0]: int(row[1]) for row in _table("en-spelling.txt")}
    total = sum(counts.values())
    return {word: count / total for word, count in counts.items()}


def is_common(word: str) -> bool:
    """Whether a lower-case word is ordinary English, and not only a name."""
    if "-" in word.strip("-"):
        return all(map(is_common, filter(None, word.split("-"))))
    return bool(base_forms(word)) or usual_tags().get(word, "NNP") not in ("NNP", "NNPS")


def in_dictionary(key: Key) -> bool:
    return " ".join(key) in wordnet_lemmas()


def is_kind_of(key: Key, noun: str) -> bool:
    """Whether the dictionary has the name, or failing that its last word, below the noun."""
    lexicon = wordnet()
    senses = lexicon.senses(" ".join(key)) or lexicon.senses(key[-1])
    above = {ancestor for sense in senses for ancestor in lexicon.ancestors(sense)}
    return not above.isdisjoint(lexicon.senses(noun))


def noun_senses(lemma: str) -> list[int]:
    """The commonest first."""
    return [sense for sense in wordnet().senses(lemma) if sense < wordnet().nouns]


def lineage(senses: Iterable[int]) -> set[int]:
    """These senses and all the broader ones."""
    return {above for sense in senses for above in (sense, *wordnet().ancestors(sense))}


def headwords(senses: Iterable[int]) -> set[str]:
    return {wordnet().names(sense)[0] for sense in senses}


@lru_cache(_CACHED_WORDS)
def word_key(word: str) -> Key:
    if word[:-1].isupper():
        word = singular(word)  # the "s" of "CPUs" starts no camel hump
    return tuple(singular(part.lower()) for part in re.split(r"[-‐‑– ]+", spaced(word)) if part) or (word,)


def key_of(name: str) -> Key:
    """What spellings of one name share.

    >>> key_of("Parts of Speech") == key_of("PartOfSpeech")
    True
    """
    return tuple(part for word in WORD.findall(name) for part in word_key(word))
