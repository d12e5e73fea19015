"""Options under headings, and the groups of them that fill the enrichment, LLM and IRIS settings."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

import click

from ontokit.settings import (
    AUGMENTATION_RULES,
    DEFINITION_SOURCES,
    SYNONYM_SOURCES,
    EnrichmentSettings,
    IrisSettings,
    LlmSettings,
)

Record = TypeVar("Record")


class Option(click.Option):
    heading = "Options"


class Command(click.Command):
    """Its help lists the options under their headings, in the order in which they were declared."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = defaultdict(list)
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (row := parameter.get_help_record(ctx)):
                sections[getattr(parameter, "heading", Option.heading)].append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


def option(*flags: str, text: str, **more: Any) -> Option:
    return Option(flags, help=text, **more)


def setting(record: type, *flags: str, text: str, prefix: str = "", **more: Any) -> Option:
    """An option whose default is that of the record's field, which the last of `flags` names."""
    name = flags[-1].removeprefix("--").replace("-", "_").removeprefix(prefix)
    default = getattr(record, name)
    return option(*flags, text=text, default=default, show_default=default not in ("", ()), **more)


def under(heading: str, *options: Option) -> list[Option]:
    for one in options:
        one.heading = heading
    return list(options)


def take(record: type[Record], values: dict[str, Any], prefix: str = "") -> Record:
    """Make a dataclass of the values that are its fields, and remove those from `values`."""
    names = [field.name for field in fields(record) if prefix + field.name in values]  # type: ignore[arg-type]
    return record(**{name: values.pop(prefix + name) for name in names})


def _names(_context: object, _option: object, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for value in values for name in value.lower().replace(",", " ").split())


def _rules(context: object, option: object, values: tuple[str, ...]) -> tuple[str, ...] | None:
    names = _names(context, option, values)
    return {(): None, ("none",): (), ("all",): AUGMENTATION_RULES}.get(names, names)


def _urls(_context: object, _option: object, values: tuple[str, ...]) -> dict[str, str]:
    return {name.strip().lower(): url.strip() for name, _, url in (value.partition("=") for value in values)}


def _listing(flag: str, text: str, callback: Callable = _names) -> Option:
    return option(flag, text=text, multiple=True, callback=callback, metavar="NAME,...")


def _llm(flag: str, text: str, field: str = "", **more: Any) -> Option:
    flags = (flag, f"llm_{field}") if field else (flag,)
    return setting(LlmSettings, *flags, text=text, prefix="llm_", **more)


def _iris(name: str, kind: Any, text: str) -> Option:
    return setting(IrisSettings, f"--iris-{name}", text=text, prefix="iris_", type=kind)


def _iris_switch(name: str, text: str) -> Option:
    return option(f"--iris-{name}/--no-iris-{name}", text=text, default=True, show_default=True)


_COUNT = click.IntRange(1)
_SECONDS = click.FloatRange(0, min_open=True)

MINING = under(
    "Definitions and synonyms",
    _listing(
        "--sources",
        f"Where to seek definitions, in order: {', '.join(DEFINITION_SOURCES)}."
        " Those after wordnet are sent your names.",
    ),
    _listing("--synonyms", f"Where to seek synonyms: {', '.join(SYNONYM_SOURCES)}."),
    option(
        "--contact", text="Yours, sent to those services.", envvar="ONTOKIT_CONTACT", metavar="EMAIL_OR_URL"
    ),
    option("--wordnet", text="WordNet's files.  [default: /usr/share/wordnet]", metavar="DIR"),
    option(
        "--service-url",
        "service_urls",
        text="Ask a mirror instead. Repeatable.",
        multiple=True,
        callback=_urls,
        metavar="SOURCE=URL",
    ),
    setting(EnrichmentSettings, "--service-timeout", text="Seconds to wait for a service.", type=_SECONDS),
)
AUGMENTATION = under(
    "Training on other spellings",
    _listing(
        "--augment", f"The rules that make them: all, none, or {', '.join(AUGMENTATION_RULES)}.", _rules
    ),
    option("--variant-map", text="Your own pairs of spellings that mean the same.", metavar="FILE"),
)
LLM = under(
    "Asking an LLM",
    _llm(
        "--llm",
        "Send the doubtful questions to this LLM. Repeat it to have several answer apart.",
        "models",
        multiple=True,
        metavar="MODEL",
    ),
    _llm("--llm-reviewer", "Settles disagreements.  [default: the first]", metavar="MODEL"),
    _llm(
        "--llm-url",
        "An OpenAI-compatible endpoint.  [default: $OPENAI_BASE_URL, else OpenAI]",
        "base_url",
        metavar="URL",
    ),
    _llm(
        "--llm-key-variable",
        "The environment variable with the key.  [default: OPENAI_API_KEY; none with --llm-url]",
        metavar="NAME",
    ),
    _llm("--llm-domain", "The field of the names, such as 'soil science'.", metavar="TEXT"),
    _llm("--llm-reasoning", "Ask for a short reason before each answer.", is_flag=True),
    _llm("--llm-dry-run", "Count requests and tokens; send and write nothing.", is_flag=True),
    _llm("--llm-max-requests", "Cap for the run, with retries.", type=click.IntRange(0)),
    _llm("--llm-concurrency", "Requests under way at once.", type=_COUNT),
    _llm("--llm-batch-size", "Questions per request.", type=_COUNT),
    _llm("--llm-max-tokens", "The longest reply.", type=_COUNT),
    _llm(
        "--llm-token-field",
        "What the endpoint calls that limit.  [default: the latter for OpenAI, else the former]",
        type=click.Choice(["max_tokens", "max_completion_tokens"]),
    ),
    _llm("--llm-timeout", "Seconds per request.", type=_SECONDS),
)
IRIS = under(
    "With --recipe iris",
    _iris_switch("augment", "Also train on other spellings of each term."),
    _iris_switch("definitions", "Put definitions after the names."),
    _iris_switch("filter", "Take negatives and candidates from each name's neighbours, not from all names."),
    _iris("epochs", int, "Passes over the examples."),
    _iris("batch-size", int, "Texts in a step."),
    _iris("learning-rate", float, "AdamW's highest rate; it falls linearly to zero."),
    _iris("weight-decay", float, "AdamW's weight decay."),
    _iris("warmup", float, "Share of the steps in which the rate rises."),
    _iris("max-length", int, "Tokens in a text.  [default: 512 with definitions, else 128]"),
    _iris("negatives", int, "Negatives per example.  [default: 9 for parents, 19 for relations]"),
    _iris("positive-weight", float, "A true link's weight in the loss.  [default: the number of negatives]"),
    _iris(
        "type-weights", click.Choice(["both", "positives"]), "Terms of the typing loss that rarity weighs."
    ),
    _iris("neighbours", int, "Neighbours of a name that the filter keeps."),
    _iris("dev-share", float, "Share of the examples held out to choose the threshold."),
    option(
        "--iris-threshold",
        "iris_thresholds",
        text="A threshold to try, instead of the paper's grid. Repeatable.",
        type=float,
        multiple=True,
    ),
    _iris(
        "checkpoints",
        click.Path(file_okay=False, path_type=Path),
        "Folder for resuming an interrupted run.  [default: in the cache]",
    ),
    _iris("checkpoint-seconds", float, "Time between checkpoints."),
)
