"""The command line: parse, call the API, print. Only `main` sets up the process."""

import atexit
import gc
import importlib
import io
import logging
import os
import signal
import sys
import warnings
from typing import Any

import click

from ontokit import __version__
from ontokit.errors import OntokitError, OutputError
from ontokit.progress import showing_progress

_COMMANDS = ("learn", "apply", "check", "convert", "enrich", "evaluate", "split")
_BAD_INPUT = 2
_INTERRUPTED = 128 + signal.SIGINT


def echo(line: str, *, err: bool = False) -> None:
    """Print a line. A reader that has left, as `head` does, changes neither the work nor the exit status."""
    try:
        click.echo(line, err=err)
    except OSError as error:
        if not (err or isinstance(error, BrokenPipeError)):
            raise OutputError(f"standard output cannot be written: {error.strerror}") from error


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"ontokit.cli.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except OntokitError as error:
            echo(f"Error: {error}", err=True)
            ctx.exit(_BAD_INPUT)
        except MemoryError:
            echo("Error: there is not enough memory. Give less input at a time.", err=True)
            ctx.exit(_BAD_INPUT)
        except KeyboardInterrupt:
            # Click would exit with 1, which here means that a check failed.
            echo("\nInterrupted.", err=True)
            ctx.exit(_INTERRUPTED)


@click.group("ontokit", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="ontokit")
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
@click.pass_context
def commands(ctx: click.Context, quiet: bool) -> None:
    """Learn a checked OWL ontology from names and text, or grow one that exists.

    \b
    Exit status: 0 done and checks passed; 1 a check failed;
    2 bad usage or input; 3 a check could not finish.
    """
    ctx.with_resource(showing_progress(not quiet))


def main() -> None:
    """Run as a program, which unlike a library may set up its whole process."""
    logging.disable(logging.CRITICAL)
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
    # Unwind on `kill` as on Ctrl-C, so that scratch files and the reasoner go too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a label may hold what the terminal cannot show
    # Graphs and the model libraries make millions of objects, of which hardly any become garbage.
    gc.set_threshold(200_000, 50, 100)
    atexit.register(gc.freeze)
    try:
        commands(prog_name="ontokit")
    except OSError as error:
        # Such as a full disk under --help, which click prints by itself.
        echo(f"Error: {error}", err=True)
        sys.exit(_BAD_INPUT)
    finally:
        _drop_unwritable_output()


def _drop_unwritable_output() -> None:
    """Python would try again as it exits, and change the exit status. This is its manual's remedy."""
    for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
