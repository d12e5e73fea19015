"""Standard streams that may be closed or full, which must cost neither the work nor the exit status."""

import io
import sys
from typing import Any, TextIO


class _Forgiving(io.FileIO):
    """Drops what cannot be written, and remembers why."""

    fault: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            rest = memoryview(data)
            while rest:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.fault = error
        return len(data)


def make_forgiving() -> None:
    sys.stdout, sys.stderr = _forgiving(sys.stdout), _forgiving(sys.stderr)


def lost_output() -> OSError | None:
    """Why results did not reach stdout, unless its reader left on purpose, as `head` does."""
    fault = getattr(getattr(sys.stdout, "buffer", None), "fault", None)
    return None if isinstance(fault, BrokenPipeError) else fault


def _forgiving(stream: TextIO | None) -> TextIO:
    if stream is None:
        return io.StringIO()
    if isinstance(stream, io.TextIOWrapper) and stream.isatty():  # on Windows, no plain file
        stream.reconfigure(errors="backslashreplace")
        return stream
    file = _Forgiving(stream.fileno(), "w", closefd=False)
    return io.TextIOWrapper(file, stream.encoding, "backslashreplace", write_through=True)
