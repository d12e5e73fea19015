"""Everything that a run can be told. Importing this is cheap."""

import math
import re
from dataclasses import dataclass, field
from typing import Literal, TypedDict, get_args

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.settings.enrichment import EnrichmentSettings
from ontokit.settings.iris import IrisSettings
from ontokit.settings.llm import LlmSettings
from ontokit.settings.tuples import as_tuples

Effort = Literal["fast", "standard", "max"]
TaskName = Literal["text", "types", "taxonomy", "relations"]
Recipe = Literal["default", "iris"]

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
SMALL_DEBERTA = "cross-encoder/nli-deberta-v3-xsmall"
LARGE_DEBERTA = "microsoft/deberta-v3-large"

_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*")
_IRI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|\\^`]+')
_SEEDS = range(2**31)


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
    # These name a person, so they stay out of logs and of the run's provenance.
    id_range: str | None = field(default=None, repr=False)  # an owner's name, or LOW-HIGH
    creator: str | None = field(default=None, repr=False)  # an IRI, stamped on new entities
    seed: int = 0
    reasoner_timeout: float = 120.0
    enrichment: EnrichmentSettings = field(default_factory=EnrichmentSettings)
    llm: LlmSettings = field(default_factory=LlmSettings)
    iris: IrisSettings = field(default_factory=IrisSettings)

    def __post_init__(self) -> None:
        as_tuples(self, "tasks")
        object.__setattr__(self, "tasks", tuple(dict.fromkeys(self.tasks or ())))
        for name, kind in (("enrichment", EnrichmentSettings), ("llm", LlmSettings), ("iris", IrisSettings)):
            if not isinstance(group := getattr(self, name), kind):
                raise InputError(f"{name} is a {type(group).__name__}", f"Give an ontokit.{kind.__name__}.")
        # A folder may come as a Path, but is recorded as text.
        object.__setattr__(self, "embedder", str(self.embedder))
        object.__setattr__(self, "model", self.model and str(self.model))
        _require_among("--effort", self.effort, get_args(Effort))
        _require_among("--recipe", self.recipe, get_args(Recipe))
        for task in self.tasks:
            _require_among("--task", task, get_args(TaskName))
        if self.min_confidence is not None and not 0 <= self.min_confidence <= 1:
            raise InputError(f"--min-confidence is {self.min_confidence}", "Give a number from 0 to 1.")
        if not 0 < self.reasoner_timeout < math.inf:
            raise InputError(f"--timeout is {self.reasoner_timeout}", "Give a number of seconds above 0.")
        if not isinstance(self.seed, int) or self.seed not in _SEEDS:
            raise InputError(f"--seed is {self.seed}", f"Give a whole number from 0 to {_SEEDS[-1]}.")
        if not _LANGUAGE_TAG.fullmatch(self.language):
            raise InputError(f"--language is {self.language!r}", "Give a language tag, such as en or pt-BR.")
        if self.id_range is not None and not (isinstance(self.id_range, str) and self.id_range.strip()):
            raise InputError(f"--id-range is {self.id_range!r}", "Give an owner's name, or LOW-HIGH.")
        if self.creator is not None and not _IRI.fullmatch(str(self.creator)):
            raise InputError(f"--creator is {self.creator!r}", "Give an IRI, such as your ORCID's address.")

    @property
    def checkpoint(self) -> str:
        large = self.effort == "max" or self.recipe == "iris"
        return self.model or (LARGE_DEBERTA if large else SMALL_DEBERTA)


class Options(TypedDict, total=False):
    """The fields of `Settings`, as keywords of `learn`."""

    effort: Effort
    recipe: Recipe
    tasks: tuple[TaskName, ...]
    min_confidence: float | None
    model: str | None
    embedder: str
    save_model: PathLike | None
    load_model: PathLike | None
    language: str
    base_iri: str | None
    id_range: str | None
    creator: str | None
    seed: int
    reasoner_timeout: float
    enrichment: EnrichmentSettings
    llm: LlmSettings
    iris: IrisSettings


def _require_among(option: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise InputError(f"{option} is {value!r}", f"Choose from {', '.join(allowed)}.")
