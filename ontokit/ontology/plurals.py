"""The singular and plural of English nouns.

A word is looked up in LemmInflect's dictionary, which is loaded on first use. A word that it lacks, as it
does many technical ones, is judged by its ending, unless WordNet has it as it stands (Texas, ascites).
"""

import re
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

WORDNET_TABLE = Path(__file__).parent.parent / "data" / "wordnet.npz"

_CACHED_WORDS = 2**18
# Where the dictionaries offer two singulars, or one that technical text does not use.
_IRREGULAR = {"media": "medium", "bases": "base", "axes": "axis", "people": "person", "algae": "alga"}
_IRREGULAR |= {"bacteria": "bacterium", "fungi": "fungus", "men": "man", "teeth": "tooth"}
_UNCHANGED = re.compile(
    "data|means|news|goods|clothes|scissors|pliers|mars|whereas|towards|.*(species|ss)|series"
)
_ENDINGS = (("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("shes", "sh"), ("uses", "us"))
_CLASSICAL = (("ae", "a"), ("i", "us"), ("a", "um"), ("a", "on"))


@cache
def wordnet_lemmas() -> dict[str, int]:
    """The words and phrases that WordNet lists, each with its row in the table."""
    with np.load(WORDNET_TABLE) as arrays:
        return {lemma: row for row, lemma in enumerate(arrays["text"].tobytes().decode().split("\n"))}


@lru_cache(_CACHED_WORDS)
def base_forms(word: str) -> dict[str, tuple[str, ...]]:
    """The dictionary's lemmas of a lower-case word, by part of speech (NOUN, VERB, ADJ...)."""
    from lemminflect import getAllLemmas

    return getAllLemmas(word)


@lru_cache(_CACHED_WORDS)
def singular(word: str) -> str:
    """The singular of one word, with its capitals. What is no plural stays as it is.

    >>> [singular(word) for word in "Leaves larvae species viruses gas CPUs attoteslas by-products".split()]
    ['Leaf', 'larva', 'species', 'virus', 'gas', 'CPU', 'attotesla', 'by-product']
    """
    if compound := re.fullmatch(r"(.+-|.*[a-z](?=[A-Z][a-z]))([^-]+)", word):
        return compound[1] + singular(compound[2])
    if len(word) < 3 or word.isupper() or not word.isalpha():
        return word
    lower = word.lower()
    base = lower.removesuffix("s") if word[:-1].isupper() else _lemma(lower)
    shared = next((i for i, (a, b) in enumerate(zip(lower, base, strict=False)) if a != b), len(base))
    return word if base == lower else word[:shared] + base[shared:]


def plural(word: str) -> str:
    """The commonest plural of a singular noun.

    >>> [plural(word) for word in "boundary leaf Crystal attotesla".split()]
    ['boundaries', 'leaves', 'Crystals', 'attoteslas']
    """
    from lemminflect import getInflection

    return next(iter(getInflection(word, "NNS")), word)


def _lemma(word: str) -> str:
    if word in _IRREGULAR or _UNCHANGED.fullmatch(word):
        return _IRREGULAR.get(word, word)
    listed = wordnet_lemmas()
    if word in listed and (not word.endswith("s") or word.endswith("ics")):
        return word
    forms = base_forms(word)
    if nouns := forms.get("NOUN"):
        # "leaves" has leaf and leave; "glasses" has glass and itself.
        return min(nouns, key=lambda noun: (noun == word, not noun.endswith(("f", "fe"))))
    if len(word) < 4 or word.endswith(("us", "is")) or (forms and "VERB" not in forms):
        return word
    if not word.endswith("s"):
        classical = (word.removesuffix(old) + new for old, new in _CLASSICAL if word.endswith(old))
        return next((form for form in classical if form in listed and not forms), word)
    # A compound, such as "millisiemens", is as singular as its last part.
    tails = (word[start:] for start in range(min(max(len(word) - 6, 1), 12)))
    if word.endswith("gas") or any(tail in listed and tail[:-1] not in listed for tail in tails):
        return word
    endings = () if word[:-1] in listed else _ENDINGS  # crevasses
    return next((word.removesuffix(old) + new for old, new in endings if word.endswith(old)), word[:-1])
