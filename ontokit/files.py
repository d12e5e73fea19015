"""Where ontokit keeps things on disk, and how it writes without ever leaving half a file."""

import os
import secrets
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ontokit.errors import OutputError

PathLike = str | os.PathLike[str]

_STARTED = time.time()


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("ONTOKIT_CACHE") or user_cache_path("ontokit"))


def shipped(relative: str) -> Path:
    """A top-level file or folder of the project: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / relative if (package / relative).exists() else package.parent / relative


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a scratch file that replaces `path` only when the block ends well."""
    target = Path(path).resolve()
    with _scratch_beside(path) as scratch:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file.fileno())  # some file systems report a full disk only now
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)
    _remove_leftovers(target)


def require_writable(path: PathLike) -> None:
    """Fail now, not after the work, if `path` cannot be written."""
    with _scratch_beside(path) as scratch:
        scratch.touch()


@contextmanager
def _scratch_beside(path: PathLike) -> Iterator[Path]:
    target = Path(path).resolve()
    remedy = "Choose a file in a folder that exists, has room, and that you may write to."
    if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
        raise OutputError("cannot be written: it is not a writable file", remedy, path=path)
    scratch = target.with_name(_scratch_stem(target) + secrets.token_hex(6) + target.suffix)
    try:
        yield scratch
    except OSError as error:
        raise OutputError(f"cannot be written: {error.strerror or error}", remedy, path=path) from error
    finally:
        if os.path.lexists(scratch):
            scratch.unlink()


def _scratch_stem(target: Path) -> str:
    return f".ontokit-{zlib.crc32(os.fsencode(target.name)):08x}-"


def _remove_leftovers(target: Path) -> None:
    """The scratch files of a killed run. One that changed after this run began may still be in use."""
    with suppress(OSError):
        for file in target.parent.glob(_scratch_stem(target) + "*"):
            if file.stat().st_mtime < _STARTED:
                file.unlink()
