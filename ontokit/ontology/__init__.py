"""Names, axioms and an indexed index of an rdflib graph: what every stage shares."""
