"""Faults that the user can mend. The command line prints them without a traceback and exits with 2."""

from importlib.util import find_spec
from os import PathLike


class OntokitError(Exception):
    """A problem, where it is, and what to do about it. Catch this to catch all of ontokit's errors.

    Args:
        problem: What is wrong.
        remedy: What to do, as a sentence.
        path: The file that it concerns.
        place: Where in that file.

    >>> print(OntokitError("has no name", "Fill it in.", path="terms.csv", place="row 3"))
    terms.csv, row 3: has no name. Fill it in.
    """

    def __init__(
        self, problem: str, remedy: str = "", *, path: str | PathLike[str] | None = None, place: str = ""
    ) -> None:
        where = ", ".join(str(part) for part in (path, place) if part)
        message = f"{problem.rstrip('.')}. {remedy}".strip()
        super().__init__(f"{where}: {message}" if where else message)


class InputError(OntokitError):
    """A file, graph or setting that cannot be used as it is. Its arguments are `OntokitError`'s.

    >>> import ontokit
    >>> ontokit.Settings(effort="quick")
    Traceback (most recent call last):
    ontokit.errors.InputError: --effort is 'quick'. Choose from fast, standard, max.
    """


class OutputError(OntokitError):
    """A result that cannot be written where or how it was asked for. Its arguments are `OntokitError`'s.

    >>> import ontokit, rdflib
    >>> ontokit.write(rdflib.Graph(), "no/such/folder/out.ttl")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ontokit.errors.OutputError: no/such/folder/out.ttl: cannot be written...
    """


class ModelError(OntokitError):
    """A model or library that cannot be downloaded or loaded. Its arguments are `OntokitError`'s.

    >>> import ontokit
    >>> ontokit.learn({"types": ["ice", "sea ice"]}, load_model="no/such/folder")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    ontokit.errors.ModelError: no/such/folder: ...
    """


def require_extra(package: str, extra: str, job: str, otherwise: str = "") -> None:
    """Refuse a job whose package comes with an extra that is not installed."""
    if find_spec(package) is None:
        remedy = (
            f'Install the extra "{extra}": run pip install ".[{extra}]" in ontokit\'s folder. {otherwise}'
        )
        raise ModelError(f"{job} needs the package {package}", remedy)
