"""Plural, case, hyphens and company suffixes."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from ontokit.models.wordnet import wordnet
from ontokit.ontology.spelling import folded

_WORD = r"[^\W\d_]{3,}"
_CASE_COUNTS = re.compile(r"\b(polish|turkey|china|march|may|august|mercury|earth|calorie)\b", re.IGNORECASE)
_PHRASE = re.compile(r"\b(of|per|for|in|to|by|with|and|or|on|from|at)\b")


def plural(name: str) -> Iterator[str]:
    """Only for a plain noun phrase, and only where WordNet gives the other form no meaning of its own."""
    match = re.fullmatch(r"(.* )?([A-Za-z][a-z]{2,})", name)
    if not match or _PHRASE.search(name) or (match[1] and match[2][0].isupper()):
        return
    front, head, lexicon = match[1] or "", match[2].lower(), wordnet()
    base = lexicon.base_form(head)
    senses = lexicon.senses(head)
    if not senses or senses[0] >= lexicon.nouns or head.endswith(("ing", "ed", "ics")):
        return
    if base == head:
        if match[2] != head:  # perhaps a proper noun
            return
        other = _inflector().plural_noun(head)
        is_safe = lexicon.base_form(other) in (head, None) and not _inflector().singular_noun(head)
    else:
        other = _inflector().singular_noun(head)
        is_safe = other == base
    if is_safe:
        yield front + match[2][0] + other[1:]


def case(name: str) -> Iterator[str]:
    """Short words, acronyms and symbols keep their case, since it can be all that they mean."""
    lower = re.sub(r"\b[A-Z][a-z]{2,}\b", lambda match: match[0].lower(), name)
    upper = re.sub(r"^[a-z]{4,}\b", lambda match: match[0].capitalize(), name)
    if not _CASE_COUNTS.search(name):
        yield from (text for text in (lower, upper) if folded(text) == folded(name))


def hyphens(name: str) -> Iterator[str]:
    """Between words only: in 2-propanol, C-14 and s-1 the sign is no punctuation."""
    yield re.sub(rf"\b({_WORD})-(?={_WORD}\b)", r"\1 ", name)
    if re.fullmatch(f"{_WORD} {_WORD}", name) and not _PHRASE.search(folded(name)):
        yield name.replace(" ", "-")


def companies(name: str) -> Iterator[str]:
    from cleanco import basename

    short = basename(name)
    suffix = name.removeprefix(short).strip(", ")
    # The world's legal forms include "AS", "CO" and "limited", so the name must look like a firm's.
    is_legal_form = "." in suffix or re.match(r"[A-Z][a-z]{2}|LL[CP]|PLC|plc|GmbH|AG$", suffix)
    # "Insurance Company" is a kind of firm, and "Insurance" is something else.
    is_kind = suffix in ("Company", "Corporation", "Limited") and wordnet().base_form(folded(short))
    if short[:1].isupper() and name.startswith(short) and is_legal_form and not is_kind:
        yield short


@cache
def _inflector() -> Any:
    import inflect

    return inflect.engine()
