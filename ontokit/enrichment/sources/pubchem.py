"""Descriptions of compounds, as PubChem's depositors wrote them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING
from urllib.parse import quote

from ontokit.enrichment.senses import Sense, Senses
from ontokit.enrichment.sources.web import WebSource

if TYPE_CHECKING:
    import requests

_PAUSES = {"Yellow": 1.0, "Red": 5.0, "Black": 60.0}


class PubChem(WebSource):
    name, title = "pubchem", "PubChem"
    licence = "the depositor's terms"
    default_url = "https://pubchem.ncbi.nlm.nih.gov/rest/pug"
    per_second = 5

    def accepts(self, name: str) -> bool:
        # A slash cannot stand in this route, and the search ignores case, which would make mg magnesium.
        return super().accepts(name) and "/" not in name and (len(name) > 2 or not name.islower())

    def observe(self, reply: "requests.Response") -> None:
        grades = reply.headers.get("X-Throttling-Control", "")
        self.hold_off(max((pause for grade, pause in _PAUSES.items() if grade in grades), default=0))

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
