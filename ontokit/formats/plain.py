"""Plain text: one name per line, perhaps as an outline, or a whole file as a document."""

import re
from collections.abc import Iterable
from itertools import dropwhile
from pathlib import Path

from ontokit.errors import OutputError
from ontokit.formats.dataset import PLAIN_LIST, ClassRow, Dataset, DocumentRow
from ontokit.formats.entries import IRI, Entry
from ontokit.formats.references import dataset_of
from ontokit.formats.text_files import Place, checked_name, indent_of, read_data, read_text, trimmed
from ontokit.formats.trees import arranged
from ontokit.progress import say

DOCUMENT_EXTENSIONS = (".txt", ".md", ".markdown")

_FRONT_MATTER = re.compile(r"---[ \t]*\n([\w-]+:.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_STATED_TITLE = re.compile(r"""^title:[ \t]*["']?(.+?)["']?[ \t]*$""", re.MULTILINE)
_HEADING = re.compile(r"\s*#{1,6}[ \t]+(.+)")
_NOT_IN_A_LINE = re.compile("[\0\n\r\ud800-\udfff]")


def read_names(path: Path, dataset: Dataset) -> None:
    """Add a list that a person keeps, which may be an outline or hold paths."""
    entries = [
        Entry(Place(path, f"line {number}"), {"name": name, "indent": indent_of(line)})
        for number, line in enumerate(read_data(path).split("\n"), 1)
        if (name := trimmed(line))
    ]
    # Exported taxonomies open with a comment. In a flat list it is a name, such as "# 2 fuel".
    has_headings = any(entry.fields["name"].startswith("## ") for entry in entries)
    tree = arranged(
        list(dropwhile(lambda e: e.fields["name"].startswith("# ") and not has_headings, entries))
    )
    is_tree = any(entry.above or entry.fields.get("parent id") for entry in tree)
    iris = [entry for entry in tree if IRI.fullmatch(entry.fields["name"])]
    if is_tree or 2 * len(iris) >= len(tree) > 0:
        dataset.extend(dataset_of(tree))
        return
    if iris:
        say(f"{iris[0].place}: looks like an IRI, but is read as a name like the other lines")
    for entry in entries:
        name = checked_name(entry.fields["name"], "name", entry.place)
        dataset.classes.append(ClassRow(name))
        dataset.places.setdefault(name, entry.place)
    dataset.layout.add(PLAIN_LIST)


def read_document(path: Path, dataset: Dataset, document_id: str) -> None:
    """Its title is the one that Markdown's front matter or first heading gives, else the file's name."""
    text, title = read_text(path), None
    if front := _FRONT_MATTER.match(text):
        text, title = text[front.end() :], _STATED_TITLE.search(front[1])
    title = title or _HEADING.match(text)
    if text := trimmed(text):
        dataset.documents.append(
            DocumentRow(text, title[1].strip(" \t#") if title else path.stem, document_id)
        )


def fits_a_line(name: str) -> bool:
    return bool(trimmed(name)) and not _NOT_IN_A_LINE.search(name)


def as_lines(names: Iterable[str], path: Path) -> bytes:
    names = list(names)
    for name in names:
        if not fits_a_line(name):
            raise OutputError(f"a line cannot hold the name {name!r}", "Write a .json file.", path=path)
    return "".join(f"{name}\n" for name in names).encode()
