from itertools import islice

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL, URIRef

from ontokit.arrays import among, as_pairs, unique_pairs
from ontokit.learning import RelationTask, TaxonomyTask, TypingTask
from ontokit.learning.cross_validation import masked_folds
from ontokit.learning.growth import growth_steps
from ontokit.learning.truth import is_true, true_links
from ontokit.ontology.index import OntologyIndex

entities = st.integers(0, 24)
some = st.sets(entities, min_size=1).map(lambda chosen: np.array(sorted(chosen)))
links = st.lists(
    st.tuples(entities, entities).filter(lambda link: link[0] != link[1]), min_size=4, max_size=60
)


def numbered(count):
    flags, iris = np.ones(count, bool), [URIRef(f"urn:T_{number:04d}") for number in range(count)]
    return OntologyIndex(iris, list(map(str, iris)), [""] * count, [()] * count, flags, ~flags, ~flags)


@given(st.sampled_from([TypingTask, TaxonomyTask, RelationTask]), st.booleans(), some, some, links)
def test_a_hidden_link_is_never_among_the_examples(kind, symmetric, subjects, objects, known):
    known = unique_pairs(as_pairs(known))
    task = kind(OWL.sameAs, "link", subjects, objects, known, symmetric and kind is RelationTask)
    for masked in masked_folds([task], numbered(25), seed=0):
        [posed], [hidden] = masked.tasks, masked.hidden
        assert not among(hidden, posed.both_ways(posed.known)).any()
        links = np.concatenate([hidden, posed.known])
        # Where a class is hidden, its children are linked past it.
        is_implied = is_true(true_links(task, 25), links) & task.is_transitive
        assert (among(links, task.both_ways(known)) | is_implied).all()


def test_new_names_are_asked_about_with_no_links(world, links):
    task = world.task(["sparrow"], known=links[1:])
    for masked in masked_folds([task], world.index, seed=0):
        [posed] = masked.tasks
        assert len(posed.subjects)
        assert not np.isin(posed.known, posed.subjects).any()


def test_a_list_is_validated_as_a_list(world, links):
    inside = {name for link in links[:20] for name in link}
    for masked in masked_folds([world.task(inside, inside, links[20:])], world.index, seed=0):
        [posed], [hidden] = masked.tasks, masked.hidden
        assert np.array_equal(posed.subjects, posed.objects)
        assert np.isin(hidden, posed.subjects).all()


def test_growth_hides_branches_the_newest_classes_and_right_answers():
    tree = as_pairs([(child, (child - 1) // 3) for child in range(1, 364)])
    steps = list(islice(growth_steps(tree, numbered(364).iris, 40, np.random.default_rng(0)), 16))
    leaves, branches, newest = steps[:3]
    assert not np.isin(leaves.asked, tree[:, 1]).any()
    assert np.isin(branches.hidden[:, 1], branches.asked).mean() > 0.3
    assert newest.asked.tolist() == list(range(324, 364))
    assert any(len(step.answerless) for step in steps)
    assert any(not among(step.hidden, tree).all() for step in steps)
    for step in steps:
        assert not np.isin(step.visible, np.concatenate([step.asked, step.absent])).any()


def test_some_terms_are_asked_about_without_their_type():
    known = as_pairs([(term, 200 + term % 40) for term in range(200)])
    task = TypingTask(OWL.sameAs, "type", np.array([240]), np.arange(200, 240), known)
    folds = masked_folds([task], numbered(241), seed=0)
    assert any(len(masked.answerless) for masked in folds)
    for masked in folds:
        assert not np.isin(200 + masked.answerless % 40, masked.tasks[0].objects).any()
