import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from rdflib import OWL

from ontokit.arrays import among, as_pairs, unique_pairs
from ontokit.learning import RelationTask, TaxonomyTask, TypingTask
from ontokit.learning.cross_validation import masked_folds

entities = st.integers(0, 24)
some = st.sets(entities, min_size=1).map(lambda chosen: np.array(sorted(chosen)))
links = st.lists(
    st.tuples(entities, entities).filter(lambda link: link[0] != link[1]), min_size=4, max_size=60
)


@given(st.sampled_from([TypingTask, TaxonomyTask, RelationTask]), st.booleans(), some, some, links)
def test_a_hidden_link_is_never_among_the_examples(kind, symmetric, subjects, objects, known):
    known = unique_pairs(as_pairs(known))
    task = kind(OWL.sameAs, "link", subjects, objects, known, symmetric and kind is RelationTask)
    for masked in masked_folds([task], 25, seed=0):
        [posed], [hidden] = masked.tasks, masked.hidden
        assert not among(hidden, posed.both_ways(posed.known)).any()
        assert among(np.concatenate([hidden, posed.known]), task.both_ways(known)).all()


def test_new_names_are_asked_about_with_no_links(world, links):
    task = world.task(["sparrow"], known=links[1:])
    for masked in masked_folds([task], len(world.index.names), seed=0):
        [posed] = masked.tasks
        assert len(posed.subjects)
        assert not np.isin(posed.known, posed.subjects).any()


def test_a_list_is_validated_as_a_list(world, links):
    inside = {name for link in links[:20] for name in link}
    for masked in masked_folds([world.task(inside, inside, links[20:])], len(world.index.names), seed=0):
        [posed], [hidden] = masked.tasks, masked.hidden
        assert np.array_equal(posed.subjects, posed.objects)
        assert np.isin(hidden, posed.subjects).all()
