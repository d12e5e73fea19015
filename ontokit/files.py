"""Where ontokit keeps things on disk, and how it writes without losing a file.

Every file is written beside its target and then renamed (`atomic`). A command notes what it reads in an
`InputFiles`, which refuses an output that would replace one of them, and puts all of the command's
outputs in place together or not at all.
"""

import os
import secrets
import shutil
import sys
import time
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from ontokit.errors import OutputError

PathLike = str | os.PathLike[str]

_STARTED = time.time()
# What the readers and the model loaders take from a folder. An ontology or a report may lie beside those.
_READ_FROM_FOLDERS = (".json", ".jsonl", ".txt", ".md", ".markdown", ".csv", ".tsv", ".xlsx")
# Within `InputFiles.writing`: the finished scratch file of each target.
_STAGED: ContextVar[dict[PathLike, Path] | None] = ContextVar("staged", default=None)


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("ONTOKIT_CACHE") or user_cache_path("ontokit"))


def shipped(relative: str) -> Path:
    """A top-level file or folder of the project: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    return package / relative if (package / relative).exists() else package.parent / relative


def is_same_file(first: PathLike, second: PathLike) -> bool:
    """Whether two names lead to one file, through links too, or would once it is written."""
    try:
        return Path(first).samefile(second)
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


class InputFiles:
    """The files and folders that a command reads, by role. Make it before reading them.

    >>> inputs = InputFiles(main=["names.txt"], definitions=[None])
    >>> inputs.require_safe("out.ttl", "names.txt")
    Traceback (most recent call last):
    ontokit.errors.OutputError: names.txt: is also an input, and would be lost. Choose another name.
    """

    def __init__(self, **roles: Iterable[object]) -> None:
        self._roles: dict[str, list[Path]] = {}
        self._versions: dict[Path, object] = {}
        for role, sources in roles.items():
            self.add(role, sources)

    def __getitem__(self, role: str) -> list[Path]:
        return self._roles.get(role, [])

    def add(self, role: str, sources: Iterable[object]) -> None:
        """Note the paths among `sources`. The role "imports" is for imported files and their catalogs."""
        paths = [Path(source).absolute() for source in sources if isinstance(source, str | os.PathLike)]
        self._roles[role] = [*self[role], *paths]
        self._versions = {path: _version(path) for path in paths if not path.is_dir()} | self._versions

    def require_safe(self, *outputs: PathLike, in_place: Collection[PathLike] = ()) -> None:
        """Refuse outputs that would replace an input or each other.

        Those `in_place` may replace an input, since they hold all that it did.
        """
        for at, output in enumerate(outputs):
            if any(is_same_file(output, other) for other in outputs[:at]):
                raise OutputError("is named for two outputs", "Give each its own file.", path=output)
            if output not in in_place and (what := self._use_of(output)):
                raise OutputError(f"is {what}, and would be lost", "Choose another name.", path=output)

    def _use_of(self, output: PathLike) -> str | None:
        target = Path(os.path.realpath(output))
        is_data = target.is_file() and target.suffix.lower() in _READ_FROM_FOLDERS
        for role, paths in self._roles.items():
            for path in paths:
                if is_same_file(output, path) and not target.is_dir():
                    return "a file that the ontology imports" if role == "imports" else "also an input"
                if is_data and path.is_dir() and any(is_same_file(target, file) for file in path.rglob("*")):
                    return f"in the input folder {path.name}"
        return None

    @contextmanager
    def writing(self, *outputs: PathLike, in_place: Collection[PathLike] = ()) -> Iterator[None]:
        """Hold back all that `atomic` writes in the block, then replace every file or none.

        Refuses if an input that is to be replaced has changed since it was noted.
        """
        self.require_safe(*outputs, in_place=in_place)
        self._require_unchanged(outputs)
        staged: dict[PathLike, Path] = {}
        token = _STAGED.set(staged)
        try:
            yield
            # The files of a folder are known only now.
            self.require_safe(*staged, in_place=[path for path in staged if _is_among(path, in_place)])
            edited = {
                path: staged[name] for path in self._versions for name in staged if is_same_file(path, name)
            }
            written = {path: _version(scratch) for path, scratch in edited.items()}
            with ExitStack() as locks:
                # Once for each file, whatever its names: a second lock would wait for the first.
                for path in sorted({_version(path): path.resolve() for path in edited}.values()):
                    locks.enter_context(_locked(path))
                self._require_unchanged(staged)
                _replace_all(staged)
            self._versions |= written
        finally:
            _STAGED.reset(token)
            for scratch in staged.values():
                scratch.unlink(missing_ok=True)

    def _require_unchanged(self, outputs: Collection[PathLike]) -> None:
        for path, version in self._versions.items():
            if _is_among(path, outputs) and _version(path) != version:
                problem = "changed while ontokit was running, so nothing was written"
                raise OutputError(problem, "Run the command again.", path=path)


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a scratch file that replaces `path` only when the block ends well."""
    scratch, staged = _scratch_for(path), _STAGED.get()
    try:
        with _blamed_on(path):
            yield scratch
            with scratch.open("rb+") as file:
                os.fsync(file.fileno())  # some file systems report a full disk only now
            if Path(path).exists():
                shutil.copymode(path, scratch)
        if staged is None:
            _replace_all({path: scratch})
        else:
            staged[path] = scratch
    except BaseException:
        with suppress(OSError):
            scratch.unlink()
        raise


def require_writable(path: PathLike) -> None:
    """Fail now, not after the work, if `path` cannot be written."""
    scratch = _scratch_for(path)
    with _blamed_on(path):
        scratch.touch()
        scratch.unlink()


def _is_among(path: PathLike, others: Iterable[PathLike]) -> bool:
    return any(is_same_file(path, other) for other in others)


def _version(path: Path) -> tuple[int, int, int] | None:
    with suppress(OSError, ValueError):
        status = path.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Keep another run from replacing the file between our look at it and our own replacing it."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # some file systems have no locks
                fcntl.flock(stack.enter_context(path.open("rb+")), fcntl.LOCK_EX)
        yield


def _replace_all(scratches: dict[PathLike, Path]) -> None:
    """Rename each scratch file to its target. If one fails, as a file open in Excel does, undo the others."""
    with ExitStack() as tidy, ExitStack() as undo:
        for number, (path, scratch) in enumerate(scratches.items(), 1):
            target = Path(os.path.realpath(path))
            with _blamed_on(path):
                if not target.exists():
                    undo.callback(target.unlink, missing_ok=True)
                elif number < len(scratches):
                    backup = _scratch_for(path)
                    tidy.callback(backup.unlink, missing_ok=True)
                    shutil.copy2(target, backup)
                    undo.callback(_restore, backup, target, scratch)
                scratch.replace(target)
        undo.pop_all()
    for path in scratches:
        _remove_leftovers(Path(os.path.realpath(path)))


def _restore(backup: Path, target: Path, scratch: Path) -> None:
    if not scratch.exists():
        backup.replace(target)


@contextmanager
def _blamed_on(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unwritable(path, str(error.strerror or error)) from error


def _unwritable(path: PathLike, reason: str) -> OutputError:
    remedy = "Choose a file in a folder that exists, has room, and that you may write to."
    return OutputError(f"cannot be written: {reason}", remedy, path=path)


def _scratch_for(path: PathLike) -> Path:
    target = Path(os.path.realpath(path))
    if os.path.lexists(target) and not (target.is_file() and os.access(target, os.W_OK)):
        raise _unwritable(path, "it is not a writable file")
    return target.with_name(_scratch_stem(target) + secrets.token_hex(6) + target.suffix)


def _scratch_stem(target: Path) -> str:
    return f".ontokit-{zlib.crc32(os.fsencode(target.name)):08x}-"


def _remove_leftovers(target: Path) -> None:
    """The scratch files of a killed run. One that changed after this run began may still be in use."""
    with suppress(OSError):
        for file in target.parent.glob(_scratch_stem(target) + "*"):
            if file.stat().st_mtime < _STARTED:
                file.unlink()
