"""One module per source of definitions and synonyms."""
