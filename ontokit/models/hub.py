"""Getting models from Hugging Face or a folder: pinned, quiet, without telemetry, and with one clear error.

The hub is asked only for what is not on disk. A default model comes in the revision that ontokit was
measured with, unless the hub is a mirror that does not serve it.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar

from ontokit.cache import DiskCache
from ontokit.errors import ModelError, OntokitError
from ontokit.progress import say

Loaded = TypeVar("Loaded")

REVISIONS = {
    "cross-encoder/nli-deberta-v3-xsmall": "a150876415327c80daeff35ca6f68f5ed8cf5c24",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
}
_IN_EVERY_PINNED_MODEL = "tokenizer.json"
_NOT_SERVED = (HTTPStatus.BAD_REQUEST, HTTPStatus.FORBIDDEN, HTTPStatus.NOT_FOUND)

# The variables that keep the model libraries from calling their makers.
_OPT_OUTS = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",  # ONNX Runtime's function for this comes after its first event is queued
    "DISABLE_SAFETENSORS_CONVERSION": "1",  # or transformers asks a web service to convert old checkpoints
}

_ENVIRONMENT = threading.RLock()


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Import and start the model libraries in this block. Their many exceptions become one `ModelError`."""
    try:
        with without_telemetry():
            yield
    except OntokitError:
        raise
    except ModuleNotFoundError as error:
        problem = f"the model {model} needs the package {error.name}, which is not installed"
        raise ModelError(problem, "Install it; `make install` does so in a clone.") from error
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ModelError(
            f"the model {model} cannot be downloaded or loaded ({cause})",
            "Check its name and the network, or give a folder that holds it (--model, --embedder).",
        ) from error


@contextmanager
def without_telemetry() -> Iterator[None]:
    """The libraries' only switches are variables, which they read as they start. None outlives the block."""
    with _ENVIRONMENT:
        unset = {name: value for name, value in _OPT_OUTS.items() if name not in os.environ}
        os.environ.update(unset)
        try:
            yield
        finally:
            for name in unset:
                os.environ.pop(name, None)


def fetch_file(model: str, name: str) -> Path:
    """One file of a model on the hub."""
    with loading(model):
        from huggingface_hub import hf_hub_download

        return Path(_disk_first(partial(hf_hub_download, model, name), model, f"{name} of {model}"))


def load_pretrained(load: Callable[..., Loaded], model: str, **options: object) -> Loaded:
    """Call a `from_pretrained` of transformers, or `SentenceTransformer`, on a name or a folder."""
    with loading(model), ExitStack() as restore:
        from transformers.utils import logging

        restore.callback(logging.set_verbosity, logging.get_verbosity())
        logging.set_verbosity_error()
        if logging.is_progress_bar_enabled():
            restore.callback(logging.enable_progress_bar)
            logging.disable_progress_bar()
        return _disk_first(partial(load, model, trust_remote_code=False, **options), model, model)


def _disk_first(load: Callable[..., Loaded], model: str, title: str) -> Loaded:
    from huggingface_hub.utils import disable_progress_bars, logging

    if Path(model).is_dir():
        return load()
    revision = revision_of(model)
    with suppress(OSError):
        return load(revision=revision, local_files_only=True)
    say(f"Downloading {title}")
    with disable_progress_bars(), ExitStack() as restore:
        restore.callback(logging.set_verbosity, logging.get_verbosity())
        logging.set_verbosity_error()
        return load(revision=revision)


@cache
def revision_of(model: str) -> str | None:
    """The pinned revision, if it is on disk or the hub serves it. None stands for the main branch."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url, try_to_load_from_cache
    from huggingface_hub.errors import HfHubHTTPError

    pinned = REVISIONS.get(model)
    if not pinned or try_to_load_from_cache(model, _IN_EVERY_PINNED_MODEL, revision=pinned):
        return pinned
    address, refusals = hf_hub_url(model, _IN_EVERY_PINNED_MODEL, revision=pinned), DiskCache("hub")
    if refusals.get(address):
        return None
    try:
        get_hf_file_metadata(address)
    except Exception as error:
        # Without a network, a copy of the main branch on disk will do.
        if isinstance(error, HfHubHTTPError) and error.response.status_code in _NOT_SERVED:
            say(f"The hub does not serve revision {pinned[:7]} of {model}; taking its main branch")
            refusals.put(address, b"refused")
        return None
    return pinned
