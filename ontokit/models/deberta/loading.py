"""A DeBERTa checkpoint's weights and tokenizer, from Hugging Face or a folder."""

from pathlib import Path
from typing import Any

from ontokit.errors import ModelError
from ontokit.models.hub import load_pretrained, loading, revision_of

_TOKENIZER = "tokenizer.json"


def require_checkpoint(checkpoint: str) -> None:
    """Fail now if the checkpoint cannot be had."""
    load_network(checkpoint)
    load_tokenizer(checkpoint)


def load_network(checkpoint: str) -> Any:
    """The encoder, with the checkpoint's own head if it has one."""
    with loading(checkpoint):
        import torch
        from transformers import AutoConfig, AutoModelForSequenceClassification

    config = load_pretrained(AutoConfig.from_pretrained, checkpoint)
    if config.model_type not in ("deberta", "deberta-v2"):
        raise ModelError(
            f"the model {checkpoint} is a {config.model_type} model, not a DeBERTa",
            "Give --model a DeBERTa checkpoint; a sentence embedder goes to --embedder.",
        )
    load = AutoModelForSequenceClassification.from_pretrained
    network, report = load_pretrained(load, checkpoint, dtype=torch.float32, output_loading_info=True)
    if missing := sorted(key for key in report["missing_keys"] if key.startswith("deberta.")):
        raise ModelError(f"the model {checkpoint} lacks the weights {missing[0]}", "Fetch it again.")
    return network


def load_tokenizer(checkpoint: str) -> Any:
    """A `tokenizers.Tokenizer` that does not pad."""
    with loading(checkpoint):
        from huggingface_hub import try_to_load_from_cache
        from tokenizers import Tokenizer

        file: Any = Path(checkpoint) / _TOKENIZER
        if not Path(checkpoint).is_dir():
            file = try_to_load_from_cache(checkpoint, _TOKENIZER, revision=revision_of(checkpoint))
        # transformers would build it anew, which takes three times as long.
        if isinstance(file, str | Path) and Path(file).is_file():
            tokenizer = Tokenizer.from_file(str(file))
        else:
            tokenizer = load_pretrained(_build_tokenizer, checkpoint)
    tokenizer.no_padding()
    return tokenizer


def _build_tokenizer(checkpoint: str, **options: Any) -> Any:
    """Also from a SentencePiece model, which is all that Microsoft's checkpoints have."""
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(checkpoint, **options)
    # Without its files, transformers makes an empty tokenizer instead of failing.
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 2:
        raise FileNotFoundError(f"it has no tokenizer: neither {_TOKENIZER} nor spm.model")
    return tokenizer.backend_tokenizer
