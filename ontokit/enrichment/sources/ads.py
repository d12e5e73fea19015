"""Sentences of abstracts in NASA's ADS. Its terms bar redistribution, so they serve learning only."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING
from urllib.parse import quote

from ontokit.enrichment.senses import Senses
from ontokit.enrichment.sentences import sentences_of, without_markup
from ontokit.enrichment.sources.web import ServiceError, WebSource, phrase

if TYPE_CHECKING:
    import requests

TOKEN_VARIABLE = "ADS_API_TOKEN"


def token() -> str:
    return os.environ.get(TOKEN_VARIABLE, "").strip()


class Ads(WebSource):
    name, title = "ads", "NASA ADS"
    licence = "the publisher's copyright"
    default_url = "https://api.adsabs.harvard.edu/v1"
    _is_quota_spent = False

    def observe(self, reply: "requests.Response") -> None:
        self._is_quota_spent = reply.headers.get("X-RateLimit-Remaining") == "0"

    def fetch(self, names: Sequence[str]) -> Senses:
        (name,) = names
        if self._is_quota_spent:
            raise ServiceError("the day's quota is spent", is_fatal=True)
        reply = self.get(
            "/search/query",
            {"Authorization": f"Bearer {token()}"},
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
