"""What the groups of options share."""

from collections.abc import Callable
from functools import reduce


def stacked(*options: Callable) -> Callable[[Callable], Callable]:
    """One decorator for several options, which `--help` lists in this order."""
    return lambda command: reduce(lambda decorated, option: option(decorated), reversed(options), command)
