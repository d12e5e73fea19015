"""Wiktionary's English senses: definitions from its REST route, synonyms from the page's wikitext."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from ontokit.enrichment.senses import Sense, Senses
from ontokit.enrichment.sentences import plain, without_markup
from ontokit.enrichment.sources.wikimedia import WikimediaSource


class Wiktionary(WikimediaSource):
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
