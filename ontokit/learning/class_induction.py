"""Classes for terms that came with no types to choose from."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence

from ontokit.learning.features.phrases import core_of, phrase_of
from ontokit.learning.features.wordnet import Senses
from ontokit.models.wordnet import wordnet

_STEPS_UP = 4
_SHALLOWEST = 4  # WordNet's senses nearer the top, such as "whole" and "abstraction", say nothing
_LAST_RESORT = "thing"


def propose_classes(names: Sequence[str]) -> list[str]:
    """Head words that terms share, and WordNet's classes above them: the few that cover the most terms."""
    phrases, cores = [phrase_of(name) for name in names], [core_of(name) for name in names]
    covers: dict[str, dict[int, float]] = defaultdict(dict)
    heads = Counter(core[-1] for core in cores if len(core) > 1)
    senses = Senses(phrases, cores)
    for term, core in enumerate(cores):
        if len(core) > 1 and core[-1].isalpha() and heads[core[-1]] > 1:
            covers[core[-1]][term] = 1.0
        for name, fit in _classes_above(senses.lemmas[term], bool(senses.is_entry[term])).items():
            covers[name].setdefault(term, fit)
    for phrase in phrases:
        covers.pop(" ".join(phrase), None)
    return sorted(_greedy_cover(covers)) or [_LAST_RESORT]


def _classes_above(lemma: str, is_whole_name: bool) -> dict[str, float]:
    lexicon = wordnet()
    found: dict[str, float] = {}
    for rank, sense in enumerate(lexicon.senses(lemma)[:3]):
        above = lexicon.ancestors(sense) | ({} if is_whole_name else {sense: 1})
        for ancestor, steps in above.items():
            if (
                ancestor < lexicon.nouns
                and steps <= _STEPS_UP
                and len(lexicon.ancestors(ancestor)) >= _SHALLOWEST
            ):
                name = lexicon.names(ancestor)[0]
                found[name] = max(found.get(name, 0), 0.85**steps * 0.8**rank)
    return found


def _greedy_cover(covers: dict[str, dict[int, float]]) -> list[str]:
    queue = sorted((-sum(fits.values()), name) for name, fits in covers.items())
    covered: set[int] = set()
    chosen = []
    while queue:
        promised, name = heapq.heappop(queue)
        gain = sum(fit for term, fit in covers[name].items() if term not in covered)
        if gain >= -promised:
            chosen.append(name)
            covered.update(covers[name])
        elif gain:
            heapq.heappush(queue, (-gain, name))
    return chosen
