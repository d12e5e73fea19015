"""Every command on a small and a large generated ontology, through the command line and through Python.

python benchmarks/commands.py [--classes 300 20000] [--only check convert ...]

Both are timed as whole processes with an empty cache. `learn` runs at `fast`, on a tenth as many new names.
"""

import argparse
import json
import shlex
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir
from pathlib import Path

from generating import ontology, prose, taxonomy
from measuring import ONTOKIT, measure, print_table

import ontokit

# In order, since some read what others wrote.
JOBS = {
    "convert": ("convert o.owl -o o.ttl", "convert('o.owl', 'o.ttl')"),
    "check": ("check o.owl", "check('o.owl')"),
    "split": ("split o.owl -o split", "split('o.owl', 'split')"),
    "evaluate": (
        "evaluate split/train.json split/key.json",
        "evaluate('split/train.json', 'split/key.json')",
    ),
    "enrich": (
        "enrich o.owl --definitions definitions.json -o out.owl",
        "write(ontokit.enrich('o.owl', 'definitions.json').graph, 'out.owl')",
    ),
    "learn types": (
        "learn terms.json --extend o.owl --effort fast -o out.owl",
        "learn('terms.json', extend='o.owl', effort='fast', outputs='out.owl')",
    ),
    "learn relations": (
        "learn names.txt --extend o.owl --task relations --relations part.txt --effort fast -o out.owl",
        "learn('names.txt', extend='o.owl', tasks='relations', relations='part.txt', effort='fast',"
        " outputs='out.owl')",
    ),
    "learn from text": (
        "learn prose.md --effort fast -o out.owl",
        "learn('prose.md', effort='fast', outputs='out.owl')",
    ),
    "learn parents, with table and report": (
        "learn names.txt --extend o.owl --effort fast -o grown.owl --suggestions s.tsv --report r.html",
        "learn('names.txt', extend='o.owl', effort='fast',"
        " outputs=ontokit.Outputs('grown.owl', suggestions='s.tsv', report='r.html'))",
    ),
    "apply decisions": (
        "learn grown.owl --decisions decisions.tsv -o out.owl",
        "learn('grown.owl', decisions='decisions.tsv', outputs='out.owl')",
    ),
}
HEADER = "subject\tsubject_label\tpredicate\tobject\tobject_label\tdecision"


def write_inputs(classes: int) -> None:
    links = taxonomy(classes + classes // 10)
    old, new = links[:classes], links[classes:]
    ontokit.write(ontology(old), "o.owl")
    decisions = (f"\t{name}\trdfs:subClassOf\t\t{parent}\taccept" for name, parent in new)
    files = {
        "names.txt": "\n".join(name for name, _ in new),
        "terms.json": json.dumps([{"id": str(n), "term": f"{link[1]} {n}b"} for n, link in enumerate(new)]),
        "part.txt": "part of",
        "prose.md": prose(links[: classes // 2]),
        "definitions.json": json.dumps({name: f"A {parent} of a certain kind." for name, parent in old}),
        "decisions.tsv": "\n".join([HEADER, *decisions]),
    }
    for name, text in files.items():
        Path(name).write_text(text, "utf-8")


def timed(job: str, folder: Path) -> str:
    words, call = JOBS[job]
    script = f"import ontokit; ontokit.{call}"
    with chdir(folder):
        costs = measure([*ONTOKIT, *shlex.split(words)]), measure([sys.executable, "-c", script])
    return f"{costs[0].seconds:.1f} / {costs[1].seconds:.1f} s, {max(c.gigabytes for c in costs):.1f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--classes", nargs="+", type=int, default=[300, 20_000])
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(classes)) for classes in arguments.classes]
        for classes, folder in zip(arguments.classes, folders, strict=True):
            folder.mkdir()
            # Apart, because a child's peak memory starts from its parent's.
            with chdir(folder), ProcessPoolExecutor(1) as pool:
                pool.submit(write_inputs, classes).result()
        header = ("Command line / Python", *(f"{classes:,} classes" for classes in arguments.classes))
        print_table(header, ((job, *(timed(job, folder) for folder in folders)) for job in arguments.only))


if __name__ == "__main__":
    main()
