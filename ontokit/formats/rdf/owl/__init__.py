"""The syntaxes that hold axioms, not triples. A library parses each; `mapping` makes the triples."""

from pathlib import Path

from ontokit.formats.rdf.owl import horned, obo, owl_xml
from ontokit.formats.rdf.owl.mapping import to_document
from ontokit.formats.rdf.syntax import Syntax, invalid
from ontokit.formats.rdf.terms import Document, blank_nodes_for

OWL_SYNTAXES = {
    Syntax.OWL_XML: owl_xml.parse,
    Syntax.FUNCTIONAL: horned.parse_functional,
    Syntax.MANCHESTER: horned.parse_manchester,
    Syntax.OBO: obo.parse,
}


def parse_owl(data: bytes, syntax: Syntax, path: Path) -> Document:
    try:
        return to_document(OWL_SYNTAXES[syntax](data.decode(), path), blank_nodes_for(data))
    except SyntaxError as error:
        raise invalid(syntax, error.msg, path, error.lineno) from None
    except BaseException as error:
        # A panic in a Rust parser is no Exception, and its class cannot be imported.
        if type(error).__name__ == "PanicException":
            raise invalid(syntax, f"its parser gave up ({error})", path) from None
        raise
