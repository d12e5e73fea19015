"""The axioms that can bear on some classes: a bottom-locality module (Cuenca Grau et al., JAIR 31, 2008).

An axiom is left out if it is true once every class and property outside the module is empty. That spares
HermiT the unused property chains of an import such as the Relation Ontology, which slow down its every step.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ontokit.validation.entity_types import EXTREME_PROPERTIES
from ontokit.validation.expressions import NOTHING, THING, Expression, names_in


def module(axioms: Sequence[Expression], classes: Iterable[str]) -> list[Expression]:
    """They are consistent, and the classes satisfiable in them, exactly if that is so in all the axioms."""
    names = [names_in(axiom) for axiom in axioms]
    uses = defaultdict(list)
    for number, own in enumerate(names):
        for name in own:
            uses[name].append(number)
    signature = {THING, *map(str, EXTREME_PROPERTIES), *classes}
    taken: set[int] = set()
    waiting = dict.fromkeys(range(len(axioms)))
    while waiting:
        numbers, waiting = waiting, {}
        for number in numbers:
            if number not in taken and not _is_local(axioms[number], signature):
                taken.add(number)
                new = [name for name in names[number] if name not in signature]
                signature.update(new)
                waiting.update((other, None) for name in new for other in uses[name])
    return [axioms[number] for number in sorted(taken)]


def _is_local(axiom: Expression, signature: set[str]) -> bool:
    def is_empty(part: Expression) -> bool:
        match part:
            case str():
                return part == NOTHING or part not in signature
            case (
                "ObjectIntersectionOf" | "ObjectSomeValuesFrom" | "ObjectPropertyChain" | "Body",
                *operands,
            ):
                return any(map(is_empty, operands))
            case ("ObjectUnionOf", *operands):
                return all(map(is_empty, operands))
            case (str(constructor), first, *_) if constructor in _EMPTY_IF_FIRST_IS:
                return is_empty(first)
        return False

    constructor, *operands = axiom
    if constructor in (
        "DisjointClasses",
        "AllDisjoint",
        "DisjointObjectProperties",
        "DisjointDataProperties",
    ):
        return sum(not is_empty(operand) for operand in operands) < 2
    if constructor.startswith(("Equivalent", "InverseObject", "DisjointUnion")):
        return all(map(is_empty, operands))
    if constructor.startswith(("Same", "Different", "AllDifferent", "Reflexive", "Datatype")):
        return False
    return not constructor.endswith("Assertion") and is_empty(operands[0])


_EMPTY_IF_FIRST_IS = {
    *("ObjectInverseOf", "ObjectHasValue", "ObjectHasSelf", "DataSomeValuesFrom", "DataHasValue"),
    *("ClassAtom", "ObjectPropertyAtom", "DataPropertyAtom"),
}
