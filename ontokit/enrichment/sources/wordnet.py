"""Glosses and synonyms from WordNet's database files on this machine."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ontokit.enrichment.senses import Sense, Senses
from ontokit.errors import InputError
from ontokit.models.wordnet import wordnet
from ontokit.ontology.spelling import folded
from ontokit.settings import EnrichmentSettings

_DEBIAN = "/usr/share/wordnet"
_PARTS = ("noun", "adj", "verb")


class WordNet:
    def __init__(self, settings: EnrichmentSettings) -> None:
        self.folder = Path(settings.wordnet or os.environ.get("WNSEARCHDIR") or _DEBIAN)
        self.notes: list[str] = []
        if not all(
            (self.folder / f"{file}.{part}").is_file() for file in ("index", "data") for part in _PARTS
        ):
            raise InputError(
                "holds no WordNet (index.noun, data.noun and so on)",
                "Install Debian's wordnet-base, or give WordNet's dict folder with --wordnet.",
                path=self.folder,
            )

    def senses(self, names: Sequence[str]) -> Senses:
        try:
            return {name: list(self._senses(folded(name))) for name in names}
        except (ValueError, IndexError, OSError) as error:
            raise InputError("WordNet's files are damaged", "Install them anew.", path=self.folder) from error

    def _senses(self, name: str) -> Iterator[Sense]:
        if name not in self._index and re.fullmatch(r"[a-z ]+", name):
            name = wordnet().base_form(name) or name
        entries = self._index.get(name.lower().replace("-", " "), [])
        # A name is meant as a verb only if it can be nothing else.
        for part, entry in [entry for entry in entries if entry[0] != "verb"] or entries:
            fields = entry.split()
            for offset in map(int, fields[-int(fields[1]) :]):
                data = self._data[part]
                head, _, gloss = data[offset : data.index(b"\n", offset)].decode().partition(" | ")
                columns = head.split()
                marked = columns[4 : 4 + 2 * int(columns[3], 16) : 2]
                lemmas = tuple(re.sub(r"\(\w+\)$", "", lemma).replace("_", " ") for lemma in marked)
                # The index is in lower case, and the lemmas tell mg from Mg.
                if name in map(folded, lemmas):
                    text = re.split(r'[;:,] +"', gloss)[0].strip("; \r")
                    others = tuple(lemma for lemma in lemmas if folded(lemma) != name)
                    yield Sense(text, "WordNet", "https://wordnet.princeton.edu/", "WordNet licence", others)

    @cached_property
    def _index(self) -> dict[str, list[tuple[str, str]]]:
        index: dict[str, list[tuple[str, str]]] = {}
        for part in _PARTS:
            for line in (self.folder / f"index.{part}").read_text("utf-8").splitlines():
                lemma, _, entry = line.partition(" ")
                if lemma:
                    index.setdefault(lemma.replace("_", " ").replace("-", " "), []).append((part, entry))
        return index

    @cached_property
    def _data(self) -> dict[str, bytes]:
        return {part: (self.folder / f"data.{part}").read_bytes() for part in _PARTS}
