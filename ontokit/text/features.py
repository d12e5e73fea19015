"""What all the mentions of a name, and the known names, say of it."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from ontokit.arrays import Flags, Floats, Ids, ranks_within
from ontokit.text.contexts import Contexts
from ontokit.text.lexicon import Key, general_rates, in_dictionary
from ontokit.text.phrases import VAGUE_NOUNS
from ontokit.text.spans import Spans

Table = dict[str, Floats]  # by feature

_PLAUSIBLE = 0.03


def greatest(groups: Ids, values: Floats | Flags | Ids, size: int) -> Floats:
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
) -> tuple[Ids, Table]:
    """The plausible new names among the `asked` spans, and a row for each.

    `scores` and `termhood` judge each span's context. `taught` marks the spans of the example documents,
    and `known` holds the known terms and the known types.
    """
    size, rows = len(spans.keys), np.flatnonzero(asked)
    names, score, sentences = spans.names[rows], scores[rows], spans.sentences[rows]
    passages = spans.passages[sentences]
    is_term, is_type = (np.array([key in keys for key in spans.keys], dtype=bool) for keys in known)
    is_known = is_term | is_type
    best, count = greatest(names, score, size), np.bincount(names, minlength=size)
    kept = np.flatnonzero((best > _PLAUSIBLE) & ~is_known)
    weight = np.bincount(names, score, size)

    def most(values: Floats | Flags | Ids) -> Floats:
        return greatest(names, values, size)

    def mean(values: Floats | Flags | Ids) -> Floats:
        return np.bincount(names, values * score, size) / (weight + 1e-9)

    def share(values: Floats | Flags, groups: Ids) -> Floats:
        return (np.bincount(groups, values * score) / (np.bincount(groups, score) + 1e-9))[groups]

    standing = (best + 0.1 * np.log1p(weight))[names]
    is_item = (contexts.set_off[rows] > 0) & ~spans.is_guess[rows]
    longer, shorter, longer_known, inside_item = _rivals(spans, rows, standing, is_known[names], is_item)
    pairs, pair_of = np.unique(passages * size + names, return_inverse=True)
    pair_passages, pair_names, pair_scores = pairs // size, pairs % size, greatest(pair_of, score, len(pairs))
    lean = np.zeros(size)
    lean[kept] = _spelling_lean([spans.keys[name] for name in kept], known)
    sure = score**2
    # Mates are the other items of a name's list; kin, the passage's other names with its last word.
    lists = contexts.lists[rows] * 2 + spans.is_guess[rows]
    heads = np.unique([key[-1] for key in spans.keys], return_inverse=True)[1]
    pair_kin = np.unique(pair_passages * size + heads[pair_names], return_inverse=True)[1]
    kin = pair_kin[pair_of]

    def of_mates(values: Floats | Flags) -> Floats:
        others = np.bincount(lists, values)[lists] - values
        return most((lists > 1) * others / np.maximum(np.bincount(lists)[lists] - 1, 1))

    columns = {
        "best score": best,
        "total score": weight,
        "mean score": weight / np.maximum(count, 1),
        "weighted score": mean(score),
        "mentions": count,
        "passages": np.bincount(pair_names, minlength=size),
        "longer rival": mean(longer),
        "shorter rival": mean(shorter),
        "lead on longer": mean(standing - longer),
        "lead on shorter": mean(standing - shorter),
        "best unrivalled": most(score * (longer < standing)),
        "inside known": mean(longer_known),
        "often inside known": np.bincount(names, longer_known, size) / np.maximum(count, 1),
        "whole phrases": np.bincount(names, contexts.is_phrase[rows], size),
        "is whole phrase": mean(contexts.is_phrase[rows]),
        "in heading": most(contexts.in_heading[rows] * score),
        "in body": most(~contexts.in_heading[rows] * score),
        "quoted": most(contexts.is_quoted[rows]),
        "as child": most(contexts.as_child[rows]),
        "as parent": most(contexts.as_parent[rows]),
        "as kind": most(contexts.as_kind[rows]),
        "list length": most(contexts.list_length[rows]),
        "set off": most(contexts.set_off[rows] * ~spans.is_guess[rows]),
        "inside set off": mean(inside_item),
        "guessed": mean(spans.is_guess[rows]),
        "rank in passage": mean(ranks_within(pair_passages, pair_scores)[pair_of]),
        "names in passage": mean(np.bincount(pair_passages, pair_scores > 0.5)[passages]),
        "known in passage": mean(np.bincount(pair_passages, pair_scores * is_known[pair_names])[passages]),
        "names in sentence": mean(np.bincount(sentences, score)[sentences]),
        "sentence score": mean(share(score, sentences)),
        "score of mates": of_mates(best[names]),
        "known mates": of_mates(is_known[names]),
        "score of kin": most(np.bincount(pair_kin, pair_scores**2)[kin] - pair_scores[pair_of] ** 2),
        "kin as parent": most(greatest(kin, contexts.as_parent[rows], len(rows))[kin]),
        "kin in heading": most(greatest(kin, contexts.in_heading[rows] * score, len(rows))[kin]),
        "termhood": mean(termhood[rows]),
        "termhood of sentence": mean(share(termhood[rows], sentences)),
        "termhood of passage": mean(share(termhood[rows], passages)),
        "known terms in sentence": mean(share(is_term[names], sentences)),
        "known types in sentence": mean(share(is_type[names], sentences)),
        "spelling": lean,
        "spelling of passage": mean(share(lean[names] * sure, passages) / (share(sure, passages) + 1e-9)),
        "mentions in examples": np.bincount(spans.names[taught], minlength=size),
        "score in examples": greatest(spans.names[taught], scores[taught], size),
    }
    columns |= {name: mean(values[rows]) for name, values in contexts.grammar.items()}
    for cue, counts in contexts.cues.items():
        density = np.bincount(spans.passages, counts) / np.bincount(spans.passages)
        columns[f"{cue} in sentence"] = mean(counts[sentences] > 0)
        columns[f"{cue} in passage"] = mean(density[passages])
    table = {name: column[kept].astype(float) for name, column in columns.items()}
    return kept, table | _lexical([spans.keys[name] for name in kept], known)


def _rivals(spans: Spans, rows: Ids, standing: Floats, *marks: Flags) -> list[Floats]:
    """By span: the best one around it, the best one inside it, and whether a marked one is around it."""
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

    return [best(standing, 1), best(standing, -1), *(best(marked, 1) for marked in marks)]


def _spelling_lean(keys: Sequence[Key], known: Sequence[set[Key]]) -> list[float]:
    """Above zero where a name's letters are more like those of the known terms than of the known types."""
    terms, types = (Counter(piece for key in names for piece in _pieces(key)) for names in known)
    return [fmean(math.log((terms[p] + 0.5) / (types[p] + 0.5)) for p in _pieces(key)) for key in keys]


def _pieces(key: Key) -> set[str]:
    text = f" {' '.join(key)} "
    return {text[start : start + 4] for start in range(max(len(text) - 3, 1))}


def _lexical(keys: Sequence[Key], known: Sequence[set[Key]]) -> Table:
    """How the words of each name occur in English, in the known terms and in the known types."""
    rates = general_rates()
    columns: dict[str, Sequence[float]] = {
        "words": [len(key) for key in keys],
        "in dictionary": [in_dictionary(key) for key in keys],
        "vague": [key[-1] in VAGUE_NOUNS for key in keys],
        "rarest word": [min(rates.get(word, 0) for word in key) for key in keys],
        "commonest word": [max(rates.get(word, 0) for word in key) for key in keys],
    }
    for kind, names in zip(("terms", "types"), known, strict=True):
        ends = Counter(name[i:] for name in names for i in range(1, len(name)))
        beginnings = Counter(name[:i] for name in names for i in range(1, len(name)))
        used = Counter(word for name in names for word in name)
        columns |= {
            f"{kind} with its last word": [ends[key[-1:]] for key in keys],
            f"{kind} with its last two": [ends[key[-2:]] for key in keys],
            f"{kind} that end in it": [ends[key] for key in keys],
            f"{kind} with its first word": [beginnings[key[:1]] for key in keys],
            f"{kind} that begin with it": [beginnings[key] for key in keys],
            f"{kind} with its rarest word": [min(used[word] for word in key) for key in keys],
            f"words before known {kind}": [
                next((i for i in range(1, len(key)) if key[i:] in names), 0) for key in keys
            ],
            f"words after known {kind}": [
                next((i for i in range(1, len(key)) if key[:-i] in names), 0) for key in keys
            ],
        }
    return {name: np.array(column, dtype=float) for name, column in columns.items()}
