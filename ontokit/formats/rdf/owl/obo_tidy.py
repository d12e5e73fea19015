"""OBO 1.2, and what Protégé saves, respelled line for line as the strict OBO 1.4 that fastobo reads."""

import re

from ontokit.ontology.vocabulary import OBO_IN_OWL

_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_QUALIFIERS = rf'\{{(?:\s*[^\s={{}}]+\s*=\s*(?:{_QUOTED}|[^\s",}}]+)\s*,?)+\}}'
# The qualifiers and comment that may follow a value.
_TRAILER = rf"\s*(?P<qualifiers>{_QUALIFIERS})?\s*(?:(?<=\s)!.*)?"
_FREE_TEXT = re.compile(rf"(?P<value>(?:\\.|.)*?){_TRAILER}")
_WITH_QUOTES = re.compile(rf"(?P<value>(?:{_QUOTED}|\\.|.)*?){_TRAILER}")
_XREF = re.compile(rf'\s*((?:[^"\\,{{]|\\.)+?)\s*({_QUOTED})?\s*(?P<qualifiers>{_QUALIFIERS})?\s*(?:,|$)')
_CITED = re.compile(rf"({_QUOTED})\s*([^\[]*?)\s*(?:\[(.*)\])?")
_CLAUSE = re.compile(r"\s*([\w.-]+):\s*(.*)")

_RENAMED = {"xref_analog": "xref", "xref_unknown": "xref", "use_term": "consider", "instance_of": "is_a"}
_TEXT_TAGS = {"name", "comment", "created_by", "remark", "saved-by", "auto-generated-by", "data-version"}
_CITING_TAGS = {"def", "synonym", "expand_expression_to", "expand_assertion_to"}
_OTHER_TAGS = """
    id namespace alt_id subset xref builtin property_value is_a intersection_of union_of equivalent_to
    disjoint_from relationship replaced_by consider domain range holds_over_chain equivalent_to_chain
    inverse_of transitive_over disjoint_over is_obsolete is_anonymous is_anti_symmetric is_cyclic
    is_reflexive is_symmetric is_asymmetric is_transitive is_functional is_inverse_functional
    is_metadata_tag is_class_level format-version import subsetdef synonymtypedef default-namespace
    namespace-id-rule idspace ontology owl-axioms
"""
_PARSED_TAGS = {*_TEXT_TAGS, *_CITING_TAGS, *_OTHER_TAGS.split()}


def tidy(text: str) -> str:
    return "\n".join(map(_tidy_line, re.split(r"\r\n|\r|\n", text))) + "\n"


def _tidy_line(line: str) -> str:
    if (clause := _CLAUSE.fullmatch(line)) is None:
        # fastobo crashes on some comments, and on the clauses of an [Instance].
        return re.sub(r"^!.*|(?<=\])\s*!.*", "", line.strip()).replace("[Instance]", "[Term]")
    tag, value = _RENAMED.get(clause[1], clause[1]), clause[2].rstrip()
    qualifiers = ""
    if tag != "owl-axioms" and ("!" in value or "{" in value):
        pattern = _FREE_TEXT if tag in _TEXT_TAGS else _WITH_QUOTES
        if split := pattern.fullmatch(value):
            value, qualifiers = split["value"], split["qualifiers"] or ""
            qualifiers = re.sub(rf'{_QUOTED}|(?<==)\s*([^\s",}}]+)', _quote_bare, qualifiers)
    return f"{_tidy_clause(tag, value)} {qualifiers}".rstrip(" ")


def _tidy_clause(tag: str, value: str) -> str:
    scope = "RELATED"
    if old := re.fullmatch(r"(exact|narrow|broad|related)_synonym", tag):
        tag, scope = "synonym", old[1].upper()
    if tag not in _PARSED_TAGS:
        # As in Protégé, any other tag is an annotation. So are dates, whose spelling fastobo would change.
        text = _escape('"', value)
        return f'property_value: {OBO_IN_OWL}{tag} "{text}" xsd:string'
    if tag in _TEXT_TAGS or tag == "owl-axioms":
        value = _escape("{!", value)
    elif tag == "xref" and (xref := re.fullmatch(rf"(.*?)\s*({_QUOTED})?", value)):
        value = f"{_identifier(xref[1])} {xref[2] or ''}"
    elif tag in _CITING_TAGS and (cited := _CITED.fullmatch(value)):
        words = cited[2].split()
        if tag == "synonym" and not {"EXACT", "NARROW", "BROAD", "RELATED"}.intersection(words):
            words.insert(0, scope)
        value = " ".join([cited[1], *words, f"[{_xrefs(cited[3] or '')}]"])
    elif tag == "property_value" and value.endswith('"'):
        # Without a datatype, Protégé quotes an identifier, and people quote text.
        identifier = re.fullmatch(r'(\S+)\s+"(\w+:[^\s"]+)"', value)
        value = f"{identifier[1]} {_identifier(identifier[2])}" if identifier else f"{value} xsd:string"
    return f"{tag}: {value}"


def _xrefs(text: str) -> str:
    """Left as they are, for fastobo to refuse, unless all of them are understood."""
    xrefs = list(_XREF.finditer(text))
    if "".join(xref[0] for xref in xrefs) != text or any(xref["qualifiers"] for xref in xrefs):
        return text
    return ", ".join(
        f"{_identifier(xref[1])} {xref[2] or ''}".rstrip(" ") for xref in xrefs if xref[1].strip()
    )


def _identifier(text: str) -> str:
    # With its colon escaped, a URL is read as text however ill-formed it is.
    return _escape(" \t:,[]{}!", text)


def _escape(characters: str, text: str) -> str:
    pattern = rf"\\.|([{re.escape(characters)}])"
    return re.sub(pattern, lambda match: "\\" + match[1] if match[1] else match[0], text)


def _quote_bare(match: re.Match[str]) -> str:
    return f'"{match[1]}"' if match[1] else match[0]
