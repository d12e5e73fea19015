"""LightGBM, on whichever system it runs."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from types import ModuleType

from threadpoolctl import threadpool_limits

from ontokit.errors import ModelError

_INSTALL_OPENMP = {
    "darwin": "Install it with `brew install libomp`.",
    "linux": "Install your system's libgomp, as with `apt-get install libgomp1`.",
    "win32": "Install the Microsoft Visual C++ Redistributable.",
}


@contextmanager
def using_lightgbm() -> Iterator[ModuleType]:
    """Yield the library. Build, train, load and predict inside the block, and set no `num_threads` above 1.

    On macOS torch brings an OpenMP runtime of its own, and LightGBM crashes beside it as soon as it starts
    a second thread (pytorch issue 191933), so there it gets one.
    """
    try:
        import lightgbm
    except OSError as error:
        cause = str(error).strip().partition("\n")[0]
        problem = f"LightGBM cannot start, most likely for want of the OpenMP library ({cause})"
        raise ModelError(problem, _INSTALL_OPENMP.get(sys.platform, "Install that.")) from error
    with threadpool_limits(1, "openmp") if sys.platform == "darwin" else nullcontext():
        yield lightgbm
