import os
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from ontokit.models.embedder import Embedder

TEXTS = ["sea ice", "Sea Ice", "pack ice", "", "a long name of some kind of ice that floats", "tax return"]


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOKIT_CACHE", str(tmp_path))
    return tmp_path / "embeddings.sqlite"


def test_a_vector_depends_on_neither_company_nor_cache(cache):
    together = Embedder()(TEXTS)
    assert np.array_equal(Embedder()(TEXTS), together)
    cache.unlink()
    assert np.array_equal(np.vstack([Embedder()([text]) for text in TEXTS]), together)
    assert together[0] @ together[2] > together[0] @ together[5] + 0.3


def flip_values(file):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE entries SET value = zeroblob(length(value))")


def cut_short(file):
    file.write_bytes(file.read_bytes()[:5000])


def replace_by_folder(file):
    file.unlink()
    file.mkdir()


@pytest.mark.parametrize("damage", [flip_values, cut_short, replace_by_folder])
def test_a_damaged_cache_changes_nothing(cache, damage):
    expected = Embedder()(TEXTS)
    damage(cache)
    assert np.array_equal(Embedder()(TEXTS), expected)


def test_runs_can_share_a_cache(cache):
    texts = [f"sample {number}" for number in range(60)]
    with ThreadPoolExecutor(4) as pool:
        parts = list(pool.map(Embedder(), [texts[start:] for start in range(0, 60, 10)]))
    cache.unlink()
    expected = Embedder()(texts)
    assert all(np.array_equal(part, expected[-len(part) :]) for part in parts)


def test_onnx_runtime_starts_with_its_telemetry_off(root, cache):
    script = """
import os, sys
def watch(event, details):
    if event == "import" and details[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(watch)
import ontokit
ontokit.learn("examples/new-instruments.csv")
"""
    variables = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    run = subprocess.run([sys.executable, "-c", script], cwd=root, env=variables, capture_output=True)
    assert run.stdout.strip() == b"1"
