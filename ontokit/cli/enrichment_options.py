"""The options for definitions, synonyms and training variants."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any

import click

from ontokit.cli.options import stacked
from ontokit.settings import EnrichmentSettings
from ontokit.settings.enrichment import DEFINITION_SOURCES, RULES, SYNONYM_SOURCES


def _names(_context: object, _option: object, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for value in values for name in value.lower().replace(",", " ").split())


def _rules(context: object, option: object, values: tuple[str, ...]) -> tuple[str, ...] | None:
    names = _names(context, option, values)
    return {(): None, ("none",): (), ("all",): RULES}.get(names, names)


def _urls(_context: object, _option: object, values: tuple[str, ...]) -> dict[str, str]:
    return {name.strip().lower(): url.strip() for name, _, url in (value.partition("=") for value in values)}


def _list_option(flag: str, text: str, callback: Callable = _names) -> Callable:
    return click.option(flag, multiple=True, callback=callback, metavar="NAME,...", help=text)


_MINING = (
    _list_option(
        "--sources",
        f"Where to seek definitions, in order: {', '.join(DEFINITION_SOURCES)}."
        " Those after wordnet are sent your names.",
    ),
    _list_option("--synonyms", f"Where to seek synonyms: {', '.join(SYNONYM_SOURCES)}."),
    click.option(
        "--contact", envvar="ONTOKIT_CONTACT", metavar="EMAIL_OR_URL", help="Yours, sent to those services."
    ),
    click.option("--wordnet", metavar="DIR", help="WordNet's files. [default: /usr/share/wordnet]"),
    click.option(
        "--service-url",
        "service_urls",
        multiple=True,
        callback=_urls,
        metavar="SOURCE=URL",
        help="Ask a mirror instead. Repeatable.",
    ),
    click.option(
        "--service-timeout",
        type=click.FloatRange(0, min_open=True),
        default=EnrichmentSettings.service_timeout,
        show_default=True,
        help="Seconds to wait for a service.",
    ),
)
_AUGMENTATION = (
    _list_option("--augment", f"Train on other spellings too: all, none, or {', '.join(RULES)}.", _rules),
    click.option("--variant-map", metavar="FILE", help="Your own pairs of spellings that mean the same."),
)


mining_options = stacked(*_MINING)
options = stacked(*_MINING, *_AUGMENTATION)


def settings_from(values: dict[str, Any]) -> EnrichmentSettings:
    names = [field.name for field in fields(EnrichmentSettings) if field.name in values]
    return EnrichmentSettings(**{name: values.pop(name) for name in names})
