"""A DeBERTa small enough to train in a moment, and a small ontology to train it on."""

import string

import numpy as np
import pytest
from rdflib import RDF, RDFS, URIRef

from ontokit.arrays import as_pairs, unique_pairs
from ontokit.learning import RelationTask, TaxonomyTask, TypingTask
from ontokit.ontology.index import OntologyIndex

KINDS = ["rock", "tree", "fish", "bird"]
QUALITIES = ["red", "blue", "green", "old", "young", "small", "large", "wild", "rare", "pale", "dark", "wet"]
V3 = {
    "relative_attention": True,
    "share_att_key": True,
    "pos_att_type": ["p2c", "c2p"],
    "position_biased_input": False,
    "position_buckets": 16,
    "norm_rel_ebd": "layer_norm",
}


@pytest.fixture(scope="session")
def make_checkpoint(tmp_path_factory):
    """Saves a DeBERTa with random weights and no head, as Microsoft publishes them."""
    import torch
    import transformers

    def make(model_type="deberta-v2", seed=0, **changes):
        special = ["[PAD]", "[CLS]", "[SEP]", "[UNK]", "[MASK]"]
        words = [
            *KINDS,
            *QUALITIES,
            "[CHILD]",
            "[PARENT]",
            "[HEAD]",
            "[RELATION]",
            "[TAIL]",
            "[TERM]",
            "[DEF]",
        ]
        pieces = [*special, *(f"▁{word}" for word in words), "▁", *string.ascii_letters]
        sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4}
        options = {**V3, **sizes, "initializer_range": 0.15, **changes}
        config = transformers.AutoConfig.for_model(model_type, vocab_size=len(pieces), **options)
        config.tokenizer_class = "DebertaV2Tokenizer"
        folder = tmp_path_factory.mktemp("checkpoint")
        torch.manual_seed(seed)
        transformers.AutoModel.from_config(config).save_pretrained(folder)
        transformers.DebertaV2Tokenizer(vocab=[(piece, -1.0) for piece in pieces]).save_pretrained(folder)
        return str(folder)

    return make


@pytest.fixture(scope="session")
def tiny(make_checkpoint):
    return make_checkpoint()


class Nature:
    """Names such as "red rock" under "rock". The links of the last two qualities are the questions."""

    def __init__(self):
        names = sorted([*KINDS, *(f"{quality} {kind}" for quality in QUALITIES for kind in KINDS)])
        self.ids = {name: number for number, name in enumerate(names)}
        flags = np.ones(len(names), bool)
        iris = [URIRef(f"urn:test:{number}") for number in range(len(names))]
        self.index = OntologyIndex(iris, names, [""] * len(names), [()] * len(names), flags, ~flags, ~flags)
        self.known, self.hidden = self.links(QUALITIES[:-2]), self.links(QUALITIES[-2:])
        self.kinds = np.unique(self.known[:, 1])
        self.everything = np.arange(len(names))

    def links(self, qualities):
        rows = [(self.ids[f"{quality} {kind}"], self.ids[kind]) for quality in qualities for kind in KINDS]
        return unique_pairs(as_pairs(rows))

    def typing(self, **more):
        return TypingTask(RDF.type, "type", self.hidden[:, 0], self.kinds, self.known, **more)

    def taxonomy(self, **more):
        subjects = self.hidden[:, 0]
        return TaxonomyTask(RDFS.subClassOf, "parent", subjects, self.everything, self.known, **more)

    def relation(self, name, known, **more):
        predicate = URIRef(f"urn:test:{name.replace(' ', '_')}")
        return RelationTask(predicate, name, self.hidden[:, 0], self.everything, known, **more)


@pytest.fixture
def nature():
    return Nature()
