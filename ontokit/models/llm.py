"""The one client for OpenAI-compatible endpoints: capped, concurrent, cached, and never fatal."""

import json
import os
import re
import threading
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from ontokit.cache import DiskCache
from ontokit.errors import InputError
from ontokit.models.remote import ATTEMPTS, is_web_address, pause_after
from ontokit.progress import say, track
from ontokit.settings import LlmSettings

Json = dict[str, Any]

_OPENAI = "https://api.openai.com/v1"
_PLAIN_HEADERS = ("Accept", "Content-Type", "User-Agent")
_CHARACTERS_PER_TOKEN = 4
_FAILURES_OF_A_DEAD_MODEL = 3  # in a row
# Servers that do not enforce the schema pass on a model's thinking and its code fence.
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>)?\s*(?:```(?:json)?)?|```\s*\Z", re.DOTALL)


@dataclass(frozen=True)
class Prompt:
    system: str
    user: str
    schema: Json


def json_object(**properties: Json) -> Json:
    """An object's schema, in the form that strict mode demands."""
    required = list(properties)
    return {"type": "object", "properties": properties, "required": required, "additionalProperties": False}


class Failure(StrEnum):
    REFUSED = "refused"
    TRUNCATED = "truncated"
    MALFORMED = "malformed"
    RATE_LIMITED = "rate-limited"
    OUTAGE = "lost to an outage"
    REJECTED = "rejected by the server"
    CAPPED = "past the cap"


@dataclass
class LlmUsage:
    requests: int = 0  # sent, retries included; in a dry run, those that would be
    cached: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    discarded: int = 0  # answers that named nothing known
    failures: Counter[Failure] = field(default_factory=Counter)
    purposes: Counter[str] = field(default_factory=Counter)


class _NoAnswerError(Exception):
    def __init__(self, failure: Failure, *, cause: str = "", status: int = 0, retry_after: str = "") -> None:
        self.failure, self.cause, self.status, self.retry_after = failure, cause, status, retry_after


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
        self._url, self._key = _endpoint(settings)
        self._cache = DiskCache("llm")
        self._lock = threading.Lock()
        self._interrupted = threading.Event()
        self._admitted = 0
        self._waiting = 0  # admitted and not yet sent: retries may not use their share of the cap
        self._failures_in_a_row: Counter[str] = Counter()
        self._dead: dict[str, _NoAnswerError] = {}
        self._fixed_temperature: set[str] = set()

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
            length = sum(len(part["content"]) for prompt in fresh.values() for part in _messages(prompt))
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
        usage = self.usage
        purposes = ", ".join(f"{count:,} for {purpose}" for purpose, count in usage.purposes.items())
        requests = f"{usage.requests:,} request{'s' * (usage.requests != 1)}"
        requests += f" ({purposes})" if purposes else ""
        if self.settings.dry_run:
            most = usage.requests * self.settings.max_tokens
            lines = [
                f"LLM dry run, nothing sent: up to {requests}, {usage.cached:,} more in the cache; about "
                f"{usage.prompt_tokens:,} tokens in, at most {most:,} out"
            ]
        else:
            lines = [
                f"LLM {', '.join(self.settings.models)}: {requests}, {usage.cached:,} from the cache;"
                f" {usage.prompt_tokens:,} tokens in, {usage.reply_tokens:,} out"
            ]
        if usage.failures:
            counts = ", ".join(f"{count:,} {failure}" for failure, count in sorted(usage.failures.items()))
            lines.append(f"LLM requests without an answer, where the local one stands: {counts}")
        if usage.discarded:
            lines.append(f"LLM answers dropped for naming nothing known: {usage.discarded:,}")
        return lines + [f"LLM {model} was given up: {error.cause}" for model, error in self._dead.items()]

    def _cache_key(self, model: str, prompt: Prompt) -> str:
        return json.dumps([self._url, model, prompt.system, prompt.user, prompt.schema])

    def _ask_together(self, model: str, prompts: dict[str, Prompt], purpose: str) -> dict[str, Json | None]:
        self._waiting = len(prompts)
        self._interrupted.clear()
        sdk = self._sdk
        pool = ThreadPoolExecutor(self.settings.concurrency)
        try:
            replies = pool.map(lambda item: self._answer(sdk, model, *item), prompts.items())
            return dict(
                zip(prompts, track(replies, f"asking {model} for {purpose}", len(prompts)), strict=True)
            )
        finally:
            # After Ctrl-C nothing more may be spent.
            self._interrupted.set()
            pool.shutdown(wait=False, cancel_futures=True)

    def _answer(self, sdk: Any, model: str, key: str, prompt: Prompt) -> Json | None:
        try:
            reply = self._parsed(self._with_retries(sdk, model, prompt), prompt.schema)
        except _NoAnswerError as error:
            self._count_failure(model, error)
            return None
        self._cache.put(key, json.dumps(reply).encode())
        return reply

    def _with_retries(self, sdk: Any, model: str, prompt: Prompt) -> bytes:
        """The SDK's own retries are off, since the cap could not count them."""
        error = _NoAnswerError(Failure.CAPPED)
        for attempt in range(ATTEMPTS):
            with self._lock:
                self._waiting -= attempt == 0
                if model in self._dead:
                    raise _NoAnswerError(self._dead[model].failure)
                if self.usage.requests + (self._waiting if attempt else 0) >= self.settings.max_requests:
                    break
                self.usage.requests += 1
            try:
                return self._send(sdk, model, prompt)
            except _NoAnswerError as failed:
                error = failed
            pause = pause_after(attempt, error.retry_after)
            if error.failure is Failure.REJECTED or pause is None or self._interrupted.wait(pause):
                break
        raise error

    def _send(self, sdk: Any, model: str, prompt: Prompt) -> bytes:
        import openai

        limit = self.settings.token_field or (
            "max_completion_tokens" if self._url == _OPENAI else "max_tokens"
        )
        schema = {"name": "reply", "strict": True, "schema": prompt.schema}
        try:
            response = sdk.chat.completions.with_raw_response.create(
                model=model,
                messages=_messages(prompt),
                response_format={"type": "json_schema", "json_schema": schema},
                extra_headers=self._headers(sdk),
                **{limit: self.settings.max_tokens},
                **({} if model in self._fixed_temperature else {"temperature": 0}),
            )
        except openai.APIStatusError as error:
            if error.status_code == 400 and error.param == "temperature":
                # Reasoning models accept only their own.
                self._fixed_temperature.add(model)
                raise _NoAnswerError(Failure.OUTAGE, cause="HTTP 400", retry_after="0") from None
            raise _from_status(error.status_code, error.response.headers.get("Retry-After", "")) from None
        except openai.OpenAIError:
            raise _NoAnswerError(
                Failure.OUTAGE, cause="no reply; check --llm-url and --llm-timeout"
            ) from None
        self._failures_in_a_row[model] = 0
        return response.content

    def _headers(self, sdk: Any) -> dict[str, Any]:
        """The SDK adds an organisation and headers from the environment, which no other endpoint may see."""
        import openai

        if self._url == _usual_url():
            return {}
        withheld = {name: openai.omit for name in sdk.default_headers if name not in _PLAIN_HEADERS}
        return withheld | {"Authorization": f"Bearer {self._key}"}

    def _parsed(self, body: bytes, schema: Json) -> Json:
        import jsonschema

        try:
            completion = json.loads(body)
            tokens = completion.get("usage") or {}
            with self._lock:
                self.usage.prompt_tokens += tokens.get("prompt_tokens") or 0
                self.usage.reply_tokens += tokens.get("completion_tokens") or 0
            choice = completion["choices"][0]
            if choice["message"].get("refusal") or choice.get("finish_reason") == "content_filter":
                raise _NoAnswerError(Failure.REFUSED)
            if choice.get("finish_reason") == "length":
                raise _NoAnswerError(Failure.TRUNCATED)
            # As text, NaN and Infinity fail the schema.
            reply = json.loads(_WRAPPING.sub("", choice["message"]["content"]), parse_constant=str)
            jsonschema.Draft202012Validator(schema).validate(reply)
        except (
            ValueError,
            LookupError,
            TypeError,
            AttributeError,
            RecursionError,
            jsonschema.ValidationError,
        ):
            raise _NoAnswerError(Failure.MALFORMED) from None
        return reply

    def _count_failure(self, model: str, error: _NoAnswerError) -> None:
        with self._lock:
            self.usage.failures[error.failure] += 1
            if error.cause and model not in self._dead:
                self._failures_in_a_row[model] += 1
                is_hopeless = error.status in (401, 403, 404)
                if is_hopeless or self._failures_in_a_row[model] >= _FAILURES_OF_A_DEAD_MODEL:
                    self._dead[model] = error
                    say(f"Going on without the LLM {model}: {error.cause}")

    @cached_property
    def _sdk(self) -> Any:
        import openai

        return openai.OpenAI(
            api_key=self._key, base_url=self._url, timeout=self.settings.timeout, max_retries=0
        )


def _from_status(status: int, retry_after: str) -> _NoAnswerError:
    """The server's own words are left out, since they can quote the key."""
    failure = Failure.OUTAGE if status >= 500 or status in (408, 409) else Failure.REJECTED
    remedy = {
        400: "; it may lack JSON schemas, or need another --llm-token-field or a smaller --llm-batch-size",
        401: "; check the key and --llm-key-variable",
        403: "; check the key and --llm-key-variable",
        404: "; check the model's name and --llm-url",
        429: "; check your quota, or lower --llm-concurrency",
    }.get(status, "")
    failure = Failure.RATE_LIMITED if status == 429 else failure
    return _NoAnswerError(failure, cause=f"HTTP {status}{remedy}", status=status, retry_after=retry_after)


def _messages(prompt: Prompt) -> list[dict[str, str]]:
    # Not every server shows the model the schema.
    system = f"{prompt.system}\nReply with JSON only, in this schema: {json.dumps(prompt.schema)}"
    return [
        {"role": role, "content": text.encode("utf-8", "replace").decode()}
        for role, text in (("system", system), ("user", prompt.user))
    ]


def _check(settings: LlmSettings) -> None:
    if not settings.models or not all(map(str.strip, settings.models)):
        raise InputError("the LLM has no usable name", "Give one with --llm MODEL.")
    if min(settings.concurrency, settings.batch_size, settings.max_tokens, settings.max_requests + 1) < 1:
        raise InputError("an LLM limit is too low", "The cap starts at 0, and the other limits at 1.")


def _usual_url() -> str:
    return (os.environ.get("OPENAI_BASE_URL") or _OPENAI).rstrip("/")


def _endpoint(settings: LlmSettings) -> tuple[str, str]:
    """The URL and the key. OPENAI_API_KEY goes only to the endpoint that the environment pairs it with."""
    usual = _usual_url()
    url = (settings.base_url or usual).rstrip("/")
    if not is_web_address(url):
        raise InputError("the LLM's URL is no web address", "Give --llm-url as in http://localhost:11434/v1.")
    variable = settings.key_variable or ("OPENAI_API_KEY" if url == usual else "")
    key = os.environ.get(variable, "").strip()
    is_needed = (settings.key_variable or url == _OPENAI) and not settings.dry_run
    if (is_needed and not key) or not (key.isascii() and key.isprintable()):
        # The option's value is not repeated: it could be the key itself, given by mistake.
        where = "the variable that --llm-key-variable names" if settings.key_variable else variable
        raise InputError(f"{where} holds no usable key", "Set it, or give a local server with --llm-url.")
    return url, key or "none"
