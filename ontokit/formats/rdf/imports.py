"""`owl:imports`, resolved to files on this machine and never fetched.

An import is looked for in Protégé's catalogs, then at the path that it names, and then among the
ontologies that lie near the importing file, by the IRI that each declares.
"""

import os
import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import url2pathname
from xml.etree.ElementTree import Element

from rdflib import OWL, RDF, Graph

from ontokit.errors import InputError
from ontokit.files import PathLike
from ontokit.formats.rdf.reading import add_document, files_of, read_document, read_ontology
from ontokit.formats.rdf.safe_xml import SEPARATOR, XML, element_tree
from ontokit.formats.rdf.syntax import READ_EXTENSIONS, Fault, file_bytes, sample, sniff
from ontokit.formats.rdf.terms import DEFAULT_BASE, IMPORTS, TYPE, Memo, TripleSet
from ontokit.ontology.ontology import Ontology
from ontokit.ontology.vocabulary import new_graph

CATALOG_NAME = "catalog-v001.xml"
_VERSION, _ONTOLOGY = f"<{OWL.versionIRI}", f"<{OWL.Ontology}"
_WORD = re.compile(r"[^\W_]+")


class Imports(NamedTuple):
    graph: Graph  # everything imported, directly or not, without the importing graph itself
    unresolved: list[str]  # the IRIs for which no file was found
    files: list[Path]  # the files that were imported, and the catalogs that were read


def load_ontology(path: PathLike) -> Ontology:
    """An ontology file with all that it imports."""
    graph = read_ontology(path)
    imports = imports_of(graph)
    return Ontology(
        graph, imports.graph, Path(path), sniff(path), tuple(imports.files), tuple(imports.unresolved)
    )


def imports_of(graph: Graph, files: Sequence[Path] | None = None) -> Imports:
    """A graph's import closure, sought from the `files` that it came from, which `read` remembers."""
    own_files = [file.absolute() for file in (files_of(graph) if files is None else files)]
    closure, unresolved = new_graph(), set()
    folders = tuple(file.parent for file in own_files)
    pending = deque((iri, folders) for iri in sorted(map(str, graph.objects(None, OWL.imports))))
    own = [*graph.subjects(RDF.type, OWL.Ontology), *graph.objects(None, OWL.versionIRI)]
    present = {_plain(iri) for iri in own}
    seen = {file.resolve() for file in own_files}
    imported = set()
    finder = _Finder()
    # Already known, so they need not be parsed again in the search.
    finder.names.update({file: set() for file in own_files})
    while pending:
        iri, places = pending.popleft()
        if _plain(iri) in present:
            continue
        if (file := finder.find(iri, places)) is None:
            unresolved.add(iri)
            continue
        # A relative import names another file in each folder.
        if ":" in iri:
            present.add(_plain(iri))
        if file.resolve() not in seen:
            seen.add(file.resolve())
            imported.add(file.resolve())
            document = read_document(file)
            add_document(closure, document)
            present |= _names(document)
            wanted = sorted(value[1:] for _, link, value in document.triples() if link == IMPORTS)
            pending.extend((next_iri, (*folders, file.parent)) for next_iri in wanted)
    missing = sorted(iri for iri in unresolved if _plain(iri) not in present)
    catalogs = (file for catalog in finder.catalogs.values() for file in catalog.files)
    return Imports(closure, missing, sorted(imported.union(catalogs)))


def _plain(iri: object) -> str:
    return str(iri).rstrip("#/")


def _names(document: TripleSet) -> set[str]:
    """The IRIs by which an ontology can be imported."""
    names = set()
    for subject, pairs in document.statements.items():
        if (TYPE, _ONTOLOGY) in pairs and subject[0] == "<":
            names |= {subject, *(value for link, value in pairs if link == _VERSION)}
    return {_plain(name[1:]) for name in names}


def _names_in_file(file: Path) -> set[str]:
    # A broken file that merely lies nearby is no fault of this run.
    with suppress(InputError):
        return _names(read_document(file))
    return set()


def _local_file(url: str) -> Path | None:
    """The file that a `file:` URL names. One with a host is on the network, so it names none."""
    if not url.startswith("file:") or url.startswith("file://["):
        return None
    parts = urlsplit(url)
    path = url2pathname(parts.path)
    is_local = parts.netloc in ("", "localhost") and not path.startswith(("//", "\\\\"))
    return Path(path) if is_local else None


class _Finder:
    def __init__(self) -> None:
        self.catalogs = Memo(_Catalog)
        self.neighbours = Memo(_Neighbours)
        self.names = Memo(_names_in_file)

    def find(self, iri: str, folders: tuple[Path, ...]) -> Path | None:
        """`folders` ends with that of the importing file."""
        return next((file for file in self._candidates(iri, folders) if file and os.path.isfile(file)), None)  # noqa: PTH113

    def _candidates(self, iri: str, folders: tuple[Path, ...]) -> Iterator[Path | None]:
        last = unquote(_plain(iri).rpartition("/")[2])
        for folder in folders:
            yield self.catalogs[folder].file_for(iri)
        for folder in reversed(folders):
            # These name a file, not an ontology.
            if iri.startswith("file:"):
                yield from (_local_file(iri), folder / unquote(iri[5:]).lstrip("/"), folder / last)
            elif ":" not in iri and not iri.startswith(("//", "\\\\")):
                yield folder / unquote(iri)
        for folder in folders:
            for above in folder.resolve().parents:
                # A catalog further up may be another project's, so a fault in it stops nothing.
                with suppress(InputError):
                    yield self.catalogs[above].file_for(iri)
        # A file's name alone is not enough: many ontologies are called "core".
        for search in (_Neighbours.named_like, _Neighbours.mentioning):
            likely = (file for folder in folders for file in search(self.neighbours[folder], last))
            yield from (file for file in likely if _plain(iri) in self.names[file])
        # Release 0.1.0 saved a relative import under the default base.
        for folder in folders:
            relative = iri.removeprefix(DEFAULT_BASE)
            if relative != iri and sniff(file := folder / unquote(relative).lstrip("/")):
                yield file


class _Catalog:
    """A folder's `catalog-v001.xml`: which local file stands for which IRI. Earlier entries win."""

    def __init__(self, folder: Path) -> None:
        self.urls: dict[str, str] = {}
        self.rewrites: dict[str, str] = {}
        self.files: set[Path] = set()
        self._load(folder / CATALOG_NAME)

    def _load(self, path: Path | None) -> None:
        if path is None or not os.path.isfile(path) or path.resolve() in self.files:  # noqa: PTH113
            return
        self.files.add(path.resolve())
        try:
            self._add(element_tree(file_bytes(path), external_dtd=True), path.absolute().as_uri())
        except Fault as fault:
            raise fault.in_file(path, "XML") from None
        except ValueError as error:
            raise InputError(
                f"cannot be read as a catalog: {error}", "Mend or remove it.", path=path
            ) from None

    def _add(self, element: Element, base: str) -> None:
        base = urljoin(base, element.get(f"{XML}{SEPARATOR}base", ""))
        match element.tag, element.attrib:
            case "uri", {"name": name, "uri": target}:
                self.urls.setdefault(name, urljoin(base, target.replace("\\", "/")))
            case "rewriteURI", {"uriStartString": start, "rewritePrefix": target}:
                self.rewrites.setdefault(start, urljoin(base, target))
            case "nextCatalog", {"catalog": target}:
                self._load(_local_file(urljoin(base, target)))
        for child in element:
            self._add(child, base)

    def file_for(self, iri: str) -> Path | None:
        if iri in self.urls:
            return _local_file(self.urls[iri])
        start = max((start for start in self.rewrites if iri.startswith(start)), key=len, default=None)
        return None if start is None else _local_file(self.rewrites[start] + iri.removeprefix(start))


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
