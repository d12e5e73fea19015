"""OWL/XML, functional syntax, Manchester syntax and OBO, through Horned-OWL."""

from pathlib import Path

from ontokit.errors import InputError
from ontokit.formats.rdf.plain_xml import plain_xml
from ontokit.formats.rdf.rdf_parser import parse_rdf
from ontokit.formats.rdf.syntax import Syntax
from ontokit.formats.rdf.terms import Document

_NAMES = {Syntax.OWL_XML: "owx", Syntax.FUNCTIONAL: "ofn", Syntax.MANCHESTER: "omn", Syntax.OBO: "obo"}


def parse_owl(text: str, syntax: Syntax, path: Path) -> Document:
    import pyhornedowl

    try:
        ontology = pyhornedowl.open_ontology_from_string(text, _NAMES[syntax])
    except ValueError as error:
        raise InputError(f"is not valid {syntax}: {str(error)[:300]}", path=path) from None
    document = parse_rdf(plain_xml(ontology.save_to_string("rdf").encode(), path)[0], Syntax.RDF_XML, path)
    document.prefixes = dict(ontology.prefix_mapping)
    return document
