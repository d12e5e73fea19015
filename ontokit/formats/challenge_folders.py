"""Folders: a challenge's train/ and test/, a folder of its lists, or a folder of documents."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ontokit.errors import InputError, OutputError
from ontokit.formats.dataset import Dataset, TermRow
from ontokit.formats.entries import add_row
from ontokit.formats.json_rows import read_json_rows
from ontokit.formats.option_files import read_relations
from ontokit.formats.plain import DOCUMENT_EXTENSIONS, read_document
from ontokit.formats.table_rows import read_table
from ontokit.formats.tables import EXTENSIONS as TABLE_EXTENSIONS
from ontokit.formats.text_files import Place, read_lines
from ontokit.ontology.names import Kind
from ontokit.progress import say

HALVES = ("test", "train")
LIST_ROLES = ("types", "relations", "terms")

# The challenge's own names, for rows that did not come from a folder.
_FILE_NAMES = {
    "terms": "terms.txt",
    "types": "types.txt",
    "relation_names": "relations.txt",
    "typings": "term_typing.json",
    "taxonomy": "pairs.json",
    "relations": "re_pairs.json",
    "documents": "documents.jsonl",
}
_STORED_FILE = re.compile(r"(\w+) in ((?:test/|train/)?)([\w][\w .-]*)")


def list_role(path: Path) -> str | None:
    """What the name of a .txt file in a challenge folder says that it lists."""
    return next((role for role in LIST_ROLES if path.name.lower().endswith(f"{role}.txt")), None)


def read_folder(folder: Path, lists: Dataset, as_documents: bool) -> None:
    entries = _entries(folder)
    halves = {path.name.lower(): path for path in entries if path.name.lower() in HALVES and path.is_dir()}
    if any(_is_list(path) for half in halves.values() for path in _entries(half)):
        for name, half in sorted(halves.items()):
            _read_lists(half, lists.training() if name == "train" else lists, f"{name}/", lists.layout)
    elif _holds_lists(entries) and not (as_documents and all(map(_is_document, entries))):
        _read_lists(folder, lists, "", lists.layout)
    else:
        _read_documents(folder, lists)


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "~$", "__MACOSX")))
    except OSError as error:
        raise InputError(
            f"cannot be read: {error.strerror}", "Check its permissions.", path=folder
        ) from error


def _is_document(path: Path) -> bool:
    return path.suffix.lower() in DOCUMENT_EXTENSIONS


def _is_list(path: Path) -> bool:
    return bool(list_role(path)) or path.suffix.lower() in (".json", ".jsonl", *TABLE_EXTENSIONS)


def _holds_lists(entries: list[Path]) -> bool:
    prose = [path for path in entries if _is_document(path) and not _is_list(path) and not _is_readme(path)]
    return any(map(_is_list, entries)) and not prose


def _is_readme(path: Path) -> bool:
    return path.stem.lower() in ("readme", "license", "licence")


def _read_lists(folder: Path, half: Dataset, prefix: str, layout: set[str]) -> None:
    for path in _entries(folder):
        # terms2docs.json only says where the terms occur, which the documents say too.
        if _is_readme(path) or path.name.lower() == "terms2docs.json":
            continue
        if not _is_list(path):
            if not prefix or path.suffix.lower() != ".txt":
                say(f"{path}: skipped, as it is not a list")
                continue
            remedy = "Name it *types.txt, *relations.txt or terms.txt, save it as rows, or move it away."
            raise InputError("has no role in a challenge folder", remedy, path=path)
        part, role = Dataset(), list_role(path)
        if role == "relations":
            read_relations(path, part)
        elif role:
            for number, line in read_lines(path):  # exactly, as they are to come back in the answers
                add_row(part, {"term" if role == "terms" else "name": line}, Place(path, f"line {number}"))
        elif path.suffix.lower() in TABLE_EXTENSIONS:
            read_table(path, part)
        else:
            read_json_rows(path, part)
        kinds = [{"relations": "relation_names"}.get(role, role)] if role else list(_split(part))
        if len(kinds) == 1 and path.suffix.lower() == Path(_FILE_NAMES[kinds[0]]).suffix:
            layout.add(f"{kinds[0]} in {prefix}{path.name}")
        half.extend(part)


def _read_documents(folder: Path, lists: Dataset) -> None:
    found, skipped, waiting = [], 0, [folder]
    while waiting:
        for path in _entries(waiting.pop()):
            if path.is_dir():
                waiting += [] if path.is_symlink() else [path]
            elif _is_document(path):
                found.append(path)
            else:
                skipped += 1
    before = len(lists.documents)
    for path in sorted(found):
        read_document(path, lists, path.relative_to(folder).as_posix())
    if len(lists.documents) == before:
        raise InputError(
            "holds no .txt or .md file with text in it, and no train/ or test/ folder of lists",
            "Save documents of other kinds as plain text first.",
            path=folder,
        )
    if skipped:
        say(f"{folder}: skipped {skipped} files that are not .txt or .md")


def _split(lists: Dataset) -> dict[str, Dataset]:
    """The rows by the kind of file that holds them."""
    blank = replace(lists, terms=[], classes=[], links=[], documents=[], relation_names=[], layout=set())
    blank.train = None
    parts = {
        "typings": replace(blank, terms=lists.terms),
        "types": replace(blank, classes=lists.classes),
        "taxonomy": replace(blank, links=[row for row in lists.links if row.relation is None]),
        "relations": replace(blank, links=[row for row in lists.links if row.relation is not None]),
        "documents": replace(blank, documents=lists.documents),
        "relation_names": replace(blank, relation_names=lists.relation_names),
    }
    return {kind: part for kind, part in parts.items() if part.size()}


def came_from_folder(lists: Dataset) -> bool:
    return lists.train is not None or bool(_stored_files(lists))


def _stored_files(lists: Dataset) -> dict[tuple[str, str], str]:
    matches = (_STORED_FILE.fullmatch(value) for value in sorted(lists.layout))
    return {
        (match[1], match[2]): match[3]
        for match in matches
        if match and match[1] in _FILE_NAMES and Path(match[3]).suffix == Path(_FILE_NAMES[match[1]]).suffix
    }


def folder_files(lists: Dataset, folder: Path) -> dict[Path, tuple[str, Dataset]]:
    """The files of a folder that holds `lists`: for each, the kind of its rows and the rows."""
    stored = _stored_files(lists)
    halves = {"": lists}
    if lists.train is not None or any(half for _, half in stored):
        # Rows with answers are examples.
        train = replace(lists.train or Dataset(), definitions=lists.definitions, synonyms=lists.synonyms)
        halves = {
            "test/": replace(lists, terms=[row for row in lists.terms if not row.types], links=[]),
            "train/": replace(
                train, terms=[*train.terms, *(row for row in lists.terms if row.types)], links=lists.links
            ),
        }
    files = {}
    for prefix, half in halves.items():
        named = [row for row in half.terms if row == TermRow(row.term)]
        if ("terms", prefix) not in stored and ("typings", prefix) in stored:
            named = []
        rows = [row for row in half.terms if row != TermRow(row.term)] if named else half.terms
        parts = _split(replace(half, terms=rows)) | ({"terms": Dataset(terms=named)} if named else {})
        empty = {kind: Dataset() for kind, where in stored if where == prefix and kind not in parts}
        for kind, part in (parts | {kind: empty[kind] for kind in empty.keys() & {"terms", "types"}}).items():
            path = folder / prefix / stored.get((kind, prefix), _FILE_NAMES[kind])
            if path in files:
                raise OutputError("would hold two kinds of rows", "Write one .json file instead.", path=path)
            files[path] = kind, part
    return files


def left_out_of(files: Collection[tuple[str, Dataset]], lists: Dataset) -> Counter[str]:
    """What JSON holds and a folder does not: a name on a line has nothing beside it."""
    described = {(Kind.CLASS, row.head) for _, part in files for row in part.links}
    described |= {
        (Kind.INDIVIDUAL, row.term) for kind, part in files if kind == "typings" for row in part.terms
    }
    lost = Counter({"row id": sum(row.id is not None for _, part in files for row in part.classes)})
    for kind, texts in (("definition", lists.definitions), ("synonym", lists.synonyms)):
        lost[kind] = sum(len(texts[entity]) for entity in texts.keys() - described)
    return lost
