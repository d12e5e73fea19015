"""DeBERTa as a second opinion: fine-tuned on the ranker's near misses, and asked where it is in doubt."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from ontokit.arrays import Flags, Ids, Pairs, among, as_pairs, ranks_within
from ontokit.learning.pair_texts import PairTexts
from ontokit.learning.store import ModelStore
from ontokit.learning.task import Opinions, Shortlist, Task
from ontokit.models.deberta.schedule import Schedule
from ontokit.ontology.index import OntologyIndex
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
_ANSWERS, _RIVALS = 2, 4  # of a question, in one lesson
_SETTLED = 0.005  # a ranker this sure, either way, is left alone
_LONGEST_PAIR = 64  # tokens


@dataclass(frozen=True)
class _Lesson:
    tokens: list[Ids]
    correct: list[bool]


class DebertaScorer:
    """`share` is this task's part of a budget that several relations divide."""

    name = "deberta"

    def __init__(self, settings: Settings, share: float = 1.0) -> None:
        self.settings, self.share = settings, share
        self.budget = UNLIMITED if settings.effort == "max" else STANDARD
        self.classifier: Classifier | None = None
        self.scored_tokens = 0.0

    def fit(self, index: OntologyIndex, task: Task, lessons: Shortlist, correct: Flags) -> None:
        from ontokit.models.deberta.training import train

        questions = _questions(task, lessons, correct)
        if not questions:
            return
        budget, seed = self.budget, self.settings.seed
        steps = min(budget.most_steps * self.share, budget.steps_per_example * max(1, len(task.known)))
        steps = max(_FEWEST_STEPS, steps)
        self.scored_tokens = steps * budget.scored_per_step
        self.classifier = classifier = self._new_classifier(self.settings.checkpoint)
        every_step = self._steps(PairTexts(index, task.known), questions, np.random.default_rng(seed))
        chosen = list(islice(every_step, None if np.isinf(steps) else round(steps)))
        taught = [lesson for step in chosen for lesson in step]
        tokens = [text for lesson in taught for text in lesson.tokens]
        truth = np.concatenate([lesson.correct for lesson in taught])
        lesson_of = np.repeat(np.arange(len(taught)), [len(lesson.tokens) for lesson in taught])
        ends = np.cumsum([sum(len(lesson.tokens) for lesson in step) for step in chosen])
        train(
            classifier,
            tokens,
            np.split(np.arange(len(tokens)), ends[:-1]),
            lambda logits, rows: _loss(logits[:, 0], truth[rows], lesson_of[rows]),
            replace(budget.schedule, seed=seed),
        )

    def score(self, index: OntologyIndex, task: Task, shortlist: Shortlist) -> Opinions:
        if not self.classifier:
            return Opinions(as_pairs(), np.zeros(0))
        rows: list[int] = []
        tokens: list[Ids] = []
        left, texts_of = self.scored_tokens, PairTexts(index, task.known)
        for question in _by_doubt(shortlist, self.budget.candidates):
            texts = self.classifier.tokens(texts_of(shortlist.pairs[question]))
            if (left := left - sum(map(len, texts))) < 0:
                break
            rows += question.tolist()
            tokens += texts
        return Opinions(shortlist.pairs[rows], self.classifier.logits(tokens, "asking DeBERTa")[:, 0])

    def save(self, store: ModelStore, name: str) -> None:
        if self.classifier:
            limit = None if np.isinf(self.scored_tokens) else self.scored_tokens
            card = {"checkpoint": self.classifier.checkpoint, "candidates": self.budget.candidates}
            store.put_json(name, {**card, "scored_tokens": limit})
            store.put_arrays(f"{name}/weights", self.classifier.changes())

    def load(self, store: ModelStore, name: str) -> None:
        with store.reading(name):
            card = store.json(name)
            self.budget = replace(self.budget, candidates=card["candidates"])
            self.scored_tokens = card["scored_tokens"] or np.inf
            self.classifier = self._new_classifier(self.settings.model or card["checkpoint"])
            self.classifier.apply(store.arrays(f"{name}/weights"))

    def _new_classifier(self, checkpoint: str) -> "Classifier":
        from ontokit.models.deberta.classifier import Classifier

        return Classifier(checkpoint, 1, max_length=_LONGEST_PAIR, entailment=True, seed=self.settings.seed)

    def _steps(
        self, texts_of: PairTexts, questions: list[tuple[Pairs, Pairs]], random: np.random.Generator
    ) -> Iterator[list[_Lesson]]:
        """Whole lessons, gathered until they fill a step."""
        assert self.classifier
        step: list[_Lesson] = []
        room = STEP_TOKENS
        for _ in range(self.budget.epochs):
            for number in random.permutation(len(questions)):
                answers, rivals = questions[number]
                answers, rivals = random.permutation(answers)[:_ANSWERS], rivals[:_RIVALS]
                tokens = self.classifier.tokens(texts_of(np.concatenate([answers, rivals])))
                step.append(_Lesson(tokens, [True] * len(answers) + [False] * len(rivals)))
                # What a step overshoots is taken from the next, so that steps hold STEP_TOKENS on average.
                if (room := room - sum(map(len, tokens))) <= 0:
                    yield step
                    step, room = [], room + STEP_TOKENS
        if step:
            yield step


def _questions(task: Task, lessons: Shortlist, correct: Flags) -> list[tuple[Pairs, Pairs]]:
    """Each answered question's right links, and its wrong ones: a curator's first, then the likeliest."""
    is_wrong = ~correct & ~among(lessons.pairs, task.known)
    answers, rivals = defaultdict(list), defaultdict(list)
    for pair in lessons.pairs[correct].tolist():
        answers[pair[0]].append(pair)
    for pair in np.concatenate([task.rejected, lessons.pairs[is_wrong]]).tolist():
        rivals[pair[0]].append(pair)
    subjects = sorted({*answers, *task.rejected[:, 0].tolist()})
    return [(as_pairs(answers[subject]), as_pairs(rivals[subject])) for subject in subjects]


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


def _loss(logits: "Tensor", correct: Flags, lesson_of: Ids) -> "Tensor":
    """Each pair should be judged rightly on its own, and each answer should beat its question's rivals."""
    from torch.nn.functional import binary_cross_entropy_with_logits

    from ontokit.models.deberta.forward import on_device

    truth = on_device(correct.astype(np.float32), logits.device)
    competes = (lesson_of[:, None] == lesson_of) & (~correct | np.eye(len(correct), dtype=bool))
    field = logits + on_device(np.where(competes, 0, -np.inf).astype(np.float32), logits.device)
    listwise = ((field.logsumexp(1) - logits) * truth).sum() / max(1, int(correct.sum()))
    return listwise + binary_cross_entropy_with_logits(logits, truth)
