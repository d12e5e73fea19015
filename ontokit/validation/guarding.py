"""The guard: choose the learned axioms that can be asserted together, most confident first.

Each candidate is tested against the told hierarchy as it is taken. The reasoners then see the whole choice.
If they find a fault, its justification is remembered as a clash, and the choice is made again.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from rdflib import Graph

from ontokit.ontology.axioms import Axiom
from ontokit.ontology.index import implied_link
from ontokit.ontology.labels import hierarchy_properties
from ontokit.ontology.records import Finding, Validation
from ontokit.validation.asserted_hierarchy import UPWARD, ToldHierarchy
from ontokit.validation.expressions import is_individual
from ontokit.validation.justifications import Justification
from ontokit.validation.logical_axioms import LogicalAxioms, SimpleAxiom, simple_axiom
from ontokit.validation.reasoners import Reasoners, Unfinished
from ontokit.validation.reasoning import LabelRenderer, Reasoning

_LONGEST_EXPLANATION = 12


@dataclass(frozen=True, slots=True)
class Candidate:
    axiom: Axiom
    confidence: float
    wanted: bool = True  # else a spare, for when all before it in its question are withheld


@dataclass(frozen=True, slots=True)
class Clash:
    """Why an axiom was withheld, in labels."""

    reason: str
    axioms: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.reason}, with: {'; '.join(self.axioms)}" if self.axioms else self.reason


@dataclass
class Guarded:
    asserted: list[Axiom] = field(default_factory=list)
    entailed: set[Axiom] = field(default_factory=set)  # by the given ontology alone
    withheld: dict[Axiom, Clash] = field(default_factory=dict)
    redundant: dict[Axiom, str] = field(default_factory=dict)  # implied by another parent, so not asserted
    logic: Validation = field(default_factory=Validation)  # of the given and the asserted axioms


def guard(
    given: Sequence[Graph],
    questions: Iterable[Sequence[Candidate]],
    *,
    others: Iterable[Axiom] = (),
    original: Sequence[Graph] | None = None,
    timeout: float = 120,
    language: str = "en",
) -> Guarded:
    """Withhold the candidates that would cause a cycle, an unsatisfiable class or an inconsistency.

    Each question lists its candidates, best first. `others` are never asserted: they are only tested for
    being entailed, and for cycles and clashes with stated disjointness. If `given` grew from `original`,
    only the faults of that count as the input's.
    """
    with Reasoners(timeout) as reasoners:
        chooser = _Guard(given, list(questions), others, reasoners, LabelRenderer(given, language))
        result, reasoning = chooser.run(), chooser.reasoning
        earlier = reasoning
        if original is not None and (reasoning.unsatisfiable or reasoning.consistent is False):
            reasoners.renew_time()
            earlier = Reasoning(LogicalAxioms(original), reasoners, chooser.label)
        result.logic = reasoning.validation(earlier)
    result.logic.findings += chooser.notes
    return result


class _Guard:
    def __init__(
        self,
        given: Sequence[Graph],
        questions: list[Sequence[Candidate]],
        others: Iterable[Axiom],
        reasoners: Reasoners,
        label: LabelRenderer,
    ) -> None:
        self.given, self.questions, self.reasoners, self.label = given, questions, reasoners, label
        self.axioms = LogicalAxioms(given)
        self.reasoning = Reasoning(self.axioms, reasoners, label)
        self.broken = set(self.reasoning.unsatisfiable)
        axioms = chain((candidate.axiom for question in questions for candidate in question), others)
        upward = hierarchy_properties(given)
        self.facts = {
            axiom: simple_axiom(
                axiom._replace(link=implied_link(axiom.link, upward)), self.axioms.constrained
            )
            for axiom in axioms
        }
        self.inferred: list[SimpleAxiom] = []
        self.entailed: set[Axiom] = set()
        self.notes: list[Finding] = []
        # What the reasoner has found: a fact clashes if these other learned facts are asserted.
        self.clashes: dict[SimpleAxiom, list[tuple[set[SimpleAxiom], Clash]]] = defaultdict(list)

    def run(self) -> Guarded:
        told = self._told()
        self._find_entailed(told)
        result, admitted = self._choose(told)
        while not self.reasoning.unfinished and self._find_clashes(list(admitted)):
            told = self._told()
            result, admitted = self._choose(told)
        self._judge_the_rest(told, result)
        self._drop_redundant(told, result)
        return result

    def _told(self) -> ToldHierarchy:
        expected = [fact for each in chain(*self.questions) if (fact := self.facts[each.axiom])]
        return ToldHierarchy(
            chain(self.axioms.simple, self.inferred), self.axioms.disjoint_groups, self.broken, expected
        )

    def _find_entailed(self, told: ToldHierarchy) -> None:
        open_questions: dict[SimpleAxiom, None] = {}
        for axiom, fact in self.facts.items():
            if told.entails(fact) if fact else self._is_stated(axiom):
                self.entailed.add(axiom)
            elif fact and fact.subject not in self.broken and fact.object not in self.broken:
                open_questions[fact] = None
        if self.reasoning.unfinished:
            return
        # A parent that is inferred to be a child would make a cycle.
        converses = (
            SimpleAxiom("sub", fact.object, fact.subject) for fact in open_questions if fact.kind == "sub"
        )
        try:
            self.reasoners.renew_time()
            asked = dict.fromkeys(chain(open_questions, converses))
            found = self.reasoning.justifier.entailed(self.reasoning.index, asked)
        except Unfinished as error:
            found = set()
            self.notes.append(
                Finding("entailment", f"Some suggestions may be entailed already: {error}", False)
            )
        self.reasoners.renew_time()
        self.entailed.update(axiom for axiom, fact in self.facts.items() if fact in found)
        self.inferred = sorted(
            fact._replace(kind="inferred") for fact in found if fact.kind in ("sub", "type")
        )
        for fact in self.inferred:
            told.add(fact)

    def _is_stated(self, axiom: Axiom) -> bool:
        return axiom in self.axioms.inert or any(axiom.link in graph for graph in self.given)

    def _choose(self, told: ToldHierarchy) -> tuple[Guarded, dict[SimpleAxiom, None]]:
        """Add to `told`, most confident first, each candidate not known to clash with what it holds."""
        result = Guarded(entailed=self.entailed)
        admitted: dict[SimpleAxiom, None] = {}
        asserted: dict[Axiom, None] = {}
        standing = [sum(candidate.wanted for candidate in question) for question in self.questions]
        spares: dict[int, list[int]] = {}
        waiting = [
            (-candidate.confidence, number, place)
            for number, question in enumerate(self.questions)
            for place, candidate in enumerate(question)
            if candidate.wanted
        ]
        heapq.heapify(waiting)
        while waiting:
            _, number, place = heapq.heappop(waiting)
            question = self.questions[number]
            axiom = question[place].axiom
            fact = self.facts[axiom]
            if axiom in self.entailed:
                continue
            if fact and fact not in admitted:
                if clash := self._clash(fact, told, admitted):
                    result.withheld[axiom] = clash
                    standing[number] -= 1
                    spare = spares.setdefault(number, [n for n, c in enumerate(question) if not c.wanted])
                    if spare and not standing[number]:
                        standing[number] = 1
                        heapq.heappush(waiting, (-question[spare[0]].confidence, number, spare.pop(0)))
                    continue
                told.add(fact)
                admitted[fact] = None
            asserted[axiom] = None
        result.asserted = list(asserted)
        return result, admitted

    def _clash(
        self, fact: SimpleAxiom, told: ToldHierarchy, admitted: dict[SimpleAxiom, None]
    ) -> Clash | None:
        if conflict := told.conflict(fact):
            lines = [step.text(self.label) for step in conflict.facts[:_LONGEST_EXPLANATION]]
            if more := len(conflict.facts) - len(lines):
                lines.append(f"and {more} more")
            return Clash(
                self._harm(conflict.entity) if conflict.entity else "would make a cycle", tuple(lines)
            )
        if steps := told.related_ancestor(fact):
            lines = [step.text(self.label) for step in steps[:_LONGEST_EXPLANATION]]
            return Clash("would relate a concept to its own ancestor", tuple(lines))
        return next((clash for rest, clash in self.clashes.get(fact, ()) if rest <= admitted.keys()), None)

    def _harm(self, entity: str | None) -> str:
        if entity is None or is_individual(entity):
            return "would make the ontology inconsistent"
        return f"would make {self.label(entity)} unsatisfiable"

    def _find_clashes(self, learned: list[SimpleAxiom]) -> bool:
        """Ask the reasoner, and say whether it found something that calls for another choice."""
        if not learned:
            return False
        justifier = self.reasoning.justifier
        index = justifier.index(learned)
        is_learned = set(learned)
        suspects: set[str] = set()
        try:
            faults = justifier.faults(index)
            suspects = set(faults.names) - self.broken
            remembered = [
                self._remember(cause, is_learned)
                for cause in justifier.justifications(index, faults, self.broken)
                if not cause.inherited or cause.inherited in self.broken
            ]
            if remembered and not any(remembered):
                raise Unfinished("the reasoner found a fault that it could not trace to a learned axiom")
        except Unfinished as error:
            self.reasoning.unfinished.append(str(error))
            # With no way to tell which of them is to blame, none that bears on a known fault is kept.
            involved = set(index.above(suspects))
            for fact in learned:
                if fact.subject in involved:
                    self.clashes[fact].append((set(), Clash(f"may cause a logical fault: {error}")))
            return True
        return bool(remembered)

    def _remember(self, cause: Justification, is_learned: set[SimpleAxiom]) -> bool:
        blamed = {
            premise
            for premise in cause.premises
            if isinstance(premise, SimpleAxiom) and premise in is_learned
        }
        for fact in blamed:
            clash = Clash(self._harm(cause.entity), self.reasoning.explain(cause, but=fact))
            self.clashes[fact].append((blamed - {fact}, clash))
        return bool(blamed)

    def _judge_the_rest(self, told: ToldHierarchy, result: Guarded) -> None:
        """Mark those candidates not chosen that could not be accepted as things stand."""
        asserted = set(result.asserted)
        admitted = dict.fromkeys(fact for axiom in asserted if (fact := self.facts[axiom]))
        for axiom, fact in self.facts.items():
            is_open = (
                fact and fact not in admitted and axiom not in self.entailed and axiom not in result.withheld
            )
            if fact and is_open and (clash := self._clash(fact, told, admitted)):
                result.withheld[axiom] = clash

    def _drop_redundant(self, told: ToldHierarchy, result: Guarded) -> None:
        for axiom in reversed(result.asserted):
            fact = self.facts[axiom]
            if fact and fact.kind in UPWARD and (detour := told.detour(fact)):
                told.remove_redundant(fact)
                steps = "; ".join(step.text(self.label) for step in detour[:_LONGEST_EXPLANATION])
                result.redundant[axiom] = f"follows from: {steps}"
        result.asserted = [axiom for axiom in result.asserted if axiom not in result.redundant]
