"""An OBO file as stanzas of clauses, one a line: `tag: value {qualifiers} ! comment`.

It takes OBO 1.2 and 1.4 and whatever else the OWL API does. Where the OWL API would cut a text short at an
unescaped `!` or `{`, the text is kept whole.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ontokit.formats.rdf.syntax import STRING, Fault

SCOPES = ("EXACT", "NARROW", "BROAD", "RELATED")
_FLAGS = """obsolete anonymous cyclic metadata_tag class_level transitive reflexive symmetric asymmetric
    anti_symmetric functional inverse_functional"""
BOOLEAN_TAGS = {"builtin", *(f"is_{flag}" for flag in _FLAGS.split())}
_ID_TAGS = """id alt_id is_a instance_of equivalent_to disjoint_from replaced_by consider domain range
    inverse_of transitive_over disjoint_over"""
_FORMER_TAGS = {
    "xref_analog": "xref",
    "xref_unknown": "xref",
    "xref_unk": "xref",
    "use_term": "consider",
    "is_metadata": "is_metadata_tag",
    "inverse_of_on_instance_level": "inverse_of",
    "instance_level_is_transitive": "is_transitive",
}
_CITING_TAGS = {
    *("def", "expand_expression_to", "expand_assertion_to", "synonym"),
    *(f"{scope.lower()}_synonym" for scope in SCOPES),
}
# The tags whose value is words, and how many they take. Any tag not named here takes one text.
_WORD_COUNTS = {
    **dict.fromkeys([*BOOLEAN_TAGS, *_ID_TAGS.split()], (1,)),
    **dict.fromkeys(["intersection_of", "union_of"], (1, 2)),
    **dict.fromkeys(["relationship", "holds_over_chain", "equivalent_to_chain", "subsetdef"], (2,)),
    **dict.fromkeys(["property_value", "synonymtypedef", "idspace"], (2, 3)),
}

_QUALIFIER = re.compile(rf'\s*+([^\s={{}}]++)\s*+=\s*+({STRING}|[^\s",}}]*+)\s*+,?')
_QUALIFIERS = rf"\{{(?P<qualifiers>(?:{_QUALIFIER.pattern})++)\s*+\}}"
# Each finds what follows a value, and passes over the places where that cannot start.
_AFTER_TEXT = re.compile(rf"\\.|(?P<trailer>{_QUALIFIERS}\s*+(?:!.*)?$|(?<=\s)!.*)")
_AFTER_XREFS = re.compile(rf'{STRING}|{_AFTER_TEXT.pattern[:-1]}|(?<=["\]])!.*)')
_AFTER_WORDS = re.compile(rf"{STRING}|://[^\s{{]*+|{_AFTER_TEXT.pattern[:-1]}|!.*)")
_WORD = re.compile(rf"{STRING}|(?:[^\s\\]++|\\.?)++")
_CITED = re.compile(rf'({STRING})([^\["]*+)(?:\[(.*)\])?')
_DESCRIBED = re.compile(rf'((?:[^"\\]++|\\.)*+)({STRING})')
# A comma belongs to a listed xref unless a space or another prefix follows it.
_LISTED = re.compile(
    rf'((?:[^"\\,{{]++|\\.|,(?!\s|$|[A-Za-z][\w.-]*+:)|\{{(?![^={{}}]++=))*+(?:{STRING})?)'
    rf"\s*+(?:{_QUALIFIERS})?\s*+(?:,|$)"
)
_ESCAPES = {"n": "\n", "t": "\t", "W": " "}


class Clause(NamedTuple):
    tag: str
    values: Sequence[str]  # its text, or its words, without quotes and escapes
    line: int
    qualifiers: Sequence[tuple[str, str]] = ()
    xrefs: Sequence["Clause"] = ()


class Stanza(NamedTuple):
    kind: str  # Term, Typedef or Instance
    id: str
    clauses: list[Clause]


def read_stanzas(text: str) -> tuple[list[Clause], list[Stanza]]:
    """The header's clauses, and the stanzas. Those with one id become one."""
    header: list[Clause] = []
    clauses, found = header, []
    for number, line in enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1):
        if not (line := line.strip()) or line[0] == "!":
            continue
        if line[0] != "[":
            clauses.append(_clause(line, number))
        elif opening := re.fullmatch(r"\[(Term|Typedef|Instance)\]\s*(?:!.*)?", line):
            clauses = []
            found.append((opening[1], number, clauses))
        else:
            raise Fault(f"{line[:60]} is not [Term], [Typedef] or [Instance]", number)

    stanzas: dict[tuple[str, str], Stanza] = {}
    for kind, number, clauses in found:
        ids = [clause for clause in clauses if clause.tag == "id"]
        if len(ids) != 1:
            raise Fault(f"a [{kind}] needs one id, and has {len(ids)}", ids[1].line if ids else number)
        name = ids[0].values[0]
        stanzas.setdefault((kind, name), Stanza(kind, name, [])).clauses.extend(clauses)
    return header, list(stanzas.values())


def _clause(line: str, number: int) -> Clause:
    tag, colon, value = line.partition(":")
    if not colon or len(tag.split()) != 1:
        raise Fault(f"'tag: value' belongs where {line[:60]!r} stands", number)
    tag = _FORMER_TAGS.get(tag := tag.strip(), tag)
    qualifiers: list[tuple[str, str]] = []
    if ("!" in value or "{" in value) and tag != "owl-axioms":
        cites = tag == "xref" or tag in _CITING_TAGS
        after = _AFTER_WORDS if tag in _WORD_COUNTS else _AFTER_XREFS if cites else _AFTER_TEXT
        if trailer := next((match for match in after.finditer(value) if match["trailer"]), None):
            value, qualifiers = value[: trailer.start()], _qualifiers(trailer)
    value = value.strip()

    if tag in _WORD_COUNTS:
        return Clause(tag, _words(tag, value, number), number, qualifiers)
    if tag in _CITING_TAGS:
        return _citing(tag, value, number, qualifiers)
    return Clause(tag, _xref(value) if tag == "xref" else [_unescaped(value)], number, qualifiers)


def _words(tag: str, value: str, number: int) -> list[str]:
    words = _WORD.findall(value)
    if len(words) not in _WORD_COUNTS[tag]:
        wanted = " or ".join(map(str, _WORD_COUNTS[tag]))
        raise Fault(f"{tag} has {len(words)} words in {value[:60]!r}, and takes {wanted}", number)
    if tag in BOOLEAN_TAGS:
        if value.lower() not in ("true", "false"):
            raise Fault(f"{tag} is true or false, not {value[:60]!r}", number)
        return [value.lower()]
    # Without a datatype, Protégé quotes an identifier, and people quote text.
    if tag == "property_value" and len(words) == 2 and not re.fullmatch(r'[^"].*|"\w+:[^\s"]+"', words[1]):
        words.append("xsd:string")
    return [_unquoted(word) for word in words]


def _citing(tag: str, value: str, number: int, qualifiers: list[tuple[str, str]]) -> Clause:
    """A text in quotes, a synonym's scope and type in either order, and a list of xrefs."""
    if (cited := _CITED.fullmatch(value)) is None:
        raise Fault(f'{tag} takes "a text in quotes" [and its xrefs], not {value[:60]!r}', number)
    words = [_unescaped(word) for word in cited[2].split()]
    if tag.endswith("_synonym"):
        tag, words = "synonym", [tag.removesuffix("_synonym"), *words]
    scopes = [word.upper() for word in words if word.upper() in SCOPES]
    types = [word for word in words if word.upper() not in SCOPES]
    if len(scopes) == 2 and not types:
        scopes, types = scopes[:1], words[1:]
    if len(scopes) > 1 or len(types) > 1 or (words and tag != "synonym"):
        raise Fault(f"{' '.join(words)[:60]!r} has no place after the text of a {tag}", number)

    xrefs, listed, position = [], cited[3] or "", 0
    while position < len(listed):
        if (xref := _LISTED.match(listed, position)) is None:
            raise Fault(f"cannot read the xrefs from {listed[position : position + 60]!r}", number)
        if xref[1].strip():
            xrefs.append(Clause("xref", _xref(xref[1].strip()), number))
        qualifiers += _qualifiers(xref)
        position = xref.end()
    values = [_unquoted(cited[1]), "".join(scopes), *types] if tag == "synonym" else [_unquoted(cited[1])]
    return Clause(tag, values, number, qualifiers, xrefs)


def _xref(value: str) -> list[str]:
    """Its id, and its description if it has one."""
    described = _DESCRIBED.fullmatch(value) if value.endswith('"') else None
    return [_unescaped(described[1].strip()), _unquoted(described[2])] if described else [_unescaped(value)]


def _qualifiers(match: re.Match[str]) -> list[tuple[str, str]]:
    return [
        (_unescaped(key), _unquoted(value)) for key, value in _QUALIFIER.findall(match["qualifiers"] or "")
    ]


def _unquoted(word: str) -> str:
    return _unescaped(word[1:-1] if len(word) > 1 and word[0] == word[-1] == '"' else word)


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text) if "\\" in text else text
