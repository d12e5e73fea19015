"""The sources by name, and whether the settings let them work."""

from collections.abc import Collection, Iterable, Sequence

from ontokit.enrichment.senses import Source
from ontokit.enrichment.sources import ads
from ontokit.enrichment.sources.llm import LlmWriter
from ontokit.enrichment.sources.mesh import Mesh
from ontokit.enrichment.sources.noaa import Noaa
from ontokit.enrichment.sources.pubchem import PubChem
from ontokit.enrichment.sources.uniprot import UniProt
from ontokit.enrichment.sources.usgs import Usgs
from ontokit.enrichment.sources.web import WebSource
from ontokit.enrichment.sources.wikipedia import Wikipedia
from ontokit.enrichment.sources.wiktionary import Wiktionary, WiktionarySynonyms
from ontokit.enrichment.sources.wordnet import WordNet
from ontokit.enrichment.variant_map import read_variant_map
from ontokit.errors import InputError
from ontokit.models.llm import LlmClient
from ontokit.models.remote import is_web_address
from ontokit.settings import AUGMENTATION_RULES, DEFINITION_SOURCES, SYNONYM_SOURCES, WEB_SOURCES, Settings

_SERVICES: dict[str, type[WebSource]] = {
    service.name: service for service in (Wikipedia, Wiktionary, Mesh, PubChem, UniProt, Usgs, Noaa, ads.Ads)
}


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
            return WordNet(self.settings.enrichment)
        service = WiktionarySynonyms if (name, wanted) == ("wiktionary", "synonyms") else _SERVICES[name]
        return service(self.settings.enrichment, self._dead, cache_only=self.settings.llm.dry_run)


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
        WordNet(own)
    if "ads" in asked and not _fits_a_header(ads.token()):
        raise InputError("ADS needs your token", f"Put it in the environment variable {ads.TOKEN_VARIABLE}.")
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
