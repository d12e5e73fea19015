"""What the features read from names and definitions, and that the shipped models still fit them."""

import json
from pathlib import Path

import numpy as np
import pytest
from rdflib import URIRef

from ontokit.learning.features import FEATURES_VERSION
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.matrix import feature_matrices
from ontokit.learning.pretrained import pretrained_model
from ontokit.settings import DEFAULT_EMBEDDER

PINNED = Path(__file__).with_name("feature-means.json")


def features(world, task):
    [table] = feature_matrices(EntityFeatures(world.index, DEFAULT_EMBEDDER), [task])
    return table


def having(world, table, name):
    return world.named(table.pairs[table.column(name) > 0])


@pytest.mark.parametrize(
    ("name", "opposite", "parent"),
    [
        ("oral contract", "written contract", "contract"),
        ("opioid agonist therapy", "opioid antagonist therapy", "opioid therapy"),
        ("unsaturated fat", "saturated fat", "fat"),
        ("non-linear model", "linear model", "model"),
        ("mild hypertension", "hypotension", "tension"),
        ("benign tumour", "malignant tumour", "benign or malignant tumour"),
    ],
)
def test_opposites_are_a_contrast_both_ways(name, opposite, parent, world_of):
    world = world_of([name, opposite, parent])
    table = features(world, world.task(world.index.names))
    assert having(world, table, "contrast") == {(name, opposite), (opposite, name)}


def test_a_definition_can_hold_the_contrast(world_of):
    definitions = {"lipoma": "A benign tumour of fat.", "cancer": "A malignant tumour that spreads."}
    world = world_of([*definitions, "tumour"], definitions)
    assert having(world, features(world, world.task(["lipoma"])), "contrast") == {("lipoma", "cancer")}


@pytest.mark.parametrize(
    "definition",
    [
        "A hand saw that is used on a nail.",
        "A ryoba is a kind of hand saw, for a nail",
        "Any thin hand saws of nail size",
    ],
)
def test_the_genus_is_the_longest_name_that_opens_a_definition(definition, world_of):
    world = world_of(["ryoba", "hand saw", "saw", "nail"], {"ryoba": definition})
    assert having(world, features(world, world.task(["ryoba"])), "genus") == {("ryoba", "hand saw")}


def test_a_cited_id_and_a_pattern_of_names_are_read(world_of):
    names = ["bone", "femur", "repair of bone", "repair of femur", "repair of skin", "skin"]
    world = world_of(names, {"repair of femur": "Surgery (TL:0000002) on a leg."})
    world.index.iris[:] = [URIRef(f"urn:obo/TL_{number:07d}") for number in range(len(names))]
    table = features(world, world.task(["repair of femur"], known=[("femur", "bone")]))
    assert having(world, table, "cited") == {("repair of femur", "repair of bone")}
    assert having(world, table, "parts_linked") == {("repair of femur", "repair of bone")}


def feature_means(world_of, links):
    definitions = {
        "hawk": "A bird that hunts.",
        "sea trout": "A trout of salt water.",
        "oak": "A tree with acorns.",
    }
    world = world_of(
        [*definitions, "unused tool", "used tool", *(n for link in links for n in link)], definitions
    )
    table = features(world, world.task(["hawk", "sea trout", "unused tool"], known=links))
    return {name: round(float(table.column(name).mean()), 3) for name in table.names}


def test_the_features_are_those_that_the_shipped_rankers_were_trained_on(world_of, links):
    """If this fails, rebuild the rankers, raise FEATURES_VERSION, and write the new means to the file."""
    pinned, means = json.loads(PINNED.read_text()), feature_means(world_of, links)
    assert pinned["version"] == FEATURES_VERSION
    assert (
        list(means)
        == list(pinned["means"])
        == pretrained_model("taxonomy").cascade.first.boosters[0].feature_name()
    )
    # Another processor rounds the embeddings differently, which can swap a candidate.
    changed = [
        name for name, mean in means.items() if not np.isclose(mean, pinned["means"][name], 0.05, 0.03)
    ]
    assert not changed
