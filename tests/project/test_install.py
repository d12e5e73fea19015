"""The main job runs from an installed copy, outside the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
from itertools import chain

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

SOURCES = ("ontokit", "shapes", "ontologies", "pyproject.toml", "README.md", ".gitignore")


def run(*words, **options):
    done = subprocess.run(words, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def clone(root, tmp_path):
    """A repository of the working tree's sources."""
    folder = tmp_path / "clone"
    folder.mkdir()
    for name in SOURCES:
        if (root / name).is_dir():
            shutil.copytree(root / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(root / name, folder)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for words in (("init", "-q"), ("add", "."), (*identity, "commit", "-qm", "Sources")):
        run("git", *words, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_learns_and_checks(source, clone, tmp_path):
    requirement = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path / "dist", clone)
        (requirement,) = (tmp_path / "dist").glob("*.whl")
    site = tmp_path / "site"
    # The dependencies, which take gigabytes, are this environment's.
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--no-compile")
    run(*pip, "--target", site, requirement)
    shutil.rmtree(clone)

    outside = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    (tmp_path / "names.txt").write_text("ice\nsea ice\nfirst-year sea ice\nquorum\n")
    command = (site / "bin" / "ontokit", "learn", "names.txt", "-o", "out.ttl", "--effort", "fast")
    printed = run(*command, "--report", "report.html", **outside)
    assert "Checks passed" in printed
    assert "rdfs:subClassOf :sea_ice" in (tmp_path / "out.ttl").read_text()
    locate = "from ontokit.files import shipped; print(shipped('shapes'), shipped('ontologies/ontokit.ttl'))"
    shapes, vocabulary = run(sys.executable, "-c", locate, **outside).split()
    assert shapes == str(site / "ontokit" / "shapes")
    assert vocabulary == str(site / "ontokit" / "ontologies" / "ontokit.ttl")


def test_every_dependency_is_pinned_to_a_version_that_it_allows(root):
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    lines = (root / "constraints.txt").read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    for needed in map(
        Requirement, chain(project["dependencies"], *project["optional-dependencies"].values())
    ):
        assert needed.name == "ontokit" or pins[canonicalize_name(needed.name)] in needed.specifier
    assert pins["torch"] == "2.13.0"
