"""Scope notes of the USGS Thesaurus."""

from collections.abc import Sequence

from ontokit.enrichment.senses import Senses
from ontokit.enrichment.sources.web import WebSource, is_among

_THESAURUS = 2


class Usgs(WebSource):
    name, title = "usgs", "USGS Thesaurus"
    licence = "public domain"
    default_url = "https://apps.usgs.gov/thesaurus"
    per_second = 2

    def accepts(self, name: str) -> bool:
        return super().accepts(name) and "%" not in name  # its wildcard

    def fetch(self, names: Sequence[str]) -> Senses:
        (name,) = names
        senses = []
        for hit in self.get("/term-search.php", thcode=_THESAURUS, term=name, rel="exact"):
            # A non-preferred term is often narrower than the term that it is filed under.
            if is_among(name, [hit["value"], hit["value"].removesuffix("s")]):
                reply = self.get("/term.php", thcode=_THESAURUS, code=hit["code"])
                url = f"{self.default_url}/term.php?thcode={_THESAURUS}&code={hit['code']}"
                records = reply if isinstance(reply, list) else [reply]
                senses += [self.sense(record["term"].get("scope"), url) for record in records]
        return {name: senses}
