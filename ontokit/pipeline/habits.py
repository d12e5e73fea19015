"""How an ontology names and labels its entities, so that new ones look like them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.ontology.names import Kind, mint, words
from ontokit.ontology.vocabulary import DEFINITIONS, EXACT_SYNONYMS, LABELS, OBO_IN_OWL

_NUMBERED = re.compile(r"(.*[A-Za-z]_|.*[^\d.](?=\d{3}))([0-9]+)")
_NAMESPACE = re.compile(r"(.*[#/:])(.*)", re.DOTALL)
_SPELLABLE = re.compile(r"[A-Za-z0-9]+(?:[ _-]+[A-Za-z0-9]+)*")
_LONGEST_SPELLED = 100


class _Scheme(NamedTuple):
    prefix: str
    is_numbered: bool


def _split(iri: str) -> tuple[_Scheme, str]:
    found = _NUMBERED.fullmatch(iri) or _NAMESPACE.fullmatch(iri)
    return (_Scheme(found[1], found.re is _NUMBERED), found[2]) if found else (_Scheme("", False), iri)


class Minter:
    """Gives each new name an IRI under `base` that nothing else has."""

    def __init__(self, base: str, taken: set[str]) -> None:
        self.base = base
        self._taken = taken

    def __call__(self, name: str, kind: Kind) -> URIRef:
        iri = next(iri for iri in self._choices(name, kind) if iri not in self._taken)
        self._taken.add(iri)
        return URIRef(iri)

    def _choices(self, name: str, kind: Kind) -> Iterator[str]:
        first = self._first_choice(name, kind)
        return chain([first], (f"{first}_{number}" for number in count(2)))

    def _first_choice(self, name: str, kind: Kind) -> str:
        return str(mint(self.base, name, kind))


class _SpellingMinter(Minter):
    """Spells names as the ontology does: SeaIce, seaIce, sea_ice or sea-ice."""

    def __init__(self, base: str, taken: set[str], samples: dict[Kind, list[str]]) -> None:
        super().__init__(base, taken)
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


class NumberingMinter(Minter):
    """Carries on an OBO-style numbering."""

    def __init__(self, base: str, taken: set[str], digits: list[str]) -> None:
        super().__init__(base, taken)
        # Merged and retired ids survive only as text, such as an alternative id "ABC:0162".
        curie = re.split(r"[#/]", base)[-1].rstrip("_") + ":"
        ids = (
            text.removeprefix(start) for start in (base, curie) for text in taken if text.startswith(start)
        )
        used = {int(text) for text in ids if re.fullmatch(r"[0-9]{1,30}", text)}
        is_padded = any(text.startswith("0") for text in digits)
        width = max((int(text), len(text)) for text in digits)[1] if is_padded else 1
        following = max(used) + 1
        end = 10 ** max(width, len(str(following - 1)))
        numbers = chain(range(following, end), range(min(used), following), count(end))
        self._free = (f"{base}{number:0{width}d}" for number in numbers if number not in used)
        starts = [base, curie, curie[:-1] + "_"] if base.endswith("_") else [base]
        self._id = re.compile(f"(?:{'|'.join(map(re.escape, starts))})([0-9]+)")
        self._reserved: dict[str, str] = {}  # by name
        self._holders: dict[str, str] = {}  # by IRI

    def __call__(self, name: str, kind: Kind) -> URIRef:
        return URIRef(self._reserved.pop(name)) if name in self._reserved else super().__call__(name, kind)

    def iri_of(self, text: str) -> str | None:
        """What an id of this numbering stands for, such as ABC:0162."""
        return self.base + found[1] if (found := self._id.fullmatch(text)) else None

    def reserve(self, name: str, iri: str) -> bool:
        """Keep `iri` for `name`, unless something else has it."""
        if iri in self._taken and self._holders.get(iri) != name:
            return False
        self._taken.add(iri)
        self._reserved[name], self._holders[iri] = iri, name
        return True

    def holder(self, iri: str) -> str | None:
        return self._holders.get(iri)

    def _choices(self, name: str, kind: Kind) -> Iterator[str]:
        # RDF/XML cannot write a property whose last part is all digits.
        is_writable = kind is not Kind.RELATION or self.base[-1] not in "#/:"
        return self._free if is_writable else super()._choices(name, kind)


def _capital(word: str) -> str:
    return word[0].upper() + word[1:]


def _style(local_names: list[str]) -> tuple[str, bool]:
    """What joins the words, and whether the first one is a capital."""
    patterns = {"": "[a-z][A-Z]", "_": r"[^\W_]_[^\W_]", "-": r"\w-\w"}
    joint = max(patterns, key=lambda j: sum(bool(re.search(patterns[j], name)) for name in local_names))
    capitals = sum(name.lstrip("_")[:1].isupper() for name in local_names)
    return joint, 2 * capitals >= len(local_names)


def minter_for(entities: dict[URIRef, Kind], names: dict[URIRef, str], base: str, taken: set[str]) -> Minter:
    """Follow the habit of `entities`, an ontology's own. `base` is what its IRI suggests."""
    stem = base.rstrip("#/")
    is_ontokits = all(mint(base, names[iri], kind) == iri for iri, kind in entities.items())
    if is_ontokits and any(" " in name for name in names.values()):
        return Minter(base, taken)
    groups: dict[_Scheme, dict[Kind, list[str]]] = defaultdict(lambda: {kind: [] for kind in Kind})
    for iri, kind in entities.items():
        scheme, local = _split(str(iri))
        groups[scheme][kind].append(local)
    ontology_words = set(words(stem))

    def preference(scheme: _Scheme) -> tuple[bool, int, int, bool, str]:
        # A file can hold more borrowed entities than its own, which are under its IRI or its id space.
        id_space = words(re.split(r"[#/]", scheme.prefix)[-1])
        is_own = scheme.prefix.startswith(stem) or (len(id_space) == 1 and id_space[0] in ontology_words)
        members = groups[scheme]
        size = sum(map(len, members.values()))
        return is_own, len(members[Kind.CLASS]), size, not scheme.is_numbered, scheme.prefix

    scheme = max(groups, key=preference)
    if scheme.is_numbered:
        return NumberingMinter(scheme.prefix, taken, list(chain(*groups[scheme].values())))
    return _SpellingMinter(scheme.prefix or base, taken, groups[scheme])


def minter_like(imported: dict[URIRef, Kind], base: str, taken: set[str]) -> Minter:
    """For an ontology with no entities of its own: its imports' spelling, but not their namespace."""
    samples: dict[Kind, list[str]] = {kind: [] for kind in Kind}
    for iri, kind in imported.items():
        scheme, local = _split(str(iri))
        if not scheme.is_numbered:
            samples[kind].append(local)
    return _SpellingMinter(base, taken, samples) if samples[Kind.CLASS] else Minter(base, taken)


def texts_in(graphs: Iterable[Graph]) -> set[str]:
    """Every IRI and literal: what a new IRI must differ from."""
    return {str(term) for graph in graphs for triple in graph for term in triple}


class LabelHabit:
    """Which properties, and which language tag, an ontology uses for names, definitions and synonyms."""

    def __init__(self, graphs: Sequence[Graph] = (), language: str = "en") -> None:
        def uses(annotation: URIRef) -> int:
            return sum(1 for graph in graphs for _ in graph.subjects(annotation))

        labels = (label for graph in graphs for name in LABELS for label in graph.objects(None, name))
        self.tags = Counter(_main_tag(label.language) for label in labels if isinstance(label, Literal))
        self._tag = language if self.tags[_main_tag(language)] > self.tags[""] else None
        # The name is always an rdfs:label too, which is what editors show.
        is_preferred = uses(SKOS.prefLabel) > uses(RDFS.label) or is_skos(graphs)
        # With nothing to go by, an OBO ontology gets the properties that its format has.
        order = -1 if uses(OBO_IN_OWL.id) else 1
        self._properties: dict[Node, tuple[URIRef, ...]] = {
            RDFS.label: LABELS if is_preferred else (RDFS.label,),
            SKOS.definition: (max(DEFINITIONS[:2][::order], key=uses),),
            SKOS.altLabel: (max([*EXACT_SYNONYMS[:2][::order], *EXACT_SYNONYMS[2:]], key=uses),),
        }

    def restated(self, annotation: Node, text: Literal) -> list[tuple[Node, Literal]]:
        if annotation not in self._properties:
            return [(annotation, text)]
        if self._tag and not (text.language or text.datatype):
            text = Literal(str(text), lang=self._tag)
        return [(habitual, text) for habitual in self._properties[annotation]]


def _main_tag(tag: str | None) -> str:
    return (tag or "").lower().split("-")[0]


def is_skos(graphs: Sequence[Graph]) -> bool:
    """Whether the ontology is a vocabulary of concepts rather than of classes."""

    def members(*kinds: URIRef) -> set[Node]:
        return {node for graph in graphs for kind in kinds for node in graph.subjects(RDF.type, kind)}

    concepts = members(SKOS.Concept).union(*(graph.subjects(SKOS.broader) for graph in graphs))
    return bool(concepts) and len(concepts) > len(members(OWL.Class, RDFS.Class))
