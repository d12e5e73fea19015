"""The suggestions table, and the same table as a curator's spreadsheet gives it back."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from rdflib import Graph, URIRef

from ontokit.errors import InputError, OutputError
from ontokit.files import PathLike, require_writable
from ontokit.formats.fields import field_of
from ontokit.formats.tables import DECIMALS, EXTENSIONS, Record, confidence_in, read_records, write_table
from ontokit.formats.text_files import NotTextError
from ontokit.ontology.axioms import Link
from ontokit.ontology.curies import expand, shorten
from ontokit.ontology.records import Action, Decision, Status, Suggestion
from ontokit.review.annotations import canonical
from ontokit.review.resolve import Resolver, UnidentifiedError

COLUMNS = (
    "subject",
    "subject_label",
    "predicate",
    "object",
    "object_label",
    "confidence",
    "status",
    "evidence",
    "action",
    "decision",
)
_REQUIRED = ("subject", "predicate", "object", "decision")

_VERDICTS = {
    **dict.fromkeys(("accept", "accepted", "a", "yes", "y", "true", "1", "ok", "✓", "✔"), True),
    **dict.fromkeys(("reject", "rejected", "r", "no", "n", "false", "0", "✗", "✕"), False),
}
_PREDICATES = {"parent": "rdfs:subClassOf", "types": "rdf:type"}  # by what "is a" or "instance of" means
_STATUSES = {str(status): status for status in Status}
_IRI = re.compile(r'[\w+.-]*:[^\x00-\x20"<>{}|\\^`]+')


def confidence_cell(confidence: float) -> str:
    return f"{confidence:.{DECIMALS}f}"


def check_table_output(path: PathLike) -> None:
    """Fail now, not after the work, if the suggestions cannot be written to `path`."""
    if Path(path).suffix.lower() not in EXTENSIONS:
        raise OutputError("is not the name of a table", "End it in .tsv, .csv or .xlsx.", path=path)
    require_writable(path)
    _worked_on(path)


def write_suggestions(
    suggestions: Iterable[Suggestion],
    path: PathLike,
    graph: Graph | None = None,
    *,
    imports: Sequence[Graph] = (),
    new_entities: Collection[URIRef] = (),
    language: str = "en",
) -> int:
    """Write the table, keeping the decisions and notes of a table that is already at `path`.

    Args:
        suggestions: Such as `Result.suggestions`.
        path: A .tsv, .csv or .xlsx file.
        graph: The ontology that they are about. Ids shift when the list of new names changes, so kept rows
            get the IRIs that their names have here.
        imports: What the ontology imports.
        new_entities: The IRIs that the run minted.
        language: Of the labels.

    Returns:
        How many decisions were kept.

    Raises:
        OutputError: The file cannot be written, or holds decisions that cannot be read.
        InputError: A kept row has only an id, which may have gone to another name.

    Example:
        >>> from rdflib import RDFS
        >>> firn, snow = URIRef("urn:firn"), URIRef("urn:snow")
        >>> row = Suggestion(firn, "firn", RDFS.subClassOf, snow, "snow", 0.6, Status.PROPOSED, "")
        >>> write_suggestions([row], "review.tsv"), read_suggestions("review.tsv") == [row]
        (0, True)
    """
    records = _worked_on(path)
    added = list(dict.fromkeys(title for record in records for title in record.others))
    fresh = {_key(cells): cells for cells in map(_cells, suggestions)}
    resolver = Resolver([graph, *imports], language, new_entities) if records and graph is not None else None
    kept = defaultdict(list)
    for record in records:
        cells = _renewed(record, resolver) if resolver else list(record.values.values())
        if not record.values["decision"]:
            cells = fresh.get(_key(cells), cells)
        kept[_key(cells)].append([*cells, *(record.others.get(title, "") for title in added)])
    rows = [cells for key in fresh | kept for cells in kept.get(key) or [fresh[key]]]
    is_workbook = Path(path).suffix.lower() == ".xlsx"
    write_table(path, [*COLUMNS, *added], map(_with_number if is_workbook else list, rows))
    return sum(bool(record.values["decision"]) for record in records)


def _cells(s: Suggestion) -> list[str]:
    subject, target = str(s.subject), str(s.object)
    link = [subject, s.subject_label, shorten(s.predicate, subject), target, s.object_label]
    return [*link, confidence_cell(s.confidence), str(s.status), s.evidence, str(s.action), ""]


def _renewed(record: Record, resolver: Resolver) -> list[str]:
    """A row that no longer fits stays as it is: its labels stop it from reaching another entity."""
    cells = list(record.values.values())
    try:
        row = resolver.resolved(_suggestion(record), _place(record))
    except UnidentifiedError:
        raise
    except InputError:
        return cells
    return [*_cells(row)[:5], *cells[5:]]


def _key(cells: list[str]) -> tuple[object, ...]:
    status, action = (cells[COLUMNS.index(column)] for column in ("status", "action"))
    return *cells[:5], action or Action.ADD, status == Status.FALLBACK


def _with_number(cells: list[str]) -> list[object]:
    """So that a workbook sorts and filters by confidence."""
    return [*cells[:5], float(cells[5]) if re.fullmatch(r"\d\.\d+", cells[5]) else cells[5], *cells[6:]]


def _worked_on(path: PathLike) -> list[Record]:
    """The rows with a decision or a note, in a table that is about to be written over."""
    if not Path(path).is_file():
        return []
    try:
        return [record for record in _records(path, "strict") if record.values["decision"] or record.others]
    except InputError as error:
        if not any(_has_column(path, column) for column in ("predicate", "decision")):
            return []
        problem = f"{path} may hold decisions, and would be written over. {error}"
        raise OutputError(problem, "Or choose another file for the suggestions.") from error


def _has_column(path: PathLike, column: str) -> bool:
    try:
        return any(read_records(path, [column], [column], "replace"))
    except NotTextError:  # there is no telling
        return True
    except InputError:
        return False


def read_decisions(path: PathLike) -> list[Decision]:
    """The rows that a curator has decided. An entity named by its label alone has the empty IRI.

    Args:
        path: A suggestions table, as .tsv, .csv or .xlsx.

    Raises:
        InputError: The table lacks a column, a cell cannot be read, or two rows contradict each other.

    Example:
        >>> rows = ["subject_label,predicate,object_label,decision", "firn,is a,snow,reject"]
        >>> _ = Path("decisions.csv").write_text("\\n".join(rows))
        >>> [(each.suggestion.subject_label, each.accepted) for each in read_decisions("decisions.csv")]
        [('firn', False)]
    """
    decisions = [
        Decision(_suggestion(record), _verdict(record), _place(record))
        for record in _records(path)
        if record.values["decision"]
    ]
    by_link(decision for decision in decisions if all(decision.suggestion.link))
    return decisions


def read_suggestions(path: PathLike) -> list[Suggestion]:
    """The rows that are still undecided."""
    records = (record for record in _records(path) if not record.values["decision"])
    found = (_suggestion(record) for record in records if ":" in record.values["predicate"])
    return [suggestion for suggestion in found if all(suggestion.link)]


def by_link(decisions: Iterable[Decision]) -> dict[Link, Decision]:
    """One decision for each canonical link. Repeats are fine, contradictions are not.

    A fallback's link can also be a candidate for the direct parent. Those rows ask different questions, so
    an acceptance of either holds: first the candidate's, since it says more.
    """
    first: dict[tuple[Link, bool], Decision] = {}
    for decision in decisions:
        row = decision.suggestion
        other = first.setdefault((canonical(row.link), row.status == Status.FALLBACK), decision)
        if keeps_link(other) != keeps_link(decision):
            here, there = ("accepts", "rejects") if keeps_link(decision) else ("rejects", "accepts")
            problem = (
                f"{here} {described(decision.suggestion)}, but {other.place or 'another row'} {there} it"
            )
            raise InputError(problem, "Clear one of the two decisions.", place=decision.place)
    ranked = sorted(first, key=lambda key: (keeps_link(first[key]), key[1] != keeps_link(first[key])))
    return {link: first[link, is_fallback] for link, is_fallback in ranked}


def keeps_link(decision: Decision) -> bool:
    """Whether the curator holds the link to be right: accepted its addition, or rejected its removal."""
    return decision.accepted == (decision.suggestion.action == Action.ADD)


def described(s: Suggestion) -> str:
    subject, target = s.subject_label or str(s.subject), s.object_label or str(s.object)
    return f"{subject!r} {shorten(s.predicate, s.subject)} {target!r}"


def _records(path: PathLike, errors: str = "replace") -> Iterator[Record]:
    # Excel saves text in a legacy encoding by default. That garbles labels, but the IRIs decide.
    for record in read_records(path, COLUMNS, _REQUIRED, errors):
        is_title = record.is_above_header and not _IRI.fullmatch(record.values["predicate"])
        if not is_title:
            _refuse_stray_verdict(record)
            yield record


def _place(record: Record) -> str:
    return f"{record.place.path}, {record.place.spot}"


def _refuse_stray_verdict(record: Record) -> None:
    values = record.values
    beyond = [cell for title, cell in record.others.items() if title.startswith("column ")]
    for cell in (
        () if values["decision"] else (values["status"], values["evidence"], values["action"], *beyond)
    ):
        if cell.lower() in ("accept", "accepted", "reject", "rejected"):
            raise record.place.error(f"has {cell!r} outside the decision column", "Move it there.")


def _verdict(record: Record) -> bool:
    word = record.values["decision"]
    if (verdict := _VERDICTS.get(word.lower().rstrip(".!"))) is None:
        raise record.place.error(f"has the decision {word!r}", "Write accept or reject, or leave it empty.")
    return verdict


def _suggestion(record: Record) -> Suggestion:
    values = record.values
    subject, subject_label = _entity(record, "subject")
    target, target_label = _entity(record, "object")
    typed = values["predicate"] or ("" if values["status"] else "parent")
    predicate = expand(typed if ":" in typed else _PREDICATES.get(field_of(typed) or "", typed), subject)
    if not _IRI.fullmatch(predicate):
        remedy = "Write a CURIE such as rdfs:subClassOf or rdf:type, or a relation's IRI."
        raise record.place.error(f"has the predicate {values['predicate']!r}", remedy)
    return Suggestion(
        subject,
        subject_label,
        URIRef(predicate),
        target,
        target_label,
        round(confidence_in(record), DECIMALS),
        _STATUSES.get(values["status"].lower(), Status.ALTERNATIVE),
        values["evidence"],
        _action(record),
    )


def _action(record: Record) -> Action:
    word = record.values["action"]
    try:
        return Action(word.lower() or Action.ADD)
    except ValueError:
        remedy = "Write add or remove. If the column is your own, give it another name."
        raise record.place.error(f"has the action {word!r}", remedy) from None


def _entity(record: Record, column: str) -> tuple[URIRef, str]:
    cell, label = record.values[column], record.values[f"{column}_label"]
    if _IRI.fullmatch(iri := expand(cell)):
        return URIRef(iri), label
    if not (cell or label):
        raise record.place.error(
            f"has no {column}", f"Fill in {column} or {column}_label, or remove the row."
        )
    return URIRef(""), cell or label
