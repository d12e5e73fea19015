"""When two spellings are one name. Case and signs count where they can carry meaning: mg is not Mg."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

from ontokit.ontology.names import spaced

_MEGA_UNIT = re.compile("M(mol|bar|rad|cal|kat|ohm)")  # in lower case, a billion times less
_SMALL_WORDS = {"Of", "To", "By", "On", "Or", "An", "OF", "TO"}


def folded(name: str) -> str:
    """
    >>> [folded(name) for name in ("Sea-Ice", "SEA_ICE", "seaIce", "Mg", "DNA", "C++")]
    ['sea ice', 'sea ice', 'sea ice', 'Mg', 'DNA', 'C++']
    """
    text = spaced(unicodedata.normalize("NFKC", name).replace("’", "'"))
    text = re.sub(r"(?<=[^\W\d])[-‐‑–](?=[^\W\d])", " ", text)
    is_shouted = text.isupper() and bool(re.search(r"[^\W\d]{4}|[^\W\d]{3} [^\W\d]{3}", text))

    def lowered(match: re.Match[str]) -> str:
        word = match[0]
        is_plain = len(word) > 2 and (word.istitle() or is_shouted) and not _MEGA_UNIT.fullmatch(word)
        return word.lower() if is_plain or (word in _SMALL_WORDS and match.start()) else word

    return re.sub(r"[^\W\d]+", lowered, text)


class NameFinder:
    """Finds a name among `names` as it is spelled, or else where only one of them can be meant."""

    def __init__(self, names: Iterable[str]) -> None:
        self._exact = set(names)
        self._by_fold = defaultdict(list)
        for name in self._exact:
            self._by_fold[folded(name)].append(name)

    def find(self, name: str) -> str | None:
        if name in self._exact:
            return name
        alike = self._by_fold.get(folded(name), ())
        return alike[0] if len(alike) == 1 else None
