"""The rankers that ship with ontokit, one for each kind of task, trained by scripts/pretrain/rankers.py.

They answer alone where there are too few examples, and are the starting point where there are enough.
"""

import json
import lzma
from functools import cache
from pathlib import Path

from ontokit.learning.link_model import LinkModel


def pretrained_file(kind: str) -> Path:
    return Path(__file__).parent.parent / "data" / f"ranker-{kind}.json.xz"


@cache
def pretrained_model(kind: str) -> LinkModel:
    return LinkModel.from_json(json.loads(lzma.decompress(pretrained_file(kind).read_bytes())))
