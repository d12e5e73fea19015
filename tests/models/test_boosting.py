import builtins
import sys

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from ontokit.errors import ModelError
from ontokit.models.boosting import using_lightgbm


def openmp_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "openmp"}


def test_on_macos_lightgbm_gets_one_thread_and_the_caller_keeps_its_own(monkeypatch):
    import lightgbm

    with threadpool_limits(3, "openmp"):
        # Only ontokit is to think that this is a Mac, not the libraries.
        monkeypatch.setattr("ontokit.models.boosting.sys", type("sys", (), {"platform": "darwin"}))
        with using_lightgbm() as library:
            assert (library, openmp_threads()) == (lightgbm, {1})
        assert openmp_threads() == {3}


def test_a_missing_openmp_library_is_named(monkeypatch):
    def without_libomp(name, *arguments, real=builtins.__import__):
        if name == "lightgbm":
            raise OSError("dlopen(lib_lightgbm.dylib): Library not loaded: @rpath/libomp.dylib\nReason: ...")
        return real(name, *arguments)

    with (
        monkeypatch.context() as patch,
        pytest.raises(ModelError, match=r"libomp\.dylib.*brew install libomp"),
    ):
        patch.setattr(builtins, "__import__", without_libomp)
        patch.setattr(sys, "platform", "darwin")
        with using_lightgbm():
            pass
