"""Everything that a run can be told, as frozen records that check themselves. Importing this is cheap."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, get_args
from urllib.parse import urlsplit

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.settings.iris import IrisSettings

Effort = Literal["fast", "standard", "max"]
TaskName = Literal["text", "types", "taxonomy", "relations"]
Recipe = Literal["default", "iris"]

DEFAULT_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
SMALL_DEBERTA = "cross-encoder/nli-deberta-v3-xsmall"
LARGE_DEBERTA = "microsoft/deberta-v3-large"

WEB_SOURCES = ("wikipedia", "wiktionary", "mesh", "pubchem", "uniprot", "usgs", "noaa", "ads")
DEFINITION_SOURCES = ("graph", "file", "wordnet", *WEB_SOURCES, "llm")
SYNONYM_SOURCES = ("wordnet", "wiktionary", "mesh", "uniprot", "llm")
AUGMENTATION_RULES = ("units", "chemicals", "plural", "case", "hyphens", "companies", "numerals", "acronyms")

_LANGUAGE_TAG = re.compile(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*")
_IRI = re.compile(r'[A-Za-z][A-Za-z0-9+.-]*:[^\x00-\x20<>"{}|\\^`]+')
_SEEDS = range(2**31)


@dataclass(frozen=True)
class EnrichmentSettings:
    """Where definitions, synonyms and training variants come from. No source is asked unless it is named.

    A run raises `InputError` before any work if a source or rule is unknown or cannot be used.

    Args:
        sources: Where to seek definitions, in order. "graph" and "file" lead unless they are placed here.
        synonyms: Where to seek synonyms. All are asked.
        augment: The rules that make other spellings to train on. None leaves it to the recipe.
        service_timeout: Seconds to wait for a web service.
        variant_map: Your own pairs of spellings, as a file or a mapping.
        contact: Your email address or URL, which the web services are sent.
        wordnet: WordNet's folder. By default $WNSEARCHDIR, else Debian's.
        service_urls: A mirror's base URL for each source that should use one.

    >>> EnrichmentSettings(sources=["wordnet", "file"]).chain
    ('graph', 'wordnet', 'file')
    """

    sources: tuple[str, ...] = ()
    synonyms: tuple[str, ...] = ()
    augment: tuple[str, ...] | None = None
    service_timeout: float = 20.0
    # These describe the user or their machine, so they stay out of logs and provenance.
    variant_map: PathLike | Mapping[str, str] | None = field(default=None, repr=False)
    contact: str | None = field(default=None, repr=False)
    wordnet: PathLike | None = field(default=None, repr=False)
    service_urls: Mapping[str, str] = field(default_factory=dict, repr=False, hash=False)

    def __post_init__(self) -> None:
        _as_tuples(self, "sources", "synonyms", "augment")

    @property
    def chain(self) -> tuple[str, ...]:
        """The sources of definitions, in the order in which they are asked."""
        leading = (name for name in ("graph", "file") if name not in self.sources)
        return tuple(dict.fromkeys((*leading, *self.sources)))

    @property
    def asks_for_variants(self) -> bool:
        """Whether the default recipe trains on other spellings too."""
        return bool(self.augment or self.variant_map or self.synonyms)


@dataclass(frozen=True)
class LlmSettings:
    """Which LLMs to ask, where, and how much.

    A run raises `InputError` before any work if the URL, the key or a limit cannot be used.

    Args:
        models: The models' names. With none, no LLM is used, whatever the environment holds.
        reviewer: The model that settles disagreements. By default the first.
        base_url: An OpenAI-compatible endpoint. By default $OPENAI_BASE_URL, else OpenAI.
        key_variable: The environment variable that holds the key.
        domain: The field that the names belong to, such as "soil science".
        reasoning: Ask for a short reason before each answer.
        dry_run: Count requests and tokens, and send and write nothing.
        max_requests: The cap for the run, retries included.
        concurrency: Requests under way at once.
        batch_size: Questions in a request.
        max_tokens: The longest reply.
        token_field: What the endpoint calls that limit. By default max_completion_tokens at OpenAI, and
            max_tokens elsewhere.
        timeout: Seconds to wait for a reply.

    >>> LlmSettings(models="llama3.2", base_url="http://localhost:11434/v1").models
    ('llama3.2',)
    """

    models: tuple[str, ...] = ()
    reviewer: str | None = None
    # A URL can hold a password, so it stays out of logs and provenance.
    base_url: str | None = field(default=None, repr=False)
    key_variable: str | None = None
    domain: str = ""
    reasoning: bool = False
    dry_run: bool = False
    max_requests: int = 200
    concurrency: int = 4
    batch_size: int = 8
    max_tokens: int = 2048
    token_field: Literal["max_tokens", "max_completion_tokens"] | None = None
    timeout: float = 120.0

    def __post_init__(self) -> None:
        _as_tuples(self, "models")


@dataclass(frozen=True)
class Settings:
    """How `learn` works. Each field is also a keyword of `learn`.

    Args:
        effort: "fast" uses embeddings and a ranker, "standard" also a small DeBERTa, "max" a large one.
        recipe: "iris" replaces the default learner with the IRIS paper's.
        tasks: Any of "text", "types", "taxonomy" and "relations". By default inferred from the input.
        min_confidence: Assert links from this confidence, in place of the default rules.
        model: The DeBERTa checkpoint's name or folder. By default chosen by effort and recipe.
        embedder: A sentence-transformers model's name or folder.
        save_model: A folder in which to keep what was trained.
        load_model: Such a folder, to predict with instead of training.
        language: The tag of the labels to read and write.
        base_iri: What new IRIs start with. By default what the ontology's do.
        id_range: Where the numbers of new ids come from: "LOW-HIGH", or an owner in the *-idranges.owl
            beside the ontology.
        creator: An IRI, such as an ORCID's, to stamp on new entities.
        seed: The seed of every random choice.
        reasoner_timeout: Seconds after which the reasoner is ended and the result is called unchecked.
        enrichment: Where definitions, synonyms and training variants come from.
        llm: Which LLMs give a second opinion.
        iris: The IRIS recipe's hyperparameters.

    Raises:
        InputError: A value is out of range, or none of the choices.

    >>> Settings(effort="fast", tasks="taxonomy").tasks
    ('taxonomy',)
    >>> Settings(min_confidence=90)
    Traceback (most recent call last):
    ontokit.errors.InputError: --min-confidence is 90. Give a number from 0 to 1.
    """

    effort: Effort = "standard"
    recipe: Recipe = "default"
    tasks: tuple[TaskName, ...] = ()
    min_confidence: float | None = None
    model: str | None = None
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
    # These name a person, so they stay out of logs and provenance.
    id_range: str | None = field(default=None, repr=False)
    creator: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        _as_tuples(self, "tasks")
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
        """The DeBERTa checkpoint that these settings choose."""
        large = self.effort == "max" or self.recipe == "iris"
        return self.model or (LARGE_DEBERTA if large else SMALL_DEBERTA)


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def _as_tuples(settings: object, *names: str) -> None:
    """Let these fields be given as a list or as one name, which is not to be taken letter by letter."""
    for name in names:
        if (value := getattr(settings, name)) is not None:
            object.__setattr__(settings, name, (value,) if isinstance(value, str) else tuple(value))


def _require_among(option: str, value: str, allowed: tuple[str, ...]) -> None:
    if value not in allowed:
        raise InputError(f"{option} is {value!r}", f"Choose from {', '.join(allowed)}.")
