"""The National Weather Service's glossary: downloaded whole and searched here, so no name is sent."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ontokit.enrichment.senses import Senses
from ontokit.enrichment.sentences import without_markup
from ontokit.enrichment.sources.web import WebSource
from ontokit.ontology.spelling import folded

_WHOLE = "glossary"


class Noaa(WebSource):
    name, title = "noaa", "NOAA National Weather Service glossary"
    licence = "open data, free for any use"
    default_url = "https://api.weather.gov"

    def senses(self, names: Sequence[str]) -> Senses:
        by_term = defaultdict(list)
        for sense in super().senses([_WHOLE])[_WHOLE] if names else ():
            by_term[folded(sense.synonyms[0])].append(replace(sense, synonyms=()))
        return {
            name: [replace(sense, text=without_markup(sense.text)) for sense in by_term.get(folded(name), ())]
            for name in names
        }

    def fetch(self, names: Sequence[str]) -> Senses:
        """The glossary as one cache entry, each sense with its term as the only synonym."""
        entries = self.get("/glossary", {"Accept": "application/ld+json"})["glossary"]
        url = f"{self.default_url}/glossary"
        whole = [entry for entry in entries if entry and entry.get("term") and entry.get("definition")]
        return {_WHOLE: [self.sense(entry["definition"], url, [entry["term"]]) for entry in whole]}
