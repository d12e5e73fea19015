"""Acronyms that the ontology itself spells out, as in "fetal calf serum (FCS)"."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ontokit.ontology.acronyms import ACRONYM, abbreviates
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.names import words

_BRACKETED = re.compile(rf" \(({ACRONYM})\)")


def acronyms_in(index: OntologyIndex) -> Iterator[tuple[str, str]]:
    """Each acronym with its expansion. Initials alone are no evidence, and two expansions cancel out."""
    expansions: dict[str, dict[str, str]] = defaultdict(dict)
    for name, definition, synonyms in zip(index.names, index.definitions, index.synonyms, strict=True):
        found = [*_bracketed(name), *_bracketed(definition)]
        found += [pair for other in synonyms for pair in ((name, other), (other, name)) if abbreviates(*pair)]
        for acronym, expansion in found:
            expansions[acronym].setdefault(" ".join(words(expansion)), expansion)
    for acronym, forms in expansions.items():
        if len(forms) == 1:
            yield acronym, next(iter(forms.values()))


def _bracketed(text: str) -> Iterator[tuple[str, str]]:
    for match in _BRACKETED.finditer(text):
        before = text[: match.start()].split()[-2 * len(match[1]) :]
        phrases = (" ".join(before[start:]) for start in reversed(range(len(before))))
        if expansion := next((phrase for phrase in phrases if abbreviates(match[1], phrase)), None):
            yield match[1], expansion
