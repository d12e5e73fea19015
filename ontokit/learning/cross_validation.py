"""Masked-link cross-validation: hide some known links, and ask for them as the real question is asked.

A few off-topic names, the distractors, join each fold, so that the ranker learns to leave them unplaced.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
from rdflib import URIRef

from ontokit.arrays import Flags, Ids, Pairs, unique_pairs
from ontokit.learning.features.phrases import phrase_of
from ontokit.learning.growth import growth_steps
from ontokit.learning.task import Task
from ontokit.ontology.index import OntologyIndex

_LINKS_WANTED = 3000
_QUESTIONS_WANTED = 2000  # past these, a further round of the same links adds nothing
_DISTRACTORS_PER_LINK = 0.05
_NOBODY = np.zeros(0, np.int64)
_MOST_FOLDS = 16
_GROWTH_ROUND = 8  # folds
_LARGEST_STEP = 1 / 3  # of the classes
_MISSING_ANSWERS = 0.1  # share of the questions
_MOST_QUESTIONS_AT_ONCE = 6000


@dataclass(frozen=True)
class MaskedFold:
    """The tasks of one kind, with some links hidden."""

    tasks: list[Task]
    hidden: list[Pairs]  # per task
    unanswered: Ids  # subjects whose true answer nobody knows, which must not count as mistakes
    is_first_round: bool = True  # later rounds hide the same links again
    answerless: Ids = field(default_factory=lambda: _NOBODY)  # subjects that were made to have no answer
    groups: Ids | None = None  # by entity; subjects of one group are cross-fitted together


def masked_folds(
    tasks: Sequence[Task], index: OntologyIndex, seed: int, distractors: Ids = _NOBODY
) -> list[MaskedFold]:
    sampler, random = _FoldSampler(tasks, len(index.iris)), np.random.default_rng(seed)
    grows = sampler.type.is_transitive and sampler.hides_subjects
    found: list[MaskedFold] = []
    for masked in _growth_folds(tasks[0], index, random) if grows else sampler.rounds(random):
        count = min(len(distractors), int(_DISTRACTORS_PER_LINK * _links_in([masked]) + 1 + random.random()))
        extra = random.choice(distractors, count, replace=False)
        posed = [replace(task, subjects=np.union1d(task.subjects, extra)) for task in masked.tasks]
        found.append(replace(masked, tasks=posed, answerless=np.union1d(masked.answerless, extra)))
        if _links_in(found) >= _LINKS_WANTED and len(found) >= (_GROWTH_ROUND if grows else 2):
            break
    return found


def _links_in(folds: Sequence[MaskedFold]) -> int:
    return sum(len(p) // (1 + t.symmetric) for f in folds for t, p in zip(f.tasks, f.hidden, strict=True))


def _growth_folds(task: Task, index: OntologyIndex, random: np.random.Generator) -> Iterator[MaskedFold]:
    """For new names that are to be placed in a hierarchy."""
    links = task.known[task.known[:, 0] != task.known[:, 1]]
    placed = len(np.unique(links[:, 0]))
    # A large step of growth is harder than a small one, so the folds' steps are as large as the real one.
    share = np.clip(len(task.subjects) / (len(task.subjects) + placed), 1 / _GROWTH_ROUND, _LARGEST_STEP)
    size = min(int(share * placed), _LINKS_WANTED // _GROWTH_ROUND)
    # Siblings have nearly the same features, so a model that saw one has as good as seen the others.
    groups = np.arange(len(index.iris))
    groups[links[:, 0]] = links[:, 1]
    objects = np.intersect1d(task.objects, links)
    for number, step in enumerate(islice(growth_steps(links, index.iris, max(size, 1), random), _MOST_FOLDS)):
        posed = replace(
            task, subjects=step.asked, objects=np.setdiff1d(objects, step.absent), known=step.visible
        )
        yield MaskedFold([posed], [step.hidden], _NOBODY, number < _GROWTH_ROUND, step.answerless, groups)


def without_some_answers(masked: MaskedFold, random: np.random.Generator) -> MaskedFold:
    """With a few types taken away, as when a lake is to be typed and no class is a lake."""
    [task], [hidden] = masked.tasks, masked.hidden
    types, counts = np.unique(hidden[:, 1], return_counts=True)
    order = random.permutation(len(types))
    gone = types[order][np.cumsum(counts[order]) <= _MISSING_ANSWERS * len(hidden) + random.random()]
    if len(gone) >= len(types):
        return masked
    known, left = (pairs[~np.isin(pairs[:, 1], gone)] for pairs in (task.known, hidden))
    task = replace(task, objects=np.setdiff1d(task.objects, gone), known=known)
    return replace(masked, tasks=[task], hidden=[left], answerless=np.setdiff1d(hidden[:, 0], left[:, 0]))


def _share(flags: Flags, of: Flags) -> float:
    return float((flags & of).sum() / max(of.sum(), 1))


class _FoldSampler:
    """The shape of the real question, which every fold copies."""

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

    def rounds(self, random: np.random.Generator) -> Iterator[MaskedFold]:
        """Each round hides every link once."""
        questions = 0
        for round_ in range(_MOST_FOLDS // self.folds):
            folds = self._deal(random)
            for fold in (fold for fold in range(self.folds) if (folds == fold).any()):
                masked = self._mask(folds == fold, random, is_first_round=not round_)
                questions += len(masked.tasks[0].subjects)
                yield masked if self.type.links_peers else without_some_answers(masked, random)
            if questions >= _QUESTIONS_WANTED:
                return

    def _deal(self, random: np.random.Generator) -> Ids:
        """The fold of a round in which each link is hidden."""
        folds = max(self.folds, len(self.links) // _MOST_QUESTIONS_AT_ONCE)
        if not self.hides_subjects:
            return random.permutation(len(self.links)) % folds
        examples, rows = np.unique(self.links[:, 0], return_inverse=True)
        return (random.permutation(len(examples)) % folds)[rows]

    def _mask(self, hidden: Flags, random: np.random.Generator, *, is_first_round: bool) -> MaskedFold:
        subjects, objects = self._scope(hidden, random)
        ends = self.links.T
        visible = ~hidden
        if self.is_scoped:
            # If the real names are mostly new to the examples, make these so too.
            seen = _share(self._flags(self.links[visible].ravel()), subjects)
            if self.seen_share < seen - 0.2:
                unseen = subjects & (random.random(self.size) > self.seen_share / seen)
                visible &= ~unseen[ends].any(axis=0)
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
    """The index with them at its end, and their ids. One that shares a word with it is no distractor."""
    used = {word for name in index.names for word in phrase_of(name)}
    names = [name.strip() for name in _NAMES.split(",") if used.isdisjoint(phrase_of(name))]
    unflagged = np.zeros(len(names), bool)
    wider = replace(
        index,
        iris=[*index.iris, *(URIRef(f"urn:ontokit:distractor:{number}") for number in range(len(names)))],
        names=[*index.names, *names],
        definitions=[*index.definitions, *[""] * len(names)],
        synonyms=[*index.synonyms, *[()] * len(names)],
        is_class=np.append(index.is_class, unflagged),
        is_individual=np.append(index.is_individual, unflagged),
        is_deprecated=np.append(index.is_deprecated, unflagged),
    )
    return wider, np.arange(len(index.names), len(wider.names))
