"""Running a command as a whole process, and printing figures as a table."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

ONTOKIT = (sys.executable, "-m", "ontokit")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    gigabytes: float  # the peak of the largest process
    status: int


def measure(command: Sequence[object], environment: Mapping[str, str] | None = None) -> Cost:
    """With an empty ontokit cache, unless `environment` names one. A failed check is no error."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile("w+") as log:
        variables = {**os.environ, "ONTOKIT_CACHE": cache, **(environment or {})}
        start = time.perf_counter()
        process = subprocess.Popen([str(word) for word in command], env=variables, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        if process.returncode not in (0, 1, 3) or "Traceback" in log.read():
            log.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{log.read()[-3000:]}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 1e9, process.returncode)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Markdown, a row at a time, since rows can be minutes apart."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
