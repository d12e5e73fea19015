"""The definitions that the user gave."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from ontokit.enrichment.senses import Sense, Senses
from ontokit.ontology.spelling import folded


class GivenDefinitions:
    """A name takes the entry that spells it, or else the only one that differs in case or spacing alone."""

    def __init__(self, definitions: Mapping[str, str], names: Sequence[str]) -> None:
        self.notes: list[str] = []
        self._texts = {name: definitions[name] for name in names if name in definitions}
        loose = defaultdict(set)
        for key, text in definitions.items():
            if text.strip():
                loose[folded(key)].add(text)
        for name in names if loose else ():
            if len(texts := loose.get(folded(name), ())) == 1:
                self._texts.setdefault(name, *texts)
        if definitions and not self._texts:
            self.notes.append("None of the given definitions fits a name; are the names in the first column?")

    def senses(self, names: Sequence[str]) -> Senses:
        return {
            name: [Sense(self._texts[name], "given definitions", language=None)]
            for name in names
            if name in self._texts
        }
