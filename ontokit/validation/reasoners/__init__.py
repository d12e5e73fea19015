"""Which classes are unsatisfiable: asked of rustdl first, and of HermiT for whatever that leaves open.

rustdl is fast and what it derives is true, but it does not derive everything. So it is given a stronger and a
weaker form of the axioms (see `translation`), and only the classes on which those two disagree go to HermiT,
with the consistency of the individuals. The method is that of PAGOdA (Zhou et al., JAIR 54, 2015).
"""

import json
import re
import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Self

from ontokit import __version__
from ontokit.cache import DiskCache
from ontokit.errors import InputError
from ontokit.validation.entity_types import EXTREME_PROPERTIES
from ontokit.validation.expressions import NOTHING, THING, Expression, Value, walk
from ontokit.validation.reasoners.module_extraction import module
from ontokit.validation.reasoners.process import ReasonerProcess, Unfinished
from ontokit.validation.reasoners.translation import Strength, lexical_form, spelled, translate, unspelled

__all__ = ["Reasoners", "Unfinished"]

# Of the time that is left, for a run of rustdl. If it overruns, its process is ended.
_RUSTDL_SHARE = 0.1
_BEYOND_RUSTDL = tuple(f"<{iri}>" for iri in EXTREME_PROPERTIES)
# With one of these, only HermiT can tell that the axioms are consistent.
_GROUND = re.compile(r"(Assertion|Individuals?|ObjectOneOf|ObjectHasValue|DLSafeRule|DatatypeDefinition)\(")


class Reasoners:
    def __init__(self, timeout: float) -> None:
        if not timeout > 0:
            raise InputError(f"the reasoner's timeout is {timeout}", "Give a number of seconds above 0.")
        self.rustdl, self.hermit = ReasonerProcess("rustdl"), ReasonerProcess("HermiT")
        self.malformed: set[Value] = set()  # literals that are no value of their datatype
        self.used: set[str] = set()  # the names of those that have answered
        self._timeout = self._seconds_left = timeout
        self._translations: dict[tuple[Expression, Strength], list[str]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.rustdl.stop()
        self.hermit.stop()

    def renew_time(self) -> None:
        """The timeout covers all calls since this was last done."""
        self._seconds_left = self._timeout

    def read_literals(self, axioms: Collection[Expression]) -> None:
        """Note which are malformed. A datatype that an axiom defines has no literals."""
        values = list({part for axiom in axioms for part in walk(axiom) if isinstance(part, Value)})
        defined = {axiom[1] for axiom in axioms if axiom[0] == "DatatypeDefinition"}
        self.malformed.update(value for value in values if value.datatype in defined)
        if typed := list(filter(lexical_form, values)):
            verdicts = self._call(self.hermit, "malformed", list(map(lexical_form, typed)))
            self.malformed.update(
                value for value, is_malformed in zip(typed, verdicts, strict=True) if is_malformed
            )

    def refuses(self, axioms: Iterable[Expression]) -> bool:
        """Whether they are outside OWL 2 DL, or beyond HermiT."""
        return self._call(self.hermit, "refuses", self._translated(axioms, Strength.EXACT))

    def unsatisfiable(
        self,
        axioms: Sequence[Expression],
        parents: Mapping[str, Sequence[str]],
        *,
        is_cached: bool = False,
        needs_all: bool = True,
    ) -> set[str] | None:
        """Which keys of `parents` can have no member; None if the axioms are inconsistent.

        The keys come children first, each with classes that are satisfiable if it is. Without `needs_all`,
        what rustdl finds is enough.
        """
        axioms = module(axioms, parents)
        exact = self._translated(axioms, Strength.EXACT)
        classes = {
            spelled(name): list(map(spelled, above)) for name, above in parents.items() if name != NOTHING
        }
        cache, key = DiskCache("reasoner"), repr((__version__, exact, classes))
        is_cached = is_cached and needs_all
        if stored := is_cached and cache.get(key):
            found, used = json.loads(stored)
        else:
            found, used = self._decide(axioms, exact, classes, needs_all)
            if is_cached:
                cache.put(key, json.dumps([found, used]).encode())
        self.used.update(used)
        return None if found is None else {*map(unspelled, found), *parents.keys() & {NOTHING}}

    def _decide(
        self, axioms: Sequence[Expression], exact: list[str], classes: dict[str, list[str]], needs_all: bool
    ) -> tuple[list[str] | None, list[str]]:
        """The answer, and who gave it."""
        text = "\n".join(exact)
        is_ground = bool(_GROUND.search(text))
        doubtful, found, used = set(classes), set[str](), []
        with suppress(Unfinished):  # which leaves the rest to HermiT
            if not any(name in text for name in _BEYOND_RUSTDL):
                stronger, weaker = (
                    self._translated(axioms, form) for form in (Strength.STRONGER, Strength.WEAKER)
                )
                upper, is_complete = self._ask_rustdl(stronger if needs_all else weaker, classes)
                if is_complete and upper is not None:
                    doubtful, used = upper, [self.rustdl.name]
                is_enough = stronger == weaker or not needs_all or (used and not doubtful)
                lower = upper if is_enough else self._ask_rustdl(weaker, classes, is_quick=True)[0]
                if lower is None:
                    return None, [self.rustdl.name]
                found = lower
                if not needs_all or (used and doubtful <= found and not is_ground):
                    return sorted(found), [self.rustdl.name]
        asked = {name: above for name, above in classes.items() if name in doubtful and name not in found}
        relevant = self._translated(module(axioms, map(unspelled, asked)), Strength.EXACT)
        answer = self._call(self.hermit, "unsatisfiable", relevant, asked)
        used = [self.rustdl.name] * bool(used or found) + [self.hermit.name]
        return None if answer is None else sorted({*found, *answer}), used

    def _ask_rustdl(
        self, axioms: list[str], classes: Collection[str], is_quick: bool = False
    ) -> tuple[set[str] | None, bool]:
        seconds = min(max(self._seconds_left, 0) * _RUSTDL_SHARE, 3600)
        names = [name for name in classes if name != THING]
        found, is_complete = self._call(self.rustdl, "unsatisfiable", axioms, names, seconds, is_quick)
        return None if found is None else {name for name in found if name in classes}, is_complete

    def _translated(self, axioms: Iterable[Expression], strength: Strength) -> list[str]:
        lines = []
        for axiom in axioms:
            if (axiom, strength) not in self._translations:
                self._translations[axiom, strength] = translate(axiom, strength, self.malformed)
            lines += self._translations[axiom, strength]
        return lines

    def _call(self, process: ReasonerProcess, method: str, *arguments: object) -> Any:
        started = time.monotonic()
        try:
            return process.call(self._seconds_left, method, *arguments)
        except Unfinished:
            if time.monotonic() - started < self._seconds_left:
                raise
            raise Unfinished(f"the reasoner ran out of time after {self._timeout:g} s") from None
        finally:
            self._seconds_left -= time.monotonic() - started
