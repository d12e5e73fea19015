"""Questions to the reasoner: what is faulty, which few axioms cause it, and what is entailed."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from ontokit import __version__
from ontokit.cache import DiskCache
from ontokit.validation.facts import NEGATIVE, Fact, is_individual
from ontokit.validation.hermit import Hermit, Premise, plain
from ontokit.validation.reduction import NOTHING, Index, reduce
from ontokit.validation.theory import Theory

_DISJOINT_NAMES = r"DisjointClasses\([^(]*\)"
_NOT_FOR_THE_REASONER = ("broader", "defined", "inferred")


class Faults(NamedTuple):
    consistent: bool
    names: list[str]  # unsatisfiable classes and impossible individuals, each after those that it needs


class Cause(NamedTuple):
    """`victim`, or else the whole ontology, is faulty because of these premises and the `inherited` fault."""

    victim: str | None
    premises: list[Premise]
    inherited: str | None = None


class _Complex(NamedTuple):
    about: list[str]
    names: list[str]
    defect: str
    text: str


class Prover:
    def __init__(self, theory: Theory, hermit: Hermit) -> None:
        self.left_out: dict[int, str] = {}  # complex axioms that HermiT refuses, and its reason
        self.unparsed = 0  # triples that look logical, but are part of no axiom
        self._theory = theory
        self._hermit = hermit
        self._is_loaded = False
        self._complex: list[_Complex] = []
        self._about: dict[str, list[int]] = defaultdict(list)
        self._mentioned: set[str] = set()
        self._set_aside: set[Premise] = set()

    def set_aside(self, premise: Premise) -> None:
        """Go on as if the ontology did not have it."""
        self._set_aside.add(premise)

    def index(self, learned: Iterable[Fact] = ()) -> Index:
        given = (fact for fact in self._theory.facts if fact not in self._set_aside)
        return Index(fact for fact in chain(given, learned) if fact.kind not in _NOT_FOR_THE_REASONER)

    def faults(self, index: Index, learned: Sequence[Fact] = (), known: Collection[str] = ()) -> Faults:
        """If there are `learned` facts in the index, `known` are the faults that it has without them."""
        if not self._theory.can_clash and not any(fact.kind in NEGATIVE for fact in index.facts):
            return Faults(True, [])
        self._load()
        changed = self._changed(index, learned) if learned else None
        names = self._unsatisfiable(index, changed, known, as_classes=False)
        if names is None:
            return Faults(False, self._unsatisfiable(index, changed, known, as_classes=True) or [])
        return Faults(not any(map(is_individual, names)), names)

    def causes(self, index: Index, faults: Faults, known: Collection[str] = ()) -> Iterator[Cause]:
        """One for each faulty name that is not `known`. An inherited fault costs no reasoning."""
        explained = set(known)
        for name in faults.names:
            if name not in known:
                links = (pair for pair in index.about.get(name, ()) if pair[1].kind != "different")
                inherited = next((pair for pair in links if pair[0] in explained), None)
                if inherited:
                    yield Cause(name, [inherited[1]], inherited[0])
                else:
                    yield Cause(name, self._justify(index, [name], None if is_individual(name) else name))
                explained.add(name)
        if not faults.consistent and not any(map(is_individual, faults.names)):
            yield Cause(None, self._justify_inconsistency(index))

    def entailed(self, index: Index, questions: Iterable[Fact]) -> set[Fact]:
        """Those that follow with the help of complex axioms; the told hierarchy shows the others."""
        known = {*index.about, *(fact.object for fact in index.facts), *(f.subject for f in index.disjoint)}
        in_triples = {term for triple in self._theory.triples for term in triple}
        asked = [
            fact
            for fact in questions
            if fact.kind not in _NOT_FOR_THE_REASONER
            and all(
                end in known or end.removeprefix("@") in in_triples for end in (fact.subject, fact.object)
            )
        ]
        if not asked or not self._theory.triples:
            return set()
        self._load()
        core = set(index.above(self._anchors(index)))
        asked = [fact for fact in asked if fact.relation in self._mentioned or fact.object in core]
        if not asked:
            return set()
        names = index.above(
            chain(sorted(core), (end for fact in asked for end in (fact.subject, fact.object)))
        )
        facts = dict.fromkeys(fact for name in names for _, fact in index.about.get(name, ()))
        answers = self._remembered("entailed", [*index.disjoint, *facts], plain(asked))
        return {fact for fact, answer in zip(asked, answers, strict=True) if answer}

    def narrowed(self, premise: Premise, others: Iterable[Premise]) -> Premise:
        """Of a long list of disjoint classes, just the two that the other premises mention."""
        if isinstance(premise, Fact) or not re.fullmatch(_DISJOINT_NAMES, self._complex[premise].text):
            return premise
        mentioned = {name for other in others if other != premise for name in self._names(other)}
        pair = [name for name in self._complex[premise].names if name in mentioned]
        return Fact("disjoint", *pair) if len(pair) == 2 else premise

    def _names(self, premise: Premise) -> list[str]:
        return self._complex[premise].names if isinstance(premise, int) else [premise.subject, premise.object]

    def text(self, premise: Premise, label: Callable[[str], str]) -> str:
        if isinstance(premise, Fact):
            return premise.text(label)
        self._load()
        parts = self._hermit.call("describe", premise).split("\0")
        return " ".join("".join(label(part) if n % 2 else part for n, part in enumerate(parts)).split())

    def _remembered(self, method: str, facts: list[Fact], question: object) -> Any:
        """Ask about all complex axioms and these facts, unless the answer is in the cache."""
        active = self._active()
        key = repr((__version__, method, [self._complex[number].text for number in active], facts, question))
        cache = DiskCache("reasoner")
        if stored := cache.get(key):
            return json.loads(stored)
        answer = self._hermit.call(method, plain([*active, *facts]), question)
        cache.put(key, json.dumps(answer).encode())
        return answer

    def _load(self) -> None:
        if self._is_loaded and self._hermit.is_running:
            return
        self._is_loaded = False
        self._complex = [_Complex(*row) for row in self._hermit.call("load", self._theory.triples)]
        self.unparsed = self._hermit.call("unparsed")
        self._about.clear()
        for number, axiom in enumerate(self._complex):
            self._mentioned.update(axiom.names)
            for name in axiom.about:
                self._about[name].append(number)
            if axiom.defect:
                self.left_out[number] = axiom.defect
        self._leave_out_rejected()
        self._is_loaded = True

    def _is_active(self, number: int) -> bool:
        return number not in self.left_out and number not in self._set_aside

    def _active(self) -> list[int]:
        return [number for number in range(len(self._complex)) if self._is_active(number)]

    def _leave_out_rejected(self) -> None:
        def rejection(premises: list[Premise]) -> str:
            return self._hermit.call("rejection", premises)

        while self._complex and rejection(list(self._active())):
            culprits = minimal(list(self._active()), lambda premises: bool(rejection(premises)))
            # Of a transitive property and a count of its values, the first may be at odds with many more.
            numbers = (premise for premise in culprits if isinstance(premise, int))
            self.left_out[min(numbers, key=lambda number: len(self._complex[number].names))] = rejection(
                culprits
            )

    def _anchors(self, index: Index) -> list[str]:
        """The names through which a fact can bear on classes other than those below its subject."""
        disjoint = (end for fact in index.disjoint for end in (fact.subject, fact.object))
        individuals = filter(is_individual, index.about) if self._is_far_reaching(index) else ()
        return sorted({*self._mentioned, *index.linked, *disjoint, *individuals})

    def _is_far_reaching(self, index: Index) -> bool:
        return self._theory.is_far_reaching or any(fact.kind == "value" for fact in index.facts)

    def _changed(self, index: Index, learned: Sequence[Fact]) -> set[str] | None:
        """The only names whose verdict the learned facts can change; None for any."""
        subjects = {fact.subject for fact in learned if fact.kind not in _NOT_FOR_THE_REASONER}
        subjects.update(fact.object for fact in learned if fact.kind == "equivalent")
        return set(index.below(subjects)) if subjects.isdisjoint(index.above(self._anchors(index))) else None

    def _unsatisfiable(
        self, index: Index, changed: set[str] | None, known: Collection[str], *, as_classes: bool
    ) -> list[str] | None:
        facts, stand_in, parents = reduce(
            index, self._mentioned, far_reaching=self._is_far_reaching(index), as_classes=as_classes
        )
        found = []
        if changed is not None:
            found = [stand_in[name] for name in known if name in stand_in]
            settled = {kind for name, kind in stand_in.items() if name not in changed}
            parents = {name: above for name, above in parents.items() if name not in settled}
        if parents or changed is None:
            answer = self._remembered("unsatisfiable", facts, parents)
            if answer is None:
                return None
            found += answer
        faulty = set(found)
        return [name for name, kind in stand_in.items() if kind in faulty and name != NOTHING]

    def _fails(self, premises: list[Premise], victim: str | None) -> bool:
        return self._hermit.call("unsatisfiable", plain(premises), {victim: []} if victim else {}) != []

    def _justify(self, index: Index, seeds: list[str], victim: str | None) -> list[Premise]:
        """Start from the axioms nearest to the seeds, and take twice as many until they show the fault."""
        self._load()
        nearest = self._nearest(index, seeds)
        taken: list[Premise] = []
        while more := list(islice(nearest, max(16, len(taken)))):
            taken += more
            if self._fails(taken, victim):
                break
        return minimal(taken, lambda premises: self._fails(premises, victim))

    def _justify_inconsistency(self, index: Index) -> list[Premise]:
        """Find by halving the axiom that tips it, and look around that."""
        core = set(index.above(self._anchors(index)))
        premises: list[Premise] = [*self._active(), *(fact for fact in index.facts if fact.subject in core)]
        passing, failing = 0, len(premises)
        while failing - passing > 1:
            middle = (passing + failing) // 2
            passing, failing = (
                (passing, middle) if self._fails(premises[:middle], None) else (middle, failing)
            )
        return self._justify(index, self._names(premises[failing - 1]), None)

    def _nearest(self, index: Index, seeds: list[str]) -> Iterator[Premise]:
        """Every premise: those about the seeds, then about the names in those, and so on; then the others."""
        seen: set[Premise] = set()
        reached: set[str] = set()
        mentions = defaultdict(list)
        for fact in index.disjoint:
            mentions[fact.subject].append(fact)
            mentions[fact.object].append(fact)

        def spread(names: list[str]) -> Iterator[Premise]:
            for name in names:
                if name in reached:
                    continue
                reached.add(name)
                for target, fact in index.about.get(name, ()):
                    names += [target, fact.relation]
                    yield fact
                yield from (fact for fact in mentions.get(name, ()) if {fact.subject, fact.object} <= reached)
                for number in filter(self._is_active, self._about.get(name, ())):
                    axiom = self._complex[number]
                    if number not in seen and (axiom.about != axiom.names or len(axiom.names) <= 2):
                        names += axiom.names
                    yield number

        def everything() -> Iterator[Premise]:
            yield from spread(list(seeds))
            yield from (fact for fact in index.facts if fact.object in reached and is_individual(fact.object))
            yield from spread(self._anchors(index))
            yield from self._active()
            yield from index.facts

        for premise in everything():
            if premise not in seen:
                seen.add(premise)
                yield premise


def minimal(premises: list[Premise], fails: Callable[[list[Premise]], bool]) -> list[Premise]:
    """A subset that still fails, but not without any one of its members (Junker's QuickXplain)."""

    def shrink(kept: list[Premise], doubtful: list[Premise], kept_grew: bool) -> list[Premise]:
        if kept_grew and fails(kept):
            return []
        if len(doubtful) <= 1:
            return doubtful
        first, second = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
        of_second = shrink(kept + first, second, True)
        return shrink(kept + of_second, first, bool(of_second)) + of_second

    return shrink([], premises, False)
