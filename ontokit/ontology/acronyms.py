"""When letters stand for a name."""

import re

from ontokit.ontology.names import words

ACRONYM = r"[A-Z][A-Za-z0-9]{,6}[A-Z]"
_SMALL_WORDS = {"of", "and", "for", "the", "in", "on", "to"}


def abbreviates(acronym: str, phrase: str) -> bool:
    """The letters may come in another order, as in OWL."""
    if not re.fullmatch(ACRONYM, acronym):
        return False
    parts = words(phrase)
    spellings = (parts, [part for part in parts if part not in _SMALL_WORDS])
    return any(sorted(part[0] for part in some) == sorted(acronym.lower()) for some in spellings)
