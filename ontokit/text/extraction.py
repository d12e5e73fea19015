"""Documents in; entities and statements out, each with its sentences."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ontokit.models.llm import LlmClient
from ontokit.ontology.names import Kind
from ontokit.ontology.records import Citation, Document
from ontokit.settings import Settings
from ontokit.text.acronyms import Acronym, acronyms_of
from ontokit.text.claims import Claim, Mention, Parsed, parse
from ontokit.text.classifier import CUT, FEWEST_NAMES, KINDS, Scored, score_names
from ontokit.text.lexicon import Key, key_of
from ontokit.text.llm_names import Trial, names_from_llm
from ontokit.text.naming import classified_names, names_by_patterns, settled_claims, spelling_of
from ontokit.text.phrases import LONGEST_NAME
from ontokit.text.records import DOUBTFUL, EXPLICIT, IS_A, Entity, Extraction, Known, Statement
from ontokit.text.sentences import LONGEST_SENTENCE, sentences_of
from ontokit.text.stance import meant_claims
from ontokit.text.tagging import Tagged, tag_sentences

_CITATIONS = 3

Names = dict[tuple[Key, Kind], str]


def extract(
    documents: Sequence[Document],
    known: Known | None = None,
    settings: Settings | None = None,
    *,
    relations: Sequence[str] = (),
    llm: LlmClient | None = None,
) -> Extraction:
    """Read the documents that are not examples. The examples and the known names teach what to look for."""
    known, settings = known or Known(), settings or Settings()
    given = _given(known)
    known_keys = {key for key, _ in given}
    sentences, skipped_lines = _tagged([d for d in documents if not d.is_example], settings)
    parsed = parse(sentences, known_keys, relations)
    scored, examples = None, []
    if len(given) >= FEWEST_NAMES:
        # Parsed without the known names, or those would be the only long names that come as one phrase.
        examples = parse(_tagged([d for d in documents if d.is_example], settings)[0])
        by_kind = [{key for key, kind in given if kind is wanted} for wanted in KINDS]
        scored = score_names(examples, parse(sentences), by_kind, settings.seed)
    found = dict.fromkeys(scored.chosen() if scored else ())
    names = known_keys | {key for key, _ in found}
    acronyms = {key: meant for key, meant in acronyms_of(parsed).items() if key not in names}
    claims = meant_claims(settled_claims(parsed, names, acronyms), names)
    mentions = _mentions(parsed, claims)
    notes = [_method(scored, bool(examples), bool(given)), *_left_out(parsed, skipped_lines)]
    if scored:
        for key in dict.fromkeys(key for key, _ in found):
            mentions[key] += scored.mentions[key]
    if not (scored and examples):
        by_patterns = names_by_patterns(parsed, claims, known_keys)
        found = dict.fromkeys([*by_patterns.items(), *(name for name in found if name[0] not in by_patterns)])
    if llm:
        local = known_keys | {key for key, _ in found}
        trial = _trial(scored, examples, given) if scored and examples else None
        added, note = names_from_llm(llm, parsed, local, classified_names(claims), trial)
        notes.append(note)
        for name, where in added.items():
            found[name] = None
            mentions[name[0]] += where
    if not settings.language.lower().startswith("en"):
        notes.append("the patterns that read text know only English")
    new = {(key, kind): spelling_of(mentions[key], kind) for key, kind in found if key not in known_keys}
    return _assemble(new, given, mentions, claims, acronyms, notes)


def _given(known: Known) -> Names:
    given: Names = {}
    for kind, names in ((Kind.CLASS, set(known.types)), (Kind.INDIVIDUAL, set(known.terms))):
        synonyms = sorted((synonym, name) for synonym, name in known.synonyms.items() if name in names)
        for spelling, name in [*((name, name) for name in sorted(names)), *synonyms]:
            given.setdefault((key_of(spelling), kind), name)
    return given


def _tagged(documents: Sequence[Document], settings: Settings) -> tuple[list[Tagged], int]:
    """The sentences, and how many lines were skipped."""
    read = [sentences_of(document, settings.language) for document in sorted(documents)]
    return tag_sentences([one for sentences, _ in read for one in sentences]), sum(lines for _, lines in read)


def _left_out(parsed: Sequence[Parsed], skipped_lines: int) -> Iterator[str]:
    if skipped_lines:
        yield f"lines skipped as code (after ``` or ~~~) or as nested too deeply: {skipped_lines:,}"
    if cut := next((one.tagged.sentence for one in parsed if one.tagged.sentence.is_fragment), None):
        yield (
            f"sentences of over {LONGEST_SENTENCE:,} characters were read in pieces, so their statements "
            f"may be missed; the first is in {cut.document}, and opens {cut.text[:40]!r}"
        )
    shortened = (
        phrase.name
        for one in parsed
        for phrase in one.phrases
        if phrase.end - phrase.start == LONGEST_NAME
        and phrase.start
        and one.tagged.tags[phrase.start - 1] in "ANP"
    )
    if name := next(shortened, None):
        yield f"long noun phrases were cut to their last {LONGEST_NAME} words, as in {name!r}"


def _method(scored: Scored | None, has_examples: bool, has_names: bool) -> str:
    if scored:
        where = "example documents" if has_examples else "documents, and by patterns"
        return f"names were found by learning from {scored.taught_by:,} known ones in the {where}"
    reason = ", as the documents mention too few known names to learn from" if has_names else ""
    return f"names were found by linguistic patterns{reason}"


def _trial(scored: Scored, examples: Sequence[Parsed], given: Names) -> Trial:
    settled = {key for key, _ in given} - scored.hidden | scored.rehearsed
    return Trial(examples, given, settled, CUT)


def _mentions(parsed: Sequence[Parsed], claims: Sequence[Claim]) -> dict[Key, list[Mention]]:
    """By name, the most telling first."""
    mentions = defaultdict(list)
    for claim in sorted(claims, key=lambda claim: (not claim.defines, -claim.strength)):
        for end in (claim.subject, claim.object):
            mentions[end.phrase.key].append(end)
    for sentence in sorted(parsed, key=lambda sentence: sentence.tagged.sentence.role == "heading"):
        for phrase in sentence.phrases:
            mentions[phrase.key].append(Mention(sentence.tagged, phrase))
    return mentions


def _assemble(
    new: Names,
    given: Names,
    mentions: Mapping[Key, list[Mention]],
    claims: Sequence[Claim],
    acronyms: Mapping[Key, Acronym],
    notes: Sequence[str],
) -> Extraction:
    names = given | new
    statements = list(_statements(claims, names))
    used = {(s.subject, s.subject_kind) for s in statements} | {(s.object, s.object_kind) for s in statements}
    definitions: dict[Key, Citation] = {}
    for claim in claims:
        if claim.defines:
            definitions.setdefault(claim.subject.phrase.key, claim.citation)
    letters = {acronym.phrase.key: acronym.letters for acronym in acronyms.values()}
    entities: dict[tuple[str, Kind], Entity] = {}
    for (key, kind), name in sorted(names.items(), key=lambda item: (item[1], item[0])):
        if (key, kind) in new or ((name, kind) in used and mentions[key]):
            cited = tuple(dict.fromkeys(mention.tagged.sentence.citation for mention in mentions[key]))
            entities[name, kind] = Entity(
                name, kind, cited[:_CITATIONS], definitions.get(key), (key, kind) in new, letters.get(key, "")
            )
    return Extraction(tuple(entities.values()), tuple(statements), tuple(notes))


def _statements(claims: Sequence[Claim], names: Names) -> Iterator[Statement]:
    """One for each link between two names, however often it is claimed."""
    links: dict[tuple[Key, str, Key], list[Claim]] = defaultdict(list)
    for claim in claims:
        links[claim.subject.phrase.key, claim.pattern.relation, claim.object.phrase.key].append(claim)
    strengths = {link: _strength(backing) for link, backing in links.items()}
    for (subject, relation, target), backing in sorted(links.items()):
        strength = strengths[subject, relation, target]
        if relation == IS_A and strengths.get((target, relation, subject), 0) > strength:
            continue
        citation = max(backing, key=lambda claim: (not claim.is_unsure, claim.strength)).citation
        kinds = (Kind.CLASS,) if relation == IS_A else (Kind.CLASS, Kind.INDIVIDUAL)
        if target_kind := next((kind for kind in kinds if (target, kind) in names), None):
            target_name = names[target, target_kind]
            for kind in (Kind.CLASS, Kind.INDIVIDUAL):
                if (name := names.get((subject, kind))) and name != target_name:
                    yield Statement(name, kind, relation, target_name, target_kind, strength, citation)


def _strength(claims: Sequence[Claim]) -> float:
    """A second sentence removes half of the doubt; more do not, since a misreading tends to repeat."""
    sure = [claim for claim in claims if claim.strength >= EXPLICIT and not claim.is_unsure]
    if not sure:
        return DOUBTFUL
    best = max(claim.strength for claim in sure)
    is_repeated = len({claim.citation.sentence for claim in sure}) > 1
    return round((1 + best) / 2 if is_repeated else best, 3)
