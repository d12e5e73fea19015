"""The objects nearest to each name. Rehearsals and second passes ask again, so answers are kept."""

from typing import TYPE_CHECKING

import numpy as np

from ontokit.arrays import Ids
from ontokit.models.neighbours import Neighbours

if TYPE_CHECKING:
    from ontokit.learning.profiles import Profiles

_ALIKE, _DESCRIBED, _SPELLED, _BROADER = 12, 7, 7, 16


class Shelf:
    """For more objects than any of its searches finds."""

    def __init__(self, profiles: "Profiles", objects: Ids, questions: int) -> None:
        self.meaning = Neighbours(profiles.meaning, objects, questions)
        self._searches = [
            (self.meaning, profiles.meaning, _ALIKE),
            (Neighbours(profiles.described, objects, questions), profiles.described, _DESCRIBED),
            (Neighbours(profiles.spelling, objects, questions), profiles.spelling, _SPELLED),
            (Neighbours(profiles.above, objects, questions), profiles.below, _BROADER),
        ]
        self._rows = np.full(profiles.size, -1)
        self._found = np.zeros((0, _ALIKE + _DESCRIBED + _SPELLED + _BROADER), np.int64)

    def search_for(self, subjects: Ids) -> None:
        new = subjects[self._rows[subjects] < 0]
        found = np.hstack([index.search(space, count, new)[1] for index, space, count in self._searches])
        self._found = np.vstack([self._found, found])
        self._rows[new] = np.arange(len(self._found) - len(new), len(self._found))

    def near(self, subjects: Ids, *, is_brief: bool) -> Ids:
        """A row of objects per subject, padded with -1. A brief row has fewer of the broader names."""
        return self._found[self._rows[subjects], : -_BROADER // 2 if is_brief else None]
