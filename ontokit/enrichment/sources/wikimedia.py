"""What Wikipedia and Wiktionary share: one quota, one licence, and MediaWiki's rules for titles."""

import re
from typing import Any
from urllib.parse import quote

from ontokit.enrichment.sources.web import ServiceError, WebSource


class WikimediaSource(WebSource):
    licence = "CC BY-SA 4.0"
    is_case_sensitive = True

    @property
    def quota(self) -> str:
        return "wikimedia"

    @property
    def interval(self) -> float:
        return 60 / (200 if self.settings.contact else 10)

    def accepts(self, name: str) -> bool:
        return super().accepts(name) and not re.search(r"[#<>\[\]{}|]|^[:.]|%[0-9A-Fa-f]{2}", name)

    def page_url(self, title: str) -> str:
        return f"{self.default_url}/wiki/{self.escaped(title)}"

    def escaped(self, title: str) -> str:
        return quote(title.replace(" ", "_"), safe="")

    def action(self, **query: Any) -> Any:
        """The action API's reply, which reports errors with status 200; None if the page is missing."""
        reply = self.get("/w/api.php", format="json", formatversion=2, **query)
        if "error" not in reply:
            return reply
        if reply["error"]["code"] in ("missingtitle", "invalidtitle"):
            return None
        raise ServiceError("an error of its API")
