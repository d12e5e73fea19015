"""DeBERTa as a reranker: fine-tuned on the ranker's hard negatives, and asked where that is in doubt."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import TYPE_CHECKING, Self

import numpy as np

from ontokit.arrays import Flags, Ids, Pairs, among, as_pairs, ranks_within
from ontokit.learning.scorers import Scorer, Scores
from ontokit.learning.shortlist import Shortlist
from ontokit.learning.store import ModelStore
from ontokit.learning.task import Task
from ontokit.models.deberta.schedule import Schedule
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.names import spaced, words
from ontokit.settings import Settings

if TYPE_CHECKING:
    from torch import Tensor

    from ontokit.models.deberta.classifier import Classifier


@dataclass(frozen=True)
class Budget:
    """Work is counted in steps of a fixed number of tokens, so long names cost no more than short ones."""

    schedule: Schedule
    epochs: int
    candidates: int  # scored for each question
    most_steps: float
    steps_per_example: float
    scored_per_step: float  # tokens that a call may score, for each step of training


STEP_TOKENS = 448
STANDARD = Budget(Schedule(2e-4, warmup=0.1, layers=4, dropout=False), 4, 5, 92, 0.17, 300)
UNLIMITED = Budget(Schedule(2e-5, warmup=0.1), 4, 10, np.inf, np.inf, np.inf)

_FEWEST_STEPS = 8
_ANSWERS, _NEGATIVES = 2, 4  # of a question, in one example
_SETTLED = 0.005  # a ranker this sure, either way, is left alone
_LONGEST_PAIR = 64  # tokens


@dataclass(frozen=True)
class _Example:
    tokens: list[Ids]
    correct: list[bool]


class CrossEncoderScorer(Scorer):
    """The tasks of one kind divide one budget, by their numbers of examples."""

    name = "deberta"
    needs_examples = True

    def __init__(self, settings: Settings) -> None:
        self.checkpoint, self.seed, self._is_named = settings.checkpoint, settings.seed, bool(settings.model)
        self.budget = UNLIMITED if settings.effort == "max" else STANDARD
        self.share, self.scored_tokens = 1.0, 0.0
        # Only these are kept, since a whole network for each task would fill the memory.
        self.changes: dict[str, np.ndarray] = {}
        self._just_trained: Classifier | None = None

    def for_task(self, task: Task, tasks: Sequence[Task]) -> Self:
        own = super().for_task(task, tasks)
        own.share = len(task.known) / max(
            1, sum(len(other.known) for other in tasks if other.kind == task.kind)
        )
        return own

    def fit(self, index: OntologyIndex, task: Task, shortlist: Shortlist, correct: Flags) -> None:
        from ontokit.models.deberta.training import train

        questions = _questions(task, shortlist, correct)
        if not questions:
            return
        budget, seed = self.budget, self.seed
        steps = min(budget.most_steps * self.share, budget.steps_per_example * max(1, len(task.known)))
        steps = max(_FEWEST_STEPS, steps)
        self.scored_tokens = steps * budget.scored_per_step
        self._just_trained = classifier = self.classifier()
        every_step = self._steps(
            classifier, PairTexts(index, task.known), questions, np.random.default_rng(seed)
        )
        chosen = list(islice(every_step, None if np.isinf(steps) else round(steps)))
        examples = [example for step in chosen for example in step]
        tokens = [text for example in examples for text in example.tokens]
        truth = np.concatenate([example.correct for example in examples])
        question_of = np.repeat(np.arange(len(examples)), [len(example.tokens) for example in examples])
        ends = np.cumsum([sum(len(example.tokens) for example in step) for step in chosen])
        train(
            classifier,
            tokens,
            np.split(np.arange(len(tokens)), ends[:-1]),
            lambda logits, rows: _loss(logits[:, 0], truth[rows], question_of[rows]),
            replace(budget.schedule, seed=seed),
        )
        self.changes = classifier.changes()

    def score(self, index: OntologyIndex, task: Task, shortlist: Shortlist) -> Scores:
        if not self.changes:
            return Scores(as_pairs(), np.zeros(0))
        classifier, self._just_trained = self._just_trained or self.classifier(), None
        rows: list[int] = []
        tokens: list[Ids] = []
        left, texts_of = self.scored_tokens, PairTexts(index, task.known)
        for question in _by_doubt(shortlist, self.budget.candidates):
            texts = classifier.tokens(texts_of(shortlist.pairs[question]))
            if (left := left - sum(map(len, texts))) < 0:
                break
            rows += question.tolist()
            tokens += texts
        return Scores(shortlist.pairs[rows], classifier.logits(tokens, "asking DeBERTa")[:, 0])

    def save(self, store: ModelStore, name: str) -> None:
        limit = None if np.isinf(self.scored_tokens) else self.scored_tokens
        card = {"checkpoint": self.checkpoint, "candidates": self.budget.candidates, "scored_tokens": limit}
        store.put_json(name, card)
        store.put_arrays(f"{name}/weights", self.changes)

    def loaded(self, store: ModelStore, name: str) -> Self:
        own = super().loaded(store, name)
        with store.reading(name):
            card = store.json(name)
            own.budget = replace(self.budget, candidates=card["candidates"])
            own.scored_tokens = card["scored_tokens"] or np.inf
            own.checkpoint = self.checkpoint if self._is_named else card["checkpoint"]
            own.changes = store.arrays(f"{name}/weights")
        return own

    def classifier(self) -> "Classifier":
        """The checkpoint, with whatever fine-tuning has changed."""
        from ontokit.models.deberta.classifier import Classifier

        classifier = Classifier(self.checkpoint, 1, max_length=_LONGEST_PAIR, entailment=True, seed=self.seed)
        if self.changes:
            classifier.apply(self.changes)
        return classifier

    def _steps(
        self,
        classifier: "Classifier",
        texts_of: "PairTexts",
        questions: list[tuple[Pairs, Pairs]],
        random: np.random.Generator,
    ) -> Iterator[list[_Example]]:
        """Whole examples, gathered until they fill a step."""
        step: list[_Example] = []
        room = STEP_TOKENS
        for _ in range(self.budget.epochs):
            for number in random.permutation(len(questions)):
                answers, negatives = questions[number]
                answers, negatives = random.permutation(answers)[:_ANSWERS], negatives[:_NEGATIVES]
                tokens = classifier.tokens(texts_of(np.concatenate([answers, negatives])))
                step.append(_Example(tokens, [True] * len(answers) + [False] * len(negatives)))
                # What a step overshoots is taken from the next, so that steps hold STEP_TOKENS on average.
                if (room := room - sum(map(len, tokens))) <= 0:
                    yield step
                    step, room = [], room + STEP_TOKENS
        if step:
            yield step


def _questions(task: Task, shortlist: Shortlist, correct: Flags) -> list[tuple[Pairs, Pairs]]:
    """Each answered question's right links, and its wrong ones: a curator's first, then the likeliest."""
    is_wrong = ~correct & ~among(shortlist.pairs, task.known)
    answers, negatives = defaultdict(list), defaultdict(list)
    for pair in shortlist.pairs[correct].tolist():
        answers[pair[0]].append(pair)
    for pair in np.concatenate([task.rejected, shortlist.pairs[is_wrong]]).tolist():
        negatives[pair[0]].append(pair)
    subjects = sorted({*answers, *task.rejected[:, 0].tolist()})
    return [(as_pairs(answers[subject]), as_pairs(negatives[subject])) for subject in subjects]


def _by_doubt(shortlist: Shortlist, candidates: int) -> Iterator[Ids]:
    """The rows of each question's best candidates, starting with the question least sure of its answer."""
    subjects, confidence = shortlist.pairs[:, 0], shortlist.confidence
    rows = np.flatnonzero((ranks_within(subjects, confidence) < candidates) & (confidence > _SETTLED))
    if not len(rows):
        return
    starts = np.flatnonzero(np.diff(subjects[rows], prepend=-1))
    doubt = np.add.reduceat(confidence[rows] * (1 - confidence[rows]), starts)
    questions = np.split(rows, starts[1:])
    yield from (questions[number] for number in np.argsort(-doubt, kind="stable") if doubt[number] > _SETTLED)


def _loss(logits: "Tensor", correct: Flags, question_of: Ids) -> "Tensor":
    """Each pair should be judged rightly on its own, and each answer should beat its question's negatives."""
    from torch.nn.functional import binary_cross_entropy_with_logits

    from ontokit.models.deberta.forward import on_device

    truth = on_device(correct.astype(np.float32), logits.device)
    competes = (question_of[:, None] == question_of) & (~correct | np.eye(len(correct), dtype=bool))
    field = logits + on_device(np.where(competes, 0, -np.inf).astype(np.float32), logits.device)
    listwise = ((field.logsumexp(1) - logits) * truth).sum() / max(1, int(correct.sum()))
    return listwise + binary_cross_entropy_with_logits(logits, truth)


_SHOWN = 2
_MOST_PER_WORD = 50  # so that a parent of thousands costs no more than any other


class PairTexts:
    """Makes pairs such as ("Add Action", "Assess Action like Ignore Action, Review Action")."""

    def __init__(self, index: OntologyIndex, known: Pairs) -> None:
        self._name = cache(lambda entity: spaced(index.names[entity]))
        self._words = cache(lambda entity: frozenset(words(index.names[entity])))
        # An object's members by word, and under "" all of them; the shortest names first.
        self._members: dict[tuple[int, str], list[int]] = defaultdict(list)
        for member, target in sorted(known.tolist(), key=lambda pair: len(index.names[pair[0]])):
            for word in ("", *self._words(member)):
                self._members[target, word].append(member)

    def __call__(self, pairs: Pairs) -> list[tuple[str, str]]:
        return [(self._name(subject), self._described(subject, target)) for subject, target in pairs.tolist()]

    def _described(self, subject: int, target: int) -> str:
        own = self._words(subject)
        lists = (self._members.get((target, word), [])[:_MOST_PER_WORD] for word in ("", *own))
        # Never the subject itself: in training, that would give the answer away.
        members = {member for found in lists for member in found} - {subject}

        def likeness(member: int) -> tuple[float, int, int]:
            other = self._words(member)
            return -len(own & other) / (1 + len(own | other)), len(self._name(member)), member

        shown = ", ".join(map(self._name, sorted(members, key=likeness)[:_SHOWN]))
        return f"{self._name(target)} like {shown}" if shown else self._name(target)
