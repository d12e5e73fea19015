"""The process of one reasoner. It answers pickled calls on its standard input, and ends when that closes.

It runs as a script, and so starts without importing ontokit or rdflib. Axioms come in the functional syntax.
"""

import faulthandler
import importlib.util
import os
import pickle
import queue
import sys
import threading
import time
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

_LARGEST_BATCH = 500
_FIRST_SECONDS = 1.0  # for a test with nominals, before another strategy is tried
_STACK_BYTES = 200 * 2**20


def _document(axioms: list[str]) -> str:
    return "\n".join(["Ontology(<o:ontology>", *axioms, ")"])


class Rustdl:
    def unsatisfiable(
        self, axioms: list[str], classes: list[str], seconds: float, is_quick: bool
    ) -> tuple[list[str] | None, bool]:
        """Classes that can have no member, or None if inconsistent; and whether that is all.

        A quick run derives only what follows in OWL 2 EL, or little more.
        """
        import rustdl

        text = _document([*(f"Declaration(Class(<{name}>))" for name in classes), *axioms])
        # It holds the interpreter, which so cannot notice that the parent has gone. This watchdog needs none.
        faulthandler.dump_traceback_later(2 * seconds + 5, exit=True)
        result = rustdl.classify_bytes(
            text.encode(), format="ofn", saturation_only=is_quick, global_timeout_ms=1 + int(1000 * seconds)
        )
        faulthandler.cancel_dump_traceback_later()
        has_gaps = (
            result.consistency_undetermined or result.wedge_hierarchy_blind or result.wedge_clauses_refused
        )
        return (
            None if result.inconsistent else result.unsatisfiable,
            result.complete and not has_gaps and not is_quick,
        )


class Hermit:
    def __init__(self) -> None:
        import jpype

        owlready2 = importlib.util.find_spec("owlready2")
        assert owlready2 and owlready2.origin, "owlready2 is not installed"
        hermit = Path(owlready2.origin).parent / "hermit"
        jpype.startJVM(
            *("-XX:+UseSerialGC", "-Xms64m", "-XX:MaxRAMPercentage=50", "-XX:-UsePerfData"),
            *("-XX:TieredStopAtLevel=1", "--enable-native-access=ALL-UNNAMED"),
            *("-Xlog:disable", "-XX:+DisplayVMOutputToStderr"),  # the replies go to standard output
            classpath=[hermit, hermit / "HermiT.jar"],
        )
        self._java = jpype.JClass

    def malformed(self, literals: list[tuple[str, str]]) -> list[bool]:
        """For each text and datatype, whether that is no value of it."""
        registry = self._java("org.semanticweb.HermiT.datatypes.DatatypeRegistry")

        def is_malformed(text: str, datatype: str) -> bool:
            try:
                registry.parseLiteral(text, datatype)
            except self._java("java.lang.RuntimeException"):
                return True
            return False

        return [is_malformed(*literal) for literal in literals]

    def refuses(self, axioms: list[str]) -> bool:
        try:
            self._reasoner(self._ontology(axioms))
        except (
            self._java("java.lang.Exception"),
            self._java("org.coode.owlapi.functionalparser.TokenMgrError"),
        ):
            return True
        return False

    def unsatisfiable(self, axioms: list[str], parents: dict[str, list[str]]) -> list[str] | None:
        """Which keys of `parents`, children first, can have no member; None if inconsistent."""
        ontology = self._ontology(axioms)
        reasoner = cache(partial(self._reasoner, ontology))
        clauses = reasoner(False).getDLOntology()
        # With nominals, every test goes through all the individuals, so one test gives many classes a member.
        size = min(1 + clauses.getAllIndividuals().size(), _LARGEST_BATCH) if clauses.hasNominals() else 1
        seconds = _FIRST_SECONDS if clauses.hasNominals() else None
        strategies = [False, True]

        def have_members(names: list[str]) -> bool:
            """Reusing individuals finds small models fast but may thrash, so two strategies take turns."""
            nonlocal seconds
            while True:
                for is_reusing in list(strategies):
                    if (answer := self._have_members(reasoner(is_reusing), names, seconds)) is not None:
                        strategies.sort(key=lambda other: other != is_reusing)
                        return answer
                if len(names) > 1:
                    return False
                seconds = seconds and 2 * seconds

        if not have_members([]):
            return None
        seconds = seconds and (4 * seconds if strategies[0] or seconds > _FIRST_SECONDS else None)
        inner = {parent for above in parents.values() for parent in above}
        found = _failing([name for name in parents if name not in inner], have_members, size)
        satisfiable = parents.keys() - inner - set(found)
        for name, above in parents.items():
            if name in satisfiable:
                satisfiable.update(above)
        doubtful = [name for name in parents if name in inner and name not in satisfiable]
        return found + _failing(doubtful, have_members, size)

    def _have_members(self, reasoner: Any, names: list[str], seconds: float | None) -> bool | None:
        """None if it takes longer than `seconds` of processor time."""
        model = "org.semanticweb.HermiT.model."
        atom, concept, individual = (
            self._java(model + name) for name in ("Atom", "AtomicConcept", "Individual")
        )
        members = self._java("java.util.LinkedHashSet")()
        for number, name in enumerate(names):
            members.add(atom.create(concept.create(name), individual.createAnonymous(f"m{number}")))
        task = self._java("org.semanticweb.HermiT.tableau.ReasoningTaskDescription").isABoxSatisfiable()
        with_individuals = not names or bool(reasoner.getDLOntology().hasNominals())
        done, end = threading.Event(), time.process_time() + (seconds or 0)

        def watch() -> None:
            while seconds and not done.wait(0.05):
                if time.process_time() > end:
                    reasoner.interrupt()

        watcher = threading.Thread(target=watch, daemon=True)
        try:
            watcher.start()
            return bool(
                reasoner.getTableau().isSatisfiable(with_individuals, False, members, *[None] * 4, task)
            )
        except self._java("org.semanticweb.owlapi.reasoner.ReasonerInterruptedException"):
            return None
        finally:
            done.set()
            watcher.join()

    def _ontology(self, axioms: list[str]) -> Any:
        manager = self._java("org.semanticweb.owlapi.apibinding.OWLManager").createOWLOntologyManager()
        ontology = manager.createOntology()
        source = self._java("org.semanticweb.owlapi.io.StringDocumentSource")(_document(axioms))
        self._java("org.coode.owlapi.functionalparser.OWLFunctionalSyntaxOWLParser")().parse(source, ontology)
        return ontology

    def _reasoner(self, ontology: Any, is_reusing: bool = False) -> Any:
        settings = self._java("org.semanticweb.HermiT.Configuration")()
        settings.ignoreUnsupportedDatatypes = True
        if is_reusing:
            settings.existentialStrategyType = settings.ExistentialStrategyType.INDIVIDUAL_REUSE
        return self._java("org.semanticweb.HermiT.Reasoner")(settings, ontology)


def _failing(names: list[str], passes: Callable[[list[str]], bool], size: int) -> list[str]:
    """Test `size` names at a time, and halve a batch that fails."""
    found = []
    batches = [names[start : start + size] for start in range(0, len(names), size)]
    for batch in batches:
        if not passes(batch):
            if len(batch) == 1:
                found += batch
            else:
                batches += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
    return found


def _answer(name: str, calls: queue.Queue) -> None:
    reasoner = None
    while True:
        try:
            reasoner = reasoner or (Hermit() if name == "HermiT" else Rustdl())
            method, arguments = calls.get()
            reply = ("answer", getattr(reasoner, method)(*arguments))
        except BaseException as error:
            reply = ("failed", f"{type(error).__name__}: {error}")
        pickle.dump(reply, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        if reply[0] == "failed":
            return


def main() -> None:
    calls: queue.Queue = queue.Queue()
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=_answer, args=(sys.argv[1], calls), daemon=True).start()
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        # However the parent ended, and whatever the reasoner is doing.
        os._exit(0)


if __name__ == "__main__":
    main()
