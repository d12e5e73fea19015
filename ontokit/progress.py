"""Progress on stderr. The library is silent unless its caller turns this on."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")

_shown = False


@contextmanager
def showing_progress(shown: bool = True) -> Iterator[None]:
    global _shown
    before, _shown = _shown, shown
    try:
        yield
    finally:
        _shown = before


def say(message: str) -> None:
    if _shown:
        print(message, file=sys.stderr, flush=True)


def track(items: Iterable[Item], step: str, total: int | None = None) -> Iterable[Item]:
    """Draw a bar over `items` once they have taken a second; in a log file, update it seldom."""
    if not _shown:
        return items
    from tqdm import tqdm

    return tqdm(items, step, total, leave=False, delay=1, mininterval=0.2 if sys.stderr.isatty() else 30)
