"""How every web source behaves: paced, patient, cached by name, and given up when dead."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any, ClassVar
from urllib.parse import quote

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader, ReadTimeoutError

from ontokit import __version__
from ontokit.cache import DiskCache
from ontokit.enrichment.definitions import Sense, Senses
from ontokit.ontology.names import folded
from ontokit.progress import say, track
from ontokit.settings import EnrichmentSettings

_FAILURES_OF_A_DEAD_SERVICE = 5  # in a row
_LONGEST_NAME = 150  # in a URL, where a batch must fit in 8 kB
_RETRIES = 2
_FIRST_PAUSE = 2.0  # seconds
_LONGEST_PAUSE = 120.0
_TRY_AGAIN = (408, 429, 499, 500, 502, 503, 504)

# By quota, not by client: Wikimedia counts its wikis together, and a program may enrich twice.
_next_turns: dict[str, float] = {}


class ServiceError(Exception):
    """No answer, which is not the same as "not found". Never quotes a URL or a body: they can hold keys."""

    def __init__(self, cause: str, *, is_fatal: bool = False) -> None:
        super().__init__(cause)
        self.is_fatal = is_fatal


class _PoliteRetry(Retry):
    """Pauses before the first retry too, and gives up rather than come back sooner than it was told to."""

    def get_backoff_time(self) -> float:
        return self.backoff_factor * 2 ** (len(self.history) - 1)

    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        try:
            seconds = super().get_retry_after(response)
        except InvalidHeader:
            return None
        if seconds and seconds > _LONGEST_PAUSE:
            raise ServiceError(f"HTTP {response.status}", is_fatal=True)
        return seconds


class WebSource:
    name: ClassVar[str]  # as the user asks for it
    title: ClassVar[str]
    licence: ClassVar[str]
    default_url: ClassVar[str]
    per_second: ClassVar[int] = 1
    batch_size: ClassVar[int] = 1
    is_case_sensitive: ClassVar[bool] = False

    def __init__(self, settings: EnrichmentSettings, dead: set[str], *, cache_only: bool = False) -> None:
        """`dead` names the services that this run has given up."""
        self.settings, self.dead, self.cache_only = settings, dead, cache_only
        self.url = settings.service_urls.get(self.name, self.default_url).rstrip("/")
        self.notes: list[str] = []

    def fetch(self, names: Sequence[str]) -> Senses:
        """Ask about one batch. A name that is left out was not found."""
        raise NotImplementedError

    @property
    def interval(self) -> float:
        """Seconds between requests."""
        return 1 / self.per_second

    @property
    def quota(self) -> str:
        return self.name

    @property
    def has_key_in_url(self) -> bool:
        """Then a lost connection is not retried, since urllib3 would log the URL as a warning."""
        return False

    def accepts(self, name: str) -> bool:
        return any(map(str.isalpha, name)) and name.isprintable() and len(quote(name)) <= _LONGEST_NAME

    def sense(self, text: str | None, url: str, synonyms: Sequence[str] = ()) -> Sense:
        return Sense(text or "", self.title, url, self.licence, tuple(synonyms))

    def senses(self, names: Sequence[str]) -> Senses:
        spellings = {name: self._spellings(name) for name in names}
        found = self._look_up(sorted({one for some in spellings.values() for one in some}))
        return {
            name: list(dict.fromkeys(sense for spelling in some for sense in found.get(spelling, ())))
            for name, some in spellings.items()
        }

    def get(
        self,
        route: str,
        headers: Mapping[str, str] | None = None,
        *,
        may_be_absent: bool = False,
        **query: Any,
    ) -> Any:
        """The reply's JSON; None for a 404 where that means "not found"."""
        time.sleep(max(0.0, _next_turns.get(self.quota, 0) - time.monotonic()))
        try:
            reply = self._session.get(
                self.url + route, params=query, headers=headers, timeout=self.settings.service_timeout
            )
        except requests.RequestException as error:
            reason = getattr(error.args[0], "reason", None) if error.args else None
            is_late = isinstance(error, requests.Timeout) or isinstance(reason, ReadTimeoutError)
            cause = "no reply in time" if is_late else "no connection"
            raise ServiceError(cause, is_fatal=not self.has_key_in_url) from None
        finally:
            _next_turns[self.quota] = time.monotonic() + self.interval
        self.observe(reply)
        if reply.status_code == 404 and may_be_absent:
            return None
        if reply.status_code != 200:
            raise ServiceError(
                f"HTTP {reply.status_code}", is_fatal=reply.status_code in (401, 403, 429, 503)
            )
        return reply.json()

    def observe(self, reply: requests.Response) -> None:
        """For services whose headers say how much of the quota is left."""

    def hold_off(self, seconds: float) -> None:
        _next_turns[self.quota] = max(_next_turns.get(self.quota, 0), time.monotonic() + seconds)

    def _spellings(self, name: str) -> list[str]:
        typed, plain = " ".join(name.replace("_", " ").split()), folded(name)
        # "Sea Ice" is filed as "sea ice", and "SeaIce" too; a hyphen is left as it was typed.
        differs = self.is_case_sensitive or typed.lower() != plain.lower()
        other = [plain] if differs and "-" not in typed else []
        return [spelling for spelling in dict.fromkeys([typed, *other]) if self.accepts(spelling)]

    def _look_up(self, names: list[str]) -> Senses:
        cache = DiskCache("services")
        keys = {name: json.dumps([__version__, type(self).__name__, self.url, name]) for name in names}
        stored = cache.get_many(keys.values())
        found = {name: _loaded(stored[key]) for name, key in keys.items() if key in stored}
        for fresh in self._fetch_all([name for name in names if name not in found]):
            cache.put_many({keys[name]: _dumped(senses) for name, senses in fresh.items()})
            found |= fresh
        return found

    def _fetch_all(self, names: list[str]) -> Iterator[Senses]:
        if self.cache_only or self.name in self.dead:
            return
        starts = range(0, len(names), self.batch_size)
        if (minutes := len(starts) * self.interval / 60) >= 1:
            say(f"Asking {self.title} about {len(names):,} names: at its pace, {minutes:.0f} minutes or more")
        answered, failures_in_a_row, cause = 0, 0, ""
        for start in track(starts, f"asking {self.title}"):
            batch = names[start : start + self.batch_size]
            try:
                found = self._fetch_checked(batch)
            except ServiceError as error:
                failures_in_a_row, cause = failures_in_a_row + 1, str(error)
                if error.is_fatal or failures_in_a_row >= _FAILURES_OF_A_DEAD_SERVICE:
                    self.dead.add(self.name)
                    break
            else:
                answered, failures_in_a_row = answered + len(batch), 0
                yield {name: found.get(name, []) for name in batch}
        if cause:
            outcome = "was given up" if self.name in self.dead else "failed at times"
            missed = f"{answered:,} of {len(names):,} look-ups were answered, and a rerun asks for the rest"
            self.notes.append(f"{self.title} {outcome} ({cause}): {missed}")

    def _fetch_checked(self, batch: list[str]) -> Senses:
        try:
            found = self.fetch(batch)
            for sense in (sense for senses in found.values() for sense in senses):
                "".join([sense.text, sense.url, *sense.synonyms])  # all must be text
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ServiceError("a reply in an unknown form") from None
        return found

    @cached_property
    def _session(self) -> requests.Session:
        reconnections = 0 if self.has_key_in_url else None
        retry = _PoliteRetry(
            total=_RETRIES,
            connect=reconnections,
            read=reconnections,
            other=reconnections,
            status_forcelist=_TRY_AGAIN,
            backoff_factor=max(_FIRST_PAUSE, self.interval),
            raise_on_status=False,
        )
        session = requests.Session()
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=retry))
        contact = f" ({self.settings.contact.strip()})" if self.settings.contact else ""
        session.headers["User-Agent"] = f"ontokit/{__version__}{contact}"
        return session


def is_among(name: str, listed: Sequence[str]) -> bool:
    """Searches match loosely, so a hit counts only if it really bears the name."""
    return folded(name) in set(map(folded, listed))


def _dumped(senses: list[Sense]) -> bytes:
    return json.dumps([asdict(sense) for sense in senses]).encode()


def _loaded(stored: bytes) -> list[Sense]:
    return [replace(Sense(**fields), synonyms=tuple(fields["synonyms"])) for fields in json.loads(stored)]


def phrase(name: str) -> str:
    """The name as one quoted phrase of a Lucene query, whatever it holds."""
    return json.dumps(name, ensure_ascii=False)
