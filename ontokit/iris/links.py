"""Parents and relations as the IRIS paper's section 3.2 has them: a yes or no for each tagged pair."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np
from rdflib import URIRef
from scipy.special import softmax
from torch import Tensor
from torch.nn.functional import cross_entropy

from ontokit.arrays import Flags, Floats, Ids, Pairs, as_pairs
from ontokit.iris.job import Job, development_split, spread
from ontokit.learning import Task
from ontokit.models.deberta.classifier import Classifier
from ontokit.models.deberta.forward import on_device
from ontokit.models.embedder import Embedder
from ontokit.models.neighbours import nearest

Triple = tuple[int, int, int]  # subject, the task's number, object

_PARENT_NEGATIVES, _RELATION_NEGATIVES = 9, 19


class LinkJob(Job):
    highest_threshold = 0.95

    def prepare(self) -> None:
        usual = _PARENT_NEGATIVES if self.tasks[0].is_transitive else _RELATION_NEGATIVES
        self._negatives = self.iris.negatives or usual
        positives = [
            (subject, number, target)
            for number, task in enumerate(self.tasks)
            for subject, target in task.known.tolist()
        ]
        links = sorted({self._undirected(triple) for triple in positives})
        held = development_split([number for _, number, _ in links], self.iris.dev_share, self.random)
        dev = {link for link, is_held in zip(links, held, strict=True) if is_held}
        self._index_examples()
        self._truth: list[bool] = []
        self._dev_truth: list[bool] = []
        self._dev_counts: list[int] = []  # how often each development text's answer is right in training
        counts = Counter(triple[1:] for triple in positives if self._undirected(triple) not in dev)
        for positive in positives:
            is_held = self._undirected(positive) in dev
            texts, truth = (self.dev_texts, self._dev_truth) if is_held else (self.train_texts, self._truth)
            for triple in [positive, *self._corruptions(positive)]:
                texts.append(self._text(triple[0], self.tasks[triple[1]], triple[2]))
                truth.append(triple == positive)
                if is_held:
                    self._dev_counts.append(counts[triple[1:]])
        for task in self.tasks:
            self.train_texts += [
                self._text(subject, task, target) for subject, target in task.rejected.tolist()
            ]
            self._truth += [False] * len(task.rejected)

    def loss(self, logits: Tensor, rows: Ids) -> Tensor:
        truth = on_device(np.array([self._truth[row] for row in rows], np.int64), logits.device)
        weights = 1 + truth * ((self.iris.positive_weight or self._negatives) - 1)
        return (weights * cross_entropy(logits, truth, reduction="none")).mean()

    def judge_dev(self, logits: Floats) -> tuple[Floats, Flags]:
        return _posterior(logits), np.array(self._dev_truth, bool)

    def dev_hits(self, logits: Floats) -> tuple[Flags, Flags]:
        starts = np.flatnonzero(self._dev_truth)  # each true link is followed by its corruptions

        def leads(scores: Floats) -> Flags:
            return scores[starts] > np.maximum.reduceat(np.where(self._dev_truth, -np.inf, scores), starts)

        return leads(_posterior(logits)), leads(np.array(self._dev_counts, float))

    def texts_to_score(self) -> tuple[int, list[str]]:
        count = sum(len(task.subjects) * self.candidates_each(task) for task in self.tasks)
        first = self.tasks[0]
        pairs = zip(spread(first.subjects), spread(first.objects[::-1]), strict=False)
        return count, [self._text(subject, first, target) for subject, target in pairs]

    def candidates_each(self, task: Task) -> int:
        others = len(task.objects) - int(np.isin(task.subjects, task.objects).all())
        return min(others, self.card.neighbours or others)

    def score(self, classifier: Classifier, task: Task, subjects: Ids) -> tuple[Pairs, Floats]:
        if task.predicate not in self._candidates:
            self._candidates[task.predicate] = self._pools(task.subjects, task.objects)
        pools = self._candidates[task.predicate]
        pairs = [(subject, target) for subject in subjects.tolist() for target in pools[subject].tolist()]
        pairs = [(subject, target) for subject, target in pairs if subject != target]
        tokens = classifier.tokens([self._text(subject, task, target) for subject, target in pairs])
        return as_pairs(pairs), _posterior(classifier.logits(tokens))

    @cached_property
    def _candidates(self) -> dict[URIRef, Mapping[int, Ids]]:
        """Each task's pools, found when it is first scored."""
        return {}

    def _pools(self, subjects: Ids, objects: Ids) -> dict[int, Ids]:
        """For each subject all the objects or, with the filter, the nearest ones."""
        count = self.card.neighbours
        if not count or len(objects) <= count:
            return dict.fromkeys(subjects.tolist(), objects)
        embed = Embedder(self.settings.embedder)
        vectors = [embed([self.index.names[entity] for entity in ids]) for ids in (subjects, objects)]
        rows = nearest(vectors[0], vectors[1], count + 1)[1]
        return {
            subject: objects[near[(near >= 0) & (objects[near] != subject)]][:count]
            for subject, near in zip(subjects.tolist(), rows, strict=True)
        }

    def _index_examples(self) -> None:
        """Negatives come from the examples' own names, so training sees nothing of the questions."""
        known = np.concatenate([task.known for task in self.tasks])
        self._negative_pools = self._pools(np.unique(known[:, 0]), np.unique(known))
        self._targets: list[dict[int, set[int]]] = [defaultdict(set) for _ in self.tasks]
        for task, targets in zip(self.tasks, self._targets, strict=True):
            context = task.hierarchy if task.is_transitive else as_pairs()
            for subject, target in np.concatenate([task.known, context]).tolist():
                targets[subject].add(target)
                if task.symmetric:
                    targets[target].add(subject)

    def _corruptions(self, positive: Triple) -> list[Triple]:
        subject, number, target = positive
        targets = self._targets[number]
        true = _ancestors_of(subject, targets) if self.tasks[number].is_transitive else targets[subject]
        others = [other for other, linked in enumerate(self._targets) if target not in linked[subject]]
        # A coin picks the slot to corrupt, for as long as there are other relations to put there.
        swapped = self.random.permutation(others)[: self.random.binomial(self._negatives, 0.5)].tolist()
        pool, count = self._negative_pools[subject], self._negatives - len(swapped)
        wrong = _draw(pool, count, true | {subject}, self.random)
        return [(subject, other, target) for other in swapped] + [(subject, number, other) for other in wrong]

    def _undirected(self, triple: Triple) -> Triple:
        subject, number, target = triple
        return (target, number, subject) if self.tasks[number].symmetric and target < subject else triple

    def _text(self, subject: int, task: Task, target: int) -> str:
        first, second = (self.defined(self.index.names[entity], entity) for entity in (subject, target))
        if task.is_transitive:
            return f"[CHILD] {first} [PARENT] {second}"
        return f"[HEAD] {first} [RELATION] {task.name} [TAIL] {second}"


def _ancestors_of(child: int, parents: Mapping[int, Collection[int]]) -> set[int]:
    found: set[int] = set()
    waiting = [child]
    while waiting:
        fresh = set(parents.get(waiting.pop(), ())) - found
        found |= fresh
        waiting.extend(fresh)
    return found


def _draw(pool: Ids, count: int, barred: Collection[int], random: np.random.Generator) -> list[int]:
    """Up to `count` different members of `pool` that are not barred."""
    drawn = random.choice(pool, min(len(pool), count + len(barred)), replace=False)
    return [member for member in drawn.tolist() if member not in barred][:count]


def _posterior(logits: Floats) -> Floats:
    return softmax(logits.astype(np.float64), axis=1)[:, 1]
