"""Definitions and synonyms from outside sources."""

from ontokit.enrichment.mining import Enrichment, enrich_index
from ontokit.enrichment.sources import check_settings

__all__ = ["Enrichment", "check_settings", "enrich_index"]
