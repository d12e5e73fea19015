"""Everything that a run can be told. Importing this is cheap."""

from dataclasses import dataclass, field
from typing import Literal

from ontokit.files import PathLike
from ontokit.settings.enrichment import EnrichmentSettings
from ontokit.settings.iris import IrisSettings
from ontokit.settings.llm import LlmSettings

Effort = Literal["fast", "standard", "max"]
TaskName = Literal["text", "types", "taxonomy", "relations"]
Recipe = Literal["default", "iris"]

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
SMALL_DEBERTA = "cross-encoder/nli-deberta-v3-xsmall"
LARGE_DEBERTA = "microsoft/deberta-v3-large"


@dataclass(frozen=True)
class Settings:
    effort: Effort = "standard"
    recipe: Recipe = "default"
    tasks: tuple[TaskName, ...] = ()  # empty: inferred from the input
    min_confidence: float | None = None
    model: str | None = None  # the DeBERTa checkpoint; None: by effort and recipe
    embedder: str = DEFAULT_EMBEDDER
    save_model: PathLike | None = None
    load_model: PathLike | None = None
    language: str = "en"
    base_iri: str | None = None
    seed: int = 0
    reasoner_timeout: float = 120.0
    enrichment: EnrichmentSettings = field(default_factory=EnrichmentSettings)
    llm: LlmSettings = field(default_factory=LlmSettings)
    iris: IrisSettings = field(default_factory=IrisSettings)

    @property
    def checkpoint(self) -> str:
        large = self.effort == "max" or self.recipe == "iris"
        return self.model or (LARGE_DEBERTA if large else SMALL_DEBERTA)
