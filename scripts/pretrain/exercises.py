"""Questions of each kind, cut from a source as users pose them: with no examples, a few, or many."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

import numpy as np
from corpus import Source
from rdflib import OWL, RDF, RDFS, URIRef

from ontokit.arrays import Ids, Pairs, as_pairs, unique_pairs
from ontokit.learning import RelationTask, Task, TaxonomyTask, TypingTask
from ontokit.learning.cross_validation import MaskedFold, without_some_answers
from ontokit.learning.growth import bypassing, growth_steps
from ontokit.learning.sparse import closure, matrix_of

Random = np.random.Generator
NOBODY = np.zeros(0, np.int64)
SYMMETRIC = {"equivalentClass": OWL.equivalentClass, "disjointWith": OWL.disjointWith}


def taxonomy(source: Source, random: Random) -> Iterator[MaskedFold]:
    """A bare list, new names for an ontology, and a list to link up with the help of examples beyond it."""
    every = source.parents
    links = branch(every, random, int(random.choice([15, 40, 100, 250, 500])))
    names = np.unique(links)
    task = TaxonomyTask(RDFS.subClassOf, "parent", names, names, as_pairs())
    if random.random() < 0.3:  # a list that lacks many of its names' parents
        is_listed = np.isin(np.arange(len(source.names)), names) & (random.random(len(source.names)) < 0.7)
        listed = np.flatnonzero(is_listed)
        yield MaskedFold(
            [replace(task, subjects=listed, objects=listed)], [_nearest(links, is_listed)], NOBODY
        )
    else:
        yield _exercise([task], [links], 0, random)
    # Small ontologies are answered by the pretrained ranker alone.
    base = every if random.random() < 0.7 else branch(every, random, int(random.choice([15, 30, 80])))
    steps = growth_steps(base, source.iris, int(np.clip(len(base) // 8, 2, 120)), random)
    for step in islice(steps, start := int(random.integers(8)), start + 2):
        objects = np.setdiff1d(base, step.absent)
        yield MaskedFold(
            [replace(task, subjects=step.asked, objects=objects, known=step.visible)],
            [step.hidden],
            NOBODY,
            answerless=step.answerless,
        )
    if len(links) > 30 and random.random() < 0.5:
        hidden = random.random(len(links)) < random.choice([0.25, 0.6, 0.9])
        names = np.unique(links[hidden | (random.random(len(links)) < 0.1)])
        yield MaskedFold(
            [replace(task, subjects=names, objects=names, known=links[~hidden])], [links[hidden]], NOBODY
        )


def types(source: Source, random: Random) -> Iterator[MaskedFold]:
    every = unique_pairs(source.parents, source.types)
    # A term's type is the nearest class above it among those offered.
    above = closure(matrix_of(every, len(source.names)), 3, decay=0.5).tocoo()
    classes = np.unique(every[:, 1])
    for examples in (0, random.choice([0.1, 0.5, 0.85])):
        sizes = np.bincount(every[:, 1])[classes] ** 0.5
        count = min(int(random.choice([4, 10, 25, 60])), len(classes))
        offered = np.sort(random.choice(classes, count, replace=False, p=sizes / sizes.sum()))
        usable = np.isin(above.col, offered) & ~np.isin(above.row, classes)
        order = np.lexsort((-above.data[usable], above.row[usable]))
        links = np.column_stack([above.row[usable], above.col[usable]])[order].astype(np.int64)
        links = random.permutation(links[np.diff(links[:, 0], prepend=-1) != 0])[: 400 if examples else 150]
        objects = (
            np.unique(links[:, 1]) if random.random() < 0.6 else offered if random.random() < 0.5 else classes
        )
        hierarchy = (
            source.parents[np.isin(source.parents[:, 0], classes)] if random.random() < 0.4 else as_pairs()
        )
        if len(links) > 5:
            task = TypingTask(RDF.type, "type", NOBODY, objects, as_pairs(), hierarchy=hierarchy)
            yield without_some_answers(_exercise([task], [links], examples, random), random)


def relations(source: Source, random: Random) -> Iterator[MaskedFold]:
    usable = {name: pairs for name, pairs in _with_disjoint_siblings(source).items() if len(pairs) >= 5}
    # Equivalence and disjointness are asked for far more often than any one other relation.
    odds = np.array([max(1, len(usable) / 4) if name in SYMMETRIC else 1 for name in usable])
    for examples in (0, random.choice([0, 0.2, 0.7])) if usable else ():
        count = min(len(usable), int(random.integers(1, 4)))
        chosen = random.choice(list(usable), count, replace=False, p=odds / odds.sum()).tolist()
        links = [random.permutation(usable[name])[: random.integers(10, 90)] for name in chosen]
        # Equivalent names are rare in real ontologies, and disjoint ones common.
        links = [
            pairs[: 1 + len(pairs) // random.integers(1, 6)] if name == "equivalentClass" else pairs
            for name, pairs in zip(chosen, links, strict=True)
        ]
        asked = np.unique(np.concatenate(links))
        if random.random() < 0.4:
            asked = np.union1d(asked, random.permutation(np.unique(source.parents))[: len(asked)])
        # Names that are linked in some other way are the hardest wrong answers.
        for other in islice(usable.values(), 8) if random.random() < 0.6 else ():
            asked = np.union1d(asked, random.permutation(other)[: 3 + len(asked) // 30])
        links = [usable[name][np.isin(usable[name], asked).all(axis=1)] for name in chosen]
        tasks: list[Task] = [
            RelationTask(
                SYMMETRIC.get(name, URIRef("urn:relation")), name, asked, asked, as_pairs(), name in SYMMETRIC
            )
            for name in chosen
        ]
        yield _exercise(tasks, links, examples, random)


def _with_disjoint_siblings(source: Source) -> dict[str, Pairs]:
    """Ontologists mostly declare the few children of one class disjoint."""
    families = defaultdict(list)
    for child, parent in source.parents.tolist():
        families[parent].append(child)
    siblings = [pair for family in families.values() if len(family) <= 6 for pair in combinations(family, 2)]
    stated = source.relations.get("disjointWith", as_pairs())
    return source.relations | {"disjointWith": unique_pairs(stated, as_pairs(siblings))}


def _exercise(tasks: list[Task], links: list[Pairs], examples: float, random: Random) -> MaskedFold:
    """Shows a share of the links as examples, and asks for the rest."""
    posed, hidden = [], []
    for task, pairs in zip(tasks, links, strict=True):
        shown = random.random(len(pairs)) < examples
        shown[0] = False
        subjects = task.subjects if len(task.subjects) else np.unique(pairs[~shown, 0])
        posed.append(replace(task, subjects=subjects, known=unique_pairs(pairs[shown])))
        hidden.append(task.both_ways(pairs[~shown]))
    return MaskedFold(posed, hidden, NOBODY)


def _nearest(links: Pairs, is_listed: np.ndarray) -> Pairs:
    pairs = bypassing(matrix_of(links, len(is_listed)), ~is_listed)
    return pairs[is_listed[pairs[:, 0]]]


def branch(links: Pairs, random: Random, size: int) -> Pairs:
    """Links between about `size` classes that hang together, grown outward from a random one."""
    members: Ids = links[random.integers(len(links))]
    while len(members) < size:
        touching = np.isin(links, members)
        parents = np.setdiff1d(links[touching[:, 0], 1], members)
        children = random.permutation(np.setdiff1d(links[touching[:, 1], 0], members))
        if not len(parents) + len(children):
            break
        members = np.union1d(members, np.concatenate([parents, children[: max(5, size // 6)]]))
    return links[np.isin(links, members).all(axis=1)]
