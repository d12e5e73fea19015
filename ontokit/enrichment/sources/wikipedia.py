"""The opening of a Wikipedia article, fifty titles at a time."""

from collections.abc import Sequence
from typing import Any

from ontokit.enrichment.senses import Senses
from ontokit.enrichment.sentences import defining_sentence
from ontokit.enrichment.sources.web import ServiceError
from ontokit.enrichment.sources.wikimedia import WikimediaSource
from ontokit.ontology.names import words

_QUERY = {
    "action": "query",
    "prop": "extracts|pageprops",
    "ppprop": "disambiguation",
    "exintro": 1,
    "explaintext": 1,
    "redirects": 1,
}


class Wikipedia(WikimediaSource):
    name, title = "wikipedia", "Wikipedia"
    default_url = "https://en.wikipedia.org"
    batch_size = 50

    def fetch(self, names: Sequence[str]) -> Senses:
        normalized, redirects, pages = self._query(names)
        found = {}
        for name in names:
            title = normalized.get(name, name)
            redirect = redirects.get(title, {})
            page = pages.get(redirect.get("to", title), {})
            is_article = page.get("ns", 0) == 0 and "disambiguation" not in page.get("pageprops", {})
            # A redirect to a section would give the opening of the whole article.
            if is_article and page.get("extract") and "tofragment" not in redirect and _is_about(name, page):
                found[name] = [self.sense(page["extract"], self.page_url(page["title"]))]
        return found

    def _query(self, names: Sequence[str]) -> tuple[dict[str, str], dict[str, Any], dict[str, Any]]:
        """A reply holds at most twenty extracts, and says how to ask for the rest."""
        normalized: dict[str, str] = {}
        redirects: dict[str, Any] = {}
        pages: dict[str, Any] = {}
        continuation: dict[str, Any] = {}
        for _ in range(len(names) + 1):
            reply = self.action(**_QUERY, titles="|".join(names), **continuation)
            query = reply["query"]
            normalized |= {entry["from"]: entry["to"] for entry in query.get("normalized", ())}
            redirects |= {entry["from"]: entry for entry in query.get("redirects", ())}
            for page in query.get("pages", ()):
                pages.setdefault(page["title"], {}).update(page)
            if not (continuation := reply.get("continue")):
                return normalized, redirects, pages
        raise ServiceError("a reply that never ends")


def _is_about(name: str, page: dict[str, Any]) -> bool:
    """A redirect often leads to something broader. The article must bear the name, or open by giving it."""
    subject = (defining_sentence(page["extract"]) or "").partition(" is ")[0].partition(" are ")[0]
    wanted, title = _stems(name), _stems(page["title"].partition(" (")[0])
    if wanted in (title, _stems(page["title"])):
        return True
    # "ice" must stand in the sentence apart from the title "sea ice".
    return wanted in (_stems(subject).replace(title, " ", 1) if wanted in title else _stems(subject))


def _stems(text: str) -> str:
    return f" {' '.join(word.removesuffix('s') for word in words(text))} "
