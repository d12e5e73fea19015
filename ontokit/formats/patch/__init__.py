"""Change an ontology file by editing its text, so that every other line keeps its bytes.

The file and the wanted graph become sets of statements, and their difference is made as insertions and
deletions in the file's own syntax and style. The result is read back by the ordinary reader, and counts
only if it states just what was wanted.
"""

import re
from collections import defaultdict
from pathlib import Path

from ontokit.errors import InputError
from ontokit.formats.patch.functional import FunctionalText
from ontokit.formats.patch.manchester import ManchesterText
from ontokit.formats.patch.obo import OboText
from ontokit.formats.patch.owl_xml import OwlXmlText
from ontokit.formats.patch.rdf_xml import RdfXmlText
from ontokit.formats.patch.statements import Statement, Statements, UnpatchableError
from ontokit.formats.patch.text import OntologyText, iri_order
from ontokit.formats.patch.turtle import NTriplesText, TurtleText
from ontokit.formats.rdf.reading import parse_document
from ontokit.formats.rdf.syntax import Syntax
from ontokit.formats.rdf.terms import Term, TripleSet, base_for

__all__ = ["UnpatchableError", "patched"]

_PATCHERS: dict[Syntax, type[OntologyText]] = {
    Syntax.OBO: OboText,
    Syntax.FUNCTIONAL: FunctionalText,
    Syntax.MANCHESTER: ManchesterText,
    Syntax.OWL_XML: OwlXmlText,
    Syntax.TURTLE: TurtleText,
    Syntax.N_TRIPLES: NTriplesText,
    Syntax.RDF_XML: RdfXmlText,
}


def patched(data: bytes, syntax: Syntax, path: Path, document: TripleSet, output: Path) -> bytes:
    """`data`, the content of the file at `path`, edited to state `document` when it lies at `output`."""
    encoding, patcher = _encoding(data), _PATCHERS[syntax]

    def parse(text: str) -> Statements:
        return statements_of(parse_document(text.encode(encoding, "xmlcharrefreplace"), syntax, path))

    def statements_of(each: TripleSet) -> Statements:
        return Statements(each, as_text=syntax is Syntax.OBO)

    def counted(statements: Statements) -> set[Statement]:
        return statements.axioms() if patcher.holds_axioms else set(statements.nodes)

    text, wanted = data.decode(encoding), statements_of(document)
    base = base_for(path)
    if base_for(output) != base and base not in text and any(s.startswith(base, 1) for s in wanted.pairs):
        raise UnpatchableError("its IRIs are relative to its name")
    before, after = counted(parse(text)), counted(wanted)
    if before == after:
        return data
    # A restriction and the annotation of its axiom share a blank node, so they are replaced together.
    linked = {each.bare for each in before ^ after if each.value[0] == "_" and not patcher.holds_axioms}
    removed = {each for each in before if each not in after or each.bare in linked}
    added = {each for each in after if each not in before or each.bare in linked}

    file = patcher(text, parse, wanted, base)
    if removed:
        file.remove(removed)
    if added:
        subjects: dict[Term, list[Statement]] = defaultdict(list)
        for each in sorted(added, key=lambda each: (file.key(each.subject), iri_order(each.predicate), each)):
            subjects[each.subject].append(each)
        file.add(subjects)
    text = file.result()

    try:
        found = counted(parse(text))
    except InputError as error:
        raise UnpatchableError(f"the edited text would not be valid ({error})") from error
    if kept := [each for each in found - after if not file.is_implied(each)]:
        raise UnpatchableError(f"ontokit cannot take {min(kept)} out of its text")
    if lost := [each for each in after - found if not file.is_implied(each)]:
        raise UnpatchableError(f"ontokit cannot put {min(lost)} into its text")
    return text.encode(encoding, "xmlcharrefreplace")


def _encoding(data: bytes) -> str:
    """One that leaves any byte order mark in the text."""
    if wide := {b"\xff\xfe": "le", b"<\0": "le", b"\xfe\xff": "be", b"\0<": "be"}.get(data[:2]):
        return f"utf-16-{wide}"
    declared = re.match(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""", data)
    return declared[1].decode() if declared else "utf-8"
