"""The objects nearest to each name. Rehearsals and second passes ask again, so answers are kept."""

from typing import TYPE_CHECKING

import numpy as np

from ontokit.arrays import Ids
from ontokit.models.neighbours import Neighbours

if TYPE_CHECKING:
    from ontokit.learning.profiles import Profiles

_ALIKE, _DESCRIBED, _SPELLED, _BROADER = 12, 7, 7, 16


class Shelf:
    def __init__(self, profiles: "Profiles", objects: Ids, questions: int) -> None:
        self.meaning = Neighbours(profiles.meaning, objects, questions)
        self._searches = [
            (self.meaning, profiles.meaning, _ALIKE),
            (Neighbours(profiles.described, objects, questions), profiles.described, _DESCRIBED),
            (Neighbours(profiles.spelling, objects, questions), profiles.spelling, _SPELLED),
            (Neighbours(profiles.above, objects, questions), profiles.below, _BROADER),
        ]
        self._found: dict[int, Ids] = {}

    def near(self, subjects: Ids, *, is_brief: bool) -> Ids:
        """A row of objects per subject, padded with -1. A brief row has fewer of the broader names."""
        new = [subject for subject in subjects.tolist() if subject not in self._found]
        rows = np.hstack([index.search(space[new], count)[1] for index, space, count in self._searches])
        self._found.update(zip(new, rows, strict=True))
        table = np.array([self._found[subject] for subject in subjects.tolist()], np.int64)
        return table.reshape(len(subjects), rows.shape[1])[:, : -_BROADER // 2 if is_brief else None]
