"""A DeBERTa checkpoint's weights and tokenizer, from Hugging Face or a folder."""

import os
from pathlib import Path
from typing import Any

from ontokit.errors import ModelError
from ontokit.models.hub import loading
from ontokit.progress import say

# Otherwise transformers asks a web service to convert a checkpoint that has no safetensors.
os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")

_TOKENIZER = "tokenizer.json"


def require_checkpoint(checkpoint: str) -> None:
    """Fail now if the checkpoint cannot be had."""
    load_network(checkpoint)
    load_tokenizer(checkpoint)


def load_network(checkpoint: str) -> Any:
    """The encoder, with the checkpoint's own head if it has one."""
    import torch
    from transformers import AutoConfig, AutoModelForSequenceClassification

    config = _load(AutoConfig, checkpoint)
    if config.model_type not in ("deberta", "deberta-v2"):
        raise ModelError(
            f"the model {checkpoint} is a {config.model_type} model, not a DeBERTa",
            "Give --model a DeBERTa checkpoint; a sentence embedder goes to --embedder.",
        )
    network, report = _load(
        AutoModelForSequenceClassification, checkpoint, dtype=torch.float32, output_loading_info=True
    )
    if missing := sorted(key for key in report["missing_keys"] if key.startswith("deberta.")):
        raise ModelError(f"the model {checkpoint} lacks the weights {missing[0]}", "Fetch it again.")
    return network


def load_tokenizer(checkpoint: str) -> Any:
    """A `tokenizers.Tokenizer` that does not pad."""
    from huggingface_hub import try_to_load_from_cache
    from tokenizers import Tokenizer

    with loading(checkpoint):
        folder = Path(checkpoint)
        file = folder / _TOKENIZER if folder.is_dir() else try_to_load_from_cache(checkpoint, _TOKENIZER)
        # transformers would build it anew, which takes three times as long.
        is_built = isinstance(file, str | Path) and Path(file).is_file()
        tokenizer = Tokenizer.from_file(str(file)) if is_built else _built_tokenizer(checkpoint)
    tokenizer.no_padding()
    return tokenizer


def _built_tokenizer(checkpoint: str) -> Any:
    from transformers import AutoTokenizer

    tokenizer = _load(AutoTokenizer, checkpoint)
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 2 and not Path(checkpoint).is_dir():
        # Without its files on disk, transformers makes an empty tokenizer instead of failing.
        tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 2:
        raise ModelError(f"the model {checkpoint} has no tokenizer", "Put its tokenizer.json beside it.")
    return tokenizer.backend_tokenizer


def _load(kind: Any, checkpoint: str, **options: Any) -> Any:
    """The hub is asked only for what is not on disk."""
    with loading(checkpoint):
        try:
            return kind.from_pretrained(checkpoint, local_files_only=True, trust_remote_code=False, **options)
        except OSError:
            if Path(checkpoint).is_dir():
                raise
        say(f"Downloading {checkpoint}")
        return kind.from_pretrained(checkpoint, trust_remote_code=False, **options)
