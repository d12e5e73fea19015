"""DeBERTa as a second opinion: fine-tuned on the ranker's own near misses, for a number of steps."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ontokit.arrays import Flags, Ids, Pairs, ranks_within
from ontokit.graph.names import spaced
from ontokit.graph.view import View
from ontokit.learning.store import ModelStore
from ontokit.learning.task import Opinions, Shortlist, Task
from ontokit.models.deberta.schedule import Schedule
from ontokit.settings import Settings

if TYPE_CHECKING:
    from ontokit.models.deberta.classifier import Classifier


@dataclass(frozen=True)
class Budget:
    schedule: Schedule
    steps: int | None
    epochs: int
    shown: int
    scored: int | None


STANDARD = Budget(Schedule(2e-4, warmup=0.1, layers=4, dropout=False), 140, 3, 5, 2500)
MAX = Budget(Schedule(2e-5, warmup=0.1), None, 4, 20, None)


class DebertaScorer:
    name = "deberta"

    def __init__(self, settings: Settings, share: float = 1.0) -> None:
        self.settings, self.share = settings, share
        self.budget = MAX if settings.effort == "max" else STANDARD
        self._classifier: Classifier | None = None

    def fit(self, view: View, task: Task, lessons: Shortlist, correct: Flags) -> None:
        from torch.nn.functional import binary_cross_entropy_with_logits

        from ontokit.models.deberta.classifier import Classifier
        from ontokit.models.deberta.forward import on_device
        from ontokit.models.deberta.training import train

        random = np.random.default_rng(self.settings.seed)
        rows = np.flatnonzero(correct | (ranks_within(lessons.pairs[:, 0], lessons.confidence) < 4))
        rows = np.concatenate([random.permutation(rows) for _ in range(self.budget.epochs)])
        rows = rows[: self.budget.steps and int(self.budget.steps * self.share) * 32]
        self._classifier = Classifier(self.settings.checkpoint, 1, entailment=True, seed=self.settings.seed)
        truth = correct[rows].astype(np.float32)
        batches = [np.arange(len(rows))[at : at + 32] for at in range(0, len(rows), 32)]
        train(
            self._classifier,
            self._tokens(view, lessons.pairs[rows]),
            batches,
            lambda logits, at: binary_cross_entropy_with_logits(
                logits[:, 0], on_device(truth[at], logits.device)
            ),
            self.budget.schedule,
        )

    def score(self, view: View, task: Task, shortlist: Shortlist) -> Opinions:
        assert self._classifier
        rows = np.flatnonzero(ranks_within(shortlist.pairs[:, 0], shortlist.confidence) < self.budget.shown)
        pairs = shortlist.pairs[rows[: self.budget.scored]]
        return Opinions(pairs, self._classifier.logits(self._tokens(view, pairs))[:, 0])

    def save(self, store: ModelStore, name: str) -> None:
        assert self._classifier
        store.put_arrays(name, self._classifier.changes())

    def load(self, store: ModelStore, name: str) -> None:
        from ontokit.models.deberta.classifier import Classifier

        self._classifier = Classifier(self.settings.checkpoint, 1)
        self._classifier.apply(store.arrays(name))

    def _tokens(self, view: View, pairs: Pairs) -> list[Ids]:
        assert self._classifier
        return self._classifier.tokens([(spaced(view.names[a]), spaced(view.names[b])) for a, b in pairs])
