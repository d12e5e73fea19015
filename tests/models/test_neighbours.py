import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from ontokit.arrays import unit
from ontokit.models.neighbours import Neighbours, nearest

MANY = 10**9  # searches, which call for the approximate index


@pytest.fixture(scope="module")
def space():
    random = np.random.default_rng(0)
    topics = random.normal(size=(300, 24))
    return unit(topics[random.integers(300, size=6000)] + 0.5 * random.normal(size=(6000, 24))).astype("f")


def test_few_names_are_searched_exactly(space):
    similarity, found = nearest(space[:700], space[700:1500], 5)
    products = space[:700] @ space[700:1500].T
    assert np.allclose(similarity, -np.sort(-products)[:, :5], atol=1e-5)
    assert np.allclose(np.take_along_axis(products, found, 1), similarity, atol=1e-5)


def test_many_names_find_nearly_all_their_neighbours(space):
    members, asked = np.arange(1000, 6000), np.arange(0, 6000, 7)
    similarity, found = Neighbours(space, members, MANY).search(space[asked], 10)
    exact = Neighbours(space, members, 1).search(space[asked], 10)[0]
    assert (similarity >= exact[:, -1:] - 1e-5).mean() > 0.95
    assert np.allclose(np.take_along_axis(space[asked] @ space.T, found, 1), similarity, atol=1e-5)
    assert np.isin(found, members).all()
    assert (np.diff(similarity) <= 0).all()


def test_the_number_of_cores_changes_nothing(space, monkeypatch):
    answers = []
    for cores in "13":
        monkeypatch.setenv("OMP_NUM_THREADS", cores)
        with threadpool_limits(1, "blas"):
            answers.append(np.hstack(Neighbours(space, np.arange(6000), MANY).search(space, 5)))
    assert np.array_equal(*answers)


def test_items_that_are_all_equal_are_still_found():
    zeros = np.zeros((5000, 1), np.float32)
    assert (Neighbours(zeros, np.arange(5000), MANY).search(zeros[:50], 3)[1] >= 0).all()
