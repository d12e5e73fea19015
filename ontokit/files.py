"""Where ontokit keeps things on disk, and how it writes without ever leaving half a file."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ontokit.errors import OutputError

PathLike = str | os.PathLike[str]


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
        if target.exists():
            shutil.copymode(target, scratch)
        scratch.replace(target)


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
    scratch = target.with_name(f".ontokit-{secrets.token_hex(6)}{target.suffix}")
    try:
        yield scratch
    except OSError as error:
        raise OutputError(f"cannot be written: {error.strerror or error}", remedy, path=path) from error
    finally:
        if os.path.lexists(scratch):
            scratch.unlink()
