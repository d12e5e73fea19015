"""Words and their parts of speech: a lexicon, corrected by context.

Tags are one letter each, so that a regular expression can match a run of them:
N noun, P proper noun, A adjective, G -ing form, E past participle, V verb, B auxiliary, D determiner,
I preposition, C conjunction, R adverb, O pronoun and the like, # number, S possessive 's, . punctuation.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ontokit.ontology.plurals import base_forms, singular
from ontokit.progress import track
from ontokit.text.lexicon import WORD, in_dictionary, is_common, key_of, usual_tags, word_set
from ontokit.text.sentences import Sentence

QUOTES = frozenset("\"“”'‘’«»`")

_PENN = {"NNP": "P", "NNPS": "P", "VBG": "G", "VBN": "E", "VBD": "E", "MD": "B", "TO": "I", "CD": "#"}
_PENN_FAMILIES = {"NN": "N", "FW": "N", "JJ": "A", "VB": "V", "RB": "R", "RP": "I", "IN": "I", "UH": "N"}
_CLOSED = {
    word: tag
    for tag, words in {
        "B": "is are was were be been being am has have had do does did can cannot could may might must "
        "shall should will would isn't aren't wasn't weren't don't doesn't didn't can't won't",
        "D": "a an the this these those each every some any all both another other such several many most "
        "more few fewer much its their his her our your my no either neither various numerous certain",
        "C": "and or but nor",
        "I": "including like unlike e.g. i.e. per via than versus regarding despite as",
        "O": "that which who whose what where when while whereas because although though if unless whether "
        "so it they them we you he she there others ones itself themselves something anything everything",
        "R": "not never also only often etc",
        "S": "'s ’s",
    }.items()
    for word in words.split()
}
_SUBJECTS = word_set("it they we you he she which who")
_BEFORE_BARE_VERB = word_set("can cannot could may might must shall should will would do does did don't not")
_CLAUSE_STARTS = word_set("; : that which who where when while whereas because although if but so")


@dataclass(frozen=True, eq=False, slots=True)
class Tagged:
    sentence: Sentence
    words: list[str]  # without the capitals that only a heading or the start of a sentence gave them
    lower: list[str]
    tags: str
    offsets: list[tuple[int, int]]

    def spelling(self, start: int, end: int) -> str:
        """These words, spaced as in the text."""
        gaps = (self.offsets[i][0] > self.offsets[i - 1][1] for i in range(start + 1, end))
        rest = (" " * gap + word for gap, word in zip(gaps, self.words[start + 1 : end], strict=True))
        return self.words[start] + "".join(rest)

    def is_plural(self, position: int) -> bool:
        word = self.words[position]
        return self.tags[position] == "N" and singular(word) != word


def tag_sentences(sentences: Sequence[Sentence]) -> list[Tagged]:
    matches = [list(WORD.finditer(sentence.text)) for sentence in sentences]
    seen = Counter(
        singular(found[position][0])
        for sentence, found in zip(sentences, matches, strict=True)
        if not _is_headline(sentence)
        for position in range(1, len(found))
        if not _starts(sentence, found[position - 1][0], position)
    )
    tagged = []
    for sentence, found in zip(track(sentences, "tagging"), matches, strict=True):
        words = _true_case(sentence, [match[0] for match in found], seen)
        lower = [word.lower().replace("’", "'") for word in words]
        tagged.append(
            Tagged(sentence, words, lower, _tags(words, lower, sentence), [m.span() for m in found])
        )
    return tagged


def _is_headline(sentence: Sentence) -> bool:
    return sentence.role == "heading" or sentence.text.isupper()


def _starts(sentence: Sentence, before: str, position: int) -> bool:
    is_gloss = sentence.role == "item" and before in "-–—;"
    return not position or before == ":" or is_gloss or (position == 1 and not before.isalnum())


def _true_case(sentence: Sentence, words: list[str], seen: Counter[str]) -> list[str]:
    """Lower a capital unless the rest of the text, or failing that the dictionary, says that it belongs."""
    headline, shouted = _is_headline(sentence), sentence.text.isupper()
    cased = list(words)
    for position, word in enumerate(words):
        lower = word.lower()
        if word == lower or not (headline or _starts(sentence, words[position - 1], position)):
            continue
        if not (word.istitle() or word == word.capitalize() or shouted) or (len(word) == 1 and word != "A"):
            continue
        following = words[position + 1] if position + 1 < len(words) else ""
        is_adjective = word not in usual_tags() and _usual_tag(lower) == "A" and following.islower()
        is_word = is_common(lower) or (is_adjective and _usual_tag(following) == "N")
        as_name, as_word = seen[singular(word)], seen[singular(lower)]
        begins_name = not headline and following.istitle() and _usual_tag(lower) in "NA"
        if lower in _CLOSED or not (begins_name or as_name > as_word or not (as_word or is_word)):
            cased[position] = lower
    return cased


@lru_cache(2**18)
def _usual_tag(word: str) -> str:
    lower = word.lower().replace("’", "'")
    if lower in _CLOSED and (word == lower or word.istitle()) and word != "A":
        return _CLOSED[lower]
    if not any(map(str.isalnum, word)):
        return "."
    if not any(map(str.isalpha, word)):
        return "#"
    if "://" in word or word.startswith("www."):
        return "O"
    if word != lower:
        return "P" if word[0].isupper() else "N"
    if penn := usual_tags().get(word):
        tag = _PENN.get(penn) or _PENN_FAMILIES.get(penn[:2], "O")
        return "N" if tag == "P" or len(word) == 1 else tag
    if "-" in word.strip("-"):
        return "N" if _usual_tag(word.rpartition("-")[2]) in "NP#" else "A"
    bases = base_forms(word)
    if "NOUN" in bases:
        return "N"
    for endings, tag in ((("ing",), "G"), (("ed",), "E"), (("ly",), "R"), (("ous", "ic", "al", "ive"), "A")):
        if word.endswith(endings):
            return tag
    return "V" if "VERB" in bases else "A" if "ADJ" in bases else "N"


def _tags(words: list[str], lower: list[str], sentence: Sentence) -> str:
    kept = [position for position, word in enumerate(words) if word not in QUOTES]
    tags = ["."] * len(words)
    resolved = _resolve([words[i] for i in kept], [lower[i] for i in kept], sentence.text[-1] in '.:;!?"”')
    for position, tag in zip(kept, resolved, strict=True):
        tags[position] = tag
    return "".join(tags)


def _resolve(words: list[str], lower: list[str], expects_verb: bool) -> list[str]:
    count = len(words)
    # The padding stands for both ends of the sentence.
    tags, lower = [*map(_usual_tag, words), ".", "."], [*lower, "", ""]
    for i in range(count):
        if tags[i] == "E" and _is_noun_like_a_past_tense(lower, tags, i):
            tags[i] = "N"
        elif tags[i] == "#" and lower[i - 1] in ("a", "an") and singular(lower[i + 1]) == lower[i + 1]:
            tags[i] = "A" if tags[i + 1] == "N" else "#"  # "a two stroke engine" counts no engines
    verb_ahead = [False] * (count + 1)
    for i in reversed(range(count)):
        verb_ahead[i] = lower[i] not in _CLAUSE_STARTS and (tags[i] == "B" or verb_ahead[i + 1])
    needs_verb = expects_verb
    for i in range(count):
        if tags[i] in "NVA" and words[i] == lower[i] and "VERB" in base_forms(lower[i]):
            tags[i] = _noun_or_verb(lower, tags, i, needs_verb and not verb_ahead[i])
        elif tags[i] in "GE":
            tags[i] = _participle(lower, tags, i, needs_verb and not verb_ahead[i])
        if tags[i] in "VB" and lower[i - 1] != "to":
            needs_verb = False
        elif lower[i] in _CLAUSE_STARTS - {":"} or (lower[i] == "and" and lower[i - 1] == ","):
            needs_verb = expects_verb
    for i in range(count):
        if tags[i] == "A" and tags[i + 1] not in "NPA#" and _stands_as_noun(lower, tags, i):
            tags[i] = "N"
    return tags[:count]


def _is_noun_like_a_past_tense(lower: list[str], tags: list[str], i: int) -> bool:
    """As in "a saw", "the spoke is" and "rolls of felt"."""
    if lower[i].endswith("ed") or "NOUN" not in base_forms(lower[i]) or tags[i - 1] in "BRO":
        return False
    return tags[i - 1] in "DIAG" or tags[i + 1] in "B.C"


def _noun_or_verb(lower: list[str], tags: list[str], i: int, needs_verb: bool) -> str:
    usual, word, bases = tags[i], lower[i], base_forms(lower[i])
    can_be_noun = "NOUN" in bases or "NOUN" in base_forms(word.removesuffix("s"))
    if usual == "V" and not can_be_noun and tags[i - 1] != "D":
        return "V"
    nominal = "A" if usual == "A" else "N"
    back = i - 1
    while back >= 0 and tags[back] == "R" and lower[back] != "not":
        back -= 1
    before, after = tags[back], tags[i + 1]
    is_bare = word in bases["VERB"]
    if word.endswith("ing") and not is_bare:
        return "G" if after == "D" or (before == "B" and usual == "N") else nominal
    if lower[back] in _SUBJECTS or (is_bare and lower[back] in _BEFORE_BARE_VERB and usual != "A"):
        return "V"
    if lower[back] == "to":
        return "V" if is_bare and (usual == "V" or after == "D") else nominal
    if lower[back] == "that":
        is_relative = tags[back - 1] in "NP" and after not in "BV"
        return "V" if is_relative and usual != "A" else nominal
    if before in "DAIS#VGE" or after == "B":
        return nominal
    if before in "NP" or lower[back] == ")":
        after_plural = singular(lower[back]) != lower[back]
        if is_bare and not after_plural:
            is_verb = usual == "V" and (needs_verb or after == "D") and not _ends_list_item(lower, tags, i)
            return "V" if is_verb else nominal
        if usual == "A":
            return "V" if needs_verb and after in "DNP" else nominal
        is_modified = lower[i + 1] in ("of", "such", "including", "that", "which", ",") or after == "V"
        before_verb = lower[i + 1] in base_forms(lower[i + 1]).get("VERB", ()) and tags[i + 2] == "D"
        if before_verb and not after_plural:
            return nominal
        ends_list = after == "." and tags[back - 1] == "C" and not {"V", "B"}.isdisjoint(tags[:back])
        if is_bare and after_plural and after == "V" and needs_verb:
            return "V"  # "lorries need cover"
        if ends_list or (is_modified and usual != "V"):
            return nominal
        return "V" if needs_verb or after_plural or after == "D" or back < i - 1 else nominal
    if before == "B":
        return nominal
    takes_object = after == "D" and lower[i + 1] != "such"
    if before == "C" and not is_bare and after in "NA":
        return "V"
    return "V" if takes_object or (usual == "V" and after not in ".CV" and i > 0) else nominal


def _ends_list_item(lower: list[str], tags: list[str], i: int) -> bool:
    """As "fly" does in "ant, fruit fly, moth". A verb there would end the list."""
    opener = next((j for j in range(i - 1, max(i - 6, 0), -1) if tags[j] not in "ANP"), 0)
    return lower[opener] == "," and tags[opener - 1] in "NP" and lower[i + 1] in (",", "and", "or", ".")


def _participle(lower: list[str], tags: list[str], i: int, needs_verb: bool) -> str:
    before, after, word = tags[i - 1], tags[i + 1], lower[i]
    is_noun = tags[i] == "G" and "NOUN" in base_forms(word)
    if word in ("called", "named", "termed"):
        return "E"
    if after in "NPA" or (after in "GE" and tags[i + 2] == "N"):
        opens_phrase = before in "DAS#V" or lower[i - 1] in ("as", "including", "like", "of", "") or not i
        is_compound = in_dictionary(key_of(f"{word} {lower[i + 1]}"))
        in_list = before in ".C" and (tags[i] == "E" or is_noun or is_compound)
        if opens_phrase or in_list or (tags[i] == "E" and before == "I"):
            return "N" if is_noun else "A"
        if is_noun and before == "N" and after == "N" and singular(lower[i - 1]) == lower[i - 1]:
            return "N"
    elif tags[i] == "G" and before != "B" and (after in ".CBV" or (before in "DAS" and after != "D")):
        return "N"
    is_past = usual_tags().get(word) == "VBD" or after == "D"
    return "V" if tags[i] == "E" and before in "NPO" and needs_verb and is_past else tags[i]


def _stands_as_noun(lower: list[str], tags: list[str], i: int) -> bool:
    """As in "an organic" or "is an adhesive that", but not "a hard, dense rock" or "is hard"."""
    if lower[i + 1] in (",", "and", "or") and "A" in tags[i + 2 : i + 4]:
        return False
    can_be_noun = "NOUN" in base_forms(lower[i]) or not is_common(lower[i])
    ends_list = lower[i - 1] in (",", "and", "or") and "N" in tags[max(i - 3, 0) : i] and tags[i + 1] in ".C"
    return can_be_noun and (
        ends_list or tags[i - 1] in "DA" or tags[i + 1] == "B" or lower[i - 1] in ("of", "as")
    )
