"""Getting models from Hugging Face or a folder, quietly, with one clear error."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ontokit.errors import ModelError, OntokitError
from ontokit.progress import say

# The libraries read these when they are imported.
for _name, _value in {
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_VERBOSITY": "error",
    "ORT_DISABLE_TELEMETRY": "1",  # its call of that name comes after the first event is queued
    "TRANSFORMERS_VERBOSITY": "error",
}.items():
    os.environ.setdefault(_name, _value)


@contextmanager
def loading(model: str) -> Iterator[None]:
    """Turn the many exceptions of the model libraries into one that names the remedy."""
    try:
        yield
    except OntokitError:
        raise
    except Exception as error:
        cause = (str(error).strip() or type(error).__name__).splitlines()[0]
        raise ModelError(
            f"the model {model} cannot be downloaded or loaded ({cause})",
            "Check its name and the network, or give a folder that holds it (--model, --embedder).",
        ) from error


def fetch_file(model: str, name: str) -> Path:
    """A model's file. The hub is asked only when the file is not on disk."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    with loading(model):
        if isinstance(cached := try_to_load_from_cache(model, name), str):
            return Path(cached)
        say(f"Downloading {name} of {model}")
        return Path(hf_hub_download(model, name))
