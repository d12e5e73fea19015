"""Clients for the USGS Thesaurus, NOAA's weather glossary and NASA's ADS."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from urllib.parse import quote

import requests

from ontokit.enrichment.definitions import Senses, sentences_of, without_markup
from ontokit.enrichment.sources.web import ServiceError, WebSource, is_among, phrase
from ontokit.ontology.names import folded

_THESAURUS = 2

_WHOLE = "glossary"


class Usgs(WebSource):
    """Scope notes of the USGS Thesaurus."""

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


class Noaa(WebSource):
    """The National Weather Service's glossary: downloaded whole and searched here, so no name is sent."""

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


class Ads(WebSource):
    """Sentences of abstracts in NASA's ADS. Its terms bar redistribution, so they serve learning only."""

    name, title = "ads", "NASA ADS"
    licence = "the publisher's copyright"
    default_url = "https://api.adsabs.harvard.edu/v1"
    _is_quota_spent = False

    @staticmethod
    def token() -> str:
        return os.environ.get("ADS_API_TOKEN", "").strip()

    def observe(self, reply: requests.Response) -> None:
        self._is_quota_spent = reply.headers.get("X-RateLimit-Remaining") == "0"

    def fetch(self, names: Sequence[str]) -> Senses:
        (name,) = names
        if self._is_quota_spent:
            raise ServiceError("the day's quota is spent", is_fatal=True)
        reply = self.get(
            "/search/query",
            {"Authorization": f"Bearer {self.token()}"},
            q=f"title:{phrase(name)}",
            fl="bibcode,title,abstract",
            rows=5,
        )
        senses = []
        for paper in reply["response"]["docs"]:
            sentences = sentences_of(without_markup(paper.get("abstract") or ""))
            if text := next((one for one in sentences if name.lower() in one.lower()), None):
                url = f"https://ui.adsabs.harvard.edu/abs/{quote(paper['bibcode'])}"
                senses.append(replace(self.sense(text, url), may_be_written=False))
        return {name: senses}
