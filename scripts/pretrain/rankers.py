"""Trains the pretrained ranker of each kind of task, on exercises cut from the corpus.

The sources are dealt into three folds, so that the calibration, the threshold and the truth model see
the scores of ontologies that the estimators never saw. Those three are fitted only on sources that the
encoder never saw either. The other sources teach the estimators too, with a feature that tells them apart.
"""

import json
import lzma
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import exercises
import numpy as np
from corpus import Source, unit_source
from rdflib import RDFS, URIRef

from ontokit.arrays import ranks_within, unique_pairs
from ontokit.learning import TaxonomyTask
from ontokit.learning.calibration import best_threshold
from ontokit.learning.cascade import Cascade, OutOfFoldScores, fit_cascade
from ontokit.learning.cross_validation import MaskedFold, with_distractors
from ontokit.learning.estimators import CrossFittedGbdt, GbdtParams, fit_gbdt
from ontokit.learning.features.entities import EntityFeatures
from ontokit.learning.features.matrix import joined
from ontokit.learning.features.phrases import Phrase
from ontokit.learning.features.wordnet import Senses
from ontokit.learning.link_model import LinkModel, calibration_curve, labelled_shortlists, truth_features_of
from ontokit.learning.pretrained import pretrained_file
from ontokit.learning.shortlist import outcomes
from ontokit.learning.truth import TruthModel, is_true, true_links
from ontokit.ontology.index import OntologyIndex
from ontokit.settings import DEFAULT_EMBEDDER

KINDS = {"taxonomy": exercises.taxonomy, "types": exercises.types, "relations": exercises.relations}
# The fourth fold is empty: its models see everything, and are the ones that ship.
PARAMS = (GbdtParams(folds=4, trees=150, rate=0.12), GbdtParams(folds=4, trees=150, rate=0.07))
TRUTH_PARAMS = GbdtParams(folds=1, trees=150, rate=0.07)
MOST_CLASSES = 1500  # of a source that the encoder saw


class MostlyUnlisted(EntityFeatures):
    """For WordNet's own branches. Were all their names looked up, the trees would learn nothing else."""

    def senses_of(self, phrases: Sequence[Phrase], cores: Sequence[Phrase]) -> Senses:
        listed = [zlib.crc32(repr(phrase).encode()) % 100 < 45 for phrase in phrases]
        return Senses(
            *(
                [part if kept else () for part, kept in zip(parts, listed, strict=True)]
                for parts in (phrases, cores)
            )
        )


def train_ranker(kind: str, sources: list[Source]) -> None:
    random = np.random.default_rng(0)
    more = [unit_source(random) for _ in range(8 * (kind == "types"))]
    more += [_parts_and_wholes(sources[0], random) for _ in range(24 * (kind == "relations"))]
    posed = [
        one
        for number, source in enumerate([*sources, *more])
        for one in _exercises(kind, source, number % 3, np.random.default_rng(number))
    ]
    cascade, scores = fit_cascade([(entities, masked) for _, entities, masked in posed], None, 0, PARAMS)
    unseen = [
        (source, entities, fold)
        for (source, entities, _), fold in zip(posed, scores, strict=True)
        if source.is_held_out
    ]
    answerable = [fold.without(fold.masked.answerless) for _, _, fold in unseen]
    curve = calibration_curve(answerable)
    unaided = [fold for fold in answerable if not any(len(task.known) for task in fold.masked.tasks)]
    shortlists = [
        pair
        for fold in unaided
        for pair in zip(fold.masked.tasks, labelled_shortlists(fold, curve), strict=True)
    ]
    threshold = best_threshold(*outcomes(shortlists))
    first, second = (CrossFittedGbdt(trees.boosters[-1:]) for trees in (cascade.first, cascade.second))
    shipped = Cascade(None, first, second, replace(cascade.logistic, weights=cascade.logistic.weights[-1:]))
    truth = _truth_model(unseen, curve) if posed[0][2].tasks[0].is_placement else None
    model = LinkModel(shipped, curve, threshold, truth)
    pretrained_file(kind).write_bytes(lzma.compress(json.dumps(model.to_json()).encode()))
    aided = [fold for fold in answerable if any(len(task.known) for task in fold.masked.tasks)]
    print(
        f"{kind}: {len(posed)} exercises, threshold {threshold}; hit@1 on unseen sources "
        f"{_hits(unaided):.3f} without examples and {_hits(aided):.3f} with them",
        flush=True,
    )


def _parts_and_wholes(wordnet: Source, random: np.random.Generator) -> Source:
    """Few parts lie in the same branch as their wholes. The encoder has seen the names, but no such link."""
    part = wordnet.only(np.unique(random.permutation(wordnet.relations["part of"])[:80]))
    return replace(part, name="oewn/parts", is_held_out=True)


def _exercises(
    kind: str, source: Source, group: int, random: np.random.Generator
) -> Iterator[tuple[Source, EntityFeatures, MaskedFold]]:
    if not source.is_held_out:
        if source.name == "oewn" or kind == "relations":
            return
        source = source.only(np.unique(exercises.branch(source.parents, random, MOST_CLASSES)))
    if kind == "relations":
        source = source.with_synonyms_as_classes()
    elif kind == "taxonomy" and not len(source.parents):
        return
    rounds = int(np.clip(len(source.parents) ** 0.5 / 5, 3, 8)) if source.is_held_out else 2
    rounds = 1 if source.name.startswith("oewn") else rounds
    bare = replace(source, definitions=[""] * len(source.names), synonyms=[()] * len(source.names))
    ways = [(source, True), (bare, False)] if any(source.definitions) else [(source, False)] * 2
    for described, with_definitions in ways:
        index, distractors = with_distractors(_index_of(described))
        features = MostlyUnlisted if source.name.startswith("oewn") else EntityFeatures
        entities = features(index, DEFAULT_EMBEDDER, with_definitions=with_definitions)
        entities.is_familiar = not source.is_held_out
        for masked in (masked for _ in range(rounds) for masked in KINDS[kind](source, random)):
            if len(masked.tasks[0].subjects) and len(masked.tasks[0].objects):
                extra = random.permutation(distractors)[
                    : random.poisson(0.04 * len(masked.tasks[0].subjects))
                ]
                tasks = [replace(task, subjects=np.union1d(task.subjects, extra)) for task in masked.tasks]
                answerless, groups = np.union1d(masked.answerless, extra), np.full(entities.size, group)
                yield source, entities, replace(masked, tasks=tasks, answerless=answerless, groups=groups)


def _index_of(source: Source) -> OntologyIndex:
    is_individual = np.isin(np.arange(len(source.names)), source.types[:, 0])
    iris, nothing = list(map(URIRef, source.iris)), np.zeros(len(source.names), bool)
    return OntologyIndex(
        iris, source.names, source.definitions, source.synonyms, ~is_individual, is_individual, nothing
    )


def _truth_model(
    unseen: list[tuple[Source, EntityFeatures, OutOfFoldScores]], curve: np.ndarray
) -> TruthModel:
    tables, correct = [], []
    for source, entities, fold in unseen:
        nobody = exercises.NOBODY
        whole = TaxonomyTask(RDFS.subClassOf, "", nobody, nobody, unique_pairs(source.parents, source.types))
        tables.append(truth_features_of(entities, fold, curve))
        correct.append(is_true(true_links(whole, entities.size), tables[-1].pairs))
    table = joined(tables)
    weights, folds = np.ones(len(table.pairs)), np.zeros(len(table.pairs), np.int64)
    return TruthModel(fit_gbdt(table, np.concatenate(correct), weights, folds, TRUTH_PARAMS, 0))


def _hits(folds: list[OutOfFoldScores]) -> float:
    found = sum(
        fold.correct[ranks_within(fold.scored.table.questions, fold.scored.logits) == 0].sum()
        for fold in folds
    )
    return found / sum(len(np.unique(pairs[:, 0])) for fold in folds for pairs in fold.masked.hidden)
