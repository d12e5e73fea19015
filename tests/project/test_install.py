"""The main job runs from an installed copy, outside the checkout."""

import os
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import distributions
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
    pins = {canonicalize_name(line.split("==")[0]): line.split("==")[1] for line in lines if line[0] != "#"}
    for needed in map(
        Requirement, chain(project["dependencies"], *project["optional-dependencies"].values())
    ):
        assert needed.name == "ontokit" or pins[canonicalize_name(needed.name)] in needed.specifier
    assert pins["torch"] == "2.13.0"


def test_the_pins_are_closed_under_what_they_need(root):
    """A demo without torch installs the other pins as they are."""
    lines = (root / "constraints.txt").read_text().splitlines()
    pinned = {canonicalize_name(line.partition("==")[0]) for line in lines if not line.startswith("#")}
    needed = {
        canonicalize_name(requirement.name)
        for package in distributions()
        if canonicalize_name(package.name) in pinned - {"torch"}
        for requirement in map(Requirement, package.requires or ())
        if not requirement.marker or requirement.marker.evaluate({"extra": ""})
    }
    assert sys.platform != "linux" or needed <= pinned


# Stands in for Python, pip and ontokit. It has torch's CPU build where $CPU_BUILD_AT matches the arguments.
STAND_IN = """#!/bin/sh
echo "$*" >> calls.txt
case "$*" in
    "-m venv "*) mkdir -p "$3/bin"; cp "$0" "$3/bin/python"; cp "$0" "$3/bin/ontokit" ;;
    *$CPU_BUILD_AT) ;;
    *+cpu*) exit 1 ;;
esac
"""


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("make"), reason="only Linux has a CUDA torch")
@pytest.mark.parametrize(
    ("has_gpu", "cpu_build_at", "attempts", "has_torch"),
    [
        (True, "nowhere", 0, True),
        (False, "+cpu", 1, True),
        (False, "whl/cpu*", 2, True),
        (False, "nowhere", 2, False),
    ],
)
def test_the_demo_fetches_cuda_only_for_a_gpu(root, tmp_path, has_gpu, cpu_build_at, attempts, has_torch):
    for name in ("Makefile", "constraints.txt", "pyproject.toml"):
        shutil.copy(root / name, tmp_path)
    for name, script in {"python3": STAND_IN, "nvidia-smi": f"#!/bin/sh\nexit {int(not has_gpu)}\n"}.items():
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    run("make", "demo", cwd=tmp_path, env={"PATH": f"{tmp_path}:{os.defpath}", "CPU_BUILD_AT": cpu_build_at})

    *earlier, install, demo = (tmp_path / "calls.txt").read_text().splitlines()
    assert len({call for call in earlier if "--no-deps torch==2.13.0+cpu" in call}) == attempts
    assert (install.endswith(".[test]"), "--effort fast" not in demo) == (has_torch, has_torch)
    if not has_torch:
        assert "--no-deps" in install
        assert "torch==" not in (tmp_path / ".venv" / "without-torch.txt").read_text()
