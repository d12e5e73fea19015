"""Glosses and synonyms from WordNet's database files on this machine."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ontokit.enrichment.definitions import Sense, Senses
from ontokit.errors import InputError
from ontokit.models.wordnet import PARTS, Database, offsets_in, wordnet
from ontokit.ontology.names import folded
from ontokit.settings import EnrichmentSettings

_DEBIAN = "/usr/share/wordnet"


class WordNetGlosses:
    def __init__(self, settings: EnrichmentSettings) -> None:
        self.folder = Path(settings.wordnet or os.environ.get("WNSEARCHDIR") or _DEBIAN)
        self.notes: list[str] = []
        if not all(
            (self.folder / f"{file}.{part}").is_file() for file in ("index", "data") for part in PARTS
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
        entries = [entry for entry in entries if entry[0] != "verb"] or entries
        for synset in (
            self._database.synset(part, at) for part, entry in entries for at in offsets_in(entry)
        ):
            # The index is in lower case, and the lemmas tell mg from Mg.
            if name in map(folded, synset.lemmas):
                text = re.split(r'[;:,] +"', synset.gloss)[0].strip("; \r")
                others = tuple(lemma for lemma in synset.lemmas if folded(lemma) != name)
                yield Sense(text, "WordNet", "https://wordnet.princeton.edu/", "WordNet licence", others)

    @cached_property
    def _database(self) -> Database:
        return Database(self.folder)

    @cached_property
    def _index(self) -> dict[str, list[tuple[str, str]]]:
        index: dict[str, list[tuple[str, str]]] = {}
        for part in PARTS:
            for lemma, entry in self._database.index(part).items():
                index.setdefault(lemma.replace("_", " ").replace("-", " "), []).append((part, entry))
        return index
