"""Rebuilds the weights in ontokit/data/ from the public ontologies that sources.tsv lists.

python scripts/pretrain/build.py CORPUS KEYS WORK [--only encoder taxonomy types relations]

CORPUS has a folder for each source. The links of the answer keys in KEYS are left out of training. WORK keeps
the parsed sources and the encoder's checkpoint, so a run that was stopped goes on where it was.
"""

import argparse
from pathlib import Path

from corpus import read_corpus
from rankers import KINDS, train_ranker
from threadpoolctl import threadpool_limits


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for folder in ("corpus", "keys", "work"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("--only", nargs="+", choices=["encoder", *KINDS], default=["encoder", *KINDS])
    arguments = parser.parse_args()
    arguments.work.mkdir(exist_ok=True)
    sources = read_corpus(arguments.corpus, arguments.keys, arguments.work)
    if "encoder" in arguments.only:
        from encoder import export_encoder, train_encoder

        export_encoder(train_encoder(sources, arguments.work))
    for kind in (kind for kind in KINDS if kind in arguments.only):
        with threadpool_limits(1, "blas"):
            train_ranker(kind, sources)


if __name__ == "__main__":
    main()
