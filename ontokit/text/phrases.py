"""Noun phrases, and the names that they stand for."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

from ontokit.ontology.names import spaced
from ontokit.ontology.plurals import singular
from ontokit.text.lexicon import Key, in_dictionary, is_kind_of, key_of, usual_tags, word_key, word_set
from ontokit.text.tagging import QUOTES, Tagged

# Heads that say how something stands to what follows their "of".
KIND_WORDS = word_set(
    "kind type sort form subtype subclass subset subcategory subgroup subdivision class category "
    "classification variety species subspecies breed genre style variant version specialization "
    "specialisation"
)
EXAMPLE_WORDS = word_set("example instance")
PART_WORDS = word_set("part component constituent ingredient")
# Nouns that speak of the text or of anything at all, and so name no class of a field.
VAGUE_NOUNS = (
    KIND_WORDS
    | EXAMPLE_WORDS
    | PART_WORDS
    | word_set(
        "thing way one concept term name word idea notion aspect factor feature issue problem matter "
        "question reason result cause fact case point key lot bit number amount range set group family "
        "member list series pair couple piece rest majority half kind use purpose role goal aim choice "
        "option alternative advantage disadvantage benefit drawback challenge concern exception "
        "difference distinction basis context realm field area subject topic detail overview introduction "
        "summary conclusion note section chapter page figure table step time day year today place side "
        "end top bottom beginning start middle order manner means sign answer solution mistake myth "
        "surprise success must favourite favorite need following understanding categorization "
        "categorisation characteristic importance significance respect addition contrast turn second "
        "third risk default reference description definition glossary content person everyone someone "
        "nothing mess nightmare nuisance pleasure joy delight pity shame bargain"
    )
)
_ALWAYS_VAGUE = (
    (KIND_WORDS - {"species", "form", "class", "style"})
    | EXAMPLE_WORDS
    | word_set(
        "thing way concept idea aspect reason fact choice advantage disadvantage benefit challenge "
        "definition topic"
    )
)
# Adjectives that judge or count, and so are no part of a name.
VAGUE_ADJECTIVES = word_set(
    "different distinct diverse specific particular common important main major principal typical usual "
    "notable popular famous well-known familiar best good better great excellent fine crucial essential "
    "vital key significant fundamental broad broader wider following former latter same similar related "
    "additional further whole entire only own first last next possible useful interesting unique "
    "so-called respective prominent general overarching larger smaller largest smallest commonest oldest "
    "new given aforementioned chief"
)
_SEE_THROUGH = QUOTES | VAGUE_ADJECTIVES
_PHRASE = re.compile(r"[ANP]*[NP](?:#(?![ANP]))?")
_MODIFIER = re.compile(r"[ANPGE]+$")
LONGEST_NAME = 8


@dataclass(frozen=True, slots=True)
class Phrase:
    start: int
    end: int
    name: str  # singular
    key: Key
    head: str  # lower case and singular
    determiner: str = ""
    is_plural: bool = False
    is_proper: bool = False

    @property
    def is_vague(self) -> bool:
        is_bare = len(self.key) == 1 and (self.head in VAGUE_NOUNS or len(self.name) < 2)
        return is_bare or (self.head in _ALWAYS_VAGUE and not in_dictionary(self.key))


def key_at(tagged: Tagged, start: int, end: int) -> Key:
    return tuple(part for word in tagged.words[start:end] for part in word_key(word))


def phrase_at(tagged: Tagged, start: int, end: int) -> Phrase:
    """The span as a name: its head, which stands before any preposition or bracket, is made singular."""
    tags, lower = tagged.tags, tagged.lower
    head = next((i - 1 for i in range(start + 1, end) if tags[i] == "I" or lower[i] == "("), end - 1)
    if tags[head] == "#" and head > start:
        head -= 1
    word = tagged.words[head]
    is_proper = tags[head] == "P"
    is_acronyms = is_proper and word.endswith("s") and word[:-1].isupper()
    is_latin = (
        head > start and tags[head - 1] == "P" and not in_dictionary(word_key(word))
    )  # Bacillus anthracis
    base = word if (is_proper and not is_acronyms and spaced(word) == word) or is_latin else singular(word)
    name = tagged.spelling(start, end)
    cut = len(tagged.spelling(start, head + 1))
    name = name[: cut - len(word)] + base + name[cut:]
    key = key_at(tagged, start, end)
    return Phrase(start, end, name, key, base.lower(), _determiner(tagged, start), base != word, is_proper)


def _determiner(tagged: Tagged, start: int) -> str:
    """What stands before the phrase and its adjectives: an article, a number, "other"..., or nothing."""
    found = ""
    for i in reversed(range(max(start - 10, 0), start)):
        tag, word = tagged.tags[i], tagged.lower[i]
        if tag in "D#S":
            if word in ("other", "another", "no") or not found:
                found = "a" if word == "an" else "#" if tag == "#" else word
        elif found or not (tag in "AR" or word in _SEE_THROUGH or _joins_adjectives(tagged, i)):
            break
    return found


def _joins_adjectives(tagged: Tagged, i: int) -> bool:
    return tagged.lower[i] in (",", "and", "or", "but") and i > 0 and tagged.tags[i - 1] == "A"


def noun_phrases(tagged: Tagged, known: Container[Key] = ()) -> list[Phrase]:
    """Left to right and without overlap. A known name is one phrase, whatever its words are."""
    spans = list(_chunks(tagged, known))
    covered = {position: span for span in spans for position in range(*span)}
    position = 0
    while known and position < len(tagged.words):
        end = _known_end(tagged, position, known, covered)
        if end:
            covered.update(dict.fromkeys(range(position, end), (position, end)))
        position = end or position + 1
    whole = {span for span in covered.values() if covered[span[0]] == span}
    phrases = [phrase_at(tagged, *span) for span in sorted(whole)]
    completed = [item for last in phrases for item in _items_sharing_head(tagged, last, phrases)]
    taken = {position for item in completed for position in range(item.start, item.end)}
    rest = (phrase for phrase in phrases if taken.isdisjoint(range(phrase.start, phrase.end)))
    return sorted([*completed, *rest], key=lambda phrase: phrase.start)


def _items_sharing_head(tagged: Tagged, last: Phrase, phrases: Sequence[Phrase]) -> list[Phrase]:
    """The "stone wall" and "mud wall" of "walls include stone, mud and brick walls"."""
    items = list(_modifiers_before(tagged, last.start))
    if not items or any(tagged.lower[end - 1] == last.head for _, end in items):
        return []
    heads = [phrase_at(tagged, start, last.end) for start in range(last.start + 1, last.end)]
    before = [phrase.key for phrase in phrases if phrase.end <= items[-1][0]]
    announced = [head for head in heads if any(key[-len(head.key) :] == head.key for key in before)]
    if last.is_plural and {tagged.tags[last.start], *(tagged.tags[end - 1] for _, end in items)} == {"A"}:
        announced += heads  # "red and white wines" need no announcing
    # "Drinks such as coffee, tea and soft drinks" hold no "tea drink".
    if not announced or 2 * sum(is_kind_of(key_at(tagged, *item), last.head) for item in items) > len(items):
        return []
    head = announced[0]
    return [
        replace(renamed(last, f"{tagged.spelling(start, end)} {head.name}"), start=start, end=end)
        for start, end in items
    ]


def _modifiers_before(tagged: Tagged, position: int) -> Iterator[tuple[int, int]]:
    """From right to left, the singular items of the list whose last item starts here."""
    lower = tagged.lower
    if position < 2 or lower[position - 1] not in ("and", "or"):
        return
    end = position - 1 - (lower[position - 2] == ",")
    while (item := _MODIFIER.search(tagged.tags, max(end - 3, 0), end)) and not tagged.is_plural(end - 1):
        if lower[item.start() - 1] in ("a", "an"):
            return
        yield item.span()
        if (end := item.start() - 1) < 1 or lower[end] != ",":
            return


def _known_end(tagged: Tagged, start: int, known: Container[Key], covered: dict[int, tuple[int, int]]) -> int:
    """Where the longest known name ends that starts here and cuts no phrase in two; else 0."""
    if covered.get(start, (start,))[0] != start or tagged.tags[start] in "DIBCO.":
        return 0
    for end in range(min(start + 2 * LONGEST_NAME, len(tagged.words)), start + 1, -1):
        if covered.get(end - 1, (0, end))[1] == end and key_at(tagged, start, end) in known:
            return end
    return 0


def _chunks(tagged: Tagged, known: Container[Key]) -> Iterator[tuple[int, int]]:
    held: tuple[int, int] | None = None
    for match in _PHRASE.finditer(tagged.tags):
        start, end = match.span()
        if tagged.tags[end - 1] == "#" and tagged.tags[end - 2] != "P":
            end -= 1
        end += tagged.lower[end : end + 1] in (["squared"], ["cubed"]) and tagged.tags[end] not in "ANP"
        start = max(start, end - LONGEST_NAME)
        while start < end - 1 and _only_judges(tagged.lower[start]):
            key = key_at(tagged, start, end)
            # In "life insurance and general insurance" the adjective is all that tells the two apart.
            contrasts = tagged.lower[start - 2 : start] in ([key[-1], "and"], [key[-1], "or"])
            if key in known or in_dictionary(key) or contrasts:
                break
            start += 1
        if held and _is_one_name(tagged, held, (start, end)):
            start = held[0]
        elif held:
            yield held
        held = (start, end)
    if held:
        yield held


def _only_judges(word: str) -> bool:
    return word in VAGUE_ADJECTIVES or usual_tags().get(word) == "JJS"


def _is_one_name(tagged: Tagged, first: tuple[int, int], second: tuple[int, int]) -> bool:
    """As in "part of speech", "litre per hour", "Bay of Biscay" and "Parkinson's disease"."""
    joint, tags = tagged.lower[first[1] : second[0]], tagged.tags
    if joint == ["'s"]:
        return tags[first[1] - 1] == "P" and in_dictionary(
            (*key_at(tagged, *first), "s", *key_at(tagged, *second))
        )
    if joint == ["per"]:
        return True
    if joint != ["of"] or tagged.lower[first[1] - 1].removesuffix("s") in KIND_WORDS:
        return False
    return tags[first[1] - 1] == tags[second[1] - 1] == "P" or in_dictionary(
        key_at(tagged, first[0], second[1])
    )


def shorter_forms(tagged: Tagged, phrase: Phrase) -> Iterator[Phrase]:
    """The phrase, then without its first modifier, and so on down to its head."""
    yield phrase
    for start in range(phrase.start + 1, phrase.end):
        if tagged.tags[start] not in "ANP" or tagged.tags[start - 1] not in "ANP":
            return
        yield replace(phrase_at(tagged, start, phrase.end), determiner=phrase.determiner)


def renamed(phrase: Phrase, name: str) -> Phrase:
    return replace(phrase, name=name, key=key_of(name))
