"""The sources of definitions and synonyms by name, and whether the settings let them work."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from ontokit.enrichment.definitions import Sense, Senses, Source
from ontokit.enrichment.sources.llm import LlmWriter
from ontokit.enrichment.sources.wordnet import WordNetGlosses
from ontokit.errors import InputError
from ontokit.formats.option_files import read_variant_map
from ontokit.models.llm import LlmClient
from ontokit.ontology.names import folded
from ontokit.settings import (
    AUGMENTATION_RULES,
    DEFINITION_SOURCES,
    SYNONYM_SOURCES,
    WEB_SOURCES,
    Settings,
    is_web_address,
)


class Catalogue:
    """Opens a source once, so that definitions and synonyms share what it has read and whether it is dead."""

    def __init__(self, settings: Settings, names: Sequence[str], llm: LlmClient | None) -> None:
        self.settings, self.names, self.llm = settings, names, llm
        self._opened: dict[tuple[str, str], Source] = {}
        self._dead: set[str] = set()

    def open(self, name: str, wanted: str) -> Source:
        """`wanted` is "definition" or "synonyms"."""
        key = (name, wanted if name in ("wiktionary", "llm") else "")
        if key not in self._opened:
            self._opened[key] = self._new(name, wanted)
        return self._opened[key]

    @property
    def notes(self) -> list[str]:
        return [note for source in self._opened.values() for note in source.notes]

    def _new(self, name: str, wanted: str) -> Source:
        if name == "llm" and self.llm:
            return LlmWriter(self.llm, wanted, self.names, self.settings.language)
        if name == "wordnet":
            return WordNetGlosses(self.settings.enrichment)
        service = _web_service(name, wanted)
        return service(self.settings.enrichment, self._dead, cache_only=self.settings.llm.dry_run)


def _web_service(name: str, wanted: str) -> Any:
    """Imported only now, since most runs use none."""
    from ontokit.enrichment.sources.earth_and_space import Ads, Noaa, Usgs
    from ontokit.enrichment.sources.life_science import Mesh, PubChem, UniProt
    from ontokit.enrichment.sources.wikimedia import Wikipedia, Wiktionary, WiktionarySynonyms

    wiktionary = WiktionarySynonyms if wanted == "synonyms" else Wiktionary
    services = (Wikipedia, wiktionary, Mesh, PubChem, UniProt, Usgs, Noaa, Ads)
    return next(service for service in services if service.name == name)


def check_settings(settings: Settings, llm: LlmClient | None = None) -> None:
    """Refuse now what would otherwise fail after long work."""
    own = settings.enrichment
    _require_known(own.sources, DEFINITION_SOURCES, "--sources")
    _require_known(own.synonyms, SYNONYM_SOURCES, "--synonyms")
    _require_known(own.augment or (), AUGMENTATION_RULES, "--augment")
    read_variant_map(own.variant_map)
    asked = {*own.sources, *own.synonyms}
    if "llm" in asked and not llm:
        raise InputError("llm is among the sources, but no LLM is named", "Add --llm MODEL.")
    if asked & {"wordnet", *WEB_SOURCES} and settings.language.lower().split("-")[0] != "en":
        raise InputError(
            f"WordNet and the web sources know English names only, and the language is {settings.language}",
            "Use --definitions or the llm source.",
        )
    if "wordnet" in asked:
        WordNetGlosses(own)
    if "ads" in asked and not _fits_a_header(_web_service("ads", "definition").token()):
        raise InputError("ADS needs your token", "Put it in the environment variable ADS_API_TOKEN.")
    if own.contact and asked & set(WEB_SOURCES) and not _is_contact(own.contact.strip()):
        raise InputError("the contact is no email address or URL in ASCII", "Give one with --contact.")
    if not all(name in WEB_SOURCES and is_web_address(url) for name, url in own.service_urls.items()):
        raise InputError(
            "--service-url is not SOURCE=URL with a web address", f"The sources are {', '.join(WEB_SOURCES)}."
        )


def _require_known(names: Iterable[str], known: Collection[str], option: str) -> None:
    for name in names:
        if name not in known:
            raise InputError(f"{option} knows no {name!r}", f"Choose among {', '.join(known)}.")


def _fits_a_header(text: str) -> bool:
    return bool(text) and text.isascii() and text.isprintable()


def _is_contact(text: str) -> bool:
    return _fits_a_header(text) and ("@" in text or is_web_address(text))


class GivenDefinitions:
    """A name takes the entry that spells it, or else the only one that differs in case or spacing alone."""

    def __init__(self, definitions: Mapping[str, str], names: Sequence[str]) -> None:
        self.notes: list[str] = []
        self._texts = {name: definitions[name] for name in names if name in definitions}
        loose = defaultdict(set)
        for key, text in definitions.items():
            if text.strip():
                loose[folded(key)].add(text)
        for name in names if loose else ():
            if len(texts := loose.get(folded(name), ())) == 1:
                self._texts.setdefault(name, *texts)
        if definitions and not self._texts:
            self.notes.append("None of the given definitions fits a name; are the names in the first column?")

    def senses(self, names: Sequence[str]) -> Senses:
        return {
            name: [Sense(self._texts[name], "given definitions", language=None)]
            for name in names
            if name in self._texts
        }
