"""Which LLMs to ask, where, and how much."""

from dataclasses import dataclass, field
from typing import Literal

from ontokit.settings.tuples import as_tuples


@dataclass(frozen=True)
class LlmSettings:
    models: tuple[str, ...] = ()  # empty: no LLM is used, whatever the environment holds
    reviewer: str | None = None  # settles disagreements between models; None: the first of them
    # A URL can hold a password, so it stays out of logs and provenance.
    base_url: str | None = field(default=None, repr=False)  # None: $OPENAI_BASE_URL, else OpenAI
    key_variable: str | None = None  # the environment variable that holds the key
    domain: str = ""  # the field that the names belong to
    reasoning: bool = False  # ask for a short reason before each answer
    dry_run: bool = False  # count requests and tokens, and send nothing
    max_requests: int = 200
    concurrency: int = 4
    batch_size: int = 8  # questions per request
    max_tokens: int = 2048  # per reply
    # None: max_completion_tokens for OpenAI itself, max_tokens elsewhere.
    token_field: Literal["max_tokens", "max_completion_tokens"] | None = None
    timeout: float = 120.0

    def __post_init__(self) -> None:
        as_tuples(self, "models")
