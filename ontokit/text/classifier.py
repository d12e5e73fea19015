"""Learning from known names which spans are names, and of which kind.

The passages are cut into folds, and each fold rehearses the real question: the names that only it is about
are hidden, a linear model of contexts is trained on the other folds, and its scores become features of the
fold's names. Trees then learn from all the rehearsals. So no feature has seen the label that it predicts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ontokit.arrays import Flags, Floats, Ids
from ontokit.ontology.names import Kind
from ontokit.progress import track
from ontokit.text.claims import Mention, Parsed
from ontokit.text.contexts import Contexts, contexts_of
from ontokit.text.features import Table, greatest, name_features
from ontokit.text.lexicon import Key
from ontokit.text.name_model import NameModel, rows_of
from ontokit.text.spans import Spans, spans_of

FEWEST_NAMES = 30
KINDS = (Kind.INDIVIDUAL, Kind.CLASS)
_FOLDS = 5
_MOST_SPANS = 150_000  # that the linear model learns from
CUT = 0.33  # about half the F1 that can be expected, which is where F1 peaks
_LIKE_KNOWN = 0.7
_LOWEST_CUT = 0.1
_ABOUT = 1.1  # the salience from which a fold is about a name: a plain statement and a little more


@dataclass(frozen=True)
class Scored:
    """New names, each with its probability of being a term and of being a type."""

    keys: list[Key]
    probabilities: Floats  # a column for each of KINDS
    cuts: Floats
    mentions: dict[Key, list[Mention]]
    taught_by: int  # known names that the text mentions
    hidden: set[Key]  # those of them that a rehearsal hid
    rehearsed: set[Key]  # what the rehearsals took for names, rightly or not

    def chosen(self) -> list[tuple[Key, Kind]]:
        return [(self.keys[row], KINDS[kind]) for row, kind in np.argwhere(self.probabilities >= self.cuts)]


@dataclass(frozen=True)
class _Rehearsal:
    names: Ids
    table: Table
    scores: Floats  # of every span
    termhood: Floats


def score_names(
    examples: Sequence[Parsed], parsed: Sequence[Parsed], known: Sequence[set[Key]], seed: int
) -> Scored | None:
    """`known` holds the terms and the types. None if the text mentions too few of them to learn from."""
    spans = spans_of([*examples, *parsed])
    labels = np.array([[key in keys for keys in known] for key in spans.keys], dtype=bool).reshape(-1, 2)
    is_asked = spans.sentences >= len(examples)
    taught = ~is_asked if examples else is_asked
    is_known = labels.sum(axis=1) > 0
    taught_by = len(np.unique(spans.names[taught & is_known[spans.names]]))
    if taught_by < FEWEST_NAMES or not is_asked.any():
        return None
    contexts = contexts_of(spans)
    units = spans.passages[spans.sentences]
    folds = np.where(taught, units * _FOLDS // (units[taught].max() + 1), -1)
    homes = _homes(spans, contexts, folds, is_known)
    rehearsals = [
        _rehearse(spans, contexts, folds, fold, labels & (homes != fold)[:, None], known, seed)
        for fold in track(np.unique(folds[taught]), "learning names")
    ]
    names = np.concatenate([rehearsal.names for rehearsal in rehearsals])
    table = {name: np.concatenate([r.table[name] for r in rehearsals]) for name in rehearsals[0].table}
    groups = np.repeat(np.arange(len(rehearsals)), [len(rehearsal.names) for rehearsal in rehearsals])
    truth = labels[names]
    if len(set(groups[truth.any(axis=1)])) < 2:
        return None
    scores = np.mean([rehearsal.scores for rehearsal in rehearsals], axis=0)
    held_out = np.zeros(truth.shape)
    models = []
    for group in np.unique(groups):
        models.append(NameModel(rows_of(table, groups != group), truth[groups != group], seed))
        held_out[groups == group] = models[-1](rows_of(table, groups == group))
    if examples:
        termhood = np.mean([rehearsal.termhood for rehearsal in rehearsals], axis=0)
        asked, table = name_features(spans, contexts, scores, termhood, is_asked, taught, known)
        probabilities, cuts = np.mean([model(table) for model in models], axis=0), np.full(len(KINDS), CUT)
    else:
        # The new names were among the negatives, so they are measured against the known ones.
        typical = (held_out * truth).sum(axis=0) / np.maximum(truth.sum(axis=0), 1)
        cuts = np.where(
            truth.sum(axis=0) >= FEWEST_NAMES / 3, np.maximum(_LIKE_KNOWN * typical, _LOWEST_CUT), np.inf
        )
        asked = np.unique(names[~truth.any(axis=1)])
        probabilities = np.column_stack([greatest(names, p, len(spans.keys)) for p in held_out.T])[asked]
    return Scored(
        keys=[spans.keys[name] for name in asked],
        probabilities=probabilities,
        cuts=cuts,
        mentions=_mentions(spans, is_asked & np.isin(spans.names, asked), scores),
        taught_by=taught_by,
        hidden={spans.keys[name] for name in np.flatnonzero(homes >= 0)},
        rehearsed={spans.keys[name] for name in names[(held_out >= cuts).any(axis=1)]},
    )


def _homes(spans: Spans, contexts: Contexts, folds: Ids, is_known: Flags) -> Ids:
    """For each known name the one fold that is about it; -1 if none is, or several are."""
    rows = np.flatnonzero(folds >= 0)
    cells = spans.names[rows] * _FOLDS + folds[rows]
    salience = greatest(cells, contexts.salience[rows], len(spans.keys) * _FOLDS).reshape(-1, _FOLDS)
    second, first = np.sort(salience, axis=1)[:, -2:].T
    return np.where(is_known & (second < np.minimum(first, _ABOUT)), salience.argmax(axis=1), -1)


def _rehearse(
    spans: Spans,
    contexts: Contexts,
    folds: Ids,
    fold: int,
    labels: Flags,
    known: Sequence[set[Key]],
    seed: int,
) -> _Rehearsal:
    taught = (folds >= 0) & (folds != fold)
    is_term, is_type = labels[spans.names].T
    is_name = is_term | is_type
    scores = _linear(contexts.matrix, taught, is_name, seed)
    termhood = _linear(contexts.matrix, taught & is_name, is_term, seed)
    left = [
        keys - {spans.keys[name] for name in np.flatnonzero(~labels[:, kind])}
        for kind, keys in enumerate(known)
    ]
    names, table = name_features(spans, contexts, scores, termhood, folds == fold, taught, left)
    return _Rehearsal(names, table, scores, termhood)


def _linear(matrix: Any, taught: Flags, labels: Flags, seed: int) -> Floats:
    from sklearn.linear_model import LogisticRegression

    rows = np.flatnonzero(taught)
    rows = np.sort(np.random.default_rng(seed).permutation(rows)[:_MOST_SPANS])
    if len(set(labels[rows])) < 2:
        return np.full(len(labels), float(labels[rows].any()))
    model = LogisticRegression(C=0.3, solver="liblinear", dual=True, tol=0.3, random_state=seed)
    return model.fit(matrix[rows], labels[rows]).predict_proba(matrix)[:, 1]


def _mentions(spans: Spans, wanted: Flags, scores: Floats) -> dict[Key, list[Mention]]:
    """By name, the most telling first."""
    found: dict[Key, list[Mention]] = {}
    rows = np.flatnonzero(wanted)
    for row in rows[np.argsort(-scores[rows], kind="stable")]:
        if len(mentions := found.setdefault(spans.keys[spans.names[row]], [])) < 10:
            mentions.append(spans.mention(row))
    return found
