"""Questions of each kind, as users pose them: with no examples, a few, or many."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from rdflib import OWL, RDF, RDFS, URIRef

from ontokit.arrays import Ids, Pairs, as_pairs, unique_pairs
from ontokit.learning import RelationTask, Task, TaxonomyTask, TypingTask
from ontokit.learning.cross_validation import MaskedFold
from ontokit.learning.sparse import closure, matrix_of
from ontokit.ontology.index import OntologyIndex

Random = np.random.Generator
NOBODY = np.zeros(0, np.int64)


def taxonomy(index: OntologyIndex, _: dict[URIRef, str], random: Random) -> Iterator[MaskedFold]:
    links = _branch(index, random, int(random.choice([20, 60, 200, 500])))
    names = np.unique(links)
    task = TaxonomyTask(RDFS.subClassOf, "parent", names, names, as_pairs())
    yield _exercise([task], [links], 0, random)
    every = index.known(RDFS.subClassOf)
    leaves = np.setdiff1d(every[:, 0], every[:, 1])
    if random.random() < 0.5:
        # New leaves for an ontology, or a list to link up with the help of examples beyond it.
        asked = random.permutation(leaves)[: min(80, max(1, len(leaves) // 5))]
        known = every[~np.isin(every[:, 0], asked)]
        task = replace(task, subjects=np.sort(asked), objects=np.unique(every), known=known)
        yield MaskedFold([task], [every[np.isin(every[:, 0], asked)]], NOBODY, True)
    elif len(links) > 30:
        hidden = random.random(len(links)) < random.choice([0.25, 0.6, 0.9])
        names = np.unique(links[hidden | (random.random(len(links)) < 0.1)])
        yield MaskedFold(
            [replace(task, subjects=names, objects=names, known=links[~hidden])],
            [links[hidden]],
            NOBODY,
            True,
        )


def types(index: OntologyIndex, _: dict[URIRef, str], random: Random) -> Iterator[MaskedFold]:
    hierarchy = index.known(RDFS.subClassOf)
    every = unique_pairs(hierarchy, index.known(RDF.type))
    direct = matrix_of(every, len(index.names))
    # A term's type is the nearest class above it among those offered.
    above = closure(direct, 3, decay=0.5).tocoo()
    classes = np.unique(every[:, 1])
    for examples in (0, random.choice([0.1, 0.5, 0.85])):
        sizes = np.bincount(every[:, 1])[classes] ** 0.5
        count = min(int(random.choice([4, 10, 25, 60])), len(classes))
        offered = np.sort(random.choice(classes, count, replace=False, p=sizes / sizes.sum()))
        usable = np.isin(above.col, offered) & ~np.isin(above.row, classes)
        order = np.lexsort((-above.data[usable], above.row[usable]))
        links = np.column_stack([above.row[usable], above.col[usable]])[order].astype(np.int64)
        links = random.permutation(links[np.diff(links[:, 0], prepend=-1) != 0])[
            : 150 if not examples else 400
        ]
        objects = (
            np.unique(links[:, 1]) if random.random() < 0.6 else offered if random.random() < 0.5 else classes
        )
        task = TypingTask(
            RDF.type,
            "type",
            NOBODY,
            objects,
            as_pairs(),
            hierarchy=hierarchy if random.random() < 0.3 else as_pairs(),
        )
        if len(links) > 5:
            yield _exercise([task], [links], examples, random)


def relations(index: OntologyIndex, names: dict[URIRef, str], random: Random) -> Iterator[MaskedFold]:
    usable = [
        p for p, pairs in index.links.items() if p not in (RDFS.subClassOf, RDF.type) and len(pairs) >= 5
    ]
    for examples in (0, random.choice([0, 0.2, 0.7])) if usable else ():
        chosen = [usable[n] for n in random.permutation(len(usable))[: random.integers(1, 4)]]
        links = [random.permutation(index.known(p))[: random.integers(10, 90)] for p in chosen]
        # Equivalent names are rare in real ontologies, and disjoint ones common.
        links = [
            pairs[: 1 + len(pairs) // random.integers(1, 6)] if p == OWL.equivalentClass else pairs
            for p, pairs in zip(chosen, links, strict=True)
        ]
        asked = np.unique(np.concatenate(links))
        if random.random() < 0.4:
            asked = np.union1d(
                asked, random.permutation(np.unique(index.known(RDFS.subClassOf)))[: len(asked)]
            )
        # Names that are linked in some other way are the hardest wrong answers.
        for other in usable if random.random() < 0.6 else ():
            asked = np.union1d(asked, random.permutation(index.known(other))[: 3 + len(asked) // 30])
        links = [index.known(p)[np.isin(index.known(p), asked).all(axis=1)] for p in chosen]
        tasks = [
            RelationTask(
                p,
                names.get(p) or p.split("#")[-1].split(":")[-1],
                asked,
                asked,
                as_pairs(),
                p in (OWL.equivalentClass, OWL.disjointWith),
            )
            for p in chosen
        ]
        yield _exercise(tasks, links, examples, random)


def _exercise(tasks: list[Task], links: list[Pairs], examples: float, random: Random) -> MaskedFold:
    """Shows a share of the links as examples, and asks for the rest."""
    posed, hidden = [], []
    for task, pairs in zip(tasks, links, strict=True):
        shown = random.random(len(pairs)) < examples
        shown[0] = False
        subjects = task.subjects if len(task.subjects) else np.unique(pairs[~shown, 0])
        posed.append(replace(task, subjects=subjects, known=unique_pairs(pairs[shown])))
        hidden.append(task.both_ways(pairs[~shown]))
    # A name with no parent may be a root, or may have lost its link to an answer key's.
    unanswered = np.setdiff1d(posed[0].subjects, links[0][:, 0]) if tasks[0].kind == "taxonomy" else NOBODY
    return MaskedFold(posed, hidden, unanswered[random.random(len(unanswered)) < 0.7], True)


def _branch(index: OntologyIndex, random: Random, size: int) -> Pairs:
    """About `size` links that hang together, grown outward from a random one."""
    links = index.known(RDFS.subClassOf)
    members: Ids = links[random.integers(len(links))]
    while len(members) < size:
        touching = np.isin(links, members)
        parents = np.setdiff1d(links[touching[:, 0], 1], members)
        children = random.permutation(np.setdiff1d(links[touching[:, 1], 0], members))
        if not len(parents) + len(children):
            break
        members = np.concatenate([members, parents, children[: max(5, size // 6)]])
    return links[np.isin(links, members).all(axis=1)]
