"""Acronyms that the text introduces, as in "a power distribution unit (PDU)"."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ontokit.ontology.names import abbreviates
from ontokit.text.claims import Mention, Parsed
from ontokit.text.lexicon import Key
from ontokit.text.phrases import Phrase, shorter_forms

_JOINT = re.compile(r"\(|(?:, |\( )?(?:also )?(?:known as|called|abbreviated(?: as| to)?)|, or")


class Acronym(NamedTuple):
    letters: str
    phrase: Phrase  # what they stand for

    def spelled_out(self, mention: Mention) -> Mention:
        own, meant = mention.phrase, self.phrase
        phrase = replace(own, name=meant.name, key=meant.key, head=meant.head, is_proper=meant.is_proper)
        return Mention(mention.tagged, phrase)


def acronyms_of(parsed: Sequence[Parsed]) -> dict[Key, Acronym]:
    """By the key of the letters. An acronym with two meanings is left out."""
    meanings: dict[Key, dict[Key, Acronym]] = defaultdict(dict)
    for sentence in parsed:
        tagged = sentence.tagged
        for long, short in zip(sentence.phrases, sentence.phrases[1:], strict=False):
            if _JOINT.fullmatch(" ".join(tagged.lower[long.end : short.start])):
                for form in shorter_forms(tagged, long):
                    if abbreviates(short.name, form.name):
                        meanings[short.key].setdefault(form.key, Acronym(short.name, form))
    return {key: next(iter(found.values())) for key, found in meanings.items() if len(found) == 1}
