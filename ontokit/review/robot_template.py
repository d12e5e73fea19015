"""The additions as a ROBOT template, for ontologies that are built from tables."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from rdflib import OWL, PROV, RDF, RDFS, SKOS, XSD, Graph, Literal, URIRef
from rdflib.term import Node

from ontokit.errors import OutputError
from ontokit.files import PathLike, require_writable
from ontokit.formats.table_writing import write_table
from ontokit.ontology.axioms import Axiom, Form, axiom_of
from ontokit.ontology.labels import Labels
from ontokit.ontology.names import local_name
from ontokit.ontology.vocabulary import DEFINITIONS, EXACT_SYNONYMS, LABELS, OK
from ontokit.review.annotations import STRUCTURE, learned_axioms, records_of
from ontokit.review.curies import shorten

_BUILT_IN = {
    RDFS.subClassOf: ("parent", "SC %"),
    RDF.type: ("type", "TI %"),
    OWL.equivalentClass: ("equivalent class", "EC %"),
    OWL.disjointWith: ("disjoint with", "DC %"),
    OWL.sameAs: ("same as", "SI %"),
    OWL.differentFrom: ("different from", "DI %"),
}
_RESTRICTIONS = {Form.SOME: "SC {} some %", Form.VALUE: "SC {} value %", Form.MEMBER_SOME: "TI {} some %"}
_KINDS = (OWL.Class, OWL.ObjectProperty, OWL.AnnotationProperty, SKOS.Concept, OWL.NamedIndividual)
# A label that ROBOT can substitute into a class expression.
_PLAIN_LABEL = re.compile(r"""\w[^'"%$\\|\x00-\x1f]*(?<!\s)""")


class _Column(NamedTuple):
    heading: str
    template: str
    is_link: bool = False


class _Fact(NamedTuple):
    subject: URIRef
    kind: str
    column: _Column
    cell: str
    notes: tuple[tuple[_Column, str], ...]  # the axiom's annotations


def check_template_output(path: PathLike) -> None:
    if Path(path).suffix.lower() not in (".tsv", ".csv"):
        raise OutputError(
            "is not a file that ROBOT reads as a template", "End it in .tsv or .csv.", path=path
        )
    require_writable(path)


def write_robot_template(
    path: PathLike,
    graph: Graph,
    *,
    new_entities: Collection[URIRef] = (),
    imports: Sequence[Graph] = (),
    language: str = "en",
) -> None:
    """Write the graph's learned axioms, and the names, definitions and links of `new_entities`."""
    check_template_output(path)
    names = _Names([graph, *imports], language)
    learned = {axiom for axiom, _ in learned_axioms(graph)}
    # Without a list of what is new, name both ends of every link: restating a label does no harm.
    named = new_entities or {end for link, _ in learned for end in (link.subject, link.object)}
    given = {axiom for entity in new_entities for axiom in _axioms_on(graph, entity)} - learned
    # ROBOT parses a restriction only if it knows the relation, which may be as new as the names.
    described = {*named, *(axiom.link.predicate for axiom in learned | given)}
    facts = {fact for entity in described for fact in _descriptions(graph, entity, names)}
    facts |= {_link_fact(graph, axiom, [node], names) for axiom, node in learned_axioms(graph)}
    facts |= {_link_fact(graph, axiom, [], names) for axiom in given}
    uses = Counter(fact.column for fact in facts)
    notes: dict[_Column, set[_Column]] = defaultdict(set)
    for fact in facts:
        notes[fact.column].update(note for note, _ in fact.notes)
    # ROBOT finds entities by the last label column only, so the commonest goes last among them.
    order = sorted(uses, key=lambda c: (c.is_link, c.heading != "label", c.heading, uses[c], c))
    # An annotation's column follows that of the axiom that it annotates.
    layout = [(column, shown) for column in order for shown in (column, *sorted(notes[column]))]
    headings = ["ID", "entity type", *(shown.heading for _, shown in layout)]
    rows = [["ID", "TYPE", *(shown.template for _, shown in layout)]]
    for entity, packed in _packed(facts):
        filled = (packed.get(column, {}).get(shown, "") for column, shown in layout)
        rows.append([*entity, *filled])
    # ROBOT trims each cell, but would keep the apostrophe that other tables put before a formula.
    write_table(path, headings, rows, guard=" ")


def _packed(facts: set[_Fact]) -> Iterator[tuple[tuple[str, str], dict[_Column, dict[_Column, str]]]]:
    """A row for each entity, and another whenever it has a second value for a column."""
    for entity, own in groupby(sorted(facts), key=lambda fact: (str(fact.subject), fact.kind)):
        rows: dict[int, dict[_Column, dict[_Column, str]]] = defaultdict(dict)
        for column, values in groupby(own, key=lambda fact: fact.column):
            for number, fact in enumerate(values):
                rows[number][column] = {column: fact.cell, **dict(fact.notes)}
        yield from ((entity, row) for row in rows.values())


class _Names:
    """How to refer to an entity so that ROBOT finds it, and no other."""

    def __init__(self, graphs: Sequence[Graph], language: str) -> None:
        self.graphs = graphs
        self.labels = Labels(graphs, language)
        self._labelled = {(node, str(text)) for g in graphs for node, text in g.subject_objects(RDFS.label)}
        self._uses = Counter(text for _, text in self._labelled)

    def kind(self, iri: URIRef) -> URIRef:
        declared = (kind for kind in _KINDS if any((iri, RDF.type, kind) in graph for graph in self.graphs))
        return next(declared, OWL.Class)

    def reference(self, iri: URIRef) -> str:
        label = self.labels[iri]
        is_usable = (
            (iri, label) in self._labelled and self._uses[label] == 1 and _PLAIN_LABEL.fullmatch(label)
        )
        return label if is_usable else str(iri)

    def in_expression(self, iri: URIRef) -> str:
        """Within a class expression "#" starts a comment, so an IRI gives way to its last part."""
        name = self.reference(iri)
        return f"'{local_name(iri) if name == str(iri) else name}'"


def _type_cell(kind: URIRef) -> str:
    return str(kind) if kind == SKOS.Concept else shorten(kind)


def _annotation_template(annotation: Node, value: Node) -> str:
    name = "rdfs:label" if annotation == RDFS.label else str(annotation)
    if not isinstance(value, Literal):
        return f"AI {name}"
    if value.datatype and value.datatype != XSD.string:
        return f"AT {name}^^{shorten(value.datatype)}"
    return f"AL {name}@{value.language}" if value.language else f"A {name}"


def _notes(graph: Graph, nodes: Iterable[Node]) -> tuple[tuple[_Column, str], ...]:
    """Confidence, method, citation, source, licence: whatever the `owl:Axiom` nodes say."""
    notes = (
        (_Column(local_name(str(annotation)), f">{_annotation_template(annotation, value)}"), str(value))
        for node in nodes
        for annotation, value in graph.predicate_objects(node)
        if annotation not in STRUCTURE
    )
    return tuple(sorted(notes))


def _descriptions(graph: Graph, entity: URIRef, names: _Names) -> Iterator[_Fact]:
    kind = _type_cell(names.kind(entity))
    for heading, annotations in (("label", LABELS), ("definition", DEFINITIONS), ("synonym", EXACT_SYNONYMS)):
        for annotation in annotations:
            for text in graph.objects(entity, annotation):
                column = _Column(heading, _annotation_template(annotation, text))
                notes = _notes(graph, records_of(graph, (entity, annotation, text)))
                yield _Fact(entity, kind, column, str(text), notes)


def _axioms_on(graph: Graph, entity: URIRef) -> Iterator[Axiom]:
    """Its links, such as a parent from the user's list, but not its declaration or ontokit's notes."""
    for predicate, target in graph.predicate_objects(entity):
        axiom = axiom_of(graph, entity, predicate, target)
        if axiom and target not in _KINDS and not str.startswith(axiom.link.predicate, (str(OK), str(PROV))):
            yield axiom


def _link_fact(graph: Graph, axiom: Axiom, records: list[Node], names: _Names) -> _Fact:
    subject, predicate, target = axiom.link
    kind, heading, value = names.kind(subject), names.labels[predicate], names.reference(target)
    if predicate in _BUILT_IN:
        heading, template = _BUILT_IN[predicate]
        kind = OWL.NamedIndividual if template[1] == "I" else OWL.Class
    elif axiom.form in _RESTRICTIONS:
        template = _RESTRICTIONS[axiom.form].format(names.in_expression(predicate))
        value = names.in_expression(target) if value == str(target) else value
    elif names.kind(predicate) == OWL.ObjectProperty:
        template, kind = f"I {names.reference(predicate)}", OWL.NamedIndividual
    else:
        template, value = f"AI {predicate}", str(target)
    return _Fact(subject, _type_cell(kind), _Column(heading, template, True), value, _notes(graph, records))
