"""How a classifier is fine-tuned."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Schedule:
    learning_rate: float
    weight_decay: float = 0.01
    warmup: float = 0.0  # share of the steps in which the rate rises; then it falls linearly
    layers: int | None = None  # how many of the top layers learn; None: all, and the embeddings
    dropout: bool = True
    seed: int = 0

    def rate(self, step: int, steps: int) -> float:
        rising = self.warmup * steps
        share = (step + 1) / (rising + 1) if step < rising else (steps - step) / (steps - rising)
        return self.learning_rate * share
