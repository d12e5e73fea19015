"""`owl:imports`, resolved to files on this machine and never fetched."""

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from rdflib import OWL, RDF, Graph

from ontokit.errors import InputError
from ontokit.formats.rdf.catalog import CATALOG_NAME, Catalog, local_file
from ontokit.formats.rdf.reading import add_document, files_of, read_document
from ontokit.formats.rdf.syntax import READ_EXTENSIONS, sample, sniff
from ontokit.formats.rdf.terms import DEFAULT_BASE, TYPE, Document, Memo, collector_paused
from ontokit.ontology.vocabulary import new_graph

_IMPORTS, _VERSION, _ONTOLOGY = f"<{OWL.imports}", f"<{OWL.versionIRI}", f"<{OWL.Ontology}"
_WORD = re.compile(r"[^\W_]+")


class Imports(NamedTuple):
    graph: Graph  # everything imported, directly or not, without the importing graph itself
    unresolved: list[str]  # the IRIs for which no file was found
    files: list[Path]  # the files that were imported


def imports_of(graph: Graph) -> Imports:
    """The import closure of a graph from `read`. Any other graph has no folder to look in."""
    closure, unresolved = new_graph(), set()
    folders = tuple(file.parent for file in files_of(graph))
    pending = deque((iri, folders) for iri in sorted(map(str, graph.objects(None, OWL.imports))))
    own = [*graph.subjects(RDF.type, OWL.Ontology), *graph.objects(None, OWL.versionIRI)]
    present = {_plain(iri) for iri in own}
    own_files = {file.resolve() for file in files_of(graph)}
    files = set(own_files)
    finder = _Finder()
    # Already known, so they need not be parsed again in the search.
    finder.names.update({file: set() for file in files_of(graph)})
    with collector_paused():
        while pending:
            iri, places = pending.popleft()
            if _plain(iri) in present:
                continue
            if (file := finder.find(iri, places)) is None:
                unresolved.add(iri)
                continue
            present.add(_plain(iri))
            if file.resolve() not in files:
                files.add(file.resolve())
                document = read_document(file)
                add_document(closure, document)
                present |= _names(document)
                wanted = sorted(value[1:] for _, link, value in document.triples() if link == _IMPORTS)
                pending.extend((next_iri, (*folders, file.parent)) for next_iri in wanted)
    missing = sorted(iri for iri in unresolved if _plain(iri) not in present)
    return Imports(closure, missing, sorted(files - own_files))


def _plain(iri: object) -> str:
    return str(iri).rstrip("#/")


def _names(document: Document) -> set[str]:
    """The IRIs by which an ontology can be imported."""
    names = set()
    for subject, pairs in document.statements.items():
        if (TYPE, _ONTOLOGY) in pairs and subject[0] == "<":
            names |= {subject, *(value for link, value in pairs if link == _VERSION)}
    return {_plain(name[1:]) for name in names}


class _Finder:
    def __init__(self) -> None:
        self.catalogs = Memo(_catalog_in)
        self.neighbours = Memo(_Neighbours)
        self.names = Memo(_names_in_file)

    def find(self, iri: str, folders: tuple[Path, ...]) -> Path | None:
        files = self._candidates(iri, tuple(dict.fromkeys(folders)))
        return next((file for file in files if file and os.path.isfile(file)), None)  # noqa: PTH113

    def _candidates(self, iri: str, folders: tuple[Path, ...]) -> Iterator[Path | None]:
        last = unquote(_plain(iri).rpartition("/")[2])
        for folder in folders:
            yield self.catalogs[folder].file_for(iri)
        for folder in folders:
            # These name a file, not an ontology.
            if iri.startswith("file:"):
                yield from (local_file(iri), folder / last)
            elif ":" not in iri:
                yield folder / iri
        # A file's name alone is not enough: many ontologies are called "core".
        for search in (_Neighbours.named_like, _Neighbours.mentioning):
            likely = (file for folder in folders for file in search(self.neighbours[folder], last))
            yield from (file for file in likely if _plain(iri) in self.names[file])
        for folder in folders:
            relative = iri.removeprefix(DEFAULT_BASE)
            if relative != iri and sniff(file := folder / unquote(relative).lstrip("/")):
                yield file


class _Neighbours:
    """The ontology files in and just below a folder, indexed so that few have to be parsed."""

    def __init__(self, folder: Path) -> None:
        self.files = [
            file
            for file in (*sorted(folder.glob("*")), *sorted(folder.glob("[!.]*/*")))
            if file.suffix.lower() in READ_EXTENSIONS and not file.name.startswith(".")
        ]
        self._by_stem = defaultdict(list)
        for file in self.files:
            self._by_stem[file.stem].append(file)

    def named_like(self, name: str) -> list[Path]:
        return [file for stem in (name, Path(name).stem) for file in self._by_stem.get(stem, ())]

    def mentioning(self, name: str) -> list[Path]:
        """Those that have the rarest word of `name`."""
        mentions = (self._by_word.get(word, []) for word in _WORD.findall(Path(name).stem))
        return min(mentions, key=len, default=self.files)

    @cached_property
    def _by_word(self) -> dict[str, list[Path]]:
        index = defaultdict(list)
        for file in self.files:
            for word in set(_WORD.findall(unquote(sample(file)))):
                index[word].append(file)
        return index


def _catalog_in(folder: Path) -> Catalog:
    catalog = Catalog()
    catalog.load(folder / CATALOG_NAME)
    return catalog


def _names_in_file(file: Path) -> set[str]:
    # A broken file that merely lies nearby is no fault of this run.
    with suppress(InputError):
        return _names(read_document(file))
    return set()
