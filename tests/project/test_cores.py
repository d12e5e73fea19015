"""Results do not depend on how many cores share the work."""

import os
import subprocess
import sys

import pytest

from ontokit.cores import in_parallel


def test_one_core_and_three_write_the_same_bytes(root, tmp_path):
    written = set()
    for cores in "13":
        threads = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), cores)
        variables = (
            os.environ | threads | {"ONTOKIT_CACHE": str(tmp_path / cores), "OMP_WAIT_POLICY": "passive"}
        )
        command = ["ontokit", "learn", "examples/input.json", "-o", tmp_path / "out.ttl", "--effort", "fast"]
        subprocess.run([sys.executable, "-m", *command], cwd=root, env=variables, check=True)
        written.add((tmp_path / "out.ttl").read_bytes())
    assert len(written) == 1


def test_outcomes_keep_their_order_and_errors_reach_the_caller(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "4")
    assert in_parallel(lambda size: sum(range(size)), [10**6, 3, 4]) == [499999500000, 3, 6]
    with pytest.raises(ZeroDivisionError):
        in_parallel(lambda number: 1 / number, [2, 1, 0])
