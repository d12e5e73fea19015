"""IRIs for new entities, in the ontology's own scheme.

The ontology's entities are grouped by what their IRIs start with. The largest group of its own gives the
scheme: a numbering (GO_0008150), which is carried on within the user's id range, or a spelling (SeaIce,
sea_ice). Where the ontology has several groups, a new class moves to its parent's once that is known.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count
from string import digits
from typing import NamedTuple

from rdflib import Graph, URIRef

from ontokit.errors import InputError
from ontokit.ontology.conventions import Parents, inherited
from ontokit.ontology.lookup import EntityLookup, entities_of
from ontokit.ontology.names import Kind, mint, namespace_of, words
from ontokit.ontology.vocabulary import OBO

_NUMBERED = re.compile(r"(.*[A-Za-z]_|.*[^\d.](?=\d{3}))([0-9]+)")
_SPELLABLE = re.compile(r"[A-Za-z0-9]+(?:[ _-]+[A-Za-z0-9]+)*")
_LONGEST_SPELLED = 100
_OBO_DIGITS = 7

Samples = dict[Kind, list[str]]  # the local names, or the numbers, of a scheme's entities


@dataclass(frozen=True)
class IdRange:
    """The numbers that new entities may take."""

    spans: tuple[range, ...]  # none where the user has yet to choose
    when_full: tuple[str, str]  # the problem and its remedy
    prefix: str | None = None  # what the numbers follow, if a file of id ranges says
    digits: int | None = None


class Minter:
    """Gives each new name a readable IRI under `base` that is not in `taken`.

    >>> minter = Minter("https://example.org/o#", {"https://example.org/o#sea_ice"})
    >>> str(minter("sea ice", Kind.CLASS))
    'https://example.org/o#sea_ice_2'
    """

    def __init__(self, base: str, taken: set[str], branches: Collection[str] = ()) -> None:
        self.base = base
        self._taken = taken
        self._branches = {base, *branches}  # what the IRIs of the ontology's own classes start with
        self._movable: set[URIRef] = set()  # new classes whose IRIs the user did not choose
        self._reserved: dict[str, str] = {}  # by name
        self._holders: dict[str, str] = {}  # by IRI

    def __call__(self, name: str, kind: Kind) -> URIRef:
        """Raises InputError if the id range is full, or has yet to be chosen."""
        if name in self._reserved:
            return URIRef(self._reserved.pop(name))
        iri = next(iri for iri in self._choices(name, kind) if iri not in self._taken)
        self._taken.add(iri)
        if kind is Kind.CLASS:
            self._movable.add(URIRef(iri))
        return URIRef(iri)

    def iri_of(self, text: str) -> str | None:
        """What an id of the ontology's numbering, such as ABC:0162, stands for."""
        return None

    def reserve(self, name: str, iri: str) -> bool:
        """Keep `iri` for `name`, unless something else has it."""
        if iri in self._taken and self._holders.get(iri) != name:
            return False
        self._taken.add(iri)
        self._reserved[name], self._holders[iri] = iri, name
        return True

    def holder(self, iri: str) -> str | None:
        """The name that `iri` is reserved for."""
        return self._holders.get(iri)

    def follow_branches(self, parents: Parents) -> dict[URIRef, URIRef]:
        """The new classes whose IRIs should start like their parents', each with its final IRI."""
        moved = {}
        branches = inherited(parents, lambda iri: None if iri in self._movable else self._branch_of(iri))
        for iri, branch in branches.items():
            if iri in self._movable and branch:
                final = branch + iri.removeprefix(self.base)
                if final not in self._taken:
                    self._taken.add(final)
                    moved[iri] = URIRef(final)
        return moved

    def _branch_of(self, iri: str) -> str | None:
        return namespace_of(iri) if namespace_of(iri) in self._branches else None

    def _choices(self, name: str, kind: Kind) -> Iterator[str]:
        first = self._first_choice(name, kind)
        return chain([first], (f"{first}_{number}" for number in count(2)))

    def _first_choice(self, name: str, kind: Kind) -> str:
        return str(mint(self.base, name, kind))


class SpellingMinter(Minter):
    """Spells names as `samples` do: SeaIce, seaIce, sea_ice or sea-ice."""

    def __init__(self, base: str, taken: set[str], samples: Samples, branches: Collection[str] = ()) -> None:
        super().__init__(base, taken, branches)
        usual = _style(samples[Kind.CLASS] or samples[Kind.INDIVIDUAL])
        self._styles = {kind: _style(samples[kind]) if samples[kind] else usual for kind in Kind}
        if not samples[Kind.RELATION]:
            self._styles[Kind.RELATION] = (usual[0], False)

    def _first_choice(self, name: str, kind: Kind) -> str:
        letters = "".join(c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
        if len(name) > _LONGEST_SPELLED or not letters[:1].isalpha() or not _SPELLABLE.fullmatch(letters):
            return super()._first_choice(name, kind)
        joint, is_capital = self._styles[kind]
        first, *rest = re.split(r"[ _-]+", letters)
        if is_capital:
            first = _capital(first)
        elif first.istitle() and len(first) > 2:  # shorter words are symbols: Mg is not mg
            first = first.lower()
        return self.base + joint.join([first, *(rest if joint else map(_capital, rest))])


def _capital(word: str) -> str:
    return word[0].upper() + word[1:]


def _style(local_names: list[str]) -> tuple[str, bool]:
    """What joins the words, and whether the first one is a capital."""
    patterns = {"": "[a-z][A-Z]", "_": r"[^\W_]_[^\W_]", "-": r"\w-\w"}
    joint = max(patterns, key=lambda j: sum(bool(re.search(patterns[j], name)) for name in local_names))
    capitals = sum(name.lstrip("_")[:1].isupper() for name in local_names)
    return joint, 2 * capitals >= len(local_names)


class NumberingMinter(Minter):
    """Counts on from the highest number in use, and then fills the gaps. All branches share one count."""

    def __init__(
        self,
        base: str,
        taken: set[str],
        width: int,
        id_range: IdRange | None = None,
        branches: Collection[str] = (),
    ) -> None:
        super().__init__(base, taken, branches)
        self._width, self._range = width, id_range
        # Merged and retired ids survive only as text, such as an alternative id "ABC:0162".
        self._spellings = {start: branch for branch in self._branches for start in _spellings(branch)}
        self._id = re.compile(f"({'|'.join(map(re.escape, self._spellings))})([0-9]{{1,30}})")
        self._used = {int(found[2]) for text in taken if (found := self._id.fullmatch(text))}
        self._held: set[int] = set()
        self._free = (number for number in self._numbers() if number not in self._used)

    def iri_of(self, text: str) -> str | None:
        return self._spellings[found[1]] + found[2] if (found := self._id.fullmatch(text)) else None

    def reserve(self, name: str, iri: str) -> bool:
        found = self._id.fullmatch(iri)
        is_retired = found and any(
            start + found[2] in self._taken for start in _spellings(self._spellings[found[1]])
        )
        if (is_retired and self.holder(iri) != name) or not super().reserve(name, iri):
            return False
        self._held.update([int(found[2])] if found else [])
        return True

    def _branch_of(self, iri: str) -> str | None:
        return self._spellings[found[1]] if (found := self._id.fullmatch(iri)) else None

    def _numbers(self) -> Iterator[int]:
        if self._range is not None:
            return _highest_first(self._range.spans, self._used)
        end = 10 ** (self._width if self._width > 1 else len(str(max(self._used, default=0))))
        return chain(_highest_first([range(min(self._used, default=1), end)], self._used), count(end))

    def _choices(self, name: str, kind: Kind) -> Iterator[str]:
        # RDF/XML cannot write a property whose last part is all digits.
        if kind is Kind.RELATION and self.base[-1] in "#/:":
            yield from super()._choices(name, kind)
        for number in self._free:
            if number not in self._held:
                self._held.add(number)
                yield f"{self.base}{number:0{self._width}d}"
        assert self._range is not None  # any other count is endless
        raise InputError(*self._range.when_full)


def _spellings(prefix: str) -> list[str]:
    """The ways to write the start of an id: as an IRI, ABC:, or ABC_."""
    space = prefix.removeprefix(namespace_of(prefix))
    return [prefix, space[:-1] + ":", space] if space.endswith("_") else [prefix]


def _highest_first(spans: Sequence[range], used: set[int]) -> Iterator[int]:
    """The gaps come last, since a number in one may have been published and then deleted."""
    following = [max((n + 1 for n in used if n in span), default=span.start) for span in spans]
    ends = (range(start, span.stop) for start, span in zip(following, spans, strict=True))
    gaps = (range(span.start, start) for start, span in zip(following, spans, strict=True))
    return chain(*ends, *gaps)


class _Scheme(NamedTuple):
    prefix: str
    is_numbered: bool


def minter_for(
    graph: Graph,
    imports: Graph,
    lookup: EntityLookup,
    base: str,
    id_range: IdRange | None = None,
    *,
    keeps_base: bool = False,
) -> Minter:
    """The minter that follows the entities of `graph`.

    Args:
        graph: The ontology that grows.
        imports: What it imports, whose IRIs are no example to follow unless `graph` has none.
        lookup: Over both, and over any other ontology whose IRIs are taken.
        base: What the ontology's IRI suggests.
        id_range: The numbers to use.
        keeps_base: Mint under `base`, whatever the ontology does.

    Raises:
        InputError: If an id range is given, but the ontology does not number its entities.
    """
    taken = texts_in([graph, imports]).union(map(str, lookup.kinds))
    has_numbers = id_range is not None and bool(id_range.spans)
    if keeps_base:
        return NumberingMinter(base, taken, _OBO_DIGITS, id_range) if has_numbers else Minter(base, taken)
    imported = entities_of([imports])
    own = {iri: kind for iri, kind in entities_of([graph]).items() if iri not in imported}
    groups = _grouped(own, lookup)
    scheme = max(groups, key=lambda scheme: _preference(scheme, groups[scheme], base), default=None)
    if id_range is not None and (prefix := id_range.prefix or _obo_prefix(base, groups)):
        scheme = _Scheme(prefix, True)
    if scheme and scheme.is_numbered:
        width = (id_range and id_range.digits) or _width(groups[scheme])
        branches = _numbered_branches(scheme, groups, base, lookup)
        return NumberingMinter(scheme.prefix, taken, width, id_range, branches)
    if has_numbers:
        raise InputError("an id range is given, but the ontology's IRIs are not numbered", "Leave it out.")
    if scheme is None:
        spelled = [found for s, found in _grouped(imported, lookup).items() if not s.is_numbered]
        samples = {kind: [name for found in spelled for name in found[kind]] for kind in Kind}
        return SpellingMinter(base, taken, samples) if samples[Kind.CLASS] else Minter(base, taken)
    names = {iri: lookup.labels[iri] for iri in own}
    is_ontokits = all(mint(base, names[iri], kind) == iri for iri, kind in own.items())
    if is_ontokits and any(" " in name for name in names.values()):
        return Minter(base, taken)
    inside = tuple(base.rstrip("#/") + joint for joint in "#/")
    branches = [s.prefix for s in groups if not s.is_numbered and s.prefix.startswith(inside)]
    return SpellingMinter(scheme.prefix or base, taken, groups[scheme], branches)


def texts_in(graphs: Iterable[Graph]) -> set[str]:
    """Every IRI and literal: what a new IRI must differ from."""
    return {str(term) for graph in graphs for triple in graph for term in triple}


def _grouped(entities: dict[URIRef, Kind], lookup: EntityLookup) -> dict[_Scheme, Samples]:
    groups: dict[_Scheme, Samples] = defaultdict(lambda: {kind: [] for kind in Kind})
    serial = {iri: iri.rstrip(digits) for iri in entities if _is_opaque(iri, lookup)}
    # A short number counts only as the rule: CO2 is a formula, and A1, A2, B1, B2 are places in a tree.
    sizes, kinds = Counter(serial.values()), Counter(entities.values())
    for iri, kind in entities.items():
        if found := _NUMBERED.fullmatch(iri):
            scheme = _Scheme(found[1], True)
        elif iri in serial and sizes[serial[iri]] > max(1, kinds[kind] / 2):
            scheme = _Scheme(serial[iri], True)
        else:
            scheme = _Scheme(namespace_of(iri), False)
        groups[scheme][kind].append(iri[len(scheme.prefix) :])
    return groups


def _is_opaque(iri: URIRef, lookup: EntityLookup) -> bool:
    """RID2, labelled "saw", has a serial number. Level2, labelled "level 2", has a name."""
    number = iri[len(iri.rstrip(digits)) :]
    return bool(number) and iri in lookup.labels.all and number not in lookup.labels[iri]


def _is_own(prefix: str, base: str) -> bool:
    """A file can hold more borrowed entities than its own, which are under its IRI or in its id space."""
    stem = base.rstrip("#/")
    id_space = words(prefix.removeprefix(namespace_of(prefix)))
    return prefix.startswith(stem) or (bool(id_space) and id_space[0] in words(stem))


def _preference(scheme: _Scheme, members: Samples, base: str) -> tuple[bool, int, int, bool, str]:
    size = sum(map(len, members.values()))
    return _is_own(scheme.prefix, base), len(members[Kind.CLASS]), size, not scheme.is_numbered, scheme.prefix


def _obo_prefix(base: str, groups: dict[_Scheme, Samples]) -> str | None:
    """For an OBO ontology that has no term of its own yet."""
    found = re.match(f"{re.escape(OBO)}([A-Za-z]+)", base)
    return f"{OBO}{found[1].upper()}_" if found and not groups else None


def _width(samples: Samples) -> int:
    numbers = list(chain(*samples.values()))
    if not numbers:
        return _OBO_DIGITS
    if not any(number[0] == "0" for number in numbers):
        return 1
    # A few ids with a digit too many are slips, not a new numbering.
    lengths = Counter(map(len, numbers))
    return max((int(text), len(text)) for text in numbers if lengths[len(text)] >= len(numbers) // 50)[1]


def _numbered_branches(
    main: _Scheme, groups: dict[_Scheme, Samples], base: str, lookup: EntityLookup
) -> list[str]:
    """The prefixes that the ontology gives its own classes, such as EDAM's data_ and format_."""
    namespace, lengths = namespace_of(main.prefix), set(map(len, groups[main][Kind.CLASS]))
    return [
        scheme.prefix
        for scheme, members in groups.items()
        if scheme.is_numbered
        and (_is_own(scheme.prefix, base) or namespace_of(scheme.prefix) == namespace != str(OBO))
        and any(
            len(number) in lengths and _is_opaque(URIRef(scheme.prefix + number), lookup)
            for number in members[Kind.CLASS]
        )
    ]
