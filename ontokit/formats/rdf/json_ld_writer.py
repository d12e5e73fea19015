"""JSON-LD: one `@graph`, with the prefixes as its context."""

import json
from collections.abc import Iterator
from itertools import chain, groupby
from json.encoder import encode_basestring as quoted
from operator import itemgetter

from ontokit.formats.rdf.layout import Layout
from ontokit.formats.rdf.prefixes import abbreviator, iris_in
from ontokit.formats.rdf.terms import TYPE, Memo, Term, TripleSet, literal_parts

_INDENT = "  "
_DELIMITERS = tuple(":/?#[]@")


def _context(document: TripleSet) -> dict[str, object]:
    # A prefix called "urn" would change the meaning of every IRI that starts "urn:".
    iris = chain((term[1:] for term in iris_in(document)), document.prefixes.values())
    schemes = {iri.partition(":")[0] for iri in iris}
    return {
        prefix or "@vocab": iri if iri.endswith(_DELIMITERS) or not prefix else {"@id": iri, "@prefix": True}
        for prefix, iri in document.prefixes.items()
        if prefix not in schemes
    }


def _enclose(brackets: str, items: list[str], indent: str) -> str:
    inner = "\n" + indent + _INDENT
    return f"{brackets[0]}{inner}{(',' + inner).join(items)}\n{indent}{brackets[1]}"


def json_ld(document: TripleSet) -> Iterator[str]:
    layout = Layout(document)
    context = _context(document)
    abbreviate = abbreviator(
        {key: iri for key, iri in context.items() if isinstance(iri, str) and key[0] != "@"}
    )
    names = Memo[Term, str](lambda iri: quoted(abbreviate(iri[1:]) or iri[1:]))

    def identify(term: Term) -> str:
        return f'"@id": {names[term]}' if term[0] == "<" else f'"@id": "_:{layout.labels[term]}"'

    def spell(term: Term, indent: str) -> str:
        if term[0] == '"':
            text, suffix = literal_parts(term)
            if not suffix:
                return quoted(text)
            detail = f'"@language": "{suffix[1:]}"' if suffix[0] == "@" else f'"@type": {names[suffix]}'
            return f'{{"@value": {quoted(text)}, {detail}}}'
        if term[0] == "<" or term in layout.labels:
            return f"{{{identify(term)}}}"
        if members := layout.members(term):
            items = [spell(member, indent + _INDENT) for member in members]
            return f'{{"@list": {_enclose("[]", items, indent)}}}'
        return describe(term, indent) if term in layout.statements else "{}"

    def describe(subject: Term, indent: str) -> str:
        inner = indent + _INDENT
        entries = [identify(subject)] if subject[0] == "<" or subject in layout.labels else []
        keyed = sorted(
            ("", '"@type"', value)
            if link == TYPE and value[0] == "<"
            else (layout.order[link], names[link], value)
            for link, value in layout.statements[subject]
        )
        for key, group in groupby(keyed, itemgetter(1)):
            values = [value for _, _, value in group]
            place = inner + _INDENT if len(values) > 1 else inner
            items = sorted([names[value] if key == '"@type"' else spell(value, place) for value in values])
            entries.append(f"{key}: {_enclose('[]', items, inner) if len(items) > 1 else items[0]}")
        return _enclose("{}", entries, indent)

    declarations = [f"{quoted(key)}: {json.dumps(iri, ensure_ascii=False)}" for key, iri in context.items()]
    # In an array, since the OWL API takes a file that opens with a brace for RDF/JSON, and fails.
    yield f'[{{\n  "@context": {_enclose("{}", declarations, _INDENT)},\n  "@graph": ['
    separator = "\n    "
    for _, blocks in layout.sections(lambda subject: describe(subject, 2 * _INDENT)):
        for block in blocks:
            yield separator + block
            separator = ",\n    "
    yield "\n  ]\n}]\n"
