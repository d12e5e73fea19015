"""Which names the text offers when there is nothing to learn from, and whether each is a term or a type."""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace

from ontokit.ontology.names import Kind
from ontokit.ontology.plurals import singular
from ontokit.text.acronyms import Acronym
from ontokit.text.claims import Claim, Mention, Parsed
from ontokit.text.lexicon import (
    Key,
    general_rates,
    headwords,
    in_dictionary,
    is_common,
    lineage,
    noun_senses,
    usual_tags,
)
from ontokit.text.patterns import KIND_PATTERNS
from ontokit.text.phrases import VAGUE_NOUNS, shorter_forms
from ontokit.text.records import EXPLICIT, IS_A

_FEWEST_MENTIONS = 3
_KEYNESS = 20  # how much commoner than in general English a lone noun must be
_RAREST = 1e-6
_NAMELESS = ("matter", "substance", "pathological state", "plant", "animal", "microorganism", "molecule")


def settled_claims(
    parsed: Sequence[Parsed], names: Container[Key], acronyms: Mapping[Key, Acronym]
) -> list[Claim]:
    """The claims, without the words that only describe: "a large marine mammal" is a "marine mammal"."""
    claims = [claim for sentence in parsed for claim in sentence.claims]
    counts = Counter(phrase.key for sentence in parsed for phrase in sentence.phrases)
    children = {claim.subject.phrase.key for claim in claims if claim.pattern.relation == IS_A}

    def settled(mention: Mention, is_exact: bool) -> Mention:
        tagged, phrase = mention.tagged, mention.phrase
        if phrase.key in acronyms:
            return acronyms[phrase.key].spelled_out(mention)
        for form in shorter_forms(tagged, phrase):
            is_name = form.key in names or form.key in children or in_dictionary(form.key)
            # A "routing protocol" is named for what it does, where a "fast protocol" is only described.
            describes = tagged.tags[form.start] == "A" and not tagged.lower[form.start].endswith("ing")
            if is_exact or is_name or counts[form.key] > 1 or not describes:
                return Mention(tagged, form)
        return mention

    kept = []
    for claim in claims:
        is_link = claim.pattern.relation == IS_A
        # What holds of faulty cables does not hold of cables. A whole's parts are often just described.
        subject = settled(claim.subject, claim.pattern.relation != "part of")
        target = settled(claim.object, claim.pattern.name in (*KIND_PATTERNS, "example"))
        is_vague = any(end.phrase.is_vague and end.phrase.key not in names for end in (subject, target))
        is_own_parent = target.phrase.key[-len(subject.phrase.key) :] == subject.phrase.key
        if not is_vague and subject.phrase.key != target.phrase.key and not (is_link and is_own_parent):
            kept.append(replace(claim, subject=subject, object=target))
    return kept


def names_by_patterns(
    parsed: Sequence[Parsed], claims: Sequence[Claim], known: Container[Key]
) -> dict[Key, Kind]:
    """What the text classifies or relates, and what it keeps coming back to."""
    explicit = [claim for claim in claims if claim.strength >= EXPLICIT]
    links = [claim for claim in explicit if claim.pattern.relation == IS_A]
    classified = classified_names(claims)
    topics = _topics(parsed, classified, known)
    anchors = classified | topics
    mentions = [end for claim in links for end in (claim.subject, claim.object)]
    for claim in explicit:
        ends = (claim.subject, claim.object)
        # "Stress causes problems" is only worth having if the text is about one of them.
        if (
            any(end.phrase.key in anchors or end.phrase.key in known for end in ends)
            or claim.pattern.is_asked
            or claim.pattern.relation == "part of"
        ):
            mentions += ends
    classes = {claim.object.phrase.key for claim in links} | topics
    classes |= {claim.subject.phrase.key for claim in links if claim.pattern.name in KIND_PATTERNS}
    classes |= {mention.phrase.key for mention in mentions if not names_one_thing(mention)}
    classes |= {
        claim.subject.phrase.key for claim in links if _is_rare_noun(claim) or _is_glossary_word(claim)
    }
    # "A VLAN" and "VLANs" show a class wherever they stand.
    phrases = (phrase for sentence in parsed for phrase in sentence.phrases)
    classes |= {phrase.key for phrase in phrases if phrase.is_plural or phrase.determiner == "a"}
    keys = {mention.phrase.key for mention in mentions} | topics
    return {key: Kind.CLASS if key in classes else Kind.INDIVIDUAL for key in sorted(keys)}


def classified_names(claims: Sequence[Claim]) -> set[Key]:
    links = (claim for claim in claims if claim.strength >= EXPLICIT and claim.pattern.relation == IS_A)
    return {end.phrase.key for claim in links for end in (claim.subject, claim.object)}


def names_one_thing(mention: Mention) -> bool:
    phrase = mention.phrase
    return phrase.is_proper and not phrase.is_plural and phrase.determiner in ("", "the")


def _is_glossary_word(claim: Claim) -> bool:
    """Every entry of a glossary has a capital, so a lone word is a name only if English knows it as one."""
    subject = claim.subject.phrase
    return (
        claim.pattern.name == "gloss" and " " not in subject.name and usual_tags().get(subject.name) != "NNP"
    )


def _is_rare_noun(claim: Claim) -> bool:
    """A capital proves nothing in "Chalkbrood is a disease": such a parent has no named members."""
    subject = claim.subject.phrase
    if subject.end - subject.start > 1 or (
        subject.start and subject.name.istitle() and subject.name.isalpha()
    ):
        return False
    return not headwords(lineage(noun_senses(claim.object.phrase.head)[:1])).isdisjoint(_NAMELESS)


def _topics(parsed: Sequence[Parsed], classified: set[Key], known: Container[Key]) -> set[Key]:
    """Common nouns and compounds that this text uses far more than English does."""
    found: dict[Key, list[Mention]] = defaultdict(list)
    for sentence in parsed:
        for phrase in sentence.phrases:
            if not phrase.is_proper and not phrase.is_vague and phrase.head.replace("-", "").isalpha():
                found[phrase.key].append(Mention(sentence.tagged, phrase))
    size = sum(len(sentence.tagged.words) for sentence in parsed)
    # A long text repeats even its incidental words.
    fewest = max(_FEWEST_MENTIONS, round(math.sqrt(size) / 15))
    topics = set()
    for key, mentions in found.items():
        count = len({mention.tagged.sentence.text for mention in mentions})
        tagged, phrase = mentions[0].tagged, mentions[0].phrase
        if len(key) == 1:
            rate = sum(general_rates().get(form, 0) for form in (key[0], key[0] + "s")) + _RAREST
            is_topic = count >= fewest and count / size > _KEYNESS * rate
        elif "A" not in tagged.tags[phrase.start : phrase.end] or in_dictionary(key):
            is_narrower = any(key[i:] in classified or key[i:] in known for i in range(1, len(key)))
            is_topic = count >= fewest - is_narrower and phrase.head not in VAGUE_NOUNS
        else:
            is_topic = count > fewest and phrase.head not in VAGUE_NOUNS
        if is_topic:
            topics.add(key)
    return topics


def _without_capitals(name: str) -> str:
    """A class that only ever opens a sentence or an item owes its capitals to that, names aside."""
    *words, head = (
        word if usual_tags().get(word) in ("NNP", "JJ") and not is_common(word.lower()) else word.lower()
        for word in name.split()
    )
    return " ".join([*words, singular(head) if head.islower() else head])


def spelling_of(mentions: Iterable[Mention], kind: Kind) -> str:
    """The commonest way in which running text writes a name."""
    votes: dict[str, float] = defaultdict(float)
    for mention in mentions:
        tagged, phrase = mention.tagged, mention.phrase
        name, first = phrase.name, tagged.words[phrase.start]
        is_heading = tagged.sentence.role == "heading"
        is_doubtful = is_heading or not phrase.start
        if kind is Kind.CLASS and is_doubtful and all(word.istitle() for word in name.split()[1:] or [name]):
            name = _without_capitals(name)
        elif kind is Kind.INDIVIDUAL and phrase.is_plural and first[0].isupper():
            name = tagged.spelling(phrase.start, phrase.end)
        votes[name] += 0.1 if is_heading else 0.5 if is_doubtful else 1
    return min(votes, key=lambda name: (-votes[name], name))
