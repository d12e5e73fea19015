"""Plain text: one name per line, or a whole file as a document."""

import re
from collections.abc import Iterable
from pathlib import Path

from ontokit.errors import OutputError
from ontokit.formats.rows import ClassRow, DocumentRow, Lists
from ontokit.formats.source import LONGEST_NAME, Place, checked_name, read_lines, read_text, trimmed

DOCUMENT_EXTENSIONS = (".txt", ".md", ".markdown")

_FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+:.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_STATED_TITLE = re.compile(r"""^title:[ \t]*["']?(.+?)["']?[ \t]*$""", re.MULTILINE)
_HEADING = re.compile(r"\s*#{1,6}[ \t]+(.+)")
_NOT_IN_A_LINE = re.compile("[\0\n\r\ud800-\udfff]")


def read_names(path: Path, lists: Lists) -> None:
    for number, line in read_lines(path):
        if len(line) > LONGEST_NAME:
            checked_name(line, "name", Place(path, f"line {number}"))
        lists.classes.append(ClassRow(line))


def read_document(path: Path, lists: Lists, document_id: str) -> None:
    """Its title is the one that Markdown's front matter or first heading gives, else the file's name."""
    text, title = read_text(path), None
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], _STATED_TITLE.search(front[1])
    title = title or _HEADING.match(text)
    if text := trimmed(text):
        lists.documents.append(DocumentRow(text, title[1].strip(" \t#") if title else path.stem, document_id))


def fits_a_line(name: str) -> bool:
    return bool(trimmed(name)) and not _NOT_IN_A_LINE.search(name)


def as_lines(names: Iterable[str], path: Path) -> bytes:
    names = list(names)
    for name in names:
        if not fits_a_line(name):
            raise OutputError(f"a line cannot hold the name {name!r}", "Write a .json file.", path=path)
    return "".join(f"{name}\n" for name in names).encode()
