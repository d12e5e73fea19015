from ontokit.ontology.names import NameFinder, folded

__all__ = ["NameFinder", "folded"]
