"""The reasoner's verdict on the given ontology, in labels."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from rdflib import Graph, URIRef

from ontokit.ontology.labels import Labels
from ontokit.ontology.names import local_name
from ontokit.ontology.records import Finding, Validation
from ontokit.ontology.vocabulary import is_reserved
from ontokit.validation.facts import Fact, iri_of, is_individual
from ontokit.validation.hermit import Hermit, Unfinished
from ontokit.validation.prover import Cause, Faults, Prover
from ontokit.validation.theory import Theory

# Unsatisfiable classes that get an explanation of their own; fewer where they are only warnings.
_MOST_EXPLAINED, _MOST_EXPLAINED_IN_INPUT = 100, 10


class Namer:
    """Quoted labels, which are looked up only once something must be said."""

    def __init__(self, graphs: Sequence[Graph], language: str) -> None:
        self._graphs, self._language = graphs, language

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self._graphs, self._language)

    def __call__(self, name: str) -> str:
        iri = URIRef(iri_of(str(name)))
        if iri.startswith("anonymous:"):
            return "an anonymous individual"
        return local_name(iri) if is_reserved(iri) else f"'{self._labels[iri]}'"


class Reasoning:
    """Examines an ontology; if it is inconsistent, sets axioms aside until the rest can be used."""

    def __init__(self, theory: Theory, hermit: Hermit, label: Namer) -> None:
        self.prover = Prover(theory, hermit)
        self.label = label
        self.consistent: bool | None = None
        self.unsatisfiable: list[str] = []
        self.unfinished: list[str] = []
        self._hermit = hermit
        self._inconsistencies: list[Cause] = []
        try:
            self._examine()
        except Unfinished as error:
            self.unfinished.append(str(error))

    def _examine(self) -> None:
        while True:
            self.index = self.prover.index()
            faults = self.prover.faults(self.index)
            self.unsatisfiable = [name for name in faults.names if not is_individual(name)]
            if self.consistent is None:
                self.consistent = faults.consistent
            if faults.consistent:
                return
            for cause in self.prover.causes(self.index, faults, set(self.unsatisfiable)):
                if not is_individual(cause.inherited or ""):
                    self._inconsistencies.append(cause)
                    self.prover.set_aside(max(cause.premises, key=_dispensability))

    def explain(self, cause: Cause, but: Fact | None = None) -> tuple[str, ...]:
        premises = (
            self.prover.narrowed(premise, cause.premises) for premise in cause.premises if premise != but
        )
        lines = [self.prover.text(premise, self.label) for premise in premises]
        return (
            (*lines, f"{self.label(cause.inherited)} is unsatisfiable") if cause.inherited else tuple(lines)
        )

    def validation(self, earlier: "Reasoning | None" = None) -> Validation:
        """The faults that `earlier` has too are marked as the input's."""
        was_inconsistent = earlier is not None and earlier.consistent is False
        # Of an inconsistent ontology, any class can be called unsatisfiable.
        old = set(self.unsatisfiable if was_inconsistent else earlier.unsatisfiable if earlier else ())
        result = Validation(self.consistent, unfinished=list(self.unfinished))
        if earlier and earlier.consistent is None and self.consistent is not None:
            # Which of the faults are new is not known.
            was_inconsistent, old = True, set(self.unsatisfiable)
            result.unfinished += earlier.unfinished
        because = self._explanations(old)

        victims = [cause.victim for cause in self._inconsistencies] or [None] * (self.consistent is False)
        for number, victim in enumerate(victims):
            about = f": {self.label(victim)} cannot exist" if victim else ""
            message, subject = (
                f"The ontology is inconsistent{about}",
                URIRef(iri_of(victim)) if victim else None,
            )
            lines = because["inconsistent", number]
            result.findings.append(Finding("inconsistent", message, True, subject, lines, was_inconsistent))
        for name in self.unsatisfiable:
            message, subject = f"{self.label(name)} is unsatisfiable", URIRef(iri_of(name))
            result.findings.append(
                Finding("unsatisfiable", message, True, subject, because[name], name in old)
            )
        beyond = 0
        for number, defect in self.prover.left_out.items():
            if "Literal" in defect or "Datatype" in defect or "Facet" in defect:
                check, why = "unreadable-value", "with an ill-typed literal or a datatype that HermiT lacks"
            else:
                check, why = "not-owl-dl", "that is outside OWL 2 DL, or beyond HermiT"
                beyond += 1
            message = f"The reasoner left out an axiom {why}"
            result.findings.append(Finding(check, message, False, None, because[number], bool(earlier)))
        if beyond:
            result.unfinished.append(
                f"the reasoner cannot take {beyond} of the axioms, and checked only the rest"
            )
        if count := self.prover.unparsed:
            result.unfinished.append(
                f"{count} logical triples form no OWL 2 axiom, and only the rest were checked"
            )
        if result.unfinished and result.consistent:
            result.consistent = None
        return result

    def _explanations(self, old: set[str]) -> dict[object, tuple[str, ...]]:
        """The verdict is in, so these get their own time, and running out of it is no failure."""
        self._hermit.renew_time()
        found: dict[object, tuple[str, ...]] = defaultdict(tuple)
        with suppress(Unfinished):
            for number in self.prover.left_out:
                found[number] = (self.prover.text(number, self.label),)
            for number, cause in enumerate(self._inconsistencies):
                found["inconsistent", number] = self.explain(cause)
            if not self.unfinished or self.consistent:
                found.update(self._explained(self.unsatisfiable, old, _MOST_EXPLAINED))
                old_ones = [name for name in self.unsatisfiable if name in old]
                found.update(self._explained(old_ones, set(), _MOST_EXPLAINED_IN_INPUT))
        return found

    def _explained(
        self, names: list[str], known: set[str], most: int
    ) -> Iterator[tuple[str | None, tuple[str, ...]]]:
        for cause in self.prover.causes(self.index, Faults(True, names), known):
            yield cause.victim, self.explain(cause)
            most -= not cause.inherited
            if not most:
                return


def _dispensability(premise: object) -> int:
    """Setting a fact about an individual aside loses least; next, an axiom outside the told hierarchy."""
    return 1 if not isinstance(premise, Fact) else 2 if is_individual(premise.subject) else 0
