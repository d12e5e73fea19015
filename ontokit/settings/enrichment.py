"""Where definitions, synonyms and training variants come from."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ontokit.files import PathLike
from ontokit.settings.tuples import as_tuples

WEB_SOURCES = ("wikipedia", "wiktionary", "mesh", "pubchem", "uniprot", "usgs", "noaa", "ads")
DEFINITION_SOURCES = ("graph", "file", "wordnet", *WEB_SOURCES, "llm")
SYNONYM_SOURCES = ("wordnet", "wiktionary", "mesh", "uniprot", "llm")
RULES = ("units", "chemicals", "plural", "case", "hyphens", "companies", "numerals", "acronyms")


@dataclass(frozen=True)
class EnrichmentSettings:
    sources: tuple[str, ...] = ()  # of definitions, in order; "graph" and "file" lead unless placed here
    synonyms: tuple[str, ...] = ()  # their sources, all of which are asked
    augment: tuple[str, ...] | None = None  # rewriting rules; None: as the recipe sees fit
    service_timeout: float = 20.0
    # These describe the user or their machine, so they stay out of logs and provenance.
    variant_map: PathLike | Mapping[str, str] | None = field(default=None, repr=False)
    contact: str | None = field(default=None, repr=False)  # an email address or URL, for the User-Agent
    wordnet: PathLike | None = field(default=None, repr=False)  # None: $WNSEARCHDIR, else Debian's folder
    service_urls: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)

    def __post_init__(self) -> None:
        as_tuples(self, "sources", "synonyms", "augment")

    @property
    def chain(self) -> tuple[str, ...]:
        leading = (name for name in ("graph", "file") if name not in self.sources)
        return tuple(dict.fromkeys((*leading, *self.sources)))

    @property
    def asks_for_variants(self) -> bool:
        return bool(self.augment or self.variant_map or self.synonyms)
