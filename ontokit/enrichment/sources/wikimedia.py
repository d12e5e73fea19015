"""Clients for Wikipedia and Wiktionary."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any
from urllib.parse import quote

from ontokit.enrichment.definitions import Sense, Senses, defining_sentence, plain, without_markup
from ontokit.enrichment.sources.web import ServiceError, WebSource
from ontokit.ontology.names import words

_QUERY = {
    "action": "query",
    "prop": "extracts|pageprops",
    "ppprop": "disambiguation",
    "exintro": 1,
    "explaintext": 1,
    "redirects": 1,
}


class WikimediaSource(WebSource):
    """What Wikipedia and Wiktionary share: one quota, one licence, and MediaWiki's rules for titles."""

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


class Wikipedia(WikimediaSource):
    """The opening of a Wikipedia article, fifty titles at a time."""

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


class Wiktionary(WikimediaSource):
    """Wiktionary's English senses: definitions from its REST route, synonyms from the page's wikitext."""

    name, title = "wiktionary", "Wiktionary"
    default_url = "https://en.wiktionary.org"

    def fetch(self, names: Sequence[str]) -> Senses:
        (name,) = names
        reply = self.get(f"/api/rest_v1/page/definition/{self.escaped(name)}", may_be_absent=True)
        # The "en" list holds Translingual entries too, and those come first.
        blocks = [block for block in (reply or {}).get("en", ()) if block["language"] == "English"]
        blocks = [block for block in blocks if block.get("partOfSpeech") != "Verb"] or blocks
        blocks.sort(key=lambda block: block.get("partOfSpeech") not in ("Noun", "Proper noun"))
        texts = [without_markup(entry.get("definition") or "") for b in blocks for entry in b["definitions"]]
        return {name: [self.sense(text, self.page_url(name)) for text in texts if text]}


class WiktionarySynonyms(Wiktionary):
    """Senses without synonyms are kept, so that one of them can win against a wrong one that has some."""

    def fetch(self, names: Sequence[str]) -> Senses:
        import mwparserfromhell

        (name,) = names
        reply = self.action(action="parse", page=name, prop="wikitext")
        page = mwparserfromhell.parse(reply["parse"]["wikitext"] if reply else "")
        english = page.get_sections(levels=[2], matches=r"^\s*English\s*$")
        senses: list[Sense] = []
        heading, first_of_block = "", 0
        for line in str(english[0]).splitlines() if english else ():
            code = mwparserfromhell.parse(line.lstrip("#:* "))
            if line.startswith("="):
                heading = line.strip("= ")
            elif re.match(r"#+(?![#:*])", line):
                if heading:
                    heading, first_of_block = "", len(senses)
                senses.append(self.sense(plain(code.strip_code()), self.page_url(name)))
            elif senses and re.match(r"#+:", line):
                senses[-1] = _with(senses[-1], _arguments(code, ("syn", "synonyms")))
            elif senses and heading == "Synonyms" and line.startswith("*"):
                listed = [
                    *_arguments(code, ("l", "link"), 1),
                    *(str(k.title) for k in code.filter_wikilinks()),
                ]
                if gloss := code.filter_templates(matches=lambda template: template.name in ("sense", "s")):
                    text = ", ".join(map(str, gloss[0].params))
                    senses.append(_with(self.sense(text, self.page_url(name)), listed))
                else:
                    senses[first_of_block] = _with(senses[first_of_block], listed)
        return {name: senses}


def _arguments(code: Any, templates: tuple[str, ...], limit: int | None = None) -> Iterator[str]:
    """The words that the templates list after their language code."""
    for template in code.filter_templates(recursive=False):
        if template.name.strip() in templates:
            yield from [str(argument) for argument in template.params if not argument.showkey][1:][:limit]


def _with(sense: Sense, listed: Sequence[str] | Iterator[str]) -> Sense:
    bare = (re.sub(r"<.*>|\[\[|\]\]|#.*", "", word).strip() for word in listed)
    return replace(sense, synonyms=(*sense.synonyms, *(w for w in bare if w and not re.search(r"[:;{|]", w))))
