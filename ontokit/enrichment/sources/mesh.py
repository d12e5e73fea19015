"""Scope notes and entry terms of the Medical Subject Headings, through NCBI's E-utilities."""

import os
from collections.abc import Sequence
from typing import Any

from ontokit.enrichment.senses import Senses
from ontokit.enrichment.sources.web import WebSource, is_among

_HITS = 20  # per page
_PAGES = 3


class Mesh(WebSource):
    name, title = "mesh", "MeSH, U.S. National Library of Medicine"
    licence = "NLM's terms for MeSH: free, with credit"
    default_url = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"

    @property
    def interval(self) -> float:
        return 1 / (10 if _key() else 3)

    def fetch(self, names: Sequence[str]) -> Senses:
        (name,) = names
        start = 0
        for _ in range(_PAGES):
            search = self._utility("esearch", term=name, retstart=start, retmax=_HITS)["esearchresult"]
            if not search["idlist"]:
                break
            result = self._utility("esummary", id=",".join(search["idlist"]))["result"]
            records = [result[uid] for uid in result["uids"]]
            if senses := [
                self.sense(
                    record.get("ds_scopenote"),
                    f"https://id.nlm.nih.gov/mesh/{record['ds_meshui']}",
                    # "Neoplasms, Lung" is an index entry, and no name that anyone uses.
                    [term for term in record["ds_meshterms"] if ", " not in term],
                )
                for record in records
                if is_among(name, record["ds_meshterms"])
            ]:
                return {name: senses}
            start += len(search["idlist"])
            if start >= int(search["count"]):
                break
        return {}

    def _utility(self, utility: str, **query: Any) -> Any:
        return self.get(f"/{utility}.fcgi", db="mesh", retmode="json", api_key=_key(), **query)


def _key() -> str | None:
    return os.environ.get("NCBI_API_KEY", "").strip() or None
