"""Files to graphs and back: the only code that knows JSON, tables or RDF syntaxes."""

from ontokit.formats.reading import read
from ontokit.formats.writing import check_output, convert, write

__all__ = ["check_output", "convert", "read", "write"]
