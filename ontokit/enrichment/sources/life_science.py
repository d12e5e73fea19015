"""Clients for MeSH, PubChem and UniProt."""

import os
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

import requests

from ontokit.enrichment.definitions import Sense, Senses
from ontokit.enrichment.sources.web import WebSource, is_among, phrase

_MESH_HITS = 20  # per page
_MESH_PAGES = 3

_PUBCHEM_PAUSES = {"Yellow": 1.0, "Red": 5.0, "Black": 60.0}

_UNIPROT_EVIDENCE = re.compile(r" \((?:PubMed:[^)]*|By similarity|Probable)\)")


class Mesh(WebSource):
    """Scope notes and entry terms of the Medical Subject Headings, through NCBI's E-utilities."""

    name, title = "mesh", "MeSH, U.S. National Library of Medicine"
    licence = "NLM's terms for MeSH: free, with credit"
    default_url = "https://eutils.ncbi.nlm.nih.gov/entrez/eutils"

    @property
    def interval(self) -> float:
        return 1 / (10 if _ncbi_key() else 3)

    @property
    def has_key_in_url(self) -> bool:
        return bool(_ncbi_key())

    def fetch(self, names: Sequence[str]) -> Senses:
        (name,) = names
        start = 0
        for _ in range(_MESH_PAGES):
            search = self._utility("esearch", term=name, retstart=start, retmax=_MESH_HITS)["esearchresult"]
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
        return self.get(f"/{utility}.fcgi", db="mesh", retmode="json", api_key=_ncbi_key(), **query)


def _ncbi_key() -> str | None:
    return os.environ.get("NCBI_API_KEY", "").strip() or None


class PubChem(WebSource):
    """Descriptions of compounds, as PubChem's depositors wrote them."""

    name, title = "pubchem", "PubChem"
    licence = "the depositor's terms"
    default_url = "https://pubchem.ncbi.nlm.nih.gov/rest/pug"
    per_second = 5

    def accepts(self, name: str) -> bool:
        # A slash cannot stand in this route, and the search ignores case, which would make mg magnesium.
        return super().accepts(name) and "/" not in name and (len(name) > 2 or not name.islower())

    def observe(self, reply: requests.Response) -> None:
        grades = reply.headers.get("X-Throttling-Control", "")
        self.hold_off(max((pause for grade, pause in _PUBCHEM_PAUSES.items() if grade in grades), default=0))

    def fetch(self, names: Sequence[str]) -> Senses:
        (name,) = names
        reply = self.get(f"/compound/name/{quote(name, safe='')}/description/JSON", may_be_absent=True)
        by_compound: dict[int, Sense] = {}
        for item in reply["InformationList"]["Information"] if reply else ():
            if item.get("Description") and item["CID"] not in by_compound:
                by_compound[item["CID"]] = Sense(
                    item["Description"],
                    f"{item.get('DescriptionSourceName', 'A depositor')}, through PubChem",
                    item.get("DescriptionURL") or f"https://pubchem.ncbi.nlm.nih.gov/compound/{item['CID']}",
                    self.licence,
                )
        return {name: list(by_compound.values())}


class UniProt(WebSource):
    """What a protein does, and its other names, from UniProt's reviewed entries."""

    name, title = "uniprot", "UniProt"
    licence = "CC BY 4.0"
    default_url = "https://rest.uniprot.org"
    per_second = 3

    def fetch(self, names: Sequence[str]) -> Senses:
        (name,) = names
        # Later pages hold only looser matches and more organisms.
        reply = self.get(
            "/uniprotkb/search",
            query=f"protein_name:{phrase(name)} AND reviewed:true",
            fields="accession,protein_name,cc_function",
            format="json",
            size=25,
        )
        senses = []
        for entry in reply["results"]:
            described = entry["proteinDescription"]
            forms = [described.get("recommendedName"), *described.get("alternativeNames", ())]
            known_as = [form["fullName"]["value"] for form in forms if form]
            functions = [
                text["value"]
                for comment in entry.get("comments", ())
                if comment["commentType"] == "FUNCTION"
                for text in comment.get("texts", ())
            ]
            if is_among(name, known_as):
                url = f"https://www.uniprot.org/uniprotkb/{entry['primaryAccession']}"
                senses.append(
                    self.sense(_UNIPROT_EVIDENCE.sub("", functions[0]) if functions else "", url, known_as)
                )
        return {name: senses}
