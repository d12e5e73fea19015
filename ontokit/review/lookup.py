"""What a row of the decisions table means in a given ontology."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from rdflib import OWL, RDF, RDFS, SKOS, Graph, URIRef

from ontokit.errors import InputError
from ontokit.ontology.axioms import Link
from ontokit.ontology.exact_text import writable
from ontokit.ontology.forms import kind_of
from ontokit.ontology.index import index_of
from ontokit.ontology.names import Kind, local_name, spaced
from ontokit.ontology.prefixes import Curies
from ontokit.ontology.records import Decision
from ontokit.ontology.spelling import NameFinder, folded
from ontokit.ontology.vocabulary import ANNOTATION_RELATIONS, HIERARCHIES, LABELS, OK, SYMMETRIC, is_reserved
from ontokit.review.curies import expand, shorten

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
_SERIAL_NUMBER = re.compile(r"[_/#:]\D{0,3}\d{3,}$")
_REINTERPRETED = re.compile(r"#.*|[^\W\d]{,4}[\W\d]+\d|\d[\W\d]+\w{,4}[\W\d]*")  # "#NAME?", "Sep-02", "2-Sep"
_OTHER_RUN = "Give the ontology that this table was made for, or remove the row."


class Lookup:
    def __init__(self, graphs: Sequence[Graph], language: str, new_entities: set[URIRef]) -> None:
        self.graphs, self.new_entities = graphs, new_entities
        self.index = index_of(graphs, language)
        self._curies = Curies(graphs)
        self._stated: dict[URIRef, set[tuple[int, ...]]] = {}

    def is_stated(self, link: Link) -> bool:
        if link.predicate not in self._stated:
            self._stated[link.predicate] = set(map(tuple, self.index.stated(link.predicate).tolist()))
        return (self.index.ids[link.subject], self.index.ids[link.object]) in self._stated[link.predicate]

    def resolved(self, decision: Decision) -> Decision:
        """The decision in the ontology's own IRIs and labels, or an InputError that says what is wrong."""
        row, place = decision.suggestion, decision.place
        subject_is_class, object_is_class = _NEEDS_CLASS.get(row.predicate, (None, None))
        subject = self._entity(row.subject, row.subject_label, "subject", subject_is_class, place)
        target = self._entity(row.object, row.object_label, "object", object_is_class, place)
        iris, names = self.index.iris, self.index.names
        if decision.accepted and subject == target:
            raise InputError(f"links {names[subject]!r} to itself", "Correct the row.", place=place)
        predicate = self._predicate(row.predicate, iris[subject], place)
        if predicate == RDFS.subClassOf and all(self._is_only_a_concept(iris[n]) for n in (subject, target)):
            predicate = SKOS.broader
        exact = replace(
            row,
            subject=iris[subject],
            subject_label=names[subject],
            predicate=predicate,
            object=iris[target],
            object_label=names[target],
        )
        return replace(decision, suggestion=exact)

    def is_deprecated(self, iri: URIRef) -> bool:
        return bool(self.index.is_deprecated[self.index.ids[iri]])

    def _is_only_a_concept(self, iri: URIRef) -> bool:
        kinds = {kind for graph in self.graphs for kind in graph.objects(iri, RDF.type)}
        return SKOS.Concept in kinds and kinds.isdisjoint((OWL.Class, RDFS.Class))

    def _predicate(self, given: URIRef, subject: URIRef, place: str) -> URIRef:
        for iri in self._curies.readings(URIRef(expand(given, subject))) + self._reminted(given):
            is_relation = kind_of(self.graphs, iri) is Kind.RELATION or iri in self.index.forms
            if iri in _STANDARD or (is_relation and not is_reserved(iri) and iri not in OK):
                return iri
        problem = f"has the predicate {shorten(given, subject)}, which is not a relation of the ontology"
        raise InputError(problem, _OTHER_RUN, place=place)

    def _reminted(self, given: URIRef) -> list[URIRef]:
        """A new relation under another base IRI."""
        return [iri for iri in self._new_relations if local_name(iri) == local_name(given)]

    def _entity(self, given: URIRef, label: str, column: str, is_class: bool | None, place: str) -> int:
        index = self.index
        labelled = [
            n for n in self._by_name.get(self._finder.find(label) or "", []) if self._fits(n, is_class)
        ]
        if not given:
            labelled = labelled or [
                n for n in self._by_synonym.get(folded(label), []) if self._fits(n, is_class)
            ]
            if len(labelled) == 1:
                return labelled[0]
            kind = {True: "class", False: "individual", None: "entity"}[is_class]
            count = "more than one" if labelled else "no"
            problem = f"has the {column} {label!r}, and {count} {kind} has that label"
            raise InputError(problem, f"Write the IRI that you mean in the {column} cell.", place=place)

        number = next((index.ids[iri] for iri in self._curies.readings(given) if iri in index.ids), None)
        is_provisional = number is None or index.iris[number] in self.new_entities
        if number is None or self._is_another_name(label, number):
            if is_provisional and len(labelled) == 1 and index.iris[labelled[0]] in self.new_entities:
                return labelled[0]
            if number is None:
                name = f"{label!r} <{given}>" if label else f"<{given}>"
                raise InputError(
                    f"has the {column} {name}, which is not in the ontology", _OTHER_RUN, place=place
                )
            # A serial number may have gone to another name; any other IRI outranks a garbled label.
            is_garbled = _REINTERPRETED.fullmatch(label) or not index.names[number].isascii()
            if labelled or not is_garbled or (is_provisional and _SERIAL_NUMBER.search(given)):
                raise InputError(
                    f"has the {column}_label {label!r}, "
                    f"but its {column} <{given}> is {index.names[number]!r}",
                    "Empty the cell that you do not mean. If only some columns were sorted, undo that.",
                    place=place,
                )
        if not self._fits(number, is_class):
            wanted = "a class" if is_class else "an individual"
            problem = f"has the {column} {index.names[number]!r}, but its predicate needs {wanted} there"
            raise InputError(problem, "A class takes rdfs:subClassOf, an individual rdf:type.", place=place)
        return number

    def _is_another_name(self, label: str, number: int) -> bool:
        """Spreadsheets garble labels into numbers and TRUE, so only a worded one can contradict an IRI."""
        own = [" ".join(writable(name).split()) for name in self._names_of(number)]
        label = " ".join(label.split())
        if not any(map(str.isalpha, label)) or label in own or label in ("TRUE", "FALSE"):
            return False
        return label in self._by_name or not any(_may_become(name, label) for name in own)

    def _names_of(self, number: int) -> list[str]:
        """In every language, as the run that wrote the table may have had another."""
        iri = self.index.iris[number]
        labels = [str(text) for graph in self.graphs for kind in LABELS for text in graph.objects(iri, kind)]
        return [self.index.names[number], spaced(local_name(iri)), *labels, *self.index.synonyms[number]]

    def _fits(self, number: int, is_class: bool | None) -> bool:
        if is_class:
            return bool(self.index.is_class[number])
        is_punned = any((self.index.iris[number], RDF.type, OWL.NamedIndividual) in g for g in self.graphs)
        return is_class is None or bool(self.index.is_individual[number]) or is_punned

    @cached_property
    def _new_relations(self) -> list[URIRef]:
        return sorted(self.new_entities.difference(self.index.ids))

    @cached_property
    def _by_synonym(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, synonyms in enumerate(self.index.synonyms):
            for synonym in set(map(folded, synonyms)):
                numbers[synonym].append(number)
        return dict(numbers)

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, name in enumerate(self.index.names):
            numbers[name].append(number)
        return dict(numbers)

    @cached_property
    def _finder(self) -> NameFinder:
        return NameFinder(self._by_name)


def _may_become(name: str, label: str) -> bool:
    """Whether changing its case, or saving it in a narrow encoding, can turn `name` into `label`."""
    pairs = zip(name.lower(), label.lower(), strict=False)
    return len(name) == len(label) and all(was == now or now in "?\ufffd" for was, now in pairs)
