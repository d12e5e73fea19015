"""Other spellings to train on. They belong to their name, so they follow it into any split."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from ontokit.enrichment.rules import chemicals, numerals, tweaks, units
from ontokit.enrichment.rules.acronyms import acronyms_in
from ontokit.enrichment.rules.swaps import Swaps
from ontokit.enrichment.variant_map import read_variant_map
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.spelling import folded
from ontokit.progress import track
from ontokit.settings import AUGMENTATION_RULES, Settings

Rule = Callable[[str], Iterable[str]]

_LONGEST_NAME = 200
_RULES: dict[str, Rule] = {
    "units": units.rewrite,
    "chemicals": chemicals.rewrite,
    "plural": tweaks.plural,
    "case": tweaks.case,
    "hyphens": tweaks.hyphens,
    "companies": tweaks.companies,
    "numerals": numerals.rewrite,
}


def variants_of(index: OntologyIndex, ids: Iterable[int], settings: Settings) -> dict[int, tuple[str, ...]]:
    """Each entity's synonyms and rewrites.

    A spelling that another name has, or yields too, is dropped: it would carry one term across a split.
    """
    rules = _rules(index, settings)
    spellings = {}
    for number in track(sorted(map(int, ids)), "rewriting names"):
        name = index.names[number]
        rewrites = (text for rule in rules for text in rule(name)) if len(name) <= _LONGEST_NAME else ()
        spellings[number] = [
            text for text in dict.fromkeys((*index.synonyms[number], *rewrites)) if text != name
        ]
    owners = defaultdict(set)
    for number, name in enumerate(index.names):
        for text in (name, *index.synonyms[number], *spellings.get(number, ())):
            owners[folded(text)].add(name)
    kept = {
        n: tuple(text for text in some if len(owners[folded(text)]) == 1) for n, some in spellings.items()
    }
    return {number: some for number, some in kept.items() if some}


def _rules(index: OntologyIndex, settings: Settings) -> list[Rule]:
    own = settings.enrichment
    chosen = AUGMENTATION_RULES if own.augment is None else own.augment
    rules = [
        Swaps(acronyms_in(index)) if name == "acronyms" else _RULES[name]
        for name in AUGMENTATION_RULES
        if name in chosen
    ]
    return [*rules, Swaps(read_variant_map(own.variant_map))]
