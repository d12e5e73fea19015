"""A disk cache that may forget, but never answers wrongly."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress

from ontokit.files import cache_folder

_KEYS_AT_ONCE = 500


class DiskCache:
    """Bytes by text key, safe between threads and processes. Keys are stored only as hashes."""

    def __init__(self, name: str) -> None:
        self.path = cache_folder() / f"{name}.sqlite"

    def get(self, key: str) -> bytes | None:
        return self.get_many([key]).get(key)

    def put(self, key: str, value: bytes) -> None:
        self.put_many({key: value})

    def get_many(self, keys: Iterable[str]) -> dict[str, bytes]:
        wanted = {_digest(key): key for key in keys}
        digests, found = sorted(wanted), {}
        with self._forgiving(), closing(self._connect()) as database:
            for start in range(0, len(digests), _KEYS_AT_ONCE):
                some = digests[start : start + _KEYS_AT_ONCE]
                query = f"SELECT key, value, crc FROM entries WHERE key IN ({','.join('?' * len(some))})"
                for digest, value, crc in database.execute(query, some):
                    # SQLite does not notice damage inside a row.
                    if digest in wanted and isinstance(value, bytes) and crc == zlib.crc32(digest + value):
                        found[wanted[digest]] = value
        return found

    def put_many(self, entries: Mapping[str, bytes]) -> None:
        hashed = ((_digest(key), value) for key, value in entries.items())
        with self._forgiving(), closing(self._connect()) as database, database:
            database.executemany(
                "REPLACE INTO entries VALUES (?, ?, ?)",
                ((digest, value, zlib.crc32(digest + value)) for digest, value in hashed),
            )

    def _connect(self) -> sqlite3.Connection:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        database = sqlite3.connect(self.path, timeout=10)
        database.execute("PRAGMA synchronous = OFF")
        database.execute("CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, value BLOB, crc INTEGER)")
        return database

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        """A full, locked or read-only cache is a miss; a damaged one starts afresh."""
        try:
            yield
        except (sqlite3.OperationalError, OSError):
            pass
        except sqlite3.DatabaseError:
            with suppress(OSError):
                self.path.unlink()


def _digest(key: str) -> bytes:
    return hashlib.blake2b(key.encode("utf-8", "surrogatepass"), digest_size=20).digest()
