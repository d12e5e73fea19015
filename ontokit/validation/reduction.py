"""Far fewer facts with the same verdict, so that the reasoner's work does not grow with a taxonomy.

A name is *free* if no disjointness or complex axiom mentions it. Only its children put members in it,
so it is satisfiable exactly if what it is put under is. A free name with nothing above it can stand for
everything, one with a single parent for that parent, and two with the same things above them for each other.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import NamedTuple

from ontokit.validation.expressions import INDIVIDUAL, THING, is_individual
from ontokit.validation.logical_axioms import SimpleAxiom

_BETWEEN_INDIVIDUALS = ("related", "same", "different")


class Reduction(NamedTuple):
    facts: list[SimpleAxiom]
    stand_in: dict[str, str]  # for each name, the class of `facts` that is satisfiable exactly if it is
    parents: dict[str, list[str]]  # for each class of `facts`, children first: those that it needs


class Index:
    """Facts by the name whose members they constrain."""

    def __init__(self, facts: Iterable[SimpleAxiom]) -> None:
        self.facts = list(facts)
        self.about: dict[str, list[tuple[str, SimpleAxiom]]] = defaultdict(list)
        self.disjoint: list[SimpleAxiom] = []
        self.linked: set[str] = set()  # individuals whose facts involve other individuals
        for fact in self.facts:
            if fact.kind == "disjoint":
                self.disjoint.append(fact)
                continue
            self.about[fact.subject].append((fact.object, fact))
            if fact.kind in ("equivalent", "same"):
                self.about[fact.object].append((fact.subject, fact))
            if fact.kind in (*_BETWEEN_INDIVIDUALS, "value"):
                self.linked.update(filter(is_individual, (fact.subject, fact.object)))

    def needs(self, name: str) -> list[str]:
        """It can have a member only if these can."""
        return [target for target, _ in self.about.get(name, ())]

    def above(self, names: Iterable[str]) -> list[str]:
        return list(targets_first(names, self.needs))


def targets_first(names: Iterable[str], targets: Callable[[str], Iterable[str]]) -> Iterator[str]:
    """All that the names lead to, each after its targets unless they lead back. Without recursion."""
    seen: set[str] = set()
    stack = [("", iter(names))]
    while stack:
        for name in stack[-1][1]:
            if name not in seen:
                seen.add(name)
                stack.append((name, iter(targets(name))))
                break
        else:
            name, _ = stack.pop()
            if stack:
                yield name


def reduce(index: Index, mentioned: Collection[str], *, far_reaching: bool, as_classes: bool) -> Reduction:
    """`mentioned` are the names in complex axioms.

    An individual that only has types is tested as a class. With `as_classes` all are, which can miss an
    inconsistency, but says of those that it finds which individuals they are about.
    """
    pinned = {*mentioned, *(end for fact in index.disjoint for end in (fact.subject, fact.object))}
    actual = set() if as_classes else index.linked | set(filter(is_individual, mentioned))
    stand_in: dict[str, str] = {}
    by_description: dict[frozenset[tuple[str, str]], str] = {frozenset(): THING}
    kept: dict[str, frozenset[tuple[str, str]]] = {}

    def resolve(name: str) -> str:
        while stand_in.get(name, name) != name:
            name = stand_in[name]
        return name

    def describe(name: str) -> frozenset[tuple[str, str]]:
        pairs = (
            (fact.relation, resolve(target))
            for target, fact in index.about.get(name, ())
            if fact.kind != "different"
        )
        return frozenset(
            (relation, target)
            for relation, target in pairs
            if (relation or target != name) and (target != THING or relation in mentioned)
        )

    for name in index.above([*index.about, *sorted(pinned)]):
        description = describe(name)
        if name in actual or (name in pinned and not is_individual(name)):
            stand_in[name] = name
        elif len(description) == 1 and not (only := next(iter(description)))[0]:
            stand_in[name] = only[1]
        else:
            stand_in[name] = by_description.setdefault(description, name)
        if stand_in[name] == name:
            kept[name] = description

    facts = list(index.disjoint)
    parents = {}
    for name in reversed(kept):
        pairs = sorted({(relation, resolve(target)) for relation, target in kept[name]})
        if name in actual:
            facts += [
                SimpleAxiom("member-some" if r else "type", name, t, r) for r, t in pairs if t not in actual
            ]
            facts += [fact for _, fact in index.about.get(name, ()) if fact.kind in _BETWEEN_INDIVIDUALS]
        else:
            facts += [
                SimpleAxiom("value" if t in actual else "some" if r else "sub", name, t, r) for r, t in pairs
            ]
            parents[name] = [target for _, target in pairs]
    stand_in = {name: resolve(name) for name in stand_in if name not in actual}
    if far_reaching and not as_classes:
        inhabited = dict.fromkeys(kind for name, kind in stand_in.items() if is_individual(name))
        facts += [SimpleAxiom("type", f"{INDIVIDUAL}member-of:{kind}", kind) for kind in inhabited]
    return Reduction(facts, stand_in, parents)
