"""Progress on stderr. The library is silent unless its caller turns this on."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeVar

Item = TypeVar("Item")

_shown = False


@contextmanager
def showing_progress(shown: bool = True) -> Iterator[None]:
    """Within the block, print on stderr what ontokit is doing, with a bar for each long step.

    Args:
        shown: False silences a block within one that shows progress.

    >>> import ontokit
    >>> with ontokit.showing_progress():
    ...     result = ontokit.learn({"types": ["ice", "sea ice"]}, effort="fast")
    """
    global _shown
    before, _shown = _shown, shown
    try:
        yield
    finally:
        _shown = before


def say(message: str) -> None:
    if _shown:
        _Stderr().write(message + "\n")


def track(items: Iterable[Item], step: str, total: int | None = None) -> Iterable[Item]:
    """Draw a bar over `items` once they have taken a second; in a log file, update it seldom."""
    if not (_shown and sys.stderr):
        return items
    from tqdm import tqdm

    file, interval = (sys.stderr, 0.2) if sys.stderr.isatty() else (_Stderr(), 30)
    return tqdm(items, step, total, leave=False, file=file, delay=1, mininterval=interval)


class _Stderr:
    """A log that is full, or whose reader has left, must not cost the work."""

    def write(self, text: str) -> None:
        if sys.stderr:
            with suppress(OSError):
                print(text, end="", file=sys.stderr, flush=True)
