"""The docstrings' examples run, in a scratch folder that holds a copy of the project's example files."""

import doctest
import importlib
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
MODULES = [
    ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for file in sorted((ROOT / "ontokit").rglob("*.py"))
    if ">>>" in file.read_text("utf-8")
]


@pytest.mark.parametrize("name", MODULES)
def test_a_modules_examples_give_what_they_show(name, tmp_path, monkeypatch):
    for folder in ("examples", "ontologies", "shapes"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    outcome = doctest.testmod(importlib.import_module(name), verbose=False)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)
