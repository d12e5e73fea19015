"""What a long run needs: a device, the processes of `accelerate launch`, and checkpoints to resume from.

Every process computes its share of each batch, and all sum their results, so that all hold the same weights.
"""

import atexit
import hashlib
import os
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ontokit.errors import OutputError, require_extra
from ontokit.files import atomic
from ontokit.models.hub import without_telemetry
from ontokit.progress import say

if TYPE_CHECKING:
    import torch


def process_count() -> int:
    return int(os.environ.get("WORLD_SIZE", 1)) if "LOCAL_RANK" in os.environ else 1


def process_index() -> int:
    return int(os.environ.get("RANK", 0)) if process_count() > 1 else 0


def is_main_process() -> bool:
    """Every process computes the same result; only this one may write or print it."""
    return process_index() == 0


def best_device() -> "torch.device":
    import torch

    if process_count() > 1:
        return _join_processes()
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


@cache
def _join_processes() -> "torch.device":
    # Imported later, as transformers does, it would keep the group alive in its default arguments.
    import torch.distributed.nn

    require_extra("accelerate", "distributed", "training in several processes")
    with without_telemetry():
        from accelerate import PartialState

    state = PartialState(cpu=not torch.cuda.is_available())
    # A transfer's thread that outlives the interpreter aborts the process.
    atexit.register(state.destroy_process_group)
    return state.device


def sum_over_processes(*tensors: "torch.Tensor") -> None:
    """Replace each tensor by the sum of all the processes' copies."""
    if process_count() > 1:
        from torch import distributed

        for transfer in [distributed.all_reduce(tensor, async_op=True) for tensor in tensors]:
            transfer.wait()


class Checkpoint:
    """A file named by all that the job depends on, so that no other job resumes from it."""

    def __init__(self, folder: Path, identity: Iterable[object], seconds: float) -> None:
        digest = hashlib.sha256()
        for part in identity:
            content = part.tobytes() if isinstance(part, np.ndarray) else ascii(part).encode()
            digest.update(len(content).to_bytes(8) + content)
        self.path = folder / f"checkpoint-{digest.hexdigest()[:24]}.safetensors"
        self.seconds = seconds
        self._saved_at = time.monotonic()

    def is_due(self, finished: bool = False) -> bool:
        """A job that was long enough to leave a checkpoint also leaves its final state."""
        is_time = time.monotonic() - self._saved_at >= self.seconds
        return is_main_process() and (is_time or (finished and self.path.exists()))

    def save(self, state: Mapping[str, np.ndarray]) -> None:
        arrays = {name: np.asarray(array, order="C") for name, array in state.items()}
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with atomic(self.path) as scratch:
                save_file({**arrays, "checksum": np.array(_checksum(arrays))}, scratch)
        except (OSError, OutputError, SafetensorError) as error:
            say(f"Going on without a new checkpoint: {error}")
        self._saved_at = time.monotonic()

    def load(self) -> dict[str, np.ndarray] | None:
        """None if there is no checkpoint, or a damaged one."""
        self._saved_at = time.monotonic()
        try:
            state = load_file(self.path)
            checksum = int(state.pop("checksum"))
        except (OSError, KeyError, TypeError, SafetensorError):
            state, checksum = {}, -1
        return state if _all_agree(checksum if checksum == _checksum(state) else -1) else None

    def remove(self) -> None:
        if is_main_process():
            with suppress(OSError):
                self.path.unlink()


def _checksum(arrays: Mapping[str, np.ndarray]) -> int:
    checksum = 0
    for name, array in sorted(arrays.items()):
        checksum = zlib.crc32(array.tobytes(), zlib.crc32(f"{name}{array.shape}".encode(), checksum))
    return checksum


def _all_agree(checksum: int) -> bool:
    """Processes on several machines may not see the same file; then all of them start afresh."""
    if process_count() == 1:
        return checksum >= 0
    import torch

    total = torch.tensor(checksum, device=best_device())
    sum_over_processes(total)
    objections = ((total != checksum * process_count()) | (checksum < 0)).long()
    sum_over_processes(objections)
    return not objections.item()
