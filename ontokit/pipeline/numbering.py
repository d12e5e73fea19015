"""Ids of a numbered ontology that are spoken for: by a table's id column, or by a module not yet imported."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from rdflib import RDF, RDFS, Graph
from rdflib.term import Node

from ontokit.errors import InputError
from ontokit.formats.rdf import EXTENSIONS, read_ontology
from ontokit.formats.rdf.syntax import sample
from ontokit.ontology.axioms import annotated_by
from ontokit.ontology.lists import base_of, names_of
from ontokit.ontology.vocabulary import OK
from ontokit.pipeline.habits import NumberingMinter
from ontokit.pipeline.matching import Matcher


def reserve_for_rows(minter: NumberingMinter, lists: Graph, matcher: Matcher) -> None:
    """A new name gets the id that its row gives, if that is one of the ontology's kind."""
    names: Mapping[Node, str] = names_of(lists)  # type: ignore[assignment]
    for name, row_id in sorted({(names[node], text) for node, text in _row_ids(lists) if node in names}):
        iri = minter.iri_of(row_id)
        if iri and not matcher.has(name) and not minter.reserve(name, iri):
            remedy = "Give it a free id, or empty the cell to get the next one."
            raise InputError(f"{name!r} has the id {row_id}, which is in use", remedy)


def _row_ids(lists: Graph) -> Iterator[tuple[Node, str]]:
    for node, row_id in lists.subject_objects(OK.rowId):
        if (axiom := annotated_by(lists, node)) is None:
            yield node, str(row_id)
        elif axiom.link.predicate in (RDFS.subClassOf, RDF.type):
            yield axiom.link.subject, str(row_id)


def reserve_for_modules(
    minter: NumberingMinter, stem: str, folders: Iterable[Path], known: Collection[Path]
) -> list[Path]:
    """Leave to their names the ids of the modules in `folders` whose IRIs start with `stem`."""
    skipped = {file.resolve() for file in known}
    files = {file.resolve() for folder in folders for file in folder.glob("[!.]*")} - skipped
    found = []
    for file in sorted(file for file in files if file.suffix.lower() in EXTENSIONS and stem in sample(file)):
        with suppress(InputError):  # a broken file that merely lies nearby is no fault of this run
            module = read_ontology(file)
            if (base_of(module) or "").startswith(stem):
                names = sorted((str(iri), name) for iri, name in names_of(module).items())
                if sum(minter.reserve(name, iri) for iri, name in names if minter.iri_of(iri)):
                    found.append(file)
    return found
