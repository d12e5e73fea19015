"""Names, axioms and an indexed view of an rdflib graph: what every stage shares."""
