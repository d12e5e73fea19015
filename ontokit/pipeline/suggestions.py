"""The best few candidates of each question, with their evidence."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ontokit.arrays import among, as_pairs, ranks_within
from ontokit.ontology.axioms import Link
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.records import Citation, Status, Suggestion
from ontokit.pipeline.selection import SHOWN, Answers

_FAINTEST_RELATION = 0.01
_FALLBACK = (
    "no candidate was safe to assert; this is the deepest class that the name very likely belongs under"
)


def suggestions_of(
    index: OntologyIndex, answers: Sequence[Answers], citations: Mapping[Link, Citation]
) -> list[Suggestion]:
    return [suggestion for found in answers for suggestion in _suggestions(index, found, citations)]


def _suggestions(
    index: OntologyIndex, found: Answers, citations: Mapping[Link, Citation]
) -> Iterator[Suggestion]:
    ranking = found.ranking
    task, pairs = ranking.task, ranking.shortlist.pairs
    is_new = ~among(pairs, task.rejected)
    is_new[list(found.entailed)] = False
    is_shown = ranks_within(pairs[:, 0], np.where(is_new, ranking.shortlist.confidence, -1)) < SHOWN
    if not task.is_placement:  # most names stand in no such link, so their best candidates are noise
        is_shown &= found.confidence >= min(_FAINTEST_RELATION, found.threshold)
    is_shown |= among(pairs, as_pairs(list(task.stated)))
    # Whatever was written into the ontology is there to be reviewed.
    written = np.array(found.rows(Status.ADDED, Status.PROPOSED, Status.FALLBACK), np.int64)
    rows = np.union1d(np.flatnonzero(is_shown & is_new), written)
    for row in rows[np.argsort(found.pairs[rows, 0], kind="stable")].tolist():
        subject, target = found.pairs[row].tolist()
        link = Link(index.iris[subject], task.predicate, index.iris[target])
        status = found.statuses.get(row, Status.ALTERNATIVE)
        evidence = _FALLBACK if status is Status.FALLBACK else _evidence(found, row, citations.get(link))
        names, confidence = index.names, float(found.confidence[row])
        yield Suggestion(
            link.subject,
            names[subject],
            link.predicate,
            link.object,
            names[target],
            confidence,
            status,
            evidence,
        )


def _evidence(found: Answers, row: int, cited: Citation | None) -> str:
    quoted = f'{cited.document}: "{cited.sentence}"' if cited else None
    evidence, remark = "; ".join(filter(None, (quoted, found.ranking.evidence(row)))), found.remarks.get(row)
    if found.statuses.get(row) is Status.BLOCKED:
        return f"{remark}. Evidence: {evidence}"
    return "; ".join(filter(None, (remark, evidence)))
