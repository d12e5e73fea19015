"""One request to an OpenAI-compatible server: where it goes, with which key, and what came back."""

import json
import os
import re
import threading
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ontokit.errors import InputError
from ontokit.settings import LlmSettings, is_web_address

Json = dict[str, Any]

_OPENAI = "https://api.openai.com/v1"
_RETRIES = 2
_PLAIN_HEADERS = ("Accept", "Content-Type", "User-Agent")
# Servers that do not enforce the schema pass on a model's thinking and its code fence.
_WRAPPING = re.compile(r"\A\s*(?:<think>.*?</think>)?\s*(?:```(?:json)?)?|```\s*\Z", re.DOTALL)


@dataclass(frozen=True)
class Prompt:
    """What is asked, and the shape that its answer must have."""

    system: str
    user: str
    schema: Json

    def messages(self) -> list[dict[str, str]]:
        # Not every server shows the model the schema.
        system = f"{self.system}\nReply with JSON only, in this schema: {json.dumps(self.schema)}"
        return [
            {"role": role, "content": text.encode("utf-8", "replace").decode()}
            for role, text in (("system", system), ("user", self.user))
        ]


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


class NoAnswerError(Exception):
    def __init__(self, failure: Failure, *, cause: str = "", status: int = 0) -> None:
        self.failure, self.cause, self.status = failure, cause, status


class _Call(threading.local):
    """The request under way in this thread. The HTTP client shows it each attempt, retries included."""

    admit: Callable[[bool], bool]
    error: NoAnswerError | None  # why the last attempt failed, if it did

    def before_attempt(self, _request: object) -> None:
        import openai

        if not self.admit(self.error is not None):
            raise openai.OpenAIError("not admitted")
        self.error = NoAnswerError(Failure.OUTAGE, cause="no reply; check --llm-url and --llm-timeout")

    def after_attempt(self, response: Any) -> None:
        if response.is_error:
            self.error = _from_status(response.status_code)


class Endpoint:
    def __init__(self, settings: LlmSettings) -> None:
        self._settings = settings
        self.url, self._key = _url_and_key(settings)
        self._own_temperature: set[str] = set()  # the models that accept no other
        self._call = _Call()
        self._sdk: Any = None

    def connect(self) -> None:
        """Only once there is something to send, since the SDK is slow to import."""
        import openai

        hooks = {"request": [self._call.before_attempt], "response": [self._call.after_attempt]}
        self._sdk = self._sdk or openai.OpenAI(
            api_key=self._key,
            base_url=self.url,
            timeout=self._settings.timeout,
            max_retries=_RETRIES,
            http_client=openai.DefaultHttpxClient(event_hooks=hooks),
        )

    def send(self, model: str, prompt: Prompt, admit: Callable[[bool], bool]) -> bytes:
        """The reply's body. `admit` hears whether an attempt is a retry, and says if it may be sent."""
        import openai

        self._call.admit = admit
        try:
            if model not in self._own_temperature:
                try:
                    return self._post(model, prompt, temperature=0)
                except openai.APIStatusError as error:
                    # Reasoning models refuse a temperature, and not every proxy says that this is why.
                    if error.status_code not in (400, 422) and "temperature" not in error.message.lower():
                        raise
            body = self._post(model, prompt)
        except openai.OpenAIError:
            raise self._call.error or NoAnswerError(Failure.CAPPED) from None
        self._own_temperature.add(model)
        return body

    def _post(self, model: str, prompt: Prompt, **sampling: float) -> bytes:
        limit = self._settings.token_field or (
            "max_completion_tokens" if self.url == _OPENAI else "max_tokens"
        )
        schema = {"name": "reply", "strict": True, "schema": prompt.schema}
        self._call.error = None
        return self._sdk.chat.completions.with_raw_response.create(
            model=model,
            messages=prompt.messages(),
            response_format={"type": "json_schema", "json_schema": schema},
            extra_headers=self._headers(),
            **{limit: self._settings.max_tokens},
            **sampling,
        ).content

    def _headers(self) -> dict[str, Any]:
        """The SDK adds an organisation and headers from the environment, which no other endpoint may see."""
        import openai

        if self.url == _usual_url():
            return {}
        withheld = {name: openai.omit for name in self._sdk.default_headers if name not in _PLAIN_HEADERS}
        return withheld | {"Authorization": f"Bearer {self._key}"}


def reply_in(body: bytes, schema: Json, count_tokens: Callable[[int, int], None]) -> Json:
    import jsonschema

    try:
        completion = json.loads(body)
        tokens = completion.get("usage") or {}
        count_tokens(tokens.get("prompt_tokens") or 0, tokens.get("completion_tokens") or 0)
        choice = completion["choices"][0]
        if choice["message"].get("refusal") or choice.get("finish_reason") == "content_filter":
            raise NoAnswerError(Failure.REFUSED)
        if choice.get("finish_reason") == "length":
            raise NoAnswerError(Failure.TRUNCATED)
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
        raise NoAnswerError(Failure.MALFORMED) from None
    return reply


def _from_status(status: int) -> NoAnswerError:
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
    return NoAnswerError(failure, cause=f"HTTP {status}{remedy}", status=status)


def _usual_url() -> str:
    return (os.environ.get("OPENAI_BASE_URL") or _OPENAI).rstrip("/")


def _url_and_key(settings: LlmSettings) -> tuple[str, str]:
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
