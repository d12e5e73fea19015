"""Are the verdicts right? On the W3C's OWL 2 test cases, and against HermiT alone on random ontologies.

python benchmarks/conformance.py w3c DATA/conformance/owl2-all.rdf [--seconds 8] [--only NAME]...
python benchmarks/conformance.py random [--count 2000]
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

from rdflib import RDF, Graph, Namespace

from ontokit.errors import InputError
from ontokit.formats.rdf import read_ontology
from ontokit.validation.expressions import Expression
from ontokit.validation.logical_axioms import LogicalAxioms
from ontokit.validation.reasoners import Reasoners, Unfinished
from ontokit.validation.reasoners.translation import Strength, spelled, translate, unspelled
from ontokit.validation.reasoning import LabelRenderer, Reasoning

TEST = Namespace("http://www.w3.org/2007/OWL/testOntology#")
SYNTAXES = {"rdfXml": ".rdf", "fs": ".ofn", "owlXml": ".owx"}


def sharing(processes: Reasoners, seconds: float) -> Reasoners:
    """Starting Java takes longer than most cases."""
    reasoners = Reasoners(seconds)
    reasoners.rustdl, reasoners.hermit = processes.rustdl, processes.hermit
    return reasoners


def graph_of(cases: Graph, node, role: str) -> Graph:
    syntax, text = next((s, text) for s in SYNTAXES if (text := cases.value(node, TEST[s + role])))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "case" + SYNTAXES[syntax])
        file.write_text(text.strip(), encoding="utf-8")
        return read_ontology(file)


def w3c(file: Path, seconds: float, only: list[str], processes: Reasoners) -> Iterator[tuple[str, str]]:
    """The cases of consistency under the direct semantics. Those in OWL Full are counted apart."""
    cases = Graph().parse(file)
    for name, case in sorted((str(name), case) for case, name in cases.subject_objects(TEST.identifier)):
        kinds = set(cases.objects(case, RDF.type)) & {TEST.ConsistencyTest, TEST.InconsistencyTest}
        species = "" if (case, TEST.species, TEST.DL) in cases else " in OWL Full"
        if not kinds or (case, TEST.semantics, TEST.DIRECT) not in cases or (only and name not in only):
            continue
        try:
            graphs = [graph_of(cases, case, "PremiseOntology")]
            graphs += [
                graph_of(cases, n, "InputOntology") for n in cases.objects(case, TEST.importedOntology)
            ]
        except InputError as error:
            yield "refused" + species, f"{name}: {error}"
            continue
        reasoning = Reasoning(LogicalAxioms(graphs), sharing(processes, seconds), LabelRenderer(graphs, "en"))
        found = reasoning.validation()
        if found.consistent is None:
            yield "unchecked" + species, f"{name}: {found.unfinished[0]}"
        else:
            is_right = found.consistent == (TEST.ConsistencyTest in kinds)
            yield ("right" if is_right else "wrong") + species, name


CLASSES, PROPERTIES, INDIVIDUALS = list("ABCDEF"), list("rst"), ["@x", "@y", "@z"]
QUESTIONS = [f"Q{number}" for number in range(8)]
FEATURES = ("inverse", "chain", "transitive", "functional", "only", "boolean", "count", "trait", "nominal")


def random_ontology(seed: int) -> list[Expression]:
    """With some of the features, and classes that are unsatisfiable if some subsumption follows."""
    random = Random(seed)
    choice = random.choice
    features = {
        feature for feature in FEATURES if random.random() < (0.2 if feature in FEATURES[-3:] else 0.6)
    }

    def one_of(options: dict) -> Expression:
        return choice(
            [make for key, makers in options.items() if key in {"", *features} for make in makers]
        )()

    def role() -> Expression:
        is_inverse = "inverse" in features and random.random() < 0.2
        return ("ObjectInverseOf", choice(PROPERTIES)) if is_inverse else choice(PROPERTIES)

    def part(depth: int) -> Expression:
        def inner() -> Expression:
            return part(depth - 1)

        if not depth or random.random() < 0.35:
            return choice(CLASSES)
        count = f"Object{choice(['Min', 'Max', 'Exact'])}Cardinality"
        return one_of(
            {
                "": [
                    lambda: ("ObjectIntersectionOf", inner(), inner()),
                    *[lambda: ("ObjectSomeValuesFrom", role(), inner())] * 2,
                ],
                "only": [lambda: ("ObjectAllValuesFrom", role(), inner())],
                "boolean": [
                    lambda: ("ObjectUnionOf", inner(), inner()),
                    lambda: ("ObjectComplementOf", inner()),
                ],
                "count": [lambda: (count, choice([0, 1, 2]), role(), choice(CLASSES))],
                "trait": [lambda: ("ObjectHasSelf", role())],
                "nominal": [
                    lambda: ("ObjectHasValue", role(), choice(INDIVIDUALS)),
                    lambda: ("ObjectOneOf", *random.sample(INDIVIDUALS, choice([1, 2]))),
                ],
            }
        )

    def characteristic(*names: str) -> Expression:
        return (f"{choice(names)}ObjectProperty", choice(PROPERTIES))

    axioms = {
        "": [
            *[lambda: ("SubClassOf", choice(CLASSES), part(2))] * 5,
            lambda: (
                "EquivalentClasses",
                choice(CLASSES),
                ("ObjectIntersectionOf", choice(CLASSES), part(2)),
            ),
            lambda: ("SubClassOf", part(2), part(1)),
            lambda: (f"ObjectProperty{choice(['Domain', 'Range'])}", role(), part(1)),
            lambda: ("SubObjectPropertyOf", *random.sample(PROPERTIES, 2)),
        ],
        "inverse": [
            lambda: ("InverseObjectProperties", *random.sample(PROPERTIES, 2)),
            lambda: characteristic("Symmetric"),
        ],
        "chain": [
            lambda: (
                "SubObjectPropertyOf",
                ("ObjectPropertyChain", *random.choices("rst", k=choice([2, 3]))),
                "t",
            )
        ],
        "transitive": [lambda: ("TransitiveObjectProperty", choice("st"))],
        "functional": [lambda: (f"{choice(['', 'Inverse'])}FunctionalObjectProperty", choice("rs"))] * 2,
        "trait": [
            lambda: characteristic("Reflexive", "Irreflexive", "Asymmetric"),
            lambda: ("DisjointObjectProperties", *random.sample(PROPERTIES, 2)),
        ],
        "nominal": [
            lambda: ("ClassAssertion", part(1), choice(INDIVIDUALS)),
            lambda: ("ObjectPropertyAssertion", choice(PROPERTIES), *random.choices(INDIVIDUALS, k=2)),
        ],
    }
    return [
        ("DisjointClasses", *random.sample(CLASSES, 2)),
        *(one_of(axioms) for _ in range(random.randint(5, 12))),
        *(
            ("SubClassOf", name, ("ObjectIntersectionOf", part(2), part(2), ("ObjectComplementOf", part(2))))
            for name in QUESTIONS
        ),
    ]


def against_hermit(seeds: range, seconds: float, processes: Reasoners) -> Iterator[tuple[str, str]]:
    classes = [*CLASSES, *QUESTIONS]
    for seed in seeds:
        axioms, reasoners = random_ontology(seed), sharing(processes, seconds)
        lines = [line for axiom in axioms for line in translate(axiom, Strength.EXACT, ())]
        try:
            if reasoners.refuses(axioms):
                continue
            alone = processes.hermit.call(seconds, "unsatisfiable", lines, {spelled(c): [] for c in classes})
            found = reasoners.unsatisfiable(axioms, dict.fromkeys(classes, ()))
        except Unfinished as error:
            yield "unchecked", f"seed {seed}: {error}"
            continue
        expected = None if alone is None else set(map(unspelled, alone))
        by = " and ".join(sorted(reasoners.used))
        yield (
            f"right, by {by}" if found == expected else "wrong",
            f"seed {seed}: {found}, but HermiT {expected}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", choices=["w3c", "random"])
    parser.add_argument("file", type=Path, nargs="?")
    parser.add_argument("--seconds", type=float, default=8, help="for each case")
    parser.add_argument("--only", action="append", default=[], metavar="NAME")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--first-seed", type=int, default=0)
    options = parser.parse_args()
    counts = Counter()
    with Reasoners(options.seconds) as processes:
        if options.cases == "w3c":
            outcomes = w3c(options.file, options.seconds, options.only, processes)
        else:
            seeds = range(options.first_seed, options.first_seed + options.count)
            outcomes = against_hermit(seeds, options.seconds, processes)
        for outcome, detail in outcomes:
            counts[outcome] += 1
            if not outcome.startswith("right"):
                print(f"{outcome}: {detail}", flush=True)
    print(*(f"{count} {outcome}" for outcome, count in counts.most_common()), sep="\n")
    sys.exit(any(outcome.startswith("wrong") for outcome in counts))


if __name__ == "__main__":
    main()
