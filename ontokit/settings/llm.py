from dataclasses import dataclass


@dataclass(frozen=True)
class LlmSettings:
    pass
