"""What a run spent on an LLM, and what it did not get."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from ontokit.settings import LlmSettings


class Failure(StrEnum):
    REFUSED = "refused"
    TRUNCATED = "truncated"
    MALFORMED = "malformed"
    RATE_LIMITED = "rate-limited"
    OUTAGE = "lost to an outage"
    REJECTED = "rejected by the server"
    CAPPED = "past the cap"


@dataclass
class LlmUsage:
    requests: int = 0  # sent, retries included; in a dry run, those that would be
    cached: int = 0
    prompt_tokens: int = 0
    reply_tokens: int = 0
    discarded: int = 0  # answers that named nothing known
    failures: Counter[Failure] = field(default_factory=Counter)
    purposes: Counter[str] = field(default_factory=Counter)

    def summary(self, settings: LlmSettings) -> list[str]:
        purposes = ", ".join(f"{count:,} for {purpose}" for purpose, count in self.purposes.items())
        requests = f"{self.requests:,} request{'s' * (self.requests != 1)}"
        requests += f" ({purposes})" if purposes else ""
        if settings.dry_run:
            most = self.requests * settings.max_tokens
            lines = [
                f"LLM dry run, nothing sent: up to {requests}, {self.cached:,} more in the cache; about "
                f"{self.prompt_tokens:,} tokens in, at most {most:,} out"
            ]
        else:
            lines = [
                f"LLM {', '.join(settings.models)}: {requests}, {self.cached:,} from the cache;"
                f" {self.prompt_tokens:,} tokens in, {self.reply_tokens:,} out"
            ]
        if self.failures:
            counts = ", ".join(f"{count:,} {failure}" for failure, count in sorted(self.failures.items()))
            lines.append(f"LLM requests without an answer, where the local one stands: {counts}")
        if self.discarded:
            lines.append(f"LLM answers dropped for naming nothing known: {self.discarded:,}")
        return lines
