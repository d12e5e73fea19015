"""Phase II and Phase 2."""

import re
from collections.abc import Iterator

import roman

# Elsewhere a letter is seldom a number (vitamin C), or the scripts differ: group 4 is not group IV.
_RANKED = re.compile(
    r"\b(?P<word>(?i:stage|phase|type|grade|level|class|category|tier|factor|part|chapter|volume|zone"
    r"|complex|generation|schedule|polymerase|photosystem|war) )"
    r"(?:(?P<roman>[IVX]{2,}|[IV])|(?P<arabic>[1-9]\d?))(?=[A-Ca-c]?(?:$|[ ,)]))"
)
_LARGEST = 20


def rewrite(name: str) -> Iterator[str]:
    """
    >>> [*rewrite("Stage IIB (lung)"), *rewrite("phase 4"), *rewrite("vitamin C")]
    ['Stage 2B (lung)', 'phase IV']
    """
    # In "type 1 or 2" one numeral would be left behind.
    if len(numbers_in(name)) == 1 and (swapped := _RANKED.sub(_swap, name)) != name:
        yield swapped


def numbers_in(name: str) -> set[int]:
    """The numbers that stand as words, in either script."""
    found = re.findall(r"\b(\d{1,9}|[IVX]+)[A-Ca-c]?\b", name)
    return {number for text in found if (number := _value(text)) is not None}


def _value(text: str) -> int | None:
    try:
        return int(text) if text.isdigit() else roman.fromRoman(text)
    except roman.InvalidRomanNumeralError:
        return None


def _swap(match: re.Match[str]) -> str:
    number = _value(match["roman"] or match["arabic"])
    # A lone X mostly means "unknown".
    if not number or number > _LARGEST or number == 10:
        return match[0]
    return match["word"] + (str(number) if match["roman"] else roman.toRoman(number))
