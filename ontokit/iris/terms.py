"""Term typing as the IRIS paper's section 3.1 has it: one sigmoid for each type of the examples."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ontokit.arrays import Flags, Floats, Ids, Pairs, as_pairs
from ontokit.iris.job import Job, development_split, spread
from ontokit.learning import Task
from ontokit.models.deberta.classifier import Classifier
from ontokit.models.deberta.forward import on_device


class TypingJob(Job):
    highest_threshold = 0.5

    def prepare(self) -> None:
        task, names = self.tasks[0], self.index.names
        types = tuple(sorted({names[kind] for kind in task.known[:, 1]}))
        # The top layers of a checkpoint that was tuned for another job keep little of what a short name says.
        self.card = replace(self.card, types=types, mean_pooling=True)
        columns = {name: column for column, name in enumerate(self.card.types)}
        types_of = defaultdict(set)
        for term, kind in task.known.tolist():
            types_of[term].add(columns[names[kind]])
        terms = sorted(types_of)
        strata = [frozenset(types_of[term]) for term in terms]
        held = development_split(strata, self.iris.dev_share, self.random)
        dev = [term for term, is_held in zip(terms, held, strict=True) if is_held]
        self.dev_texts = [self._text(names[term], term) for term in dev]
        self._dev_labels = [types_of[term] for term in dev]
        # Split first and augment after, so that no spelling of a held-out term is trained on.
        unseen = {spelling for term in dev for spelling in self._spellings(term)}
        self._labels = []
        for term in sorted(types_of.keys() - set(dev)):
            for spelling in self._spellings(term):
                if spelling == names[term] or spelling not in unseen:
                    self.train_texts.append(self._text(spelling, term))
                    self._labels.append(types_of[term])
        occurrences = [column for labels in self._labels for column in labels]
        frequency = np.bincount(occurrences, minlength=len(columns)).clip(1)
        self._weights = ((len(self._labels) - frequency) / frequency).astype(np.float32)

    def loss(self, logits: Tensor, rows: Ids) -> Tensor:
        truth = self._matrix([self._labels[row] for row in rows]).astype(np.float32)
        weighted = "weight" if self.iris.type_weights == "both" else "pos_weight"
        weights = {weighted: on_device(self._weights, logits.device)}
        target = on_device(truth, logits.device)
        return binary_cross_entropy_with_logits(logits, target, reduction="sum", **weights) / len(rows)

    def judge_dev(self, logits: Floats) -> tuple[Floats, Flags]:
        return expit(logits).ravel(), self._matrix(self._dev_labels).ravel()

    def dev_hits(self, logits: Floats) -> tuple[Flags, Flags]:
        truth = self._matrix(self._dev_labels)
        return truth[np.arange(len(truth)), logits.argmax(axis=1)], truth[:, self._weights.argmin()]

    def texts_to_score(self) -> tuple[int, list[str]]:
        terms = self.tasks[0].subjects
        return len(terms), [self._text(self.index.names[term], term) for term in spread(terms)]

    def candidates_each(self, task: Task) -> int:
        return len(self.card.types)

    def score(self, classifier: Classifier, task: Task, subjects: Ids) -> tuple[Pairs, Floats]:
        names = self.index.names
        columns = {name: column for column, name in enumerate(self.card.types)}
        kinds = [kind for kind in task.objects.tolist() if names[kind] in columns]
        logits = classifier.logits(classifier.tokens([self._text(names[term], term) for term in subjects]))
        probability = expit(logits[:, [columns[names[kind]] for kind in kinds]].astype(np.float64))
        return as_pairs([(term, kind) for term in subjects for kind in kinds]), probability.ravel()

    def _spellings(self, term: int) -> list[str]:
        variants = self.tasks[0].variants.get(term, ()) if self.iris.augment else ()
        return list(dict.fromkeys([self.index.names[term], *variants]))

    def _text(self, spelling: str, term: int) -> str:
        return f"[TERM] {self.defined(spelling, term)}" if self.card.definitions else spelling

    def _matrix(self, labels: Sequence[Collection[int]]) -> Flags:
        matrix = np.zeros((len(labels), len(self.card.types)), bool)
        for row, columns in enumerate(labels):
            matrix[row, list(columns)] = True
        return matrix
