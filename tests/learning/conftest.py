from dataclasses import replace

import numpy as np
import pytest
from rdflib import RDFS, URIRef

from ontokit.arrays import as_pairs, unique_pairs
from ontokit.learning import TaxonomyTask
from ontokit.ontology.index import OntologyIndex

KINDS = {
    "bird": "sparrow robin falcon heron owl parrot pigeon swan crow duck finch eagle gull stork wren",
    "fish": "salmon trout herring cod tuna carp pike eel perch sardine mackerel haddock anchovy",
    "tree": "oak birch maple willow elm beech pine cedar spruce poplar alder larch fir",
    "tool": "hammer wrench chisel saw drill pliers screwdriver mallet rake shovel spade axe",
    "garment": "shirt jacket skirt coat sweater scarf blouse vest trousers dress cardigan",
    "vehicle": "truck bus tractor van taxi motorcycle tram scooter jeep ambulance lorry",
}


class World:
    """Named entities, all classes, and tasks over them."""

    def __init__(self, names, definitions=None):
        names = sorted(set(names))
        everything = np.ones(len(names), bool)
        iris = [URIRef(f"urn:test:{number}") for number in range(len(names))]
        texts = [(definitions or {}).get(name, "") for name in names]
        self.index = OntologyIndex(
            iris, names, texts, [()] * len(names), everything, ~everything, ~everything
        )

    def ids(self, names):
        return np.array(sorted(map(self.index.names.index, set(names))), np.int64)

    def pairs(self, links):
        return unique_pairs(as_pairs([[self.index.names.index(name) for name in link] for link in links]))

    def task(self, subjects, objects=None, known=(), kind=TaxonomyTask, **changes):
        answers = self.ids(objects or self.index.names)
        task = kind(RDFS.subClassOf, "parent", self.ids(subjects), answers, self.pairs(known))
        return replace(task, **changes)

    def named(self, pairs):
        return {(self.index.names[subject], self.index.names[target]) for subject, target in pairs}

    def chosen(self, ranking):
        return self.named(ranking.shortlist.pairs[ranking.shortlist.confidence >= ranking.threshold])

    def best(self, ranking):
        pairs = ranking.shortlist.pairs
        return dict(self.named(pairs[np.unique(pairs[:, 0], return_index=True)[1]]))


@pytest.fixture(scope="session")
def world_of():
    return World


@pytest.fixture(scope="session")
def links():
    return [(name, kind) for kind, names in KINDS.items() for name in names.split()]


@pytest.fixture(scope="session")
def world(links):
    return World(name for link in links for name in link)
