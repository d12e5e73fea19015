"""Runs that are killed, or whose streams cannot be written."""

import os
import signal
import subprocess
import sys

import pytest

from ontokit.files import atomic
from ontokit.learning.store import ModelStore

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="POSIX signals and /dev/full")

# The program, which sends itself a signal as it is about to put a finished file in place.
INTERRUPTED = """
import os, pathlib, sys
from ontokit.cli import main
number, name, replace = int(sys.argv.pop(1)), sys.argv.pop(1), pathlib.Path.replace
def interrupted(scratch, target):
    if target.name == name:
        os.kill(os.getpid(), number)
    return replace(scratch, target)
pathlib.Path.replace = interrupted
main()
"""


def run(root, *words, program=("-m", "ontokit"), **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.run([sys.executable, *program, *map(str, words)], cwd=root, text=True, **streams)


@pytest.mark.parametrize(
    ("number", "name", "status"),
    [
        (signal.SIGTERM, "out.ttl", 130),
        (signal.SIGKILL, "out.ttl", -signal.SIGKILL),
        (signal.SIGKILL, "ontokit-model.json", -signal.SIGKILL),
    ],
)
def test_a_killed_run_loses_nothing_and_a_rerun_tidies_up(root, save, zoo, tmp_path, number, name, status):
    output, model = save("out.ttl", "# precious"), tmp_path / "model"
    words = ("learn", save("new.txt", "auk\n"), "--extend", zoo, "--effort", "fast")
    words += ("-o", output, "--save-model", model)
    killed = run(root, int(number), name, *words, program=("-c", INTERRUPTED))
    assert (killed.returncode, "Traceback" in killed.stderr) == (status, False)
    assert output.read_text().endswith("# precious")
    assert bool(list(tmp_path.rglob(".*"))) == (number == signal.SIGKILL)

    assert run(root, *words).returncode == 0
    assert list(tmp_path.rglob(".*")) == []
    assert {"examples", "inputs"} <= set(ModelStore.load(model))


def test_two_writers_of_one_file_leave_each_other_alone(tmp_path):
    with atomic(tmp_path / "a.txt") as slow:
        slow.write_text("slow")
        with atomic(tmp_path / "a.txt") as quick:
            quick.write_text("quick")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["slow"]


def test_a_reader_that_left_changes_no_exit_status(root, zoo):
    reader, writer = os.pipe()
    os.close(reader)
    assert run(root, "check", zoo, stdout=writer, stderr=writer).returncode == 0
    assert run(root, "check", "absent.ttl", stdout=writer, stderr=writer).returncode == 2
    os.close(writer)


def test_results_that_find_no_room_are_an_error(root, zoo):
    full = os.open("/dev/full", os.O_WRONLY)
    result = run(root, "-q", "check", zoo, stdout=full)
    os.close(full)
    assert result.returncode == 2
    assert result.stderr == "Error: standard output cannot be written: No space left on device.\n"
