"""Fixtures for every area."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from ontokit.cli import commands
from tests import owlapi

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


@pytest.fixture(scope="session")
def owlapi_findings():
    """`owlapi_findings(*files)` gives, for each file, what Protégé's parser finds wrong with it."""
    return owlapi.findings
