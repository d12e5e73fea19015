"""The best few candidates of each question, with their evidence."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ontokit.arrays import among, as_pairs, ranks_within
from ontokit.ontology.axioms import Link
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.records import Citation, Status, Suggestion
from ontokit.pipeline.selection import SHOWN, Answers

_FAINTEST_RELATION = 0.01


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
        is_shown &= found.confidence >= min(_FAINTEST_RELATION, found.cut)
    # Whatever was written into the ontology, or stated in a document, is there to be reviewed.
    is_shown[found.rows(Status.ADDED) + found.rows(Status.FALLBACK) + found.rows(Status.PROPOSED)] = True
    is_shown |= among(pairs, as_pairs(list(task.stated)))
    rows = np.flatnonzero(is_shown & is_new)
    for row, (subject, target) in zip(rows.tolist(), pairs[rows].tolist(), strict=True):
        link = Link(index.iris[subject], task.predicate, index.iris[target])
        cited = citations.get(link)
        reasons = (
            found.remarks.get(row),
            f'{cited.document}: "{cited.sentence}"' if cited else None,
            ranking.evidence(row),
        )
        yield Suggestion(
            link.subject,
            index.names[subject],
            link.predicate,
            link.object,
            index.names[target],
            float(found.confidence[row]),
            found.statuses.get(row, Status.ALTERNATIVE),
            "; ".join(filter(None, reasons)),
        )
