from ontokit.ontology.lookup import EntityLookup as Matcher
from ontokit.ontology.lookup import Match, entities_of
from ontokit.ontology.vocabulary import is_bookkeeping

__all__ = ["Match", "Matcher", "entities_of", "is_bookkeeping"]
