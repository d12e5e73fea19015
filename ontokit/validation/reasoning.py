"""The reasoners' verdict, in labels: the faults, their explanations, and what was not understood."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from rdflib import Graph, URIRef

from ontokit.ontology.labels import Labels
from ontokit.ontology.names import local_name
from ontokit.ontology.records import Finding, Validation
from ontokit.ontology.vocabulary import is_reserved
from ontokit.validation.expressions import ANONYMOUS, Unreadable, Value, iri_of, is_individual, manchester
from ontokit.validation.justifications import Faults, Justification, Justifier, Premise
from ontokit.validation.logical_axioms import LogicalAxioms, SimpleAxiom
from ontokit.validation.reasoners import Reasoners, Unfinished

# Unsatisfiable classes that get an explanation of their own; fewer where they are only warnings.
_MOST_EXPLAINED, _MOST_EXPLAINED_IN_INPUT = 100, 10


class LabelRenderer:
    """Quoted labels, which are looked up only once something must be said."""

    def __init__(self, graphs: Sequence[Graph], language: str) -> None:
        self._graphs, self._language = graphs, language

    @cached_property
    def _labels(self) -> Labels:
        return Labels(self._graphs, self._language)

    def __call__(self, name: str) -> str:
        iri = URIRef(iri_of(str(name)))
        if iri.startswith(ANONYMOUS):
            return "an anonymous individual" if is_individual(name) else "an anonymous class"
        return local_name(iri) if is_reserved(iri) else f"'{self._labels[iri]}'"


class Reasoning:
    """Examines an ontology; if it is inconsistent, sets axioms aside until the rest can be used."""

    def __init__(self, axioms: LogicalAxioms, reasoners: Reasoners, label: LabelRenderer) -> None:
        self.justifier = Justifier(axioms, reasoners)
        self.label = label
        self.consistent: bool | None = None
        self.unsatisfiable: list[str] = []
        self.unfinished: list[str] = []
        self._axioms, self._reasoners = axioms, reasoners
        self._inconsistencies: list[Justification] = []
        try:
            self._examine()
        except Unfinished as error:
            self.unfinished.append(str(error))

    def _examine(self) -> None:
        while True:
            self.index = self.justifier.index()
            faults = self.justifier.faults(self.index)
            self.unsatisfiable = [name for name in faults.names if not is_individual(name)]
            if self.consistent is None:
                self.consistent = faults.consistent
            if faults.consistent:
                return
            for cause in self.justifier.justifications(self.index, faults, set(self.unsatisfiable)):
                if not is_individual(cause.inherited or ""):
                    self._inconsistencies.append(cause)
                    self.justifier.set_aside(max(cause.premises, key=_dispensability))

    def explain(self, cause: Justification, but: SimpleAxiom | None = None) -> tuple[str, ...]:
        premises = (_narrowed(premise, cause.premises) for premise in cause.premises if premise != but)
        lines = [manchester(premise.expression, self.label) for premise in premises]
        return (
            (*lines, f"{self.label(cause.inherited)} is unsatisfiable") if cause.inherited else tuple(lines)
        )

    def validation(self, earlier: "Reasoning | None" = None) -> Validation:
        """The faults that `earlier` has too are marked as the input's."""
        was_inconsistent = earlier is not None and earlier.consistent is False
        # Of an inconsistent ontology, any class can be called unsatisfiable.
        old = set(self.unsatisfiable if was_inconsistent else earlier.unsatisfiable if earlier else ())
        result = Validation(self.consistent, unfinished=list(self.unfinished))
        result.reasoners = [name for name in ("rustdl", "HermiT") if name in self._reasoners.used]
        if earlier and earlier.consistent is None and self.consistent is not None:
            # Which of the faults are new is not known.
            was_inconsistent, old = True, set(self.unsatisfiable)
            result.unfinished += earlier.unfinished
        because = self._explanations(old)

        entities = [cause.entity for cause in self._inconsistencies] or [None] * (self.consistent is False)
        for number, entity in enumerate(entities):
            about = f": {self.label(entity)} cannot exist" if entity else ""
            message, subject = (
                f"The ontology is inconsistent{about}",
                URIRef(iri_of(entity)) if entity else None,
            )
            lines = because["inconsistent", number]
            result.findings.append(Finding("inconsistent", message, True, subject, lines, was_inconsistent))
        for name in self.unsatisfiable:
            message, subject = f"{self.label(name)} is unsatisfiable", URIRef(iri_of(name))
            result.findings.append(
                Finding("unsatisfiable", message, True, subject, because[name], name in old)
            )
        if left_out := sorted(self._not_understood()):
            result.findings += [
                Finding(check, message, False, None, (text,), bool(earlier))
                for check, message, text in left_out
            ]
            result.unfinished.append(f"{len(left_out)} of the axioms could not be checked in full")
        if result.unfinished and result.consistent:
            result.consistent = None
        return result

    def _not_understood(self) -> Iterator[tuple[str, str, str]]:
        """For each axiom left out in whole or in part: a finding's name, its message, and the axiom."""
        for triples in self._axioms.unreadable:
            yield (
                "not-owl-dl",
                "These triples form no OWL 2 DL axiom, and were left out",
                manchester(triples, self.label),
            )
        for axiom in self.justifier.refused:
            message = "This axiom is outside OWL 2 DL or beyond HermiT, and was left out"
            yield "not-owl-dl", message, manchester(axiom.expression, self.label)
        for axiom, (part, *_) in self.justifier.unknown_parts():
            check, why = "unreadable-value", "uses a datatype or a facet that HermiT lacks"
            if isinstance(part, Value):
                why = "is no value of its datatype, or has one that HermiT lacks"
            elif isinstance(part, Unreadable):
                check, why = "not-owl-dl", "cannot stand there in OWL 2 DL"
            elif part[0] == "BuiltInAtom":
                check, why = "not-owl-dl", "is a built-in, which HermiT lacks"
            outcome = (
                "this rule was left out" if "DLSafeRule" in axiom.constructors else "that part was left out"
            )
            message = f"{manchester(part, self.label, 1)} {why}, so {outcome}"
            yield check, message, manchester(axiom.expression, self.label)

    def _explanations(self, old: set[str]) -> dict[object, tuple[str, ...]]:
        """The verdict is in, so these get their own time, and running out of it is no failure."""
        self._reasoners.renew_time()
        found: dict[object, tuple[str, ...]] = defaultdict(tuple)
        with suppress(Unfinished):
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
        for cause in self.justifier.justifications(self.index, Faults(True, names), known):
            yield cause.entity, self.explain(cause)
            most -= not cause.inherited
            if not most:
                return


def _narrowed(premise: Premise, others: Sequence[Premise]) -> Premise:
    """Of a long list of disjoint classes or different individuals, just the two that the others mention."""
    constructor, *members = premise.expression
    if constructor not in ("AllDisjoint", "AllDifferent"):
        return premise
    mentioned = {name for other in others if other != premise for name in other.names}
    pair = [member for member in members if member in mentioned]
    if len(pair) != 2 or not all(isinstance(member, str) for member in members):
        return premise
    return SimpleAxiom("disjoint" if constructor == "AllDisjoint" else "different", *pair)


def _dispensability(premise: Premise) -> int:
    """Setting a fact about an individual aside loses least; next, an axiom outside the told hierarchy."""
    return 1 if not isinstance(premise, SimpleAxiom) else 2 if is_individual(premise.subject) else 0
