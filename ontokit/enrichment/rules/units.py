"""Metres per second and m/s."""

import re
from collections.abc import Iterator

from ontokit.models.units import in_symbols, in_words, parse_unit

_SUPERSCRIPTS = str.maketrans("23456789", "²³⁴⁵⁶⁷⁸⁹")
# Alone, these are as often an animal, a colour, a rank or an instrument.
_HOMONYMS = ("mole", "molar", "gray", "foot", "pound", "bar", "meter", "second", "minute", "bit", "count")


def rewrite(name: str) -> Iterator[str]:
    unit = parse_unit(name)
    if not unit or (len(unit) == 1 and unit[0].power == 1 and unit[0].unit in _HOMONYMS):
        return
    if not (symbols := in_symbols(unit)):
        return
    yield symbols
    if "." not in symbols:
        yield symbols.translate(_SUPERSCRIPTS)
    if words := in_words(unit):
        yield words
        yield words.replace("meter", "metre").replace("liter", "litre")
        prefixed = re.sub(r"(\w*meter) squared", r"square \1", words)
        yield re.sub(r"(\w*meter) cubed", r"cubic \1", prefixed)
