"""Off-topic names that join the rehearsals, so that the ranker learns to leave such names unplaced."""

from dataclasses import replace

import numpy as np
from rdflib import URIRef

from ontokit.arrays import Ids
from ontokit.learning.phrases import phrase_of
from ontokit.ontology.index import OntologyIndex

_NAMES = """accordion, tax return, walrus, bus timetable, sonnet, kneecap, wedding cake, referendum, glacier,
    password, Napoleon, garden hose, jealousy, tennis racket, Portugal, spark plug, opera, maple syrup,
    invoice, February, lighthouse, chess opening, daffodil, overdraft, pyjamas, jury duty, comet tail,
    toothache, barbecue, adverb, horseshoe crab, subway station, monastery, lullaby, paper clip, quartz,
    Bolivia, search engine, midwife, stamp collecting, prime number, canoe, birthday, weeping willow,
    insulin, trade union, mosquito net, folklore, parking ticket, magnet, flamingo, beach holiday, velvet,
    TODO, misc, n/a, item 12, xq7, see above, untitled"""


def with_strangers(index: OntologyIndex) -> tuple[OntologyIndex, Ids]:
    """The index with them at its end, and their ids. One that shares a word with it is no stranger."""
    used = {word for name in index.names for word in phrase_of(name)}
    names = [name.strip() for name in _NAMES.split(",") if used.isdisjoint(phrase_of(name))]
    unflagged = np.zeros(len(names), bool)
    wider = replace(
        index,
        iris=[*index.iris, *(URIRef(f"urn:ontokit:stranger:{number}") for number in range(len(names)))],
        names=[*index.names, *names],
        definitions=[*index.definitions, *[""] * len(names)],
        synonyms=[*index.synonyms, *[()] * len(names)],
        is_class=np.append(index.is_class, unflagged),
        is_individual=np.append(index.is_individual, unflagged),
        is_deprecated=np.append(index.is_deprecated, unflagged),
    )
    return wider, np.arange(len(index.names), len(wider.names))
