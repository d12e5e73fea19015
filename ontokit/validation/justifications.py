"""Questions to the reasoners: what is faulty, which few axioms cause it, and what is entailed.

A justification is found by expanding and shrinking (Kalyanpur et al., ISWC 2007): take the axioms nearest to
the fault until they show it, then leave out all that are not needed.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from ontokit.validation.entity_types import EXTREME_PROPERTIES
from ontokit.validation.expressions import NOTHING, Expression, is_individual, walk
from ontokit.validation.logical_axioms import NEGATIVE, ONLY_TOLD, ComplexAxiom, LogicalAxioms, SimpleAxiom
from ontokit.validation.reasoners import Reasoners
from ontokit.validation.reasoners.translation import is_unknown
from ontokit.validation.reduction import Index, reduce

Premise = SimpleAxiom | ComplexAxiom
_Item = TypeVar("_Item")

# Axioms made of these alone are true of a world with one thing that is everything.
_HARMLESS = {
    *("SubClassOf", "EquivalentClasses", "ClassAssertion", "SameIndividual", "DataPropertyDomain"),
    *(
        "ObjectIntersectionOf",
        "ObjectUnionOf",
        "ObjectSomeValuesFrom",
        "ObjectAllValuesFrom",
        "ObjectInverseOf",
    ),
    *("SubObjectPropertyOf", "EquivalentObjectProperties", "InverseObjectProperties", "ObjectPropertyChain"),
    *("ObjectPropertyDomain", "ObjectPropertyRange", "SubDataPropertyOf", "EquivalentDataProperties"),
    *("TransitiveObjectProperty", "SymmetricObjectProperty", "ReflexiveObjectProperty"),
}
# Axioms made of these alone are in OWL 2 DL, whatever the others say of their properties.
_UNRESTRICTED = _HARMLESS - {"ObjectPropertyChain"} | {
    *("DisjointClasses", "AllDisjoint", "DisjointUnion", "DifferentIndividuals", "AllDifferent"),
    *("ObjectComplementOf", "ObjectOneOf", "ObjectHasValue", "DataPropertyAssertion"),
}
# With these, what is true of one individual can bear on another that is not linked to it.
_FAR_REACHING = {"ObjectOneOf", "ObjectHasValue", "HasKey", "DLSafeRule"}
_EXTREMES = set(map(str, EXTREME_PROPERTIES))


class Faults(NamedTuple):
    consistent: bool
    names: list[str]  # unsatisfiable classes and impossible individuals, each after those that it needs


class Justification(NamedTuple):
    """`entity`, or else the whole ontology, is faulty because of these premises and the `inherited` fault."""

    entity: str | None
    premises: list[Premise]
    inherited: str | None = None


class Justifier:
    def __init__(self, axioms: LogicalAxioms, reasoners: Reasoners) -> None:
        self.refused: list[ComplexAxiom] = []  # outside OWL 2 DL, and so left out
        self._axioms, self._reasoners = axioms, reasoners
        self._is_screened = False
        self._set_aside: set[Premise] = set()
        self._about: dict[str, list[ComplexAxiom]] = defaultdict(list)
        for axiom in axioms.complex:
            for name in axiom.about:
                self._about[name].append(axiom)
        self._mentioned = {name for axiom in axioms.complex for name in axiom.names}
        self._constructors = {constructor for axiom in axioms.complex for constructor in axiom.constructors}
        self._has_extremes = not _EXTREMES.isdisjoint(self._mentioned)
        self._can_clash = (
            not self._constructors <= _HARMLESS or NOTHING in self._mentioned or self._has_extremes
        )

    def unknown_parts(self) -> Iterator[tuple[ComplexAxiom, list[Expression]]]:
        """The axioms that the reasoners get without some of their parts."""
        for axiom in self._axioms.complex:
            if parts := [
                part for part in walk(axiom.expression) if is_unknown(part, self._reasoners.malformed)
            ]:
                yield axiom, parts

    def set_aside(self, premise: Premise) -> None:
        """Go on as if the ontology did not have it."""
        self._set_aside.add(premise)

    def index(self, learned: Iterable[SimpleAxiom] = ()) -> Index:
        given = (fact for fact in self._axioms.simple if fact not in self._set_aside)
        return Index(fact for fact in chain(given, learned) if fact.kind not in ONLY_TOLD)

    def faults(self, index: Index) -> Faults:
        if not self._can_clash and not any(fact.kind in NEGATIVE for fact in index.facts):
            return Faults(True, [])
        self._screen()
        names = self._unsatisfiable(index, as_classes=False)
        if names is None:
            return Faults(False, self._unsatisfiable(index, as_classes=True) or [])
        return Faults(not any(map(is_individual, names)), names)

    def justifications(
        self, index: Index, faults: Faults, known: Collection[str] = ()
    ) -> Iterator[Justification]:
        """One for each faulty name that is not `known`. An inherited fault costs no reasoning."""
        explained = set(known)
        for name in faults.names:
            if name not in known:
                links = (pair for pair in index.about.get(name, ()) if pair[1].kind != "different")
                inherited = next((pair for pair in links if pair[0] in explained), None)
                if inherited:
                    yield Justification(name, [inherited[1]], inherited[0])
                else:
                    yield Justification(
                        name, self._justify(index, [name], None if is_individual(name) else name)
                    )
                explained.add(name)
        if not faults.consistent and not any(map(is_individual, faults.names)):
            yield Justification(None, self._justify_inconsistency(index))

    def entailed(self, index: Index, questions: Iterable[SimpleAxiom]) -> set[SimpleAxiom]:
        """Those that follow with the help of complex axioms; the told hierarchy shows the others.

        An axiom follows if the class of its counterexamples is unsatisfiable.
        """
        known = {*index.about, *self._mentioned, *(fact.object for fact in index.facts)}
        known.update(fact.subject for fact in index.disjoint)
        core = set(index.above(self._anchors(index)))
        asked = [
            fact
            for fact in questions
            if fact.kind not in ONLY_TOLD
            and known.issuperset(fact.names)
            and (fact.relation in self._mentioned or fact.object in core)
        ]
        if not asked or not self._axioms.complex:
            return set()
        self._screen()
        names = index.above(chain(sorted(core), (end for fact in asked for end in fact.names)))
        facts = dict.fromkeys(fact for name in names for _, fact in index.about.get(name, ()))
        tests = {f"counterexample:{number}": fact for number, fact in enumerate(asked)}
        axioms = self._with_complex([*index.disjoint, *facts])
        axioms += [("SubClassOf", name, _counterexamples(fact)) for name, fact in tests.items()]
        # A missed entailment costs little, so HermiT is only asked for what rustdl is not even given.
        needs_all = self._has_extremes or any(map(_compares_values, self._active()))
        found = self._reasoners.unsatisfiable(
            axioms, dict.fromkeys(tests, ()), is_cached=True, needs_all=needs_all
        )
        return {tests[name] for name in found or ()}

    def _active(self) -> list[ComplexAxiom]:
        return [axiom for axiom in self._axioms.complex if axiom not in self._set_aside]

    def _with_complex(self, facts: list[SimpleAxiom]) -> list[Expression]:
        return [axiom.expression for axiom in self._active()] + [fact.expression for fact in facts]

    def _screen(self) -> None:
        """Find the malformed literals, and set aside what HermiT refuses."""
        if self._is_screened:
            return
        self._reasoners.read_literals([axiom.expression for axiom in self._axioms.complex])

        def is_refused(axioms: list[ComplexAxiom]) -> bool:
            return self._reasoners.refuses(axiom.expression for axiom in axioms)

        def is_restricted(axiom: ComplexAxiom) -> bool:
            return not axiom.constructors <= _UNRESTRICTED or not _EXTREMES.isdisjoint(axiom.names)

        if any(map(is_restricted, self._active())):
            suspects = [each for each in self._active() if is_restricted(each) or _is_about_properties(each)]
            while is_refused(suspects):
                # Of a transitive property and a count of its values, the first may be at odds with many more.
                culprit = min(minimal(suspects, is_refused), key=lambda axiom: len(axiom.names))
                suspects.remove(culprit)
                self.refused.append(culprit)
                self.set_aside(culprit)
        self._is_screened = True

    def _anchors(self, index: Index) -> list[str]:
        """The names through which an axiom can bear on classes other than those below its subject."""
        disjoint = (end for fact in index.disjoint for end in fact.names)
        individuals = filter(is_individual, index.about) if self._is_far_reaching(index) else ()
        return sorted({*self._mentioned, *index.linked, *disjoint, *individuals})

    def _is_far_reaching(self, index: Index) -> bool:
        has_nominals = any(fact.kind == "value" for fact in index.facts)
        return has_nominals or self._has_extremes or not _FAR_REACHING.isdisjoint(self._constructors)

    def _unsatisfiable(self, index: Index, *, as_classes: bool) -> list[str] | None:
        facts, stand_in, parents = reduce(
            index, self._mentioned, far_reaching=self._is_far_reaching(index), as_classes=as_classes
        )
        axioms = self._with_complex(facts)
        found = self._reasoners.unsatisfiable(axioms, parents, is_cached=True)
        if found is None:
            return None
        return [name for name, kind in stand_in.items() if kind in found and name != NOTHING]

    def _fails(self, premises: list[Premise], entity: str | None) -> bool:
        axioms = [premise.expression for premise in premises]
        return self._reasoners.unsatisfiable(axioms, {entity: []} if entity else {}) != set()

    def _justify(self, index: Index, seeds: list[str], entity: str | None) -> list[Premise]:
        """Start from the axioms nearest to the seeds, and take twice as many until they show the fault."""
        nearest = self._nearest(index, seeds)
        taken: list[Premise] = []
        while more := list(islice(nearest, max(16, len(taken)))):
            taken += more
            if self._fails(taken, entity):
                break
        return minimal(taken, lambda premises: self._fails(premises, entity))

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
        return self._justify(index, premises[failing - 1].names, None)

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
                for axiom in self._about.get(name, ()):
                    if axiom not in seen and axiom not in self._set_aside:
                        if len(axiom.names) <= 2 or axiom.about != axiom.names:
                            names += axiom.names
                        yield axiom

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


def _is_about_properties(axiom: ComplexAxiom) -> bool:
    return axiom.expression[0].endswith(("ObjectProperty", "ObjectPropertyOf", "ObjectProperties"))


def _compares_values(axiom: ComplexAxiom) -> bool:
    """Whether a class can follow from data values by it."""
    is_definition = axiom.expression[0] != "SubClassOf" or not isinstance(axiom.expression[1], str)
    return is_definition and any(
        each.startswith("Data") and each.endswith(("From", "Value", "Cardinality", "Atom"))
        for each in axiom.constructors
    )


def _counterexamples(fact: SimpleAxiom) -> Expression:
    first, second = (("ObjectOneOf", end) if is_individual(end) else end for end in fact.names)
    if fact.kind in NEGATIVE:
        return ("ObjectIntersectionOf", first, second)
    outside = (
        "ObjectIntersectionOf",
        first,
        ("ObjectComplementOf", fact.target if fact.relation else second),
    )
    if fact.kind == "equivalent":
        return ("ObjectUnionOf", outside, ("ObjectIntersectionOf", second, ("ObjectComplementOf", first)))
    return outside


def minimal(premises: list[_Item], fails: Callable[[list[_Item]], bool]) -> list[_Item]:
    """A subset that still fails, but not without any one of its members (Junker's QuickXplain)."""

    def shrink(kept: list[_Item], doubtful: list[_Item], kept_grew: bool) -> list[_Item]:
        if kept_grew and fails(kept):
            return []
        if len(doubtful) <= 1:
            return doubtful
        first, second = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
        of_second = shrink(kept + first, second, True)
        return shrink(kept + of_second, first, bool(of_second)) + of_second

    return shrink([], premises, False)
