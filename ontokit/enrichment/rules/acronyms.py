"""Acronyms that the ontology itself spells out, as in "fetal calf serum (FCS)"."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ontokit.graph.names import words
from ontokit.graph.view import View

_ACRONYM = r"[A-Z][A-Za-z0-9]{,6}[A-Z]"
_BRACKETED = re.compile(rf" \(({_ACRONYM})\)")
_SMALL_WORDS = {"of", "and", "for", "the", "in", "on", "to"}


def acronyms_in(view: View) -> Iterator[tuple[str, str]]:
    """Each acronym with its expansion. Initials alone are no evidence, and two expansions cancel out."""
    expansions: dict[str, dict[str, str]] = defaultdict(dict)
    for name, definition, synonyms in zip(view.names, view.definitions, view.synonyms, strict=True):
        found = [*_bracketed(name), *_bracketed(definition)]
        found += [
            pair for other in synonyms for pair in ((name, other), (other, name)) if _abbreviates(*pair)
        ]
        for acronym, expansion in found:
            expansions[acronym].setdefault(" ".join(words(expansion)), expansion)
    for acronym, forms in expansions.items():
        if len(forms) == 1:
            yield acronym, next(iter(forms.values()))


def _bracketed(text: str) -> Iterator[tuple[str, str]]:
    for match in _BRACKETED.finditer(text):
        before = text[: match.start()].split()[-2 * len(match[1]) :]
        phrases = (" ".join(before[start:]) for start in reversed(range(len(before))))
        if expansion := next((phrase for phrase in phrases if _abbreviates(match[1], phrase)), None):
            yield match[1], expansion


def _abbreviates(acronym: str, phrase: str) -> bool:
    """The letters may come in another order, as in OWL."""
    if not re.fullmatch(_ACRONYM, acronym):
        return False
    parts = words(phrase)
    spellings = (parts, [part for part in parts if part not in _SMALL_WORDS])
    return any(sorted(part[0] for part in some) == sorted(acronym.lower()) for some in spellings)
