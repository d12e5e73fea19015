"""Rules that each yield other spellings of a name that they fit, and nothing for any other name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

import roman

from ontokit.enrichment.mining import numbers_in
from ontokit.models.units import in_symbols, in_words, parse_unit
from ontokit.models.wordnet import wordnet
from ontokit.ontology import plurals
from ontokit.ontology.names import folded

_SUPERSCRIPTS = str.maketrans("23456789", "²³⁴⁵⁶⁷⁸⁹")
# Alone, these are as often an animal, a colour, a rank or an instrument.
_UNIT_HOMONYMS = (
    "mole",
    "molar",
    "gray",
    "foot",
    "pound",
    "bar",
    "meter",
    "second",
    "minute",
    "bit",
    "count",
)

_WORD = r"[^\W\d_]{3,}"
_CASE_COUNTS = re.compile(r"\b(polish|turkey|china|march|may|august|mercury|earth|calorie)\b", re.IGNORECASE)
_PHRASE = re.compile(r"\b(of|per|for|in|to|by|with|and|or|on|from|at)\b")

# Elsewhere a letter is seldom a number (vitamin C), or the scripts differ: group 4 is not group IV.
_RANKED = re.compile(
    r"\b(?P<word>(?i:stage|phase|type|grade|level|class|category|tier|factor|part|chapter|volume|zone"
    r"|complex|generation|schedule|polymerase|photosystem|war) )"
    r"(?:(?P<roman>[IVX]{2,}|[IV])|(?P<arabic>[1-9]\d?))(?=[A-Ca-c]?(?:$|[ ,)]))"
)
_LARGEST_NUMERAL = 20

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Past this, a formula has isomers that the database may not list.
_MOST_CARBONS = 2
_CHEMICAL_HOMONYMS = re.compile("lead|mercury|lime|In|As|At|No|He|Be|Am|Pa|Po|Ho|Mt|Ra|Re")


def units(name: str) -> Iterator[str]:
    """Metres per second and m/s."""
    unit = parse_unit(name)
    if not unit or (len(unit) == 1 and unit[0].power == 1 and unit[0].unit in _UNIT_HOMONYMS):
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
        other = plurals.plural(head)
        is_safe = lexicon.base_form(other) in (head, None) and plurals.singular(head) == head
    else:
        other = plurals.singular(head)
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


def numerals(name: str) -> Iterator[str]:
    """Phase II and Phase 2.

    >>> [*numerals("Stage IIB (lung)"), *numerals("phase 4"), *numerals("vitamin C")]
    ['Stage 2B (lung)', 'phase IV']
    """
    # In "type 1 or 2" one numeral would be left behind.
    if len(numbers_in(name)) == 1 and (swapped := _RANKED.sub(_other_numeral, name)) != name:
        yield swapped


def _other_numeral(match: re.Match[str]) -> str:
    number = max(numbers_in(match["roman"] or match["arabic"]), default=0)
    # A lone X mostly means "unknown".
    if not number or number > _LARGEST_NUMERAL or number == 10:
        return match[0]
    return match["word"] + (str(number) if match["roman"] else roman.toRoman(number))


def chemicals(name: str) -> Iterator[str]:
    """Carbon dioxide and CO₂."""
    formulae, names = _substances()
    text = unicodedata.normalize("NFKC", name).strip()
    if _CHEMICAL_HOMONYMS.fullmatch(folded(text)):
        return
    if (formula := formulae.get(folded(text))) and not _CHEMICAL_HOMONYMS.fullmatch(formula):
        yield formula
        yield formula.translate(_SUBSCRIPTS)
    elif text in names:
        yield names[text]


@cache
def _substances() -> tuple[dict[str, str], dict[str, str]]:
    """Formulae by name and names by formula, for substances that their formula tells from all others."""
    from chemicals.identifiers import get_pubchem_db

    isomers = defaultdict(list)
    for substance in get_pubchem_db().CAS_index.values():
        isomers[substance.formula].append(substance)
    formulae, names = {}, defaultdict(set)
    for substance, *others in isomers.values():
        formula = None if others else _usual_formula(substance)
        if formula and re.fullmatch(r"[a-z ]{4,}", substance.common_name):
            formulae[substance.common_name] = formula
            names[formula].add(substance.common_name)
            # People type h2so4; but c3 and n2 are seldom molecules.
            if re.search(r"\d", formula) and len(re.findall("[A-Z]", formula)) > 1:
                names[formula.lower()].add(substance.common_name)
    return formulae, {
        formula: name for formula, (name, *others) in names.items() if not others and _is_clear(formula)
    }


def _usual_formula(substance: Any) -> str | None:
    """NaCl, which the database has among the synonyms and in lower case, rather than its own ClNa."""
    from chemicals.elements import nested_formula_parser

    if not re.fullmatch(r"(?:[A-Z][a-z]?\d*)+", substance.formula):
        return None
    atoms = nested_formula_parser(substance.formula, check=False)
    if atoms.get("C", 0) > _MOST_CARBONS or atoms.keys() & {"D", "T"}:
        return None
    if len(atoms) == 1:
        return substance.formula if len(substance.formula) > 1 else None
    symbols = {symbol.lower(): symbol for symbol in atoms}
    any_symbol = "|".join(sorted(symbols, key=len, reverse=True))
    spelled = re.compile(rf"(?:(?:{any_symbol})\d*|\((?:(?:{any_symbol})\d*)+\)\d)+")
    for synonym in sorted({s.lower() for s in substance.synonyms if len(s) < 16}, key=lambda s: (len(s), s)):
        if spelled.fullmatch(synonym):
            formula = re.sub(any_symbol, lambda match: symbols[match[0]], synonym)
            if nested_formula_parser(formula, check=False) == atoms:
                return formula
    # For hydrocarbons and oxides the database's order is the usual one.
    is_usual = atoms.keys() == {"C", "H"} or (len(atoms) == 2 and re.search(r"O\d*$", substance.formula))
    return substance.formula if is_usual else None


def _is_clear(formula: str) -> bool:
    """CO, HI and N2 are as often a state, a greeting and a tumour stage."""
    return formula in ("O2", "O3") or not re.fullmatch(r"[A-Z]+|[A-Z]\d+", formula)
