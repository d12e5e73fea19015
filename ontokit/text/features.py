"""What all the mentions of a name, and the known names, say of it."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ontokit.arrays import Flags, Floats, Ids, ranks_within
from ontokit.text.contexts import Contexts
from ontokit.text.lexicon import Key, general_rates
from ontokit.text.phrases import VAGUE_NOUNS, in_dictionary
from ontokit.text.spans import Spans

_PLAUSIBLE = 0.03


def greatest(groups: Ids, values: Floats | Flags, size: int) -> Floats:
    """By group, of values that are not negative."""
    found = np.zeros(size)
    np.maximum.at(found, groups, values.astype(float))
    return found


def name_features(
    spans: Spans,
    contexts: Contexts,
    scores: Floats,
    termhood: Floats,
    asked: Flags,
    taught: Flags,
    known: Sequence[set[Key]],
) -> tuple[Ids, Floats]:
    """The plausible new names among the `asked` spans, and a row for each.

    `scores` and `termhood` judge each span's context. `taught` marks the spans of the example documents, and `known`
    holds the known terms and the known types.
    """
    size, rows = len(spans.keys), np.flatnonzero(asked)
    names, score, sentences = spans.names[rows], scores[rows], spans.sentences[rows]
    passages = spans.passages[sentences]
    is_term, is_type = (np.array([key in keys for key in spans.keys], dtype=bool) for keys in known)
    is_known = is_term | is_type
    best, count = greatest(names, score, size), np.bincount(names, minlength=size)
    kept = np.flatnonzero((best > _PLAUSIBLE) & ~is_known)
    weight = np.bincount(names, score, size)

    def most(values: Floats | Flags) -> Floats:
        return greatest(names, values, size)

    def mean(values: Floats | Flags) -> Floats:
        return np.bincount(names, values * score, size) / (weight + 1e-9)

    def share(values: Floats | Flags, groups: Ids) -> Floats:
        return (np.bincount(groups, values * score) / (np.bincount(groups, score) + 1e-9))[groups]

    standing = (best + 0.1 * np.log1p(weight))[names]
    longer, shorter, longer_known = _rivals(spans, rows, standing, is_known[names])
    pairs, pair_of = np.unique(passages * size + names, return_inverse=True)
    pair_passages, pair_names, pair_scores = pairs // size, pairs % size, greatest(pair_of, score, len(pairs))
    columns = [
        best, weight, weight / np.maximum(count, 1), count, np.bincount(pair_names, minlength=size),
        mean(score), mean(termhood[rows]), mean(longer), mean(shorter), mean(longer_known),
        mean(standing - longer), mean(standing - shorter), most(score * (longer < standing)),
        np.bincount(names, longer_known, size) / np.maximum(count, 1),
        np.bincount(names, contexts.is_phrase[rows], size), mean(contexts.is_phrase[rows]),
        most(contexts.in_heading[rows] * score), most(~contexts.in_heading[rows] * score),
        most(contexts.is_quoted[rows]), most(contexts.as_child[rows]), most(contexts.as_parent[rows]),
        most(contexts.as_kind[rows]), most(contexts.list_length[rows]), mean(spans.completions[rows] > 0),
        mean(ranks_within(pair_passages, pair_scores)[pair_of]),
        mean(np.bincount(pair_passages, pair_scores > 0.5)[passages]),
        mean(np.bincount(pair_passages, pair_scores * is_known[pair_names])[passages]),
        mean(np.bincount(sentences, score)[sentences]), mean(share(score, sentences)),
        mean(share(termhood[rows], sentences)), mean(share(termhood[rows], passages)),
        mean(share(is_term[names], sentences)), mean(share(is_type[names], sentences)),
        np.bincount(spans.names[taught], minlength=size), greatest(spans.names[taught], scores[taught], size),
    ]  # fmt: skip
    lexical = _lexical([spans.keys[name] for name in kept], known)
    return kept, np.column_stack([*(column[kept] for column in columns), lexical]).astype(np.float32)


def _rivals(spans: Spans, rows: Ids, standing: Floats, is_known: Flags) -> tuple[Floats, Floats, Floats]:
    """For each span: the best one around it, the best one inside it, and whether a known name is around it."""
    starts, lengths = spans.starts[rows], spans.ends[rows] - spans.starts[rows]
    # A span with a head added counts as a little longer.
    sizes = 2 * lengths + (spans.completions[rows] > 0)
    owners = np.repeat(np.arange(len(rows)), lengths)
    words = starts[owners] + np.arange(len(owners)) - (np.cumsum(lengths) - lengths)[owners]
    words = np.unique(words, return_inverse=True)[1]

    def best(values: Floats | Flags, direction: int) -> Floats:
        table = np.zeros((words.max(initial=0) + 1, sizes.max(initial=0) + 2), np.float32)
        np.maximum.at(table, (words, sizes[owners]), values[owners].astype(np.float32))
        table = np.maximum.accumulate(table[:, ::-direction], axis=1)[:, ::-direction]
        return greatest(owners, table[words, sizes[owners] + direction], len(rows))

    return best(standing, 1), best(standing, -1), best(is_known, 1)


def _lexical(keys: Sequence[Key], known: Sequence[set[Key]]) -> Floats:
    """How the words of each name occur in the known terms, in the known types, and in English."""
    rates = general_rates()
    columns = [
        [len(key) for key in keys],
        [in_dictionary(key) for key in keys],
        [key[-1] in VAGUE_NOUNS for key in keys],
        [min(rates.get(word, 0) for word in key) for key in keys],
        [max(rates.get(word, 0) for word in key) for key in keys],
    ]
    for names in known:
        ends = Counter(name[i:] for name in names for i in range(1, len(name)))
        beginnings = Counter(name[:i] for name in names for i in range(1, len(name)))
        used = Counter(word for name in names for word in name)
        columns += [
            [ends[key[-1:]] for key in keys],
            [ends[key[-2:]] for key in keys],
            [ends[key] for key in keys],
            [beginnings[key[:1]] for key in keys],
            [beginnings[key] for key in keys],
            [min(used[word] for word in key) for key in keys],
            [next((i for i in range(1, len(key)) if key[i:] in names), 0) for key in keys],
            [next((i for i in range(1, len(key)) if key[:-i] in names), 0) for key in keys],
        ]
    return np.array(columns, dtype=float).T
