"""Text and JSON from a user's file, within the limits that docs/inputs.md states."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import webencodings

from ontokit.errors import InputError
from ontokit.files import PathLike

LARGEST_FILE = 256 * 2**20
LONGEST_NAME = 10_000

_AS_UTF_8 = 'Save it as UTF-8. For a table in Excel, that is "CSV UTF-8" or .xlsx, not plain "CSV".'
_JSON_OPENING = re.compile(r'\s*+(?:(?:\[\s*+)?\{\s*+"[^"\n]*+"\s*+:|\[\s*+"[^"\n]*+"\s*+,)')
_ACCENTED = re.compile(".[\u0300-\u036f\u3099\u309a]+")
_BETWEEN_VALUES = re.compile(r"[\s\ufeff]*")


class NotTextError(InputError):
    """A file that cannot be read as text."""


class Place(NamedTuple):
    """Where in which file something was read."""

    path: PathLike
    spot: str = ""

    def error(self, problem: str, remedy: str) -> InputError:
        return InputError(problem, remedy, path=self.path, place=self.spot)

    def __str__(self) -> str:
        return f"{self.path}, {self.spot}" if self.spot else str(self.path)

    def within(self, spot: str) -> "Place":
        return Place(self.path, f"{self.spot}, {spot}" if self.spot else spot)


def read_bytes(path: PathLike, count: int | None = None) -> bytes:
    """The first `count` bytes, or the whole of a file that is within the size limit."""
    try:
        if count is None:
            require_size(Path(path).stat().st_size, path)
        with Path(path).open("rb") as stream:
            return stream.read(count or LARGEST_FILE)
    except OSError as error:
        remedy = "Check the path, and that it is a file that you may read."
        if re.match(r"https?:/", str(path)):
            remedy = "ontokit fetches nothing: download the file, and give its path."
        raise InputError(f"cannot be read: {error.strerror}", remedy, path=path) from error


def require_size(size: int, path: PathLike) -> None:
    if size > LARGEST_FILE:
        problem = f"holds {size:,} bytes, past the limit of {LARGEST_FILE // 2**20} MiB"
        raise InputError(problem, "Split it into several files.", path=path)


def read_text(path: PathLike, errors: str = "strict") -> str:
    """The file's text, with every kind of line end as a newline."""
    text = decoded(read_bytes(path), path, errors)
    if "\0" in text:
        raise NotTextError("is not UTF-8 text: it has zero bytes", _AS_UTF_8, path=path)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def decoded(data: bytes, path: PathLike, errors: str = "strict") -> str:
    """UTF-8, or the encoding that a byte order mark names."""
    try:
        return webencodings.decode(data, "utf-8", errors)[0]
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding).count("\n") + 1
        problem = f"is not {error.encoding.upper()} text"
        raise NotTextError(problem, _AS_UTF_8, path=path, place=f"line {line}") from error


def opening(path: PathLike) -> str:
    """Enough of the file's text to tell its format."""
    return decoded(read_bytes(path, 4096), path, "replace")


def read_data(path: PathLike, errors: str = "strict") -> str:
    """The text of a list, a table or JSON, in which a Markdown code fence would pass for a name."""
    text = read_text(path, errors)
    if re.match(r"\s*```\w*\n", text):
        raise InputError("opens with a code fence", "Remove the lines that start with ```.", path=path)
    return text


def read_lines(path: PathLike) -> Iterator[tuple[int, str]]:
    """The lines that hold something, trimmed, each with its number."""
    # Not `splitlines`: a form feed or a line separator may be part of a name.
    for number, line in enumerate(read_data(path).split("\n"), 1):
        if line := trimmed(line):
            yield number, line


def trimmed(text: str) -> str:
    """Without the spaces, visible or not, that typing and pasting leave around a value."""
    return text.strip(" \t\n\r\xa0\u2002\u2003\u2009\u200b\u202f\u3000\ufeff")


def indent_of(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(4))


def as_typed(text: str) -> str:
    """Undo what pasting does unseen, so that one name does not become two. The ohm sign stays an ohm sign."""
    if not text.isascii():
        text = _ACCENTED.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)
    return trimmed(text).replace("\xa0", " ")


def is_json(path: PathLike) -> bool:
    """By content where that is beyond doubt, since a name may start with a bracket; else by extension."""
    opens_as_json = _JSON_OPENING.match(opening(path))
    return bool(opens_as_json) or Path(path).suffix.lower() in (".json", ".jsonl", ".ndjson")


def read_json_values(path: PathLike) -> list[tuple[int, Any]]:
    """Each top-level value with the line it starts on: one for JSON, many for JSON Lines."""
    text = read_data(path)
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeated_keys, strict=False)
    values, line, counted, position = [], 1, 0, 0
    while (position := _BETWEEN_VALUES.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise Place(path, f"line {error.lineno}, column {error.colno}").error(
                f"is not valid JSON: {error.msg.removesuffix(' at')}",
                "Mend it there: JSON needs double quotes, and allows no comments and no trailing commas.",
            ) from error
        except RecursionError:
            remedy = "No list nests more than four levels deep; see docs/inputs.md."
            raise Place(path, f"line {line}").error("is nested past the limit", remedy) from None
        except ValueError as error:
            raise Place(path, f"from line {line}").error(str(error), "Mend it.") from error
        values.append((line, value))
    if not values:
        raise empty(path)
    return values


def read_json(path: PathLike) -> Any:
    """One JSON value; JSON Lines come as a list."""
    values = [value for _, value in read_json_values(path)]
    return values[0] if len(values) == 1 else values


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        counts = Counter(key for key, _ in pairs)
        for key, value in pairs:
            if counts[key] > 1 and value != found[key]:
                raise ValueError(f"an object has the key {key!r} twice, with different values")
    return found


def empty(path: PathLike) -> InputError:
    return InputError("is empty", "Give a file that holds at least one name, row or document.", path=path)


def checked_name(value: object, what: str, place: Place) -> str:
    """`value` as a name, exactly as it is spelled."""
    if isinstance(value, str) and len(value) <= LONGEST_NAME and trimmed(value):
        return value
    if isinstance(value, int | float) and not isinstance(value, bool) and value == value:
        return str(value)
    if value is None or (isinstance(value, str) and not trimmed(value)):
        raise place.error(f"has no {what!r}", "Fill it in, or remove the row.")
    if not isinstance(value, str):
        raise place.error(f"{what!r} is {str(value)[:60]}, not a name", "Write it as text, in quotes.")
    problem = f"has a name of {len(value):,} characters, past the limit of {LONGEST_NAME:,}"
    raise place.error(problem, "Give one name per line or cell; for prose, use --task text.")
