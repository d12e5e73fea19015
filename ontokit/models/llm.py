"""The one client for LLMs. It asks many prompts at once: capped, cached, retried, and never fatal."""

import json
import threading
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial

from ontokit.cache import DiskCache
from ontokit.errors import InputError
from ontokit.models.openai_endpoint import (
    Endpoint,
    Failure,
    Json,
    NoAnswerError,
    Prompt,
    json_object,
    reply_in,
)
from ontokit.progress import say, track
from ontokit.settings import LlmSettings

__all__ = ["Failure", "Json", "LlmClient", "LlmUsage", "Prompt", "json_object", "open_llm"]

_CHARACTERS_PER_TOKEN = 4
_FAILURES_OF_A_DEAD_MODEL = 3  # in a row


@dataclass
class LlmUsage:
    """What a run spent on an LLM, and what it did not get."""

    requests: int = 0  # sent, retries included; in a dry run, those that would be
    cached: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    discarded: int = 0  # answers that named nothing known
    failures: Counter[Failure] = field(default_factory=Counter)
    purposes: Counter[str] = field(default_factory=Counter)

    def summary(self, settings: LlmSettings) -> list[str]:
        purposes = ", ".join(f"{count:,} for {purpose}" for purpose, count in self.purposes.items())
        requests = f"{self.requests:,} request{'s' * (self.requests != 1)}"
        requests += f" ({purposes})" if purposes else ""
        if settings.dry_run:
            most = self.requests * settings.max_tokens
            lines = [
                f"LLM dry run, nothing sent: up to {requests}, {self.cached:,} more in the cache; about "
                f"{self.prompt_tokens:,} tokens in, at most {most:,} out"
            ]
        else:
            lines = [
                f"LLM {', '.join(settings.models)}: {requests}, {self.cached:,} from the cache;"
                f" {self.prompt_tokens:,} tokens in, {self.reply_tokens:,} out"
            ]
        if self.failures:
            counts = ", ".join(f"{count:,} {failure}" for failure, count in sorted(self.failures.items()))
            lines.append(f"LLM requests without an answer, where the local one stands: {counts}")
        if self.discarded:
            lines.append(f"LLM answers dropped for naming nothing known: {self.discarded:,}")
        return lines


def open_llm(settings: LlmSettings) -> "LlmClient | None":
    """The run's client, if the user named a model. A key in the environment turns nothing on."""
    if settings.models:
        return LlmClient(settings)
    if settings.dry_run or settings.reviewer or settings.base_url:
        raise InputError("LLM options are given, but no LLM", "Name one with --llm MODEL.")
    return None


class LlmClient:
    def __init__(self, settings: LlmSettings) -> None:
        _check(settings)
        self.settings = settings
        self.usage = LlmUsage()
        self._endpoint = Endpoint(settings)
        self._cache = DiskCache("llm")
        self._lock = threading.Lock()
        self._interrupted = threading.Event()
        self._admitted = 0
        self._waiting = 0  # admitted and not yet sent: retries may not use their share of the cap
        self._failures_in_a_row: Counter[str] = Counter()
        self._dead: dict[str, NoAnswerError] = {}

    @property
    def requests_left(self) -> int:
        """Cached replies count too, so that a rerun stops where the first run did and gives its result."""
        return self.settings.max_requests - self._admitted

    def ask(self, prompts: Sequence[Prompt], purpose: str, model: str | None = None) -> list[Json | None]:
        """One reply per prompt that fits its schema, or None, which has been counted."""
        model = model or self.settings.models[0]
        keys = [self._cache_key(model, prompt) for prompt in prompts]
        distinct = dict(zip(keys, prompts, strict=True))
        admitted = list(distinct)[: self.requests_left]
        self._admitted += len(admitted)
        self.forgo(len(distinct) - len(admitted))
        replies = {key: json.loads(stored) for key, stored in self._cache.get_many(admitted).items()}
        self.usage.cached += len(replies)
        fresh = {key: distinct[key] for key in admitted if key not in replies}
        self.usage.purposes += Counter({purpose: len(fresh)})
        if self.settings.dry_run:
            self.usage.requests += len(fresh)
            length = sum(len(part["content"]) for prompt in fresh.values() for part in prompt.messages())
            self.usage.prompt_tokens += length // _CHARACTERS_PER_TOKEN
            return [None] * len(prompts)
        if fresh:
            replies |= self._ask_together(model, fresh, purpose)
        return [replies.get(key) for key in keys]

    def forgo(self, requests: int) -> None:
        """Count requests that the cap leaves no room for."""
        self.usage.failures += Counter({Failure.CAPPED: requests})

    def discard(self, count: int = 1) -> None:
        self.usage.discarded += count

    def summary(self) -> list[str]:
        given_up = [f"LLM {model} was given up: {error.cause}" for model, error in self._dead.items()]
        return self.usage.summary(self.settings) + given_up

    def _cache_key(self, model: str, prompt: Prompt) -> str:
        return json.dumps([self._endpoint.url, model, prompt.system, prompt.user, prompt.schema])

    def _ask_together(self, model: str, prompts: dict[str, Prompt], purpose: str) -> dict[str, Json | None]:
        self._waiting = len(prompts)
        self._interrupted.clear()
        self._endpoint.connect()
        pool = ThreadPoolExecutor(self.settings.concurrency)
        try:
            replies = pool.map(lambda item: self._answer(model, *item), prompts.items())
            return dict(
                zip(prompts, track(replies, f"asking {model} for {purpose}", len(prompts)), strict=True)
            )
        finally:
            # After Ctrl-C nothing more may be spent.
            self._interrupted.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _answer(self, model: str, key: str, prompt: Prompt) -> Json | None:
        with self._lock:
            self._waiting -= 1
        try:
            if model in self._dead:
                raise NoAnswerError(self._dead[model].failure)
            body = self._endpoint.send(model, prompt, partial(self._admit, model))
            self._failures_in_a_row[model] = 0
            reply = reply_in(body, prompt.schema, self._count_tokens)
        except NoAnswerError as error:
            self._count_failure(model, error)
            return None
        self._cache.put(key, json.dumps(reply).encode())
        return reply

    def _admit(self, model: str, is_retry: bool) -> bool:
        with self._lock:
            has_room = self.usage.requests + (self._waiting if is_retry else 0) < self.settings.max_requests
            is_admitted = (
                has_room and not self._interrupted.is_set() and not (is_retry and model in self._dead)
            )
            self.usage.requests += is_admitted
        return is_admitted

    def _count_tokens(self, prompt: int, reply: int) -> None:
        with self._lock:
            self.usage.prompt_tokens += prompt
            self.usage.reply_tokens += reply

    def _count_failure(self, model: str, error: NoAnswerError) -> None:
        with self._lock:
            self.usage.failures[error.failure] += 1
            if error.cause and model not in self._dead:
                self._failures_in_a_row[model] += 1
                is_hopeless = error.status in (401, 403, 404)
                if is_hopeless or self._failures_in_a_row[model] >= _FAILURES_OF_A_DEAD_MODEL:
                    self._dead[model] = error
                    say(f"Going on without the LLM {model}: {error.cause}")


def _check(settings: LlmSettings) -> None:
    if not settings.models or not all(map(str.strip, settings.models)):
        raise InputError("the LLM has no usable name", "Give one with --llm MODEL.")
    if min(settings.concurrency, settings.batch_size, settings.max_tokens, settings.max_requests + 1) < 1:
        raise InputError("an LLM limit is too low", "The cap starts at 0, and the other limits at 1.")
