"""The few dozen answers worth scoring for each question."""

import numpy as np

from ontokit.arrays import Ids, Pairs, unique_pairs
from ontokit.learning.features.examples import NeighbourVotes
from ontokit.learning.features.known_links import KnownLinks
from ontokit.learning.sparse import best_cells, cells

_ALL_OBJECTS_UP_TO = 50
_COMMONEST = 6


def candidates(known: KnownLinks, subjects: Ids, neighbours: NeighbourVotes) -> Pairs:
    """Sorted pairs, without what is known, rejected or circular. The guard drops what is entailed."""
    task = known.task
    if len(task.objects) <= _ALL_OBJECTS_UP_TO:
        found = [_each(np.tile(task.objects, (len(subjects), 1)))]
    else:
        found = [*_by_name(known, subjects), *_by_example(known, subjects, neighbours)]
    pairs = np.concatenate(found)
    pairs[:, 0] = subjects[pairs[:, 0]]
    pairs = unique_pairs(pairs)
    pairs = pairs[task.allows(pairs)]
    if task.is_transitive:
        pairs = pairs[cells(known.ancestors, pairs[:, 1], pairs[:, 0]) == 0]
    return pairs


def _by_name(known: KnownLinks, subjects: Ids) -> list[Pairs]:
    entities, senses = known.entities, known.entities.senses
    entries = known.allowed(senses.exact.T)
    found = [
        _each(known.candidate_index.near(subjects)),
        best_cells(known.allowed(entities.contains[subjects]), 8),
        best_cells(known.allowed(entities.compounds[subjects]), 2),
        best_cells(known.allowed(entities.mentions[subjects]), 4),
        best_cells(known.allowed(entities.genus[subjects] + entities.cited[subjects]), 3),
        best_cells(known.allowed(entities.all_words[subjects] @ entities.by_rare_word), 5),
        best_cells(senses.above[subjects] @ entries, 5),
    ]
    if not known.task.is_placement:
        found += [
            best_cells(known.allowed(entities.compounds.T.tocsr()[subjects]), 2),
            best_cells(
                (senses.exact + senses.derived + senses.opposite + senses.whole)[subjects] @ entries, 6
            ),
        ]
    return found


def _by_example(known: KnownLinks, subjects: Ids, neighbours: NeighbourVotes) -> list[Pairs]:
    if not len(known.pairs):
        return []
    used = known.used_objects
    commonest = used[np.argsort(-known.member_count[used], kind="stable")[:_COMMONEST]]
    centres = known.centre_index.search(known.entities.joint_embedding[subjects], 10)[1]
    own = known.links[subjects]
    return [
        best_cells(known.allowed(neighbours.votes), 12),
        best_cells(known.allowed(neighbours.ridge), 6),
        best_cells(known.allowed(neighbours.broader_votes), 5),
        best_cells(known.allowed(own @ known.companions), 4),
        best_cells(known.allowed(own @ known.links), 3),
        _each(np.append(used, -1)[centres]),
        _each(known.candidate_index.name_embedding.search(neighbours.analogy, 6)[1]),
        _each(known.candidate_index.name_embedding.search(neighbours.expected, 4)[1]),
        _each(np.tile(commonest, (len(subjects), 1))),
    ]


def _each(table: Ids) -> Pairs:
    rows, places = np.nonzero(table >= 0)
    return np.column_stack([rows, table[rows, places]])
