"""Which numbers new entities may take.

An OBO project gives each editor a range, in a file `NAME-idranges.owl` beside the ontology: a datatype such
as `xsd:integer[> 200, <= 1099]`, annotated with its owner. Where there is such a file, no number is handed
out until the user says whose range it is. The ids of a module that is not imported yet are spoken for too.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from rdflib import OWL, XSD, Graph
from rdflib.term import Node

from ontokit.errors import InputError
from ontokit.formats.rdf import EXTENSIONS, read_ontology
from ontokit.formats.rdf.syntax import sample
from ontokit.ontology.exact_text import exact_labels
from ontokit.ontology.minting import IdRange, Minter
from ontokit.ontology.ontology import base_of
from ontokit.ontology.vocabulary import OBO

_DIGITS, _OWNER, _ID_SPACE, _PREFIX = (OBO[f"IAO_0000{number}"] for number in (596, 597, 598, 599))
_SUFFIX = "-idranges.owl"
_GIVE_NUMBERS = "Give the numbers, such as --id-range 5000-5999."
_NUMBER = r"(?:[A-Za-z]+[:_])?([0-9]{1,18})"
_LOW_HIGH = re.compile(rf"{_NUMBER}\s*(?:[-–]|\.\.)\s*{_NUMBER}")


def id_range_for(ontology: Path | None, choice: str | None) -> IdRange | None:
    """The range that `choice` names: LOW-HIGH, or an owner in the file of ranges beside `ontology`.

    With no choice, the result is None if there is no such file, and else a range that refuses every number.

    Raises:
        InputError: If the choice names no range, or an owner in a file that cannot be read.

    >>> id_range_for(None, "5000-5999").spans
    (range(5000, 6000),)
    """
    numbers = _LOW_HIGH.fullmatch((choice or "").strip())
    try:
        file, graph = _ranges_beside(ontology) if ontology else (None, Graph())
    except InputError as error:
        # A broken file of ranges stops only the runs that depend on it.
        if choice is None:
            return IdRange((), (str(error), _GIVE_NUMBERS))
        if not numbers:
            raise
        file, graph = None, Graph()
    owners = _owners(graph)
    prefix, digits = _numbering(graph)
    listing = "; ".join(f"{owner} ({_spelled(spans)})" for owner, spans in owners.items())
    remedy = f"The owners are: {listing}." if owners else _GIVE_NUMBERS
    if choice is None:
        problem = f"{file and file.name} shares out this ontology's ids: say with --id-range which are yours"
        return IdRange((), (problem, remedy), prefix, digits) if file else None
    spans = [span for owner in owners if _folded(owner) == _folded(choice) for span in owners[owner]]
    if not spans and numbers:
        spans = [range(int(numbers[1]), int(numbers[2]) + 1)]
        if not spans[0]:
            raise InputError(f"the id range {choice} ends before it starts", "Write it as LOW-HIGH.")
    if not spans:
        where = f"in {file.name}" if file else f"(no *{_SUFFIX} lies beside the ontology)"
        raise InputError(f"the id range {choice!r} is neither LOW-HIGH nor an owner {where}", remedy)
    problem = f"the id range {_spelled(spans)} has too few free numbers for the new entities"
    return IdRange(tuple(spans), (problem, "Name another with --id-range."), prefix, digits)


def reserve_for_modules(
    minter: Minter, stem: str, folders: Iterable[Path], known: Collection[Path]
) -> list[Path]:
    """Leave to their names the ids of the modules in `folders` whose IRIs start with `stem`."""
    skipped = {file.resolve() for file in known}
    files = {file.resolve() for folder in folders for file in folder.glob("[!.]*")} - skipped
    found = []
    for file in sorted(file for file in files if file.suffix.lower() in EXTENSIONS and stem in sample(file)):
        with suppress(InputError):  # a broken file that merely lies nearby is no fault of this run
            module = read_ontology(file)
            if (base_of(module) or "").startswith(stem):
                names = sorted((str(iri), name) for iri, name in exact_labels(module).items())
                if sum(minter.reserve(name, iri) for iri, name in names if minter.iri_of(iri)):
                    found.append(file)
    return found


def _ranges_beside(ontology: Path) -> tuple[Path | None, Graph]:
    """A file of ranges belongs to the ontology that has its name or its ids."""
    files = sorted(ontology.parent.glob(f"[!.]*{_SUFFIX}"))
    for file in files:
        if re.match(rf"{re.escape(file.name.removesuffix(_SUFFIX))}[-_.]", ontology.name, re.IGNORECASE):
            return file, read_ontology(file)
    for file in files:
        graph = read_ontology(file)
        space = (_numbering(graph)[0] or "").rpartition("/")[2].rstrip("_")
        if not space or re.search(rf"\b{re.escape(space)}[:_]\d".encode(), ontology.read_bytes()):
            return file, graph
    return None, Graph()


def _numbering(graph: Graph) -> tuple[str | None, int | None]:
    prefix, digits = (str(next(graph.objects(None, name), "")).strip() for name in (_PREFIX, _DIGITS))
    space = str(next(graph.objects(None, _ID_SPACE), "")).strip()
    if "/" not in prefix:
        prefix = f"{OBO}{space}_" if space.isalnum() else ""
    return prefix or None, int(digits) if re.fullmatch("[0-9]{1,2}", digits) else None


def _owners(graph: Graph) -> dict[str, list[range]]:
    """In the order of their numbers."""
    found = [
        (span.start, span.stop, str(owner).strip())
        for datatype, owner in graph.subject_objects(_OWNER)
        for span in _spans(graph, datatype)
    ]
    owners = defaultdict(list)
    for start, stop, owner in sorted(found):
        owners[owner].append(range(start, stop))
    return owners


def _spans(graph: Graph, datatype: Node) -> Iterator[range]:
    definition = graph.cbd(datatype)
    for facets in definition.objects(None, OWL.withRestrictions):
        bounds = {
            facet: int(str(value))
            for node in definition.items(facets)
            for facet, value in definition.predicate_objects(node)
            if re.fullmatch("[0-9]{1,18}", str(value))
        }
        start = bounds.get(XSD.minInclusive, bounds.get(XSD.minExclusive, 0) + 1)
        stop = bounds.get(XSD.maxExclusive, bounds.get(XSD.maxInclusive, -1) + 1)
        if start < stop:
            yield range(start, stop)


def _spelled(spans: list[range]) -> str:
    return ", ".join(f"{span.start}-{span.stop - 1}" for span in spans)


def _folded(owner: str) -> str:
    return " ".join(owner.casefold().split())
