"""Numbers that describe candidate links, as named columns."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from ontokit.arrays import Ids
from ontokit.learning.sparse import group_max

# Rises whenever a feature changes its values, as with a new encoder. Saved models are then refitted.
FEATURES_VERSION = 2

Columns = dict[str, NDArray[np.generic]]


def with_gaps(columns: Columns, questions: Ids, names: Iterable[str]) -> Columns:
    """Adds how far each candidate falls short of its question's best, by each of the measures named."""
    measures = {name: columns[name].astype(np.float32) for name in names}
    return columns | {
        f"{name}_gap": group_max(questions, values) - values for name, values in measures.items()
    }
