"""Which device computes, and how the processes of `accelerate launch` share the work."""

import atexit
import os
from functools import cache
from typing import TYPE_CHECKING

from ontokit.errors import require_extra
from ontokit.models.hub import without_telemetry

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
