from dataclasses import dataclass


@dataclass(frozen=True)
class EnrichmentSettings:
    pass
