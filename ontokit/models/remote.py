"""What the clients of outside services share: valid addresses, and when to try again."""

from urllib.parse import urlsplit

ATTEMPTS = 3
FIRST_PAUSE = 2.0  # seconds, doubled at each attempt
LONGEST_PAUSE = 120.0


def pause_after(attempt: int, retry_after: str = "") -> float | None:
    """Seconds to wait after a failed attempt, counted from 0; None if it is time to give up."""
    from urllib3.exceptions import InvalidHeader
    from urllib3.util import Retry

    try:
        pause = Retry().parse_retry_after(retry_after)
    except InvalidHeader:
        pause = FIRST_PAUSE * 2**attempt
    return pause if attempt + 1 < ATTEMPTS and pause <= LONGEST_PAUSE else None


def is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
