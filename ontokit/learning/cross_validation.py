"""Masked-link cross-validation: hide some known links, and ask for them as the real question is asked.

A few off-topic names, the distractors, join each fold, so that the ranker learns to leave them unplaced.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from rdflib import URIRef

from ontokit.arrays import Flags, Ids, Pairs, unique_pairs
from ontokit.learning.features.phrases import phrase_of
from ontokit.learning.task import Task
from ontokit.ontology.index import OntologyIndex

_LINKS_WANTED = 3000
_QUESTIONS_WANTED = 2000  # past these, a further round of the same links adds nothing
_DISTRACTORS_PER_LINK = 0.05
_NOBODY = np.zeros(0, np.int64)
_MOST_FOLDS = 16
_MOST_QUESTIONS_AT_ONCE = 6000


@dataclass(frozen=True)
class MaskedFold:
    """The tasks of one kind, with some links hidden."""

    tasks: list[Task]
    hidden: list[Pairs]  # per task
    unanswered: Ids  # subjects whose true answer nobody knows, which must not count as mistakes
    is_first_round: bool  # the first round's rehearsals hide each link at most once
    fold: int | None = None  # set where whole ontologies are held out, not subjects


def masked_folds(tasks: Sequence[Task], size: int, seed: int, distractors: Ids = _NOBODY) -> list[MaskedFold]:
    """A few of the `strangers` are asked about too, and have no answer."""
    sampler = _FoldSampler(tasks, size)
    random = np.random.default_rng(seed)
    found: list[MaskedFold] = []
    asked = 0
    for round_ in range(_MOST_FOLDS // sampler.folds):
        folds = sampler.deal(random)
        for fold in range(sampler.folds):
            if (folds == fold).any():
                masked = sampler.mask(folds == fold, random, is_first_round=not round_)
                count = min(
                    len(distractors), int(_DISTRACTORS_PER_LINK * (folds == fold).sum() + 1 + random.random())
                )
                extra = random.choice(distractors, count, replace=False)
                posed = [replace(task, subjects=np.union1d(task.subjects, extra)) for task in masked.tasks]
                found.append(replace(masked, tasks=posed))
                asked += (folds == fold).sum()
            if asked >= _LINKS_WANTED and len(found) >= 2:
                return found
        if sum(len(masked.tasks[0].subjects) for masked in found) >= _QUESTIONS_WANTED:
            break
    return found


def _share(flags: Flags, of: Flags) -> float:
    return float((flags & of).sum() / max(of.sum(), 1))


class _FoldSampler:
    """The shape of the real question, which every rehearsal copies."""

    def __init__(self, tasks: Sequence[Task], size: int) -> None:
        self.tasks, self.size = tasks, size
        # A symmetric link is one row, so that both directions are hidden together.
        rows = [unique_pairs(np.sort(task.known, axis=1)) if task.symmetric else task.known for task in tasks]
        rows = [pairs[pairs[:, 0] != pairs[:, 1]] for pairs in rows]
        self.links = np.concatenate(rows)
        self.task_of = np.repeat(np.arange(len(tasks)), list(map(len, rows)))
        self.type = type(tasks[0])
        self.subjects = self._flags(*(task.subjects for task in tasks))
        self.objects = self._flags(*(task.objects for task in tasks))
        # Links are sought within a list of names, while the examples reach beyond it.
        self.is_scoped = self.type.links_peers and not self.objects[self.links[:, 1]].mean() > 0.98
        self.answered_share = self._answered_share(self.links, self.subjects, self.objects)
        self.seen_share = _share(self._flags(self.links.ravel()), self.subjects)
        self.hides_subjects = not self.is_scoped and self.answered_share < 0.02
        self.folds = 4 if self.is_scoped or not self.type.is_placement else 8

    def deal(self, random: np.random.Generator) -> Ids:
        """The rehearsal of a round in which each link is hidden, or -1."""
        folds = max(self.folds, len(self.links) // _MOST_QUESTIONS_AT_ONCE)
        if not self.hides_subjects:
            return random.permutation(len(self.links)) % folds
        child, parent = self.links.T
        fold_of = np.full(self.size, -1)
        examples = np.unique(child)
        fold_of[examples] = random.permutation(len(examples)) % folds
        is_inner = self._flags(parent)
        if self.type.is_transitive and _share(is_inner, self.subjects) < 0.1 and not is_inner[examples].all():
            # New names are mostly leaves; now and then one is the parent of a few others.
            weight = np.bincount(parent, np.where(is_inner[child], 99, 1), self.size)
            is_twig = is_inner & (weight <= 4) & (random.random(self.size) < 0.3)
            fold_of[is_inner & ~is_twig] = -1
            fold_of[child[is_twig[parent]]] = fold_of[parent[is_twig[parent]]]
        return fold_of[child]

    def mask(self, hidden: Flags, random: np.random.Generator, *, is_first_round: bool) -> MaskedFold:
        subjects, objects = self._scope(hidden, random)
        ends = self.links.T
        visible = ~hidden
        if self.is_scoped:
            # If the real names are mostly strangers to the examples, make these so too.
            seen = _share(self._flags(self.links[visible].ravel()), subjects)
            if self.seen_share < seen - 0.2:
                distractors = subjects & (random.random(self.size) > self.seen_share / seen)
                visible &= ~distractors[ends].any(axis=0)
        elif not self.type.links_peers and self._flags(ends[1])[self.objects].all():
            objects = self._flags(ends[1, visible])  # every real type has an example, so these must too
        answers = ~visible & subjects[ends[0]] & (objects[ends[1]] | (not self.type.links_peers))
        tasks = [
            replace(
                task,
                subjects=np.flatnonzero(subjects),
                objects=np.flatnonzero(objects)
                if self.is_scoped or not self.type.links_peers
                else task.objects,
                known=self.links[visible & (self.task_of == number)],
            )
            for number, task in enumerate(self.tasks)
        ]
        truth = [task.both_ways(self.links[answers & (self.task_of == n)]) for n, task in enumerate(tasks)]
        unanswered = self.subjects & ~self._flags(ends[0]) & self.type.is_placement
        return MaskedFold(tasks, truth, np.flatnonzero(unanswered), is_first_round)

    def _scope(self, hidden: Flags, random: np.random.Generator) -> tuple[Flags, Flags]:
        """The hidden links' subjects, and enough others that as many already have an answer as really do."""
        visible = random.permutation(self.links[~hidden])
        ends = slice(None) if self.is_scoped or any(task.symmetric for task in self.tasks) else slice(1)
        bystanders = _NOBODY
        if not self.type.is_placement and not self.is_scoped:
            # Most entities have no link of a given relation, and the ranker has to see that.
            linkless = np.flatnonzero((self.subjects | self.objects) & ~self._flags(self.links[:, 0]))
            count = min(
                int(len(linkless) * (hidden.mean() if self.hides_subjects else 1)), _MOST_QUESTIONS_AT_ONCE
            )
            bystanders = random.permutation(linkless)[:count]
        options = []
        for share in (0, 0.03, 0.06, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.7, 1):
            padding = visible[: min(int(share * len(visible)), _MOST_QUESTIONS_AT_ONCE)]
            subjects = self._flags(self.links[hidden, ends].ravel(), padding[:, ends].ravel(), bystanders)
            objects = subjects if self.is_scoped else self.objects
            mismatch = abs(self._answered_share(visible, subjects, objects) - self.answered_share)
            options.append((mismatch, share, subjects, objects))
        return min(options, key=lambda option: option[:2])[2:]

    def _answered_share(self, links: Pairs, subjects: Flags, objects: Flags) -> float:
        return _share(self._flags(links[objects[links[:, 1]], 0]), subjects)

    def _flags(self, *ids: Ids) -> Flags:
        flags = np.zeros(self.size, bool)
        flags[np.concatenate(ids)] = True
        return flags


_NAMES = """accordion, tax return, walrus, bus timetable, sonnet, kneecap, wedding cake, referendum, glacier,
    password, Napoleon, garden hose, jealousy, tennis racket, Portugal, spark plug, opera, maple syrup,
    invoice, February, lighthouse, chess opening, daffodil, overdraft, pyjamas, jury duty, comet tail,
    toothache, barbecue, adverb, horseshoe crab, subway station, monastery, lullaby, paper clip, quartz,
    Bolivia, search engine, midwife, stamp collecting, prime number, canoe, birthday, weeping willow,
    insulin, trade union, mosquito net, folklore, parking ticket, magnet, flamingo, beach holiday, velvet,
    TODO, misc, n/a, item 12, xq7, see above, untitled"""


def with_distractors(index: OntologyIndex) -> tuple[OntologyIndex, Ids]:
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
