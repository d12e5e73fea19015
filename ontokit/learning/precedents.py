"""What the known links of similar entities suggest for some questions."""

import numpy as np
from scipy.sparse import csr_array

from ontokit.arrays import Floats, Ids, unit
from ontokit.cores import in_parallel, pieces
from ontokit.learning.known import Known
from ontokit.learning.profiles import Profiles
from ontokit.learning.sparse import scale_columns, shares, unit_rows

_NEIGHBOURS = 32
_RIDGE = 0.3
_SHARPNESS = 1.5


class Precedents:
    """Each matrix has a row per question in `subjects`."""

    def __init__(self, profiles: Profiles, known: Known, subjects: Ids) -> None:
        similarity, self.examples = known.example_index.nearest_others(subjects, _NEIGHBOURS)
        self.similarity = np.where(self.examples >= 0, similarity, 0).astype(np.float32)
        self._size = profiles.size
        ridge = self._spread(_ridge_weights(profiles.likeness, self.examples, self.similarity))
        soft = shares(self._spread(np.exp(12 * (self.similarity - 1))))
        self.ridge = ridge @ (known.links - known.rejected)
        self.votes = soft @ known.links
        # A high power of the similarities makes their sum stand for the largest.
        self.nearest_member = (self._spread(np.maximum(self.similarity, 0.05) ** 16) @ known.links).power(
            1 / 16
        )
        self.broader_votes = self.ridge @ known.ancestors

        # The answer expected outright, and by analogy: as the example is to its answer, so is the question.
        answers = soft @ known.mean_links
        self.expected = unit((ridge @ known.mean_links) @ profiles.meaning)
        self.analogy = unit(profiles.meaning[subjects] + (answers - soft) @ profiles.meaning)
        wording = profiles.words[subjects] + (answers - soft) @ profiles.words
        wording.data = np.where(wording.data > 0.05, np.minimum(wording.data, 1), 0)
        wording.eliminate_zeros()
        self.wording = unit_rows(scale_columns(wording, profiles.word_rarity))

    def _spread(self, weights: Floats) -> csr_array:
        rows, places = np.nonzero(self.examples >= 0)
        cells = (weights[rows, places].astype(np.float32), (rows, self.examples[rows, places]))
        return csr_array(cells, shape=(len(self.examples), self._size))


def _ridge_weights(space: Floats, examples: Ids, similarity: Floats) -> Floats:
    """Kernel ridge regression among each question's nearest examples: linear in their number, not cubic."""
    if not examples.size:
        return similarity

    def solve(rows: slice) -> Floats:
        present = examples[rows] >= 0
        vectors = space[examples[rows]]
        gram = _kernel(vectors @ vectors.transpose(0, 2, 1)) * (present[:, :, None] & present[:, None, :])
        gram += _RIDGE * np.eye(examples.shape[1], dtype=np.float32)
        return np.linalg.solve(gram, (_kernel(similarity[rows]) * present)[..., None])[..., 0]

    return np.concatenate(in_parallel(solve, pieces(len(examples), 32)))


def _kernel(cosines: Floats) -> Floats:
    return np.expm1(_SHARPNESS * cosines) / np.float32(np.expm1(_SHARPNESS))
