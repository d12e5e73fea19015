"""Wall time and peak memory of whole processes, with the models on disk and nothing else cached.

python benchmarks/speed.py DATA [--peer PYTHON] [--only peer foodon generated grow rerun demo]

PYTHON is an interpreter whose own environment holds ontolearner==1.6.1.
"""

import argparse
import json
import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

from generating import taxonomy
from measuring import ONTOKIT, Cost, measure, print_table

RETRIEVER = """import sys
from ontolearner import AutoRetrieverLearner
learner = AutoRetrieverLearner(top_k=1)
learner.load(model_id="sentence-transformers/all-MiniLM-L6-v2")
names = open(sys.argv[1], encoding="utf-8").read().splitlines()
print(len(learner.predict(names, task="taxonomy-discovery", ontologizer=False)))"""

Rows = Iterator[tuple[str, Cost]]


class Cases:
    def __init__(self, data: Path, folder: Path, peer: str | None) -> None:
        self.taxonomies = data / "llms4ol-2025" / "TaskC-TaxonomyDiscovery"
        self.folder, self.peer_python = folder, peer

    def peer(self) -> Rows:
        for name in ("MatOnto", "OBI"):
            types = self.taxonomies / name / "test" / f"{name.lower()}_test_types.txt"
            yield f"C-{name}'s test types, fast", self._fast(types)
            if self.peer_python:
                yield (
                    f"C-{name}'s test types, OntoLearner",
                    measure([self.peer_python, "-c", RETRIEVER, types]),
                )

    def foodon(self) -> Rows:
        names = (self.taxonomies / "FoodOn/train/foodon_train_types.txt").read_text("utf-8").splitlines()
        for part in (names[::10], names):
            yield f"{len(part):,} FoodOn names, fast", self._fast(self._list(part))

    def generated(self) -> Rows:
        for count in (30_000, 300_000):
            yield f"{count:,} generated names, fast", self._fast(self._list([n for n, _ in taxonomy(count)]))

    def grow(self) -> Rows:
        links = taxonomy(5300)
        ontology = self._converted([{"child": child, "parent": parent} for child, parent in links[:5000]])
        names = self._list([name for name, _ in links[5000:]])
        yield "300 names into 5,000 classes, fast", self._fast(names, "--extend", ontology)

    def rerun(self) -> Rows:
        """On real names, because DeBERTa adds nothing on generated ones and is then not saved."""
        rows = json.loads((self.taxonomies / "SWEET/train/sweet_train_pairs.json").read_bytes())
        children, parents = ({row[end] for row in rows} for end in ("child", "parent"))
        leaves = random.Random(0).sample(sorted(children - parents), len(children | parents) - 5000)
        ontology = self._converted([row for row in rows if row["child"] not in set(leaves)])
        for effort in ("fast", "standard"):
            learn = [
                *ONTOKIT,
                "learn",
                "--extend",
                ontology,
                "-o",
                self.folder / "out.owl",
                "--effort",
                effort,
            ]
            model, cache = self.folder / effort, {"ONTOKIT_CACHE": str(self.folder / f"{effort}-cache")}
            measure([*learn, self._list(leaves[:10]), "--save-model", model], cache)
            again = measure([*learn, self._list(leaves[:20]), "--load-model", model], cache)
            yield f"10 more names into 5,000 of SWEET's classes, {effort}, cached, saved model", again

    def demo(self) -> Rows:
        example = Path(__file__).parent.parent / "examples" / "input.json"
        yield "`--help`", measure([*ONTOKIT, "--help"])
        yield (
            "The README's example, standard",
            measure([*ONTOKIT, "learn", example, "-o", self.folder / "out.owl"]),
        )

    def _fast(self, *arguments: object) -> Cost:
        return measure([*ONTOKIT, "learn", *arguments, "-o", self.folder / "out.owl", "--effort", "fast"])

    def _list(self, names: list[str]) -> Path:
        (self.folder / "names.txt").write_text("\n".join(names), "utf-8")
        return self.folder / "names.txt"

    def _converted(self, rows: list[dict]) -> Path:
        (self.folder / "rows.json").write_text(json.dumps(rows))
        measure([*ONTOKIT, "convert", self.folder / "rows.json", "-o", self.folder / "ontology.owl"])
        return self.folder / "ontology.owl"


def main() -> None:
    cases = [name for name in vars(Cases) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer")
    parser.add_argument("--only", nargs="+", choices=cases, default=cases)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        runner = Cases(arguments.data, Path(folder), arguments.peer)
        rows = (row for name in arguments.only for row in getattr(runner, name)())
        header = ("Measure", "Seconds", "CPU seconds", "GB")
        print_table(header, ((name, *(f"{figure:.1f}" for figure in cost[:3])) for name, cost in rows))


if __name__ == "__main__":
    main()
