"""Faults that the user can mend. The command line prints them without a traceback and exits with 2."""

from os import PathLike


class OntokitError(Exception):
    """A problem, where it is, and what to do about it."""

    def __init__(
        self, problem: str, remedy: str = "", *, path: str | PathLike[str] | None = None, place: str = ""
    ) -> None:
        where = ", ".join(str(part) for part in (path, place) if part)
        message = f"{problem.rstrip('.')}. {remedy}".strip()
        super().__init__(f"{where}: {message}" if where else message)


class InputError(OntokitError):
    """A file, graph or setting that cannot be used as it is."""


class OutputError(OntokitError):
    """A result that cannot be written where or how it was asked for."""


class ModelError(OntokitError):
    """A model that cannot be downloaded or loaded."""
