"""The options that turn an LLM on and bound its cost."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from ontokit.cli.options import stacked
from ontokit.settings import LlmSettings


def _option(flag: str, field: str, text: str, **more: Any) -> Callable:
    default = getattr(LlmSettings(), field)
    return click.option(flag, f"llm_{field}", default=default, show_default=bool(default), help=text, **more)


_COUNT = click.IntRange(1)
options = stacked(
    _option(
        "--llm",
        "models",
        "Send the doubtful questions to this LLM. Repeat it to have several answer apart.",
        multiple=True,
        metavar="MODEL",
    ),
    _option("--llm-reviewer", "reviewer", "Settles disagreements. [default: the first]", metavar="MODEL"),
    _option(
        "--llm-url",
        "base_url",
        "An OpenAI-compatible endpoint. [default: $OPENAI_BASE_URL, else OpenAI]",
        metavar="URL",
    ),
    _option(
        "--llm-key-variable",
        "key_variable",
        "The environment variable with the key. [default: OPENAI_API_KEY; none with --llm-url]",
        metavar="NAME",
    ),
    _option("--llm-domain", "domain", "The field of the names, such as 'soil science'.", metavar="TEXT"),
    _option("--llm-reasoning", "reasoning", "Ask for a short reason before each answer.", is_flag=True),
    _option("--llm-dry-run", "dry_run", "Count requests and tokens; send and write nothing.", is_flag=True),
    _option("--llm-max-requests", "max_requests", "Cap for the run, with retries.", type=click.IntRange(0)),
    _option("--llm-concurrency", "concurrency", "Requests under way at once.", type=_COUNT),
    _option("--llm-batch-size", "batch_size", "Questions per request.", type=_COUNT),
    _option("--llm-max-tokens", "max_tokens", "The longest reply.", type=_COUNT),
    _option(
        "--llm-token-field",
        "token_field",
        "What the endpoint calls that limit. [default: the latter for OpenAI, else the former]",
        type=click.Choice(["max_tokens", "max_completion_tokens"]),
    ),
    _option("--llm-timeout", "timeout", "Seconds per request.", type=click.FloatRange(0, min_open=True)),
)


def settings_from(values: dict[str, Any]) -> LlmSettings:
    return LlmSettings(**{field.name: values.pop(f"llm_{field.name}") for field in fields(LlmSettings)})
