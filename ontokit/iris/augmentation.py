"""Other spellings to train on, as in the IRIS paper: synonyms, rewriting rules and the user's own pairs.

A spelling belongs to its name, so it follows that name into any split. Both recipes can use them.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from ontokit.errors import require_extra
from ontokit.formats.option_files import read_variant_map
from ontokit.iris import rewrite_rules
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.names import ACRONYM, abbreviates, folded, words
from ontokit.progress import track
from ontokit.settings import AUGMENTATION_RULES, Settings

Rule = Callable[[str], Iterable[str]]

_LONGEST_NAME = 200
_PACKAGES = {"chemicals": "chemicals", "companies": "cleanco"}  # of the extra, by rule

_LONGEST_PHRASE = 10  # words
_REPEAT = re.compile(r"\b([^()]{2,80}) \(\1\)", re.IGNORECASE)  # "FCS (FCS)"

_BRACKETED = re.compile(rf" \(({ACRONYM})\)")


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
    # Asking only for synonyms must not call for the extra.
    usual = [name for name in AUGMENTATION_RULES if settings.recipe == "iris" or name not in _PACKAGES]
    chosen = usual if own.augment is None else own.augment
    for name in filter(_PACKAGES.get, chosen):
        require_extra(_PACKAGES[name], "augment", f"the rule {name}", "Or name other rules with --augment.")
    rules = [
        Swaps(acronyms_in(index)) if name == "acronyms" else getattr(rewrite_rules, name)
        for name in AUGMENTATION_RULES
        if name in chosen
    ]
    return [*rules, Swaps(read_variant_map(own.variant_map))]


class Swaps:
    """Pairs of spellings that mean the same, swapped wherever one stands in a name as whole words."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._others = defaultdict(list)
        for first, second in pairs:
            self._others[folded(first)].append(second.strip())
            self._others[folded(second)].append(first.strip())

    def __call__(self, name: str) -> Iterator[str]:
        if not self._others:
            return
        spans = [match.span() for match in re.finditer(r"[^\s(),]+", name)]
        phrases = [
            (start, end) for n, (start, _) in enumerate(spans) for _, end in spans[n : n + _LONGEST_PHRASE]
        ]
        for start, end in dict.fromkeys([(0, len(name)), *phrases]):
            others = set(self._others.get(folded(name[start:end]), ()))
            # A spelling with two partners could mean either.
            if len(others) == 1:
                swapped = name[:start] + others.pop() + name[end:]
                yield _REPEAT.sub(r"\1", swapped)


def acronyms_in(index: OntologyIndex) -> Iterator[tuple[str, str]]:
    """Each acronym that the ontology spells out, as in "fetal calf serum (FCS)", with its expansion.

    Initials alone are no evidence, and two expansions cancel out.
    """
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
