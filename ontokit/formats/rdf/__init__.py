"""Ontology files: every syntax that Protégé saves in, four RDF syntaxes out, and imports found on disk."""

from ontokit.formats.rdf.imports import Imports, imports_of, load_ontology
from ontokit.formats.rdf.reading import carry_over, files_of, one_graph, read_ontology
from ontokit.formats.rdf.syntax import EXTENSIONS, READ_EXTENSIONS, Syntax, sniff
from ontokit.formats.rdf.writing import (
    convert_ontology,
    require_writable_as,
    syntax_for,
    write_ontology,
    write_triples,
)

__all__ = [
    "EXTENSIONS",
    "READ_EXTENSIONS",
    "Imports",
    "Syntax",
    "carry_over",
    "convert_ontology",
    "files_of",
    "imports_of",
    "load_ontology",
    "one_graph",
    "read_ontology",
    "require_writable_as",
    "sniff",
    "syntax_for",
    "write_ontology",
    "write_triples",
]
