"""Names read as units of measure. Pint knows the units; this knows how people spell them."""

import re
import unicodedata
from collections import Counter
from functools import cache, lru_cache
from typing import Any, NamedTuple


class Factor(NamedTuple):
    unit: str  # pint's name, with its prefix
    power: float


Unit = tuple[Factor, ...]

_LONGEST_NAME = 80
_TOKEN = re.compile(r"°?[^\W\d_]+|-?\d+(?:\.5)?|[^\s·⋅*.^_'\"-]")
_BRACKETED_DIVISOR = re.compile(r"/\s*\(([^()/]*)\)$")
_QUANTITY = re.compile(r"units? of (.+)|(.+) units?")
_COUNTING = re.compile(r"[a-z]+[ _-]?\d|second[ _-](degree|year|month|week|day|hour)")
_POWER_BEFORE = {"square": 2, "sq": 2, "cubic": 3, "root": 0.5, "reciprocal": -1, "inverse": -1}
_POWER_AFTER = {"squared": 2, "cubed": 3}

_PREFIXES = {
    **{"atto": "a", "femto": "f", "pico": "p", "nano": "n", "micro": "μ u", "milli": "m", "centi": "c"},
    **{"deci": "d", "deca": "da", "hecto": "h", "kilo": "k", "mega": "M", "giga": "G", "tera": "T"},
    **{"peta": "P", "exa": "E", "kibi": "Ki", "mebi": "Mi", "gibi": "Gi", "tebi": "Ti", "pebi": "Pi"},
    **{"semi": "", "sesqui": ""},
}
# Pint would also read "cat" as centi-atmosphere, so symbols are taken for these units only.
_TAKE_PREFIXES = (
    "meter gram second ampere kelvin mole candela hertz newton pascal joule watt coulomb volt farad ohm "
    "siemens weber tesla henry lumen lux becquerel gray sievert katal radian steradian liter molar bar "
    "electron_volt dalton calorie watt_hour bit byte"
)
_OTHER_SYMBOLS = (
    "minute hour day hectare degree_Celsius degree_Fahrenheit foot pound mile decibel percent ppm "
    "standard_atmosphere pound_force_per_square_inch revolutions_per_minute"
)
# Units that pint knows, whose names nearly always mean something else.
_EVERYDAY_WORDS = re.compile(
    "aberdeen|are|bag|barn|chain|cup|cycle|circle|fifth|gamma|gill|grade|grain|hand|jute|lambda|league|link"
    "|molecule|particle|peck|perch|pica|point|quarter|revolution|rod|shake|shot|slug|stone|strain|turn|zeta|drop"
)
# The SI brochure's names for quantities that pint calls otherwise or derives.
_QUANTITIES = {
    "amount of substance": "[substance]",
    "luminous intensity": "[luminosity]",
    "potential difference": "[electric_potential]",
    "voltage": "[electric_potential]",
    "electric field strength": "[electric_field]",
    "magnetic flux density": "[magnetic_field]",
    "current density": "[current] / [area]",
    "dynamic viscosity": "[viscosity]",
    "catalytic activity": "[activity]",
    "activity": "[frequency]",
    "irradiance": "[intensity]",
    "absorbed dose": "[energy] / [mass]",
    "dose equivalent": "[energy] / [mass]",
    "heat capacity": "[entropy]",
    "thermal conductivity": "[power] / [length] / [temperature]",
    "permittivity": "[capacitance] / [length]",
    "permeability": "[inductance] / [length]",
    "angle": "[]",
    "plane angle": "[]",
    "solid angle": "[]",
    "dimensionless": "[]",
}
_DERIVED_QUANTITIES = (
    (r"(?:electric|electrical|thermodynamic) (.+)", "{}"),
    (r"molar (.+)", "{} / [substance]"),
    (r"specific (.+)", "{} / [mass]"),
    (r"angular (velocity|speed|acceleration)", "{} / [length]"),
    (r"(energy|mass|(?:electric )?charge) (?:density|concentration)", "{} / [volume]"),
)


@lru_cache(maxsize=1 << 16)
def dimension_of(name: str) -> str | None:
    """The dimension of a unit, or of the units that a name such as "pressure unit" stands for.

    >>> dimension_of("metre per second squared"), dimension_of("unit_kg_per_m3"), dimension_of("Mg")
    ('[length]^1 [time]^-2', '[length]^-3 [mass]^1', None)
    """
    if unit := parse_unit(name):
        powers: Counter = Counter()
        for factor in unit:
            for base, power in _registry().get_dimensionality(factor.unit).items():
                powers[base] += power * factor.power
    else:
        words = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).lower() if "nit" in name.lower() else ""
        match = _QUANTITY.fullmatch(words.strip())
        if not match or not (expression := _quantity(match[1] or match[2])):
            return None
        powers = _registry().get_dimensionality(expression)
    return " ".join(f"{base}^{power:g}" for base, power in sorted(powers.items()) if power) or "dimensionless"


def parse_unit(name: str) -> Unit | None:
    """The factors of a name that is a unit and nothing else. A symbol that could be a chemical is none."""
    if len(name) > _LONGEST_NAME:
        return None
    text = unicodedata.normalize("NFKC", name).replace("−", "-").strip()
    tokens = _TOKEN.findall(_BRACKETED_DIVISOR.sub(r"/\1", text))
    is_declared = len(tokens) > 1 and tokens[0].lower() == "unit"
    tokens = tokens[1:] if is_declared or tokens[:2] == ["1", "/"] else tokens
    unit = _factors(tokens)
    return unit if unit and (is_declared or _is_surely_unit(text, tokens, unit)) else None


def in_symbols(unit: Unit) -> str | None:
    """`kg/m3`, or None where the symbols would be read as something else."""
    above, below = ([_symbol(factor) for factor in side] for side in _sides(unit))
    divisor = f"/({'·'.join(below)})" if len(below) > 1 else "".join(f"/{part}" for part in below)
    return _if_it_reads_back(("·".join(above) or "1") + divisor, unit)


def in_words(unit: Unit) -> str | None:
    """`kilogram per meter cubed`."""
    above, below = ([_words(factor) for factor in side] for side in _sides(unit))
    return _if_it_reads_back(" ".join([*above, *(f"per {part}" for part in below)]), unit)


def _sides(unit: Unit) -> tuple[list[Factor], list[Factor]]:
    return [f for f in unit if f.power > 0], [Factor(f.unit, -f.power) for f in unit if f.power < 0]


def _symbol(factor: Factor) -> str:
    symbol = _registry().get_symbol(factor.unit)
    symbol = symbol[:-1] + "L" if factor.unit.endswith("liter") else symbol
    return symbol if factor.power == 1 else f"{symbol}{factor.power:g}"


def _words(factor: Factor) -> str:
    power = f"{factor.power:g}"
    ending = {"1": "", "2": " squared", "3": " cubed"}.get(power, f" power {power}")
    return factor.unit.replace("_", " ") + ending


def _if_it_reads_back(text: str, unit: Unit) -> str | None:
    return text if sorted(parse_unit(text) or ()) == sorted(unit) else None


def _factors(tokens: list[str]) -> Unit | None:
    factors: list[Factor] = []
    sign, pending, takes_power, position = 1, 1.0, False, 0
    while position < len(tokens):
        token, word = tokens[position], tokens[position].lower()
        unit, length = _unit_at(tokens, position)
        if unit:
            factors.append(Factor(unit, sign * pending))
            pending, takes_power = 1, True
        elif word in ("per", "/"):
            sign, takes_power = -1, False
        elif takes_power and (word in _POWER_AFTER or re.fullmatch(r"-?[1-9]|-?0\.5", word)):
            power = _POWER_AFTER.get(word) or float(token)
            factors[-1], takes_power = Factor(factors[-1].unit, factors[-1].power * power), False
        elif power := (_POWER_BEFORE | _POWER_AFTER).get(word, 0):
            pending, takes_power = pending * power, False
        elif not (takes_power and word in ("to", "the", "power", "of") and tokens[-1][-1].isdigit()):
            return None
        position += length
    return tuple(factors) if factors and pending == 1 and tokens[-1].lower() not in ("per", "/") else None


def _unit_at(tokens: list[str], position: int) -> tuple[str | None, int]:
    """The longest run of tokens from here that names one unit."""
    lexicon = _lexicon()
    if (first := tokens[position].lower().removesuffix("s")) in lexicon.openers:
        for length in range(min(4, len(tokens) - position), 1, -1):
            rest = " ".join(tokens[position + 1 : position + length]).lower()
            if unit := _named(f"{first} {rest}") or _named(f"{first}s {rest}"):
                return unit, length
    return lexicon.symbols.get(tokens[position]) or _named(tokens[position].lower()), 1


def _named(words: str) -> str | None:
    names = _lexicon().names
    return names.get(words) or names.get(words.removesuffix("s")) or names.get(words.removesuffix("es"))


def _is_surely_unit(text: str, tokens: list[str], unit: Unit) -> bool:
    """Symbols alone are often something else: Mg, N2, pT3, N/A, pH meter."""
    symbols = [token for token in tokens if token in _lexicon().symbols and not _named(token.lower())]
    if "per" in tokens or (len(symbols) < len(unit) and "/" in tokens):
        return True
    if len(symbols) < len(unit):
        return not symbols and not _COUNTING.fullmatch(text.lower())
    if len(unit) > 1:
        is_joined = bool(re.search(r"[/·⋅*^]|-\d", text)) or text in ("N m", "Pa s", "J s")
        return is_joined and any(not symbol.isupper() or symbol in "JW" for symbol in symbols)
    if unit[0].power != 1:
        return unit[0].unit.endswith("meter") or (unit[0].power < 0 and not symbols[0].isupper())
    return bool(
        re.fullmatch(r"[kmμn].+|cm|d[lLB]|.?(Hz|mol|eV)|.Pa|[MG][WJ]|°.|%|ppm|psi|rpm|atm", symbols[0])
    )


def _quantity(words: str) -> str | None:
    own = f"[{words.replace(' ', '_')}]"
    if words in _QUANTITIES or _is_dimension(own):
        return _QUANTITIES.get(words, own)
    for pattern, expression in _DERIVED_QUANTITIES:
        if (match := re.fullmatch(pattern, words)) and (inner := _quantity(match[1])):
            return expression.format(inner)
    return None


def _is_dimension(name: str) -> bool:
    if not re.fullmatch(r"\[\w+\]", name):
        return False
    try:
        _registry().get_dimensionality(name)
    except (ValueError, KeyError):
        return False
    return True


class _Lexicon(NamedTuple):
    symbols: dict[str, str]  # case matters
    names: dict[str, str]  # in lower case
    openers: set[str]  # first words of the longer names


@cache
def _lexicon() -> _Lexicon:
    """Tables made once, so that a name which is no unit costs a few dictionary look-ups."""
    registry = _registry()
    units = {spelling: registry.get_name(spelling) for spelling in list(registry)}
    names = {
        spelling.lower().replace("_", " "): unit
        for spelling, unit in units.items()
        if (len(spelling) > 4 or spelling == unit)
        and not _EVERYDAY_WORDS.fullmatch(spelling)
        and not re.search(r"_per_|^(square|cubic|sq|cu|reciprocal)_|^.{,2}$|^._", spelling)
    }
    names |= {"feet": "foot", "degree c": "degree_Celsius", "degree f": "degree_Fahrenheit"}
    symbols = {registry.get_symbol(name): name for name in (_TAKE_PREFIXES + " " + _OTHER_SYMBOLS).split()}
    symbols |= {"L": "liter", "l": "liter", "hr": "hour", "sec": "second", "yr": "year"}
    for name in _TAKE_PREFIXES.split():
        spellings = [spelling for spelling, unit in names.items() if unit == name]
        signs = [sign for sign, unit in symbols.items() if unit == name]
        for prefix, marks in _PREFIXES.items():
            names |= {prefix + spelling: prefix + name for spelling in spellings}
            for mark in marks.split():
                for sign in signs:
                    symbols.setdefault(mark + sign, prefix + name)
    return _Lexicon(symbols, names, {name.split()[0].removesuffix("s") for name in names if " " in name})


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry()
