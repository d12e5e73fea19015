from ontokit.ontology.names import ACRONYM, abbreviates

__all__ = ["ACRONYM", "abbreviates"]
