"""What the IRIS recipe does alike for every task: cost, training, the threshold, checkpoints and saving."""

import math
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from torch import Tensor

from ontokit.arrays import Flags, Floats, Ids, Pairs, as_pairs, ranks_within
from ontokit.files import cache_folder
from ontokit.learning import Ranking, Shortlist, Task
from ontokit.learning.calibration import beats_baseline
from ontokit.learning.shortlist import UNINFORMATIVE, shortlist_of
from ontokit.learning.store import ModelStore
from ontokit.models.deberta.classifier import Classifier
from ontokit.models.deberta.long_runs import Checkpoint
from ontokit.models.deberta.schedule import Schedule
from ontokit.models.deberta.training import fit_head, train
from ontokit.ontology.index import OntologyIndex
from ontokit.ontology.records import HeldOut
from ontokit.progress import say, track
from ontokit.settings import Settings

METHOD = "iris"
DEFAULT_THRESHOLD = 0.5

_SHOWN = 5  # candidates kept for each question, besides those above the threshold
_BLOCK = 16_384  # pairs scored between checkpoints


@dataclass(frozen=True)
class Card:
    """What a trained classifier needs, besides its weights, to answer as it did."""

    checkpoint: str
    definitions: bool
    max_length: int
    neighbours: int | None  # None: no filter
    types: tuple[str, ...] = ()  # the typing head's outputs
    mean_pooling: bool = False
    threshold: float = DEFAULT_THRESHOLD
    is_informative: bool = True  # it beat the commonest answer on the development texts


class Job(ABC):
    """One classifier, for all the tasks of one kind."""

    highest_threshold: float

    def __init__(
        self, index: OntologyIndex, tasks: list[Task], settings: Settings, store: ModelStore
    ) -> None:
        self.index, self.tasks, self.settings = index, tasks, settings
        self.iris, self.kind = settings.iris, tasks[0].kind
        self.random = np.random.default_rng(settings.seed)
        self.train_texts: list[str] = []
        self.dev_texts: list[str] = []
        self.part = f"iris-{self.kind}"
        self.checkpoints: list[Checkpoint] = []
        if self.part in store:
            with store.reading(self.part):
                self.card = Card(**store.json(self.part))
        else:
            defined = self.iris.definitions and any(index.definitions)
            max_length = self.iris.max_length or (512 if defined else 128)
            neighbours = self.iris.neighbours if self.iris.filter else None
            self.card = Card(settings.checkpoint, defined, max_length, neighbours)
            self.prepare()

    @abstractmethod
    def prepare(self) -> None:
        """Split the examples into `train_texts` and `dev_texts`."""

    @abstractmethod
    def loss(self, logits: Tensor, rows: Ids) -> Tensor: ...

    @abstractmethod
    def judge_dev(self, logits: Floats) -> tuple[Floats, Flags]:
        """The probability and the truth of each decision on the development texts."""

    @abstractmethod
    def dev_hits(self, logits: Floats) -> tuple[Flags, Flags]:
        """For each held-out example, whether the classifier's best answer is right, and the commonest one."""

    @abstractmethod
    def texts_to_score(self) -> tuple[int, list[str]]:
        """How many there will be, and a sample."""

    @abstractmethod
    def candidates_each(self, task: Task) -> int: ...

    @abstractmethod
    def score(self, classifier: Classifier, task: Task, subjects: Ids) -> tuple[Pairs, Floats]: ...

    def defined(self, name: str, entity: int) -> str:
        # Clipped, so that a long definition cannot push the other name out of the text.
        words = self.index.definitions[entity].split()[: self.card.max_length // 4]
        return f"{name} [DEF] {' '.join(words)}" if self.card.definitions and words else name

    def expected_cost(self) -> str:
        steps = self.iris.epochs * math.ceil(len(self.train_texts) / self.iris.batch_size)
        count, sample = self.texts_to_score()
        classifier = self._classifier()
        tokens = classifier.tokens(sample or ["sample"])
        classifier.logits(tokens[:1])
        started = time.perf_counter()
        classifier.logits(tokens)
        seconds_each = (time.perf_counter() - started) / len(tokens)
        # A step passes forward and backward through its batch, then updates every weight.
        seconds = seconds_each * (count + 5 * steps * self.iris.batch_size)
        training = f"{steps:,} training steps on {len(self.train_texts):,} texts, then " if steps else ""
        return (
            f"IRIS {self.kind}: {training}{count:,} texts to score; "
            f"roughly {_duration(seconds)} on {classifier.device.type}"
        )

    def train_into(self, store: ModelStore) -> HeldOut | None:
        """Put the trained classifier in `store`, and say how it did on the development texts."""
        classifier = self._classifier()
        self._train(classifier)
        held_out = self._choose_threshold(classifier)
        store.put_json(self.part, vars(self.card))
        store.put_arrays(f"{self.part}-weights", classifier.changes())
        return held_out

    def rank(self, store: ModelStore) -> list[Ranking]:
        classifier = self._classifier()
        with store.reading(f"{self.part}-weights"):
            classifier.apply(store.arrays(f"{self.part}-weights"))
        return [self._rank(classifier, task) for task in self.tasks]

    def _classifier(self) -> Classifier:
        return Classifier(
            self.settings.model or self.card.checkpoint,
            len(self.card.types) or 2,
            max_length=self.card.max_length,
            mean_pooling=self.card.mean_pooling,
            seed=self.settings.seed,
        )

    def _checkpoint(self, *identity: object) -> Checkpoint:
        folder = Path(self.iris.checkpoints or cache_folder() / "checkpoints")
        options = replace(self.iris, checkpoints=None, checkpoint_seconds=0)
        checkpoint = Checkpoint(folder, (options, self.card, *identity), self.iris.checkpoint_seconds)
        self.checkpoints.append(checkpoint)
        return checkpoint

    def _train(self, classifier: Classifier) -> None:
        iris, tokens = self.iris, classifier.tokens(self.train_texts)
        batches = _shuffled_batches(len(tokens), iris.batch_size, iris.epochs, self.random)
        schedule = Schedule(iris.learning_rate, iris.weight_decay, iris.warmup, seed=self.settings.seed)
        links = [links for task in self.tasks for links in (task.known, task.rejected)]
        checkpoint = self._checkpoint(classifier.base, schedule, *links, *tokens)
        if self.card.mean_pooling:
            fit_head(classifier, tokens, self.loss)
        train(classifier, tokens, batches, self.loss, schedule, checkpoint)

    def _choose_threshold(self, classifier: Classifier) -> HeldOut | None:
        steps = range(1, round(self.highest_threshold * 20) + 1)
        grid = self.iris.thresholds or [step / 20 for step in steps]
        logits = classifier.logits(classifier.tokens(self.dev_texts))
        probability, correct = self.judge_dev(logits)
        expected = int(correct.sum())
        self.card = replace(self.card, threshold=best_threshold(probability, correct, grid))
        if not expected:
            return None
        self.card = replace(self.card, is_informative=beats_baseline(*self.dev_hits(logits)))
        return HeldOut(self.kind, probability.tolist(), correct.tolist(), expected, self.card.threshold)

    def _rank(self, classifier: Classifier, task: Task) -> Ranking:
        asked = (task.name, task.symmetric, task.subjects, task.objects, task.known, task.rejected)
        texts = (self.index.names, self.index.definitions, self.settings.embedder)
        checkpoint = self._checkpoint(*asked, *texts, *classifier.changes().values())
        done, pairs = 0, [as_pairs()]
        confidences: list[Floats] = [np.zeros(0)]
        if state := checkpoint.load():
            done, pairs, confidences = int(state["done"]), [state["pairs"]], [state["confidence"]]
            say(f"Resuming after question {done:,} of {len(task.subjects):,}")
        size = max(1, _BLOCK // max(1, self.candidates_each(task)))
        for start in track(range(done, len(task.subjects), size), f"scoring {task.name}"):
            scored = self.score(classifier, task, task.subjects[start : start + size])
            kept = self._worth_keeping(task, *scored)
            pairs.append(scored[0][kept])
            confidences.append(scored[1][kept])
            if checkpoint.is_due():
                found = {"pairs": np.concatenate(pairs), "confidence": np.concatenate(confidences)}
                checkpoint.save({**found, "done": np.array(start + size)})
        shortlist = shortlist_of(task, np.concatenate(pairs), np.concatenate(confidences))
        evidence = f"the IRIS classifier's probability; its threshold is {self.card.threshold:g}"
        ranking = Ranking(task, shortlist, self.card.threshold, METHOD, lambda _: evidence)
        if self.card.is_informative:
            return ranking
        return replace(ranking, is_informative=False, notes=(UNINFORMATIVE,))

    def _worth_keeping(self, task: Task, pairs: Pairs, confidence: Floats) -> Flags:
        is_new = task.allows(pairs)
        lowest = min(self.card.threshold, self.settings.min_confidence or 1)
        ranks = ranks_within(pairs[:, 0], np.where(is_new, confidence, -1))
        return is_new & ((ranks < _SHOWN) | (confidence >= lowest))


def unanswered(task: Task) -> Ranking:
    note = f"{task.name}: not learned, since the IRIS recipe needs examples"
    shortlist = Shortlist(as_pairs(), np.zeros(0))
    return Ranking(task, shortlist, DEFAULT_THRESHOLD, METHOD, lambda _: "", notes=(note,))


def development_split(strata: Sequence[Hashable], share: float, random: np.random.Generator) -> Flags:
    """Hold out `share` of each stratum, to within one item; rare strata are held out by chance."""
    members = defaultdict(list)
    for row in random.permutation(len(strata)):
        members[strata[row]].append(row)
    order = np.array([row for rows in members.values() for row in rows], dtype=np.int64)
    marks = np.floor(np.arange(len(order) + 1) * share + random.random())
    held = np.zeros(len(order), bool)
    held[order] = np.diff(marks) > 0
    return held if not held.all() else ~held


def best_threshold(probability: Floats, correct: Flags, grid: Sequence[float]) -> float:
    """The threshold with the highest F1; of equals, the one nearest to the default."""

    def f1(threshold: float) -> float:
        chosen = probability >= threshold
        return 2 * (chosen & correct).sum() / max(1, chosen.sum() + correct.sum())

    return max(grid, key=lambda threshold: (f1(threshold), -abs(threshold - DEFAULT_THRESHOLD)))


def _shuffled_batches(count: int, size: int, epochs: int, random: np.random.Generator) -> list[Ids]:
    orders = (random.permutation(count) for _ in range(epochs))
    return [order[start : start + size] for order in orders for start in range(0, count, size)]


def spread(items: Sequence[int] | Ids, count: int = 32) -> Iterator[int]:
    return (int(item) for item in items[:: max(1, len(items) // count)][:count])


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{max(2, seconds):.0f} seconds"
