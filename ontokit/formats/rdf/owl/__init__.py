"""The syntaxes that hold axioms, not triples. Each has a parser, and `mapping` makes the triples."""
