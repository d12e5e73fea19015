"""Definitions and synonyms from outside sources, and other spellings to train on."""

from ontokit.enrichment.catalogue import check_settings
from ontokit.enrichment.mining import enrich_index
from ontokit.enrichment.result import Enrichment
from ontokit.enrichment.variants import variants_of

__all__ = ["Enrichment", "check_settings", "enrich_index", "variants_of"]
