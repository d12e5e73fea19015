"""The objects nearest to each name. Folds and second passes ask again, so answers are kept."""

from typing import TYPE_CHECKING

import numpy as np

from ontokit.arrays import Ids
from ontokit.models.neighbours import Neighbours

if TYPE_CHECKING:
    from ontokit.learning.features.entities import EntityFeatures

_ALIKE, _DESCRIBED, _SPELLED, _BROADER = 10, 6, 6, 18


class CandidateIndex:
    """For more objects than any of its searches finds."""

    def __init__(self, entities: "EntityFeatures", objects: Ids, questions: int) -> None:
        self.name_embedding = Neighbours(entities.name_embedding, objects, questions)
        self._searches = [
            (self.name_embedding, entities.name_embedding, _ALIKE),
            (
                Neighbours(entities.definition_embedding, objects, questions),
                entities.definition_embedding,
                _DESCRIBED,
            ),
            (Neighbours(entities.spelling, objects, questions), entities.spelling, _SPELLED),
            (Neighbours(entities.above, objects, questions), entities.below, _BROADER),
        ]
        self._rows = np.full(entities.size, -1)
        self._found = np.zeros((0, _ALIKE + _DESCRIBED + _SPELLED + _BROADER), np.int64)

    def search_for(self, subjects: Ids) -> None:
        new = subjects[self._rows[subjects] < 0]
        found = np.hstack([index.search(space, count, new)[1] for index, space, count in self._searches])
        self._found = np.vstack([self._found, found])
        self._rows[new] = np.arange(len(self._found) - len(new), len(self._found))

    def near(self, subjects: Ids) -> Ids:
        """A row of objects per subject, padded with -1."""
        return self._found[self._rows[subjects]]
