"""Finds the entities that a row of the decisions table means, or stops.

A row names each entity twice, by IRI and by label. The IRI of an entity that the ontology already had is
firm, and its label must only not contradict it. An id that this run minted is not: it shifts when the list
of names changes, so there the label decides.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from rdflib import OWL, PROV, RDF, RDFS, SKOS, Graph, URIRef
from rdflib.term import Node

from ontokit.errors import InputError
from ontokit.ontology.curies import Curies, expand, shorten
from ontokit.ontology.exact_text import writable
from ontokit.ontology.forms import kind_of
from ontokit.ontology.index import index_of
from ontokit.ontology.labels import Labels, all_labels
from ontokit.ontology.names import Kind, NameFinder, folded, local_name, mint, namespace_of, spaced, words
from ontokit.ontology.records import Suggestion
from ontokit.ontology.vocabulary import ANNOTATION_RELATIONS, HIERARCHIES, OK, SYMMETRIC, is_reserved

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")

# Whether the subject and the object must be classes (True) or individuals (False).
_NEEDS_CLASS = {
    RDF.type: (False, True),
    RDFS.subClassOf: (True, True),
    OWL.equivalentClass: (True, True),
    OWL.disjointWith: (True, True),
    OWL.sameAs: (False, False),
    OWL.differentFrom: (False, False),
}
_STANDARD = {RDF.type, *HIERARCHIES, *SYMMETRIC, *ANNOTATION_RELATIONS.values()}
# What a spreadsheet makes of a name that looks like a formula, a number or a date: "#NAME?", "2-Sep".
_REINTERPRETED = re.compile(
    r"#\S+[?!]|[\W\d]*(?:(?:e|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\W[\W\d]+|\W[a-z]{3}[\W\d]*)?",
    re.IGNORECASE,
)
_LOST = frozenset("?\ufffd")  # in place of a letter that an encoding lacks
_OWN_RUN = (
    "Apply the table to the ontology that its run wrote, or give it to `learn` with the same names as "
    "--decisions. Otherwise remove the row."
)


class UnidentifiedError(InputError):
    """A row holds nothing but an id that may have gone to another name."""


class Resolver:
    """Reads rows against `graphs`, in which the IRIs of `new_entities` were minted just now."""

    def __init__(self, graphs: Sequence[Graph], language: str, new_entities: Collection[URIRef]) -> None:
        self.graphs, self._language, self._new = graphs, language, set(new_entities)
        self.index = index_of(graphs, language)
        self._curies = Curies(graphs)

    def resolved(self, row: Suggestion, place: str) -> Suggestion:
        """The row in the ontology's own IRIs and labels, or an InputError that says what is wrong."""
        subject_is_class, object_is_class = _NEEDS_CLASS.get(row.predicate, (None, None))
        subject = self._entity(row.subject, row.subject_label, "subject", subject_is_class, place)
        target = self._entity(row.object, row.object_label, "object", object_is_class, place)
        iris, names = self.index.iris, self.index.names
        predicate = self._predicate(row.predicate, iris[subject], place)
        if predicate == RDFS.subClassOf and all(self._is_only_a_concept(iris[n]) for n in (subject, target)):
            predicate = SKOS.broader
        return replace(
            row,
            subject=iris[subject],
            subject_label=names[subject],
            predicate=predicate,
            object=iris[target],
            object_label=names[target],
        )

    def is_provisional(self, iri: URIRef) -> bool:
        """Whether an earlier run gave it a serial id, and no curator has given it a place yet."""
        number = self.index.ids[iri]
        makers = [(graph, run) for graph in self.graphs for run in graph.objects(iri, PROV.wasGeneratedBy)]
        is_minted = any((run, OK.software, None) in graph for graph, run in makers)
        return is_minted and number not in self._placed and not _spells(iri, self.index.names[number])

    def _is_only_a_concept(self, iri: URIRef) -> bool:
        kinds = {kind for graph in self.graphs for kind in graph.objects(iri, RDF.type)}
        return SKOS.Concept in kinds and kinds.isdisjoint((OWL.Class, RDFS.Class))

    def _predicate(self, given: URIRef, subject: URIRef, place: str) -> URIRef:
        # A new relation may have had another base IRI.
        reminted = [iri for iri in self._new_relations if local_name(iri) == local_name(given)]
        for iri in self._curies.readings(URIRef(expand(given, subject))) + reminted:
            if iri in self._new_relations and not _spells(iri, self._new_relations[iri]):
                problem = f"has the predicate <{given}>, a number that this run gave to a new relation"
                raise UnidentifiedError(
                    f"{problem}, and that an earlier run may not have", _OWN_RUN, place=place
                )
            is_relation = kind_of(self.graphs, iri) is Kind.RELATION or iri in self.index.forms
            if iri in _STANDARD or (is_relation and not is_reserved(iri) and iri not in OK):
                return iri
        problem = f"has the predicate {shorten(given, subject)}, which is not a relation of the ontology"
        raise InputError(problem, _OWN_RUN, place=place)

    def _entity(self, given: URIRef, label: str, column: str, is_class: bool | None, place: str) -> int:
        index = self.index
        named = [n for n in self._by_name.get(self._finder.find(label) or "", []) if self._fits(n, is_class)]
        number = next((index.ids[iri] for iri in self._curies.readings(given) if iri in index.ids), None)
        if not given:
            named = named or [n for n in self._by_synonym.get(folded(label), []) if self._fits(n, is_class)]
            if len(named) != 1:
                kind = {True: "class", False: "individual", None: "entity"}[is_class]
                count = "more than one" if named else "no"
                problem = f"has the {column} {label!r}, and {count} {kind} has that label"
                raise InputError(problem, f"Write the IRI that you mean in the {column} cell.", place=place)
            number = named[0]
        elif number is None or not self._is_firm(number):
            number = self._new_entity(given, label, number, named, column, place)
        elif label and not self._may_be_named(number, label, named):
            raise InputError(
                f"has the {column}_label {label!r}, but its {column} <{given}> is {index.names[number]!r}",
                "Empty the cell that you do not mean. If only some columns were sorted, undo that. "
                "If the table is of another run, apply it to the ontology that that run wrote.",
                place=place,
            )
        if not self._fits(number, is_class):
            wanted = "a class" if is_class else "an individual"
            problem = f"has the {column} {index.names[number]!r}, but its predicate needs {wanted} there"
            raise InputError(problem, "A class takes rdfs:subClassOf, an individual rdf:type.", place=place)
        return number

    def _is_firm(self, number: int) -> bool:
        """Whether its IRI can have meant no other entity in an earlier run."""
        iri, name = self.index.iris[number], self.index.names[number]
        return iri not in self._new or (_spells(iri, name) and self._new_names[tuple(words(name))] == 1)

    def _new_entity(
        self, given: URIRef, label: str, number: int | None, named: list[int], column: str, place: str
    ) -> int:
        """The one new entity that has the label, whichever id it has now."""
        index = self.index
        if not named and any(map(str.isalnum, label)):
            alike = self._new_by_outline.get(_outline(label), [])
            named = [n for n in alike if not _LOST.isdisjoint(label) and _may_become(index.names[n], label)]
        new = [n for n in named if index.iris[n] in self._new]
        if len(new) == 1 and (len(named) == 1 or new == [number]):
            return new[0]
        if number is None:
            name = f"{label!r} <{given}>" if label else f"<{given}>"
            raise InputError(f"has the {column} {name}, which is not in the ontology", _OWN_RUN, place=place)
        now = f"this run gave <{given}> to {index.names[number]!r}, and ids shift when the names change"
        if not label or number in named:
            lack = f"{label!r} is the label of several" if label else "the row has no label"
            remedy = f"Fill in {column}_label, if that tells. {_OWN_RUN}"
            raise UnidentifiedError(
                f"does not say which {column} it means: {lack}; {now}", remedy, place=place
            )
        problem = f"has the {column}_label {label!r}, which is none of the new names; {now}"
        raise InputError(problem, f"Correct the label. {_OWN_RUN}", place=place)

    def _may_be_named(self, number: int, label: str, named: list[int]) -> bool:
        """Whether `label` is one of its names, or what a spreadsheet can have made of one."""
        own, label = (
            [" ".join(writable(name).split()) for name in self._names_of(number)],
            " ".join(label.split()),
        )
        if number in named or label in own:
            return True
        if label in self._by_name:
            return False
        if _REINTERPRETED.fullmatch(label):
            iri, name = self.index.iris[number], self.index.names[number]
            is_formula = label.startswith("#") and name.startswith(("=", "+", "-", "@"))
            return _spells(iri, name) or is_formula or not _numbers(label).isdisjoint(_numbers(name))
        return any(_may_become(name, label) for name in own)

    def _names_of(self, number: int) -> list[str]:
        """In every language, as the run that wrote the table may have had another."""
        iri = self.index.iris[number]
        labels = self._labels.get(iri, [])
        return [self.index.names[number], spaced(local_name(iri)), *labels, *self.index.synonyms[number]]

    def _fits(self, number: int, is_class: bool | None) -> bool:
        if is_class:
            return bool(self.index.is_class[number])
        is_punned = any((self.index.iris[number], RDF.type, OWL.NamedIndividual) in g for g in self.graphs)
        return is_class is None or bool(self.index.is_individual[number]) or is_punned

    @cached_property
    def _placed(self) -> set[int]:
        return {number for up in (*HIERARCHIES, RDF.type) for number, _ in self.index.known(up).tolist()}

    @cached_property
    def _labels(self) -> dict[Node, list[str]]:
        return _grouped((node, str(label)) for node, label in all_labels(self.graphs))

    @cached_property
    def _new_relations(self) -> dict[URIRef, str]:
        iris = sorted(self._new.difference(self.index.ids))
        labels = Labels(self.graphs if iris else [], self._language)
        return {iri: labels[iri] for iri in iris}

    @cached_property
    def _new_numbers(self) -> list[int]:
        return [number for number, iri in enumerate(self.index.iris) if iri in self._new]

    @cached_property
    def _new_names(self) -> Counter[tuple[str, ...]]:
        return Counter(tuple(words(self.index.names[number])) for number in self._new_numbers)

    @cached_property
    def _new_by_outline(self) -> dict[str, list[int]]:
        return _grouped((_outline(self.index.names[number]), number) for number in self._new_numbers)

    @cached_property
    def _by_synonym(self) -> dict[str, list[int]]:
        synonyms = enumerate(self.index.synonyms)
        return _grouped((text, number) for number, texts in synonyms for text in set(map(folded, texts)))

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        return _grouped((writable(name), number) for number, name in enumerate(self.index.names))

    @cached_property
    def _finder(self) -> NameFinder:
        return NameFinder(self._by_name)


def _grouped(pairs: Iterable[tuple[_Key, _Value]]) -> dict[_Key, list[_Value]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


def _spells(iri: URIRef, name: str) -> bool:
    """Whether the IRI is made of the name, unlike a serial number."""
    minted = (mint(namespace_of(iri), name, kind) for kind in Kind)
    return "".join(words(local_name(iri))) == "".join(words(name)) or iri in minted


def _numbers(text: str) -> set[str]:
    return {digits.lstrip("0") for digits in re.findall(r"\d+", text)}


def _may_become(name: str, label: str) -> bool:
    """Whether changing its case, or saving it in a narrow encoding, can turn `name` into `label`."""
    pairs = zip(name.lower(), label.lower(), strict=False)
    return len(name) == len(label) and all(was == now or now in _LOST for was, now in pairs)


def _outline(name: str) -> str:
    """What is left of a name in a table that was saved in a narrow encoding."""
    return name.encode("ascii", "replace").decode().lower()
