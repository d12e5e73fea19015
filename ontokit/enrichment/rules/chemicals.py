"""Carbon dioxide and CO₂."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from ontokit.ontology.spelling import folded

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# Past this, a formula has isomers that the database may not list.
_MOST_CARBONS = 2
_HOMONYMS = re.compile("lead|mercury|lime|In|As|At|No|He|Be|Am|Pa|Po|Ho|Mt|Ra|Re")


def rewrite(name: str) -> Iterator[str]:
    formulae, names = _tables()
    text = unicodedata.normalize("NFKC", name).strip()
    if _HOMONYMS.fullmatch(folded(text)):
        return
    if (formula := formulae.get(folded(text))) and not _HOMONYMS.fullmatch(formula):
        yield formula
        yield formula.translate(_SUBSCRIPTS)
    elif text in names:
        yield names[text]


@cache
def _tables() -> tuple[dict[str, str], dict[str, str]]:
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
