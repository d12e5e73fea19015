"""Fixtures for every area."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from ontokit.cli import commands

ROOT = Path(__file__).parent.parent

# Tests run side by side, a core each.
for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(name, "1")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Keep the tests out of the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ONTOKIT_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared_data():
    """The benchmark data, which is not part of the project."""
    folder = Path(os.environ.get("ONTOKIT_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("no benchmark data: set ONTOKIT_DATA to its folder")
    return folder


@pytest.fixture(scope="session")
def cli():
    """`cli("check", path)` runs a command in this process; its result has exit_code, stdout and stderr."""
    return lambda *words: CliRunner().invoke(commands, [str(word) for word in words], catch_exceptions=False)


_JARS = """owlapi-api owlapi-apibinding owlapi-impl owlapi-parsers owlapi-oboformat owlapi-rio owlapi-tools
    guava caffeine hppcrt slf4j-api slf4j-simple atinject-jsr330-api xz jsr305 jsonld-java commons-io
    commons-rdf-api commons-codec commons-logging httpclient httpclient-cache httpcore
    jackson-core jackson-databind jackson-annotations rdf4j-*"""
_ONLY_LOGGED = re.compile(r"Unparsed triple|Illegal redeclarations|not properly recognized")


@pytest.fixture(scope="session")
def owlapi_findings(tmp_path_factory):
    """`owlapi_findings(*files)` gives, for each file, what Protégé's parser finds wrong with it."""
    jars = Path("/usr/share/java")
    if not (jars / "owlapi-api.jar").exists() or not shutil.which("javac"):
        pytest.skip("needs Debian's libowlapi-java and a JDK")
    classes = tmp_path_factory.mktemp("owlapi")
    found = [jar for name in _JARS.split() for jar in sorted(jars.glob(f"{name}.jar"))]
    classpath = os.pathsep.join(map(str, [classes, *found]))
    source = ROOT / "tests" / "project" / "owlapi" / "Findings.java"
    subprocess.run(["javac", "-cp", classpath, "-d", classes, source], check=True, capture_output=True)

    def findings(*files):
        command = ["java", "-XX:TieredStopAtLevel=1", "-cp", classpath, "Findings", *files]
        run = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
        assert run.returncode == 0, run.stdout[-3000:]
        return [
            [line for line in part.splitlines() if line.startswith("FINDING ") or _ONLY_LOGGED.search(line)]
            for part in re.split(r"^FILE .*$", run.stdout, flags=re.MULTILINE)[1:]
        ]

    return findings
