from ontokit.ontology.curies import Curies, bind_prefixes

__all__ = ["Curies", "bind_prefixes"]
