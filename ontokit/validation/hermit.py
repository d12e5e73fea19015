"""HermiT, as bundled with owlready2, in a process that can be ended at any moment.

owlready2's `sync_reasoner` has no timeout, and starts Java for each question; an explanation takes dozens.
"""

import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

from ontokit.errors import InputError
from ontokit.validation.facts import Fact

# A fact, or the number that the worker gave to any other axiom.
Premise = Fact | int


class Unfinished(Exception):
    """The reasoner gave no answer; the message says why."""


class Hermit:
    """Calls the methods of `hermit_worker.Session`. Java starts on the first call, or on `start`."""

    def __init__(self, timeout: float) -> None:
        if not timeout > 0:
            raise InputError(f"the reasoner's timeout is {timeout}", "Give a number of seconds above 0.")
        self._timeout = self._seconds_left = timeout
        self._process: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def renew_time(self) -> None:
        """The timeout covers all calls since this was last done."""
        self._seconds_left = self._timeout

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None:
            command = [sys.executable, "-P", str(Path(__file__).with_name("hermit_worker.py"))]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        return self._process

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            with suppress(OSError), process:  # closes the pipes and waits
                pass

    def call(self, method: str, *arguments: object) -> Any:
        process = self.start()
        assert process.stdin and process.stdout
        alarm = threading.Timer(min(self._seconds_left, threading.TIMEOUT_MAX), process.kill)
        started = time.monotonic()
        try:
            alarm.start()
            pickle.dump((method, arguments), process.stdin)
            process.stdin.flush()
            outcome, value = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            outcome, value = "failed", "its process ended, perhaps for lack of memory"
        finally:
            alarm.cancel()
            self._seconds_left -= time.monotonic() - started
        if outcome == "failed":
            self.stop()
            if self._seconds_left <= 0:
                raise Unfinished(f"the reasoner ran out of time after {self._timeout:g} s")
            raise Unfinished(f"the reasoner failed: {value.splitlines()[0][:300]}")
        return value


def plain(premises: Iterable[Premise]) -> list[object]:
    """Without the Fact class, which the worker does not import."""
    return [premise if isinstance(premise, int) else tuple(premise) for premise in premises]
