from dataclasses import dataclass


@dataclass(frozen=True)
class IrisSettings:
    pass
